"""The network: one hidden layer, in integers, for up to sixteen candidate actions."""

import math

import numpy as np

from codex_sim.kit import Array, Lanes, Record, kernel, lanes
from codex_sim.kit.lanes import WIDTH

INPUTS, HIDDEN = 64, 2 * WIDTH
LARGEST_INPUT = 127

# Fixed-point scales, as bits. With these limits no sum can overflow.
WEIGHT_BITS, HIDDEN_BITS, OUTPUT_BITS = 12, 8, 8
RATING_SCALE = 1 << HIDDEN_BITS + OUTPUT_BITS  # of a rating, which is a logit
LARGEST_WEIGHT, LARGEST_BIAS = 2**15 - 1, 2**24
LARGEST_HIDDEN, LARGEST_OUTPUT = 2**13 - 1, 2**11

PAIRS = INPUTS // 2
_HALF_BITS, _LOW_HALF = 16, 0xFFFF
_PAIR_SPACE = PAIRS * WIDTH

Hidden = tuple[Lanes, Lanes]  # a lane for each hidden unit


def in_pairs(weights: Array) -> Array:
    """A (HIDDEN, INPUTS) matrix with two weights to an integer. Runs store this form."""
    return (weights[:, 1::2] << _HALF_BITS | weights[:, ::2] & _LOW_HALF).astype(np.int32).ravel()


@kernel
def layers_of(bot: Record, which: int) -> tuple[Array, Array, Array]:
    """A network as `rate` takes it. Its weights are put pair by pair on first use."""
    if not bot.is_by_pair[which]:
        for at in range(HIDDEN * PAIRS):
            bot.by_pair[which, at] = bot.weights[which, at % HIDDEN * PAIRS + at // HIDDEN]
        bot.is_by_pair[which] = True
    return bot.by_pair[which], bot.biases[which], bot.outputs[which]


@kernel
def row(field: Array, index: int) -> Lanes:
    """One of the blocks of narrow lanes that a field holds in turn."""
    return lanes.narrow(lanes.load(field, index * WIDTH))


@kernel
def capped(values: Lanes) -> Lanes:
    """As the network sees them. A sum of such values fits narrow lanes, and caps to the same."""
    return lanes.minimum(values, LARGEST_INPUT)


@kernel
def _add(totals: Hidden, weights: Array, pair: int, both: int) -> Hidden:
    return (
        totals[0] + lanes.dot_halves(lanes.load(weights, pair * HIDDEN), both),
        totals[1] + lanes.dot_halves(lanes.load(weights, pair * HIDDEN + WIDTH), both),
    )


@kernel
def _output(totals: Lanes, outputs: Array, start: int) -> Lanes:
    hidden = lanes.minimum(lanes.maximum(totals >> WEIGHT_BITS - HIDDEN_BITS, 0), LARGEST_HIDDEN)
    return hidden * lanes.load(outputs, start)


@kernel
def _rating(totals: Hidden, outputs: Array) -> int:
    return lanes.total(_output(totals[0], outputs, 0) + _output(totals[1], outputs, WIDTH))


@kernel
def rate(layers: tuple[Array, Array, Array], inputs: Array, valid: int, ratings: Array) -> None:
    """Rate the lanes whose bit is set in `valid`. `inputs` holds the lanes of each input in turn.

    Many inputs are the same for all the candidates, and are summed only once.
    """
    weights, biases, outputs = layers
    pairs, order, count = lanes.scratch(_PAIR_SPACE), lanes.scratch(PAIRS), 0
    first = lanes.lowest_bit(valid)
    for pair in range(PAIRS):  # in `order`, those that vary come first
        low, high = row(inputs, 2 * pair), row(inputs, 2 * pair + 1)
        differs = low != inputs[2 * pair * WIDTH + first]
        differs |= high != inputs[(2 * pair + 1) * WIDTH + first]
        low, high = lanes.widen(capped(low)), lanes.widen(capped(high))
        lanes.store(pairs, pair * WIDTH, high << _HALF_BITS | low & _LOW_HALF)
        order[count] = order[PAIRS - 1 - pair + count] = pair
        count += lanes.bits(differs) & valid != 0
    shared = lanes.load(biases, 0), lanes.load(biases, WIDTH)
    for index in range(count, PAIRS):
        shared = _add(shared, weights, order[index], pairs[order[index] * WIDTH + first])
    while valid:  # two at a time, which share each load of the weights
        one = lanes.lowest_bit(valid)
        valid &= valid - 1
        other = lanes.lowest_bit(valid) if valid else one
        valid &= valid - 1
        ones = others = shared
        for index in range(count):
            pair = order[index]
            ones = _add(ones, weights, pair, pairs[pair * WIDTH + one])
            others = _add(others, weights, pair, pairs[pair * WIDTH + other])
        ratings[one], ratings[other] = _rating(ones, outputs), _rating(others, outputs)


@kernel
def chance_of(rating: float) -> float:
    return 0.5 + 0.5 * math.tanh(rating / (2 * RATING_SCALE))
