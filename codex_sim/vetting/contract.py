"""Faults that would make every figure of a game false, and that a few games bring out."""

from collections.abc import Sequence
from typing import Any

from codex_sim.engine.game import State
from codex_sim.engine.random import STREAM, restart
from codex_sim.engine.records import blank
from codex_sim.vetting.samples import Sample, Tally, differ_surely, is_same, played_on, require


def spread_over(games: Sequence[Sample], count: int = 6) -> list[State]:
    return [sample.states[index] for sample in games for index in sample.spread(count)]


def check_repeats(games: Sequence[Sample]) -> None:
    for sample in games:
        first = sample.states[0]
        again = played_on(first.game.new(first.players, sample.seed), sample.seed)
        require(
            (again.actions, again.states[-1].scores) == (sample.actions, sample.states[-1].scores),
            "One seed gives different games. Take all chance from kit.roll, kit.deal_order and "
            "the key, never from random or NumPy, and fill a scratch array before reading it",
        )


def ending(state: State) -> list[Any]:
    """Some random actions to the end of the game, and what every seat sees there."""
    played = played_on(state, 1)
    end = played.states[-1]
    return [played.actions, end.scores, *map(end.view, range(end.players))]


def check_copies(states: Sequence[State]) -> None:
    for state in states:
        if (clone := state.clone()).record.tobytes() != state.record.tobytes():
            require(is_same(ending(clone), ending(state)), "copy leaves something out", state)


def check_resampled_views(games: Sequence[Sample]) -> None:
    for number, state in enumerate(spread_over(games)):
        world = state.resampled(number)
        fault = "resample changes what view shows, or view shows too much"
        require(is_same(world.view(), state.view()), fault, state)
        is_kept = sorted(world.legal_codes()) == sorted(state.legal_codes())
        require(is_kept, "resample changes the legal actions", state)


def check_bots(games: Sequence[Sample]) -> None:
    """The game's own bots, with their default options."""
    for state in spread_over(games):
        for name, bot in state.game.spec.bots.items():
            if not any(option.is_required() for option in bot.options.model_fields.values()):
                _check_bot(name, state)


def _check_bot(name: str, state: State) -> None:
    world, stream = state.resampled(state.rounds), blank(STREAM)

    def choice(position: State, seed: int) -> int:
        restart(stream, seed)
        return position.choice_of(name, stream)

    def choices(seed: int) -> tuple[Tally, Tally]:
        return {choice(state, seed): 1}, {choice(world, seed): 1}

    require(choice(state, 0) in state.legal_codes(), f"The bot {name} plays illegally", state)
    if choice(state, 0) != choice(world, 0) and world.legal_codes() == state.legal_codes():
        fault = f"The bot {name} reads what its seat cannot see"
        require(not differ_surely(choices), fault, state)
