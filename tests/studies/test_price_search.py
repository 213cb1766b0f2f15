"""The search for a price, on worths that follow from a formula."""

import pandas as pd
import pytest

from codex_sim.analysis.fairness import is_confirmed
from codex_sim.engine.cards import Row
from codex_sim.studies.price_search import PriceSearch


class Card(Row):
    points: int


def searched(worth_of, points, allowed):
    def found(points):
        worth = worth_of(points)
        verdict = "fair" if abs(worth) < 0.5 else "too strong" if worth > 0 else "too weak"
        ends = {"estimate": worth, "low": worth - 0.1, "high": worth + 0.1}
        return pd.Series(
            {**ends, "points": points, "verdict": verdict, "scored": None, "is_idle": False}
        )

    search = PriceSearch(Card(id=1, points=points), found(points), None)
    while change := search.next_change(lambda change: change["points"] in allowed):
        search.record(change, found(change["points"]))
    assert len(search.trials) <= 9
    return search


@pytest.mark.parametrize("slope", [-4, -1, -0.3, 0.3, 1, 4])
@pytest.mark.parametrize("fair", [-20, -3, 0, 7, 20])
@pytest.mark.parametrize("printed", [-20, 3, 20])
def test_it_finds_the_fair_points_wherever_they_lie(slope, fair, printed):
    if printed != fair:
        search = searched(lambda points: slope * (points - fair), printed, range(-20, 21))
        assert search.proposal == {"points": fair}


def test_it_looks_past_points_that_the_bot_does_not_bother_to_score():
    worths = [-1.27, -1.29, -1.3, 0.1, 1.6, 3.0]
    assert searched(worths.__getitem__, 5, range(6)).proposal == {"points": 3}


def test_it_steps_over_values_that_the_table_forbids():
    assert searched(lambda points: (points - 10) / 5, 30, (0, 10, 30)).proposal == {"points": 10}


@pytest.mark.parametrize(
    ("before", "after", "reach", "verdict", "expected"),
    [
        (1.2, 0.1, 0.3, "fair", True),
        (6, 1.5, 0.5, "too strong", False),
        (6, -0.6, 0.5, "too few games", True),
        (2, 0.3, 0.6, "too few games", True),
        (2, 0.7, 0.6, "too few games", False),
        (2, 0.0, 1.2, "too few games", False),  # only its estimate is fair
    ],
)
def test_a_change_is_confirmed_by_intervals(before, after, reach, verdict, expected):
    def found(worth):
        ends = {"estimate": worth, "sure_low": worth - reach, "sure_high": worth + reach}
        return pd.Series({**ends, "n": 500, "verdict": verdict, "fair_low": -0.5, "fair_high": 0.5})

    assert is_confirmed(found(before), found(after)) is expected


def test_it_gives_up_only_after_both_ends_of_the_table():
    search = searched(lambda points: 2, 3, range(-5, 13))
    assert {-5, 12} <= {trial.points for trial in search.trials}
    assert (search.proposal, search.is_exhausted) == ({}, True)
