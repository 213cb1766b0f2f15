"""Games that might have been: one other choice, one other roll, or two cards dealt the other way.

Each is played by the game's own kernels, so it is a position that can really arise. To change a
single draw, the kernel runs as plain Python.
"""

import random
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from codex_sim.engine.game import State
from codex_sim.engine.random import OTHER_LUCK, game_key
from codex_sim.engine.records import Record, blank
from codex_sim.jit.lanes import copy_into
from codex_sim.vetting.samples import Sample, after, copy_of

_OTHER_DEALS, _OTHER_KEYS, _STEPS, _OTHER_DRAWS = 24, 3, 16, 3  # in one game, and for one step

Draw = tuple[int, int]  # the key and the number that `derive` was called with


@dataclass(frozen=True)
class Fork:
    index: int  # of the real game's state that this one stands in place of
    state: State
    cause: str
    chooser: int | None = None  # the seat that knows of it, by having chosen otherwise


def forks_of(sample: Sample, start: Callable[[Record, Record, int], None]) -> Iterator[Fork]:
    chance = random.Random(sample.seed)
    for state in _other_deals(sample, start, chance):
        yield Fork(0, state, "in the deal")
    for index in sample.spread(_STEPS):
        before = sample.states[index]
        if others := [code for code in before.legal_codes() if code != sample.actions[index]]:
            state = after(before, chance.choice(others))
            yield Fork(index + 1, state, f"in a choice of seat {before.player}", before.player)
        for state in _other_outcomes(sample, index, chance):
            yield Fork(index + 1, state, "in a draw or a roll")


def _other_deals(
    sample: Sample, start: Callable[[Record, Record, int], None], chance: random.Random
) -> Iterator[State]:
    real, key = sample.states[0], game_key(sample.seed, 0)

    def dealt(key: int = key) -> State:
        record = blank(real.record.dtype)
        start(real.setup, record, key)
        copy_into(real.record["engine_dice"], record["engine_dice"])
        return State(real.game, real.players, record)

    draws = _draws_in(dealt, real)
    yield from _with_other_draws(dealt, draws, _OTHER_DEALS, chance)
    for _ in range(_OTHER_KEYS):
        yield real.game.new(real.players, chance.getrandbits(32))
        # The same draws from another key, for a game that reads the key itself or keeps it.
        other = chance.getrandbits(63)
        changes = {(other, number): (key, number) for number in draws.get(key, ())}
        if state := _run(lambda other=other: dealt(other), changes):  # type: ignore[misc]
            yield state


def _other_outcomes(sample: Sample, index: int, chance: random.Random) -> Iterator[State]:
    def applied() -> State:
        state = copy_of(sample.states[index])
        state.game.spec.apply(state.setup, state.record, sample.actions[index])
        return state

    draws = _draws_in(applied, sample.states[index + 1])
    yield from _with_other_draws(applied, draws, _OTHER_DRAWS, chance)


def _draws_in(step: Callable[[], State], real: State) -> dict[int, list[int]]:
    """The numbers drawn from each key. None, if plain Python does not give what the kernel gave."""
    made: list[Draw] = []
    state = _run(step, {}, made)
    draws = defaultdict(list)
    if state and state.record.tobytes() == real.record.tobytes():
        for key, number in dict.fromkeys(made):
            draws[key].append(number)
    return dict(draws)


def _with_other_draws(
    step: Callable[[], State], draws: dict[int, list[int]], count: int, chance: random.Random
) -> Iterator[State]:
    """A key is picked first, so that a lone roll is changed as often as a large pile."""
    for attempt in range(count if draws else 0):
        key = chance.choice(list(draws))
        one, other = ((key, chance.choice(draws[key])) for _ in range(2))
        if attempt % 2 and one != other:
            changes = {one: other, other: one}
        else:
            changes = {one: (chance.getrandbits(63), 0)}
        if state := _run(step, changes):
            yield state


def _run(
    step: Callable[[], State], changes: Mapping[Draw, Draw], made: list[Draw] | None = None
) -> State | None:
    def redirect(key: int, number: int) -> Draw:
        if made is not None:
            made.append((key, number))
        return changes.get((key, number), (key, number))

    token = OTHER_LUCK.set(redirect)
    try:
        with warnings.catch_warnings(action="ignore"):
            return step()
    except Exception:  # plain Python refuses some of what Numba allows, such as an overflow
        return None
    finally:
        OTHER_LUCK.reset(token)
