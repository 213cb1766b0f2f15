"""A run's tables, one shard at a time, as the arrays that measures are made from."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import TypeVar

import numpy as np
import pyarrow as pa

from codex_sim.batch import parquet
from codex_sim.batch.run import Run
from codex_sim.batch.shards import ShardJob, compile_kernels
from codex_sim.batch.threads import worker_count
from codex_sim.engine.game import Game
from codex_sim.engine.records import NOTHING, Array
from codex_sim.errors import unknown

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 4  # each holds a decoded shard
_REPLAYED = 2000  # games at a time


class Part(Run):
    """Some consecutive games of a run, as a run, wherever its own shards begin."""

    def __init__(self, run: Run, games: range) -> None:
        self.plan, self.planned, self.store = run.plan, run.planned, run.store
        self.folder, self.workers, self.whole = run.folder, run.workers, run
        self.notes = {}
        cut = (range(max(s.start, games.start), min(s.stop, games.stop)) for s in run.shards)
        self.shards = list(filter(None, cut))

    @property
    def is_finished(self) -> bool:
        return True

    def read(self, shard: range, table: str, columns: Sequence[str] | None = None) -> pa.Table:
        pieces = []
        for stored in self.whole.shards:
            if stored.start < shard.stop and shard.start < stored.stop:
                piece = self.whole.read(stored, table, columns and [*{"game", *columns}])
                first, last = np.searchsorted(piece["game"].to_numpy(), [shard.start, shard.stop])
                pieces.append(piece.slice(first, last - first))
        joined = pa.concat_tables(pieces)
        return joined.select(columns) if columns else joined


class Traced(Part):
    """The first games of a run, with a table that it need not have recorded: they are replayed."""

    def __init__(self, run: Run, table: str, games: int) -> None:
        first = run.shards[0].start
        super().__init__(run, range(first, first + games))
        self.shards = [
            part[at : at + _REPLAYED]
            for part in self.shards
            for at in range(0, len(part), _REPLAYED)
        ]
        self.plan = replace(run.plan, details=tuple({*run.plan.details, table}))
        compile_kernels(replace(self.plan, bots=() if run.table_of_actions else run.plan.bots))

    def read(self, shard: range, table: str, columns: Sequence[str] | None = None) -> pa.Table:
        if table in self.whole.tables:
            return super().read(shard, table, columns)
        actions = np.concatenate([self.whole.actions_of(s) for s in Part(self.whole, shard).shards])
        rows = list(ShardJob(self.plan, shard).trace(table, actions))
        return parquet.decode(parquet.encode(self.plan, table, rows), columns)


def same_deals(runs: Sequence[Run]) -> list[range]:
    """Ranges that cover the games of runs which are paired deal by deal; the smallest there are."""
    assert len({(run.seed, run.games, run.is_finished) for run in runs}) == 1
    return max((run.shards for run in runs), key=len)


class ShardTables:
    """The tables of some consecutive games, each read when first asked for."""

    def __init__(self, run: Run, games: range) -> None:
        self.run, self.games = Part(run, games), games
        # Not the ShardRows, which point back here: a cycle would keep shards for the collector.
        self._tables: dict[str, tuple[pa.Table, dict[str, Array]]] = {}

    def __getitem__(self, table: str) -> "ShardRows":
        if table not in self._tables:
            self._tables[table] = self.run.read(self.games, table), {}
        return ShardRows(self, table, *self._tables[table])


class ShardRows:
    """See `engine.topics.Rows`."""

    def __init__(
        self, shard: ShardTables, table: str, arrow: pa.Table, arrays: dict[str, Array]
    ) -> None:
        self._shard, self._table, self.arrow, self._arrays = shard, table, arrow, arrays

    @property
    def game(self) -> Game:
        return self._shard.run.game

    @property
    def players(self) -> int:
        return self._shard.run.players

    @property
    def part(self) -> Run:
        return self._shard.run

    def __len__(self) -> int:
        return len(self.arrow)

    def __getitem__(self, column: str) -> Array:
        if column not in self._arrays:
            self._arrays[column] = self._array(column)
        return self._arrays[column]

    def missing(self, column: str) -> Array | None:
        parts = [self.arrow[name] for name in self._stored_as(column)]
        if not any(part.null_count for part in parts):
            return None
        return np.column_stack([part.is_null().to_numpy() for part in parts])

    def _stored_as(self, name: str) -> list[str]:
        """A repeated column is stored as several."""
        declared = self.game.kernels.columns[self._table]
        found = (c.shown_as(self.game.setup(self.players)) for c in declared if c.name == name)
        return next(found, [name])

    def of_game(self, column: str) -> Array:
        return self._shard["games"][column].take(self._game_index(), axis=0)

    def of_player(self, column: str) -> Array:
        row = self._game_index() * self.players + self["seat"]
        return self._shard["players"][column].take(row, axis=0)

    def by_seat(self, column: str) -> Array:
        values = self._shard["players"][column]
        shape = len(values) // self.players, self.players, *values.shape[1:]
        return values.reshape(shape).take(self._game_index(), axis=0)

    def of_table(self, table: str) -> "ShardRows":
        """The same games' rows of another table."""
        return self._shard[table]

    def _game_index(self) -> Array:
        return self["game"] - self._shard.games.start

    def _array(self, name: str) -> Array:
        declared = {column.name: column for column in self.game.kernels.columns[self._table]}
        if name in declared and declared[name].repeats:
            parts = [self[part] for part in self._stored_as(name)]
            return np.column_stack(parts) if parts else np.empty((len(self), 0), np.int32)
        if name not in self.arrow.column_names:
            raise unknown(f"column of {self._table}", name, self.arrow.column_names)
        values = self.arrow[name].combine_chunks()
        if pa.types.is_dictionary(values.type):
            # A file lists its words in an order of its own.
            declared_as = declared.get(name) or declared.get(name.rpartition("_")[0])
            setup, labels = self.game.setup(self.players), self._shard.run.plan.labels
            words = list(declared_as.words_in(setup)) if declared_as else labels
            codes = np.array([*map(words.index, values.dictionary.to_pylist()), NOTHING], np.int32)
            return codes[values.indices.fill_null(NOTHING).to_numpy()]
        return (values.fill_null(NOTHING) if values.null_count else values).to_numpy()


def in_threads(
    work: Callable[[Item], Result], items: Iterable[Item], workers: int | None = None
) -> Iterator[Result]:
    """`map`, in order, with only a few results in memory at a time."""
    threads = min(worker_count(workers), MOST_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
