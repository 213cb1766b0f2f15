"""Games of `master` against itself, as lessons: the facts that it chose by, and what followed."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from codex_sim.engine import network
from codex_sim.engine.bots import MASTER
from codex_sim.engine.kernels import Kernels
from codex_sim.engine.play import WHOLE_WIN, lead_of, make_start, win_parts
from codex_sim.engine.random import STREAM, derive, restart
from codex_sim.engine.records import NOBODY, Array, Int, Record, blank, record
from codex_sim.engine.spec import GameSpec
from codex_sim.jit import array_of, function_of, kernel, lanes

# How much of a lesson's aim comes from later decisions, and not from the very next one.
_FORESIGHT = 0.8
_WIN_WEIGHT = 0.2  # the rest of a result is its lead in points, which is the less noisy
_MOST_LESSONS, _MOST_FACTS = 1 << 16, 1 << 22  # of one call

LESSON = record(start=Int, stop=Int, seat=Int, best=np.float32, chosen=np.float32, aim=np.float32)
TASK = record(
    key=np.int64,
    games=Int,  # to play; afterwards, those that there was room for
    players=Int,
    most_decisions=np.int64,
    close_lead=np.float64,  # in points: it counts as a win of 73%
    lessons=Int,
    facts=Int,
    lead_sum=np.float64,
)


@dataclass(frozen=True)
class Lessons:
    lessons: Array
    facts: Array
    games: int
    mean_lead: float  # of the winners


@kernel
def _logistic(value: float) -> float:
    return 0.5 + 0.5 * math.tanh(value / 2)


@kernel
def _set_aims(state: Record, task: Record, lessons: Array, first: int) -> None:
    """From the result backwards, leaving out what a noisy choice threw away."""
    for seat in range(task.players):
        lead, share = lead_of(state, task.players, seat), win_parts(state, task.players, seat)
        task.lead_sum += abs(lead) * share / WHOLE_WIN
        aim = _WIN_WEIGHT * share / WHOLE_WIN + (1 - _WIN_WEIGHT) * _logistic(
            lead / task.close_lead
        )
        for index in range(task.lessons - 1, first - 1, -1):
            lesson = lessons[index]
            if lesson.seat == seat:
                lesson.aim = aim
                aim = min(max(lesson.best + _FORESIGHT * (aim - lesson.chosen), 0.0), 1.0)


def make_practise(spec: GameSpec) -> Callable[..., None]:
    start, apply, scale = make_start(spec), spec.apply, 1 << network.RATING_BITS

    def practise(
        setup: Record, state: Record, task: Record, choose: Any, bot: Record, stream: Record,
        lessons: Array, facts: Array,
    ) -> None:  # fmt: skip
        mind = bot.mind
        for game in range(task.games):
            if bot.cancelled or 2 * task.lessons > len(lessons) or 2 * task.facts > len(facts):
                task.games = game
                return
            start(setup, state, derive(task.key, 2 * game))
            restart(stream, derive(task.key, 2 * game + 1))
            first, decisions = task.lessons, 0
            while state.player != NOBODY:
                decisions += 1
                if decisions > task.most_decisions:
                    raise RuntimeError("A game took more decisions than its most_decisions.")
                action = choose(setup, state, bot, stream)
                has_room = task.facts + network.MOST_NOTED < len(facts)
                if mind.offer_count and has_room and task.lessons < len(lessons):
                    lesson = lessons[task.lessons]
                    lesson.start, lesson.stop = task.facts, task.facts + mind.chosen_count
                    for at in range(0, mind.chosen_count, lanes.WIDTH):
                        lanes.store(facts, task.facts + at, lanes.load(mind.chosen_facts, at))
                    lesson.seat, lesson.best = state.player, _logistic(mind.best_rating / scale)
                    lesson.chosen = _logistic(mind.chosen_rating / scale)
                    task.lessons, task.facts = task.lessons + 1, lesson.stop
                apply(setup, state, action)
            _set_aims(state, task, lessons, first)

    return practise


class Practice:
    """Compiles when made. `play` may run on many threads at once."""

    def __init__(self, kernels: Kernels) -> None:
        self.kernels, self.choose = kernels, kernels.chooser(MASTER.name).pointer
        arguments = TASK, function_of(*kernels.chooser_arguments), kernels.bot, STREAM
        self._practise = kernels.step(
            "practise", make_practise(kernels.spec), *arguments, array_of(LESSON), array_of(Int)
        )

    def play(
        self, setup: Record, players: int, arrays: Mapping[str, Array], noise: float, **given: Any
    ) -> Lessons:
        """`given` holds the `key`, the number of `games` and the `close_lead`."""
        spec, task = self.kernels.spec, blank(TASK)
        for name, value in given.items():
            task[name] = value
        task.players, task.most_decisions = players, spec.most_decisions(setup)
        bot = self.kernels.new_bots([{}], players)[0]
        self.kernels.teach(bot, arrays)
        bot["mind"]["is_hasty"] = True
        bot["mind"]["noise"] = max(1, round(noise * (1 << network.RATING_BITS)))
        lessons, facts = np.empty(_MOST_LESSONS, LESSON), np.empty(_MOST_FACTS, Int)
        self._practise(
            setup, blank(spec.state), task, self.choose, bot, blank(STREAM), lessons, facts
        )
        games = int(task.games)
        return Lessons(lessons[: task.lessons], facts[: task.facts], games, task.lead_sum / games)
