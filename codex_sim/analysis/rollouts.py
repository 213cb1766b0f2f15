"""Win shares of actions, and their differences, from rollouts on shared blocks of worlds."""

import numpy as np
import pandas as pd

from codex_sim.analysis.intervals import LEVEL, t_quantile, wilson
from codex_sim.engine.records import Array


def standard_error(means: Array, rollouts: int) -> Array:
    """Over the blocks. What never varied may still vary more rarely than once in the rollouts."""
    return np.maximum(means.std(axis=0, ddof=1) / len(means) ** 0.5, 1 / rollouts)


def against_one(shares: Array, leader: int, rollouts: int, comparisons: int) -> pd.DataFrame:
    """A row for each column of `shares`, with its `gap` from the column `leader`.

    `is_worse` and `is_better` allow for chance across so many `comparisons`.
    """
    blocks, actions = shares.shape
    mean, gaps = shares.mean(axis=0), shares - shares[:, [leader]]
    with np.errstate(divide="ignore", invalid="ignore"):
        low, high = wilson(mean, shares.var(axis=0, ddof=1) / blocks, np.full(actions, blocks))
    gap, error = gaps.mean(axis=0), standard_error(gaps, rollouts)
    error[leader] = 0
    reach = t_quantile(blocks) * error
    strict_reach = t_quantile(blocks, 1 - (1 - LEVEL) / max(comparisons, 1)) * error
    return pd.DataFrame(
        {
            "estimate": mean,
            "low": low,
            "high": high,
            "n": rollouts,
            "gap": gap,
            "gap_low": np.maximum(gap - reach, -1),
            "gap_high": np.minimum(gap + reach, 1),
            "is_worse": gap < -strict_reach,
            "is_better": gap > strict_reach,
        }
    )
