"""How many games a study plays, and for how many players."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from codex_sim.analysis.verdicts import FEWEST_GAMES, as_share, rounded_up
from codex_sim.batch.plan import Plan
from codex_sim.batch.samples import games_a_second
from codex_sim.engine.game import MOST_GAMES
from codex_sim.engine.random import LARGEST_SEED
from codex_sim.engine.records import MOST_SEATS
from codex_sim.errors import InputError, whole_number

_BUDGET_MICROSECONDS = 240_000_000  # two minutes on two cores
_MOST_STORED = 6_000_000  # games in all of a study's runs, unless the user asks for more
_ROUND_NUMBERS = [step * 10**power for power in range(1, 6) for step in (1, 2, 5)] + [1_000_000]
_PILOT_SHARE = 0.02  # of the default number of games
_SMALLEST_PILOT = 2 * FEWEST_GAMES


def default_games(plans: Sequence[Plan], stored: bool = True) -> int:
    """A million for each plan, or a round number that all of them play in about two minutes."""
    affordable = _BUDGET_MICROSECONDS / sum(plan.microseconds for plan in plans)
    if stored:
        affordable = min(affordable, _MOST_STORED / len(plans))
    return max(count for count in _ROUND_NUMBERS if count <= max(affordable, _ROUND_NUMBERS[0]))


def games_in(seconds: float, plans: Sequence[Plan], workers: int) -> int:
    """For each plan, by the speed of the first on this machine."""
    share = plans[0].microseconds / sum(plan.microseconds for plan in plans)
    games = (
        seconds * share * games_a_second(replace(plans[0], seed=pilot_seed(plans[0].seed)), workers)
    )
    return rounded_up(
        max(min(games, _ROUND_NUMBERS[-1], _MOST_STORED / len(plans)), _SMALLEST_PILOT)
    )


def fresh_seed(seed: int) -> int:
    return (seed + 1) % (LARGEST_SEED + 1)


def pilot_seed(seed: int) -> int:
    """A pilot shares no deal with its study, so the study's size says nothing of its results."""
    return fresh_seed(fresh_seed(seed))


@dataclass(frozen=True)
class Size:
    """What the user asked for: a number of games, a precision, or neither."""

    count: int | None
    precision: float | None

    @classmethod
    def of(cls, games: Any, precision: Any) -> "Size":
        if games is not None and precision is not None:
            raise InputError("Give the number of games or the precision, not both.")
        return cls(
            None if games is None else whole_number("The number of games", games, 1, MOST_GAMES),
            None if precision is None else as_share("precision", precision),
        )

    def games(self, plans: Sequence[Plan], pilot: Callable[[int], pd.DataFrame]) -> int:
        """For each plan. `pilot` plays so many, and gives the estimates that must be precise."""
        if self.precision is None:
            return self.count or default_games(plans)
        tried = max(_SMALLEST_PILOT, int(_PILOT_SHARE * default_games(plans)))
        found = pilot(tried)
        found = found[found["n"] > 1]
        # Each estimate needs enough games of its own for a verdict, too.
        growth = [
            ((found["high"] - found["low"]) / 2 / self.precision) ** 2,
            FEWEST_GAMES / found["n"],
        ]
        needed = tried * pd.concat(growth).max()
        if not needed <= MOST_GAMES:
            raise InputError(f"No number of games gives a precision of {self.precision:g}.")
        return rounded_up(needed)


def player_counts(players: Any) -> list[int | None]:
    """From `3`, `[2, 3]` or `"2,3,4"`. None leaves the count to the bots."""
    if players is None:
        return [None]
    if isinstance(players, str):
        players = players.split(",")
    listed = players if isinstance(players, Iterable) else [players]
    counts = {whole_number("The number of players", count, 1, MOST_SEATS) for count in listed}
    return [*sorted(counts)] or [None]
