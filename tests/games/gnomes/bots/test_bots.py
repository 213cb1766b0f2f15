"""The bots' strength, and that the stand-in set makes a real game."""

from collections import Counter
from itertools import combinations

import pytest
from scipy import stats

import codex_sim as cs
from codex_sim.engine import weights
from codex_sim.engine.random import STREAM
from codex_sim.engine.records import blank
from codex_sim.games.gnomes.rules.layout import KINDS
from codex_sim.learning.lab import Lab, Terms
from tests.support import python

STYLES = ("miner", "jeweller", "tinkerer", "speculator")


def players_of(bots, games):
    return cs.simulate("gnomes", games, bots, seed=1, workers=1).table("players")


def win_rate(bot, other, games=1000):
    seatings = [players_of(bots, games) for bots in ([bot, other], [other, bot])]
    return (
        sum(table["win"][table["seat"] == seat].mean() for seat, table in enumerate(seatings)) / 2
    )


def test_each_bot_beats_the_one_before():
    assert win_rate("greedy", "random") >= 0.9
    assert win_rate("steady", "greedy") >= 0.75
    assert win_rate("search:rollouts=200", "steady", games=25) > 0.6


@pytest.mark.parametrize("players", [2, 3, 4])
def test_steady_games_end_on_points_in_time_and_use_every_action(players):
    run = cs.simulate("gnomes", 1000, "steady", players=players, record="moves", workers=1)
    games = run.table("games")
    assert (games["end_reason"] == "end_points").mean() >= 0.99
    assert games["rounds"].between(7, 14).mean() >= 0.9
    assert set(run.table("moves")["kind"]) == set(KINDS)


def test_no_style_dominates():
    for one, other in combinations(STYLES, 2):
        assert 0.35 <= win_rate(f"steady:style={one}", f"steady:style={other}") <= 0.65


def test_each_style_lives_up_to_its_name():
    bots = [f"steady:style={style}" for style in STYLES]
    run = cs.simulate("gnomes", 500, bots, record="moves", workers=1)
    points = run.table("players").groupby("seat")
    leaders = points[["mining_points", "jewelry_points", "artifact_points"]].mean().idxmax()
    bought = run.table("moves").query("kind == 'buy_gems'").groupby("seat")["gems"].sum()
    assert [*leaders, bought.idxmax()] == [0, 1, 2, 3]


def test_random_takes_every_legal_action_with_equal_odds():
    game = cs.load("gnomes")
    choose, stream = game.kernels.chooser("random").call, blank(STREAM)
    bot = game.kernels.new_bots([{}], 2)[0]
    for state in cs.simulate(game, 1, "random", seed=2).replay(0)[:-1:25]:
        codes = state.legal_codes()
        drawn = Counter(choose(state.setup, state.record, bot, stream) for _ in codes * 60)
        assert set(drawn) == set(codes)
        assert stats.chisquare(list(drawn.values())).pvalue > 1e-4


def test_the_games_are_the_same_without_the_jit():
    script = """
import codex_sim as cs
bots = ["steady", "greedy", "random", "search:rollouts=1"]
for rules, seats in (({}, 3), ({"max_rounds": 2, "actions": 1, "gem_supply": 5}, 4)):
    run = cs.simulate("gnomes", 1, bots[:seats], rules=rules, record="moves,prices,purchases,finds")
    for table in run.tables:
        print(run.table(table).to_csv())
"""
    assert python("-c", script, NUMBA_DISABLE_JIT="1").stdout == python("-c", script).stdout


def test_master_does_without_an_item_and_misses_it():
    game = cs.load("gnomes")
    lab = Lab(game, 2, [weights.shipped(game.spec).stored["network"]], 0, workers=1)
    (lathe,) = (card.number for card in lab.families if card.name == "Diamond lathe")
    free, barred = (lab.play(Terms(frozenset(bars)), 1500) for bars in ([], [lathe]))
    assert free.tallies["taken"][..., lathe].any() and not barred.tallies["taken"][..., lathe].any()
    assert free.outcomes["win"].mean() == 0.5 > barred.outcomes["win"].mean() + 0.02
