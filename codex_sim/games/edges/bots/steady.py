"""The `steady` bot: it values a card by all three sources of points, one move ahead."""

from codex_sim.kit import NOTHING, Array, Record, action_at, action_of, below, kernel, lanes

from ..rules import placement, scoring, supply, turn
from ..rules.cards import MOST_CARDS
from ..rules.layout import (
    CENTRE,
    DECK,
    DRAW,
    EDGES,
    PAGE,
    PLAY,
    SIDE,
    SIDES,
    STEPS,
    TABLE,
    UNIT,
    line_of,
    starter_face,
)
from ..rules.parameters import MOST_GOALS

# These were tuned against `greedy` on the stand-in set.
_PLAY_PERCENT = 72  # of the best draw's value, from which a play is worth its turn
_LAST_STRETCH = 3  # this near to the end, a drawn card may never be played
_LEAST_REACH, _POINTS_PER_REACH, _FAR = 2, 4, 20

NO_MOVE = lanes.LOWEST

# For each objective, a count gains _WORTH a symbol on its way from _FLOOR to _CEILING.
_FLOOR, _CEILING, _WORTH, _PAIR, AIM_SPACE = range(0, 5 * MOST_GOALS, MOST_GOALS)
_LONG_LINE = 4  # symbols, beyond which a line is no more promising


@kernel
def points_to_go(setup: Record, state: Record) -> int:
    """Roughly how long the game will last, in the leader's card points."""
    rounds_left = setup.max_rounds - state.rounds - 1
    return max(min(setup.end_score - turn.leading_score(setup, state), rounds_left), 0)


@kernel
def take_aim(setup: Record, state: Record, aims: Array, point: int, pair: int) -> None:
    """Symbols matter within reach of the best rival's count, and the reach shrinks to the end.

    `point` is the value put on a point from an objective. `pair` is that on each pair of a new
    and an old symbol in a contested column or row, which may become the best one later.
    """
    to_go = min(points_to_go(setup, state), _FAR)
    stake = point * max(setup.first_points - setup.second_points, 0)
    for goal in range(setup.goal_count):
        rival = 0
        for other in range(setup.players):
            rival = max(
                rival, (other != state.player) * scoring.count_of(setup, state, other, goal)
            )
        reach = _LEAST_REACH + to_go // _POINTS_PER_REACH
        aims[_FLOOR + goal] = max(rival - reach, scoring.count_of(setup, state, state.player, goal))
        aims[_CEILING + goal], aims[_WORTH + goal] = rival + reach, stake // reach
        is_line = setup.objectives[state.goals[goal]].scope != TABLE
        aims[_PAIR + goal] = pair * (is_line and aims[_FLOOR + goal] < aims[_CEILING + goal])


@kernel
def progress(aims: Array, goal: int, count: int) -> int:
    return aims[_WORTH + goal] * max(min(count, aims[_CEILING + goal]) - aims[_FLOOR + goal], 0)


@kernel
def _objective_value(setup: Record, state: Record, aims: Array, face: int, cell: int) -> int:
    board, value = state.seats[state.player].board, 0
    for goal in range(setup.goal_count):
        objective = setup.objectives[state.goals[goal]]
        line, added = board.tallies[line_of(cell, objective.scope)], setup.faces[face].tally
        old, new = line.of[objective.symbol], added.of[objective.symbol]
        value += progress(aims, goal, old + new) + aims[_PAIR + goal] * new * min(old, _LONG_LINE)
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
def best_cell(setup: Record, state: Record, aims: Array, card: int, hidden: int) -> tuple[int, int]:
    """A card's highest value and the cell that gives it. `hidden` is what its back is worth."""
    board, points = state.seats[state.player].board, UNIT * setup.faces[card].points
    best, found = NO_MOVE, NOTHING
    for page in range(0, board.cell_count, PAGE):
        fits = placement.fitting(setup, board, page, card)
        while fits:
            index = page + lanes.lowest_bit(fits)
            fits &= fits - 1
            cell = board.cells[index]
            value = points + scoring.scores_hidden(setup, board, index) * hidden
            value += _objective_value(setup, state, aims, card, cell)
            if value > best:
                value -= UNIT * _hidden_lost(setup, state, cell)
                if value > best:
                    best, found = value, cell
    return best, found


@kernel
def play_of(setup: Record, state: Record, aims: Array, card: int) -> tuple[int, int]:
    hidden = UNIT * scoring.hidden_on(setup, state, card)
    value, cell = best_cell(setup, state, aims, card, hidden)
    return value, action_at(PLAY, card, cell)


@kernel
def best_play(setup: Record, state: Record, aims: Array) -> tuple[int, int, int]:
    """The highest value of a play, that play, and how many cards of the hand fit anywhere."""
    player = state.seats[state.player]
    best, play, playable = NO_MOVE, NOTHING, 0
    for slot in range(player.held):
        value, action = play_of(setup, state, aims, player.hand[slot])
        playable += value != NO_MOVE
        if value > best:
            best, play = value, action
    return best, play, playable


@kernel
def deck_value(setup: Record, state: Record, aims: Array) -> int:
    """The front of an average card, with one edge of each symbol."""
    value = UNIT * setup.total_points // setup.card_count
    for goal in range(setup.goal_count):
        value += progress(aims, goal, scoring.count_of(setup, state, state.player, goal) + 1)
    return value


@kernel
def _best_draw(setup: Record, state: Record, aims: Array) -> tuple[int, int]:
    best, source = NO_MOVE, DECK
    if supply.cards_left(setup, state):
        best = deck_value(setup, state, aims) + setup.mean_hidden
    for slot in range(state.market_count):
        card = state.market[slot]
        value, cell = best_cell(setup, state, aims, card, setup.mean_hidden)
        if cell == NOTHING:  # it may fit later
            value = (UNIT * setup.faces[card].points + setup.mean_hidden) // 2
        if value > best:
            best, source = value, slot
    return best, action_of(DRAW, source)


@kernel
def best_side(setup: Record, state: Record, aims: Array, stream: Record) -> int:
    starter, side = state.seats[state.player].starter, below(stream, SIDES)
    value = _objective_value(setup, state, aims, starter_face(starter, side), CENTRE)
    other = _objective_value(setup, state, aims, starter_face(starter, 1 - side), CENTRE)
    return action_of(SIDE, side if value >= other else 1 - side)


@kernel
def choose_steady(setup: Record, state: Record, bot: Record, stream: Record) -> int:
    aims = lanes.scratch(AIM_SPACE)
    take_aim(setup, state, aims, UNIT, 0)
    if turn.choosing_side(state):
        return best_side(setup, state, aims, stream)

    best, play, _ = best_play(setup, state, aims)
    ending = points_to_go(setup, state) <= _LAST_STRETCH
    if not supply.draw_count(setup, state, state.player) or (ending and best > 0):
        return play
    drawn, draw = _best_draw(setup, state, aims)
    return play if 100 * best >= _PLAY_PERCENT * drawn else draw
