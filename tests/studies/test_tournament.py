import math

import numpy as np
import pytest
from pytest import approx

import codex_sim as cs
from codex_sim.analysis.frames import rows_where
from codex_sim.analysis.ratings import ratings

SHORT = {"rules": {"max_rounds": 4}, "workers": 1}


def test_two_bots_meet_in_both_orders_and_the_interval_counts_deals(tmp_path):
    found = cs.tournament("codex", 2000, "greedy,steady", out=tmp_path, **SHORT)
    tables = [
        cs.open_run(tmp_path / "2-players" / order).table("players") for order in ("1-2", "2-1")
    ]
    wins = np.mean([table.loc[table["bot"] == "steady", "win"] for table in tables], axis=0)
    ahead = rows_where(found, bot="steady", opponent="greedy").iloc[0]
    assert ahead["estimate"] == approx(wins.mean())
    assert ahead["high"] - ahead["low"] == approx(2 * 1.96 * wins.std() / 2000**0.5, rel=0.01)
    rating = rows_where(found, metric="rating").set_index("bot")["estimate"]
    lead = 400 * math.log10(wins.mean() / (1 - wins.mean()))
    assert rating.to_dict() == approx({"steady": lead / 2, "greedy": -lead / 2}, abs=0.5)


def test_ratings_give_back_the_strengths_that_made_the_results():
    true, deals = np.array([-900, 100, 300, 500]), 10**9
    ahead = [1 / (1 + 10 ** ((b - a) / 400)) for i, a in enumerate(true) for b in true[i + 1 :]]
    total = deals * np.array(ahead)
    found, _ = ratings(4, deals, total, np.outer(total, total) / deals)
    assert found == approx(true, abs=0.01)


def test_fewer_bots_than_seats_take_every_seating_and_a_clean_sweep_stays_finite(tmp_path):
    found = cs.tournament("codex", 30, "random,steady", players=3, out=tmp_path, workers=1)
    assert len(list((tmp_path / "3-players").iterdir())) == 6
    assert rows_where(found, bot="steady", metric="ahead")["estimate"].tolist() == [1]
    assert np.isfinite(found[["estimate", "low", "high"]]).all(axis=None)


def test_one_bot_is_no_tournament():
    with pytest.raises(cs.InputError, match="different bots"):
        cs.tournament("codex", 10, "steady,steady")
