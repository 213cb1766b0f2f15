"""The optional parts of a `GameSpec`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from codex_sim.engine.cards import CardSet, CardTable
from codex_sim.engine.columns import Column, Detail
from codex_sim.engine.network import Features
from codex_sim.engine.random import below
from codex_sim.engine.records import Array, Record
from codex_sim.engine.topics import Topic
from codex_sim.jit import kernel
from codex_sim.jit.lanes import scratch

Chooser = Callable[[Record, Record, Record, Record], int]  # (setup, state, bot, stream) -> action


class BotOptions(BaseModel):
    """The options after a bot's name, as in `search:rollouts=1000`. Each is a pydantic field."""

    model_config = ConfigDict(frozen=True, extra="forbid")


@dataclass(frozen=True)
class BotSpec:
    """A fast bot: a kernel `choose(setup, state, bot, stream) -> action` that keeps no memory.

    It reads only what its seat may see, which `codex-sim check` tests.
    """

    choose: Chooser
    options: type[BotOptions] = BotOptions
    # From the options to the values of the game's `bot_fields`, as plain data, which a run stores.
    settings: Callable[[Any], Mapping[str, Any]] = lambda _options: {}
    microseconds: float = 5  # roughly, for one seat of one game; it only sizes shards and runs
    is_learned: bool = False  # runs then store its moves, and replay after it has improved


def uniform_bot(legal: Callable[..., int], most_actions: int, microseconds: float = 5) -> BotSpec:
    """A bot that takes any legal action with equal odds."""

    @kernel
    def choose_any(setup: Record, state: Record, bot: Record, stream: Record) -> int:
        actions = scratch(most_actions)
        return actions[below(stream, legal(setup, state, actions))]

    return BotSpec(choose_any, microseconds=microseconds)


@dataclass(frozen=True, kw_only=True)
class Cards:
    """The tables that a designer can replace from a spreadsheet."""

    card_tables: Sequence[CardTable] = ()
    data: Path = Path()  # the folder of the built-in tables, one CSV file for each
    built_in: CardSet | None = None  # a rulebook's own, in place of that folder
    stand_in: str = ""  # a notice, shown while any built-in table is in play
    # (setup, cards) -> a hash of users' code that the tables name. It refuses code that is missing.
    code_of: Callable[[Record, Any], str] | None = None
    # For `price`. (row) -> how much it has of each property, by the property's name.
    properties: Callable[[Any], Mapping[str, float]] | None = None
    # (row, generator) -> a random change of its fields, so that properties are seen apart.
    nudge: Callable[[Any, Any], Mapping[str, Any]] | None = None
    # (row, whether it is too weak) -> why points cannot mend that, and changes that may.
    remedies: Callable[[Any, bool], tuple[str, Sequence[Mapping[str, Any]]]] | None = None


@dataclass(frozen=True, kw_only=True)
class Output:
    """What a run stores beyond the common columns, and what its report shows of that."""

    game_columns: Sequence[Column] = ()
    player_columns: Sequence[Column] = ()
    move_columns: Sequence[Column] = ()
    record_game: Callable[..., None] | None = None  # kernel (setup, state, row), at the end
    record_player: Callable[..., None] | None = None  # kernel (setup, state, seat, row), likewise
    record_move: Callable[..., None] | None = None  # kernel (setup, state, action, row), before it
    details: Mapping[str, Detail] = field(default_factory=dict)
    topics: Sequence[Topic] = ()
    balance_records: Sequence[str] = ()  # the details that a balance report needs
    # (state, seat) -> what advice may give as reasons: see `Reason`.
    reasons: Callable[[Any, int], Sequence["Reason"]] | None = None
    # (game, table, id, bot's name) -> whether that bot plays without an eye to that card.
    is_unplanned: Callable[[Any, str, int, str], bool] | None = None


@dataclass(frozen=True)
class Reason:
    """Something that a move may lead to: "meets your diagonal", or so many "points from cards"."""

    words: str
    value: Callable[[Array], Array]  # from the player's rows of `players`: truths, or numbers


@dataclass(frozen=True, kw_only=True)
class Search:
    """What makes the `search` bot faster or stronger in this game."""

    rollouts: int = 1000  # that it spends on a decision by default
    # A rollout is worth 12 for a win plus its lead in points, of which this many count at most.
    largest_lead: int = 12
    # Kernel (setup, state, bot, out) -> count: the actions worth searching, if not all legal ones.
    shortlist: Callable[[Record, Record, Record, Array], int] | None = None
    # The searcher's own play in rollouts, if a kernel beats the default bot, which plays its
    # rivals. Its choice must be on the shortlist, where it starts ahead of the others.
    own_policy: Chooser | None = None
    # Kernel (setup, world, trial, action), before each action of a rollout `trial` that began as
    # `world`: moves what nobody has seen, so that all candidates meet like luck. The odds stay.
    pair_luck: Callable[[Record, Record, Record, int], None] | None = None


@dataclass(frozen=True, kw_only=True)
class Learning:
    """What makes `master` stronger and faster. Without it, `master` reads the state's fields."""

    features: Features | None = None
    # Kernel (setup, state, bot, stream): for each action worth a look, it tells the facts about
    # the position that follows with `note` and `weigh`, and then calls `offer`.
    consider: Callable[[Record, Record, Record, Record], None] | None = None
    weights: Path | None = None  # a trained file that ships with the game
    microseconds: float = 200  # roughly, for one seat of one game
    games: int = 1_000_000  # of a full training
    # (game, generator) -> the game with other cards or rules, so that a full training fits them too
    variety: Callable[[Any, Any], Any] | None = None
    # What `master:barred=NAME` gives up, in words, by name. `bot.mind.barred` counts them from 1.
    restrictions: Mapping[str, str] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)  # of the `bot_fields` that it reads
    # For `search:bot=master`: a decision's rollouts, and the player's own decisions in each.
    rollouts: int = 200
    horizon: int = 4
    # Kernel (setup, state, bot, action) -> (seat, luck), before the action: how much better than
    # usual chance treats that seat in it, out of CERTAIN. Its mean must be exactly 0.
    luck: Callable[[Record, Record, Record, int], tuple[int, float]] | None = None
    has_secrets: bool | None = None  # a rulebook knows; of a game of kernels, training finds out
    # For our own games only. As `consider`, with `propose` and `decide`: see `engine/policy.py`.
    describe: Callable[[Record, Record, Record, Record], None] | None = None
    choosable: Callable[[Any], Any] | None = None  # (game) -> `taking.Choosable`, for `describe`
    scouts: int = 0  # that `consider` uses; for the built-in games only. See `engine/scout.py`.

    @property
    def has_policy(self) -> bool:
        """Whether training gives the odds of each action, and not ratings of its chances."""
        return bool(self.describe or not self.features)


class Panel(tuple[str, str]):
    """A scene's title and picture that belong to a seat. A plain pair is shared by all.

    A seat's one panel of the kind "board" gets the middle of the table, where it can be zoomed.
    In an editor, the "palette" holds the cards to choose from, and has no seat. A rival whose
    panels have a `summary` is shown by those few words, until the person opens it.
    """

    seat: int | None
    kind: str
    summary: str

    def __new__(
        cls,
        seat: int | None,
        title: str,
        picture: str,
        kind: Literal["", "board", "palette"] = "",
        summary: str = "",
    ) -> "Panel":
        panel = super().__new__(cls, (title, picture))
        panel.seat, panel.kind, panel.summary = seat, kind, summary
        return panel


@dataclass(frozen=True)
class Situation:
    """What the table says of a position. It holds nothing that the deciding player cannot know."""

    goal: str = ""  # "First to 20 points"
    prompt: str = ""  # what is asked of the deciding player
    alert: str = ""  # "Last round"
    is_formality: bool = False  # the decision cannot matter, so a person is not asked


@dataclass(frozen=True, kw_only=True)
class Display:
    """Pictures and words, all made in Python. In the words, a player is "Seat 0" and so on."""

    picture: Callable[[Any], str] | None = None  # a card table's row, as SVG
    card_width: float = 63  # of a printed card, in millimetres
    explain: Callable[[Any], str] | None = None  # a card table's row, in words
    # (old row, new row) -> what to change on the card, as in ["remove the top right corner"].
    explain_change: Callable[[Any, Any], Sequence[str]] | None = None
    key: Sequence[tuple[str, str]] = ()  # the pictures' symbols: SVG, and its meaning
    how_to_play: Callable[[Any], Sequence[str]] | None = None  # (game) -> the rules, in paragraphs
    # A whole position, hidden cards included, as (title, SVG) panels.
    scene: Callable[[Any], Sequence[tuple[str, str]]] | None = None
    # (state, seat) -> the same as that seat sees it, perhaps with `svg.button`s to click.
    seen_by: Callable[[Any, int], Sequence[tuple[str, str]]] | None = None
    situation: Callable[[Any], Situation] | None = None  # of a state
    # `describe` with a third argument, `name(table, id)`, whose words stand for each card's id.
    describe_with: Callable[[Any, int, Callable[[str, int], object]], str] | None = None
    describe_all: Callable[[Any], list[str]] | None = None  # (state) -> each legal action's words
    why_illegal: Callable[[Any, int], str] | None = None  # (state, action) -> the reason
    # (before, action, after, seat) -> the step in plain sentences, with every change of points.
    # It tells only what that seat may know; for a seat of None, everything.
    narrate: Callable[[Any, int, Any, int | None], Sequence[str]] | None = None
    # (first state, seat) -> the same for what came before. A game that has it also makes choices
    # that nobody is asked for, so `narrate` gives a line for each choice, and not for each step.
    opening: Callable[[Any, int | None], Sequence[str]] | None = None
    # With the same arguments and care: the card that the step is about as SVG, or "".
    step_picture: Callable[[Any, int, Any, int | None], str] | None = None
    # (state) -> each seat's points from play, by their source.
    score_sources: Callable[[Any], Mapping[str, Sequence[int]]] | None = None
    # (state) -> the points that the end adds for each seat, by the name of each part. A seat that
    # a part does not apply to has None.
    final_scoring: Callable[[Any], Mapping[str, Sequence[int | None]]] | None = None
    tie_break: Callable[[Any], str] | None = None  # (game) -> what `tie_breaks` counts
    endings: Mapping[str, str] = field(default_factory=dict)  # "when ...", by `end_reasons`
    # (game, draft, click) -> a draft of a position file after that click, and its panels.
    editor: Callable[[Any, Any, str], tuple[Any, Sequence[tuple[str, str]]]] | None = None


@dataclass(frozen=True, kw_only=True)
class Contest:
    """Who plays against whom, and for what. Only rulebooks have one of their own so far.

    Each kernel takes (state, players, seat).
    """

    seats: int  # that a state has room for
    aim: str = "highest"  # or "lowest", or "score" where each plays for points and not for the win
    points: Callable[..., int]  # of the seat's team so far, such that more is better
    win: Callable[..., float]  # its share of the win, at the end
    rank: Callable[..., int]
    lead: Callable[..., int]  # in such points, over its best rival
    reward: Callable[..., float]  # what it plays for
    worth: Callable[..., int] | None = None  # of the end of a rollout, for `search`
    # (setup) -> each seat's team as that team's first seat, or None if teams change between games.
    sides: Callable[[Record], tuple[int, ...] | None] | None = None
    may_all_lose: bool = False
    is_without_chance: bool = False  # no dice, no shuffle and no hidden choice
    # For solving. (state) -> bytes that equal positions share, and whether its player lacks a fact.
    identity: Callable[[Any], bytes] | None = None
    has_secret: Callable[[Any], bool] | None = None


@dataclass(frozen=True)
class Encoding:
    """A game as fixed-size arrays, for reinforcement learning."""

    # Give all three, or none.
    slots: Any = None  # (setup) -> the size of the action space
    slot_of: Any = None  # (state, action) -> its slot, which means what the view shows
    observe: Any = None  # (game, view) -> whole numbers, of one length
    # For `vector_env`. Kernel (setup, state, seat, out) -> count: writes what the seat sees into
    # zeros. The count depends on the setup alone.
    numbers: Callable[[Record, Record, int, Array], int] | None = None
