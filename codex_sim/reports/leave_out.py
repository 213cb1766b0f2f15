"""The report of `leave-out`: how the game differs without each card."""

from collections.abc import Iterator

import pandas as pd

from codex_sim.analysis.frames import rows_where
from codex_sim.analysis.topics import OVERALL, SEATS
from codex_sim.analysis.verdicts import NOT_JUDGED, UNSETTLED
from codex_sim.reports import study as common
from codex_sim.reports import words
from codex_sim.reports.intervals import ends_first
from codex_sim.reports.page import Finding, Page, Section, Step
from codex_sim.studies.leave_out import LeaveOut


def leave_out_page(study: LeaveOut) -> Page:
    findings, sections, frame = [], [], study.frame
    for anchor, title, rows in _metrics(frame):
        findings.append(Finding(title, _in_words(study, rows), common.tone_of(rows), anchor))
        series, unit = common.by_players(rows, 0), rows["unit"].iloc[0]
        blocks = ends_first(
            study.game, [study.key], series, unit, "Without it, minus with it", True
        )
        sections.append(Section(anchor, title, blocks))
    cards, matter = frame[study.key.name], common.moved(frame)[study.key.name].nunique()
    unsettled = cards[frame["verdict"] == UNSETTLED].nunique()
    headline = f"{matter} of {cards.nunique()} {study.key.table} surely matter when left out."
    if unsettled:
        headline += f" For {unsettled}, there are too few games to say on some metric."
    if ignored := cards[frame["verdict"] == NOT_JUDGED].nunique():
        headline += f" Not judged: {ignored}. {common.first_why(frame)}"
    return common.study_page(
        study,
        f"What does each {study.key.name} do to {study.game.spec.title}?",
        headline,
        f"With all, and without each in turn: the same {common.played(study)}.",
        findings,
        sections,
        steps=[
            Step("Look closer at a card that matters: change it, and run compare.")
            if matter
            else Step("To find smaller effects, lower --threshold and play more games."),
            *common.more_games(study, rows_where(frame, topic=SEATS.name)),
        ],
        legend=common.difference_legend(study.threshold),
    )


def _metrics(frame: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    for measure in OVERALL.measures:
        yield measure.metric, measure.title, rows_where(frame, metric=measure.metric)
    yield SEATS.name, "Win rate of seat 0", rows_where(frame, topic=SEATS.name, seat=0)


def _in_words(study: LeaveOut, rows: pd.DataFrame) -> str:
    rows = rows[rows["verdict"] != NOT_JUDGED]
    if rows.empty:
        return "Not judged."
    if (rows["verdict"] == UNSETTLED).all():
        return "Too few games to say."
    row = next(rows.sort_values("estimate", key=abs, ascending=False).itertuples())
    without = common.for_players(study, row.name, row.players)
    difference = words.with_interval(row, row.unit, signed=True)
    base = words.amount(row.base, row.unit)
    return f"The largest difference is {difference} on {base}, without {without}."
