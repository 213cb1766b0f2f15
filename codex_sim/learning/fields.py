"""Finding out, from a few games, which numbers of a state a player knows, and naming them."""

import hashlib
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from codex_sim.engine import state_facts
from codex_sim.engine.game import Game, State
from codex_sim.engine.records import MOST_PLAYERS, Array, Record, blank, from_bytes
from codex_sim.engine.state_facts import (
    DOUBTED_VALUES,
    FIELDS,
    LEAD,
    MOST_WORDS,
    TURN,
    UNKNOWN,
    WORD,
)

_SAMPLES, _SAMPLE_BYTES = 2500, 100_000_000
_VIEWS = 6  # positions in which each word is changed, to see whether a view shows it
_LARGEST_NUMBER = 4096  # a wider spread of values is taken for a set of bits
_MOST_DOUBT = 0.3  # how often dealing again may change a value that is still worth telling
_ALWAYS_SHOWN = (".rounds", ".scores")
_NO_FACTS = (".player", ".engine_dice")


@dataclass(frozen=True)
class _Sample:
    state: State
    action: int
    pair: tuple[State, State]  # two games that the player may be in
    after: tuple[State, State]  # the same, after the action


@dataclass(frozen=True)
class _Part:
    """Some bits of a state."""

    path: str
    place: tuple[int, ...] = ()  # in the arrays on its path
    shape: tuple[int, ...] = ()  # of those
    start: int = 0
    bits: int = 32

    def word(self, state_size: int) -> Record:
        word = blank(WORD)
        word.offset = min(self.start // 8, state_size - 4)
        word.right = 32 - self.bits
        word.left = word.right - (self.start - 8 * word.offset)
        return word

    def values(self, table: Array) -> Array:
        """Out of a row of bytes for each state, as `state_facts.value_of` reads them."""
        word = self.word(table.shape[1])
        whole = table[:, word.offset : word.offset + 4].copy().view("<i4")[:, 0]
        return (whole << word.left >> word.right).astype(np.int64)

    def keys(self, seat: int) -> list[int]:
        """Its own, and those that it shares with words that may mean much the same.

        An array with a place for each player is likely to be theirs, and any other to be a list
        whose order does not matter. The last key is the best one to tell a size by.
        """
        place: tuple[object, ...] = (seat, *self.place)
        names = [place] if self.place else [(), place]
        if is_each_players := self.shape[:1] == (MOST_PLAYERS,):
            place = ("own" if self.place[0] == seat else "other", *self.place[1:])
            names.append(place)
        if len(self.place) > is_each_players:
            names.insert(0, (*place[:-1], "any"))
        hashes = (hashlib.sha256(repr((self.path, name)).encode()).digest() for name in names)
        return [int.from_bytes(each[:7]) | 1 for each in hashes]


def find_fields(game: Game, player_counts: Sequence[int]) -> Record:
    """A FIELDS record. The same game always gives the same one."""
    size = game.spec.state.itemsize
    samples = list(_samples(game, player_counts, min(_SAMPLES, _SAMPLE_BYTES // (4 * size) + 50)))
    groups = [[getattr(s, name)[i] for s in samples] for name in ("pair", "after") for i in (0, 1)]
    tables = [
        np.frombuffer(b"".join(s.record.tobytes() for s in states), np.uint8).reshape(-1, size)
        for states in groups
    ]
    seats, fields = np.array([sample.state.player for sample in samples]), blank(FIELDS)
    varying = _varying_parts(game.spec.state, tables[0], tables[2])
    for name, (one, other) in {"has_secrets": tables[:2], "has_chance": tables[2:]}.items():
        fields[name] = any((part.values(one) != part.values(other)).any() for part in varying)
    fields["has_chance"] |= fields["has_secrets"]
    for offset, name in ((LEAD, "lead"), (TURN, "turn")):
        word = blank(WORD)
        word.offset = offset
        values = [
            np.array(
                [
                    state_facts.value_of(s.record, s.players, seat, word)
                    for s, seat in zip(states, seats, strict=True)
                ]
            )
            for states in groups
        ]
        _add(fields, _Part(name), word, values, seats, np.unique(seats).tolist())
    for part in varying[: 2 * MOST_WORDS]:
        values = [part.values(table) for table in tables]
        if fields["count"] < MOST_WORDS and (values[0] == values[1]).any():
            shown = [
                seat
                for seat in np.unique(seats).tolist()
                if part.path in _ALWAYS_SHOWN
                or _is_shown(part, groups[0], seats, seat, values[0], tables[0])
            ]
            _add(fields, part, part.word(size), values, seats, shown)
    return fields


def _add(
    fields: Record, part: _Part, word: Record, values: list[Array], seats: Array, shown: list[int]
) -> None:
    """`values` are those in each pair of worlds, before and after. It skips what tells nothing."""
    is_told = False
    for seat in shown:
        sight, (one, other, after, _) = word["sights"][seat], (v[seats == seat] for v in values)
        kinds = one % DOUBTED_VALUES
        doubts, all_ = (np.bincount(kinds, w, DOUBTED_VALUES) for w in (one != other, None))
        is_doubted = doubts > _MOST_DOUBT * all_
        if is_doubted[kinds].all() and is_doubted[after % DOUBTED_VALUES].mean() > _MOST_DOUBT:
            continue
        sight["doubted"] = sum(1 << int(kind) for kind in np.flatnonzero(is_doubted))
        seen, counts = np.unique(np.where(is_doubted[kinds], UNKNOWN, one), return_counts=True)
        keys, is_told = part.keys(seat), True
        if len(np.union1d(seen, after)) > 4:  # then every value is told, or sizes would not add up
            sight["number_key"], sight["usual"] = keys.pop(), UNKNOWN
        else:
            sight["usual"] = seen[counts.argmax()]
        by_round = [-part.keys(seat)[-1]] if part.place else []  # a list's end may move with it
        sight["keys"] = [*keys[::-1], *by_round, 0, 0][:2]
    if is_told:
        fields["words"][fields["count"]] = word
        fields["count"] += 1


def _samples(game: Game, player_counts: Sequence[int], count: int) -> Iterator[_Sample]:
    chance, number = random.Random(0), 0
    while count > 0:
        state = game.new(player_counts[number % len(player_counts)], 0, number)
        share, number = min(1, 200 / game.spec.most_decisions(state.setup) + 0.1), number + 1
        for _ in range(game.spec.most_decisions(state.setup)):
            if state.is_over:
                break
            action = chance.choice(state.legal_codes())
            if chance.random() < share:
                pair = state.resampled(2 * count), state.resampled(2 * count + 1)
                after = pair[0].clone(), pair[1].clone()
                for world in after:
                    game.kernels.apply(world.setup, world.record, action)
                yield _Sample(state.clone(), action, pair, after)
                count -= 1
            game.kernels.apply(state.setup, state.record, action)


def _numbers(kind: np.dtype[Any], part: _Part) -> Iterator[_Part]:
    """Each whole number in a field of this type."""
    if kind.subdtype:
        item, shape = kind.subdtype
        for number, place in enumerate(np.ndindex(shape)):
            start = part.start + 8 * number * item.itemsize
            yield from _numbers(
                item, _Part(part.path, part.place + place, part.shape + shape, start)
            )
    elif kind.fields:
        for name, (inner, offset, *_) in kind.fields.items():
            if (path := f"{part.path}.{name}") not in _NO_FACTS:
                yield from _numbers(inner, replace(part, path=path, start=part.start + 8 * offset))
    elif kind.kind in "iub":
        yield replace(part, bits=8 * kind.itemsize)


def _varying_parts(state: np.dtype[Any], before: Array, after: Array) -> list[_Part]:
    """Those that vary most come first."""
    varies = (before != before[0]).any(axis=0) | (after != before[0]).any(axis=0)
    parts = []
    for part in _numbers(state, _Part("")):
        at = slice(part.start // 8, (part.start + part.bits) // 8)
        if not varies[at].any():
            continue
        numbers = before[:, at].copy().view(f"<i{part.bits // 8}").astype(float)
        if np.ptp(numbers) < _LARGEST_NUMBER or part.path in _ALWAYS_SHOWN:
            parts.append(replace(part, bits=min(part.bits, 32)))
        else:
            parts += [
                _Part(part.path, (*part.place, bit), (*part.shape, part.bits), part.start + bit, 1)
                for bit in range(part.bits)
                if varies[(part.start + bit) // 8]
            ]
    usual = {part: np.unique(part.values(before), return_counts=True)[1].max() for part in parts}
    return sorted(
        (part for part in parts if usual[part] < len(before)),
        key=lambda part: (part.path not in _ALWAYS_SHOWN, usual[part]),
    )


def _is_shown(
    part: _Part, states: list[State], seats: Array, seat: int, values: Array, table: Array
) -> bool:
    """A game may keep a secret in a field that it never deals again, since nothing reads it."""
    own, at = (
        np.flatnonzero(seats == seat),
        slice(part.start // 8, -(-(part.start + part.bits) // 8)),
    )
    ranked = own[np.argsort(values[own], kind="stable")]
    chosen = ranked[np.linspace(0, len(ranked) - 1, _VIEWS).astype(int)]
    for index, other in zip([*chosen, *chosen], [*chosen[::-1], *np.roll(chosen, 1)], strict=True):
        if values[index] == values[other]:
            continue
        data, state = table[index].copy(), states[index]
        data[at] = table[other, at] if part.bits > 1 else data[at] ^ 1 << part.start % 8
        changed = State(
            state.game, state.players, from_bytes(state.game.spec.state, data.tobytes())
        )
        try:
            if changed.view(seat) != state.view(seat):
                return True
        except Exception:  # the view reads it, and finds no sense in this value
            return True
    return False
