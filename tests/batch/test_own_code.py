"""The games played are those of the user's code as it is now."""

import importlib
import multiprocessing
import pickle
import shutil
import sys
import threading

import numba
import numpy as np
import pandas as pd
import pytest

import codex_sim as cs
from codex_sim import commands
from codex_sim.batch.own_files import run_file
from codex_sim.engine import registry
from codex_sim.games import codex
from codex_sim.vetting.gate import waived
from tests.support import ROOT, SAMPLES, assert_same_tables, command, command_here

FILE = "game_tricks.py"  # under the example's name, the unedited game needs no compiling again
TRICKS = (ROOT / "examples" / FILE).read_text()
WEIGHTS = np.array([1.0])


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    monkeypatch.setattr(registry, "_registered", {})
    monkeypatch.setitem(commands.plugin_files, "tricks", None)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)


@pytest.fixture
def unchecked():
    """The quick check would compile six more kernels for each edit."""
    with waived():
        yield


def total(out=None, games=20):
    """All the points of a game: 1 + 2 + 3 + 4 + 5, times whatever an edit made of them."""
    return cs.simulate("tricks", games, "random", out=out).table("players")["score"].sum() / games


def scaled(factor):
    return TRICKS.replace("+= state.rounds", f"+= {factor} * state.rounds")


def test_a_reloaded_game_plays_as_edited_and_spoils_no_cache(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    file = tmp_path / "reloaded" / FILE
    file.parent.mkdir()
    file.write_text(TRICKS)
    module = importlib.import_module("reloaded.game_tricks")
    file.write_text(scaled(7))  # not loaded yet, so it must not be played or cached
    assert total(tmp_path / "run") == 15
    importlib.reload(module)
    with waived():
        assert total() == 105
        with pytest.raises(cs.InputError, match="code of the game tricks differs"):
            total(tmp_path / "run", 40)
        with pytest.raises(cs.InputError, match="no longer ends as it did"):
            cs.open_run(tmp_path / "run").replay(0)
    file.write_text(TRICKS)
    flags = ("simulate", "tricks", "--bots", "random", "--games", 40, "--out", tmp_path / "run")
    assert "Compiling" not in command("--plugin", file, *flags).stderr
    assert pd.read_parquet(tmp_path / "run/players")["score"].sum() == 40 * 15


def test_a_game_plays_with_the_values_that_its_globals_and_helpers_have_now(tmp_path, unchecked):
    (tmp_path / "numbers_beside.py").write_text("import numpy as np\nTIMES = np.array([2])")
    (tmp_path / FILE).write_text(
        "import numbers_beside\nBONUS = 1\n" + scaled("BONUS * numbers_beside.TIMES[0]")
    )
    module = run_file(tmp_path / FILE)
    loaded = cs.load("tricks")
    module.BONUS = 3
    assert total() == 90
    module.numbers_beside.TIMES[0] = 5
    assert total() == 225
    assert cs.simulate(loaded, 1, "random").table("players")["score"].sum() == 30


def test_an_edit_to_the_setup_is_refused_but_one_to_the_report_is_not(tmp_path, unchecked):
    def play(source):
        (tmp_path / FILE).write_text(source)
        run_file(tmp_path / FILE)
        return total(tmp_path / "run")

    assert play(TRICKS) == play(TRICKS.replace("The best card dealt", "Best card")) == 15
    with pytest.raises(cs.InputError, match="code of the game tricks differs"):
        play(TRICKS.replace("players, rules.hand_size,", "players, rules.hand_size - 1,"))


def test_the_default_folder_follows_the_code_and_the_report_names_the_plugin(tmp_path, unchecked):
    for source, run in ((TRICKS, command_here), (scaled(7), command_here), (TRICKS, command)):
        (tmp_path / FILE).write_text(source)
        flags = ("balance", "tricks", "--bots", "random", "--games", 50)
        run("--plugin", FILE, *flags, cwd=tmp_path)
    reports = list(tmp_path.glob("runs/*/report.html"))
    assert len(reports) == 2
    assert f"codex-sim --plugin {FILE} balance tricks" in reports[0].read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("folder", "game", "bots", "file", "old", "new"),
    [
        ("plugin-run", "tricks", "random", "game_tricks.py", "+= state.rounds", "+= 2"),
        ("bot-run", "codex", "bots.py:FaceUp,bots.py:collector", "bots.py", "face up", "face down"),
    ],
)
def test_a_run_stored_with_no_hash_extends_unless_it_plays_otherwise(
    tmp_path, monkeypatch, unchecked, folder, game, bots, file, old, new
):
    monkeypatch.chdir(shutil.copytree(SAMPLES / "format-1/own-code", tmp_path / "copy"))
    run_file(tmp_path / "copy/game_tricks.py")
    assert_same_tables(cs.simulate(game, 14, bots, out=folder), cs.simulate(game, 14, bots))
    path = tmp_path / "copy" / file
    path.write_text(path.read_text().replace(old, new))
    run_file(tmp_path / "copy/game_tricks.py")
    with pytest.raises(cs.InputError, match=r"code of the game tricks differs|source or weights"):
        cs.simulate(game, 15, bots, out=folder)


@numba.njit
def weight():
    return WEIGHTS[0]


def weighted(move):
    return weight() * move.points


def test_a_function_bot_plays_with_the_values_that_it_would_read_now():
    def score():
        return cs.simulate("codex", 50, [weighted, "random"]).table("players")["score"][::2].mean()

    eager = score()
    WEIGHTS[0] = -1
    assert score() < eager / 2
    WEIGHTS[0] = 1
    assert score() == eager


@pytest.mark.parametrize(
    "source",
    [
        "import helper\nclass Bot:\n def choose(self, view, actions, rng):\n"
        "  return actions[helper.pick()]",
        "class Bot:\n def choose(self, view, actions, rng):\n"
        "  from helper import pick\n  return actions[pick()]",
    ],
    ids=["at the top", "while playing"],
)
def test_bots_in_two_folders_keep_their_own_modules(tmp_path, source):
    def write(name, index):
        (tmp_path / name).mkdir(exist_ok=True)
        (tmp_path / name / "bot.py").write_text(source)
        (tmp_path / name / "helper.py").write_text("def pick():\n import deep\n return deep.AT")
        (tmp_path / name / "deep.py").write_text(f"AT = {index}")
        return f"{tmp_path / name}/bot.py:Bot"

    def sides(*bots, **options):
        run = cs.simulate("codex", 1, bots, rules={"max_rounds": 1}, **options)
        return run.table("players")["side"].tolist()

    assert sides(write("a", 0), write("b", 1), out=tmp_path / "run") == ["corners", "centre"]
    assert sides(write("a", 1), write("b", 0)) == ["centre", "corners"]
    with pytest.raises(cs.InputError, match="source or weights"):
        sides(write("a", 1), write("b", 0), out=tmp_path / "run")


class OneSeat:
    seat = None

    def choose(self, view, actions, rng):
        assert self.seat in (None, view["seat"])
        self.seat = view["seat"]
        return actions[0]


def test_a_class_gives_each_seat_its_own_object():
    short = {"rules": {"max_rounds": 2}, "players": 3}
    assert cs.simulate("edges", 2, OneSeat, **short).is_finished
    assert len(cs.tournament("edges", 2, [OneSeat, "random"], **short))


def test_one_object_is_copied_for_each_further_seat_or_refused():
    short, bot = {"rules": {"max_rounds": 2}, "players": 3}, OneSeat()
    assert cs.simulate("edges", 2, bot, **short).is_finished
    assert bot.seat == 0
    bot = OneSeat()
    assert cs.simulate("edges", 2, ["random", bot, bot], **short).is_finished
    bot.lock = threading.Lock()
    with pytest.raises(cs.InputError, match="cannot take several seats"):
        cs.simulate("edges", 2, bot, **short)


def played_on(game, state, run):
    state.apply(state.legal_codes()[0])
    return cs.simulate(game, 20, "random").table("players"), state.view(), run.replay(3)[-1].scores


def test_a_fresh_process_can_use_what_a_user_holds(tmp_path):
    (tmp_path / FILE).write_text(TRICKS)
    run_file(tmp_path / FILE)
    games = [cs.load("tricks", {"hand_size": 3}), cs.load("codex", {"objectives.91.points": 9})]
    jobs = [(game, game.new(seed=1), cs.simulate(game, 5, "random")) for game in games]
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        answers = pool.starmap_async(played_on, jobs).get(timeout=200)
    for job, (table, *rest) in zip(jobs, answers, strict=True):
        own_table, *own = played_on(*job)
        assert table.equals(own_table) and rest == own


def test_boards_environments_and_studies_survive_a_pickle(tmp_path):
    board, env = codex.Board(81), cs.env("codex")
    board.place(5, 1, 1)
    env.reset(seed=1)
    env.step(0)
    study = cs.balance("edges", 3, OneSeat, out=tmp_path)
    copies = pickle.loads(pickle.dumps((board, env, study)))
    assert copies[0].place(41, -1, -1) == board.place(41, -1, -1) == 2
    assert copies[1].last()[0]["observation"].tolist() == env.last()[0]["observation"].tolist()
    assert_same_tables(copies[2].run, study.run)
