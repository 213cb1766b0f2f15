"""How does the game respond to a rule parameter or a card field? A run for each point of a grid."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from codex_sim.analysis.contests import seats_topic
from codex_sim.analysis.estimates import measure_topics
from codex_sim.analysis.frames import labelled, rows_where, stacked, with_topics
from codex_sim.analysis.topics import fair_values, judged_topics, topics_of, what_matters
from codex_sim.analysis.verdicts import judge
from codex_sim.batch.plan import Plan
from codex_sim.batch.run import Run
from codex_sim.engine.game import Game
from codex_sim.engine.topics import Topic
from codex_sim.errors import InputError
from codex_sim.studies.fields import MOST_VALUES, Field, as_text, field_of, read_fields
from codex_sim.studies.options import Count
from codex_sim.studies.played import Played, Runs, Study, first_doubt, named
from codex_sim.studies.runner import StudyRunner
from codex_sim.studies.trust import ignored_change
from codex_sim.tables.loading import load


@dataclass(frozen=True, kw_only=True)
class Sweep(Study):
    fields: list[Field]
    topics: list[Topic]


def grid_study(
    game: str | Game,
    vary: Any = None,
    games: Count = None,
    bots: Any = None,
    **options: Any,
) -> Sweep:
    """The estimates at each combination of values, all on the same deals.

    `vary` is like `{"end_score": range(15, 31, 5)}` or `["objectives.91.points=2,3,4"]`.
    The other keywords are those of `balance`.
    """
    runner = StudyRunner("sweep", game, games, **options)
    runner.record += runner.game.spec.output.balance_records
    fields = read_fields(runner.game, vary, "--vary")
    if (size := math.prod(len(field.values) for field in fields)) > MOST_VALUES:
        raise InputError(
            f"This grid has {size:,} points, and a sweep takes {MOST_VALUES:,}. "
            "Vary fewer values, or let tune search them."
        )
    plans: dict[str, Plan] = {}
    for name, point in _points(fields).items():
        plans |= named(runner.plans(bots, load(runner.game, point)), name)
    grid = [(field.key, field.values) for field in fields]
    with runner.opened(next(iter(plans.values())), {"the grid": grid}):
        count = runner.games(plans, lambda pilot: _measured(fields, pilot, judged_topics))
        return sweep_of(runner.played(runner.play_all(plans, count)))


def sweep_of(played: Played) -> Sweep:
    fields = [field_of(played.game, key, values) for key, values in played.settings["the grid"]]
    frame, first = _measured(fields, played.runs, _swept_topics), played.first_run
    topic = seats_topic(played.game)
    if topic.judged and len(first.plan.labels) == 1:  # else a seat's wins are its bot's
        seats = rows_where(frame, topic=topic.name, metric=topic.judged)
        fair = fair_values(topic, seats, *(field.key for field in fields))
        matters = what_matters(topic, fair, played.threshold)
        frame["verdict"] = judge(seats, fair, matters)["verdict"]
    for topic, number in varied_cards(fields, _swept_topics(first)):
        if topic.judged or topic.compared:
            own = rows_where(frame, topic=topic.name, metric=topic.judged or topic.compared)
            own = own[own[topic.keys[0].name] == number]
            fair = fair_values(topic, own)
            frame.loc[own.index, "verdict"] = judge(own, fair, played.threshold)["verdict"]
    ignored = (ignored_change(run.plan, played.game) for run in played.runs.values())
    doubt = first_doubt(played.runs) or next(filter(None, ignored), None)
    return Sweep(fields=fields, topics=_swept_topics(first), **played.found(frame, doubt))


def varied_cards(fields: list[Field], topics: list[Topic]) -> Iterator[tuple[Topic, int]]:
    """The id of each card that has a field varied, with each topic that has a row for it."""
    cards = dict.fromkeys(tuple(field.key.split(".")[:2]) for field in fields if "." in field.key)
    for table, number in cards:
        yield from ((t, int(number)) for t in topics if [key.table for key in t.keys] == [table])


def _points(fields: list[Field]) -> dict[str, dict[str, Any]]:
    """Each one's settings, by the name of its runs."""
    combinations = itertools.product(*(field.values for field in fields))
    return {
        f"point-{number}": {field.key: value for field, value in zip(fields, values, strict=True)}
        for number, values in enumerate(combinations, 1)
    }


def _measured(
    fields: list[Field], runs: Runs, topics: Callable[[Run], list[Topic]]
) -> pd.DataFrame:
    frames, points = [], _points(fields)
    for name, run in runs.items():
        point = points[name.rpartition("/")[2]]
        labels = {field.key: _label(field, point[field.key]) for field in fields}
        frame = with_topics(measure_topics(run, topics(run)))
        frames.append(labelled(frame, **labels, players=run.players))
    return stacked(frames)


def _swept_topics(run: Run) -> list[Topic]:
    return [topic for topic in topics_of(run) if topic.chart == "dots"]


def is_numeric(field: Field) -> bool:
    return all(type(value) in (int, float) for value in field.values)


def _label(field: Field, value: Any) -> Any:
    return value if is_numeric(field) else as_text(value)
