"""Dealing again: from a game to one that a seat cannot tell from it.

The result follows from what the seat knows and from the stream, down to its bytes. So cards are
numbered anew by their places, and every value that no rule will read again is wiped.
"""

from codex_sim.engine.random import below
from codex_sim.engine.records import Array, Record, wide
from codex_sim.jit import kernel, lanes, subroutine
from codex_sim.machine import layout, piles
from codex_sim.machine.interpreter import is_live
from codex_sim.machine.knowledge import everyone, is_shown
from codex_sim.machine.layout import MOST_CARDS, NO_CARD, PENDING, STACK
from codex_sim.machine.values import (
    BITS,
    CARD,
    CARD_BITS,
    GAME,
    HEADER,
    MASK,
    NONE,
    OPEN,
    UNSET,
    collect,
)

# Tables in `spare`. By a card's new number: what the seat knows of it, its kind, and two lists.
# By its old number: where that knowledge went, and what the rules' hold on it now points to.
_KNOWN, _KIND, _SORTED, _PLACES, _WENT, _HELD, _OPENLY_HELD, _IS_TAKEN = range(
    0, 8 * MOST_CARDS, MOST_CARDS
)
_STARTS = 8 * MOST_CARDS  # of each pile
# The parts of what is known, from the lowest bits up.
_OLD, _PUBLIC_LOOSE, _PUBLIC_GROUP, _SHOWN, _WHAT, _UNSEEN = 0, 12, 13, 29, 30, 46
_SHORT = 2**16 - 1


@subroutine
def _sort(numbers: Array, start: int, stop: int) -> None:
    gap = 1
    while 9 * gap < stop - start:
        gap = 3 * gap + 1
    while gap:
        for unsorted in range(start + gap, stop):
            number, at = numbers[unsorted], unsorted
            while at - gap >= start and numbers[at - gap] > number:
                numbers[at], at = numbers[at - gap], at - gap
            numbers[at] = number
        gap //= 3


@kernel
def _shuffle(numbers: Array, start: int, stop: int, stream: Record) -> None:
    for last in range(stop - 1, start, -1):
        other = start + below(stream, last + 1 - start)
        numbers[last], numbers[other] = numbers[other], numbers[last]


@subroutine
def tidy(setup: Record, state: Record) -> None:
    """Wipe what no rule will read again, and pack the rest."""
    head = state.head
    pc, frame, stop = head.pc, head.frame, head.reach
    for depth in range(head.depth - 1, -2, -1):
        for register in range(stop - frame):
            if register >= layout.MOST_REGISTERS or not is_live(setup, pc - 1, register):
                state.memory[frame + register] = UNSET
        if depth >= 0:
            pc, frame, stop = wide(state.calls[depth].pc), wide(state.calls[depth].frame), frame
    state.memory[setup.roots + layout.STORY] = NONE
    collect(setup, state)


@kernel
def _knowledge(setup: Record, state: Record, card: int, seat: int) -> int:
    own, onlooker = state.cards[card], setup.players
    is_unseen = wide(own.unseen) >> seat & 1
    known = is_unseen << _UNSEEN | wide(own.groups[seat] if is_unseen else own.kind) << _WHAT
    # Which of two like loose cards an onlooker knows may be a secret, so that must not carry over.
    if own.unseen >> onlooker & 1 and (is_unseen or not own.loose >> seat & 1):
        known |= wide(own.groups[onlooker]) << _PUBLIC_GROUP
    elif is_unseen:
        known |= wide(own.groups[seat]) << _PUBLIC_GROUP
    known |= wide(is_shown(state, card, seat)) << _SHOWN
    return known | (wide(own.loose) >> onlooker & 1) << _PUBLIC_LOOSE | card << _OLD


@kernel
def _number_anew(setup: Record, state: Record, seat: int, stream: Record) -> None:
    """Fill _KNOWN and _WENT, with each pile's loose cards in a new order."""
    spare, new = state.spare, 0
    for pile in range(setup.piles):
        spare[_STARTS + pile] = new
        card, loose = wide(state.piles[pile].bottom), 0
        while card != NO_CARD:
            spare[_KNOWN + new] = _knowledge(setup, state, card, seat)
            spare[_HELD + card] = spare[_OPENLY_HELD + card] = NO_CARD
            spare[_IS_TAKEN + new] = 0
            if state.cards[card].loose >> seat & 1:
                spare[_SORTED + loose], spare[_PLACES + loose] = spare[_KNOWN + new], new
                loose += 1
            card, new = wide(state.cards[card].above), new + 1
        if loose:
            _sort(spare, wide(_SORTED), _SORTED + loose)
            _shuffle(spare, _SORTED, _SORTED + loose, stream)
            for index in range(loose):
                spare[_KNOWN + spare[_PLACES + index]] = spare[_SORTED + index]
    spare[_STARTS + setup.piles] = new
    for new in range(setup.cards):
        spare[_WENT + (spare[_KNOWN + new] & MOST_CARDS - 1)] = new


@kernel
def _deal_groups(setup: Record, state: Record, stream: Record) -> None:
    """Fill _KIND."""
    spare, count = state.spare, 0
    for new in range(setup.cards):
        known = spare[_KNOWN + new]
        spare[_KIND + new] = kind = wide(state.cards[known & MOST_CARDS - 1].kind)
        if known >> _UNSEEN:
            group = (known >> _WHAT & _SHORT) << 16
            spare[_SORTED + count], spare[_PLACES + count] = group | kind, group | new
            count += 1
    _sort(spare, wide(_SORTED), _SORTED + count)
    _sort(spare, wide(_PLACES), _PLACES + count)
    first = 0
    for stop in range(1, count + 1):
        if stop == count or spare[_SORTED + stop] >> 16 != spare[_SORTED + first] >> 16:
            _shuffle(spare, _SORTED + first, _SORTED + stop, stream)
            first = stop
    for index in range(count):
        spare[_KIND + (spare[_PLACES + index] & _SHORT)] = spare[_SORTED + index] & _SHORT


@subroutine
def _pointed_anew(setup: Record, state: Record, value: int, seat: int, stream: Record) -> int:
    """A card that the rules hold: the same if the seat knows it, or else any that it might be."""
    spare, old, bit = state.spare, value >> CARD_BITS, 1 << seat
    own = state.cards[old]
    is_sure = not (own.unseen | own.loose) & bit or state.piles[own.pile].seen & bit != 0
    if is_sure or is_shown(state, old, seat) or not (value & OPEN or own.loose & bit):
        return spare[_WENT + old] << CARD_BITS | value & OPEN | CARD
    held, taken = (_OPENLY_HELD + old, 2) if value & OPEN else (_HELD + old, 1)
    if spare[held] == NO_CARD:
        found = 0
        for new in range(setup.cards):
            other = state.cards[spare[_KNOWN + new] & MOST_CARDS - 1]
            if value & OPEN:
                fits = spare[_KIND + new] == own.kind and (other.unseen | other.loose) & bit != 0
            else:
                fits = other.pile == own.pile and other.loose & bit != 0 and not found
            if fits and not spare[_IS_TAKEN + new] & taken:
                found += 1
                if below(stream, found) == 0:
                    spare[held] = new
        spare[_IS_TAKEN + spare[held]] |= taken
    return spare[held] << CARD_BITS | value & OPEN | CARD


@kernel
def _point_all_anew(setup: Record, state: Record, seat: int, stream: Record) -> None:
    memory, first, stop, part = state.memory, setup.roots, setup.heap, 0
    while True:
        for at in range(first, stop):
            if memory[at] & MASK == CARD:
                memory[at] = _pointed_anew(setup, state, memory[at], seat, stream)
        if part == 0:
            first, stop, part = STACK, state.head.reach, 1
            continue
        start = setup.heap if part == 1 else stop
        if start == state.head.heap_top:
            return
        first, stop, part = start + HEADER, start + HEADER + memory[start], 2


@kernel
def _lay_out(setup: Record, state: Record, seat: int) -> None:
    """The seat knows what it did. Each other player knows what an onlooker does, and sees."""
    spare, bit, others = state.spare, 1 << seat, everyone(setup) & ~(1 << seat)
    for new in range(setup.cards):
        spare[_SORTED + new] = state.cards[spare[_KNOWN + new] & MOST_CARDS - 1].loose & bit
    for at in range(setup.piles * setup.names):
        state.tallies[at].count = state.tallies[at].top = 0
    for pile in range(setup.piles):
        own, was_topped = state.piles[pile], state.piles[pile].is_topped
        own.top = own.bottom = NO_CARD
        own.length = own.doubted = own.all_loose = own.shuffles = 0
        for new in range(spare[_STARTS + pile], spare[_STARTS + pile + 1]):
            card, known = state.cards[new], spare[_KNOWN + new]
            group = known >> _PUBLIC_GROUP & _SHORT
            lanes.clear(card)
            card.kind, card.shown = spare[_KIND + new], (known >> _SHOWN & 1) << seat
            card.unseen = (others & ~own.seen if group else 0) | (known >> _UNSEEN) << seat
            card.loose = spare[_SORTED + new] | (others if known >> _PUBLIC_LOOSE & 1 else 0)
            if not (own.seen & bit and spare[_SORTED + new]):  # unless shuffled face up
                card.loose &= ~own.seen
            for other in range(setup.players + 1):
                card.groups[other] = group
            card.groups[seat] = known >> _WHAT & _SHORT if known >> _UNSEEN else 0
            piles.lay(setup, state, new, pile)
        own.is_topped = was_topped and own.seen == 0


@subroutine
def deal_again(setup: Record, state: Record, seat: int, stream: Record) -> None:
    head = state.head
    for other in range(setup.players):
        if other != seat and state.memory[setup.roots + PENDING + other] != UNSET:
            state.memory[setup.roots + PENDING + other] = setup.players << BITS | GAME
    tidy(setup, state)
    if setup.cards:
        _number_anew(setup, state, seat, stream)
        _deal_groups(setup, state, stream)
        _point_all_anew(setup, state, seat, stream)
        _lay_out(setup, state, seat)
    head.is_imagined, head.decisions, head.choices, head.peeked = True, 0, 1, everyone(setup)
    head.effort = 0
    for other in range(setup.players + 1):
        head.fresh_since[other] = head.heard[other] = 0
