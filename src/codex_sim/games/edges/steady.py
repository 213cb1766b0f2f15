"""The `steady` bot: it values a card by all three sources of points, one move ahead."""

from codex_sim.engine import lanes
from codex_sim.engine.actions import action_at, action_of
from codex_sim.engine.jit import kernel
from codex_sim.engine.random import below
from codex_sim.engine.records import NOTHING, Array, Record
from codex_sim.games.edges import placement, scoring, supply, turn
from codex_sim.games.edges.cards import MOST_CARDS
from codex_sim.games.edges.layout import (
    CENTRE,
    DECK,
    DRAW,
    EDGES,
    PLAY,
    SIDE,
    SIDES,
    STEPS,
    TABLE,
    UNIT,
    starter_face,
)
from codex_sim.games.edges.rules import MOST_GOALS

SAFE_LEAD_ON_TABLE, SAFE_LEAD_IN_LINE = 6, 4
LAST_STRETCH = 3  # once anyone is this near to `end_score`, a drawn card may never be played
TURNS_TO_DRAW_AND_PLAY = 2

_NO_MOVE = lanes.LOWEST


def weigh_objective(setup: Record, objective: Record) -> None:
    """Going from safely behind to safely ahead gains the stake, and takes it from a rival."""
    stake = 2 * max(setup.first_points - setup.second_points, 0)
    objective.safe_lead = SAFE_LEAD_ON_TABLE if objective.scope == TABLE else SAFE_LEAD_IN_LINE
    objective.worth = UNIT * stake // (2 * objective.safe_lead)


@kernel
def _find_rivals(setup: Record, state: Record, rivals: Array) -> None:
    """The count to beat for each objective."""
    for goal in range(setup.goal_count):
        best = 0
        for other in range(setup.players):
            best = max(best, (other != state.player) * state.seats[other].board.counts[goal])
        rivals[goal] = best


@kernel
def _progress(objective: Record, before: int, after: int, rival: int) -> int:
    contested = min(after, rival + objective.safe_lead) - max(before, rival - objective.safe_lead)
    return objective.worth * max(contested, 0)


@kernel
def _objective_value(setup: Record, state: Record, rivals: Array, face: int, cell: int) -> int:
    board, value = state.seats[state.player].board, 0
    for goal in range(setup.goal_count):
        objective = setup.objectives[state.goals[goal]]
        count = scoring.count_with(board, goal, objective, setup.faces[face].tally, cell)
        value += _progress(objective, board.counts[goal], count, rivals[goal])
    return value


@kernel
def _hidden_lost(setup: Record, state: Record, cell: int) -> int:
    """The hidden symbols on the cards whose last free edge is towards this cell."""
    board, lost = state.seats[state.player].board, 0
    for block in range(0, board.cell_count if setup.covering_counts else 0, lanes.WIDTH):
        cells, beside = lanes.load(board.cells, block), 0
        for edge in range(EDGES):
            beside |= lanes.bits(cells == cell + STEPS[edge])
        touches = lanes.load(board.touches, block)
        closed = beside & lanes.bits(placement.last_edge_free(touches))
        while closed:
            face = board.faces[block + lanes.lowest_bit(closed)]
            lost += scoring.hidden_on(setup, state, face) if face < MOST_CARDS else 0
            closed &= closed - 1
    return lost


@kernel
def _best_cell(
    setup: Record, state: Record, rivals: Array, card: int, hidden: int
) -> tuple[int, int]:
    """A card's highest value and the cell that gives it. `hidden` is what its back is worth."""
    board, points = state.seats[state.player].board, UNIT * setup.faces[card].points
    best, best_cell = _NO_MOVE, NOTHING
    for block in range(0, board.cell_count, lanes.WIDTH):
        fits = placement.fitting(setup, board, block, card)
        while fits:
            index = block + lanes.lowest_bit(fits)
            fits &= fits - 1
            cell = board.cells[index]
            value = points + scoring.scores_hidden(setup, board, index) * hidden
            value += _objective_value(setup, state, rivals, card, cell)
            if value > best:
                value -= UNIT * _hidden_lost(setup, state, cell)
                if value > best:
                    best, best_cell = value, cell
    return best, best_cell


@kernel
def _play_of(setup: Record, state: Record, rivals: Array, card: int) -> tuple[int, int]:
    hidden = UNIT * scoring.hidden_on(setup, state, card)
    value, cell = _best_cell(setup, state, rivals, card, hidden)
    return value, action_at(PLAY, card, cell)


@kernel
def _best_draw(setup: Record, state: Record, rivals: Array) -> tuple[int, int]:
    """The deck is worth an average card with one edge of each symbol."""
    best, source = _NO_MOVE, DECK
    if supply.cards_left(setup, state):
        best = UNIT * setup.total_points // setup.card_count + setup.mean_hidden
        for goal in range(setup.goal_count):
            count = state.seats[state.player].board.counts[goal]
            best += _progress(setup.objectives[state.goals[goal]], count, count + 1, rivals[goal])
    for slot in range(state.market_count):
        card = state.market[slot]
        value, cell = _best_cell(setup, state, rivals, card, setup.mean_hidden)
        if cell == NOTHING:  # it may fit later
            value = (UNIT * setup.faces[card].points + setup.mean_hidden) // 2
        if value > best:
            best, source = value, slot
    return best, action_of(DRAW, source)


@kernel
def _best_side(setup: Record, state: Record, rivals: Array, stream: Record) -> int:
    starter, side = state.seats[state.player].starter, below(stream, SIDES)
    value = _objective_value(setup, state, rivals, starter_face(starter, side), CENTRE)
    other = _objective_value(setup, state, rivals, starter_face(starter, 1 - side), CENTRE)
    return action_of(SIDE, side if value >= other else 1 - side)


@kernel
def choose_steady(setup: Record, state: Record, bot: Record, stream: Record) -> int:
    player, rivals = state.seats[state.player], lanes.scratch(MOST_GOALS)
    _find_rivals(setup, state, rivals)
    if turn.choosing_side(state):
        return _best_side(setup, state, rivals, stream)

    best, play = _NO_MOVE, NOTHING
    for slot in range(player.held):
        value, action = _play_of(setup, state, rivals, player.hand[slot])
        if value > best:
            best, play = value, action
    ending = turn.leading_score(setup, state) + LAST_STRETCH >= setup.end_score
    ending |= state.rounds + 1 == setup.max_rounds
    if not supply.draw_count(setup, state, state.player) or (ending and best > 0):
        return play
    drawn, draw = _best_draw(setup, state, rivals)
    return play if TURNS_TO_DRAW_AND_PLAY * best >= drawn else draw


@kernel
def shortlist(setup: Record, state: Record, bot: Record, out: Array) -> int:
    """For `search`: every draw, and each card on the cell that `steady` likes best for it."""
    if turn.choosing_side(state):
        return turn.list_sides(out)
    player, rivals = state.seats[state.player], lanes.scratch(MOST_GOALS)
    _find_rivals(setup, state, rivals)
    count = turn.list_draws(setup, state, out)
    for slot in range(player.held):
        value, out[count] = _play_of(setup, state, rivals, player.hand[slot])
        count += value != _NO_MOVE
    return count
