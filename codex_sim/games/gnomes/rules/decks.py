"""The two item decks, each a ring that is drawn from the top and refilled from below."""

from codex_sim.kit import NOTHING, Record, kernel, lanes, wide

from .layout import RING, bit
from .parameters import FACE_UP


@kernel
def place_of(deck: Record, depth: int) -> int:
    return deck.top + depth & RING - 1


@kernel
def take_top(deck: Record) -> int:
    if not deck.left:
        return NOTHING
    item = wide(deck.cards[deck.top])
    deck.top = place_of(deck, 1)
    deck.left -= 1
    return item


@kernel
def put_under(deck: Record, item: int, seat: int) -> None:
    place = place_of(deck, deck.left)
    deck.cards[place], deck.put_by[place] = item, seat
    deck.left += 1


@kernel
def refill(setup: Record, state: Record, which: int) -> None:
    deck = state.decks[which]
    while deck.left and lanes.count_bits(state.face_up & setup.deck_items[which]) < FACE_UP:
        item = bit(take_top(deck))
        state.face_up |= item
        state.turned_up |= item


@kernel
def give_back(setup: Record, state: Record, item: int) -> None:
    if item != NOTHING:
        which = setup.items[item].deck
        put_under(state.decks[which], item, state.player)
        refill(setup, state, which)
