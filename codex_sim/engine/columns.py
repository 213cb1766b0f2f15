"""The output tables of a run, as a game declares them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from codex_sim.engine.records import Int, Record

# The action that a detail's kernel is given once the game is over. Real ones have 32 bits.
AT_THE_END = -1 - 2**32


class Slot(NamedTuple):
    """One place of an array field that several columns share."""

    field: str
    dtype: Any
    length: int
    place: int


@dataclass(frozen=True)
class Column:
    """One field of the row that a kernel fills in."""

    name: str
    words: Sequence[str] = ()  # the kernel writes an index into these; the table shows the word
    optional: bool = False  # NOTHING, or any negative number, is a missing value
    missing_with: str | None = None  # missing wherever that optional column is
    repeats: int = 0  # an array of this length, shown as `name_1`, `name_2` and so on
    used: Callable[[Record], int] | None = None  # how many of those a setup fills; by default all
    dtype: Any = Int
    # For rulebooks, whose rows all have one layout. In a slot of floats, NaN is a missing value.
    kept_in: Slot | None = None
    is_shown: bool = True
    words_of: Callable[[Record], Sequence[str]] | None = None  # by the setup, in place of `words`
    titles: Callable[[Record], list[str]] | None = None  # of the repeats

    def words_in(self, setup: Record) -> Sequence[str]:
        return self.words_of(setup) if self.words_of else self.words

    def shown_as(self, setup: Record) -> list[str]:
        if self.titles:
            return self.titles(setup)
        if not self.repeats:
            return [self.name] if self.is_shown else []
        count = self.used(setup) if self.used else self.repeats
        return [f"{self.name}_{number + 1}" for number in range(count)]


@dataclass(frozen=True)
class Detail:
    """A table that `--record NAME` adds, written by replaying each game.

    The kernel `write(setup, state, action, rows, count) -> count` runs before each action, and
    once more with AT_THE_END. It fills any number of rows from `rows[count]` on.
    """

    columns: Sequence[Column]
    write: Callable[..., int]
    most_rows: Callable[[Record], int]  # for one game with this setup


def row_type(columns: Sequence[Column]) -> np.dtype[Any]:
    """A row's record type. Write a column that NumPy has a word for as `row["round"]`."""
    fields: dict[str, Any] = {}
    for column in columns:
        if slot := column.kept_in:
            fields[slot.field] = slot.dtype, slot.length
        elif column.name in fields:
            raise ValueError(f"Two columns of one table are called {column.name}.")
        else:
            fields[column.name] = (column.dtype, column.repeats) if column.repeats else column.dtype
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


GAME_NUMBER = Column("game", dtype=np.int64)
