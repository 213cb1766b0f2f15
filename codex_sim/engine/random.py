"""Chance. Everything random in a game follows from its 64-bit key, through SplitMix64."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

import numpy as np

from codex_sim.engine.records import MOST_PLAYERS, Array, Record, record, wide
from codex_sim.jit import in_machine_words, is_guarded, kernel, lanes

LARGEST_SEED = 2**63 - 1
LARGEST_PILE = 256

STREAM = record(
    key=np.int64,  # fixed for the game, so a bot can derive a habit from it
    drawn=np.int64,
)

_GOLDEN, _FIRST, _SECOND = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
_DICE = -1  # among the numbers that a game's key is split by
_LOW_32 = 2**32 - 1
_INDEX = LARGEST_PILE - 1
_LOT_SPACE = LARGEST_PILE + 1

# The check of a game's secrets sets this, to see and to change the draws of a kernel run in Python.
OTHER_LUCK: ContextVar[Callable[[int, int], tuple[int, int]] | None] = ContextVar(
    "other_luck", default=None
)


def derive(key: int, number: int) -> int:
    """A new key for each `number`, unrelated to the rest: that output of SplitMix64(key)."""
    if redirect := OTHER_LUCK.get():
        key, number = redirect(int(key), int(number))
    z = (int(key) + (int(number) + 1) * _GOLDEN) % 2**64
    z = (z ^ z >> 30) * _FIRST % 2**64
    z = (z ^ z >> 27) * _SECOND % 2**64
    return ((z ^ z >> 31) + 2**63) % 2**64 - 2**63


@in_machine_words(derive)
def _derive(key: int, number: int) -> Any:
    z = np.uint64(key) + np.uint64(number + 1) * np.uint64(_GOLDEN)
    z = (z ^ z >> np.uint64(30)) * np.uint64(_FIRST)
    z = (z ^ z >> np.uint64(27)) * np.uint64(_SECOND)
    return np.int64(z ^ z >> np.uint64(31))


@kernel
def game_key(seed: int, game: int) -> int:
    return derive(derive(seed, 0), game)


@kernel
def bot_key(key: int, seat: int) -> int:
    """Bots take the negative numbers, which leaves 0, 1, 2 and so on to a game's piles."""
    return derive(key, -2 - seat)


@kernel
def restart(stream: Record, key: int) -> None:
    """Make a `STREAM` record give the numbers of this key, from the first."""
    stream.key = key
    stream.drawn = 0


@kernel
def next_key(stream: Record) -> int:
    """The stream's next 64 random bits."""
    stream.drawn += 1
    return derive(stream.key, stream.drawn)


@kernel
def pick(key: int, count: int) -> int:
    """The number below `count` that a key stands for."""
    if is_guarded() and count < 1:
        raise ValueError("there is nothing to choose from: the count is below 1")
    return (key & _LOW_32) * wide(count) >> 32


@kernel
def below(stream: Record, count: int) -> int:
    """The stream's next whole number from 0 to `count` - 1, all equally likely."""
    return pick(next_key(stream), count)


@kernel
def new_dice(state: Record, key: int) -> None:
    state.engine_dice.key = key
    for seat in range(MOST_PLAYERS):
        state.engine_dice.rolled[seat] = 0


@kernel
def roll(state: Record, sides: int) -> int:
    """A die, from 1 to `sides`, for `start` and `apply`. No bot can foresee it.

    Each seat has its own run of rolls, so a rival's choices do not change a player's luck.
    """
    dice, seat = state.engine_dice, max(state.player, 0)
    dice.rolled[seat] += 1
    return 1 + pick(derive(derive(derive(dice.key, _DICE), seat), dice.rolled[seat]), sides)


@kernel
def shuffle(items: Array, count: int, stream: Record) -> None:
    """Shuffle the first `count` items in place."""
    for last in range(count - 1, 0, -1):
        other = below(stream, last + 1)
        items[last], items[other] = items[other], items[last]


@kernel
def deal_order(pile: Array, ids: Array, start: int, stop: int, key: int) -> None:
    """Fill `pile[start:stop]` with the indices `start` to `stop`, in a random order.

    Each card draws a lot from the key and its id, and the lots are ranked. So adding, removing
    or changing a card leaves the others in the same order, and two card sets meet the same deals.
    """
    count = stop - start
    if is_guarded() and not 0 <= count <= LARGEST_PILE:
        raise ValueError(
            "deal_order takes a pile of 0 to 256 cards. For a larger one, fill it in order, "
            "restart a STREAM field of the state with the key, and use shuffle"
        )
    lots = lanes.scratch(_LOT_SPACE)
    ranks = lanes.scratch(LARGEST_PILE)
    for index in range(count):
        lots[index] = derive(key, ids[start + index]) >> 32 & ~_INDEX | index  # no two alike
    lots[count] = lanes.HIGHEST
    for block in range(0, count, lanes.WIDTH):
        own = lanes.load(lots, block)
        even = odd = lanes.full(0)  # two sums, so that no addition waits for the one before
        for index in range(0, count, 2):
            even += own > lots[index]
            odd += own > lots[index + 1]
        lanes.store(ranks, block, even + odd)
    for index in range(count):
        pile[start + ranks[index]] = start + index
    if is_guarded():
        for place in range(start + 1, stop):  # cards of one id draw the same lot, and stay together
            if ids[pile[place - 1]] == ids[pile[place]]:
                raise ValueError("deal_order needs a different id for each card, copies too")
