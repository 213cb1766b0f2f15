"""A balance study's answer, in plain sentences with sizes and intervals."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from codex_sim.analysis.topics import SEATS, fair_value
from codex_sim.analysis.verdicts import (
    BORDERLINE,
    DEPENDS,
    FEWEST_GAMES,
    HOLDS,
    NOT_JUDGED,
    STRONG,
    UNSETTLED,
    WEAK,
    Outcome,
    games_needed,
    is_open,
)
from codex_sim.engine.topics import Topic
from codex_sim.reports import words
from codex_sim.reports.intervals import label_for, name_of
from codex_sim.reports.page import Finding
from codex_sim.reports.study import first_why
from codex_sim.studies.balance import Balance, Level, TopicFinding

_HEADLINES = {
    Outcome.UNEVEN: "Not in every respect: {} are uneven.",
    Outcome.LEVEL: "{} are level.",
    Outcome.MOSTLY_LEVEL: "{} are level, but for a few that have no verdict.",
    Outcome.BORDERLINE: "{} are borderline.",
    Outcome.UNSETTLED: "There are too few games to say for {}.",
    Outcome.NOT_JUDGED: "{} are not judged.",
}


def findings(study: Balance) -> list[Finding]:
    mixed = [] if study.can_judge(SEATS) else [_on_mixed_seats(level) for level in study.levels]
    judged = [_on_topic(study, found) for found in study.findings]
    return mixed + judged + [_on_length(study, level) for level in study.levels]


def on_new_cards(study: Balance) -> Iterator[Finding]:
    """An expansion's cards, those furthest from fair first."""
    game = study.run.game
    for topic in filter(study.can_judge, study.topics):
        if not (added := added_ids(study, topic)):
            continue
        frame = study.verdicts(topic.name)
        for players, rows in frame[frame[topic.keys[0].name].isin(added)].groupby("players"):
            count, gaps = int(str(players)), rows["estimate"] - fair_value(topic, int(str(players)))
            ranked = list(rows.loc[gaps.abs().sort_values(ascending=False).index].itertuples())
            labels = [label_for(game, topic.keys, row) for row in ranked]
            named = [
                f"{label.name}, "
                f"{_rate(topic, row) + ', ' if row.n >= FEWEST_GAMES else ''}{row.verdict}"
                for label, row in zip(labels, ranked, strict=True)
            ]
            yield Finding(
                _subject(study, f"New {topic.title.lower()}", count),
                f"{_judged_title(topic)}: {'; '.join(named)}. {first_why(rows)}".rstrip(),
                "uneven" if rows["verdict"].isin([STRONG, WEAK]).any() else "",
                f"new-{topic.name}",
                labels,
            )


def added_ids(study: Balance, topic: Topic) -> Sequence[int]:
    """Those of an expansion's cards that a topic has a row for each of."""
    table = topic.keys[0].table if len(topic.keys) == 1 else None
    return study.run.game.cards.added.get(table, ()) if table else ()


def headline(study: Balance) -> str:
    if study.doubt:
        return f"Not judged. {study.doubt.reason}"
    gravest: dict[str, Outcome] = {}
    for found in sorted(study.findings, key=lambda found: list(Outcome).index(found.outcome)):
        gravest.setdefault(found.topic.title.lower(), found.outcome)
    for title in [title for title in gravest if f"families of {title}" in gravest]:
        if gravest[title] != Outcome.UNSETTLED:  # else the families say more
            del gravest[f"families of {title}"]
    sentences = []
    for outcome, sentence in _HEADLINES.items():
        if titles := [title for title, its in gravest.items() if its == outcome]:
            text = sentence.format(words.listed(titles, len(titles)))
            sentences.append(text[0].upper() + text[1:])
    sentences += _largest_effect(study)
    if not study.can_judge(SEATS):
        sentences.append("Seats are not judged, since different bots sit in them.")
    judged = {key.table for topic in filter(study.can_judge, study.topics) for key in topic.keys}
    if unjudged := [table for table in study.run.game.cards.tables if table not in judged]:
        sentences.append(f"The {words.listed(unjudged, 9)} were not examined.")
    elif set(gravest) == {SEATS.title.lower()}:
        sentences.append("Only the seats were examined: cards and all else were not.")
    return " ".join(sentences)


def _largest_effect(study: Balance) -> Iterator[str]:
    """Of all that is too strong or too weak, the one that is surely furthest from fair."""
    effects = []
    for found in study.findings:
        topic, fair = found.topic, fair_value(found.topic, found.players)
        for row in found.rows[found.rows["verdict"].isin([STRONG, WEAK])].itertuples():
            rate = words.with_interval(row, "share", signed=not fair)
            name = _subject(study, name_of(study.run.game, topic.keys, row), found.players)
            text = (
                f"The largest effect: {name} ({topic.title.lower()}). "
                f"{_judged_title(topic)}: {rate}."
            )
            # Of two seats, one gains what the other loses, and the stronger one is named.
            size = round(max(row.low - fair, fair - row.high), 6)
            effects.append((size, row.verdict == STRONG, text))
    yield from (text for *_, text in sorted(effects)[-1:])


def _subject(study: Balance, title: str, players: int) -> str:
    return f"{title}, {players} players" if len(study.levels) > 1 else title


def _on_topic(study: Balance, found: TopicFinding) -> Finding:
    topic, frame, players = found.topic, found.rows, found.players
    strong, weak, near, unsettled = map(found.count, (STRONG, WEAK, BORDERLINE, UNSETTLED))
    unjudged = found.count(NOT_JUDGED)
    decided = len(frame) - unsettled - unjudged
    threshold = words.points(study.threshold)
    fair = f"a fair {words.amount(1 / players, 'share').replace('.0%', '%')}"
    fair = fair if topic.judged else "the mean of its peers"
    if strong or weak:
        kinds = [f"{count} too {kind}" for count, kind in ((strong, STRONG), (weak, WEAK)) if count]
        sentences = [f"{' and '.join(kinds)}, of {len(frame)}: {threshold} or more from {fair}."]
        if near:
            sentences.append(f"Borderline: {_how_far(found)}.")
    elif near:
        sentences = [
            f"Of {len(frame)}, these are about {threshold} from {fair}: {_how_far(found)}."
        ]
    else:
        level = "Level: each is"
        if decided < len(frame):
            level = f"{decided} of {len(frame)} {'is' if decided == 1 else 'are'} level:"
        sentences = [f"{level} within {threshold} of {fair}."] if decided else []
    if needed := games_needed(frame, study.run.games, study.threshold):
        short = is_open(frame).sum()
        sentences.append(
            f"Too few games to say for {short} of {len(frame)}: about {needed:,} would do."
        )
    if absent := (frame["n"] == 0).sum():
        sentences.append(f"{absent} of {len(frame)} never came up in these games.")
    if unjudged:
        sentences.append(f"Not judged: {unjudged} of {len(frame)}. {first_why(frame)}")
    labels = []
    if decided:
        frame = frame[frame["verdict"] != NOT_JUDGED]
        ranked = list(frame.dropna(subset="estimate").sort_values("estimate").itertuples())
        # Among many rough estimates, the most extreme is mostly noise, so it needs a verdict.
        ends = {"highest": ranked[-1], "lowest": ranked[0]}
        ends = {end: row for end, row in ends.items() if row.verdict != UNSETTLED}
        labels = [label_for(study.run.game, topic.keys, row) for row in ends.values()]
        named = [
            f"{end} for “{label.name}” {_rate(topic, row)}"
            for (end, row), label in zip(ends.items(), labels, strict=True)
        ]
        if named:
            sentences.append(f"{_judged_title(topic)} came out {', and '.join(named)}.")
        sentences += _on_skill(study, topic, frame, players)
    subject = _subject(study, topic.title, players)
    return Finding(subject, " ".join(sentences), found.outcome, topic.name, labels)


def _how_far(found: TopicFinding) -> str:
    """Of the borderline rows, as in "3 at 47.9 to 48.3% and 1 at 52.1%"."""
    near, is_lead = found.rows[found.rows["verdict"] == BORDERLINE], not found.topic.judged
    sides = near.groupby(near["estimate"] > fair_value(found.topic, found.players))["estimate"]
    parts = []
    for _, side in sides:
        ends = (words.amount(end, "share", signed=is_lead) for end in (side.min(), side.max()))
        span = " to ".join(dict.fromkeys(ends)).replace("% ", " ")
        parts.append(f"{len(side)} at {span}")
    return " and ".join(parts)


def _judged_title(topic: Topic) -> str:
    return next(m.title for m in topic.measures if m.metric in (topic.judged, topic.compared))


def _rate(topic: Topic, row: Any) -> str:
    return f"at {words.with_interval(row, 'share', signed=not topic.judged)}"


def _on_skill(study: Balance, topic: Topic, frame: pd.DataFrame, players: int) -> Iterator[str]:
    if not (ladder := study.ladder(players)):
        return
    weaker = words.listed([level.run.bots[0] for level in ladder])
    changed = frame[frame["skill"] == DEPENDS]
    if changed.empty:
        flagged = frame[frame["verdict"].isin([STRONG, WEAK])]
        is_confirmed = ((flagged if len(flagged) else frame)["skill"] == HOLDS).all()
        yield (
            f"The games of {weaker} "
            f"{'confirm' if is_confirmed else 'refute none of'} these verdicts."
        )
        return
    own = next(level for level in study.levels if level.run.players == players)
    rungs = [
        (each.run.bots[0], each.judged(topic, study.threshold)) for each in (own, *ladder)[::-1]
    ]
    keys = [key.name for key in topic.keys]
    along = [judged.merge(changed[keys]) for _, judged in rungs]
    at = int((along[-1]["estimate"] - along[0]["estimate"]).abs().to_numpy().argmax())
    steps = [
        f"{rows['verdict'].iloc[at]} for {bot}" for (bot, _), rows in zip(rungs, along, strict=True)
    ]
    name = name_of(study.run.game, topic.keys, along[0].iloc[at])
    yield (
        f"Skill changes the verdict on {len(changed)}, most of all on {name}: "
        f"{words.listed(steps)}."
    )


def _on_mixed_seats(level: Level) -> Finding:
    frame = level.estimates["seats"]
    shares = [
        f"{level.run.bots[row.seat]} in seat {row.seat} wins {words.with_interval(row, 'share')}"
        for row in frame[frame["metric"] == "win"].itertuples()
    ]
    text = f"Different bots sit in the seats, so this measures them too: {words.listed(shares, 4)}."
    return Finding("Seats", text, anchor="seats")


def _on_length(study: Balance, level: Level) -> Finding:
    means = {row.metric: row for row in level.estimates["overall"].itertuples()}
    ending = max(level.estimates["end_reasons"].itertuples(), key=lambda row: row.estimate)
    text = (
        f"A game lasts {words.with_interval(means['rounds'], 'number')} rounds, and the winner "
        f"scores {words.estimate(means['winning_score'], 'points')}. "
        f"{words.amount(ending.estimate, 'share')} of games end "
        f"{words.ending(level.run.game, ending.end_reason)}."
    )
    return Finding(_subject(study, "Length", level.run.players), text, anchor="length")
