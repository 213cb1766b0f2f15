"""Games a second, beside the C baseline and the plain twins."""

import importlib
import time
from collections.abc import Iterator
from functools import partial

import numpy as np

import codex_sim as cs
from scripts.measures.tools import (
    Result,
    baseline_rate,
    in_turn,
    our_rate,
    pinned,
    ratio,
    start_baseline,
)

_GAMES = 262_144
_TWIN_SECONDS = 2

# Our line-up, the baseline's, and the least ratio of their speeds.
_LINE_UPS = [
    (["steady"] * 2, ["steady"] * 2, 2.5),
    (["steady"] * 4, ["steady"] * 4, 2.5),
    (["random"] * 2, ["random"] * 2, 1),
    (["greedy"] * 2, ["greedy"] * 2, 1),
    (["expert", "steady"], ["steady"] * 2, 0.1),
]


def codex() -> Iterator[Result]:
    for bots, their_bots, least in _LINE_UPS:
        games = _GAMES // 16 if "expert" in bots else _GAMES
        their_games = _GAMES // 4 if "steady" in their_bots else _GAMES
        with pinned(1):
            ours, theirs = in_turn(
                partial(our_rate, "codex", games, bots),
                partial(baseline_rate, their_games, their_bots),
            )
        yield ratio(",".join(bots), ours, theirs, least, "games a second")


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
