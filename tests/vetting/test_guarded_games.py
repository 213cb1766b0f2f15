"""A fault in a user's game stops its use, and is named. A sound game is never refused."""

import re
from pathlib import Path

import numpy as np
import pytest

import codex_sim as cs
from codex_sim import checks
from codex_sim.batch.own_files import run_file
from codex_sim.engine import network, registry
from codex_sim.engine.random import STREAM
from codex_sim.engine.records import blank
from codex_sim.jit.compiling import address_of
from codex_sim.vetting import gate
from tests.support import assert_same_tables, command

FILE = Path(__file__).with_name("game_lab.py")


@pytest.fixture(scope="module", autouse=True)
def lab():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(registry, "_registered", {})
        yield run_file(FILE)


def load(fault):
    return cs.load("lab", {"fault": fault})


def unchecked(fault):
    with gate.waived():
        return load(fault)


def place_of(fault):
    lines = enumerate(FILE.read_text().splitlines(), 1)
    (number,) = (
        number for number, line in lines if re.search(rf"  # (\w+ )?{fault}( \w+)?$", line)
    )
    return rf"\(game_lab.py, line {number}\)"


@pytest.mark.parametrize("variant", ["none", "shuffled_in_place", "not_reset"])
def test_a_sound_game_passes(variant):
    assert gate._check(unchecked(variant))


@pytest.mark.parametrize(
    ("fault", "field"),
    [
        ("bid", "bid"),
        ("bonus", "bonus"),
        ("trap", "trap"),
        ("late_roll", "trap"),
        ("deck", "deck"),
        ("top_card", "deck"),
        ("hand", "deck"),
        ("key", "key"),
    ],
)
def test_one_forgotten_secret_among_several_is_found(fault, field):
    with pytest.raises(cs.InputError, match=rf"resample leaves a secret.*state\.{field}\b"):
        load(fault)


SLIPS = {
    "overrun": "index 2 is out of range for an array of length 2",
    "negative": "index -1 is out of range",
    "division": "division by zero",
    "fraction": "fraction 1.5 cannot go into",
    "large_pile": "0 to 256 cards",
    "same_ids": "a different id for each card",
}


@pytest.mark.parametrize("fault", SLIPS)
def test_a_slip_names_its_line_in_the_check_and_in_play(fault):
    told = f"{SLIPS[fault]}.*{place_of(fault)}"
    with pytest.raises(cs.InputError, match=told):
        load(fault)
    with gate.waived(), pytest.raises(cs.InputError, match=rf"In game \d+ of seed 5.*{told}"):
        cs.simulate(load(fault), 50, "random", seed=5, workers=2)


@pytest.mark.parametrize(
    ("fault", "told"),
    [
        ("no_action", "legal must return from 1"),
        ("unseeded", "One seed gives different games"),
        ("writes_setup", "writes to the setup"),
        ("peeking_bot", "plain reads what its seat cannot see"),
        ("illegal_bot", "plain plays illegally"),
        ("changes_view", "resample changes what view shows"),
        ("half", f"fraction 2.5 .*{place_of('half')}"),
    ],
)
def test_other_faults_are_refused(fault, told):
    with pytest.raises(cs.InputError, match=told):
        load(fault)


@pytest.mark.parametrize(
    "use",
    [cs.simulate, cs.balance, cs.env, cs.vector_env, lambda game: cs.train(game, "none.json")],
)
def test_no_use_of_a_game_goes_round_the_check(use):
    with pytest.raises(cs.InputError, match="lab has a fault"):
        use(unchecked("overrun"))


def test_advice_does_not_go_round_the_check_either():
    with pytest.raises(cs.InputError, match="lab has a fault"):
        cs.advise(unchecked("bid").new())


def test_the_full_check_lists_the_fault_that_the_quick_one_stops_at(monkeypatch):
    monkeypatch.setattr(checks, "CHECKS", [checks.games_end, checks.secrets_are_dealt_again])
    faults = [fault for _, fault in checks.run_checks(unchecked("bid"))]
    assert not faults[0] and "state.bid" in faults[1]


def test_each_game_starts_from_zeros():
    runs = [
        cs.simulate(load(fault), 40, "random", record="moves") for fault in ("none", "not_reset")
    ]
    assert_same_tables(*runs)


def test_an_action_of_minus_one_is_one_like_any_other():
    moves = cs.simulate(load("none"), 5, "plain", record="moves").table("moves")
    assert moves["action"].tolist() == [-1] * 5 * 8

    bot, stream = load("none").kernels.new_bots([{}], 2)[0], blank(STREAM)
    network.begin(bot)
    for action, bonus in [(-1, 50), (1, 0), (2, 10)]:
        network.offer(bot, stream, action, bonus)
    assert bot.mind.chosen_action == -1


def test_an_error_under_master_reaches_the_user():
    state = load("late_error").new()
    kernels = state.game.kernels
    bot = kernels.new_bots([{"rollouts": 4, "horizon": 2}], 2)[0]
    bot.mind.chooser = address_of(kernels.chooser("master").pointer)
    search = kernels.chooser("search-master").call
    assert search(state.setup, state.record, bot, blank(STREAM)) in state.legal_codes()
    state.record.top = -7
    bot.cancelled = 1  # so that there are no rollouts, and only `master` tries an action
    with pytest.raises(cs.InputError, match=f"my own error {place_of('late_error')}"):
        search(state.setup, state.record, bot, blank(STREAM))


def test_an_error_in_an_environment_names_its_line(lab):
    game = load("none")
    envs = cs.vector_env(game, 2, "random", seat=0)
    envs.reset(seed=0)
    game.setup(2).fault = lab.DIVISION
    with pytest.raises(cs.InputError, match=place_of("division")):
        envs.step(np.zeros(2, int))


def test_a_pass_is_remembered_until_the_game_changes(tmp_path, monkeypatch):
    checked = []
    monkeypatch.setattr(gate.cache, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(gate, "_check", lambda game: checked.append(game) or True)
    monkeypatch.setattr(registry, "_registered", {})
    source = FILE.read_text()
    edits = [source, source, source.replace('"bonus": int', '"extra": int'), source]
    counts = []
    for text in [*edits, source.replace("3 * (action", "4 * (action")]:
        (tmp_path / FILE.name).write_text(text)
        run_file(tmp_path / FILE.name)
        cs.load("lab")
        counts.append(len(checked))
    assert counts == [1, 1, 2, 2, 3]


def test_the_command_refuses_before_it_stores_anything(tmp_path):
    flags = ("simulate", "lab", "--set", "fault=negative", "--out", tmp_path / "run")
    result = command("--plugin", FILE, *flags, check=False)
    assert result.returncode == 2 and re.search(place_of("negative"), result.stderr)
    assert not (tmp_path / "run").exists()
