"""A user's Numba function that scores moves."""

import numba
import pytest

import codex_sim as cs
from tests.support import ROOT


def encodes_the_move(move):
    """Prefers points, then a completed pattern, then the far right. Draws the highest id."""
    if move.is_draw:
        return move.card
    return 10_000 * move.points + 1000 * (move.pattern_points > 0) + move.x


def test_it_takes_the_move_that_scores_highest():
    run = cs.simulate("codex", 6, [numba.njit(encodes_the_move), "random"], seed=1, record="moves")
    moves = run.table("moves").query("seat == 0")
    for game in range(6):
        states = run.replay(game)
        for move in moves.query(f"game == {game} and kind in ('place', 'draw')").itertuples():
            state = states[move.move]
            if move.kind == "draw":
                assert move.card == max(filter(None, state.view()["market"]))
                continue
            gains = []
            for action in state.legal_codes():
                after = state.clone()
                after.apply(action)
                gains.append(after.scores[0] - state.scores[0])
            assert move.points == max(gains)


def test_the_example_beats_greedy():
    run = cs.simulate("codex", 500, [f"{ROOT}/examples/bots.py:collector", "greedy"])
    assert run.table("players")["win"][::2].mean() > 0.8


def test_its_errors_name_it():
    def stray(move):
        return move.symbols[move.rounds]

    def untyped(move):
        return move.pionts

    with pytest.raises(cs.InputError, match=r"game 0 of seed 9, the bot stray raised IndexError"):
        cs.simulate("codex", 1, ["steady", stray], seed=9)
    with pytest.raises(cs.InputError, match=r"index -1 .*test_own_function.py, line \d+"):
        cs.simulate("codex", 1, lambda move: move.symbols[move.rounds - 1])
    with pytest.raises(cs.InputError, match=r"cannot compile the bot untyped.*pionts"):
        cs.simulate("codex", 1, untyped)
    with pytest.raises(cs.InputError, match="is not a bot"):
        cs.simulate("edges", 1, stray)
