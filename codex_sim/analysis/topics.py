"""The topics that every game has, and finding a game's topics by name."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from codex_sim.analysis.contests import overall_topic, seats_topic
from codex_sim.analysis.luck import without_luck
from codex_sim.analysis.observations import evaluate
from codex_sim.batch.run import Run
from codex_sim.engine.cards import LARGEST_ID
from codex_sim.engine.game import Game
from codex_sim.engine.records import NOTHING
from codex_sim.engine.topics import Key, Measure, Topic, Values
from codex_sim.errors import InputError, unknown

Copies = Mapping[int, Sequence[int]]  # the ids of all copies of a card, by the first of them

_wins: WeakKeyDictionary[Run, Values] = WeakKeyDictionary()


LENGTH = Topic(
    "length",
    "Game length",
    keys=[Key("rounds")],
    measures=[Measure("share", "Share of games", ["rounds"], None, table="games")],
    chart="bars",
)

SCORES = Topic(
    "scores",
    "Scores",
    keys=[Key("score")],
    measures=[Measure("share", "Share of players", ["score"], None)],
    chart="bars",
)


def all_topics(run: Run) -> list[Topic]:
    """In the order of a report. Each has only the measures that the run's tables allow."""
    game, spec, win = run.game, run.game.spec, win_without_luck(run)
    endings = Topic(
        "end_reasons",
        "How games end",
        keys=[Key("end_reason", words=spec.end_reasons)],
        measures=[Measure("share", "Share of games", ["end_reason"], None, table="games")],
    )
    spreads = LENGTH, SCORES, endings
    return [
        replace(
            topic,
            measures=[_for_run(topic, m, win) for m in topic.measures if m.table in run.tables],
        )
        for topic in (seats_topic(game), *spec.output.topics, overall_topic(game), *spreads)
    ]


def _for_run(topic: Topic, measure: Measure, win: Values) -> Measure:
    """The deal settles a judged metric's keys, so the luck of later draws averages 0 for each."""
    is_judged = (measure.metric, measure.value, measure.table) == (topic.judged, "win", "players")
    if is_judged and win != "win":
        return replace(measure, value=win, is_win=True)
    return measure


def win_without_luck(run: Run) -> Values:
    if run not in _wins:
        _wins[run] = without_luck(run, "win")
    return _wins[run]


def family_topics(run: Run) -> Iterator[Topic]:
    """The judged win rates again, pooled over cards that differ only in colour or direction."""
    for topic in judged_topics(run):
        table = topic.keys[0].table if topic.judged and len(topic.keys) == 1 else None
        if table and (likenesses := families_in(run.game, table)):
            yield _by_family(topic, likenesses)


def copies_in(game: Game, table: str) -> Copies:
    """Rows that differ only in their id are one card. A new card is no copy of a printed one."""
    added = game.cards.added.get(table, ())
    alike: dict[tuple[bool, str], list[int]] = {}
    for number, row in game.cards.by_id(table).items():
        alike.setdefault((number in added, row.model_dump_json(exclude={"id"})), []).append(number)
    return {ids[0]: ids for ids in alike.values()}


def families_in(game: Game, table: str) -> dict[int, str]:
    """Each id's family. Where a game knows none, a card and its copies are one."""
    rows, copies = game.cards.by_id(table), copies_in(game, table)
    likenesses = {number: row.likeness for number, row in rows.items() if row.likeness}
    if likenesses or len(copies) == len(rows):
        return likenesses
    labels = [rows[first].label for first in copies]
    return {
        number: label if labels.count(label) == 1 else f"{label} (no. {ids[0]})"
        for label, ids in zip(labels, copies.values(), strict=True)
        for number in ids
    }


def _by_family(topic: Topic, likenesses: Mapping[int, str]) -> Topic:
    names, measure, card = (
        list(dict.fromkeys(likenesses.values())),
        topic.measures[0],
        topic.keys[0],
    )
    index_of = np.full(LARGEST_ID + 2, NOTHING)  # NOTHING reads the last entry
    index_of[list(likenesses)] = list(map(names.index, likenesses.values()))
    return Topic(
        f"{card.name}_families",
        f"Families of {topic.title.lower()}",
        [Key("family", words=names)],
        [replace(measure, by=[lambda rows: index_of[evaluate(rows, measure.by[0])]])],
        f"{topic.title} that are copies, or differ only in colour or direction, taken together.",
        topic.judged,
    )


def topics_of(run: Run) -> list[Topic]:
    return [topic for topic in all_topics(run) if topic.measures]


def narrowed(topic: Topic, *metrics: str | None) -> Topic:
    return replace(topic, measures=[m for m in topic.measures if m.metric in metrics])


def judged_only(topics: Iterable[Topic]) -> list[Topic]:
    """The topics that get verdicts, each with only the win rate or lead that is judged."""
    narrow = (narrowed(topic, topic.judged, topic.compared) for topic in topics)
    return [topic for topic in narrow if topic.measures]


def judged_topics(run: Run) -> list[Topic]:
    return judged_only(topics_of(run))


def fair_value(topic: Topic, players: int, rows: pd.DataFrame) -> float:
    """What verdicts hold these estimates of one run against: an equal share, or no lead."""
    if topic.against_mean:
        return float(rows["estimate"].mean())
    return 1 / players if topic.judged else 0


def fair_values(topic: Topic, rows: pd.DataFrame, *settings: str) -> pd.Series:
    """The same for each row of several runs, which differ in `players` and in these columns."""
    if topic.against_mean:
        return rows.groupby(["players", *settings])["estimate"].transform("mean")
    return 1 / rows["players"] * bool(topic.judged)


def what_matters(topic: Topic, fair: Any, threshold: float) -> Any:
    """A share must be off by `threshold`, and points by that part of what is fair, or of 1."""
    return threshold if topic.judged_unit == "share" else threshold * np.fmax(np.abs(fair), 1)


def topic_named(run: Run, name: str) -> Topic:
    topics = {topic.name: topic for topic in (*all_topics(run), *family_topics(run))}
    if name not in topics:
        raise unknown(f"analysis of {run.game.name}", name, topics)
    if not topics[name].measures:
        declared = next(topic for topic in run.game.spec.output.topics if topic.name == name)
        raise InputError(f"{name} needs a run played with --record {declared.measures[0].table}.")
    return topics[name]
