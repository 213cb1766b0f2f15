"""The deal, the forced objective, and dealing again what a seat has not seen."""

from collections import Counter
from itertools import permutations

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import codex_sim as cs
from codex_sim.games.codex.rules import layout
from tests.games.codex import sets, twin
from tests.games.codex.referee import cards_of, decks_of, every_card

PRINTED = twin.printed_tables()


def assert_uniform(counts, outcomes):
    assert set(counts) == set(outcomes)
    assert stats.chisquare(list(counts.values())).pvalue > 1e-4


def test_all_that_is_dealt_is_uniform():
    run = cs.simulate("codex", 20_000, "random", players=3, workers=1)
    objectives, dealt = range(87, 103), run.table("players").query("seat == 2")
    piles = {"starter": range(81, 87), "hand_1": range(1, 41), "hand_3": range(41, 81)}
    for column, ids in (piles | {"secret": objectives, "declined_1": objectives}).items():
        assert_uniform(Counter(dealt[column]), ids)
    common = run.table("games")[["common_1", "common_2"]].itertuples(index=False)
    assert_uniform(Counter(common), permutations(objectives, 2))


def test_other_bots_and_rules_meet_the_same_deals():
    dealt = ["starter", "hand_1", "hand_2", "hand_3"]
    one = cs.simulate("codex", 100, "random", workers=1).table("players", dealt)
    other = cs.simulate("codex", 100, "steady", rules={"end_score": 9}, workers=1)
    pd.testing.assert_frame_equal(one, other.table("players", dealt))


def test_adding_or_removing_a_card_keeps_the_order_of_the_others():
    def order(rows):
        game, _ = sets.load({"market_size": 0}, cards=rows)
        decks = (decks_of(game.new(2, 1, number)).values() for number in range(100))
        return [[[id for id in deck if id not in (0, 17, 500)] for deck in two] for two in decks]

    rows = PRINTED["cards"]
    base = order(rows)
    assert base[0] != base[1]
    assert base == order([row for row in rows if row["id"] != "17"])
    assert base == order([sets.card(0), sets.card(500, "gold"), *rows[::-1]])


def test_a_forced_objective_goes_to_one_random_player_and_the_rest_of_the_deal_stays():
    base, forced = (
        cs.simulate("codex", 3000, "random", players=3, rules=rules, workers=1)
        for rules in (None, {"forced_objective": 91})
    )
    players, games = forced.table("players"), forced.table("games")
    holders = players[players["secret"] == 91]
    assert holders["game"].tolist() == list(range(3000))
    assert_uniform(Counter(holders["seat"]), range(3))
    assert players["declined_1"].isna().equals(players["secret"] == 91)
    assert 91 not in {*players["declined_1"].dropna(), *games["common_1"], *games["common_2"]}
    before = base.table("games")["common_1"]
    assert (games["common_1"] == before).equals(before != 91)
    assert players["hand_1"].equals(base.table("players")["hand_1"])
    with pytest.raises(cs.InputError, match="no objective 5"):
        cs.simulate("codex", 1, "random", rules={"forced_objective": 5})


def objectives_of(state, seat):
    player, ids = state.record.seats[seat], state.setup.objective_ids
    return ids[player.offered[: player.choices]].tolist()


@given(sets.rule_sets(), st.integers(2, 4), st.integers(0, 2**32), st.floats(0, 1))
def test_a_resampled_world_looks_the_same_and_holds_each_card_once(rules, players, seed, part):
    run = cs.simulate("codex", 1, "random", players=players, rules=rules, seed=seed, workers=1)
    state, actions, seat = run.game.new(players, seed), run.actions(0), seed % players
    for action in actions[: int(part**2 * (len(actions) - 1))]:
        state.apply(action)
    world = state.resampled(seed, seat)
    assert world.view(seat) == state.view(seat)
    assert every_card(world) == list(range(1, 81))
    offered = [id for other in range(players) for id in objectives_of(world, other)]
    assert len({*offered, *world.view(seat)["common"]}) == len(offered) + len(
        world.view(seat)["common"]
    )
    while not world.is_over:
        world.apply(world.legal_codes()[-1])
    assert every_card(world) == list(range(1, 81))


def test_resampling_is_uniform_among_the_worlds_that_fit():
    rules = {"market_size": 0, "hand_resource": 1, "hand_gold": 0, "common_objectives": 0}
    rows = [sets.card(id, kingdom=twin.KINGDOMS[id % 2]) for id in range(8)]
    game, _ = sets.load(rules, cards=rows, objectives=PRINTED["objectives"][:5])
    state = game.new(2, seed=2)
    while state.rounds < 1:
        state.apply(state.legal_codes()[0])  # face down

    def hidden_cards(world):
        hand, laid = cards_of(world, 1)
        return *hand, *laid, *decks_of(world)["resource"]

    def backs(cards):
        return [id % 2 for id in cards[:3]]  # in the hand, on the board, and on top of the deck

    truth = hidden_cards(state)
    fitting = [cards for cards in permutations(truth) if backs(cards) == backs(truth)]
    unseen = set(game.cards.by_id("objectives")) - set(state.view(0)["offered"])
    cards, secrets, pairs = Counter(), Counter(), Counter()
    for seed in range(40 * len(fitting)):
        world = state.resampled(seed, 0)
        cards[hidden_cards(world)] += 1
        secrets[world.view(1)["players"][0]["secret"]] += 1
        pairs[tuple(objectives_of(world, 1))] += 1
    assert_uniform(cards, fitting)
    assert_uniform(secrets, unseen)
    assert_uniform(pairs, permutations(unseen, 2))


@pytest.mark.parametrize("seat_known", [False, True])
def test_before_the_deal_resampling_draws_starters_objectives_and_the_first_player(seat_known):
    state = cs.load("codex", {"seat_known": seat_known}).new(3, seed=1)
    state.apply(state.legal_codes()[0])
    starters, common, firsts = Counter(), Counter(), Counter()
    for seed in range(500):
        world = state.resampled(seed)
        while world.record.phase < layout.PLACE:
            world.apply(world.legal_codes()[0])
        view = world.view(0)
        starters[view["players"][0]["starter"], view["players"][0]["side"]] += 1
        common[view["common"][0]] += 1
        firsts[world.player] += 1
    others = set(range(81, 87)) - {state.view()["players"][0]["starter"]}
    assert_uniform(starters, [(id, side) for id in others for side in twin.SIDES])
    assert_uniform(common, range(87, 103))
    if seat_known:
        assert set(firsts) == {0}
    else:
        assert_uniform(firsts, range(3))
