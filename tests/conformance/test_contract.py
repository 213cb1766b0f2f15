"""What every game owes the engine: stepping, recording, replay, seeds and hidden information."""

import copy
import json
import random

import numpy as np
import pandas as pd
import pytest

import codex_sim as cs
from codex_sim.batch.bots import as_bot
from codex_sim.engine.random import STREAM, restart
from codex_sim.engine.records import blank
from tests.support import assert_same_tables


def mixed_bots(game, players):
    names = list(game.spec.bots)[::-1]
    return [names[seat % len(names)] for seat in range(players)]


def positions(game, count=40):
    """A spread of positions from games of every size, their first decisions included."""
    found = []
    for players in game.spec.players:
        states = cs.simulate(game, 1, mixed_bots(game, players), seed=players).replay(0)[:-1]
        found += states[: 2 * players] + random.Random(players).choices(states, k=count // 3)
    return found


def decision(state, bot):
    bot = as_bot(state.game.spec, bot)
    record = state.game.machine.new_bots([bot.settings], state.players)[0]
    stream = blank(STREAM)
    restart(stream, 7)
    return bot.chooser(state.game).call(state.setup, state.record, record, stream)


def peeks(choose, states):
    """Whether dealing again what the player cannot see ever changes a decision."""
    return any(choose(state) != choose(state.resampled(i)) for i, state in enumerate(states))


def test_random_play_reaches_an_end(game):
    for players in game.spec.players:
        state, chance = game.new(players, seed=5), random.Random(players)
        while not state.is_over:
            actions = state.legal_actions()
            assert len(set(actions)) == len({str(action) for action in actions}) == len(actions) > 0
            assert 0 <= state.player < players
            state.apply(chance.choice(actions))
        assert state.legal_actions() == []
        assert sum(state.wins) == pytest.approx(1)
        assert state.end_reason in game.spec.end_reasons
        with pytest.raises(cs.IllegalMove, match="over"):
            state.apply(0)


def test_a_view_is_plain_data(game):
    for state in positions(game, 10):
        assert json.dumps(state.view())


def test_an_illegal_action_says_why_and_changes_nothing(game):
    states = positions(game, 20)
    seen = sorted({code for state in states for code in state.legal_codes()})
    for state in states:
        before, legal = state.record.tobytes(), set(state.legal_codes())
        wrong = {*random.Random(0).choices(seen, k=20), *range(-2, 40), 2**31 - 1, 2**70} - legal
        for action in [*wrong, "no such move", None, 1.5]:
            with pytest.raises(cs.IllegalMove, match=r": \S.*\.$|nearest|not an action"):
                state.apply(action)
        assert state.record.tobytes() == before


def test_a_clone_plays_on_alone_and_alike(game):
    for state in positions(game, 6)[::3]:
        before, twin, other = state.record.tobytes(), state.clone(), copy.deepcopy(state)
        while not twin.is_over:
            twin.apply(twin.legal_codes()[-1])
        assert state.record.tobytes() == before
        for each in (state, other):
            while not each.is_over:
                each.apply(each.legal_codes()[-1])
            assert each.view(0) == twin.view(0)


def test_tables_depend_on_the_seed_and_the_game_number_alone(game):
    bots, record = mixed_bots(game, 3), list(game.machine.details)
    run = cs.simulate(game, 60, bots, seed=3, workers=1, record=record)
    assert_same_tables(run, cs.simulate(game, 60, bots, seed=3, workers=7, record=record))
    shorter = cs.simulate(game, 25, bots, seed=3).table("players")
    pd.testing.assert_frame_equal(shorter, run.table("players").head(75), check_dtype=False)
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


def test_resampling_keeps_all_that_the_seat_sees(game):
    for number, state in enumerate(positions(game)):
        for seat in range(state.players):
            assert state.resampled(number, seat).view(seat) == state.view(seat)
        assert state.resampled(number).legal_actions() == state.legal_actions()


def test_a_resampled_world_owes_nothing_to_the_true_one(game):
    for number, state in enumerate(positions(game, 12)):
        worlds = [state.resampled(99), state.resampled(number).resampled(99)]
        while not worlds[0].is_over:
            for world in worlds:
                world.apply(world.legal_codes()[-1])
        for seat in range(state.players):
            assert worlds[0].view(seat) == worlds[1].view(seat)


def test_no_bot_peeks(game):
    states = positions(game)
    for bot in [*game.spec.bots, "search:rollouts=30"]:
        assert not peeks(lambda state, bot=bot: decision(state, bot), states), bot


def test_a_bot_that_peeks_is_caught(game):
    def clairvoyant(state):
        """Plays each action out in the true game, hidden cards and all."""

        def final_score(action):
            trial = state.clone()
            trial.apply(action)
            while not trial.is_over:
                trial.apply(decision(trial, list(game.spec.bots)[-1]))
            return trial.scores[state.player]

        codes = state.legal_codes()  # spread out, since neighbours are often of one harmless kind
        return max(codes[:: -(-len(codes) // 5)], key=final_score)

    assert peeks(clairvoyant, positions(game, 20))
