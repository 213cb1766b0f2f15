"""`cs.report` writes the page of any run or study from its folder, and plays no game."""

import inspect
import json
import shlex
import shutil

import pytest

import codex_sim as cs
from codex_sim.batch.shards import ShardJob
from codex_sim.reports.writing import page_of
from codex_sim.studies.balance import balance_study
from codex_sim.studies.compare import comparison
from codex_sim.studies.leave_out import leave_out_study
from codex_sim.studies.objectives import objectives_study
from codex_sim.studies.opening import open_study
from codex_sim.studies.price import pricing
from codex_sim.studies.sweep import grid_study
from codex_sim.studies.tournament import tournament_study
from codex_sim.studies.tune import tuning
from tests.known import race  # noqa: F401 (it registers the game)
from tests.support import SAMPLES, command_here

SHARED = {"games": 3000, "bots": "greedy", "threshold": 0.04, "rules": {"cards.1.points": 4}}
RICH = {"rich": lambda run: run.table("players")["score"] > 9}
STUDIES = {
    "balance": (balance_study, {"players": [2, 3]}),
    "compare": (comparison, {"change": {"cards.5.points": 1}, "metrics": RICH}),
    "sweep": (grid_study, {"vary": {"length": [2, 4]}}),
    "leave_out": (leave_out_study, {"ids": [1, 5]}),
    "objectives": (objectives_study, {"confirm": "search:rollouts=2", "confirm_games": 200}),
    "price": (pricing, {}),
    "tournament": (tournament_study, {"bots": "greedy,random"}),
    "tune": (tuning, {"aim": "cards", "free": {"cards.1.points": [0, 2]}}),
}


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_gives_the_same_page_again_without_playing(name, tmp_path, monkeypatch):
    study, own = STUDIES[name]
    page = page_of(study("race", **SHARED | own, out=tmp_path))
    monkeypatch.setattr(ShardJob, "results", None)
    if name == "compare":
        assert "rich" in page.html()
    assert cs.report(tmp_path) == tmp_path / "report.html"
    assert (tmp_path / "report.html").read_text("utf-8") == page.html()
    assert (tmp_path / "cards" / "cards.csv").exists()


@pytest.mark.parametrize("name", STUDIES)
def test_help_shows_each_studys_parameters(name):
    shown = list(inspect.signature(getattr(cs, name)).parameters)
    assert {"game", "games", "bots", "seed", "out", "workers", *STUDIES[name][1]} <= set(shown)
    assert not {"options", "first_look", "typed"} & set(shown)
    assert getattr(cs, name).__doc__
    with pytest.raises(TypeError, match="sead"):
        getattr(cs, name)("race", **STUDIES[name][1], sead=1)


@pytest.mark.parametrize("name", ["balance", "compare", "price", "tune"])
def test_the_studies_of_a_release_get_a_page(name, tmp_path):
    folder = shutil.copytree(SAMPLES / "format-1/studies" / name, tmp_path / name)
    stored = {path: path.read_bytes() for path in folder.rglob("*.parquet")}
    assert 'class="headline"' in cs.report(folder).read_text("utf-8")
    assert {path: path.read_bytes() for path in folder.rglob("*.parquet")} == stored


def test_a_run_gets_a_page_and_an_unfinished_study_is_refused(tmp_path):
    run = cs.simulate("race", 200, "greedy", out=tmp_path / "run")
    assert "Is Race balanced?" in cs.report(run).read_text("utf-8")
    with pytest.raises(cs.InputError, match="needs a folder"):
        cs.report(cs.simulate("race", 2, "greedy"))
    cs.sweep("race", {"length": [2, 4]}, 10, "greedy", out=tmp_path / "sweep")
    manifest = tmp_path / "sweep" / "study.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"finished": False}))
    with pytest.raises(cs.InputError, match="is unfinished"):
        cs.report(tmp_path / "sweep")


def words_of(command):
    return shlex.split(command.replace("\\", "/"))


def test_the_command_of_a_moved_study_names_its_new_folder_and_threshold(tmp_path):
    typed = ["sweep", "race", "--out=first", "--threshold", "4%", "--games", "10"]
    grid_study("race", {"length": [2, 4]}, 10, "greedy", out=tmp_path / "first", typed=typed)
    moved = (tmp_path / "first").rename(tmp_path / "moved")
    assert words_of(page_of(open_study(moved, "9%")).command)[1:] == [
        *("sweep", "race", "--games", "10"),
        *("--out", moved.as_posix(), "--threshold", "9%"),
    ]


def test_the_commands_of_an_older_balance_keep_its_bot(tmp_path):
    folder = shutil.copytree(SAMPLES / "format-1/studies/balance", tmp_path / "balance")
    page = page_of(open_study(folder))
    assert "--bots expert" in page.command
    assert words_of(page.steps[-1].command)[-2:] == ["--out", folder.as_posix()]


def test_a_plain_run_is_told_how_to_grow(tmp_path):
    cs.simulate("edges", 300, "master", players=3, record="moves", out=tmp_path)
    _, *words = words_of(page_of(open_study(tmp_path)).steps[-1].command)
    words[words.index("--games") + 1] = "400"
    command_here(*words)
    assert cs.open_run(tmp_path).games == 400
