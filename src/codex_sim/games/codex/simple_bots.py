"""The `random` and `greedy` bots. They are yardsticks, so the odds of each choice are frozen."""

from codex_sim.engine import lanes
from codex_sim.engine.jit import kernel
from codex_sim.engine.random import below
from codex_sim.engine.records import Record
from codex_sim.games.codex import placement, supply
from codex_sim.games.codex.layout import (
    DRAW,
    KEEP,
    MOST_OPEN,
    MOST_OPTIONS,
    PLACE,
    SIDE,
    action_of,
    placing,
)
from codex_sim.games.codex.supply import MOST_SOURCES
from codex_sim.games.codex.turn import SIDE_COUNT

_MOST_GROUPS = MOST_OPTIONS * lanes.padded(MOST_OPEN) // lanes.WIDTH


@kernel
def toss_for_setup(state: Record, stream: Record) -> int:
    """Any side of the starter, or any of the objectives offered."""
    if state.phase == SIDE:
        return action_of(SIDE, below(stream, SIDE_COUNT))
    player = state.seats[state.player]
    return action_of(KEEP, player.offered[below(stream, player.choices)])


@kernel
def _draw_any(setup: Record, state: Record, stream: Record) -> int:
    sources = lanes.scratch(MOST_SOURCES)
    return action_of(DRAW, sources[below(stream, supply.list_sources(setup, state, sources))])


@kernel
def choose_random(setup: Record, state: Record, bot: Record, stream: Record) -> int:
    if state.phase == DRAW:
        return _draw_any(setup, state, stream)
    if state.phase != PLACE:
        return toss_for_setup(state, stream)
    player, faces = state.seats[state.player], lanes.scratch(MOST_OPTIONS)
    face = faces[below(stream, placement.list_faces(setup, player, faces))]
    return placing(face, player.board.open_cells[below(stream, player.board.open_count)])


@kernel
def choose_greedy(setup: Record, state: Record, bot: Record, stream: Record) -> int:
    if state.phase == DRAW:
        return _draw_any(setup, state, stream)
    if state.phase != PLACE:
        return toss_for_setup(state, stream)
    return _place_greedily(setup, state.seats[state.player], stream)


@kernel
def _points_in(board: Record, face: Record, block: int) -> lanes.Lanes:
    """A face's points at a block of positions, and -1 in the lanes that are not in use."""
    points = placement.points_at(board, face, lanes.load(board.covered, block))
    return lanes.where(placement.is_open(board, block) & placement.affords(board, face), points, -1)


@kernel
def _place_greedily(setup: Record, player: Record, stream: Record) -> int:
    board, options = player.board, 2 * player.held
    most = lanes.full(0)
    for block in range(0, board.open_count, lanes.WIDTH):
        for option in range(options):
            face = setup.faces[placement.option_face(player, option)]
            most = lanes.maximum(most, _points_in(board, face, block))
    best = lanes.largest(most)

    # A group is one option in one block, with a bit for each position that ties for the best.
    ties, ties_before = lanes.scratch(_MOST_GROUPS), lanes.scratch(_MOST_GROUPS)
    groups = count = 0
    for block in range(0, board.open_count, lanes.WIDTH):
        for option in range(options):
            face = setup.faces[placement.option_face(player, option)]
            ties[groups] = lanes.bits(_points_in(board, face, block) == best)
            ties_before[groups] = count
            count += lanes.count_bits(ties[groups])
            groups += 1

    chosen, group = below(stream, count), -1
    for index in range(groups):
        group += ties_before[index] <= chosen
    position = group // options * lanes.WIDTH + lanes.nth_bit(ties[group], chosen - ties_before[group])
    return placing(placement.option_face(player, group % options), board.open_cells[position])
