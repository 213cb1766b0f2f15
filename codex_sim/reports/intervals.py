"""The chart that most findings use: a row for each thing, with its picture and its intervals.

It is laid out by the browser, so that names and pictures stay readable on a phone.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd
from markupsafe import Markup

from codex_sim.analysis.verdicts import THRESHOLD
from codex_sim.engine.game import Game
from codex_sim.engine.topics import Key
from codex_sim.reports import words
from codex_sim.reports.page import folded, render

_MARGIN = 0.06  # of the axis, left free at each end
_LONG_LIST = 30  # rows, beyond which a table shows its two ends first
_ENDS = 5


@dataclass(frozen=True)
class Label:
    name: str
    picture: Markup = field(default_factory=Markup)
    aside: str = ""  # the id, and whether the card is new
    family: str = ""


@dataclass(frozen=True)
class Series:
    """One column of intervals: estimates of one metric, perhaps with `verdict` and `skill`."""

    title: str
    frame: pd.DataFrame
    reference: float | None = None  # a dashed line, such as the fair share


def label_of(game: Game, keys: Sequence[Key], values: Sequence[Any]) -> Label:
    """How a combination of keys is shown. A card is never a bare id."""
    names, card, aside = [], None, ""
    words_given = {key.name: value for key, value in zip(keys, values, strict=True) if key.words}
    for key, value in zip(keys, values, strict=True):
        if not key.table:
            is_ending = key.words is game.spec.end_reasons
            word = words.ending(game, value) if is_ending else words.plain(str(value))
            names.append(word if key.words else f"{key.name} {value}")
            continue
        rows = [row for row in game.cards[key.table] if row.id == value]
        names.append(rows[0].in_words)
        if card is None:
            # Of a card's several rows, such as a starter's sides, show the one that is meant.
            meant = (r for r in rows if all(getattr(r, k, v) == v for k, v in words_given.items()))
            card = next(meant, rows[0])
            aside = f"no. {value}"
            if value in game.cards.added.get(key.table, ()):
                aside += ", new"
    if card is None:
        every = (row for table in game.cards.tables.values() for row in table)
        is_family = len(values) == 1 and isinstance(values[0], str) and values[0]
        kin = next((row for row in every if row.likeness == values[0]), None) if is_family else None
        draw = game.spec.display.picture
        return Label(", ".join(names), Markup(draw(kin) if kin and draw else ""))
    picture = Markup(game.spec.display.picture(card)) if game.spec.display.picture else Markup()
    return Label(", ".join(names), picture, aside, card.family)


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
    axes = _axes(series, unit)
    rows = [
        (
            labels[v],
            [
                _cell(rows.get(v), axis, unit, signed)
                for rows, axis in zip(by_key, axes, strict=True)
            ],
        )
        for v in order
    ]
    heads = [
        {
            "title": each.title,
            "reference": None if each.reference is None else axis.place(each.reference),
            "reference_text": words.amount(each.reference or 0, unit),
        }
        for each, axis in zip(series, axes, strict=True)
    ]
    return render("intervals.html", title=title, heads=heads, rows=rows)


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


def label_for(game: Game, keys: Sequence[Key], row: Any) -> Label:
    return label_of(game, keys, [getattr(row, key.name) for key in keys])


def name_of(game: Game, keys: Sequence[Key], row: Any) -> str:
    return label_for(game, keys, row).name


@dataclass(frozen=True)
class _Axis:
    low: float
    high: float

    def place(self, value: float) -> float:
        """From the left, in per cent."""
        along = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        return round(100 * (_MARGIN + (1 - 2 * _MARGIN) * along), 2)


def _axes(series: Sequence[Series], unit: str) -> list[_Axis]:
    """All columns have one scale, and their reference lines lie alike.

    So that a trifle looks like one, a share's axis has some room beside that line, or starts at 0.
    """
    has_line = any(each.reference is not None for each in series)
    ends = [0.0] if has_line or unit == "share" else []
    if has_line and unit == "share":
        ends += [-THRESHOLD, THRESHOLD]
    for each in series:
        values = each.frame[["estimate", "low", "high"]].to_numpy(float).ravel()
        ends += [value - (each.reference or 0) for value in values if math.isfinite(value)]
    low, high = min(ends, default=0), max(ends, default=0)
    return [_Axis(low + (each.reference or 0), high + (each.reference or 0)) for each in series]


def _rank_by(row: Any) -> float:
    return -math.inf if row is None or math.isnan(row.estimate) else float(row.estimate)


def _cell(row: Any, axis: _Axis, unit: str, signed: bool) -> Mapping[str, Any]:
    """Empty where the row does not apply, such as a third seat with two players."""
    if row is None:
        return {"lack": "–"}
    if math.isnan(row.estimate):
        return {"lack": "too few games" if row.n else "never came up"}
    low, high = (row.estimate if math.isnan(end) else end for end in (row.low, row.high))
    return {
        "dot": axis.place(row.estimate),
        "low": axis.place(low),
        "width": round(axis.place(high) - axis.place(low), 2),
        "estimate": words.estimate(row, unit, signed),
        "interval": words.interval(row, unit, signed),
        "lack": "",
        "verdict": getattr(row, "verdict", ""),
        "skill": getattr(row, "skill", ""),
    }
