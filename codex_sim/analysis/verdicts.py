"""From estimates to verdicts that allow for how many things were tested."""

from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from codex_sim.analysis.intervals import LEVEL, t_quantile
from codex_sim.errors import InputError

STRONG, WEAK, LEVELLED, UNSETTLED = "strong", "weak", "level", "too few games"
BORDERLINE = "borderline"
UNDECIDED = (UNSETTLED, BORDERLINE)
HIGHER, LOWER = "higher", "lower"  # in place of strong and weak, for a difference
HOLDS, DEPENDS, UNCONFIRMED = "holds at both skill levels", "depends on skill", "unconfirmed"

THRESHOLD = 0.02  # the difference in win share that matters, unless the user sets another
FEWEST_GAMES = 100  # below this, a spread is too poorly known to judge by


class Outcome(StrEnum):
    """What the verdicts on a whole topic come to, the gravest first."""

    UNEVEN = "uneven"
    UNSETTLED = "unsettled"
    BORDERLINE = "borderline"
    LEVEL = "level"


def judge(estimates: pd.DataFrame, fair: Any, threshold: Any = THRESHOLD) -> pd.DataFrame:
    """The estimates of one metric with a `verdict` on each, against the value `fair`.

    Each interval is first widened so that all hold together 95% of the time (Bonferroni).
    "strong" or "weak": all of it lies at least `threshold` from `fair`.
    "level": it lies within `threshold` of `fair`. "borderline": it is narrower than `threshold`,
    and still reaches across that line. Otherwise "too few games".
    """
    games, gap = estimates["n"].to_numpy(), estimates["estimate"] - fair
    risk = (1 - LEVEL) / max(len(estimates), 1)
    widening = t_quantile(games, 1 - risk) / t_quantile(games)
    # A difference that never showed has no spread, but may just be too rare for these games.
    would_have_shown = games * threshold >= -np.log(risk)
    low = gap - (estimates["estimate"] - estimates["low"]) * widening
    high = gap + (estimates["high"] - estimates["estimate"]) * widening
    cases = {
        UNSETTLED: games < FEWEST_GAMES,
        STRONG: low >= threshold,
        WEAK: high <= -threshold,
        LEVELLED: (low > -threshold) & (high < threshold) & would_have_shown,
        BORDERLINE: (high - low < threshold) & would_have_shown,
    }
    return estimates.assign(verdict=np.select(list(cases.values()), list(cases), UNSETTLED))


def judge_differences(differences: pd.DataFrame, threshold: float) -> pd.DataFrame:
    """Verdicts on rows with a `unit` and a `base`, against no difference.

    A share must move by `threshold` to matter, and any other number by that part of its base.
    """
    size = np.fmax(differences["base"].abs(), 1).where(differences["unit"] != "share", 1)
    judged = judge(differences, 0, threshold * size)
    return judged.assign(verdict=judged["verdict"].replace({STRONG: HIGHER, WEAK: LOWER}))


def across_skill(verdict: str, other: str) -> str:
    """Whether a verdict is the same with a bot of another strength."""
    if verdict in UNDECIDED or other in UNDECIDED:
        return UNCONFIRMED
    return HOLDS if verdict == other else DEPENDS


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
