"""The running sums from which a mean and its interval follow, with the game as the unit.

The players of one game are not independent: one's win is the other's loss. So each group's
values are first totalled within a game, and the spread is that of those totals.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from codex_sim.analysis.observations import Observations
from codex_sim.engine.records import Array
from codex_sim.jit import array_of, compiled

# Over the games in which a group appears: y is a game's total, and n its number of values.
SUMS = 6
GAMES, Y, N, YY, YN, NN = range(SUMS)
_LATEST_GAME, _LATEST_Y, _LATEST_N = range(SUMS, SUMS + 3)

Groups = dict[Any, Array]  # each group's sums, by its keys


def _add_up(games: Array, groups: Array, values: Array, sums: Array) -> None:
    for row in range(len(games)):
        for column in range(groups.shape[1]):
            group, value = groups[row, column], values[row, column]
            if group < 0 or np.isnan(value):
                continue
            own = sums[group]
            same_game = own[_LATEST_GAME] == games[row]
            y, n = own[_LATEST_Y] * same_game, own[_LATEST_N] * same_game
            own[GAMES] += not same_game
            own[Y] += value
            own[N] += 1
            # Each product grows by what this value adds to the game's totals so far.
            own[YY] += (2 * y + value) * value
            own[YN] += y + value * (n + 1)
            own[NN] += 2 * n + 1
            own[_LATEST_GAME], own[_LATEST_Y], own[_LATEST_N] = games[row], y + value, n + 1


def compiled_add_up() -> Callable[..., None]:
    table = array_of(np.float64, 2)
    arguments = (array_of(np.int64), array_of(np.int32, 2), table, table)
    return compiled(_add_up, *arguments)


def add_up(seen: Observations) -> Groups:
    """The sums of each group that appears. Those of separate games simply add."""
    sums = np.zeros((len(seen.table), _LATEST_N + 1))
    sums[:, _LATEST_GAME] = -1
    compiled_add_up()(seen.games, seen.groups, seen.values, sums)
    present = np.flatnonzero(sums[:, GAMES])
    return dict(zip(seen.keys_of(present), sums[present, :SUMS], strict=True))


def totals(shards: Iterable[Sequence[Groups]]) -> list[Groups]:
    """Each shard gives the sums of the same measures. These are the measures' sums over all."""
    total: dict[int, Groups] = {}
    for measures in shards:
        for index, groups in enumerate(measures):
            own = total.setdefault(index, {})
            for key, added in groups.items():
                own[key] = own[key] + added if key in own else added
    return list(total.values())


def as_table(groups: Groups, keys: Iterable[Any], width: int = SUMS) -> Array:
    """A row of sums for each key, with zeros for one that never appeared."""
    return np.array([groups.get(key, np.zeros(width)) for key in keys]).reshape(-1, width)
