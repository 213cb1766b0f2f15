"""Games a second, beside the C baseline and the plain twins."""

import importlib
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import codex_sim as cs
from scripts.measures.tools import (
    ROOT,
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
_RELEASE = "3fe7650"
_AGAINST_RELEASE = [
    ("codex", "steady", _GAMES // 2, 0.98),
    ("codex", "random", _GAMES // 2, 0.98),
    ("codex", "expert", _GAMES // 32, 1.5),
    ("gnomes", "steady", _GAMES // 8, 2),
    ("edges", "steady", _GAMES // 4, 1.5),
]
_TIMER = """
import sys, tempfile, time
import codex_sim as cs
for game, games, bot in map(str.split, sys.stdin):
    cs.simulate(game, 1, bot)
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        cs.simulate(game, games, bot, seed=1, out=folder, workers=1)
        print(int(games) / (time.perf_counter() - started))
"""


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


def release() -> Iterator[Result]:
    """Against the first release, which it takes from git. Each side has a process of its own."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", _RELEASE, "src", "data"], cwd=ROOT)
        subprocess.run(["tar", "-xC", folder], input=archive, check=True)
        with pinned(1), _timer(ROOT) as ours, _timer(Path(folder, "src")) as theirs:
            for game, bot, games, least in _AGAINST_RELEASE:
                rates = in_turn(*(partial(rate, game, games, bot) for rate in (ours, theirs)))
                yield ratio(
                    f"{game} {bot}, over the first release", *rates, least, "games a second"
                )


@contextmanager
def _timer(source: Path) -> Iterator[Callable[..., float]]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-uc", _TIMER], cwd=source, **pipes) as process:

        def rate(*words: object) -> float:
            print(*words, file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield rate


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
