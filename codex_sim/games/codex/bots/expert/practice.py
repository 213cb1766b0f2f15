"""Self-play: games of the expert against itself, turned into examples to learn from."""

from collections.abc import Callable
from typing import Any

import numpy as np

from codex_sim.kit import (
    MOST_PLAYERS,
    NOBODY,
    STREAM,
    Array,
    Int,
    Record,
    array_of,
    below,
    compiled,
    kernel,
    lanes,
    next_key,
    record,
)

from ...rules import turn
from ...rules.layout import KEEP, SETUP, STATE
from ...rules.parameters import MOST_ROUNDS
from ..steady import tie_order
from .bot import best_rated
from .network import INPUTS, LARGEST_INPUT, RATING_SCALE, chance_of
from .rating import rate_actions

EXAMPLE = record(inputs=(np.int8, INPUTS), network=Int, seat=Int, target=np.float32)
MOST_A_GAME = 2 * MOST_PLAYERS * (MOST_ROUNDS + 1)

_LAMBDA = 0.85  # how far a target leans on later decisions rather than on the next one
_POINTS_A_LOGIT = 2.5  # a final lead, softened, teaches more than win or loss alone
_EXPLORE_ONE_IN, _EXPLORE_SETUP_ONE_IN = 40, 3


@kernel
def _any_rated(notes: Record, stream: Record) -> tuple[int, int]:
    index = below(stream, notes.batch_count)
    valid = lanes.bits(lanes.whole(notes.batches[index].ratings) != lanes.LOWEST)
    return index, lanes.nth_bit(valid, below(stream, lanes.count_bits(valid)))


@kernel
def _outcome(setup: Record, state: Record, seat: int) -> float:
    best_rival = lanes.LOWEST
    for other in range(setup.players):
        if other != seat:
            best_rival = max(best_rival, state.scores[other])
    return chance_of(RATING_SCALE * (state.scores[seat] - best_rival) / _POINTS_A_LOGIT)


def _practise(
    setup: Record, state: Record, bot: Record, stream: Record, examples: Array, values: Array
) -> int:
    """Play until `examples` is nearly full, and return their number.

    `values` holds, for each decision of a game, the chances of the best and of the chosen action.
    """
    count, notes = 0, bot.notes
    while count + MOST_A_GAME <= len(examples):
        first, key = count, next_key(stream)
        turn.start(setup, state, key)
        while state.player != NOBODY:
            rate_actions(setup, state, bot)
            best, best_lane = best_rated(notes, tie_order(key))
            index, lane = best, best_lane
            if not below(stream, _EXPLORE_SETUP_ONE_IN if state.phase <= KEEP else _EXPLORE_ONE_IN):
                index, lane = _any_rated(notes, stream)
            batch, example = notes.batches[index], examples[count]
            for at in range(INPUTS):
                example.inputs[at] = min(batch.inputs[at * lanes.WIDTH + lane], LARGEST_INPUT)
            example.network, example.seat = notes.network, state.player
            values[count - first, 0] = chance_of(notes.batches[best].values[best_lane])
            values[count - first, 1] = chance_of(batch.values[lane])
            count += 1
            turn.apply(setup, state, batch.actions[lane])

        for seat in range(setup.players):
            target = _outcome(setup, state, seat)
            for at in range(count - 1, first - 1, -1):
                if examples[at].seat == seat:
                    examples[at].target = min(max(target, 0), 1)
                    # What the best action promised, corrected by how the chosen one turned out.
                    target = values[at - first, 0] + _LAMBDA * (target - values[at - first, 1])
    return count


def compiled_practice(bot: np.dtype[Any]) -> Callable[..., int]:
    return compiled(
        _practise, SETUP, STATE, bot, STREAM, array_of(EXAMPLE), array_of(np.float64, 2)
    )
