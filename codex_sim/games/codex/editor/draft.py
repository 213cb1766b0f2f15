"""A position that is being entered, and what each click does to it.

One slot is the cursor. A click on a card of the palette fills it, and the cursor moves on to the
next empty slot. A card may also be clicked first, and then its slot. A click is a verb and its
words: `slot 0 hand 2`, `slot 1 moves -1,1`, `choose cards 12`, `set 0 score 12`. Seat 0 is the
player's own, and the rivals follow.
"""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any, NamedTuple

from codex_sim.kit import Game

from ..position.told import back_named, parts_of_move
from ..rules.cards import DECKS

CARDS, BACKS, OBJECTIVES, STARTERS, TOPS = "cards", "backs", "objectives", "starters", "tops"
_SINGLE = ("starter", "secret")  # the keys that hold one thing, and no list


class Slot(NamedTuple):
    seat: int
    key: str  # of the position file
    at: str  # an index into its list, a deck, or a place on the board as "x,y"

    @property
    def takes(self) -> tuple[str, ...]:
        """The parts of the palette that can fill it."""
        if self.key == "moves" or (self.key == "hand" and self.seat):
            return BACKS, CARDS
        kinds = {"starter": STARTERS, "decks": TOPS, "hand": CARDS, "market": CARDS}
        return (kinds.get(self.key, OBJECTIVES),)

    def __str__(self) -> str:
        return f"{self.seat} {self.key} {self.at}"


class Draft:
    def __init__(self, game: Game, stored: dict[str, Any]) -> None:
        self.game, self.position = game, deepcopy(stored.get("position", {}))
        self.position.pop("format", None)
        self.position["rivals"] = self.position.get("rivals") or [{}]
        self.seat: int = stored.get("seat", 0)  # whose board is in the middle
        self.chosen: list[str] = stored.get("chosen", [])  # of the palette, and waiting for a slot
        self.cursor = Slot(*stored["cursor"]) if stored.get("cursor") else None
        if not stored:
            self._move_on(None)

    def stored(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("position", "seat", "chosen", "cursor")}

    @property
    def seats(self) -> list[dict[str, Any]]:
        return [self.position, *self.position["rivals"]]

    def listed(self, seat: int, key: str) -> list[Any]:
        values = self.seats[seat].get(key, [])
        return list(values) if isinstance(values, list) else [values]

    def slots(self, seat: int, key: str) -> list[Slot]:
        """As many as the rules have, or more if a file gave more."""
        rules = self.game.rules
        if key == "decks":
            return [Slot(seat, key, deck) for deck in DECKS]
        room = {
            "hand": rules.hand_resource + rules.hand_gold,
            "market": len(DECKS) * rules.market_size,
            "common": rules.common_objectives,
            "offered": rules.secret_choices,
        }.get(key, 1)
        return [Slot(seat, key, str(at)) for at in range(max(room, len(self.listed(seat, key))))]

    def index(self, slot: Slot) -> int | None:
        """Of what it holds, in its list."""
        values = self.listed(slot.seat, slot.key)
        if slot.key != "moves":
            return int(slot.at) if int(slot.at) < len(values) else None
        places = ["{},{}".format(*parts_of_move(move)[2:]) for move in values]
        return max((at for at, place in enumerate(places) if place == slot.at), default=None)

    def content(self, slot: Slot) -> Any:
        if slot.key == "decks":
            return self.position.get("decks", {}).get(slot.at)
        index = self.index(slot)
        return None if index is None else self.listed(slot.seat, slot.key)[index]

    def click(self, verb: str, *words: str) -> None:
        chosen, self.chosen = self.chosen, []
        if verb == "choose" and self.cursor and words[0] in self.cursor.takes:
            self._fill(self.cursor, *words[1:])
        elif verb == "choose":
            self.chosen = [] if list(words) == chosen else list(words)
        elif verb == "slot":
            slot = Slot(int(words[0]), *words[1:])
            if chosen and chosen[0] in slot.takes:
                self._fill(slot, *chosen[1:])
                self.cursor = None
            else:
                self.cursor = None if slot == self.cursor else slot
        elif verb == "set":
            self._set_number(self.seats[int(words[0])], *words[1:])
        elif verb in ("seat", "add-rival", "remove-rival"):
            self._change_seat(verb, *words)
        elif self.cursor:
            self._use_tool(verb, self.cursor)

    def _change_seat(self, verb: str, seat: str = "0") -> None:
        if verb == "add-rival":
            self.position["rivals"].append({})
            seat = str(len(self.seats) - 1)
        elif verb == "remove-rival":
            del self.position["rivals"][self.seat - 1]
        if verb != "seat":
            self.position.pop("players", None)
        self.seat = int(seat)
        self._move_on(None)

    def _use_tool(self, verb: str, slot: Slot) -> None:
        if verb == "skip":
            self._move_on(slot, skips_list=True)
        elif verb == "no-side":
            self.seats[slot.seat].pop("side", None)
            self.cursor = None
        elif slot.key == "decks":
            self.position.get("decks", {}).pop(slot.at, None)
        elif (index := self.index(slot)) is not None:
            values = self.listed(slot.seat, slot.key)
            taken = values.pop(index)
            self._store(slot, [*values, taken] if verb == "on-top" else values)
            if slot.key == "starter":
                self.seats[slot.seat].pop("side", None)
            self.cursor = None

    def _fill(self, slot: Slot, *words: str) -> None:
        name = " ".join(words)
        if slot.key == "decks":
            self.position.setdefault("decks", {})[slot.at] = name
        else:
            if slot.key == "starter":
                name, self.seats[slot.seat]["side"] = words
            elif slot.key == "moves":
                name = f"{name} {'down' if back_named(name) else 'up'} at {slot.at}"
            values, index = self.listed(slot.seat, slot.key), self.index(slot)
            if index is None:
                values.append(name)
            else:
                values[index] = name
            self._store(slot, values)
        self._move_on(slot)

    def _store(self, slot: Slot, values: list[Any]) -> None:
        self.seats[slot.seat].pop(slot.key, None)
        if values:
            self.seats[slot.seat][slot.key] = values[0] if slot.key in _SINGLE else values

    def _move_on(self, after: Slot | None, skips_list: bool = False) -> None:
        """To the next empty slot of the seat in the middle. Its board has no order to follow."""
        keys = ["starter", "hand"] + ([] if self.seat else ["market", "decks", "common", "secret"])
        if after and after.key in keys:
            keys = keys[keys.index(after.key) + skips_list :]
        elif after:
            keys = ["offered"] if after.key == "offered" and not skips_list else []
        self.cursor = next(self._empty_slots(keys), None)

    def _empty_slots(self, keys: list[str]) -> Iterator[Slot]:
        for key in keys:
            yield from (slot for slot in self.slots(self.seat, key) if self.content(slot) is None)

    @staticmethod
    def _set_number(seat: dict[str, Any], key: str, *typed: str) -> None:
        seat.pop(key, None)
        if text := " ".join(typed):  # anything but a whole number is listed among the problems
            seat[key] = int(text) if text.isdecimal() and len(text) < 10 else text
