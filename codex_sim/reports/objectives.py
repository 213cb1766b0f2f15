"""The report of `objectives`: a tier list of pictured cards, and the evidence under it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import pandas as pd
from markupsafe import Markup

from codex_sim.analysis import verdicts
from codex_sim.analysis.forced import EFFECT, KEEP, POINTS, forced_topics
from codex_sim.analysis.frames import rows_where
from codex_sim.engine.topics import Key, Topic
from codex_sim.reports import study as common
from codex_sim.reports import words
from codex_sim.reports.glances import Glance, strips
from codex_sim.reports.intervals import Series, interval_table
from codex_sim.reports.labels import Label, label_for, label_of
from codex_sim.reports.matrix import matrix
from codex_sim.reports.page import (
    Finding,
    Page,
    Section,
    Step,
    folded,
    game_command,
    legend_of,
    render,
)
from codex_sim.studies.objectives import TIER_STEPS, TIERS, Objectives, tier_by_estimate

_NO_TIER = "?"
_MARKS = {
    verdicts.HOLDS: "✓ holds",
    verdicts.DEPENDS: "✗ depends on skill",
    verdicts.UNCONFIRMED: "unconfirmed",
}
_FULL_TINT = 5  # thresholds
_MOST_DRAWN = 4  # objectives in one finding
_RARE = 0.005  # a share of games too small to list


def objectives_page(study: Objectives) -> Page:
    if not study.topic.forcing:
        return _shared_page(study)
    forced, _points_topic, keep, *synergies = forced_topics(study.topic)
    sections = [
        Section(
            "tiers",
            "Tier list",
            _for_each(study, lambda frame: _tier_list(study, frame)),
            "How much more often a player wins who must keep this objective than one who must "
            "keep an average one, on the same deal. A card whose interval crosses the edge of "
            "its tier may belong in the next, and one that has too few games may belong anywhere.",
        ),
        Section(forced.name, "When forced on a player", _measures(study, forced)),
        Section(
            keep.name,
            "Which of the two should I keep?",
            _for_each(study, lambda frame: _matrix(study, frame, keep)),
            "Percentage points of win rate for keeping the row's objective and not the column's, "
            "over all hands. Bold leads are large enough to matter, and allow for their number.",
        ),
        Section(POINTS, "What it scores", _for_each(study, lambda frame: _points(study, frame))),
        *(
            Section(
                topic.name,
                f"With each {topic.title}",
                _for_each(study, lambda f, t=topic: _matrix(study, f, t)),
                f"Percentage points by which the row's objective does better with this "
                f"{topic.title} than it usually does.",
            )
            for topic in synergies
        ),
        Section(
            "free",
            "When players choose",
            _measures(study, study.topic),
            study.topic.note,
        ),
    ]
    main = [frame for _, frame in _experiments(study) if frame["bots"].iloc[0] != study.confirm]
    bots = list(pd.concat(main)["bots"].unique())
    basis = f"{common.played(study, bots)} with each one forced."
    if rows_where(main[0], metric=EFFECT)["n"].nunique() > 1:
        basis += " Those that were hard to judge got the larger number."
    if study.confirm:
        deals = list(study.runs.values())[-1].games
        basis += f" {study.confirm} played {deals:,} deals to confirm."
    return common.study_page(
        study,
        title=f"Which objectives are strong in {study.game.spec.title}?",
        headline=_headline(study, max(main, key=lambda frame: frame["tier"].notna().any())),
        basis=basis,
        findings=[finding for frame in main for finding in _findings(study, frame, len(main) > 1)],
        glances=strips(study.game, [_glance(study, frame) for frame in main]),
        sections=sections,
        facts=[("A difference that matters", words.points(study.threshold))],
        steps=[
            Step(
                "Find the points that would make each one fair:",
                game_command("price", study.game, study.folder),
            ),
            *common.more_games(study, rows_where(main[0], metric=EFFECT)),
        ],
        legend=legend_of(study.threshold),
    )


def _glance(study: Objectives, frame: pd.DataFrame) -> Glance:
    title = f"Win rate against the average objective, {frame['players'].iloc[0]} players"
    rows, band = rows_where(frame, metric=EFFECT), (-study.threshold, study.threshold)
    return Glance(title, "tiers", study.topic.keys, rows, 0, band, "average")


def _shared_page(study: Objectives) -> Page:
    topic, measure = study.topic, study.topic.measures[0]
    rows = rows_where(next(_experiments(study))[1], metric=measure.metric)
    ranked = list(rows[rows["n"] >= verdicts.FEWEST_GAMES].sort_values("estimate").itertuples())
    ends = [f"{words.about(row, measure.unit)} for {row.name}" for row in ranked[:1] + ranked[-1:]]
    drawn = [label_for(study.game, topic.keys, row) for row in ranked[:1] + ranked[-1:]]
    spread = "There are too few games to say more."
    if ends:
        spread = f"{words.title_of(measure)} runs from {' to '.join(ends)}."
    return common.study_page(
        study,
        title=f"Which objectives decide most in {study.game.spec.title}?",
        headline="All players share the objectives, so none favours one of them.",
        basis=f"{common.played(study)}.",
        findings=[Finding("How much each decides", spread, anchor=topic.name, cards=drawn)],
        sections=[Section(topic.name, topic.title, _measures(study, topic), topic.note)],
        steps=[
            Step(
                "See what the game is like without each:",
                game_command("leave-out", study.game, study.folder, "--table", _key(study).table),
            )
        ],
    )


def _key(study: Objectives) -> Key:
    return study.topic.keys[0]


def _experiments(study: Objectives) -> Iterator[tuple[str, pd.DataFrame]]:
    for (players, bot), frame in study.frame.groupby(["players", "bots"], sort=False):
        yield f"{players} players, {bot}", frame


def _for_each(study: Objectives, draw: Callable[..., Markup]) -> list[Markup]:
    """The first experiment's picture, and the others' folded."""
    (title, first), *others = _experiments(study)
    blocks = [Markup("<h3>{}</h3>").format(title), draw(first)]
    return blocks + [folded(title, draw(frame)) for title, frame in others]


def _ranked(frame: pd.DataFrame) -> pd.DataFrame:
    effects = rows_where(frame, metric=EFFECT).sort_values("estimate", ascending=False)
    return effects.assign(tier=effects["tier"].fillna(_NO_TIER))


def _labels(study: Objectives, key: Key) -> dict[Any, Label]:
    return {n: label_of(study.game, [key], [n]) for n in study.game.cards.by_id(str(key.table))}


def _headline(study: Objectives, frame: pd.DataFrame) -> str:
    ranked = _ranked(frame)
    if (ranked["verdict"] == verdicts.NOT_JUDGED).all():
        return f"Not judged. {common.first_why(ranked)}"
    is_whole = (ranked["verdict"] != verdicts.NOT_JUDGED).all()
    ranked = ranked[ranked["verdict"] != verdicts.NOT_JUDGED]
    if (ranked["tier"] == _NO_TIER).all():
        return "There are too few games to say."
    if is_whole and (ranked["verdict"] == verdicts.LEVELLED).all():
        return f"They are level: each is within {words.points(study.threshold)} of the average."
    rows = list(ranked.itertuples())
    best, worst = (
        f"{row.name} at {words.about(row, 'share', signed=True)}" for row in (rows[0], rows[-1])
    )
    return f"Against the average objective, the win rate runs from {best} down to {worst}."


def _findings(study: Objectives, frame: pd.DataFrame, is_one_of_several: bool) -> Iterator[Finding]:
    ranked, where = _ranked(frame), ""
    if is_one_of_several:
        where = f", with {frame['players'].iloc[0]} players of {frame['bots'].iloc[0]}"
    texts = {
        verdicts.STRONG: "Whoever must keep one wins more often than with an average one",
        verdicts.WEAK: "Whoever must keep one wins less often than with an average one",
        verdicts.BORDERLINE: f"Right at {words.points(study.threshold)} from the average",
    }
    for verdict, text in texts.items():
        found = rows_where(ranked, verdict=verdict).sort_values(
            "estimate", key=abs, ascending=False
        )
        if rows := list(found.itertuples()):
            named = [f"{row.name} {words.about(row, 'share', signed=True)}" for row in rows]
            labels = [label_for(study.game, study.topic.keys, row) for row in rows[:_MOST_DRAWN]]
            yield Finding(
                f"{len(rows)} of {len(ranked)} {words.is_or_are(len(rows))} "
                f"{words.said(verdict)}{where}",
                f"{text}: {words.listed(named, _MOST_DRAWN)}.",
                words.tone_of(verdict),
                "tiers",
                [replace(label, caption=label.short) for label in labels],
            )
    if names := list(rows_where(ranked, verdict=verdicts.NOT_JUDGED)["name"]):
        text = f"{words.sentence(words.listed(names))} {common.first_why(ranked)}"
        yield Finding(
            f"{len(names)} of {len(ranked)} {words.is_or_are(len(names))} not judged{where}",
            text,
            "open",
        )
    if count := (ranked["verdict"] == verdicts.UNSETTLED).sum():
        subject = f"No verdict yet on {count} of {len(ranked)}{where}"
        yield Finding(subject, "There are too few games to say.", "open")
    if study.confirm:
        marks = {mark: list(rows_where(ranked, skill=mark)["name"]) for mark in _MARKS}
        text = f"{len(marks[verdicts.HOLDS])} of {len(ranked)} hold."
        if differing := marks[verdicts.DEPENDS]:
            text += f" These depend on skill: {words.listed(differing, 8)}."
        if unsettled := marks[verdicts.UNCONFIRMED]:
            text += f" Too few games to confirm {len(unsettled)}."
        yield Finding(f"With {study.confirm}{where}", text, anchor="tiers")


def _tier_list(study: Objectives, frame: pd.DataFrame) -> Markup:
    steps = [f"{100 * step * study.threshold:+.3g}".replace("-", "−") for step in TIER_STEPS]
    between = (f"{low} to {high}%" for high, low in pairwise(steps))
    meanings = [f"{steps[0]}% or more", *between, f"below {steps[-1]}%"]
    labels, ranked, tiers = _labels(study, _key(study)), _ranked(frame), []
    for tier, meaning in zip(TIERS, meanings, strict=True):
        families: dict[str, list[Any]] = {}
        for row in ranked[tier_by_estimate(ranked, study.threshold) == tier].itertuples():
            if row.verdict == verdicts.NOT_JUDGED:
                continue
            label, mark = labels[getattr(row, _key(study).name)], getattr(row, "skill", None)
            numbers = words.estimate_and_reach(row, "share", True)
            note = verdicts.UNSETTLED if row.tier == _NO_TIER else _MARKS.get(str(mark))
            families.setdefault(label.family, []).append((label, *numbers, note))
        if families:
            tiers.append((tier, meaning, families))
    return render("tiers.html", tiers=tiers)


def _measures(study: Objectives, topic: Topic) -> list[Markup]:
    blocks: list[Markup] = []
    for measure in topic.measures:
        is_lead, title = measure.is_lead, words.title_of(measure)
        series = []
        for name, frame in _experiments(study):
            rows = rows_where(frame, topic=topic.name, metric=measure.metric).drop(
                columns="skill", errors="ignore"
            )
            fair = measure.fair_value(frame["players"].iloc[0])
            band = study.threshold if measure.metric == EFFECT else 0
            series.append(Series(name, rows.fillna({"verdict": ""}), fair, band))
        unit = "share" if measure.metric == EFFECT else measure.unit
        drawn = interval_table(study.game, study.topic.keys, series, unit, title, is_lead)
        blocks.append(folded(title, drawn) if blocks else drawn)
    return blocks


def _matrix(study: Objectives, frame: pd.DataFrame, topic: Topic) -> Markup:
    key, across = topic.keys
    down, columns = _labels(study, key), _labels(study, across)
    if topic.name == KEEP:
        down = columns = {n: down[n] for n in _ranked(frame)[key.name]}
    rows = rows_where(frame, topic=topic.name)
    corner = "Keep this ↓, not that →" if topic.name == KEEP else ""
    return matrix(
        rows, (key.name, down), (across.name, columns), _FULL_TINT * study.threshold, corner
    )


def _points(study: Objectives, frame: pd.DataFrame) -> Markup:
    shares = rows_where(frame, topic=POINTS)
    shares = shares[shares["estimate"] >= _RARE]
    wide = shares.pivot(index=_key(study).name, columns="points", values="estimate")
    labels = _labels(study, _key(study))
    rows = [
        [labels[card].name, *("" if pd.isna(share) else f"{share:.0%}" for share in row)]
        for card, row in wide.iterrows()
    ]
    return common.table(["Share of games, by points", *map(str, wide.columns)], rows)
