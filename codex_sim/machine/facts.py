"""What `master` is told of a position and of each option.

A fact's row follows from a hash of names: of a field, a pile, a card, a column, a question. So
weights stay valid when rows move or numbers change, and a new card is known by its columns.
"""

from codex_sim.engine.network import MOST_NOTED, share, weigh_row
from codex_sim.engine.policy import decide, propose
from codex_sim.engine.records import Array, Record, wide
from codex_sim.jit import kernel, lanes, subroutine
from codex_sim.machine import layout, sight
from codex_sim.machine.interpreter import is_live
from codex_sim.machine.knowledge import is_face_up
from codex_sim.machine.layout import MOST_COLUMNS, MOST_KINDS
from codex_sim.machine.results import lead
from codex_sim.machine.sight import GROUP_SPACE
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
    items,
    length,
    mixed,
    truth_value,
    word_key,
)

ROWS = 1 << 14
_KEPT_ROWS = 1  # the network's own
_MOST_SHARED = MOST_NOTED - 200  # the rest are for an option
_LINEAR, _COARSE, _BAND, _SIZE, _TOP, _OWNED, _SEAT, _ROUND, _LEAD, _WHERE, _PART, _GAP = range(
    1 << 40, 13 << 40, 1 << 40
)
_SMALL = 12  # up to here a number's size is told as it is
_WAITING = 3 * 16  # a key, a list and a place, for each list that is being told
_MOST_RELATED = 3


@kernel
def _weigh(bot: Record, key: int, amount: int) -> None:
    weigh_row(bot, max(key >> 20 & ROWS - 1, _KEPT_ROWS), amount)


@kernel
def _note(bot: Record, key: int, part: int) -> None:
    _weigh(bot, mixed(key, part), wide(1))


@kernel
def _size(bot: Record, key: int, number: int) -> None:
    if number:
        _weigh(bot, mixed(key, _LINEAR), max(min(number, _SMALL), -_SMALL))
    if abs(number) > _SMALL:
        _weigh(bot, mixed(key, _COARSE), (number - (_SMALL if number > 0 else -_SMALL)) >> 2)


@subroutine
def _number(bot: Record, key: int, number: int) -> None:
    """Exactly, and also by its size, so that what is learnt of one number serves its neighbours."""
    _note(bot, key, max(min(number, 1024), -1024))
    _size(bot, key, number)
    if abs(number) > _SMALL:
        _note(bot, key + _BAND, max(min(number >> 3, 1024), -1024))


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
            _number(bot, mixed(key, own), value >> BITS)
        elif own and value & MASK == WORD and length(state, value):
            _note(bot, key + own, word_key(setup, state, value))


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
                _size(bot, mixed(key + own, word_key(setup, state, value)), wide(counts[kind]))
    for column in range(1, columns):
        if setup.column_keys[column]:
            _size(bot, mixed(key, setup.column_keys[column]), wide(sums[column]))


@subroutine
def _value(setup: Record, state: Record, bot: Record, key: int, value: int, most: int) -> None:
    """Anything but a pile's cards. Each item of a list is told by its place."""
    seat, waiting, count = wide(state.player), lanes.scratch(_WAITING), 0
    while bot.mind.count < most:
        tag = value & MASK
        if tag == INT or tag == FRACTION:
            number = value >> BITS if tag == INT else int(min(abs(as_float(state, value)), 1e6) * 8)
            _number(bot, key, -number if as_float(state, value) < 0 and tag != INT else number)
        elif tag == WORD:
            _note(bot, key, word_key(setup, state, value))
        elif tag == PLAYER:
            _note(bot, key + _SEAT, _relative(setup, value >> BITS, seat))
        elif tag == PILE:
            _note(bot, key + _WHERE, _pile_key(setup, state, value >> BITS, seat))
        elif tag == CARD and sight.kind_seen(state, value, seat) >= 0:
            _card(setup, state, bot, key, sight.kind_seen(state, value, seat))
        elif tag <= NONE:
            _note(bot, key + _PART, value)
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
def _piles(setup: Record, state: Record, bot: Record, seat: int, owned: Array) -> None:
    """It leaves the deciding player's own cards in `owned`."""
    groups, here = lanes.scratch(GROUP_SPACE), lanes.scratch(MOST_KINDS)
    sight.survey(setup, state, seat, groups)
    for step in range(setup.players + 1):
        holder, piles = setup.players if step == 0 else (seat + step) % setup.players, 0
        for kind in range(setup.kinds):
            owned[kind] = 0
        for pile in range(setup.piles):
            own, key = state.piles[pile], _pile_key(setup, state, pile, seat)
            if own.owner != holder or bot.mind.count >= _MOST_SHARED:
                continue
            piles += 1
            _note(bot, key + _SIZE, wide(own.length))
            if own.length:
                for kind in range(setup.kinds):
                    here[kind] = 0
                _size(bot, key + _SIZE, wide(own.length))
                sight.count_known(setup, state, pile, seat, groups, here, owned)
                _counts(setup, state, bot, key, here, holder == seat and own.seen == 1 << seat)
                if step == 0 and sight.top_seen(state, pile, seat) >= 0:
                    _card(setup, state, bot, key + _TOP, sight.top_seen(state, pile, seat))
        if step and piles:
            _counts(setup, state, bot, mixed(_OWNED, step % setup.players), owned, True)


@subroutine
def _relate(setup: Record, state: Record, bot: Record, key: int, kind: int, other: int) -> None:
    """A card beside another: by how much each number is higher, and which words match."""
    for column in range(setup.column_count):
        one, own = setup.columns[kind * MOST_COLUMNS + column], setup.column_keys[column]
        two = setup.columns[other * MOST_COLUMNS + column]
        if own and one & MASK == INT and (one or two):
            _number(bot, mixed(key + _GAP, own), one - two >> BITS)
        elif own and one & MASK == WORD and one == two and length(state, one):
            _note(bot, key + _GAP, own)


@kernel
def _option(setup: Record, state: Record, bot: Record, key: int, option: int, owned: Array) -> None:
    seat, is_tuple, previous = wide(state.player), TUPLE <= option & MASK <= LIST, -1
    if is_tuple:
        _note(bot, key, _key_of(setup, state, option, seat))
    for index in range(min(length(state, option), 8) if is_tuple else 1):
        part = state.memory[items(state, option) + index] if is_tuple else option
        own, kind = mixed(key + _PART, index), -1
        _value(setup, state, bot, own, part, wide(MOST_NOTED))
        if part & MASK == CARD:
            card, kind = state.cards[part >> CARD_BITS], sight.kind_seen(state, part, seat)
            _note(bot, own + _WHERE, _pile_key(setup, state, wide(card.pile), seat))
            if is_face_up(state, part >> CARD_BITS, seat):
                _note(
                    bot, mixed(own + _OWNED, _key_of(setup, state, part, seat)), min(owned[kind], 6)
                )
                if state.piles[card.pile].seen >> seat & 1:
                    tally = state.tallies[card.pile * setup.names + setup.name_of_kind[kind]]
                    _note(bot, own + _SIZE, min(wide(tally.count), _SMALL))
        elif part & MASK == PILE:
            kind = sight.top_seen(state, part >> BITS, seat)
            _number(bot, own + _SIZE, wide(state.piles[part >> BITS].length))
            if kind >= 0:
                _card(setup, state, bot, own + _TOP, kind)
        elif part & MASK == PLAYER:
            _number(bot, own + _LEAD, wide(state.scores[part >> BITS]) - state.scores[seat])
        if kind >= 0 and previous >= 0:
            _relate(setup, state, bot, own, previous, kind)
        previous = kind if kind >= 0 else previous
    is_card = option & MASK == CARD and previous >= 0
    if is_card and state.piles[state.cards[option >> CARD_BITS].pile].owner == seat:
        _relate_to_the_table(setup, state, bot, key, previous)


@kernel
def _relate_to_the_table(setup: Record, state: Record, bot: Record, key: int, kind: int) -> None:
    """One's own card beside the top of the first few shared piles, and a trick's first card."""
    related = 0
    for pile in range(1, setup.piles):
        own, top = state.piles[pile], sight.top_seen(state, pile, wide(state.player))
        if own.owner == setup.players and top >= 0 and related < _MOST_RELATED:
            related += 1
            _relate(setup, state, bot, key + setup.pile_keys[pile], kind, top)
            first = state.cards[own.bottom]
            if own.length <= setup.players and not (first.unseen | first.loose) >> state.player & 1:
                _relate(setup, state, bot, key - setup.pile_keys[pile], kind, wide(first.kind))


@kernel
def consider(setup: Record, state: Record, bot: Record, stream: Record) -> None:
    seat, owned = wide(state.player), lanes.scratch(MOST_KINDS)
    asked = word_key(setup, state, state.memory[setup.roots + layout.QUESTION])
    if state.memory[setup.roots + layout.QUESTION] >> BITS >= setup.roots:  # its words vary
        _note(bot, wide(_PART), asked)
        asked = setup.site_keys[state.calls[state.head.depth - 1].pc - 1]
    _note(bot, asked, wide(0))
    _note(bot, mixed(asked + _SEAT, setup.players), seat)
    _number(bot, wide(_ROUND), wide(state.rounds))
    _number(bot, wide(_LEAD), lead(state, setup.players, seat))
    _fields_and_locals(setup, state, bot, seat)
    if setup.cards:
        _piles(setup, state, bot, seat, owned)
    share(bot)
    options = items(state, state.memory[setup.roots + layout.OPTIONS])
    for action in range(state.head.options):
        _option(setup, state, bot, asked, state.memory[options + action], owned)
        propose(bot, stream, action)
    decide(bot)
