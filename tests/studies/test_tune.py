import json
import shutil

import numpy as np
import pandas as pd
import pytest

import codex_sim as cs
from codex_sim.analysis.aims import Aim
from codex_sim.analysis.frames import rows_where
from codex_sim.studies.runner import StudyRunner
from codex_sim.studies.searching import Search
from tests.support import SAMPLES

STEADY = {"bots": "steady", "workers": 1}


def test_the_search_finds_the_few_fields_that_matter():
    best = np.array([2, 2, 5, 2, 0, 2, 2, 2, 4, 2, 2, 2])
    search = Search([6] * len(best), (2,) * len(best), penalty=0.02)
    search.run(lambda point: np.tanh((np.array(point) - best) / 4), trials=25, seed=0)
    assert search.best() == tuple(best)


def test_it_levels_objectives_and_writes_what_rules_and_cards_read(few, tmp_path, monkeypatch):
    monkeypatch.setattr("codex_sim.studies.sizing._BUDGET_MICROSECONDS", 1)  # for master's check
    broken = cs.load(few, {"objectives.95.points": 5, "end_score": 18})
    free = {"objectives.*.points": range(2, 6)}
    found = cs.tune(broken, "objectives", free, 3000, trials=14, out=tmp_path, seed=7, **STEADY)
    change, miss = found.attrs["change"], rows_where(found, metric="miss").set_index("side")
    assert change["objectives.95.points"] < 5
    searched = rows_where(found, metric="search_miss").set_index("side")["estimate"]
    assert searched["tuned"] < searched["base"] / 2
    assert miss.loc["tuned", "high"] < miss.loc["base", "low"]  # with master, too
    confirmed = cs.open_run(tmp_path / "2-players/tuned")
    assert (confirmed.seed, confirmed.games) == (8, 12_000)
    assert cs.load(few, tmp_path / "tuned.toml").cards == cs.load(broken, change).cards
    assert cs.load("codex", tmp_path / "tuned.toml", tmp_path / "tuned-cards") == confirmed.game


def test_it_says_so_when_nothing_beats_the_base(tmp_path):
    found = cs.tune("codex", "rounds=13.3", "end_score=12:28:8", 300, out=tmp_path, **STEADY)
    assert found.attrs["change"] == {}
    assert not list(tmp_path.glob("tuned*"))


def test_a_study_of_the_first_release_opens_takes_more_games_and_loses_nothing(tmp_path):
    sample = SAMPLES / "format-1/studies/tune"
    folder = shutil.copytree(sample, tmp_path / "tune")
    for games in (30, 60):
        found = cs.tune("codex", "rounds=17", "end_score=20,30", games, out=folder, **STEADY)
        assert found.attrs["change"] == {"end_score": 30}
        assert rows_where(found, metric="miss")["bot"].tolist() == ["master"] * 3
    assert cs.open_run(folder / "60-games/2-players/master/tuned").games == 240
    for path in sample.rglob("*.*"):
        if path.name not in ("study.json", "run.json"):
            assert (folder / path.relative_to(sample)).read_bytes() == path.read_bytes()


def test_a_lead_over_peers_is_levelled_among_its_peers():
    run = cs.simulate("gnomes", 60, "steady", record="finds", workers=1)
    aim, leads = Aim.of(run.game, "items"), cs.analysis.topic(run, "items")
    expected = rows_where(leads, metric="lead_found")["estimate"].fillna(0)
    assert aim.gaps([aim.sums_of(run)]) == pytest.approx(expected.to_numpy())


def test_values_that_do_not_fit_together_are_passed_over():
    free = ["end_score=20,25,30", "score_cap=none,22"]
    assert cs.tune("codex", "rounds=17", free, 200, **STEADY).attrs["change"] == {"end_score": 30}


def test_an_interrupted_search_goes_on_from_its_journal(tmp_path, monkeypatch):
    def tuned(out):
        return cs.tune("codex", "rounds=16", "end_score=10:40", 150, trials=8, out=out, **STEADY)

    played, play = [], StudyRunner.play

    def counted(*arguments):
        played.append(arguments)
        if len(played) == 6:
            raise KeyboardInterrupt
        return play(*arguments)

    whole = tuned(None)
    monkeypatch.setattr(StudyRunner, "play", counted)
    with pytest.raises(KeyboardInterrupt):
        tuned(tmp_path)
    assert len(json.loads((tmp_path / "trials.json").read_text())["gaps"]) == 5
    pd.testing.assert_frame_equal(tuned(tmp_path), whole)
    assert len(played) == 6 + 3 + 2 + 2  # the other trials, both sides, and both again by master


@pytest.mark.parametrize(
    ("aim", "message"),
    [
        ("objective", "Did you mean 'objectives'"),
        ("rounds", "a number"),
        ("rounds=nan", "a number"),
    ],
)
def test_a_bad_aim_is_refused(aim, message):
    with pytest.raises(cs.InputError, match=message):
        cs.tune("codex", aim, "end_score=10:30", 10)
