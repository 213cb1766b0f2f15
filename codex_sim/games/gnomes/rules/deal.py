"""Dealing a game, and dealing again what one seat has not seen."""

from codex_sim.kit import (
    MOST_PLAYERS,
    NOBODY,
    NOTHING,
    Array,
    Record,
    below,
    copy_into,
    deal_order,
    derive,
    kernel,
    lanes,
    pick,
    shuffle,
)

from . import decks, rounds
from .cards import DISTRICTS, MOST_ROWS
from .layout import AREAS, DECKS, DRAWN, GEMS, KEEPING, STACKS, TIERS, TRADERS, bit

_GNOME_STREAM, _TILE_STREAM, _ITEM_STREAM = range(3)


@kernel
def start(setup: Record, state: Record, key: int) -> None:
    state.rounds = state.end_reason = state.first = 0
    for seat in range(MOST_PLAYERS):
        state.scores[seat] = state.tie_breaks[seat] = 0
        copy_into(setup.newcomer, state.seats[seat])
    for gem in range(GEMS):
        state.market.current[gem] = state.market.target[gem] = setup.start_prices[gem]
        state.market.supply[gem] = setup.gem_supply
    state.free_traders = bit(TRADERS) - 1
    state.gnome = state.first_gnome = 1 + pick(derive(key, _GNOME_STREAM), DISTRICTS)
    _deal_tiles(setup, state, derive(key, _TILE_STREAM))
    _deal_items(setup, state, derive(key, _ITEM_STREAM))
    rounds.begin_round(setup, state)


@kernel
def _lay_tiles(setup: Record, state: Record, area: int, spaces: int, pile: Array) -> None:
    laid = 0
    for space in range(setup.space_starts[area], setup.space_starts[area + 1]):
        if spaces & bit(space):
            state.tiles[space] = pile[laid]
            laid += 1


@kernel
def _deal_tiles(setup: Record, state: Record, key: int) -> None:
    pile = lanes.scratch(MOST_ROWS)
    state.filled = bit(setup.space_starts[AREAS]) - 1
    for area in range(AREAS):
        first = setup.tile_starts[area]
        deal_order(pile, setup.tile_ids, first, setup.tile_starts[area + 1], key)
        _lay_tiles(setup, state, area, state.filled, pile[first:])


@kernel
def _deal_items(setup: Record, state: Record, key: int) -> None:
    pile = lanes.scratch(MOST_ROWS)
    state.face_up = state.turned_up = state.unsold = 0
    for which in range(DECKS):
        deck = state.decks[which]
        deck.top = deck.left = 0
        for stack in range(which * TIERS, (which + 1) * TIERS):
            first, stop = setup.stack_starts[stack], setup.stack_starts[stack + 1]
            deal_order(pile, setup.item_ids, first, stop, key)
            for place in range(first, stop - setup.removals[stack]):
                decks.put_under(deck, pile[place], NOBODY)
                state.unsold |= bit(pile[place])
        decks.refill(setup, state, which)
    state.opening = state.face_up
    state.removed = bit(setup.stack_starts[STACKS]) - 1 & ~state.unsold


@kernel
def resample(setup: Record, state: Record, seat: int, stream: Record) -> None:
    _resample_tiles(setup, state, seat, stream)
    _resample_items(setup, state, seat, stream)
    spaces = setup.space_starts[AREAS]
    for other in range(setup.players):
        player = state.seats[other]
        if other != seat:
            count, player.sampled = lanes.count_bits(player.sampled), 0
            for last in range(spaces - count, spaces):  # Floyd's way to pick `count` of them
                space = bit(below(stream, last + 1))
                player.sampled |= bit(last) if player.sampled & space else space


@kernel
def _shuffle_unseen(pile: Array, first: int, stop: int, seen: int, stream: Record) -> None:
    """Put the numbers from `first` to `stop` that are not in `seen` at `pile[first:]`."""
    count = 0
    for number in range(first, stop):
        if not seen & bit(number):
            pile[first + count] = number
            count += 1
    shuffle(pile[first:], count, stream)


@kernel
def _resample_tiles(setup: Record, state: Record, seat: int, stream: Record) -> None:
    pile, hidden, seen = lanes.scratch(MOST_ROWS), state.filled & ~state.seats[seat].sampled, 0
    for space in range(setup.space_starts[AREAS]):
        if not hidden & bit(space):
            seen |= bit(state.tiles[space])
    for area in range(AREAS):
        first = setup.tile_starts[area]
        _shuffle_unseen(pile, first, setup.tile_starts[area + 1], seen, stream)
        _lay_tiles(setup, state, area, hidden, pile[first:])


@kernel
def _located_items(setup: Record, state: Record, seat: int) -> int:
    """The items whose place the seat knows."""
    known = state.face_up | ~(state.unsold | state.removed)
    if state.seats[seat].held != NOTHING:
        known |= bit(state.seats[seat].held)
    for slot in range(DRAWN):
        if state.phase == KEEPING and state.player == seat and state.drawn[slot] != NOTHING:
            known |= bit(state.drawn[slot])
    for which in range(DECKS):
        deck = state.decks[which]
        for depth in range(deck.left):
            place = decks.place_of(deck, depth)
            if deck.put_by[place] == seat:
                known |= bit(deck.cards[place])
    return known


@kernel
def _lookalike(setup: Record, state: Record, item: int, known: int, pile: Array, at: Array) -> int:
    """In place of an unseen item, the next of the pile with the same back."""
    if item == NOTHING or known & bit(item):
        return item
    stack = setup.items[item].stack
    dealt = pile[at[stack]]
    at[stack] += 1
    state.removed &= ~bit(dealt)
    state.unsold |= bit(dealt)
    return dealt


@kernel
def _resample_items(setup: Record, state: Record, seat: int, stream: Record) -> None:
    known = _located_items(setup, state, seat)
    pile, at = lanes.scratch(MOST_ROWS), lanes.scratch(STACKS)
    for stack in range(STACKS):
        at[stack] = setup.stack_starts[stack]
        _shuffle_unseen(pile, at[stack], setup.stack_starts[stack + 1], known, stream)
    state.removed, state.unsold = ~known, state.unsold & known
    for other in range(setup.players):
        player = state.seats[other]
        player.held = _lookalike(setup, state, player.held, known, pile, at)
    if state.phase == KEEPING:
        for slot in range(DRAWN):
            state.drawn[slot] = _lookalike(setup, state, state.drawn[slot], known, pile, at)
    for which in range(DECKS):
        deck = state.decks[which]
        for depth in range(deck.left):
            place = decks.place_of(deck, depth)
            deck.cards[place] = _lookalike(setup, state, deck.cards[place], known, pile, at)
