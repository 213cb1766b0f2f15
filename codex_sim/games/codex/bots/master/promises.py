"""Which placings are tried with weights that have no scouts, as those of earlier releases.

Each face in the hand is tried at its most promising position. The remaining tries go to the faces
that the network liked. Stored runs replay through this, so it may not change.
"""

from codex_sim.kit import NOTHING, Array, Record, kernel, lanes, wide

from ...rules import placement
from ...rules.layout import placing
from . import spots
from .workspace import SPOTS

TRIES, TRIES_AHEAD = 11, 6  # in a turn, and in an imagined one

_PROMISE_WEIGHT, _REPEAT_COST = 6, 150  # in ratings: of a hundredth of a point, and of each try
_SPOT_BITS, _SALT_BITS = 8, 3
_USED_UP = lanes.LOWEST


@kernel
def _best_spot(plan: Record, option: int) -> int:
    best = lanes.full(_USED_UP)
    for block in range(0, plan.board.open_count, lanes.WIDTH):
        best = lanes.maximum(best, lanes.load(plan.promise, option * SPOTS + block))
    return lanes.largest(best)


@kernel
def list_promises(
    setup: Record, state: Record, plan: Record, hopes: Array, bests: Array, key: int
) -> None:
    """A promise has its position in its lowest bits, under some chance ones that settle ties."""
    player, board = state.seats[state.player], plan.board
    spots.add_surroundings(setup, plan)
    for option in range(2 * player.held):
        face = placement.option_face(player, option)
        hopes[option], bests[option] = lanes.HIGHEST, _USED_UP
        if placement.affords(board, setup.faces[face]):
            for block in range(0, board.open_count, lanes.WIDTH):
                promise = spots.promise_of(setup, state, plan, face, block)
                salt = lanes.load(board.open_cells, block) * (key >> option & 0x7FFF | 1) >> 9
                promise = promise << _SALT_BITS | salt & (1 << _SALT_BITS) - 1
                promise = promise << _SPOT_BITS | lanes.numbers(promise) + block
                promise = lanes.where(placement.is_open(board, block), promise, _USED_UP)
                lanes.store(plan.promise, option * SPOTS + block, promise)
            bests[option] = _best_spot(plan, option)


@kernel
def next_placing(plan: Record, player: Record, hopes: Array, bests: Array) -> tuple[int, int, int]:
    """The option to try next, its promise there, and the action. NOTHING once all are tried."""
    chosen, highest = NOTHING, 0
    for option in range(2 * player.held):
        hope = wide(hopes[option]) + _PROMISE_WEIGHT * (bests[option] >> _SPOT_BITS + _SALT_BITS)
        if bests[option] != _USED_UP and (hope > highest or chosen == NOTHING):
            chosen, highest = option, hope
    if chosen == NOTHING:
        return chosen, 0, 0
    best = wide(bests[chosen])
    spot = best & (1 << _SPOT_BITS) - 1
    plan.promise[chosen * SPOTS + spot] = _USED_UP
    bests[chosen] = _best_spot(plan, chosen)
    action = placing(placement.option_face(player, chosen), plan.board.open_cells[spot])
    return chosen, best >> _SPOT_BITS + _SALT_BITS, action


@kernel
def learn_from(hopes: Array, option: int, promise: int, rating: int) -> None:
    hope = rating - _PROMISE_WEIGHT * promise
    is_first = hopes[option] == lanes.HIGHEST
    hopes[option] = (hope if is_first else max(hopes[option], hope)) - _REPEAT_COST
