"""How many games a study plays, and for how many players."""

from collections.abc import Iterable, Sequence
from typing import Any

from codex_sim.batch.plan import Plan
from codex_sim.engine.records import MOST_PLAYERS
from codex_sim.errors import whole_number

_BUDGET_MICROSECONDS = 240_000_000  # two minutes on two cores
_ROUND_NUMBERS = [step * 10**power for power in range(1, 6) for step in (1, 2, 5)] + [1_000_000]


def default_games(plans: Sequence[Plan]) -> int:
    """A million for each plan, or a round number that all of them play in about two minutes."""
    affordable = _BUDGET_MICROSECONDS / sum(plan.microseconds for plan in plans)
    return max(count for count in _ROUND_NUMBERS if count <= max(affordable, _ROUND_NUMBERS[0]))


def player_counts(players: Any) -> list[int | None]:
    """From `3`, `[2, 3]` or `"2,3,4"`. None leaves the count to the bots."""
    if players is None:
        return [None]
    if isinstance(players, str):
        players = players.split(",")
    listed = players if isinstance(players, Iterable) else [players]
    counts = {whole_number("The number of players", count, 2, MOST_PLAYERS) for count in listed}
    return [*sorted(counts)] or [None]
