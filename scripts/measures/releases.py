"""Today's code and a release from git, each in a process of its own that is timed on request."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from llvmlite import binding as llvm

from scripts.measures.tools import ROOT

# It uses only what every release offers. Each line names a function and its arguments.
_PROGRAM = """
import json, resource, runpy, sys, tempfile, time
import codex_sim as cs

def rate(game, games, bots):
    cs.simulate(game, 1, bots)
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        cs.simulate(game, games, bots, seed=1, out=folder, workers=1)
        return games / (time.perf_counter() - started)

def answer(games, seed):
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        run = cs.simulate("codex", games, "master", seed=seed, out=folder, record="luck", workers=1)
        cards = cs.analysis.cards(run).query("metric == 'win_dealt'")
        objectives = cs.analysis.objectives(run).query("metric == 'win_offered'")
        seconds = time.perf_counter() - started
    return [seconds, *((each["high"] - each["low"]).median() for each in (cards, objectives))]

def price(examples, games=None):
    runpy.run_path(f"{examples}/scoring.py")
    started = time.perf_counter()
    frame = cs.price("codex", games, add_cards=f"{examples}/expansion", workers=1)
    worth = frame.query("metric == 'worth'")
    return [time.perf_counter() - started, (worth["high"] - worth["low"]).tolist()]

def megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024

for name, *arguments in map(json.loads, sys.stdin):
    print(json.dumps(globals()[name](*arguments)))
"""


@contextmanager
def unpacked(commit: str) -> Iterator[Path]:
    """The folder from which that release is imported."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "-xC", folder], input=archive, check=True)
        yield Path(folder, "src") if Path(folder, "src").exists() else Path(folder)


@contextmanager
def asked(source: Path, has_avx512: bool = False) -> Iterator[Callable[..., Any]]:
    """Gives a function such as `ask("rate", "codex", 1000, ["steady"] * 2)`."""
    environment = os.environ | {"PYTHONPATH": str(source)}
    if not has_avx512:
        features = llvm.get_host_cpu_features().flatten()
        environment["NUMBA_CPU_FEATURES"] = features.replace("+avx512", "-avx512")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-uc", _PROGRAM]
    with subprocess.Popen(command, cwd=source, env=environment, **pipes) as process:

        def ask(*words: object) -> Any:
            print(json.dumps(words), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield ask
