"""The balance report: the answer first, then a section for each topic."""

from collections.abc import Iterator

import pandas as pd
from markupsafe import Markup

from codex_sim import tables
from codex_sim.analysis.verdicts import THRESHOLD
from codex_sim.engine import registry
from codex_sim.engine.topics import Measure, Topic
from codex_sim.report import charts, findings, words
from codex_sim.report.intervals import Series, ends_first, interval_table, only
from codex_sim.report.page import (
    Page,
    Section,
    assignments,
    command_line,
    facts_of,
    folded,
    notices_of,
    render,
)
from codex_sim.studies.balance import Balance, Level
from codex_sim.tables.loading import load

CARDS_FOLDER = "cards"  # beside a report, so that its command can name the set

_FEW = 0.01  # a share of games too small to draw a spread from
_HOW_TO_READ_BANDS = (
    "The line is the mean. The dark band holds the middle half of the games, and the light one "
    f"the middle 80%. A chart stops where under {_FEW:.0%} of the games are left."
)


def balance_page(study: Balance) -> Page:
    run, found = study.run, findings.findings(study)
    counts = words.listed([str(level.run.players) for level in study.levels])
    fewest, most = (end(each.games for each in study.runs) for end in (min, max))
    games = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
    basis = f"{games} games for {counts} players, played by {' and '.join(run.plan.labels)}"
    if study.weaker:
        weaker = next(iter(study.weaker.values())).run.bots[0]
        basis += f", and {'as many ' * (fewest == most)}by the weaker {weaker}"
    notices = notices_of(study.runs)
    if study.unplayed:
        missing = words.listed([folder.name for folder in study.unplayed], len(study.unplayed))
        notices.append(f"This study is unfinished: it lacks the games of {missing}.")
    return Page(
        title=f"Is {run.game.spec.title} balanced?",
        headline=findings.headline(study),
        basis=f"{basis}. Brackets hold 95% intervals.",
        findings=[*findings.on_new_cards(study), *found],
        sections=[*_new_cards(study), *(_section(study, topic) for topic in study.topics)],
        facts=[*facts_of(study.runs), ("A difference that matters", words.points(study.threshold))],
        command=_command(study),
        notices=notices,
    )


def keep_cards(study: Balance) -> None:
    """Store a set that is not the built-in one where the report's command looks for it."""
    game = study.run.game
    if study.run.folder and _has_own_cards(study):
        folder = study.run.folder / CARDS_FOLDER
        if not folder.exists():
            tables.write_cards(
                game.spec.cards.card_tables, game.cards, folder, like=game.spec.cards.data
            )


def _has_own_cards(study: Balance) -> bool:
    return study.run.game.cards.tables != load(study.run.game.name).cards.tables


def _command(study: Balance) -> str:
    run = study.run
    flags: list[object] = ["--games", run.planned, "--seed", run.seed]
    flags += ["--players", ",".join(str(level.run.players) for level in study.levels)]
    if not study.weaker:
        flags += ["--bots", ",".join(run.bots if len(run.plan.labels) > 1 else run.plan.labels)]
    if recorded := [t for t in run.plan.details if t not in run.game.spec.output.balance_records]:
        flags += ["--record", ",".join(recorded)]
    for assignment in assignments(run.game.rules.changes()):
        flags += ["--set", assignment]
    if _has_own_cards(study):
        flags += ["--cards", run.folder / CARDS_FOLDER if run.folder else "YOUR-CARDS"]
    if study.threshold != THRESHOLD:
        flags += ["--threshold", study.threshold]
    plugin = registry.plugin_files.get(run.game.name)
    return command_line(*(["--plugin", plugin] if plugin else []), "balance", run.game.name, *flags)


def _section(study: Balance, topic: Topic) -> Section:
    if not topic.keys:
        return Section(topic.name, topic.title, [_means(study, topic)], topic.note)
    if topic.measures[0].spread:
        return Section(topic.name, topic.title, list(_bands(study, topic)), topic.note)
    if topic.chart != "dots":
        drawn = [_chart(level, topic, m, study) for m in topic.measures for level in study.levels]
        return Section(topic.name, topic.title, [charts.side_by_side(drawn)], topic.note)
    first, *others = topic.measures
    series = _series(study, topic, first)
    title, signed = words.title_of(first), first.peers is not None
    blocks = ends_first(study.run.game, topic.keys, series, first.unit, title, signed)
    for measure in others:
        table = _table(study, topic, measure, _series(study, topic, measure))
        blocks.append(folded(words.title_of(measure), table))
    return Section(topic.name, topic.title, blocks, topic.note)


def _table(study: Balance, topic: Topic, measure: Measure, series: list[Series]) -> Markup:
    signed = measure.peers is not None
    return interval_table(
        study.run.game, topic.keys, series, measure.unit, words.title_of(measure), signed
    )


def _level_title(study: Balance, level: Level) -> str:
    bots = " v ".join(level.run.plan.labels)
    return f"{level.run.players} players, {bots}" if len(study.levels) > 1 else bots


def _shown_levels(study: Balance) -> list[Level]:
    """Player counts side by side; or, with one count, the two levels of skill."""
    return study.levels if len(study.levels) > 1 else [*study.levels, *study.weaker.values()]


def _series(study: Balance, topic: Topic, measure: Measure) -> list[Series]:
    series = []
    for index, level in enumerate(_shown_levels(study)):
        frame = level.estimates[topic.name]
        frame = frame[frame["metric"] == measure.metric]
        if measure.metric in (topic.judged, topic.compared) and study.can_judge(topic):
            frame = level.judged(topic, study.threshold)
            if index < len(study.levels):
                frame = study.verdicts(topic.name).query(f"players == {level.run.players}")
        fair = measure.fair_value(level.run.players)
        series.append(Series(_level_title(study, level), frame, fair))
    return series


def _means(study: Balance, topic: Topic) -> Markup:
    levels = _shown_levels(study)
    found = [
        {row.metric: row for row in level.estimates[topic.name].itertuples()} for level in levels
    ]
    rows = [
        [words.title_of(m), *(words.with_interval(means[m.metric], m.unit) for means in found)]
        for m in topic.measures
    ]
    return render(
        "table.html", heads=["", *(_level_title(study, each) for each in levels)], rows=rows
    )


def _chart(level: Level, topic: Topic, measure: Measure, study: Balance) -> Markup:
    frame = level.estimates[topic.name]
    frame = frame[frame["metric"] == measure.metric]
    along, title = topic.keys[-1].name, _level_title(study, level)
    if topic.chart == "bars":
        return charts.bars(frame, along, title, measure.unit, measure.title)
    series = topic.keys[0].name if len(topic.keys) > 1 else None
    return charts.lines(frame, along, title, measure.unit, measure.title, series)


def _bands(study: Balance, topic: Topic) -> Iterator[Markup]:
    """A row of charts for each level, all on one scale, with a chart for each of the first key."""
    yield Markup("<p>{}</p>").format(_HOW_TO_READ_BANDS)
    *series, along = (key.name for key in topic.keys)
    for measure in topic.measures:
        shown = _series(study, topic, measure)
        frames = [each.frame[each.frame["n"] >= each.frame["n"].max() * _FEW] for each in shown]
        ends = pd.concat(frames)[["p10", "p90", "estimate"]]
        limits = min(ends.min(axis=None), 0), ends.max(axis=None)
        for each, frame in zip(shown, frames, strict=True):
            parts = frame.groupby(series[0], sort=False) if series else [("", frame)]
            yield Markup("<h3>{}</h3>").format(each.title)
            yield charts.side_by_side(
                charts.bands(part, along, str(name), measure.title, limits) for name, part in parts
            )


def _new_cards(study: Balance) -> Iterator[Section]:
    """An expansion's cards, beside the printed ones of the same family."""
    cards = study.run.game.cards
    for topic in study.topics:
        if not (added := findings.added_ids(study, topic)):
            continue
        key, measure = topic.keys[0].name, topic.measures[0]
        rows = cards.by_id(str(topic.keys[0].table))
        series = _series(study, topic, measure)
        families = {rows[number].family for number in added}
        peers = [n for n, row in rows.items() if row.family in families and n not in added]
        new, printed = (pd.DataFrame({key: ids}) for ids in (added, peers))
        blocks = [_table(study, topic, measure, only(series, topic.keys, new))]
        if len(known := series[0].frame.merge(printed).dropna(subset="estimate")):
            low, middle, high = (
                words.amount(v, measure.unit) for v in known["estimate"].quantile([0, 0.5, 1])
            )
            text = f"Their {len(known)} printed peers run from {low} to {high}; median {middle}."
            together = _table(
                study, topic, measure, only(series, topic.keys, pd.concat([new, printed]))
            )
            blocks += [
                Markup("<p>{}</p>").format(text),
                folded("Ranked among their peers", together),
            ]
        yield Section(f"new-{topic.name}", f"New: {topic.title.lower()}", blocks)
