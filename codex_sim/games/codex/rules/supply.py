"""The two decks and the market. A source is a market slot or, after those, a deck's top."""

from codex_sim.kit import NOTHING, Record, kernel

from .layout import DECKS, EVERYONE, GOLD, KINGDOMS, RESOURCE, back_of


@kernel
def market_slots(setup: Record) -> int:
    return DECKS * setup.market_size


@kernel
def deck_of(setup: Record, card: int) -> int:
    return GOLD if card >= setup.deck_starts[GOLD] else RESOURCE


@kernel
def back_shown(setup: Record, card: int) -> int:
    """What anyone can tell of a card: its deck and its kingdom, as one number."""
    return deck_of(setup, card) * KINGDOMS + setup.faces[back_of(card)].kingdom


@kernel
def cards_left(setup: Record, state: Record, deck: int) -> int:
    return setup.deck_starts[deck + 1] - state.tops[deck]


@kernel
def decks_empty(setup: Record, state: Record) -> bool:
    return state.available >> market_slots(setup) == 0


@kernel
def _empty(state: Record, source: int) -> None:
    state.sources[source] = NOTHING
    state.available &= ~(1 << source)


@kernel
def _show_top(setup: Record, state: Record, deck: int) -> None:
    if cards_left(setup, state, deck):
        state.sources[market_slots(setup) + deck] = state.pile[state.tops[deck]]
    else:
        _empty(state, market_slots(setup) + deck)


@kernel
def lay_out(setup: Record, state: Record) -> None:
    """Turn up the market from the shuffled decks."""
    state.available = (1 << market_slots(setup) + DECKS) - 1
    for deck in range(DECKS):
        for slot in range(setup.market_size):
            card = state.sources[deck * setup.market_size + slot] = state.pile[state.tops[deck]]
            state.seen_by[card] = EVERYONE
            state.tops[deck] += 1
        _show_top(setup, state, deck)


@kernel
def take(setup: Record, state: Record, source: int, seat: int) -> int:
    """Either way a deck gives up its top card: to the player, or to the market slot."""
    card, deck = state.sources[source], setup.source_decks[source]
    if setup.refills_from_any and not cards_left(setup, state, deck):
        deck = GOLD + RESOURCE - deck
    if not cards_left(setup, state, deck):
        _empty(state, source)
        return card
    top = state.sources[source] = state.pile[state.tops[deck]]
    state.seen_by[top] = 1 << seat | (source < market_slots(setup)) * EVERYONE
    state.tops[deck] += 1
    _show_top(setup, state, deck)
    return card
