"""A balance study's answer in one sentence."""

from collections.abc import Iterator

import pandas as pd

from codex_sim.analysis.contests import SEATS
from codex_sim.analysis.verdicts import NOT_JUDGED, STRONG, WEAK, Outcome
from codex_sim.engine.topics import Topic
from codex_sim.reports import choices, words
from codex_sim.reports.findings import how_they_fare
from codex_sim.studies.balance import Balance

_RESERVATIONS = {
    Outcome.NOT_JUDGED: "{} are not judged",
    Outcome.UNSETTLED: "there are too few games to say for {}",
    Outcome.BORDERLINE: "some {} are borderline",
    Outcome.MOSTLY_LEVEL: "a few {} have no verdict",
}


def headline(study: Balance) -> str:
    if study.doubt:
        return f"Not judged. {study.doubt.reason}"
    chosen = list(choices.faults(study.choices)) if study.choices else []
    if study.is_together:
        return words.sentence(words.clauses([*map(how_they_fare, study.levels), *chosen]))
    topics = [t for t in study.topics if study.can_judge(t) and not study.is_of_families(t)]
    if faults := [*chosen, *(fault for topic in topics for fault in _fault(study, topic))]:
        unjudged = [
            t.title.lower() for t in topics if NOT_JUDGED in set(study.verdicts(t.name)["verdict"])
        ]
        rest = f"; some {words.listed(unjudged, 9)} are not judged" if unjudged else ""
        return f"Not yet: {words.clauses(faults)}{rest}."
    gravest = {
        topic.title.lower(): min(
            (found.outcome for found in study.findings if found.topic is topic),
            key=list(Outcome).index,
        )
        for topic in topics
    }

    def those(outcome: Outcome) -> str:
        return words.listed([title for title, its in gravest.items() if its == outcome], 9)

    open_ends = [text.format(those(each)) for each, text in _RESERVATIONS.items() if those(each)]
    open_ends += _left_out(study, topics)
    level, rest = those(Outcome.LEVEL), words.clauses(open_ends)
    if level and not rest:
        return (
            f"Yes: {level} are level{', and no card is a must or a waste' * bool(study.choices)}."
        )
    if level:
        return words.sentence(f"{level} are level, but {rest}")
    is_measured = {Outcome.BORDERLINE, Outcome.MOSTLY_LEVEL} & set(gravest.values())
    return f"Nothing is shown to be unfair, but {rest}." if is_measured else words.sentence(rest)


def _fault(study: Balance, topic: Topic) -> Iterator[str]:
    """Single things are counted, or else the families that are off only when taken together."""
    frame, things = study.verdicts(topic.name), topic.title.lower()
    keys, flagged = [key.name for key in topic.keys], _flagged(frame)
    if len(flagged) and topic.name == SEATS.name:
        yield f"the {things} are uneven"
    elif len(flagged):
        count, total = (len(rows.drop_duplicates(keys)) for rows in (flagged, frame))
        yield f"{count} of {total} {things} {words.is_or_are(count)} {_how(flagged)}"
    elif len(flagged := study.family_faults(topic)):
        count = flagged["family"].nunique()
        subject = "a family" if count == 1 else f"{count} families"
        yield f"{subject} of {things} {words.is_or_are(count)} {_how(flagged)}"


def _flagged(frame: pd.DataFrame) -> pd.DataFrame:
    return frame[frame["verdict"].isin([STRONG, WEAK])]


def _how(flagged: pd.DataFrame) -> str:
    return " or ".join(
        words.said(each) for each in (STRONG, WEAK) if each in set(flagged["verdict"])
    )


def _left_out(study: Balance, topics: list[Topic]) -> Iterator[str]:
    if not study.can_judge(SEATS):
        yield "seats are not judged, since different bots sit in them"
    judged = {key.table for topic in topics for key in topic.keys}
    judged |= set(study.choices.cards["table"] if study.choices else ())
    if unjudged := [table for table in study.game.cards.tables if table not in judged]:
        yield f"the {words.listed(unjudged, 9)} get no verdict"
    elif [topic.name for topic in topics] == [SEATS.name] and not study.choices:
        yield "nothing else was examined"
