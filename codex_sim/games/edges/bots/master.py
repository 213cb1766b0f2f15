"""`master` weighs every draw, and each card on its best cell, by the race that it leaves."""

from codex_sim.kit import (
    NOTHING,
    SURE,
    Array,
    Features,
    Record,
    action_of,
    kernel,
    lanes,
    note,
    offer,
    share,
    unpack,
    weigh,
    wide,
)

from ..rules import placement, scoring, turn
from ..rules.layout import (
    CENTRE,
    DECK,
    DRAW,
    PLAY,
    SIDE,
    SOURCES,
    TABLE,
    UNIT,
    line_of,
    starter_face,
)
from ..rules.parameters import MOST_GOALS
from . import patient, steady, survey

RESTRICTIONS = {"blind": "blind draws"}

_STAGE_OF = (0, 1, 1, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6)  # by the points to go
_STAGES, _MOST_AHEAD = _STAGE_OF[-1] + 1, 6
_GAPS = 2 * _MOST_AHEAD + 1
_LONGEST_HAND = 12  # cards beyond these are not tried
_LIST_SPACE = SOURCES + _LONGEST_HAND
_MOST_PLAYS = 5
# For each objective: the best rival's count, and the symbols in the player's hand and in its.
_RIVAL_COUNT, _HELD, _RIVAL_HELD, _SUM_SPACE = range(0, 4 * MOST_GOALS, MOST_GOALS)

# The shipped weights have a row for each of these, so none may change. After each comment comes
# what the fact is weighed by, if anything.
FEATURES = Features()
RIVAL = FEATURES.add(21, 7, 2)  # the points that it lacks, its cards, and whether it moves yet
RIVAL_HIDDEN = FEATURES.add(_STAGES, 3)  # and the players; its laid cards
NEED = FEATURES.add(21, 2)
LEAD = FEATURES.add(_STAGES, 21)  # in card points and the player's hidden symbols
LEAD_SIZE = FEATURES.add(_STAGES, 2)
HAND = FEATURES.add(_STAGES, 8, 2)  # its cards, and whether their points reach the end
HAND_SUMS = FEATURES.add(_STAGES, 3)  # points, hidden symbols, cards that fit nowhere; how many
GOAL = FEATURES.add(2 * _STAGES, _GAPS)  # in a line or not, and the lead; its stake
GOAL_SUPPLY = FEATURES.add(2 * _STAGES, _GAPS)  # the same; its symbols in hand
KIND = FEATURES.add(4, _STAGES, 2)  # a side, a play, a card from the market or the deck
PLAY_WORTH = FEATURES.add(_STAGES, 2)  # by the rule of thumb, beyond its points; how much
PLAYS_TO_END = FEATURES.add(6, 6, 2)  # the player's and the rival's, and whether that moves yet
NEXT_PLAY = FEATURES.add(_STAGES, 2, 2)  # the best play left, and the card drawn; its worth
RIVAL_HAND = FEATURES.add(_STAGES, 2)  # known points, and the best in the market; how many
GOAL_RACE = FEATURES.add(2 * _STAGES, _GAPS, 2)  # the rival's known symbols, and the market's
GOAL_OUTLOOK = FEATURES.add(2 * _STAGES, _GAPS)  # the lead once both hands are played; its stake


@kernel
def _stage(to_go: int) -> int:
    return _STAGE_OF[max(min(to_go, len(_STAGE_OF) - 1), 0)]


@kernel
def _plays_to_end(need: int, points: int, cards: int) -> int:
    """Roughly how many cards of this hand it takes to reach the end."""
    if need > points:
        return _MOST_PLAYS
    return min(-(-max(need, 0) * cards // max(points, 1)), _MOST_PLAYS - 1)


@kernel
def _sum_goals(setup: Record, state: Record, best: int, sums: Array) -> None:
    player, rival = state.seats[state.player], state.seats[best]
    for goal in range(setup.goal_count):
        symbol, most, held, known = setup.objectives[state.goals[goal]].symbol, 0, 0, 0
        for other in range(setup.players):
            most = max(most, scoring.count_of(setup, state, other, goal) * (other != state.player))
        for card in player.hand[: player.held]:
            held += setup.faces[card].tally.of[symbol]
        for card in rival.hand[: rival.held]:
            known += setup.faces[card].tally.of[symbol] if state.from_market[card] else 1
        sums[_RIVAL_COUNT + goal], sums[_HELD + goal], sums[_RIVAL_HELD + goal] = most, held, known


@kernel
def consider(setup: Record, state: Record, bot: Record, stream: Record) -> None:
    player, seat = state.seats[state.player], state.player
    aims, actions, worths = (
        bot.aims,
        lanes.scratch(_LIST_SPACE),
        lanes.scratch(_LIST_SPACE),
    )
    steady.take_aim(setup, state, aims, patient.OBJECTIVE_POINT, patient.PAIR)
    is_first = turn.choosing_side(state)
    count = turn.list_sides(actions) if is_first else turn.list_draws(setup, state, actions)
    points = hidden = stuck = 0
    first_play = count
    for slot in range(player.held):
        card = player.hand[slot]
        points, hidden = (
            points + setup.faces[card].points,
            hidden + scoring.hidden_on(setup, state, card),
        )
        fits = player.plays_before[slot + 1] > player.plays_before[slot]
        stuck += not (fits or is_first)
        if fits and not is_first and count < _LIST_SPACE:
            worths[count], actions[count] = steady.play_of(setup, state, aims, card)
            count += 1
    laid_hidden = 0
    for order in range(1, player.board.laid_count):
        index = player.board.laid[order]
        on_card = scoring.hidden_on(setup, state, player.board.faces[index])
        laid_hidden += on_card * scoring.scores_hidden(setup, player.board, index)

    best = (seat + 1) % setup.players
    for other in range(setup.players):
        best = other if other != seat and state.scores[other] > state.scores[best] else best
    sums, rival = lanes.scratch(_SUM_SPACE), state.seats[best]
    _sum_goals(setup, state, best, sums)
    known = 0
    for slot in range(rival.held):
        card = rival.hand[slot]
        mean = setup.total_points // setup.card_count
        known += setup.faces[card].points if state.from_market[card] else mean
    lacking = setup.end_score - state.scores[best]
    rivals_plays = _plays_to_end(lacking, known, wide(rival.held))
    to_go, is_last = steady.points_to_go(setup, state), seat == setup.players - 1
    note(bot, RIVAL, setup.end_score - state.scores[best], state.seats[best].held, best > seat)
    weigh(bot, RIVAL_HIDDEN, state.seats[best].board.laid_count, _stage(to_go), setup.players - 2)
    weigh(bot, RIVAL_HAND, known, _stage(to_go), 0)
    share(bot)

    for index in range(count):
        kind, subject, cell = unpack(actions[index])
        face, change, scored, backs, misfits = NOTHING, 0, 0, 0, stuck
        if kind == PLAY:
            face, change = subject, -1
            scored, backs = setup.faces[face].points, scoring.hidden_on(setup, state, face)
        elif kind == SIDE:
            face, cell = starter_face(player.starter, subject), CENTRE
        else:
            change = 1
            if subject != DECK:
                face = state.market[subject]
                misfits += not placement.fitting(setup, player.board, 0, face)
        need = setup.end_score - state.scores[seat] - scored
        stage = _stage(min(to_go, need))
        drawn = (
            setup.total_points // setup.card_count if face == NOTHING else setup.faces[face].points
        )
        in_hand = points + change * drawn
        lead = state.scores[seat] + scored + laid_hidden + backs - state.scores[best]
        lead -= (state.seats[best].board.laid_count - 1) * setup.mean_hidden // UNIT
        note(bot, KIND, kind + (face == NOTHING), stage, is_last)
        note(bot, NEED, need, is_last)
        note(bot, LEAD, stage, lead + 10)
        weigh(bot, LEAD_SIZE, lead, stage, is_last)
        note(bot, HAND, stage, player.held + change, in_hand >= need)
        weigh(bot, HAND_SUMS, in_hand, stage, 0)
        weigh(bot, HAND_SUMS, hidden - backs, stage, 1)
        weigh(bot, HAND_SUMS, misfits, stage, 2)
        if kind == PLAY:
            weigh(
                bot,
                PLAY_WORTH,
                (worths[index] - UNIT * (scored + backs)) * 4 // UNIT,
                stage,
                is_last,
            )
        plays = _plays_to_end(need, in_hand, wide(player.held + change))
        note(bot, PLAYS_TO_END, plays, rivals_plays, best > seat)
        next_worth = offered = 0
        for other in range(first_play, count):
            next_worth = max(next_worth, worths[other] * (other != index))
        weigh(bot, NEXT_PLAY, next_worth * 2 // UNIT, stage, 0, kind == PLAY)
        if kind == DRAW and face != NOTHING:
            worth, _ = survey.best_cell(setup, aims, face, 0)
            weigh(bot, NEXT_PLAY, max(worth, 0) * 2 // UNIT, stage, 1, 0)
        for slot in range(state.market_count):
            left = state.market[slot]
            offered = max(offered, setup.faces[left].points * (left != face))
        weigh(bot, RIVAL_HAND, offered, stage, 1)
        _note_goals(setup, state, bot, sums, (face, change, cell), stage)
        offer(
            bot,
            stream,
            actions[index],
            -SURE * (bot.mind.barred != 0 and actions[index] == action_of(DRAW, DECK)),
        )


@kernel
def _note_goals(
    setup: Record, state: Record, bot: Record, sums: Array, move: tuple[int, int, int], stage: int
) -> None:
    """A move is a face or NOTHING, by how many cards it changes the hand, and its cell."""
    (face, change, cell), board = move, state.seats[state.player].board
    for goal in range(setup.goal_count):
        objective = setup.objectives[state.goals[goal]]
        added = 1 if face == NOTHING else setup.faces[face].tally.of[objective.symbol]
        count = wide(board.best[objective.scope].of[objective.symbol])
        if change <= 0:
            count = max(
                count, board.tallies[line_of(cell, objective.scope)].of[objective.symbol] + added
            )
        staged = (objective.scope == TABLE) * _STAGES + stage
        gap, held = (
            count - sums[_RIVAL_COUNT + goal] + _MOST_AHEAD,
            sums[_HELD + goal] + change * added,
        )
        stake, offered = setup.first_points - setup.second_points, 0
        for left in state.market[: state.market_count]:
            offered = max(offered, setup.faces[left].tally.of[objective.symbol] * (left != face))
        weigh(bot, GOAL, stake, staged, gap)
        weigh(bot, GOAL_SUPPLY, held, staged, gap)
        weigh(bot, GOAL_RACE, sums[_RIVAL_HELD + goal], staged, gap, 0)
        weigh(bot, GOAL_RACE, offered, staged, gap, 1)
        more = held - sums[_RIVAL_HELD + goal]
        weigh(
            bot,
            GOAL_OUTLOOK,
            stake,
            staged,
            gap + (more if objective.scope == TABLE else more // 2),
        )
