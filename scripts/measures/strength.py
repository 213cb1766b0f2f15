"""How often the stronger bots win. Each deal is played with the bot in every seat."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np

import codex_sim as cs
from scripts.measures.tools import Result

_SEED = 2026  # training draws its deals from other streams
_FAST_DEALS, _SEARCH_DEALS = 20_000, 250

# Twelve cards and four objectives that the expert never trained on.
_CHANGED = {
    "cards.1.points": 2,
    "cards.12.se": "quill",
    "cards.24.nw": "none",
    "cards.33.points": 1,
    "cards.41.points": 2,
    "cards.45.points": 3,
    "cards.50.needs_fungi": 4,
    "cards.57.points": 4,
    "cards.60.points": 7,
    "cards.64.needs_insect": 2,
    "cards.70.points": 3,
    "cards.77.needs_insect": 2,
    "objectives.87.points": 4,
    "objectives.91.needs": "fungi@0:0 plant@1:1 fungi@2:0 plant@1:-1",
    "objectives.95.needs": "fungi fungi plant plant",
    "objectives.100.needs": "manuscript quill",
}


def _match(
    game: str, bot: str, rival: str, least: float, deals: int, players: int = 2, **options: Any
) -> Result:
    setting = options.pop("setting", "")
    cs.simulate(game, 1, [bot, rival], **options)
    started, wins = time.process_time(), []
    for seat in range(players):
        bots = [bot if each == seat else rival for each in range(players)]
        run = cs.simulate(game, deals, bots, seed=_SEED, **options)
        wins.append(run.table("players", ["win"])["win"].to_numpy()[seat::players])
    seconds = (time.process_time() - started) / deals / players
    found = next(cs.analysis.estimate(run, np.mean(wins, axis=0)).itertuples())
    result = f"{found.estimate:.1%} ({found.low:.1%} to {found.high:.1%}; {deals:,} deals)"
    target, met = f"{least:.0%}", found.estimate >= least
    if bot == "search":
        result, target, met = (
            f"{result}, {seconds:.2f} s a game",
            f"{target}, 0.5 s",
            met and seconds < 0.5,
        )
    rivals = rival if players == 2 else f"{players - 1} {rival}"
    return Result(f"{game}: {bot} against {rivals}{setting}", result, target, met)


def fast_bots() -> Iterator[Result]:
    yield _match("codex", "expert", "steady", 0.8, _FAST_DEALS)
    yield _match("codex", "expert", "steady", 0.5, _FAST_DEALS // 2, players=4)
    for setting, rules, least in (
        (", four-card", "four-card", 0.7),
        (", end_score=30", {"end_score": 30}, 0.7),
        (", 12 cards and 4 objectives changed", _CHANGED, 0.75),
    ):
        yield _match("codex", "expert", "steady", least, _FAST_DEALS, rules=rules, setting=setting)
    for game, over_greedy, over_random in (("gnomes", 0.75, 0.9), ("edges", 0.7, 0.8)):
        yield _match(game, "steady", "greedy", over_greedy, _FAST_DEALS)
        yield _match(game, "greedy", "random", over_random, _FAST_DEALS)


def search() -> Iterator[Result]:
    yield _match("codex", "search", "steady", 0.95, _SEARCH_DEALS)
    yield _match("codex", "search", "expert", 0.65, _SEARCH_DEALS // 2)
    yield _match("gnomes", "search", "steady", 0.7, _SEARCH_DEALS // 2)
    yield _match("edges", "search", "steady", 0.7, 4 * _SEARCH_DEALS)  # the nearest its target
