"""Which change should we make? A search of freed fields, whose pick is confirmed on fresh deals."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from codex_sim import tables
from codex_sim.analysis import verdicts
from codex_sim.analysis.aims import Aim, harmed, miss, misses
from codex_sim.analysis.estimates import measure_topics
from codex_sim.analysis.frames import labelled, rows_where, stacked, with_topics
from codex_sim.analysis.topics import OVERALL, topic_named
from codex_sim.analysis.verdicts import HIGHER, LOWER, NOT_JUDGED, UNSETTLED
from codex_sim.batch.bots import strongest_bot
from codex_sim.batch.plan import Plan
from codex_sim.batch.run import Run
from codex_sim.engine.game import Game
from codex_sim.engine.kernels import GREEDY
from codex_sim.engine.records import Array
from codex_sim.engine.weights import MASTER
from codex_sim.errors import InputError, whole_number
from codex_sim.files import read_json, write_json
from codex_sim.studies import manifest, trust
from codex_sim.studies.fields import Field, read_fields
from codex_sim.studies.runner import Study, StudyRunner, first_doubt, named
from codex_sim.studies.searching import Point, Search
from codex_sim.studies.sizing import default_games, fresh_seed
from codex_sim.tables.loading import load

SIDES = BASE, TUNED = "base", "tuned"
RULE_FILE, CARDS_FOLDER, JOURNAL = "tuned.toml", "tuned-cards", "trials.json"
CONFIRMING = 4  # times the games of a trial
MISS, SEARCH_MISS = "miss", "search_miss"  # for the bot that decides, and for a weaker searcher

_GAMES = "the games of a trial"
_MOST_TRIALS = 10_000
_TRIALS_A_FIELD, _FURTHER_TRIALS = 2, 20


@dataclass(frozen=True)
class Hearing:
    """What one line-up found when the base and the best trial met the same fresh deals."""

    runs: dict[str, Run]
    frame: pd.DataFrame  # the misses, then both sides' estimates
    doubts: list[trust.Doubt]  # about the bots, or the cards that the aim or the change concerns

    @property
    def first_run(self) -> Run:
        return next(iter(self.runs.values()))

    @property
    def bot(self) -> str:
        return ",".join(self.first_run.plan.labels)

    @property
    def gain(self) -> pd.Series:
        """The tuned miss less the base's. The verdict LOWER confirms the change."""
        return rows_where(self.frame, metric=MISS, side="difference").iloc[0]


@dataclass(frozen=True, kw_only=True)
class Tuning(Study):
    aim: Aim
    fields: list[Field]
    trials: list[tuple[dict[str, Any], float]]  # each one's changes and miss, best first
    trial_games: int
    pick: dict[str, Any]  # the best trial's changes
    searcher: Hearing  # by the bots that played the trials
    decider: Hearing  # by the strongest bot that played, which may be the same
    written: list[Path]
    outdated: list[Path]  # files of an earlier answer, which this one does not confirm

    @property
    def is_confirmed(self) -> bool:
        return bool(self.decider.gain.verdict == LOWER)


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
        _GAMES: count,
        "the trials": trials,
        "the penalty": cost,
    }
    search = Search(
        [len(f.values) for f in fields], tuple(f.values.index(f.base) for f in fields), cost
    )
    if given_folder := runner.out:
        runner.out = _folder_for(given_folder, bases[0], settings)
    with runner.opened(bases[0], settings):
        journal = _Journal(runner, goal, fields, bots, count, trials)
        search.run(journal.gaps_at, trials, bases[0].seed)
        pick = _change(fields, search.best())
        sides = {BASE: bases, TUNED: runner.plans(bots, load(runner.game, pick))}
        searcher = decider = _hear(runner, goal, sides, CONFIRMING * count)
        if searcher.gain.verdict in (LOWER, NOT_JUDGED) and (bot := _stronger_bot(bases[0])):
            sides = {side: runner.plans(bot, plans[0].game) for side, plans in sides.items()}
            affordable = default_games([*sides[BASE], *sides[TUNED]] * CONFIRMING)
            deals = min(CONFIRMING * count, max(affordable, count))
            decider = _hear(runner, goal, sides, deals, f"{bot}/")
        is_confirmed = decider.gain.verdict == LOWER
        written = _write(runner, pick) if is_confirmed else []
        folders = dict.fromkeys(filter(None, [given_folder, runner.out]))
        files = (folder / name for folder in folders for name in (RULE_FILE, CARDS_FOLDER))
        outdated = [path for path in files if path.exists() and not is_confirmed]
    parts = [labelled(decider.frame, bot=decider.bot)]
    if decider is not searcher:
        weaker = rows_where(searcher.frame, metric=MISS).assign(metric=SEARCH_MISS, verdict=None)
        parts.append(labelled(weaker, bot=searcher.bot))
    frame = stacked(parts)
    frame.attrs["change"] = pick if is_confirmed else {}
    ranked = sorted(search.tried.items(), key=lambda tried: search.loss(*tried))
    return Tuning(
        aim=goal,
        fields=fields,
        trials=[(_change(fields, at), miss(gaps)) for at, gaps in ranked if gaps is not None],
        trial_games=count,
        pick=pick,
        searcher=searcher,
        decider=decider,
        written=written,
        outdated=outdated,
        **runner.result(frame, searcher.runs | decider.runs),
    )


def _folder_for(out: Path, base: Plan, settings: dict[str, Any]) -> Path:
    """Other games may lead to another answer, so that search gets a folder inside the first's."""
    if not (out / manifest.NAME).is_file() or not manifest.holds_results(out):
        return out
    manifest.checked(out, "tune", base, {k: v for k, v in settings.items() if k != _GAMES})
    with read_json(out / manifest.NAME, "a study's") as stored:
        is_same = stored["settings"][_GAMES] == settings[_GAMES]
    return out if is_same else out / f"{settings[_GAMES]}-games"


def _stronger_bot(plan: Plan) -> str | None:
    """The game's strongest fast bot, if all of the plan's are known to be weaker."""
    spec = plan.game.spec
    bot, ladder = strongest_bot(spec), [*spec.bots, MASTER]
    weaker = ladder[: ladder.index(bot)]
    if bot == MASTER:
        weaker.append(GREEDY)  # which every game has, listed or not
    return bot if all(each.kind in weaker for each in plan.bots) else None


def _hear(
    runner: StudyRunner,
    aim: Aim,
    sides: dict[str, list[Plan]],
    games: int,
    prefix: str = "",
) -> Hearing:
    names = {side: named(plans, prefix + side) for side, plans in sides.items()}
    runs = runner.play_all({n: _fresh(p) for side in SIDES for n, p in names[side].items()}, games)
    played = {side: [runs[name] for name in names[side]] for side in SIDES}
    estimates, doubts = _judged_sides(aim, played, runner.threshold)
    missed = misses(aim, played[BASE], played[TUNED])
    is_gain = missed["side"] == "difference"
    missed["verdict"] = pd.Series(_verdict_on(missed[is_gain].iloc[0]), missed.index[is_gain])
    if doubt := first_doubt(runs):
        estimates = [trust.withheld(each, doubt) for each in estimates]
    if doubt := doubt or trust.ignored_change(sides[TUNED][0], runner.game):
        missed, doubts = trust.withheld(missed, doubt), [doubt, *doubts]
    frame = stacked([missed, *estimates]).fillna({"why": ""})
    return Hearing(runs, frame, doubts)


def _verdict_on(gain: pd.Series) -> str:
    if gain.n < verdicts.FEWEST_GAMES:
        return UNSETTLED
    return LOWER if gain.high < 0 else HIGHER if gain.low > 0 else UNSETTLED


def _judged_sides(
    aim: Aim, played: dict[str, list[Run]], threshold: float
) -> tuple[list[pd.DataFrame], list[trust.Doubt]]:
    """Both sides' estimates. Those of the aim have a `verdict`, and say if they were `harmed`."""
    frames, aimed, doubts = {}, {}, []
    for side, runs in played.items():
        frames[side] = labelled(_estimates(aim, runs), side=side)
        rows = rows_where(frames[side], topic=aim.topic.name, metric=aim.measure.metric)
        doubted = trust.doubts_of_rows(runs[0].plan, aim.topic.keys, rows)
        aimed[side] = trust.withheld(aim.judged(rows, threshold), doubted)
        doubts += list(doubted.dropna())
    is_judged = aimed[TUNED]["verdict"] != NOT_JUDGED
    aimed[TUNED]["harmed"] = (harmed(aimed[BASE], aimed[TUNED]) & is_judged).astype("boolean")
    added = {side: rows.filter(["verdict", "why", "harmed"]) for side, rows in aimed.items()}
    return [frames[side].join(added[side]) for side in SIDES], doubts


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
