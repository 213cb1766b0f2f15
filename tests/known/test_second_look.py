"""With no number of games given, a study goes on only with what its first games leave open."""

import numpy as np
import pytest
from scipy import stats

import codex_sim as cs
from codex_sim.analysis.frames import rows_where
from codex_sim.studies import runner
from tests.known.race_exactly import POINTS, assert_near, exact_tables, figures

FIRST, MOST = 3000, 12_000


@pytest.fixture(autouse=True)
def short_default(monkeypatch):
    monkeypatch.setattr(runner, "default_games", lambda plans: MOST)


def test_only_the_cards_that_are_still_open_get_more_deals(tmp_path):
    frame = cs.objectives("race", bots="greedy", threshold=0.01, out=tmp_path)
    effects = rows_where(frame, metric="effect").set_index("card")
    assert effects["n"].to_dict() == {1: FIRST, 2: MOST, 3: MOST, 4: MOST, 5: FIRST}
    wins, exact = {}, figures(*exact_tables())
    for card in POINTS:
        players = cs.open_run(tmp_path / f"2-players/greedy/{card}").table("players")
        wins[card] = players.query("card == @card")["win"].to_numpy(float)
    shares = np.array([np.pad(each / len(each), (0, MOST - len(each))) for each in wins.values()])
    for row, own in zip(effects.itertuples(), shares, strict=True):
        pulls = own - shares.mean(axis=0)
        variance = sum(len(part) * part.var(ddof=1) for part in np.split(pulls, [FIRST]))
        reach = stats.t.ppf(0.975, row.n - 1) * variance**0.5
        assert (row.low, row.high) == pytest.approx((pulls.sum() - reach, pulls.sum() + reach))
        assert_near(row, exact["cards", "win_dealt", row.Index] - 0.5)

    stored = {path: path.read_bytes() for path in tmp_path.rglob("*.parquet")}
    assert cs.objectives("race", bots="greedy", threshold=0.01, out=tmp_path).equals(frame)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.parquet")} == stored
    with pytest.raises(cs.InputError, match="at least 12,000 games"):
        cs.objectives("race", 5000, "greedy", threshold=0.01, out=tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.parquet")} == stored
    assert "3,000 to 12,000 deals" in cs.report(tmp_path).read_text("utf-8")
    longer = cs.objectives("race", 15_000, "greedy", threshold=0.01, out=tmp_path)
    assert set(rows_where(longer, metric="effect")["n"]) == {15_000}


@pytest.mark.parametrize(
    ("change", "games"), [({"head_start": 9}, FIRST), ({"die": 4}, MOST)], ids=["plain", "close"]
)
def test_a_comparison_stops_once_its_answer_is_plain(change, games, tmp_path):
    frame = cs.compare("race", change, bots="greedy", out=tmp_path)
    before, after = figures(*exact_tables()), figures(*exact_tables(**change))
    (row,) = rows_where(frame, topic="seats", metric="win", seat=0).itertuples()
    assert row.n == games
    assert_near(row, after["seats", "win", 0] - before["seats", "win", 0])
    assert cs.compare("race", change, bots="greedy", out=tmp_path).equals(frame)
