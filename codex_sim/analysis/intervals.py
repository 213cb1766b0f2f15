"""Means and their 95% intervals, from the sums over games."""

import numpy as np
import pandas as pd
from scipy import special

from codex_sim.analysis.sums import GAMES, NN, YN, YY, N, Y
from codex_sim.engine.records import Array

LEVEL = 0.95


def t_quantile(games: Array, level: float = LEVEL) -> Array:
    """How many standard errors an interval reaches to each side; NaN below two games."""
    return special.stdtrit(np.asarray(games) - 1.0, 0.5 + level / 2)


def widening(games: Array, tested: int) -> Array:
    """By how much each of so many intervals must grow, to hold all together (Bonferroni)."""
    return t_quantile(games, 1 - (1 - LEVEL) / max(tested, 1)) / t_quantile(games)


def with_sure_ends(found: pd.DataFrame, tested: int) -> pd.DataFrame:
    estimate, wider = found["estimate"], widening(found["n"].to_numpy(), tested)
    return found.assign(
        sure_low=estimate - (estimate - found["low"]) * wider,
        sure_high=estimate + (found["high"] - estimate) * wider,
    )


def mean_and_variance(sums: Array) -> tuple[Array, Array]:
    """For rows of sums: the ratio Y / N and its delta-method variance, as for many games."""
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = sums[:, Y] / sums[:, N]
        residual = sums[:, YY] - 2 * mean * sums[:, YN] + mean**2 * sums[:, NN]
        return mean, np.maximum(residual, 0) / sums[:, N] ** 2


def mean_and_interval(
    sums: Array, is_share: bool, level: float = LEVEL
) -> tuple[Array, Array, Array]:
    """For rows of sums: the ratio Y / N, with the cluster-robust (delta-method) interval."""
    games = sums[:, GAMES]
    mean, variance = mean_and_variance(sums)
    with np.errstate(divide="ignore", invalid="ignore"):
        variance = variance * games / (games - 1)
        if is_share:
            mean = mean.clip(0, 1)  # one with the luck taken out may stray beyond
            return mean, *wilson(mean, variance, games, level)
        reach = t_quantile(games, level) * np.sqrt(variance)
    return mean, mean - reach, mean + reach


def wilson(
    share: Array, variance: Array, games: Array, level: float = LEVEL
) -> tuple[Array, Array]:
    """Wilson's interval, for as many independent trials as would give this variance.

    It stays within 0 and 1, and ten wins out of ten do not pass for certainty.
    """
    spread = share * (1 - share)
    trials = np.where((variance > 1e-30) & (spread > 0), spread / variance, games)
    pull = special.ndtri(0.5 + level / 2) ** 2 / trials
    centre = (share + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * spread + pull**2 / 4) / (1 + pull)
    return np.clip(centre - reach, 0, share), np.clip(centre + reach, share, 1)


def as_share_of_rows(counts: Array, games: int, rows_a_game: int) -> Array:
    """Turn each group's sums of ones into those of "is this row in the group?" over all rows."""
    sums = np.empty_like(counts)
    sums[:, GAMES], sums[:, N], sums[:, NN] = games, games * rows_a_game, games * rows_a_game**2
    sums[:, Y], sums[:, YY], sums[:, YN] = counts[:, Y], counts[:, YY], counts[:, Y] * rows_a_game
    return sums


def of_deals(y: Array, level: float = LEVEL) -> dict[str, float]:
    """The mean of a share for each deal, as a tidy frame's row."""
    sums = np.empty((1, NN + 1))
    sums[0, [GAMES, Y, N, YY, YN, NN]] = len(y), y.sum(), len(y), y @ y, y.sum(), len(y)
    estimate, low, high = (float(end[0]) for end in mean_and_interval(sums, True, level))
    return {"estimate": estimate, "low": low, "high": high, "n": len(y)}
