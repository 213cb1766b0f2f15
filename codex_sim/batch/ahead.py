"""Compiling `master` on another core, since Numba compiles one kernel at a time in a process."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from codex_sim.batch.plan import Plan
from codex_sim.batch.shards import compile_kernels
from codex_sim.engine.registry import kernels_of


@contextmanager
def compiling_ahead(plan: Plan) -> Iterator[None]:
    """For a built-in game. The helper only fills the disk cache, so its failure costs nothing."""
    command = [sys.executable, "-Pm", __name__, plan.game.name, *plan.details]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet) as helper:
        try:
            yield
            compile_kernels(plan)  # the cache's locks share out what is left
        finally:
            helper.kill()


if __name__ == "__main__":
    kernels = kernels_of(sys.argv[1])
    kernels.master(kernels.spec.learning.has_policy)
    for table in sys.argv[2:]:
        kernels.trace(table)
