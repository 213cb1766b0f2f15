"""The C baseline, and timing our side in the same way."""

import functools
import json
import os
import platform
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import codex_sim as cs
from codex_sim.engine.records import Array

ROOT = Path(__file__).resolve().parents[2]
REPEATS = 15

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
    flags = ["-O3", "-march=native", *["-mno-avx512f"] * (platform.machine() == "x86_64")]
    subprocess.run(["cc", *flags, "-o", program, source, "-lm"], check=True)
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


def in_turn(*measures: Callable[[], float], repeats: int = REPEATS) -> list[Array]:
    """Each one's figure in every round. They take turns, so that all meet the same noise."""
    return list(np.transpose([[measure() for measure in measures] for _ in range(repeats)]))


def ratio(measure: str, ours: Array, theirs: Array, least: float, unit: str) -> Result:
    """The median of the rounds' ratios, with the middle half of them."""
    low, median, high = np.percentile(ours / theirs, [25, 50, 75])
    rates = f"{np.median(ours):,.0f} against {np.median(theirs):,.0f} {unit}"
    result = f"{median:.2f}× ({low:.2f} to {high:.2f}); {rates}"
    return Result(measure, result, f"{least}×", bool(median >= least))


@contextmanager
def pinned(cores: int) -> Iterator[None]:
    """Threads and processes that start inside keep to so many cores."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[-cores:])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)
