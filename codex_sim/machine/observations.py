"""What a seat sees, as a fixed number of whole numbers, for the environments.

In order: the seat, who decides, the round and the question; each pile's size, top card and known
cards by kind; each owner's known cards; the fields; and for the deciding seat, the values that the
rules hold and the options.
"""

from codex_sim.engine.records import Array, Record, wide
from codex_sim.jit import kernel, lanes, subroutine
from codex_sim.machine import layout, sight
from codex_sim.machine.interpreter import is_live
from codex_sim.machine.sight import GROUP_SPACE
from codex_sim.machine.values import (
    BITS,
    CARD,
    MASK,
    PILE,
    PLAYER,
    SET,
    TUPLE,
    WORD,
    as_float,
    is_number,
    items,
    length,
    word_key,
)

_LOCALS, _OPTIONS, _EACH_OPTION = 64, 128, 4
_WAITING = 2 * 16  # a list and a place, for each list that is being written


@subroutine
def _write(setup: Record, state: Record, value: int, seat: int, out: Array) -> int:
    """As much as fits. None and what is hidden are 0; a list is its length, and then its items."""
    waiting, depth, count = lanes.scratch(_WAITING), 0, 0
    while count < len(out):
        tag, number = value & MASK, 0
        if is_number(value):
            number = int(max(min(as_float(state, value), 2e9), -2e9))
        elif tag == PLAYER or tag == PILE:
            number = 1 + (value >> BITS)
        elif tag == CARD:
            number = 1 + sight.kind_seen(state, value, seat)
        elif tag == WORD:
            number = 1 + word_key(setup, state, value) % 10_000
        elif TUPLE <= tag <= SET and depth < _WAITING:
            number, waiting[depth], waiting[depth + 1] = length(state, value), value, 0
            depth += 2
        out[count], count = number, count + 1
        while depth and waiting[depth - 1] == length(state, wide(waiting[depth - 2])):
            depth -= 2
        if not depth:
            break
        value = state.memory[items(state, wide(waiting[depth - 2])) + waiting[depth - 1]]
        waiting[depth - 1] += 1
    return count


@kernel
def observe(setup: Record, state: Record, seat: int, out: Array) -> int:
    groups, kinds, is_asked = lanes.scratch(GROUP_SPACE), setup.kinds, seat == state.player
    out[0], out[1], out[2], at = seat, state.player, state.rounds, 4
    sight.survey(setup, state, seat, groups)
    owned = at + setup.piles * (2 + kinds)
    for pile in range(setup.piles):
        own = owned + state.piles[pile].owner * kinds
        out[at], out[at + 1] = state.piles[pile].length, 1 + sight.top_seen(state, pile, seat)
        sight.count_known(setup, state, pile, seat, groups, out[at + 2 :], out[own:])
        at += 2 + kinds
    at = owned + (setup.players + 1) * kinds
    for holder in range(setup.players + 1):
        for field in range(setup.fields_each):
            value = state.memory[setup.fields + holder * setup.fields_each + field]
            width = setup.widths[wide(holder == setup.players), field]
            _write(setup, state, value, seat, out[at : at + width])
            at += width
    if is_asked:
        _write(setup, state, state.memory[setup.roots + layout.QUESTION], seat, out[3:4])
        used, stop = 0, state.head.frame
        for depth in range(state.head.depth - 1, 0, -1):
            call = state.calls[depth]
            for register in range(min(stop - call.frame, layout.MOST_REGISTERS)):
                value = state.memory[call.frame + register]
                is_fixed = value & MASK >= TUPLE and value >> BITS < setup.roots
                if is_live(setup, call.pc - 1, register) and not is_fixed:
                    used += _write(setup, state, value, seat, out[at + used : at + _LOCALS])
            stop = wide(call.frame)
        options = items(state, state.memory[setup.roots + layout.OPTIONS])
        for place in range(min(state.head.options, _OPTIONS)):
            first = at + _LOCALS + place * _EACH_OPTION
            _write(setup, state, state.memory[options + place], seat, out[first:][:_EACH_OPTION])
    return at + _LOCALS + _OPTIONS * _EACH_OPTION
