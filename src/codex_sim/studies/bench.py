"""What every study does: size its runs, claim its folder, play them and say how far it is."""

import functools
import inspect
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ParamSpec

import pandas as pd

from codex_sim.analysis import verdicts
from codex_sim.batch import store
from codex_sim.batch.bots import line_up
from codex_sim.batch.plan import Plan
from codex_sim.batch.run import Run
from codex_sim.batch.simulate import simulate
from codex_sim.batch.threads import worker_count
from codex_sim.engine.game import Game
from codex_sim.files import PathLike, as_path
from codex_sim.games import load
from codex_sim.studies import manifest
from codex_sim.studies.sizing import Size, pilot_seed, player_counts
from codex_sim.ticker import SECONDS_BETWEEN_LINES, Ticker

Arguments = ParamSpec("Arguments")
Runs = Mapping[str, Run]  # by the name of each run's folder


@dataclass(frozen=True, kw_only=True)
class Study:
    """A study's result, with what its report needs."""

    frame: pd.DataFrame
    game: Game
    runs: Runs
    folder: Path | None
    threshold: float

    @property
    def first_run(self) -> Run:
        return next(iter(self.runs.values()))


def returning_frame(study: Callable[Arguments, Study]) -> Callable[Arguments, pd.DataFrame]:
    """A study as the library offers it."""

    @functools.wraps(study)
    def frame_of(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> pd.DataFrame:
        result = study(*arguments, **keywords)
        result.frame.attrs["notice"] = result.game.notice
        return result.frame

    signature = inspect.signature(study).replace(return_annotation=pd.DataFrame)
    frame_of.__signature__ = signature  # type: ignore[attr-defined]
    return frame_of


class Bench:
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
    ) -> None:
        self.study, self.game = study, load(game, rules, cards, add_cards)
        self.size, self.player_counts = Size.of(games, precision), player_counts(players)
        self.threshold = verdicts.as_share("threshold", threshold)
        self.out = None if out is None else as_path(out)
        self.seed, self.record, self.progress = seed, record, progress
        self._workers, self._scheduler = worker_count(workers), scheduler
        self._ticker = Ticker()

    def also_record(self, *tables: str) -> None:
        self.record = with_tables(self.record, *tables)

    def plans(self, bots: Any, game: Game | None = None) -> list[Plan]:
        """One for each player count."""
        game = game or self.game
        line_ups = (line_up(game.spec, bots, players) for players in self.player_counts)
        return [Plan.of(game, seated, self.seed, self.record) for seated in line_ups]

    @contextmanager
    def opened(self, base: Plan, settings: Mapping[str, Any]) -> Iterator[None]:
        """Own the folder. Without `out` the runs lie in a temporary one, not in memory."""
        settings = {
            "the player counts": [n or base.players for n in self.player_counts],
            **settings,
        }
        with ExitStack() as stack:
            if self._scheduler is not None:
                from codex_sim.batch.cluster import Cluster

                self._scheduler = stack.enter_context(Cluster(base, self._scheduler)).client
            self.folder = self.out or Path(stack.enter_context(tempfile.TemporaryDirectory()))
            stack.enter_context(store.claimed(self.folder, manifest.NAME))
            manifest.keep(self.folder, self.study, base, settings)
            yield

    def games(self, plans: Mapping[str, Plan], precise: Callable[[Runs], pd.DataFrame]) -> int:
        """For each run. `precise` gives the estimates that the precision is about."""

        def pilot(count: int) -> pd.DataFrame:
            apart = {name: replace(p, seed=pilot_seed(p.seed)) for name, p in plans.items()}
            return precise({name: self.play(plan, count) for name, plan in apart.items()})

        return self.size.games(list(plans.values()), pilot)

    def play_all(self, plans: Mapping[str, Plan], games: int) -> dict[str, Run]:
        for name, plan in plans.items():
            manifest.check_run(self.folder / name, plan)
        runs = {}
        for number, (name, plan) in enumerate(plans.items(), 1):
            runs[name] = self.play(plan, games, self.folder / name)
            self.tell(f"{number:,} of {len(plans):,} runs of {games:,} games", number == len(plans))
        return runs

    def play(self, plan: Plan, games: int, folder: Path | None = None) -> Run:
        is_long = plan.microseconds * games / self._workers > SECONDS_BETWEEN_LINES * 1e6
        return simulate(
            plan.game,
            games,
            plan.bots,
            seed=plan.seed,
            out=folder,
            record=plan.details,
            workers=self._workers,
            scheduler=self._scheduler,
            progress=self.progress and is_long,
        )

    def tell(self, text: str, always: bool = False) -> None:
        if self.progress:
            self._ticker.tell(f"{self.study}: {text}", always)

    def result(self, frame: pd.DataFrame, runs: Runs) -> dict[str, Any]:
        """The fields of a Study."""
        settled = {"game": self.game, "folder": self.out, "threshold": self.threshold}
        return {"frame": frame, "runs": runs, **settled}


def with_tables(record: Any, *tables: str) -> list[str]:
    """What the user asked to record, and these too."""
    return [*(record.split(",") if isinstance(record, str) else record or ()), *tables]


def named(plans: list[Plan], name: str) -> dict[str, Plan]:
    """By the folders of their runs."""
    return {run_name(plan.players, name): plan for plan in plans}


def run_name(players: int, name: str) -> str:
    return f"{players}-players/{name}"
