"""Memory, start-up and long runs, each through the command in a process of its own."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from scripts.measures.tools import Result, in_turn, our_rate, ratio

_MILLION = 1_000_000
_REPEATS = 7

# Linux starts a child's peak memory at its parent's, so the parent must be a small process.
_WATCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], capture_output=True, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def _command(*arguments: object, **environment: str) -> tuple[float, float]:
    """Its seconds, and its peak memory in MB."""
    command = [sys.executable, "-m", "codex_sim", *map(str, arguments)]
    watched = [sys.executable, "-c", _WATCHER, *command]
    seconds, kibibytes = subprocess.check_output(watched, env=os.environ | environment).split()
    return float(seconds), int(kibibytes) * 1024 / _MILLION


def _median_seconds(command: Callable[[], tuple[float, float]]) -> float:
    return statistics.median(command()[0] for _ in range(_REPEATS))


def _simulate(
    games: int, bot: str, folder: str | None = None, **environment: str
) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as spare:
        flags = ("--games", games, "--bots", bot, "--out", folder or spare)
        return _command("simulate", "codex", *flags, **environment)


def _bytes_in(folder: str) -> int:
    return sum(file.stat().st_size for file in Path(folder).rglob("*.parquet"))


def memory() -> Iterator[Result]:
    _simulate(1, "steady")
    with tempfile.TemporaryDirectory() as folder:
        _, small = _simulate(_MILLION, "steady")
        playing, large = _simulate(10 * _MILLION, "steady", folder)
        _command("report", folder)
        reporting, _ = _command("report", folder)
        size = _bytes_in(folder) / 10 / _MILLION
    with tempfile.TemporaryDirectory() as folder:
        _simulate(10_000, "master", folder)
        with_moves = _bytes_in(folder) / 10_000
    met = max(small, large) < min(500, 1.2 * min(small, large))
    result = f"{small:.0f} and {large:.0f} MB"
    yield Result("Peak memory at 1 and 10 million games", result, "500 MB, within 20%", met)
    yield Result("Bytes a two-player game", f"{size:.1f}", "25", size <= 25)
    yield Result("The same with the moves of master", f"{with_moves:.0f}")
    result = f"{reporting / playing:.2f} ({reporting:.1f} s against {playing:.1f} s)"
    measure = "Reporting on 10 million games, against playing them with steady"
    yield Result(measure, result, "0.33", reporting <= playing / 3)


def startup() -> Iterator[Result]:
    for bot in ("steady", "expert", "master"):
        with tempfile.TemporaryDirectory() as cache:
            first, _ = _simulate(1, bot, NUMBA_CACHE_DIR=cache)
            later = _median_seconds(partial(_simulate, 1, bot, NUMBA_CACHE_DIR=cache))
        yield Result(f"First game of {bot}, compiling", f"{first:.1f} s", "30 s", first < 30)
        yield Result(f"First game of {bot}, later", f"{later:.2f} s", "2 s", later < 2)
    helping = _median_seconds(partial(_command, "--help"))
    yield Result("--help", f"{helping:.2f} s", "0.4 s", helping < 0.4)


def scale() -> Iterator[Result]:
    """It needs 2 GB of disk. The short runs come before and after the long one, against drift."""

    def microseconds(millions: int, runs: int) -> list[float]:
        games, bots = millions * _MILLION, ["random"] * 2
        return [_MILLION / our_rate("codex", games, bots, workers=None) for _ in range(runs)]

    one, ten = microseconds(1, 10), microseconds(10, 2)
    with tempfile.TemporaryDirectory() as folder:
        playing, peak = _simulate(100 * _MILLION, "random", folder)
        reporting, report_peak = _command("report", folder)
    one, ten = one + microseconds(1, 10), ten + microseconds(10, 2)
    each = [statistics.mean(one), statistics.mean(ten), playing / 100]
    result = ", ".join(f"{spent:.2f}" for spent in each) + " µs"
    yield Result(
        "A game, at 1, 10 and 100 million", result, "within 20%", max(each) <= 1.2 * min(each)
    )
    for what, seconds, used in (("Playing", playing, peak), ("Reporting", reporting, report_peak)):
        yield Result(f"{what} 100 million", f"{seconds:.0f} s, {used:.0f} MB", "1 GB", used < 1000)


def cluster() -> Iterator[Result]:
    from distributed import Client, LocalCluster

    games, bots = 8 * _MILLION, ["steady"] * 2
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with LocalCluster(**options, dashboard_address=None) as workers, Client(workers) as client:
        our_rate("codex", _MILLION, bots, scheduler=client)
        local, remote = in_turn(
            partial(our_rate, "codex", games, bots, workers=2),
            partial(our_rate, "codex", games, bots, scheduler=client),
            repeats=_REPEATS,
        )
        before = time.process_time()
        our_rate("codex", games, bots, scheduler=client)
        client_seconds = time.process_time() - before
    yield ratio("Two Dask workers against two threads", remote, local, 0.85, "games a second")
    yield Result("Client and scheduler, CPU a million games", f"{client_seconds / 8:.3f} s")
