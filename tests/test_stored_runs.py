"""Runs that a release stored. Every later one must open them whole."""

import json
import shutil

import pandas as pd
import pytest

import codex_sim as cs
from codex_sim.reports.balance import balance_page
from codex_sim.studies.balance import balance_of
from tests.support import SAMPLES, assert_same_tables

RUNS = sorted(path.parent for path in SAMPLES.glob("format-*/runs/*/run.json"))


def test_each_game_has_one():
    assert {folder.name for folder in RUNS} >= {"codex", "gnomes", "edges"}


@pytest.mark.parametrize("folder", RUNS, ids=lambda folder: folder.name)
def test_it_opens_analyses_and_replays(folder):
    run = cs.open_run(folder)
    assert (run.games, run.is_finished) == (12, True)
    for table in json.loads((folder / "run.json").read_text())["record"] + ["games", "players"]:
        assert run.table(table).shape == pd.read_parquet(folder / table).shape
    assert "12 games" in balance_page(balance_of(run)).html()
    if run.plan.logic_version == run.game.spec.logic_version:
        again = cs.simulate(run.game, 12, run.plan.bots, seed=run.seed, record=run.plan.details)
        assert_same_tables(run, again)
        assert run.replay(11)[-1].scores == run.table("players")["score"].tolist()[-run.players :]


def test_the_weights_that_a_run_stored_still_play_its_games():
    run = cs.open_run(SAMPLES / "format-1/studies/balance")
    assert run.bots == ["expert", "expert"]
    again = cs.simulate(run.game, run.games, run.plan.bots, seed=run.seed)
    pd.testing.assert_frame_equal(run.table("players"), again.table("players"))


def test_stored_studies_of_both_kinds_open_and_extend(tmp_path):
    folder = shutil.copytree(SAMPLES / "format-1/studies", tmp_path / "studies")
    assert [run.bots[0] for run in balance_of(folder / "balance").runs] == ["expert", "steady"]
    cs.balance("codex", 20, out=folder / "balance")
    runs = balance_of(folder / "balance").runs
    assert [(run.bots[0], run.games) for run in runs] == [("expert", 20), ("steady", 20)]
    extended = cs.compare("edges", {"end_score": 15}, 20, out=folder / "compare")
    pd.testing.assert_frame_equal(extended, cs.compare("edges", {"end_score": 15}, 20, "steady"))
