"""`pair_luck`: rollouts of one world deal each seat the same cards, and lose none."""

import random

import pytest

import codex_sim as cs
from codex_sim.engine.actions import unpack
from codex_sim.games.edges.rules.hidden import pair_luck
from codex_sim.games.edges.rules.layout import DRAW


def luck_in_a_rollout(world, chance):
    """For each seat and draw: the card that left the deck, and the back that the seat got."""
    trial, luck = world.clone(), [[] for _ in range(world.players)]
    record, count = trial.record, world.setup.card_count
    while not trial.is_over:
        action, seen = chance.choice(trial.legal_codes()), trial.view()
        deck = sorted(record.pile[record.top : count])
        pair_luck(world.setup, world.record, record, action)
        assert trial.view() == seen
        assert sorted(record.pile[record.top : count]) == deck
        assert sorted(record.backs[:count]) == list(range(count))
        kind, source, _ = unpack(action)
        if kind == DRAW and deck:
            luck[trial.player].append(
                (record.pile[record.top], record.backs[record.market[source]])
            )
        trial.apply(action)
    return luck


@pytest.mark.parametrize(("players", "moves", "end_score"), [(2, 0, 20), (3, 2, 20), (4, 11, 1000)])
def test_each_seat_meets_the_same_luck_however_all_play(players, moves, end_score):
    state, chance = cs.load("edges", {"end_score": end_score}).new(players, 3), random.Random(1)
    for _ in range(moves):
        state.apply(chance.choice(state.legal_codes()))
    world = state.resampled(5)
    rollouts = [luck_in_a_rollout(world, chance) for _ in range(2)]
    assert rollouts[0] != rollouts[1]
    for first, second in zip(*rollouts, strict=True):
        assert len(first) >= 6
        assert first[:6] == second[:6]
