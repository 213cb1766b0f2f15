"""A state of the machine, read as Python values. All in it is here, the hidden cards too."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from codex_sim.engine.records import Record
from codex_sim.machine import layout, sight, values
from codex_sim.machine.values import BITS, CARD_BITS, MASK
from codex_sim.rulebook.book import OrderedSet
from codex_sim.rulebook.linking import Linked, linked
from codex_sim.rulebook.translation.code import Function
from codex_sim.rulebook.translation.program import GAME, PLAYER

_DEEPEST = 12  # lists within lists


@dataclass(frozen=True)
class CardRef:
    number: int
    value: int


@dataclass(frozen=True)
class PileRef:
    number: int


@dataclass(frozen=True)
class SeatRef:
    seat: int


@dataclass(frozen=True)
class Opaque:
    """What has no plain form: "the game", "a function", "a generator", "nothing yet"."""

    what: str


UNSET = Opaque("nothing yet")


class Frame(NamedTuple):
    function: Function
    place: int  # of the instruction that it is in
    start: int
    stop: int

    @property
    def line(self) -> int:
        return self.function.code[self.place].line


@dataclass(frozen=True)
class Sight:
    """What one seat can tell of a pile."""

    placed: list[int | None]  # each card's kind from the bottom up, where it is known
    unplaced: list[int]  # the kinds that are known to be among the others, in order
    owned: list[int]  # all kinds that are known to be with the pile's owner, for its cards


class Position:
    def __init__(self, setup: Record, record: Record) -> None:
        self.setup, self.record, self.head = setup, record, record["head"]
        self.memory, self.players = record["memory"], int(setup["players"])
        self.linked: Linked = linked(setup)
        self.cards = record["cards"][: setup["cards"]]
        self._groups: dict[int, Any] = {}

    def read(self, given: Any, depth: int = 0) -> Any:
        value = int(given)
        tag, at = value & MASK, value >> BITS
        if tag < values.FRACTION:
            held = CardRef(value >> CARD_BITS, value), SeatRef(at), Opaque("the game"), PileRef(at)
            return (at, bool(at), None, UNSET, *held)[tag]
        if tag == values.FRACTION:
            return float(np.int64(self.memory[at + 1]).view(np.float64))
        if tag > values.SET or depth > _DEEPEST:
            kinds = {values.VIEW: "a dict's view", values.GENERATOR: "a generator"}
            return Opaque(kinds.get(tag, "a function" if tag > values.SET else "a list"))
        first = int(self.memory[at + 2])
        raw = self.memory[first : first + self.memory[at]].tolist()
        if tag == values.WORD:
            return "".join(chr(letter >> BITS) for letter in raw)
        parts = [self.read(part, depth + 1) for part in raw]
        if tag >= values.DICT:
            return (dict if tag == values.DICT else OrderedSet)(
                zip(parts[::2], parts[1::2], strict=True)
            )
        return (
            range(*parts) if tag == values.RANGE else tuple(parts) if tag == values.TUPLE else parts
        )

    def root(self, which: int) -> Any:
        return self.read(self.memory[self.setup["roots"] + which])

    @cached_property
    def question(self) -> str:
        return str(self.root(layout.QUESTION) or "")

    @cached_property
    def options(self) -> tuple[Any, ...]:
        return tuple(self.root(layout.OPTIONS) or ())

    def fields(self, seat: int | None) -> dict[str, Any]:
        """Those of a player, or of the game, that have a value and can change."""
        holder, program = GAME if seat is None else PLAYER, self.linked.program
        number = self.players if seat is None else seat
        first = int(self.setup["fields"] + number * self.setup["fields_each"])
        found = {
            name: self.read(self.memory[first + slot])
            for slot, name in enumerate(program.slots(holder))
            if not program.is_fixed(holder, name)
        }
        return {name: value for name, value in found.items() if value is not UNSET}

    def frames(self) -> list[Frame]:
        """The outermost first."""
        calls = self.record["calls"][: self.head["depth"]]
        pcs = [*calls["pc"].tolist(), int(self.head["pc"])]
        starts = [*calls["frame"].tolist(), int(self.head["frame"]), int(self.head["reach"])]
        functions = (self.linked.program.function_at(pc - 1) for pc in pcs)
        return [
            Frame(function, pc - 1 - function.entry, start, stop)
            for function, pc, start, stop in zip(functions, pcs, starts, starts[1:], strict=False)
            if function
        ]

    def held(self, frame: Frame) -> Iterator[tuple[int, Any]]:
        """Each register that will be read again, with its value."""
        for register in range(min(frame.stop - frame.start, frame.function.registers)):
            if frame.function.code[frame.place].live >> register & 1:
                value = self.read(self.memory[frame.start + register])
                is_cell = frame.function.variables.get(register, ("", False))[1]
                yield register, value[0] if is_cell and value is not UNSET else value

    def variables(self) -> dict[str, Any]:
        """The author's, that are still needed. An inner one hides an outer one of its name."""
        return {
            frame.function.variables[register][0]: value
            for frame in self.frames()
            if frame.function.is_authors
            for register, value in self.held(frame)
            if register in frame.function.variables and not isinstance(value, Opaque)
        }

    def pile(self, number: int) -> list[int]:
        """Its cards' numbers, from the bottom up."""
        found, card = [], int(self.record["piles"][number]["bottom"])
        while card != layout.NO_CARD:
            found.append(card)
            card = self._above[card]
        return found

    @cached_property
    def _above(self) -> list[int]:
        return list(self.cards["above"].tolist())

    @cached_property
    def kinds(self) -> list[int]:
        return list(self.cards["kind"].tolist())

    def name_of(self, kind: int) -> str:
        return self.linked.labels[kind]

    def kind_seen(self, card: CardRef, seat: int | None) -> int | None:
        kind = (
            self.kinds[card.number]
            if seat is None
            else sight.kind_seen(self.record, card.value, seat)
        )
        return None if kind < 0 else int(kind)

    def sight_of(self, pile: int, seat: int | None) -> Sight:
        """For a seat of None, everything."""
        cards = self.pile(pile)
        kinds = [self.kinds[card] for card in cards]
        if seat is None or not self.record["piles"][pile]["doubted"] >> seat & 1:
            return Sight(list(kinds), [], kinds)
        doubts = ((self.cards["unseen"] | self.cards["loose"])[cards] >> seat & 1).tolist()
        known = [self._known(card, seat) for card in cards]
        rows = list(zip(kinds, doubts, known, strict=True))
        return Sight(
            [None if is_doubted else kind for kind, is_doubted, _ in rows],
            sorted(kind for kind, is_doubted, (is_here, _) in rows if is_doubted and is_here),
            sorted(kind for kind, _, (_, is_owned) in rows if is_owned),
        )

    def _known(self, card: int, seat: int) -> tuple[bool, bool]:
        """As `sight.knows`."""
        if seat not in self._groups:
            unseen = self.cards["unseen"] >> seat & 1
            groups, homes = (
                (self.cards["groups"][:, seat] * unseen).tolist(),
                dict[int, list[Any]](),
            )
            owners = self.record["piles"]["owner"][self.cards["pile"]].tolist()
            for each in zip(groups, self.cards["pile"].tolist(), owners, self.kinds, strict=True):
                homes.setdefault(each[0], []).append(each[1:])
            whole = {g: [len({*p}) == 1 for p in zip(*h, strict=True)] for g, h in homes.items()}
            self._groups[seat] = [whole[group] if group else [True] * 3 for group in groups]
        in_one_pile, with_one_owner, of_one_kind = self._groups[seat][card]
        return in_one_pile or of_one_kind, with_one_owner or of_one_kind

    def owned(self, owner: int, seat: int | None) -> Counter[int]:
        """The kinds that the seat knows a player to have, in all their piles."""
        piles = (at for at, slot in enumerate(self.linked.piles) if slot.owner == owner)
        return Counter(sorted(kind for pile in piles for kind in self.sight_of(pile, seat).owned))


def position_of(state: Any) -> Position:
    return Position(state.setup, state.record)
