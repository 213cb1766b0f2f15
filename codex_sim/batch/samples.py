"""Small batches of games that are looked at once and never stored."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from codex_sim.batch.bots import Bot
from codex_sim.batch.plan import Plan
from codex_sim.batch.shards import ShardJob, compile_kernels, split
from codex_sim.batch.threads import worker_count
from codex_sim.engine.records import Array

_PILOT_MICROSECONDS = 1_000_000


def wins(plan: Plan, deals: int, workers: int | None = None) -> Array:
    """Each seat's win share, with a row for each of the first deals."""
    plan, workers = replace(plan, details=(), stores_actions=False), worker_count(workers)
    compile_kernels(plan)
    jobs = [ShardJob(plan, games) for games in split(plan, [range(deals)], workers)]
    with ThreadPoolExecutor(workers) as pool:
        try:
            shares = [players["win"] for _, players, _ in pool.map(ShardJob.results, jobs)]
        finally:
            for job in jobs:
                job.cancel()
    return np.concatenate(shares).reshape(deals, plan.players)


def duel(plan: Plan, bot: Bot, deals: int, workers: int | None = None) -> Array:
    """For each deal, the win share of a bot that takes each of the plan's seats in turn."""
    seatings = ((*plan.bots[:s], bot, *plan.bots[s + 1 :]) for s in range(plan.players))
    shares = [wins(replace(plan, bots=bots), deals, workers) for bots in seatings]
    return np.mean([share[:, seat] for seat, share in enumerate(shares)], axis=0)


def games_a_second(plan: Plan, workers: int) -> float:
    """On this machine, measured for about a second."""
    compile_kernels(plan)
    games = workers * max(1, int(_PILOT_MICROSECONDS / plan.microseconds))
    started = time.perf_counter()
    wins(plan, games, workers)
    return games / (time.perf_counter() - started)
