"""From estimates to verdicts that allow for how many things were tested."""

import math
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from codex_sim.analysis.intervals import LEVEL, t_quantile, with_sure_ends
from codex_sim.errors import InputError

STRONG, WEAK, LEVELLED, UNSETTLED = "strong", "weak", "level", "too few games"
BORDERLINE = "borderline"
NOT_JUDGED = "not judged"  # no number of these games would do; the column `why` says what would
UNDECIDED = (UNSETTLED, BORDERLINE, NOT_JUDGED)
HIGHER, LOWER = "higher", "lower"  # in place of strong and weak, for a difference
HOLDS, DEPENDS, UNCONFIRMED = "holds at both skill levels", "depends on skill", "unconfirmed"

THRESHOLD = 0.02  # the difference in win share that matters, unless the user sets another
FEWEST_GAMES = 100  # below this, a spread is too poorly known to judge by
_TO_SPARE = 1.1
_EARLY = 1.3


class Outcome(StrEnum):
    """What the verdicts on a whole topic come to, the gravest first."""

    UNEVEN = "uneven"
    NOT_JUDGED = "not judged"
    UNSETTLED = "unsettled"
    BORDERLINE = "borderline"
    MOSTLY_LEVEL = "mostly level"  # and a few have no verdict
    LEVEL = "level"


def judge(estimates: pd.DataFrame, fair: Any, threshold: Any = THRESHOLD) -> pd.DataFrame:
    """The estimates of one metric with a `verdict` on each, against the value `fair`.

    Each interval is first widened so that all hold together 95% of the time (Bonferroni).
    "strong" or "weak": all of it lies at least `threshold` from `fair`.
    "level": it lies within `threshold` of `fair`. "borderline": it reaches across that line and is
    narrower than `threshold`, widened or not. Otherwise "too few games".
    """
    games, sure = estimates["n"].to_numpy(), with_sure_ends(estimates, len(estimates))
    low, high = sure["sure_low"] - fair, sure["sure_high"] - fair
    risk = (1 - LEVEL) / max(len(estimates), 1)
    # A difference that never showed has no spread, but may just be too rare for these games.
    would_have_shown = games * threshold >= -np.log(risk)
    plain_low, plain_high = estimates["low"] - fair, estimates["high"] - fair
    is_on_the_line = (
        (plain_high - plain_low < threshold)
        & ((plain_low <= -threshold) | (plain_high >= threshold))
        & (plain_high > -threshold)
        & (plain_low < threshold)
    )
    cases = {
        UNSETTLED: games < FEWEST_GAMES,
        STRONG: low >= threshold,
        WEAK: high <= -threshold,
        LEVELLED: (low > -threshold) & (high < threshold) & would_have_shown,
        BORDERLINE: ((high - low < threshold) | is_on_the_line) & would_have_shown,
    }
    return estimates.assign(verdict=np.select(list(cases.values()), list(cases), UNSETTLED))


def judge_differences(differences: pd.DataFrame, threshold: float) -> pd.DataFrame:
    """Verdicts on rows with a `unit` and a `base`, against no difference.

    A share must move by `threshold` to matter, and any other number by that part of its base.
    """
    size = np.fmax(differences["base"].abs(), 1).where(differences["unit"] != "share", 1)
    judged = judge(differences, 0, threshold * size)
    return judged.assign(verdict=judged["verdict"].replace({STRONG: HIGHER, WEAK: LOWER}))


def for_an_early_look(estimates: pd.DataFrame) -> pd.DataFrame:
    """With wider intervals. Only a verdict that holds even so may stop a study before its end.

    Chance then has next to no gain from being given two looks.
    """
    ends = estimates.columns.intersection(["low", "high", "sure_low", "sure_high"])
    middle = estimates["estimate"]
    return estimates.assign(**{end: middle + (estimates[end] - middle) * _EARLY for end in ends})


def is_open(judged: pd.DataFrame) -> pd.Series:
    """Which rows more games would settle. One that never came up may never do so."""
    return (judged["verdict"] == UNSETTLED) & (judged["n"] > 0)


def games_needed(judged: pd.DataFrame, games: int, threshold: float) -> int | None:
    """About how many would give a verdict on every row; None if none is short of them.

    A row that never came up is left out, since no number is known to do.
    """
    short = judged[is_open(judged)]
    if short.empty:
        return None
    risk = (1 - LEVEL) / len(judged)
    reach = t_quantile(np.inf, 1 - risk)
    width = (short["high"] - short["low"]) * reach / t_quantile(np.inf)
    # A few games say little of their spread, so that of a coin stands in.
    width = width.where(short["n"] >= FEWEST_GAMES, reach / np.sqrt(short["n"]))
    growth = np.fmax((width / threshold) ** 2, -np.log(risk) / threshold / short["n"]).max()
    return rounded_up(games * max(growth, 1) * _TO_SPARE)


def rounded_up(count: float) -> int:
    """To two significant digits."""
    step = 10 ** max(math.floor(math.log10(count)) - 1, 0)
    return int(math.ceil(count / step) * step)


def across_skill(verdict: str, *others: str) -> str:
    """Whether a verdict is the same with bots of other strengths."""
    if verdict not in UNDECIDED and set(others) - {verdict, *UNDECIDED}:
        return DEPENDS
    return HOLDS if verdict not in UNDECIDED and set(others) == {verdict} else UNCONFIRMED


def as_share(what: str, value: Any) -> float:
    """A share given as `0.005` or `"0.5%"`."""
    text = str(value).strip().replace(",", ".")
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = float("nan")
    if not 0 < share < 0.5:
        raise InputError(
            f"{what} must be above 0 and below 50%, as in 0.5% or 0.005, not {value!r}."
        )
    return share
