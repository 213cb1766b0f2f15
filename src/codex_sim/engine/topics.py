"""What a game finds worth reporting. It only declares; `analysis` and `report` do the work."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias

import numpy as np

from codex_sim.engine.records import NOTHING, Array

if TYPE_CHECKING:
    from codex_sim.engine.game import Game


class Rows(Protocol):
    """Some whole games' rows of one output table, as NumPy arrays.

    Words are their indices, a missing value is NOTHING, and a repeated column such as `hand`
    is one array with a column for each of `hand_1`, `hand_2` and so on.
    """

    @property
    def game(self) -> "Game": ...

    @property
    def players(self) -> int: ...

    def __getitem__(self, column: str) -> Array: ...

    def of_game(self, column: str) -> Array:
        """A column of `games`, for each row's game."""

    def of_player(self, column: str) -> Array:
        """A column of `players`, for each row's game and seat."""

    def by_seat(self, column: str) -> Array:
        """A column of `players` for each row's game, with a second axis for the seats."""


Values: TypeAlias = str | Callable[[Rows], Any]  # a column's name, or an array made from columns


@dataclass(frozen=True)
class Key:
    """What estimates are broken down by: a card table's ids, some words, or plain numbers."""

    name: str
    table: str | None = None
    words: Sequence[str] = ()


@dataclass(frozen=True)
class Measure:
    """The mean of `value` for each combination of `by`, which has an entry for each key.

    The arrays may have a second axis, such as the cards of a hand. A negative key or a NaN value
    leaves its entry out. With no `value`, it is each combination's share of the games or players.
    """

    metric: str
    title: str
    by: Sequence[Values]
    value: Values | None
    unit: Literal["share", "points", "number"] = "share"
    table: str = "players"
    association: bool = False  # players chose the key, so a difference need not be its effect
    spread: bool = False  # add the value's percentiles; it is a small whole number, 0 or more
    # Numbers the peer group of a combination. The estimate is then its lead over that group's mean.
    peers: Callable[["Game", tuple[int, ...]], int] | None = None


@dataclass(frozen=True)
class Forcing:
    """How to make one player keep a given card, for the experiment of `cs.objectives`."""

    rule: str  # the rule parameter that takes the card's id
    column: str  # of `players`; it holds that id for the one player, and for no other
    points: str  # the column of `players` with what the card scored
    # What else the player was dealt that may suit the card: a title, its key and its values.
    company: Sequence[tuple[str, Key, Values]] = ()


@dataclass(frozen=True)
class Topic:
    """One tidy frame of estimates, and one section of the report."""

    name: str
    title: str
    keys: Sequence[Key]
    measures: Sequence[Measure]
    note: str = ""  # how to read it
    judged: str | None = None  # the win-share metric that is held against a fair share
    compared: str | None = None  # or else, a lead in win share over peers that is held against 0
    chart: Literal["dots", "bars", "lines"] = "dots"  # lines run along the last key
    forcing: Forcing | None = None  # for a topic whose one key is a card that players choose


# For any game whose `players` table has the columns `starter`, `hand` and `side`.
STARTERS = Topic(
    "starters",
    "Starters",
    keys=[Key("starter", table="starters")],
    measures=[
        Measure("win", "Win rate", ["starter"], "win"),
        Measure("score", "Score", ["starter"], "score", "points"),
    ],
    judged="win",
)

SOURCES = ("market", "deck")


def placed_card(moves: Rows) -> Array:
    return np.where(moves["points"] != NOTHING, moves["card"], NOTHING)


def card_topic(back: Callable[[Any], int] = lambda _card: 0, more: Sequence[Measure] = ()) -> Topic:
    """For `moves` with the columns `card`, `points` and `source`.

    `back` numbers what a player who draws a card blind knows of it. The rest is chance.
    """

    def drawn_from(source: str) -> Values:
        code = SOURCES.index(source)
        return lambda moves: np.where(moves["source"] == code, moves["card"], NOTHING)

    measures = [
        Measure("win_dealt", "Win rate when dealt", ["hand"], "win"),
        Measure(
            "draw_effect",
            "Win rate when drawn blind, against all cards with that back",
            [drawn_from("deck")],
            lambda moves: moves.of_player("win"),
            table="moves",
            peers=lambda game, key: back(game.cards.by_id("cards")[key[0]]),
        ),
        Measure(
            "taken",
            "Games in which it is taken from the market",
            [drawn_from("market")],
            None,
            table="moves",
        ),
        Measure("points", "Points when played", [placed_card], "points", "points", "moves"),
    ]
    return Topic(
        "cards",
        "Cards",
        keys=[Key("card", table="cards")],
        measures=[*measures, *more],
        judged="win_dealt",
        note="The opening hand is pure chance, so this is each card's own effect.",
    )


def side_topic(sides: Sequence[str]) -> Topic:
    return Topic(
        "sides",
        "Starter sides",
        keys=[Key("starter", table="starters"), Key("side", words=sides)],
        measures=[
            Measure("win", "Win rate", ["starter", "side"], "win", association=True),
            Measure("score", "Score", ["starter", "side"], "score", "points", association=True),
            Measure(
                "pick_rate",
                "Chosen",
                ["starter", lambda rows: np.arange(len(sides))[None, :]],
                lambda rows: rows["side"][:, None] == np.arange(len(sides)),
            ),
        ],
        note="Players choose their side, so a weak side is advice to them and no unfairness.",
    )
