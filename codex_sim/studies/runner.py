"""What every study does: size its runs, claim its folder, play them and say how far it is."""

import json
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from codex_sim.analysis import verdicts
from codex_sim.analysis.rows import Part
from codex_sim.batch import older_files, store
from codex_sim.batch.bots import Bot, line_up, seated
from codex_sim.batch.plan import Plan
from codex_sim.batch.playing import (
    bots_to_resume,
    executor_for,
    play,
    stored_games,
    stored_plan,
    with_stored_masters,
)
from codex_sim.batch.run import Run
from codex_sim.batch.threads import worker_count
from codex_sim.engine.bots import MASTER
from codex_sim.engine.game import MOST_GAMES, Game
from codex_sim.engine.kernels import LUCK
from codex_sim.errors import InputError
from codex_sim.files import as_path, write_json
from codex_sim.learning.course import Stored
from codex_sim.learning.keeping import best_so_far, can_go_on, keep_for_later, with_master
from codex_sim.learning.settling import settled
from codex_sim.progress import SECONDS_BETWEEN_LINES, Ticker
from codex_sim.studies import manifest
from codex_sim.studies.openings import varied
from codex_sim.studies.options import Count, Options
from codex_sim.studies.played import Played, Runs
from codex_sim.studies.sizing import Size, default_games, games_in, pilot_seed, player_counts
from codex_sim.tables.loading import load

RETRAINED = " (retrained)"
Names = Iterable[str]  # of runs

_FIRST_LOOK = 4  # times fewer games than the default


class StudyRunner:
    def __init__(
        self, study: str, game: str | Game, games: Count, typed: Sequence[str] = (), **given: Any
    ) -> None:
        """`given` are the fields of Options, and `typed` the words of the command, if any."""
        self.options = options = Options(**given)
        self.study, self.game = study, load(game, options.rules, options.cards, options.add_cards)
        self.size = Size.of(games, options.precision)
        self.player_counts = player_counts(options.players)
        self.threshold = verdicts.as_share("threshold", options.threshold)
        self.out = None if options.out is None else as_path(options.out)
        self.workers, self._scheduler = worker_count(options.workers), options.scheduler
        record = options.record or ()
        self.record = record.split(",") if isinstance(record, str) else list(record)
        self._typed, self._ticker = list(typed), Ticker()
        self._retrained: Bot | None = None
        self._adapted: dict[str, Bot] = {}
        self._adapts = not self.game.spec.learning.weights

    @property
    def is_timed(self) -> bool:
        """Whether this machine's speed may decide the number of games."""
        return self.is_unsized and self._scheduler is None

    @property
    def is_unsized(self) -> bool:
        return self.size == Size(None, None)

    def bots(self, named: Any) -> Any:
        """If none is named: those of the games in the folder, or else `master`."""
        if named is None and self.out and not self.options.retrain:
            named = bots_to_resume(manifest.first_plan(self.out, self.game), self.game)
        ready = with_master(self.game, named, self.options.progress, self.workers)
        return with_stored_masters(self._earlier_masters, ready)

    @cached_property
    def _earlier_masters(self) -> older_files.Masters:
        return older_files.earlier_masters(self.out, self.game.spec)

    def plans(self, bots: Any, game: Game | None = None) -> list[Plan]:
        """One for each player count."""
        game, ready = game or self.game, self.bots(bots)
        return [self._plan(game, line_up(game.spec, ready, n)) for n in self.player_counts]

    def _plan(self, game: Game, bots: tuple[Bot, ...]) -> Plan:
        knows_luck = game.spec.learning.luck and any(bot.kind.has_network for bot in bots)
        record = [*self.record, LUCK] if knows_luck else self.record
        if self._adapts and game is not self.game:  # `master` will be trained on these very rows
            bots = tuple(
                replace(b, trained_rows=None) if b.label == MASTER.name else b for b in bots
            )
        return Plan.of(game, bots, self.options.seed, record)

    def retrained(self, plan: Plan, name: str) -> Bot:
        """A `master` that has practised the plan's game, once, into the study's folder."""
        if MASTER.name not in plan.labels:
            raise InputError(f"Only {MASTER.name} is retrained, and it does not play here.")
        return replace(self._trained_on(plan, name), label=MASTER.name + RETRAINED)

    def _trained_on(self, plan: Plan, name: str) -> Bot:
        start = next(bot.file for bot in plan.bots if bot.label == MASTER.name)
        start = start or best_so_far(self.game) or {}  # a stored run has only the network
        with tempfile.TemporaryDirectory() as spare:
            path = (self.folder or Path(spare)) / "weights" / f"{name}.json"
            given = plan.seed, self.options.progress, self.workers
            return settled(plan.game, path, start if can_go_on(plan.game, start) else None, *given)

    def adapted(self, game: Game, start: Stored) -> Stored:
        """Go on from these weights, for the runs of this version. Those that ship stay."""
        if not self._adapts:
            return start
        path = self.folder / "weights" / f"{game.version}.json"
        bot = settled(game, path, start, 0, self.options.progress, self.workers)
        keep_for_later(game, path)
        return bot.file

    def _fitted(self, plan: Plan) -> Plan:
        """A bot that knew only the base would pass its blunders off as the effect of a change."""
        if MASTER.name not in plan.labels:
            return varied(plan)
        if self._retrained:
            plan = in_place_of_master(plan, self._retrained)
        elif self._adapts and (name := plan.game.version) != self.game.version:
            if name not in self._adapted:
                self._adapted = {name: self._trained_on(plan, name)}  # a folder has the others
            plan = in_place_of_master(plan, self._adapted[name])
        return varied(plan)

    @contextmanager
    def opened(
        self, base: Plan, settings: Mapping[str, Any], is_a_run: bool = False
    ) -> Iterator[None]:
        """Own the folder. Without `out` the runs lie in a temporary one.

        A study that `is_a_run` keeps its first run in the folder itself, or all in memory.
        """
        with ExitStack() as stack:
            if self._scheduler is not None:
                cluster = executor_for(base, self.workers, self._scheduler)
                self._scheduler = stack.enter_context(cluster).client
            self.folder: Any = self.out
            if not is_a_run:
                counts = [n or base.players for n in self.player_counts]
                settings = {"the player counts": counts, **settings}
                self.folder = self.out or Path(stack.enter_context(tempfile.TemporaryDirectory()))
            self._settings = json.loads(json.dumps({"the study": self.study, **settings}))
            if self.folder:
                names = [manifest.NAME, store.MANIFEST] if is_a_run else [manifest.NAME]
                stack.enter_context(store.claimed(self.folder, *names))
                self._manifest = manifest.checked(self.folder, base, self._settings)
                if self._adapts:  # a study that began with one bot for all goes on with it
                    self._adapts = self._manifest.setdefault(
                        "adapts", not manifest.holds_results(self.folder)
                    )
                asked = {"threshold": self.threshold, "typed": self._typed}
                self._manifest |= {**asked, "game": self.game.to_json(), "finished": False}
                if not manifest.holds_results(self.folder):  # else its runs are yet to be checked
                    self._write_manifest()
            if self.options.retrain:
                self._retrained = self.retrained(base, "base")
            yield
            if self.folder:
                self._manifest["finished"] = True
                self._write_manifest()

    def _write_manifest(self) -> None:
        write_json(self.folder / manifest.NAME, self._manifest)

    def games(self, plans: Mapping[str, Plan], precise: Callable[[Runs], pd.DataFrame]) -> int:
        """For each run. `precise` gives the estimates that the precision is about."""

        def pilot(count: int) -> pd.DataFrame:
            apart = {name: replace(p, seed=pilot_seed(p.seed)) for name, p in plans.items()}
            return precise({name: self.play(plan, count) for name, plan in apart.items()})

        return self.size.games(list(plans.values()), pilot)

    def timed_games(self, seconds: float, plans: Mapping[str, Plan], most: int = MOST_GAMES) -> int:
        """As many as each plan plays in this time, up to `most`. The folder keeps the number."""
        if self.folder and "games" in self._manifest:
            return int(self._manifest["games"])
        games = min(
            games_in(seconds, [self._fitted(p) for p in plans.values()], self.workers), most
        )
        if self.folder:
            self._manifest["games"] = games
        return games

    def play_in_two_looks(
        self, plans: Mapping[str, Plan], games: tuple[int, int], still_open: Callable[[Runs], Names]
    ) -> dict[str, Run]:
        """The first number of `games` for all, and the second for the runs that are `still_open`.

        That is decided on the first games alone, so a study that resumes decides the same.
        """
        first, most = games
        runs = self.play_all(plans, first, or_more=True)
        names = still_open({name: Part(run, range(first)) for name, run in runs.items()})
        return runs | self.play_all({name: plans[name] for name in names}, most, or_more=True)

    def default_looks(self, plans: Mapping[str, Plan]) -> tuple[int, int]:
        most = default_games(list(plans.values()))
        return -(-most // _FIRST_LOOK), most

    def play_all(
        self, plans: Mapping[str, Plan], games: int, or_more: bool = False
    ) -> dict[str, Run]:
        """A run of other settings, or a longer one, is refused before any of its fellows is played.

        With `or_more`, a longer one stays as it is.
        """
        counts = dict.fromkeys(plans, games)
        if self.folder:
            for name, plan in plans.items():
                # A run that has not begun needs no training yet.
                is_begun = stored_plan(self.folder / name, plan.game)
                kept = is_begun and stored_games(self.folder / name, self._fitted(plan), "study")
                if kept and or_more:
                    counts[name] = max(games, store.read_manifest(kept.folder, plan.game).games)
                elif kept:
                    kept.refuse_to_shrink(games)
            self._manifest["runs"] = list(dict.fromkeys([*self._manifest["runs"], *plans]))
            self._write_manifest()
        runs = {}
        for number, (name, plan) in enumerate(plans.items(), 1):
            runs[name] = self.play(plan, counts[name], self.folder and self.folder / name)
            done = f"{number:,} of {len(plans):,} runs" if len(plans) > 1 else name or "one run"
            self.tell(f"{done} of {counts[name]:,} games", number == len(plans))
        return runs

    def play(self, plan: Plan, games: int, folder: Path | None = None) -> Run:
        is_long = plan.microseconds * games / self.workers > SECONDS_BETWEEN_LINES * 1e6
        plan = replace(plan, bots=seated(self._fitted(plan).bots))
        with ExitStack() as stack:
            executor = stack.enter_context(executor_for(plan, self.workers, self._scheduler))
            if folder and folder != self.folder:
                stack.enter_context(store.claimed(folder, store.MANIFEST))
            run = play(executor, games, folder, self.options.progress and is_long)
        run.workers, run.keeps_notes, run.shows_progress = self.workers, True, self.options.progress
        return run

    def tell(self, text: str, always: bool = False) -> None:
        if self.options.progress:
            self._ticker.tell(f"{self.study}: {text}", always)

    def played(self, runs: Runs) -> Played:
        return Played(
            game=self.game,
            settings=self._settings,
            runs=runs,
            folder=self.out,
            threshold=self.threshold,
            typed=self._typed,
        )


def in_place_of_master(plan: Plan, bot: Bot) -> Plan:
    bot.check_suits(plan.game)
    return replace(plan, bots=tuple(bot if old.label == MASTER.name else old for old in plan.bots))
