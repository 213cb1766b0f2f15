"""The difference between two means that come from the same deals, and its paired interval.

Its variance is the two means' variances less twice their covariance. That needs four sums
beyond those of `sums`: the products of one side's totals in a game with the other side's.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from codex_sim.analysis import intervals, sums
from codex_sim.analysis.observations import Observations
from codex_sim.analysis.sums import GAMES, Groups, N, Y
from codex_sim.engine.records import NOTHING, Array
from codex_sim.jit import array_of, compiled

_BASE, _OTHER, _BOTH = "base", "other", "both"  # the first part of a key in a contrast's Groups
_PRODUCTS = 4
_Y_Y, _Y_N, _N_Y, _N_N = range(_PRODUCTS)  # the base's total times the other's
_LATEST_GAME, _LATEST_Y, _LATEST_N = range(3)
_ROUNDING = 1e-9  # a smaller part of the unpaired variance is rounding error


def _cross(
    base_games: Array,
    base_groups: Array,
    base_values: Array,
    games: Array,
    groups: Array,
    values: Array,
    partners: Array,
    latest: Array,
    products: Array,
) -> None:
    read = 0
    for row in range(len(games)):
        while read < len(base_games) and base_games[read] <= games[row]:
            for column in range(base_groups.shape[1]):
                group, value = base_groups[read, column], base_values[read, column]
                if group >= 0 and not np.isnan(value):
                    same_game = latest[group, _LATEST_GAME] == base_games[read]
                    latest[group, _LATEST_GAME] = base_games[read]
                    latest[group, _LATEST_Y] = latest[group, _LATEST_Y] * same_game + value
                    latest[group, _LATEST_N] = latest[group, _LATEST_N] * same_game + 1
            read += 1
        for column in range(groups.shape[1]):
            group, value = groups[row, column], values[row, column]
            if group < 0 or np.isnan(value) or partners[group] < 0:
                continue
            base = latest[partners[group]]
            if base[_LATEST_GAME] == games[row]:
                products[group, _Y_Y] += base[_LATEST_Y] * value
                products[group, _Y_N] += base[_LATEST_Y]
                products[group, _N_Y] += base[_LATEST_N] * value
                products[group, _N_N] += base[_LATEST_N]


def compiled_cross() -> Callable[..., None]:
    table = array_of(np.float64, 2)
    side = (array_of(np.int64), array_of(np.int32, 2), table)
    arguments = (*side, *side, array_of(np.int32), table, table)
    return compiled(_cross, *arguments)


def add_up(base: Observations, other: Observations, partners: Sequence[Any]) -> Groups:
    """`partners` has, for each group of `other`, the keys of its counterpart in `base`."""
    index_of = {key: index for index, key in enumerate(base.keys_of())}
    indices = np.array([index_of.get(key, NOTHING) for key in partners], np.int32)
    latest = np.full((len(base.table), _LATEST_N + 1), -1.0)
    products = np.zeros((len(other.table), _PRODUCTS))
    arrays = [array for side in (base, other) for array in (side.games, side.groups, side.values)]
    compiled_cross()(*arrays, indices, latest, products)
    present = np.flatnonzero(products[:, _N_N])
    parts = {
        _BASE: sums.add_up(base),
        _OTHER: sums.add_up(other),
        _BOTH: dict(zip(other.keys_of(present), products[present], strict=True)),
    }
    return {(part, key): row for part, groups in parts.items() for key, row in groups.items()}


def add_up_with_peers(seen: Observations, peers: list[int], is_pooled: list[bool]) -> Groups:
    """Each group against the pool of all groups that have its number in `peers` and `is_pooled`."""
    pools, pool_of = np.unique(np.array(peers, np.int64), return_inverse=True)
    pool_of = np.where(is_pooled, pool_of, NOTHING)
    pooled = np.append(pool_of, NOTHING).astype(np.int32)[np.maximum(seen.groups, NOTHING)]
    return add_up(replace(seen, groups=pooled, table=pools[:, None]), seen, [(n,) for n in peers])


def groups_in(total: Groups, base_too: bool = False) -> set[Any]:
    return {key for part, key in total if part == _OTHER or (base_too and part == _BASE)}


@dataclass(frozen=True)
class Contrast:
    """Three tables of sums, with a row for each difference."""

    base: Array
    other: Array
    products: Array

    @classmethod
    def of(cls, total: Groups, partners: Sequence[Any], groups: Sequence[Any]) -> "Contrast":
        return cls(
            sums.as_table(total, ((_BASE, key) for key in partners)),
            sums.as_table(total, ((_OTHER, key) for key in groups)),
            sums.as_table(total, ((_BOTH, key) for key in groups), _PRODUCTS),
        )

    def as_share_of_rows(self, games: int, rows_a_game: int) -> "Contrast":
        """See `intervals.as_share_of_rows`."""
        products = self.products.copy()
        products[:, _Y_N] = self.base[:, Y] * rows_a_game
        products[:, _N_Y] = self.other[:, Y] * rows_a_game
        products[:, _N_N] = games * rows_a_game**2
        sides = (self.base, self.other)
        base, other = (intervals.as_share_of_rows(side, games, rows_a_game) for side in sides)
        return Contrast(base, other, products)

    def difference(self) -> dict[str, Array]:
        """The other's mean less the base's, as the columns of a tidy frame."""
        base, other, variance, _ = self._moments()
        games = np.minimum(self.base[:, GAMES], self.other[:, GAMES])
        with np.errstate(divide="ignore", invalid="ignore"):
            reach = intervals.t_quantile(games) * np.sqrt(variance * games / (games - 1))
        gap = other - base
        return {"estimate": gap, "low": gap - reach, "high": gap + reach, "n": games.astype(int)}

    def sides(self) -> dict[str, Array]:
        """Both means, and how many times as many games unpaired runs would need."""
        base, other, variance, unpaired = self._moments()
        with np.errstate(divide="ignore", invalid="ignore"):
            saving = np.where(variance > 0, unpaired / variance, np.nan)
        return {"base": base, "changed": other, "saving": saving}

    def _moments(self) -> tuple[Array, Array, Array, Array]:
        base, base_variance = intervals.mean_and_variance(self.base)
        other, other_variance = intervals.mean_and_variance(self.other)
        y_y, y_n, n_y, n_n = self.products.T
        with np.errstate(divide="ignore", invalid="ignore"):
            residual = y_y - other * y_n - base * n_y + base * other * n_n
            covariance = residual / (self.base[:, N] * self.other[:, N])
        unpaired = base_variance + other_variance
        paired = unpaired - 2 * covariance
        return base, other, np.where(paired < _ROUNDING * unpaired, 0, paired), unpaired
