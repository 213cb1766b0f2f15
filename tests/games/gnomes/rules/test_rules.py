"""The worked examples, single rules with their right values, and what is refused."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import codex_sim as cs
from codex_sim.engine.cards import CardSet
from codex_sim.games import gnomes
from codex_sim.games.gnomes.rules.cards import GEMS

COUNTS = st.lists(st.integers(0, 60), min_size=4, max_size=4)
PRICES = st.lists(st.integers(1, 15), min_size=4, max_size=4)


def played(*actions, players=2, **rules):
    state = cs.load("gnomes", rules).new(players, seed=1)
    for action in actions:
        state.apply(action)
    return state


def test_buying_four_rubies():
    view = played("buy 4 ruby").view(0)
    assert (view["players"][0]["gold"], view["current"]["ruby"], view["target"]["ruby"]) == (
        7,
        4,
        5,
    )


def test_paying_raises_the_targets_up_to_the_ceiling():
    cost = {"spaces.1.cost_diamond": 3, "spaces.1.cost_emerald": 1}
    moves = ["buy 3 diamond", "take gold", "buy 1 emerald", "take gold"]
    state = played(*moves, start_prices=[13, 4, 4, 2], start_gold=50, **cost)
    assert list(state.view()["target"].values()) == [14, 4, 4, 3]
    state.apply("buy space 1")
    assert list(state.view()["target"].values()) == [15, 4, 4, 4]


def test_the_market_s_worked_examples():
    assert gnomes.settle_prices(targets=[7, 4, 3, 6], mined=[0, 2, 5, 1]) == [7, 2, 1, 5]
    assert gnomes.correct_market(prices=[7, 2, 7, 5], held=[9, 0, 6, 20]) == (7, [5, 2, 6, 5])
    assert gnomes.settle_prices([20, 4, 3, 6], [0, 2, 5, 1], min_price=3, max_price=20)[:2] == [
        20,
        3,
    ]


@given(PRICES, COUNTS)
def test_the_market_s_kernels_follow_the_rules(prices, counts):
    pairs = list(zip(prices, counts, strict=True))
    assert gnomes.settle_prices(prices, counts) == [max(p - n, 1) for p, n in pairs]
    corrected = [max(p - n // 4, 1) if p == max(prices) else p for p, n in pairs]
    assert gnomes.correct_market(prices, counts) == (max(prices), corrected)


@pytest.mark.parametrize(
    ("targets", "mined", "message"),
    [
        ([1, 2, 3], [0] * 4, "targets must list a number for each of diamond"),
        ("1234", [0] * 4, "targets must list"),
        ([1, 2, 3, 16], [0] * 4, "In targets, emerald must be a whole number from 1 to 15"),
        ([1] * 4, [0, -1, 0, 0], "In mined, ruby must be"),
    ],
)
def test_bad_prices_are_refused(targets, mined, message):
    with pytest.raises(cs.InputError, match=message):
        gnomes.settle_prices(targets, mined)


@pytest.mark.parametrize(
    ("players", "remove_from", "sizes"),
    [(2, "every_tier", [6, 5]), (2, "first_tier", [10, 7]), (3, "every_tier", [9, 7])],
)
def test_deck_sizes(players, remove_from, sizes):
    decks = played(players=players, remove_from=remove_from).view()["decks"]
    assert list(map(len, decks.values())) == sizes


def test_a_sample_is_seen_by_its_buyer_alone_who_decides_again():
    states = [played(f"sample space {space}") for space in (5, 6)]
    assert states[0].player == 0
    assert [space["space"] for space in states[0].view(0)["spaces"] if space["tile"]] == [5]
    assert states[0].view(1) == states[1].view(1)


def test_a_tie_goes_to_gold_after_selling_and_is_then_shared():
    assert played("take gold", "take gold", actions=1, max_rounds=1).wins == [0.5, 0.5]
    state = played("buy 3 diamond", "buy 2 ruby", actions=1, max_rounds=1)
    assert (state.end_reason, state.wins) == ("max_rounds", [1, 0])
    assert [player["gold"] for player in state.view(0)["players"]] == [14, 21]


def test_the_game_ends_when_nothing_is_left_to_buy():
    cards = cs.load("gnomes").cards
    one_each = tuple({space.district: space for space in cards["spaces"]}.values())
    game = cs.load("gnomes", cards=CardSet({**cards.tables, "spaces": one_each, "items": ()}))
    run = cs.simulate(game, 20, ["steady", "greedy"], workers=1)
    assert set(run.table("games")["end_reason"]) == {"sold_out"}
    assert set(run.table("players").groupby("game")["rights"].sum()) == {6}


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"start_prices": [16, 4, 4, 3]}, "start_prices must be from min_price"),
        ({"min_price": 4}, "start_prices must be from min_price"),
        ({"min_price": 9, "max_price": 8}, "must not be above max_price"),
        ({"items.61.effect": "toll"}, "jewelry only gives points"),
        ({"items.81.effect": "toll"}, "gem must be diamond or ruby"),
        ({"items.85.gem": "wild"}, "not wild"),
        ({"items.81.amount": 0}, "needs an amount"),
        ({"items.61.amount": 2}, "needs an effect"),
        ({"items.61.tier": 4}, "from 1 to 3"),
        ({f"spaces.{space}.district": 1 for space in range(9, 13)}, "district 2 needs"),
        ({"spaces.5.district": 0}, "5 diamantina spaces, and the tiles table has 4"),
    ],
)
def test_what_cannot_be_played_is_refused(rules, message):
    with pytest.raises(cs.InputError, match=message):
        cs.load("gnomes", rules).new()


def test_tiers_and_the_town_may_be_written_as_printed():
    cards = cs.load("gnomes", {"items.61.tier": "III", "spaces.1.district": "Diamantina"}).cards
    assert (cards["items"][0].tier, cards["spaces"][0].district) == (3, 0)


@pytest.mark.parametrize(
    ("before", "action", "reason"),
    [
        (["buy 4 diamond", "take gold"], "buy 2 ruby", "costs 8 gold, and the player has 3"),
        ([], "sell 1 ruby", "has 0 ruby"),
        ([], "buy space 1", "lacks 2 diamond"),
        (["sample space 1"], "sample space 1", "has seen that tile"),
        (["draw from the jewelry deck"], "take gold", "time to keep"),
    ],
)
def test_an_illegal_action_names_its_cause(before, action, reason):
    rich = played(
        *(a for gem in GEMS for a in (f"buy 4 {gem}", "take gold")), start_gold=999, actions=9
    )
    codes = {str(legal): int(legal) for legal in rich.legal_actions()}
    with pytest.raises(cs.IllegalMove, match=reason):
        played(*before).apply(codes[action])
