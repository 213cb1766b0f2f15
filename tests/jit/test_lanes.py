"""Each compiled lane function against its plain NumPy body."""

import functools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from codex_sim.engine.records import Int, blank, copy_into, record
from codex_sim.jit import Compiled, array_of, lanes
from codex_sim.jit.cache import sources_of
from codex_sim.jit.own_code import fingerprint

WIDTH = lanes.WIDTH
FIELDS = record(
    short=(Int, 8),
    copied=(Int, 8),
    table=(np.uint8, 67),
    stacked=(Int, 2 * WIDTH),
    halves=(np.int16, WIDTH),
)
NUMBERS = st.integers(lanes.LOWEST, lanes.HIGHEST) | st.integers(-2, 2)
ROWS = 26


def every_function(fields, values, number, out, scalars):
    a, b = lanes.load(values, 0), lanes.load(values, WIDTH + 1)
    lanes.store(out[0], 0, a + b)
    lanes.store(out[1], 0, a - b)
    lanes.store(out[2], 0, a * b)
    lanes.store(out[3], 0, a & b)
    lanes.store(out[4], 0, a | b)
    lanes.store(out[5], 0, a ^ b)
    lanes.store(out[6], 0, a << (b & 31))
    lanes.store(out[7], 0, a >> (b & 31))
    lanes.store(out[8], 0, number - a * number)
    lanes.store(out[9], 0, lanes.where(a < b, a, number))
    lanes.store(out[10], 0, lanes.where(a <= b, 1, b))
    lanes.store(out[11], 0, lanes.where((a > number) & (a != b), 1, 0))
    lanes.store(out[12], 0, lanes.full(0) + (a >= b) + (a == b))
    lanes.store(out[13], 0, lanes.maximum(a, b))
    lanes.store(out[14], 0, lanes.minimum(a, number))
    lanes.store(out[15], 0, lanes.gather(fields.table, a & 63))
    lanes.store(out[16], 0, lanes.numbers(a) + lanes.full(number))
    lanes.store(out[17], 3, lanes.whole(fields.short) + lanes.numbers(lanes.whole(fields.short)))
    lanes.store(out[18], 0, lanes.dot_halves(a, b))
    lanes.store(out[19], 0, lanes.dot_halves(a, number))
    small, other = lanes.narrow(a) >> 9, lanes.narrow(b) >> 9
    lanes.store(out[20], 0, lanes.maximum(small * other, lanes.narrow(number)))
    lanes.store(out[21], 0, lanes.where(a < b, small, 5) + b)
    lanes.store(out[22], 0, lanes.widen(small) << 20)
    lanes.store(out[23], 0, lanes.pick(a, b & 15))
    lanes.store(
        out[24], 0, lanes.scaled(a & lanes.HIGHEST, number & 0xFFFFF, b >> 8 & 0xFFFFF | 1, a)
    )
    lanes.store(fields.halves, 0, a)
    lanes.store(out[25], 0, lanes.whole(fields.halves) + lanes.total(small))
    lanes.store_all(fields.stacked, (b, a))
    copy_into(fields.short, fields.copied)
    spare = lanes.scratch(WIDTH)
    lanes.store(spare, 0, b)
    set_bits = lanes.bits(a > b) | 1 << (number & 15)
    scalars[0], scalars[1] = lanes.total(a >> 8), spare[number & 15]
    scalars[2], scalars[3] = lanes.largest(a), lanes.smallest(a)
    scalars[4], scalars[5], scalars[6] = lanes.bits(a), set_bits, lanes.count_bits(set_bits)
    scalars[7] = lanes.lowest_bit(set_bits << 40)
    scalars[8] = lanes.nth_bit(set_bits, number % lanes.count_bits(set_bits))


@functools.cache
def compiled():
    arguments = (FIELDS, array_of(Int), np.int64, array_of(Int, 2), array_of(np.int64))
    return Compiled(
        every_function,
        arguments,
        name="lanes",
        version=fingerprint(every_function) + sources_of("codex_sim.jit"),
    ).call


@given(st.lists(NUMBERS, min_size=67, max_size=67), NUMBERS)
def test_compiled_lanes_mean_what_their_bodies_say(values, number):
    values, results = np.array(values, Int), []
    for function in every_function, compiled():
        fields = blank(FIELDS)
        fields.short, fields.table = values[:8], values
        out, scalars = np.zeros((ROWS, WIDTH), Int), np.zeros(ROWS, np.int64)
        function(fields, values, number, out, scalars)
        results.append([part.tolist() for part in (out, scalars, fields.copied, fields.stacked)])
    assert results[0] == results[1]
