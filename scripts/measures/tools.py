"""The C baseline, and timing our side in the same way."""

import functools
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import codex_sim as cs

ROOT = Path(__file__).resolve().parents[2]
REPEATS = 7

_BUILD = tempfile.TemporaryDirectory()


@dataclass(frozen=True)
class Result:
    measure: str
    result: str
    target: str = ""
    met: bool | None = None


@functools.cache
def _baseline() -> Path:
    program = Path(_BUILD.name) / "codex"
    source = ROOT / "scripts/baseline/codex.c"
    subprocess.run(["cc", "-O3", "-march=native", "-o", program, source, "-lm"], check=True)
    return program


def start_baseline(games: int, bots: Sequence[str]) -> subprocess.Popen[bytes]:
    arguments = [_baseline(), ROOT / "data/codex", str(games), "1", *bots]
    return subprocess.Popen(arguments, stdout=subprocess.PIPE)


def baseline_rate(games: int, bots: Sequence[str]) -> float:
    """Games a second, by the baseline's own clock, which leaves out its start-up."""
    return float(json.loads(start_baseline(games, bots).communicate()[0])["games_per_second"])


def our_rate(game: str, games: int, bots: Sequence[str], **options: Any) -> float:
    """Games a second of a warm `cs.simulate` that writes its Parquet, by the wall clock."""
    cs.simulate(game, 1, bots)
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        cs.simulate(game, games, bots, seed=1, out=folder, **{"workers": 1, **options})
        return games / (time.perf_counter() - started)


def in_turn(*measures: Callable[[], float], repeats: int = REPEATS) -> list[float]:
    """Each one's median. They take turns, so that all meet the same noise."""
    rounds = [[measure() for measure in measures] for _ in range(repeats)]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


@contextmanager
def pinned(cores: int) -> Iterator[None]:
    """Threads and processes that start inside keep to so many cores."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[-cores:])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)
