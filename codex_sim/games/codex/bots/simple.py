"""The `random` and `greedy` bots. They are yardsticks, so the odds of each choice are frozen."""

from codex_sim.kit import Record, action_of, below, kernel, lanes, next_key, pick

from ..rules import mechanics, placement
from ..rules.layout import DRAW, KEEP, MOST_OPEN, PLACE, SIDE, back_of, front_of, placing
from ..rules.parameters import LARGEST_HAND
from ..rules.turn import SIDE_COUNT

_MOST_GROUPS = LARGEST_HAND * lanes.padded(MOST_OPEN) // lanes.WIDTH
_MOST_PLACINGS = _MOST_GROUPS * lanes.WIDTH
_HALF_A_KEY = 32  # bits; `pick` reads the lower half
_NOT_ALLOWED = -1  # in place of a face's points


@kernel
def toss_for_setup(state: Record, stream: Record) -> int:
    """Any side of the starter, or any of the objectives offered."""
    if state.phase == SIDE:
        return action_of(SIDE, below(stream, SIDE_COUNT))
    player = state.seats[state.player]
    return action_of(KEEP, player.offered[below(stream, player.choices)])


@kernel
def choose_random(setup: Record, state: Record, bot: Record, stream: Record) -> int:
    if state.phase == DRAW:
        return _draw_any(state, stream)
    if state.phase != PLACE:
        return toss_for_setup(state, stream)
    player = state.seats[state.player]
    return _place_anywhere(player, placement.legal_options(setup, player), stream)


@kernel
def choose_greedy(setup: Record, state: Record, bot: Record, stream: Record) -> int:
    if state.phase == DRAW:
        return _draw_any(state, stream)
    if state.phase != PLACE:
        return toss_for_setup(state, stream)
    player = state.seats[state.player]
    best = backs = fronts = position_matters = 0
    for slot in range(player.held):
        face = setup.faces[front_of(player.hand[slot])]
        affordable = placement.affords(player.board, face)
        position_matters |= affordable * (face.per_covered | face.mechanic)
        points = affordable * (face.fixed - _NOT_ALLOWED) + _NOT_ALLOWED
        backs |= 1 << back_of(slot)
        fronts = fronts * (points <= best) | (points >= best) << front_of(slot)
        best = max(best, points)
    if position_matters:
        return _best_placing(setup, state, player, stream)
    return _place_anywhere(player, fronts | backs * (best == 0), stream)


@kernel
def _draw_any(state: Record, stream: Record) -> int:
    count = lanes.count_bits(state.available)
    return action_of(DRAW, lanes.nth_bit(state.available, below(stream, count)))


@kernel
def _place_anywhere(player: Record, options: int, stream: Record) -> int:
    """Any option whose bit is set, at any open position."""
    key, board = next_key(stream), player.board
    option = lanes.nth_bit(options, pick(key, lanes.count_bits(options)))
    cell = board.open_cells[pick(key >> _HALF_A_KEY, board.open_count)]
    return placing(placement.option_face(player, option), cell)


@kernel
def _best_placing(setup: Record, state: Record, player: Record, stream: Record) -> int:
    """Any of the placings that score most, where a card's points depend on its position."""
    # A group is one hand card at one block of positions.
    board, groups = player.board, 0
    points, most = lanes.scratch(_MOST_PLACINGS), lanes.full(0)
    for block in range(0, board.open_count, lanes.WIDTH):
        is_open = placement.is_open(board, block)
        for slot in range(player.held):
            face = front_of(player.hand[slot])
            scored = mechanics.points_in_block(setup, state, board, face, block)
            scored = lanes.where(is_open, scored, 0) * placement.affords(board, setup.faces[face])
            lanes.store(points, groups * lanes.WIDTH, scored)
            most = lanes.maximum(most, scored)
            groups += 1
    best = lanes.largest(most)
    if best == 0:
        return _place_anywhere(player, placement.legal_options(setup, player), stream)

    ties, ties_before = lanes.scratch(_MOST_GROUPS), lanes.scratch(_MOST_GROUPS)
    count = 0
    for group in range(groups):
        ties[group] = lanes.bits(lanes.load(points, group * lanes.WIDTH) == best)
        ties_before[group] = count
        count += lanes.count_bits(ties[group])
    chosen, group = below(stream, count), -1
    for index in range(groups):
        group += ties_before[index] <= chosen
    block, slot = divmod(group, player.held)
    position = block * lanes.WIDTH + lanes.nth_bit(ties[group], chosen - ties_before[group])
    return placing(front_of(player.hand[slot]), board.open_cells[position])
