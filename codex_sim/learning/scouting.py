"""How the scouts learn to guess which of a decision's actions the large network will prefer."""

from collections.abc import Sequence

import numpy as np

from codex_sim.engine.network import HALF_BITS, LARGEST_WEIGHT, MOST_OFFERS, WEIGHT_BITS
from codex_sim.engine.records import Array
from codex_sim.engine.scout import LARGEST_UNIT, NUMBERS, ROWS, UNITS
from codex_sim.jit import array_of, vectorised
from codex_sim.learning.lessons import GLIMPSE, Lessons

_SCALE = 1 << WEIGHT_BITS
_LIMIT, _LARGEST = np.float32(LARGEST_WEIGHT / _SCALE), np.float32(LARGEST_UNIT / _SCALE)
_ZERO, _ONE = np.float32(0), np.float32(1)
_CLOSE = np.float32(0.06)  # in log-odds: of two actions so far apart, the better counts for 73%
_BATCH = 64  # decisions of one scout
_MOMENTUM, _MEMORY, _FLOOR = np.float32(0.9), np.float32(0.995), np.float32(0.01)
_BIASES, _OUTPUTS = ROWS - 2, ROWS - 1
_WEIGHT, _MEAN, _SQUARE, _SLOPE = range(4)  # the planes of the table, as in `fitting`
_FASTER = 8  # than the large network


def fit_scouts(table: Array, glimpses: Array, rate: float) -> None:
    """Adam, on the cross entropy between the guesses and the ratings of each decision."""
    inputs = np.empty((MOST_OFFERS, 2 * NUMBERS), np.float32)
    units = np.empty((MOST_OFFERS, UNITS), np.float32)
    guesses, ratings = np.empty(MOST_OFFERS, np.float32), np.empty(MOST_OFFERS, np.float32)
    sums, seen, start = np.empty(UNITS, np.float32), np.zeros(table.shape[1], np.int64), 0
    while start < len(glimpses):
        count, which = 1, glimpses[start]["scout"]
        while start + count < len(glimpses) and not glimpses[start + count]["is_first"]:
            count += 1
        weights, slopes = table[_WEIGHT, which], table[_SLOPE, which]
        for index in range(count):
            for pair in range(NUMBERS):
                both = glimpses[start + index]["inputs"][pair]
                inputs[index, 2 * pair], inputs[index, 2 * pair + 1] = (
                    np.int16(both),
                    both >> HALF_BITS,
                )
            for unit in range(UNITS):
                sums[unit] = weights[_BIASES, unit]
            for row in range(2 * NUMBERS):
                amount = inputs[index, row]
                for unit in range(UNITS):
                    sums[unit] += amount * weights[row, unit]
            guess = _ZERO
            for unit in range(UNITS):
                units[index, unit] = min(max(sums[unit], _ZERO), _LARGEST)
                guess += units[index, unit] * weights[_OUTPUTS, unit]
            guesses[index], ratings[index] = guess, glimpses[start + index]["rating"]
        for shares in (guesses[:count], ratings[:count]):
            highest, total = shares.max(), _ZERO
            for index in range(count):
                shares[index] = np.exp(max(shares[index] - highest, -_ONE) / _CLOSE)
                total += shares[index]
            for index in range(count):
                shares[index] /= total
        for index in range(count):
            error = guesses[index] - ratings[index]
            for unit in range(UNITS):
                slopes[_OUTPUTS, unit] += error * units[index, unit]
                is_live = (units[index, unit] > _ZERO) & (units[index, unit] < _LARGEST)
                sums[unit] = error * weights[_OUTPUTS, unit] * np.float32(is_live) / _CLOSE
                slopes[_BIASES, unit] += sums[unit]
            for row in range(2 * NUMBERS):
                amount = inputs[index, row]
                for unit in range(UNITS):
                    slopes[row, unit] += amount * sums[unit]
        start, seen[which] = start + count, seen[which] + 1
        if seen[which] % _BATCH:
            continue
        means, squares = table[_MEAN, which], table[_SQUARE, which]
        for row in range(ROWS):
            step = np.float32(rate / 4 if row == _OUTPUTS else rate)
            for unit in range(UNITS):
                slope, slopes[row, unit] = slopes[row, unit] + np.float32(1e-10), _ZERO
                mean = slope + _MOMENTUM * (means[row, unit] - slope)
                square = squares[row, unit] * _MEMORY + (_ONE - _MEMORY) * slope * slope
                means[row, unit], squares[row, unit] = mean, square
                moved = weights[row, unit] - step * mean / (np.sqrt(square) + _FLOOR)
                weights[row, unit] = min(max(moved, -_LIMIT), _LIMIT)


class ScoutLearner:
    def __init__(self, weights: Array) -> None:
        self.table = np.zeros((_SLOPE + 1, *weights.shape), np.float32)
        self.table[_WEIGHT], self.table[_SQUARE] = weights / _SCALE, 1
        self._fit = vectorised(fit_scouts, array_of(np.float32, 4), array_of(GLIMPSE), np.float64)

    def weights(self) -> Array:
        """In whole numbers, as `master` plays with them."""
        return np.rint(self.table[_WEIGHT] * _SCALE).astype(np.int16)

    def learn(self, played: Sequence[Lessons], rate: float) -> None:
        self._fit(self.table, np.concatenate([each.glimpses for each in played]), _FASTER * rate)


def untrained_scouts(count: int, generator: np.random.Generator) -> Array:
    weights = generator.normal(0, 0.05, (count, ROWS, UNITS))
    weights[:, :NUMBERS] /= 4  # the shared numbers are the larger ones
    weights[:, _BIASES], weights[:, _OUTPUTS] = 0.5, np.resize([0.05, -0.05], UNITS)
    return weights * _SCALE
