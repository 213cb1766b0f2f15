"""Objectives and hidden symbols."""

from codex_sim.kit import Record, kernel, lanes

from .layout import CENTRE, COLUMN, EDGES, ROW, TABLE, TABLE_LINE, line_of
from .placement import neighbours

_SCOPES = TABLE + 1


@kernel
def _clear(tally: Record) -> None:
    lanes.store(tally.of, 0, lanes.whole(tally.of) & 0)


@kernel
def _clear_lines(board: Record, distance: int) -> None:
    for scope in range(COLUMN, ROW + 1):
        _clear(board.tallies[line_of(CENTRE, scope) - distance])
        _clear(board.tallies[line_of(CENTRE, scope) + distance])


@kernel
def clear_counts(board: Record) -> None:
    _clear(board.tallies[TABLE_LINE])
    _clear_lines(board, 0)
    for scope in range(_SCOPES):
        _clear(board.best[scope])


@kernel
def count_card(setup: Record, board: Record, face: int, cell: int) -> None:
    """Add the card that was just laid to the board's tallies."""
    for scope in range(_SCOPES):
        line, best = board.tallies[line_of(cell, scope)].of, board.best[scope].of
        tally = lanes.whole(line) + lanes.whole(setup.faces[face].tally.of)
        lanes.store(line, 0, tally)
        lanes.store(best, 0, lanes.maximum(tally, lanes.whole(best)))
    _clear_lines(board, board.laid_count)


@kernel
def count_of(setup: Record, state: Record, seat: int, goal: int) -> int:
    """A seat's count for one of the game's objectives."""
    objective = setup.objectives[state.goals[goal]]
    return state.seats[seat].board.best[objective.scope].of[objective.symbol]


@kernel
def objective_points(setup: Record, state: Record, seat: int, goal: int) -> int:
    """Second place needs exactly one player ahead, so a tie for first leaves none."""
    count, ahead = count_of(setup, state, seat, goal), 0
    for other in range(setup.players):
        ahead += count_of(setup, state, other, goal) > count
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
