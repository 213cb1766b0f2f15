"""Games a second, beside the C baseline and the plain twins."""

import importlib
import time
from collections.abc import Iterator
from functools import partial

import codex_sim as cs
from scripts.measures.tools import Result, baseline_rate, in_turn, our_rate, pinned, start_baseline

_GAMES = 262_144
_TWIN_SECONDS = 2

# Our line-up, the baseline's, and the least ratio of their speeds.
_LINE_UPS = [
    (["steady"] * 2, ["steady"] * 2, 2.5),
    (["steady"] * 4, ["steady"] * 4, 2.5),
    (["random"] * 2, ["random"] * 2, 1),
    (["greedy"] * 2, ["greedy"] * 2, 1),
    (["expert", "steady"], ["steady"] * 2, 0.1),
]


def codex() -> Iterator[Result]:
    for bots, their_bots, least in _LINE_UPS:
        games = _GAMES // 16 if "expert" in bots else _GAMES
        their_games = _GAMES // 4 if "steady" in their_bots else _GAMES
        with pinned(1):
            ours, theirs = in_turn(
                partial(our_rate, "codex", games, bots),
                partial(baseline_rate, their_games, their_bots),
            )
        result = f"{ours / theirs:.2f}× ({ours:,.0f} against {theirs:,.0f} games a second)"
        yield Result(",".join(bots), result, f"{least}×", ours / theirs >= least)


def other_games() -> Iterator[Result]:
    names, bots = ("codex", "gnomes", "edges"), ["random"] * 2
    with pinned(1):
        rates = in_turn(*(partial(our_rate, name, _games_of(name), bots) for name in names))
        twins = [_twin_rate(name) for name in names]
    decisions = [rate * _decisions(name) for name, rate in zip(names, rates, strict=True)]
    for name, rate, twin, made in zip(names, rates, twins, decisions, strict=True):
        result = f"{rate / twin:,.0f}× ({rate:,.0f} games a second)"
        yield Result(f"{name} random against its twin", result, "100×", rate >= 100 * twin)
        result = f"{made / 1e6:.1f} million, {made / decisions[0]:.2f} of codex"
        target, met = {
            "codex": ("", None),
            "gnomes": ("5 million, or 0.5", made >= min(5e6, decisions[0] / 2)),
            "edges": ("0.5", made >= decisions[0] / 2),
        }[name]
        yield Result(f"{name} random, decisions a second", result, target, met)


def workers() -> Iterator[Result]:
    bots = ["steady"] * 2

    def processes(count: int) -> float:
        started = time.perf_counter()
        for process in [start_baseline(_GAMES // 2, bots) for _ in range(count)]:
            process.communicate()
        return count / (time.perf_counter() - started)

    with pinned(2):
        one, two, their_one, their_two = in_turn(
            *(partial(our_rate, "codex", 2 * _GAMES * n, bots, workers=n) for n in (1, 2)),
            *(partial(processes, n) for n in (1, 2)),
        )
    gain, their_gain = two / one, their_two / their_one
    result = f"{gain / their_gain:.0%} ({gain:.2f}× against {their_gain:.2f}×)"
    yield Result(
        "Gain of two workers, against the baseline's", result, "90%", gain >= 0.9 * their_gain
    )


def _decisions(name: str, games: int = 2000) -> float:
    return len(cs.simulate(name, games, "random", record="moves").table("moves", ["game"])) / games


def _games_of(name: str) -> int:
    """About as many decisions for each game."""
    return int(_GAMES * _decisions("codex") / _decisions(name))


def _twin_rate(name: str) -> float:
    play = importlib.import_module(f"tests.games.{name}.twin").play_random_game
    started, games = time.perf_counter(), 0
    while time.perf_counter() - started < _TWIN_SECONDS:
        play(2, games)
        games += 1
    return games / (time.perf_counter() - started)
