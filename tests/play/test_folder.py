"""No saved game is lost, and a user's game keeps its trained bot beside them."""

import json
import shutil

import pytest

import codex_sim as cs
from tests.play.secret_game import NAME


def move(table):
    table.move(table.saved.states()[-1].legal_codes()[0])


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("game-*.json")}


@pytest.mark.parametrize(
    "moved",
    [{1: None}, {0: None}, {0: None, 1: None}, {2: "game-10.json"}, {0: "game-7.json"}],
    ids=str,
)
def test_games_outlive_gaps_and_new_names(serve, moved):
    table, _ = serve(NAME, "random")
    for _ in range(2):
        move(table)
        table.new_game(None, 0)
    move(table)
    for number, name in moved.items():
        file = table.folder / f"game-{number}.json"
        file.rename(file.with_name(name)) if name else file.unlink()
    before = contents(table.folder)
    latest = max(before, key=lambda name: int(name[5:-5]))

    table, _ = serve(NAME, "random")
    assert contents(table.folder) == before
    move(table)
    for _ in range(3):
        table.new_game(None, 0)
    after = contents(table.folder)
    assert len(after) == len(before) + 3
    assert [name for name in before if before[name] != after[name]] == [latest]
    old, new = (json.loads(files[latest])["actions"] for files in (before, after))
    assert new[:-2] == old


def test_files_that_are_copied_in_during_play_are_kept(serve):
    table, _ = serve(NAME, "random")
    move(table)
    table.new_game(None, 0)
    for name in ("game-1.json", "game-2.json"):
        shutil.copy(table.folder / "game-0.json", table.folder / name)
    before = contents(table.folder)
    move(table)
    actions = list(table.saved.actions)
    table.new_game(None, 0)
    after = contents(table.folder)
    assert {name: after[name] for name in before} == before
    assert (json.loads(after["game-3.json"])["actions"], len(after)) == (actions, 5)


@pytest.fixture
def any_master_may_judge(monkeypatch):
    """One that has trained for under a second may well fail its proof."""
    monkeypatch.setattr("codex_sim.studies.judge.poor_play", lambda *_, **__: "")


@pytest.mark.usefixtures("any_master_may_judge")
def test_a_users_game_trains_one_master_for_play_hints_and_reviews(serve, monkeypatch):
    table, _ = serve("tricks")
    monkeypatch.setattr("codex_sim.learning.policy_course.PolicyCourse.run", None)
    monkeypatch.setattr("codex_sim.play.table._HINT_SECONDS", 0.01)
    assert table.saved.seats == ("you", "master")
    assert table.hint()["text"]
    move(table)
    table, _ = serve("tricks", "master")
    frame = cs.review(table.folder / "game-0.json", rollouts=100)
    assert set(frame["judge"]) == {"master"}


@pytest.mark.usefixtures("any_master_may_judge")
def test_a_review_of_a_users_run_is_judged_by_master(tmp_path):
    cs.simulate("tricks", 2, "random", out=tmp_path)
    frame = cs.review(tmp_path, 1, rollouts=100)
    assert frame["judge"][0] == "master"
    assert cs.open_run(tmp_path).games == 2
