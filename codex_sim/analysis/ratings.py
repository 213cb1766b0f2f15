"""Bots that met in every seat order on the same deals: their cross-table and ratings."""

import itertools
import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special

from codex_sim.analysis import intervals, sums
from codex_sim.analysis.frames import stacked
from codex_sim.analysis.rows import ShardTables, in_threads, same_deals
from codex_sim.batch.run import Run
from codex_sim.engine.records import Array

ELO = 400 / math.log(10)  # rating points for one unit of log-odds
_NEWTON_STEPS = 50


def measure_tournament(bots: Sequence[str], runs: Sequence[Run]) -> pd.DataFrame:
    """Each bot's `rating`, `win` and `score`, and how often it is `ahead` of each opponent."""
    pairs = list(itertools.combinations(range(len(bots)), 2))
    deals = runs[0].games

    def add_up(games: range) -> tuple[Array, Array]:
        results = _results(bots, pairs, runs, games)
        return results.sum(axis=0), results.T @ results

    total, products = np.zeros(1), np.zeros(1)
    for shard_total, shard_products in in_threads(add_up, same_deals(runs), runs[0].workers):
        total, products = total + shard_total, products + shard_products

    def means(metric: str, columns: Array, is_share: bool, **keys: list[str]) -> pd.DataFrame:
        table = np.full((len(columns), sums.SUMS), float(deals))
        table[:, sums.Y] = table[:, sums.YN] = total[columns]
        table[:, sums.YY] = products.diagonal()[columns]
        return _frame(keys, metric, *intervals.mean_and_interval(table, is_share), deals)

    met, wins, scores = np.split(np.arange(len(total)), [len(pairs), len(pairs) + len(bots)])
    rating, reach = ratings(len(bots), deals, total[met], products[np.ix_(met, met)])
    ones, others = ([bots[pair[side]] for pair in pairs] for side in (0, 1))
    ahead = means("ahead", met, True, bot=ones, opponent=others)
    turned = (1 - ahead[end] for end in ("estimate", "high", "low"))
    frames = [
        _frame({"bot": list(bots)}, "rating", rating, rating - reach, rating + reach, deals),
        means("win", wins, True, bot=list(bots)),
        means("score", scores, False, bot=list(bots)),
        ahead,
        _frame({"bot": others, "opponent": ones}, "ahead", *turned, deals),
    ]
    return stacked(frames)


def _frame(keys: dict[str, list[str]], metric: str, *numbers: object) -> pd.DataFrame:
    columns = dict(zip(("estimate", "low", "high", "n"), numbers, strict=True))
    return pd.DataFrame({**keys, "metric": metric, **columns})


def _results(
    bots: Sequence[str], pairs: list[tuple[int, int]], runs: Sequence[Run], games: range
) -> Array:
    """A row for each deal, with means over its games: for each pair, each win and each score."""
    total = np.zeros((len(games), len(pairs) + 2 * len(bots)))
    counts = np.zeros(total.shape[1])
    for run in runs:
        players, seated = ShardTables(run, games)["players"], list(map(bots.index, run.bots))
        rank, win, score = (players[c].reshape(len(games), -1) for c in ("rank", "win", "score"))
        for seat, bot in enumerate(seated):
            found = [
                (len(pairs) + bot, win[:, seat]),
                (len(pairs) + len(bots) + bot, score[:, seat]),
            ]
            found += [
                (pairs.index((bot, other)), (1 + np.sign(rank[:, there] - rank[:, seat])) / 2)
                for there, other in enumerate(seated)
                if bot < other
            ]
            for column, values in found:
                total[:, column] += values
                counts[column] += 1
    return total / counts


def ratings(bots: int, deals: int, total: Array, products: Array) -> tuple[Array, Array]:
    """Bradley-Terry ratings that average 0, and how far their intervals reach.

    `total` and `products` sum each deal's results, pair by pair, and their products.
    """
    ones, others = np.array(list(itertools.combinations(range(bots), 2))).T
    signs = np.eye(bots)[ones] - np.eye(bots)[others]
    # One more deal, decided by a coin, keeps the rating of a bot that never lost finite.
    share = (total + 0.5) / (deals + 1)
    scatter = products - np.outer(total, total) / deals + np.eye(len(total)) / 4
    strength = np.zeros(bots)
    for _ in range(_NEWTON_STEPS):
        expected = special.expit(signs @ strength)
        slope = signs.T * (expected * (1 - expected)) @ signs
        # Adding a constant to the slope fixes the mean, which the results leave open.
        response = np.linalg.solve(slope + 1 / bots, signs.T)
        strength += np.clip(response @ (share - expected), -1, 1)
        strength -= strength.mean()
    variance = (response @ scatter @ response.T).diagonal() / (deals * max(deals - 1, 1))
    return ELO * strength, ELO * intervals.t_quantile(np.array(deals)) * np.sqrt(variance)
