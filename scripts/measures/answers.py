"""How soon an answer comes, beside the last release: `master`'s speed, strength and noise."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from llvmlite import binding as llvm

from codex_sim.batch.own_files import run_file
from scripts.measures.releases import asked, unpacked
from scripts.measures.strength import EARLIER_MASTER, match, wins_by_deal
from scripts.measures.tools import ROOT, Result, in_turn, pinned, ratio

_RELEASE = "46811c6"
_ROUNDS = 7
_MASTERS = ["master"] * 2

Ask = Callable[..., Any]


def _aiming(row: Result, aim: str) -> Result:
    return replace(row, target=f"{row.target}, aim {aim}")


def speed() -> Iterator[Result]:
    """On one core. The rounds of the two sides take about equally long."""
    modes = {False: "without AVX-512"}
    if llvm.get_host_cpu_features().get("avx512f"):
        modes[True] = "with AVX-512"
    with unpacked(_RELEASE) as release, pinned(1):
        for has_avx512, mode in modes.items():
            with asked(ROOT, has_avx512) as new, asked(release, has_avx512) as old:
                sides = (partial(new, "rate", "codex", 4000), partial(old, "rate", "codex", 1000))
                rates = in_turn(*(partial(side, _MASTERS) for side in sides), repeats=_ROUNDS)
                yield _aiming(ratio(f"master, {mode}", *rates, 3, "games a second"), "6×")
                yield from _to_one_interval(new, old, mode)
                if not has_avx512:
                    yield from _yardsticks(new, old)
        ours, theirs = _peak_memory(ROOT), _peak_memory(release)
        text = f"{ours:,.0f} against {theirs:,.0f} MB"
        yield Result("Peak memory of master and steady", text, "no more", ours <= theirs)


def _peak_memory(source: Path) -> float:
    """In a fresh process, so that compiling does not count."""
    with asked(source) as ask:
        ask("answer", 4000, 1)
        ask("rate", "codex", 2**20, ["steady"] * 2)
        return float(ask("megabytes"))


def _to_one_interval(new: Ask, old: Ask, mode: str) -> Iterator[Result]:
    """Games, luck, Parquet and estimates. The time goes with the inverse square of the width."""
    for ask in (new, old):
        ask("answer", 100, 0)
    rounds = [[new("answer", 16_000, seed), old("answer", 4000, seed)] for seed in range(1, 4)]
    seconds, *widths = np.transpose(rounds)
    for what, width in zip(("card", "objective"), widths, strict=True):
        answers = 3600 / (seconds * (width / 0.02) ** 2)
        row = ratio(f"To the same interval on each {what}, {mode}", *answers, 4, "of ±1% an hour")
        yield _aiming(row, "10×")


def _yardsticks(new: Ask, old: Ask) -> Iterator[Result]:
    """The C baseline is the same for both, so these ratios carry over to it."""
    for bot in ("steady", "greedy", "random"):
        sides = (partial(ask, "rate", "codex", 2**17, [bot] * 2) for ask in (new, old))
        yield ratio(bot, *in_turn(*sides, repeats=_ROUNDS), 0.97, "games a second")


def price() -> Iterator[Result]:
    with unpacked(_RELEASE) as release, pinned(1), asked(ROOT) as new, asked(release) as old:
        for ask in (new, old):
            ask("price", str(ROOT / "examples"), 50)  # compiles
        (ours, widths), (theirs, before) = (a("price", str(ROOT / "examples")) for a in (new, old))
    text = f"{theirs / ours:.2f}×; {ours:.0f} against {theirs:.0f} s"
    yield Result(
        "The default price of the example expansion", text, "3×, aim 6×", theirs >= 3 * ours
    )
    wider = np.divide(widths, before)
    text = f"{np.median(wider):.2f}×, and {wider.max():.2f}× at most"
    yield Result("Its intervals' widths", text, "no wider", wider.max() <= 1)


def strength() -> Iterator[Result]:
    """The earlier weights play the very games of the release, as the frozen games show."""
    row = match("codex", "master", EARLIER_MASTER, 0.5, 15_000)
    yield _aiming(replace(row, measure=f"master against that of {_RELEASE}"), "58%")
    run_file(ROOT / "examples/scoring.py")
    for setting, deals, options in (
        ("four players", 3000, {"players": 4}),
        ("four-card", 6000, {"rules": "four-card"}),
        ("the example expansion", 6000, {"add_cards": ROOT / "examples/expansion"}),
    ):
        ours, theirs = (
            wins_by_deal("codex", bot, "expert", deals, **options)
            for bot in ("master", EARLIER_MASTER)
        )
        gain, reach = (ours - theirs).mean(), 1.96 * (ours - theirs).std() / deals**0.5
        text = f"{ours.mean():.1%} against {theirs.mean():.1%}: {gain:+.1%} ± {reach:.1%}"
        yield Result(f"Wins against expert, {setting}", text, "−1% or better", gain >= -0.01)
