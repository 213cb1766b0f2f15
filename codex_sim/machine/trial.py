"""Looking for a secret that a rulebook keeps in a variable, where dealing again cannot reach it.

A random game is forked with one small secret difference, and both are played on alike. While they
look the same to a seat, the worlds that it imagines must be the same too.
"""

import functools

import numpy as np

from codex_sim.engine.random import STREAM, below, new_dice, next_key, pick, restart
from codex_sim.engine.records import NOBODY, Array, Record, record, wide
from codex_sim.jit import Compiled, array_of, kernel, lanes, subroutine
from codex_sim.jit.cache import sources_of
from codex_sim.machine import codes, piles, serving
from codex_sim.machine.layout import SETUP, STACK, STATE

TRIAL = record(
    steps=np.int64,  # that are left
    seat=np.int64,  # for which the two worlds differ, or NOBODY
    tries_rivals=np.int64,  # the worlds of seats that do not decide, too
    stream=STREAM,
    world_stream=STREAM,
)
MAIN, ONE, OTHER, ONES_WORLD, OTHERS_WORLD = range(5)  # the states
_STEPS_EACH_SEAT = 4  # that a fork is followed for
_EFFORT_BITS = 7  # so many turns of the rules' own loops count as one step
_SWAP, _TWIST, _ANSWER = range(3)


@subroutine
def _copy(setup: Record, source: Record, target: Record) -> None:
    serving.copy(setup, source, target)
    lanes.copy_into(source.engine_dice, target.engine_dice)


@kernel
def _step(setup: Record, state: Record, key: int) -> bool:
    """False once there is nothing more to play."""
    action = pick(key, max(state.head.options, 1))
    fault = serving.order_of(setup, state, codes.ANSWER, action, state.no_stream)
    return fault == 0 and state.player != NOBODY


@kernel
def _start(setup: Record, state: Record, key: int, twist: int) -> bool:
    state.player, state.head.tells, state.head.twist = 0, codes.HASHING, twist
    new_dice(state, key)
    fault = serving.order_of(setup, state, codes.START, 0, state.no_stream)
    state.head.twist = 0
    return fault == 0 and state.player != NOBODY


@kernel
def _swap_two_hidden_cards(setup: Record, state: Record, stream: Record) -> None:
    chosen = lanes.scratch(2)
    for which in range(2):
        found = 0
        chosen[which] = 0
        for pile in range(setup.piles):
            if state.piles[pile].length and state.piles[pile].doubted:
                found += 1
                if below(stream, found) == 0:
                    chosen[which] = state.piles[pile].top
        for _ in range(below(stream, 2) * below(stream, 12)):
            if state.cards[chosen[which]].below >= 0:
                chosen[which] = state.cards[chosen[which]].below
    one, other = state.cards[chosen[0]], state.cards[chosen[1]]
    one.kind, other.kind = other.kind, one.kind
    for at in range(setup.piles * setup.names):
        state.tallies[at].count = 0
    for pile in range(setup.piles):
        card = wide(state.piles[pile].bottom)
        while card >= 0:
            tally = piles.tally_of(setup, state, card)
            tally.count, tally.top, card = tally.count + 1, card, wide(state.cards[card].above)


@kernel
def _differ(one: Record, other: Record, start: int, stop: int) -> bool:
    for at in range(start, stop):
        if one.memory[at] != other.memory[at]:
            return True
    return False


@kernel
def _look_alike(setup: Record, one: Record, other: Record) -> bool:
    """Of two imagined worlds, in all but what the rules hold in their variables."""
    if one.player != other.player or one.head.public_top != other.head.public_top:
        return False
    for card in range(setup.cards):
        first, second = one.cards[card], other.cards[card]
        if first.kind != second.kind or first.pile != second.pile or first.unseen != second.unseen:
            return False
    return not _differ(one, other, setup.roots, one.head.public_top)


@kernel
def _hold_alike(one: Record, other: Record) -> bool:
    first, second = one.head, other.head
    if (first.depth, first.reach, first.heap_top) != (second.depth, second.reach, second.heap_top):
        return False
    for depth in range(first.depth):
        if one.calls[depth].pc != other.calls[depth].pc:
            return False
    in_the_heap = _differ(one, other, first.public_top, first.heap_top)
    return not in_the_heap and not _differ(one, other, STACK, first.reach)


@subroutine
def _follow(setup: Record, states: Array, trial: Record) -> bool:
    """Play both forks on. True if they hold different values, and look alike to a seat."""
    one, other, fooled = states[ONE], states[OTHER], (1 << setup.players) - 1
    for _ in range(_STEPS_EACH_SEAT * (setup.players + 1)):
        for seat in range(setup.players):
            if one.head.heard[seat] != other.head.heard[seat]:
                fooled &= ~(1 << seat)
        if not fooled or one.player != other.player:
            return False
        for turn in range(1 + trial.tries_rivals):
            seat = below(trial.stream, setup.players) if turn else wide(one.player)
            if fooled >> seat & 1 and not (turn and seat == one.player):
                key = next_key(trial.stream)
                for fork in range(2):
                    world = states[ONES_WORLD + fork]
                    _copy(setup, states[ONE + fork], world)
                    restart(trial.world_stream, key)
                    serving.resample(setup, world, seat, trial.world_stream)
                trial.steps -= 2 + (setup.cards >> 6)
                if not _look_alike(setup, states[ONES_WORLD], states[OTHERS_WORLD]):
                    fooled &= ~(1 << seat) if not turn else -1
                elif not _hold_alike(states[ONES_WORLD], states[OTHERS_WORLD]):
                    trial.seat = seat
                    return True
        key = next_key(trial.stream)
        if not (_step(setup, one, key) and _step(setup, other, key)):
            break
    return False


def search(setup: Record, states: Array, trial: Record) -> None:
    """Until the steps run out, or a difference is found. It can then be called again."""
    main, one, other, stream = states[MAIN], states[ONE], states[OTHER], trial.stream
    trial.seat, goes_on = NOBODY, False
    while trial.steps > 0:
        trial.steps -= (
            1 + (setup.cards >> 8) + (main.head.effort + other.head.effort >> _EFFORT_BITS)
        )
        main.head.effort = other.head.effort = 0
        key, twist, way = next_key(stream), next_key(stream) | 1, below(stream, 3)
        if not goes_on:
            goes_on = _start(setup, main, key, wide(0))
            _copy(setup, main, one)
            are_forked = goes_on and _start(setup, other, key, twist)
        else:
            is_due = below(stream, 1 + (main.head.decisions >> 3)) == 0
            if is_due:
                _copy(setup, main, other)
            shuffles, goes_on = main.engine_dice.rolled[1], _step(setup, main, key)
            if not (goes_on and is_due):
                continue
            _copy(setup, main, one)
            if way == _SWAP and setup.cards:
                _swap_two_hidden_cards(setup, other, stream)
            other.head.twist = twist if main.engine_dice.rolled[1] != shuffles else 0
            are_forked = _step(setup, other, twist if way == _ANSWER else key)
            other.head.twist = 0
        if are_forked and _follow(setup, states, trial):
            return


@functools.cache
def compiled_search() -> Compiled:
    arguments = (SETUP, array_of(STATE), TRIAL)
    return Compiled(search, arguments, name="rulebook_trial", version=sources_of(__name__))
