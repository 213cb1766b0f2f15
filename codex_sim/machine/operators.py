"""Arithmetic, comparisons and indexing, beyond the common cases that the interpreter has inline."""

from codex_sim.engine.records import Record
from codex_sim.jit import kernel, subroutine
from codex_sim.machine import codes
from codex_sim.machine.layout import HEAP_SIZE, LARGEST_NUMBER
from codex_sim.machine.values import (
    BITS,
    BOOL,
    CARD,
    CARD_BITS,
    DEFERRED,
    DICT,
    FAILED,
    FRACTION,
    INT,
    LIST,
    MASK,
    NONE,
    OPEN,
    PILE,
    RANGE,
    SET,
    TUPLE,
    VIEW,
    WORD,
    append,
    as_float,
    fail,
    is_number,
    is_whole,
    items,
    length,
    new_fraction,
    range_length,
    to_keep,
    truth_value,
)

UNLIKE = 2  # as an order: they differ, and neither comes first
_DEEPEST = 400  # values in `spare`, for lists within lists


@subroutine
def order(state: Record, one: int, other: int) -> int:
    """-1, 0 or 1 as Python orders them, or UNLIKE."""
    memory, spare, depth = state.memory, state.spare, 0
    while True:
        tag = one & MASK
        if one == other or (tag == CARD and one | OPEN == other | OPEN):
            pass
        elif is_whole(one) and is_whole(other):
            if one >> BITS != other >> BITS:
                return -1 if one < other else 1
        elif is_number(one) and is_number(other):
            if as_float(state, one) != as_float(state, other):
                return -1 if as_float(state, one) < as_float(state, other) else 1
        elif tag != other & MASK or not WORD <= tag <= SET:
            return UNLIKE
        elif tag >= DICT or depth == _DEEPEST:
            if length(state, one) == length(state, other):
                fail(state, codes.NO_ORDER, one, other)
            return UNLIKE
        else:
            spare[depth], spare[depth + 1], spare[depth + 2], spare[depth + 3] = one, other, 0, 0
            depth += 4
        while True:
            if depth == 0:
                return 0
            one, other, index = spare[depth - 4], spare[depth - 3], spare[depth - 2]
            if index < min(length(state, one), length(state, other)):
                break
            if length(state, one) != length(state, other):
                return -1 if length(state, one) < length(state, other) else 1
            depth -= 4
        spare[depth - 2] = index + 1
        one, other = memory[items(state, one) + index], memory[items(state, other) + index]


@kernel
def is_equal(setup: Record, state: Record, one: int, other: int) -> bool:
    if one == other:
        return True
    if one & MASK == other & MASK:
        if one & MASK < FRACTION:
            return one & MASK == CARD and one | OPEN == other | OPEN
        if one & MASK == WORD and max(one, other) >> BITS < setup.roots:
            return False
    return order(state, one, other) == 0


@subroutine
def place_of(setup: Record, state: Record, within: int, wanted: int) -> int:
    """Among the items of a list or a tuple, or the keys of a dict or a set; or -1."""
    step, first = 2 if within & MASK >= DICT else 1, items(state, within)
    if step == 2 and LIST <= wanted & MASK <= VIEW and wanted & MASK != RANGE:
        fail(state, codes.BAD_KEY, wanted, NONE)
    for index in range(0, length(state, within), step):
        if is_equal(setup, state, state.memory[first + index], wanted):
            return index
    return -1


@kernel
def _with_wholes(state: Record, op: int, one: int, other: int) -> int:
    left, right, rough = one >> BITS, other >> BITS, 0.0
    if op >= codes.AND and op <= codes.XOR:
        bits = left & right if op == codes.AND else left | right if op == codes.OR else left ^ right
        return bits << BITS | one & other & BOOL
    if op >= codes.LEFT_SHIFT and right < 0:
        return fail(state, codes.WRONG_KIND, other, INT)
    if op == codes.MUL:
        rough = float(left) * float(right)
    elif op == codes.POWER:
        rough = float(left) ** float(min(right, 64))
    elif op == codes.LEFT_SHIFT:
        rough = float(left) * 2.0 ** float(min(right, 64))
    if abs(rough) > LARGEST_NUMBER:
        return fail(state, codes.TOO_LARGE, NONE, NONE)
    if op == codes.ADD:
        result = left + right
    elif op == codes.SUB:
        result = left - right
    elif op == codes.MUL:
        result = left * right
    elif op == codes.FLOOR_DIVIDE:
        result = left // right
    elif op == codes.MODULO:
        result = left % right
    elif op == codes.LEFT_SHIFT:
        result = left << min(right, 63)
    elif op == codes.RIGHT_SHIFT:
        result = left >> min(right, 63)
    else:
        result = 1
        for _ in range(min(right, 64 + right % 2)):
            result *= left
    if abs(result) > LARGEST_NUMBER:
        return fail(state, codes.TOO_LARGE, NONE, NONE)
    return result << BITS


@kernel
def _without_changing(op: int) -> int:
    """Of `+=` and its like, the plain operator."""
    if op >= codes.AND_WITH:
        return op - codes.AND_WITH + codes.AND
    return op - codes.ADD_TO if op >= codes.ADD_TO else op


@kernel
def _calculate(state: Record, given: int, one: int, other: int) -> int:
    op, left, right = _without_changing(given), as_float(state, one), as_float(state, other)
    divides = codes.FLOOR_DIVIDE <= op <= codes.DIVIDE
    if (divides and right == 0) or (op == codes.POWER and left == 0 and right < 0):
        return fail(state, codes.BY_ZERO, NONE, NONE)
    gives_fraction = op == codes.DIVIDE or (op == codes.POWER and right < 0)
    if is_whole(one) and is_whole(other) and not gives_fraction:
        return _with_wholes(state, op, one, other)
    if op > codes.POWER or (op == codes.POWER and left < 0 and right % 1 != 0):
        return DEFERRED
    if op == codes.ADD:
        result = left + right
    elif op == codes.SUB:
        result = left - right
    elif op == codes.MUL:
        result = left * right
    elif op == codes.FLOOR_DIVIDE:
        result = left // right
    elif op == codes.MODULO:
        result = left % right
    elif op == codes.DIVIDE:
        result = left / right
    else:
        result = left**right
    return new_fraction(state, result)


@kernel
def _item(setup: Record, state: Record, one: int, other: int) -> int:
    tag = one & MASK
    if tag == DICT:
        place = place_of(setup, state, one, other)
        if place < 0:
            return FAILED if state.head.fault else fail(state, codes.NO_KEY, one, other)
        return state.memory[items(state, one) + place + 1]
    if not (TUPLE <= tag <= RANGE and is_whole(other)):
        return DEFERRED
    count = range_length(state, one) if tag == RANGE else length(state, one)
    index, first = (other >> BITS) + count * (other < 0), items(state, one)
    if not 0 <= index < count:
        return fail(state, codes.NO_INDEX, one, other)
    if tag == RANGE:
        return state.memory[first] + index * state.memory[first + 2]
    return state.memory[first + index]


@subroutine
def operate(setup: Record, state: Record, op: int, one: int, other: int) -> int:
    """The result, FAILED, or DEFERRED to the library."""
    tag, result = one & MASK, DEFERRED
    if op < codes.EQUAL:
        if is_number(one) and is_number(other):
            result = _calculate(state, op, one, other)
    elif op <= codes.AT_MOST:
        if tag == other & MASK and DICT <= tag <= VIEW:
            return DEFERRED
        found = order(state, one, other)
        if op == codes.EQUAL:
            result = truth_value(found == 0)
        elif found != UNLIKE and (is_number(one) or WORD <= tag <= LIST):
            result = truth_value(found < (op == codes.AT_MOST))
    elif op == codes.CONTAINS:
        if tag == PILE and other & MASK != WORD:
            is_there = other & MASK == CARD and state.cards[other >> CARD_BITS].pile == one >> BITS
            result = truth_value(is_there)
        elif TUPLE <= tag <= SET and tag != RANGE:
            result = truth_value(place_of(setup, state, one, other) >= 0)
    elif op == codes.ITEM:
        result = _item(setup, state, one, other)
    elif op == codes.LISTED:
        return DEFERRED
    elif tag == PILE:
        result = state.piles[one >> BITS].length * (1 << BITS)
    elif tag == RANGE:
        result = range_length(state, one) << BITS
    elif WORD <= tag <= SET:
        result = length(state, one) >> (tag >= DICT) << BITS
    return FAILED if state.head.fault else result


@subroutine
def set_item(setup: Record, state: Record, within: int, key: int, value: int) -> int:
    tag = within & MASK
    if tag != DICT and tag != SET and not (tag == LIST and is_whole(key)):
        return fail(state, codes.WRONG_TYPES, within, key)
    if within >> BITS < setup.roots:
        return fail(state, codes.UNCHANGING, within, NONE)
    if tag == LIST:
        index = (key >> BITS) + length(state, within) * (key < 0)
        if not 0 <= index < length(state, within):
            return fail(state, codes.NO_INDEX, within, key)
    else:
        index = place_of(setup, state, within, key) + 1
        if index == 0:
            append(state, within, to_keep(state, key))
            append(state, within, NONE)
            index = length(state, within) - 1
        if state.head.fault:
            return FAILED
    state.memory[items(state, within) + index] = to_keep(state, value)
    return NONE


@subroutine
def flatten(state: Record, value: int, start: int) -> int:
    """List a value in `spare` from `start` on, each tuple or list as its tag and length.

    Its items follow, level by level. Returns the end, or -1 if there is no room.
    """
    spare, end = state.spare, start + 1
    spare[start] = value
    at = start
    while at < end:
        found = spare[at]
        if found & MASK == TUPLE or found & MASK == LIST:
            count = length(state, found)
            if end + count > HEAP_SIZE:
                return -1
            for index in range(count):
                spare[end + index] = state.memory[items(state, found) + index]
            spare[at], end = count << BITS | found & MASK, end + count
        at += 1
    return end
