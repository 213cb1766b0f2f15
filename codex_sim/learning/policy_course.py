"""A course of training for a rulebook's `master`: each thread plays a spell, and learns from it."""

import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import numpy as np

from codex_sim.batch.threads import worker_count
from codex_sim.engine import weights
from codex_sim.engine.bots import MASTER
from codex_sim.engine.random import STREAM, derive
from codex_sim.engine.records import Array, Int, Record, blank
from codex_sim.errors import InputError
from codex_sim.jit import array_of, function_of
from codex_sim.learning.gradients import PolicyLearner
from codex_sim.learning.self_play import DECISION, SPELL, make_self_play
from codex_sim.learning.training import PRACTICE, Course
from codex_sim.learning.variants import variants_of

_SPELL, _MOST_DECISIONS, _MOST_FACTS = 4096, 1 << 14, 1 << 22
_RATE = 6e-3  # over the root of the number of facts in a position, whose steps add up
_FIRST_PULL, _LAST_PULL = 0.25, 0.03  # towards trying every option, against a usual surprise
_LEAST_SPREAD = 0.1  # of a surprise: where all games end alike, there is nothing to magnify
_FIRST_POINTS, _LAST_POINTS = 0.5, 0.03  # their part of a result beside the win, being less noisy
_TAKEN_OVER = 0.4  # earlier weights start so far into the course's steps and pull
_VARIED = 5  # one in so many spells for the usual number of players has other numbers
_AVERAGED = 0.25  # the last part of a course, whose mean weights are kept
_MEMORY = 0.97  # of the running figures
_SPELLS_A_SELF = 50  # between two earlier selves
_LONGEST = 10  # times as many decisions as random play takes


class _Running:
    """A mean and a spread that follow the latest games."""

    def __init__(self, values: Array) -> None:
        self.mean, self.square = float(values.mean()), float(np.square(values).mean())

    def standardised(self, values: Array) -> Array:
        self.mean += (1 - _MEMORY) * (values.mean() - self.mean)
        self.square += (1 - _MEMORY) * (np.square(values).mean() - self.square)
        return (values - self.mean) / math.sqrt(max(self.square - self.mean**2, 0.25))


class PolicyCourse(Course):
    def __init__(self, *given: Any, start: Path | None) -> None:
        """`start` has the weights of an earlier version of the game, to go on from."""
        super().__init__(*given)
        self.start = start

    def run(self, workers: int | None, show: Callable[[Course], None]) -> dict[str, Any]:
        kernels, count = self.game.kernels, worker_count(workers)
        self.learner = learner = PolicyLearner(
            weights.rows_of(self.game.spec), np.random.default_rng(self.seed)
        )
        if self.checkpoint.exists():
            self._resume(learner)
        elif self.start:
            stored = weights.read(self.game.spec, self.start)
            learner.take_over(weights.unpacked(stored["network"]), stored["critic"])
        self._variants = variants_of(self.game, np.random.default_rng(self.seed))
        self._choose = kernels.chooser(MASTER.name).pointer
        arguments = SPELL, function_of(*kernels.chooser_arguments), array_of(kernels.bot), STREAM
        arrays = array_of(DECISION), array_of(Int)
        self._play = kernels.step("self_play", make_self_play(self.game.spec), *arguments, *arrays)
        self._leads: dict[int, _Running] = {}
        self._spreads = dict.fromkeys(self.players, 0.5)
        self._test(learner, 1)  # compiles, before the clock starts
        with ThreadPoolExecutor(count) as pool:
            while self.done < 1:
                self._stretch_on(pool, count, show)
                self._save(learner)
        learner.settle()
        return self._entries(learner) | {"critic": learner.critic()}

    def _stretch_on(
        self, pool: ThreadPoolExecutor, count: int, show: Callable[[Course], None]
    ) -> None:
        """Up to the next checkpoint, or the next point of the curve."""
        started, before = time.monotonic(), self.progress.seconds
        self._goes_on = True
        tasks = [pool.submit(self._work) for _ in range(count)]
        try:
            while self._has_time(before) and not wait(tasks, 0.05, "FIRST_EXCEPTION").done:
                self.progress.seconds = before + time.monotonic() - started
                if self.done > 1 - _AVERAGED:
                    self.learner.remember()
                show(self)
        finally:
            self._goes_on = False
        for task in tasks:
            task.result()
        self._add_to_the_curve(self.learner, show)

    def _work(self) -> None:
        game, learner, progress = self.game, self.learner, self.progress
        bots, state = game.kernels.new_bots([{}, {}], 0), blank(game.spec.state)
        decisions, facts = np.empty(_MOST_DECISIONS, DECISION), np.empty(_MOST_FACTS, Int)
        slopes, spells = learner.new_slopes(), 0
        bots["mind"]["noise"][0] = True
        while not spells or self._goes_on:
            number = progress.rounds = progress.rounds + 1
            for bot in bots[: 1 if spells % _SPELLS_A_SELF else 2]:
                learner.teach(bot["mind"])
            spells, spell = spells + 1, self._spell(number)
            bots["players"] = players = int(spell["players"])
            is_varied = self._variants and players == self.usual and number % _VARIED == 0
            played = self._variants[number // _VARIED % len(self._variants)] if is_varied else game
            try:
                setup, stream = played.setup(players), blank(STREAM)
                self._play(setup, state, spell, self._choose, bots, stream, decisions, facts)
            except InputError:
                if not is_varied:  # the author never promised that other numbers would work
                    raise
                continue
            progress.games += int(spell["games"])
            if count := int(spell["decisions"]):
                self._learn(players, decisions[:count], facts, slopes, number)

    def _spell(self, number: int) -> Record:
        """Half of them are for the usual number of players."""
        spec, spell = self.game.spec, blank(SPELL)
        usual = self.usual
        others = [players for players in self.players if players != usual] or [usual]
        players = usual if number % 2 else others[number // 2 % len(others)]
        length = (spec.usual_decisions or 0) * players // spec.players[0]
        spell.key, spell.players = derive(derive(PRACTICE, self.seed), number), players
        spell.wanted = _SPELL
        spell.longest = min(
            max(_LONGEST * length, 1000), spec.most_decisions(self.game.setup(players)) - 1
        )
        # With secrets, random moves would teach it to draw false conclusions from a rival's play.
        spell.opening = 0 if spec.learning.has_secrets else length
        return spell

    def _learn(
        self, players: int, decisions: Array, facts: Array, slopes: Array, number: int
    ) -> None:
        done = self.done if self.start is None else _TAKEN_OVER + (1 - _TAKEN_OVER) * self.done
        leads = decisions["lead"].astype(float)
        ahead = self._leads.setdefault(players, _Running(leads)).standardised(leads)
        if self.game.plays_for_points(players):
            results = ahead / 2
        else:
            points = _LAST_POINTS + (_FIRST_POINTS - _LAST_POINTS) * (1 - done) ** 2
            results = (1 - points) * (decisions["win"] - 0.5) + points * np.tanh(ahead / 2)
        shared = float((decisions["bounds"][:, 1] - decisions["start"]).mean())
        rate = _RATE / math.sqrt(shared) * (0.02 + 1 - done)
        # The more decisions a player makes, the less each one stands out from the luck.
        each = len(decisions) / (decisions["following"] < 0).sum()
        pull = _FIRST_PULL * (_LAST_PULL / _FIRST_PULL) ** done / math.sqrt(each)
        order, learner = np.random.default_rng(number).permutation(len(decisions)), self.learner
        spread = learner.fit(
            *(learner.table, learner.sizes, slopes, decisions, facts, results.astype(np.float32)),
            *(order, rate, pull, max(self._spreads[players], _LEAST_SPREAD)),
        )
        self._spreads[players] += (1 - _MEMORY) * (spread - self._spreads[players])
