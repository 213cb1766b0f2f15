"""The chart that most findings use: a row for each thing, with its picture and its intervals.

It is laid out by the browser, so that names and pictures stay readable on a phone.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
from markupsafe import Markup

from codex_sim.analysis.verdicts import THRESHOLD
from codex_sim.engine.game import Game
from codex_sim.engine.topics import Key
from codex_sim.reports import words
from codex_sim.reports.labels import label_of
from codex_sim.reports.page import folded, render

_MARGIN = 0.06  # of the axis, left free at each end
_LONG_LIST = 30  # rows, beyond which a table shows its two ends first
_ENDS = 5
_FAIR_ENDS = ("fair_low", "fair_high")


@dataclass(frozen=True)
class Series:
    """One column of intervals: estimates of one metric, perhaps with `verdict` and `skill`."""

    title: str
    frame: pd.DataFrame
    reference: float | None = None  # a dashed line, such as the fair share
    band: float = 0  # how far from that line is still fair, unless each row has its own ends


def interval_table(
    game: Game,
    keys: Sequence[Key],
    series: Sequence[Series],
    unit: str,
    title: str = "",
    signed: bool = False,
) -> Markup:
    """Cards are grouped by family and ranked by the first series; all else keeps its order."""
    by_key = [
        {tuple(getattr(row, key.name) for key in keys): row for row in each.frame.itertuples()}
        for each in series
    ]
    order = list(dict.fromkeys(values for rows in by_key for values in rows))
    labels = {values: label_of(game, keys, values) for values in order}
    if len(keys) == 1 and keys[0].table:
        families = list(dict.fromkeys(label.family for label in labels.values()))
        order.sort(key=lambda v: (families.index(labels[v].family), -_rank_by(by_key[0].get(v))))
    columns = list(zip(by_key, series, axes_of(series, unit), strict=True))
    rows = [
        (
            labels[v],
            [cell_of(found.get(v), each, axis, unit, signed) for found, each, axis in columns],
        )
        for v in order
    ]
    heads = [{"title": each.title, "note": _on_the_line(each, unit)} for each in series]
    return render("intervals.html", title=title, heads=heads, rows=rows)


def _on_the_line(series: Series, unit: str) -> str:
    return (
        "" if series.reference is None else f"dashed line: {words.rounded(series.reference, unit)}"
    )


def ends_first(
    game: Game,
    keys: Sequence[Key],
    series: Sequence[Series],
    unit: str,
    title: str = "",
    signed: bool = False,
) -> list[Markup]:
    """An interval table; of a long one, the highest and lowest rows, with the whole folded."""
    whole, frame = interval_table(game, keys, series, unit, title, signed), series[0].frame
    if len(frame) <= _LONG_LIST:
        return [whole]
    ends = pd.concat([frame.nlargest(_ENDS, "estimate"), frame.nsmallest(_ENDS, "estimate")])
    return [
        Markup("<p>The {0} highest and the {0} lowest:</p>").format(_ENDS),
        interval_table(game, keys, only(series, keys, ends), unit, title, signed),
        folded(f"All {len(frame)}", whole),
    ]


def only(series: Sequence[Series], keys: Sequence[Key], wanted: pd.DataFrame) -> list[Series]:
    chosen = wanted[[key.name for key in keys]].drop_duplicates()
    return [replace(each, frame=each.frame.merge(chosen)) for each in series]


@dataclass(frozen=True)
class Axis:
    low: float
    high: float

    def place(self, value: float) -> float:
        """From the left, in per cent."""
        along = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        return round(100 * (_MARGIN + (1 - 2 * _MARGIN) * along), 2)

    def span(self, low: float, high: float) -> tuple[float, float]:
        """Its left end and its width."""
        return self.place(low), round(self.place(high) - self.place(low), 2)


def axes_of(series: Sequence[Series], unit: str) -> list[Axis]:
    """All columns have one scale, and their reference lines lie alike.

    So that a trifle looks like one, a share's axis has some room beside that line, or starts at 0.
    """
    has_line = any(each.reference is not None for each in series)
    ends = [0.0] if has_line or unit == "share" else []
    if has_line and unit == "share":
        ends += [-THRESHOLD, THRESHOLD]
    for each in series:
        columns = each.frame.columns.intersection(["estimate", "low", "high", *_FAIR_ENDS])
        values = each.frame[columns].to_numpy(float).ravel()
        ends += [value - (each.reference or 0) for value in values if math.isfinite(value)]
        ends += [-each.band, each.band] if each.band else []
    low, high = min(ends, default=0), max(ends, default=0)
    return [Axis(low + (each.reference or 0), high + (each.reference or 0)) for each in series]


def _rank_by(row: Any) -> float:
    return -math.inf if row is None or math.isnan(row.estimate) else float(row.estimate)


def cell_of(row: Any, series: Series, axis: Axis, unit: str, signed: bool) -> Mapping[str, Any]:
    """Empty where the row does not apply, such as a third seat with two players."""
    if row is None:
        return {"lack": "–"}
    if math.isnan(row.estimate):
        return {"lack": "too few games" if row.n else "never came up"}
    low, width = axis.span(
        *(row.estimate if math.isnan(end) else end for end in (row.low, row.high))
    )
    middle, verdict = series.reference, getattr(row, "verdict", "")
    band = [getattr(row, end, math.nan) for end in _FAIR_ENDS]
    if middle is not None and series.band:
        band = [middle - series.band, middle + series.band]
    estimate, reach = words.estimate_and_reach(row, unit, signed)
    return {
        "dot": axis.place(row.estimate),
        "low": low,
        "width": width,
        "reference": None if middle is None else axis.place(middle),
        "band": None if pd.isna(band[0]) else axis.span(*band),
        "estimate": estimate,
        "reach": reach,
        "lack": "",
        "verdict": words.said(verdict),
        "tone": words.tone_of(verdict) if verdict else "",
        "skill": getattr(row, "skill", ""),
    }
