"""Small batches of games that are looked at once and never stored."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
from numpy.lib.recfunctions import repack_fields

from codex_sim.batch.bots import Bot
from codex_sim.batch.plan import Plan
from codex_sim.batch.shards import ShardJob, compile_kernels, split
from codex_sim.batch.threads import worker_count
from codex_sim.engine.records import Array

_PILOT_MICROSECONDS = 1_000_000


def results(plan: Plan, deals: int, workers: int | None = None) -> Array:
    """Each seat's `win` and `score`, with a row for each of the first deals."""
    plan, workers = replace(plan, details=(), stores_actions=False), worker_count(workers)
    compile_kernels(plan)
    jobs = [ShardJob(plan, games) for games in split(plan, [range(deals)], workers)]
    with ThreadPoolExecutor(workers) as pool:
        try:
            shares = [
                repack_fields(players[["win", "score"]])
                for _, players, _ in pool.map(ShardJob.results, jobs)
            ]
        finally:
            for job in jobs:
                job.cancel()
    return np.concatenate(shares).reshape(deals, plan.players)


def duel(plan: Plan, bot: Bot, deals: int, workers: int | None = None) -> Array:
    """For each deal, the win share of a bot that takes each side of the plan in turn."""
    return results_against(plan, bot, deals, workers)["win"].mean(axis=0)


def results_against(plan: Plan, bot: Bot, deals: int, workers: int | None = None) -> Array:
    """The bot's `win` and `score`, by side and deal. It takes all the seats of a team."""
    sides = plan.game.sides(plan.players) or tuple(range(plan.players))
    found = []
    for side in sorted(set(sides)):
        bots = tuple(bot if own == side else old for own, old in zip(sides, plan.bots, strict=True))
        rows = results(replace(plan, bots=bots), deals, workers)
        found.append(rows[:, side].copy())
        found[-1]["score"] = rows["score"][:, np.array(sides) == side].sum(axis=1)
    return np.stack(found)


def games_a_second(plan: Plan, workers: int) -> float:
    """On this machine, measured for about a second."""
    compile_kernels(plan)
    games = workers * max(1, int(_PILOT_MICROSECONDS / plan.microseconds))
    started = time.perf_counter()
    results(plan, games, workers)
    return games / (time.perf_counter() - started)
