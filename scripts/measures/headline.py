"""Games a second on one core, beside the C baseline and the first release, without AVX-512."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from llvmlite import binding as llvm

from scripts.measures.tools import ROOT, Result, baseline_rate, in_turn, pinned, ratio

_RELEASE = "3fe7650"
_C = "C"

# The game, its bots, the games of a round, the other side, the least ratio, and the aim.
_ROWS = [
    ("codex", "steady,steady", 2**19, _C, 2.5, 4),
    ("codex", "random,random", 2**19, _C, 1, 1.5),
    ("codex", "greedy,greedy", 2**19, _C, 1, 1.5),
    ("codex", "expert,expert", 2**13, _RELEASE, 1.5, 3),
    ("gnomes", "steady,steady", 2**17, _RELEASE, 2, 4),
    ("edges", "steady,steady", 2**17, _RELEASE, 1.5, 3),
    ("codex", "steady,steady,steady,steady", 2**18, _C, 2.5, None),
    ("codex", "expert,steady", 2**14, _C, 0.1, None),
    ("codex", "steady,steady", 2**18, _RELEASE, 0.98, None),
    ("codex", "random,random", 2**18, _RELEASE, 0.98, None),
]
_TIMER = """
import sys, tempfile, time
import codex_sim as cs
for game, games, *bots in map(str.split, sys.stdin):
    cs.simulate(game, 1, bots)
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        cs.simulate(game, games, bots, seed=1, out=folder, workers=1)
        print(int(games) / (time.perf_counter() - started))
"""


def table() -> Iterator[Result]:
    """The release comes from git. Each version has a process of its own."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", _RELEASE, "src", "data"], cwd=ROOT)
        subprocess.run(["tar", "-xC", folder], input=archive, check=True)
        with pinned(1), _timer(ROOT) as today, _timer(Path(folder, "src")) as release:
            for game, line_up, games, other, least, aim in _ROWS:
                bots = line_up.split(",")
                theirs = partial(release, game, games, *bots)
                if other == _C:  # which has no `expert`, and no start-up to spread over many games
                    theirs = partial(
                        baseline_rate, 2**17, line_up.replace("expert", "steady").split(",")
                    )
                rates = in_turn(partial(today, game, games, *bots), theirs)
                row = ratio(f"{game} {line_up} over {other}", *rates, least, "games a second")
                yield replace(row, target=f"{row.target}, aim {aim}×") if aim else row


@contextmanager
def _timer(source: Path) -> Iterator[Callable[..., float]]:
    features = llvm.get_host_cpu_features().flatten().replace("+avx512", "-avx512")
    environment = os.environ | {"NUMBA_CPU_FEATURES": features}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-uc", _TIMER]
    with subprocess.Popen(command, cwd=source, env=environment, **pipes) as process:

        def rate(*words: object) -> float:
            print(*words, file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield rate
