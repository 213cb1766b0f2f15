"""The statistics as a textbook writes them: game by game, with no running sums."""

import math
from collections import defaultdict

import numpy as np
from scipy import stats


def by_game(games, groups, values):
    """For each group, each game's values."""
    found = defaultdict(lambda: defaultdict(list))
    for game, row_groups, row_values in zip(games, groups, values, strict=True):
        for group, value in zip(row_groups, row_values, strict=True):
            if group >= 0 and not math.isnan(value):
                found[int(group)][int(game)].append(float(value))
    return found


def sums(of_group):
    totals = [(sum(values), len(values)) for values in of_group.values()]
    terms = [(1, y, n, y * y, y * n, n * n) for y, n in totals]
    return [sum(column) for column in zip(*terms, strict=True)]


def mean_and_pulls(of_group):
    """The mean, and how far each game pulls it."""
    everything = [value for values in of_group.values() for value in values]
    mean = sum(everything) / len(everything)
    pulls = {g: sum(v - mean for v in values) / len(everything) for g, values in of_group.items()}
    return mean, pulls


def interval(centre, pulls, games):
    if games < 2:
        return [centre, math.nan, math.nan]
    error = math.sqrt(sum(pull**2 for pull in pulls) * games / (games - 1))
    reach = stats.t.ppf(0.975, games - 1) * error
    return [centre, centre - reach, centre + reach]


def mean(of_group):
    centre, pulls = mean_and_pulls(of_group)
    return interval(centre, pulls.values(), len(pulls))


def difference(base, other):
    (old, old_pulls), (new, new_pulls) = mean_and_pulls(base), mean_and_pulls(other)
    pulls = [new_pulls.get(game, 0) - old_pulls.get(game, 0) for game in {*base, *other}]
    return interval(new - old, pulls, min(len(base), len(other)))


def per_game(table, column):
    return {game: list(values) for game, values in table.groupby("game")[column]}


def ends(frame):
    """The estimate and interval of a frame of one row."""
    (row,) = frame[["estimate", "low", "high"]].to_numpy(float)
    return list(row)


def t_interval(values):
    values = np.asarray(values, float)
    return [values.mean(), *stats.ttest_1samp(values, 0).confidence_interval()]
