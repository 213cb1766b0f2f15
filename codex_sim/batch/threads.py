"""Playing shards on this machine. The kernels release the GIL, so threads are enough."""

import itertools
import os
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from codex_sim.batch.plan import Plan
from codex_sim.batch.shards import Shard, ShardJob, compile_kernels, split
from codex_sim.errors import whole_number

MOST_WORKERS = 1024
POLL_SECONDS = 0.1


def worker_count(workers: int | None) -> int:
    """By default, the cores that this process may use."""
    if workers is not None:
        return whole_number("The number of workers", workers, 1, MOST_WORKERS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Threads:
    def __init__(self, plan: Plan, workers: int | None) -> None:
        self.plan, self.workers = plan, worker_count(workers)
        if plan.has_python:
            self.workers = 1  # it holds the GIL, and need not be safe for threads

    def prepare(self) -> None:
        compile_kernels(self.plan)

    def play(
        self, missing: list[range], keep: Callable[[Shard], None], show: Callable[[int], None]
    ) -> None:
        """Hand each shard to `keep`, and the number of games played so far to `show`."""
        jobs = (ShardJob(self.plan, games) for games in split(self.plan, missing, self.workers))
        running: dict[Future[Shard | None], ShardJob] = {}
        played = 0
        with ThreadPoolExecutor(self.workers) as pool:
            try:
                while True:
                    # One more than there are workers, so that none waits while a shard is stored.
                    for job in itertools.islice(jobs, self.workers + 1 - len(running)):
                        running[pool.submit(job.run)] = job
                    if not running:
                        return
                    for future in wait(running, POLL_SECONDS, FIRST_COMPLETED).done:
                        shard = future.result()
                        assert shard
                        keep(shard)
                        played += running.pop(future).played
                    show(played + sum(job.played for job in running.values()))
            finally:
                for job in running.values():
                    job.cancel()
