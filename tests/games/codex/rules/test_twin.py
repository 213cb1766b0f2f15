"""The kernels against the plain twin, over rules and card sets up to the limits."""

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import codex_sim as cs
from tests.games.codex import sets, twin
from tests.games.codex.referee import Referee, check_game

BOTS = st.lists(st.sampled_from(["steady", "greedy", "random"]), min_size=2, max_size=4)
SEEDS = st.integers(0, 2**63 - 1)
# Whole games are slow, and far too slow to shrink.
HALF = settings(max_examples=settings.default.max_examples // 2, phases=[Phase.generate])


def play(game, bots, seed=0, games=2):
    return cs.simulate(game, games, bots, seed=seed, record="moves,boards", workers=1)


@HALF
@given(sets.rule_sets(), BOTS, SEEDS)
def test_any_rules_with_the_printed_cards(rules, bots, seed):
    # The second game of a shard starts on the first one's used state.
    check_game(play(cs.load("codex", rules), bots, seed), twin.printed_cards(), number=1)


@HALF
@given(sets.card_sets(), sets.rule_sets(objectives=64), BOTS, SEEDS)
def test_any_set_is_refused_clearly_or_plays_like_the_twin(tables, rules, bots, seed):
    game, cards = sets.load(rules, **tables)
    players, decks = len(bots), list(cards.deck.values())
    needed = rules["common_objectives"] + players * rules["secret_choices"]
    enough = len(cards.starters) >= players and len(cards.objectives) >= needed
    for deck in twin.DECKS:
        enough &= decks.count(deck) >= rules["market_size"] + players * rules[f"hand_{deck}"]
    if enough:
        check_game(play(game, bots, seed, games=20), cards, number=19)
    else:
        with pytest.raises(cs.InputError, match=r"Too few .* need \d+ .* has \d+"):
            play(game, bots, seed)


def test_steady_draws_each_of_its_eight_tie_orders():
    run = cs.simulate("codex", 40, "steady", seed=1, workers=1)
    unseen = set(range(len(twin.TIE_ORDERS)))
    for number in range(run.games):
        _, orders = check_game(run, twin.printed_cards(), number)
        unseen.difference_update(*(fitting for fitting in orders if len(fitting) == 1))
        if not unseen:
            break
    assert not unseen


def test_the_four_card_preset():
    run = play(cs.load("codex", "four-card"), "steady")
    game, _ = check_game(run, twin.printed_cards())
    assert game.rules == twin.DEFAULT_RULES | {
        "hand_gold": 2,
        "end_score": 21,
        "forced_objective": None,
    }


def test_a_forced_objective_game():
    check_game(play(cs.load("codex", {"forced_objective": 91}), "steady"), twin.printed_cards())


def test_a_game_in_which_nobody_can_ever_place():
    game, cards = sets.load(starters=sets.starters(4, corners="none"))
    ended, _ = check_game(play(game, ["steady", "greedy", "random"]), cards)
    assert (ended.end_reason, ended.rounds, ended.wins()) == ("stuck", 0, [1 / 3] * 3)


def test_a_game_in_which_all_get_stuck():
    closed = [sets.card(id, twin.DECKS[id % 2], corners="none", points=1) for id in range(40)]
    game, cards = sets.load(cards=closed, starters=sets.starters(2))
    ended, _ = check_game(play(game, "greedy"), cards)
    assert (ended.end_reason, ended.rounds) == ("stuck", 4)


def test_one_player_lays_over_seventy_printed_cards_while_the_other_is_stuck():
    sides = sets.starters(2)
    for side in sides[1::2]:
        side |= dict.fromkeys(twin.CORNERS, "none")
    game, cards = sets.load({"extra_rounds": 80}, starters=sides)
    referee = Referee(game.new(2), cards)
    while legal := referee.legal():
        # Seat 0 always plays face down, and seat 1 takes the side without corners.
        referee.apply(*list(legal.items())[referee.twin.seat])
    referee.check_end()
    assert [len(player.laid) for player in referee.twin.players] == [77, 0]


@pytest.mark.parametrize("direction", twin.CORNERS.values())
def test_eighty_cards_in_a_straight_line_with_patterns_that_reach_beyond(direction):
    reaches = [[(0, 0), (10, 10)], [(0, 0), (10, -10)], [(0, 0), (10, 0)], [(0, 0), (0, 10)]]
    game, cards = sets.load(
        {"hand_resource": 1, "hand_gold": 0, "market_size": 0}
        | {"common_objectives": 6, "secret_choices": 1},
        cards=[sets.card(id) for id in range(250)],
        starters=sets.starters(2),
        objectives=[sets.pattern(id, reaches[id % 4]) for id in range(8)],
    )
    steady = game.kernels.chooser("steady").call
    referee = Referee(game.new(2), cards)
    while legal := referee.legal():
        if referee.twin.rounds == 79:  # it looks furthest, and at the most open positions
            state = referee.state
            chosen = steady(state.setup, state.record, *sets.bot_records(game))
            assert legal[chosen] in twin.steady_choices(referee.twin)
        ahead = tuple((referee.twin.rounds + 1) * step for step in direction)
        referee.apply(*next(pair for pair in legal.items() if pair[1][3:] in ((), ahead)))
    referee.check_end()
    assert referee.state.end_reason == "max_rounds"
    assert len(referee.state.view(0)["players"][0]["open"]) == 164
    assert referee.state.clone().view(0) == referee.state.view(0)
