"""A player's account of a position, checked and with every card identified."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from codex_sim.kit import Game, InputError, unknown, whole_number
from codex_sim.kit.files import Place, plain_text, shown

from ..rules.cards import DECKS, KINGDOMS, SIDES, Card
from ..rules.parameters import MOST_ROUNDS
from . import naming
from .board import Board

_SEAT_KEYS = ("starter", "side", "moves", "hand", "score")
_OWN_KEYS = ("players", "seat", "secret", "offered", "common", "market", "decks", "turns_left")
_MOST_SCORE = 1000
_EMPTY = "empty"  # in place of the kingdom on top of a deck
_MOVE = re.compile(
    r"(?:place )?(.+?) ?(?:face )?(up|down|u|d) ?(?:at|@)? ?\(?(-?\d{1,9}) ?[,: ] ?(-?\d{1,9})\)?"
)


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
    points: list[int] = field(default_factory=list)  # of each move
    hand: list[Card | Back] = field(default_factory=list)
    score: int | None = None
    is_blocked: bool = False  # the board has no open position


class ToldPosition:
    """`where` turns a value's place into words for an error, such as its line in a file."""

    def __init__(self, game: Game, told: Mapping[str, Any], where: Callable[[Place], str]) -> None:
        self.game, self._where = game, where
        self.named: dict[tuple[str, int], Place] = {}
        self.backs: list[tuple[Back, Place]] = []
        self._check_keys((), told, (*_SEAT_KEYS, *_OWN_KEYS, "rivals"))
        rivals = self._list(told, (), "rivals", game.spec.players[-1] - 1, lambda rival, _: rival)
        self.players = self._number(told, (), "players", max(2, len(rivals) + 1), 4) or max(
            2, len(rivals) + 1
        )
        game.setup(self.players)
        self.seat = self._number(told, (), "seat", 0, self.players - 1)
        self.turns_left = self._number(told, (), "turns_left", 0, MOST_ROUNDS)

        rules = game.rules
        self.seats = [self._seat(told, ())]  # the player, then the rivals in turn order
        for index, rival in enumerate(rivals):
            self._check_keys(("rivals", index), rival, _SEAT_KEYS)
            self.seats.append(self._seat(rival, ("rivals", index)))
        self.seats += [ToldSeat() for _ in range(self.players - len(self.seats))]
        self.market = self._list(told, (), "market", len(DECKS) * rules.market_size, self._card)
        self.common = self._list(told, (), "common", rules.common_objectives, self._objective)
        self.offered = self._list(told, (), "offered", rules.secret_choices, self._objective)
        self.secret = self._secret(told)
        self.tops, self.empty = self._decks(told.get("decks", {}))
        self._check_backs()

    @contextmanager
    def at(self, *place: str | int) -> Iterator[None]:
        """Errors inside get this place, unless they have one."""
        try:
            yield
        except InputError as error:
            if hasattr(error, "place"):
                raise
            located = InputError(f"{self._where(place)}: {error}")
            located.place = place  # type: ignore[attr-defined]
            raise located from None

    def _check_keys(self, place: Place, told: Any, allowed: Sequence[str]) -> None:
        if not isinstance(told, Mapping):
            with self.at(*place):
                raise InputError(f"give a table with some of: {', '.join(allowed)}")
        for key in told:
            if key not in allowed:
                with self.at(*place, key):
                    raise unknown("key", key, allowed)

    def _number(
        self, told: Mapping[str, Any], place: Place, key: str, low: int, high: int
    ) -> int | None:
        with self.at(*place, key):
            return None if told.get(key) is None else whole_number(key, told[key], low, high)

    def _list(
        self, told: Mapping[str, Any], place: Place, key: str, most: int, read: Callable[..., Any]
    ) -> list[Any]:
        values = told.get(key) or []
        values = values if isinstance(values, list | tuple) else [values]
        with self.at(*place, key):
            if len(values) > most:
                raise InputError(
                    f"{key} can hold at most {most} with these rules, not {len(values)}"
                )
        found = []
        for index, value in enumerate(values):
            with self.at(*place, key, index):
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
        words = plain_text(name).lower().split()
        decks, kingdoms = ([word for word in words if word in some] for some in (DECKS, KINGDOMS))
        if len(words) == 2 and decks and kingdoms:
            self.backs.append((Back(decks[0], kingdoms[0]), place))
            return self.backs[-1][0]
        return self._card(name, place)

    def _secret(self, told: Mapping[str, Any]) -> int | None:
        if told.get("secret") is None:
            return None
        with self.at("secret"):
            secret = int(
                naming.the_one(self.game.cards["objectives"], "objective", told["secret"]).id
            )
            if secret not in self.offered:
                if len(self.offered) == self.game.rules.secret_choices:
                    raise InputError("the secret objective is not one of those offered")
                self.offered.append(self._objective(secret, ("secret",)))
        return secret

    def _decks(self, told: Any) -> tuple[dict[str, Back], list[str]]:
        """The backs on top of the decks, and the decks that are empty."""
        self._check_keys(("decks",), told, DECKS)
        tops, empty = {}, []
        for deck, top in told.items():
            if (word := plain_text(top).strip().lower()) == _EMPTY:
                empty.append(deck)
            elif word in KINGDOMS:
                tops[deck] = self._card_or_back(f"{deck} {word}", ("decks", deck))
            else:
                with self.at("decks", deck):
                    raise unknown("kingdom", top, (*KINGDOMS, _EMPTY))
        return tops, empty

    def _seat(self, told: Mapping[str, Any], place: Place) -> ToldSeat:
        seat, rules = ToldSeat(), self.game.rules
        if told.get("starter") is not None:
            with self.at(*place, "starter"):
                seat.starter = self._claim(
                    "starters", "starter", told["starter"], (*place, "starter")
                ).id
        if told.get("side") is not None:
            with self.at(*place, "side"):
                seat.side = plain_text(told["side"]).strip().lower().replace("center", "centre")
                if seat.side not in SIDES:
                    raise unknown("side", told["side"], SIDES)
        if told.get("moves"):
            with self.at(*place, "moves"):
                if seat.starter is None or seat.side is None:
                    raise InputError("moves need the starter and its side")
            board = Board(seat.starter, seat.side, self.game.cards)
            self._list(
                told,
                place,
                "moves",
                rules.max_rounds,
                lambda text, at: self._move(seat, board, text, at),
            )
            seat.is_blocked = not board.open_positions()
        read_card = self._card_or_back if place else self._card
        seat.hand = self._list(
            told, place, "hand", rules.hand_resource + rules.hand_gold, read_card
        )
        seat.score = self._number(told, place, "score", 0, rules.score_cap or _MOST_SCORE)
        return seat

    def _move(self, seat: ToldSeat, board: Board, text: object, place: Place) -> None:
        if not (
            match := _MOVE.fullmatch(" ".join(plain_text(text).lower().replace("−", "-").split()))
        ):
            raise InputError(f'{shown(text)} is not a move such as "fungi gold 5 up at 1,-1"')
        face_up, x, y = match[2].startswith("u"), int(match[3]), int(match[4])
        card = (self._card if face_up else self._card_or_back)(match[1], place)
        seat.points.append(board._lay(self._stand_in(card), x, y, face_up))
        seat.moves.append((card, face_up, x, y))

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
            with self.at(*place):
                if back not in left:
                    raise InputError(f"all {back.kingdom} {back.deck} cards are elsewhere")
            left.remove(back)
