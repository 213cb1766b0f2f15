"""What every study does: size its runs, claim its folder, play them and say how far it is."""

import functools
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from codex_sim.analysis import verdicts
from codex_sim.batch import store
from codex_sim.batch.bots import Bot, as_bot, line_up, seated, strongest_bot
from codex_sim.batch.plan import Plan
from codex_sim.batch.run import Run
from codex_sim.batch.simulate import executor_for, play, stored_games
from codex_sim.batch.threads import worker_count
from codex_sim.engine.game import Game
from codex_sim.engine.kernels import LUCK, SEARCH_ON_MASTER
from codex_sim.engine.weights import MASTER
from codex_sim.errors import InputError
from codex_sim.files import PathLike, as_path, write_json
from codex_sim.studies import manifest
from codex_sim.studies.sizing import Size, games_in, pilot_seed, player_counts
from codex_sim.studies.train import train
from codex_sim.studies.trust import Doubt, doubt_of, withheld
from codex_sim.tables.loading import load
from codex_sim.ticker import SECONDS_BETWEEN_LINES, Ticker

Runs = Mapping[str, Run]  # by the name of each run's folder

TRAINING_MINUTES = 1.0  # of a `master` that a study trains for itself
RETRAINED = " (retrained)"


@dataclass(frozen=True, kw_only=True)
class Study:
    """A study's result, with what its report needs."""

    frame: pd.DataFrame
    game: Game
    runs: Runs
    folder: Path | None
    threshold: float
    doubt: Doubt | None  # why nothing in it is judged

    @property
    def first_run(self) -> Run:
        return next(iter(self.runs.values()))


class StudyRunner:
    """The keywords that all studies take, and the playing of their runs."""

    def __init__(
        self,
        study: str,
        game: str | Game,
        games: Any,
        *,
        players: Any = None,
        precision: float | str | None = None,
        threshold: float | str = verdicts.THRESHOLD,
        seed: int = 0,
        out: PathLike | None = None,
        rules: Any = None,
        cards: Any = None,
        add_cards: Any = None,
        record: Any = (),
        workers: int | None = None,
        scheduler: Any = None,
        progress: bool = False,
        retrain: bool = False,
    ) -> None:
        self.study, self.game = study, load(game, rules, cards, add_cards)
        self.size, self.player_counts = Size.of(games, precision), player_counts(players)
        self.threshold = verdicts.as_share("threshold", threshold)
        self.out = None if out is None else as_path(out)
        self.seed, self.record, self.progress = seed, record, progress
        self.workers, self._scheduler = worker_count(workers), scheduler
        self._ticker, self._retrain = Ticker(), retrain

    @functools.cached_property
    def is_without_master(self) -> bool:
        """Whether the folder holds a study that other bots played, and so must finish."""
        kinds = manifest.stored_bots(self.out, self.study) if self.out else []
        return bool(kinds) and MASTER not in kinds

    @property
    def is_local(self) -> bool:
        return self._scheduler is None

    @property
    def default_bot(self) -> str:
        spec = self.game.spec
        return spec.default_bot if self.is_without_master else strongest_bot(spec)

    def trained(self, plan: Plan, name: str, kind: str = MASTER, label: str = RETRAINED) -> Bot:
        """A bot for the plan's game, whose weights lie in the folder. It is trained only once."""
        with tempfile.TemporaryDirectory() as spare:
            path = (self.folder or Path(spare)) / "weights" / f"{name}.json"
            length: dict[str, Any] = {"minutes": TRAINING_MINUTES, "workers": self.workers}
            given = length if kind == MASTER else {}
            bot = as_bot(plan.game.spec, train(plan.game, path, plan.seed, self.progress, **given))
        return replace(bot, label=kind + label)  # no path, so that the folder may move

    def _fitted(self, plan: Plan) -> Plan:
        """With `retrain`, the shipped `master` gives way to one that has practised the base."""
        if not self._retrain or MASTER not in plan.labels:
            return plan
        self._retrained.check_suits(plan.game)
        bots = (self._retrained if bot.label == MASTER else bot for bot in plan.bots)
        return replace(plan, bots=tuple(bots))

    def also_record(self, *tables: str) -> None:
        asked = self.record.split(",") if isinstance(self.record, str) else self.record or ()
        self.record = [*asked, *tables]

    def plans(self, bots: Any, game: Game | None = None) -> list[Plan]:
        """One for each player count."""
        game = game or self.game
        bots = self.default_bot if bots is None else bots
        line_ups = (line_up(game.spec, bots, players) for players in self.player_counts)
        return [self._plan(game, seated) for seated in line_ups]

    def _plan(self, game: Game, bots: tuple[Bot, ...]) -> Plan:
        plan = Plan.of(game, bots, self.seed, self.record)
        if game.spec.learning.luck and {bot.kind for bot in bots} & {MASTER, SEARCH_ON_MASTER}:
            return Plan.of(game, bots, self.seed, [*plan.details, LUCK])
        return plan

    @contextmanager
    def opened(
        self, base: Plan, settings: Mapping[str, Any], is_a_run: bool = False
    ) -> Iterator[None]:
        """Own the folder. Without `out` the runs lie in a temporary one.

        A study that `is_a_run` keeps its first run in the folder itself, or all in memory.
        """
        if self._retrain and MASTER not in base.labels:
            raise InputError(f"Only {MASTER} is retrained, and it does not play here.")
        with ExitStack() as stack:
            if self._scheduler is not None:
                cluster = executor_for(base, self.workers, self._scheduler)
                self._scheduler = stack.enter_context(cluster).client
            self.folder: Any = self.out
            if not is_a_run:
                counts = [n or base.players for n in self.player_counts]
                settings = {"the player counts": counts, **settings}
                self.folder = self.out or Path(stack.enter_context(tempfile.TemporaryDirectory()))
            if self.folder:
                manifests = [manifest.NAME, *[store.MANIFEST] * is_a_run]
                stack.enter_context(store.claimed(self.folder, *manifests))
                self._manifest = manifest.checked(self.folder, self.study, base, settings)
                if not manifest.holds_results(self.folder):  # else its runs are yet to be checked
                    write_json(self.folder / manifest.NAME, self._manifest)
            if self._retrain:
                self._retrained = self.trained(base, "base")
            yield

    def games(self, plans: Mapping[str, Plan], precise: Callable[[Runs], pd.DataFrame]) -> int:
        """For each run. `precise` gives the estimates that the precision is about."""

        def pilot(count: int) -> pd.DataFrame:
            apart = {name: replace(p, seed=pilot_seed(p.seed)) for name, p in plans.items()}
            return precise({name: self.play(plan, count) for name, plan in apart.items()})

        return self.size.games(list(plans.values()), pilot)

    def timed_games(self, seconds: float, plans: Mapping[str, Plan], runs: int = 1) -> int:
        """As many as so many `runs` of each plan play in this time. The folder keeps the number."""
        if self.folder and "games" in self._manifest:
            return int(self._manifest["games"])
        games = games_in(seconds / runs, [self._fitted(p) for p in plans.values()], self.workers)
        if self.folder:
            self._manifest["games"] = games
        return games

    def play_all(self, plans: Mapping[str, Plan], games: int) -> dict[str, Run]:
        """A run of other settings is refused before any of its fellows is played or extended."""
        plans = {name: self._fitted(plan) for name, plan in plans.items()}
        if self.folder:
            for name, plan in plans.items():
                stored_games(self.folder / name, plan, "study")
            self._manifest["runs"] += list(plans)
            write_json(self.folder / manifest.NAME, self._manifest)
        runs = {}
        for number, (name, plan) in enumerate(plans.items(), 1):
            runs[name] = self.play(plan, games, self.folder and self.folder / name)
            done = f"{number:,} of {len(plans):,} runs" if len(plans) > 1 else name or "one run"
            self.tell(f"{done} of {games:,} games", number == len(plans))
        return runs

    def play(self, plan: Plan, games: int, folder: Path | None = None) -> Run:
        is_long = plan.microseconds * games / self.workers > SECONDS_BETWEEN_LINES * 1e6
        plan = replace(plan, bots=seated(self._fitted(plan).bots))
        with ExitStack() as stack:
            executor = stack.enter_context(executor_for(plan, self.workers, self._scheduler))
            if folder and folder != self.folder:
                stack.enter_context(store.claimed(folder, store.MANIFEST))
            run = play(executor, games, folder, self.progress and is_long)
        run.workers = self.workers
        return run

    def tell(self, text: str, always: bool = False) -> None:
        if self.progress:
            self._ticker.tell(f"{self.study}: {text}", always)

    def result(self, frame: pd.DataFrame, runs: Runs, doubt: Doubt | None = None) -> dict[str, Any]:
        """The fields of a Study. With a doubt, its frame has no verdicts."""
        settled = {"game": self.game, "folder": self.out, "threshold": self.threshold}
        frame = withheld(frame, doubt)
        frame.attrs["notice"] = self.game.notice
        return {"frame": frame, "runs": runs, "doubt": doubt, **settled}


def first_doubt(runs: Runs) -> Doubt | None:
    """For a study whose answer rests on all its runs. Their folders must still be there."""
    for name, run in runs.items():
        if doubt := doubt_of(run):
            is_first = run is next(iter(runs.values()))
            return doubt if is_first else replace(doubt, reason=f"{doubt.reason} (Run {name}.)")
    return None


def named(plans: list[Plan], name: str) -> dict[str, Plan]:
    """By the folders of their runs."""
    return {run_name(plan.players, name): plan for plan in plans}


def run_name(players: int, name: str) -> str:
    return f"{players}-players/{name}"
