"""Finding out, from a few games, which numbers of a state a player knows."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from codex_sim.engine import own_fields
from codex_sim.engine.game import Game, State
from codex_sim.engine.own_fields import (
    ACTION_KEYS,
    ACTION_KINDS,
    INPUTS,
    LEAD,
    MOST_VALUES,
    MOST_WORDS,
    TURN,
    WORD,
)
from codex_sim.engine.records import MOST_PLAYERS, Array, Record, blank, from_bytes, numbers_in

_SAMPLES, _SAMPLE_BYTES = 2500, 100_000_000
_VIEWS = 6  # positions in which each word is changed, to see whether a view shows it
_LARGEST_NUMBER = 4096  # a wider spread of values is taken for a set of bits
_MOST_DOUBT = 0.02  # how often dealing again may change what counts as known
_ALWAYS_SHOWN = (".rounds", ".scores")


@dataclass(frozen=True)
class _Sample:
    state: State
    action: int
    pair: tuple[State, State]  # two games that the player may be in
    after: tuple[State, State]  # the same, after the action


@dataclass(frozen=True)
class _Part:
    """Some bits of a state."""

    start: int
    bits: int
    is_public: bool = False

    def word(self, state_size: int) -> Record:
        word = blank(WORD)
        word.offset = min(self.start // 8, state_size - 4)
        word.right = 32 - self.bits
        word.left = word.right - (self.start - 8 * word.offset)
        return word

    def values(self, table: Array) -> Array:
        """Out of a row of bytes for each state, as `own_fields.value_of` reads them."""
        word = self.word(table.shape[1])
        whole = table[:, word.offset : word.offset + 4].copy().view("<i4")[:, 0]
        return (whole << word.left >> word.right).astype(np.int64)


def find_inputs(game: Game, player_counts: Sequence[int]) -> Record:
    """An INPUTS record. The same game always gives the same one."""
    size = game.spec.state.itemsize
    samples = list(_samples(game, player_counts, min(_SAMPLES, _SAMPLE_BYTES // (4 * size) + 50)))
    groups = [[getattr(s, name)[i] for s in samples] for name in ("pair", "after") for i in (0, 1)]
    tables = [
        np.frombuffer(b"".join(s.record.tobytes() for s in states), np.uint8).reshape(-1, size)
        for states in groups
    ]
    seats = np.array([sample.state.player for sample in samples])

    inputs = blank(INPUTS)
    keys = [sample.action % ACTION_KEYS for sample in samples]
    legal = Counter(code % ACTION_KEYS for sample in samples for code in sample.state.legal_codes())
    for kind, (key, _) in enumerate(legal.most_common(ACTION_KINDS - 1), 1):
        inputs["kinds"][key] = kind
    builder = _Builder(inputs, seats, inputs["kinds"][keys])
    for offset in (LEAD, TURN):
        word = blank(WORD)
        word.offset = offset
        values = [
            np.array(
                [
                    own_fields.value_of(s.record, s.players, seat, word)
                    for s, seat in zip(states, seats, strict=True)
                ]
            )
            for states in groups
        ]
        builder.add(word, values, list(range(MOST_PLAYERS)), is_relative=True)
    for part in _varying_parts(game.spec.state, tables[0], tables[2])[: 2 * MOST_WORDS]:
        values = [part.values(table) for table in tables]
        if (values[0] == values[1]).mean() > _MOST_DOUBT and inputs["count"] < MOST_WORDS:
            shown = [
                s
                for s in np.unique(seats)
                if part.is_public or _is_shown(part, groups[0], seats, s, values[0], tables[0])
            ]
            builder.add(part.word(size), values, shown)
    return inputs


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


def _varying_parts(state: np.dtype[Any], before: Array, after: Array) -> list[_Part]:
    """Those that vary most come first."""
    varies = (before != before[0]).any(axis=0) | (after != before[0]).any(axis=0)
    parts = []
    for path, kind, start in numbers_in(state, "", 0):
        length, is_public = kind.itemsize, path in _ALWAYS_SHOWN
        if path == ".player" or kind.kind == "f" or not varies[start : start + length].any():
            continue
        numbers = before[:, start : start + length].copy().view(f"<i{length}").astype(float)
        if np.ptp(numbers) < _LARGEST_NUMBER or is_public:
            parts.append(_Part(8 * start, min(8 * length, 32), is_public))
        else:
            parts += [
                _Part(8 * start + bit, 1) for bit in range(8 * length) if varies[start + bit // 8]
            ]
    usual = {part: np.unique(part.values(before), return_counts=True)[1].max() for part in parts}
    return sorted(
        (part for part in parts if usual[part] < len(before)),
        key=lambda part: (not part.is_public, usual[part]),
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


class _Builder:
    def __init__(self, inputs: Record, seats: Array, kinds: Array) -> None:
        self.inputs, self.seats, self.kinds = inputs, seats, kinds
        self.next_row, self.next_entry = own_fields.FIRST_WORD_ROW, 0

    def add(
        self, word: Record, values: list[Array], shown: list[int], is_relative: bool = False
    ) -> None:
        """`values` are those in each pair of worlds, before and after. If full, it adds none."""
        low, high = min(each.min() for each in values), max(each.max() for each in values)
        word.low, word.shift = low, int((high - low) // MOST_VALUES).bit_length()
        word.values = count = (high - low >> word.shift) + 1
        one, other, *after = (each - low >> word.shift for each in values)
        known = np.zeros((MOST_PLAYERS, count), bool)
        for seat in shown:
            own = self.seats == seat
            doubts = np.bincount(one[own & (one != other)], minlength=count)
            known[seat] = doubts <= _MOST_DOUBT * np.bincount(one[own], minlength=count)
            known[seat] &= doubts.sum() <= _MOST_DOUBT * own.sum() or np.isin(
                range(count), one[own]
            )
        numbers = (
            np.broadcast_to(np.arange(count), known.shape)
            if is_relative
            else known.cumsum().reshape(known.shape) - 1
        )
        rows = numbers[known].max(initial=-1) + 1
        has_amount = count > 3 and known[shown].all()
        if not rows or self.next_row + rows + MOST_PLAYERS > own_fields.ROWS:
            return
        if self.next_entry + known.size > len(self.inputs["rows"]):
            return
        table = np.where(known, self.next_row + numbers, own_fields.NO_ROW)
        word.first, word.amount_row = self.next_entry, (self.next_row + rows) * has_amount
        self.inputs["rows"][self.next_entry : self.next_entry + known.size] = table.ravel()
        self.next_row += rows + MOST_PLAYERS * has_amount
        self.next_entry += known.size

        at, differs = (
            self.inputs["count"],
            table[self.seats, after[0]] != table[self.seats, after[1]],
        )
        doubts, tried = (np.bincount(self.kinds, each, ACTION_KINDS) for each in (differs, None))
        chancy = np.where(tried, doubts > _MOST_DOUBT * tried, differs.any())
        self.inputs["chancy"][at::MOST_WORDS] = chancy
        self.inputs["words"][at] = word
        self.inputs["count"] += 1
