"""Which action is best here? Each is played out many times, on the same sampled worlds."""

import itertools
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from codex_sim.analysis.intervals import LEVEL, t_quantile, wilson
from codex_sim.analysis.rows import MOST_THREADS, in_threads
from codex_sim.batch.bots import as_bot, strongest_bot
from codex_sim.engine.game import Game, State
from codex_sim.engine.parts import Reason
from codex_sim.engine.random import LARGEST_SEED, STREAM, derive
from codex_sim.engine.records import Array, Int, blank
from codex_sim.engine.search import TO_THE_END
from codex_sim.engine.weights import MASTER
from codex_sim.errors import InputError, unknown, whole_number

BEST, CLOSE, WORSE = "best", "too close to call", "worse"

_SECONDS = 10
_MOST_ROLLOUTS = 10**9
_FEWEST_BLOCKS, _MOST_BLOCKS = 30, 200
_FEWEST_FINALISTS = 6
_SCREENING_SHARE = 0.4
_HASTE = 4  # `master` looks no further than its own move in a rollout, and half a game is left
_UNRATED = 4  # times as many actions are tried where the bot rates none
_LEAST_SHARE, _LEAST_AMOUNT = 0.03, 0.1  # by which a reason differs, to be worth telling
_MOST_REASONS, _CLEAR = 2, 3  # and the standard errors that one must reach
_IN_ALL = Reason("points in all", lambda rows: rows["score"])


class InventedBoard(UserWarning):
    """Advice rests on rivals' boards that were made up."""


@dataclass(frozen=True)
class Trials:
    """Each action's means in each block of worlds. A block shares one sampled position."""

    shares: Array  # of the win
    reasons: list[tuple[Reason, bool, Array]]  # with whether each is true or false
    rollouts: int  # of one action

    def compared(self, leader: int, tested: int) -> pd.DataFrame:
        shares, blocks = self.shares, len(self.shares)
        gaps = shares - shares[:, [leader]]
        mean, gap = shares.mean(axis=0), gaps.mean(axis=0)
        error, gap_error = (each.std(axis=0, ddof=1) / blocks**0.5 for each in (shares, gaps))
        with np.errstate(divide="ignore", invalid="ignore"):
            low, high = wilson(mean, error**2, np.full(len(mean), blocks))
        # A difference that never varied may still vary more rarely than once in these rollouts.
        gap_error = np.maximum(gap_error, 1 / self.rollouts) * (np.arange(len(gap)) != leader)
        reach, strict = t_quantile(blocks), t_quantile(blocks, 1 - (1 - LEVEL) / max(tested - 1, 1))
        return pd.DataFrame(
            {
                "metric": "win",
                "estimate": mean,
                "low": low,
                "high": high,
                "n": self.rollouts,
                "gap": gap,
                "gap_low": gap - reach * gap_error,
                "gap_high": gap + reach * gap_error,
                "verdict": np.where(gap + strict * gap_error < 0, WORSE, CLOSE),
                "why": [self.why(leader, other) for other in range(len(gap))],
            }
        )

    def why(self, better: int, other: int) -> str:
        """What the one action clearly leads to more than the other."""
        found = []
        for reason, is_truth, means in self.reasons:
            gaps = means[:, better] - means[:, other]
            clarity = gaps.mean() / max(gaps.std(ddof=1) / len(gaps) ** 0.5, 1 / self.rollouts)
            mine, theirs = means[:, better].mean(), means[:, other].mean()
            text = (
                f"{reason.words} in {mine:.0%} of games, not {theirs:.0%}"
                if is_truth
                else f"{mine - theirs:.1f} more {reason.words}"
            )
            if clarity >= _CLEAR and mine - theirs >= (_LEAST_SHARE if is_truth else _LEAST_AMOUNT):
                found.append((reason is _IN_ALL, -clarity, text))
        return "; ".join(text for *_, text in sorted(found)[:_MOST_REASONS])


class Adviser:
    """Plays actions out with one bot in every seat."""

    def __init__(self, game: Game, players: int, bot: Any = None) -> None:
        spec, self.kernels = game.spec, game.kernels
        self.bot = as_bot(spec, bot or strongest_bot(spec))
        if self.bot.kind not in (MASTER, spec.default_bot):
            raise unknown("bot to advise with", self.bot.label, [MASTER, spec.default_bot])
        self._appraise = self.kernels.appraise(self.bot.kind == MASTER)
        settings = {**self.bot.settings, "horizon": TO_THE_END}
        self._bots = self.kernels.new_bots([settings] * (MOST_THREADS + 2), players)  # one to spare
        self._microseconds = self.bot.microseconds(spec, 1) * players

    def rollouts_in(self, seconds: float) -> int:
        """Roughly, on a laptop."""
        return max(
            1, int(seconds * 1e6 / self._microseconds * (_HASTE if self.bot.kind == MASTER else 1))
        )

    def shortlist(self, state: State, most: int) -> list[int]:
        """The bot's own choice, and then the actions that it rates best or else any others."""
        bot, choose = self._bots[0], self.bot.chooser(state.game).call
        actions, mind = [], bot["mind"]
        for is_hasty in (False, True):  # the second leaves its ratings behind
            mind["is_hasty"] = is_hasty
            actions.append(int(choose(state.setup, state.record, bot, blank(STREAM))))
        if self.bot.kind == MASTER:
            actions += mind["offers"][np.argsort(-mind["merits"][: mind["offer_count"]])].tolist()
        else:
            actions += np.random.default_rng(0).permutation(state.legal_codes()).tolist()
            most *= _UNRATED
        return list(dict.fromkeys(actions))[:most]

    def try_out(
        self, sample: Callable[[int], State], actions: Sequence[int], rollouts: int, key: int
    ) -> Trials:
        each = max(rollouts // len(actions), _FEWEST_BLOCKS)
        blocks, first = min(each, _MOST_BLOCKS), sample(0)
        worlds, codes, bots = each // blocks, np.array(actions, Int), itertools.cycle(self._bots)
        own = self.kernels.spec.output.reasons
        reasons = [*(own(first, first.player) if own else ()), _IN_ALL]
        shape = worlds, len(codes)

        def play(job: tuple[int, State, Any]) -> list[Array]:
            block_key, state, bot = job
            if state is not first and not set(actions) <= set(state.legal_codes()):
                raise InputError(
                    "The legal actions depend on what the position leaves out. Say more."
                )
            rows = np.zeros(shape, self.kernels.rows["players"])
            self._appraise(state.setup, state.record, bot, block_key, codes, rows)
            return [
                rows["win"].mean(axis=0),
                *(reason.value(rows).mean(axis=0) for reason in reasons),
            ]

        keys = (derive(key, block) for block in range(blocks))
        means = np.array(list(in_threads(play, ((k, sample(k), next(bots)) for k in keys))))
        kinds = (
            reason.value(np.zeros((1, 1), self.kernels.rows["players"])).dtype == bool
            for reason in reasons
        )
        found = list(zip(reasons, kinds, means.swapaxes(0, 1)[1:], strict=True))
        return Trials(means[:, 0], found, blocks * worlds)

    def rank(
        self, sample: Callable[[int], State], actions: Sequence[int], rollouts: int, seed: int
    ) -> pd.DataFrame:
        """The finalists are measured again on fresh worlds, so that being picked flatters none."""
        finalists, screened, tested = np.arange(len(actions)), None, len(actions)
        if tested > _FEWEST_FINALISTS:
            screened = self.try_out(
                sample, actions, int(rollouts * _SCREENING_SHARE), derive(seed, 0)
            )
            ranked = np.argsort(-screened.shares.mean(axis=0), kind="stable")
            is_close = screened.compared(ranked[0], tested)["verdict"] == CLOSE
            finalists = np.union1d(ranked[:_FEWEST_FINALISTS], np.flatnonzero(is_close))
            rollouts -= int(rollouts * _SCREENING_SHARE)
        trials = self.try_out(
            sample, [actions[int(i)] for i in finalists], rollouts, derive(seed, 1)
        )
        leader = int(trials.shares.mean(axis=0).argmax())
        frame = trials.compared(leader, tested).set_index(finalists)
        frame = frame.sort_values("estimate", ascending=False, kind="stable")
        if screened:
            rest = screened.compared(finalists[leader], tested).drop(finalists)
            rest = rest.sort_values("estimate", ascending=False, kind="stable")
            frame = pd.concat([frame, rest.assign(verdict=WORSE)])
        is_clear = (frame["verdict"].iloc[1:] == WORSE).all()
        frame.loc[frame.index[0], "verdict"] = BEST if is_clear else CLOSE
        frame.insert(0, "action", pd.Series([actions[i] for i in frame.index], frame.index, object))
        return frame.reset_index(drop=True)


def advise(
    position: Any, rollouts: Any = None, seed: int | str = 0, bot: Any = None
) -> pd.DataFrame:
    """The legal actions, best first, by the deciding player's win share. It never peeks.

    `position` is a state of any game, or a `codex.Position`. `gap` is the paired difference from
    the first action, and `why` says what that one leads to instead. `rollouts` counts the games
    played out, by default ten seconds' worth. `bot` plays them: by default `master`, if trained.
    """
    seed = whole_number("The seed", seed, 0, LARGEST_SEED)
    if rollouts is not None:
        rollouts = whole_number("The number of rollouts", rollouts, 1, _MOST_ROLLOUTS)
    sample = (lambda _seed: position) if isinstance(position, State) else position.sample
    state = sample(0)
    if state.is_over:
        raise InputError("The game is over, so there is nothing to advise on.")
    if caveat := getattr(position, "caveat", ""):
        warnings.warn(caveat, InventedBoard, stacklevel=2)
    adviser = Adviser(state.game, state.players, bot)
    frame = adviser.rank(
        sample, state.legal_actions(), rollouts or adviser.rollouts_in(_SECONDS), seed
    )
    frame.attrs["caveat"] = caveat
    return frame
