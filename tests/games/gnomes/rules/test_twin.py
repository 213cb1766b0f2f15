"""The kernels agree with the twin move for move, on any cards and rules that are accepted."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import codex_sim as cs
from codex_sim.engine.cards import CardSet
from codex_sim.games.gnomes.rules import cards
from codex_sim.games.gnomes.rules.parameters import HIGHEST_PRICE, MOST_ROUNDS, MOST_TRADED
from tests.games.gnomes import twin
from tests.games.gnomes.pairing import play_both

PLAYERS, SEEDS = st.integers(2, 4), st.integers(0, 2**32)


def mostly(low, usual, most):
    """Numbers that make a lively game, and now and then the limit."""
    return st.sampled_from([*range(low, usual + 1)] * 3 + [most])


@st.composite
def any_rules(draw):
    low = draw(mostly(1, 3, HIGHEST_PRICE))
    high = draw(mostly(low, min(low + 14, HIGHEST_PRICE), HIGHEST_PRICE))
    rules = {
        "gem_supply": st.none() | mostly(0, 12, 10_000),
        "remove_from": st.sampled_from(["every_tier", "first_tier"]),
        "start_gold": mostly(0, 80, 10_000),
        "actions": mostly(1, 4, 10),
        "sample_cost": mostly(0, 3, 1000),
        "trade_limit": mostly(1, 6, MOST_TRADED),
        "gold_action": mostly(0, 20, 1000),
        "mining_yield": st.sampled_from(["flat", "stacked"]),
        "end_points": st.none() | mostly(1, 30, 1000),
        "ending": st.sampled_from(["immediately", "round"]),
        "max_rounds": st.integers(1, 10),
        "start_prices": st.tuples(*[st.integers(low, min(high, low + 4))] * 4),
    }
    return draw(st.fixed_dictionaries(rules)) | {"min_price": low, "max_price": high}


def random_cards(chance, rows, extreme):
    """Tables of about so many rows. `extreme` is the chance that a number is at its limit."""

    def number(low, usual, most):
        return most if chance.random() < extreme else chance.randint(low, usual)

    def by_gem(prefix, usual, most):
        return {f"{prefix}_{gem}": number(0, usual, most) for gem in cards.GEMS}

    def item(id):
        deck = chance.choice(cards.DECKS)
        fields = {"deck": deck, "tier": chance.randint(1, 3), **by_gem("cost", 1, cards.MOST_COST)}
        if deck == "artifact":
            effect = chance.choice(cards.EFFECTS[1:])
            gem = chance.choice(cards.EFFECT_KINDS[effect].gems)
            fields |= {"effect": effect, "gem": gem, "amount": number(1, 2, cards.MOST_AMOUNT)}
        return cards.Item(id=id, points=number(0, 3, cards.MOST_POINTS), **fields)

    districts = [1, 2, 3, 4, 5] + [chance.randint(0, 5) for _ in range(rows - 5)]
    spaces = [
        cards.Space(id=id, district=district, **by_gem("cost", 1, cards.MOST_COST))
        for id, district in enumerate(chance.sample(districts, rows))
    ]
    areas = [cards.AREAS[district > 0] for district in districts]
    areas += chance.choices(cards.AREAS, k=min(3, cards.MOST_ROWS - rows))
    tiles = [
        cards.Tile(
            id=id,
            area=area,
            points=number(0, 2, cards.MOST_POINTS),
            yields_wild=number(0, 1, cards.MOST_SYMBOLS),
            **by_gem("yields", 1, cards.MOST_SYMBOLS),
        )
        for id, area in enumerate(areas)
    ]
    items = map(item, range(chance.choice([0, rows, min(3 * rows, cards.MOST_ROWS)])))
    return CardSet({"spaces": tuple(spaces), "tiles": tuple(tiles), "items": tuple(items)})


CARD_SETS = st.builds(
    random_cards,
    SEEDS.map(random.Random),
    st.sampled_from([5, 8, 20, cards.MOST_ROWS]),
    st.sampled_from([0, 0, 0.05]),
)


def eager(seed):
    """Picks a kind of action first, and likes purchases, so that games get somewhere."""
    chance = random.Random(seed)

    def choose(actions):
        purchases = [text for text in actions if text.startswith(("buy item", "buy space"))]
        if purchases and chance.random() < 0.6:
            return chance.choice(purchases)
        verb = chance.choice(sorted({text.split()[0] for text in actions}))
        return chance.choice([text for text in actions if text.startswith(verb)])

    return choose


def assert_run_agrees(game, bots, seed):
    """A batch's moves are legal for the twin, and its tables say what the twin saw."""
    run = cs.simulate(game, 1, bots, seed=seed, workers=1, record="moves,prices,purchases,finds")
    codes = iter(run.table("moves")["action"])

    def recorded(actions):
        return {int(action): text for text, action in actions.items()}[next(codes)]

    end = play_both(game.new(len(bots), seed), recorded)
    prices = run.table("prices")[["round", "gem", "current", "target"]]
    assert list(prices.itertuples(index=False, name=None)) == end.prices
    purchases, finds = run.table("purchases"), run.table("finds")
    for row, player in zip(run.table("players").itertuples(), end.players, strict=True):
        assert (row.score, row.gold, row.wealth) == (player.score, player.gold, end.wealth(player))
        assert row.mining_points == sum(tile.points for tile in player.rights.values())
        assert row.jewelry_points == sum(i.points for i in player.items if i.deck == "jewelry")
        assert row.mining_points + row.jewelry_points + row.artifact_points == row.score
        assert (row.rights, row.jewelry + row.artifacts) == (len(player.rights), len(player.items))
        own, tiles = purchases[purchases["seat"] == row.seat], player.rights.values()
        assert own["item"].dropna().tolist() == [item.id for item in player.items]
        assert own["tile"].dropna().tolist() == [tile.id for tile in tiles]
        assert own["points"].sum() == row.score
        bought = finds[finds["buyer"] == row.seat]
        assert sorted(bought["tile"].dropna()) == sorted(tile.id for tile in tiles)
        assert set(bought["item"].dropna()) <= {item.id for item in player.items}


@given(any_rules(), PLAYERS, SEEDS)
def test_any_rules(rules, players, seed):
    play_both(cs.load("gnomes", rules).new(players, seed), eager(seed))


@given(any_rules(), CARD_SETS, PLAYERS, SEEDS)
def test_any_rules_and_cards(rules, card_set, players, seed):
    play_both(cs.load("gnomes", rules, card_set).new(players, seed), eager(seed))


@given(any_rules(), CARD_SETS, st.permutations(["steady", "steady", "greedy", "random"]), SEEDS)
def test_bots_play_legally_with_any_rules_and_cards(rules, card_set, bots, seed):
    assert_run_agrees(cs.load("gnomes", rules, card_set), bots[: 2 + seed % 3], seed)


@pytest.mark.parametrize("bots", [["steady"] * 4, ["search:rollouts=20", "greedy"]])
def test_whole_games_on_the_stand_in_set(bots):
    assert_run_agrees(cs.load("gnomes"), bots, seed=1)


def test_the_longest_and_richest_game_overflows_nothing():
    rules = {"max_rounds": MOST_ROUNDS, "end_points": 1000, "gold_action": 1000, "actions": 10}
    rules |= {"max_price": HIGHEST_PRICE, "trade_limit": MOST_TRADED, "mining_yield": "stacked"}
    rich = random_cards(random.Random(0), cards.MOST_ROWS, extreme=1)
    helper = {"deck": "artifact", "effect": "extra_actions", "amount": cards.MOST_AMOUNT}
    helpers = tuple(cards.Item(id=id, tier=1, points=0, **helper) for id in range(cards.MOST_ROWS))
    tiles = tuple(tile.model_copy(update={"points": 0}) for tile in rich["tiles"])
    game = cs.load("gnomes", rules, CardSet({**rich.tables, "tiles": tiles, "items": helpers}))
    players = cs.simulate(game, 2, ["greedy", "random"], workers=1).table("players")
    assert (players["wealth"] >= players["gold"]).all()
    assert (players["gold"] >= 0).all()


def test_the_benchmark_s_game_is_played_to_the_end():
    end = twin.play_random_game(players=3, seed=1)
    assert end.end_reason == "end_points"
    assert max(player.score for player in end.players) >= 18
