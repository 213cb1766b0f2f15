"""A program with its rules, its cards and its number of players, as the machine's setup."""

import copy
import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from codex_sim.engine.cards import CardSet
from codex_sim.engine.records import Record, blank
from codex_sim.engine.rules import Rules
from codex_sim.jit.compiling import address_of
from codex_sim.machine import codes, layout, serving, values
from codex_sim.machine.values import BITS, HEADER
from codex_sim.rulebook import sheet
from codex_sim.rulebook.book import FunctionMark, LibraryMark, OrderedSet, PileMark, RulebookError
from codex_sim.rulebook.plain import AIMS
from codex_sim.rulebook.translation.program import (
    GAME,
    PLAYER,
    STANDING,
    Program,
    keyword_number,
    parts_of,
)
from codex_sim.rulebook.translation.writer import FunctionValue, Raw

_TAGS: dict[type, int] = {
    tuple: values.TUPLE,
    list: values.LIST,
    dict: values.DICT,
    OrderedSet: values.SET,
}
_GROWING_LIST = 24  # numbers in an observation, for a field that starts with no fixed shape


@dataclass(frozen=True)
class PileSlot:
    """One pile of a game, where the classes put it."""

    owner: int | None  # a seat, or None for the game's own
    path: tuple[Any, ...]  # the field, and then its place in each list or dict
    seen_by: str

    @property
    def title(self) -> str:
        name, *places = self.path
        parts = (str(place + 1 if type(place) is int else place) for place in places)
        return " ".join([name.replace("_", " ").strip(), *parts])


def piles_of(program: Program, players: int) -> list[PileSlot]:
    """In the machine's order. The box comes first."""

    def within(value: Any, path: tuple[Any, ...]) -> Iterator[tuple[tuple[Any, ...], str]]:
        if isinstance(value, PileMark):
            yield path, value.seen_by
        elif isinstance(value, list | tuple | dict):
            for place, part in value.items() if isinstance(value, dict) else enumerate(value):
                yield from within(part, (*path, place))

    return [PileSlot(None, ("box",), "nobody")] + [
        PileSlot(owner, path, seen_by)
        for owner in (None, *range(players))
        for name, value in program.fields[GAME if owner is None else PLAYER].items()
        for path, seen_by in within(value, (name,))
    ]


def kinds_of(cards: CardSet) -> list[dict[str, Any]]:
    return [sheet.columns_of(row) for row in cards.tables.get(sheet.TABLE, ())]


def key_of(*names: Any) -> int:
    return int.from_bytes(hashlib.sha256(repr(names).encode()).digest()[:7], "little")


def stored_fields(program: Program, holder: str) -> list[str]:
    """Those that a run keeps: each that holds one value, or one pile."""
    first = program.fields[holder]
    own = [n for n in first if n != "score" and not isinstance(first[n], list | tuple | dict)]
    return [name for name in own if not program.is_fixed(holder, name)][: layout.MOST_FIELDS]


def fixed_words(program: Program, cards: CardSet) -> list[str]:
    """All words that exist before a game starts. The cards' names come first."""
    kinds = kinds_of(cards)
    given = [*program.constants, *program.fields[GAME].values(), *program.fields[PLAYER].values()]
    found = [kind["name"] for kind in kinds]
    found += [*program.reasons, *(part for value in given for part in parts_of(value))]
    found += [kind[column] for kind in kinds for column in program.book.columns]
    return list(dict.fromkeys(word for word in found if isinstance(word, str)))


class _Image:
    """The machine's memory as a game starts."""

    def __init__(self, program: Program, words: list[str]) -> None:
        self.program, self.memory = program, [0] * len(program.constants)
        self.words, self.next_pile = {}, 1
        self._stored: dict[int, tuple[int, Any]] = {}
        for index, word in enumerate(words):
            letters, key = [ord(letter) << BITS for letter in word], 0
            for letter in letters:
                key = values.mixed(key, letter)
            key = key >> values.WORD_INDEX_BITS << values.WORD_INDEX_BITS
            self.words[word] = self._object(values.WORD, letters, key | index)

    def _object(self, tag: int, parts: list[int], room: int) -> int:
        at = len(self.memory)
        self.memory += [len(parts), room, at + HEADER, *parts]
        return at << BITS | tag

    def store(self, value: Any) -> int:
        if value is None or isinstance(value, int):
            return values.NONE if value is None else value << BITS | isinstance(value, bool)
        if isinstance(value, str | Raw):
            return self.words[value] if isinstance(value, str) else value.value
        if isinstance(value, PileMark):
            self.next_pile += 1
            return self.next_pile - 1 << BITS | values.PILE
        if isinstance(value, FunctionMark | LibraryMark):
            value = self.program.function_of(value)
        if isinstance(value, tuple):  # it may hold piles, of which each player has their own
            return self._new(value)
        if id(value) not in self._stored:
            self._stored[id(value)] = self._new(value), value
        return self._stored[id(value)][0]

    def _new(self, value: Any) -> int:
        if isinstance(value, float):
            return self._object(values.FRACTION, [], int(np.float64(value).view(np.int64)))
        if isinstance(value, FunctionValue):
            return self._object(values.FUNCTION, [value.number << BITS], 1)
        if isinstance(value, range):
            ends = value.start, value.stop, value.step
            return self._object(values.RANGE, [end << BITS for end in ends], 3)
        listed = (
            [part for pair in value.items() for part in pair] if isinstance(value, dict) else value
        )
        return self._object(_TAGS[type(value)], [self.store(part) for part in listed], len(listed))


def _own_copy(value: Any) -> Any:
    marks = FunctionMark | LibraryMark | PileMark
    return copy.deepcopy(value, {id(p): p for p in parts_of(value) if isinstance(p, marks)})


@dataclass
class Linked:
    """What Python needs to know of a setup."""

    program: Program
    kinds: list[dict[str, Any]]
    piles: list[PileSlot]
    words: list[str]
    changed_rules: dict[str, Any]
    has_other_cards: bool
    sides: set[tuple[int, ...]] | None = None  # the teams that some games ended with

    @cached_property
    def labels(self) -> list[str]:
        """Each kind's name. Kinds that share one add what tells them apart."""
        labels = []
        for kind in self.kinds:
            alike = [other for other in self.kinds if other["name"] == kind["name"]]
            columns = [c for c in kind if c not in ("id", sheet.COUNT)] if alike[1:] else []
            own = [f"{c} {kind[c]}" for c in columns if any(o[c] != kind[c] for o in alike)]
            labels.append(f"{kind['name']} ({', '.join(own)})" if own else kind["name"])
        return labels


_linked: dict[int, Linked] = {}


def linked(setup: Record) -> Linked:
    return _linked[int(setup["program"])]


def link(
    program: Program, given: Rules, cards: CardSet, players: int, has_other_cards: bool
) -> Record:
    rules = dict(vars(given))
    setup, kinds, piles = blank(layout.SETUP), kinds_of(cards), piles_of(program, players)
    if len(piles) > layout.MOST_PILES:
        raise RulebookError(
            f"With {players} players {program.book.file} has {len(piles):,} piles, and the limit "
            f"is {layout.MOST_PILES}."
        )
    setup.players, setup.aim = players, AIMS.index(program.book.aim)
    words = fixed_words(program, cards)
    image = _Image(program, words)
    _add_code(setup, program, image)
    _add_cards(setup, program, image, kinds)
    _add_fields(setup, program, image, rules)
    setup.piles = len(piles)
    for number, (pile, slot) in enumerate(zip(setup.first_piles, piles, strict=False)):
        pile.top = pile.bottom = layout.NO_CARD
        pile.owner = players if slot.owner is None else slot.owner
        by_owner = 0 if slot.owner is None else 1 << slot.owner
        pile.seen = {"everyone": (2 << players) - 1, "owner": by_owner, "nobody": 0}[slot.seen_by]
        setup.pile_keys[number] = key_of(slot.path)
    facts = program.book.code, program.book.file, program.book.source, rules, kinds, players
    setup.program, setup.machine = key_of(facts) | 1, address_of(serving.machine().pointer)
    changed = Rules.changes(given)
    _linked[int(setup.program)] = Linked(program, kinds, piles, words, changed, has_other_cards)
    return setup


def _add_code(setup: Record, program: Program, image: _Image) -> None:
    image.memory[: len(program.constants)] = map(image.store, program.constants)
    rows, live, names = [(codes.CALL_PLAIN, 0, 0, 1, 0, -1)], [0], list(program.name_lists)
    for number, function in enumerate(program.functions):
        entry = function.entry if function.native is None else ~function.native
        counts = function.required, function.positional, len(function.parameters), function.has_rest
        setup.functions[number] = (entry, function.registers, *counts, len(names))
        names += map(keyword_number, function.parameters)
        setup.site_keys[len(rows) : len(rows) + len(function.code)] = key_of(function.name)
        for each in function.code:
            d = function.entry + each.target.place if each.target else each.d
            lead_in = -1 if each.lead_in < 0 else function.entry + each.lead_in
            rows.append((each.op, each.a, each.b, each.c, d, lead_in))
            live.append(each.live)
    setup.code[: len(rows)] = rows
    bits = b"".join(mask.to_bytes(setup.live.shape[1], "little") for mask in live)
    setup.live[: len(rows)] = np.frombuffer(bits, np.uint8).reshape(len(rows), -1)
    setup.name_lists[: len(names)] = names
    for (name, tag), (kind, member) in program.members.items():
        at = name * layout.TAGS + tag
        setup.member_kinds[at] = kind
        setup.members[at] = image.store(member) if kind >= layout.METHOD else member
    setup.play, setup.first_operator = image.store(program.main), program.first_operator
    setup.reasons = image.store(tuple(program.reasons))


def _add_cards(setup: Record, program: Program, image: _Image, kinds: list[dict[str, Any]]) -> None:
    names = list(dict.fromkeys(kind["name"] for kind in kinds))
    columns = list(program.book.columns)
    every = [number for number, kind in enumerate(kinds) for _ in range(kind[sheet.COUNT])]
    if len(every) > layout.MOST_CARDS:
        raise RulebookError(
            f"{len(every):,} cards are more than the limit of {layout.MOST_CARDS:,}."
        )
    setup.cards, setup.kinds, setup.names = len(every), len(kinds), len(names)
    setup.kind_of_card[: len(every)] = every
    setup.column_count = len(columns)
    # `master` goes by what a card does, and not by how many there are.
    keys = [0 if name in ("id", sheet.COUNT) else key_of(name) for name in columns]
    setup.column_keys[: len(columns)] = keys
    for number, kind in enumerate(kinds):
        setup.name_of_kind[number], at = names.index(kind["name"]), number * layout.MOST_COLUMNS
        setup.columns[at : at + len(columns)] = [
            image.store(_as_number(kind[name])) for name in columns
        ]


def _as_number(cell: Any) -> Any:
    """The machine's columns hold whole numbers and words."""
    return int(cell) if isinstance(cell, bool) else cell


def _add_fields(setup: Record, program: Program, image: _Image, rules: Mapping[str, Any]) -> None:
    players = int(setup.players)
    seats = [Raw(seat << BITS | values.PLAYER) for seat in range(players)]
    game = Raw(players << BITS | values.GAME)
    holders: list[tuple[int, str, dict[str, Any]]] = [
        (players, GAME, {"players": seats, "box": Raw(values.PILE), **rules})
    ]
    for seat in range(players):
        rivals, left = seats[seat + 1 :] + seats[:seat], seats[(seat + 1) % players]
        given = {"seat": seat, "left": left, "rivals": rivals, "game": game}
        is_alone = program.fields[PLAYER][STANDING[2]] is None
        holders.append((seat, PLAYER, given | ({STANDING[2]: seat} if is_alone else {})))
    slots = {holder: program.slots(holder) for holder in (PLAYER, GAME)}
    each = setup.fields_each = max(map(len, slots.values()))
    cells = [values.NONE] * layout.PENDING + [values.UNSET] * (
        layout.MOST_SEATS + each * (players + 1)
    )

    def fill(is_fixed: bool) -> None:
        for number, holder, given in holders:
            for name, value in (program.fields[holder] | given).items():
                if program.is_fixed(holder, name) == is_fixed:
                    at = layout.ROOTS + number * each + slots[holder].index(name)
                    cells[at] = image.store(value if is_fixed else _own_copy(value))

    fill(is_fixed=True)
    setup.roots = roots = len(image.memory)
    image.memory += cells
    setup.fields, setup.heap = roots + layout.ROOTS, len(image.memory)
    fill(is_fixed=False)
    image.memory[roots : roots + len(cells)] = cells
    if setup.heap > layout.MOST_FIXED or len(image.memory) - setup.heap > layout.MOST_VALUES:
        raise RulebookError(
            f"The constants, words and first values of {program.book.file} take more room than "
            f"the limits: {layout.MOST_FIXED:,} values and letters, "
            f"and {layout.MOST_VALUES:,} values in fields."
        )
    setup.heap_top = len(image.memory)
    setup.first_memory[: len(image.memory)] = image.memory
    setup.stored = -1
    for side, holder in enumerate((PLAYER, GAME)):
        kept = [slots[holder].index(name) for name in stored_fields(program, holder)]
        setup.stored[side, : len(kept)] = kept
        for slot, name in enumerate(slots[holder]):
            if not program.is_fixed(holder, name):
                setup.field_keys[side, slot] = key_of(name)
                setup.widths[side, slot] = _width(program.fields[holder].get(name, []))


def _width(first: Any) -> int:
    parts = list(parts_of(first))
    is_growing = any(isinstance(part, list | dict) and not part for part in parts)
    return len(parts) + _GROWING_LIST * is_growing
