"""One game's record types and compiled kernels. Each kernel compiles when first asked for."""

import functools
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from codex_sim.engine import play, search
from codex_sim.engine.columns import GAME_NUMBER, Column, Detail, row_type
from codex_sim.engine.jit import Compiled, array_of, function_of, tuple_of
from codex_sim.engine.random import STREAM
from codex_sim.engine.records import MOST_PLAYERS, Array, Int, blanks, record
from codex_sim.engine.spec import Chooser, GameSpec

SEARCH = "search"
MOVES = "moves"


class Machine:
    def __init__(self, spec: GameSpec) -> None:
        self.spec = spec
        self.bot = record(cancelled=Int, **spec.bot_fields, **search.search_fields(spec))
        self._chooser_arguments = (spec.setup, spec.state, self.bot, STREAM)
        self._compiled: dict[str, Compiled] = {}
        self._compiling = threading.Lock()

        move = [Column(name) for name in ("move", "round", "seat", "action")]
        moves = Detail([*move, *spec.move_columns], play.make_write_move(spec), spec.most_decisions)
        self.details = {MOVES: moves, **spec.details}
        game = [Column("rounds"), Column("end_reason", spec.end_reasons), *spec.game_columns]
        player = [Column("seat"), Column("score"), Column("win", dtype=np.float64), Column("rank")]
        tables = {"games": game, "players": [*player, *spec.player_columns]}
        tables |= {name: list(detail.columns) for name, detail in self.details.items()}
        self.columns = {name: [GAME_NUMBER, *columns] for name, columns in tables.items()}
        self.rows = {name: row_type(columns) for name, columns in self.columns.items()}

    @functools.cached_property
    def start(self) -> Callable[..., None]:
        return self._step("start", self.spec.start, np.int64)

    @functools.cached_property
    def legal(self) -> Callable[..., int]:
        return self._step("legal", self.spec.legal, array_of(Int))

    @functools.cached_property
    def apply(self) -> Callable[..., None]:
        return self._step("apply", self.spec.apply, np.int64)

    @functools.cached_property
    def copy(self) -> Callable[..., None]:
        return self._step("copy", self.spec.copy, self.spec.state)

    @functools.cached_property
    def resample(self) -> Callable[..., None]:
        return self._step("resample", self.spec.resample, np.int64, STREAM)

    @functools.cached_property
    def play(self) -> Callable[..., int]:
        choosers = tuple_of(function_of(*self._chooser_arguments), MOST_PLAYERS)
        arrays = map(array_of, (self.bot, STREAM, self.rows["games"], self.rows["players"], Int))
        return self._step("play", play.make_play(self.spec), play.JOB, choosers, *arrays)

    @functools.cached_property
    def record(self) -> Callable[..., None]:
        rows = map(array_of, (self.rows["games"], self.rows["players"]))
        return self._step("record", play.make_record(self.spec), np.int64, np.int64, *rows)

    @functools.cached_property
    def appraise(self) -> Callable[..., None]:
        arguments = (self.bot, np.int64, array_of(Int), array_of(np.float64, 2))
        return self._step("appraise", search.make_appraise(self.spec), *arguments)

    def trace(self, table: str) -> Callable[..., tuple[int, int]]:
        function = play.make_trace(self.spec, self.details[table].write)
        arguments = (play.JOB, array_of(Int), array_of(self.rows[table]), np.int64)
        return self._step(f"trace_{table}", function, *arguments)

    def chooser(self, bot: str) -> Compiled:
        """A built-in bot's kernel. Bots compile apart, so a run waits only for its own."""
        function = search.make_search(self.spec) if bot == SEARCH else self.spec.bots[bot].choose
        return self._once(f"choose_{bot}", function, self._chooser_arguments, returns_action=True)

    def new_bots(self, settings: Sequence[Mapping[str, Any]], players: int) -> Array:
        """A `bot` record for each of these settings."""
        bots = blanks(self.bot, len(settings))
        for bot, values in zip(bots, settings, strict=True):
            for name, value in {**values, "players": players}.items():
                bot[name] = value
        return bots

    def own_chooser(self, function: Chooser) -> Compiled:
        """A kernel with a user's code in it, which no cache can vouch for."""
        name = f"{self.spec.name}.own_{id(function)}"
        return Compiled(
            function, self._chooser_arguments, name=name, sources=None, returns_action=True
        )

    def _step(self, name: str, function: Callable[..., Any], *more: Any) -> Callable[..., Any]:
        return self._once(name, function, (self.spec.setup, self.spec.state, *more)).call

    def _once(
        self,
        name: str,
        function: Callable[..., Any],
        arguments: Sequence[Any],
        returns_action: bool = False,
    ) -> Compiled:
        with self._compiling:
            if name not in self._compiled:
                self._compiled[name] = Compiled(
                    function,
                    arguments,
                    name=f"{self.spec.name}.{name}",
                    sources=[self.spec.apply],
                    returns_action=returns_action,
                )
            return self._compiled[name]


machine_of = functools.cache(Machine)
