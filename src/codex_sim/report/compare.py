"""The report of `compare`: what differs between the sides, and what that moves."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd
from markupsafe import Markup

from codex_sim.analysis.differences import with_cards_of_both
from codex_sim.analysis.frames import rows_where
from codex_sim.analysis.verdicts import UNSETTLED
from codex_sim.engine.game import Game
from codex_sim.engine.topics import Measure, Topic
from codex_sim.report import charts, words
from codex_sim.report import study as common
from codex_sim.report.intervals import ends_first, name_of
from codex_sim.report.page import Finding, Page, Section, assignments, folded
from codex_sim.studies.compare import SIDES, Comparison

_MOST_NAMED = 3


def compare_page(study: Comparison) -> Page:
    game = with_cards_of_both(study.game, study.changed)
    topics = sorted(study.topics, key=lambda topic: bool(topic.keys))
    change = common.change_in_words(study.game, study.changed) or "nothing"
    findings = [
        Finding("Base", f"{_side(study.game)}.", anchor="two-sides"),
        Finding("Changed", f"The base, with this changed: {change}.", anchor="two-sides"),
        *(finding for topic in topics for finding in _on_topic(study, game, topic)),
        *_on_pairing(study.frame),
    ]
    matters = f"{words.points(study.threshold)} of a rate, or {study.threshold:.3g} of a mean"
    return common.study_page(
        study,
        f"What does the change do to {game.spec.title}?",
        _headline(study, game),
        f"Both sides played the same {common.played(study)}. A difference is changed minus base.",
        findings,
        [_sides(study), *(_section(study, game, topic) for topic in topics)],
        [("A difference that matters", matters), ("Below", "the settings of the base")],
    )


def _side(game: Game) -> str:
    rules = ", ".join(assignments(game.rules.changes())) or "The standard rules"
    return "; ".join(filter(None, [rules, game.cards.describe()]))


def _headline(study: Comparison, game: Game) -> str:
    frame, moved = study.frame, common.moved(study.frame)
    if (frame["verdict"] == UNSETTLED).all():
        return "There are too few games to say."
    if moved.empty:
        unsettled = (frame["verdict"] == UNSETTLED).sum()
        rest = f" There are too few games to say for {unsettled} of {len(frame)} metrics."
        return "Nothing is shown to move by enough to matter." + rest * bool(unsettled)
    titles = [topic.title.lower() for topic in study.topics if topic.name in set(moved["topic"])]
    text = f"It moves {len(moved)} of {len(frame)} metrics, under: {words.listed(titles, 9)}."
    for top in moved.dropna(subset="rank").nsmallest(1, "rank").itertuples():
        topic = next(topic for topic in study.topics if topic.name == top.topic)
        text += f" The win rate that moves most: {_in_words(game, topic, top)}."
    return text


def _in_words(game: Game, topic: Topic, row: Any) -> str:
    measure = next(measure for measure in topic.measures if measure.metric == row.metric)
    name = f"{measure.title[:1].lower()}{measure.title[1:]}"
    name = f"{name_of(game, topic.keys, row)}, {name}" if topic.keys else name
    old, new = (words.amount(value, row.unit) for value in (row.base, row.changed))
    return f"{name} {old} → {new}, by {words.with_interval(row, row.unit, signed=True)}"


def _on_topic(study: Comparison, game: Game, topic: Topic) -> Iterator[Finding]:
    if topic.chart != "dots":
        return
    for players, frame in rows_where(study.frame, topic=topic.name).groupby("players"):
        if topic.keys:
            frame = rows_where(frame, metric=topic.judged or topic.measures[0].metric)
        moved, unsettled = common.moved(frame), (frame["verdict"] == UNSETTLED).sum()
        if topic.keys:
            moved = moved.sort_values("estimate", key=abs, ascending=False)
        named = [_in_words(game, topic, row) for row in moved.head(_MOST_NAMED).itertuples()]
        sentences = [f"Moved, {len(moved)} of {len(frame)}: {'; '.join(named)}."] * bool(named)
        sentences += [f"Too few games to say for {unsettled} of {len(frame)}."] * bool(unsettled)
        text = " ".join(sentences) or "No change that matters."
        subject = common.for_players(study, topic.title, players)
        yield Finding(subject, text, common.tone_of(frame), topic.name)


def _on_pairing(frame: pd.DataFrame) -> Iterator[Finding]:
    savings = frame.dropna(subset="rank")["saving"].dropna()
    if len(savings):
        text = f"Separate deals would need {savings.median():,.1f} times the games for a win rate."
        yield Finding("Pairing", text)


def _sides(study: Comparison) -> Section:
    rows = common.changed_fields(study.game, study.changed)
    firsts = [next(r for name, r in study.runs.items() if name.endswith(s)) for s in SIDES]
    rows += [
        ("All cards", study.game.cards.describe(), study.changed.cards.describe()),
        ("Bots", ", ".join(firsts[0].plan.labels), ", ".join(firsts[1].plan.labels)),
    ]
    listed = common.table(["", "Base", "Changed"], [row for row in rows if row[1]])
    return Section("two-sides", "The two sides", [listed], "All else is the same on both sides.")


def _section(study: Comparison, game: Game, topic: Topic) -> Section:
    frame = rows_where(study.frame, topic=topic.name)
    if not topic.keys:
        return Section(topic.name, topic.title, [_means(study, topic, frame)], topic.note)
    blocks: list[Markup] = []
    for measure in topic.measures:
        drawn = _drawn(game, topic, measure, rows_where(frame, metric=measure.metric))
        blocks += [folded(words.title_of(measure), *drawn)] if blocks else drawn
    return Section(topic.name, topic.title, blocks, topic.note)


def _drawn(game: Game, topic: Topic, measure: Measure, frame: pd.DataFrame) -> list[Markup]:
    title = f"{words.title_of(measure)}: changed minus base"
    if topic.chart == "dots":
        return ends_first(game, topic.keys, common.by_players(frame, 0), measure.unit, title, True)
    along, series = topic.keys[-1].name, topic.keys[0].name if len(topic.keys) > 1 else None
    columns = [*(key.name for key in topic.keys), "estimate", "low", "high"]
    figures = (
        charts.lines(each.frame[columns].dropna(), along, each.title, measure.unit, title, series)
        for each in common.by_players(frame)
    )
    return [charts.side_by_side(figures)]


def _means(study: Comparison, topic: Topic, frame: pd.DataFrame) -> Markup:
    rows = [
        [
            common.for_players(study, measure.title, row.players),
            *(words.amount(value, row.unit) for value in (row.base, row.changed)),
            common.cell(row, row.unit, signed=True),
            row.verdict,
            "–" if math.isnan(row.saving) else f"{row.saving:,.1f}×",
        ]
        for measure in topic.measures
        for row in rows_where(frame, metric=measure.metric).itertuples()
    ]
    return common.table(["", "Base", "Changed", "Difference", "Verdict", "Pairing saved"], rows)
