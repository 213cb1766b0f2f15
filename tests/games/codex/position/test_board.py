"""`codex.Board`: the rules' worked examples, the reference boards, and packing."""

import json
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import codex_sim as cs
from codex_sim.games import codex
from tests.games.codex import sets, twin
from tests.support import shared

PRINTED = cs.load("codex").cards


def lay(moves, starter=81, side="corners"):
    """The board after moves such as `7u@1,1`, and the points of each."""
    board = codex.Board(starter, side, cards=PRINTED)
    return board, [place(board, move) for move in moves.split()]


def place(board, move):
    card, face, x, y = re.fullmatch(r"(\d+)([ud])@(.+),(.+)", move).groups()
    return board.place(int(card), int(x), int(y), face_up=face == "u")


@pytest.mark.parametrize(
    ("moves", "points"),
    [
        ("4u@1,-1", 0),
        ("50d@1,1", 0),
        ("1d@1,1 2d@1,-1 47u@-1,1", 3),
        ("5u@1,1 41u@-1,-1", 2),
        ("1d@1,1 2d@1,-1 3d@2,2 11d@3,1 12d@2,-2 13d@3,-1 45u@2,0", 8),
    ],
)
def test_the_last_card_scores(moves, points):
    assert lay(moves)[1][-1] == points


def test_open_positions():
    assert len(lay("7u@1,1")[0].open_positions()) == 6
    assert lay("23u@1,1 69u@0,2 33u@1,3 77u@2,0 79u@0,4", 85, "centre")[0].open_positions() == []


def test_a_pattern_scores_as_often_as_it_fits_with_no_card_used_twice():
    assert lay("1d@1,1 2d@2,2 3d@3,3 4d@4,4 5d@5,5")[0].objective_points(87) == 2
    board, _ = lay("1d@1,1 2d@1,-1 11d@2,-2 3d@1,-3 12d@2,-4 21d@2,2 4d@1,3 13d@2,0")
    assert board.objective_points(91) == 6


@pytest.mark.parametrize(
    ("start", "move", "reason"),
    [
        (("", 85, "centre"), "1d@1,-1", "no corner towards 1,-1"),
        (("1u@1,1 11d@1,-1",), "12d@2,0", "no corner towards 2,0"),
        (("",), "50u@1,1", r"needs 5 fungi \(1 visible\)"),
        (("",), "1d@1,0", "must be even"),
        (("",), "1d@0,0", "already lies"),
        (("",), "1d@257,-255", "touches no card"),
        (("1d@1,1",), "1d@2,2", "on the board already"),
    ],
)
def test_an_illegal_move_says_why_and_changes_nothing(start, move, reason):
    board, _ = lay(*start)
    before = board.open_positions(), board.symbols(), list(board.moves)
    with pytest.raises(cs.IllegalMove, match=reason):
        place(board, move)
    assert (board.open_positions(), board.symbols(), board.moves) == before


def test_unknown_cards_and_sides_are_refused():
    with pytest.raises(cs.InputError, match="Did you mean 'centre'"):
        codex.Board(81, "centr")
    with pytest.raises(cs.InputError, match=r"no starter 1. The ids run from 81 to 86"):
        codex.Board(1)
    with pytest.raises(cs.InputError, match="no card 81"):
        lay("81u@1,1")
    with pytest.raises(cs.InputError, match="no objective 1"):
        codex.Board(81).objective_points(1)


def test_the_reference_boards_in_the_kernels_and_in_the_twin():
    cases = [json.loads(x) for x in shared("checks/codex_boards.jsonl").read_text().splitlines()]
    cards = twin.printed_cards()
    assert len(cases) == 200
    for case in cases:
        board, _ = lay("", case["starter"], case["side"])
        plain = twin.Board(cards.starters[case["starter"]][case["side"]])
        for move in case["moves"]:
            card, up, x, y = move["card"], move["face"] == "up", move["x"], move["y"]
            assert board.place(card, x, y, up) == move["points"]
            assert plain.place(cards.face(card, up), x, y) == move["points"]
            assert len(board.open_positions()) == move["open"]
        assert board.open_positions() == plain.open_positions()
        assert board.symbols() == plain.symbols() == case["symbols"]
        for id, points in case["objectives"].items():
            assert board.objective_points(int(id)) == points
            assert plain.objective_points(cards.objectives[int(id)]) == points


def dense_boards(shapes, count, chance, plants=0.0):
    """A board and its twin, with cards heaped round the starter, and an objective a shape."""
    kingdoms = ["plant" if chance.random() < plants else "fungi" for _ in range(81)]
    game, cards = sets.load(
        cards=[sets.card(id, kingdom=kingdom) for id, kingdom in enumerate(kingdoms)],
        starters=sets.starters(1),
        objectives=[sets.pattern(id, shape) for id, shape in enumerate(shapes)],
    )
    board = codex.Board(1000, cards=game.cards)
    plain = twin.Board(cards.starters[1000]["corners"])
    power, stretch = chance.choice([1, 2, 9]), chance.choice([1, 1, 1.5])
    for id in range(count):
        x, y = min(
            board.open_positions(),
            key=lambda p: (abs(p[0] - 4) ** power + abs(stretch * p[1]) ** power, chance.random()),
        )
        board.place(id, x, y)
        plain.place(cards.front[id], x, y)
    return board, plain, cards


@given(st.integers(0, 2**32), st.sampled_from([80, 50, 25]), st.sampled_from([0, 0.1, 0.4]))
def test_packing_agrees_with_brute_force_on_random_shapes(seed, count, plants):
    chance = random.Random(seed)
    kingdoms = ["fungi"] * 3 + ["plant"] * bool(plants)
    shapes = [sets.random_shape(chance, kingdoms) for _ in range(6)]
    board, plain, cards = dense_boards(shapes, count, chance, plants)
    for id, objective in cards.objectives.items():
        assert board.objective_points(id) == plain.objective_points(objective)


def test_pairs_on_a_full_board_of_one_colour():
    """Their matches form many separate chains, which a search must not multiply together."""
    shapes = [[(0, 0), (x, y)] for x in range(5) for y in range(-4, 5) if x and (x + y) % 2 == 0]
    board, plain, cards = dense_boards(shapes, 80, random.Random(0))
    for id, objective in cards.objectives.items():
        assert board.objective_points(id) == plain.objective_points(objective) > 20


def test_a_full_board_takes_no_more():
    board, _, _ = dense_boards([[(0, 0), (1, 1)]], 80, random.Random(0))
    with pytest.raises(cs.IllegalMove, match="at most 80 cards"):
        board.place(80, *board.open_positions()[0])
