"""The rules' worked examples, and what a seat is told."""

import pytest

import codex_sim as cs
from codex_sim.engine.actions import action_at
from codex_sim.games.edges.rules import layout, scoring, turn
from codex_sim.games.edges.rules.cards import SYMBOLS
from codex_sim.tables.rule_files import write_rules
from tests.games.edges.lockstep import card, game_with

LEAVES = ["leaf"] * 4
PLAIN = [card(id, LEAVES) for id in range(10)]


def table_with(cards, **rules):
    """Seat 0 holds all the cards, beside a starter of four leaves, and seat 1 holds none."""
    state = game_with(cards, [LEAVES] * 4, hand_size=0, market_size=0, **rules).new(2)
    player = state.record.seats[0]
    state.record.top = player.held = len(cards)
    player.hand[: len(cards)] = range(len(cards))
    for _ in range(2):
        state.apply("lay the starter front side up")
    return state


def play(state, id, x, y):
    state.apply(action_at(layout.PLAY, id, layout.CENTRE + x + y * layout.SPAN))


def test_a_butterfly_on_the_right_takes_only_a_butterfly_on_the_left():
    lefts = [card(at + 1, ["wolf"] * 3 + [symbol]) for at, symbol in enumerate(SYMBOLS)]
    state = table_with([card(0, ["leaf", "butterfly", "leaf", "leaf"]), *lefts])
    play(state, 0, 1, 0)
    there = [str(action) for action in state.legal_actions() if str(action).endswith(" 2,0")]
    assert there == [f"play {SYMBOLS.index('butterfly') + 1} at 2,0"]


def corner_with_one_match(left, bottom, **rules):
    """The cell 1,1 touches two leaves."""
    state = table_with([*PLAIN[:2], card(2, ["leaf", "leaf", bottom, left]), PLAIN[3]], **rules)
    play(state, 0, 1, 0)
    play(state, 1, 0, 1)
    return state


def test_one_match_of_two_is_enough_only_with_matching_one():
    state = corner_with_one_match("leaf", "wolf", matching="one")
    assert "play 2 at 1,1" in map(str, state.legal_actions())
    with pytest.raises(cs.IllegalMove, match="its bottom edge shows a wolf against a leaf"):
        play(corner_with_one_match("leaf", "wolf", matching="all"), 2, 1, 1)


def test_the_literal_reading_matches_the_last_card_alone():
    rules = cs.load("edges", "literal").rules.changes()
    assert rules == {"attach": "last", "matching": "one"}
    last = [card(2, ["leaf", "wolf", "wolf", "wolf"]), card(3, ["wolf", "wolf", "wolf", "leaf"])]
    state = table_with([*PLAIN[:2], *last], **rules)
    play(state, 0, 0, 1)
    play(state, 1, 1, 1)
    with pytest.raises(cs.IllegalMove, match="no edge with the card played last"):
        play(state, 2, 0, -1)
    with pytest.raises(cs.IllegalMove, match="its top edge shows a wolf against a leaf"):
        play(state, 3, 1, 0)
    assert "play 2 at 1,0" in map(str, state.legal_actions())


@pytest.mark.parametrize(
    ("counts", "points"),
    [
        ([5, 5, 3], [3, 3, 0]),
        ([5, 3, 3], [3, 1, 1]),
        ([4, 0], [3, 0]),
        ([0, 0], [0, 0]),
        ([1, 6, 2, 2], [0, 3, 1, 1]),
    ],
)
def test_objective_places(counts, points):
    state = game_with(PLAIN, [LEAVES] * 8, [("leaf", "row")], hand_size=1).new(len(counts))
    seats = range(len(counts))
    for seat in seats:
        state.record.seats[seat].board.best[layout.ROW].of[0] = counts[seat]
    assert [scoring.objective_points(state.setup, state.record, s, 0) for s in seats] == points


@pytest.mark.parametrize(
    ("neighbours", "hidden_scoring", "points"),
    [(3, "uncovered", 3), (4, "uncovered", 0), (4, "all", 3)],
)
def test_three_hidden_leaves(neighbours, hidden_scoring, points):
    cards = [card(0, LEAVES, hidden="leaf+leaf+leaf"), *PLAIN[1:neighbours]]
    state = table_with(cards, hidden_scoring=hidden_scoring)
    for id, place in enumerate([(1, 0), (1, 1), (1, -1), (2, 0)][:neighbours]):
        play(state, id, *place)
    assert (state.end_reason, state.scores) == ("deck_empty", [points, 0])


def test_only_its_owner_sees_a_cards_id_and_back():
    state = cs.load("edges").new(2, seed=3)
    for _ in range(2):
        state.apply(state.legal_codes()[0])
    taken = state.view()["market"][0]
    state.apply(state.legal_codes()[0])
    own, seen = state.view(0)["players"][0]["hand"], state.view(1)["players"][1]["hand"]
    assert all(held["card"] is not None and held["hidden"] is not None for held in own)
    assert seen == [dict.fromkeys(taken)] * 3 + [taken]
    assert (taken["card"], taken["hidden"]) == (None, None)


def test_resampling_deals_the_backs_of_others_cards_again():
    state = cs.simulate("edges", 1, "steady", workers=1).replay(0)[-2]
    other = 1 - state.player

    def backs(seed):
        board = state.resampled(seed).view(other)["players"][0]["board"]
        return tuple(len(laid["hidden"]) for laid in board)

    assert len(set(map(backs, range(5)))) == 5


def test_the_deciding_player_can_act_in_every_resampled_world():
    game = cs.load("edges", {"attach": "last", "hand_size": 1, "hand_limit": 1})
    for state in cs.simulate(game, 1, "greedy", seed=2, workers=1).replay(0)[2:-1]:
        for seed in range(20):
            world = state.resampled(seed, 1 - state.player)
            assert turn.can_act(world.setup, world.record, world.player)
            assert world.legal_codes()


def test_a_rule_file_sets_the_objectives_rule_and_an_objective(tmp_path):
    settings = {"objectives": 2, "objectives.87.symbol": "wolf"}
    (tmp_path / "typed.toml").write_text('objectives = 2\n[objectives.87]\nsymbol = "wolf"\n')
    write_rules(settings, tmp_path / "written.toml")
    for file in tmp_path.iterdir():
        game = cs.load("edges", file)
        assert (game.rules.objectives, game.cards["objectives"][0].symbol) == (2, "wolf")
