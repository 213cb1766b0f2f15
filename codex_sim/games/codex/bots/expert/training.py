"""Fitting the expert's networks by self-play: temporal-difference targets, and Adam."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from codex_sim.kit import STREAM, Array, Game, InputError, blank, blanks, derive, restart

from ...rules.layout import STATE
from . import network, practice, weights
from .network import HIDDEN, INPUTS
from .workspace import NETWORKS

CYCLES = 1500

_PLAYERS = (2, 2, 3, 4)  # each cycle plays one session at each of these
_EXAMPLES_A_SESSION = 16_384
_BATCH = 512
_FIRST_RATE, _LAST_RATE = 2e-3, 5e-5
_THREADS = 2


class Learner:
    """One network in floating point. It sees inputs that are centred and scaled."""

    def __init__(self, chance: np.random.Generator, centre: Array, spread: Array) -> None:
        self._centre, self._spread, self._steps = centre, spread, 0
        self._flat = np.zeros(HIDDEN * (INPUTS + 2), np.float32)
        self._mean, self._square = np.zeros_like(self._flat), np.zeros_like(self._flat)
        matrix, self._biases, self._outputs = np.split(self._flat, [-2 * HIDDEN, -HIDDEN])
        self._weights = matrix.reshape(HIDDEN, INPUTS)
        self._weights[:] = chance.normal(0, 0.5 / INPUTS**0.5, self._weights.shape)
        self._biases[:] = 0.3
        self._outputs[:] = 0.1 * (-1) ** np.arange(HIDDEN)

    def learn(self, examples: Array, rate: float) -> None:
        """One pass of gradient steps on the cross-entropy."""
        inputs = (examples["inputs"].astype(np.float32) - self._centre) / self._spread
        batches = max(1, len(examples) // _BATCH)
        for start in range(batches):  # interleaved, so that a batch spans many games
            x, target = inputs[start::batches], examples["target"][start::batches]
            hidden = np.maximum(x @ self._weights.T + self._biases, 0)
            error = (0.5 + 0.5 * np.tanh(hidden @ self._outputs / 2) - target) / len(x)
            back = (hidden > 0) * (error[:, None] * self._outputs)
            self._step(
                np.concatenate([(back.T @ x).ravel(), back.sum(axis=0), error @ hidden]), rate
            )

    def _step(self, gradient: Array, rate: float) -> None:
        self._steps += 1
        self._mean += 0.1 * (gradient - self._mean)
        self._square += max(0.002, 1 / self._steps) * (gradient**2 - self._square)
        self._flat -= rate * self._mean / (np.sqrt(self._square) + 1e-8)

    def in_integers(self) -> tuple[Array, Array, Array]:
        """For raw inputs, in the scales of `network`."""
        matrix = _fixed(self._weights / self._spread, network.WEIGHT_BITS, network.LARGEST_WEIGHT)
        biases = self._biases - matrix @ self._centre / (1 << network.WEIGHT_BITS)
        return (
            matrix,
            _fixed(biases, network.WEIGHT_BITS, network.LARGEST_BIAS),
            _fixed(self._outputs, network.OUTPUT_BITS, network.LARGEST_OUTPUT),
        )


def _fixed(values: Array, bits: int, largest: int) -> Array:
    return np.clip(np.round(values * (1 << bits)), -largest, largest).astype(np.int64)


class Session:
    """Self-play at one player count, with working space of its own."""

    def __init__(self, game: Game, players: int, key: int) -> None:
        self._play, self._setup = practice.compiled_practice(game.kernels.bot), game.setup(players)
        self._state, self._bot, self._stream = blank(STATE), blank(game.kernels.bot), blank(STREAM)
        self._examples = blanks(practice.EXAMPLE, _EXAMPLES_A_SESSION)
        restart(self._stream, key)

    def play(self, settings: dict[str, Array]) -> Array:
        for name, value in settings.items():
            self._bot[name] = value
        self._bot["is_by_pair"] = False
        values = np.empty((practice.MOST_A_GAME, 2))
        count = self._play(
            self._setup, self._state, self._bot, self._stream, self._examples, values
        )
        return self._examples[:count]


def train(game: Game, seed: int, progress: Callable[[float], None]) -> dict[str, Any]:
    """Weights for these cards and rules, learned from nothing."""
    game.setup(_PLAYERS[0])
    sessions = []
    for index, players in enumerate(_PLAYERS):
        with suppress(InputError):  # a small set may deal only to two
            sessions.append(Session(game, players, derive(derive(seed, 1), index)))

    with ThreadPoolExecutor(_THREADS) as pool, threadpool_limits(1):

        def play(settings: dict[str, Array]) -> Array:
            return np.concatenate(list(pool.map(lambda session: session.play(settings), sessions)))

        inputs = play({})["inputs"].astype(np.float32)
        chance, spread = np.random.default_rng(seed), np.maximum(inputs.std(axis=0), 1)
        learners = [Learner(chance, inputs.mean(axis=0), spread) for _ in range(NETWORKS)]
        for cycle in range(CYCLES):
            examples = play(weights.as_settings([each.in_integers() for each in learners]))
            rate = _LAST_RATE + (_FIRST_RATE - _LAST_RATE) * (1 - cycle / CYCLES)
            for index, learner in enumerate(learners):
                if len(own := examples[examples["network"] == index]):
                    learner.learn(own, rate)
            progress((cycle + 1) / CYCLES)

    return weights.as_json([learner.in_integers() for learner in learners])
