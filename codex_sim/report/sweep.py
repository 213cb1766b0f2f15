"""The report of `sweep`: each metric along the varied field, as curves with bands."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd
from markupsafe import Markup

from codex_sim.analysis.frames import rows_where
from codex_sim.analysis.topics import OVERALL, SEATS
from codex_sim.analysis.verdicts import FEWEST_GAMES
from codex_sim.report import charts, words
from codex_sim.report import study as common
from codex_sim.report.intervals import label_of
from codex_sim.report.page import Finding, Page, Section, folded
from codex_sim.studies.sweep import Sweep, is_numeric

_MOST_CARDS = 4  # varied cards that get curves of their own
_MOST_LINES = len(charts.COLOURS)


@dataclass(frozen=True)
class _Curve:
    title: str
    unit: str
    frame: pd.DataFrame  # a row for each point of the grid and player count


def sweep_page(study: Sweep) -> Page:
    fields = words.listed([common.field_name(field.key, study.game) for field in study.fields])
    groups = list(_groups(study))
    findings = [
        Finding(title, _range(study, curves[0]), anchor=anchor) for anchor, title, curves in groups
    ]
    sections = [Section(anchor, title, _blocks(study, curves)) for anchor, title, curves in groups]
    return common.study_page(
        study,
        f"How does {study.game.spec.title} respond?",
        f"A sweep over {fields}.",
        f"Each setting played the same {common.played(study)}.",
        findings,
        sections,
    )


def _groups(study: Sweep) -> Iterator[tuple[str, str, list[_Curve]]]:
    """The varied cards' own metrics, the game's means, and each seat's win rate."""
    frame = study.frame
    cards = {tuple(field.key.split(".")[:2]): None for field in study.fields if "." in field.key}
    for table, number in list(cards)[:_MOST_CARDS]:
        for topic in study.topics:
            if [key.table for key in topic.keys] == [table]:
                own = rows_where(frame, topic=topic.name, **{topic.keys[0].name: int(number)})
                curves = [
                    _Curve(words.title_of(m), m.unit, rows_where(own, metric=m.metric))
                    for m in topic.measures
                ]
                title = label_of(study.game, topic.keys, [int(number)]).name
                yield f"{topic.name}-{number}", title, curves
    means = rows_where(frame, topic=OVERALL.name)
    curves = [_Curve(m.title, m.unit, rows_where(means, metric=m.metric)) for m in OVERALL.measures]
    yield OVERALL.name, OVERALL.title, curves
    seats = rows_where(frame, topic=SEATS.name, metric=SEATS.judged).groupby("seat")
    yield SEATS.name, SEATS.title, [_Curve(f"Win rate of seat {n}", "share", f) for n, f in seats]


def _setting(study: Sweep, frame: pd.DataFrame, without: str = "") -> pd.Series:
    """Each row's values of the varied fields, and its player count, in words."""
    parts = [f"{f.key}=" + frame[f.key].astype(str) for f in study.fields if f.key != without]
    if len(common.player_counts(study)) > 1:
        parts.append(frame["players"].astype(str) + " players")
    return pd.concat(parts, axis=1).agg(", ".join, axis=1) if parts else pd.Series("", frame.index)


def _range(study: Sweep, curve: _Curve) -> str:
    known = curve.frame[curve.frame["n"] >= FEWEST_GAMES]
    if known.empty:
        return "Too few games to say."
    ranked = list(known.assign(setting=_setting(study, known)).sort_values("estimate").itertuples())
    low, high = (
        f"{words.with_interval(r, curve.unit)} at {r.setting}" for r in (ranked[0], ranked[-1])
    )
    doubt = " These intervals overlap." * bool(ranked[0].high >= ranked[-1].low)
    return f"{curve.title}: from {low} to {high}.{doubt}"


def _blocks(study: Sweep, curves: list[_Curve]) -> list[Markup]:
    cells: dict[str, dict[str, Markup]] = {}
    for curve in curves:
        for setting, row in zip(
            _setting(study, curve.frame), curve.frame.itertuples(), strict=True
        ):
            cells.setdefault(setting, {})[curve.title] = common.cell(row, curve.unit)
    titles = [curve.title for curve in curves]
    rows = ([setting, *(found.get(t, "") for t in titles)] for setting, found in cells.items())
    numbers = common.table(["", *titles], rows)
    numeric = [field for field in study.fields if is_numeric(field)]
    if not numeric:
        return [numbers]
    along = max(numeric, key=lambda field: len(field.values)).key
    figures = (figure for curve in curves for figure in _figures(study, curve, along))
    return [charts.side_by_side(figures), folded("As a table", numbers)]


def _figures(study: Sweep, curve: _Curve, along: str) -> Iterator[Markup]:
    """A line for each combination of the other fields, in as many charts as colours allow."""
    frame = curve.frame.assign(line=_setting(study, curve.frame, without=along))
    lines = list(frame["line"].unique())
    for first in range(0, len(lines), _MOST_LINES):
        shown = frame[frame["line"].isin(lines[first : first + _MOST_LINES])]
        yield charts.lines(
            shown, along, curve.title, curve.unit, "", "line" if any(lines) else None
        )
