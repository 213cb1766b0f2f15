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
from codex_sim.analysis.contests import overall_topic
from codex_sim.analysis.estimates import measure_topics
from codex_sim.analysis.frames import labelled, rows_where, stacked, with_topics
from codex_sim.analysis.topics import topic_named
from codex_sim.analysis.verdicts import HIGHER, LOWER, NOT_JUDGED, UNSETTLED
from codex_sim.batch.plan import Plan
from codex_sim.batch.run import Run
from codex_sim.engine.bots import MASTER, ladder
from codex_sim.engine.game import Game
from codex_sim.engine.records import Array
from codex_sim.errors import InputError, whole_number
from codex_sim.files import read_json, write_json
from codex_sim.studies import manifest, trust
from codex_sim.studies.fields import Field, read_fields
from codex_sim.studies.options import Count
from codex_sim.studies.own_cards import keep_cards, write_cards
from codex_sim.studies.played import Played, Study, first_doubt, named, run_name
from codex_sim.studies.runner import StudyRunner
from codex_sim.studies.searching import Point, Search
from codex_sim.studies.sizing import default_games, fresh_seed
from codex_sim.tables.loading import load, unchanged

SIDES = BASE, TUNED = "base", "tuned"
RULE_FILE, CARDS_FOLDER, JOURNAL = "tuned.toml", "tuned-cards", "trials.json"
CONFIRMING = 4  # times the games of a trial
MISS, SEARCH_MISS = "miss", "search_miss"  # for the bot that decides, and for a weaker searcher

Gaps = dict[str, list[float]]  # of each trial, by its change in JSON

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

    def results(self) -> dict[str, object]:
        return {"change": self.frame.attrs["change"], "files": self.written, **super().results()}


def tuning(
    game: str | Game,
    aim: str,
    free: Any = None,
    games: Count = None,
    bots: Any = None,
    *,
    trials: int | str | None = None,
    penalty: float | str = 0.02,
    **options: Any,
) -> Tuning:
    """The base and the best change found, on fresh deals, with how far each misses the aim.

    `aim` is a topic to level, such as "objectives" or "seats", or a target such as "rounds=18".
    `free` is like `{"objectives.*.points": range(1, 6)}`. `games` are for each trial. Each changed
    field must cut the miss by `penalty` of the base's. The frame's `attrs["change"]` holds the
    change, which is empty unless the strongest `bot` that played confirms it. The other keywords
    are those of `balance`.
    """
    runner = StudyRunner("tune", game, games, **options)
    goal, cost = Aim.of(runner.game, aim), verdicts.as_share("penalty", penalty)
    runner.record += [goal.measure.table]
    fields = [_with_base(field) for field in read_fields(runner.game, free, "--free")]
    trials = _FURTHER_TRIALS + _TRIALS_A_FIELD * len(fields) if trials is None else trials
    trials = whole_number("The number of trials", trials, len(fields) + 2, _MOST_TRIALS)
    bots = runner.bots(bots)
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
    if runner.out:
        runner.out = _folder_for(runner.out, bases[0], settings)
    with runner.opened(bases[0], settings):
        journal = _Journal(runner, goal, fields, bots, count, trials)
        search.run(journal.gaps_at, trials, bases[0].seed)
        tuned = load(runner.game, _change(fields, search.best()))
        runs = _play_both(runner, bots, tuned, CONFIRMING * count)
        verdict = _hearing(runner.played(runs), goal).gain.verdict
        if verdict in (LOWER, NOT_JUDGED) and (bot := _stronger_bot(bases[0])):
            affordable = default_games(runner.plans(bot) * len(SIDES) * CONFIRMING)
            deals = min(CONFIRMING * count, max(affordable, count))
            runs |= _play_both(runner, bot, tuned, deals, f"{bot}/")
        return tuning_of(runner.played(runs), journal.gaps)


def tuning_of(played: Played, gaps: Gaps | None = None) -> Tuning:
    """`gaps` are those of the trials, which are otherwise read from the folder."""
    goal = Aim.from_words(played.game, played.settings["the aim"])
    gaps = gaps or _read_journal(Path(played.folder or "", JOURNAL))
    tried = [(json.loads(change), miss(np.array(each))) for change, each in gaps.items()]
    a_change = played.settings["the penalty"] * tried[0][1]  # the base is tried first
    tried.sort(key=lambda trial: trial[1] + a_change * len(trial[0]))
    pick = tried[0][0]
    searcher = decider = _hearing(played, goal)
    _players, *stronger, _side = list(played.runs)[-1].split("/")
    if stronger:
        decider = _hearing(played, goal, f"{stronger[0]}/")
    is_confirmed = decider.gain.verdict == LOWER
    parts = [labelled(decider.frame, bot=decider.bot)]
    if decider is not searcher:
        weaker = rows_where(searcher.frame, metric=MISS).assign(metric=SEARCH_MISS, verdict=None)
        parts.append(labelled(weaker, bot=searcher.bot))
    frame = stacked(parts)
    frame.attrs["change"] = pick if is_confirmed else {}
    return Tuning(
        aim=goal,
        trials=tried,
        trial_games=played.settings[_GAMES],
        pick=pick,
        searcher=searcher,
        decider=decider,
        written=_write(played, pick) if is_confirmed else [],
        outdated=[] if is_confirmed else _earlier_answers(played),
        **played.found(frame),
    )


def _earlier_answers(played: Played) -> list[Path]:
    if played.folder is None:
        return []
    folders = [played.folder]
    if played.folder.name == f"{played.settings[_GAMES]}-games":
        folders.insert(0, played.folder.parent)
    files = (folder / name for folder in folders for name in (RULE_FILE, CARDS_FOLDER))
    return [path for path in files if path.exists()]


def _folder_for(out: Path, base: Plan, settings: dict[str, Any]) -> Path:
    """Other games may lead to another answer, so that search gets a folder inside the first's."""
    if not (out / manifest.NAME).is_file() or not manifest.holds_results(out):
        return out
    manifest.checked(
        out, base, {"the study": "tune"} | {k: settings[k] for k in settings if k != _GAMES}
    )
    is_same = manifest.entries(out)["settings"][_GAMES] == settings[_GAMES]
    return out if is_same else out / f"{settings[_GAMES]}-games"


def _stronger_bot(plan: Plan) -> str | None:
    """The game's strongest fast bot that needs no training, if the plan's are all weaker."""
    spec = plan.game.spec
    names = [kind.name for kind in ladder(spec)]
    best = MASTER.name if spec.learning.weights else spec.default_bot
    return best if all(bot.kind.name in names[: names.index(best)] for bot in plan.bots) else None


def _play_both(
    runner: StudyRunner, bots: Any, tuned: Game, games: int, prefix: str = ""
) -> dict[str, Run]:
    plans = named(runner.plans(bots), prefix + BASE) | named(
        runner.plans(bots, tuned), prefix + TUNED
    )
    fresh = {name: replace(plan, seed=fresh_seed(plan.seed)) for name, plan in plans.items()}
    return runner.play_all(fresh, games)


def _hearing(study: Played, aim: Aim, prefix: str = "") -> Hearing:
    names = {side: [run_name(n, prefix + side) for n in study.player_counts] for side in SIDES}
    runs = {name: study.runs[name] for side in SIDES for name in names[side]}
    played = {side: [runs[name] for name in names[side]] for side in SIDES}
    estimates, doubts = _judged_sides(aim, played, study.threshold)
    missed = misses(aim, played[BASE], played[TUNED])
    is_gain = missed["side"] == "difference"
    missed["verdict"] = pd.Series(_verdict_on(missed[is_gain].iloc[0]), missed.index[is_gain])
    if doubt := first_doubt(runs):
        estimates = [trust.withheld(each, doubt) for each in estimates]
    if doubt := doubt or trust.ignored_change(played[TUNED][0].plan, study.game):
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
        self.gaps = _read_journal(self.path) if self.path.exists() else {}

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


def _read_journal(path: Path) -> Gaps:
    with read_json(path, "a study's") as stored:
        return {name: list(map(float, gaps)) for name, gaps in stored["gaps"].items()}


def _with_base(field: Field) -> Field:
    """Leaving a field as it is must be a choice, and numbers must be in order."""
    values = field.values if field.base in field.values else [field.base, *field.values]
    is_ordered = all(isinstance(value, int | float) for value in values)
    return replace(field, values=sorted(values) if is_ordered else values)


def _change(fields: list[Field], point: Point) -> dict[str, Any]:
    chosen = ((field, field.values[index]) for field, index in zip(fields, point, strict=True))
    return {field.key: value for field, value in chosen if value != field.base}


def _estimates(aim: Aim, runs: list[Run], only_the_aim: bool = False) -> pd.DataFrame:
    overall = overall_topic(aim.game)
    whole = {topic.name: topic for topic in (topic_named(runs[0], aim.topic.name), overall)}
    topics = [aim.topic] if only_the_aim else list(whole.values())
    return stacked(
        labelled(with_topics(measure_topics(r, topics)), players=r.players) for r in runs
    )


def _write(played: Played, pick: dict[str, Any]) -> list[Path]:
    if played.folder is None:
        return []
    base, tuned = played.game, load(played.game, pick)
    written = [played.folder / RULE_FILE]
    tables.write_rules(base.rules.changes() | tables.with_names(pick, base.cards), written[0])
    if tuned.cards.tables != unchanged(base).cards.tables:
        written.append(played.folder / CARDS_FOLDER)
        write_cards(tuned, tuned.cards, written[1])
    keep_cards(tuned, played.folder / TUNED)
    return written
