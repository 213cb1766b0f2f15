"""Training `master` into a file: on request, or by itself for a game that ships with none."""

import hashlib
import json
import math
import os
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import filelock

from codex_sim.batch.bots import Bot, as_bot, listed_bots
from codex_sim.batch.plan import code_of
from codex_sim.engine import weights
from codex_sim.engine.bots import MASTER
from codex_sim.engine.game import Game
from codex_sim.engine.random import LARGEST_SEED
from codex_sim.errors import InputError, shown, whole_number
from codex_sim.files import PathLike, as_path, locked, remove, write_files, write_json
from codex_sim.jit.cache import cache_folder
from codex_sim.learning.policy_course import PolicyCourse
from codex_sim.learning.training import Course
from codex_sim.progress import progress_of
from codex_sim.tables.loading import load

TRAINING_MINUTES = 1.0  # of a `master` that nobody asked to train

_MOST_MINUTES = 7 * 24 * 60
_BAR = 30  # characters, for a win share of 100%


def train(
    game: str | Game,
    out: PathLike,
    seed: int | str = 0,
    progress: bool = False,
    *,
    bot: str | None = None,
    minutes: float | str | None = None,
    players: int | None = None,
    workers: int | None = None,
) -> str:
    """Write a weights file, and return the bot that plays with it: `master:weights=FILE`.

    With `minutes`, `master` goes on from the game's shipped weights if it has any; without, it
    gets a full training. The same call resumes a killed one, and keeps a finished file.
    """
    game, path = load(game), as_path(out)
    if bot not in (None, MASTER.name):
        raise InputError(f"Only {MASTER.name} can be trained, not {bot!r}.")
    return _trained(game, path, seed, progress, _as_minutes(minutes), players, workers)


def _trained(
    game: Game,
    path: Path,
    seed: int | str,
    progress: bool,
    minutes: float | None,
    players: int | None,
    workers: int | None,
    start: Path | None = None,
) -> str:
    if "," in str(path):
        raise InputError(f"A comma separates a bot's options, so {path} cannot name its weights.")
    seed = whole_number("The seed", seed, 0, LARGEST_SEED)
    checkpoint = path.with_name(f"{path.name}.checkpoint")
    given = game, seed, minutes, players, checkpoint
    course = PolicyCourse(*given, start=start) if game.kernels.rulebook else Course(*given)
    if not _is_trained(path, course.origin):
        lock_file = path.with_name(f".{path.name}.lock")
        with locked(path, lock_file), progress_of("Training", progress) as show:
            if not _is_trained(path, course.origin):  # by another process, a moment ago
                stored = course.run(workers, lambda _: show(course.done, _how_it_goes(course)))
                write_json(path, stored, replace=False)
                remove(checkpoint)
        with suppress(OSError):  # from now on the weights themselves keep other trainings out
            lock_file.unlink()
    return f"{MASTER.name}:weights={path}"


def briefly_trained(
    game: Game,
    path: Path,
    seed: int,
    progress: bool,
    workers: int | None,
    start: Path | None = None,
) -> Bot:
    """Its label names no path, so that a study's folder may move.

    A rulebook's goes on from the weights `start`, if they are there.
    """
    start = start if start and start.exists() else None
    name = _trained(load(game), path, seed, progress, TRAINING_MINUTES, None, workers, start)
    return replace(as_bot(game.spec, name), label=MASTER.name)


def master_of(game: Game, progress: bool = False, workers: int | None = None) -> Bot:
    """The one that ships. Any other game trains one, once for each version, rules and cards."""
    if game.spec.learning.weights:
        return as_bot(game.spec, MASTER.name)
    path = weights_in_cache(game)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(path.parent, os.W_OK) or "," in str(path):
        with tempfile.TemporaryDirectory() as spare:
            return briefly_trained(game, Path(spare, path.name), 0, progress, workers)
    latest = _note_of_the_latest(game)
    with filelock.FileLock(path.with_suffix(".lock")):  # a second command waits for the first
        start = path.with_name(latest.read_text()) if latest and latest.exists() else None
        bot = briefly_trained(game, path, 0, progress, workers, start)
        if latest:
            write_files({latest: path.name.encode()}, replace=True)
        return bot


def _note_of_the_latest(game: Game) -> Path | None:
    """It names the weights that this rulebook's file was last played with, in any version."""
    if not game.kernels.file:
        return None
    known_as = repr((game.name, str(as_path(game.kernels.file).resolve())))
    return weights_in_cache(game).with_name(
        f"{hashlib.sha256(known_as.encode()).hexdigest()[:16]}.txt"
    )


def weights_in_cache(game: Game) -> Path:
    code = code_of(game, game.spec.players[0])
    version = repr((game.name, game.digest(), code, TRAINING_MINUTES))
    return cache_folder() / "weights" / f"{hashlib.sha256(version.encode()).hexdigest()[:16]}.json"


def is_plain_master(bot: object) -> bool:
    return isinstance(bot, str) and bot.strip().lower() == MASTER.name


def with_master(game: Game, bots: Any, progress: bool, workers: int | None) -> Iterable[Any]:
    """The bots that were named, or else `master`, which is trained here if need be."""
    named = [MASTER.name] if bots is None else listed_bots(bots)
    return [master_of(game, progress, workers) if is_plain_master(bot) else bot for bot in named]


def _is_trained(path: Path, origin: dict[str, Any]) -> bool:
    """Whether the file holds this very training. Any other file is refused."""
    if not path.exists():
        return False
    with suppress(OSError, ValueError, KeyError, TypeError):
        if json.loads(path.read_bytes())["trained_on"] == origin:
            return True
    raise InputError(f"{path} exists and holds other data. Choose another path.")


def learning_curve(game: Game, path: Path) -> list[str]:
    """Lines of text: how `master` fared against the game's best other bot as training went on."""
    width = 0 if game.plays_for_points(game.usual_players) else _BAR
    return [
        f"{point['games']:>11,} games  {'#' * round(width * point['win']):<{width}} "
        f"{_result(game, point)}"
        for point in weights.read(game.spec, path)["curve"]
    ]


def _result(game: Game, point: dict[str, float]) -> str:
    players = game.usual_players
    is_one_team = game.sides(players) == (0,) * players
    rivals = "" if is_one_team else f" against {game.spec.default_bot}"
    if game.plays_for_points(players):
        return f"scores {point['score']:.2f} a game in {point['of']:,} games{rivals}"
    sides = len(set(game.sides(players) or range(players)))
    even = f", where {1 / sides:.0%} is even" if sides > 2 else ""
    return f"wins {point['win']:.0%} of {point['of']:,} games{rivals}{even}"


def _how_it_goes(course: Course) -> str:
    results = (f"it {_result(course.game, point)}" for point in course.progress.curve[-1:])
    return ", ".join([f"{course.progress.games:,} games", *results])


def _as_minutes(given: float | str | None) -> float | None:
    try:
        minutes = None if given is None else float(str(given).replace(",", "."))
    except ValueError:
        minutes = math.nan
    if minutes is not None and not 0 < minutes <= _MOST_MINUTES:
        raise InputError(
            f"The minutes must be above 0 and at most {_MOST_MINUTES:,}, not {shown(given)}."
        )
    return minutes
