"""The main job: is this game balanced? At each player count, and at two levels of skill."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from codex_sim.analysis import verdicts
from codex_sim.analysis.estimates import measure_topics
from codex_sim.analysis.frames import labelled, stacked
from codex_sim.analysis.topics import SEATS, fair_value, judged_topics, topics_of
from codex_sim.analysis.verdicts import Outcome
from codex_sim.batch.run import Run, open_run
from codex_sim.batch.store import MANIFEST
from codex_sim.engine.game import Game
from codex_sim.engine.topics import Topic
from codex_sim.errors import InputError
from codex_sim.files import PathLike
from codex_sim.studies import manifest
from codex_sim.studies.runner import Runs, StudyRunner


@dataclass(frozen=True)
class Level:
    """One run, and its estimates by topic."""

    run: Run
    estimates: Mapping[str, pd.DataFrame]

    @classmethod
    def of(cls, run: Run) -> "Level":
        return cls(run, measure_topics(run, topics_of(run)))

    def judged(self, topic: Topic, threshold: float) -> pd.DataFrame:
        frame = self.estimates[topic.name]
        frame = frame[frame["metric"] == (topic.judged or topic.compared)].reset_index(drop=True)
        return verdicts.judge(frame, fair_value(topic, self.run.players), threshold)


@dataclass(frozen=True)
class TopicFinding:
    topic: Topic
    players: int
    rows: pd.DataFrame  # each with its verdict

    def count(self, *kinds: str) -> int:
        return int(self.rows["verdict"].isin(kinds).sum())

    @property
    def outcome(self) -> Outcome:
        if self.count(verdicts.STRONG, verdicts.WEAK):
            return Outcome.UNEVEN
        if self.count(verdicts.UNSETTLED):
            return Outcome.UNSETTLED
        return Outcome.BORDERLINE if self.count(verdicts.BORDERLINE) else Outcome.LEVEL


@dataclass(frozen=True, repr=False)
class Balance:
    """What `cs.balance` returns: `verdicts(topic)`, `estimates(topic)`, `run` and `runs`."""

    levels: list[Level]  # one for each player count
    weaker: Mapping[int, Level]  # by player count, where a weaker line-up played too
    threshold: float
    unplayed: Sequence[Path] = ()  # the further runs that an interruption left without a game

    @property
    def run(self) -> Run:
        """The first player count's run."""
        return self.levels[0].run

    @property
    def runs(self) -> list[Run]:
        """Every run: one for each player count and level of skill."""
        return [level.run for level in (*self.levels, *self.weaker.values())]

    @property
    def topics(self) -> list[Topic]:
        """The sections of its report."""
        return topics_of(self.run)

    def estimates(self, topic: str) -> pd.DataFrame:
        """A topic's tidy frame for every run, with `players` and `bots` in front."""
        levels = (*self.levels, *self.weaker.values())
        frames = [_labelled(level.run, level.estimates[topic]) for level in levels]
        return pd.concat(frames, ignore_index=True)

    def can_judge(self, topic: Topic) -> bool:
        """With different bots in the seats, a seat's wins are its bot's."""
        mixed = len(self.run.plan.labels) > 1
        has_metric = any(m.metric in (topic.judged, topic.compared) for m in topic.measures)
        return has_metric and not (mixed and topic.name == SEATS.name)

    def verdicts(self, topic: str) -> pd.DataFrame:
        """The judged metric of a topic with its `verdict`, and `skill` if a weaker bot played."""
        found = next((t for t in self.topics if t.name == topic and self.can_judge(t)), None)
        if found is None:
            judged = ", ".join(t.name for t in self.topics if self.can_judge(t))
            raise InputError(f"There are no verdicts on {topic!r}. Choose from: {judged}.")
        frames = []
        for level in self.levels:
            frame = level.judged(found, self.threshold)
            if weaker := self.weaker.get(level.run.players):
                other = weaker.judged(found, self.threshold)["verdict"]
                frame["skill"] = list(map(verdicts.across_skill, frame["verdict"], other))
            frames.append(_labelled(level.run, frame))
        return pd.concat(frames, ignore_index=True)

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


def balance_study(game: str | Game, games: Any = None, bots: Any = None, **common: Any) -> Balance:
    runner = StudyRunner("balance", game, games, **common)
    spec = runner.game.spec
    runner.also_record(*spec.output.balance_records)
    first, *others = runner.plans(bots)
    main = {"": first} | {f"{manifest.FURTHER_RUNS}/{p.players}-players": p for p in others}
    ladder = list(spec.bots)
    below = ladder[: ladder.index(spec.default_bot)][-1:] if bots is None else []
    weaker = {
        f"{manifest.FURTHER_RUNS}/{plan.players}-players-weaker": plan
        for bot in below
        for plan in runner.plans(bot)
    }

    def win_rates(runs: Runs) -> pd.DataFrame:
        found = (measure_topics(run, judged_topics(run)) for run in runs.values())
        return stacked(frame for frames in found for frame in frames.values())

    with runner.opened(first, {}, is_a_run=True):
        runs = runner.play_all(main | weaker, runner.games(main, win_rates))
    checks = {runs[name].players: Level.of(runs[name]) for name in weaker}
    return Balance([Level.of(runs[name]) for name in main], checks, runner.threshold)


def balance_of(run: Run | PathLike, threshold: float | str = verdicts.THRESHOLD) -> Balance:
    """The balance of a run that has been played, with the further runs of its latest command."""
    run = run if isinstance(run, Run) else manifest.open_single_run(run)
    folders = manifest.further_runs(run.folder) if run.folder else []
    begun = (open_run(folder) for folder in folders if (folder / MANIFEST).exists())
    played = {other.folder: other for other in begun if other.games}
    levels = [Level.of(each) for each in (run, *played.values())]
    main = [level for level in levels if level.run.plan.labels == run.plan.labels]
    weaker = {
        level.run.players: level for level in levels if level.run.plan.labels != run.plan.labels
    }
    unplayed = [folder for folder in folders if folder not in played]
    return Balance(main, weaker, verdicts.as_share("threshold", threshold), unplayed)


def _labelled(run: Run, frame: pd.DataFrame) -> pd.DataFrame:
    return labelled(frame, players=run.players, bots=",".join(run.plan.labels))
