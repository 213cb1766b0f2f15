"""The network of `master`, in whole numbers, and how a game feeds it.

A position is a short list of facts. Each fact has a row of weights, and the first layer is the
sum of those rows, so a fact that does not hold costs nothing. A small second layer turns the sum
into a rating: the log-odds that the player does well.
"""

from typing import Any, TypeAlias

import numpy as np

from codex_sim.engine.random import next_key
from codex_sim.engine.records import NOTHING, Array, Int, Record, record, wide
from codex_sim.jit import kernel, lanes

CERTAIN = 1 << 10  # as `bot.chance`

HIDDEN, SECOND = 64, lanes.WIDTH
PAIRS = HIDDEN // 2  # two 16-bit weights share each integer
WEIGHT_BITS, RATING_BITS = 10, 12  # the fixed-point scales
LARGEST_WEIGHT = LARGEST_UNIT = (4 << WEIGHT_BITS) - 1  # so that the second layer cannot overflow
LARGEST_AMOUNT = 63
MOST_NOTED = 1023  # facts about one position; any more are dropped
MOST_OFFERS = 64  # that are listed for `search`
HALF_BITS = 16
ROW_MASK = (1 << HALF_BITS) - 1  # a fact is its row, with its amount in the upper half

SURE = 1 << RATING_BITS + 6  # as a bonus, it outweighs any rating
_ALWAYS = 0  # the row of a fact that always holds
TIE_BITS, _NOISE_BITS = 8, 10
_NO_MERIT = -(1 << 60)
_CHANCE_BITS, _CHANCE_STEPS = 7, 256  # a rating's lowest bits do not change its chance
_ODDS = np.exp(np.arange(-_CHANCE_STEPS, _CHANCE_STEPS + 1) / (1 << RATING_BITS - _CHANCE_BITS))
_CHANCES = np.rint(CERTAIN * _ODDS / (1 + _ODDS)).astype(Int)

Feature: TypeAlias = tuple[int, int, int, int]


class Features:
    """Hands out rows. `LEAD = features.add(21, 4)` is a fact with two parts, of 21 and 4 values."""

    def __init__(self) -> None:
        self.added: list[Feature] = []
        self.rows = _ALWAYS + 1

    def add(self, first: int = 1, second: int = 1, third: int = 1) -> Feature:
        """A new kind of fact, for `note` and `weigh`."""
        self.added.append((self.rows, first, second, third))
        self.rows += first * second * third
        return self.added[-1]


def mind_record(rows: int, **more: Any) -> np.dtype[Any]:
    return record(
        first=(Int, rows * PAIRS),
        second=(Int, PAIRS * SECOND),
        biases=(Int, SECOND),
        outputs=(Int, SECOND),
        shared=(Int, PAIRS),  # the sum of the facts that hold whatever the action
        shared_count=Int,
        noted=(Int, MOST_NOTED + 1),
        count=Int,
        barred=Int,  # one of the game's `restrictions`, counted from 1
        chooser=np.int64,  # the address of `master` itself, for those that build on it
        is_hasty=Int,  # in training and in rollouts: it lists its offers, and looks no further
        noise=Int,  # on each rating, in training, so that it tries other actions too
        offers=(Int, MOST_OFFERS),
        merits=(np.int64, MOST_OFFERS),  # ratings with their bonuses
        offer_count=Int,
        best_merit=np.int64,
        best_rating=Int,
        chosen_merit=np.int64,  # the best once noise is added
        chosen_rating=Int,
        chosen_action=Int,
        chosen_facts=(Int, MOST_NOTED + 1),  # kept only in training
        chosen_count=Int,
        **more,
    )


@kernel
def begin(bot: Record) -> None:
    mind = bot.mind
    mind.noted[0] = 1 << HALF_BITS | _ALWAYS
    mind.count, mind.shared_count, mind.offer_count = 1, 0, 0
    mind.chosen_action = NOTHING
    lanes.store(mind.shared, 0, lanes.whole(mind.shared) * 0)


@kernel
def weigh_row(bot: Record, row: int, amount: int) -> None:
    mind = bot.mind
    count = mind.count
    mind.noted[count] = max(min(amount, LARGEST_AMOUNT), -LARGEST_AMOUNT) << HALF_BITS | row
    mind.count = min(count + (amount != 0), MOST_NOTED)


@kernel
def note_row(bot: Record, row: int) -> None:
    weigh_row(bot, row, wide(1))


@kernel
def _row(feature: Feature, first: int, second: int, third: int) -> int:
    start, firsts, seconds, thirds = feature
    row = max(min(first, firsts - 1), 0) * seconds + max(min(second, seconds - 1), 0)
    return start + row * thirds + max(min(third, thirds - 1), 0)


@kernel
def weigh(
    bot: Record, feature: Feature, amount: int, first: int, second: int = 0, third: int = 0
) -> None:
    """Tell `master` a fact that holds `amount` times, up to 63 either way. See `note`."""
    weigh_row(bot, _row(feature, wide(first), wide(second), wide(third)), wide(amount))


@kernel
def note(bot: Record, feature: Feature, first: int, second: int = 0, third: int = 0) -> None:
    """Tell `master` a fact. A part beyond its range counts as the nearest value within it."""
    note_row(bot, _row(feature, wide(first), wide(second), wide(third)))


@kernel
def _summed(mind: Record) -> tuple[Any, Any]:
    low, high = lanes.load(mind.shared, 0), lanes.load(mind.shared, lanes.WIDTH)
    for index in range(mind.shared_count, mind.count):
        at, amount = (mind.noted[index] & ROW_MASK) * PAIRS, mind.noted[index] >> HALF_BITS
        low += lanes.load(mind.first, at) * amount
        high += lanes.load(mind.first, at + lanes.WIDTH) * amount
    return low, high


@kernel
def share(bot: Record) -> None:
    """The facts so far hold for every action, so they need not be told again."""
    low, high = _summed(bot.mind)
    lanes.store(bot.mind.shared, 0, low)
    lanes.store(bot.mind.shared, lanes.WIDTH, high)
    bot.mind.shared_count = bot.mind.count


@kernel
def forget(bot: Record) -> None:
    """Drop the facts told since the last `offer` or `share`."""
    bot.mind.count = bot.mind.shared_count


@kernel
def _clipped(pairs: Any) -> Any:
    lower = pairs << HALF_BITS >> HALF_BITS
    upper = pairs - lower >> HALF_BITS
    lower = lanes.minimum(lanes.maximum(lower, 0), LARGEST_UNIT)
    return lanes.minimum(lanes.maximum(upper, 0), LARGEST_UNIT) << HALF_BITS | lower


@kernel
def rate(mind: Record) -> int:
    low, high = _summed(mind)
    units = lanes.scratch(PAIRS)
    lanes.store(units, 0, _clipped(low))
    lanes.store(units, lanes.WIDTH, _clipped(high))
    even, odd = lanes.whole(mind.biases) << WEIGHT_BITS, lanes.full(0)
    for pair in range(0, PAIRS, 2):
        even += lanes.dot_halves(lanes.load(mind.second, pair * SECOND), units[pair])
        odd += lanes.dot_halves(lanes.load(mind.second, (pair + 1) * SECOND), units[pair + 1])
    second = lanes.minimum(lanes.maximum(even + odd >> WEIGHT_BITS, 0), LARGEST_UNIT)
    return lanes.total(second * lanes.whole(mind.outputs)) >> 2 * WEIGHT_BITS - RATING_BITS


@kernel
def offer(bot: Record, stream: Record, action: int, bonus: int = 0) -> int:
    """Rate an action by the facts told since the last `offer` or `share`, and return the rating.

    `master` takes the action whose rating plus bonus is highest. A bonus of SURE outweighs any.
    """
    mind, key = bot.mind, next_key(stream)
    rating, is_first = rate(mind), mind.offer_count == 0
    merit = rating + wide(bonus) << TIE_BITS | key & (1 << TIE_BITS) - 1
    if is_first or merit > mind.best_merit:
        mind.best_merit, mind.best_rating = merit, rating
    slot = min(mind.offer_count, MOST_OFFERS - 1)
    if mind.offer_count < MOST_OFFERS or merit > mind.merits[slot]:
        mind.offers[slot], mind.merits[slot], mind.offer_count = action, merit, slot + 1
    draw = key >> TIE_BITS & (1 << _NOISE_BITS) - 1
    merit += mind.noise * (draw**4 >> 4 * _NOISE_BITS - TIE_BITS)  # mostly little, sometimes all
    if is_first or merit > mind.chosen_merit:
        mind.chosen_merit, mind.chosen_rating, mind.chosen_action = merit, rating, action
        if mind.noise:
            for block in range(0, mind.count, lanes.WIDTH):
                lanes.store(mind.chosen_facts, block, lanes.load(mind.noted, block))
            mind.chosen_count = mind.count
    forget(bot)
    return rating


@kernel
def rating_of(bot: Record) -> int:
    """Of the facts told since the last `offer` or `share`, which are then dropped."""
    rating = rate(bot.mind)
    forget(bot)
    return rating


@kernel
def ask_master(setup: Record, state: Record, bot: Record, stream: Record) -> int:
    """The action of `master` in another position. It overwrites `bot.mind`'s facts and offers."""
    return lanes.call_kernel_at(bot.mind.chooser, (setup, state, bot, stream))


@kernel
def best_offers(mind: Record, out: Array, ratings: Array, most: int, reach: int) -> int:
    """List the best offers, down to `reach` below the first, each with how far below it is."""
    for count in range(min(most, mind.offer_count)):
        best = 0
        for index in range(mind.offer_count):
            best = index if mind.merits[index] > mind.merits[best] else best
        out[count], ratings[count] = (
            mind.offers[best],
            mind.merits[best] - mind.best_merit >> TIE_BITS,
        )
        mind.merits[best] = _NO_MERIT
        if count and ratings[count] < -reach:
            return count
    return min(most, mind.offer_count)


@kernel
def chance_of(rating: int) -> int:
    """Out of CERTAIN."""
    return _CHANCES[max(min(rating >> _CHANCE_BITS, _CHANCE_STEPS), -_CHANCE_STEPS) + _CHANCE_STEPS]
