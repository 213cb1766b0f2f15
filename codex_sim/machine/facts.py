"""What `master` is told of a position and of each option.

A fact's row follows from a hash of names: of a field, a pile, a card, a column, a question. So
weights stay valid when rows move or numbers change, and a new card is known by its columns.
"""

from codex_sim.engine.named_facts import PART, SMALL, mixed, tell, tell_number, tell_size
from codex_sim.engine.network import MOST_NOTED, share
from codex_sim.engine.policy import decide, propose
from codex_sim.engine.records import Array, Record, wide
from codex_sim.engine.taking import may_take
from codex_sim.jit import kernel, lanes, subroutine
from codex_sim.machine import layout, sight
from codex_sim.machine.interpreter import is_live
from codex_sim.machine.knowledge import is_face_up
from codex_sim.machine.layout import MOST_COLUMNS, MOST_KINDS
from codex_sim.machine.results import lead
from codex_sim.machine.sight import GROUP_SPACE
from codex_sim.machine.takes import family_taken, note_the_offer
from codex_sim.machine.values import (
    BITS,
    CARD,
    CARD_BITS,
    DICT,
    FRACTION,
    INT,
    LIST,
    MASK,
    NONE,
    PILE,
    PLAYER,
    RANGE,
    SET,
    TUPLE,
    WORD,
    as_float,
    card_value,
    items,
    length,
    truth_value,
    word_key,
)

_MOST_SHARED = MOST_NOTED - 200  # the rest are for an option
_SIZE, _TOP, _OWNED, _SEAT, _ROUND, _LEAD, _WHERE, _PART, _GAP = range(4 * PART, 13 * PART, PART)
_WAITING = 3 * 16  # a key, a list and a place, for each list that is being told
_RELATED_SPACE = 1 + 2 * 8
_OWNED_SPACE = (layout.MOST_SEATS + 1) * MOST_KINDS


@kernel
def _relative(setup: Record, holder: int, seat: int) -> int:
    return -1 if holder == setup.players else (holder - seat) % setup.players


@kernel
def _pile_key(setup: Record, state: Record, pile: int, seat: int) -> int:
    return mixed(setup.pile_keys[pile], _relative(setup, wide(state.piles[pile].owner), seat))


@subroutine
def _card(setup: Record, state: Record, bot: Record, key: int, kind: int) -> None:
    for column in range(setup.column_count):
        value, own = setup.columns[kind * MOST_COLUMNS + column], setup.column_keys[column]
        if own and value & MASK == INT and value:
            tell_number(bot, mixed(key, own), value >> BITS)
        elif own and value & MASK == WORD and length(state, value):
            tell(bot, key + own, word_key(setup, state, value))


@subroutine
def _counts(
    setup: Record, state: Record, bot: Record, key: int, counts: Array, with_sums: bool
) -> None:
    """Cards by name, and what they come to in each column."""
    sums = lanes.scratch(MOST_COLUMNS)
    columns = setup.column_count if with_sums else 1
    for column in range(columns):
        sums[column] = 0
    for kind in range(setup.kinds):
        for column in range(columns if counts[kind] else 0):
            value, own = setup.columns[kind * MOST_COLUMNS + column], setup.column_keys[column]
            if value & MASK == INT:
                sums[column] += counts[kind] * max(min(value >> BITS, 1000), -1000)
            elif length(state, value) and bot.mind.count < _MOST_SHARED:
                tell_size(bot, mixed(key + own, word_key(setup, state, value)), wide(counts[kind]))
    for column in range(1, columns):
        if setup.column_keys[column]:
            tell_size(bot, mixed(key, setup.column_keys[column]), wide(sums[column]))


@subroutine
def _value(setup: Record, state: Record, bot: Record, key: int, value: int, most: int) -> None:
    """Anything but a pile's cards. Each item of a list is told by its place."""
    seat, waiting, count = wide(state.player), lanes.scratch(_WAITING), 0
    while bot.mind.count < most:
        tag = value & MASK
        if tag == INT or tag == FRACTION:
            number = value >> BITS if tag == INT else int(min(abs(as_float(state, value)), 1e6) * 8)
            tell_number(bot, key, -number if as_float(state, value) < 0 and tag != INT else number)
        elif tag == WORD:
            tell(bot, key, word_key(setup, state, value))
        elif tag == PLAYER:
            tell(bot, key + _SEAT, _relative(setup, value >> BITS, seat))
        elif tag == PILE:
            tell(bot, key + _WHERE, _pile_key(setup, state, value >> BITS, seat))
        elif tag == CARD and sight.kind_seen(state, value, seat) >= 0:
            _card(setup, state, bot, key, sight.kind_seen(state, value, seat))
        elif tag <= NONE:
            tell(bot, key + _PART, value)
        elif TUPLE <= tag <= SET and tag != RANGE and count < _WAITING:
            waiting[count], waiting[count + 1], waiting[count + 2] = key & 2**31 - 1, value, 0
            count += 3
        while count and waiting[count - 1] >= length(state, wide(waiting[count - 2])):
            count -= 3
        if not count:
            return
        outer, place = wide(waiting[count - 2]), wide(waiting[count - 1])
        value, waiting[count - 1] = state.memory[items(state, outer) + place], place + 1
        if outer & MASK >= DICT:
            place, waiting[count - 1] = _key_of(setup, state, value, seat), place + 2
            value = state.memory[items(state, outer) + waiting[count - 1] - 1]
        key = mixed(wide(waiting[count - 3]), place)


@subroutine
def _key_of(setup: Record, state: Record, value: int, seat: int) -> int:
    """A hash of an option or of a dict's key, as far as the seat can see it."""
    key, is_tuple = 0, TUPLE <= value & MASK <= LIST
    for index in range(length(state, value) if is_tuple else 1):
        part = state.memory[items(state, value) + index] if is_tuple else value
        tag = part & MASK
        if tag == CARD and sight.kind_seen(state, part, seat) >= 0:
            part, tag = setup.columns[sight.kind_seen(state, part, seat) * MOST_COLUMNS], WORD
        if tag == WORD:
            part = word_key(setup, state, part)
        elif tag == PLAYER:
            part = _relative(setup, part >> BITS, seat)
        elif tag == PILE:
            part = _pile_key(setup, state, part >> BITS, seat)
        elif tag > NONE:
            part = 0
        key = mixed(key + tag, part)
    return key


@kernel
def _fields_and_locals(setup: Record, state: Record, bot: Record, seat: int) -> None:
    for step in range(setup.players + 1):
        holder = setup.players if step == 0 else (seat + step - 1) % setup.players
        for field in range(setup.fields_each):
            key = setup.field_keys[wide(step == 0), field]
            value = state.memory[setup.fields + holder * setup.fields_each + field]
            if field == layout.TEAM and step:
                value = truth_value(state.head.teams[holder] == state.head.teams[seat])
            if key and value & MASK != PILE:
                _value(setup, state, bot, mixed(key, step), value, wide(_MOST_SHARED))
    stop = state.head.frame
    for depth in range(state.head.depth - 1, 0, -1):
        call = state.calls[depth]
        for register in range(min(stop - call.frame, layout.MOST_REGISTERS)):
            value = state.memory[call.frame + register]
            is_fixed = value & MASK >= TUPLE and value >> BITS < setup.roots
            if is_live(setup, call.pc - 1, register) and not is_fixed:
                key = mixed(setup.site_keys[call.pc - 1], register)
                _value(setup, state, bot, key, value, min(bot.mind.count + 120, _MOST_SHARED))
        stop = wide(call.frame)


@kernel
def _piles(setup: Record, state: Record, bot: Record, seat: int, of_all: Array) -> None:
    """It leaves each player's known cards in `of_all`, from the deciding one on."""
    groups, here = lanes.scratch(GROUP_SPACE), lanes.scratch(MOST_KINDS)
    sight.survey(setup, state, seat, groups)
    for step in range(setup.players + 1):
        holder, piles = setup.players if step == 0 else (seat + step) % setup.players, 0
        owned = of_all[(step % setup.players if step else setup.players) * MOST_KINDS :]
        for kind in range(setup.kinds):
            owned[kind] = 0
        for pile in range(setup.piles):
            own, key = state.piles[pile], _pile_key(setup, state, pile, seat)
            if own.owner != holder or bot.mind.count >= _MOST_SHARED:
                continue
            piles += 1
            tell(bot, key + _SIZE, wide(own.length))
            if own.length:
                for kind in range(setup.kinds):
                    here[kind] = 0
                tell_size(bot, key + _SIZE, wide(own.length))
                sight.count_known(setup, state, pile, seat, groups, here, owned)
                _counts(setup, state, bot, key, here, holder == seat and own.seen == 1 << seat)
                if step == 0 and sight.top_seen(state, pile, seat) >= 0:
                    _card(setup, state, bot, key + _TOP, sight.top_seen(state, pile, seat))
        if step and piles:
            _counts(setup, state, bot, mixed(_OWNED, step % setup.players), owned, True)


@subroutine
def _relate(setup: Record, state: Record, bot: Record, key: int, kind: int, other: int) -> None:
    """A card beside another: which words match, and by how much each number is then higher."""
    for column in range(setup.column_count):
        one = setup.columns[kind * MOST_COLUMNS + column]
        if one & MASK == WORD and one == setup.columns[other * MOST_COLUMNS + column]:
            key = mixed(key, setup.column_keys[column])
    for column in range(setup.column_count):
        one, own = setup.columns[kind * MOST_COLUMNS + column], setup.column_keys[column]
        gap = one - setup.columns[other * MOST_COLUMNS + column] >> BITS
        if own and one & MASK == INT and (one or gap):
            tell_number(bot, mixed(key + _GAP, own), gap)
            tell(bot, key + own, wide(gap > 0))
    tell(bot, key, wide(_GAP))


@kernel
def _gather(setup: Record, state: Record, related: Array) -> None:
    """What a card may be played against: words and cards that the rules hold, and piles' tops.

    `related` has their count, and then for each a key and a value.
    """
    seat, related[0] = wide(state.player), 1
    for holder in (setup.players, seat):
        for field in range(setup.fields_each):
            value = state.memory[setup.fields + holder * setup.fields_each + field]
            _add_related(state, related, setup.field_keys[wide(holder != seat), field], value)
    call = state.calls[state.head.depth - 1]
    for register in range(min(state.head.frame - call.frame, layout.MOST_REGISTERS)):
        if is_live(setup, call.pc - 1, register):
            key = mixed(setup.site_keys[call.pc - 1], register)
            _add_related(state, related, key, state.memory[call.frame + register])
    for pile in range(1, setup.piles):
        own, key = state.piles[pile], _pile_key(setup, state, pile, seat)
        is_shared = own.owner == setup.players
        if sight.top_seen(state, pile, seat) >= 0 and (is_shared or own.length == 1):
            _add_related(state, related, key, card_value(state, wide(own.top)))
            if is_shared and 1 < own.length < setup.players:  # as in a trick
                _add_related(state, related, key + 1, card_value(state, wide(own.bottom)))


@subroutine
def _add_related(state: Record, related: Array, key: int, value: int) -> None:
    is_card = value & MASK == CARD and sight.kind_seen(state, value, wide(state.player)) >= 0
    if (is_card or value & MASK == WORD) and related[0] < _RELATED_SPACE:
        related[related[0]], related[related[0] + 1] = key & 2**31 - 1, value
        related[0] += 2


@kernel
def _against(
    setup: Record, state: Record, bot: Record, key: int, kind: int, related: Array
) -> None:
    for at in range(1, related[0], 2):
        own, value = mixed(key, wide(related[at])), wide(related[at + 1])
        if value & MASK == CARD:
            _relate(setup, state, bot, own, kind, wide(state.cards[value >> CARD_BITS].kind))
        for column in range(setup.column_count if value & MASK == WORD else 0):
            if setup.columns[kind * MOST_COLUMNS + column] == value:
                tell(bot, own, setup.column_keys[column])


@subroutine
def _who_has(setup: Record, bot: Record, key: int, kind: int, owned: Array) -> None:
    for step in range(setup.players):
        if owned[step * MOST_KINDS + kind]:
            tell_size(bot, mixed(key + _OWNED, step), wide(owned[step * MOST_KINDS + kind]))


@kernel
def _part(
    setup: Record, state: Record, bot: Record, key: int, part: int, owned: Array, related: Array
) -> int:
    """One part of an option. Gives the kind of card that it is, or has on top; or else -1."""
    seat, tag, kind = wide(state.player), part & MASK, -1
    _value(setup, state, bot, key, part, wide(MOST_NOTED))
    if tag == CARD:
        card, kind = state.cards[part >> CARD_BITS], sight.kind_seen(state, part, seat)
        tell(bot, key + _WHERE, _pile_key(setup, state, wide(card.pile), seat))
        if is_face_up(state, part >> CARD_BITS, seat):
            tell(bot, mixed(key + _OWNED, _key_of(setup, state, part, seat)), min(owned[kind], 6))
            _who_has(setup, bot, key, kind, owned)
            if state.piles[card.pile].owner == seat:
                _against(setup, state, bot, key, kind, related)
            if state.piles[card.pile].seen >> seat & 1:
                tally = state.tallies[card.pile * setup.names + setup.name_of_kind[kind]]
                tell(bot, key + _SIZE, min(wide(tally.count), SMALL))
    elif tag == PILE:
        kind = sight.top_seen(state, part >> BITS, seat)
        tell_number(bot, key + _SIZE, wide(state.piles[part >> BITS].length))
        if kind >= 0:
            _card(setup, state, bot, key + _TOP, kind)
    elif tag == PLAYER:
        tell_number(bot, key + _LEAD, wide(state.scores[part >> BITS]) - state.scores[seat])
        theirs, in_common = _relative(setup, part >> BITS, seat) * MOST_KINDS, 0
        for each in range(setup.kinds):
            in_common += owned[each] * owned[theirs + each]
        tell_size(bot, key + _OWNED, in_common)
    elif tag == WORD:
        for each in range(setup.kinds):
            if setup.columns[each * MOST_COLUMNS] == part:  # a card's name
                _who_has(setup, bot, key, each, owned)
    return kind


@kernel
def _option(
    setup: Record, state: Record, bot: Record, key: int, option: int, owned: Array, related: Array
) -> None:
    is_tuple, previous = TUPLE <= option & MASK <= LIST, -1
    if is_tuple:
        tell(bot, key, _key_of(setup, state, option, wide(state.player)))
    for index in range(min(length(state, option), 8) if is_tuple else 1):
        part = state.memory[items(state, option) + index] if is_tuple else option
        own = mixed(key + _PART, index)
        kind = _part(setup, state, bot, own, part, owned, related)
        if kind >= 0 and previous >= 0:
            _relate(setup, state, bot, own, previous, kind)
        previous = kind if kind >= 0 else previous


@kernel
def describe(setup: Record, state: Record, bot: Record, stream: Record) -> None:
    seat, owned = wide(state.player), lanes.scratch(_OWNED_SPACE)
    related = lanes.scratch(_RELATED_SPACE)
    asked = word_key(setup, state, state.memory[setup.roots + layout.QUESTION])
    if state.memory[setup.roots + layout.QUESTION] >> BITS >= setup.roots:  # its words vary
        tell(bot, wide(_PART), asked)
        asked = setup.site_keys[state.calls[state.head.depth - 1].pc - 1]
    tell(bot, asked, wide(0))
    tell(bot, mixed(asked + _SEAT, setup.players), seat)
    tell_number(bot, wide(_ROUND), wide(state.rounds))
    tell_number(bot, wide(_LEAD), lead(state, setup.players, seat))
    _fields_and_locals(setup, state, bot, seat)
    if setup.kinds:
        _piles(setup, state, bot, seat, owned)
        _gather(setup, state, related)
    share(bot)
    options = items(state, state.memory[setup.roots + layout.OPTIONS])
    if bot.mind.policy.taking.now and not bot.mind.noise:
        note_the_offer(setup, state, bot, wide(options))
    for must_take in range(2):  # where all that is on offer is barred
        for action in range(0 if bot.mind.offer_count else state.head.options):
            family = family_taken(setup, state, bot, state.memory[options + action])
            if may_take(bot, family) or must_take:
                _option(setup, state, bot, asked, state.memory[options + action], owned, related)
                propose(bot, stream, action, family)
    decide(bot)
