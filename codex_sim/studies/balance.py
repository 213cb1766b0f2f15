"""The main job: is this game balanced? At each player count, and at several levels of skill."""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import Any

import pandas as pd

from codex_sim.analysis import verdicts
from codex_sim.analysis.contests import SEATS
from codex_sim.analysis.estimates import measure_topics
from codex_sim.analysis.frames import labelled, stacked
from codex_sim.analysis.topics import (
    fair_value,
    families_in,
    family_topics,
    judged_topics,
    topics_of,
    what_matters,
)
from codex_sim.analysis.verdicts import Outcome
from codex_sim.batch import older_files
from codex_sim.batch.ahead import compiling_ahead
from codex_sim.batch.plan import Plan
from codex_sim.batch.playing import stored_plan
from codex_sim.batch.run import Run, open_run
from codex_sim.batch.shards import compile_kernels
from codex_sim.batch.store import MANIFEST
from codex_sim.engine.bots import MASTER, ladder
from codex_sim.engine.game import Game
from codex_sim.engine.kernels import LUCK
from codex_sim.engine.topics import Topic
from codex_sim.errors import InputError
from codex_sim.files import PathLike, write_files
from codex_sim.learning.keeping import weights_in_cache
from codex_sim.studies import history, manifest, trust
from codex_sim.studies.character import Character
from codex_sim.studies.choices.findings import Choices, examine, stored_choices, weights_of
from codex_sim.studies.options import Count
from codex_sim.studies.own_cards import keep_cards
from codex_sim.studies.played import Runs
from codex_sim.studies.runner import StudyRunner

_SECONDS = 50  # of play by default, which leaves time for the rest within about a minute
_BESIDE_EXPERIMENTS = 10  # in their place, where chosen cards take the rest of the time
_FIRST_GAMES, _FIRST_MICROSECONDS = 100_000, 2_000_000
_AIMLESS = 2  # the ladder begins with `random` and `greedy`, whose games would confirm nothing


@dataclass(frozen=True)
class Level:
    """One run, and its estimates by topic."""

    run: Run
    estimates: Mapping[str, pd.DataFrame]
    doubt: trust.Doubt | None  # why none of them is judged

    @classmethod
    def of(cls, run: Run) -> "Level":
        return cls(run, measure_topics(run, _with_families(run)), trust.doubt_of(run))

    def judged(self, topic: Topic, threshold: float) -> pd.DataFrame:
        frame = self.estimates[topic.name]
        frame = frame[frame["metric"] == (topic.judged or topic.compared)].reset_index(drop=True)
        if topic.name == SEATS.name and self.run.game.is_one_team(self.run.players):
            frame = frame[:0]
        fair = fair_value(topic, self.run.players, frame)
        frame = verdicts.judge(frame, fair, what_matters(topic, fair, threshold))
        ignored = trust.doubts_of_rows(self.run.plan, topic.keys, frame)
        return trust.withheld(frame, self.doubt or ignored)


@dataclass(frozen=True)
class TopicFinding:
    topic: Topic
    players: int
    rows: pd.DataFrame  # each with its verdict

    @property
    def fair(self) -> float:
        return fair_value(self.topic, self.players, self.rows)

    def count(self, *kinds: str) -> int:
        return int(self.rows["verdict"].isin(kinds).sum())

    @property
    def outcome(self) -> Outcome:
        if self.count(verdicts.STRONG, verdicts.WEAK):
            return Outcome.UNEVEN
        if 2 * self.count(verdicts.NOT_JUDGED) > len(self.rows):
            return Outcome.NOT_JUDGED
        if 2 * self.count(verdicts.UNSETTLED) >= len(self.rows):
            return Outcome.UNSETTLED
        if self.count(verdicts.BORDERLINE):
            return Outcome.BORDERLINE
        return Outcome.MOSTLY_LEVEL if self.count(*verdicts.UNDECIDED) else Outcome.LEVEL


@dataclass(frozen=True, repr=False)
class Balance:
    """What `cs.balance` returns: `verdicts(topic)`, `estimates(topic)`, `run` and `runs`."""

    levels: list[Level]  # one for each player count
    weaker: list[Level]  # the same for each weaker bot that played too
    threshold: float
    unplayed: Sequence[Path] = ()  # the further runs that an interruption left without a game

    @property
    def run(self) -> Run:
        """The first player count's run."""
        return self.levels[0].run

    @property
    def runs(self) -> list[Run]:
        """Every run: one for each player count and level of skill."""
        return [level.run for level in (*self.levels, *self.weaker)]

    @property
    def game(self) -> Game:
        return self.run.game

    @property
    def folder(self) -> Path | None:
        return self.run.folder

    def results(self) -> dict[str, object]:
        """What `--json` prints."""
        return {
            "verdicts": {t.name: self.verdicts(t.name) for t in self.topics if self.can_judge(t)},
            "estimates": {topic.name: self.estimates(topic.name) for topic in self.topics},
            "character": self.character and vars(self.character),
            "choices": self.choices and self.choices.results(),
            "since": self.since and vars(self.since),
        }

    @functools.cached_property
    def topics(self) -> list[Topic]:
        """The sections of its report."""
        return _with_families(self.run)

    def families_of(self, topic: Topic) -> Topic | None:
        """The topic that pools the like cards of this one, if it has any."""
        return self._families.get(topic.name)

    def family_faults(self, topic: Topic) -> pd.DataFrame:
        """The families of several of its cards that are strong or weak, each with its `ids`."""
        if not (families := self.families_of(topic)):
            return pd.DataFrame(columns=["players", "family", "verdict", "ids"])
        frame, members = self.verdicts(families.name), dict[str, list[int]]()
        for number, family in families_in(self.game, str(topic.keys[0].table)).items():
            members.setdefault(family, []).append(number)
        frame["ids"] = [members[family] for family in frame["family"]]
        is_off = frame["verdict"].isin([verdicts.STRONG, verdicts.WEAK])
        return frame[is_off & (frame["ids"].map(len) > 1)]

    def is_of_families(self, topic: Topic) -> bool:
        return any(topic is each for each in self._families.values())

    @functools.cached_property
    def _families(self) -> dict[str, Topic]:
        pooled = {topic.name for topic in family_topics(self.run)}
        return {cards.name: each for each, cards in pairwise(self.topics) if each.name in pooled}

    def ladder(self, players: int) -> list[Level]:
        """The weaker bots' levels at this player count, the strongest first."""
        return [level for level in self.weaker[::-1] if level.run.players == players]

    @functools.cached_property
    def character(self) -> Character | None:
        """How much skill pays and how tense it is, from a few seconds of further games."""
        return Character.of(self.run)

    @functools.cached_property
    def choices(self) -> Choices | None:
        """The experiments on the cards that players choose, for the first player count."""
        return stored_choices(self.run)

    @property
    def since(self) -> history.Since | None:
        """Which problems went and came with the latest edit of a user's game."""
        return history.stored_since(self.run)

    def problems(self) -> Iterator[str]:
        for found in self.findings:
            who = f", with {found.players} players" * (len(self.levels) > 1)
            rows = found.rows[found.rows["verdict"].isin([verdicts.STRONG, verdicts.WEAK])]
            if "name" in rows and not self.is_of_families(found.topic):
                yield from (f"{r.name} is too {r.verdict}{who}" for r in rows.itertuples())
            elif len(rows):
                yield f"the {found.topic.title.lower()} are uneven{who}"
        yield from self.choices.problems() if self.choices else ()

    def estimates(self, topic: str) -> pd.DataFrame:
        """A topic's tidy frame for every run, with `players` and `bots` in front."""
        levels = (*self.levels, *self.weaker)
        frames = [_labelled(level.run, level.estimates[topic]) for level in levels]
        return pd.concat(frames, ignore_index=True)

    @property
    def is_together(self) -> bool:
        """Whether the players were one team against the game, at every player count."""
        return all(self.game.is_one_team(level.run.players) for level in self.levels)

    def can_judge(self, topic: Topic) -> bool:
        """With different bots in the seats, a seat's wins are its bot's."""
        mixed = len(self.run.plan.labels) > 1
        has_metric = any(m.metric in (topic.judged, topic.compared) for m in topic.measures)
        return has_metric and not ((mixed or self.is_together) and topic.name == SEATS.name)

    def verdicts(self, topic: str) -> pd.DataFrame:
        """The judged metric of a topic with its `verdict`, and `skill` if weaker bots played.

        Where the verdict is "not judged", the column `why` gives the reason and what to run.
        """
        found = next((t for t in self.topics if t.name == topic and self.can_judge(t)), None)
        if found is None and self.choices and topic in ("cards", "choices"):
            return _labelled(self.run, self.choices.cards)
        if found is None:
            judged = ", ".join(t.name for t in self.topics if self.can_judge(t))
            judged += ", choices" * bool(self.choices)
            raise InputError(f"There are no verdicts on {topic!r}. Choose from: {judged}.")
        frames = []
        for level in self.levels:
            frame = level.judged(found, self.threshold)
            if ladder := self.ladder(level.run.players):
                others = (each.judged(found, self.threshold)["verdict"] for each in ladder)
                frame["skill"] = list(map(verdicts.across_skill, frame["verdict"], *others))
            frames.append(_labelled(level.run, frame))
        return pd.concat(frames, ignore_index=True)

    @property
    def doubt(self) -> trust.Doubt | None:
        """Why nothing at all is judged, if that is so."""
        return self.levels[0].doubt if all(level.doubt for level in self.levels) else None

    @functools.cached_property
    def findings(self) -> list[TopicFinding]:
        """The verdicts on each topic that can be judged, for each player count."""
        return [
            TopicFinding(topic, int(str(players)), frame)
            for topic in filter(self.can_judge, self.topics)
            for players, frame in self.verdicts(topic.name).groupby("players")
        ]

    def _repr_html_(self) -> str:
        notes = (*(repr(run)[1:-1] for run in self.runs), self.run.game.notice)
        tables = (
            f"<h4>{escape(topic.title)}</h4>{self.verdicts(topic.name).to_html(max_rows=20)}"
            for topic in filter(self.can_judge, self.topics)
        )
        return "".join([*(f"<p>{escape(note)}</p>" for note in notes), *tables])

    def __repr__(self) -> str:
        return f"<Balance of {self.run.game.name}: {', '.join(map(repr, self.runs))}>"


def balance_study(
    game: str | Game,
    games: Count = None,
    bots: Any = None,
    *,
    first_look: Callable[[Balance], None] | None = None,  # gets a quick study by a weaker bot
    **options: Any,
) -> Balance:
    """Is the game balanced? `balance("codex", 10_000).verdicts("objectives")` gives a table.

    With no `bots`, the strongest fast bot plays, and weaker ones check its findings. `players` is
    a count or several. `threshold` is the difference in win rate that matters. `precision`, in
    place of `games`, is how far a judged win rate's interval may reach. `retrain` first lets
    `master` practise these rules and cards. The rest is as for `simulate`.
    """
    runner = StudyRunner("balance", game, games, **options)
    runner.record += runner.game.spec.output.balance_records

    def win_rates(runs: Runs) -> pd.DataFrame:
        found = (measure_topics(run, judged_topics(run)) for run in runs.values())
        return stacked(frame for frames in found for frame in frames.values())

    first, *others = runner.plans(bots)
    if stored := stored_plan(runner.out, runner.game):  # a plain run grows with its own tables
        unasked = {LUCK, *runner.game.spec.output.balance_records} - set(stored.details)
        first = replace(first, details=tuple(t for t in first.details if t not in unasked))
    main = {"": first} | {f"{manifest.FURTHER_RUNS}/{p.players}-players": p for p in others}
    weaker = _weaker_plans(runner, first) if bots is None else {}
    with runner.opened(first, {}, is_a_run=True):
        start = weights_of(first)
        has_master = any(bot.kind == MASTER for bot in first.bots)
        if runner.is_timed and has_master and not first.has_python:
            is_new = not (runner.out and manifest.holds_results(runner.out))
            if first_look and weaker and is_new:
                _look_first(runner, first, list(weaker.values()), first_look)
            count = runner.timed_games(_BESIDE_EXPERIMENTS if start else _SECONDS, main | weaker)
        else:
            count = runner.games(main, win_rates)
        runs = runner.play_all(main | weaker, count)
        levels = [[Level.of(runs[name]) for name in names] for names in (main, weaker)]
        study = Balance(levels[0], levels[1], runner.threshold)
        if start and not study.levels[0].doubt:
            examine(study.run, start)
        if runner.game.kernels.code and not any(level.doubt for level in study.levels):
            asked = [level.run.players for level in study.levels], first.labels, study.threshold
            history.remember(study.run, asked, list(study.problems()))
        if runner.out:
            _keep_for_the_report(study, runner.out, is_default=bots is None)
    return study


def _keep_for_the_report(study: Balance, folder: Path, is_default: bool) -> None:
    game, copy = study.run.game, folder / "weights" / f"{MASTER.name}.json"
    keep_cards(game, folder)
    if is_default and game.kernels.code and not copy.exists() and weights_in_cache(game).exists():
        write_files({copy: weights_in_cache(game).read_bytes()})
    if not study.levels[0].doubt:
        _ = study.character  # which goes into the run's notes


def _look_first(
    runner: StudyRunner, main: Plan, weaker: list[Plan], show: Callable[[Balance], None]
) -> None:
    has_helper = runner.workers > 1 and not main.game.kernels.code
    with compiling_ahead(main) if has_helper else nullcontext():
        games = min(_FIRST_GAMES, max(1, int(_FIRST_MICROSECONDS / weaker[0].microseconds)))
        show(Balance([Level.of(runner.play(weaker[0], games))], [], runner.threshold))
        for plan in weaker:
            compile_kernels(plan)


def _weaker_plans(runner: StudyRunner, main: Plan) -> dict[str, Plan]:
    """The two rungs below its bot, by their folders."""
    kinds, top = ladder(main.game.spec), main.bots[0].kind
    if len(main.labels) > 1 or top not in kinds:
        return {}
    rungs = kinds[_AIMLESS : kinds.index(top)][-2:]
    names = {
        f"{manifest.FURTHER_RUNS}/{plan.players}-players-{kind.name}": plan
        for kind in rungs
        for plan in runner.plans(kind.name)
    }
    return {
        older_files.weaker_folder(runner.out, name, plan.labels): plan
        for name, plan in names.items()
    }


def _with_families(run: Run) -> list[Topic]:
    """Each topic of families stands before that of its cards."""
    families = {topic.name: topic for topic in family_topics(run)}
    return [
        each
        for topic in topics_of(run)
        for each in (topic.judged and families.pop(f"{topic.keys[0].name}_families", None), topic)
        if each
    ]


def balance_of(run: Run | PathLike, threshold: float | str = verdicts.THRESHOLD) -> Balance:
    """The balance of a run that has been played, with the further runs of its latest command."""
    run = run if isinstance(run, Run) else manifest.open_single_run(run)
    folders = manifest.further_runs(run.folder) if run.folder else []
    begun = (open_run(folder) for folder in folders if (folder / MANIFEST).exists())
    played = {other.folder: other for other in begun if other.games}
    levels = [Level.of(each) for each in (run, *played.values())]
    main = [level for level in levels if level.run.plan.labels == run.plan.labels]
    weaker = [level for level in levels if level.run.plan.labels != run.plan.labels]
    unplayed = [folder for folder in folders if folder not in played]
    return Balance(main, weaker, verdicts.as_share("threshold", threshold), unplayed)


def _labelled(run: Run, frame: pd.DataFrame) -> pd.DataFrame:
    return labelled(frame, players=run.players, bots=",".join(run.plan.labels))
