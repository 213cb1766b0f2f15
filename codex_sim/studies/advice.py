"""Which action is best here? Each is played out many times, on the same sampled worlds."""

import itertools
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from codex_sim.analysis.intervals import LEVEL, t_quantile, wilson
from codex_sim.analysis.rows import MOST_THREADS, in_threads
from codex_sim.batch.bots import as_bot
from codex_sim.engine.game import State
from codex_sim.engine.random import LARGEST_SEED, derive
from codex_sim.engine.records import Array, Int
from codex_sim.errors import InputError, whole_number

BEST, CLOSE, WORSE = "best", "too close to call", "worse"

_BUDGET_MICROSECONDS = 10_000_000
_MOST_ROLLOUTS = 10**9
_FEWEST_BLOCKS, _MOST_BLOCKS = 30, 400
_FEWEST_FINALISTS = 6
_SCREENING_SHARE = 0.4


class InventedBoard(UserWarning):
    """Advice rests on rivals' boards that were made up."""


def advise(position: Any, rollouts: Any = None, seed: int | str = 0) -> pd.DataFrame:
    """The legal actions, best first, by the deciding player's win share. It never peeks.

    `position` is a state of any game, or a `codex.Position`. `gap` is the paired difference from
    the first action. `rollouts` counts the games played out; by default, ten seconds' worth.
    """
    seed = whole_number("The seed", seed, 0, LARGEST_SEED)
    sample = (lambda _seed: position) if isinstance(position, State) else position.sample
    state = sample(0)
    if state.is_over:
        raise InputError("The game is over, so there is nothing to advise on.")
    actions = state.legal_actions()
    if caveat := getattr(position, "caveat", ""):
        warnings.warn(caveat, InventedBoard, stacklevel=2)
    if rollouts is None:
        bot = as_bot(state.game.spec, state.game.spec.default_bot)
        rollouts = _BUDGET_MICROSECONDS // (bot.microseconds(state.game.spec, 1) * state.players)
    rollouts = whole_number("The number of rollouts", rollouts, 1, _MOST_ROLLOUTS)

    # The finalists are measured again on fresh worlds, so that being picked does not flatter them.
    finalists, screened = np.arange(len(actions)), None
    if len(actions) > _FEWEST_FINALISTS:
        screened = _try_out(sample, actions, int(rollouts * _SCREENING_SHARE), derive(seed, 0))
        finalists = _finalists(*screened)
        rollouts -= int(rollouts * _SCREENING_SHARE)
    shares, count = _try_out(sample, [actions[i] for i in finalists], rollouts, derive(seed, 1))
    leader = int(shares.mean(axis=0).argmax())
    frame = _compared(shares, leader, count, len(actions)).set_index(finalists)
    frame = frame.sort_values("estimate", ascending=False, kind="stable")
    if screened:
        rest = _compared(screened[0], finalists[leader], screened[1], len(actions)).drop(finalists)
        rest = rest.sort_values("estimate", ascending=False, kind="stable")
        frame = pd.concat([frame, rest.assign(verdict=WORSE)])
    is_clear = (frame["verdict"].iloc[1:] == WORSE).all()
    frame.loc[frame.index[0], "verdict"] = BEST if is_clear else CLOSE
    frame.insert(0, "action", pd.Series([actions[i] for i in frame.index], frame.index, object))
    frame.attrs["caveat"] = caveat
    return frame.reset_index(drop=True)


def _finalists(shares: Array, rollouts: int) -> Array:
    """The best few actions, and any other that is not yet shown to be worse than the leader."""
    ranked = np.argsort(-shares.mean(axis=0), kind="stable")
    is_close = _compared(shares, ranked[0], rollouts, len(ranked))["verdict"] == CLOSE
    return np.union1d(ranked[:_FEWEST_FINALISTS], np.flatnonzero(is_close))


def _try_out(
    sample: Callable[[int], State], actions: Sequence[int], rollouts: int, key: int
) -> tuple[Array, int]:
    """Each action's mean win share in each block of worlds, and its number of rollouts.

    A block shares one sampled position, so the block is the unit that intervals count.
    """
    each = max(rollouts // len(actions), _FEWEST_BLOCKS)
    blocks = min(each, _MOST_BLOCKS)
    worlds, codes = each // blocks, np.array(actions, Int)
    first = sample(0)
    kernels, spec = first.game.kernels, first.game.spec
    settings = as_bot(spec, spec.default_bot).settings
    # One more than can be in use at a time.
    bots = itertools.cycle(kernels.new_bots([settings] * (MOST_THREADS + 2), first.players))
    appraise = kernels.appraise

    def play(job: tuple[int, State, Any]) -> Array:
        block_key, state, bot = job
        if not set(actions) <= set(state.legal_codes()):
            raise InputError("The legal actions depend on what the position leaves out. Say more.")
        shares = np.empty((worlds, len(codes)))
        appraise(state.setup, state.record, bot, block_key, codes, shares)
        return shares.mean(axis=0)

    keys = (derive(key, block) for block in range(blocks))
    jobs = ((block_key, sample(block_key), next(bots)) for block_key in keys)
    return np.array(list(in_threads(play, jobs))), blocks * worlds


def _compared(shares: Array, leader: int, rollouts: int, tested: int) -> pd.DataFrame:
    blocks, gaps = len(shares), shares - shares[:, [leader]]
    mean, gap = shares.mean(axis=0), gaps.mean(axis=0)
    error, gap_error = (each.std(axis=0, ddof=1) / blocks**0.5 for each in (shares, gaps))
    with np.errstate(divide="ignore", invalid="ignore"):
        low, high = wilson(mean, error**2, np.full(len(mean), blocks))
    # A difference that never varied may still vary more rarely than once in these rollouts.
    gap_error = np.where(np.arange(len(gap)) == leader, 0, np.maximum(gap_error, 1 / rollouts))
    reach, strict = t_quantile(blocks), t_quantile(blocks, 1 - (1 - LEVEL) / max(tested - 1, 1))
    return pd.DataFrame(
        {
            "metric": "win",
            "estimate": mean,
            "low": low,
            "high": high,
            "n": rollouts,
            "gap": gap,
            "gap_low": gap - reach * gap_error,
            "gap_high": gap + reach * gap_error,
            "verdict": np.where(gap + strict * gap_error < 0, WORSE, CLOSE),
        }
    )
