"""How does the game respond to a rule parameter or a card field? A run for each point of a grid."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from codex_sim.analysis.estimates import measure_topics
from codex_sim.analysis.frames import labelled, stacked, with_topics
from codex_sim.analysis.topics import judged_topics, topics_of
from codex_sim.batch.plan import Plan
from codex_sim.batch.run import Run
from codex_sim.engine.game import Game
from codex_sim.engine.topics import Topic
from codex_sim.errors import InputError
from codex_sim.studies.fields import MOST_VALUES, Field, as_text, read_fields
from codex_sim.studies.runner import Runs, Study, StudyRunner, first_doubt, named
from codex_sim.studies.trust import ignored_change
from codex_sim.tables.loading import load


@dataclass(frozen=True, kw_only=True)
class Sweep(Study):
    fields: list[Field]
    topics: list[Topic]


def grid_study(
    game: str | Game,
    vary: Any = None,
    games: int | float | None = None,
    bots: Any = None,
    **common: Any,
) -> Sweep:
    runner = StudyRunner("sweep", game, games, **common)
    runner.also_record(*runner.game.spec.output.balance_records)
    fields = read_fields(runner.game, vary, "--vary")
    if (size := math.prod(len(field.values) for field in fields)) > MOST_VALUES:
        raise InputError(
            f"This grid has {size:,} points, and a sweep takes {MOST_VALUES:,}. "
            "Vary fewer values, or let tune search them."
        )
    plans: dict[str, Plan] = {}
    points: dict[str, dict[str, Any]] = {}
    for number, values in enumerate(itertools.product(*(field.values for field in fields)), 1):
        point = {field.key: value for field, value in zip(fields, values, strict=True)}
        here = named(runner.plans(bots, load(runner.game, point)), f"point-{number}")
        plans |= here
        points |= {name: {f.key: _label(f, point[f.key]) for f in fields} for name in here}

    def measured(runs: Runs, topics: Callable[[Run], list[Topic]]) -> pd.DataFrame:
        frames = {name: with_topics(measure_topics(run, topics(run))) for name, run in runs.items()}
        return stacked(
            labelled(frames[name], **points[name], players=run.players)
            for name, run in runs.items()
        )

    grid = {field.key: field.values for field in fields}
    with runner.opened(next(iter(plans.values())), {"the grid": list(grid.items())}):
        runs = runner.play_all(
            plans, runner.games(plans, lambda some: measured(some, judged_topics))
        )
        frame = measured(runs, _swept_topics)
        ignored = (ignored_change(run.plan, runner.game) for run in runs.values())
        doubt = first_doubt(runs) or next(filter(None, ignored), None)
    topics = _swept_topics(next(iter(runs.values())))
    return Sweep(fields=fields, topics=topics, **runner.result(frame, runs, doubt))


def _swept_topics(run: Run) -> list[Topic]:
    return [topic for topic in topics_of(run) if topic.chart == "dots"]


def is_numeric(field: Field) -> bool:
    return all(type(value) in (int, float) for value in field.values)


def _label(field: Field, value: Any) -> Any:
    return value if is_numeric(field) else as_text(value)
