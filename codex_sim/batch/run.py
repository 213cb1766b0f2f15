"""A run: the games that were played, and all that is needed to play them again."""

import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from codex_sim.batch import parquet, store
from codex_sim.batch.plan import Plan
from codex_sim.batch.shards import ShardJob
from codex_sim.engine.game import Game, State
from codex_sim.engine.kernels import ACTIONS, MOVES
from codex_sim.engine.records import Array, Int
from codex_sim.errors import IllegalMove, InputError, unknown, whole_number
from codex_sim.files import PathLike, as_path

if TYPE_CHECKING:
    import pandas as pd


class UnfinishedRun(UserWarning):
    """Results come from only part of the games that a run was asked for."""


class Run:
    """What `cs.simulate` and `cs.open_run` return: `table(name)` reads it, `replay(n)` a game."""

    workers: int | None = None  # the threads that replay and analyse it; None is every core
    keeps_notes = False  # in its folder, while a study that plays it looks into it
    shows_progress = False  # of that

    def __init__(self, plan: Plan, planned: int, kept: store.Store, folder: Path | None) -> None:
        self.plan, self.planned, self.store, self.folder = plan, planned, kept, folder
        self.notes: dict[str, Any] = {}  # see `studies.notes`
        self.shards = kept.shards()

    @property
    def game(self) -> Game:
        """The game, with the rules and cards that were played."""
        return self.plan.game

    @property
    def bots(self) -> list[str]:
        """The bot in each seat."""
        return [bot.label for bot in self.plan.bots]

    @property
    def players(self) -> int:
        """How many played each game."""
        return self.plan.players

    @property
    def seed(self) -> int:
        """The seed, from which every deal follows."""
        return self.plan.seed

    @property
    def tables(self) -> tuple[str, ...]:
        """The names of the tables that were recorded."""
        return self.plan.tables

    @property
    def games(self) -> int:
        """How many games it holds."""
        return sum(map(len, self.shards))

    @property
    def is_finished(self) -> bool:
        """Whether it holds all the games that were asked for."""
        return self.games >= self.planned

    @property
    def caveat(self) -> str:
        """What to tell a reader of an unfinished run's results."""
        if self.is_finished:
            return ""
        return f"This run is unfinished: it holds {self.games:,} of {self.planned:,} games."

    def table(self, name: str, columns: Sequence[str] | None = None) -> "pd.DataFrame":
        """A whole table, in the order of the games."""
        self.check_readable(name)
        arrow = pa.concat_tables(self.read(shard, name, columns) for shard in self.shards)
        gappy = [f.name for f in arrow.schema if f.type == pa.int32() and arrow[f.name].null_count]
        return arrow.to_pandas().astype(dict.fromkeys(gappy, "Int32"))

    def check_readable(self, *tables: str) -> None:
        """Refuse a table that it lacks, and warn if the run is unfinished."""
        for table in set(tables) - set(self.tables):
            if table in self.game.kernels.details:
                raise InputError(f"This run has no {table} table. Play it with --record {table}.")
            raise unknown("table", table, self.tables)
        if not self.shards:
            raise InputError(f"{self.caveat} Repeat its command to go on.")
        if self.caveat:
            warnings.warn(self.caveat, UnfinishedRun, stacklevel=3)

    def read(self, shard: range, table: str, columns: Sequence[str] | None = None) -> pa.Table:
        """One of `shards`, as Arrow."""
        arrow = parquet.decode(self.store.read(shard, table), columns)
        if strange := [name for name in columns or () if name not in arrow.column_names]:
            raise unknown(f"column of {table}", strange[0], self.read(shard, table).column_names)
        return arrow

    def replay(self, game: int) -> list[State]:
        """The states of one game, from its first decision to its end."""
        states = []
        actions = self.actions(game)
        state = self.game.new(self.players, self.seed, game)
        with suppress(IllegalMove):
            for action in actions:
                states.append(state.clone())
                state.apply(action)
        stored = self.read(self._shard_of(game), "players", ["game", "score"])
        scores = stored["score"].to_numpy()[stored["game"].to_numpy() == game].tolist()
        if not state.is_over or state.scores != scores:
            raise InputError(
                f"Game {game} no longer ends as it did: the code of {self.game.name} has changed. "
                "The run's tables can be read and analysed, but its games cannot be replayed."
            )
        return [*states, state]

    def _shard_of(self, game: int) -> range:
        shard = next((shard for shard in self.shards if game in shard), None)
        if shard is None:
            raise InputError(f"Game {game} has not been played. {self.caveat}")
        return shard

    def actions(self, game: int) -> list[int]:
        """The actions of one game, in order."""
        game = whole_number("The game number", game, 0, self.planned - 1)
        self._shard_of(game)
        if self.plan.logic_version != self.game.spec.logic_version:
            raise InputError(
                f"This run was played with version {self.plan.logic_version} of the logic of "
                f"{self.game.name}, and this is version {self.game.spec.logic_version}. "
                "Its tables can be read and analysed, but its games cannot be replayed."
            )
        return [int(action) for action in self.actions_of(range(game, game + 1))]

    @cached_property
    def table_of_actions(self) -> str | None:
        """The stored table that its games replay from; None if its bots must play them again."""
        for table in (MOVES, ACTIONS):
            if all(self.store.holds(shard, table) for shard in self.shards):
                return table
        return None

    def actions_of(self, games: range) -> Array:
        """Those of some games of one shard, one after another."""
        shard = self._shard_of(games.start)
        if table := self.table_of_actions:
            moves = self.read(shard, table, ["game", "action"])
            first, stop = np.searchsorted(moves["game"].to_numpy(), [games.start, games.stop])
            return np.array(moves["action"].to_numpy()[first:stop], Int)
        self.store.read(shard, "games")  # its checksum shows that this plan played it
        return ShardJob(replace(self.plan, details=(MOVES,)), games).results()[-1]

    def _repr_html_(self) -> str:
        notes = (repr(self)[1:-1], self.game.cards.describe(), self.game.notice)
        text = "".join(f"<p>{escape(note)}</p>" for note in notes if note)
        if not self.shards:
            return text
        rows = self.read(self.shards[0], "players").slice(0, 2 * self.players).to_pandas()
        return f"{text}<p>Tables: {', '.join(self.tables)}. Its players begin:</p>{rows.to_html()}"

    def __repr__(self) -> str:
        count = f"{self.games:,}" + ("" if self.is_finished else f" of {self.planned:,}")
        where = f" in {self.folder}" if self.folder else ""
        bots = " v ".join(self.bots)
        return f"<Run{where}: {count} games of {self.game.name}, {bots}, seed {self.seed}>"


def open_run(folder: PathLike) -> Run:
    """Open a run folder, finished or not. A game of your own must be registered first."""
    folder = as_path(folder)
    plan, planned, finished, settings = store.read_manifest(folder)
    kept = store.FolderStore(folder, plan, settings)
    kept.check_no_game_is_doubled()
    run = Run(plan, planned, kept, folder)
    if finished and (missing := store.gaps(run.shards, planned)):
        raise store.damaged(
            f"{folder} lacks a file for games {missing[0][0]:,} to {missing[0][-1]:,}"
        )
    return run
