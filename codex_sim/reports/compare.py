"""The report of `compare`: what differs between the sides, and what that moves."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd
from markupsafe import Markup

from codex_sim.analysis.differences import moves_with_seats, with_cards_of_both
from codex_sim.analysis.frames import rows_where
from codex_sim.analysis.topics import SEATS
from codex_sim.analysis.verdicts import (
    BORDERLINE,
    FEWEST_GAMES,
    NOT_JUDGED,
    UNSETTLED,
    games_needed,
)
from codex_sim.engine.game import Game
from codex_sim.engine.topics import Measure, Topic
from codex_sim.reports import charts, words
from codex_sim.reports import study as common
from codex_sim.reports.character import character_section
from codex_sim.reports.intervals import ends_first, label_for, name_of
from codex_sim.reports.page import Finding, Page, Section, Step, assignments, folded, game_command
from codex_sim.studies.compare import CHANGED, ONE_SIDE, SIDES, Comparison, is_in_question

_MOST_NAMED = 3


def compare_page(study: Comparison) -> Page:
    game = with_cards_of_both(study.game, study.changed)
    topics = sorted(study.topics, key=lambda topic: bool(topic.keys))
    change = common.change_in_words(study.game, study.changed) or "nothing"
    findings = [
        Finding("Base", f"{_side(study.game)}.", anchor="two-sides"),
        Finding("Changed", f"The base, with this changed: {change}.", anchor="two-sides"),
        *_on_topics(study, game, topics),
        *_on_pairing(study.frame),
    ]
    sections = [_sides(study), *(_section(study, game, topic) for topic in topics)]
    if characters := {side.title(): found for side, found in study.characters.items()}:
        sections.append(character_section(characters))
    matters = common.what_matters(study.threshold)
    return common.study_page(
        study,
        f"What does the change do to {game.spec.title}?",
        _headline(study, game),
        f"Both sides played the same {common.played(study)}. A difference is changed minus base.",
        findings,
        sections,
        [("A difference that matters", matters), ("Below", "the settings of the base")],
        _steps(study),
        common.difference_legend(study.threshold),
    )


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


def _side(game: Game) -> str:
    rules = words.plain(", ".join(assignments(game.rules.changes()))) or "The standard rules"
    return "; ".join(filter(None, [rules, game.cards.describe()]))


def _leading(study: Comparison, topic: Topic) -> pd.DataFrame:
    """The rows that speak for a topic: its first metric, or all if it has no keys."""
    frame = rows_where(study.frame, topic=topic.name)
    return rows_where(frame, metric=topic.measures[0].metric) if topic.keys else frame


def _headline(study: Comparison, game: Game) -> str:
    if study.frame["verdict"].isin([UNSETTLED, ONE_SIDE, NOT_JUDGED]).all():
        return "There are too few games to say."
    moved = {topic.name: common.moved(_leading(study, topic)) for topic in study.topics}
    change = common.change_in_words(study.game, study.changed, 2) or "nothing"
    if not any(map(len, moved.values())):
        return f"Changing {change} is not shown to move any leading metric by enough to matter."
    means = [
        (abs(row.estimate) / (1 if row.unit == "share" else max(abs(row.base), 1)), topic, row)
        for topic in study.topics
        if not topic.keys
        for row in moved[topic.name].drop_duplicates("metric").itertuples()
    ]
    means.sort(key=lambda each: (each[2].metric != "rounds", -each[0]))
    effects = [_as_effect(topic, row) for _, topic, row in means[:_MOST_NAMED]]
    others = [f"“{t.title}”" for t in study.topics if t.keys and len(moved[t.name])]
    if others:
        effects.append(f"moves some figures under {words.listed(others, 9)}")
    text = f"Changing {change} {words.listed(effects, 9)}."
    ranked = common.moved(study.frame).dropna(subset="rank")
    if len(moved[SEATS.name]):
        ranked = ranked[~moves_with_seats(game, ranked)]
    for top in ranked.nsmallest(1, "rank").itertuples():
        topic = next(topic for topic in study.topics if topic.name == top.topic)
        text += f" The top change in a win rate: {_in_words(game, topic, top)}."
    return text


def _as_effect(topic: Topic, row: Any) -> str:
    title = next(measure.title for measure in topic.measures if measure.metric == row.metric)
    old, new = (words.amount(value, row.unit) for value in (row.base, row.changed))
    return f"{'raises' if row.estimate > 0 else 'lowers'} “{title.lower()}” from {old} to {new}"


def _in_words(game: Game, topic: Topic, row: Any) -> str:
    measure = next(measure for measure in topic.measures if measure.metric == row.metric)
    name = f"{measure.title[:1].lower()}{measure.title[1:]}"
    name = f"{name_of(game, topic.keys, row)}, {name}" if topic.keys else name
    old, new = (words.amount(value, row.unit) for value in (row.base, row.changed))
    return f"{name} {old} → {new}, by {words.with_interval(row, row.unit, signed=True)}"


def _on_topics(study: Comparison, game: Game, topics: list[Topic]) -> Iterator[Finding]:
    """A finding for each topic that moves, and two for all the others."""
    level: list[str] = []
    undecided: dict[str, list[str]] = {BORDERLINE: [], UNSETTLED: [], NOT_JUDGED: []}
    seats_moved = len(common.moved(rows_where(study.frame, topic=SEATS.name, metric=SEATS.judged)))
    for topic in topics:
        frame = _leading(study, topic)
        for verdict, titles in undecided.items():
            if rows := (frame["verdict"] == verdict).sum():
                titles.append(f"{topic.title.lower()} ({rows} of {len(frame)})")
        if common.tone_of(frame) == "level":
            level.append(topic.title.lower())
        for players, moved in common.moved(frame).groupby("players"):
            ranked = (
                moved.sort_values("estimate", key=abs, ascending=False) if topic.keys else moved
            )
            named = [_in_words(game, topic, row) for row in ranked.head(_MOST_NAMED).itertuples()]
            more = [f"and {len(moved) - len(named)} more"] if len(moved) > len(named) else []
            subject = common.for_players(study, topic.title, players)
            text = f"{'; '.join(named + more)}."
            if seats_moved and moves_with_seats(game, moved).any():
                text += " The seats' win rates moved too, which may be the cause."
            shown = ranked.head(_MOST_NAMED).itertuples()
            cards = [label_for(game, topic.keys, row) for row in shown]
            yield Finding(subject, text, "uneven", topic.name, cards)
    for subject, titles, tone in (
        ("Level", level, "level"),
        ("Borderline", undecided[BORDERLINE], "unsettled"),
        ("Too few games", undecided[UNSETTLED], "unsettled"),
    ):
        if titles:
            rest = _on_the_rest(study) if titles is undecided[UNSETTLED] else ""
            yield Finding(subject, f"{words.listed(titles, len(titles))}.{rest}", tone)
    if titles := undecided[NOT_JUDGED]:
        text = f"{words.listed(titles, len(titles))}. {common.first_why(study.frame)}"
        yield Finding("Not judged", text, "unsettled")


def _on_the_rest(study: Comparison) -> str:
    rest = _win_rates(study, in_question=False)
    if not (needed := games_needed(rest, study.first_run.games, study.threshold)):
        return ""
    return f" To judge the cards that you did not change too would take about {needed:,} games."


def _on_pairing(frame: pd.DataFrame) -> Iterator[Finding]:
    savings = frame.dropna(subset="rank")["saving"].dropna()
    if len(savings):
        text = f"Separate deals would need {savings.median():,.1f} times the games for a win rate."
        yield Finding("Pairing", text)


def _sides(study: Comparison) -> Section:
    rows = common.changed_fields(study.game, study.changed)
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
        charts.lines(each.frame[columns], along, each.title, measure.unit, title, series)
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
            "–" if math.isnan(row.saving) else f"{row.saving:,.1f}×",
        ]
        for measure in topic.measures
        for row in rows_where(frame, metric=measure.metric).itertuples()
    ]
    return common.table(["", "Base", "Changed", "Difference", "Verdict", "Pairing saved"], rows)
