"""The main job: is this game balanced? At each player count, and at two levels of skill."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from codex_sim.analysis import verdicts
from codex_sim.analysis.estimates import measure_topics
from codex_sim.analysis.frames import labelled, stacked
from codex_sim.analysis.topics import SEATS, fair_value, judged_topics, topics_of
from codex_sim.batch.bots import line_up
from codex_sim.batch.plan import Plan
from codex_sim.batch.run import Run, open_run
from codex_sim.batch.simulate import simulate
from codex_sim.batch.store import MANIFEST
from codex_sim.engine.game import Game
from codex_sim.engine.topics import Topic
from codex_sim.errors import InputError
from codex_sim.files import PathLike, as_path
from codex_sim.games import load
from codex_sim.studies import manifest
from codex_sim.studies.bench import with_tables
from codex_sim.studies.sizing import Size, pilot_seed, player_counts

FURTHER_RUNS = "also"  # the folder, inside the first run's, that holds the others
_LATEST = f"{FURTHER_RUNS}/runs.json"  # names those of them that the latest command asked for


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


@dataclass(frozen=True, repr=False)
class Balance:
    """What `cs.balance` returns."""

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
        return [level.run for level in (*self.levels, *self.weaker.values())]

    @property
    def topics(self) -> list[Topic]:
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

    def _repr_html_(self) -> str:
        notes = (*(repr(run)[1:-1] for run in self.runs), self.run.game.notice)
        tables = (
            f"<h4>{escape(topic.title)}</h4>{self.verdicts(topic.name).to_html(max_rows=20)}"
            for topic in filter(self.can_judge, self.topics)
        )
        return "".join([*(f"<p>{escape(note)}</p>" for note in notes), *tables])

    def __repr__(self) -> str:
        return f"<Balance of {self.run.game.name}: {', '.join(map(repr, self.runs))}>"


def balance(
    game: str | Game,
    games: int | float | None = None,
    bots: Any = None,
    *,
    players: int | str | Iterable[int] | None = None,
    precision: float | str | None = None,
    threshold: float | str = verdicts.THRESHOLD,
    seed: int = 0,
    out: PathLike | None = None,
    rules: Any = None,
    cards: Any = None,
    add_cards: Any = None,
    record: Any = (),
    **execution: Any,
) -> Balance:
    """Simulate and estimate. With no `bots`, the strongest fast bot plays, and the next one too.

    `threshold` is the difference in win rate that matters. `precision`, in place of `games`, is
    how far the interval of a judged win rate may reach. The rest is as for `simulate`.
    """
    loaded, threshold = (
        load(game, rules, cards, add_cards),
        verdicts.as_share("threshold", threshold),
    )
    spec = loaded.spec
    record = with_tables(record, *spec.balance_records)
    plans = [Plan.of(loaded, line_up(spec, bots, n), seed, record) for n in player_counts(players)]

    def pilot(count: int) -> pd.DataFrame:
        quietly: dict[str, Any] = execution | {"progress": False}
        quietly |= {"seed": pilot_seed(plans[0].seed), "record": record}
        runs = [simulate(loaded, count, plan.bots, **quietly) for plan in plans]
        return stacked(f for run in runs for f in measure_topics(run, judged_topics(run)).values())

    games = Size.of(games, precision).games(plans, pilot)
    main = len(plans)
    if bots is None and len(spec.bots) > 1:
        weaker = list(spec.bots)[-2]
        plans += [Plan.of(loaded, line_up(spec, weaker, p.players), seed, record) for p in plans]

    def play(plan: Plan, folder: Path | None) -> Level:
        return Level.of(
            simulate(loaded, games, plan.bots, seed=seed, out=folder, record=record, **execution)
        )

    folder = None if out is None else as_path(out)
    further = {
        f"{plan.players}-players{'-weaker' * (index >= main)}": plan
        for index, plan in enumerate(plans[1:], 1)
    }
    levels = [play(plans[0], folder)]
    if folder and (further or (folder / FURTHER_RUNS).exists()):
        manifest.write_json(folder / _LATEST, {"runs": list(further)})
    levels += [play(plan, folder and folder / FURTHER_RUNS / n) for n, plan in further.items()]
    return Balance(levels[:main], {level.run.players: level for level in levels[main:]}, threshold)


def balance_of(run: Run | PathLike, threshold: float | str = verdicts.THRESHOLD) -> Balance:
    """The balance of a run that has been played, with the further runs of its latest command."""
    run = run if isinstance(run, Run) else manifest.open_single_run(run)
    folders = _further_folders(run.folder) if run.folder else []
    begun = (open_run(folder) for folder in folders if (folder / MANIFEST).exists())
    played = {other.folder: other for other in begun if other.games}
    levels = [Level.of(each) for each in (run, *played.values())]
    main = [level for level in levels if level.run.plan.labels == run.plan.labels]
    weaker = {
        level.run.players: level for level in levels if level.run.plan.labels != run.plan.labels
    }
    unplayed = [folder for folder in folders if folder not in played]
    return Balance(main, weaker, verdicts.as_share("threshold", threshold), unplayed)


def _further_folders(folder: Path) -> list[Path]:
    """Those that are listed; in a folder that has no list, all."""
    home = folder / FURTHER_RUNS
    if not (folder / _LATEST).exists():
        return [path.parent for path in sorted(home.glob(f"*/{MANIFEST}"))]
    listed = manifest.read_json(folder / _LATEST, runs=lambda names: [home / n for n in names])
    return list(listed["runs"])


def _labelled(run: Run, frame: pd.DataFrame) -> pd.DataFrame:
    return labelled(frame, players=run.players, bots=",".join(run.plan.labels))
