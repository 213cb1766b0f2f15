"""Measures what docs/findings.md reports: it prints the tables and draws the two pictures.

The runs are kept in runs/findings, so it resumes. It takes under ten minutes on two cores.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

import codex_sim as cs
from codex_sim.games import codex
from codex_sim.games.codex.pictures import faces
from codex_sim.kit import svg
from codex_sim.reports import words

ROOT = Path(__file__).resolve().parents[1]
RUNS, PICTURES = Path("runs/findings"), ROOT / "docs/pictures"
GAME = cs.load("codex")
COMMON = {"seed": 1, "progress": True}
CONFIRM = "search:bot=master,rollouts=16"

_WIDTH, _ROW, _TOP, _AXIS_LEFT, _AXIS_WIDTH = 760, 40, 74, 270, 400
_MARKS = {"master": "#0072b2", CONFIRM: "#d55e00"}


def seats() -> None:
    for bot, games in (("master", 100_000), ("expert", 200_000), ("steady", 2_500_000)):
        for players in (2, 3, 4):
            run = cs.simulate(
                GAME, games, bot, players=players, out=RUNS / f"{bot}-{players}", **COMMON
            )
            rows = cs.analysis.seats(run).query("metric == 'win'").itertuples()
            _print_row(f"`{bot}`", players, *(_with_ends(row, "share") for row in rows))


def cards() -> None:
    runs = (cs.open_run(RUNS / f"{bot}-2") for bot in ("master", "expert", "steady"))
    frames = [cs.analysis.topic(run, "card_families").set_index("family") for run in runs]
    for family in frames[0].sort_values("estimate", ascending=False).index:
        _print_row(family, *(_with_ends(frame.loc[family], "share") for frame in frames))


def objectives() -> None:
    confirmed = {"confirm": CONFIRM, "confirm_games": 400}
    two = cs.objectives(GAME, 16_000, out=RUNS / "objectives", **confirmed, **COMMON)
    more = cs.objectives(GAME, 4000, players=4, out=RUNS / "objectives-more", **COMMON)
    effects = pd.concat([two, more]).query("metric == 'effect'")
    ranked = effects.query("players == 2 and bots == 'master'").sort_values(
        "estimate", ascending=False
    )
    for first in ranked.itertuples():
        own = effects[effects["objective"] == first.objective].itertuples()
        cells = (_with_ends(row, "share", signed=True) for row in own)
        _print_row(first.tier, first.name, *cells, first.skill)
    families = {n: row.family for n, row in GAME.cards.by_id("objectives").items()}
    means = effects.groupby([effects["objective"].map(families), "players", "bots"])[
        "estimate"
    ].mean()
    print(means.unstack(["players", "bots"]).to_string(float_format="{:+.1%}".format))
    chart = _tier_chart(ranked, effects.query("players == 2"))
    (PICTURES / "objectives.svg").write_text(
        _framed(_WIDTH, _TOP + _ROW * len(ranked) + 30, *chart)
    )


def sides() -> None:
    parts = []
    for index, (number, row) in enumerate(GAME.cards.by_id("starters").items()):
        best, other = cs.advise(
            codex.Position(starter=number), rollouts=40_000, seed=1
        ).itertuples()
        side = "centre" if "centre" in str(best.action) else "corners"
        lead = pd.Series({"estimate": -other.gap, "low": -other.gap_high, "high": -other.gap_low})
        _print_row(row.label, side, _with_ends(lead, "share", signed=True), best.verdict)
        for level, shown in enumerate(r for r in GAME.cards["starters"] if r.id == number):
            parts.append(svg.moved(20 + 124 * index, 14 + 72 * level, faces.starter(shown)))
        caption = f"{side} {words.estimate(lead, 'share', signed=True)}"
        parts.append(
            svg.text(caption if best.verdict == "best" else "either", 68 + 124 * index, 166, 12)
        )
    (PICTURES / "sides.svg").write_text(_framed(_WIDTH, 182, *parts))


def _tier_chart(ranked: pd.DataFrame, effects: pd.DataFrame) -> Iterator[str]:
    low, high = effects["low"].min(), effects["high"].max()
    bottom, left = _TOP + _ROW * len(ranked), {"text_anchor": "start"}

    def x(value: float) -> float:
        return float(_AXIS_LEFT + _AXIS_WIDTH * (value - low) / (high - low))

    yield svg.text(
        "Which secret objectives win Codex Naturalis?", 14, 20, 17, font_weight=700, **left
    )
    note = "Win rate of a player who must keep it, against the average objective."
    yield svg.text(f"{note} Two players, 95% intervals.", 14, 41, 12, **left)
    for index, (bot, colour) in enumerate(_MARKS.items()):
        yield svg.text(f"{'●◆'[index]} {bot}", _AXIS_LEFT + 90 * index, 62, 12, fill=colour, **left)
    for tick in range(-100, 101, 5):
        if low <= tick / 100 <= high:
            at, stroke = x(tick / 100), svg.INK if tick == 0 else "#e3e0d6"
            yield svg.tag("line", x1=at, x2=at, y1=_TOP, y2=bottom, stroke=stroke)
            yield svg.text(f"{tick:+}%".replace("-", "−") if tick else "0", at, bottom + 12, 11)
    rows = GAME.cards.by_id("objectives")
    for place, first in enumerate(ranked.itertuples()):
        y = _TOP + _ROW * (place + 0.5)
        yield svg.text(first.tier, 20, y, 14, font_weight=700)
        yield svg.moved(36, y - 18, faces.objective(rows[first.objective]), scale=0.56)
        yield svg.text(first.name, 98, y, 12, **left)
        yield svg.text(
            words.estimate(first, "share", signed=True), _WIDTH - 44, y, 13, font_weight=700
        )
        for index, row in enumerate(effects[effects["objective"] == first.objective].itertuples()):
            level, colour = y - 5 + 10 * index, _MARKS[row.bots]
            ends = {"x1": x(row.low), "x2": x(row.high), "y1": level, "y2": level}
            yield svg.tag("line", **ends, stroke=colour, stroke_width=2)
            yield svg.text("●◆"[index], x(row.estimate), level, 11, fill=colour)


def _framed(width: int, height: int, *parts: str) -> str:
    paper = svg.box(0, 0, width, height, "white", stroke="none")
    return svg.drawing(width, height, "Findings about Codex Naturalis", paper, *parts) + "\n"


def _with_ends(row: Any, unit: str, signed: bool = False) -> str:
    figures = (
        words.amount(value, unit, signed=signed) for value in (row.estimate, row.low, row.high)
    )
    estimate, low, high = figures
    return f"{estimate} ({low.removesuffix('%')} to {high})"


def _print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    for part in (seats, cards, sides, objectives):
        part()
        print()
