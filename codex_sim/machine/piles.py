"""Cards in piles. A move and a count take the same time however many cards there are."""

from codex_sim.engine.named_facts import mixed
from codex_sim.engine.random import derive, pick
from codex_sim.engine.records import Record, wide
from codex_sim.jit import kernel, lanes, subroutine
from codex_sim.machine import codes
from codex_sim.machine.knowledge import everyone, is_shown, look_through, loosen, lose_track
from codex_sim.machine.layout import NO_CARD, STORY
from codex_sim.machine.values import (
    BITS,
    FAILED,
    NONE,
    TUPLE,
    append,
    card_value,
    items,
    length,
    new_object,
)

_LONGEST_STORY = 5 * 1000
_TWISTED = 12  # a twist takes one of so many top cards, which are dealt soonest


@subroutine
def tell(setup: Record, state: Record, event: int, one: int, two: int, what: int, to: int) -> None:
    """Add an event to the story. `what` is told only to the seats of the mask `to`."""
    story = state.memory[setup.roots + STORY]
    if story != NONE and length(state, story) < _LONGEST_STORY:
        for part in (event << BITS, one, two, what, to << BITS):
            append(state, story, part)
    if event != codes.CHOSE:
        for seat in range(setup.players):
            known = what if to >> seat & 1 else -1
            state.head.heard[seat] = mixed(mixed(state.head.heard[seat], one + (two << 20)), known)


@kernel
def tally_of(setup: Record, state: Record, card: int) -> Record:
    own = state.cards[card]
    return state.tallies[wide(own.pile) * setup.names + setup.name_of_kind[own.kind]]


@kernel
def lay(setup: Record, state: Record, card: int, pile: int) -> None:
    """Put a card that lies nowhere on top of a pile."""
    own, target = state.cards[card], state.piles[pile]
    own.pile, own.below, own.above = pile, target.top, NO_CARD
    if target.length:
        state.cards[target.top].above = card
    else:
        target.bottom, target.doubted, target.all_loose = card, 0, own.loose
    target.top, target.is_topped = card, False
    target.length += 1
    target.doubted |= own.unseen | own.loose
    target.all_loose &= own.loose
    tally = tally_of(setup, state, card)
    tally.count, tally.top = tally.count + 1, card


@kernel
def _lift(setup: Record, state: Record, card: int) -> None:
    own, tally = state.cards[card], tally_of(setup, state, card)
    source = state.piles[own.pile]
    if own.above == NO_CARD:
        source.top, source.is_topped = own.below, False
    else:
        state.cards[own.above].below = own.below
    if own.below == NO_CARD:
        source.bottom = own.above
    else:
        state.cards[own.below].above = own.above
    source.length -= 1
    tally.count -= 1
    if tally.count and tally.top == card:
        below, name = wide(own.below), setup.name_of_kind[own.kind]
        while setup.name_of_kind[state.cards[below].kind] != name:
            below = wide(state.cards[below].below)
        tally.top = below


@kernel
def empty(setup: Record, state: Record, pile: int) -> None:
    own = state.piles[pile]
    card = wide(own.top)
    while card != NO_CARD:
        tally_of(setup, state, card).count = 0
        card = wide(state.cards[card].below)
    own.top = own.bottom = NO_CARD
    own.length = own.doubted = own.all_loose = own.is_topped = 0


@kernel
def _single_out(setup: Record, state: Record, card: int, sees: int, by_place: bool) -> int:
    """The rules reach for one card. Returns the mask of those who know which."""
    own, head = state.cards[card], state.head
    source, follows = state.piles[own.pile], 0
    if not by_place:
        follows = wide(source.seen)
        is_picked = own.picked_at == head.choices
        if is_picked and is_shown(state, card, head.chooser):
            follows |= 1 << head.chooser
        if not (source.is_topped and source.top == card):
            seats = head.peeked & ~source.seen & ~(wide(is_picked) << head.chooser)
            if seats & ~source.all_loose:
                loosen(state, wide(own.pile), seats)
    doubters = own.loose & ~follows & everyone(setup)
    if not own.unseen & doubters:
        doubters &= ~sees
    while doubters:
        seat = lanes.lowest_bit(doubters)
        lose_track(setup, state, card, seat, sees >> seat & 1 != 0)
        doubters &= doubters - 1
    own.unseen &= ~sees
    return follows


@subroutine
def move(setup: Record, state: Record, card: int, pile: int, by_place: bool) -> None:
    own, source = state.cards[card], wide(state.cards[card].pile)
    state.head.moved += 1
    if state.piles[source].seen != everyone(setup) or own.loose:
        _single_out(setup, state, card, wide(state.piles[pile].seen), by_place)
    own.loose = own.shown = 0
    _lift(setup, state, card)
    lay(setup, state, card, pile)
    if state.head.tells:
        _tell_of_move(setup, state, card, source)


@kernel
def _tell_of_move(setup: Record, state: Record, card: int, source: int) -> None:
    own = state.cards[card]
    kind, known = wide(own.kind) << BITS, wide(~(own.unseen | own.loose))
    tell(setup, state, codes.MOVED, source << BITS, wide(own.pile) << BITS, kind, known)


@subroutine
def move_all(setup: Record, state: Record, source: int, pile: int) -> None:
    card, seen = wide(state.piles[source].bottom), state.piles[pile].seen
    empty(setup, state, source)
    while card != NO_CARD:
        own = state.cards[card]
        above = wide(own.above)
        own.unseen, own.loose, own.shown = own.unseen & ~seen, own.loose & ~seen, 0
        lay(setup, state, card, pile)
        if state.head.tells:
            _tell_of_move(setup, state, card, source)
        card = above


@subroutine
def show(setup: Record, state: Record, card: int, seat: int) -> None:
    own, source = state.cards[card], state.piles[state.cards[card].pile]
    state.head.moved += 1
    # A face-down pile lies on the table, where all see which of its cards is turned.
    is_turned = source.seen == 0 and own.picked_at != state.head.choices
    if not source.seen >> seat & 1:
        by_place = is_turned or (source.is_topped != 0 and source.top == card)
        if not by_place:
            loosen(state, wide(own.pile), state.head.peeked & 1 << seat)
        if own.loose >> seat & 1:
            lose_track(setup, state, card, seat, True)
        own.unseen &= ~(1 << seat)
        if by_place:
            own.loose &= ~(1 << seat)
            source.all_loose &= ~(1 << seat)
    if own.shown_at != state.head.choices:
        own.shown, own.shown_at = 0, state.head.choices
    own.shown |= 1 << seat
    if state.head.tells:
        kind, known = wide(own.kind) << BITS, 1 << seat | source.seen
        tell(setup, state, codes.SHOWN, wide(own.pile) << BITS, seat << BITS, kind, known)


@subroutine
def shuffle(setup: Record, state: Record, pile: int) -> None:
    """Each pile has its own run of luck, so a change elsewhere leaves its shuffles as they were."""
    own, order = state.piles[pile], state.spare
    count, card = wide(own.length), wide(own.bottom)
    for place in range(count):
        order[place], card = card, wide(state.cards[card].above)
    own.shuffles += 1
    state.engine_dice.rolled[1] += 1
    key = derive(derive(state.engine_dice.key, pile), own.shuffles)
    for last in range(count - 1, 0, -1):
        other = pick(derive(key, last), last + 1)
        order[last], order[other] = order[other], order[last]
    if state.head.twist and count:
        one = count - 1 - pick(derive(state.head.twist, 0), min(count, _TWISTED))
        other = pick(derive(state.head.twist, 1), count)
        order[one], order[other] = order[other], order[one]
    empty(setup, state, pile)
    for place in range(count):
        state.cards[order[place]].shown = 0
        state.cards[order[place]].loose = everyone(setup) if count > 1 else 0
        lay(setup, state, order[place], pile)
    if state.head.tells:
        tell(setup, state, codes.SHUFFLED, pile << BITS, wide(NONE), wide(NONE), wide(0))


@subroutine
def cards_of(state: Record, pile: int) -> int:
    """As a tuple, from the bottom up."""
    count, card = wide(state.piles[pile].length), wide(state.piles[pile].bottom)
    look_through(state, pile)
    listed = new_object(state, TUPLE, count, count)
    if listed != FAILED:
        for at in range(items(state, listed), items(state, listed) + count):
            state.memory[at], card = card_value(state, card), wide(state.cards[card].above)
    return listed
