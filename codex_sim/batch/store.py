"""Where shards are kept: in memory, or in a run folder that survives any interruption.

A shard's file is named for its games and its checksum, and appears by one rename. So the
folder's listing is the whole record of what has been played, and damage shows on reading. The
checksum covers the run's settings too, so a shard of another run counts as damage.
"""

import json
import re
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import filelock

from codex_sim.batch.plan import Plan
from codex_sim.batch.shards import Shard
from codex_sim.engine.game import MOST_GAMES, Game
from codex_sim.errors import InputError, whole_number
from codex_sim.files import DRAFT_SUFFIX, read_json, write_files, write_json, writing

MANIFEST = "run.json"

_HEAD = ("format", "written_by", "games", "finished")  # the rest of a manifest never changes
_SHARD_NAME = re.compile(r"(\d{12})-(\d{12})-([0-9a-f]{8})\.parquet")


class StrayFile(UserWarning):
    """A table's folder holds a file that is no part of the run."""


class Manifest(NamedTuple):
    plan: Plan
    games: int
    finished: bool
    settings: dict[str, Any]  # the plan as it was first stored, which the checksums cover


class _File(NamedTuple):
    games: range
    table: str
    path: Path


class Store(Protocol):
    def shards(self) -> list[range]:
        """The games of each whole shard, in order."""

    def read(self, games: range, table: str) -> bytes: ...

    def add(self, shard: Shard) -> None: ...


class MemoryStore:
    def __init__(self) -> None:
        self._files: dict[range, dict[str, bytes]] = {}

    def shards(self) -> list[range]:
        return sorted(self._files, key=lambda games: games.start)

    def read(self, games: range, table: str) -> bytes:
        return self._files[games][table]

    def add(self, shard: Shard) -> None:
        self._files[shard.games] = shard.files


class FolderStore:
    def __init__(self, folder: Path, plan: Plan, settings: dict[str, Any]) -> None:
        self.folder, self.plan, self._settings = folder, plan, settings
        self._settings_sum = zlib.crc32(json.dumps(settings, sort_keys=True).encode())
        self._files: dict[range, list[_File]] = {}
        for table in plan.tables:
            for path in sorted((folder / table).glob("[!._]*")):  # as Parquet readers do
                match = _SHARD_NAME.fullmatch(path.name)
                if match and (games := range(int(match[1]), int(match[2]) + 1)):
                    self._files.setdefault(games, []).append(_File(games, table, path))
                else:
                    message = f"{path} is no part of this run. Move it, or pandas will read it too."
                    warnings.warn(message, StrayFile, stacklevel=1)

    def shards(self) -> list[range]:
        """Those with exactly one file in each table."""
        tables = sorted(self.plan.tables)
        listed = self._files.items()
        whole = (games for games, files in listed if sorted(f.table for f in files) == tables)
        return sorted(whole, key=lambda games: games.start)

    def read(self, games: range, table: str) -> bytes:
        return self._read(next(file for file in self._files[games] if file.table == table))

    def add(self, shard: Shard) -> None:
        contents = {
            _File(shard.games, table, self.folder / table / self._name(shard.games, data)): data
            for table, data in shard.files.items()
        }
        write_files({file.path: data for file, data in contents.items()}, replace=True)
        self._files[shard.games] = list(contents)

    def check_no_game_is_doubled(self) -> None:
        files = (file for files in self._files.values() for file in files)
        for one, other in pairwise(sorted(files, key=lambda file: (file.table, file.games.start))):
            if one.table == other.table and other.games.start in one.games:
                raise damaged(f"{one.path} and {other.path.name} both hold game {other.games[0]:,}")

    def discard_broken(self) -> None:
        """Remove what an interruption or damage left, so that those games are played again."""
        self._keep(self._is_intact)
        wanted, stop = set(), 0
        for games in self.shards():
            if games.start >= stop:
                wanted.add(games)
                stop = games.stop
        self._keep(lambda file: file.games in wanted)
        with writing(self.folder):
            for table in ("", *self.plan.tables):
                for leftover in (self.folder / table).glob(f".*{DRAFT_SUFFIX}"):
                    leftover.unlink(missing_ok=True)

    def write_manifest(self, games: int, finished: bool) -> None:
        write_json(self.folder / MANIFEST, {"games": games, "finished": finished, **self._settings})

    def _keep(self, wanted: Callable[[_File], bool]) -> None:
        with writing(self.folder):
            for files in self._files.values():
                for file in [file for file in files if not wanted(file)]:
                    file.path.unlink(missing_ok=True)
                    files.remove(file)

    def _is_intact(self, file: _File) -> bool:
        return file.path.name == self._name(file.games, _bytes_of(file.path))

    def _read(self, file: _File) -> bytes:
        data = _bytes_of(file.path)
        if file.path.name != self._name(file.games, data):
            raise damaged(f"{file.path} is cut short, altered, or not of the run in {MANIFEST}")
        return data

    def _name(self, games: range, data: bytes) -> str:
        checksum = zlib.crc32(data, self._settings_sum)
        return f"{games.start:012}-{games[-1]:012}-{checksum:08x}.parquet"


def _bytes_of(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Make it readable, or remove it and repeat "
            "the command that made this run, which plays those games again."
        ) from None


def damaged(what: str) -> InputError:
    return InputError(f"{what}. Run the command that made this run again to replay those games.")


def gaps(shards: list[range], games: int) -> list[range]:
    """The games that no shard holds."""
    stops, starts = [0, *(s.stop for s in shards)], [*(s.start for s in shards), games]
    return [range(stop, start) for stop, start in zip(stops, starts, strict=True) if stop < start]


def read_manifest(folder: Path, like: Game | None = None) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise InputError(
            f"{folder} is not a run: "
            + (f"it has no {MANIFEST}." if folder.exists() else "it does not exist.")
        )
    with read_json(path, "a run's") as stored:
        games = whole_number(f"The number of games in {path}", stored["games"], 1, MOST_GAMES)
        settings = {name: value for name, value in stored.items() if name not in _HEAD}
        return Manifest(Plan.from_json(settings, like), games, bool(stored["finished"]), settings)


@contextmanager
def claimed(folder: Path, *manifests: str) -> Iterator[None]:
    """Be the one writer of a folder that is empty or has such a manifest. Death frees the lock."""
    with writing(folder):
        if folder.exists() and not any((folder / name).is_file() for name in manifests):
            others = (p.name for p in folder.iterdir()) if folder.is_dir() else [folder.name]
            if other := next((name for name in others if not name.startswith(".")), None):
                raise InputError(f"{folder} holds other data ({other}). Choose another folder.")
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(folder / ".lock").acquire(timeout=0)
        except filelock.Timeout:
            raise InputError(
                f"Another process is writing to {folder}. Wait for it to end."
            ) from None
    with lock:
        yield
