"""The report of `leave-out`: how the game differs without each card."""

from collections.abc import Iterator

import pandas as pd

from codex_sim.analysis.contests import OVERALL, SEATS, overall_topic, seats_topic
from codex_sim.analysis.frames import rows_where
from codex_sim.analysis.verdicts import NOT_JUDGED, UNSETTLED
from codex_sim.engine.game import Game
from codex_sim.reports import study as common
from codex_sim.reports import words
from codex_sim.reports.glances import Glance, strips
from codex_sim.reports.intervals import ends_first
from codex_sim.reports.labels import label_for
from codex_sim.reports.page import Finding, Page, Section, Step
from codex_sim.studies.leave_out import LeaveOut


def leave_out_page(study: LeaveOut) -> Page:
    findings, sections, frame = [], [], study.frame
    for anchor, title, rows in _metrics(study.game, frame):
        findings.append(_on_metric(study, rows, title, anchor))
        unit = rows["unit"].iloc[0]
        series = common.by_players(rows, 0, study.threshold if unit == "share" else 0)
        blocks = ends_first(
            study.game, [study.key], series, unit, "Without it, minus with it", True
        )
        sections.append(Section(anchor, title, blocks))
    findings = [finding for finding in findings if finding.tone == "uneven"] or findings[:1]
    cards, matter = frame[study.key.name], common.moved(frame)[study.key.name].nunique()
    parts = [f"{matter} of {cards.nunique()} {study.key.table} surely matter when left out"]
    if unsettled := cards[frame["verdict"] == UNSETTLED].nunique():
        parts.append(f"for {unsettled}, there are too few games to say on some figure")
    if ignored := cards[frame["verdict"] == NOT_JUDGED].nunique():
        parts.append(f"{ignored} {words.is_or_are(ignored)} not judged")
        findings.insert(0, Finding("Not judged", common.first_why(frame), "open"))
    first_seat, band = (
        rows_where(frame, topic=SEATS.name, seat=0),
        (-study.threshold, study.threshold),
    )
    glances = [
        Glance(
            common.for_players(study, "The first seat's win rate without each", players),
            SEATS.name,
            [study.key],
            rows,
            0,
            band,
            "no change",
        )
        for players, rows in first_seat[first_seat["unit"] == "share"].groupby("players")
    ]
    return common.study_page(
        study,
        title=f"What does each {study.key.name} do to {study.game.spec.title}?",
        headline=f"{'; '.join(parts)}.",
        basis=f"With all, and without each in turn: the same {common.played(study)}.",
        findings=findings,
        glances=strips(study.game, glances),
        sections=sections,
        steps=[
            Step("Look closer at a card that matters: change it, and run compare.")
            if matter
            else Step("To find smaller effects, lower --threshold and play more games."),
            *common.more_games(study, rows_where(frame, topic=SEATS.name)),
        ],
        legend=common.difference_legend(study.threshold),
    )


def _metrics(game: Game, frame: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    for measure in overall_topic(game).measures:
        rows = rows_where(frame, topic=OVERALL.name, metric=measure.metric)
        yield measure.metric, measure.title, rows
    title = seats_topic(game).measures[0].title
    yield SEATS.name, f"{title} of the first seat", rows_where(frame, topic=SEATS.name, seat=0)


def _on_metric(study: LeaveOut, rows: pd.DataFrame, title: str, anchor: str) -> Finding:
    tone, rows = common.tone_of(rows), rows[rows["verdict"] != NOT_JUDGED]
    if (rows["verdict"] == UNSETTLED).all():
        return Finding(title, "Too few games to say." if len(rows) else "Not judged.", tone, anchor)
    row = next(rows.sort_values("estimate", key=abs, ascending=False).itertuples())
    label = label_for(study.game, [study.key], row)
    without = common.for_players(study, label.short, row.players)
    difference, base = words.about(row, row.unit, signed=True), words.amount(row.base, row.unit)
    text = f"The largest difference is {difference} on {base}, without {without}."
    return Finding(title, text, tone, anchor, [label], in_words=label.in_full)
