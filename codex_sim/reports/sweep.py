"""The report of `sweep`: each metric along the varied field, as curves with bands."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from markupsafe import Markup

from codex_sim.analysis.contests import (
    OVERALL,
    SEATS,
    can_be_lost,
    is_plain,
    overall_topic,
    seats_topic,
)
from codex_sim.analysis.frames import rows_where
from codex_sim.analysis.topics import fair_values
from codex_sim.analysis.verdicts import (
    FEWEST_GAMES,
    LEVELLED,
    STRONG,
    WEAK,
)
from codex_sim.engine.topics import Measure
from codex_sim.reports import charts, words
from codex_sim.reports import study as common
from codex_sim.reports.changes import field_name
from codex_sim.reports.labels import label_of
from codex_sim.reports.page import Finding, Page, Section, Step, folded, game_command
from codex_sim.reports.swept_card import SweptCard
from codex_sim.studies.fields import as_text
from codex_sim.studies.sweep import Sweep, is_numeric, varied_cards

_MOST_CARDS = 4  # varied cards that get curves of their own
_MOST_LINES = len(charts.COLOURS)
_STRAIGHT = 0.97  # of a curve's spread, that a line must explain to stand for it


@dataclass(frozen=True)
class _Curve:
    title: str
    unit: str
    frame: pd.DataFrame  # a row for each point of the grid and player count
    measure: Measure


def sweep_page(study: Sweep) -> Page:
    groups, card = list(_groups(study)), SweptCard.of(study)
    findings = [
        Finding(title, _range(study, curves[0]), anchor=anchor) for anchor, title, curves in groups
    ]
    if card:
        findings[0] = replace(findings[0], subject=card.heading, cards=card.drawn())
    along = _along(study)
    return common.study_page(
        study,
        title=f"How does {study.game.spec.title} respond?",
        headline=card.answer() if card else f"{_on_length(study)}; {_on_seats(study)}.",
        basis=f"Each setting played the same {common.played(study)}.",
        findings=findings,
        glances=[next(_figures(study, curves[0], along)) for *_, curves in groups[:3] if along],
        sections=[
            Section(anchor, title, _blocks(study, curves)) for anchor, title, curves in groups
        ],
        steps=[card.next_step() if card else _next_step(study)],
    )


def _on_length(study: Sweep) -> str:
    """For each number that is varied, what one step of it does with all else held."""
    rounds, parts = rows_where(study.frame, topic=OVERALL.name, metric="rounds"), []
    for field in study.fields:
        name, by_value = field_name(field.key, study.game), rounds.groupby(field.key)
        means, reach = by_value["estimate"].mean(), (rounds["high"] - rounds["low"]).max()
        if not np.ptp(means) > reach:
            parts.append(f"{name} is not shown to change the game's length")
        elif is_numeric(field) and np.corrcoef(means.index, means)[0, 1] ** 2 >= _STRAIGHT:
            step = np.diff(means.index).min()
            gain = np.polyfit(means.index, means, 1)[0] * step
            verb = "adds" if gain > 0 else "takes away"
            parts.append(f"each {step:g} more of {name} {verb} about {abs(gain):.2g} rounds")
        else:
            low, high = (f"{means[at]:.1f} at {at}" for at in (means.idxmin(), means.idxmax()))
            parts.append(f"with {name}, the rounds run from {low} to {high}")
    return words.sentence(words.listed(parts))[:-1]


def _seats(study: Sweep) -> pd.DataFrame:
    topic = seats_topic(study.game)
    seats = rows_where(study.frame, topic=topic.name, metric=topic.measures[0].metric)
    gaps = (seats["estimate"] - fair_values(topic, seats, *(f.key for f in study.fields))).abs()
    return seats.assign(gap=gaps, setting=_setting(study, seats), verdict=seats.get("verdict"))


def _on_seats(study: Sweep) -> str:
    if not seats_topic(study.game).judged:
        measure = overall_topic(study.game).measures[0 if can_be_lost(study.game) else 2]
        means = rows_where(study.frame, topic=OVERALL.name, metric=measure.metric)["estimate"]
        low, high = (words.rounded(end, measure.unit) for end in (means.min(), means.max()))
        return f"“{measure.title.lower()}” runs from {low} to {high}"
    if len(study.first_run.plan.labels) > 1:
        return "seats are not judged, since different bots sit in them"
    seats = _seats(study)
    if len(uneven := seats.loc[seats["verdict"].isin([STRONG, WEAK]), "setting"].unique()):
        where = (
            "throughout"
            if len(uneven) == seats["setting"].nunique()
            else f"at {words.listed(list(uneven))}"
        )
        return f"seats are uneven {where}"
    if (seats["verdict"] == LEVELLED).all():
        return "seats stay fair throughout"
    return "seats are nowhere shown to be uneven"


def _next_step(study: Sweep) -> Step:
    """A setting is only recommended for its seats if they are surely uneven at another."""
    seats, keys = _seats(study), [field.key for field in study.fields]
    base = [as_text(field.base) for field in study.fields]
    others = seats[(seats[keys].astype(str) != base).any(axis=1)]
    level = others.groupby("setting").filter(lambda r: not r["verdict"].isin([STRONG, WEAK]).any())
    if len(level) and seats["verdict"].isin([STRONG, WEAK]).any():
        best = level.groupby(keys, as_index=False)["gap"].max().nsmallest(1, "gap")
        text = "The seats were most level with this setting. See what else it changes:"
    else:
        best, text = (
            others.tail(1),
            "Choose the setting that you like, and see all that it changes:",
        )
    changes = [word for key in keys for word in ("--change", f"{key}={best[key].iloc[0]}")]
    return Step(text, game_command("compare", study.game, study.folder, *changes))


def _groups(study: Sweep) -> Iterator[tuple[str, str, list[_Curve]]]:
    """The varied cards' own metrics, the game's means, and each seat's win rate."""
    frame = study.frame
    for topic, number in itertools.islice(varied_cards(study.fields, study.topics), _MOST_CARDS):
        own = rows_where(frame, topic=topic.name, **{topic.keys[0].name: number})
        curves = [
            _Curve(words.title_of(m), m.unit, rows_where(own, metric=m.metric), m)
            for m in topic.measures
        ]
        yield f"{topic.name}-{number}", label_of(study.game, topic.keys, [number]).name, curves
    means = rows_where(frame, topic=OVERALL.name)
    curves = [
        _Curve(m.title, m.unit, rows_where(means, metric=m.metric), m)
        for m in overall_topic(study.game).measures
    ]
    yield OVERALL.name, OVERALL.title, curves
    measure = seats_topic(study.game).measures[0]
    seats = rows_where(frame, topic=SEATS.name, metric=measure.metric).groupby("seat")
    yield (
        SEATS.name,
        SEATS.title,
        [
            _Curve(f"{measure.title} of {words.seat(int(str(n)))}", measure.unit, f, measure)
            for n, f in seats
        ],
    )


def _setting(study: Sweep, frame: pd.DataFrame, without: str = "") -> pd.Series:
    """Each row's values of the varied fields, and its player count, in words."""
    parts = [
        f"{field_name(f.key, study.game)} " + frame[f.key].astype(str)
        for f in study.fields
        if f.key != without
    ]
    if len(study.player_counts) > 1:
        parts.append(frame["players"].astype(str) + " players")
    return pd.concat(parts, axis=1).agg(", ".join, axis=1) if parts else pd.Series("", frame.index)


def _range(study: Sweep, curve: _Curve) -> str:
    known = curve.frame[curve.frame["n"] >= FEWEST_GAMES]
    if known.empty:
        return "Too few games to say."
    is_one_field = len(study.fields) == len(study.player_counts) == 1  # then its name is known
    settings = known[study.fields[0].key] if is_one_field else _setting(study, known)
    ranked = list(known.assign(setting=settings).sort_values("estimate").itertuples())
    low, high = (
        f"{words.about(r, curve.unit)} at {r.setting}" for r in sorted((ranked[0], ranked[-1]))
    )
    doubt = " These intervals overlap." if ranked[0].high >= ranked[-1].low else ""
    return f"{curve.title}: {low}, and {high}.{doubt}"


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
    if not (along := _along(study)):
        return [numbers]
    figures = (figure for curve in curves for figure in _figures(study, curve, along))
    return [charts.side_by_side(figures), folded("As a table", numbers)]


def _along(study: Sweep) -> str:
    """The varied number with the most values, if there is any."""
    numeric = [field for field in study.fields if is_numeric(field)]
    return max(numeric, key=lambda field: len(field.values)).key if numeric else ""


def _figures(study: Sweep, curve: _Curve, along: str) -> Iterator[Markup]:
    """A line for each combination of the other fields, in as many charts as colours allow."""
    frame = curve.frame.assign(line=_setting(study, curve.frame, without=along))
    lines = list(frame["line"].unique())
    for first in range(0, len(lines), _MOST_LINES):
        shown = frame[frame["line"].isin(lines[first : first + _MOST_LINES])]
        plain = [players for players in set(shown["players"]) if is_plain(study.game, players)]
        fair = {curve.measure.fair_value(players) for players in plain}
        name = field_name(along, study.game)
        yield charts.lines(
            shown.rename(columns={along: name}),
            name,
            curve.title,
            curve.unit,
            "",
            "line" if any(lines) else None,
            [value for value in fair if value is not None],
            next(field.base for field in study.fields if field.key == along),
            study.threshold,
        )
