"""How often the stronger bots win. Each deal is played with the bot in every seat."""

import time
from collections.abc import Iterator
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

import codex_sim as cs
from codex_sim.analysis.intervals import of_deals
from codex_sim.batch.own_files import run_file
from codex_sim.engine.records import Array
from scripts.measures.tools import ROOT, Result, in_turn, our_rate, pinned, ratio

EARLIER_MASTER = f"master:weights={ROOT}/data/codex/earlier-masters/def3129b1f926183.json"

_SEED = 2026  # training draws its deals from other streams
_FAST_DEALS, _MASTER_DEALS, _SEARCH_DEALS = 20_000, 10_000, 250

# Twelve cards and four objectives that no bot trained on.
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


def wins_by_deal(
    game: str, bot: str, rival: str, deals: int, players: int = 2, **options: Any
) -> Array:
    """The bot's mean win share over its seats."""
    wins = []
    for seat in range(players):
        bots = [bot if each == seat else rival for each in range(players)]
        run = cs.simulate(game, deals, bots, seed=_SEED, **options)
        wins.append(run.table("players", ["win"])["win"].to_numpy()[seat::players])
    return np.mean(wins, axis=0)


def match(
    game: str, bot: str, rival: str, least: float, deals: int, players: int = 2, **options: Any
) -> Result:
    setting = options.pop("setting", "")
    cs.simulate(game, 1, [bot, rival], **options)
    started = time.process_time()
    found = SimpleNamespace(**of_deals(wins_by_deal(game, bot, rival, deals, players, **options)))
    seconds = (time.process_time() - started) / deals / players
    result = f"{found.estimate:.1%} ({found.low:.1%} to {found.high:.1%}; {deals:,} deals)"
    target, met = f"{least:.0%}", found.estimate >= least
    if bot == "search":
        result, target, met = (
            f"{result}, {seconds:.2f} s a game",
            f"{target}, 0.5 s",
            met and seconds < 0.5,
        )
    rivals = rival if players == 2 else f"{players - 1} {rival}"
    return Result(
        f"{game}: {bot.partition(':weights')[0]} against {rivals}{setting}", result, target, met
    )


def fast_bots() -> Iterator[Result]:
    yield match("codex", "expert", "steady", 0.8, _FAST_DEALS)
    yield match("codex", "expert", "steady", 0.5, _FAST_DEALS // 2, players=4)
    for setting, rules, least in (
        (", four-card", "four-card", 0.7),
        (", end_score=30", {"end_score": 30}, 0.7),
        (", 12 cards and 4 objectives changed", _CHANGED, 0.75),
    ):
        yield match("codex", "expert", "steady", least, _FAST_DEALS, rules=rules, setting=setting)
    for game, over_greedy, over_random in (("gnomes", 0.75, 0.9), ("edges", 0.7, 0.8)):
        yield match(game, "steady", "greedy", over_greedy, _FAST_DEALS)
        yield match(game, "greedy", "random", over_random, _FAST_DEALS)


def search() -> Iterator[Result]:
    yield match("codex", "search", "steady", 0.95, _SEARCH_DEALS)
    yield match("codex", "search", "expert", 0.65, _SEARCH_DEALS // 2)
    yield match("gnomes", "search", "steady", 0.7, _SEARCH_DEALS // 2)
    yield match("edges", "search", "steady", 0.7, 4 * _SEARCH_DEALS)  # the nearest its target


def _speed(game: str, bot: str, other: str, least: float, games: tuple[int, int]) -> Result:
    with pinned(1):
        sides = zip((bot, other), games, strict=True)
        rates = in_turn(
            *(partial(our_rate, game, count, [name] * 2) for name, count in sides), repeats=5
        )
    measure = f"{game}: speed of {bot.partition(':weights')[0]} over {other}"
    return ratio(measure, rates[0], rates[1], least, "games a second")


def master() -> Iterator[Result]:
    yield match("codex", "master", "expert", 0.7, _MASTER_DEALS)
    yield _speed("codex", "master", "expert", 0.1, (2000, 20_000))
    yield match("codex", "master", "expert", 0.4, _MASTER_DEALS // 4, players=4)
    for setting, rules in (
        (", four-card", "four-card"),
        (", end_score=30", {"end_score": 30}),
        (", 12 cards and 4 objectives changed", _CHANGED),
    ):
        yield match(
            "codex", "master", "expert", 0.65, _MASTER_DEALS // 2, rules=rules, setting=setting
        )
    run_file(ROOT / "examples/scoring.py")
    expansion = {"add_cards": ROOT / "examples/expansion", "setting": ", example expansion"}
    yield match("codex", "master", "expert", 0.7, _MASTER_DEALS, **expansion)
    yield from against_steady("gnomes", 0.8)
    yield from against_steady("edges", 0.62)


def against_steady(game: str, least: float) -> Iterator[Result]:
    yield match(game, "master", "steady", least, _FAST_DEALS)
    yield _speed(game, "master", "steady", 0.1, (10_000, 50_000))


def master_search() -> Iterator[Result]:
    yield match("codex", "search:bot=master", "search", 0.65, _SEARCH_DEALS)
    yield _speed("codex", "search:bot=master", "search", 1, (3, 3))
