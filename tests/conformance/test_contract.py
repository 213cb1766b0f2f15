"""What every game owes the engine, which `codex-sim check` tests, and what it gets in return."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest

import codex_sim as cs
from codex_sim import checks
from codex_sim.checks import decision, mixed_bots, peeks, positions
from tests.support import assert_same_tables


@pytest.mark.parametrize("check", checks.CHECKS, ids=lambda check: check.__name__)
def test_the_game_passes(any_game, check):
    assert check(any_game) is None


def test_an_illegal_action_says_why_and_changes_nothing(game):
    for state in positions(game, 6):
        before = state.record.tobytes()
        for action in [-2, 2**31 - 1, 2**70, "no such move", None, 1.5]:
            with pytest.raises(cs.IllegalMove, match=r": \S.*\.$|nearest|not an action"):
                state.apply(action)
        assert state.record.tobytes() == before


def test_a_copy_or_a_pickle_plays_on_alone_and_alike(game):
    for state in positions(game, 6)[::3]:
        before = state.record.tobytes()
        copies = [state.clone(), copy.deepcopy(state), pickle.loads(pickle.dumps(state))]
        for each in (*copies, state):
            assert state.record.tobytes() == before
            while not each.is_over:
                each.apply(each.legal_codes()[-1])
            assert each.view(0) == copies[0].view(0)
        assert (state.legal_actions(), sum(state.wins)) == ([], pytest.approx(1))
        with pytest.raises(cs.IllegalMove, match="over"):
            state.apply(0)


def test_tables_depend_on_the_seed_and_not_on_the_number_of_games(game):
    bots = mixed_bots(game, 3)
    longer, shorter = (cs.simulate(game, n, bots, seed=3).table("players") for n in (60, 25))
    pd.testing.assert_frame_equal(shorter, longer.head(75), check_dtype=False)
    assert not shorter.equals(cs.simulate(game, 25, bots, seed=4).table("players"))


def test_the_tables_have_the_common_columns(game):
    for players in game.spec.players:
        run = cs.simulate(game, 200, mixed_bots(game, players), seed=1)
        games, seats = run.table("games"), run.table("players")
        assert games["game"].tolist() == list(range(200))
        assert set(games["end_reason"]) <= set(game.spec.end_reasons)
        assert seats["bot"].head(players).tolist() == mixed_bots(game, players)
        assert np.allclose(seats.groupby("game")["win"].sum(), 1)
        assert ((seats["rank"] == 1) == (seats["win"] > 0)).all()
        best = seats.groupby("game")["score"].transform("max")
        assert (seats["score"] == best)[seats["win"] > 0].all()


@pytest.mark.parametrize("record", [(), "moves"])
def test_a_replay_ends_on_the_stored_result(game, record):
    for players in game.spec.players:
        run = cs.simulate(game, 30, mixed_bots(game, players), seed=2, record=record)
        for number in (0, 17, 29):
            end, stored = run.replay(number)[-1], run.table("players").query(f"game == {number}")
            assert end.is_over
            assert end.scores == stored["score"].tolist()
            assert end.wins == stored["win"].tolist()
            assert end.rounds == run.table("games")["rounds"][number]


def test_search_plays_legal_games_that_repeat(game):
    bots = ["search:rollouts=8", next(iter(game.spec.bots))]
    run = cs.simulate(game, 2, bots, seed=1)
    assert_same_tables(run, cs.simulate(game, 2, bots, seed=1, workers=1))
    assert run.replay(1)[-1].scores == run.table("players")["score"].tolist()[2:]


def test_a_bot_that_peeks_is_caught(game):
    def clairvoyant(state):
        """Plays each action out in the true game, hidden cards and all."""

        def final_score(action):
            trial = state.clone()
            trial.apply(action)
            while not trial.is_over:
                trial.apply(decision(trial, game.spec.default_bot))
            return trial.scores[state.player]

        codes = state.legal_codes()  # spread out, since neighbours are often of one harmless kind
        return max(codes[:: -(-len(codes) // 5)], key=final_score)

    assert peeks(clairvoyant, positions(game, 20))
