"""What a game supplies. The engine gives it batches, search, studies and reports in return."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from pydantic import BaseModel, ConfigDict

from codex_sim.engine.cards import CardSet, CardTable
from codex_sim.engine.columns import Column, Detail
from codex_sim.engine.jit import kernel
from codex_sim.engine.lanes import scratch
from codex_sim.engine.random import below
from codex_sim.engine.records import MOST_PLAYERS, Array, Record, copy_state
from codex_sim.engine.rules import Rules
from codex_sim.engine.topics import Topic

if TYPE_CHECKING:
    from codex_sim.engine.game import Game
    from codex_sim.engine.state import State

Chooser = Callable[[Record, Record, Record, Record], int]


class BotOptions(BaseModel):
    """The options after a bot's name, as in `search:rollouts=1000`."""

    model_config = ConfigDict(frozen=True, extra="forbid")


@dataclass(frozen=True)
class BotSpec:
    """A built-in bot. Its kernel `choose(setup, state, bot, stream) -> action` keeps no memory.

    It reads only what its seat may see, which the conformance suite checks.
    """

    choose: Chooser
    options: type[BotOptions] = BotOptions
    # The values of the game's `bot_fields`, as plain data, which a run stores.
    settings: Callable[[Any], Mapping[str, Any]] = lambda _options: {}
    microseconds: float = 5  # roughly, for one seat of one game; it only sizes shards and runs


@dataclass(frozen=True)
class Encoding:
    """A game as fixed-size arrays, for reinforcement learning."""

    slots: Callable[[Record], int]  # the size of the action space, for a setup
    slot_of: Callable[["State", int], int]  # of a legal action; it means what the view shows
    observe: Callable[["Game", dict[str, Any]], Array]  # a view as whole numbers, of one length


def padded_rows(rows: Sequence[Sequence[int]], count: int, width: int) -> list[int]:
    """For an observation: the rows one after another, and zeros for those short of `count`."""
    return [number for row in rows for number in row] + [0] * int(width * (count - len(rows)))


class PartlyKnown(Protocol):
    """A position as a player tells it, with gaps."""

    def sample(self, seed: int) -> "State":
        """One whole position that fits. That player decides, and has the same actions in all."""


def uniform_bot(legal: Callable[..., int], most_actions: int, microseconds: float = 5) -> BotSpec:
    """A bot that takes any legal action with equal odds."""

    @kernel
    def choose_any(setup: Record, state: Record, bot: Record, stream: Record) -> int:
        actions = scratch(most_actions)
        return actions[below(stream, legal(setup, state, actions))]

    return BotSpec(choose_any, microseconds=microseconds)


@dataclass(frozen=True, kw_only=True, eq=False)
class GameSpec:
    name: str
    title: str
    logic_version: int  # raise it whenever the same seed would give other games
    players: range = range(2, MOST_PLAYERS + 1)

    rules: type[Rules] = Rules
    presets: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    card_tables: Sequence[CardTable] = ()
    data: Path = Path()  # the folder of the built-in tables
    stand_in: str = ""  # a notice, shown while any built-in table is in play

    setup: np.dtype[Any]
    state: np.dtype[Any]  # made by `state_record`
    build: Callable[[Any, CardSet, int], Record]  # (rules, cards, players) -> setup
    most_actions: int  # that `legal` can list
    most_decisions: Callable[[Record], int]  # in one game with this setup
    end_reasons: Sequence[str]

    # Kernels. They allocate nothing, and never write to the setup.
    start: Callable[[Record, Record, int], None]  # (setup, state, key); the state may be used
    legal: Callable[[Record, Record, Array], int]  # (setup, state, out) -> count, never 0
    apply: Callable[[Record, Record, int], None]  # trusts the action, and skips forced passes
    copy: Callable[[Record, Record, Record], None] = copy_state  # (setup, source, target)
    # (setup, state, seat, stream): deals again all that the seat has not seen. The result
    # depends on what it has seen and on the stream, and on nothing else.
    resample: Callable[[Record, Record, int, Record], None]

    game_columns: Sequence[Column] = ()
    player_columns: Sequence[Column] = ()
    move_columns: Sequence[Column] = ()
    record_game: Callable[[Record, Record, Record], None] | None = None  # (setup, state, row)
    record_player: Callable[[Record, Record, int, Record], None] | None = None  # + seat
    record_move: Callable[[Record, Record, int, Record], None] | None = None  # + the next action
    details: Mapping[str, Detail] = field(default_factory=dict)

    bots: Mapping[str, BotSpec]  # weakest first; the last is the default, and `search` uses it
    bot_fields: Mapping[str, Any] = field(default_factory=dict)  # of the `bot` record
    # (setup, state, bot, out) -> count: the actions worth searching, if not all legal ones.
    shortlist: Callable[[Record, Record, Record, Array], int] | None = None
    # The searcher's own play in rollouts, if a kernel beats the last bot, which plays its rivals.
    # Its choice must be on the shortlist, where it starts ahead of the others.
    own_policy: Chooser | None = None
    # (setup, world, trial, action), before each action of a rollout `trial` that began as `world`:
    # rearranges what nobody has seen, so that all candidates meet like luck. The odds must stay.
    pair_luck: Callable[[Record, Record, Record, int], None] | None = None
    rollouts: int = 1000  # that `search` spends on a decision by default

    # (game, seed, progress) -> the last bot's weights, as JSON; progress takes the share done.
    train: Callable[["Game", int, Callable[[float], None]], dict[str, Any]] | None = None
    # Reads a player's own account of a position from a file.
    read_position: Callable[["Game", Path], "PartlyKnown"] | None = None
    # Makes a chooser out of a user's Numba function that scores moves.
    scorer: Callable[[Any], Chooser] | None = None

    view: Callable[["State", int], dict[str, Any]]  # what a seat sees, as plain data
    describe: Callable[["State", int], str]  # a legal action, in words
    why_illegal: Callable[["State", int], str] | None = None

    topics: Sequence[Topic] = ()
    balance_records: Sequence[str] = ()  # the details that a balance report needs
    picture: Callable[[Any], str] | None = None  # a card table's row, as SVG
    # A whole position, hidden cards included, as (title, SVG) panels for the replay page.
    scene: Callable[["State"], Sequence[tuple[str, str]]] | None = None
    encoding: Encoding | None = None
