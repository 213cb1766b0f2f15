"""The report of `compare`: what differs between the sides, and what that moves."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd
from markupsafe import Markup

from codex_sim.analysis.contests import SEATS
from codex_sim.analysis.differences import moves_with_seats, with_cards_of_both
from codex_sim.analysis.frames import rows_where
from codex_sim.analysis.verdicts import (
    BORDERLINE,
    FEWEST_GAMES,
    LEVELLED,
    NOT_JUDGED,
    UNSETTLED,
    games_needed,
    is_open,
)
from codex_sim.engine.game import Game
from codex_sim.engine.topics import Measure, Topic
from codex_sim.reports import charts, words
from codex_sim.reports import study as common
from codex_sim.reports.changes import changed_fields, on_the_change, the_change
from codex_sim.reports.character import character_section
from codex_sim.reports.glances import Glance, strips
from codex_sim.reports.intervals import ends_first
from codex_sim.reports.labels import label_for
from codex_sim.reports.page import Finding, Page, Section, Step, folded, game_command
from codex_sim.studies.compare import CHANGED, ONE_SIDE, SIDES, Comparison, is_in_question

_MOST_NAMED, _IN_THE_HEADLINE = 3, 2
_ON_A_CHANGE = {
    LEVELLED: "That is too little to matter.",
    BORDERLINE: "That is right at the limit of what matters.",
    UNSETTLED: "There are too few games to say whether that is enough to matter.",
}


def compare_page(study: Comparison) -> Page:
    game = with_cards_of_both(study.game, study.changed)
    topics = sorted(study.topics, key=lambda topic: bool(topic.keys))
    sections = [_sides(study), *(_section(study, game, topic) for topic in topics)]
    if characters := {side.title(): found for side, found in study.characters.items()}:
        sections.append(character_section(characters))
    matters = common.what_matters(study.threshold)
    return common.study_page(
        study,
        title=f"What does the change do to {game.spec.title}?",
        headline=_headline(study, game),
        basis=f"Both sides played the same {common.played(study)}.",
        findings=[
            on_the_change(study.game, study.changed, "The change", "two-sides"),
            *_on_the_changed_cards(study, game),
            *_on_what_moves(study, game, topics),
            *_on_what_is_open(study, topics),
        ],
        glances=strips(game, list(_glances(study))),
        sections=sections,
        facts=[("A difference that matters", matters), ("Below", "the settings of the base")],
        steps=list(_steps(study)),
        legend=common.difference_legend(study.threshold),
    )


def _glances(study: Comparison) -> Iterator[Glance]:
    band, frame = (-study.threshold, study.threshold), study.frame
    for topic in (t for t in study.topics if t.judged and t.judged_unit == "share"):
        rows = rows_where(
            frame[frame["verdict"] != ONE_SIDE], topic=topic.name, metric=topic.judged
        )
        for players, own in rows.groupby("players"):
            title = common.for_players(study, f"{topic.title}: change in win rate", players)
            yield Glance(title, topic.name, topic.keys, own, 0, band, "no change")


def _steps(study: Comparison) -> Iterator[Step]:
    folder = study.folder and study.folder / CHANGED
    yield Step(
        "See whether the changed game is balanced:", game_command("balance", study.changed, folder)
    )
    yield from common.more_games(study, _win_rates(study, in_question=True))


def _win_rates(study: Comparison, in_question: bool) -> pd.DataFrame:
    """Those of the other kind lose their verdict, but stay: intervals allow for their number."""
    ranked = study.frame.dropna(subset="rank")
    is_meant = is_in_question(ranked, study.topics, study.game, study.changed) == in_question
    return ranked.assign(verdict=ranked["verdict"].where(is_meant))


def _leading(study: Comparison, topic: Topic) -> pd.DataFrame:
    """The rows that speak for a topic: its first metric, or all if it has no keys."""
    frame = rows_where(study.frame, topic=topic.name)
    return rows_where(frame, metric=topic.measures[0].metric) if topic.keys else frame


def _headline(study: Comparison, game: Game) -> str:
    if study.frame["verdict"].isin([UNSETTLED, ONE_SIDE, NOT_JUDGED]).all():
        return "There are too few games to say."
    change, effects = the_change(study.game, study.changed), list(_effects(study, game))
    if not effects and is_open(_win_rates(study, in_question=True)).any():
        return f"There are too few games to say whether {words.lower(change)} matters."
    if not effects:
        return f"{change} is not shown to change the game by enough to matter."
    return f"{change} {words.clauses(effects[:_IN_THE_HEADLINE])}."


def _effects(study: Comparison, game: Game) -> Iterator[str]:
    """On the changed cards themselves first, then on the length, the seats and all else."""
    moved = {topic.name: common.moved(_leading(study, topic)) for topic in study.topics}
    topics = {topic.name: topic for topic in study.topics}
    rates = common.moved(study.frame).dropna(subset="rank").sort_values("rank")
    if len(moved[SEATS.name]):
        rates = rates[~moves_with_seats(game, rates)]
    is_own = is_in_question(rates, study.topics, study.game, study.changed)
    of_cards = rates["topic"].isin([t.name for t in study.topics if any(k.table for k in t.keys)])
    means = [
        row
        for topic in study.topics
        if not topic.keys
        for row in moved[topic.name].drop_duplicates("metric").itertuples()
    ]
    means.sort(
        key=lambda row: -abs(row.estimate) / (1 if row.unit == "share" else max(abs(row.base), 1))
    )
    rows = [
        *rates[is_own & of_cards].head(1).itertuples(),
        *(row for row in means if row.metric == "rounds"),
        *rates[~(is_own & of_cards)].head(1).itertuples(),
        *(row for row in means if row.metric != "rounds"),
    ]
    for row in rows:
        topic, (old, new) = topics[row.topic], _both(row)
        what = f"“{_measure(topic, row).title.lower()}”"
        if topic.keys:
            measured = "win rate" if row.unit == "share" else "points"
            what = f"the {measured} of {label_for(game, topic.keys, row).short}"
        if row.metric == "rounds" and not topic.keys:
            verb = "lengthens" if row.estimate > 0 else "shortens"
            yield f"{verb} a game from {old} to {new} rounds"
        else:
            yield f"{'raises' if row.estimate > 0 else 'lowers'} {what} from {old} to {new}"
    if not rows and (others := [f"“{t.title}”" for t in study.topics if len(moved[t.name])]):
        yield f"moves some figures under {words.listed(others, 9)}"


def _measure(topic: Topic, row: Any) -> Measure:
    return next(measure for measure in topic.measures if measure.metric == row.metric)


def _both(row: Any) -> tuple[str, str]:
    return words.amount(row.base, row.unit), words.amount(row.changed, row.unit)


def _in_words(game: Game, topic: Topic, row: Any) -> str:
    name = label_for(game, topic.keys, row).short if topic.keys else _measure(topic, row).title
    old, new = _both(row)
    return words.sentence(f"{name}: {old} → {new}, by {words.about(row, row.unit, signed=True)}")


def _on_the_changed_cards(study: Comparison, game: Game) -> Iterator[Finding]:
    """Their own win rates, where these have no verdict of `higher` or `lower` to be told by."""
    rates = _win_rates(study, in_question=True)
    rates = rates[rates["verdict"].isin([LEVELLED, BORDERLINE, UNSETTLED])]
    for topic in (topic for topic in study.topics if any(key.table for key in topic.keys)):
        for row in rows_where(rates, topic=topic.name).head(_MOST_NAMED).itertuples():
            subject = common.for_players(study, _measure(topic, row).title, row.players)
            text = f"{_in_words(game, topic, row)} {_ON_A_CHANGE[row.verdict]}"
            drawn = [label_for(game, topic.keys, row)]
            yield Finding(subject, text, words.tone_of(row.verdict), topic.name, drawn)


def _on_what_moves(study: Comparison, game: Game, topics: list[Topic]) -> Iterator[Finding]:
    """The win rates come first. Curves are left to their charts, since their means tell as much."""
    seats_moved = len(common.moved(rows_where(study.frame, topic=SEATS.name, metric=SEATS.judged)))
    for topic in sorted(topics, key=lambda topic: not topic.judged):
        if topic.chart != "dots":
            continue
        for players, moved in common.moved(_leading(study, topic)).groupby("players"):
            ranked = (
                moved.sort_values("estimate", key=abs, ascending=False) if topic.keys else moved
            )
            shown = list(ranked.head(_MOST_NAMED).itertuples())
            sentences = [_in_words(game, topic, row) for row in shown]
            if len(moved) > len(shown):
                sentences.append(f"And {len(moved) - len(shown)} more.")
            if seats_moved and moves_with_seats(game, moved).any():
                sentences.append("The seats' win rates moved too, which may be the cause.")
            subject = topic.title
            if topic.keys:
                subject += f": {words.lower(topic.measures[0].title)}"
            labels = [label_for(game, topic.keys, row) for row in shown if topic.keys]
            yield Finding(
                common.for_players(study, subject, players),
                " ".join(sentences),
                "uneven",
                topic.name,
                [replace(label, caption=label.short) for label in labels],
            )


def _on_what_is_open(study: Comparison, topics: list[Topic]) -> Iterator[Finding]:
    subjects = {
        NOT_JUDGED: "Some changes are not judged",
        UNSETTLED: "For some, there are too few games to say",
        BORDERLINE: "Some changes are borderline",
    }
    notes = {NOT_JUDGED: f" {common.first_why(study.frame)}", UNSETTLED: _on_the_rest(study)}
    for verdict, subject in subjects.items():
        frames = ((topic, _leading(study, topic)) for topic in topics if topic.chart == "dots")
        counts = [
            f"{count} under “{topic.title}”"
            for topic, frame in frames
            if (count := (frame["verdict"] == verdict).sum())
        ]
        if counts:
            where = words.listed(counts, len(counts))
            text = f"Of the figures below, these are {where}.{notes.get(verdict, '')}"
            yield Finding(subject, text, "open")


def _on_the_rest(study: Comparison) -> str:
    rest = _win_rates(study, in_question=False)
    if not (needed := games_needed(rest, study.first_run.games, study.threshold)):
        return ""
    return f" To judge the cards that you did not change too would take about {needed:,} games."


def _sides(study: Comparison) -> Section:
    rows = changed_fields(study.game, study.changed)
    firsts = [study.run(study.first_run.players, s) for s in SIDES]
    rows += [
        ("All cards", study.game.cards.describe(), study.changed.cards.describe()),
        ("Bots", ", ".join(firsts[0].plan.labels), ", ".join(firsts[1].plan.labels)),
    ]
    listed = common.table(["", "Base", "Changed"], [row for row in rows if row[1]])
    return Section("two-sides", "The two sides", [listed], "All else is the same on both sides.")


def _section(study: Comparison, game: Game, topic: Topic) -> Section:
    frame = rows_where(study.frame[study.frame["verdict"] != ONE_SIDE], topic=topic.name)
    if not topic.keys:
        return Section(topic.name, topic.title, [_means(study, topic, frame)], topic.note)
    blocks: list[Markup] = []
    for measure in topic.measures:
        drawn = _drawn(
            game, topic, measure, rows_where(frame, metric=measure.metric), study.threshold
        )
        blocks += [folded(words.title_of(measure), *drawn)] if blocks else drawn
    return Section(topic.name, topic.title, blocks, topic.note)


def _drawn(
    game: Game, topic: Topic, measure: Measure, frame: pd.DataFrame, threshold: float
) -> list[Markup]:
    title = f"{words.title_of(measure)}: changed minus base"
    if topic.chart == "dots":
        series = common.by_players(frame, 0, threshold if measure.unit == "share" else 0)
        return ends_first(game, topic.keys, series, measure.unit, title, True)
    along, lines = topic.keys[-1].name, topic.keys[0].name if len(topic.keys) > 1 else None
    columns = [*(key.name for key in topic.keys), "estimate", "low", "high"]
    figures = (
        charts.lines(each.frame[columns], along, each.title, measure.unit, title, lines)
        for each in common.by_players(frame[frame["n"] >= FEWEST_GAMES])
    )
    return [charts.side_by_side(figures)]


def _means(study: Comparison, topic: Topic, frame: pd.DataFrame) -> Markup:
    rows = [
        [
            common.for_players(study, measure.title, row.players),
            *(words.amount(value, row.unit) for value in (row.base, row.changed)),
            common.cell(row, row.unit, signed=True),
            row.verdict,
        ]
        for measure in topic.measures
        for row in rows_where(frame, metric=measure.metric).itertuples()
    ]
    return common.table(["", "Base", "Changed", "Difference", "Verdict"], rows)
