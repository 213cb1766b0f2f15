"""The course of a game: the deal, the legal actions, a turn, and the end."""

from codex_sim.kit import (
    NOBODY,
    NOTHING,
    Array,
    Record,
    action_of,
    deal_order,
    derive,
    kernel,
    lanes,
    pick,
    remove,
    unpack,
)

from . import mechanics, placement, supply
from .cards import MOST_OBJECTIVES, MOST_STARTERS, SIDES
from .layout import (
    BY_DECKS,
    BY_OBJECTIVE_POINTS,
    BY_OBJECTIVES_MET,
    BY_ROUNDS,
    BY_SCORE,
    CENTRE,
    DECKS,
    DRAW,
    EVERYONE,
    KEEP,
    PLACE,
    SIDE,
    STUCK,
    card_of,
    is_front,
    placing,
    starter_face,
)

SIDE_COUNT = len(SIDES)
NOT_ENDING = -1  # `last_round` until the end is triggered

# Each pile draws on a stream of its own. The decks take the first ones.
_STARTER_STREAM, _OBJECTIVE_STREAM, _FORCED_SEAT_STREAM = range(DECKS, DECKS + 3)


@kernel
def start(setup: Record, state: Record, key: int) -> None:
    state.player = state.first = state.rounds = state.anyone_moved = 0
    state.phase = SIDE
    state.last_round = NOT_ENDING
    for card in range(setup.deck_starts[DECKS]):
        state.seen_by[card] = 0
    for deck in range(DECKS):
        top = state.tops[deck] = setup.deck_starts[deck]
        deal_order(state.pile, setup.card_ids, top, setup.deck_starts[deck + 1], derive(key, deck))
    supply.lay_out(setup, state)

    starters = lanes.scratch(MOST_STARTERS)
    deal_order(starters, setup.starter_ids, 0, setup.starter_count, derive(key, _STARTER_STREAM))
    for seat in range(setup.players):
        player = state.seats[seat]
        placement.clear(player.board)
        player.starter = starters[seat]
        player.held = state.scores[seat] = 0
    _deal_objectives(setup, state, key)


@kernel
def _deal_objectives(setup: Record, state: Record, key: int) -> None:
    pile, count = lanes.scratch(MOST_OBJECTIVES), setup.objective_count
    deal_order(pile, setup.objective_ids, 0, count, derive(key, _OBJECTIVE_STREAM))
    forced_seat = NOBODY
    if setup.forced_objective != NOTHING:
        # One swap puts it in that player's hand, and leaves the rest of the deal as it was.
        forced_seat = pick(derive(key, _FORCED_SEAT_STREAM), setup.players)
        target = setup.commons + forced_seat * setup.secret_choices
        for index in range(count):
            if pile[index] == setup.forced_objective:
                pile[index], pile[target] = pile[target], pile[index]
    for seat in range(setup.players):
        player = state.seats[seat]
        for goal in range(setup.commons):
            player.goals[goal] = pile[goal]
        player.goals[setup.commons] = NOTHING
        player.choices = 1 if seat == forced_seat else setup.secret_choices
        for choice in range(setup.secret_choices):
            player.offered[choice] = pile[setup.commons + seat * setup.secret_choices + choice]


@kernel
def _deal_hands(setup: Record, state: Record) -> None:
    for turn in range(setup.players):
        seat = (state.first + turn) % setup.players
        player = state.seats[seat]
        for deck in range(DECKS):
            for _ in range(setup.dealt[deck]):
                card = supply.take(setup, state, supply.market_slots(setup) + deck, seat)
                player.hand[player.held] = player.opening_hand[player.held] = card
                player.held += 1


@kernel
def legal(setup: Record, state: Record, out: Array) -> int:
    player = state.seats[state.player]
    if state.phase == SIDE:
        for side in range(SIDE_COUNT):
            out[side] = action_of(SIDE, side)
        return SIDE_COUNT
    if state.phase == KEEP:
        for choice in range(player.choices):
            out[choice] = action_of(KEEP, player.offered[choice])
        return player.choices
    if state.phase == DRAW:
        count = lanes.count_bits(state.available)
        for index in range(count):
            out[index] = action_of(DRAW, lanes.nth_bit(state.available, index))
        return count
    count = 0
    for option in range(2 * player.held):
        face = placement.option_face(player, option)
        if placement.affords(player.board, setup.faces[face]):
            for position in range(player.board.open_count):
                out[count] = placing(face, player.board.open_cells[position])
                count += 1
    return count


@kernel
def apply(setup: Record, state: Record, action: int) -> None:
    kind, subject, cell = unpack(action)
    seat = state.player
    player = state.seats[seat]
    if kind == PLACE:
        _place(setup, state, subject, cell)
        if state.available:
            state.phase = DRAW
            return
    elif kind == DRAW:
        player.hand[player.held] = supply.take(setup, state, subject, seat)
        player.held += 1
    elif kind == SIDE:
        placement.lay(setup, player.board, starter_face(player.starter, subject), CENTRE)
        state.player = (seat + 1) % setup.players
        if state.player == 0:
            _deal_hands(setup, state)
            state.phase = KEEP
        return
    else:
        player.goals[setup.commons] = subject
        if seat + 1 < setup.players:
            state.player = seat + 1
            return
        seat = NOBODY
    state.phase = PLACE
    _pass_turn(setup, state, seat)


@kernel
def _place(setup: Record, state: Record, face: int, cell: int) -> None:
    seat, card = state.player, card_of(face)
    player = state.seats[seat]
    points = 0
    if setup.faces[face].mechanic:
        points = mechanics.mechanic_points(setup, state, player.board, face, cell)
    points += placement.lay(setup, player.board, face, cell)
    state.scores[seat] = min(state.scores[seat] + points, setup.score_cap)
    state.seen_by[card] |= is_front(face) * EVERYONE
    state.anyone_moved = True
    player.held = remove(player.hand, player.held, card)


@kernel
def _pass_turn(setup: Record, state: Record, seat: int) -> None:
    """Go on to the next seat that can place, after `seat`; after NOBODY, to the first one."""
    while True:
        if seat == NOBODY:
            seat = state.first
        else:
            seat = seat + 1 if seat + 1 < setup.players else 0
            if seat == state.first and _round_ends_game(setup, state):
                _score_objectives(setup, state)
                state.player = NOBODY
                return
        player = state.seats[seat]
        if player.held and player.board.open_count:
            state.player = seat
            return


@kernel
def _round_ends_game(setup: Record, state: Record) -> bool:
    if not state.anyone_moved:
        state.end_reason = STUCK
        return True
    state.anyone_moved = False
    state.rounds += 1
    if state.last_round == NOT_ENDING:
        reached = False
        for seat in range(setup.players):
            reached |= state.scores[seat] >= setup.end_score
        if reached or supply.decks_empty(setup, state):
            state.last_round = state.rounds + setup.extra_rounds
            state.end_reason = BY_SCORE if reached else BY_DECKS
    if state.rounds == state.last_round:
        return True
    if state.rounds == setup.max_rounds:
        state.end_reason = BY_ROUNDS
        return True
    return False


@kernel
def _score_objectives(setup: Record, state: Record) -> None:
    for seat in range(setup.players):
        player = state.seats[seat]
        bonus = met = 0
        for goal in range(setup.commons + 1):
            objective = setup.objectives[player.goals[goal]]
            points = mechanics.goal_points(setup, state, seat, player.board, objective)
            player.goal_points[goal] = points
            bonus += points
            met += points > 0
        player.card_points = state.scores[seat]
        state.scores[seat] += bonus
        by_points, by_met = (
            setup.tie_break == BY_OBJECTIVE_POINTS,
            setup.tie_break == BY_OBJECTIVES_MET,
        )
        state.tie_breaks[seat] = by_points * bonus + by_met * met
