"""Which actions `master` tries, and how it tries one."""

from codex_sim.game_parts import scout
from codex_sim.kit import (
    NOTHING,
    SURE,
    Record,
    action_of,
    copy_into,
    forget,
    kernel,
    lanes,
    next_key,
    share,
    unpack,
    wide,
)

from ...rules import mechanics, placement, supply, turn
from ...rules.layout import (
    CENTRE,
    DRAW,
    GOLD,
    KEEP,
    MOST_OPTIONS,
    MOST_SOURCES,
    OWN_GOAL,
    PLACE,
    SIDE,
    card_of,
    starter_face,
)
from . import facts, glances, goals, position, promises, race

RESTRICTIONS = {"gold": "gold cards", "blind": "blind draws", "secret": "the secret objective"}
_GOLD, _BLIND, _SECRET = range(1, len(RESTRICTIONS) + 1)

_PLACINGS, _DRAWS = 5, 3  # the most that are tried
_PLACING_REACH, _DRAW_REACH = 700, 500  # how far below the best guess one is still tried
_TRIES_TO_BE_SURE = 32  # where exact points decide
_TRIES_AT_LEISURE, _BY_CHANCE = 10, 2  # with more effort, and the last of those in training
_MOST_LISTED = lanes.padded(MOST_SOURCES)
_SURVEY = -1


@kernel
def consider(setup: Record, state: Record, bot: Record, stream: Record) -> None:
    """Survey the position, let a scout guess at every action, and try the best guesses.

    One loop serves every phase, so that `describe` is compiled once.
    """
    plan, player, phase = bot.plan, state.seats[state.player], state.phase
    race.note_rivals(setup, state, bot)
    share(bot)
    placement.copy_board(player.board, plan.board)
    copy_into(player.goals, plan.goals)
    plan.goal_count = 0 if phase == SIDE else setup.commons + (bot.mind.barred != _SECRET)
    turns = race.turns_left(setup, state, plan, wide(state.scores[state.player]))[0]
    scout.set_out(bot, (phase == DRAW) * facts.STAGES + race.stage_of(turns))
    is_scouted = bot.scouting.is_trained != 0 and phase >= PLACE
    is_scouted &= phase == PLACE or not bot.mind.barred
    is_opaque = phase == PLACE and _has_opaque_goal(setup, plan)
    is_last = phase == PLACE and not plan.turns_left  # nothing is left to estimate
    is_curious = bot.scouting.effort == scout.CURIOUS and not is_last
    is_quick = bot.scouting.effort == scout.QUICK

    listed, hopes = lanes.scratch(_MOST_LISTED), lanes.scratch(MOST_OPTIONS)
    if is_opaque or is_last:
        tries = _TRIES_TO_BE_SURE
    elif is_scouted:
        tries = (_DRAWS if phase == DRAW else _PLACINGS) if is_quick else _TRIES_AT_LEISURE
        tries = tries if plan.turns_left else 1
    elif phase == PLACE:
        tries = promises.TRIES_AHEAD if plan.is_ahead else promises.TRIES
    else:
        tries = turn.legal(setup, state, listed)
    first = _SURVEY if is_scouted or phase == PLACE else 0
    option = promise = total_before = 0
    worst_guess = wide(lanes.LOWEST)  # that is still worth a try
    for attempt in range(first, tries):
        if attempt == _SURVEY:
            action = action_of(KEEP, 0)
        elif is_scouted:
            if is_curious and phase == PLACE and attempt == tries - _BY_CHANCE:
                scout.shuffle_rest(bot, stream)
            action, promise = scout.pick(bot, not (is_opaque or is_last))
            if action == NOTHING or promise < worst_guess:
                break
            if is_quick and not (attempt or is_opaque or is_last):
                worst_guess = promise - (_DRAW_REACH if phase == DRAW else _PLACING_REACH)
        elif phase == PLACE:
            option, promise, action = promises.next_placing(plan, player, hopes, listed)
            if option == NOTHING:
                break
        else:
            action = listed[attempt]
        kind, subject, cell = unpack(action)
        if plan.is_ahead and kind == DRAW and attempt and subject >= supply.market_slots(setup):
            continue  # the one imagined card would be noise
        if phase == KEEP:
            plan.goals[setup.commons] = subject
        if phase == KEEP or attempt == first:
            goals.take_stock(setup, plan)
        score = _try(setup, state, plan, kind, subject, cell)
        total = position.describe(setup, state, bot, score, cell, attempt == _SURVEY)
        if attempt == _SURVEY:
            forget(bot)
            total_before, key = total, next_key(stream)
            if not is_scouted:
                promises.list_promises(setup, state, plan, hopes, listed, key)
            elif phase == PLACE:
                glances.glance_at_placings(setup, state, bot, total, key)
            else:
                glances.glance_at_draws(setup, state, bot, total, key)
            continue
        if kind in (PLACE, SIDE):
            placement.take_back(player.board, plan.board, cell if cell else CENTRE)
        bonus = SURE * (total * is_last - 1000 * _is_barred(setup, state, bot, kind, subject))
        rating = scout.offer_picked(bot, stream, action, bonus)
        if phase == PLACE and not is_scouted:
            promises.learn_from(hopes, option, promise, rating)
        elif is_last and not is_opaque:  # a guess is then the most that a placing may add
            worst_guess = max(worst_guess, glances.A_POINT * (total - total_before + 1))


@kernel
def _has_opaque_goal(setup: Record, plan: Record) -> bool:
    is_opaque = False
    for goal in range(plan.goal_count):
        is_opaque |= setup.objectives[plan.goals[goal]].rule.kind == OWN_GOAL
    return is_opaque


@kernel
def _is_barred(setup: Record, state: Record, bot: Record, kind: int, subject: int) -> bool:
    if kind != DRAW or not bot.mind.barred:
        return False
    if bot.mind.barred == _BLIND:
        return subject >= supply.market_slots(setup)
    return bot.mind.barred == _GOLD and supply.deck_of(setup, state.sources[subject]) == GOLD


@kernel
def _try(setup: Record, state: Record, plan: Record, kind: int, subject: int, cell: int) -> int:
    """Take an action in `plan`, and return the player's card points after it."""
    player, score = state.seats[state.player], wide(state.scores[state.player])
    played = card_of(subject) if kind == PLACE else NOTHING
    plan.held, plan.unseen, plan.taken = 0, NOTHING, NOTHING
    for slot in range(player.held):
        plan.hand[plan.held] = player.hand[slot]
        plan.held += player.hand[slot] != played
    if kind == DRAW:
        plan.taken = subject
        if subject < supply.market_slots(setup):
            plan.hand[plan.held] = state.sources[subject]
            plan.held += 1
        else:
            plan.unseen = state.sources[subject]
    elif kind != KEEP:
        face = subject if kind == PLACE else starter_face(player.starter, subject)
        cell = cell if kind == PLACE else CENTRE
        score = min(
            score + mechanics.points_for(setup, state, plan.board, face, cell), setup.score_cap
        )
        placement.lay(setup, plan.board, face, cell)
    return score
