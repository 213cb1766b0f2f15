"""The kernels against the twin: every reading of the rules, any set, and the limits."""

import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import codex_sim as cs
from codex_sim.games.edges.rules import cards, parameters
from tests.games.edges import twin
from tests.games.edges.lockstep import card, game_with, meaning, play_out, twin_of
from tests.support import python

READINGS = list(itertools.product(["any", "last"], ["all", "one"], ["uncovered", "all"]))
LEAVES = ["leaf"] * 4


def at_random(seed):
    chance = random.Random(seed)
    return lambda _state, codes: chance.choice(codes)


@pytest.mark.parametrize(("attach", "matching", "hidden_scoring"), READINGS)
def test_every_reading_agrees_move_for_move(attach, matching, hidden_scoring):
    settings = {"attach": attach, "matching": matching, "hidden_scoring": hidden_scoring}
    for players in (2, 3, 4):
        play_out(cs.load("edges", settings).new(players, seed=players), at_random(players))


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({}, "end_score"),
        ({"max_rounds": 4}, "max_rounds"),
        ({"end_score": 1000}, "deck_empty"),
        ({"attach": "last", "hand_size": 1, "hand_limit": 1}, "stuck"),
    ],
)
def test_every_ending_agrees(settings, reason):
    assert play_out(cs.load("edges", settings).new(2, seed=1), at_random(1)).end_reason == reason


@st.composite
def any_game(draw):
    # A seed makes the cards, since 250 drawn one by one exceed what Hypothesis will generate.
    chance = random.Random(draw(st.integers(0, 2**32)))
    symbols = cards.SYMBOLS[: draw(st.integers(1, 4))]
    most_points = draw(st.sampled_from([0, 3, cards.MOST_POINTS]))
    deck = [
        card(
            id,
            chance.choices(symbols, k=4),
            chance.randint(0, most_points),
            "+".join(chance.choices(symbols, k=chance.randint(0, cards.MOST_HIDDEN))),
        )
        for id in range(draw(st.sampled_from([40, 60, 0, 1, 9, 17, cards.MOST_CARDS])))
    ]
    starters = draw(st.sampled_from([4, cards.MOST_STARTERS, 2]))
    sides = [chance.choices(symbols, k=4) for _ in range(2 * starters)]
    goals = [
        (chance.choice(cards.SYMBOLS), chance.choice(cards.SCOPES))
        for _ in range(draw(st.sampled_from([12, cards.MOST_OBJECTIVES, 3, 0])))
    ]
    drawn = {
        "hand_size": st.integers(0, parameters.LARGEST_DEAL),
        "hand_limit": st.integers(1, 12) | st.just(cards.MOST_CARDS),
        "market_size": st.integers(0, parameters.LARGEST_MARKET),
        "attach": st.sampled_from(["any", "last"]),
        "matching": st.sampled_from(["all", "one"]),
        "end_score": st.integers(1, 1000),
        "max_rounds": st.integers(1, 1000),
        "first_points": st.integers(0, cards.MOST_POINTS),
        "second_points": st.integers(0, cards.MOST_POINTS),
        "hidden_scoring": st.sampled_from(["uncovered", "all"]),
    }
    shown = {"objectives": st.integers(0, parameters.MOST_GOALS)}
    return deck, sides, goals, draw(st.fixed_dictionaries(shown, optional=drawn))


@given(any_game(), st.integers(2, 4), st.integers(0, 2**32))
def test_any_set_is_refused_or_agrees(parts, players, seed):
    deck, sides, goals, settings = parts
    full = twin.DEFAULT_RULES | settings
    playable = (
        full["market_size"] + players * full["hand_size"] <= len(deck)
        and 2 * players <= len(sides)
        and full["objectives"] <= len(goals)
        and full["hand_size"] <= (full["hand_limit"] or len(deck))
    )
    if not playable:
        with pytest.raises(cs.InputError, match=r"Too few \w+ for the deal|hand_limit must be"):
            game_with(deck, sides, goals, **settings).new(players)
        return
    game = game_with(deck, sides, goals, **settings)
    bots = ["steady", "random", "greedy", "steady"][:players]
    run = cs.simulate(game, 1, bots, seed=seed, workers=1, record=["moves", "boards"])
    actions = iter(run.table("moves")["action"])
    play_out(game.new(players, seed), lambda _state, _codes: next(actions))


@pytest.mark.parametrize("step", [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_one_player_can_lay_the_largest_set_in_a_line(step):
    """Seat 1 is stuck at once, with a starter that matches nothing."""
    deck = [card(id, LEAVES, 1, "leaf+leaf+leaf") for id in range(cards.MOST_CARDS)]
    goals = [("leaf", scope) for scope in cards.SCOPES]
    settings = {"hand_size": 1, "hand_limit": 1, "end_score": 1000}
    state = game_with(deck, [LEAVES, ["wolf"] * 4] * 2, goals, **settings).new(2)
    state.apply("lay the starter front side up")
    state.apply("lay the starter back side up")

    def progress(code):
        action = meaning(state, code)
        return step[0] * action[2] + step[1] * action[3] if action[0] == "play" else 0

    while not state.is_over:
        state = state.clone()
        state.apply(max(state.legal_codes(), key=progress))
    assert sorted(state.view(0)["players"][0]["counts"]) == [4, 1000, 1000]
    assert state.scores == [249 + 3 * 249 + 9, 0]


def test_the_tables_say_what_the_twin_saw():
    game = cs.load("edges")
    run = cs.simulate(game, 4, ["random", "steady", "greedy"], workers=1, record="moves,boards")
    for number in range(4):
        games, players, moves, boards = (
            run.table(name).query(f"game == {number}")
            for name in ("games", "players", "moves", "boards")
        )
        state = game.new(3, game=number)
        plain = twin_of(state)
        hands = [[held["id"] for held in player.hand] for player in plain.players]
        for move in moves.itertuples():
            action, hand = meaning(state, move.action), plain.players[plain.seat].hand
            before = plain.players[move.seat].points
            plain.apply(action)
            if move.kind == "play":
                assert action == ("play", move.card, move.x, move.y)
                assert move.points == plain.players[move.seat].points - before
            elif move.kind == "draw":
                assert (move.source, move.card) == (action[0], hand[-1]["id"])
            else:
                assert action == ("side", move.side)
        assert games.filter(like="common").to_numpy().tolist() == [
            [goal["id"] for goal in plain.objectives]
        ]
        assert players.filter(like="hand_").to_numpy().tolist() == hands
        for seat, (points, goals, hidden) in enumerate(plain.results()):
            row, board = players.iloc[seat], plain.players[seat].board
            assert (row["starter"], row["side"]) == (board[0, 0]["id"], board[0, 0]["side"])
            assert (row["card_points"], row["hidden_points"]) == (points, hidden)
            assert row["objective_points"] == sum(goals)
            assert row.filter(like="common_points").tolist() == goals
            counts = [twin.count(board, goal) for goal in plain.objectives]
            assert row.filter(like="common_count").tolist() == counts
            laid = boards.query(f"seat == {seat}")
            assert laid[["card", "x", "y", "neighbours"]].to_numpy().tolist() == [
                [face["id"], *place, len(board.keys() & twin.beside(*place))]
                for place, face in list(board.items())[1:]
            ]
            assert (laid["points"].sum(), laid["hidden_points"].sum()) == (points, hidden)


def test_the_games_are_the_same_without_the_jit():
    bots = ["steady", "greedy", "random"]
    scores = cs.simulate("edges", 3, bots, workers=1).table("players")["score"].tolist()
    code = (
        "import codex_sim as cs;"
        f"print(cs.simulate('edges', 3, {bots}, workers=1).table('players')['score'].tolist())"
    )
    plain = python("-W", "error::RuntimeWarning", "-c", code, NUMBA_DISABLE_JIT="1")
    assert plain.stdout.strip() == str(scores)


def test_the_twin_plays_alone(monkeypatch):
    endings = []
    monkeypatch.setattr(twin.Game, "wins", lambda game: endings.append(game.end_reason))
    twin.play_random_game(2, seed=1)
    assert endings == ["end_score"]
