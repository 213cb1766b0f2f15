"""From a measure and a shard's rows to plain arrays: which game, which group, what value."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from codex_sim.engine.cards import LARGEST_ID
from codex_sim.engine.records import NOTHING, Array
from codex_sim.engine.topics import Key, Measure, Rows, Values


@dataclass(frozen=True)
class Observations:
    """`groups` and `values` have a row for each of `games`, which is in order, and equal shapes."""

    games: Array
    groups: Array  # indices into the product of `levels`; NOTHING is left out
    values: Array
    levels: Sequence[Array]  # for each key, the numbers that it can take

    @property
    def group_count(self) -> int:
        return int(np.prod([len(level) for level in self.levels]))

    @property
    def keys(self) -> list[tuple[int, ...]]:
        """Those of every group, in order."""
        return self.keys_of(np.arange(self.group_count))

    def keys_of(self, groups: Array) -> list[tuple[int, ...]]:
        if not self.levels or not len(groups):
            return [()] * len(groups)
        indices = np.unravel_index(groups, [len(level) for level in self.levels])
        columns = (level[index].tolist() for level, index in zip(self.levels, indices, strict=True))
        return list(zip(*columns, strict=True))


def observe(rows: Rows, keys: Sequence[Key], measure: Measure) -> Observations:
    games = np.require(rows["game"], np.int64, "C")
    groups: Any = np.zeros((len(games), 1), np.int32)
    levels: list[Array] = []
    for key, by in zip(keys, measure.by, strict=True):
        level, indices = _indices(rows, key, evaluate(rows, by))
        if levels:
            indices = np.where((groups | indices) < 0, NOTHING, groups * len(level) + indices)
        groups = indices
        levels.append(level)
    values = evaluate(rows, 1.0 if measure.value is None else measure.value)
    shape = np.broadcast_shapes((len(games), 1), groups.shape, values.shape)
    return Observations(
        games,
        np.require(np.broadcast_to(groups, shape), np.int32, "C"),
        np.require(np.broadcast_to(values, shape), np.float64, "C"),
        levels,
    )


def evaluate(rows: Rows, values: Values | float) -> Array:
    """As a column, or as several side by side."""
    array = (
        rows[values] if isinstance(values, str) else values(rows) if callable(values) else values
    )
    array = np.asarray(array)
    return array if array.ndim == 2 else array.reshape(-1, 1)


def _indices(rows: Rows, key: Key, numbers: Array) -> tuple[Array, Array]:
    """The numbers that a key can take, and the index of each of `numbers` among them."""
    if key.table is None:
        count = len(key.words) or int(numbers.max(initial=0)) + 1
        return np.arange(count), numbers.astype(np.int32, copy=False)
    ids = np.array(list(rows.game.cards.by_id(key.table)), np.int64)
    index_of = np.full(LARGEST_ID + 2, NOTHING, np.int32)  # NOTHING reads the spare last entry
    index_of[ids] = np.arange(len(ids))
    return ids, index_of.take(numbers)
