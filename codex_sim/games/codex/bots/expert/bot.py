"""The expert's choice, and the few actions that it offers to `search`."""

from codex_sim.kit import CERTAIN, Array, Record, kernel, lanes, unpack

from ..steady import in_tie_order, tie_order
from .network import chance_of
from .rating import rate_actions

_SHORTLIST = 8
_LANE_BITS, _BATCH_BITS = 4, 8


@kernel
def best_rated(notes: Record, order: int) -> tuple[int, int]:
    """The batch and lane of the highest rating. Ties go as they do for `steady`."""
    highest = lanes.full(lanes.LOWEST)
    for index in range(notes.batch_count):
        highest = lanes.maximum(highest, lanes.whole(notes.batches[index].ratings))
    best, first = lanes.largest(highest), lanes.full(lanes.HIGHEST)
    for index in range(notes.batch_count):
        batch = notes.batches[index]
        _, _, cells = unpack(lanes.whole(batch.actions))
        places = (in_tie_order(cells, order) << _BATCH_BITS | index) << _LANE_BITS | lanes.numbers(
            cells
        )
        first = lanes.minimum(first, lanes.where(lanes.whole(batch.ratings) == best, places, first))
    place = lanes.smallest(first)
    return place >> _LANE_BITS & (1 << _BATCH_BITS) - 1, place & lanes.WIDTH - 1


@kernel
def choose(setup: Record, state: Record, bot: Record, stream: Record) -> int:
    rate_actions(setup, state, bot)
    batch, lane = best_rated(bot.notes, tie_order(stream.key))
    bot.chance = CERTAIN * chance_of(bot.notes.batches[batch].values[lane])
    return bot.notes.batches[batch].actions[lane]


@kernel
def shortlist(setup: Record, state: Record, bot: Record, out: Array) -> int:
    rate_actions(setup, state, bot)
    for count in range(_SHORTLIST):
        index, lane = best_rated(bot.notes, 0)
        batch = bot.notes.batches[index]
        if batch.ratings[lane] == lanes.LOWEST:
            return count
        out[count], batch.ratings[lane] = batch.actions[lane], lanes.LOWEST
    return _SHORTLIST
