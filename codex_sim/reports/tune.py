"""The report of `tune`: the proposed change, and how it fared on fresh deals."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd
from markupsafe import Markup

from codex_sim.analysis.contests import OVERALL, overall_topic
from codex_sim.analysis.frames import rows_where
from codex_sim.analysis.topics import fair_value
from codex_sim.analysis.verdicts import (
    BORDERLINE,
    FEWEST_GAMES,
    HIGHER,
    LEVELLED,
    NOT_JUDGED,
    STRONG,
    UNSETTLED,
    WEAK,
)
from codex_sim.commands import quoted
from codex_sim.reports import again, words
from codex_sim.reports import study as common
from codex_sim.reports.changes import change_in_words, changed_fields, on_the_change, the_change
from codex_sim.reports.glances import Glance, strips
from codex_sim.reports.intervals import Series, ends_first
from codex_sim.reports.labels import label_for, name_of
from codex_sim.reports.page import Finding, Page, Section, Step, game_command
from codex_sim.studies.tune import BASE, MISS, RULE_FILE, SIDES, TUNED, Hearing, Tuning
from codex_sim.tables.loading import load

_TRIALS_SHOWN = 10
_MORE = 4  # times the games, which halves every interval


def tune_page(study: Tuning) -> Page:
    unit, tuned = study.aim.measure.unit, load(study.game, study.pick)
    sections = [*_aim(study), Section(OVERALL.name, OVERALL.title, [_means(study)])]
    if study.pick:
        fields = common.table(["", "Base", "Tuned"], changed_fields(study.game, tuned))
        title = "The change" if study.is_confirmed else "The best trial, which is not confirmed"
        sections.insert(0, Section("change", title, [fields]))
    trials = (
        [
            words.amount(miss, unit, width=miss / 100),
            change_in_words(study.game, load(study.game, change), 16) or "the base",
        ]
        for change, miss in study.trials[:_TRIALS_SHOWN]
    )
    note = (
        "Fewer changes are preferred. The best of many trials flatters itself, so trust the above."
    )
    sections.append(
        Section(
            "trials", "The best trials", [common.table([_miss_name(study), "Change"], trials)], note
        )
    )
    return common.study_page(
        study,
        title=f"Tuning {study.game.spec.title} for {study.aim}",
        headline=_headline(study),
        basis=_basis(study),
        findings=list(_findings(study)),
        glances=strips(study.game, list(_glances(study)))
        if study.aim.topic.keys and study.aim.target is None and unit == "share"
        else [],
        sections=sections,
        facts=[("Below", "the settings of the base, and the seed of the fresh deals")],
        steps=list(_steps(study)),
    )


def _glances(study: Tuning) -> Iterator[Glance]:
    topic, band = study.aim.topic, (-study.threshold, study.threshold)
    for side in SIDES if study.is_confirmed else [BASE]:
        for players, rows in _aimed_at(study, side).groupby("players"):
            title = f"{topic.title} {'as they are' if side == BASE else 'after the change'}"
            fair = fair_value(topic, int(str(players)), rows)
            yield Glance(
                common.for_players(study, title, players), topic.name, topic.keys, rows, fair, band
            )


def _basis(study: Tuning) -> str:
    text = (
        f"{len(study.trials):,} trials of {study.trial_games:,} games. Then the base and the best "
        f"trial met the same fresh {common.played(study)}."
    )
    if study.decider is not study.searcher:
        text += (
            f" The stronger bot {study.decider.bot} played {study.decider.first_run.games:,} of "
            "them too. It decides, and the figures are its own unless they name another bot."
        )
    return text


def _steps(study: Tuning) -> Iterator[Step]:
    verdict, decider = study.decider.gain.verdict, study.decider
    if study.is_confirmed:
        tuned, folder = load(study.game, study.pick), study.folder and study.folder / TUNED
        counts, players = study.player_counts, []
        if counts != [study.game.spec.players[0]]:
            players = ["--players", ",".join(map(str, counts))]
        check = game_command("balance", tuned, folder, *players)
        yield Step("Check the whole of the tuned game:", check)
        yield Step("Play it:", game_command("play", tuned, folder))
    elif verdict == NOT_JUDGED:
        yield Step("Keep the game as it is, until a bot that can judge it has played.")
    else:
        yield Step("Keep the game as it is, or try again with other free fields.")
    bots = [doubt.better_bot for doubt in decider.doubts]
    if decider is not study.searcher and not study.is_confirmed and verdict != NOT_JUDGED:
        bots.append(decider.bot)
    for bot in filter(None, dict.fromkeys(bots)):
        text = f"Let {bot} do the search"
        yield again.with_bot(study, text, bot, study.trial_games, len(study.trials))
    is_open = (_standing(study)["verdict"] == UNSETTLED).any()
    if verdict != HIGHER and (is_open or (study.pick and verdict == UNSETTLED)):
        text = "To settle what is still open, play more games"
        yield again.with_games(study, text, _MORE * study.trial_games)


def _aimed_at(study: Tuning, side: str) -> pd.DataFrame:
    aim = study.aim
    return rows_where(study.frame, topic=aim.topic.name, metric=aim.measure.metric, side=side)


def _standing(study: Tuning) -> pd.DataFrame:
    """The aim's rows in the game that we recommend."""
    return _aimed_at(study, TUNED if study.is_confirmed else BASE)


def _name(study: Tuning, row: Any) -> str:
    return common.for_players(study, name_of(study.game, study.aim.topic.keys, row), row.players)


def _is_met(study: Tuning) -> str:
    rows, unit = _standing(study), study.aim.measure.unit
    if (rows["verdict"] == LEVELLED).all():
        return "The aim is met."
    if rows["verdict"].isin([LEVELLED, BORDERLINE]).all():
        return "The aim is on the edge of being met."
    unfair = list(rows[rows["verdict"].isin([STRONG, WEAK])].itertuples())
    if not unfair:
        return "These games cannot tell whether the aim is met."
    if study.aim.target is not None:
        values = [common.for_players(study, words.estimate(r, unit), r.players) for r in unfair]
        return f"The aim is not met: it comes to {'; '.join(values)}."
    names = [_name(study, row) for row in unfair]
    return (
        f"The aim is not met: still unfair {'is' if len(names) == 1 else 'are'} "
        f"{words.listed(names, 6)}."
    )


def _harm(study: Tuning) -> Iterator[Finding]:
    keys, unit = study.aim.topic.keys, study.aim.measure.unit
    pairs = zip(*(_aimed_at(study, side).itertuples() for side in SIDES), strict=True)
    worse = [(old, new) for old, new in pairs if new.harmed]
    named = [
        f"{_name(study, new) if keys else f'the figure for {new.players} players'} goes from "
        f"{words.estimate(old, unit)} to {words.estimate(new, unit)}"
        for old, new in worse
    ]
    if named:
        labels = [label_for(study.game, keys, new) for _, new in worse if keys]
        text = words.sentence(words.listed(named, 9))
        yield Finding("It does some harm", text, "uneven", study.aim.topic.name, labels)
    elif keys and study.is_confirmed:
        things = study.aim.topic.title.lower()
        yield Finding(
            "No harm is shown",
            f"None of the {things} is shown to be further from fair than before.",
        )


def _miss_name(study: Tuning) -> str:
    return "Spread" if study.aim.target is None else "Distance from the target"


def _headline(study: Tuning) -> str:
    before, after, gain = rows_where(study.frame, metric=MISS).itertuples()
    unit, miss, bot = study.aim.measure.unit, _miss_name(study).lower(), study.decider.bot
    moves = f"the {miss} from {words.estimate(before, unit)} to {words.estimate(after, unit)}"
    if gain.verdict == NOT_JUDGED:
        return f"The best trial is {NOT_JUDGED}. {gain.why}"
    if gain.n < FEWEST_GAMES:
        return "There are too few games to say."
    if study.is_confirmed:
        change = the_change(study.game, load(study.game, study.pick))
        answer = f"{change} cuts {moves} on fresh deals, for {bot}."
    elif gain.verdict == HIGHER:
        answer = f"Do not make the best trial's change: for {bot}, it raises {moves}."
    elif study.pick:
        answer = f"No change is confirmed: for {bot}, the best trial did not surely beat the base."
    else:
        answer = "No change was shown to beat the base."
    return f"{answer.removesuffix('.')}; {words.lower(_is_met(study))}"


def _misses(study: Tuning, hearing: Hearing) -> str:
    unit = study.aim.measure.unit
    before, after, gain = rows_where(hearing.frame, metric=MISS).itertuples()
    text = f"{words.about(before, unit)} for the base"
    if study.pick:
        text += f", and {words.about(after, unit)} for the best trial"
        text += f": {words.about(gain, unit, signed=True)}"
    return f"{text}."


def _findings(study: Tuning) -> Iterator[Finding]:
    if study.is_confirmed:
        yield on_the_change(
            study.game, load(study.game, study.pick), "The change to make", "change"
        )
    text = _misses(study, study.decider)
    if study.aim.target is None:
        text += f" It is the standard deviation of “{study.aim.measure.title}”."
    yield Finding(_miss_name(study), text)
    if study.pick and study.decider.gain.verdict != NOT_JUDGED:
        yield from _harm(study)
    if study.decider is not study.searcher:
        subject = f"{_miss_name(study)} for the weaker bot {study.searcher.bot}"
        yield Finding(subject, _misses(study, study.searcher))
    if doubts := list(dict.fromkeys(map(str, study.decider.doubts))):
        yield Finding(NOT_JUDGED.capitalize(), " ".join(doubts), "open")
    if study.written:
        flags = (
            f"--{'rules' if p.name == RULE_FILE else 'cards'} {quoted(p)}" for p in study.written
        )
        yield Finding("The change is written to files", " ".join(flags))
    if study.outdated:
        names = words.listed([str(path) for path in study.outdated], 4)
        text = f"Do not use {names}: these games do not confirm that change."
        yield Finding("An earlier answer", text, "uneven")


def _aim(study: Tuning) -> Iterator[Section]:
    topic, measure = study.aim.topic, study.aim.measure
    if not topic.keys:
        return
    blocks: list[Markup] = []
    for each in common.by_players(rows_where(study.frame, topic=topic.name, metric=measure.metric)):
        fair = Series(
            "", each.frame, measure.fair_value(each.frame["players"].iloc[0]), study.threshold
        )
        series = [
            replace(fair, title=s.title(), frame=rows_where(each.frame, side=s)) for s in SIDES
        ]
        blocks += ends_first(
            study.game, topic.keys, series, measure.unit, f"{measure.title}, {each.title}"
        )
    yield Section(topic.name, topic.title, blocks, topic.note)


def _means(study: Tuning) -> Markup:
    rows = []
    for measure in overall_topic(study.game).measures:
        found = rows_where(study.frame, topic=OVERALL.name, metric=measure.metric)
        for players, sides in found.groupby("players"):
            cells = (common.cell(row, measure.unit) for row in sides.itertuples())
            rows.append([common.for_players(study, measure.title, players), *cells])
    return common.table(["", "Base", "Tuned"], rows)
