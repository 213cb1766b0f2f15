"""The machine as the engine sees it: a start, an answer, a copy and an imagined world.

It compiles once, as `serve`. Each kernel of the engine calls that by its address.
"""

import functools

import numpy as np

from codex_sim.engine.random import STREAM
from codex_sim.engine.records import NOBODY, Array, Record, wide
from codex_sim.jit import Compiled, kernel, lanes
from codex_sim.jit.cache import sources_of
from codex_sim.machine import codes, layout, piles
from codex_sim.machine.choices import finish, note_standing, take
from codex_sim.machine.interpreter import run
from codex_sim.machine.layout import OPTIONS, QUESTION, SETUP, STACK, STATE, STORY
from codex_sim.machine.values import (
    BITS,
    FAILED,
    GAME,
    LIST,
    NONE,
    PAUSED,
    TUPLE,
    UNSET,
    items,
    new_object,
)
from codex_sim.machine.worlds import deal_again, tidy

_REHEARSALS = 300
FAULT = "The rulebook met a fault"


@kernel
def _begin(setup: Record, state: Record) -> None:
    head, tells, twist = state.head, state.head.tells, state.head.twist
    first = setup.roots if head.program == setup.program else 0
    lanes.copy_into(
        setup.first_memory[first : setup.heap_top], state.memory[first : setup.heap_top]
    )
    lanes.copy_into(setup.first_piles[: setup.piles], state.piles[: setup.piles])
    lanes.clear(head)
    head.program, head.aim, head.tells, head.twist = setup.program, setup.aim, tells, twist
    head.heap_top, head.heap_end = setup.heap_top, setup.heap + layout.HEAP_SIZE
    head.tidy_at, head.choices = setup.heap_top + 1024, 1
    # The program begins with a call of the library's `main`, with the game as its argument.
    head.frame, head.reach = STACK, STACK + 3
    state.memory[STACK], state.memory[STACK + 1] = setup.play, UNSET
    state.memory[STACK + 2] = setup.players << BITS | GAME
    state.rounds = state.end_reason = 0
    for at in range(setup.piles * setup.names):
        state.tallies[at].count = 0
    for card in range(setup.cards):
        lanes.clear(state.cards[card])
        state.cards[card].kind = setup.kind_of_card[card]
        piles.lay(setup, state, card, 0)


@kernel
def _answer(setup: Record, state: Record, action: int) -> None:
    head = state.head
    state.moves[head.decisions] = action
    head.decisions += 1
    answer = take(setup, state, min(action, head.options - 1))
    state.memory[head.frame + setup.code[head.pc - 1].a] = answer


@kernel
def _imagine(setup: Record, state: Record, seat: int, stream: Record) -> None:
    """A rival's options may follow from cards that have just changed, so they are found anew."""
    head, memory, hidden = state.head, state.memory, 0
    for pile in range(setup.piles):
        hidden |= state.piles[pile].doubted
    call = state.calls[max(head.depth - 1, 0)]
    pc, frame, reach, depth = wide(call.pc), wide(call.frame), wide(call.reach), head.depth - 1
    lead_in = wide(setup.code[max(pc - 1, 0)].lead_in)
    rehearses = seat != state.player and hidden >> seat & 1 != 0 and lead_in >= 0
    if rehearses:
        for _ in range(_REHEARSALS):
            head.pc, head.frame, head.reach, head.depth, head.fault = pc, frame, reach, depth, 0
            memory[setup.roots + OPTIONS] = memory[setup.roots + QUESTION] = NONE
            deal_again(setup, state, seat, stream)
            head.pc, head.is_rehearsal = lead_in, True
            result, head.is_rehearsal = run(setup, state), False
            if result == PAUSED:
                tidy(setup, state)
                head.effort = 0
                return
        # In no such world would the rival be asked. So all that it can do there is to pass.
        head.pc, head.frame, head.reach, head.depth, head.fault = pc, frame, reach, depth, 0
        options, head.options = new_object(state, TUPLE, 1, 1), 1
        memory[items(state, options)], memory[setup.roots + OPTIONS] = NONE, options
        memory[setup.roots + QUESTION] = memory[items(state, setup.reasons)]
    deal_again(setup, state, seat, stream)


def serve(setup: Record, state: Record, job: int, number: int, stream: Record) -> int:
    """Gives the fault, if there was one. In an imagined world a fault only ends the game."""
    if job != codes.START and state.head.fault:
        pass
    elif job == codes.IMAGINE:
        _imagine(setup, state, number, stream)
    elif job == codes.TIDY:
        tidy(setup, state)
    else:
        if job == codes.START:
            _begin(setup, state)
        if state.head.tells == codes.TELLING:
            state.memory[setup.roots + STORY] = new_object(state, LIST, 0, 0)
        if job == codes.ANSWER:
            _answer(setup, state, number)
        if run(setup, state) == FAILED and state.head.is_imagined:
            state.head.fault = codes.NO_FAULT
            finish(setup, state, wide(0), wide(NONE))
        note_standing(setup, state)
        for card in range(setup.cards if job == codes.START else 0):
            state.cards[card].dealt_to = state.piles[state.cards[card].pile].owner
    return wide(state.head.fault)


@functools.cache
def machine() -> Compiled:
    arguments = (SETUP, STATE, np.int64, np.int64, STREAM)
    return Compiled(serve, arguments, name="machine", version=sources_of(__name__), by_address=True)


@kernel
def order_of(setup: Record, state: Record, job: int, number: int, stream: Record) -> int:
    return lanes.call_kernel_at(setup.machine, (setup, state, wide(job), wide(number), stream))


@kernel
def start(setup: Record, state: Record, key: int) -> None:
    if order_of(setup, state, codes.START, 0, state.no_stream):
        raise RuntimeError(FAULT)


@kernel
def apply(setup: Record, state: Record, action: int) -> None:
    if order_of(setup, state, codes.ANSWER, action, state.no_stream):
        raise RuntimeError(FAULT)


@kernel
def legal(setup: Record, state: Record, out: Array) -> int:
    """An action is the place of an option among those of the question."""
    for index in range(state.head.options):
        out[index] = index
    return state.head.options


@kernel
def resample(setup: Record, state: Record, seat: int, stream: Record) -> None:
    if state.player != NOBODY:
        order_of(setup, state, codes.IMAGINE, seat, stream)


@kernel
def copy(setup: Record, source: Record, target: Record) -> None:
    """Only what is in use, which is a small part of the record."""
    head, tallies = source.head, setup.piles * setup.names
    first = setup.roots if target.head.program == setup.program else 0
    target.player, target.rounds, target.end_reason = (
        source.player,
        source.rounds,
        source.end_reason,
    )
    lanes.copy_into(source.scores, target.scores)
    lanes.copy_into(source.tie_breaks, target.tie_breaks)
    lanes.copy_into(head, target.head)
    lanes.copy_into(source.calls[: head.depth], target.calls[: head.depth])
    lanes.copy_into(source.piles[: setup.piles], target.piles[: setup.piles])
    lanes.copy_into(source.moves[: head.decisions], target.moves[: head.decisions])
    lanes.copy_into(source.cards[: setup.cards], target.cards[: setup.cards])
    lanes.copy_into(source.tallies[:tallies], target.tallies[:tallies])
    lanes.copy_into(source.memory[first : head.heap_top], target.memory[first : head.heap_top])
    lanes.copy_into(source.memory[STACK : head.reach], target.memory[STACK : head.reach])
