"""Training for a game that names its own facts: rounds of practice, learnt as ratings."""

import math
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np

from codex_sim.batch.threads import worker_count
from codex_sim.engine import weights
from codex_sim.engine.game import Game
from codex_sim.engine.random import derive
from codex_sim.learning.course import PRACTICE, Course, Show
from codex_sim.learning.fitting import Learner, groups_of, untrained
from codex_sim.learning.lessons import Lessons
from codex_sim.learning.practice import Practice
from codex_sim.learning.scouting import untrained_scouts

_TASKS, _LESSONS_A_TASK = 10, 2500  # a round; they do not depend on the number of workers
_PASSES = 2  # each round is learnt so often
_VARIANTS, _VARIED_TASKS, _LARGER_TASKS = 150, 3, 1
_RATE, _ADAPTING_RATE, _LAST_RATE = 3e-4, 5e-5, 3e-6
_NOISE, _LAST_NOISE = 0.14, 0.06  # in log-odds
_CLOSE_LEAD = 0.6  # of the winner's usual lead


class RatingCourse(Course):
    @property
    def is_adapting(self) -> bool:
        """Weights that ship have had a full training, and need only small steps."""
        return bool(self.brief.start and self.game.spec.learning.weights)

    def run(self, workers: int | None, show: Show) -> dict[str, Any]:
        learner, practice = self._first_learner(), Practice(self.game.kernels)
        self._resume(learner)
        tables = self._tables()
        self._test(weights.packed(learner.arrays()), 1)  # compiles, before the clock starts
        with ThreadPoolExecutor(worker_count(workers)) as pool:
            while self.done < 1:
                self._stretch(learner, practice, tables, pool, show)
                self._save(learner)
        return self._entries(learner)

    def _stretch(
        self,
        learner: Learner,
        practice: Practice,
        tables: Callable[[int], tuple[Game, int]],
        pool: ThreadPoolExecutor,
        show: Show,
    ) -> None:
        """Rounds up to the next point of the curve. Each is played while the last one is learnt."""
        progress, played = self.progress, []  # type: ignore[var-annotated]
        started, before = time.monotonic(), progress.seconds
        is_playing, recent = True, deque[Lessons](maxlen=_PASSES * _TASKS)
        while is_playing or played:
            generator = np.random.default_rng([self.seed, progress.rounds])
            arrays, done = learner.arrays(), self.done
            first_rate = _ADAPTING_RATE if self.is_adapting else _RATE
            rate = _LAST_RATE + first_rate * (1 - done) ** 2
            noise = _LAST_NOISE + _NOISE * (1 - done) ** 2 * (not self.is_adapting)
            learning = pool.submit(learner.learn, [*recent], rate, generator) if played else None
            is_playing = self._has_time(before)
            tasks: list[Future[Lessons]] = []
            for task in range(progress.rounds * _TASKS, (progress.rounds + is_playing) * _TASKS):
                game, players = tables(task)
                given = {"games": progress.games_a_task, "close_lead": progress.close_lead}
                key = derive(derive(PRACTICE, self.seed), task)
                tasks.append(
                    pool.submit(
                        practice.play, game.setup(players), players, arrays, noise, key=key, **given
                    )
                )
            played = [task.result() for task in tasks]
            recent.extend(played)
            if learning:
                learning.result()
            if played:
                games, lessons = (
                    sum(each.games for each in played),
                    sum(len(each.lessons) for each in played),
                )
                progress.rounds, progress.games = progress.rounds + 1, progress.games + games
                progress.games_a_task = min(
                    math.ceil(_LESSONS_A_TASK * games / max(lessons, 1)), _LESSONS_A_TASK
                )
                progress.close_lead = max(
                    _CLOSE_LEAD * float(np.median([each.mean_lead for each in played])), 0.25
                )
            progress.seconds = before + time.monotonic() - started
            show(self)
        self._add_to_the_curve(learner, show)

    def _tables(self) -> Callable[[int], tuple[Game, int]]:
        """From a task's number to its game and number of players: mostly the fewest."""
        variety = None if self.is_adapting else self.game.spec.learning.variety
        generator = np.random.default_rng(self.seed)
        variants = [variety(self.game, generator) for _ in range(_VARIANTS)] if variety else []
        larger = self.players[1:]

        def table(task: int) -> tuple[Game, int]:
            round, slot = divmod(task, _TASKS)
            is_varied = variants and slot < _VARIED_TASKS
            game = (
                variants[(round * _VARIED_TASKS + slot) % len(variants)] if is_varied else self.game
            )
            is_larger = larger and (slot >= _TASKS - _LARGER_TASKS or slot == round % _TASKS)
            return game, larger[(round + slot) % len(larger)] if is_larger else self.players[0]

        return table

    def _first_learner(self) -> Learner:
        spec, features = self.game.spec, self.game.spec.learning.features
        assert features
        if self.brief.start:
            arrays = weights.unpacked(self.brief.start["network"])
        else:
            arrays = untrained(features.rows, np.random.default_rng(self.seed))
        if count := spec.learning.scouts:
            arrays = {"scouts": untrained_scouts(count, np.random.default_rng(self.seed)), **arrays}
        return Learner(arrays, groups_of(features.added, features.rows))
