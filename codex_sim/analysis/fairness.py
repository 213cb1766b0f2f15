"""Is a card's worth fair? Its interval is held against limits that noise cannot widen."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from codex_sim.analysis.verdicts import BORDERLINE, FEWEST_GAMES, UNSETTLED

FAIR, TOO_STRONG, TOO_WEAK = "fair", "too strong", "too weak"
UNFAIR = (TOO_STRONG, TOO_WEAK)
HALF_A_POINT = 0.5  # any nearer to the average, whole points cannot do better

_RARELY = 0.15  # of its printed points, that an idle card scores


def judge_worth(worth: pd.DataFrame, printed: Collection[int]) -> pd.DataFrame:
    """The rows of `measure_worth`, each with its limits and its `verdict`.

    A worth is fair within half a point of the average, or within the range of the `printed`
    cards of its deck. That range is itself measured, so it has two pairs of limits: it surely
    reaches `fair_low` and `fair_high`, and it does not pass `unfair_low` and `unfair_high`.
    """
    yardsticks = worth[worth.index.isin(printed) & (worth["n"] >= FEWEST_GAMES)].groupby("peers")

    def lowest(end: str) -> pd.Series:
        return worth["peers"].map(yardsticks[end].min()).fillna(0).clip(upper=-HALF_A_POINT)

    def highest(end: str) -> pd.Series:
        return worth["peers"].map(yardsticks[end].max()).fillna(0).clip(lower=HALF_A_POINT)

    # A printed card that was hardly seen may lie anywhere.
    unseen = worth[worth.index.isin(printed) & worth["n"].between(1, FEWEST_GAMES - 1)]
    is_open = worth["peers"].isin(unseen["peers"])
    fair_low, fair_high = lowest("sure_high"), highest("sure_low")
    unfair_low = lowest("low").mask(is_open, -np.inf)
    unfair_high = highest("high").mask(is_open, np.inf)
    low, high = worth["sure_low"], worth["sure_high"]
    rarely_scores = worth["scored"].abs().combine(worth["scored_high"], max) < (
        _RARELY * worth["points"]
    )
    is_idle = rarely_scores & (high < -HALF_A_POINT)
    limit_width = (unfair_high - fair_high).where(worth["estimate"] > 0, fair_low - unfair_low)
    is_sharp = (worth["high"] - worth["low"] < HALF_A_POINT) & (limit_width < HALF_A_POINT)
    is_at_a_limit = ((worth["high"] >= fair_high) & (worth["low"] <= unfair_high)) | (
        (worth["low"] <= fair_low) & (worth["high"] >= unfair_low)
    )
    cases = {
        UNSETTLED: worth["n"] < FEWEST_GAMES,
        TOO_STRONG: low > unfair_high,
        TOO_WEAK: (high < unfair_low) | is_idle,
        FAIR: (low >= fair_low) & (high <= fair_high),
        BORDERLINE: is_sharp & ((high - low < HALF_A_POINT) | is_at_a_limit),
    }
    return worth.assign(
        verdict=np.select(list(cases.values()), list(cases), UNSETTLED),
        fair_low=fair_low,
        fair_high=fair_high,
        unfair_low=unfair_low,
        unfair_high=unfair_high,
        is_idle=is_idle,
    )


def looks_fair(found: pd.Series) -> bool:
    """Surely so, or measured closely and more likely than not."""
    is_inside = found.fair_low <= found.estimate <= found.fair_high
    return bool(found.verdict == FAIR or (found.verdict == BORDERLINE and is_inside))


def is_confirmed(before: pd.Series, after: pd.Series) -> bool:
    """Whether a changed card is surely fair, or else not surely unfair and surely nearer to fair.

    One whose estimate lies outside the fair range must have come at least half of the way.
    """
    if after.verdict in (FAIR, *UNFAIR) or after.n < FEWEST_GAMES:
        return bool(after.verdict == FAIR)
    furthest_now = max(abs(after.sure_low), abs(after.sure_high))
    nearest_before = min(abs(before.sure_low), abs(before.sure_high))
    if after.fair_low <= after.estimate <= after.fair_high:
        return bool(furthest_now < nearest_before)
    return bool(furthest_now < nearest_before / 2)
