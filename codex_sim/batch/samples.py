"""Small batches of games that are looked at once and never stored."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.recfunctions import repack_fields

from codex_sim.batch.bots import Bot
from codex_sim.batch.plan import Plan
from codex_sim.batch.shards import ShardJob, compile_kernels, split
from codex_sim.batch.threads import worker_count
from codex_sim.engine.game import Game
from codex_sim.engine.records import Array

_PILOT_MICROSECONDS = 1_000_000
LEAST_SPREAD = 1.0  # of points, where nearly all games end alike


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
    sides = sides_of(plan.game, plan.players)
    found, played = [], dict[tuple[bool, ...], Array]()
    for side in sorted(set(sides)):
        bots = tuple(bot if own == side else old for own, old in zip(sides, plan.bots, strict=True))
        changes = tuple(new != old for new, old in zip(bots, plan.bots, strict=True))
        if changes not in played:
            played[changes] = results(replace(plan, bots=bots), deals, workers)
        found.append(played[changes][:, side].copy())
        found[-1]["score"] = played[changes]["score"][:, np.array(sides) == side].sum(axis=1)
    return np.stack(found)


def sides_of(game: Game, players: int) -> tuple[int, ...]:
    """Where the teams change from game to game, each seat is a side."""
    return game.sides(players) or tuple(range(players))


@dataclass(frozen=True)
class Challenge:
    """A bot's result in each deal, beside that of the table's own bot in the same seats."""

    results: Array
    usual: Array
    is_for_points: bool  # and not for wins
    sign: int  # -1 where fewer points are better
    spread: float  # of a single game's result; a half for wins

    @property
    def gains(self) -> Array:
        return self.sign * (self.results - self.usual)


def challenge(table: Plan, bot: Bot, deals: int, workers: int | None = None) -> Challenge:
    """Points count where they are the aim, or where no game is won by more than any other."""
    own, usual = (results_against(table, each, deals, workers) for each in (bot, table.bots[0]))
    is_for_points = bool(table.game.aim == "score" or np.ptp([own["win"], usual["win"]]) == 0)
    column = "score" if is_for_points else "win"
    sign = -1 if is_for_points and table.game.aim == "lowest" else 1
    spread = max(float(usual["score"].std()), LEAST_SPREAD) if is_for_points else 0.5
    return Challenge(
        own[column].mean(axis=0), usual[column].mean(axis=0), is_for_points, sign, spread
    )


def challenge_for(
    seconds: float, table: Plan, bot: Bot, workers: int | None, deals: range
) -> Challenge:
    """With as many deals of this range as are played in about that time."""
    compile_kernels(replace(table, bots=(bot, *table.bots), details=()))
    started = time.perf_counter()
    first = challenge(table, bot, deals[0], workers)
    count = min(int(deals[0] * seconds / (time.perf_counter() - started)), deals[-1])
    return challenge(table, bot, count, workers) if count > 2 * deals[0] else first


def games_a_second(plan: Plan, workers: int) -> float:
    """On this machine, measured for about a second."""
    compile_kernels(plan)
    games = workers * max(1, int(_PILOT_MICROSECONDS / plan.microseconds))
    started = time.perf_counter()
    results(plan, games, workers)
    return games / (time.perf_counter() - started)
