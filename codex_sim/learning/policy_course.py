"""Training a policy: each thread plays a spell of games, and learns from it."""

import math
import time
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np

from codex_sim.batch.bots import Bot, as_bot
from codex_sim.batch.plan import Plan
from codex_sim.batch.samples import results, sides_of
from codex_sim.batch.threads import worker_count
from codex_sim.engine import weights
from codex_sim.engine.bots import RANDOM
from codex_sim.engine.game import Game
from codex_sim.engine.policy import REACH, UNMIXED_REACH
from codex_sim.engine.random import STREAM, derive
from codex_sim.engine.records import Array, Int, Record, blank
from codex_sim.engine.taking import TAKING
from codex_sim.jit import array_of, function_of
from codex_sim.learning.course import PRACTICE, Brief, Course, Show
from codex_sim.learning.families import families_of
from codex_sim.learning.fields import find_fields
from codex_sim.learning.gradients import PolicyLearner
from codex_sim.learning.self_play import DECISION, SPELL, make_self_play
from codex_sim.learning.terms import TERMS, Practice
from codex_sim.learning.variants import variants_of
from codex_sim.vetting.samples import random_states

_SPELL, _MOST_DECISIONS, _MOST_FACTS = 4096, 1 << 14, 1 << 22
_RATE = 12e-3  # over the root of the number of facts in a position, whose steps add up
_FEW_FACTS = 100  # with fewer, larger steps would only add noise
_FIRST_PULL, _LAST_PULL = 0.25, 0.06  # towards trying every option, against a usual surprise
_LEAST_SPREAD = 0.1  # of a surprise: where all games end alike, there is nothing to magnify
_FIRST_POINTS, _LAST_POINTS = 0.5, 0.03  # their part of a result beside the win, being less noisy
# A bot that mixes would else pick nearly at random once it is far ahead, and let the lead go.
_LAST_POINTS_IF_MIXING = 0.12
_RIPEST = 0.6  # that earlier weights count as, so that they can still change
_SETTLED_BEFORE_AN_EDIT = 5  # the seconds that they then count as: it may need a new strategy
_VARIED = 5  # one in so many spells for the usual number of players has other numbers
_AVERAGED = 0.25  # the last part of a course, whose mean weights are kept
_MEMORY = 0.97  # of the running figures
_SPELLS_A_SELF = 50  # between two earlier selves
_AGAINST_EARLIER = 8  # one game in so many
_WARMING_UP = 0.3  # of a course against a rival: a beginner learns little from losing every game
_SAMPLED_GAMES = 20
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
    def __init__(self, game: Game, brief: Brief, rival: Bot | None = None) -> None:
        """With a `rival` it learns only to beat that bot, which takes all the other sides."""
        super().__init__(game, brief)
        self._rival, self._shares_a_score, self._has_secrets = rival, False, False

    def run(self, workers: int | None, show: Show) -> dict[str, Any]:
        kernels, count, start = self.game.kernels, worker_count(workers), self.brief.start
        fields, generator = self._survey(), np.random.default_rng(self.seed)
        is_together = self._shares_a_score or all(map(self.game.is_one_team, self.players))
        self._mixes = mixes = self._has_secrets and not is_together and not self._rival
        self.learner = learner = PolicyLearner(fields, REACH if mixes else UNMIXED_REACH, generator)
        if start:
            learner.take_over(weights.unpacked(start["network"]), start["critic"])
        self._resume(learner)
        self._variants = [] if self._rival else variants_of(self.game, generator)
        families, self._taking = ([], blank(TAKING)) if self._rival else families_of(self.game)
        self._practice = Practice(families, self.brief.on_terms)
        own = kernels.master(is_policy=True)
        self._choosers = (
            own.pointer,
            (self._rival.chooser(self.game) if self._rival else own).pointer,
        )
        choosers = function_of(*kernels.chooser_arguments, count=len(self._choosers))
        arguments = (
            SPELL,
            choosers,
            array_of(kernels.bot),
            STREAM,
            array_of(DECISION),
            array_of(Int),
            array_of(TERMS),
            array_of(Int, 2),
        )
        self._play = kernels.step("self_play", make_self_play(self.game.spec), *arguments)
        self._leads: dict[int, _Running] = {}
        self._spreads = dict.fromkeys(self.players, 0.5)
        self._test(weights.packed(learner.arrays()), 1)  # compiles, before the clock starts
        with ThreadPoolExecutor(count) as pool:
            while self.done < 1:
                self._stretch_on(pool, count, show)
                self._save(learner)
        learner.settle()
        return self._entries(learner) | {"critic": learner.critic()}

    def _survey(self) -> bytes:
        """Find by random games what a rulebook would say. Gives the fields that it reads."""
        game, spec, fewest = self.game, self.game.spec, self.players[0]
        self._length, self._has_secrets = spec.usual_decisions or 0, bool(spec.learning.has_secrets)
        if spec.contest:
            return b""
        self._length = sum(1 for _ in random_states(game, fewest, _SAMPLED_GAMES)) // _SAMPLED_GAMES
        plan = Plan.of(game, (as_bot(spec, RANDOM.name),) * fewest, self.seed)
        found = results(plan, 10 * _SAMPLED_GAMES, workers=1)
        is_level = not np.ptp(found["score"], axis=1).any() and not np.ptp(found["win"])
        self._shares_a_score = is_level and bool(np.ptp(found["score"]))
        if spec.learning.describe:
            return b""
        fields = find_fields(game, self.players)
        self._has_secrets = bool(fields["has_secrets"])
        return bytes(fields.tobytes())

    def _stretch_on(self, pool: ThreadPoolExecutor, count: int, show: Show) -> None:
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
        own = game.spec.learning.settings
        bots = game.kernels.new_bots([own, self._rival.settings if self._rival else own], 0)
        state = blank(game.spec.state)
        decisions, facts = np.empty(_MOST_DECISIONS, DECISION), np.empty(_MOST_FACTS, Int)
        slopes, spells = learner.new_slopes(), 0
        bots["mind"]["noise"][0], bots["mind"]["policy"]["taking"] = True, self._taking
        while not spells or self._goes_on:
            number = progress.rounds = progress.rounds + 1
            for bot in bots[: 1 if self._rival or spells % _SPELLS_A_SELF else 2]:
                learner.teach(bot["mind"])
            spells, spell = spells + 1, self._spell(number)
            bots["players"] = players = int(spell["players"])
            is_varied = self._variants and players == self.usual and number % _VARIED == 0
            played = self._variants[number // _VARIED % len(self._variants)] if is_varied else game
            terms = self._practice.draw(int(spell["key"]), players, self._length)
            try:
                given = played.setup(players), state, spell, self._choosers, bots, blank(STREAM)
                self._play(*given, decisions, facts, *terms)
            except Exception:
                if not is_varied:  # the author never promised that other numbers would work
                    raise
                continue
            self._practice.learn(*terms)
            progress.games += int(spell["games"])
            if count := int(spell["decisions"]):
                self._learn(players, decisions[:count], facts, slopes, number)

    def _spell(self, number: int) -> Record:
        """Half of them are for the usual number of players."""
        spec, spell = self.game.spec, blank(SPELL)
        usual = self.usual
        others = [players for players in self.players if players != usual] or [usual]
        players = usual if number % 2 else others[number // 2 % len(others)]
        length = self._length * players // self.players[0]
        spell.key, spell.players = derive(derive(PRACTICE, self.seed), number), players
        spell.wanted = _SPELL
        most = spec.most_decisions(self.game.setup(players)) - bool(spec.contest)
        spell.longest = min(max(_LONGEST * length, 1000), most)
        seat_sets = [1 << seat for seat in range(players)] if players > 1 else [0]
        if self._rival:
            sides = np.array(sides_of(self.game, players))
            seat_sets = [int((sides != side) @ (1 << np.arange(players))) for side in set(sides)]
        spell.seat_sets[: len(seat_sets)], spell.set_count = seat_sets, len(seat_sets)
        spell.rivalled = _AGAINST_EARLIER
        if self._rival and (self.brief.start or self.done > _WARMING_UP):
            spell.rivalled = 1
        # With secrets, random moves would teach it to draw false conclusions from a rival's play.
        spell.opening = 0 if self._has_secrets else length
        return spell

    @property
    def _ripeness(self) -> float:
        """From 0 to 1. A short course after a long one must not shake up what that has settled."""
        before, length = self.progress.seconds_before, 60 * (self.brief.minutes or 0)
        trained_on = self.brief.start["trained_on"] if self.brief.start else self.origin
        if trained_on["rules_and_cards"] != self.origin["rules_and_cards"]:
            before = min(before, _SETTLED_BEFORE_AN_EDIT)
        first = min(before / (before + length), _RIPEST) if before else 0
        return first + (1 - first) * self.done

    def _learn(
        self, players: int, decisions: Array, facts: Array, slopes: Array, number: int
    ) -> None:
        done = self._ripeness
        leads = decisions["score" if self._shares_a_score else "lead"].astype(float)
        ahead = self._leads.setdefault(players, _Running(leads)).standardised(leads)
        if self._shares_a_score or self.game.plays_for_points(players):
            aims = ahead / 2
        else:
            last = _LAST_POINTS_IF_MIXING if self._mixes else _LAST_POINTS
            points = last + (_FIRST_POINTS - last) * (1 - done) ** 2
            aims = (1 - points) * (decisions["win"] - 0.5) + points * np.arcsinh(ahead) / 2
        shared = float((decisions["bounds"][:, 1] - decisions["start"]).mean())
        rate = _RATE / math.sqrt(max(shared, _FEW_FACTS)) * (0.02 + 1 - done)
        # The more decisions a player makes, the less each one stands out from the luck.
        each = len(decisions) / (decisions["following"] < 0).sum()
        pull = _FIRST_PULL * (_LAST_PULL / _FIRST_PULL) ** done / math.sqrt(each)
        order, learner = np.random.default_rng(number).permutation(len(decisions)), self.learner
        spread = learner.fit(
            *(learner.table, learner.sizes, slopes, decisions, facts, aims.astype(np.float32)),
            *(order, rate, pull, max(self._spreads[players], _LEAST_SPREAD)),
        )
        self._spreads[players] += (1 - _MEMORY) * (spread - self._spreads[players])
