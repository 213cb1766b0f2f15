"""A seat's view as `vector_env` gives it. A symbol or an id counts from 1, and 0 is nothing.

First come the seat, the round, the deck's size, the objectives and the market. Then each player,
starting with the viewer: score, starter, side, cards held, counts, hand and laid cards. Open cells
are left out, since they follow from the laid cards.
"""

from codex_sim.kit import Array, Record, kernel

from ..rules import layout, scoring, supply

# Its edges as a mask with a bit for each edge and symbol, its points, and for its owner one more
# than the number of its hidden symbols.
_CARD_WIDTH = 3
_LAID_WIDTH = _CARD_WIDTH + 2  # then x and y


@kernel
def _card(setup: Record, state: Record, card: int, is_own: bool, out: Array, at: int) -> None:
    out[at], out[at + 1] = setup.faces[card].edges, setup.faces[card].points
    if is_own:
        out[at + 2] = setup.hidden[state.backs[card]] + 1


@kernel
def _player(setup: Record, state: Record, seat: int, is_own: bool, out: Array, at: int) -> int:
    player, board = state.seats[seat], state.seats[seat].board
    out[at], out[at + 1] = state.scores[seat], setup.starter_ids[player.starter] + 1
    if board.laid_count:
        out[at + 2] = layout.side_of(board.faces[0]) + 1
    out[at + 3] = player.held
    at += 4
    for goal in range(setup.goal_count):
        out[at + goal] = scoring.count_of(setup, state, seat, goal)
    at += setup.goal_count
    for slot in range(player.held):
        card = player.hand[slot]
        if is_own or state.from_market[card]:
            _card(setup, state, card, is_own, out, at + slot * _CARD_WIDTH)
    at += min(setup.hand_limit, setup.card_count) * _CARD_WIDTH
    for index in range(1, board.laid_count):
        place, first = board.laid[index], at + (index - 1) * _LAID_WIDTH
        _card(setup, state, board.faces[place], is_own, out, first)
        out[first + 3], out[first + 4] = layout.position_of(board.cells[place])
    return at + setup.card_count * _LAID_WIDTH


@kernel
def write_numbers(setup: Record, state: Record, seat: int, out: Array) -> int:
    out[0], out[1], out[2] = seat, state.rounds, supply.cards_left(setup, state)
    at = 3
    for goal in range(setup.goal_count):
        out[at + goal] = setup.objective_ids[state.goals[goal]] + 1
    at += setup.goal_count
    for slot in range(state.market_count):
        _card(setup, state, state.market[slot], False, out, at + slot * _CARD_WIDTH)
    at += setup.market_size * _CARD_WIDTH
    for step in range(setup.players):
        at = _player(setup, state, (seat + step) % setup.players, step == 0, out, at)
    return at
