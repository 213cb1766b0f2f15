"""`master` in every game: its arithmetic, its strength, its training and its files."""

import json
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import codex_sim as cs
from codex_sim import checks, kit
from codex_sim.batch.own_files import run_file
from codex_sim.engine import network, weights
from codex_sim.learning.course import Course
from tests.support import ROOT, SAMPLES

run_file(ROOT / "examples" / "game_tricks.py")


def plain_rating(arrays, facts):
    first, second, biases, outputs = (
        arrays[n].astype(int) for n in ("first", "second", "biases", "outputs")
    )
    units = np.clip(sum(first[row] * amount for row, amount in facts), 0, 4095)
    return int(np.clip((units @ second) // 1024 + biases, 0, 4095) @ outputs // 256)


def rated(bot, rows, amounts, shared):
    network.begin(bot)
    for index in range(len(rows)):
        if index == shared:
            network.share(bot)
        network.weigh_row(bot, rows[index], amounts[index])
    return network.rating_of(bot)


@given(
    st.lists(st.tuples(st.integers(1, 500), st.integers(-3, 3)), max_size=25), st.integers(0, 25)
)
def test_the_network_rates_as_plain_arithmetic_would(facts, shared):
    game = cs.load("edges")
    setting = weights.shipped(game.spec).digest
    bot = game.kernels.new_bots([{"network": setting}], 2)[0]
    rows, amounts = np.array(facts, np.int64).reshape(-1, 2).T.copy()
    call = kit.compiled(
        rated, game.kernels.bot, kit.array_of(np.int64), kit.array_of(np.int64), np.int64
    )
    expected = plain_rating(weights.arrays_of(game.spec, setting), [(0, 1), *facts])
    assert call(bot, rows, amounts, shared) == expected


def win_share(game, bot, rival, games):
    runs = [cs.simulate(game, games, bots, seed=5) for bots in ([bot, rival], [rival, bot])]
    return np.mean([run.table("players")["win"][seat::2] for seat, run in enumerate(runs)])


def test_a_barred_master_does_without():
    moves = cs.simulate("codex", 20, ["master:barred=blind", "master"], record="moves").table(
        "moves"
    )
    assert moves.query("source == 'deck'")["seat"].unique().tolist() == [1]


def test_search_plays_on_top_of_it():
    run = cs.simulate("edges", 2, ["search:bot=master,rollouts=10", "master"])
    assert run.replay(1)[-1].scores == run.table("players")["score"].tolist()[2:]


def stop_after(monkeypatch, games):
    monkeypatch.setattr(Course, "done", property(lambda c: min(c.progress.games / games, 1)))


def die_once(monkeypatch):
    """At the fourth point of the curve. A course that began anew would die there again."""
    save = Course._save

    def save_and_die(course, learner):
        save(course, learner)
        if len(course.progress.curve) == 4 and not deaths[1:]:
            deaths.append(course.progress.games)
            raise KeyboardInterrupt

    deaths = []
    monkeypatch.setattr(Course, "_save", save_and_die)
    return deaths


def test_a_game_with_no_features_learns_resumes_and_does_not_peek(tmp_path, monkeypatch):
    stop_after(monkeypatch, 40_000)
    deaths = die_once(monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        cs.train("tricks", tmp_path / "cut.json", players=2, workers=1)
    with pytest.raises(cs.InputError, match="other settings"):
        cs.train("tricks", tmp_path / "cut.json", players=3)
    bot = cs.train("tricks", tmp_path / "cut.json", players=2)
    assert json.loads((tmp_path / "cut.json").read_text())["curve"][3]["games"] == deaths[0]
    assert [path.name for path in tmp_path.iterdir()] == ["cut.json"]
    assert win_share("tricks", bot, "random", 1000) > 0.6
    states = checks.positions(cs.load("tricks"), 60)
    assert not checks.peeks(lambda state: checks.decision(state, bot), states)


def test_a_resumed_training_with_features_repeats_exactly(tmp_path, monkeypatch):
    stop_after(monkeypatch, 1500)
    cs.train("edges", tmp_path / "whole.json", players=2)
    die_once(monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        cs.train("edges", tmp_path / "cut.json", players=2, workers=1)
    cs.train("edges", tmp_path / "cut.json", players=2)
    whole, cut = (json.loads((tmp_path / f"{name}.json").read_text()) for name in ("whole", "cut"))
    assert cut["network"] == whole["network"]


def test_stored_weights_of_a_policy_still_play():
    path = SAMPLES / "format-1" / "policy-tricks.json"
    assert win_share("tricks", f"master:weights={path}", "random", 500) > 0.6


def test_the_weights_of_a_release_still_play_and_a_run_keeps_them(tmp_path):
    path = shutil.copy(SAMPLES / "format-1" / "master-tricks.json", tmp_path / "w.json")
    assert win_share("tricks", f"master:weights={path}", "random", 500) > 0.6
    run = cs.simulate("tricks", 5, f"master:weights={path}", out=tmp_path / "run")
    path.unlink()
    assert (
        cs.open_run(run.folder).replay(4)[-1].scores == run.table("players")["score"].tolist()[-2:]
    )


@pytest.mark.parametrize(
    ("game", "change", "told"),
    [
        ("edges", {}, "trained for tricks, not for edges"),
        ("tricks", {"layout": "0"}, "before the state's fields of tricks changed"),
        ("tricks", {"network": {}}, "is damaged"),
        ("tricks", {"format": 2}, "format 2"),
    ],
)
def test_weights_that_do_not_fit_are_refused_by_name(tmp_path, game, change, told):
    stored = json.loads((SAMPLES / "format-1" / "master-tricks.json").read_text())
    (tmp_path / "w.json").write_text(json.dumps(stored | change))
    with pytest.raises(cs.InputError, match=f"w.json .*{told}"):
        cs.simulate(game, 1, f"master:weights={tmp_path / 'w.json'}")


def test_balance_trains_a_bot_once_and_retrain_adapts_the_shipped_one(tmp_path):
    first = cs.balance("tricks", 50, out=tmp_path / "own").run.table("players")
    again = cs.balance("tricks", 80, out=tmp_path / "own")
    assert [run.bots[0] for run in again.runs] == ["master", "thrifty"]
    assert again.run.table("players").head(100).equals(first)
    study = cs.balance("edges", 20, rules={"end_score": 10}, retrain=True, out=tmp_path / "edges")
    assert study.run.bots == ["master (retrained)"] * 2
    assert (
        study.run.plan.bots[0].settings != cs.simulate("edges", 1, "master").plan.bots[0].settings
    )
