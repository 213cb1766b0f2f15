"""The balance report: the answer first, then a section for each topic."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from markupsafe import Markup

from codex_sim.analysis.contests import SEATS, can_be_lost, seats_topic
from codex_sim.analysis.topics import LENGTH, fair_value, families_in, what_matters
from codex_sim.analysis.verdicts import THRESHOLD, Outcome, games_needed
from codex_sim.engine.bots import MASTER
from codex_sim.engine.kernels import LUCK
from codex_sim.engine.topics import Measure, Topic
from codex_sim.errors import InputError
from codex_sim.reports import charts, choices, findings, words
from codex_sim.reports.all_cards import Kind, all_cards_section
from codex_sim.reports.character import character_findings, character_section
from codex_sim.reports.glances import Glance, strips
from codex_sim.reports.headline import headline
from codex_sim.reports.intervals import Series, ends_first, interval_table, only
from codex_sim.reports.page import (
    Finding,
    Page,
    Section,
    Step,
    facts_of,
    folded,
    game_command,
    legend_of,
    notices_of,
    render,
    strength_of,
    training_step,
)
from codex_sim.reports.study import cell
from codex_sim.studies.balance import Balance, Level
from codex_sim.studies.choices.prices import column_named
from codex_sim.studies.history import Since
from codex_sim.studies.price import is_priced
from codex_sim.studies.runner import RETRAINED
from codex_sim.studies.trust import Doubt, doubts_of_rows
from codex_sim.tables.loading import unchanged

_FEW = 0.01  # a share of games too small to draw a spread from
_HOW_TO_READ_BANDS = (
    "The line is the mean. The dark band holds the middle half of the games, and the light one "
    f"the middle 80%. A chart stops where under {_FEW:.0%} of the games are left."
)


def balance_page(study: Balance) -> Page:
    run = study.run
    counts = words.listed([str(level.run.players) for level in study.levels])
    fewest, most = (end(each.games for each in study.runs) for end in (min, max))
    games = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
    who = "one player" if counts == "1" else f"{counts} players"
    basis = f"{games} games for {who}, played by {words.bots(run.plan.labels)}"
    if study.weaker:
        weaker = words.listed([level.run.bots[0] for level in study.ladder(run.players)])
        basis += f", and {'as many by' if fewest == most else 'by'} the weaker {weaker}"
    notices = notices_of(study.runs)
    if study.unplayed:
        missing = words.listed([folder.name for folder in study.unplayed], len(study.unplayed))
        notices.append(f"This study is unfinished: it lacks the games of {missing}.")
    sections = [*_new_cards(study), *_all_cards(study), *(_section(study, t) for t in study.topics)]
    found = [] if study.doubt else findings.findings(study)
    legend = legend_of(study.threshold)
    if chosen := study.choices:
        found = [*choices.findings(study.game, chosen), *found]
        sections[:0] = [choices.section(study.game, chosen), *choices.strategy_sections(chosen)]
        legend += choices.legend_of(chosen)
        basis += f"; and {chosen.note['games']:,} more with cards barred or forced"
    if study.since:
        found.insert(0, _since_the_last(study.since))
    if not study.levels[0].doubt and study.character:
        found += character_findings(study.character, run.players)
        sections.append(character_section({f"{run.players} players": study.character}))
    return Page(
        title=_question(study),
        headline=headline(study),
        basis=f"{basis}. {words.ON_INTERVALS}",
        strength=strength_of(study.runs),
        findings=found,
        glances=[]
        if study.doubt
        else strips(run.game, list(_glances(study)), seats_topic(run.game).judged_unit),
        sections=sections,
        steps=list(_steps(study)),
        legend=legend,
        facts=[*facts_of(study.runs), ("A difference that matters", words.points(study.threshold))],
        command=_command(study),
        notices=notices,
    )


def _since_the_last(since: Since) -> Finding:
    parts = {"Gone": since.gone, "New": since.new, "Still there": since.left}
    said = [f"{title}: {'; '.join(those)}." for title, those in parts.items() if those]
    edits = words.sentence(words.listed(since.edits, 4)) if since.edits else ""
    text = " ".join([edits, *(said or ["There was no problem then, and there is none now."])])
    return Finding("Since the last balance", text.strip(), "uneven" if since.new else "")


def _question(study: Balance) -> str:
    title = study.game.spec.title
    if not study.is_together:
        return f"Is {title} balanced?"
    return f"How hard is {title}?" if can_be_lost(study.game) else f"How is {title} scored?"


def _glances(study: Balance) -> Iterator[Glance]:
    for found in study.findings:
        topic, title = found.topic, found.topic.title
        if not study.is_of_families(topic):
            title += f", {found.players} players" if len(study.levels) > 1 else ""
            matters = what_matters(topic, found.fair, study.threshold)
            yield Glance(title, topic.name, topic.keys, found.rows, found.fair, (-matters, matters))


def _all_cards(study: Balance) -> Iterator[Section]:
    topics = list(filter(findings.table_of, study.topics))
    kinds = [_kind(study, topic, level) for topic in topics for level in study.levels]
    meanings = [
        f"for {topic.title.lower()}, the {words.lower(findings.judged_title(topic))}"
        for topic in filter(study.can_judge, topics)
    ]
    note = f"“Wins” is, {'; '.join(meanings)}. " if meanings else ""
    if kinds and (meanings or not study.choices):  # else it would say "no verdict" of judged cards
        note += "Choose one kind to see all its columns. Click a heading to sort."
        yield all_cards_section(study.game, kinds, "Wins", "share", note)


def _kind(study: Balance, topic: Topic, level: Level) -> Kind:
    players, frame, judged = level.run.players, level.estimates[topic.name], None
    for found in study.findings:
        if (found.topic, found.players) == (topic, players):
            judged = Series("", found.rows, found.fair, study.threshold)
    more: dict[int, dict[str, tuple[float, Markup]]] = {}
    for measure in topic.measures:
        if judged and measure.metric in (topic.judged, topic.compared):
            continue
        for row in frame[frame["metric"] == measure.metric].dropna(subset="estimate").itertuples():
            shown = cell(row, measure.unit, measure.peers is not None)
            columns = more.setdefault(getattr(row, topic.keys[0].name), {})
            columns[words.title_of(measure)] = round(row.estimate, 6), shown
    for title, rows in _other_looks(study, topic, players) if judged else ():
        for row in rows.dropna(subset="estimate").itertuples():
            columns = more.setdefault(getattr(row, topic.keys[0].name), {})
            columns[title] = round(row.estimate, 6), cell(row, "share", not topic.judged)
    return Kind(topic, players, judged, more)


def _other_looks(study: Balance, topic: Topic, players: int) -> Iterator[tuple[str, pd.DataFrame]]:
    """The judged figure of each card's family, and of the card in the weaker bots' games."""
    if families := study.families_of(topic):
        key, pooled = topic.keys[0], study.verdicts(families.name)
        members = pd.Series(families_in(study.game, str(key.table)), name="family")
        members = members.rename_axis(key.name).reset_index()
        yield (
            "Its family wins",
            members.merge(pooled[pooled["players"] == players].astype({"family": str})),
        )
    for level in study.ladder(players):
        yield f"Wins with {level.run.bots[0]}", level.judged(topic, study.threshold)


def _command(study: Balance, games: int | None = None) -> str:
    run = study.run
    flags: list[object] = ["--games", games or run.planned, "--seed", run.seed]
    flags += ["--players", ",".join(str(level.run.players) for level in study.levels)]
    labels = [label.removesuffix(RETRAINED) for label in run.bots]
    is_default = set(labels) == {MASTER.name}
    is_trained_here = is_default and not run.game.spec.learning.weights
    # With no bot named, the weaker ones play too, and a folder goes on with its own.
    if not (is_trained_here or (study.weaker and (is_default or games))):
        flags += ["--bots", ",".join(labels if len(set(labels)) > 1 else labels[:1])]
    if labels != run.bots:
        flags.append("--retrain")
    if recorded := set(run.plan.details) - {LUCK, *run.game.spec.output.balance_records}:
        flags += ["--record", ",".join(sorted(recorded))]
    if study.threshold != THRESHOLD:
        flags += ["--threshold", study.threshold]
    if games and run.folder:
        flags += ["--out", run.folder]
    return game_command("balance", run.game, run.folder, *flags)


def _steps(study: Balance) -> Iterator[Step]:
    game, folder, found = study.run.game, study.run.folder, study.findings
    doubt = next(_doubts(study), None)
    if training := doubt and training_step(game, folder, doubt):
        yield training
    if doubt and (doubt.better_bot or not training):
        counts = ",".join(str(level.run.players) for level in study.levels)
        flags = ["--players", counts, "--bots", doubt.better_bot]
        command = game_command("balance", game, folder, *flags) if doubt.better_bot else ""
        yield Step(
            doubt.remedy if study.doubt else f"For what is not judged: {doubt.remedy}", command
        )
    if study.doubt:
        return
    uneven = [each.topic for each in found if each.outcome == Outcome.UNEVEN]
    is_priceable = not study.choices and any(is_priced(game, t) for t in game.spec.output.topics)
    unfair_choices = list(_on_unfair_choices(study))
    yield from unfair_choices
    if game.spec.rules.model_fields and any(topic.name == SEATS.name for topic in uneven):
        text = "To level the seats, list the rules, and try the values of one with sweep:"
        yield Step(text, game_command("rules", unchanged(game), folder))
    has_new_cards = any(game.cards.added.values())
    if is_priceable and (has_new_cards or any(t.name != SEATS.name for t in uneven)):
        yield Step("Find the points that make each card fair:", game_command("price", game, folder))
    needed = [games_needed(each.rows, study.run.games, study.threshold) or 0 for each in found]
    if any(needed):
        yield Step("For a verdict on everything, play more games:", _command(study, max(needed)))
    elif study.is_together:
        if game.spec.rules.model_fields:
            text = "To make it harder or easier, list the rules, and try one with sweep:"
            yield Step(text, game_command("rules", unchanged(game), folder))
        yield Step("Try the game yourself:", game_command("play", game, folder))
    elif not found:
        yield Step(
            "Nothing was judged. Let one bot take every seat:",
            game_command("balance", game, folder),
        )
    elif not uneven and not doubt and not unfair_choices:
        yield Step(
            "Nothing that was examined calls for a change. Try the game yourself:",
            game_command("play", game, folder),
        )
    elif uneven and not is_priceable and not game.spec.rules.model_fields:
        yield Step("Change what is uneven in the game's code or cards, and repeat this command.")


def _on_unfair_choices(study: Balance) -> Iterator[Step]:
    if not study.choices or study.choices.unfair.empty:
        return
    try:
        column = column_named(study.game, None)
    except InputError:
        yield Step("Change these cards, or let price --column NAME find a fair number for them.")
        return
    flags = ["--players", study.run.players] * (study.run.players != study.game.usual_players)
    command = game_command("price", study.game, study.folder, "--column", column, *flags)
    yield Step(f"Find the {words.plain(column)} that would make each card fair:", command)


def _doubts(study: Balance) -> Iterator[Doubt]:
    for level in study.levels:
        if level.doubt:
            yield level.doubt
        for topic in filter(study.can_judge, study.topics):
            frame = level.estimates[topic.name]
            yield from doubts_of_rows(level.run.plan, topic.keys, frame).dropna()


def _section(study: Balance, topic: Topic) -> Section:
    if topic.name == LENGTH.name and not any(
        each.estimates[topic.name]["rounds"].any() for each in study.levels
    ):
        return Section(topic.name, topic.title, [], "The rules count no rounds.")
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
    if findings.table_of(topic) or study.is_of_families(topic):  # "All cards" has them at a glance
        blocks = [folded(title, _table(study, topic, first, series))]
    else:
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
    return (
        f"{words.counted(level.run.players, 'player')}, {bots}" if len(study.levels) > 1 else bots
    )


def _shown_levels(study: Balance) -> list[Level]:
    """Player counts side by side; or, with one count, the levels of skill."""
    return study.levels if len(study.levels) > 1 else [*study.levels, *study.weaker[::-1]]


def _series(study: Balance, topic: Topic, measure: Measure) -> list[Series]:
    series = []
    for index, level in enumerate(_shown_levels(study)):
        frame, players = level.estimates[topic.name], level.run.players
        frame, band = frame[frame["metric"] == measure.metric], 0.0
        fair = measure.fair_value(players) if not topic.against_mean else None
        if measure.metric in (topic.judged, topic.compared) and study.can_judge(topic):
            own = (f.rows for f in study.findings if (f.topic, f.players) == (topic, players))
            frame = next(own, None) if index < len(study.levels) else None
            frame = level.judged(topic, study.threshold) if frame is None else frame
            fair = fair_value(topic, players, frame)
            band = what_matters(topic, fair, study.threshold)
        if len(frame) or not study.game.spec.contest:
            series.append(Series(_level_title(study, level), frame, fair, band))
    return series


def _means(study: Balance, topic: Topic) -> Markup:
    levels = _shown_levels(study)
    found = [
        {row.metric: row for row in level.estimates[topic.name].itertuples()} for level in levels
    ]
    rows = [
        [words.title_of(m), *(_mean(means.get(m.metric), m.unit) for means in found)]
        for m in topic.measures
    ]
    return render(
        "rows.html", heads=["", *(_level_title(study, each) for each in levels)], rows=rows
    )


def _mean(row: Any, unit: str) -> str:
    return "–" if row is None else words.about(row, unit)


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
