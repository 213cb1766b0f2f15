"""Games of `master` against itself, as lessons."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from codex_sim.engine import network
from codex_sim.engine.bots import MASTER
from codex_sim.engine.kernels import Kernels
from codex_sim.engine.play import WHOLE_WIN, lead_of, make_start, win_parts
from codex_sim.engine.random import STREAM, derive, restart
from codex_sim.engine.records import NOBODY, Array, Int, Record, blank
from codex_sim.engine.spec import GameSpec
from codex_sim.jit import array_of, function_of, kernel, lanes
from codex_sim.learning.branches import make_branching, set_gaps
from codex_sim.learning.lessons import GLIMPSE, LESSON, TASK, Lessons, as_chance, result_of

# How much of a lesson's aim comes from later decisions, and not from the very next one.
_FORESIGHT = 0.8
_MOST_LESSONS, _MOST_FACTS, _MOST_GLIMPSES = 1 << 16, 1 << 22, 1 << 14  # of one call


@kernel
def _set_aims(state: Record, task: Record, lessons: Array, first: int) -> None:
    """From the result backwards, leaving out what a noisy choice threw away."""
    for seat in range(task.players):
        lead, share = lead_of(state, task.players, seat), win_parts(state, task.players, seat)
        task.lead_sum += abs(lead) * share / WHOLE_WIN
        aim = result_of(state, task, seat)
        for index in range(task.lessons - 1, first - 1, -1):
            lesson = lessons[index]
            if lesson.seat == seat:
                lesson.aim = aim
                aim = min(max(lesson.best + _FORESIGHT * (aim - lesson.chosen), 0.0), 1.0)


def make_practise(spec: GameSpec) -> Callable[..., None]:
    start, apply = make_start(spec), spec.apply
    prepare, branch_off = make_branching(spec)

    def practise(
        setup: Record, state: Record, task: Record, choose: Any, bot: Record, stream: Record,
        lessons: Array, facts: Array, glimpses: Array,
    ) -> None:  # fmt: skip
        mind = bot.mind
        for game in range(task.games):
            if bot.cancelled or 2 * task.lessons > len(lessons) or 2 * task.facts > len(facts):
                task.games = game
                return
            start(setup, state, derive(task.key, 2 * game))
            task.bots_key, task.decisions, first = derive(task.key, 2 * game + 1), 0, task.lessons
            restart(stream, task.bots_key)
            while state.player != NOBODY:
                task.decisions += 1
                if task.decisions > task.most_decisions:
                    raise RuntimeError("A game took more decisions than its most_decisions.")
                prepare(bot, stream, task.bots_key, task.decisions)
                action = choose(setup, state, bot, stream)
                has_room = task.facts + 3 * network.MOST_NOTED < len(facts)
                if mind.offer_count and has_room and task.lessons < len(lessons):
                    lesson = lessons[task.lessons]
                    lesson.start = task.facts
                    lesson.stop = lesson.other_stop = task.facts + mind.chosen_count
                    for at in range(0, mind.chosen_count, lanes.WIDTH):
                        lanes.store(facts, task.facts + at, lanes.load(mind.chosen_facts, at))
                    lesson.seat, lesson.best = state.player, as_chance(mind.best_rating)
                    lesson.chosen = as_chance(mind.chosen_rating)
                    task.lessons, task.facts = task.lessons + 1, lesson.stop
                    branch_off(setup, state, task, choose, bot, stream, lesson, facts, glimpses)
                apply(setup, state, action)
            _set_aims(state, task, lessons, first)
            set_gaps(state, task, lessons, first)

    return practise


class Practice:
    """Compiles when made. `play` may run on many threads at once."""

    def __init__(self, kernels: Kernels) -> None:
        self.kernels, self.choose = kernels, kernels.chooser(MASTER.name).pointer
        arguments = TASK, function_of(*kernels.chooser_arguments), kernels.bot, STREAM
        arrays = map(array_of, (LESSON, Int, GLIMPSE))
        self._practise = kernels.step("practise", make_practise(kernels.spec), *arguments, *arrays)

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
        glimpses, state = np.empty(_MOST_GLIMPSES, GLIMPSE), blank(spec.state)
        self._practise(
            setup, state, task, self.choose, bot, blank(STREAM), lessons, facts, glimpses
        )
        filled = lessons[: task.lessons], facts[: task.facts], glimpses[: task.glimpses]
        return Lessons(*filled, int(task.games), task.lead_sum / task.games)
