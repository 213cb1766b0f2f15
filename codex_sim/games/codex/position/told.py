"""A player's account of a position, checked and with every card identified."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from codex_sim.game_parts.files import Place, plain_text, shown
from codex_sim.kit import Game, InputError, unknown, whole_number

from ..rules.cards import DECKS, KINGDOMS, SIDES, Card, tidy_side
from ..rules.parameters import MOST_ROUNDS
from . import naming
from .board import Board
from .ordering import legal_order

_SEAT_KEYS = ("starter", "side", "moves", "hand", "score")
_OWN_KEYS = ("players", "seat", "secret", "offered", "common", "market", "decks", "turns_left")
_MOST_SCORE = 1000
EMPTY = "empty"  # in place of the kingdom on top of a deck
_MOVE = re.compile(
    r"(?:place )?(.+?) ?(?:face )?(up|down|u|d) ?(?:at|@)? ?\(?(-?\d{1,9}) ?[,: ] ?(-?\d{1,9})\)?"
)


class Located(InputError):
    """Its message starts with its place."""

    place: Place


@dataclass(frozen=True)
class Back:
    """A card of which only the back is known."""

    deck: str
    kingdom: str


@dataclass
class ToldSeat:
    starter: int | None = None
    side: str | None = None
    moves: list[tuple[Card | Back, bool, int, int]] = field(default_factory=list)  # face up, x, y
    order: list[int] = field(default_factory=list)  # where each of them stands in the account
    points: list[int] = field(default_factory=list)  # of each move
    hand: list[Card | Back] = field(default_factory=list)
    score: int | None = None
    symbols: dict[str, int] = field(default_factory=dict)  # that are visible
    is_blocked: bool = False  # the board has no open position

    @property
    def is_score_open(self) -> bool:
        """Whether no score is given, and the moves might score otherwise in another order."""
        return self.score is None and any(scores_by_order(card, up) for card, up, *_ in self.moves)


def scores_by_order(card: Card | Back, is_up: bool) -> bool:
    """Whether its points depend on what had been laid before it."""
    return is_up and isinstance(card, Card) and card.points != 0 and card.points_per != "card"


def parts_of_move(text: object) -> tuple[str, bool, int, int]:
    """The card's name, whether it is face up, x and y."""
    if not (match := _MOVE.fullmatch(" ".join(plain_text(text).lower().replace("−", "-").split()))):
        raise InputError(f'{shown(text)} is not a move such as "fungi gold 5 up at 1,-1"')
    return match[1], match[2].startswith("u"), int(match[3]), int(match[4])


def back_named(name: object) -> Back | None:
    words = plain_text(name).lower().split()
    decks, kingdoms = ([word for word in words if word in some] for some in (DECKS, KINGDOMS))
    return Back(decks[0], kingdoms[0]) if len(words) == 2 and decks and kingdoms else None


class ToldPosition:
    """`where` turns a value's place into words for its `problems`, such as its line in a file."""

    def __init__(self, game: Game, told: Mapping[str, Any], where: Callable[[Place], str]) -> None:
        self.game, self._where = game, where
        self.named: dict[tuple[str, int], Place] = {}
        self.backs: list[tuple[Back, Place]] = []
        self.problems: list[Located] = []
        self._check_keys((), told, (*_SEAT_KEYS, *_OWN_KEYS, "rivals"))
        rivals = self._list(told, (), "rivals", game.spec.players[-1] - 1, lambda rival, _: rival)
        fewest = max(2, len(rivals) + 1)
        self.players = self._number(told, (), "players", fewest, 4) or fewest
        game.setup(self.players)
        self.seat = self._number(told, (), "seat", 0, self.players - 1)
        self.turns_left = self._number(told, (), "turns_left", 0, MOST_ROUNDS)

        rules = game.rules
        self.seats = [self._seat(told, ())]  # the player, then the rivals in turn order
        for index, rival in enumerate(rivals):
            rival = self._check_keys(("rivals", index), rival, _SEAT_KEYS)
            self.seats.append(self._seat(rival, ("rivals", index)))
        self.seats += [ToldSeat() for _ in range(self.players - len(self.seats))]
        self.market = self._list(told, (), "market", len(DECKS) * rules.market_size, self._card)
        self.common = self._list(told, (), "common", rules.common_objectives, self._objective)
        self.offered = self._list(told, (), "offered", rules.secret_choices, self._objective)
        self.secret = self._secret(told)
        self.tops, self.empty = self._decks(told.get("decks", {}))
        self._check_backs()

    @contextmanager
    def _noting(self, *place: str | int) -> Iterator[None]:
        """As `at`, but the error is kept for later, so that all come at once."""
        try:
            with self.at(*place):
                yield
        except Located as error:
            self.problems.append(error)

    @contextmanager
    def at(self, *place: str | int) -> Iterator[None]:
        """Errors inside get this place, unless they have one."""
        try:
            yield
        except Located:
            raise
        except InputError as error:
            located = Located(f"{self._where(place)}: {error}")
            located.place = place
            raise located from None

    def _check_keys(self, place: Place, told: Any, allowed: Sequence[str]) -> Any:
        if not isinstance(told, Mapping):
            with self._noting(*place):
                raise InputError(f"give a table with some of: {', '.join(allowed)}")
            return {}
        for key in told:
            if key not in allowed:
                with self._noting(*place, key):
                    raise unknown("key", key, allowed)
        return told

    def _number(
        self, told: Mapping[str, Any], place: Place, key: str, low: int, high: int
    ) -> int | None:
        with self._noting(*place, key):
            return None if told.get(key) is None else whole_number(key, told[key], low, high)
        return None

    def _list(
        self, told: Mapping[str, Any], place: Place, key: str, most: int, read: Callable[..., Any]
    ) -> list[Any]:
        values = told.get(key) or []
        values = values if isinstance(values, list | tuple) else [values]
        with self._noting(*place, key):
            if len(values) > most:
                raise InputError(
                    f"{key} can hold at most {most} with these rules, not {len(values)}"
                )
        found = []
        for index, value in enumerate(values[:most]):
            with self._noting(*place, key, index):
                found.append(read(value, (*place, key, index)))
        return found

    def _claim(self, table: str, what: str, name: object, place: Place) -> Any:
        row = naming.the_one(self.game.cards[table], what, name)
        if (table, row.id) in self.named:
            raise InputError(
                f"{row.label} is named twice, also at {self._where(self.named[table, row.id])}"
            )
        self.named[table, row.id] = place
        return row

    def _objective(self, name: object, place: Place) -> int:
        return int(self._claim("objectives", "objective", name, place).id)

    def _card(self, name: object, place: Place) -> Any:
        return self._claim("cards", "card", name, place)

    def _card_or_back(self, name: object, place: Place) -> Any:
        if back := back_named(name):
            self.backs.append((back, place))
            return back
        return self._card(name, place)

    def _secret(self, told: Mapping[str, Any]) -> int | None:
        if told.get("secret") is None:
            return None
        with self._noting("secret"):
            secret = int(
                naming.the_one(self.game.cards["objectives"], "objective", told["secret"]).id
            )
            if secret not in self.offered:
                if len(self.offered) == self.game.rules.secret_choices:
                    raise InputError("the secret objective is not one of those offered")
                self.offered.append(self._objective(secret, ("secret",)))
            return secret
        return None

    def _decks(self, told: Any) -> tuple[dict[str, Back], list[str]]:
        """The backs on top of the decks, and the decks that are empty."""
        told = self._check_keys(("decks",), told, DECKS)
        tops, empty = {}, []
        for deck, top in ((deck, told[deck]) for deck in DECKS if deck in told):
            if (word := plain_text(top).strip().lower()) == EMPTY:
                empty.append(deck)
            elif word in KINGDOMS:
                tops[deck] = self._card_or_back(f"{deck} {word}", ("decks", deck))
            else:
                with self._noting("decks", deck):
                    raise unknown("kingdom", top, (*KINGDOMS, EMPTY))
        return tops, empty

    def _seat(self, told: Mapping[str, Any], place: Place) -> ToldSeat:
        seat, rules = ToldSeat(), self.game.rules
        if told.get("starter") is not None:
            with self._noting(*place, "starter"):
                seat.starter = self._claim(
                    "starters", "starter", told["starter"], (*place, "starter")
                ).id
        if told.get("side") is not None:
            with self._noting(*place, "side"):
                side = tidy_side(told["side"])
                if side not in SIDES:
                    raise unknown("side", told["side"], SIDES)
                seat.side = side
        if told.get("moves"):
            self._lay_moves(seat, told, place)
        read_card = self._card_or_back if place else self._card
        seat.hand = self._list(
            told, place, "hand", rules.hand_resource + rules.hand_gold, read_card
        )
        seat.score = self._number(told, place, "score", 0, rules.score_cap or _MOST_SCORE)
        return seat

    def _lay_moves(self, seat: ToldSeat, told: Mapping[str, Any], place: Place) -> None:
        known = len(self.problems)
        moves = self._list(told, place, "moves", self.game.rules.max_rounds, self._move)
        with self._noting(*place, "moves"):
            if told.get("starter") is None or told.get("side") is None:
                raise InputError("moves need the starter and its side")
        if len(self.problems) > known or seat.starter is None or seat.side is None:
            return
        board = Board(seat.starter, seat.side, self.game.cards)
        order, reasons, board = legal_order(
            board, [(number, x, y, up) for number, (_, up, x, y) in moves]
        )
        for index, reason in reasons.items():
            with self._noting(*place, "moves", index):
                raise InputError(reason)
        seat.order = [index for index, _ in order]
        seat.moves, seat.points = [moves[i][1] for i, _ in order], [points for _, points in order]
        seat.symbols, seat.is_blocked = board.symbols(), not board.open_positions()

    def _move(self, text: object, place: Place) -> tuple[int, tuple[Card | Back, bool, int, int]]:
        name, face_up, x, y = parts_of_move(text)
        card = (self._card if face_up else self._card_or_back)(name, place)
        return self._stand_in(card), (card, face_up, x, y)

    def _stand_in(self, card: Card | Back) -> int:
        alike = (
            row for row in self.game.cards["cards"] if card in (row, Back(row.deck, row.kingdom))
        )
        if not (row := next(alike, None)):
            raise InputError(f"the set has no {card.kingdom} {card.deck} card")
        return int(row.id)

    def _check_backs(self) -> None:
        left = [
            Back(c.deck, c.kingdom)
            for c in self.game.cards["cards"]
            if ("cards", c.id) not in self.named
        ]
        for back, place in self.backs:
            with self._noting(*place):
                if back not in left:
                    raise InputError(f"all {back.kingdom} {back.deck} cards are elsewhere")
                left.remove(back)
