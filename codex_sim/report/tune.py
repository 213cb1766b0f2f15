"""The report of `tune`: the proposed change, and how it fared on fresh deals."""

from collections.abc import Iterator
from dataclasses import replace

from markupsafe import Markup

from codex_sim.analysis.frames import rows_where
from codex_sim.analysis.topics import OVERALL
from codex_sim.analysis.verdicts import FEWEST_GAMES
from codex_sim.report import study as common
from codex_sim.report import words
from codex_sim.report.intervals import Series, ends_first
from codex_sim.report.page import Finding, Page, Section, assignments
from codex_sim.studies.tune import RULE_FILE, SIDES, Tuning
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
        [words.amount(miss, unit, width=miss / 100), ", ".join(assignments(change)) or "the base"]
        for change, miss in study.trials[:_TRIALS_SHOWN]
    )
    note = (
        "Fewer changes are preferred. The best of many trials flatters itself, so trust the above."
    )
    sections.append(
        Section("trials", "The best trials", [common.table(["Miss", "Change"], trials)], note)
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
    )


def _miss_name(study: Tuning) -> str:
    return "Spread" if study.aim.target is None else "Distance from the target"


def _headline(study: Tuning) -> str:
    before, after, _ = rows_where(study.frame, metric="miss").itertuples()
    if study.is_confirmed:
        count, cut = len(study.pick), 1 - after.estimate / before.estimate
        changes = "One change cuts" if count == 1 else f"{count} changes cut"
        return f"{changes} the {_miss_name(study).lower()} by {cut:.0%} on fresh deals."
    if before.n < FEWEST_GAMES:
        return "There are too few games to say."
    why = "The best trial was not shown to be better on fresh deals." * bool(study.pick)
    return f"No change was shown to beat the base. {why}".strip()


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
    if study.written:
        flags = (f"--{'rules' if p.name == RULE_FILE else 'cards'} {p}" for p in study.written)
        yield Finding("To play it", " ".join(flags))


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
