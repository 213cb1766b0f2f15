"""A rulebook goes wherever a game's name does, and a run keeps it."""

import pickle

import numpy as np
import pytest

import codex_sim as cs
from codex_sim.batch.saved import SavedGame
from tests.rulebook.writing import rulebook
from tests.support import SAMPLES, assert_same_tables, command_here


@pytest.fixture
def bazaar(tmp_path):
    command_here("new", "bazaar", cwd=tmp_path)
    return tmp_path / "bazaar.py"


def test_the_walk_of_the_manual(bazaar):
    def run(*words):
        return command_here(*words, cwd=bazaar.parent).stdout

    assert "All checks passed" in run("check", "bazaar.py")
    few = "--games", "300", "--bots", "greedy"
    assert "report.html" in run("balance", "bazaar.py", "--players", "2,4", "--games", "300")
    for study in (
        ("sweep", "--vary", "head_start=0,1"),
        ("compare", "--change", "cards.Camel.cost=5"),
        ("leave-out", "--ids", "1"),
        ("tune", "--aim", "seats", "--free", "head_start=0:1"),
    ):
        assert "report.html" in run(study[0], "bazaar.py", *study[1:], *few)
    run("tournament", "bazaar.py", "--games", "100", "--bots", "random,greedy")
    run("simulate", "bazaar.py", *few, "--out", "run")
    assert "game-3.html" in run("replay", "run", "3")
    assert "review-3.html" in run("review", "run", "3", "--rollouts", "40")
    assert "head_start=0" in run("rules", "bazaar.py")
    assert "bazaar-cards.html" in run("cards", "show", "bazaar.py")


def test_new_overwrites_nothing(bazaar):
    bazaar.write_text("mine")
    assert command_here("new", "bazaar", cwd=bazaar.parent, check=False).returncode == 2
    assert bazaar.read_text() == "mine"


def test_a_run_outlives_its_file_and_never_mixes_versions(bazaar):
    out, source = bazaar.with_name("run"), bazaar.read_text()
    first = cs.simulate(bazaar, 50, "greedy", out=out, record="moves")
    bazaar.write_text(f"# A remark.\n{source}")
    assert cs.simulate(bazaar, 60, "greedy", out=out, record="moves").games == 60
    bazaar.write_text(source.replace("2 + sum", "3 + sum"))
    with pytest.raises(cs.InputError, match="the rulebook of bazaar has changed"):
        cs.simulate(bazaar, 70, "greedy", out=out, record="moves")
    bazaar.unlink()
    bazaar.with_suffix(".csv").unlink()
    assert cs.open_run(out).replay(7)[-1].scores == first.replay(7)[-1].scores
    assert_same_tables(
        cs.simulate(out / "rulebook/bazaar.py", 60, "greedy", record="moves"), cs.open_run(out)
    )


def test_opening_a_run_runs_none_of_its_python(tmp_path):
    mark = tmp_path / "mark"
    path = rulebook(
        tmp_path,
        "self.players[0].choose('Well?', [1, 2])",
        below=f"open({str(mark)!r}, 'w').close()",
    )
    cs.simulate(path, 200, "random", out=tmp_path / "run")
    mark.unlink()
    command_here("report", tmp_path / "run")
    command_here("replay", tmp_path / "run", 0)
    assert not mark.exists()


def test_tables_have_the_fields_and_the_cards(tmp_path):
    body = """
        player = self.players[1]
        self.box.deal(player.hand, 3)
        self.mood, self.best, self.rank = "glad", player.choose("Pick", player.hand), -2
        """
    path = rulebook(tmp_path, body, more="mood, best, rank = '', None, 0")
    run = cs.simulate(path, 20, "random", record="moves")
    player, played = run.table("players").iloc[1], run.table("games").iloc[0]
    assert player[["hand", "owns_Ten", "owns_Six", "owns_Ace"]].tolist() == [3, 2, 1, 0]
    assert played[["mood", "rank_field", "decisions"]].tolist() == ["glad", -2, 1]
    assert run.table("moves")["choice_name"].tolist() == run.table("games")["best_name"].tolist()
    assert set(run.table("moves")["question"]) == {"Pick"}


def test_games_and_states_travel_to_another_process(bazaar):
    distributed = pytest.importorskip("distributed")
    state = cs.load(bazaar).new(3, 1)
    assert pickle.loads(pickle.dumps(state)).view() == state.view()
    with distributed.Client(processes=False, n_workers=1, dashboard_address=None) as client:
        there = cs.simulate(bazaar, 200, "random", scheduler=client)
    assert_same_tables(there, cs.simulate(bazaar, 200, "random"))


def test_the_environments_reward_what_the_players_play_for(tmp_path):
    body = "for player in self.players:\n    player.score = player.choose('How many?', [5, 7])"
    path = rulebook(tmp_path, body, seats=6, more="aim = 'score'")
    env = cs.env(path)
    env.reset(seed=0)
    for _ in range(6):
        assert env.observe(env.agent_selection)["action_mask"].nonzero()[0].tolist() == [0, 1]
        env.step(1)
    assert set(env.rewards.values()) == {7}
    many = cs.vector_env(path, 8, "random")
    many.reset(seed=0)
    assert many.step(np.zeros(8, int))[1].tolist() == [5] * 8


def test_the_stored_samples_open():
    folder = SAMPLES / "format-1" / "rulebook"
    run = cs.open_run(folder / "run")
    assert all(run.replay(number)[-1].is_over for number in range(run.games))
    assert SavedGame.read(folder / "saved-game.json").states()[-1].rounds == 2
    master = f"master:weights={folder / 'weights.json'}"
    rows = cs.simulate(run.game, 300, [master, "random"]).table("players")
    assert rows.query("seat == 0")["win"].mean() > 0.8
