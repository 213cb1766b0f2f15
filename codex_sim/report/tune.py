"""The report of `tune`: the proposed change, and how it fared on fresh deals."""

import math
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd
from markupsafe import Markup

from codex_sim.analysis.frames import rows_where
from codex_sim.analysis.topics import OVERALL
from codex_sim.analysis.verdicts import FEWEST_GAMES, LEVELLED, STRONG, WEAK, judge
from codex_sim.commands import quoted
from codex_sim.report import study as common
from codex_sim.report import words
from codex_sim.report.intervals import Series, ends_first, label_for, name_of
from codex_sim.report.page import Finding, Page, Section, Step, game_command
from codex_sim.studies.tune import BASE, RULE_FILE, SIDES, TUNED, Tuning
from codex_sim.tables.loading import load

_TRIALS_SHOWN = 10


def tune_page(study: Tuning) -> Page:
    unit, tuned = study.aim.measure.unit, load(study.game, study.pick)
    sections = [*_aim(study), Section(OVERALL.name, OVERALL.title, [_means(study)])]
    if study.pick:
        fields = common.table(["", "Base", "Tuned"], common.changed_fields(study.game, tuned))
        title = "The change" if study.is_confirmed else "The best trial, which is not confirmed"
        sections.insert(0, Section("change", title, [fields]))
    trials = (
        [
            words.amount(miss, unit, width=miss / 100),
            common.change_in_words(study.game, load(study.game, change), 16) or "the base",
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
        f"Tuning {study.game.spec.title} for {study.aim}",
        _headline(study),
        f"{len(study.trials):,} trials of {study.trial_games:,} games. Then the base and the best "
        f"trial met the same fresh {common.played(study)}.",
        _findings(study),
        sections,
        [("Below", "the settings of the base, and the seed of the fresh deals")],
        _steps(study),
    )


def _steps(study: Tuning) -> Iterator[Step]:
    if study.is_confirmed:
        tuned, folder = load(study.game, study.pick), study.folder and study.folder / TUNED
        yield Step("Check the whole of the tuned game:", game_command("balance", tuned, folder))
        yield Step("Or play it:", game_command("play", tuned, folder))
    else:
        yield Step("Keep the game as it is, or try again with other free fields or more --games.")


def _aimed_at(study: Tuning, side: str) -> pd.DataFrame:
    """The aim's rows on one side, with their verdicts and their distance from the aim."""
    aim = study.aim
    rows = rows_where(study.frame, topic=aim.topic.name, metric=aim.measure.metric, side=side)
    fair = rows["players"].map(aim.measure.fair_value) if aim.target is None else aim.target
    is_share = aim.measure.unit == "share"
    threshold = study.threshold * (1 if is_share else max(abs(aim.target or 0), 1))
    return (
        judge(rows, fair, threshold)
        .assign(off=(rows["estimate"] - fair).abs())
        .reset_index(drop=True)
    )


def _is_met(study: Tuning) -> str:
    rows = _aimed_at(study, TUNED if study.is_confirmed else BASE)
    if (rows["verdict"] == LEVELLED).all():
        return "The aim is met."
    unfair = rows[rows["verdict"].isin([STRONG, WEAK])]
    if unfair.empty:
        return "These games cannot tell whether the aim is met."
    if study.aim.target is not None:
        return (
            f"The aim is not met: it comes to "
            f"{words.estimate(unfair.iloc[0], study.aim.measure.unit)}."
        )
    names = [name_of(study.game, study.aim.topic.keys, row) for row in unfair.itertuples()]
    return (
        f"The aim is not met: still unfair {'is' if len(names) == 1 else 'are'} "
        f"{words.listed(names, 6)}."
    )


def _harm(study: Tuning) -> Iterator[Finding]:
    """Those that the change takes further from the aim, by more than chance would."""
    keys, unit = study.aim.topic.keys, study.aim.measure.unit
    pairs = zip(*(_aimed_at(study, side).itertuples() for side in SIDES), strict=True)
    worse = [
        (a, b) for a, b in pairs if b.off - a.off > math.hypot(a.high - a.low, b.high - b.low) / 2
    ]
    labels = [label_for(study.game, keys, new) for _, new in worse]
    named = [
        f"{label.name} goes from {words.estimate(old, unit)} to {words.estimate(new, unit)}"
        for label, (old, new) in zip(labels, worse, strict=True)
    ]
    if named:
        yield Finding(
            "Harm", words.sentence(words.listed(named, 9)), "uneven", study.aim.topic.name, labels
        )
    elif keys:
        yield Finding("Harm", "None is shown to be further from fair than before.")


def _miss_name(study: Tuning) -> str:
    return "Spread" if study.aim.target is None else "Distance from the target"


def _headline(study: Tuning) -> str:
    before, after, _ = rows_where(study.frame, metric="miss").itertuples()
    if study.is_confirmed:
        count, cut = len(study.pick), 1 - after.estimate / before.estimate
        changes = "One change cuts" if count == 1 else f"{count} changes cut"
        return (
            f"{changes} the {_miss_name(study).lower()} by {cut:.0%} on fresh "
            f"deals. {_is_met(study)}"
        )
    if before.n < FEWEST_GAMES:
        return "There are too few games to say."
    why = "The best trial was not shown to be better on fresh deals." * bool(study.pick)
    return " ".join(filter(None, ["No change was shown to beat the base.", why, _is_met(study)]))


def _findings(study: Tuning) -> Iterator[Finding]:
    measure = study.aim.measure
    before, after, gain = rows_where(study.frame, metric="miss").itertuples()
    if study.is_confirmed:
        tuned = load(study.game, study.pick)
        yield Finding(
            "Change", f"{common.change_in_words(study.game, tuned, 16)}.", "level", "change"
        )
    text = f"{words.with_interval(before, measure.unit)} for the base"
    if study.pick:
        text += f", and {words.with_interval(after, measure.unit)} for the best trial"
        text += f": {words.with_interval(gain, measure.unit, signed=True)}"
    if study.aim.target is None:
        text += f". It is the standard deviation of “{measure.title}”"
    yield Finding(_miss_name(study), f"{text}.")
    if study.is_confirmed:
        yield from _harm(study)
    if study.second_opinion:
        bot, gain = study.second_opinion
        verdict = (
            "agrees" if gain.high < 0 else "disagrees" if gain.low > 0 else "does not confirm it"
        )
        size = words.with_interval(gain, measure.unit, signed=True)
        text = f"The stronger bot {bot} {verdict}: for it, the change comes to {size}."
        yield Finding("With more skill", text, "level" if gain.high < 0 else "uneven")
    if study.written:
        flags = (
            f"--{'rules' if p.name == RULE_FILE else 'cards'} {quoted(p)}" for p in study.written
        )
        yield Finding("As files", " ".join(flags))


def _aim(study: Tuning) -> Iterator[Section]:
    topic, measure = study.aim.topic, study.aim.measure
    if not topic.keys:
        return
    blocks: list[Markup] = []
    for each in common.by_players(rows_where(study.frame, topic=topic.name, metric=measure.metric)):
        fair = Series("", each.frame, measure.fair_value(each.frame["players"].iloc[0]))
        series = [
            replace(fair, title=s.title(), frame=rows_where(each.frame, side=s)) for s in SIDES
        ]
        blocks += ends_first(
            study.game, topic.keys, series, measure.unit, f"{measure.title}, {each.title}"
        )
    yield Section(topic.name, topic.title, blocks, topic.note)


def _means(study: Tuning) -> Markup:
    rows = []
    for measure in OVERALL.measures:
        found = rows_where(study.frame, topic=OVERALL.name, metric=measure.metric)
        for players, sides in found.groupby("players"):
            cells = (common.cell(row, measure.unit) for row in sides.itertuples())
            rows.append([common.for_players(study, measure.title, players), *cells])
    return common.table(["", "Base", "Tuned"], rows)
