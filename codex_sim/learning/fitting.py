"""The network in floating point, and how lessons change it: Adam, on the rows that they touch."""

from collections.abc import Mapping, Sequence

import numpy as np

from codex_sim.engine import network
from codex_sim.engine.network import HALF_BITS, HIDDEN, ROW_MASK, SECOND
from codex_sim.engine.records import Array, Int, blanks
from codex_sim.jit import array_of, vectorised
from codex_sim.jit.lanes import add_row
from codex_sim.learning.lessons import Lessons
from codex_sim.learning.scouting import ScoutLearner

_SCALE = 1 << network.WEIGHT_BITS
_LIMIT = np.float32(network.LARGEST_WEIGHT / _SCALE)
_BATCH, _BETWEEN_SHARING = 512, 1024  # lessons
_GAP_WEIGHT = np.float32(50)  # of an error in the gap between two actions, against one in a chance
_OWN_SHARE = np.float32(0.5)  # of a step, for a fact whose groups take theirs too
_ZERO, _ONE, _TINY = np.float32(0), np.float32(1), np.float32(1e-10)
_MOMENTUM, _MEMORY = np.float32(0.8), np.float32(0.995)
_FLOOR = np.float32(0.01)  # under a gradient's size, so that a rare fact takes no wild steps

# All weights are rows of one table: a row for each fact, one for each group of like facts, one
# for each unit of the second layer, and a last one with that layer's biases and then its outputs.
# A group's row holds no weight, only its latest step, which all of its facts take too.
_EXTRA_ROWS = SECOND + 1
_WEIGHT, _MEAN, _SQUARE, _SLOPE = range(4)  # its planes: a weight, and its gradient with moments
_GROUPS_A_FACT, _NO_GROUP = 4, -1


def groups_of(features: Sequence[network.Feature], rows: int) -> Array:
    """Each fact's groups: those that differ from it in one part, and all of its kind.

    What is learnt of one then carries over to the others, which saves most of the games.
    """
    groups, count = np.full((rows, _GROUPS_A_FACT), _NO_GROUP, Int), rows
    for start, *sizes in features:
        parts = [axis for axis, size in enumerate(sizes) if size > 1]
        for column, ignored in enumerate(
            dict.fromkeys([*((axis,) for axis in parts), tuple(parts)])
        ):
            shape = [1 if axis in ignored else size for axis, size in enumerate(sizes)]
            numbers = np.broadcast_to(np.arange(np.prod(shape)).reshape(shape), sizes).ravel()
            groups[start : start + len(numbers), column] = count + numbers
            count += numbers.max() + 1
    return groups


def fit(
    table: Array, sizes: Array, groups: Array, facts: Array, spans: Array, aims: Array, rate: float
) -> None:
    """One pass over the lessons. `sizes` follows each fact's amounts: large ones step less."""
    weights, means, squares, slopes = table[_WEIGHT], table[_MEAN], table[_SQUARE], table[_SLOPE]
    rows = len(weights)
    layer, last = rows - _EXTRA_ROWS, rows - 1
    touched, seconds = np.zeros(rows, np.bool_), np.empty((2, SECOND), np.float32)
    units, back = np.empty((2, HIDDEN), np.float32), np.empty((1, HIDDEN), np.float32)
    errors = np.empty(2, np.float32)
    for lesson in range(len(aims)):
        sides = 1 + (spans[lesson, 2] > spans[lesson, 1])  # the action taken, and maybe another
        for side in range(sides):
            for unit in range(HIDDEN):
                units[side, unit] = 0
            for fact in facts[spans[lesson, side] : spans[lesson, side + 1]]:
                add_row(units, side, weights, fact & ROW_MASK, fact >> HALF_BITS)
            for unit in range(HIDDEN):
                units[side, unit] = min(max(units[side, unit], _ZERO), _LIMIT)
            rating = _ZERO
            for other in range(SECOND):
                total = weights[last, other]
                for unit in range(HIDDEN):
                    total += units[side, unit] * weights[layer + other, unit]
                seconds[side, other] = min(max(total, _ZERO), _LIMIT)
                rating += seconds[side, other] * weights[last, SECOND + other]
            chance = 1 / (1 + np.exp(min(max(-float(rating), -30.0), 30.0)))
            errors[side] = chance - aims[lesson, 0]
        if sides == 2:
            errors[1] = _GAP_WEIGHT * (errors[1] - errors[0] - aims[lesson, 1])
            errors[0] -= errors[1]

        for side in range(sides):
            error, second = errors[side], seconds[side]
            for unit in range(HIDDEN):
                back[0, unit] = 0
            for other in range(SECOND):
                slopes[last, SECOND + other] += error * second[other]
                slope = error * weights[last, SECOND + other] * (_ZERO < second[other] < _LIMIT)
                slopes[last, other] += slope
                add_row(slopes, layer + other, units, side, slope)
                add_row(back, 0, weights, layer + other, slope)
            for unit in range(HIDDEN):
                is_live = (units[side, unit] > _ZERO) & (units[side, unit] < _LIMIT)
                back[0, unit] *= np.float32(is_live)
            for fact in facts[spans[lesson, side] : spans[lesson, side + 1]]:
                row, amount = np.uint32(fact & ROW_MASK), np.float32(fact >> HALF_BITS)
                touched[row], sizes[row] = True, max(abs(amount), sizes[row])
                add_row(slopes, row, back, 0, amount)
        if (lesson + 1) % _BATCH:
            continue

        for changed in range(rows):
            if not touched[changed] and changed < layer:
                continue
            touched[changed] = False
            step = np.float32(rate / np.sqrt(sizes[changed] * max(sizes[changed] / 4, 1)))
            if changed < len(groups) and groups[changed, 0] != _NO_GROUP:
                step *= _OWN_SHARE
                for group in groups[changed]:
                    if group != _NO_GROUP:
                        touched[group], sizes[group] = True, max(sizes[changed], sizes[group])
                        add_row(slopes, group, slopes, changed, _ONE)
            sizes[changed] = max(sizes[changed] * _MEMORY, _ONE)
            for unit in range(HIDDEN):
                slope, slopes[changed, unit] = slopes[changed, unit] + _TINY, _ZERO
                mean = slope + _MOMENTUM * (means[changed, unit] - slope)
                square = squares[changed, unit] * _MEMORY + (_ONE - _MEMORY) * slope * slope
                means[changed, unit], squares[changed, unit] = mean, square
                moved = weights[changed, unit] - step * mean / (np.sqrt(square) + _FLOOR)
                weights[changed, unit] = min(max(moved, -_LIMIT), _LIMIT)
        if (lesson + 1) % _BETWEEN_SHARING == 0:
            for changed in range(len(groups)):
                for group in groups[changed]:
                    if group != _NO_GROUP:
                        add_row(weights, changed, weights, group, _ONE)
            for group in range(len(groups), layer):
                add_row(weights, group, weights, group, -_ONE)


class Learner:
    def __init__(self, arrays: Mapping[str, Array], groups: Array) -> None:
        last = np.concatenate([arrays["biases"], arrays["outputs"], np.zeros(HIDDEN - 2 * SECOND)])
        steps = np.zeros((max(groups.max() + 1 - len(groups), 0), HIDDEN))
        weights = np.vstack([arrays["first"], steps, arrays["second"].T, last]) / _SCALE
        planes = blanks(np.dtype((np.float32, (len(weights), HIDDEN))), _SLOPE + 1)
        self.table = planes.reshape(_SLOPE + 1, -1, HIDDEN)
        self.table[_WEIGHT], self.table[_SQUARE] = weights, _FLOOR
        self.sizes, self.groups = np.ones(len(weights), np.float32), groups
        self.scouts = ScoutLearner(arrays["scouts"]) if "scouts" in arrays else None
        floats, pairs = array_of(np.float32), array_of(Int, 2)
        self._fit = vectorised(
            fit,
            array_of(np.float32, 3),
            floats,
            pairs,
            array_of(Int),
            pairs,
            array_of(np.float32, 2),
            np.float64,
        )

    def tables(self) -> dict[str, Array]:
        scouts = {"scouts": self.scouts.table} if self.scouts else {}
        return {"table": self.table, "sizes": self.sizes, **scouts}

    def arrays(self) -> dict[str, Array]:
        """In whole numbers, as `master` plays with them."""
        whole = np.rint(self.table[_WEIGHT].clip(-_LIMIT, _LIMIT) * _SCALE).astype(np.int16)
        return {
            "first": whole[: len(self.groups)],
            "second": whole[-_EXTRA_ROWS:-1].T,
            "biases": whole[-1, :SECOND],
            "outputs": whole[-1, SECOND : 2 * SECOND],
            "inputs": np.zeros(0, np.uint8),
            **({"scouts": self.scouts.weights()} if self.scouts else {}),
        }

    def learn(self, played: Sequence[Lessons], rate: float, generator: np.random.Generator) -> None:
        """Learn these lessons in a random order."""
        facts = np.concatenate([each.facts for each in played])
        offsets = np.cumsum([0, *(len(each.facts) for each in played)])
        spans = np.concatenate(
            [
                np.column_stack([each.lessons[end] for end in ("start", "stop", "other_stop")])
                + offset
                for each, offset in zip(played, offsets, strict=False)
            ]
        )
        aims = np.concatenate(
            [np.column_stack([p.lessons["aim"], p.lessons["gap"]]) for p in played]
        )
        order = generator.permutation(len(aims))
        spans = spans[order].astype(Int)
        self._fit(self.table, self.sizes, self.groups, facts, spans, aims[order], rate)
        if self.scouts:
            self.scouts.learn(played, rate)


def untrained(rows: int, generator: np.random.Generator) -> dict[str, Array]:
    """Facts start with no weight, so that one which never comes up does no harm."""
    first, second = np.zeros((rows, HIDDEN)), generator.normal(0, 0.15, (HIDDEN, SECOND))
    first[0] = generator.uniform(0.1, 0.8, HIDDEN)
    arrays = {"first": first, "second": second, "biases": 0.5 - first[0] @ second}
    arrays["outputs"] = np.resize([0.3, -0.3], SECOND)
    return {name: values * _SCALE for name, values in arrays.items()}
