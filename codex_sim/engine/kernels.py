"""One game's record types and compiled kernels. Each kernel compiles when first asked for."""

import functools
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from pathlib import PurePath
from typing import Any

import numpy as np

from codex_sim.engine import (
    details,
    master,
    named_facts,
    network,
    play,
    rated_fields,
    scout,
    search,
    weights,
)
from codex_sim.engine.bots import MASTER, kinds_of
from codex_sim.engine.columns import GAME_NUMBER, Column, Detail, row_type
from codex_sim.engine.parts import BotSpec
from codex_sim.engine.policy import POLICY
from codex_sim.engine.random import STREAM
from codex_sim.engine.records import MOST_PLAYERS, Array, Int, Record, blanks, record
from codex_sim.engine.spec import GameSpec
from codex_sim.engine.state_facts import FIELDS
from codex_sim.jit import Compiled, array_of, function_of
from codex_sim.jit.cache import sources_of
from codex_sim.jit.compiling import address_of
from codex_sim.jit.own_code import Snapshot, fingerprint, is_kernel, places_in

MOVES = "moves"
STANDINGS = "standings"
LUCK = "luck"
ACTIONS = "actions"  # of `moves`, only the columns that a replay needs


class Kernels:
    rulebook: dict[str, Any] | None = None  # as a run stores it
    file: str | None = None  # that rulebook's, as the user named it

    def __init__(self, spec: GameSpec, code: str = "") -> None:
        """`code` is the hash of a user's game, and empty for a built-in one."""
        self.spec, self.code = spec, code
        self.bot = _bot_record(spec, spec.learning.has_policy)
        self.chooser_arguments = (spec.setup, spec.state, self.bot, STREAM)
        self._compiled: dict[str, Compiled] = {}
        self._compiling = threading.RLock()

        output = spec.output
        move = [*map(Column, ("move", "round", "seat", "action")), *output.move_columns]
        moves = Detail(move, details.make_write_move(spec), spec.most_decisions)
        self._engines_details = _engines_details(spec)
        self.details = {MOVES: moves, **output.details, **self._engines_details}
        game = [Column("rounds"), Column("end_reason", spec.end_reasons), *output.game_columns]
        player = [Column("seat"), Column("score"), Column("win", dtype=np.float64), Column("rank")]
        tables = {"games": game, "players": [*player, *output.player_columns]}
        tables |= {name: list(detail.columns) for name, detail in self.details.items()}
        self.columns = {name: [GAME_NUMBER, *columns] for name, columns in tables.items()}
        self.rows = {name: row_type(columns) for name, columns in self.columns.items()}

    @functools.cached_property
    def version(self) -> str:
        """Changes whenever the machine code would."""
        if not self.code:
            return sources_of(f"codex_sim.games.{self.spec.name}")
        return self.code + places_in(_kernels_in(self.spec)) + sources_of("codex_sim.games")

    @functools.cached_property
    def start(self) -> Callable[..., None]:
        return self.step("start", play.make_start(self.spec), np.int64)

    @functools.cached_property
    def legal(self) -> Callable[..., int]:
        return self.step("legal", play.make_legal(self.spec), array_of(Int))

    @functools.cached_property
    def apply(self) -> Callable[..., None]:
        return self.step("apply", self.spec.apply, np.int64)

    @functools.cached_property
    def copy(self) -> Callable[..., None]:
        return self.step("copy", play.make_copy(self.spec), self.spec.state)

    @functools.cached_property
    def resample(self) -> Callable[..., None]:
        return self.step("resample", play.make_resample(self.spec), np.int64, STREAM)

    @functools.cached_property
    def play(self) -> Callable[..., int]:
        choosers = function_of(*self.chooser_arguments, count=play.contest_of(self.spec).seats)
        arrays = map(
            array_of, (self.bot, STREAM, self.rows["games"], self.rows["players"], Int, Int)
        )
        return self.step("play", play.make_play(self.spec), play.JOB, choosers, *arrays)

    @functools.cached_property
    def record(self) -> Callable[..., None]:
        rows = map(array_of, (self.rows["games"], self.rows["players"]))
        return self.step("record", play.make_record(self.spec), np.int64, np.int64, *rows)

    def appraise(self, on_master: bool) -> Callable[..., None]:
        arguments = (self.bot, np.int64, array_of(Int), array_of(self.rows["players"], 2))
        function = search.make_appraise(self.spec, on_master)
        return self.step(f"appraise_{on_master}", function, *arguments)

    def trace(self, table: str) -> Callable[..., tuple[int, int]]:
        detail = self.details[table]
        write = (
            detail.write if table in self._engines_details else details.without_bot(detail.write)
        )
        arguments = (self.bot, play.JOB, array_of(Int), array_of(self.rows[table]), np.int64)
        return self.step(f"trace_{table}", details.make_trace(self.spec, write), *arguments)

    def chooser(self, bot: str) -> Compiled:
        """A built-in bot's kernel. Bots compile apart, so a run waits only for its own."""
        return self._once(f"choose_{bot}", lambda: kinds_of(self.spec)[bot].chooser(self.spec))

    def master(self, is_policy: bool) -> Compiled:
        if not is_policy:
            return self.chooser(MASTER.name)
        return self._once("choose_policy", lambda: master.make_policy(self.spec))

    def own_chooser(self, function: Any, version: str) -> Compiled:
        """The kernel around a user's function that scores a move."""
        scorer: Any = self.spec.scorer
        return self._once(f"own_{version[:16]}_{places_in(function)[:8]}", lambda: scorer(function))

    def new_bots(self, settings: Sequence[Mapping[str, Any]], players: int) -> Array:
        """A `bot` record for each of these settings."""
        bots = blanks(self.bot, len(settings))
        for bot, values in zip(bots, settings, strict=True):
            for name, value in {**values, "players": players}.items():
                if name == "network":
                    self.teach(bot, weights.arrays_of(self.spec, value))
                elif name == "opening" and "network" in values:
                    bot["mind"]["policy"][name] = value
                else:
                    (bot["mind"] if name == "barred" else bot)[name] = value
            bot["mind"]["is_hasty"] = "horizon" in values
        return bots

    def teach(self, bot: Record, arrays: Mapping[str, Array]) -> None:
        """Make a `bot` record that of a `master` with these weights."""
        weights.install(bot["mind"], arrays)
        if "scouts" in arrays:
            scout.install(bot["scouting"], arrays["scouts"])
        bot["mind"]["chooser"] = address_of(
            self.master(weights.is_policy(self.spec, arrays)).pointer
        )
        for name, value in self.spec.learning.settings.items():
            bot[name] = value

    def step(self, name: str, function: Callable[..., Any], *more: Any) -> Callable[..., Any]:
        """A kernel that takes a setup, a state and then arguments of these types."""
        return self._once(name, lambda: function, (self.spec.setup, self.spec.state, *more)).call

    def _once(self, name: str, make: Callable[[], Any], arguments: Any = None) -> Compiled:
        with self._compiling:
            if name not in self._compiled:
                given = arguments or self.chooser_arguments
                self._compiled[name] = self._compile(name, make(), given, arguments is None)
            return self._compiled[name]

    def _compile(self, name: str, function: Any, arguments: Any, by_address: bool) -> Compiled:
        return Compiled(
            function,
            arguments,
            name=f"{self.spec.name}_{name}",
            version=self.version + self._sources_beyond_the_game(function),
            by_address=by_address,
            is_guarded=bool(self.code),
        )

    @staticmethod
    def _sources_beyond_the_game(function: Any) -> str:
        """Other packages build kernels around a game too, to train on it or to step it."""
        module = str(function.__module__)
        return sources_of(module) if module.startswith("codex_sim.") else ""

    def vet(self, game: Any) -> None:
        """Refuse a rulebook that would give a secret away."""

    def copies(self) -> dict[PurePath, bytes]:
        """A rulebook's own files, for a run to keep."""
        return {}


def _bot_record(spec: GameSpec, has_policy: bool) -> np.dtype[Any]:
    """Stored runs know a user's game by a hash of the layout that has no policy."""
    rows, mind = weights.rows_of(spec), dict[str, Any]()
    if not spec.learning.features:
        mind = {"wipes": Int, "inputs": rated_fields.INPUTS, "actions": (Int, spec.most_actions)}
        mind |= dict.fromkeys(("blank", "world", "trial"), spec.state)
    if has_policy:
        rows = max(rows, named_facts.ROWS)
        mind |= {"policy": POLICY} | ({} if spec.learning.features else {"fields": FIELDS})
    own = {**spec.bot_fields, **search.search_fields(spec)}
    if spec.learning.scouts:
        own["scouting"] = scout.scouting_record(spec.learning.scouts)
    return record(cancelled=Int, mind=network.mind_record(rows, **mind), **own)


def _engines_details(spec: GameSpec) -> dict[str, Detail]:
    columns = [*map(Column, ("round", "seat", "score"))]
    seats = play.contest_of(spec).seats
    most = lambda setup: seats * spec.most_decisions(setup)  # noqa: E731
    found = {STANDINGS: Detail(columns, details.write_standings, most)}
    if spec.learning.luck:
        columns = [Column("seat"), Column("luck", dtype=np.float32)]
        found[LUCK] = Detail(columns, details.make_write_luck(spec), lambda _setup: MOST_PLAYERS)
    return found


built_in_kernels = functools.cache(Kernels)
_versions: dict[tuple[GameSpec, str], Kernels] = {}


def own_kernels(spec: GameSpec) -> Kernels:
    """Those of a user's game, as its code and the values that it reads are at this moment."""
    found = _kernels_in(spec)
    layout = Kernels(spec)
    words = [list(column.words) for table in layout.columns.values() for column in table]
    limits = spec.most_actions, spec.search.largest_lead, spec.default_bot, list(spec.bots)
    code = fingerprint(
        [found, str((spec.setup, _bot_record(spec, False), layout.rows)), words, limits]
    )
    if (spec, code) not in _versions:
        _versions[spec, code] = Kernels(_with_kernels(spec, Snapshot(code).function), code)
    return _versions[spec, code]


def _kernels_in(spec: GameSpec) -> list[Any]:
    found: list[Any] = []
    _with_kernels(spec, lambda function: found.append(function) or function)  # type: ignore[func-returns-value]
    return found


def _with_kernels(value: Any, change: Callable[[Any], Any]) -> Any:
    """A spec, or a part of one, with each kernel in it passed through `change`."""
    if isinstance(value, BotSpec):  # its kernel need not be marked as one
        return replace(value, choose=change(value.choose))
    if is_dataclass(value) and not isinstance(value, type):
        parts = {f.name: _with_kernels(getattr(value, f.name), change) for f in fields(value)}
        return replace(value, **parts)
    if isinstance(value, Mapping):
        return {name: _with_kernels(part, change) for name, part in value.items()}
    return change(value) if is_kernel(value) else value
