"""Values that a user's game may well have: negative, huge or missing."""

import tracemalloc

import pytest

import codex_sim as cs
from codex_sim.batch.own_files import run_file
from codex_sim.engine import registry
from codex_sim.reports.balance import balance_page
from tests.support import ROOT

EDITS = {
    '"tricks"': '"odd"',
    "+= state.rounds": "+= (state.rounds - 4) * 100_000_000",
    "row.best_dealt = state.best_dealt[seat]": "row.best_dealt = state.best_dealt[seat] - 30\n"
    "    row.gift = 8 if seat else kit.NOTHING",
    'kit.Column("best_dealt")': 'kit.Column("best_dealt"), kit.Column("gift", optional=True)',
    'value="win")]': 'value="win"), kit.Measure("gift", "Gift", ["best_dealt"], "gift", "points"), '
    'kit.Measure("score", "Score", ["best_dealt"], "score", "points", spread=True)]',
}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    source, file = (
        (ROOT / "examples/game_tricks.py").read_text(),
        tmp_path_factory.mktemp("g") / "g.py",
    )
    for old, new in EDITS.items():
        assert old in source
        source = source.replace(old, new)
    file.write_text(source)
    run_file(file)
    yield cs.balance("odd", 3000, "thrifty")
    del registry._registered["odd"]


def test_every_score_is_counted_in_little_memory(study):
    tracemalloc.start()
    shares = cs.analysis.scores(study.run).set_index("score")["estimate"]
    assert tracemalloc.get_traced_memory()[1] < 20e6
    tracemalloc.stop()
    counted = study.run.table("players")["score"].value_counts(normalize=True)
    assert counted.index.min() == -600_000_000
    assert shares.to_dict() == pytest.approx(counted.to_dict())


def test_negative_keys_count_and_missing_values_do_not(study):
    frame, players = study.estimates("best_card"), study.run.table("players")
    found = {metric: rows.set_index("card") for metric, rows in frame.groupby("metric")}
    by_card = players.groupby("best_dealt")
    assert found["win"]["estimate"].to_dict() == pytest.approx(by_card["win"].mean().to_dict())
    assert set(found["gift"]["estimate"]) == {8}
    assert found["score"]["p10"][-1] == by_card["score"].quantile(0.1, "lower")[-1] < 0


def test_the_report_says_what_was_not_examined(study):
    page = balance_page(study)
    assert "Yes" not in page.headline
    assert "seats, and nothing else was examined" in page.headline
    assert "<svg" in page.html()
