"""What a game supplies. The engine gives it batches, search, studies and reports in return."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from codex_sim.engine.cards import CardSet
from codex_sim.engine.parts import (
    BotSpec,
    Cards,
    Contest,
    Display,
    Encoding,
    Learning,
    Output,
    Search,
    uniform_bot,
)
from codex_sim.engine.records import MOST_PLAYERS, Array, Record, copy_state
from codex_sim.engine.rules import Rules
from codex_sim.errors import InputError, unknown

# The fields of the parts, which GameSpec takes as keywords of its own too.
_PARTS = {"cards": Cards, "output": Output, "search": Search, "display": Display}
_FLAT = {each.name: part for part, kind in _PARTS.items() for each in fields(kind)}


def _taking_flat_keywords(initialise: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(initialise)
    def gather(self: Any, **given: Any) -> None:
        for name in given.keys() & _FLAT.keys():
            part = _FLAT[name]
            given[part] = replace(given.get(part, _PARTS[part]()), **{name: given.pop(name)})
        initialise(self, **given)

    return gather


@dataclass(frozen=True, kw_only=True, eq=False)
class GameSpec:
    """A game, for `cs.register`. Only the fields down to `describe` are required.

    A kernel is a function marked with `@kernel`. It allocates nothing, and never writes to the
    setup. docs/kernel-games.md explains each field, and examples/game_tricks.py is a whole game.
    """

    name: str
    title: str
    logic_version: int  # raise it whenever the same seed would give other games
    setup: np.dtype[Any]  # all that is fixed during a game, made by `record`
    state: np.dtype[Any]  # made by `state_record`
    build: Callable[[Any, CardSet, int], Record]  # (rules, cards, players) -> setup
    most_actions: int  # that `legal` can list
    most_decisions: Callable[[Record], int]  # in one game with this setup
    end_reasons: Sequence[str]
    start: Callable[[Record, Record, int], None]  # kernel (setup, state, key); deals
    legal: Callable[[Record, Record, Array], int]  # kernel (setup, state, out) -> count, never 0
    apply: Callable[[Record, Record, int], None]  # kernel (setup, state, action)
    # Kernel (setup, state, seat, stream): deals again all that the seat has not seen. The result
    # depends on what it has seen and on the stream, and on nothing else.
    resample: Callable[[Record, Record, int, Record], None]
    view: Callable[[Any, int], dict[str, Any]]  # (state, seat) -> what it sees, as plain data
    describe: Callable[[Any, int], str]  # (state, action) -> a legal action in words

    players: range = range(2, MOST_PLAYERS + 1)
    rules: type[Rules] = Rules
    presets: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    bots: Mapping[str, BotSpec] = field(default_factory=dict)  # weakest first
    default_bot: str = ""  # plays the rollouts of `search`; by default the last
    bot_fields: Mapping[str, Any] = field(default_factory=dict)  # of the `bot` record
    cards: Cards = field(default_factory=Cards)
    output: Output = field(default_factory=Output)
    search: Search = field(default_factory=Search)
    learning: Learning = field(default_factory=Learning)
    display: Display = field(default_factory=Display)
    copy: Callable[[Record, Record, Record], None] = copy_state  # kernel (setup, source, target)
    encoding: Encoding | None = None
    scorer: Callable[[Any], Any] | None = None  # from a user's function of a move to a chooser
    read_position: Callable[[Any, Any], Any] | None = None  # (game, path) -> a position to advise
    contest: Contest | None = None
    usual_decisions: int | None = None  # in one game, if that is far below `most_decisions`

    def __post_init__(self) -> None:
        bots = self.bots or {"random": uniform_bot(self.legal, self.most_actions)}
        object.__setattr__(self, "bots", bots)
        object.__setattr__(self, "default_bot", self.default_bot or list(bots)[-1])
        if self.default_bot not in bots:
            raise unknown("default_bot", self.default_bot, bots)
        if self.contest:
            return
        if not self.players or not 2 <= self.players[0] <= self.players[-1] <= MOST_PLAYERS:
            raise InputError(f"players must be a range within 2 to {MOST_PLAYERS}.")


GameSpec.__init__ = _taking_flat_keywords(GameSpec.__init__)  # type: ignore[method-assign]
