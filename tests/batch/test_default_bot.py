"""`master` plays wherever no bot is named, and its runs replay without it."""

import dataclasses
import shutil

import pytest

import codex_sim as cs
from codex_sim import kit
from codex_sim.batch.shards import ShardJob
from tests.known import race
from tests.support import assert_same_tables


def test_master_plays_and_a_stored_run_goes_on_with_its_own_bots(tmp_path):
    assert cs.simulate("edges", 2).bots == ["master", "master"]
    cs.simulate("edges", 2, ["steady", "random", "steady"], out=tmp_path)
    resumed = cs.simulate("edges", 5, out=tmp_path)
    assert_same_tables(resumed, cs.simulate("edges", 5, ["steady", "random", "steady"]))


def test_a_users_game_trains_its_master_once_for_all_commands(monkeypatch, tmp_path):
    first = cs.simulate("race", 20)
    monkeypatch.setattr("codex_sim.learning.settling.sit", None)
    assert_same_tables(first, cs.simulate("race", 20, "master"))
    assert cs.balance("race", 20, out=tmp_path).run.plan.bots == first.plan.bots
    assert (tmp_path / "weights" / "master.json").exists()
    assert set(cs.tournament("race", 5)["bot"]) == {"random", "greedy", "master"}


@pytest.mark.parametrize("bots", ["master", ["search:rollouts=4", "steady"]])
def test_a_learned_or_searching_bot_is_not_needed_to_replay(bots, tmp_path, monkeypatch):
    moves = cs.simulate("edges", 7, bots, record="moves", out=tmp_path / "moves").table("moves")
    cs.simulate("edges", 3, bots, out=tmp_path / "run", workers=2)
    cs.simulate("edges", 7, bots, out=tmp_path / "run", workers=2)
    assert not (tmp_path / "moves" / "actions").exists()
    monkeypatch.setattr(ShardJob, "results", None)
    run = cs.open_run(tmp_path / "run")
    assert run.tables == ("games", "players")
    for number in range(7):
        assert run.actions(number) == moves.query("game == @number")["action"].tolist()
        assert run.replay(number)[-1].is_over
    assert cs.analysis.topic(run, "drama")["n"].max() == 7


def test_a_frozen_bot_stores_no_moves(tmp_path):
    cs.simulate("edges", 2, "steady", out=tmp_path)
    assert not (tmp_path / "actions").exists()


@pytest.mark.parametrize(
    "part",
    [
        {"bots": {"master": kit.BotSpec(race.resample)}, "default_bot": "master"},
        {"output": kit.Output(topics=[dataclasses.replace(race.CARDS, name="drama")])},
        {"output": kit.Output(details={"standings": kit.Detail([], race.resample, len)})},
    ],
)
def test_a_game_may_not_take_a_name_that_every_game_has(part):
    with pytest.raises(cs.InputError, match="Give yours another name"):
        cs.register(dataclasses.replace(cs.load("race").spec, **part))


def test_a_run_opens_and_replays_without_its_stored_moves(tmp_path):
    whole = cs.simulate("edges", 5, out=tmp_path / "whole")
    shutil.copytree(whole.folder, tmp_path / "bare", ignore=shutil.ignore_patterns("actions"))
    bare = cs.open_run(tmp_path / "bare")
    assert_same_tables(bare, whole)
    assert bare.actions(4) == whole.actions(4)
