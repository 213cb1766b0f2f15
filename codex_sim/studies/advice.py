"""Which action is best here? Some rollouts put the actions in order, and others measure them."""

import math
import warnings
from typing import Any

import pandas as pd

from codex_sim.analysis.verdicts import NOT_JUDGED
from codex_sim.engine.game import Action, State
from codex_sim.engine.random import LARGEST_SEED, derive
from codex_sim.errors import InputError, whole_number
from codex_sim.studies.judge import Judge
from codex_sim.studies.solving import PERFECT_PLAY, TOO_LARGE, Solver, TooLarge
from codex_sim.studies.trials import MOST_ROLLOUTS, Rollouts, Sample

BEST, CLOSE, WORSE = "best", "too close to call", "worse"

_SECONDS = 10
_FEWEST_FINALISTS = 6
# Shares of the rollouts, where there are too many actions for all to be finalists.
_SCREENING_SHARE, _DROPPED_SHARE = 0.25, 0.15
_ORDERING_SHARE = 0.45  # of the finalists' rollouts
_CAUTION = 10  # in dropping and reordering, so that these add little to the final test's errors
_COLUMNS = ["estimate", "low", "high", "n", "gap", "gap_low", "gap_high", "verdict", "why", "judge"]


class InventedBoard(UserWarning):
    """Advice rests on rivals' boards that were made up."""


def advise(
    position: Any, rollouts: Any = None, seed: int | str = 0, bot: Any = None
) -> pd.DataFrame:
    """The legal actions, best first, by the deciding player's win share. It never peeks.

    `position` is a state of any game, or a `codex.Position`. `gap` is the paired difference from
    the first action, and `why` says what that one leads to instead. `rollouts` counts the games
    played out, by default ten seconds' worth. `bot` plays them: by default `master`, which first
    trains for a minute if the game has none.
    """
    seed = whole_number("The seed", seed, 0, LARGEST_SEED)
    if rollouts is not None:
        rollouts = whole_number("The number of rollouts", rollouts, 1, MOST_ROLLOUTS)
    return advice_on(position, Judge(position.game, bot), _SECONDS, rollouts, seed)


def advice_on(
    position: Any,
    judge: Judge,
    seconds: float,
    rollouts: int | None = None,
    seed: int = 0,
    most_actions: int | None = None,
) -> pd.DataFrame:
    """`advise`, with checked arguments. With `most_actions`, it tries the bot's favourites only."""
    if questions := getattr(position, "questions", []):
        raise InputError("\n".join(questions))
    sample = (lambda _key: position) if isinstance(position, State) else position.sample
    state = sample(0)
    if state.is_over:
        raise InputError("The game is over, so there is nothing to advise on.")
    if caveat := getattr(position, "caveat", ""):
        warnings.warn(caveat, InventedBoard, stacklevel=3)

    try:
        # One sample of an account is not the position, so only a true state is solved.
        solved = Solver().shares(state) if state is position else None
        doubt = "" if solved else judge.doubt(state.players)
    except TooLarge:
        solved, doubt = None, TOO_LARGE
    if solved:
        frame = _exact(solved)
    elif doubt:
        frame = _not_judged(state.legal_codes(), doubt)
    else:
        player = Rollouts(state.game, state.players, judge.bot)
        actions = player.shortlist(state, most_actions) if most_actions else state.legal_codes()
        frame = _played_out(player, sample, actions, rollouts or player.count_in(seconds), seed)

    named = [Action(code, state.game.spec.describe(state, code)) for code in frame.index]
    frame = frame[_COLUMNS].reset_index(drop=True)
    frame.insert(0, "metric", "win")
    frame.insert(0, "action", pd.Series(named, dtype=object))
    frame.attrs["caveat"] = caveat
    return frame


def _exact(shares: dict[int, float]) -> pd.DataFrame:
    share = pd.Series(shares).round(9).sort_values(ascending=False, kind="stable")
    gap = share - share.max()
    verdicts = [WORSE if behind else BEST for behind in gap]
    figures = dict.fromkeys(("estimate", "low", "high"), share)
    figures |= dict.fromkeys(("gap", "gap_low", "gap_high"), gap)
    return pd.DataFrame(figures).assign(n=0, verdict=verdicts, why="", judge=PERFECT_PLAY)


def _not_judged(actions: list[int], why: str) -> pd.DataFrame:
    blanks = pd.DataFrame(math.nan, index=actions, columns=_COLUMNS)
    return blanks.assign(n=0, verdict=NOT_JUDGED, why=why, judge="")


def _played_out(
    player: Rollouts, sample: Sample, actions: list[int], rollouts: int, seed: int
) -> pd.DataFrame:
    """Whatever comes first on some worlds was also lucky there, so all figures are from others."""
    finalists, dropped, budget = actions, [], float(rollouts)
    if len(actions) > _FEWEST_FINALISTS:
        screened = player.try_out(sample, actions, rollouts * _SCREENING_SHARE, derive(seed, 0))
        ranked = screened.ranked
        is_worse = screened.against(ranked[0], _pairs(actions))["is_worse"]
        dropped = [action for action in ranked[_FEWEST_FINALISTS:] if is_worse[action]]
        finalists = [action for action in ranked if action not in dropped]
        budget -= rollouts * (_SCREENING_SHARE + (_DROPPED_SHARE if dropped else 0))

    ordered = player.try_out(sample, finalists, budget * _ORDERING_SHARE, derive(seed, 1))
    order = ordered.ranked
    measured = player.try_out(sample, order, budget * (1 - _ORDERING_SHARE), derive(seed, 2))
    if measured.against(order[0], _pairs(order))["is_better"].any():  # the order was surely wrong
        order = measured.ranked
    first = order[0]
    frame = measured.against(first, len(order) - 1).loc[order]
    frame["verdict"] = [WORSE if is_behind else CLOSE for is_behind in frame["is_worse"]]
    frame["why"] = [measured.why(first, action, ordered) for action in order]
    if frame["is_worse"].iloc[1:].all():
        frame.loc[first, "verdict"] = BEST

    if dropped:
        rest = player.try_out(sample, [first, *dropped], rollouts * _DROPPED_SHARE, derive(seed, 3))
        reasons = [rest.why(first, action, screened) for action in dropped]
        behind = rest.against(first).loc[dropped].assign(verdict=WORSE, why=reasons)
        frame = pd.concat([frame, behind])
    return frame.assign(judge=player.bot.label)


def _pairs(actions: list[int]) -> int:
    """The comparisons to allow for, where the same rollouts choose the two that are compared."""
    return math.comb(len(actions), 2) * _CAUTION
