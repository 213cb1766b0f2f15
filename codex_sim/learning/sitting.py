"""One course of training, into a file. The same call resumes it, and keeps a finished file."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from codex_sim.batch.samples import sides_of
from codex_sim.engine import weights
from codex_sim.engine.game import Game
from codex_sim.errors import InputError
from codex_sim.files import locked, remove, write_json
from codex_sim.learning.course import Brief, Course
from codex_sim.learning.policy_course import PolicyCourse
from codex_sim.learning.rating_course import RatingCourse
from codex_sim.progress import progress_of

_BAR = 30  # characters, for a win share of 100%


def sit(game: Game, path: Path, brief: Brief, title: str, workers: int | None) -> None:
    """With a `title`, it shows its progress."""
    if "," in str(path):
        raise InputError(f"A comma separates a bot's options, so {path} cannot name its weights.")
    checkpoint = path.with_name(f"{path.name}.checkpoint")
    kind = PolicyCourse if game.spec.learning.has_policy else RatingCourse
    course = kind(game, replace(brief, checkpoint=checkpoint))
    if _is_trained(path, course.origin):
        return
    lock_file = path.with_name(f".{path.name}.lock")
    with locked(path, lock_file), progress_of(title, bool(title)) as show:
        if not _is_trained(path, course.origin):  # by another process, a moment ago
            stored = course.run(workers, lambda _: show(course.done, _how_it_goes(course)))
            write_json(path, stored, replace=False)
            remove(checkpoint)
    with suppress(OSError):  # from now on the weights themselves keep other trainings out
        lock_file.unlink()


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
    rivals = "" if game.is_one_team(players) else f" against {game.spec.default_bot}"
    if game.plays_for_points(players):
        return f"scores {point['score']:.2f} a game in {point['of']:,} games{rivals}"
    sides = len(set(sides_of(game, players)))
    even = f", where {1 / sides:.0%} is even" if sides > 2 else ""
    return f"wins {point['win']:.0%} of {point['of']:,} games{rivals}{even}"


def _how_it_goes(course: Course) -> str:
    results = (f"it {_result(course.game, point)}" for point in course.progress.curve[-1:])
    return ", ".join([f"{course.progress.games:,} games", *results])
