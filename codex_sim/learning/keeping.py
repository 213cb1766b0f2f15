"""The `master` of a game that ships with none. It is kept in the cache, and follows each edit."""

import hashlib
import inspect
import os
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import filelock

from codex_sim.batch.bots import Bot, as_bot, listed_bots
from codex_sim.batch.plan import code_of
from codex_sim.batch.trained_rows import TrainedRows
from codex_sim.engine import weights
from codex_sim.engine.bots import MASTER
from codex_sim.engine.game import Game
from codex_sim.errors import InputError
from codex_sim.files import as_path, read_json, write_files
from codex_sim.jit.cache import cache_folder
from codex_sim.learning import settling
from codex_sim.learning.course import Stored


def master_of(game: Game, progress: bool = False, workers: int | None = None) -> Bot:
    """The one that ships. Any other game trains one, once for each version, rules and cards."""
    if game.spec.learning.weights:
        return as_bot(game.spec, MASTER.name)
    path = weights_in_cache(game)
    if not _can_keep(path):
        with tempfile.TemporaryDirectory() as spare:
            return settling.settled(game, Path(spare, path.name), None, 0, progress, workers)
    with filelock.FileLock(path.with_suffix(".lock")):  # a second command waits for the first
        start = None if path.exists() else best_so_far(game)
        bot = settling.settled(game, path, start, 0, progress, workers)
        _note_as_the_latest(game, path)
        return bot


def best_so_far(game: Game) -> Stored | None:
    """Weights to go on from: this version's, or else those of the version that was last played."""
    if game.spec.learning.weights:
        shipped = weights.shipped(game.spec).stored
        is_same_kind = weights.is_policy(game.spec, shipped["network"])
        return shipped if is_same_kind == game.spec.learning.has_policy else None
    path, note = weights_in_cache(game), _note_of_the_latest(game)
    with suppress(OSError, InputError):  # the cache may have been cleared, or cards have moved
        path = path if path.exists() else path.with_name(note.read_text())
        with read_json(path, f"a weights file of {MASTER.name}") as stored:
            return stored if can_go_on(game, stored) else None
    return None


def can_go_on(game: Game, stored: Stored) -> bool:
    """A policy knows facts by their names. Ratings know them by their places."""
    with suppress(InputError, KeyError):
        TrainedRows.of(Path(), stored).check(game)
        if game.spec.learning.has_policy:
            return "critic" in stored
        return bool(stored["layout"] == weights.layout_of(game.spec))
    return False


def offer(game: Game, path: Path, workers: int | None) -> None:
    """Keep weights that a user has trained, unless those that are kept play better."""
    kept = weights_in_cache(game)
    if game.spec.learning.weights or not _can_keep(kept):
        return
    with filelock.FileLock(kept.with_suffix(".lock")):
        new, old = weights.read(game.spec, path), best_so_far(game)
        if old and old["layout"] == new["layout"]:
            covers = set(new["trained_on"]["players"]) >= set(old["trained_on"]["players"])
            if not covers or settling.gain(game, new, old, settling.FIRST_SECONDS / 5, workers) < 0:
                return
        # Where this version has none yet, they are only a start, since they may still be gaining.
        target = kept if kept.exists() else kept.with_suffix(".start")
        marks = {kept.with_suffix(".mark"): hashlib.sha256(path.read_bytes()).hexdigest().encode()}
        write_files({target: path.read_bytes()} | (marks if kept.exists() else {}), replace=True)
        _note_as_the_latest(game, target)


def keep_for_later(game: Game, path: Path) -> None:
    """A study has trained these weights on a version that its user may well adopt."""
    kept = weights_in_cache(game)
    if _can_keep(kept):
        with filelock.FileLock(kept.with_suffix(".lock")):
            write_files({} if kept.exists() else {kept: path.read_bytes()})


def is_kept(game: Game, path: Path) -> bool:
    best = None if game.spec.learning.weights else best_so_far(game)
    return bool(best and best["network"] == weights.read(game.spec, path)["network"])


def mark_of(game: Game) -> str:
    """It changes when `train` has improved the kept `master`, and is empty before."""
    mark = weights_in_cache(game).with_suffix(".mark")
    return mark.read_text() if mark.exists() else ""


def weights_in_cache(game: Game) -> Path:
    code = code_of(game, game.spec.players[0])
    return _in_cache((game.name, game.digest(), code, settling.FIRST_SECONDS), ".json")


def _note_of_the_latest(game: Game) -> Path:
    """It names the weights that the game's file was last played with, in any version."""
    return note_on_the_file(game, ".txt")


def note_on_the_file(game: Game, suffix: str, *about: object) -> Path:
    """A place in the cache that all versions of a user's game share."""
    start = getattr(game.spec.start, "py_func", game.spec.start)
    file = game.kernels.file or inspect.getfile(start)
    return _in_cache((game.name, str(as_path(file).resolve()), *about), suffix)


def _note_as_the_latest(game: Game, path: Path) -> None:
    write_files({_note_of_the_latest(game): path.name.encode()}, replace=True)


def _in_cache(key: object, suffix: str) -> Path:
    name = hashlib.sha256(repr(key).encode()).hexdigest()[:16]
    return cache_folder() / "weights" / f"{name}{suffix}"


def _can_keep(path: Path) -> bool:
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
    return os.access(path.parent, os.W_OK) and "," not in str(path)


def is_plain_master(bot: object) -> bool:
    return isinstance(bot, str) and bot.strip().lower() == MASTER.name


def with_master(game: Game, bots: Any, progress: bool, workers: int | None) -> Iterable[Any]:
    """The bots that were named, or else `master`, which is trained here if need be."""
    named = [MASTER.name] if bots is None else listed_bots(bots)
    return [master_of(game, progress, workers) if is_plain_master(bot) else bot for bot in named]
