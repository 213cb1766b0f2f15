"""What every course of training has: a length, a learning curve, and a checkpoint to go on from."""

import io
import json
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from codex_sim.batch.bots import as_bot, master_with
from codex_sim.batch.plan import Plan, code_of
from codex_sim.batch.samples import results_against
from codex_sim.batch.trained_rows import rows_of
from codex_sim.engine import weights
from codex_sim.engine.bots import MASTER
from codex_sim.engine.game import Game
from codex_sim.errors import InputError
from codex_sim.files import write_files

PRACTICE = -(2**62)  # as a seed, which no run can have
Stored = Mapping[str, Any]  # the entries of a weights file
Show = Callable[["Course"], None]

_FEWEST_CURVE_GAMES, _MOST_CURVE_GAMES = 50, 4000
_CURVE_SHARE = 0.05  # of the games, which measure a point of the curve
_SECONDS_BETWEEN_CHECKPOINTS = 20


@dataclass(frozen=True, kw_only=True)
class Brief:
    """What a course is asked to do."""

    seed: int = 0
    minutes: float | None = None  # or else the game's full number of games
    players: int | None = None  # or else every number
    start: Stored | None = None  # weights to go on from, maybe of another version of the game
    checkpoint: Path | None = None
    points: int = 10  # of the learning curve
    on_terms: float = 0.25  # the share of games in which some cards are barred or must be taken


@dataclass
class Progress:
    """All of a course but the network. `curve` has the win share against the default bot."""

    origin: dict[str, Any]
    rounds: int = 0
    games: int = 0
    seconds: float = 0
    seconds_before: float = 0  # for which the weights that it began with had been trained
    games_a_task: int = 8
    close_lead: float = 2
    curve: list[dict[str, float]] = field(default_factory=list)
    earlier: list[Any] = field(default_factory=list)  # networks, which the last must not lose to


def _possible_counts(game: Game) -> list[int]:
    """A set may have too few cards for the larger tables."""
    fewest, *larger = game.spec.players
    counts = [game.new(fewest).players]
    with suppress(InputError):
        for players in larger:
            counts.append(game.new(players).players)
    return counts


class Course:
    def __init__(self, game: Game, brief: Brief) -> None:
        self.game, self.brief, self.seed = game, brief, brief.seed
        self.players = (
            [game.new(brief.players).players] if brief.players else _possible_counts(game)
        )
        self.origin = {"game": game.name, "seed": brief.seed, "rules_and_cards": game.digest()}
        self.origin |= {
            "code": code_of(game, self.players[0]),
            "minutes": brief.minutes,
            "players": self.players,
        }
        self.progress = Progress(self.origin)
        if brief.start:
            self.progress.seconds_before = brief.start.get("seconds", 0)

    @property
    def usual(self) -> int:
        """The number of players that it practises most."""
        return (
            self.game.usual_players if self.game.usual_players in self.players else self.players[0]
        )

    @property
    def done(self) -> float:
        if self.brief.minutes is None:
            return min(self.progress.games / self.game.spec.learning.games, 1)
        return min(self.progress.seconds / (60 * self.brief.minutes), 1)

    def run(self, workers: int | None, show: Show) -> dict[str, Any]:
        """The entries of a weights file."""
        raise NotImplementedError

    def _entries(self, learner: Any) -> dict[str, Any]:
        spec, progress = self.game.spec, self.progress
        return {
            "bot": MASTER.name,
            "game": spec.name,
            "layout": weights.layout_of(spec),
            "trained_on": self.origin,
            "rows": rows_of(self.game.cards),
            "seconds": round(progress.seconds_before + progress.seconds, 1),
            "curve": progress.curve,
            "network": weights.packed(learner.arrays()),
            "earlier": progress.earlier,
        }

    @property
    def _next_point(self) -> float:
        return (len(self.progress.curve) + 1) / self.brief.points

    def _has_time(self, since: float) -> bool:
        """Before the next point of the curve, and the next checkpoint."""
        is_due = self.progress.seconds - since >= _SECONDS_BETWEEN_CHECKPOINTS
        return self.done < self._next_point and not is_due

    def _add_to_the_curve(self, learner: Any, show: Show) -> None:
        progress = self.progress
        if self.done < self._next_point:
            return
        network = weights.packed(learner.arrays())
        affordable = _CURVE_SHARE * progress.games / (len(progress.curve) + 1)
        games = int(np.clip(affordable, _FEWEST_CURVE_GAMES, _MOST_CURVE_GAMES))
        progress.curve.append({"games": progress.games, **self._test(network, games), "of": games})
        if len(progress.curve) == self.brief.points // 2:
            progress.earlier.append(network)
        show(self)

    def _test(self, network: Any, games: int) -> dict[str, float]:
        """Against the default bot, in each seat in turn, on the same deals at every point."""
        spec, players = self.game.spec, self.usual
        plan = Plan.of(self.game, (as_bot(spec, spec.default_bot),) * players, self.seed)
        found = results_against(plan, master_with(network), -(-games // players), workers=1)
        return {name: round(float(found[name].mean()), 4) for name in ("win", "score")}

    def _save(self, learner: Any) -> None:
        if self.brief.checkpoint:
            stored, progress = io.BytesIO(), json.dumps(asdict(self.progress)).encode()
            np.savez(stored, progress=np.array(progress), **learner.tables())
            write_files({self.brief.checkpoint: stored.getvalue()}, replace=True)

    def _resume(self, learner: Any) -> None:
        """If there is a checkpoint. A learner's `tables` are all that it has learnt."""
        checkpoint, tables = self.brief.checkpoint, learner.tables()
        if not checkpoint or not checkpoint.exists():
            return
        try:
            with np.load(checkpoint) as stored:
                progress = Progress(**json.loads(stored["progress"].item()))
                saved = {name: stored.get(name) for name in tables}
        except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
            raise InputError(
                f"{checkpoint} is damaged, or is no checkpoint. Move it away to train from "
                "the start, or choose another path."
            ) from None
        fits = all(np.shape(saved[name]) == table.shape for name, table in tables.items())
        if progress.origin != self.origin or not fits:
            raise InputError(
                f"{checkpoint} is from a training with other settings. Repeat that one, "
                "remove the file, or choose another path."
            )
        self.progress = progress
        for name, table in tables.items():
            table[...] = saved[name]
