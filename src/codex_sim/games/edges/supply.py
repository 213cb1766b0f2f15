"""The deck and the market."""

from codex_sim.engine.jit import kernel
from codex_sim.engine.records import Record, remove
from codex_sim.games.edges.layout import DECK


@kernel
def cards_left(setup: Record, state: Record) -> int:
    return setup.card_count - state.top


@kernel
def source_count(setup: Record, state: Record) -> int:
    return state.market_count + (cards_left(setup, state) > 0)


@kernel
def draw_count(setup: Record, state: Record, seat: int) -> int:
    """How many ways to draw a seat has."""
    return source_count(setup, state) * (state.seats[seat].held < setup.hand_limit)


@kernel
def nth_source(state: Record, skipped: int) -> int:
    return skipped if skipped < state.market_count else DECK


@kernel
def card_at(state: Record, source: int) -> int:
    return state.pile[state.top] if source == DECK else state.market[source]


@kernel
def draw(setup: Record, state: Record, seat: int, source: int) -> None:
    player, card = state.seats[seat], card_at(state, source)
    player.hand[player.held] = card
    player.held += 1
    state.from_market[card] = source != DECK
    if cards_left(setup, state):
        state.market[source] = state.pile[state.top]  # DECK is a spare slot, which saves a branch
        state.top += 1
    else:
        state.market_count = remove(state.market, state.market_count, card)
