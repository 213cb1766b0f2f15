"""The `steady` bot: it values a card by all three sources of points, one move ahead."""

from codex_sim.kit import NOTHING, Record, action_at, action_of, below, kernel

from ..rules import scoring, supply, turn
from ..rules.layout import DECK, DRAW, PLAY, SIDE, SIDES, TABLE, UNIT, starter_face
from . import survey
from .survey import NO_MOVE

# These were tuned against `greedy` on the stand-in set.
_PLAY_PERCENT = 72  # of the best draw's value, from which a play is worth its turn
_LAST_STRETCH = 3  # this near to the end, a drawn card may never be played
_LEAST_REACH, _POINTS_PER_REACH, _FAR = 2, 4, 20


@kernel
def points_to_go(setup: Record, state: Record) -> int:
    """Roughly how long the game will last, in the leader's card points."""
    rounds_left = setup.max_rounds - state.rounds - 1
    return max(min(setup.end_score - turn.leading_score(setup, state), rounds_left), 0)


@kernel
def take_aim(setup: Record, state: Record, aims: Record, point: int, pair: int) -> None:
    """Symbols matter within reach of the best rival's count, and the reach shrinks to the end.

    `point` is the value put on a point from an objective. `pair` is that on each pair of a new
    and an old symbol in a contested column or row, which may become the best one later.
    """
    to_go = min(points_to_go(setup, state), _FAR)
    stake = point * max(setup.first_points - setup.second_points, 0)
    reach = _LEAST_REACH + to_go // _POINTS_PER_REACH
    for goal in range(setup.goal_count):
        aim, objective, rival = aims.goals[goal], setup.objectives[state.goals[goal]], 0
        for other in range(setup.players):
            rival = max(
                rival, (other != state.player) * scoring.count_of(setup, state, other, goal)
            )
        aim.symbol, aim.scope = objective.symbol, objective.scope
        aim.floor = max(rival - reach, scoring.count_of(setup, state, state.player, goal))
        aim.ceiling, aim.worth = rival + reach, stake // reach
        aim.pair = pair * ((objective.scope != TABLE) & (aim.floor < aim.ceiling))
    survey.look_around(setup, state, aims)


@kernel
def progress(aims: Record, goal: int, count: int) -> int:
    aim = aims.goals[goal]
    return aim.worth * max(min(count, aim.ceiling) - aim.floor, 0)


@kernel
def play_of(setup: Record, state: Record, aims: Record, card: int) -> tuple[int, int]:
    hidden = UNIT * scoring.hidden_on(setup, state, card)
    value, cell = survey.best_cell(setup, aims, card, hidden)
    return value, action_at(PLAY, card, cell)


@kernel
def best_play(setup: Record, state: Record, aims: Record) -> tuple[int, int, int]:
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
def deck_value(setup: Record, state: Record, aims: Record) -> int:
    """The front of an average card, with one edge of each symbol."""
    value = UNIT * setup.total_points // setup.card_count
    for goal in range(setup.goal_count):
        value += progress(aims, goal, scoring.count_of(setup, state, state.player, goal) + 1)
    return value


@kernel
def _best_draw(setup: Record, state: Record, aims: Record) -> tuple[int, int]:
    best, source = NO_MOVE, DECK
    if supply.cards_left(setup, state):
        best = deck_value(setup, state, aims) + setup.mean_hidden
    for slot in range(state.market_count):
        card = state.market[slot]
        value, cell = survey.best_cell(setup, aims, card, setup.mean_hidden)
        if cell == NOTHING:  # it may fit later
            value = (UNIT * setup.faces[card].points + setup.mean_hidden) // 2
        if value > best:
            best, source = value, slot
    return best, action_of(DRAW, source)


@kernel
def best_side(setup: Record, state: Record, aims: Record, stream: Record) -> int:
    starter, side = state.seats[state.player].starter, below(stream, SIDES)
    value = survey.at_the_centre(setup, aims, starter_face(starter, side))
    other = survey.at_the_centre(setup, aims, starter_face(starter, 1 - side))
    return action_of(SIDE, side if value >= other else 1 - side)


@kernel
def choose_steady(setup: Record, state: Record, bot: Record, stream: Record) -> int:
    aims = bot.aims
    take_aim(setup, state, aims, UNIT, 0)
    if turn.choosing_side(state):
        return best_side(setup, state, aims, stream)

    best, play, _ = best_play(setup, state, aims)
    ending = points_to_go(setup, state) <= _LAST_STRETCH
    if not supply.draw_count(setup, state, state.player) or (ending and best > 0):
        return play
    drawn, draw = _best_draw(setup, state, aims)
    return play if 100 * best >= _PLAY_PERCENT * drawn else draw
