"""Solving positions with no chance and no secret left, where rollouts would repeat one game."""

import hashlib
import random

import numpy as np

from codex_sim.engine.game import Game, State
from codex_sim.engine.play import contest_of
from codex_sim.engine.records import Array

PERFECT_PLAY = "perfect play"  # in place of a judging bot's name
TOO_LARGE = (
    "Nothing here is left to chance or hidden, so a bot would play the same game again and again, "
    "and there are too many ways on to try them all. Ask about a position nearer the end."
)

_PROBES = 16  # random games in which to look for chance
_MOVES_FROM_THE_START = 20_000
_MOST_MOVES, _DEEPEST = 100_000, 200  # a few seconds' worth, and within Python's stack
_results: dict[tuple[str, int], Array | None] = {}


class TooLarge(Exception):
    """The position has no chance, and more ways on than can be tried."""


class _HasChance(Exception):
    """A die was rolled, or the deciding player does not see everything."""


class Solver:
    """It remembers positions, and has one budget for all: so ask for a game's last ones first."""

    def __init__(self, moves: int | None = None) -> None:
        self._shares: dict[bytes, Array] = {}
        self._moves_left = moves or _MOST_MOVES
        self._chance = random.Random(0)

    def shares(self, state: State) -> dict[int, float] | None:
        """The deciding player's share of the win after each action; None if chance has a say."""
        if state.game.plays_for_points(state.players) or self.meets_chance(state):
            return None
        try:
            return {
                action: float(self._solved(_after(state, action), 1)[state.player])
                for action in state.legal_codes()
            }
        except _HasChance:
            return None

    def result(self, state: State) -> Array:
        """Each seat's share of the win, in a game that is known to have no chance."""
        try:
            return self._solved(state, 0)
        except _HasChance:  # a hidden choice
            raise TooLarge from None

    def meets_chance(self, state: State) -> bool:
        try:
            for _ in range(_PROBES):
                self._probe(state)
        except _HasChance:
            return True
        return False

    def _probe(self, state: State) -> None:
        for _ in range(int(state.game.spec.most_decisions(state.setup))):
            if state.is_over:
                return
            self._require_no_secret(state)
            state = _after(state, self._chance.choice(state.legal_codes()))

    def _require_no_secret(self, state: State) -> None:
        if has_secret := contest_of(state.game.spec).has_secret:
            if has_secret(state):
                raise _HasChance
        elif _key(state.resampled(self._chance.getrandbits(31))) != _key(state):
            raise _HasChance

    def _solved(self, state: State, depth: int) -> Array:
        """Each seat's share, if all play for their own and take equal actions equally often."""
        if state.is_over:
            return np.array(state.wins)
        key = _key(state)
        if key not in self._shares:
            self._require_no_secret(state)
            results = []
            for action in state.legal_codes():
                self._moves_left -= 1
                if self._moves_left < 0 or depth > _DEEPEST:
                    raise TooLarge
                results.append(self._solved(_after(state, action), depth + 1))
                if results[-1][state.player] == 1:
                    break
            shares = np.array(results)
            own = shares[:, state.player]
            self._shares[key] = shares[own > own.max() - 1e-9].mean(axis=0)
        return self._shares[key]


def is_without_chance(game: Game, players: int) -> bool:
    """A rulebook says so. In a game of kernels, random games must show no deal, die or secret."""
    if game.spec.contest:
        return game.spec.contest.is_without_chance
    starts = [game.new(players, 0, number) for number in range(_PROBES)]
    return len(set(map(_key, starts))) == 1 and not Solver().meets_chance(starts[0])


def perfect_result(game: Game, players: int) -> Array | None:
    """Each seat's share of the win in a game with no chance; None if it is too large to solve."""
    if (key := (game.version, players)) not in _results:
        try:
            _results[key] = Solver(_MOVES_FROM_THE_START).result(game.new(players))
        except TooLarge:
            _results[key] = None
    return _results[key]


def _after(state: State, action: int) -> State:
    after = state.clone()
    state.game.kernels.apply(after.setup, after.record, action)
    if after.record["engine_dice"].tobytes() != state.record["engine_dice"].tobytes():
        raise _HasChance
    return after


def _key(state: State) -> bytes:
    """The position without its dice, which `resampled` always renews."""
    if identity := contest_of(state.game.spec).identity:
        return hashlib.blake2b(identity(state), digest_size=16).digest()
    record = state.clone().record
    record["engine_dice"]["key"], record["engine_dice"]["rolled"] = 0, 0
    return hashlib.blake2b(record.tobytes(), digest_size=16).digest()
