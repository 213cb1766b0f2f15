"""Playing actions out many times, all on the same sampled worlds."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from codex_sim.analysis.rollouts import against_one, standard_error
from codex_sim.analysis.rows import MOST_THREADS, in_threads
from codex_sim.batch.bots import Bot
from codex_sim.engine.game import Game, State
from codex_sim.engine.parts import Reason
from codex_sim.engine.random import STREAM, derive
from codex_sim.engine.records import Array, Int, Record, blank
from codex_sim.engine.scout import THOROUGH
from codex_sim.engine.search import TO_THE_END
from codex_sim.errors import InputError

MOST_ROLLOUTS = 10**9

Sample = Callable[[int], State]  # from a key to a whole position

_FEWEST_BLOCKS, _MOST_BLOCKS = 30, 200
_HASTE = 4  # `master` looks no further than its own move in a rollout, and half a game is left
_UNRATED = 4  # times as many actions are tried where the bot rates none
_LEAST_SHARE, _LEAST_AMOUNT = 0.03, 0.1  # by which a reason differs, to be worth telling
_MOST_REASONS, _CLEAR = 2, 3  # and the standard errors that one must reach
_IN_ALL = Reason("points in all", lambda rows: rows["score"])


@dataclass(frozen=True)
class Outcome:
    """How much of one reason each action led to, in each block."""

    reason: Reason
    is_truth: bool  # and not an amount
    means: Array


@dataclass(frozen=True)
class Trials:
    """Each action's means in each block of worlds. A block shares one sampled position."""

    actions: list[int]
    shares: Array  # of the win
    outcomes: list[Outcome]
    rollouts: int  # of one action

    @property
    def ranked(self) -> list[int]:
        """The actions, best first. The first was also lucky here, so measure it on others."""
        order = np.argsort(-self.shares.mean(axis=0), kind="stable")
        return [self.actions[index] for index in order]

    def against(self, leader: int, comparisons: int = 1) -> pd.DataFrame:
        """A row for each action, by its code."""
        frame = against_one(self.shares, self.actions.index(leader), self.rollouts, comparisons)
        return frame.set_axis(list(map(int, self.actions)))

    def why(self, better: int, other: int, picked_on: "Trials") -> str:
        """What the one action leads to more than the other. Other trials pick what is told."""
        texts = []
        for index in picked_on._clearest(better, other):
            outcome = self.outcomes[index]
            mine, theirs = (means.mean() for means in self._of(outcome, better, other))
            if mine <= theirs:
                continue
            if outcome.is_truth:
                texts.append(f"{outcome.reason.words} in {mine:.0%} of games, not {theirs:.0%}")
            else:
                texts.append(f"{mine - theirs:.1f} more {outcome.reason.words}")
        return "; ".join(texts)

    def _clearest(self, better: int, other: int) -> list[int]:
        found = []
        for index, outcome in enumerate(self.outcomes):
            mine, theirs = self._of(outcome, better, other)
            gaps = mine - theirs
            clarity = gaps.mean() / standard_error(gaps, self.rollouts)
            least = _LEAST_SHARE if outcome.is_truth else _LEAST_AMOUNT
            if clarity >= _CLEAR and gaps.mean() >= least:
                found.append((outcome.reason is _IN_ALL, -clarity, index))
        return [index for *_, index in sorted(found)[:_MOST_REASONS]]

    def _of(self, outcome: Outcome, *actions: int) -> list[Array]:
        return [outcome.means[:, self.actions.index(action)] for action in actions]


class Rollouts:
    """Plays actions out with one bot in every seat."""

    def __init__(self, game: Game, players: int, bot: Bot) -> None:
        self.bot, self._kernels = bot, game.kernels
        self._appraise = self._kernels.appraise(bot.kind.has_network)
        settings = {**bot.settings, "horizon": TO_THE_END}
        self._bots = game.kernels.new_bots([settings] * (MOST_THREADS + 2), players)  # one to spare
        self._lister = game.kernels.new_bots([bot.settings], players)[0]
        if game.spec.learning.scouts:
            self._lister["scouting"]["effort"] = THOROUGH
        self._microseconds = bot.microseconds(game.spec, 1) * players

    def count_in(self, seconds: float) -> int:
        """Roughly, on a laptop."""
        haste = _HASTE if self.bot.kind.has_network else 1
        return max(1, int(seconds * 1e6 / self._microseconds * haste))

    def shortlist(self, state: State, most: int) -> list[int]:
        """The bot's own choice, and then the actions that it rates best or else any others."""
        bot, choose = self._lister, self.bot.chooser(state.game).call
        actions, mind = [], bot["mind"]
        for is_hasty in (False, True):  # the second leaves its ratings behind
            mind["is_hasty"] = is_hasty
            actions.append(int(choose(state.setup, state.record, bot, blank(STREAM))))
        if self.bot.kind.has_network:
            actions += mind["offers"][np.argsort(-mind["merits"][: mind["offer_count"]])].tolist()
        else:
            actions += np.random.default_rng(0).permutation(state.legal_codes()).tolist()
            most *= _UNRATED
        return list(dict.fromkeys(actions))[:most]

    def try_out(self, sample: Sample, actions: Sequence[int], rollouts: float, key: int) -> Trials:
        each = max(int(rollouts) // len(actions), _FEWEST_BLOCKS)
        blocks, first = min(each, _MOST_BLOCKS), sample(0)
        worlds, codes, bots = each // blocks, np.array(actions, Int), itertools.cycle(self._bots)
        own, row_type = self._kernels.spec.output.reasons, self._kernels.rows["players"]
        reasons = [*(own(first, first.player) if own else ()), _IN_ALL]

        def play(job: tuple[int, State, Record]) -> list[Array]:
            block_key, state, bot = job
            if state is not first and not set(actions) <= set(state.legal_codes()):
                raise InputError(
                    "The legal actions depend on what the position leaves out. Say more."
                )
            rows = np.zeros((worlds, len(codes)), row_type)
            self._appraise(state.setup, state.record, bot, block_key, codes, rows)
            return [
                rows["win"].mean(axis=0),
                *(reason.value(rows).mean(axis=0) for reason in reasons),
            ]

        keys = (derive(key, block) for block in range(blocks))
        means = np.array(list(in_threads(play, ((k, sample(k), next(bots)) for k in keys))))
        outcomes = [
            Outcome(reason, reason.value(np.zeros((1, 1), row_type)).dtype == bool, means[:, at])
            for at, reason in enumerate(reasons, 1)
        ]
        return Trials(list(actions), means[:, 0], outcomes, blocks * worlds)
