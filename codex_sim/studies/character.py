"""What does the game feel like? Luck or skill, tension, and ways to win."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from codex_sim.analysis import drama
from codex_sim.analysis.frames import stacked
from codex_sim.analysis.intervals import of_deals
from codex_sim.batch import samples
from codex_sim.batch.bots import Bot, as_bot
from codex_sim.batch.plan import Plan
from codex_sim.batch.run import Run
from codex_sim.engine.kernels import GREEDY
from codex_sim.engine.weights import MASTER

LUCK, BEATS, BARRED = "luck", "beats", "barred_loss"

_MOST_DEALS, _BUDGET_MICROSECONDS = 20_000, 2_500_000  # the budget is for one seating
_SALT = 0x5A17


@dataclass(frozen=True)
class Character:
    """`frame` has the metrics `luck`, `beats` and `barred_loss`, as far as the run's bots allow."""

    frame: pd.DataFrame
    drama: pd.DataFrame
    leaders: pd.DataFrame

    @classmethod
    def of(cls, run: Run) -> "Character | None":
        """None if the run cannot be replayed."""
        if not run.is_finished or not drama.can_replay(run):
            return None
        tension = drama.measure_drama(run)
        empty = pd.DataFrame(columns=["metric", "estimate", "low", "high", "n"])
        rows = [pd.DataFrame([row]) for row in _measured(run)]
        return cls(stacked(rows or [empty]), tension[drama.DRAMA.name], tension[drama.LEADERS])


def _ladder(plan: Plan) -> list[Bot]:
    """The game's fast bots, up to the one that took every seat."""
    spec, top = plan.game.spec, plan.bots[0]
    names = list(spec.bots)
    if len(plan.labels) > 1 or top.kind not in (*names, GREEDY, MASTER):
        return []
    if GREEDY not in names:
        names.insert(names[0] == "random", GREEDY)
    below = names[: names.index(top.kind)] if top.kind in names else names
    return [*(as_bot(spec, name) for name in below), top]


def _measured(run: Run) -> Iterator[dict[str, object]]:
    if not (ladder := _ladder(run.plan)):
        return
    deals = min(run.games, _MOST_DEALS, max(2, int(_BUDGET_MICROSECONDS / run.plan.microseconds)))
    plans = [replace(run.plan, bots=(bot,) * run.players) for bot in ladder]
    yield {"metric": LUCK, **_luck(plans[-1], plans[-2:][0], min(run.games, 2 * deals))}
    for plan, (lower, higher) in zip(plans, pairwise(ladder), strict=False):
        won = of_deals(samples.duel(plan, higher, deals))
        yield {"bot": higher.label, "opponent": lower.label, "metric": BEATS, **won}
    top = ladder[-1]
    if top.kind == MASTER and not top.settings["barred"]:
        for number, words in enumerate(run.game.spec.learning.restrictions.values(), 1):
            barred = replace(top, settings={**top.settings, "barred": number})
            lost = 1 / run.players - samples.duel(run.plan, barred, deals)
            yield {"barred": words, "metric": BARRED, **of_deals(lost, is_share=False)}


def _luck(one: Plan, other: Plan, deals: int) -> dict[str, float]:
    """How far the winners agree when the same deals are played again by other bots.

    It is their correlation: 1 if the deal settles the winner, and 0 if it says nothing.
    """
    first, second = samples.wins(one, deals), samples.wins(other, deals, salt=_SALT)
    first, second = first - first.mean(axis=0), second - second.mean(axis=0)
    spread = (first**2 + second**2).sum(axis=1) + np.finfo(float).eps
    found = of_deals(2 * (first * second).sum(axis=1), spread, is_share=False)
    return found | {end: float(np.clip(found[end], 0, 1)) for end in ("estimate", "low", "high")}
