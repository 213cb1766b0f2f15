"""A few games of random actions, and how to tell whether two positions play alike."""

import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from codex_sim.engine.fractions import FractionError
from codex_sim.engine.game import Game, State
from codex_sim.engine.records import from_bytes
from codex_sim.errors import InputError

LONGEST_LOOK = 300  # decisions that a position is followed for

_FEWEST_GAMES, _MOST_GAMES, _DECISIONS = 2, 8, 120  # for each number of players
# Chance alone gives one tally evidence of 40 less than once in a billion times.
_SURE, _FEWEST_PAIRS, _MOST_PAIRS = 40, 16, 100

Tally = Mapping[Hashable, int]


@dataclass(frozen=True)
class Sample:
    """A whole game. Each action leads from the state of its index to the next."""

    seed: int
    states: list[State]
    actions: list[int]

    def spread(self, count: int) -> list[int]:
        """The indices of the first round's decisions, and of about `count` later ones."""
        first = min(self.states[0].players, len(self.actions))
        later = range(first, len(self.actions))
        chosen = random.Random(self.seed).sample(later, min(count, len(later)))
        return [*range(first), *sorted(chosen)]


def require(holds: object, fault: str, state: State | None = None) -> None:
    if not holds:
        where = f" At {state}, with {state.players} players." if state else ""
        raise InputError(f"{fault}.{where}")


def sample_games(game: Game) -> list[Sample]:
    """With every number of players that the rules and cards allow. It raises if one goes wrong."""
    games = []
    for players in game.spec.players:
        try:
            setup = game.setup(players).tobytes()
        except FractionError:
            raise
        except InputError:
            continue
        decisions = 0
        for seed in range(_MOST_GAMES):
            if seed < _FEWEST_GAMES or decisions < _DECISIONS:
                games.append(played_on(game.new(players, seed), seed))
                decisions += len(games[-1].actions)
        fault = "A kernel writes to the setup, which all games share. Keep that in the state"
        require(game.setup(players).tobytes() == setup, fault)
    return games


def played_on(state: State, seed: int) -> Sample:
    chance, game, players = random.Random(seed), state.game, state.players
    sample, most = Sample(seed, [state], []), game.spec.most_decisions(state.setup)
    while not state.is_over:
        fault = "The game takes more decisions than most_decisions"
        require(len(sample.actions) < most, fault, state)
        require(0 <= state.player < players, "state.player is no seat", state)
        require(codes := state.legal_codes(), "legal lists no action", state)
        sample.actions.append(chance.choice(codes))
        sample.states.append(state := after(state, sample.actions[-1]))
    if not 0 <= state.record["end_reason"] < len(game.spec.end_reasons):
        require(False, "end_reason is no index into end_reasons", state)
    return sample


def random_states(game: Game, players: int, games: int) -> Iterator[State]:
    """Each decision of some random games, always the same. Copy a state to keep it."""
    chance = random.Random(0)
    for number in range(games):
        state = game.new(players, 0, number)
        for _ in range(game.spec.most_decisions(state.setup)):
            if state.is_over:
                break
            yield state
            game.kernels.apply(state.setup, state.record, chance.choice(state.legal_codes()))


def copy_of(state: State) -> State:
    """Byte for byte, without trusting the game's own `copy`."""
    return State(state.game, state.players, from_bytes(state.record.dtype, state.record.tobytes()))


def after(state: State, action: int) -> State:
    state = copy_of(state)
    state.game.kernels.apply(state.setup, state.record, action)
    return state


def is_same(one: Any, other: Any) -> bool:
    """Of two views, even if they hold NumPy's arrays."""
    try:
        return bool(one == other)
    except ValueError:
        with np.printoptions(threshold=2**31):
            return repr(one) == repr(other)


def course_of(state: State, seed: int) -> Counter[Hashable]:
    """Play on at random, and tally each step's player, legal actions and changes of points."""
    chance, course = random.Random(seed), Counter[Hashable]()
    state, before = copy_of(state), state.scores
    for step in range(LONGEST_LOOK):
        codes, scores = sorted(state.legal_codes()), state.scores
        course.update((step, state.player, code) for code in codes)
        course[step, *(now - then for now, then in zip(scores, before, strict=True)), "points"] = 1
        if not codes:
            course["wins", *(state.wins or ())] = 1
            break
        before = scores
        state.game.kernels.apply(
            state.setup, state.record, codes[int(chance.random() * len(codes))]
        )
    course.update({("score", seat): score for seat, score in enumerate(state.scores)})
    return course


def differ_surely(pair: Callable[[int], tuple[Tally, Tally]]) -> bool:
    """Whether some entry is higher on one side, over many pairs, than chance can explain."""
    sums, squares = Counter[Hashable](), Counter[Hashable]()
    for number in range(1, _MOST_PAIRS + 1):
        one, other = pair(number)
        for key in {key for key, _ in one.items() ^ other.items()}:
            difference = one.get(key, 0) - other.get(key, 0)
            sums[key] += difference
            squares[key] += difference**2
        if number % 4:
            continue
        evidence = max(
            (sums[key] ** 2 / square for key, square in squares.items() if square), default=0
        )
        if evidence >= _SURE:
            return True
        if number >= _FEWEST_PAIRS and evidence / number < _SURE / _MOST_PAIRS:
            break
    return False
