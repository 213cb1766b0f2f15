"""What would a change do? A base against changed rules or cards, on the same deals."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from codex_sim.analysis.differences import comparable_topics, differences
from codex_sim.analysis.drama import DRAMA, with_standings
from codex_sim.analysis.frames import labelled, rows_where, stacked
from codex_sim.analysis.own import own_topic
from codex_sim.analysis.topics import judged_only
from codex_sim.analysis.verdicts import FEWEST_GAMES, judge_differences
from codex_sim.batch.plan import Plan
from codex_sim.engine.game import Game
from codex_sim.engine.topics import Topic
from codex_sim.engine.weights import MASTER
from codex_sim.errors import InputError
from codex_sim.studies import trust
from codex_sim.studies.character import Character
from codex_sim.studies.runner import Runs, Study, StudyRunner, first_doubt, named, run_name
from codex_sim.tables import as_written
from codex_sim.tables.loading import load

SIDES = BASE, CHANGED = "base", "changed"
ONE_SIDE = "on one side only"  # the verdict on a card that the other side lacks


@dataclass(frozen=True, kw_only=True)
class Comparison(Study):
    changed: Game
    topics: list[Topic]
    characters: Mapping[str, Character]  # by side, at the first player count


def comparison(
    game: str | Game,
    change: Any = None,
    games: int | float | None = None,
    bots: Any = None,
    *,
    change_cards: Any = None,
    change_add_cards: Any = None,
    metrics: Mapping[str, Any] | None = None,
    retrain: bool = False,
    **common: Any,
) -> Comparison:
    runner = StudyRunner("compare", game, games, **common)
    runner.also_record(*runner.game.spec.output.balance_records)
    start, settings = (change, None) if isinstance(change, Game) else (runner.game, change)
    if isinstance(settings, Mapping):
        settings = as_written(settings)
    changed = load(start, settings, change_cards, change_add_cards)
    if changed.name != runner.game.name:
        raise InputError(f"Both sides must be one game, not {runner.game.name} and {changed.name}.")
    metrics = {} if metrics is None else metrics
    if not isinstance(metrics, Mapping) or not all(
        isinstance(values, str) or callable(values) for values in metrics.values()
    ):
        raise InputError("metrics must map names to columns, or to functions of a run.")
    bases = runner.plans(bots)
    plans = named(bases, BASE) | named(runner.plans(bots, changed), CHANGED)
    counts = [plan.players for plan in bases]
    if retrain:
        _learner(bases[0])
    if metrics:  # a fault in one shows before the long runs
        own_topic(runner.play(bases[0], FEWEST_GAMES), metrics)

    def measured(runs: Runs, players: int, topics: list[Topic]) -> pd.DataFrame:
        base, other = (runs[run_name(players, side)] for side in SIDES)
        found = [differences(base, other, [topic for topic in topics if topic is not DRAMA])]
        if DRAMA in topics:
            first, second = with_standings(base, other)
            found.append(differences(first, second, [DRAMA]))
        return labelled(stacked(found), players=players)

    def win_rates(runs: Runs) -> pd.DataFrame:
        topics = judged_only(comparable_topics(next(iter(runs.values()))))
        return stacked(measured(runs, players, topics) for players in counts)

    with runner.opened(bases[0], {"retraining": bool(retrain)}):
        if retrain:
            plans = {
                name: _retrained(runner, plan, Path(name).name) for name, plan in plans.items()
            }
        runs = runner.play_all(plans, runner.games(plans, win_rates))
        first = runs[run_name(counts[0], BASE)]
        topics = [
            *([own_topic(first, metrics)] if metrics else []),
            *comparable_topics(first),
            DRAMA,
        ]
        judged = (judge_differences(measured(runs, n, topics), runner.threshold) for n in counts)
        frame = stacked(_ranked(each, topics) for each in judged)
        sides = {side: runs[run_name(counts[0], side)] for side in SIDES}
        doubt = first_doubt(runs) or trust.ignored_change(sides[CHANGED].plan, runner.game)
        has_report = runner.out is not None and doubt is None
        characters = {side: Character.of(run) for side, run in sides.items() if has_report}
    for topic in topics:
        rows = rows_where(frame, topic=topic.name)
        ignored = trust.doubts_of_rows(first.plan, topic.keys, rows)
        frame = trust.withheld(frame, ignored.reindex(frame.index))
        for key in (key for key in topic.keys if key.table):
            old, new = (side.cards.by_id(str(key.table)).keys() for side in (runner.game, changed))
            is_lone = (frame["topic"] == topic.name) & frame[key.name].isin(old ^ new)
            frame.loc[is_lone, "verdict"] = ONE_SIDE
    return Comparison(
        changed=changed,
        topics=topics,
        characters={side: found for side, found in characters.items() if found},
        **runner.result(frame, runs, doubt),
    )


def _learner(plan: Plan) -> str:
    """The kind of bot that is retrained."""
    spec, kinds = plan.game.spec, {bot.kind for bot in plan.bots}
    for kind in (MASTER, *[spec.default_bot] * (spec.train is not None)):
        if kind in kinds:
            return kind
    learners = f"{MASTER} or {spec.default_bot}" if spec.train else MASTER
    raise InputError(f"Only {learners} is retrained, and it does not play here.")


def _retrained(runner: StudyRunner, plan: Plan, side: str) -> Plan:
    bot = runner.trained(plan, side, _learner(plan))
    return replace(plan, bots=tuple(bot if old.kind == bot.kind else old for old in plan.bots))


def _ranked(frame: pd.DataFrame, topics: list[Topic]) -> pd.DataFrame:
    """Rank the judged win rates by how far each has moved at least."""
    is_judged = frame["metric"] == frame["topic"].map({t.name: t.judged for t in topics})
    at_least = np.maximum(frame["low"], -frame["high"]).where(
        is_judged & (frame["n"] >= FEWEST_GAMES)
    )
    return frame.assign(rank=at_least.rank(ascending=False, method="first").astype("Int64"))
