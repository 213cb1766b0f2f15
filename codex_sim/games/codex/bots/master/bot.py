"""Which actions `master` tries, and how it tries one."""

from codex_sim.kit import (
    NOTHING,
    SURE,
    Array,
    Record,
    action_of,
    copy_into,
    forget,
    kernel,
    lanes,
    next_key,
    offer,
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
    placing,
    starter_face,
)
from . import goals, position, race, spots
from .workspace import SPOTS

RESTRICTIONS = {"gold": "gold cards", "blind": "blind draws", "secret": "the secret objective"}
_GOLD, _BLIND, _SECRET = range(1, len(RESTRICTIONS) + 1)

# Placings that it tries in a turn, in an imagined one, and where exact points decide.
_TRIES, _TRIES_AHEAD, _TRIES_TO_BE_SURE = 11, 6, 32
_PROMISE_WEIGHT, _REPEAT_COST = 6, 150  # in ratings: of a hundredth of a point, and of each try
_SPOT_BITS, _SALT_BITS = 8, 3
_USED_UP = lanes.LOWEST
_MOST_LISTED = lanes.padded(MOST_SOURCES)
_SURVEY = -1


@kernel
def consider(setup: Record, state: Record, bot: Record, stream: Record) -> None:
    """One loop serves every phase, so that `describe` is compiled once.

    Each face in the hand is tried at its most promising position. The remaining tries go to the
    faces that the network liked.
    """
    plan, player, phase = bot.plan, state.seats[state.player], state.phase
    race.note_rivals(setup, state, bot)
    share(bot)
    placement.copy_board(player.board, plan.board)
    copy_into(player.goals, plan.goals)
    plan.goal_count = 0 if phase == SIDE else setup.commons + (bot.mind.barred != _SECRET)
    listed, hopes = lanes.scratch(_MOST_LISTED), lanes.scratch(MOST_OPTIONS)
    tries = _tries(setup, plan) if phase == PLACE else turn.legal(setup, state, listed)
    option = promise = 0
    for attempt in range(_SURVEY if phase == PLACE else 0, tries):
        action = action_of(KEEP, 0)
        if phase != PLACE:
            action = listed[attempt]
        elif attempt != _SURVEY:
            option, promise, action = _next_placing(plan, player, hopes, listed)
            if option == NOTHING:
                break
        kind, subject, cell = unpack(action)
        if plan.is_ahead and kind == DRAW and attempt and subject >= supply.market_slots(setup):
            continue  # the one imagined card would be noise
        if phase == KEEP:
            plan.goals[setup.commons] = subject
        if phase == KEEP or attempt == (_SURVEY if phase == PLACE else 0):
            goals.take_stock(setup, plan)
        score = _try(setup, state, plan, kind, subject, cell)
        total = position.describe(setup, state, bot, score, cell, attempt == _SURVEY)
        if attempt == _SURVEY:
            forget(bot)
            _list_promises(setup, state, plan, hopes, listed, next_key(stream))
            continue
        if kind in (PLACE, SIDE):
            placement.take_back(player.board, plan.board, cell if cell else CENTRE)
        is_last = kind == PLACE and not plan.turns_left  # nothing is left to estimate
        bonus = SURE * (total * is_last - 1000 * _is_barred(setup, state, bot, kind, subject))
        rating = offer(bot, stream, action, bonus)
        if phase == PLACE:
            hope = rating - _PROMISE_WEIGHT * promise
            hopes[option] = (
                hope if hopes[option] == lanes.HIGHEST else max(hopes[option], hope)
            ) - _REPEAT_COST


@kernel
def _tries(setup: Record, plan: Record) -> int:
    is_opaque = False
    for goal in range(plan.goal_count):
        is_opaque |= setup.objectives[plan.goals[goal]].rule.kind == OWN_GOAL
    return (
        _TRIES_TO_BE_SURE
        if is_opaque or not plan.turns_left
        else _TRIES_AHEAD
        if plan.is_ahead
        else _TRIES
    )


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


@kernel
def _best_spot(plan: Record, option: int) -> int:
    best = lanes.full(_USED_UP)
    for block in range(0, plan.board.open_count, lanes.WIDTH):
        best = lanes.maximum(best, lanes.load(plan.promise, option * SPOTS + block))
    return lanes.largest(best)


@kernel
def _list_promises(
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
def _next_placing(plan: Record, player: Record, hopes: Array, bests: Array) -> tuple[int, int, int]:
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
