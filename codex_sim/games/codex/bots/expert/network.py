"""The network: one hidden layer, in integers, for sixteen candidate actions at once."""

import math

import numpy as np

from codex_sim.kit import Array, Lanes, kernel, lanes

INPUTS, HIDDEN = 64, 32
LARGEST_INPUT = 127

# Fixed-point scales, as bits. With these limits no sum can overflow.
WEIGHT_BITS, HIDDEN_BITS, OUTPUT_BITS = 12, 8, 8
RATING_SCALE = 1 << HIDDEN_BITS + OUTPUT_BITS  # of a rating, which is a logit
LARGEST_WEIGHT, LARGEST_BIAS = 2**15 - 1, 2**24
LARGEST_HIDDEN, LARGEST_OUTPUT = 2**13 - 1, 2**11

PAIRS = INPUTS // 2
_HALF_BITS, _LOW_HALF = 16, 0xFFFF
_GROUP = 8  # hidden units summed side by side, so that none waits for its last addition
_PAIR_SPACE, _GROUP_SPACE = PAIRS * lanes.WIDTH, _GROUP * lanes.WIDTH


def in_pairs(weights: Array) -> Array:
    """A (HIDDEN, INPUTS) matrix as `rate` takes it: two weights to an integer."""
    return (weights[:, 1::2] << _HALF_BITS | weights[:, ::2] & _LOW_HALF).astype(np.int32).ravel()


@kernel
def rate(weights: Array, biases: Array, outputs: Array, inputs: Array) -> Lanes:
    """`inputs` holds the lanes of each input in turn."""
    pairs = lanes.scratch(_PAIR_SPACE)
    for pair in range(PAIRS):
        low = lanes.minimum(lanes.load(inputs, 2 * pair * lanes.WIDTH), LARGEST_INPUT)
        high = lanes.minimum(lanes.load(inputs, (2 * pair + 1) * lanes.WIDTH), LARGEST_INPUT)
        lanes.store(pairs, pair * lanes.WIDTH, high << _HALF_BITS | low & _LOW_HALF)
    rating, totals = lanes.full(0), lanes.scratch(_GROUP_SPACE)
    for first in range(0, HIDDEN, _GROUP):
        for unit in range(_GROUP):
            lanes.store(totals, unit * lanes.WIDTH, lanes.full(biases[first + unit]))
        for pair in range(PAIRS):
            both = lanes.load(pairs, pair * lanes.WIDTH)
            for unit in range(_GROUP):
                added = lanes.dot_halves(both, weights[(first + unit) * PAIRS + pair])
                lanes.store(
                    totals, unit * lanes.WIDTH, lanes.load(totals, unit * lanes.WIDTH) + added
                )
        for unit in range(_GROUP):
            total = lanes.load(totals, unit * lanes.WIDTH) >> WEIGHT_BITS - HIDDEN_BITS
            rating += lanes.minimum(lanes.maximum(total, 0), LARGEST_HIDDEN) * outputs[first + unit]
    return rating


@kernel
def chance_of(rating: float) -> float:
    return 0.5 + 0.5 * math.tanh(rating / (2 * RATING_SCALE))
