"""What the experiments found, as the frames that a study keeps among its notes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from codex_sim.analysis.fairness import UNFAIR
from codex_sim.batch.plan import Plan
from codex_sim.batch.run import Run
from codex_sim.engine import weights
from codex_sim.engine.bots import MASTER
from codex_sim.learning.course import Stored
from codex_sim.learning.keeping import best_so_far
from codex_sim.learning.lab import Terms
from codex_sim.studies.choices import strategies
from codex_sim.studies.choices.bench import STUDENTS, Bench, can_experiment, students_of
from codex_sim.studies.choices.cards import MUST, PARTNERS, WASTE, Judged, Pair, judge
from codex_sim.studies.notes import note_of, noted
from codex_sim.tables.loading import unchanged

NOTE = "choices"
WORTH = "worth"

_PAIR_COLUMNS = (
    "kind",
    "name",
    "other",
    "estimate",
    "low",
    "high",
    "apart",
    "apart_low",
    "apart_high",
)


@dataclass(frozen=True)
class Choices:
    """The frames `cards`, `pairs`, `strategies` and `meetings`. docs/choices.md explains them."""

    note: dict[str, Any]

    @cached_property
    def cards(self) -> pd.DataFrame:
        return pd.DataFrame(self.note["cards"])

    @cached_property
    def pairs(self) -> pd.DataFrame:
        return pd.DataFrame(self.note["pairs"], columns=_PAIR_COLUMNS)

    @cached_property
    def strategies(self) -> pd.DataFrame:
        return pd.DataFrame(self.note.get("strategies", []))

    @cached_property
    def meetings(self) -> pd.DataFrame:
        return pd.DataFrame(self.note.get("meetings", []))

    @property
    def families(self) -> pd.DataFrame:
        """One row of `cards` for all that play alike."""
        return self.cards.drop_duplicates("family")

    @property
    def unfair(self) -> pd.DataFrame:
        return self.families[self.families["verdict"].isin(UNFAIR)]

    @property
    def unit(self) -> str:
        return "points" if self.note["is_for_points"] else "share"

    def problems(self) -> Iterator[str]:
        for row in self.cards[self.cards["verdict"].isin(UNFAIR)].itertuples():
            yield f"{row.name} is {row.verdict}"
        for pair in self.pairs[self.pairs["kind"] == PARTNERS].itertuples():
            first, second = sorted([str(pair.name), str(pair.other)])
            yield f"{first} and {second} are worth far more together"

    def results(self) -> dict[str, pd.DataFrame]:
        return {name: getattr(self, name) for name in ("cards", "pairs", "strategies", "meetings")}


def stored_choices(run: Run) -> Choices | None:
    return Choices(note) if (note := note_of(run, NOTE)) else None


def weights_of(plan: Plan) -> Stored | None:
    """Those of its `master`, with what training needs, if that can play the experiments."""
    if not can_experiment(plan):
        return None
    bot = plan.bots[0]
    if isinstance(bot.settings["network"], str):
        return weights.shipped(plan.game.spec).stored
    if "critic" in bot.file:
        return bot.file
    # A stored run has only the network.
    return best_so_far(plan.game) if bot.label == MASTER.name else None


def examine(run: Run, start: Stored) -> Choices:
    """With the run's rules and cards. `start` are the `weights_of` it."""

    def find() -> dict[str, Any]:
        game, bots = run.game, [start]
        # The weights that ship have practised all this at length, on their own cards.
        if not game.spec.learning.weights or game.digest() != unchanged(game).digest():
            given = run.seed, STUDENTS, run.shows_progress, run.workers
            bots = students_of(game, run.players, start, *given)
        bench = Bench(game, run.players, bots, run.seed, run.workers)
        judged, pairs = judge(bench)
        found = strategies.strategies_of(bench, judged)
        return {
            "strategies": list(strategies.strategy_rows(bench, found)),
            "meetings": list(strategies.meeting_rows(bench, found)),
            **as_note(bench, judged, pairs),
        }

    return Choices(noted(run, NOTE, find))


def as_note(bench: Bench, judged: Sequence[Judged], pairs: Sequence[Pair]) -> dict[str, Any]:
    pair_rows = (
        (pair.kind, pair.card.name, pair.other.name, *pair.together[:3], *pair.apart[:3])
        for pair in pairs
    )
    return {
        "cards": [row for each in judged for row in _card_rows(bench, each)],
        "pairs": [dict(zip(_PAIR_COLUMNS, row, strict=True)) for row in pair_rows],
        "is_for_points": bool(bench.is_for_points),
        "usual": bench.usual,
        "must_margin": MUST * bench.scale,
        "waste_line": WASTE * bench.scale,
        "bots": bench.lab.bot_count,
        "games": bench.game_count,
    }


def _card_rows(bench: Bench, each: Judged) -> Iterator[dict[str, Any]]:
    card = each.card
    for row in card.rows:
        yield {
            "table": card.table,
            "card": row.id,
            "name": row.in_words,
            "metric": WORTH,
            **each.worth._asdict(),
            "verdict": each.verdict,
            **bench.use_of(card, Terms()),
            **dict(zip(("harm", "harm_low", "harm_high"), each.harm[:3], strict=True)),
            "must_line": each.line if each.worth.n else float("nan"),
            "family": card.name,
            "stand_in": each.stand_in.name if each.stand_in else "",
            "is_needed": card.is_needed,
        }
