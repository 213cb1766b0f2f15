"""What does the game feel like? How much skill pays, and how tense it is."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import pandas as pd

from codex_sim.analysis import drama
from codex_sim.analysis.contests import is_plain
from codex_sim.analysis.intervals import of_deals
from codex_sim.batch import samples
from codex_sim.batch.bots import Bot, as_bot
from codex_sim.batch.plan import Plan
from codex_sim.batch.run import Run
from codex_sim.engine.bots import ladder
from codex_sim.studies.notes import as_note, noted

BEATS = "beats"

_MOST_DEALS, _BUDGET_MICROSECONDS = 20_000, 2_500_000  # the budget is for one seating
_COLUMNS = ["bot", "opponent", "metric", "estimate", "low", "high", "n"]


@dataclass(frozen=True)
class Character:
    """`frame` says how often each bot `beats` the one below; `drama` and `leaders` are tension."""

    frame: pd.DataFrame
    drama: pd.DataFrame
    leaders: pd.DataFrame

    @classmethod
    def of(cls, run: Run) -> "Character | None":
        """None if the run cannot be replayed, or has no rivals who play for the win."""
        if run.game.is_one_team(run.players) or run.game.aim == "score":
            return None
        note = run.is_finished and noted(run, "character", lambda: _measured(run))
        return cls(**{name: pd.DataFrame(note[name]) for name in note}) if note else None


def _measured(run: Run) -> dict[str, object]:
    if not drama.can_replay(run):
        return {}
    frames = {"frame": pd.DataFrame(_rungs(run), columns=_COLUMNS), **drama.measure_drama(run)}
    return {name: as_note(frame) for name, frame in frames.items()}


def _ladder(plan: Plan) -> list[Bot]:
    """The game's fast bots, up to the one that took every seat."""
    kinds, top = ladder(plan.game.spec), plan.bots[0]
    if len(plan.labels) > 1 or top.kind not in kinds or not is_plain(plan.game, plan.players):
        return []
    return [*(as_bot(plan.game.spec, kind.name) for kind in kinds[: kinds.index(top.kind)]), top]


def _rungs(run: Run) -> Iterator[dict[str, object]]:
    deals = min(run.games, _MOST_DEALS, max(2, int(_BUDGET_MICROSECONDS / run.plan.microseconds)))
    for lower, higher in pairwise(_ladder(run.plan)):
        table = replace(run.plan, bots=(lower,) * run.players)
        won = of_deals(samples.duel(table, higher, deals, run.workers))
        yield {"bot": higher.label, "opponent": lower.label, "metric": BEATS, **won}
