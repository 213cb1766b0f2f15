"""Training a game's learned bot for a set of cards and rules."""

import functools
import json
import math
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from codex_sim.engine import weights
from codex_sim.engine.game import Game
from codex_sim.engine.random import LARGEST_SEED
from codex_sim.engine.weights import MASTER
from codex_sim.errors import InputError, shown, unknown, whole_number
from codex_sim.files import PathLike, as_path, locked, remove, write_files, write_json
from codex_sim.learning.training import Course
from codex_sim.tables.loading import load
from codex_sim.ticker import Ticker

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
    """Write a weights file, and return the bot that plays with it, such as `master:weights=FILE`.

    `bot` is "master" or, for Codex, "expert", which is the default there without `minutes`.
    With `minutes`, `master` goes on from the game's shipped weights if it has any; without, it
    gets a full training. The same call resumes a killed one, and keeps a finished file.
    """
    game, path = load(game), as_path(out)
    seed, spec = whole_number("The seed", seed, 0, LARGEST_SEED), game.spec
    learners = [MASTER, *[spec.default_bot] * (spec.train is not None)]
    bot = bot or (MASTER if minutes is not None else learners[-1])
    if bot not in learners:
        raise unknown(f"bot that learns {game.name}", bot, learners)
    if bot != MASTER and (minutes, players) != (None, None):
        raise InputError(f"Only {MASTER} takes minutes or a number of players.")
    if "," in str(path):
        raise InputError(f"A comma separates a bot's options, so {path} cannot name its weights.")
    origin = {"game": game.name, "seed": seed, "rules_and_cards": game.digest()}
    if bot == MASTER:
        checkpoint = path.with_name(f"{path.name}.checkpoint")
        course = Course(game, seed, _as_minutes(minutes), players, checkpoint)
        origin = course.origin
    if _is_trained(path, origin):
        return f"{bot}:weights={path}"

    lock_file = path.with_name(f".{path.name}.lock")
    with locked(path, lock_file):  # which guards the checkpoint too
        if _is_trained(path, origin):  # by another process, a moment ago
            return f"{bot}:weights={path}"
        if bot == MASTER:
            stored = course.run(workers, _course_reporter() if progress else lambda _: None)
            write_json(path, stored, replace=False)
            remove(checkpoint)
        else:
            assert spec.train
            stored = spec.train(game, seed, _reporter() if progress else lambda _done: None)
            text = json.dumps({**stored, "trained_on": origin}, separators=(",", ":"))
            write_files({path: text.encode() + b"\n"})
    with suppress(OSError):  # from now on the weights themselves keep other trainings out
        lock_file.unlink()
    return f"{bot}:weights={path}"


def _is_trained(path: Path, origin: dict[str, Any]) -> bool:
    """Whether the file holds this very training. Any other file is refused."""
    if not path.exists():
        return False
    if _origin_of(path) != origin:
        raise InputError(f"{path} exists and holds other data. Choose another path.")
    return True


def learning_curve(game: Game, path: Path) -> list[str]:
    """Lines of text: how `master` fared against the default bot as its training went on."""
    return [
        f"{point['games']:>11,} games  {'#' * round(_BAR * point['win']):<{_BAR}} "
        f"{_result(game, point)}"
        for point in weights.read(game.spec, path)["curve"]
    ]


def _result(game: Game, point: dict[str, Any]) -> str:
    reach = 1.96 * math.sqrt(max(point["win"] * (1 - point["win"]), 0.01) / point["of"])
    return f"wins {point['win']:.0%} (±{reach:.0%}) against {game.spec.default_bot}"


def _as_minutes(given: Any) -> float | None:
    try:
        minutes = None if given is None else float(str(given).replace(",", "."))
    except ValueError:
        minutes = math.nan
    if minutes is not None and not 0 < minutes <= _MOST_MINUTES:
        raise InputError(
            f"The minutes must be above 0 and at most {_MOST_MINUTES:,}, not {shown(given)}."
        )
    return minutes


def _origin_of(path: PathLike) -> object:
    try:
        return json.loads(as_path(path).read_bytes())["trained_on"]
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _left(seconds: float, done: float) -> str:
    return (
        f"Training: {done:.0%} done, {timedelta(seconds=round(seconds * (1 - done) / done))} left"
    )


def _course_reporter() -> Callable[[Course], None]:
    ticker = Ticker()

    def show(course: Course) -> None:
        progress = course.progress
        latest = "".join(f"; it {_result(course.game, point)}" for point in progress.curve[-1:])
        ticker.tell(f"{_left(progress.seconds, course.done)}, {progress.games:,} games{latest}")

    return show


def _reporter() -> Callable[[float], None]:
    ticker = functools.cache(Ticker)  # made at the first report, so that compiling is left out

    def show(done: float) -> None:
        started = ticker().started
        if done:
            ticker().tell(_left(time.monotonic() - started, done))

    return show
