"""The search kernel against a plain twin that steps a `State`, in the example game."""

import dataclasses
import functools
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import codex_sim as cs
from codex_sim import kit
from codex_sim.batch.own_files import run_file
from codex_sim.engine.random import STREAM, derive, restart
from codex_sim.engine.records import blank
from tests.support import ROOT

HEAD_START = 100


@kit.kernel
def choose_highest(setup, state, bot, stream):
    best = kit.NOTHING
    for card in range(len(state.places)):
        if state.places[card] == state.player:
            best = card
    return best


@functools.cache
def tricks(own_policy):
    run_file(ROOT / "examples" / "game_tricks.py")
    game = cs.load("tricks")
    if not own_policy:
        return game
    spec = dataclasses.replace(game.spec, name="bold_tricks", own_policy=choose_highest)
    cs.register(spec)
    return cs.load(spec.name)


def stream_of(key):
    stream = blank(STREAM)
    restart(stream, key)
    return stream


def worth_of(world, action, own_policy):
    """Twelve for a win, plus the lead up to twelve. `thrifty` plays its lowest card."""
    trial, seat = world.clone(), world.player
    trial.apply(action)
    while not trial.is_over:
        trial.apply((max if own_policy and trial.player == seat else min)(trial.legal_codes()))
    rivals = trial.scores
    lead = rivals.pop(seat) - max(rivals)
    return round(12 * trial.wins[seat]) + max(-12, min(lead, 12))


def plain_search(state, rollouts, key, own_policy):
    left = state.legal_codes()
    worth = {action: HEAD_START * (own_policy and action == max(left)) for action in left}
    stages, worlds = math.ceil(math.log2(len(left))), 0
    for _ in range(stages):
        for _ in range(max(1, rollouts // (stages * len(left)))):
            world, worlds = state.clone(), worlds + 1
            stream = stream_of(derive(key, worlds))
            state.game.kernels.resample(state.setup, world.record, state.player, stream)
            for action in left:
                worth[action] += worth_of(world, action, own_policy)
        left = sorted(left, key=worth.get, reverse=True)[: math.ceil(len(left) / 2)]
    (best,) = left
    return best


@pytest.mark.parametrize("own_policy", [False, True])
@given(
    players=st.integers(2, 4),
    seed=st.integers(0, 2**32),
    rollouts=st.sampled_from([1, 20, 150]),
)
def test_search_decides_like_its_twin(own_policy, players, seed, rollouts):
    state = tricks(own_policy).new(players, seed)
    kernels = state.game.kernels
    bot = kernels.new_bots([{"rollouts": rollouts}], players)[0]
    while not state.is_over:
        key = derive(seed, state.rounds)
        chosen = kernels.chooser("search").call(state.setup, state.record, bot, stream_of(key))
        if state.player == seed % players:
            assert chosen == plain_search(state, rollouts, key, own_policy)
        state.apply(chosen)
