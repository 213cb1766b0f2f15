"""The two decks and the market. A source is a market slot or, after those, a deck."""

from codex_sim.engine.jit import kernel
from codex_sim.engine.records import NOTHING, Array, Record
from codex_sim.games.codex.layout import DECKS, EVERYONE, GOLD, RESOURCE
from codex_sim.games.codex.rules import LARGEST_MARKET

MOST_SOURCES = DECKS * (LARGEST_MARKET + 1)


@kernel
def market_slots(setup: Record) -> int:
    return DECKS * setup.market_size


@kernel
def deck_of(setup: Record, card: int) -> int:
    return GOLD if card >= setup.deck_starts[GOLD] else RESOURCE


@kernel
def cards_left(setup: Record, state: Record, deck: int) -> int:
    return setup.deck_starts[deck + 1] - state.tops[deck]


@kernel
def decks_empty(setup: Record, state: Record) -> bool:
    return cards_left(setup, state, RESOURCE) + cards_left(setup, state, GOLD) == 0


@kernel
def top_card(setup: Record, state: Record, deck: int) -> int:
    """The card whose back everyone sees, or NOTHING."""
    return state.pile[state.tops[deck]] if cards_left(setup, state, deck) else NOTHING


@kernel
def card_at(setup: Record, state: Record, source: int) -> int:
    slots = market_slots(setup)
    return state.market[source] if source < slots else top_card(setup, state, source - slots)


@kernel
def list_sources(setup: Record, state: Record, sources: Array) -> int:
    count, slots = 0, market_slots(setup)
    for slot in range(slots):
        sources[count] = slot
        count += state.market[slot] != NOTHING
    for deck in range(DECKS):
        sources[count] = slots + deck
        count += cards_left(setup, state, deck) > 0
    return count


@kernel
def can_draw(setup: Record, state: Record) -> bool:
    if not decks_empty(setup, state):
        return True
    for slot in range(market_slots(setup)):  # noqa: SIM110 (Numba has no generators)
        if state.market[slot] != NOTHING:
            return True
    return False


@kernel
def deal(setup: Record, state: Record, deck: int, seen_by: int) -> int:
    """Take a deck's top card, or NOTHING, and show it to some seats."""
    card = top_card(setup, state, deck)
    if card != NOTHING:
        state.tops[deck] += 1
        state.seen_by[card] = seen_by
    return card


@kernel
def refill(setup: Record, state: Record, slot: int) -> None:
    deck = GOLD if slot >= setup.market_size else RESOURCE
    if setup.refills_from_any and not cards_left(setup, state, deck):
        deck = GOLD + RESOURCE - deck
    state.market[slot] = deal(setup, state, deck, EVERYONE)


@kernel
def take(setup: Record, state: Record, source: int, seat: int) -> int:
    slots = market_slots(setup)
    if source >= slots:
        return deal(setup, state, source - slots, 1 << seat)
    card = state.market[source]
    refill(setup, state, source)
    return card
