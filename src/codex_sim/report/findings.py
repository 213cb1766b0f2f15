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
    STRONG,
    UNCONFIRMED,
    UNSETTLED,
    WEAK,
)
from codex_sim.engine.topics import Topic
from codex_sim.report import words
from codex_sim.report.intervals import name_of
from codex_sim.report.page import Finding
from codex_sim.studies.balance import Balance, Level

_MOST_NEW_NAMED = 6


def findings(study: Balance) -> list[Finding]:
    found = []
    for topic in study.topics:
        if study.can_judge(topic):
            for players, frame in study.verdicts(topic.name).groupby("players"):
                found.append(_on_topic(study, topic, frame, int(str(players))))
        elif topic.name == SEATS.name:
            found += [_on_mixed_seats(level) for level in study.levels]
    return found + [_on_length(study, level) for level in study.levels]


def on_new_cards(study: Balance) -> Iterator[Finding]:
    """An expansion's cards, those furthest from fair first."""
    game = study.run.game
    for topic in filter(study.can_judge, study.topics):
        if not (added := added_ids(study, topic)):
            continue
        frame = study.verdicts(topic.name)
        for players, rows in frame[frame[topic.keys[0].name].isin(added)].groupby("players"):
            count, known = int(str(players)), rows[rows["n"] >= FEWEST_GAMES]
            gaps = (known["estimate"] - fair_value(topic, count)).abs()
            named = [
                f"{name_of(game, topic.keys, row)}, {_rate(topic, row)}, {row.verdict}"
                for row in rows.loc[gaps.nlargest(_MOST_NEW_NAMED).index].itertuples()
            ]
            more = [f"and {len(rows) - len(named)} more"] * (len(rows) > len(named))
            text = f"{_judged_title(topic)}: {'; '.join(named + more)}."
            yield Finding(
                _subject(study, f"New {topic.title.lower()}", count),
                text if named else "Too few games to say.",
                "uneven" if rows["verdict"].isin([STRONG, WEAK]).any() else "",
                f"new-{topic.name}",
            )


def added_ids(study: Balance, topic: Topic) -> Sequence[int]:
    """Those of an expansion's cards that a topic has a row for each of."""
    table = topic.keys[0].table if len(topic.keys) == 1 else None
    return study.run.game.cards.added.get(table, ()) if table else ()


def headline(study: Balance, found: list[Finding]) -> str:
    def subjects(tone: str) -> list[str]:
        named = (finding.subject.split(",")[0].lower() for finding in found if finding.tone == tone)
        return list(dict.fromkeys(named))

    uneven = subjects("uneven")
    unsettled = [subject for subject in subjects("unsettled") if subject not in uneven]
    near = [subject for subject in subjects(BORDERLINE) if subject not in uneven + unsettled]
    level = [subject for subject in subjects("level") if subject not in uneven + unsettled + near]
    sentences = [
        f"Not in every respect: {words.listed(uneven, 9)} are uneven." if uneven else "",
        f"{words.listed(level, 9).capitalize()} are level." if level else "",
        f"{words.listed(near, 9).capitalize()} are borderline." if near else "",
        f"There are too few games to say for {words.listed(unsettled, 9)}." if unsettled else "",
    ]
    if not study.can_judge(SEATS):
        sentences.append("Seats are not judged, since different bots sit in them.")
    elif level and not uneven + unsettled + near:
        sentences.insert(0, "Yes.")
    return " ".join(filter(None, sentences))


def _subject(study: Balance, title: str, players: int) -> str:
    return f"{title}, {players} players" if len(study.levels) > 1 else title


def _on_topic(study: Balance, topic: Topic, frame: pd.DataFrame, players: int) -> Finding:
    counts = frame["verdict"].value_counts()
    strong, weak, near, unsettled = (
        int(counts.get(verdict, 0)) for verdict in (STRONG, WEAK, BORDERLINE, UNSETTLED)
    )
    threshold = words.points(study.threshold)
    fair = f"a fair {words.amount(1 / players, 'share').replace('.0%', '%')}"
    fair = fair if topic.judged else "the mean of its peers"
    if strong or weak:
        kinds = [f"{count} too {kind}" for count, kind in ((strong, STRONG), (weak, WEAK)) if count]
        tone = "uneven"
        opening = f"{' and '.join(kinds)}, of {len(frame)}: {threshold} or more from {fair}."
        opening += f" Borderline: {near} more." * bool(near)
        opening += f" Too few games to say for {unsettled} more." * bool(unsettled)
    elif unsettled:
        tone, opening = "unsettled", f"Too few games to say for {unsettled} of {len(frame)}."
    elif near:
        tone, opening = BORDERLINE, f"{near} of {len(frame)} at about {threshold} from {fair}."
    else:
        tone, opening = "level", f"Level: each is within {threshold} of {fair}."
    sentences = [opening]
    if unsettled < len(frame):
        sentences += [_extremes(study, topic, frame), *_on_skill(study, frame, players)]
    return Finding(_subject(study, topic.title, players), " ".join(sentences), tone, topic.name)


def _extremes(study: Balance, topic: Topic, frame: pd.DataFrame) -> str:
    def named(row: Any) -> str:
        return f"{name_of(study.run.game, topic.keys, row)}, {_rate(topic, row)}"

    ranked = list(frame.dropna(subset="estimate").sort_values("estimate").itertuples())
    title = _judged_title(topic)
    return f"{title} is highest for {named(ranked[-1])}, and lowest for {named(ranked[0])}."


def _judged_title(topic: Topic) -> str:
    return next(m.title for m in topic.measures if m.metric in (topic.judged, topic.compared))


def _rate(topic: Topic, row: Any) -> str:
    return f"at {words.with_interval(row, 'share', signed=not topic.judged)}"


def _on_skill(study: Balance, frame: pd.DataFrame, players: int) -> Iterator[str]:
    if players not in study.weaker:
        return
    weaker = study.weaker[players].run.bots[0]
    flagged = frame[frame["verdict"].isin([STRONG, WEAK])]
    skill = (flagged if len(flagged) else frame)["skill"]
    counts = skill.value_counts()
    if len(counts) == 1:
        yield {
            HOLDS: f"This holds at both skill levels: {weaker} agrees.",
            DEPENDS: f"This depends on skill: {weaker} disagrees.",
            UNCONFIRMED: f"The games of {weaker} do not confirm it.",
        }[skill.iloc[0]]
        return
    says = {
        HOLDS: "confirmed",
        DEPENDS: "dependent on skill",
        UNCONFIRMED: "unconfirmed",
    }
    parts = [f"{counts[kind]} {text}" for kind, text in says.items() if kind in counts]
    yield f"Checked against {weaker}: {words.listed(parts)}."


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
        f"{words.amount(ending.estimate, 'share')} of games end by {ending.end_reason}."
    )
    return Finding(_subject(study, "Length", level.run.players), text, anchor="length")
