"""The bots that every game gets: `greedy`, and `master`, which rates actions with a network."""

from codex_sim.engine import network, rated_fields, state_facts, taking
from codex_sim.engine.parts import Chooser
from codex_sim.engine.play import contest_of, make_copy, make_legal, make_resample
from codex_sim.engine.random import below
from codex_sim.engine.records import Record
from codex_sim.engine.spec import GameSpec


def make_master(spec: GameSpec) -> Chooser:
    consider = spec.learning.consider or rated_fields.make_consider(spec)

    def master(setup: Record, state: Record, bot: Record, stream: Record) -> int:
        network.begin(bot)
        consider(setup, state, bot, stream)
        bot.chance = network.chance_of(bot.mind.best_rating)
        return bot.mind.chosen_action

    return master


def make_policy(spec: GameSpec) -> Chooser:
    describe, legal = spec.learning.describe or state_facts.make_describe(spec), make_legal(spec)

    def policy(setup: Record, state: Record, bot: Record, stream: Record) -> int:
        if stream.drawn < bot.mind.policy.opening:  # each such move takes one number
            return bot.candidates[below(stream, legal(setup, state, bot.candidates))]
        network.begin(bot)
        taking.tell_bars(bot)
        describe(setup, state, bot, stream)
        return bot.mind.chosen_action

    return policy


def make_greedy(spec: GameSpec) -> Chooser:
    copy, resample = make_copy(spec), make_resample(spec)
    legal, apply, points_of = make_legal(spec), spec.apply, contest_of(spec).points

    def greedy(setup: Record, state: Record, bot: Record, stream: Record) -> int:
        """Any of the actions that leave it the most points, in one game that it may be in."""
        seat, world, trial = state.player, bot.world, bot.trial
        copy(setup, state, world)
        resample(setup, world, seat, stream)
        chosen, best, ties = 0, 0, 0
        for index in range(legal(setup, state, bot.candidates)):
            copy(setup, world, trial)
            apply(setup, trial, bot.candidates[index])
            points = points_of(trial, bot.players, seat)
            if points > best or index == 0:
                best, ties = points, 0
            if points == best:
                ties += 1
                chosen = chosen if below(stream, ties) else index
        return bot.candidates[chosen]

    return greedy
