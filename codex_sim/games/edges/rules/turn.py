"""The course of a game: the deal, the legal actions, a turn, and the end."""

from codex_sim.kit import (
    NOBODY,
    Array,
    Record,
    action_at,
    action_of,
    copy_into,
    deal_order,
    derive,
    kernel,
    lanes,
    remove,
    unpack,
)

from . import placement, scoring, supply
from .cards import MOST_OBJECTIVES, MOST_STARTERS
from .layout import (
    BY_DECK,
    BY_ROUNDS,
    BY_SCORE,
    CENTRE,
    DECK,
    DRAW,
    PAGE,
    PLAY,
    SIDE,
    SIDES,
    STUCK,
    starter_face,
)

CARD_STREAM, STARTER_STREAM, OBJECTIVE_STREAM = range(3)


@kernel
def start(setup: Record, state: Record, key: int) -> None:
    state.player = state.rounds = state.anyone_moved = 0
    copy_into(setup.true_backs, state.backs)
    deal_order(state.pile, setup.card_ids, 0, setup.card_count, derive(key, CARD_STREAM))
    state.top = state.market_count = setup.market_size
    for slot in range(setup.market_size):
        state.market[slot] = state.pile[slot]
    supply.update_top(setup, state)

    goals, starters = lanes.scratch(MOST_OBJECTIVES), lanes.scratch(MOST_STARTERS)
    deal_order(goals, setup.objective_ids, 0, setup.objective_count, derive(key, OBJECTIVE_STREAM))
    for goal in range(setup.goal_count):
        state.goals[goal] = goals[goal]
    deal_order(starters, setup.starter_ids, 0, setup.starter_count, derive(key, STARTER_STREAM))
    for seat in range(setup.players):
        player = state.seats[seat]
        placement.clear(player.board)
        scoring.clear_counts(player.board)
        player.starter, player.held, state.scores[seat] = starters[seat], 0, 0
        player.plays_before[0] = 0
        for slot in range(setup.hand_size):
            supply.draw(setup, state, seat, DECK)
            player.opening_hand[slot] = player.hand[slot]


@kernel
def choosing_side(state: Record) -> bool:
    return state.seats[state.player].board.laid_count == 0


@kernel
def list_sides(out: Array) -> int:
    for side in range(SIDES):
        out[side] = action_of(SIDE, side)
    return SIDES


@kernel
def list_draws(setup: Record, state: Record, out: Array) -> int:
    count = supply.draw_count(setup, state, state.player)
    for index in range(count):
        out[index] = action_of(DRAW, supply.nth_source(state, index))
    return count


@kernel
def legal(setup: Record, state: Record, out: Array) -> int:
    if choosing_side(state):
        return list_sides(out)
    player, count = state.seats[state.player], list_draws(setup, state, out)
    for slot in range(player.held):
        card = player.hand[slot]
        for page in range(0, player.board.cell_count, PAGE):
            fits = placement.fitting(setup, player.board, page, card)
            while fits:
                out[count] = action_at(
                    PLAY, card, player.board.cells[page + lanes.lowest_bit(fits)]
                )
                count += 1
                fits &= fits - 1
    return count


@kernel
def count_plays(setup: Record, player: Record, first_slot: int) -> None:
    """Bring `plays_before` up to date. Done right after a move, it overlaps the next turn."""
    count = player.plays_before[first_slot]
    for slot in range(first_slot, player.held):
        count += placement.count_fitting(setup, player.board, player.hand[slot])
        player.plays_before[slot + 1] = count


@kernel
def can_act(setup: Record, state: Record, seat: int) -> bool:
    player = state.seats[seat]
    return supply.draw_count(setup, state, seat) + player.plays_before[player.held] > 0


@kernel
def apply(setup: Record, state: Record, action: int) -> None:
    kind, subject, cell = unpack(action)
    seat = state.player
    player = state.seats[seat]
    if kind == DRAW:
        supply.draw(setup, state, seat, subject)
        count_plays(setup, player, player.held - 1)
    else:
        if kind == SIDE:
            subject, cell = starter_face(player.starter, subject), CENTRE
        else:
            player.held = remove(player.hand, player.held, subject)
            state.scores[seat] += setup.faces[subject].points
        placement.lay(setup, player.board, subject, cell)
        scoring.count_card(setup, player.board, subject, cell)
        count_plays(setup, player, 0)

    if kind != SIDE:
        state.anyone_moved = True
        _give_turn(setup, state, seat + 1)
    elif seat + 1 < setup.players:
        state.player = seat + 1
    else:
        _give_turn(setup, state, 0)


@kernel
def _give_turn(setup: Record, state: Record, seat: int) -> None:
    """To the first seat from this one on that can act, unless the game ends before."""
    while seat < setup.players or not _ends_after_round(setup, state):
        seat = seat if seat < setup.players else 0
        if can_act(setup, state, seat):
            state.player = seat
            return
        seat += 1
    scoring.score_game(setup, state)
    state.player = NOBODY


@kernel
def leading_score(setup: Record, state: Record) -> int:
    best = 0
    for seat in range(setup.players):
        best = max(best, state.scores[seat])
    return best


@kernel
def _ends_after_round(setup: Record, state: Record) -> bool:
    if not state.anyone_moved:
        state.end_reason = STUCK if supply.source_count(setup, state) else BY_DECK
        return True
    state.rounds, state.anyone_moved = state.rounds + 1, False
    reached = leading_score(setup, state) >= setup.end_score
    state.end_reason = BY_SCORE if reached else BY_ROUNDS
    return reached or state.rounds == setup.max_rounds
