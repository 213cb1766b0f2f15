"""What a game finds worth reporting. It only declares; `analysis` and `report` do the work."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypeAlias

from codex_sim.engine.records import Array


class Rows(Protocol):
    """Some whole games' rows of one output table, as NumPy arrays.

    Words are their indices, a missing value is NOTHING, and a repeated column such as `hand`
    is one array with a column for each of `hand_1`, `hand_2` and so on.
    """

    @property
    def game(self) -> Any:
        """The loaded game, with its `rules` and `cards`."""

    @property
    def players(self) -> int:
        """How many played."""

    def __getitem__(self, column: str) -> Array: ...

    def missing(self, column: str) -> Array | None:
        """Which rows lack a value in this column; None if none does."""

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
    signed: bool = False  # a function gives plain numbers that may be below zero
    said_as: str = "{}"  # around a seat's name, as in "the team of {}"


@dataclass(frozen=True)
class Measure:
    """The mean of `value` for each combination of `by`, which has an entry for each key.

    Each is a column's name or a function of `Rows`, and may have a second axis, such as the cards
    of a hand. A missing key or value leaves its entry out: from a function, that is a NaN value,
    or a negative key unless the key is `signed`. With no `value`, it is each combination's share
    of the games or players.
    """

    metric: str
    title: str
    by: Sequence[Values]
    value: Values | None
    unit: Literal["share", "points", "number"] = "share"
    table: str = "players"
    association: bool = False  # players chose the key, so a difference need not be its effect
    spread: bool = False  # add the value's percentiles; it is a whole number
    # (game, keys) -> the number of its peer group. The estimate is then the lead over those peers.
    peers: Callable[[Any, tuple[int, ...]], int] | None = None
    is_lead: bool = False  # the value is a lead already, so 0 is fair
    is_win: bool = False  # a function gives a win share; the column `win` needs no such word

    def fair_value(self, players: int) -> float | None:
        """What the estimate would be if its key made no difference, where that is known."""
        if self.peers or self.is_lead:
            return 0
        return 1 / players if self.is_win or self.value == "win" else None


@dataclass(frozen=True)
class Forcing:
    """How to make one player keep a given card, for the experiment of `cs.objectives`."""

    rule: str  # the rule parameter that takes the card's id
    column: str  # of `players`; it holds that id for the one player, and for no other
    points: str  # the column of `players` with what the card scored
    # What else the player was dealt that may suit the card: a title, its key and its values.
    company: Sequence[tuple[str, Key, Values]] = ()
    no_choice: Mapping[str, Any] = field(default_factory=dict)  # rules that deal it, for `price`


@dataclass(frozen=True)
class Topic:
    """One tidy frame of estimates, and one section of the report.

    For example, `Topic("roles", "Roles", [Key("role", words=ROLES)], [Measure("win", "Win rate",
    by=["role"], value="win")], judged="win")` gives a verdict on each role.
    """

    name: str
    title: str
    keys: Sequence[Key]
    measures: Sequence[Measure]
    note: str = ""  # how to read it
    judged: str | None = None  # the win-share metric that is held against a fair share
    compared: str | None = None  # or else, a lead in win share over peers that is held against 0
    chart: Literal["dots", "bars", "lines"] = "dots"  # lines run along the last key
    forcing: Forcing | None = None  # for a topic whose one key is a card that players choose
    holder: str = ""  # whose wins the verdict is on, as in "a player who starts with it"
    against_mean: bool = False  # fair is the mean of the judged figures, and not one in `players`

    @property
    def judged_unit(self) -> str:
        metrics = self.judged, self.compared
        return next((each.unit for each in self.measures if each.metric in metrics), "share")
