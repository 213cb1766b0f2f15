"""Does `resample` deal again all that a seat has not seen?

Take a real game and a fork of it that have looked the same to a seat at every step. Dealt again
for that seat, the two must play on alike. If they do not, a bot can tell them apart, and cheats.

So a field that the view leaves out is no fault if it follows from what the seat has seen, or if
it changes nothing in play.
"""

import functools
import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from codex_sim.engine.game import State
from codex_sim.engine.play import make_start
from codex_sim.engine.records import Array
from codex_sim.vetting.forks import Fork, forks_of
from codex_sim.vetting.samples import (
    LONGEST_LOOK,
    Sample,
    Tally,
    after,
    course_of,
    differ_surely,
    is_same,
    require,
)

_LATER_POSITIONS = 2  # of one fork, beside each seat's first
_DEALS = 6  # that a byte must last through, to count as left as it is
_WAYS_TO_PLAY_ON = 4
# Playing on is slow, so it is done this often for each set of fields that differ, each cause of a
# fork and each stage of the game. A field may matter in one stage only.
_TRIALS_IF_LEFT, _TRIALS_IF_MIXED, _STAGES = 8, 2, 3


def check_secrets(games: Sequence[Sample]) -> None:
    if not games:
        return
    start, trials = make_start(games[0].states[0].game.spec), Counter[Hashable]()
    for sample in games:
        if sample.states[0].players > games[0].states[0].players and sample.seed:
            continue  # more players bring few new secrets, and take much longer
        seen_in_real = functools.cache(_seen)
        for fork in forks_of(sample, start):
            _check_fork(_Pair(sample, fork, seen_in_real), trials)


class _Pair:
    """A real game and a fork, side by side for as long as the same actions fit both."""

    def __init__(self, sample: Sample, fork: Fork, seen_in_real: Callable[..., Any]) -> None:
        self._seen_in_real, self._length = seen_in_real, len(sample.actions)
        self.fork, self.steps = fork, list(_side_by_side(sample, fork))
        self._compared = Counter[int]()  # how many steps, for each seat
        self.aware = {fork.chooser}

    def positions(self) -> list[int]:
        """Each seat's first decision, the last one, and a few between."""
        steps = range(len(self.steps))
        firsts = {self.steps[step][0].player: step for step in reversed(steps)}
        later = random.Random(len(steps)).sample(steps, min(_LATER_POSITIONS, len(steps)))
        return sorted({*firsts.values(), *later, *steps[-1:]})

    def stage_of(self, step: int) -> int:
        return (self.fork.index + step) * _STAGES // self._length

    def looks_alike(self, seat: int, up_to: int) -> bool:
        while seat not in self.aware and self._compared[seat] <= up_to:
            real, other = self.steps[self._compared[seat]]
            if not is_same(self._seen_in_real(real, seat), _seen(other, seat)):
                self.aware.add(seat)
            self._compared[seat] += 1
        return seat not in self.aware


def _side_by_side(sample: Sample, fork: Fork) -> Iterator[tuple[State, State]]:
    other = fork.state
    for index in range(fork.index, min(fork.index + LONGEST_LOOK, len(sample.actions))):
        real, action = sample.states[index], sample.actions[index]
        if _public(real) != _public(other) or real.record.tobytes() == other.record.tobytes():
            return
        yield real, other
        if action not in other.legal_codes():
            return
        other = after(other, action)


def _public(state: State) -> tuple[Any, ...]:
    """What the engine takes for known to all, whether or not a view repeats it."""
    return state.player, state.rounds, state.scores, state.record["tie_breaks"].tolist()


def _seen(state: State, seat: int) -> tuple[Any, ...]:
    actions = state.legal_actions() if state.player == seat else []
    return state.view(seat), sorted((int(action), str(action)) for action in actions)


def _check_fork(pair: _Pair, trials: Counter[Hashable]) -> None:
    for step in pair.positions():
        real, other = pair.steps[step]
        if real.player in pair.aware or np.array_equal(*(_dealt(s, 0) for s in (real, other))):
            continue
        one, two = (np.array([_dealt(s, seed) for seed in range(_DEALS)]) for s in (real, other))
        differs = (one != two).any(axis=0)
        is_left = differs & (one == one[0]).all(axis=0) & (two == two[0]).all(axis=0)
        left, differing = _fields(real, is_left), _fields(real, differs)
        kind = real.players, left, differing, pair.fork.cause, pair.stage_of(step)
        if trials[kind] >= (_TRIALS_IF_LEFT if left else _TRIALS_IF_MIXED):
            continue
        if not pair.looks_alike(real.player, step):
            continue
        trials[kind] += 1
        require(
            not _play_differently(real, other, trials[kind], bool(left)),
            f"resample leaves a secret as it is, so bots would cheat. Two games that differ "
            f"{pair.fork.cause} look the same to seat {real.player}, but once dealt again they "
            f"still differ in {' and '.join(left or differing)}, and play on differently. Deal "
            "that again in resample or, if the seat may know it, show it in view",
            real,
        )


def _dealt(state: State, seed: int) -> Array:
    return np.frombuffer(state.resampled(seed).record.tobytes(), np.uint8)


def _fields(state: State, marked_bytes: Array) -> tuple[str, ...]:
    return tuple(
        f"state.{name}"
        for name, (kind, offset, *_) in state.record.dtype.fields.items()
        if marked_bytes[offset : offset + kind.itemsize].any()
    )


def _play_differently(real: State, other: State, trial: int, is_left: bool) -> bool:
    """On the whole, and not in one deal: a pile that is shuffled where it lies is dealt fairly.

    Where something is left as it is, a gap in the mean of the points counts as well.
    """

    def courses(deal: int, way: int) -> tuple[Tally, Tally]:
        one, two = (course_of(state.resampled(deal), way) for state in (real, other))
        for seat in range(0 if is_left else real.players):
            del one["score", seat], two["score", seat]
        return one, two

    for way in range(trial * _WAYS_TO_PLAY_ON, (trial + 1) * _WAYS_TO_PLAY_ON):
        one, two = courses(0, way)
        if one != two:
            return differ_surely(lambda deal, way=way: courses(deal, way))  # type: ignore[misc]
    return False
