"""Tension, luck and families in the built-in games, against plain arithmetic."""

import numpy as np
import pytest
from scipy import stats

import codex_sim as cs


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
        leads = {round: lead for round, lead in leads.items() if not lead.all()}
        if end.rounds // 2 in leads:
            comebacks.append(np.dot(end.wins, leads[end.rounds // 2]) == 0)
        holders, count = set(range(players)), 0
        for lead in [*leads.values(), np.array(end.wins) > 0]:
            leaders = set(np.flatnonzero(lead))
            count += not holders & leaders
            holders = holders & leaders or leaders
        changes.append(count)
        if 5 in leads:
            won = np.array(end.wins)[leads[5]]
            leaders_win.append(won.sum() * np.mean(won > 0))
    drama = cs.analysis.topic(run, "drama").set_index("metric")["estimate"]
    curve = cs.analysis.topic(run, "leaders").set_index("round")
    assert drama["comeback"] == pytest.approx(np.mean(comebacks))
    assert drama["lead_changes"] == pytest.approx(np.mean(changes))
    assert curve["estimate"][5] == pytest.approx(np.mean(leaders_win))
    assert curve["n"][5] == len(leaders_win)


def test_luck_averages_nothing_and_narrows_the_intervals():
    run = cs.balance("codex", 3000, "master").run
    luck = cs.analysis.estimate(run, run.table("luck")["luck"], by="secret")
    errors = (luck["high"] - luck["estimate"]) / 1.96
    assert stats.chi2.sf(((luck["estimate"] / errors) ** 2).sum(), len(luck)) > 0.01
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
