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
    Outcome,
)
from codex_sim.engine.topics import Topic
from codex_sim.report import words
from codex_sim.report.intervals import name_of
from codex_sim.report.page import Finding
from codex_sim.studies.balance import Balance, Level, TopicFinding

_MOST_NEW_NAMED = 6
_HEADLINES = {
    Outcome.UNEVEN: "Not in every respect: {} are uneven.",
    Outcome.LEVEL: "{} are level.",
    Outcome.BORDERLINE: "{} are borderline.",
    Outcome.UNSETTLED: "There are too few games to say for {}.",
}


def findings(study: Balance) -> list[Finding]:
    mixed = [] if study.can_judge(SEATS) else [_on_mixed_seats(level) for level in study.levels]
    judged = [_on_topic(study, found) for found in study.findings()]
    return mixed + judged + [_on_length(study, level) for level in study.levels]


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


def headline(study: Balance) -> str:
    gravest: dict[str, Outcome] = {}
    for found in sorted(study.findings(), key=lambda found: list(Outcome).index(found.outcome)):
        gravest.setdefault(found.topic.title.lower(), found.outcome)
    sentences = []
    for outcome, sentence in _HEADLINES.items():
        if titles := [title for title, its in gravest.items() if its == outcome]:
            text = sentence.format(words.listed(titles, len(titles)))
            sentences.append(text[0].upper() + text[1:])
    if not study.can_judge(SEATS):
        sentences.append("Seats are not judged, since different bots sit in them.")
    judged = {key.table for topic in filter(study.can_judge, study.topics) for key in topic.keys}
    if unjudged := [table for table in study.run.game.cards.tables if table not in judged]:
        sentences.append(f"The {words.listed(unjudged, 9)} were not examined.")
    elif set(gravest) == {SEATS.title.lower()}:
        sentences.append("Only the seats were examined: cards and all else were not.")
    if study.run.plan.labels == ["random"]:
        sentences.append("The bots played at random, which says little about real players.")
    return " ".join(sentences)


def _subject(study: Balance, title: str, players: int) -> str:
    return f"{title}, {players} players" if len(study.levels) > 1 else title


def _on_topic(study: Balance, found: TopicFinding) -> Finding:
    topic, frame, players = found.topic, found.rows, found.players
    strong, weak, near, unsettled = map(found.count, (STRONG, WEAK, BORDERLINE, UNSETTLED))
    threshold = words.points(study.threshold)
    fair = f"a fair {words.amount(1 / players, 'share').replace('.0%', '%')}"
    fair = fair if topic.judged else "the mean of its peers"
    if strong or weak:
        kinds = [f"{count} too {kind}" for count, kind in ((strong, STRONG), (weak, WEAK)) if count]
        opening = f"{' and '.join(kinds)}, of {len(frame)}: {threshold} or more from {fair}."
        opening += f" Borderline: {near} more." * bool(near)
        opening += f" Too few games to say for {unsettled} more." * bool(unsettled)
    elif unsettled:
        opening = f"Too few games to say for {unsettled} of {len(frame)}."
    elif near:
        opening = f"{near} of {len(frame)} at about {threshold} from {fair}."
    else:
        opening = f"Level: each is within {threshold} of {fair}."
    sentences = [opening]
    if unsettled < len(frame):
        sentences += [_extremes(study, topic, frame), *_on_skill(study, frame, players)]
    return Finding(
        _subject(study, topic.title, players), " ".join(sentences), found.outcome, topic.name
    )


def _extremes(study: Balance, topic: Topic, frame: pd.DataFrame) -> str:
    def named(row: Any) -> str:
        return f"{name_of(study.run.game, topic.keys, row)}, {_rate(topic, row)}"

    ranked = list(frame.dropna(subset="estimate").sort_values("estimate").itertuples())
    title = _judged_title(topic)
    return f"{title} came out highest for {named(ranked[-1])}, and lowest for {named(ranked[0])}."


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
