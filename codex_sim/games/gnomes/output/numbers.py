"""A seat's view as `vector_env` gives it. An id counts from 1, and 0 is nothing, or unseen.

First come the seat, the phase, the round, the start player, the gnome, whether a right was bought,
and the market. Then each player, starting with the viewer; the drawn cards; each deck from its top;
each space's place and tile; and each item's place. Spaces and items are in the setup's order.
"""

from codex_sim.kit import NOBODY, NOTHING, Array, Record, kernel, lanes

from ..rules import decks
from ..rules.layout import AREAS, DECKS, DRAWN, GEMS, KEEPING, PHASES, STACKS, TIERS, UNLIMITED

_OVER = len(PHASES)
_ITEM_WIDTH = 2  # its back, which shows deck and tier, and its id if the viewer knows it
_ON_SALE, _OWNED = 1, 2  # a place; OWNED + n is the nth player from the viewer on


@kernel
def _item(setup: Record, item: int, is_seen: bool, out: Array, at: int) -> None:
    if item != NOTHING:
        out[at] = setup.items[item].stack + 1
        if is_seen:
            out[at + 1] = setup.item_ids[item] + 1


@kernel
def _player(setup: Record, state: Record, seat: int, is_viewer: bool, out: Array, at: int) -> int:
    player = state.seats[seat]
    out[at], out[at + 1], out[at + 2] = state.scores[seat], player.gold, player.actions_left
    out[at + 3], out[at + 4] = player.wilds_left, player.trader + 1
    out[at + 5] = lanes.count_bits(player.sampled)
    at += 6
    for gem in range(GEMS):
        out[at + gem] = player.gems[gem]
    _item(setup, player.held, is_viewer, out, at + GEMS)
    return at + GEMS + _ITEM_WIDTH


@kernel
def _places(setup: Record, state: Record, seat: int, out: Array, at: int) -> int:
    spaces, items = setup.space_starts[AREAS], setup.stack_starts[STACKS]
    first_item, tiles_seen = at + 2 * spaces, state.filled & state.seats[seat].sampled
    for space in range(spaces):
        out[at + 2 * space] = _ON_SALE * (state.filled >> space & 1)
    for item in range(items):
        out[first_item + item] = _ON_SALE * (state.face_up >> item & 1)
    for step in range(setup.players):
        player = state.seats[(seat + step) % setup.players]
        tiles_seen |= player.rights
        for space in range(spaces):
            if player.rights >> space & 1:
                out[at + 2 * space] = _OWNED + step
        for item in range(items):
            if player.items >> item & 1:
                out[first_item + item] = _OWNED + step
    for space in range(spaces):
        if tiles_seen >> space & 1:
            out[at + 2 * space + 1] = setup.tile_ids[state.tiles[space]] + 1
    return first_item + items


@kernel
def write_numbers(setup: Record, state: Record, seat: int, out: Array) -> int:
    out[0], out[1], out[2] = seat, _OVER if state.player == NOBODY else state.phase, state.rounds
    out[3], out[4], out[5] = state.first, state.gnome, state.right_bought != 0
    at = 6
    for gem in range(GEMS):
        out[at], out[at + 1] = state.market.current[gem], state.market.target[gem]
        if setup.gem_supply != UNLIMITED:
            out[at + 2] = state.market.supply[gem]
        at += 3
    for step in range(setup.players):
        at = _player(setup, state, (seat + step) % setup.players, step == 0, out, at)
    for slot in range(DRAWN):
        if state.phase == KEEPING:
            _item(setup, state.drawn[slot], state.player == seat, out, at)
        at += _ITEM_WIDTH
    for which in range(DECKS):
        deck = state.decks[which]
        for depth in range(deck.left):
            place = decks.place_of(deck, depth)
            is_seen = deck.put_by[place] == seat
            _item(setup, deck.cards[place], is_seen, out, at + depth * _ITEM_WIDTH)
        room = setup.stack_starts[(which + 1) * TIERS] - setup.stack_starts[which * TIERS]
        at += room * _ITEM_WIDTH
    return _places(setup, state, seat, out, at)
