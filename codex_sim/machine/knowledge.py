"""What each seat knows of the cards. It changes by what that seat can see, and by nothing else.

A card is known, or it belongs to a group whose cards are known only as a whole. And its place is
known, or it is loose: the pile's loose cards could lie in any order. When a loose card leaves
unseen, it could be any of them, and so they all become one group.
"""

from codex_sim.engine.records import Record, wide
from codex_sim.jit import kernel, subroutine
from codex_sim.machine.layout import NO_CARD

_GROUPS = 2**15 - 1  # should names come round again, two groups become one, which only forgets


@kernel
def everyone(setup: Record) -> int:
    return (2 << setup.players) - 1


@kernel
def is_shown(state: Record, card: int, seat: int) -> bool:
    """Whether it was shown to the seat, and no other has been given a choice since."""
    own = state.cards[card]
    return own.shown >> seat & 1 != 0 and own.shown_at >= state.head.fresh_since[seat]


@kernel
def is_face_up(state: Record, card: int, seat: int) -> bool:
    """Whether the seat can pick it by its name."""
    return state.piles[state.cards[card].pile].seen >> seat & 1 != 0 or is_shown(state, card, seat)


@subroutine
def loosen(state: Record, pile: int, seats: int) -> None:
    own = state.piles[pile]
    if seats & ~own.all_loose and own.length > 1:
        card = wide(own.top)
        while card != NO_CARD:
            state.cards[card].loose |= seats
            card = wide(state.cards[card].below)
        own.all_loose |= seats
        own.doubted |= seats


@subroutine
def settle(state: Record, pile: int, seats: int) -> None:
    """No card of the pile is loose for these seats any more."""
    card = wide(state.piles[pile].top)
    while card != NO_CARD:
        state.cards[card].loose &= ~seats
        card = wide(state.cards[card].below)
    state.piles[pile].all_loose &= ~seats


@kernel
def look_through(state: Record, pile: int) -> None:
    """Those who see a shuffled pile learn its order as soon as that comes to matter."""
    own = state.piles[pile]
    own.is_topped = False
    if own.doubted & own.seen:
        settle(state, pile, wide(own.seen))
        own.doubted &= ~own.seen


@kernel
def _rename(setup: Record, state: Record, seat: int, old: int, new: int) -> None:
    for pile in range(setup.piles):
        card = wide(state.piles[pile].top) if state.piles[pile].doubted >> seat & 1 else NO_CARD
        while card != NO_CARD:
            if state.cards[card].groups[seat] == old:
                state.cards[card].groups[seat] = new
            card = wide(state.cards[card].below)


@subroutine
def lose_track(setup: Record, state: Record, taken: int, seat: int, sees_it: bool) -> None:
    """A loose card is taken from its pile or shown, and the seat cannot tell which one it was."""
    own, bit = state.cards[taken], 1 << seat
    if sees_it and not own.unseen & bit:
        return
    pile, group, loose, known = wide(own.pile), _GROUPS + 1, 0, 0
    card = wide(state.piles[pile].top)
    while card != NO_CARD:
        other = state.cards[card]
        if other.loose & bit:
            loose += 1
            if other.unseen & bit:
                group = min(group, wide(other.groups[seat]))
            elif sees_it and other.kind == own.kind and not _is_on_show(state, card, bit):
                # It may be the very card that the seat knew of, so that is what the seat assumes.
                other.unseen |= bit
                other.groups[seat] = own.groups[seat]
                return
            else:
                known += 1
        card = wide(other.below)
    if loose == 1:
        return
    if group > _GROUPS:
        group = 1 + state.head.moved % _GROUPS
    card = wide(state.piles[pile].top)
    while card != NO_CARD:
        other = state.cards[card]
        if other.loose & other.unseen & bit:
            if other.groups[seat] != group:
                _rename(setup, state, seat, wide(other.groups[seat]), group)
        elif other.loose & bit and not sees_it:
            other.unseen |= bit
            other.groups[seat] = group
        card = wide(other.below)
    if state.piles[pile].seen == 0 and not (sees_it and known):
        settle(state, pile, bit)  # they are all alike now, so a long deck is not searched again


@kernel
def _is_on_show(state: Record, card: int, bit: int) -> bool:
    own = state.cards[card]
    return own.shown & bit != 0 and own.shown_at == state.head.choices
