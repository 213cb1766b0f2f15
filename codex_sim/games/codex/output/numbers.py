"""A seat's view as `vector_env` gives it. An id counts from 1, and 0 is nothing, or unseen.

First come the seat, the phase, the round, the last round, the market, the decks and the
objectives. Then each player, starting with the viewer: score, starter, side, secret objective,
symbols, hand and laid cards. Open positions are left out, since they follow from the laid cards.
"""

from codex_sim.kit import NOBODY, NOTHING, Array, Record, kernel

from ..rules import layout, supply
from ..rules.layout import DECKS, KINDS, PLACE, SIDE, SYMBOLS

_OVER = len(KINDS)
_CARD_WIDTH = 2  # its back, and its id if the viewer has seen its front
_LAID_WIDTH = _CARD_WIDTH + 3  # then whether it lies face up, x and y


@kernel
def _card(setup: Record, state: Record, viewer: int, card: int, out: Array, at: int) -> None:
    out[at] = supply.back_shown(setup, card) + 1
    if state.seen_by[card] >> viewer & 1:
        out[at + 1] = setup.card_ids[card] + 1


@kernel
def _player(setup: Record, state: Record, viewer: int, seat: int, out: Array, at: int) -> int:
    player, board = state.seats[seat], state.seats[seat].board
    is_shown = seat == viewer or state.phase != SIDE
    laid = board.laid_count if is_shown else 0
    secret = player.goals[setup.commons]
    out[at] = state.scores[seat]
    if is_shown:
        out[at + 1] = setup.starter_ids[player.starter] + 1
    if secret != NOTHING and (seat == viewer or state.player == NOBODY):
        out[at + 3] = setup.objective_ids[secret] + 1
    if laid:
        out[at + 2] = layout.is_front(board.laid_faces[0]) + 1
        for symbol in range(SYMBOLS):
            out[at + 4 + symbol] = board.symbols[symbol]
    at += 4 + SYMBOLS
    for slot in range(player.held):
        _card(setup, state, viewer, player.hand[slot], out, at + slot * _CARD_WIDTH)
    at += setup.hand_size * _CARD_WIDTH
    for index in range(1, laid):
        face, first = board.laid_faces[index], at + (index - 1) * _LAID_WIDTH
        _card(setup, state, viewer, layout.card_of(face), out, first)
        out[first + 2] = layout.is_front(face)
        out[first + 3], out[first + 4] = layout.position_of(board.laid_cells[index])
    return at + min(setup.max_rounds, setup.deck_starts[DECKS]) * _LAID_WIDTH


@kernel
def write_numbers(setup: Record, state: Record, seat: int, out: Array) -> int:
    is_over, own, slots = state.player == NOBODY, state.seats[seat], supply.market_slots(setup)
    if setup.seat_known or state.phase >= PLACE or is_over:
        out[0] = seat + 1
    out[1], out[2], out[3] = _OVER if is_over else state.phase, state.rounds, state.last_round + 1
    at = 4
    for slot in range(slots):
        if state.sources[slot] != NOTHING:
            out[at] = setup.card_ids[state.sources[slot]] + 1
        at += 1
    for deck in range(DECKS):
        out[at], top = supply.cards_left(setup, state, deck), state.sources[slots + deck]
        if top != NOTHING:
            out[at + 1] = supply.back_shown(setup, top) + 1
        at += 2
    if state.phase != SIDE:
        for goal in range(setup.commons):
            out[at + goal] = setup.objective_ids[own.goals[goal]] + 1
        for choice in range(own.choices):
            out[at + setup.commons + choice] = setup.objective_ids[own.offered[choice]] + 1
    at += setup.commons + setup.secret_choices
    for step in range(setup.players):
        at = _player(setup, state, seat, (seat + step) % setup.players, out, at)
    return at
