"""The network in floating point, and how lessons change it: Adam, on the rows that they touch."""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np

from codex_sim.engine import network
from codex_sim.engine.network import HALF_BITS, HIDDEN, ROW_MASK, SECOND
from codex_sim.engine.records import Array, Int
from codex_sim.jit import array_of, vectorised
from codex_sim.learning.practice import Lessons

_SCALE = 1 << network.WEIGHT_BITS
_LIMIT = np.float32(network.LARGEST_WEIGHT / _SCALE)
_BATCH = 256
_ZERO, _ONE, _TINY = np.float32(0), np.float32(1), np.float32(1e-10)
_MOMENTUM, _MEMORY = np.float32(0.9), np.float32(0.995)

# All weights are rows of one table: a row for each fact, then one for each unit of the second
# layer, and a last one that holds that layer's biases and then its outputs.
_EXTRA_ROWS = SECOND + 1
_WEIGHT, _MEAN, _SQUARE = range(3)  # the planes of the table: a weight, and its gradient's moments


def fit(table: Array, sizes: Array, facts: Array, spans: Array, aims: Array, rate: float) -> float:
    """One pass over the lessons. Returns the mean squared error before each step.

    `sizes` follows each fact's usual amount, and a larger one takes smaller steps.
    """
    weights, means, squares = table[_WEIGHT], table[_MEAN], table[_SQUARE]
    rows = len(weights)
    layer, last = rows - _EXTRA_ROWS, rows - 1
    slopes, touched = np.zeros((rows, HIDDEN), np.float32), np.zeros(rows, np.bool_)
    units, back = np.empty(HIDDEN, np.float32), np.empty(HIDDEN, np.float32)
    second, squared = np.empty(SECOND, np.float32), 0.0
    for lesson in range(len(aims)):
        for unit in range(HIDDEN):
            units[unit] = back[unit] = 0
        for index in range(spans[lesson, 0], spans[lesson, 1]):
            row, amount = np.uint32(facts[index] & ROW_MASK), np.float32(facts[index] >> HALF_BITS)
            for unit in range(HIDDEN):
                units[unit] += amount * weights[row, unit]
        for unit in range(HIDDEN):
            units[unit] = min(max(units[unit], _ZERO), _LIMIT)
        rating = _ZERO
        for other in range(SECOND):
            total = weights[last, other]
            for unit in range(HIDDEN):
                total += units[unit] * weights[layer + other, unit]
            second[other] = min(max(total, _ZERO), _LIMIT)
            rating += second[other] * weights[last, SECOND + other]
        error = np.float32(1 / (1 + np.exp(-min(max(rating, -30), 30))) - aims[lesson])
        squared += error * error

        for other in range(SECOND):
            slopes[last, SECOND + other] += error * second[other]
            if 0 < second[other] < _LIMIT:
                slope = error * weights[last, SECOND + other]
                slopes[last, other] += slope
                for unit in range(HIDDEN):
                    slopes[layer + other, unit] += slope * units[unit]
                    back[unit] += slope * weights[layer + other, unit]
        for unit in range(HIDDEN):
            back[unit] = back[unit] if (units[unit] > 0) & (units[unit] < _LIMIT) else _ZERO
        for index in range(spans[lesson, 0], spans[lesson, 1]):
            row, amount = np.uint32(facts[index] & ROW_MASK), np.float32(facts[index] >> HALF_BITS)
            touched[row] = True
            sizes[row] = max(abs(amount), sizes[row] * _MEMORY)
            for unit in range(HIDDEN):
                slopes[row, unit] += amount * back[unit]

        if (lesson + 1) % _BATCH == 0:
            for changed in range(rows):
                if touched[changed] or changed >= layer:
                    touched[changed] = False
                    step = np.float32(rate / max(sizes[changed], _ONE))
                    for unit in range(HIDDEN):
                        slope, slopes[changed, unit] = slopes[changed, unit] + _TINY, _ZERO
                        mean = slope + _MOMENTUM * (means[changed, unit] - slope)
                        square = squares[changed, unit] * _MEMORY + (_ONE - _MEMORY) * slope * slope
                        means[changed, unit], squares[changed, unit] = mean, square
                        moved = weights[changed, unit] - step * mean / (np.sqrt(square) + _FLOOR)
                        weights[changed, unit] = min(max(moved, -_LIMIT), _LIMIT)
    return squared / max(len(aims), 1)


_FLOOR = np.float32(0.003)  # under a gradient's size, so that a rare fact takes no wild steps


class Learner:
    def __init__(self, table: Array, sizes: Array, inputs: Array) -> None:
        self.table, self.sizes, self.inputs = table, sizes, inputs
        floats, spans = array_of(np.float32), array_of(Int, 2)
        self._fit = vectorised(
            fit, array_of(np.float32, 3), floats, array_of(Int), spans, floats, np.float64
        )

    @classmethod
    def untrained(cls, rows: int, inputs: Array, generator: np.random.Generator) -> Self:
        """Facts start with no weight, so that one which never comes up does no harm."""
        table = np.zeros((3, rows + _EXTRA_ROWS, HIDDEN), np.float32)
        table[_WEIGHT, 0] = generator.uniform(0.1, 0.8, HIDDEN)
        layer = generator.normal(0, 0.15, (SECOND, HIDDEN))
        table[_WEIGHT, rows:-1], table[_WEIGHT, -1, :SECOND] = (
            layer,
            0.5 - layer @ table[_WEIGHT, 0],
        )
        table[_WEIGHT, -1, SECOND : 2 * SECOND] = np.resize([0.3, -0.3], SECOND)
        return cls(table, np.ones(rows + _EXTRA_ROWS, np.float32), inputs)

    @classmethod
    def of(cls, arrays: Mapping[str, Array]) -> Self:
        last = np.concatenate([arrays["biases"], arrays["outputs"], np.zeros(HIDDEN - 2 * SECOND)])
        weights = np.vstack([arrays["first"], arrays["second"].T, last]) / _SCALE
        table = np.array([weights, weights * 0, weights * 0 + 0.01], np.float32)
        return cls(table, np.ones(len(weights), np.float32), arrays["inputs"])

    def arrays(self) -> dict[str, Array]:
        """In whole numbers, as `master` plays with them."""
        whole = np.rint(self.table[_WEIGHT] * _SCALE).astype(np.int16)
        return {
            "first": whole[:-_EXTRA_ROWS],
            "second": whole[-_EXTRA_ROWS:-1].T,
            "biases": whole[-1, :SECOND],
            "outputs": whole[-1, SECOND : 2 * SECOND],
            "inputs": self.inputs,
        }

    def learn(
        self, played: Sequence[Lessons], rate: float, generator: np.random.Generator
    ) -> float:
        """Learn these lessons in a random order. Returns the mean squared error."""
        facts = np.concatenate([each.facts for each in played])
        offsets = np.cumsum([0, *(len(each.facts) for each in played)])
        spans = np.concatenate(
            [
                np.column_stack([each.lessons["start"], each.lessons["stop"]]) + offset
                for each, offset in zip(played, offsets, strict=False)
            ]
        )
        aims = np.concatenate([each.lessons["aim"] for each in played])
        order = generator.permutation(len(aims))
        spans = spans[order].astype(Int)
        return float(self._fit(self.table, self.sizes, facts, spans, aims[order], rate))
