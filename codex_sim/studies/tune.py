"""Which change should we make? A search of freed fields, whose pick is confirmed on fresh deals."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from codex_sim import tables
from codex_sim.analysis import verdicts
from codex_sim.analysis.aims import Aim, miss, misses
from codex_sim.analysis.estimates import measure_topics
from codex_sim.analysis.frames import labelled, rows_where, stacked, with_topics
from codex_sim.analysis.topics import OVERALL, topic_named
from codex_sim.batch.bots import strongest_bot
from codex_sim.batch.plan import Plan
from codex_sim.batch.run import Run
from codex_sim.engine.game import Game
from codex_sim.engine.records import Array
from codex_sim.engine.weights import MASTER
from codex_sim.errors import InputError, whole_number
from codex_sim.files import read_json, write_json
from codex_sim.studies.fields import Field, read_fields
from codex_sim.studies.runner import Study, StudyRunner, named
from codex_sim.studies.searching import Point, Search
from codex_sim.studies.sizing import default_games, fresh_seed
from codex_sim.tables.loading import load

SIDES = BASE, TUNED = "base", "tuned"
RULE_FILE, CARDS_FOLDER, JOURNAL = "tuned.toml", "tuned-cards", "trials.json"
CONFIRMING = 4  # times the games of a trial

_MOST_TRIALS = 10_000
_TRIALS_A_FIELD, _FURTHER_TRIALS = 2, 20


@dataclass(frozen=True, kw_only=True)
class Tuning(Study):
    aim: Aim
    fields: list[Field]
    trials: list[tuple[dict[str, Any], float]]  # each one's changes and miss, best first
    trial_games: int
    pick: dict[str, Any]  # the best trial's changes
    is_confirmed: bool
    written: list[Path]
    second_opinion: tuple[str, Any] | None  # a stronger bot, and what the change does to its miss


def tuning(
    game: str | Game,
    aim: str,
    free: Any = None,
    games: int | float | None = None,
    bots: Any = None,
    *,
    trials: int | str | None = None,
    penalty: float | str = 0.02,
    **common: Any,
) -> Tuning:
    runner = StudyRunner("tune", game, games, **common)
    goal, cost = Aim.of(runner.game, aim), verdicts.as_share("penalty", penalty)
    runner.also_record(goal.measure.table)
    fields = [_with_base(field) for field in read_fields(runner.game, free, "--free")]
    trials = _FURTHER_TRIALS + _TRIALS_A_FIELD * len(fields) if trials is None else trials
    trials = whole_number("The number of trials", trials, len(fields) + 2, _MOST_TRIALS)
    bases = runner.plans(bots)
    if runner.size.precision is None:
        count = runner.size.count or default_games(bases * trials, stored=False)
    else:
        count = runner.games(
            named(bases, BASE), lambda runs: _estimates(goal, list(runs.values()), True)
        )
    settings = {
        "the aim": str(goal),
        "the free fields": [(field.key, field.values) for field in fields],
        "the games of a trial": count,
        "the trials": trials,
        "the penalty": cost,
    }
    search = Search(
        [len(f.values) for f in fields], tuple(f.values.index(f.base) for f in fields), cost
    )
    with runner.opened(bases[0], settings):
        journal = _Journal(runner, goal, fields, bots, count, trials)
        search.run(journal.gaps_at, trials, bases[0].seed)
        pick = _change(fields, search.best())
        sides = {BASE: bases, TUNED: runner.plans(bots, load(runner.game, pick))}
        plans = {n: _fresh(p) for side, each in sides.items() for n, p in named(each, side).items()}
        runs = runner.play_all(plans, CONFIRMING * count)
        played = {side: [runs[name] for name in named(each, side)] for side, each in sides.items()}
        missed = misses(goal, played[BASE], played[TUNED])
        frame = stacked([missed, *(labelled(_estimates(goal, played[s]), side=s) for s in SIDES)])
        gain = rows_where(missed, side="difference").iloc[0]
        is_confirmed = bool(gain["high"] < 0 and gain["n"] >= verdicts.FEWEST_GAMES)
        written = _write(runner, pick) if is_confirmed else []
        opinion = _second_opinion(runner, goal, sides, count) if is_confirmed else None
    frame.attrs["change"] = pick if is_confirmed else {}
    ranked = sorted(search.tried.items(), key=lambda tried: search.loss(*tried))
    return Tuning(
        aim=goal,
        fields=fields,
        trials=[(_change(fields, at), miss(gaps)) for at, gaps in ranked if gaps is not None],
        trial_games=count,
        pick=pick,
        is_confirmed=is_confirmed,
        written=written,
        second_opinion=opinion,
        **runner.result(frame, runs),
    )


def _second_opinion(
    runner: StudyRunner, aim: Aim, sides: dict[str, list[Plan]], games: int
) -> tuple[str, Any] | None:
    spec = runner.game.spec
    bot, ladder = strongest_bot(spec), [*spec.bots, MASTER]
    kinds = {each.kind for each in sides[BASE][0].bots}
    if not kinds <= set(ladder[: ladder.index(bot)]):
        return None
    plans = [[_fresh(p) for p in runner.plans(bot, each[0].game)] for each in sides.values()]
    games = min(CONFIRMING * games, default_games([*plans[0], *plans[1]] * CONFIRMING))
    base, tuned = ([runner.play(plan, games) for plan in side] for side in plans)
    return bot, next(rows_where(misses(aim, base, tuned), side="difference").itertuples())


class _Journal:
    """Plays the trials, and keeps their gaps. The search is seeded, so it resumes from those."""

    def __init__(
        self, runner: StudyRunner, aim: Aim, fields: list[Field], bots: Any, games: int, trials: int
    ) -> None:
        self.runner, self.aim, self.fields, self.bots = runner, aim, fields, bots
        self.games, self.trials, self.path = games, trials, runner.folder / JOURNAL
        self.gaps: dict[str, list[float]] = {}
        if self.path.exists():
            with read_json(self.path, "a study's") as stored:
                self.gaps = {name: list(map(float, gaps)) for name, gaps in stored["gaps"].items()}

    def gaps_at(self, point: Point) -> Array | None:
        change = _change(self.fields, point)
        name = json.dumps(change)
        if name not in self.gaps:
            try:
                plans = self.runner.plans(self.bots, load(self.runner.game, change))
            except InputError:  # values that are allowed alone may not fit together
                return None
            sums = [self.aim.sums_of(self.runner.play(plan, self.games)) for plan in plans]
            self.gaps[name] = self.aim.gaps(sums).tolist()
            write_json(self.path, {"gaps": self.gaps})
            self.runner.tell(f"{len(self.gaps):,} of at most {self.trials:,} trials")
        return np.array(self.gaps[name])


def _with_base(field: Field) -> Field:
    """Leaving a field as it is must be a choice, and numbers must be in order."""
    values = field.values if field.base in field.values else [field.base, *field.values]
    is_ordered = all(isinstance(value, int | float) for value in values)
    return replace(field, values=sorted(values) if is_ordered else values)


def _change(fields: list[Field], point: Point) -> dict[str, Any]:
    chosen = ((field, field.values[index]) for field, index in zip(fields, point, strict=True))
    return {field.key: value for field, value in chosen if value != field.base}


def _fresh(plan: Plan) -> Plan:
    return replace(plan, seed=fresh_seed(plan.seed))


def _estimates(aim: Aim, runs: list[Run], only_the_aim: bool = False) -> pd.DataFrame:
    whole = {topic.name: topic for topic in (topic_named(runs[0], aim.topic.name), OVERALL)}
    topics = [aim.topic] if only_the_aim else list(whole.values())
    return stacked(
        labelled(with_topics(measure_topics(r, topics)), players=r.players) for r in runs
    )


def _write(runner: StudyRunner, pick: dict[str, Any]) -> list[Path]:
    if runner.out is None:
        return []
    spec, tuned = runner.game.spec, load(runner.game, pick)
    written = [runner.out / RULE_FILE]
    tables.write_rules(
        runner.game.rules.changes() | tables.with_names(pick, runner.game.cards), written[0]
    )
    if tuned.cards.tables != load(spec.name).cards.tables:
        written.append(runner.out / CARDS_FOLDER)
        tables.write_cards(spec.cards.card_tables, tuned.cards, written[1], like=spec.cards.data)
    return written
