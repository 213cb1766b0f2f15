"""The classes that a rulebook builds on, as ordinary Python runs them.

The machine plays the games. These play the same ones slowly, for `check` and for a debugger.
"""

import copy
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, Protocol

SEEN_BY = ("everyone", "owner", "nobody")
SETTINGS = ("seats", "player", "cards", "aim")  # the attributes of a Game that are no fields
AIMS = ("highest", "lowest", "score")


class Ended(BaseException):
    """The game is over. No `except Exception` of an author's may catch this."""

    def __init__(self, reason: str, winners: Sequence["Player"] | None) -> None:
        self.reason, self.winners = reason, winners


class Table(Protocol):
    """Where chance and the players' answers come from."""

    def roll(self, sides: int) -> int: ...

    def shuffle(self, pile: "Pile") -> None: ...

    def ask(self, player: "Player", question: str, options: list[Any]) -> int: ...


@dataclass(frozen=True)
class Rule:
    """A number that `--set`, `sweep` and `tune` can change. In play it reads as that number."""

    default: int
    low: Any = None  # both must be given, which `__post_init__` says in plain words
    high: Any = None

    def __post_init__(self) -> None:
        if not all(isinstance(each, int | float) for each in (self.default, self.low, self.high)):
            raise TypeError(
                "A Rule takes three numbers, as in Rule(10, low=1, high=20). For a switch, write "
                "Rule(0, low=0, high=1)"
            )
        if not self.low <= self.default <= self.high:
            raise ValueError("A Rule's default must lie from its low to its high")


class Card:
    """Each column of the spreadsheet is an attribute."""

    name: str

    def __init__(self, columns: Mapping[str, Any], kind: int, game: "Game") -> None:
        vars(self).update(columns)
        self._kind, self._game = kind, game
        self._pile: Pile | None = None
        self._shown_to: set[Player] = set()
        self._shown_at = 0

    def move_to(self, pile: "Pile") -> None:
        """Onto the top of that pile."""
        if self._pile is not None:
            self._pile._cards.remove(self)
        self._pile, self._shown_to = pile, set()
        pile._cards.append(self)

    def show_to(self, player: "Player") -> None:
        """The player sees it, and can pick it by name until another is given a choice."""
        if self._shown_at != self._game._choices:
            self._shown_to, self._shown_at = set(), self._game._choices
        self._shown_to.add(player)

    def _is_face_up(self, player: "Player") -> bool:
        assert self._pile is not None
        is_shown = player in self._shown_to and self._shown_at >= player._fresh_since
        return is_shown or self._pile._is_seen_by(player)

    def __repr__(self) -> str:
        return self.name


class Pile:
    """Cards in an order. `seen_by` is "everyone", "owner" or "nobody"."""

    _game: "Game"
    _owner: "Holder"
    _title = "a pile"

    def __init__(self, seen_by: str = "everyone") -> None:
        if seen_by not in SEEN_BY:
            raise ValueError(f'seen_by is "everyone", "owner" or "nobody", not {seen_by!r}')
        self._seen_by, self._cards = seen_by, list[Card]()

    def __len__(self) -> int:
        return len(self._cards)

    def __iter__(self) -> Iterator[Any]:
        return iter(list(self._cards))

    @property
    def top(self) -> Any:
        """The top card. An empty pile has none, which is an error."""
        if not self._cards:
            raise IndexError(f"{self._title} is empty, so it has no top card")
        return self._cards[-1]

    @property
    def kinds(self) -> list[Any]:
        """The topmost card of each name, in the order of the spreadsheet."""
        topmost = {card.name: card for card in self._cards}
        return [topmost[name] for name in self._game._names if name in topmost]

    def find(self, name: str) -> Any:
        """The topmost card of that name, or None."""
        return next((card for card in reversed(self._cards) if card.name == name), None)

    def count(self, name: str) -> int:
        """How many cards of that name it holds."""
        return sum(card.name == name for card in self._cards)

    def shuffle(self) -> None:
        for card in self._cards:
            card._shown_to = set()
        self._game._table.shuffle(self)

    def deal(self, to: "Pile", count: int = 1) -> None:
        """From the top, one by one, as many as there are."""
        for _ in range(min(count, len(self))):
            self.top.move_to(to)

    def move_all(self, to: "Pile") -> None:
        """They keep their order."""
        for card in self:
            card.move_to(to)

    def _is_seen_by(self, player: "Player") -> bool:
        return self._seen_by == "everyone" or (self._seen_by == "owner" and self._owner is player)

    def __repr__(self) -> str:
        return f"{self._title} {self._cards}"


class Holder:
    """A game or a player. Each starts with a copy of its class's first values."""

    def _take_first_values(self, names: Iterable[str]) -> None:
        for name in names:
            setattr(self, name, copy.deepcopy(getattr(type(self), name)))


class Player(Holder):
    """Its attributes are its fields. They are public, but for the cards in its piles."""

    score = 0
    tie_break = 0
    team: Any = None  # its own seat, unless the rules say otherwise
    seat: int
    left: Any
    rivals: list[Any]
    game: Any
    _fresh_since = 0

    def choose(self, question: str, options: Iterable[Any], may_pass: bool = False) -> Any:
        """One of the options, or None for a pass. With one option nobody is asked."""
        offered = [*options, None] if may_pass else list(options)
        distinct = list({self._likeness(option): option for option in offered}.values())
        if not distinct:
            raise ValueError(f"{self} has no options to choose from")
        self.game._choices += 1
        for rival in self.game.players:
            if rival is not self:
                rival._fresh_since = self.game._choices
        return distinct[self.game._table.ask(self, question, distinct) if distinct[1:] else 0]

    def _likeness(self, option: Any) -> Hashable:
        if isinstance(option, tuple | list):
            return type(option), *map(self._likeness, option)
        if isinstance(option, Card) and option._is_face_up(self):
            return Card, option._kind, option._pile
        return option

    def __repr__(self) -> str:
        return f"Seat {self.seat}"


class Game(Holder):
    """A subclass is a game: give it `seats` and `play`. Its docstring is the rules of its page."""

    seats: int | range
    player: type[Player] = Player
    cards: str | None = None
    aim = "highest"
    players: list[Any]
    box: Pile
    rounds = 0
    _table: Table
    _names: Sequence[str]
    _choices = 1

    def play(self) -> None:
        """The whole game. It ends on return, or at `end`."""
        raise NotImplementedError

    def roll(self, sides: int) -> int:
        """A die, from 1 to `sides`."""
        return self._table.roll(sides)

    def next_round(self) -> None:
        """Count a finished round."""
        self.rounds += 1

    def choose_together(self, question: str, options_of: Callable[[Any], Any]) -> list[Any]:
        """Each player chooses unseen by the others. The answers come in seat order."""
        return [player.choose(question, options_of(player)) for player in self.players]

    def end(self, reason: str, winners: Iterable[Any] | None = None) -> NoReturn:
        """By default the best team wins. With `winners=[]` all lose."""
        raise Ended(reason, None if winners is None else list(winners))
