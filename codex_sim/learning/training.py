"""A course of training: rounds of practice, a learning curve, and a checkpoint to resume from."""

import io
import json
import math
import time
import zipfile
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from codex_sim.batch.bots import Bot, as_bot
from codex_sim.batch.plan import Plan, code_of
from codex_sim.batch.samples import results_against
from codex_sim.batch.threads import worker_count
from codex_sim.batch.trained_rows import rows_of
from codex_sim.engine import weights
from codex_sim.engine.bots import MASTER
from codex_sim.engine.game import Game
from codex_sim.engine.random import derive
from codex_sim.errors import InputError
from codex_sim.files import write_files
from codex_sim.learning.fitting import Learner, groups_of, untrained
from codex_sim.learning.inputs import find_inputs
from codex_sim.learning.lessons import Lessons
from codex_sim.learning.practice import Practice
from codex_sim.learning.scouting import untrained_scouts

_TASKS, _LESSONS_A_TASK = 10, 2500  # a round; they do not depend on the number of workers
_PASSES = 2  # each round is learnt so often
_VARIANTS, _VARIED_TASKS, _LARGER_TASKS = 150, 3, 1
_RATE, _ADAPTING_RATE, _LAST_RATE = 3e-4, 5e-5, 3e-6
# In log-odds. Without features, it learns nothing about an action that it does not try.
_NOISE, _FEATURELESS_NOISE, _LAST_NOISE = 0.14, 1.0, 0.06
_CLOSE_LEAD = 0.6  # of the winner's usual lead
_CURVE_POINTS, _FEWEST_CURVE_GAMES, _MOST_CURVE_GAMES = 10, 50, 4000
_CURVE_SHARE = 0.05  # of the games, which measure a point of the curve
_SECONDS_BETWEEN_CHECKPOINTS = 20
PRACTICE = -(2**62)  # as a seed, which no run can have


@dataclass
class Progress:
    """All of a course but the network. `curve` has the win share against the default bot."""

    origin: dict[str, Any]
    rounds: int = 0
    games: int = 0
    seconds: float = 0
    games_a_task: int = 8
    close_lead: float = 2
    curve: list[dict[str, float]] = field(default_factory=list)


def _possible_counts(game: Game) -> list[int]:
    """A set may have too few cards for the larger tables."""
    fewest, *larger = game.spec.players
    counts = [game.new(fewest).players]
    with suppress(InputError):
        for players in larger:
            counts.append(game.new(players).players)
    return counts


class Course:
    """Without `minutes`, a full training from nothing. With them, from any shipped weights."""

    def __init__(
        self, game: Game, seed: int, minutes: float | None, players: int | None, checkpoint: Path
    ) -> None:
        self.game, self.seed, self.minutes, self.checkpoint = game, seed, minutes, checkpoint
        self.players = _possible_counts(game) if players is None else [game.new(players).players]
        self.is_adapting = minutes is not None and game.spec.learning.weights is not None
        self.origin = {"game": game.name, "seed": seed, "rules_and_cards": game.digest()}
        self.origin |= {
            "code": code_of(game, self.players[0]),
            "minutes": minutes,
            "players": self.players,
        }
        self.progress = Progress(self.origin)

    @property
    def usual(self) -> int:
        """The number of players that it practises most."""
        return (
            self.game.usual_players if self.game.usual_players in self.players else self.players[0]
        )

    @property
    def done(self) -> float:
        if self.minutes is None:
            return min(self.progress.games / self.game.spec.learning.games, 1)
        return min(self.progress.seconds / (60 * self.minutes), 1)

    def run(self, workers: int | None, show: Callable[["Course"], None]) -> dict[str, Any]:
        """The entries of a weights file."""
        learner, practice = self._first_learner(), Practice(self.game.kernels)
        if self.checkpoint.exists():
            self._resume(learner)
        tables = self._tables()
        self._test(learner, 1)  # compiles, before the clock starts
        with ThreadPoolExecutor(worker_count(workers)) as pool:
            while self.done < 1:
                self._stretch(learner, practice, tables, pool, show)
                self._save(learner)
        return self._entries(learner)

    def _entries(self, learner: Any) -> dict[str, Any]:
        spec, packed = self.game.spec, weights.packed(learner.arrays())
        head: dict[str, Any] = {
            "bot": MASTER.name,
            "game": spec.name,
            "layout": weights.layout_of(spec),
        }
        head |= {"trained_on": self.origin, "rows": rows_of(self.game.cards)}
        return head | {"curve": self.progress.curve, "network": packed}

    def _stretch(
        self,
        learner: Learner,
        practice: Practice,
        tables: Callable[[int], tuple[Game, int]],
        pool: ThreadPoolExecutor,
        show: Callable[["Course"], None],
    ) -> None:
        """Rounds up to the next point of the curve. Each is played while the last one is learnt."""
        progress, played = self.progress, []  # type: ignore[var-annotated]
        started, before = time.monotonic(), progress.seconds
        is_playing, recent = True, deque[Lessons](maxlen=_PASSES * _TASKS)
        while is_playing or played:
            generator = np.random.default_rng([self.seed, progress.rounds])
            arrays, done = learner.arrays(), self.done
            first_rate = _ADAPTING_RATE if self.is_adapting else _RATE
            rate = _LAST_RATE + first_rate * (1 - done) ** 2
            first_noise = _NOISE if self.game.spec.learning.features else _FEATURELESS_NOISE
            noise = _LAST_NOISE + first_noise * (1 - done) ** 2 * (not self.is_adapting)
            learning = pool.submit(learner.learn, [*recent], rate, generator) if played else None
            is_playing = self._has_time(before)
            tasks: list[Future[Lessons]] = []
            for task in range(progress.rounds * _TASKS, (progress.rounds + is_playing) * _TASKS):
                game, players = tables(task)
                given = {"games": progress.games_a_task, "close_lead": progress.close_lead}
                key = derive(derive(PRACTICE, self.seed), task)
                tasks.append(
                    pool.submit(
                        practice.play, game.setup(players), players, arrays, noise, key=key, **given
                    )
                )
            played = [task.result() for task in tasks]
            recent.extend(played)
            if learning:
                learning.result()
            if played:
                games, lessons = (
                    sum(each.games for each in played),
                    sum(len(each.lessons) for each in played),
                )
                progress.rounds, progress.games = progress.rounds + 1, progress.games + games
                progress.games_a_task = min(
                    math.ceil(_LESSONS_A_TASK * games / max(lessons, 1)), _LESSONS_A_TASK
                )
                progress.close_lead = max(
                    _CLOSE_LEAD * float(np.median([each.mean_lead for each in played])), 0.25
                )
            progress.seconds = before + time.monotonic() - started
            show(self)
        self._add_to_the_curve(learner, show)

    @property
    def _next_point(self) -> float:
        return (len(self.progress.curve) + 1) / _CURVE_POINTS

    def _has_time(self, since: float) -> bool:
        """Before the next point of the curve, and the next checkpoint."""
        is_due = self.progress.seconds - since >= _SECONDS_BETWEEN_CHECKPOINTS
        return self.done < self._next_point and not is_due

    def _add_to_the_curve(self, learner: Any, show: Callable[["Course"], None]) -> None:
        progress = self.progress
        if self.done >= self._next_point:
            affordable = _CURVE_SHARE * progress.games / (len(progress.curve) + 1)
            games = int(np.clip(affordable, _FEWEST_CURVE_GAMES, _MOST_CURVE_GAMES))
            progress.curve.append(
                {"games": progress.games, **self._test(learner, games), "of": games}
            )
            show(self)

    def _tables(self) -> Callable[[int], tuple[Game, int]]:
        """From a task's number to its game and number of players: mostly the fewest."""
        variety = None if self.is_adapting else self.game.spec.learning.variety
        generator = np.random.default_rng(self.seed)
        variants = [variety(self.game, generator) for _ in range(_VARIANTS)] if variety else []
        larger = self.players[1:]

        def table(task: int) -> tuple[Game, int]:
            round, slot = divmod(task, _TASKS)
            is_varied = variants and slot < _VARIED_TASKS
            game = (
                variants[(round * _VARIED_TASKS + slot) % len(variants)] if is_varied else self.game
            )
            is_larger = larger and (slot >= _TASKS - _LARGER_TASKS or slot == round % _TASKS)
            return game, larger[(round + slot) % len(larger)] if is_larger else self.players[0]

        return table

    def _first_learner(self) -> Learner:
        spec, features = self.game.spec, self.game.spec.learning.features
        rows = weights.rows_of(spec)
        if self.is_adapting:
            arrays = weights.shipped_arrays(spec, weights.shipped(spec).digest)
        else:
            inputs = b"" if features else find_inputs(self.game, self.players).tobytes()
            arrays = untrained(
                rows, np.frombuffer(inputs, np.uint8), np.random.default_rng(self.seed)
            )
        if count := spec.learning.scouts:
            arrays = {"scouts": untrained_scouts(count, np.random.default_rng(self.seed)), **arrays}
        return Learner(arrays, groups_of(features.added if features else [], rows))

    def _test(self, learner: Any, games: int) -> dict[str, float]:
        """Against the default bot, in each seat in turn, on the same deals at every point."""
        spec, players = self.game.spec, self.usual
        master = Bot(MASTER.name, MASTER, {"network": weights.packed(learner.arrays())})
        plan = Plan.of(self.game, (as_bot(spec, spec.default_bot),) * players, self.seed)
        found = results_against(plan, master, -(-games // players), workers=1)
        return {name: round(float(found[name].mean()), 4) for name in ("win", "score")}

    def _save(self, learner: Any) -> None:
        stored = io.BytesIO()
        progress = np.array(json.dumps(asdict(self.progress)))
        np.savez(
            stored,
            table=learner.table,
            sizes=learner.sizes,
            inputs=learner.inputs,
            scouts=learner.scouts.table if learner.scouts else 0,
            progress=progress,
        )
        write_files({self.checkpoint: stored.getvalue()}, replace=True)

    def _resume(self, learner: Any) -> None:
        try:
            with np.load(self.checkpoint) as stored:
                progress = Progress(**json.loads(stored["progress"].item()))
                table, sizes, inputs = stored["table"], stored["sizes"], stored["inputs"]
                scouts = stored.get("scouts")
        except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
            raise InputError(
                f"{self.checkpoint} is damaged, or is no checkpoint. Move it away to train from "
                "the start, or choose another path."
            ) from None
        if progress.origin != self.origin or table.shape != learner.table.shape:
            raise InputError(
                f"{self.checkpoint} is from a training with other settings. Repeat that one, "
                "remove the file, or choose another path."
            )
        self.progress, learner.table[:] = progress, table
        learner.sizes, learner.inputs = sizes, inputs
        if learner.scouts and scouts is not None:
            learner.scouts.table[:] = scouts
