"""How fast a rulebook plays, how soon after an edit, and how that grows with its cards."""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np

import codex_sim as cs
from scripts.measures.tools import ROOT, Result, in_turn, our_rate, pinned, ratio

SHARED = ROOT.parent / "shared" / "rulebooks"
ABSENT = Result("Rulebooks", "skipped: the folder shared is not beside this checkout")

_ROUNDS = 5


def speed() -> Iterator[Result]:
    if not SHARED.is_dir():
        yield ABSENT
        return
    with tempfile.TemporaryDirectory() as folder, pinned(1):
        for name in ("wharf.py", "wharf.csv"):
            shutil.copyfile(SHARED / name, Path(folder, name))
        wharf = Path(folder, "wharf.py")
        ours = partial(our_rate, str(wharf), 5000, ["random"] * 2)
        rates = in_turn(ours, partial(_plain_rate, wharf), repeats=_ROUNDS)
        yield ratio("wharf with random, over plain Python; aim 30×", *rates, 10, "games a second")
        yield _after_an_edit(wharf)
        yield _with_more_cards(wharf)


def _plain_rate(rulebook: Path) -> float:
    command = [sys.executable, SHARED / "plain_runner.py", "100", rulebook]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return float(re.findall(r"2 players: (\d+)", said)[0])


def _after_an_edit(rulebook: Path) -> Result:
    numbers, source = count(), rulebook.read_text("utf-8")

    def seconds(game: object, games: int) -> float:
        number = next(numbers)
        rulebook.write_text(source.replace("tie_break -= 1", f"tie_break -= {2 + number}"), "utf-8")
        words = ["simulate", game, "--games", games, "--bots", "random"]
        command = [
            sys.executable,
            "-m",
            "codex_sim",
            *words,
            "--out",
            rulebook.parent / str(number),
        ]
        started = time.perf_counter()
        subprocess.run(list(map(str, command)), capture_output=True, check=True)
        return time.perf_counter() - started

    seconds("codex", 1)
    ours, theirs = in_turn(
        partial(seconds, rulebook, 1000), partial(seconds, "codex", 1), repeats=_ROUNDS
    )
    rulebook.write_text(source, "utf-8")
    times = float(np.median(ours / theirs))
    text = f"{times:.2f}×; {np.median(ours):.2f} against {np.median(theirs):.2f} s"
    measure = "From an edit to 1,000 games, over the start of simulate codex"
    return Result(measure, text, "at most 2×, aim 1.2×", times <= 2)


def _with_more_cards(rulebook: Path) -> Result:
    usual = cs.load(rulebook)
    more = {f"cards.{row.id}.count": 10 * row.count for row in usual.cards["cards"]}

    def microseconds(rules: dict[str, int]) -> float:
        game = cs.load(usual, rules)
        started = time.perf_counter()
        run = cs.simulate(game, 2000, "random", workers=1)
        return 1e6 * (time.perf_counter() - started) / int(run.table("games")["decisions"].sum())

    large, small = in_turn(partial(microseconds, more), partial(microseconds, {}), repeats=_ROUNDS)
    times = float(np.median(large / small))
    text = f"{times:.2f}×; {np.median(large):.2f} against {np.median(small):.2f} µs"
    return Result("A decision with ten times the cards", text, "at most 10×, aim 2×", times <= 10)
