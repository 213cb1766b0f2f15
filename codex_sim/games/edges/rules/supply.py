"""The deck and the market."""

from codex_sim.kit import Record, kernel, remove

from .layout import DECK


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
def update_top(setup: Record, state: Record) -> None:
    if cards_left(setup, state):
        state.market[DECK] = state.pile[state.top]


@kernel
def draw(setup: Record, state: Record, seat: int, source: int) -> None:
    """Either way the deck gives up its top card: to the player, or to the market slot."""
    player, card = state.seats[seat], state.market[source]
    player.hand[player.held] = card
    player.held += 1
    state.from_market[card] = source != DECK
    if cards_left(setup, state):
        state.market[source] = state.market[DECK]
        state.top += 1
        update_top(setup, state)
    else:
        state.market_count = remove(state.market, state.market_count, card)
