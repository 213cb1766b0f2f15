"""Runs that a release stored. Every later one must open them whole."""

import json
import shutil

import pandas as pd
import pytest

import codex_sim as cs
from codex_sim import commands
from codex_sim.batch.own_files import run_file
from codex_sim.engine import registry
from codex_sim.reports.balance import balance_page
from codex_sim.studies.balance import balance_of
from tests.support import SAMPLES, command_here

STORED = SAMPLES / "format-1"
OTHER_RULES = "runs/edges"  # played before a change to the logic of `edges`
GAMES = {"runs/codex": 12, "runs/gnomes": 12, "masters/edges-search": 2} | {
    f"masters/{game}": 6 for game in ("codex", "gnomes", "edges", "dice")
}


@pytest.fixture(autouse=True)
def dice(monkeypatch):
    monkeypatch.setattr(registry, "_registered", {})
    monkeypatch.setitem(commands.plugin_files, "dice", None)
    run_file(STORED / "masters/game_dice.py")


@pytest.mark.parametrize(("name", "games"), {**GAMES, OTHER_RULES: 12}.items())
def test_it_opens_and_analyses(name, games):
    folder = STORED / name
    run = cs.open_run(folder)
    assert (run.games, run.is_finished) == (games, True)
    for table in json.loads((folder / "run.json").read_text())["record"] + ["games", "players"]:
        assert run.table(table).shape == pd.read_parquet(folder / table).shape
    assert f"{games} games" in balance_page(balance_of(run)).html()


@pytest.mark.parametrize("name", GAMES)
def test_it_replays_and_its_bots_play_the_same_games_again(name):
    run = cs.open_run(STORED / name)
    for number, seats in run.table("players").groupby("game"):
        assert run.replay(number)[-1].scores == seats["score"].tolist()
    again = cs.simulate(run.game, run.games, run.plan.bots, seed=run.seed, record=run.plan.details)
    for table in run.tables:
        pd.testing.assert_frame_equal(run.table(table), again.table(table))


def test_a_run_under_an_older_logic_is_not_replayed_as_if_it_were_todays():
    with pytest.raises(cs.InputError, match="version"):
        cs.open_run(STORED / OTHER_RULES).replay(0)


@pytest.mark.parametrize(
    ("game", "bot"),
    [
        *((game, "master") for game in registry.BUILT_IN),
        ("dice", "master:weights=master-dice.json"),
    ],
)
def test_a_run_by_master_extends(game, bot, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED / "masters", tmp_path / "masters"))
    stored = cs.open_run(game)
    fresh = cs.simulate(game, 9, stored.plan.bots, seed=3)
    first = stored.table("players")
    pd.testing.assert_frame_equal(fresh.table("players").head(len(first)), first)
    extended = cs.simulate(game, 9, bot, seed=3, out=game)
    pd.testing.assert_frame_equal(extended.table("players"), fresh.table("players"))
    assert extended.replay(8)[-1].scores == fresh.replay(8)[-1].scores


def test_a_command_finds_the_folder_of_an_earlier_master_and_says_so(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = shutil.copytree(STORED / "masters/codex", tmp_path / "runs" / "codex-run-b44959")
    command_here("simulate", "codex", "--bots", "master", "--seed", "3", "--games", "9")
    assert [path.name for path in folder.parent.iterdir()] == [folder.name]
    assert cs.open_run(folder).games == 9
    assert "The master of an earlier release" in cs.report(folder).read_text("utf-8")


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
