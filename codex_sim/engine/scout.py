"""The scouts of `master`: tiny networks that guess at sixteen actions at once.

Describing a position to the large network is slow, so only the best guesses are described. A
scout reads NUMBERS small whole numbers for each action, and up to as many that a batch shares.
"""

from typing import Any

import numpy as np

from codex_sim.engine import network
from codex_sim.engine.network import HALF_BITS, MOST_OFFERS, ROW_MASK, WEIGHT_BITS
from codex_sim.engine.random import next_key
from codex_sim.engine.records import NOTHING, Array, Int, Record, record, wide
from codex_sim.jit import kernel, lanes
from codex_sim.jit.lanes import WIDTH, Lanes

NUMBERS, UNITS = 20, WIDTH
PAIRS = NUMBERS // 2  # two 16-bit numbers share each integer
# A scout's weights are rows of UNITS: one for each input, its biases, and its outputs.
ROWS = 2 * NUMBERS + 2
LARGEST_INPUT, LARGEST_UNIT, LARGEST_GUESS = 127, (16 << WEIGHT_BITS) - 1, 2**15 - 1
MOST_BATCHES = 256
# The effort: a few tries; more, for `search` and advice; and in training, some of those by chance.
QUICK, THOROUGH, CURIOUS = range(3)

# A key is a guess without its lowest bits, then bits of chance that settle ties, then a place.
_DROPPED_BITS, _SALT_BITS, _PLACE_BITS = 2, 5, 12
_GUESS_SHIFT = _SALT_BITS + _PLACE_BITS
_USED_UP = lanes.LOWEST
_BATCH_INPUTS = PAIRS * WIDTH
_JOTTED_FACTS = 1 << 13

_SCOUT = record(
    shared=(Int, PAIRS * UNITS),  # pair by pair
    own=(Int, UNITS * PAIRS),  # unit by unit
    biases=(Int, UNITS),
    outputs=(Int, UNITS),
)


def scouting_record(scouts: int) -> np.dtype[Any]:
    return record(
        is_trained=Int,  # whether the weights have scouts at all
        effort=Int,
        which=Int,
        batches=Int,
        latest=Int,  # the place of the action that was picked last, or NOTHING
        scouts=(_SCOUT, scouts),
        keys=(Int, MOST_BATCHES * WIDTH),
        actions=(Int, MOST_BATCHES * WIDTH),
        shared=(Int, MOST_BATCHES * PAIRS),
        own=(Int, MOST_BATCHES * _BATCH_INPUTS),
        # In training, for each offer: its place, its rating, and where its facts end.
        places=(Int, MOST_OFFERS),
        ratings=(Int, MOST_OFFERS),
        ends=(Int, MOST_OFFERS + 1),
        facts=(Int, _JOTTED_FACTS + lanes.padded(network.MOST_NOTED + 1)),
        jotted=Int,
    )


def install(scouting: Record, weights: Array) -> None:
    """`weights` has ROWS rows of UNITS for each scout."""
    inputs = weights[:, : 2 * NUMBERS].astype(np.int32)
    pairs, scouts = inputs[:, 1::2] << HALF_BITS | inputs[:, ::2] & ROW_MASK, scouting["scouts"]
    scouts["shared"] = pairs[:, :PAIRS].reshape(len(pairs), -1)
    scouts["own"] = pairs[:, PAIRS:].transpose(0, 2, 1).reshape(len(pairs), -1)
    scouts["biases"], scouts["outputs"] = weights[:, -2], weights[:, -1].astype(np.int32) & ROW_MASK
    scouting["is_trained"] = True


@kernel
def set_out(bot: Record, which: int) -> None:
    """Begin a decision, for which this scout guesses."""
    scouting = bot.scouting
    scouting.which, scouting.batches, scouting.latest, scouting.jotted = which, 0, NOTHING, 0


@kernel
def _pair(low: Lanes, high: Lanes) -> Lanes:
    low = lanes.minimum(lanes.maximum(lanes.widen(low), -LARGEST_INPUT), LARGEST_INPUT)
    high = lanes.minimum(lanes.maximum(lanes.widen(high), -LARGEST_INPUT), LARGEST_INPUT)
    return high << HALF_BITS | low & ROW_MASK


@kernel
def guess(bot: Record, shared: tuple[int, ...], own: tuple[Lanes, ...]) -> Lanes:
    """Roughly the ratings of the next batch of actions, but for a constant of the decision."""
    scouting = bot.scouting
    scout, batch = scouting.scouts[scouting.which], scouting.batches
    inputs = scouting.own[batch * _BATCH_INPUTS :]
    starts, sums = lanes.scratch(UNITS), lanes.whole(scout.biases)
    for pair in range(len(shared) // 2):
        low, high = (
            min(max(shared[2 * pair], -LARGEST_INPUT), LARGEST_INPUT),
            min(max(shared[2 * pair + 1], -LARGEST_INPUT), LARGEST_INPUT),
        )
        both = scouting.shared[batch * PAIRS + pair] = high << HALF_BITS | low & ROW_MASK
        sums += lanes.dot_halves(lanes.load(scout.shared, pair * UNITS), both)
    for pair in range(PAIRS):
        lanes.store(inputs, pair * WIDTH, _pair(own[2 * pair], own[2 * pair + 1]))
    for pair in range(len(shared) // 2, PAIRS):
        scouting.shared[batch * PAIRS + pair] = 0
    lanes.store(starts, 0, sums)
    total = lanes.full(0)
    for unit in range(UNITS):
        sums = lanes.full(starts[unit])
        for pair in range(PAIRS):
            sums += lanes.dot_halves(
                lanes.load(inputs, pair * WIDTH), scout.own[unit * PAIRS + pair]
            )
        hidden = lanes.minimum(lanes.maximum(sums, 0), LARGEST_UNIT)
        total += lanes.dot_halves(hidden, scout.outputs[unit])
    return total >> 2 * WEIGHT_BITS - network.RATING_BITS


@kernel
def enter(bot: Record, actions: Lanes, guesses: Lanes, is_legal: Lanes, key: int) -> None:
    """Add a batch to those that `pick` chooses from. `key` is chance, to settle ties."""
    scouting = bot.scouting
    at = scouting.batches * WIDTH
    guesses = lanes.minimum(lanes.maximum(guesses, -LARGEST_GUESS), LARGEST_GUESS)
    salt = (actions >> 12 ^ actions & 0xFFF) * (key & 0x7FFF | 1) >> 9 & (1 << _SALT_BITS) - 1
    keys = (guesses >> _DROPPED_BITS << _SALT_BITS | salt) << _PLACE_BITS
    lanes.store(scouting.keys, at, lanes.where(is_legal, keys | lanes.numbers(keys) + at, _USED_UP))
    lanes.store(scouting.actions, at, actions)
    scouting.batches += 1


@kernel
def pick(bot: Record, skips_twins: bool) -> tuple[int, int]:
    """The best action that is left, and its guess; or NOTHING.

    Actions of one batch with the same guess nearly always look alike, so one may stand for all.
    """
    scouting, best = bot.scouting, lanes.full(_USED_UP)
    for batch in range(scouting.batches):
        best = lanes.maximum(best, lanes.load(scouting.keys, batch * WIDTH))
    key = lanes.largest(best)
    if key == _USED_UP:
        return wide(NOTHING), key
    place = scouting.latest = key & (1 << _PLACE_BITS) - 1
    keys, shift = lanes.load(scouting.keys, place & -WIDTH), _GUESS_SHIFT * skips_twins
    keys = lanes.where(keys >> shift == key >> shift, _USED_UP, keys)
    lanes.store(scouting.keys, place & -WIDTH, keys)
    return wide(scouting.actions[place]), key >> _GUESS_SHIFT << _DROPPED_BITS


@kernel
def shuffle_rest(bot: Record, stream: Record) -> None:
    """Have `pick` go on by chance, so that a scout learns of the actions that it dislikes."""
    scouting = bot.scouting
    for place in range(scouting.batches * WIDTH):
        if scouting.keys[place] != _USED_UP:
            scouting.keys[place] = next_key(stream) >> 50 << _GUESS_SHIFT | place


@kernel
def offer_picked(bot: Record, stream: Record, action: int, bonus: int) -> int:
    """As `offer`. In training it also keeps what the offer's lessons need."""
    mind, scouting = bot.mind, bot.scouting
    slot, start = scouting.jotted, scouting.ends[scouting.jotted]
    is_kept = mind.noise and slot == mind.offer_count < MOST_OFFERS and start < _JOTTED_FACTS
    if is_kept:
        for at in range(0, mind.count, WIDTH):
            lanes.store(scouting.facts, start + at, lanes.load(mind.noted, at))
        scouting.ends[slot + 1], scouting.jotted = start + mind.count, slot + 1
    rating = network.offer(bot, stream, action, bonus)
    if is_kept:
        scouting.places[slot] = NOTHING if bonus else scouting.latest
        scouting.ratings[slot] = rating
    return rating
