"""The functions that the machine has built in. `rulebook/library.py` writes the rest with them."""

from codex_sim.engine.records import Record, wide
from codex_sim.jit import kernel, subroutine
from codex_sim.machine import codes, piles
from codex_sim.machine.choices import announce, ask, finish, roll
from codex_sim.machine.knowledge import everyone, look_through
from codex_sim.machine.layout import LARGEST_NUMBER, LARGEST_SCORE, MOST_COLUMNS, PENDING
from codex_sim.machine.operators import UNLIKE, is_equal, order, place_of
from codex_sim.machine.values import (
    BITS,
    CARD_BITS,
    FAILED,
    INT,
    LIST,
    MASK,
    NONE,
    PILE,
    PLAYER,
    RANGE,
    UNSET,
    WORD,
    WORD_INDEX_BITS,
    append,
    as_float,
    card_value,
    fail,
    is_number,
    is_whole,
    items,
    length,
    new_object,
    to_keep,
)


@kernel
def _name_number(setup: Record, state: Record, word: int) -> int:
    """Cards' names are the first words of a program. Any other word gives -1."""
    if word & MASK != WORD:
        return -1
    if word >> BITS < setup.roots:
        index = state.memory[(word >> BITS) + 1] & (1 << WORD_INDEX_BITS) - 1
        return index if index < setup.names else -1
    for kind in range(setup.kinds):
        if order(state, word, setup.columns[kind * MOST_COLUMNS]) == 0:
            return wide(setup.name_of_kind[kind])
    return -1


@kernel
def _ask_pile(setup: Record, state: Record, native: int, pile: int, word: int) -> int:
    own = state.piles[pile]
    look_through(state, pile)
    if native == codes.TOP:
        if not own.length:
            return fail(state, codes.EMPTY_PILE, pile << BITS | PILE, NONE)
        own.is_topped = True
        return card_value(state, wide(own.top))
    if own.length:
        state.head.peeked |= own.doubted
    if native == codes.KINDS:
        kinds, count = new_object(state, LIST, 0, min(setup.names, own.length)), 0
        if kinds == FAILED:
            return FAILED
        for at in range(pile * setup.names, (pile + 1) * setup.names):
            if state.tallies[at].count:
                card = wide(state.tallies[at].top)
                state.memory[items(state, kinds) + count] = card_value(state, card)
                count += 1
        state.memory[kinds >> BITS] = count
        return kinds
    if word & MASK != WORD:
        return fail(state, codes.WRONG_KIND, word, WORD)
    name = _name_number(setup, state, word)
    tally = state.tallies[pile * setup.names + max(name, 0)]
    count = wide(tally.count) if name >= 0 else 0
    if native == codes.COUNT:
        return count << BITS
    if count and own.seen == 0:
        state.cards[tally.top].picked_at = state.head.choices
    return card_value(state, wide(tally.top)) if count else NONE


@kernel
def _change_piles(setup: Record, state: Record, native: int, at: int) -> int:
    own, other, count = state.memory[at], state.memory[at + 1], state.memory[at + 2]
    wanted = PLAYER if native == codes.SHOW_TO else PILE
    if native != codes.SHUFFLE and other & MASK != wanted:
        return fail(state, codes.WRONG_KIND, other, wanted)
    if native == codes.MOVE_TO:
        piles.move(setup, state, own >> CARD_BITS, other >> BITS, False)
    elif native == codes.DEAL:
        if count != UNSET and not is_whole(count):
            return fail(state, codes.WRONG_KIND, count, INT)
        source = state.piles[own >> BITS]
        for _ in range(min(1 if count == UNSET else count >> BITS, wide(source.length))):
            piles.move(setup, state, wide(source.top), other >> BITS, True)
    elif native == codes.MOVE_ALL:
        piles.move_all(setup, state, own >> BITS, other >> BITS)
    elif native == codes.SHUFFLE:
        piles.shuffle(setup, state, own >> BITS)
    else:
        piles.show(setup, state, own >> CARD_BITS, other >> BITS)
    return NONE


@subroutine
def _of_the_game(setup: Record, state: Record, native: int, at: int) -> int:
    memory, head = state.memory, state.head
    first, second, third = memory[at], memory[at + 1], memory[at + 2]
    if native == codes.ROLL:
        if not is_whole(second) or not 1 <= second >> BITS <= LARGEST_SCORE:
            return fail(state, codes.WRONG_KIND, second, INT)
        die = roll(state, second >> BITS) << BITS
        if head.tells:
            piles.tell(setup, state, codes.ROLLED, second & ~MASK, wide(NONE), die, everyone(setup))
        return die
    if native == codes.NEXT_ROUND:
        state.rounds += 1
        if head.tells:
            number = wide(state.rounds) << BITS
            piles.tell(setup, state, codes.ROUND_ENDED, number, wide(NONE), wide(NONE), wide(0))
    elif native == codes.ROUNDS:
        return wide(state.rounds) << BITS
    elif native == codes.END:
        for index in range(length(state, setup.reasons)):
            if is_equal(setup, state, first, memory[items(state, setup.reasons) + index]):
                return finish(setup, state, index, second)
        return fail(state, codes.BAD_REASON, first, NONE)
    elif native == codes.HOLD:  # the game itself stands for no answer yet
        head.is_together = True
        if first & MASK == PLAYER:
            memory[setup.roots + PENDING + (first >> BITS)] = second
    elif native == codes.HELD:
        return memory[setup.roots + PENDING + (first >> BITS)]
    else:
        head.is_together = False
        memory[setup.roots + PENDING + (first >> BITS)] = UNSET
        if head.tells:
            announce(setup, state, first >> BITS, second, third)
    return NONE


@kernel
def _sort(state: Record, keys: int, values: int) -> int:
    """Both lists, by the first. Like keys keep their order."""
    memory, key_at, value_at = state.memory, items(state, keys), items(state, values)
    for unsorted in range(1, length(state, keys)):
        key, value, place = memory[key_at + unsorted], memory[value_at + unsorted], unsorted
        while place:
            before = memory[key_at + place - 1]
            found = order(state, key, before)
            if found == UNLIKE or not (is_number(key) or WORD <= key & MASK <= LIST):
                return fail(state, codes.NO_ORDER, key, before)
            if found >= 0:
                break
            memory[key_at + place], memory[value_at + place] = before, memory[value_at + place - 1]
            place -= 1
        memory[key_at + place], memory[value_at + place] = key, value
    return NONE


@subroutine
def _for_the_library(setup: Record, state: Record, native: int, at: int) -> int:
    """Only the library calls these, so they trust their arguments' kinds where it has checked."""
    memory = state.memory
    first, second, third = memory[at], memory[at + 1], memory[at + 2]
    if native == codes.SPAN:
        if second == UNSET:
            first, second = 0, first
        third = 1 << BITS if third == UNSET else third
        for part in (first, second, third):
            if not is_whole(part) or third >> BITS == 0:
                return fail(state, codes.WRONG_KIND, part, INT)
        span = new_object(state, RANGE, 3, 3)
        if span != FAILED:
            to = items(state, span)
            memory[to], memory[to + 1], memory[to + 2] = first & ~1, second & ~1, third & ~1
        return span
    if native == codes.RECAST:
        count = length(state, first)
        copy = new_object(state, second >> BITS, count, count)
        if copy != FAILED:
            for index in range(count):
                memory[items(state, copy) + index] = memory[items(state, first) + index]
        return copy
    if native == codes.TAG_OF:
        return (first & MASK) << BITS
    if native == codes.WHOLE:
        if not abs(as_float(state, first)) <= LARGEST_NUMBER:
            return fail(state, codes.TOO_LARGE, NONE, NONE)
        return first & ~1 if is_whole(first) else int(as_float(state, first)) << BITS
    if native == codes.PLACE:
        return place_of(setup, state, first, second) << BITS
    if native == codes.ENTRY:
        return memory[items(state, first) + (second >> BITS)]
    if native == codes.FAIL:
        return fail(state, codes.RAISED, first, second)
    if native == codes.SORT:
        return _sort(state, first, second)
    if first >> BITS < setup.roots:
        return fail(state, codes.UNCHANGING, first, NONE)
    if native == codes.PUSH:
        return append(state, first, to_keep(state, second))
    start, count = items(state, first), third >> BITS
    for to in range(start + (second >> BITS), start + length(state, first) - count):
        memory[to] = memory[to + count]
    memory[first >> BITS] -= count
    return NONE


@subroutine
def call_native(setup: Record, state: Record, native: int, at: int) -> int:
    """With the arguments in `memory` from `at` on."""
    if native <= codes.COUNT:
        result = _ask_pile(setup, state, native, state.memory[at] >> BITS, state.memory[at + 1])
    elif native >= codes.SPAN:
        result = _for_the_library(setup, state, native, at)
    elif native == codes.ASK:
        result = ask(setup, state, at)
    elif state.head.is_rehearsal and native != codes.ROUNDS:
        result = FAILED
    elif native <= codes.SHOW_TO:
        result = _change_piles(setup, state, native, at)
    else:
        result = _of_the_game(setup, state, native, at)
    return FAILED if state.head.fault else result
