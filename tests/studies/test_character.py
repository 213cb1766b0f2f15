"""Luck, skill and tension in games whose truth is known, and against plain arithmetic."""

from itertools import pairwise

import numpy as np
import pytest

import codex_sim as cs
from codex_sim import kit
from codex_sim.studies.character import Character


class Race(kit.Rules):
    die: int = 1
    choice: int = 0


SETUP = kit.record(die=kit.Int, choice=kit.Int)


def build(rules, cards, players):
    setup = kit.blank(SETUP)
    setup.die, setup.choice = rules.die, rules.choice
    return setup


@kit.kernel
def start(setup, state, key):
    state.rounds = state.end_reason = state.scores[0] = state.scores[1] = 0
    state.tie_breaks[0] = state.tie_breaks[1] = 0


@kit.kernel
def legal(setup, state, out):
    out[0], out[1] = 0, 1
    return 2


@kit.kernel
def apply(setup, state, action):
    """The later choice pays only at the end, so `greedy` too leaves some of the game to chance."""
    state.scores[state.player] += kit.roll(state, setup.die) + action * setup.choice * (
        state.rounds == 0
    )
    state.tie_breaks[state.player] += action * setup.choice
    state.rounds += state.player
    state.player = 1 - state.player if state.rounds < 6 else kit.NOBODY


@kit.kernel
def resample(setup, state, seat, stream):
    pass


cs.register(
    kit.GameSpec(
        name="race",
        title="Race",
        logic_version=1,
        players=range(2, 3),
        rules=Race,
        setup=SETUP,
        state=kit.state_record(),
        build=build,
        most_actions=2,
        most_decisions=lambda setup: 12,
        end_reasons=["finished"],
        start=start,
        legal=legal,
        apply=apply,
        resample=resample,
        view=lambda state, seat: {"scores": state.scores},
        describe=lambda state, action: f"take {action}",
    )
)


@pytest.mark.parametrize(
    ("rules", "luck", "skill"), [({"die": 6}, 1, 0.5), ({"choice": 1}, 0, 0.75)]
)
def test_a_game_of_pure_chance_and_one_with_none(rules, luck, skill):
    found = Character.of(cs.simulate("race", 4000, "greedy", rules=rules)).frame.set_index("metric")
    assert found["estimate"]["luck"] == pytest.approx(luck, abs=0.04)
    assert found["estimate"]["beats"] == pytest.approx(skill, abs=0.02)


@pytest.mark.parametrize(
    ("game", "players", "record"),
    [("edges", 3, ()), ("gnomes", 2, "moves"), ("codex", 4, "standings")],
)
def test_tension_is_that_of_the_replayed_games(game, players, record):
    run = cs.simulate(game, 40, "steady", players=players, record=record, workers=3)
    comebacks, changes, leaders_win = [], [], []
    for number in range(run.games):
        *states, end = run.replay(number)
        after = {state.rounds: np.array(state.scores) for state in states[::-1] if state.rounds}
        leads = {round: scores == scores.max() for round, scores in sorted(after.items())}
        comebacks.append(np.dot(end.wins, ~leads[end.rounds // 2]))
        sole = [
            lead.argmax() for lead in [*leads.values(), np.array(end.wins) > 0] if lead.sum() == 1
        ]
        changes.append(sum(one != other for one, other in pairwise(sole)))
        leaders_win.append(np.mean(np.array(end.wins)[leads[5]]))
    drama = cs.analysis.topic(run, "drama").set_index("metric")["estimate"]
    curve = cs.analysis.topic(run, "leaders").set_index("round")["estimate"]
    assert drama["comeback"] == pytest.approx(np.mean(comebacks))
    assert drama["lead_changes"] == pytest.approx(np.mean(changes))
    assert curve[5] == pytest.approx(np.mean(leaders_win))
    assert curve[drama["decided_round"]] >= 0.9 > curve[drama["decided_round"] - 1]


def test_luck_averages_nothing_and_narrows_the_intervals():
    run = cs.balance("codex", 3000, "master").run
    luck = cs.analysis.estimate(run, run.table("luck")["luck"], by="secret")
    assert ((luck["low"] < 0) & (luck["high"] > 0)).sum() >= 14
    plain = cs.analysis.estimate(run, "win", by="starter")
    judged = cs.analysis.starters(run).query("metric == 'win'")
    assert ((judged["high"] - judged["low"]) / (plain["high"] - plain["low"])).mean() < 0.96


def test_a_family_pools_its_cards():
    run = cs.simulate("codex", 2000, "steady")
    players = run.table("players")
    offered = players.melt("win", ["secret", "declined_1"])
    family = cs.analysis.topic(run, "objective_families").set_index("family")["estimate"]
    assert family["diagonals of 1 kingdom for 2 points"] == pytest.approx(
        offered.query("87 <= value <= 90")["win"].mean()
    )
