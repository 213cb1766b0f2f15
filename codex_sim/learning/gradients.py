"""How a policy learns from its games: clipped policy gradients, with a pull towards trying all.

That pull is what lets self-play settle on a mixed strategy, where plain gradients would circle. A
critic on the same first layer guesses each result, so that a choice is judged against what was to
be expected. Several threads change one table of weights at once, without a lock.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from codex_sim.engine import network
from codex_sim.engine import weights as stored_weights
from codex_sim.engine.named_facts import ROWS
from codex_sim.engine.network import HALF_BITS, HIDDEN, ROW_MASK, SECOND
from codex_sim.engine.policy import KEPT
from codex_sim.engine.records import Array, Int, Record, blanks
from codex_sim.jit import array_of, kernel, vectorised
from codex_sim.jit.lanes import add_row
from codex_sim.learning.self_play import DECISION

_SCALE = 1 << network.WEIGHT_BITS
_LIMIT = np.float32(network.LARGEST_WEIGHT / _SCALE)
_ZERO, _ONE, _TINY = np.float32(0), np.float32(1), np.float32(1e-12)
_MOMENTUM, _MEMORY, _FLOOR = np.float32(0.8), np.float32(0.995), np.float32(0.05)
_BATCH = 256
_CLIP = 0.3  # how far the chance of an option may move within one spell
_GIVEN_UP = 3e-4  # a chance that is pushed no lower
_FORESIGHT = 0.85  # how much of a decision's aim comes from beyond the seat's next one
_CRITIC = np.float32(2)  # the weight of its error, beside the policy's
_RESTRAINT = np.float32(0.002)  # on a unit's sum far from where it counts, which might overflow
_FIRST_SPREAD = 0.04  # of a fact's weights when it is first met

# After a row for each fact come two heads, the policy's and the critic's. Each has a row for each
# unit of its second layer, and one with that layer's biases, its outputs and a last bias.
_HEAD = SECOND + 1
_WEIGHT, _MEAN, _SQUARE = range(3)


@kernel
def _summed(weights: Array, facts: Array, start: int, stop: int, sums: Array, row: int) -> None:
    for at in range(start, stop):
        add_row(sums, row, weights, facts[at] & ROW_MASK, facts[at] >> HALF_BITS)


def fit(
    table: Array, sizes: Array, slopes: Array, decisions: Array, facts: Array, results: Array,
    order: Array, rate: float, pull: float, spread: float,
) -> float:  # fmt: skip
    """One pass. `spread` is the usual size of a surprise, and it gives that of these decisions."""
    weights, means, squares, rows = table[_WEIGHT], table[_MEAN], table[_SQUARE], table.shape[1]
    policy, critic = rows - 2 * _HEAD, rows - _HEAD
    sums, units = np.zeros((KEPT + 1, HIDDEN), np.float32), np.zeros((KEPT + 1, HIDDEN), np.float32)
    seconds, outputs = np.zeros((KEPT + 1, SECOND), np.float32), np.zeros(KEPT + 1, np.float32)
    back, errors = np.zeros((2, HIDDEN), np.float32), np.zeros(KEPT + 1, np.float32)
    guesses, aims = np.zeros(len(order), np.float32), np.zeros(len(order), np.float32)
    is_touched, touched, count = np.zeros(rows, np.bool_), np.zeros(rows, np.int32), 0
    surprise = 0.0
    # The first round of this loop only guesses, from the last decision back. The second learns.
    for turn in range(2 * len(order)):
        learns = turn >= len(order)
        index = order[turn - len(order)] if learns else len(order) - 1 - turn
        noted = decisions[index]
        options = noted.options if learns else 0
        for unit in range(HIDDEN):
            sums[0, unit] = 0
        _summed(weights, facts, noted.start, noted.bounds[0], sums, 0)
        for side in range(options + 1):  # the critic, and then each option
            head = policy if side else critic
            if side:
                for unit in range(HIDDEN):
                    sums[side, unit] = sums[0, unit]
                _summed(weights, facts, noted.bounds[side - 1], noted.bounds[side], sums, side)
            for unit in range(HIDDEN):
                units[side, unit] = min(max(sums[side, unit], _ZERO), _LIMIT)
            output = weights[head + SECOND, 2 * SECOND]
            for other in range(SECOND):
                total = weights[head + SECOND, other]
                for unit in range(HIDDEN):
                    total += units[side, unit] * weights[head + other, unit]
                seconds[side, other] = min(max(total, _ZERO), _LIMIT)
                output += seconds[side, other] * weights[head + SECOND, SECOND + other]
            outputs[side] = output
        if not learns:
            guesses[index], aims[index], then = outputs[0], results[index], noted.following
            if then >= 0:
                foresight = _FORESIGHT if decisions[then].chance else 0
                aims[index] = guesses[then] + foresight * (aims[then] - guesses[then])
            surprise += (aims[index] - guesses[index]) ** 2
            continue

        best, odds, entropy = outputs[1], _ZERO, _ZERO
        for side in range(2, options + 1):
            best = max(best, outputs[side])
        for side in range(1, options + 1):
            errors[side] = np.exp(max(outputs[side] - best, np.float32(-30)))
            odds += errors[side]
        best += np.log(odds)
        for side in range(1, options + 1):
            errors[side] /= odds
            entropy -= errors[side] * (outputs[side] - best)
        gain, now = (aims[index] - guesses[index]) / spread, errors[noted.chosen + 1]
        # A forced option counts in full, or one that it has given up would take ages to come back.
        ratio = now / noted.chance if noted.chance else _ONE
        if ratio > 1 + _CLIP if gain > 0 else ratio < 1 - _CLIP or now < _GIVEN_UP:
            gain = 0.0
        for side in range(1, options + 1):
            chance, is_chosen = errors[side], side == noted.chosen + 1
            errors[side] = gain * min(ratio, 2) * (chance - is_chosen)
            errors[side] += pull * chance * (outputs[side] - best + entropy)
            errors[side] += pull * (chance - 1 / options) / 50  # so that none is ruled out for good
            # Only their gaps count, so all ratings could drift until no unit can move them.
            errors[side] += _RESTRAINT * chance * best
        errors[0] = _CRITIC * (outputs[0] - aims[index]) * (noted.chance > 0)

        for unit in range(HIDDEN):
            back[0, unit] = 0
        for side in range(options, -1, -1):
            head, error = policy if side else critic, errors[side]
            if side and abs(error) < 1e-3 * pull:
                continue
            for unit in range(HIDDEN):
                back[1, unit] = 0
            slopes[head + SECOND, 2 * SECOND] += error * (side == 0)
            for other in range(SECOND):
                second = seconds[side, other]
                if second > _ZERO:
                    slope = error * weights[head + SECOND, SECOND + other]
                    slope = slope if second < _LIMIT else max(slope, _ZERO)  # it may come back
                    slopes[head + SECOND, other] += slope
                    add_row(slopes, head + other, units, side, slope)
                    add_row(back, 1, weights, head + other, slope)
                slopes[head + SECOND, SECOND + other] += error * second
            for unit in range(HIDDEN):
                total = sums[side, unit]
                beyond = total - min(max(total, np.float32(-2)), np.float32(5))
                back[1, unit] *= np.float32((total > _ZERO) & (total < _LIMIT))
                back[1, unit] += _RESTRAINT * beyond
                back[0, unit] += back[1, unit]
            # The shared facts come last, and take the slopes of all sides.
            first = noted.bounds[side - 1] if side else noted.start
            for at in range(first, noted.bounds[side]):
                row, amount = facts[at] & ROW_MASK, np.float32(facts[at] >> HALF_BITS)
                if not is_touched[row]:
                    is_touched[row], touched[count], count = True, row, count + 1
                if abs(amount) > sizes[row]:
                    sizes[row] = abs(amount)
                add_row(slopes, row, back, min(side, 1), amount)
        if (turn + 1 - len(order)) % _BATCH and turn + 1 < 2 * len(order):
            continue

        for place in range(count + 2 * _HEAD):
            row = touched[place] if place < count else policy + place - count
            is_touched[row], step = False, np.float32(rate / max(sizes[row], 1) ** 0.8)
            if squares[row, 0] == 0 and place < count:
                for unit in range(HIDDEN):
                    weights[row, unit] += np.random.normal(0, _FIRST_SPREAD) / sizes[row]
                    squares[row, unit] = slopes[row, unit] ** 2
            for unit in range(HIDDEN):
                slope, slopes[row, unit] = slopes[row, unit] + _TINY, _ZERO
                mean = slope + _MOMENTUM * (means[row, unit] - slope)
                square = squares[row, unit] * _MEMORY + (_ONE - _MEMORY) * slope * slope + _TINY
                means[row, unit], squares[row, unit] = mean, square
                moved = weights[row, unit] - step * mean / (np.sqrt(square) + _FLOOR)
                weights[row, unit] = min(max(moved, -_LIMIT), _LIMIT)
        count = 0
    return np.sqrt(surprise / max(len(order), 1))


def install(table: Array, sizes: Array, first: Array) -> None:
    """Write the rows that are in use into a bot's first layer, as `weights.install` would."""
    for row in range(len(first) // network.PAIRS):
        if sizes[row]:
            for pair in range(network.PAIRS):
                low, high = table[_WEIGHT, row, 2 * pair], table[_WEIGHT, row, 2 * pair + 1]
                packed = (np.int32(np.rint(high * _SCALE)) << HALF_BITS) + np.int32(
                    np.rint(low * _SCALE)
                )
                first[row * network.PAIRS + pair] = packed


class PolicyLearner:
    def __init__(self, fields: bytes, reach: int, generator: np.random.Generator) -> None:
        """`fields` are the words that it reads of a state, in a game that names no facts."""
        self._reach = np.array([reach])
        self.fields, rows = np.frombuffer(fields, np.uint8), ROWS
        self.rows, self._sum, self._summed = rows, np.float32(0), 0
        planes = blanks(np.dtype((np.float32, (rows + 2 * _HEAD, HIDDEN))), 3)
        self.table, self.sizes = (
            planes.reshape(3, -1, HIDDEN),
            np.zeros(rows + 2 * _HEAD, np.float32),
        )
        weights = self.table[_WEIGHT]
        weights[0], self.sizes[0] = generator.uniform(0, 0.6, HIDDEN), 1
        for head, size in ((rows, 0.3), (rows + _HEAD, 0.1)):
            weights[head : head + SECOND] = generator.normal(0, 0.15, (SECOND, HIDDEN))
            weights[head + SECOND, :SECOND] = 0.5 - weights[head : head + SECOND] @ weights[0]
            weights[head + SECOND, SECOND : 2 * SECOND] = np.resize([size, -size], SECOND)
        self.table[_SQUARE, rows:] = 1
        floats, table, number = array_of(np.float32), array_of(np.float32, 3), np.float64
        given = (
            array_of(DECISION),
            array_of(Int),
            floats,
            array_of(np.int64),
            number,
            number,
            number,
        )
        self.fit = vectorised(fit, table, floats, array_of(np.float32, 2), *given)
        self._install = vectorised(install, table, floats, array_of(Int))

    def take_over(self, arrays: Mapping[str, Array], critic: Sequence[Sequence[float]]) -> None:
        """Go on from a weights file, whose rows still mean what they did."""
        weights, policy = self.table[_WEIGHT], self.rows
        weights[:policy], weights[policy + _HEAD :] = arrays["first"] / _SCALE, critic
        weights[policy : policy + SECOND] = arrays["second"].T / _SCALE
        last = np.concatenate([arrays["biases"], arrays["outputs"]])
        weights[policy + SECOND, : len(last)] = last / _SCALE
        is_used = arrays["first"].any(axis=1)
        self.sizes[:policy], self.table[_SQUARE, :policy][is_used] = is_used, 1

    def tables(self) -> dict[str, Array]:
        return {"table": self.table, "sizes": self.sizes}

    def critic(self) -> list[list[float]]:
        return list(self.table[_WEIGHT, self.rows + _HEAD :].astype(float).round(4).tolist())

    def remember(self) -> None:
        self._sum, self._summed = self._sum + self.table[_WEIGHT], self._summed + 1

    def settle(self) -> None:
        """Take the mean of the remembered weights, since play circles around a mixed strategy."""
        if self._summed:
            self.table[_WEIGHT] = self._sum / self._summed

    def new_slopes(self) -> Array:
        """Each thread needs its own."""
        return blanks(np.dtype((np.float32, HIDDEN)), self.table.shape[1])

    def _policy_head(self) -> dict[str, Array]:
        head = np.rint(self.table[_WEIGHT, self.rows : self.rows + _HEAD] * _SCALE).astype(np.int16)
        last = {"biases": head[SECOND, :SECOND], "outputs": head[SECOND, SECOND : 2 * SECOND]}
        own = {"inputs": self.fields[:0], "fields": self.fields, "reach": self._reach}
        return {"second": head[:SECOND].T, **last, **own}

    def arrays(self) -> dict[str, Array]:
        """In whole numbers, as `master` plays with them."""
        first = np.rint(self.table[_WEIGHT, : self.rows].clip(-_LIMIT, _LIMIT) * _SCALE)
        return {"first": first.astype(np.int16), **self._policy_head()}

    def teach(self, mind: Record) -> None:
        """Much faster than installing `arrays`."""
        stored_weights.install(mind, {"first": np.zeros((0, HIDDEN)), **self._policy_head()})
        self._install(self.table, self.sizes, mind["first"])
