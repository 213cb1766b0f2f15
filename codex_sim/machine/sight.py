"""What a seat can tell of the cards: for `master`, for an observation and for a view."""

from codex_sim.engine.records import Array, Record, wide
from codex_sim.jit import kernel, subroutine
from codex_sim.machine.knowledge import is_shown
from codex_sim.machine.layout import NO_CARD
from codex_sim.machine.values import CARD_BITS, OPEN

SCATTERED = -1
_MOST_GROUPS = 64  # any more count as scattered
GROUP_SPACE = 4 * _MOST_GROUPS + 1  # their count, then each one's name, pile, owner and kind


@kernel
def _place_of(groups: Array, name: int) -> int:
    at = 1
    while at < groups[0] and groups[at] != name:
        at += 4
    return at


@subroutine
def survey(setup: Record, state: Record, seat: int, groups: Array) -> None:
    """Find the groups that lie wholly in one pile or with one owner, or hold one kind alone."""
    groups[0] = 1
    for pile in range(setup.piles):
        own = state.piles[pile]
        card = wide(own.top) if own.doubted >> seat & 1 else NO_CARD
        while card != NO_CARD:
            found = state.cards[card]
            if found.unseen >> seat & 1:
                at = _place_of(groups, wide(found.groups[seat]))
                if at < groups[0]:
                    for part, value in enumerate((pile, wide(own.owner), wide(found.kind))):
                        if groups[at + 1 + part] != value:
                            groups[at + 1 + part] = SCATTERED
                elif at < GROUP_SPACE:
                    groups[at], groups[at + 1] = found.groups[seat], pile
                    groups[at + 2], groups[at + 3], groups[0] = own.owner, found.kind, at + 4
            card = wide(found.below)


@kernel
def knows(state: Record, card: int, seat: int, groups: Array) -> tuple[bool, bool]:
    """Whether the seat can tell that a card like this is in its pile, and with its pile's owner."""
    own = state.cards[card]
    if not own.unseen >> seat & 1:
        return True, True
    at = _place_of(groups, wide(own.groups[seat]))
    if at >= groups[0]:
        return False, False
    is_plain = groups[at + 3] != SCATTERED
    return is_plain or groups[at + 1] != SCATTERED, is_plain or groups[at + 2] != SCATTERED


@kernel
def kind_seen(state: Record, value: int, seat: int) -> int:
    """Of a card that the rules hold, or -1 if the seat cannot tell what it is."""
    card, bit = state.cards[value >> CARD_BITS], 1 << seat
    is_known = value & OPEN or not (card.unseen | card.loose) & bit
    is_seen = state.piles[card.pile].seen & bit or is_shown(state, value >> CARD_BITS, seat)
    return wide(card.kind) if is_known or is_seen else -1


@kernel
def top_seen(state: Record, pile: int, seat: int) -> int:
    """The kind of its top card, or -1."""
    own = state.piles[pile]
    if not own.length or (state.cards[own.top].unseen | state.cards[own.top].loose) >> seat & 1:
        return -1
    return wide(state.cards[own.top].kind)


@subroutine
def count_known(
    setup: Record, state: Record, pile: int, seat: int, groups: Array, here: Array, owned: Array
) -> None:
    """Add to the counts by kind of what the seat knows to be in this pile, and with its owner."""
    own = state.piles[pile]
    if own.length > setup.names and setup.names == setup.kinds and not own.doubted >> seat & 1:
        for kind in range(setup.kinds):
            count = state.tallies[pile * setup.names + kind].count
            here[kind] += count
            owned[kind] += count
        return
    card = wide(own.top)
    while card != NO_CARD:
        is_here, is_owned = knows(state, card, seat, groups)
        here[state.cards[card].kind] += is_here
        owned[state.cards[card].kind] += is_owned
        card = wide(state.cards[card].below)
