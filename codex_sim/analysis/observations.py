"""From a measure and a shard's rows to plain arrays: which game, which group, what value."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from codex_sim.engine.records import NOTHING, Array
from codex_sim.engine.topics import Key, Measure, Rows, Values
from codex_sim.errors import InputError

_FEW = 1 << 14  # groups: so many are listed whether they occur or not, which spares a sort


@dataclass(frozen=True)
class Observations:
    """`groups` and `values` have a row for each of `games`, which is in order, and equal shapes."""

    games: Array
    groups: Array  # indices into `table`; NOTHING is left out
    values: Array
    table: Array  # a row for each group, with its keys

    def keys_of(self, groups: Array | slice = slice(None)) -> list[tuple[int, ...]]:
        return list(map(tuple, self.table[groups].tolist()))


def observe(rows: Rows, keys: Sequence[Key], measure: Measure) -> Observations:
    games = np.require(rows["game"], np.int64, "C")
    groups, table = np.zeros((len(games), 1), np.int32), np.zeros((1, 0), np.int64)
    for key, by in zip(keys, measure.by, strict=True):
        level, indices = _indices(rows, key, by)
        codes = np.arange(len(level))
        if table.size or not len(table):
            combined = groups * np.int64(len(level)) + indices
            codes, indices = _numbered(combined, (groups | indices) < 0)
        groups, (old, new) = indices, np.divmod(codes, max(len(level), 1))
        table = np.column_stack([table[old], level[new]])
    values = evaluate(rows, 1.0 if measure.value is None else measure.value)
    if isinstance(measure.value, str) and (missing := rows.missing(measure.value)) is not None:
        values = np.where(missing.reshape(values.shape), np.nan, values)
    shape = np.broadcast_shapes((len(games), 1), groups.shape, values.shape)
    return Observations(
        games,
        np.require(np.broadcast_to(groups, shape), np.int32, "C"),
        np.require(np.broadcast_to(values, shape), np.float64, "C"),
        table,
    )


def evaluate(rows: Rows, values: Values | float) -> Array:
    """As a column, or as several side by side."""
    array = (
        rows[values] if isinstance(values, str) else values(rows) if callable(values) else values
    )
    array = np.asarray(array)
    return array if array.ndim == 2 else array.reshape(-1, 1)


def _indices(rows: Rows, key: Key, by: Values) -> tuple[Array, Array]:
    """The numbers that a key takes, and the index of each entry among them."""
    numbers = evaluate(rows, by)
    if numbers.dtype.kind not in "iu":
        numbers = np.where(np.isnan(numbers), NOTHING, numbers).astype(np.int64)
    if not key.table and not key.words:
        if isinstance(by, str):
            missing = rows.missing(by)
            return _numbered(numbers, False if missing is None else missing.reshape(numbers.shape))
        return _numbered(numbers, False if key.signed else numbers < 0)
    level = np.array(list(rows.game.cards.by_id(key.table) if key.table else range(len(key.words))))
    index_of = np.full(level.max(initial=0) + 2, NOTHING, np.int32)  # NOTHING reads the last entry
    index_of[level.astype(int)] = np.arange(len(level))
    if (largest := numbers.max(initial=0)) > len(index_of) - 2:
        raise InputError(f"The key {key.name} is {largest}, which is not among its ids or words.")
    return level.astype(np.int64), index_of.take(np.maximum(numbers, NOTHING))


def _numbered(numbers: Array, missing: Array | bool) -> tuple[Array, Array]:
    """Memory goes by how many numbers there are, not by their size or sign."""
    low, high = int(numbers.min(initial=0)), int(numbers.max(initial=0))
    if high - low < _FEW:
        low = max(low, 0) if np.all(missing | (numbers >= 0)) else low
        level, indices = np.arange(low, high + 1), numbers - low
    else:
        level = np.unique(numbers[~np.broadcast_to(missing, numbers.shape)])
        indices = np.searchsorted(level, numbers)
    return level, np.where(missing, NOTHING, indices)
