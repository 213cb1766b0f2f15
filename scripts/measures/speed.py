"""How the engine's speed holds across games, workers and environments."""

import importlib
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import codex_sim as cs
from scripts.measures.tools import (
    Result,
    in_turn,
    our_rate,
    pinned,
    ratio,
    start_baseline,
)

_GAMES = 262_144
_TWIN_SECONDS = 2


def other_games() -> Iterator[Result]:
    names, bots = ("codex", "gnomes", "edges"), ["random"] * 2
    with pinned(1):
        rates = in_turn(*(partial(our_rate, name, _games_of(name), bots) for name in names))
        twins = [_twin_rate(name) for name in names]
    for name, rate, twin in zip(names, map(np.median, rates), twins, strict=True):
        result = f"{rate / twin:,.0f}×; {rate:,.0f} games a second"
        yield Result(f"{name} random against its twin", result, "100×", rate >= 100 * twin)
    codex, gnomes, edges = (
        rate * _decisions(name) / 1e6 for name, rate in zip(names, rates, strict=True)
    )
    made = np.median(gnomes)
    yield Result("gnomes random, decisions a second", f"{made:.1f} million", "5 million", made >= 5)
    yield ratio("edges random against codex", edges, codex, 0.5, "million decisions a second")


def environments() -> Iterator[Result]:
    """Steps a second of an agent that takes its first legal action, against `random`."""
    for game in ("codex", "gnomes", "edges"):
        one, many = cs.env(game, opponent="random"), cs.vector_env(game, 256, "random")
        many.reset(seed=1)

        def single(one: Any = one, steps: int = 0) -> float:
            started = time.perf_counter()
            for _ in range(5):
                one.reset()
                while not (last := one.last())[2]:
                    one.step(last[0]["action_mask"].argmax())
                    steps += 1
            return steps / (time.perf_counter() - started)

        def vector(many: Any = many) -> float:
            started = time.perf_counter()
            for _ in range(200):
                many.step(many.action_masks().argmax(axis=1))
            return 200 * many.num_envs / (time.perf_counter() - started)

        with pinned(1):
            yield ratio(
                f"{game}: vector_env over env",
                *in_turn(vector, single, repeats=5),
                100,
                "steps a second",
            )


def workers() -> Iterator[Result]:
    bots = ["steady"] * 2

    def processes(count: int) -> float:
        started = time.perf_counter()
        for process in [start_baseline(_GAMES // 2, bots) for _ in range(count)]:
            process.communicate()
        return count / (time.perf_counter() - started)

    with pinned(2):
        one, two, their_one, their_two = in_turn(
            *(partial(our_rate, "codex", 2 * _GAMES * n, bots, workers=n) for n in (1, 2)),
            *(partial(processes, n) for n in (1, 2)),
        )
    gains = 100 * two / one, 100 * their_two / their_one
    yield ratio("Gain of two workers, against the baseline's", *gains, 0.9, "percent of one")


def _decisions(name: str, games: int = 2000) -> float:
    return len(cs.simulate(name, games, "random", record="moves").table("moves", ["game"])) / games


def _games_of(name: str) -> int:
    """About as many decisions for each game."""
    return int(_GAMES * _decisions("codex") / _decisions(name))


def _twin_rate(name: str) -> float:
    play = importlib.import_module(f"tests.games.{name}.twin").play_random_game
    started, games = time.perf_counter(), 0
    while time.perf_counter() - started < _TWIN_SECONDS:
        play(2, games)
        games += 1
    return games / (time.perf_counter() - started)
