"""A value is 64 bits: a tag in the lowest five, and above them a number or an address.

At an address lie an object's length, its room and the address of its items. A fraction keeps its
bits in place of the room, and a word that never changes keeps its hash and its index there.
"""

import numpy as np

from codex_sim.engine.named_facts import mixed
from codex_sim.engine.records import Record, wide
from codex_sim.jit import kernel, subroutine
from codex_sim.machine import codes
from codex_sim.machine.layout import LARGEST_NUMBER, STACK

BITS, MASK = 5, 31
(
    INT, BOOL, NONE, UNSET, CARD, PLAYER, GAME, PILE,
    FRACTION, WORD, TUPLE, LIST, RANGE, DICT, SET, VIEW, FUNCTION, BOUND, GENERATOR,
) = range(19)  # fmt: skip
FALSE, TRUE = BOOL, 1 << BITS | BOOL
# Not values, but what else a step can come to.
FAILED, PAUSED, DEFERRED = MASK, MASK - 1, MASK - 2
# In a card: all knew what it was when the rules took hold of it, so that stays known.
OPEN, CARD_BITS = 1 << BITS, BITS + 1

HEADER = 3
WORD_INDEX_BITS = 16
LIMIT = LARGEST_NUMBER << BITS
_TIDY_AFTER = 2048  # values of garbage, so that the heap stays in the processor's cache


@kernel
def fail(state: Record, fault: int, one: int, other: int) -> int:
    state.head.fault = fault
    state.head.culprits[0], state.head.culprits[1] = one, other
    return FAILED


@kernel
def is_whole(value: int) -> bool:
    return value & MASK <= BOOL


@kernel
def is_number(value: int) -> bool:
    return value & MASK <= BOOL or value & MASK == FRACTION


@kernel
def truth_value(holds: bool) -> int:
    return TRUE if holds else FALSE


@kernel
def length(state: Record, value: int) -> int:
    return state.memory[value >> BITS]


@kernel
def items(state: Record, value: int) -> int:
    return state.memory[(value >> BITS) + 2]


@kernel
def new_object(state: Record, tag: int, count: int, room: int) -> int:
    """Objects move only between instructions, so an address holds until this one ends."""
    at = state.head.heap_top
    if at + HEADER + room > state.head.heap_end:
        return fail(state, codes.NO_ROOM, NONE, NONE)
    state.memory[at], state.memory[at + 1], state.memory[at + 2] = count, room, at + HEADER
    state.head.heap_top = at + HEADER + room
    return at << BITS | tag


@subroutine
def grow(state: Record, value: int) -> int:
    at, count = value >> BITS, length(state, value)
    larger = new_object(state, LIST, count, count + count // 2 + 6)
    if larger == FAILED:
        return FAILED
    old, new = items(state, value), items(state, larger)
    for index in range(count):
        state.memory[new + index] = state.memory[old + index]
    state.memory[at + 1], state.memory[at + 2] = state.memory[(larger >> BITS) + 1], new
    return NONE


@kernel
def append(state: Record, value: int, item: int) -> int:
    count = length(state, value)
    if count == state.memory[(value >> BITS) + 1] and grow(state, value) == FAILED:
        return FAILED
    state.memory[items(state, value) + count] = item
    state.memory[value >> BITS] = count + 1
    return NONE


@kernel
def as_float(state: Record, value: int) -> float:
    if is_whole(value):
        return float(value >> BITS)
    return float(np.int64(state.memory[(value >> BITS) + 1]).view(np.float64))


@kernel
def new_fraction(state: Record, number: float) -> int:
    value = new_object(state, FRACTION, 0, 0)
    if value != FAILED:
        state.memory[(value >> BITS) + 1] = np.float64(number).view(np.int64)
    return value


@kernel
def card_value(state: Record, card: int) -> int:
    is_open = (state.cards[card].unseen | state.cards[card].loose) == 0
    return wide(card) << CARD_BITS | (OPEN if is_open else 0) | CARD


@kernel
def to_keep(state: Record, value: int) -> int:
    """As it goes into a field or a list: a card that all know by now stays known there."""
    return value | card_value(state, value >> CARD_BITS) if value & MASK == CARD else value


@kernel
def range_length(state: Record, value: int) -> int:
    at = items(state, value)
    start, stop, step = state.memory[at], state.memory[at + 1], state.memory[at + 2]
    return max(-((start - stop) // step), 0)


@subroutine
def is_true(state: Record, value: int) -> bool:
    tag = value & MASK
    if tag <= UNSET:
        return value >> BITS != 0
    if tag == PILE:
        return state.piles[value >> BITS].length != 0
    if tag == FRACTION:
        return as_float(state, value) != 0
    if tag == RANGE:
        return range_length(state, value) != 0
    if tag == VIEW:
        return length(state, state.memory[items(state, value)]) != 0
    return not WORD <= tag <= SET or length(state, value) != 0


@subroutine
def word_key(setup: Record, state: Record, word: int) -> int:
    """A hash of its letters."""
    if word >> BITS < setup.roots:
        return state.memory[(word >> BITS) + 1] >> WORD_INDEX_BITS
    key = 0
    for at in range(items(state, word), items(state, word) + length(state, word)):
        key = mixed(key, state.memory[at])
    return key >> WORD_INDEX_BITS


@kernel
def _rescued(setup: Record, state: Record, value: int, top: int) -> tuple[int, int]:
    """The value once its object lies in `spare`, and the new end of that."""
    at = value >> BITS
    if value & MASK < FRACTION or at < setup.heap:
        return value, top
    if state.memory[at + 2] < 0:
        return ~state.memory[at + 2] << BITS | value & MASK, top
    count, first, new = state.memory[at], state.memory[at + 2], setup.heap + top
    state.spare[top], state.spare[top + 2] = count, new + HEADER
    state.spare[top + 1] = state.memory[at + 1] if value & MASK == FRACTION else count
    for index in range(count):
        state.spare[top + HEADER + index] = state.memory[first + index]
    state.memory[at + 2] = ~new
    return new << BITS | value & MASK, top + HEADER + count


@subroutine
def collect(setup: Record, state: Record) -> int:
    """Pack what is still in use, in an order that follows from the values alone."""
    head, top, scanned = state.head, 0, 0
    for is_stack in range(2):
        first, stop = (STACK, head.reach) if is_stack else (setup.roots, setup.heap)
        for at in range(first, stop):
            state.memory[at], top = _rescued(setup, state, state.memory[at], top)
        while scanned < top:
            first, scanned = scanned + HEADER, scanned + HEADER + state.spare[scanned]
            for at in range(first, scanned):
                state.spare[at], top = _rescued(setup, state, state.spare[at], top)
        if not is_stack:
            head.public_top = setup.heap + top
    for at in range(top):
        state.memory[setup.heap + at] = state.spare[at]
    head.heap_top = setup.heap + top
    head.tidy_at = head.heap_top + 2 * top + _TIDY_AFTER  # a list that grows needs the room
    return top
