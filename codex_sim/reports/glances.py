"""A topic at a glance: a strip with a dot for each thing, against the band that is fair."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
from markupsafe import Markup

from codex_sim.analysis.verdicts import FEWEST_GAMES, UNSETTLED
from codex_sim.engine.game import Game
from codex_sim.engine.topics import Key
from codex_sim.reports import words
from codex_sim.reports.labels import label_for
from codex_sim.reports.page import render

_ROOM = 1.08  # of the axis, beyond the furthest dot
_LEAST_REACH = 2  # of the axis, in fair bands
_HEIGHT, _LANES = 44, 7  # dots that would overlap take lanes above and below the middle one
_DOT_WIDTH, _FEW = 1.5, 12  # in per cent of the axis; so few dots are drawn larger


@dataclass(frozen=True)
class Glance:
    title: str
    anchor: str
    keys: Sequence[Key]
    rows: pd.DataFrame  # estimates with a `verdict`
    fair: float
    band: tuple[float, float]  # its two ends, from `fair`
    middle: str = "fair"  # what the axis calls that value


def strips(game: Game, glances: Sequence[Glance], unit: str = "share") -> list[Markup]:
    """Those of one section share a scale. A rough estimate cannot stretch it."""
    reaches: dict[str, float] = {}
    for glance in glances:
        known = glance.rows.loc[glance.rows["n"] >= FEWEST_GAMES, "estimate"].dropna()
        ends = [*(_LEAST_REACH * abs(end) for end in glance.band), *(known - glance.fair).abs()]
        step = 0.01 if unit == "share" else 0.5
        reach = step * math.ceil(_ROOM * max(ends) / step)
        reaches[glance.anchor] = max(reach, reaches.get(glance.anchor, 0))
    return [_strip(game, each, reaches[each.anchor], unit) for each in glances if len(each.rows)]


def _strip(game: Game, glance: Glance, reach: float, unit: str) -> Markup:
    def place(value: float) -> float:
        return round(min(max(50 + 50 * (value - glance.fair) / reach, 1), 99), 2)

    dots, is_lead = [], not glance.fair
    lanes = [-math.inf] * _LANES  # where each one's last dot lies
    rows = glance.rows.dropna(subset="estimate").sort_values("estimate")
    size = 2 if len(rows) <= _FEW else 1
    for row in rows.itertuples():
        x, tone = place(row.estimate), words.tone_of(row.verdict)
        free = (at for at, last in enumerate(lanes) if x - last >= _DOT_WIDTH * size)
        lane = next(free, lanes.index(min(lanes)))
        lanes[lane] = x
        name = label_for(game, glance.keys, row).name
        dots.append(
            {
                "x": x,
                "y": _HEIGHT / 2 + (lane + 1) // 2 * (-1) ** lane * 5.8,
                "low": x if math.isnan(row.low) else place(row.low),
                "high": x if math.isnan(row.high) else place(row.high),
                "radius": 4.5 if size > 1 or tone in ("above", "below") else 3,
                "tone": tone,
                "title": f"{name}: {words.about(row, unit, is_lead)}, {words.said(row.verdict)}",
            }
        )
    counts = [
        (
            count,
            f"with {verdict}" if verdict == UNSETTLED else words.said(verdict),
            words.tone_of(verdict),
        )
        for verdict, count in Counter(glance.rows["verdict"]).items()
    ]
    left, right = (place(glance.fair + end) for end in glance.band)
    low, high = (words.rounded(glance.fair + end, unit, is_lead) for end in (-reach, reach))
    middle = glance.middle if is_lead else f"{glance.middle}: {words.rounded(glance.fair, unit)}"
    return render(
        "strip.html",
        title=glance.title,
        anchor=glance.anchor,
        counts=sorted(counts, key=lambda each: words.TONES.index(each[2])),
        band=(left, round(right - left, 2)),
        dots=dots,
        ticks=("" if not is_lead and glance.fair < reach else low, middle, high),
    )
