"""Objectives and hidden symbols."""

from codex_sim.engine.jit import kernel
from codex_sim.engine.records import Record
from codex_sim.games.edges.layout import (
    CENTRE,
    COLUMN,
    EDGES,
    ROW,
    TABLE_LINE,
    count_in,
    line_of,
)
from codex_sim.games.edges.placement import neighbours


@kernel
def clear_counts(setup: Record, board: Record) -> None:
    board.tallies[TABLE_LINE] = 0
    _clear_lines(board, 0)
    for goal in range(setup.goal_count):
        board.counts[goal] = 0


@kernel
def _clear_lines(board: Record, distance: int) -> None:
    for middle in (line_of(CENTRE, COLUMN), line_of(CENTRE, ROW)):
        board.tallies[middle - distance] = board.tallies[middle + distance] = 0


@kernel
def count_with(board: Record, goal: int, objective: Record, tally: int, cell: int) -> int:
    """The board's count for an objective, were a card with this tally to lie on the cell."""
    line = board.tallies[line_of(cell, objective.scope)] + tally
    return max(board.counts[goal], count_in(line, objective.symbol))


@kernel
def count_card(setup: Record, state: Record, board: Record, face: int, cell: int) -> None:
    """Add the card that was just laid to the board's counts."""
    tally = setup.faces[face].tally
    for goal in range(setup.goal_count):
        objective = setup.objectives[state.goals[goal]]
        board.counts[goal] = count_with(board, goal, objective, tally, cell)
    for line in (line_of(cell, COLUMN), line_of(cell, ROW), TABLE_LINE):
        board.tallies[line] += tally
    _clear_lines(board, board.laid_count)


@kernel
def objective_points(setup: Record, state: Record, seat: int, goal: int) -> int:
    """Second place needs exactly one player ahead, so a tie for first leaves none."""
    count, ahead = state.seats[seat].board.counts[goal], 0
    for other in range(setup.players):
        ahead += state.seats[other].board.counts[goal] > count
    return (count > 0) * ((ahead == 0) * setup.first_points + (ahead == 1) * setup.second_points)


@kernel
def hidden_on(setup: Record, state: Record, card: int) -> int:
    return setup.hidden[state.backs[card]]


@kernel
def scores_hidden(setup: Record, board: Record, index: int) -> bool:
    """Whether hidden symbols score on the cell with this index."""
    return (setup.covering_counts == 0) | (neighbours(board.touches[index]) < EDGES)


@kernel
def score_game(setup: Record, state: Record) -> None:
    for seat in range(setup.players):
        player, hidden = state.seats[seat], 0
        board = player.board
        for order in range(1, board.laid_count):
            index = board.laid[order]
            on_card = hidden_on(setup, state, board.faces[index])
            hidden += scores_hidden(setup, board, index) * on_card
        player.card_points, state.tie_breaks[seat] = state.scores[seat], hidden
        state.scores[seat] += hidden
        for goal in range(setup.goal_count):
            player.goal_points[goal] = objective_points(setup, state, seat, goal)
            state.scores[seat] += player.goal_points[goal]
