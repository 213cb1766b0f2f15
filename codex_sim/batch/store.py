"""Where shards are kept: in memory, or in a run folder that survives any interruption.

A shard's file is named for its games and its checksum, and appears by one rename. So the
folder's listing is the whole record of what has been played, and damage shows on reading. The
checksum covers the run's settings too, so a file that fails it may be damaged, or be another
run's only copy. We cannot tell which, and so we never delete one.
"""

import json
import re
import warnings
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from codex_sim.batch.plan import Plan
from codex_sim.batch.shards import Shard
from codex_sim.engine.game import MOST_GAMES, Game
from codex_sim.errors import InputError, whole_number
from codex_sim.files import locked, move, read_json, remove_drafts, write_files, write_json, writing

MANIFEST = "run.json"
RULEBOOK = "rulebook"  # the folder for a copy of one
SET_ASIDE = "set-aside"  # the folder for files that a run cannot use

_HEAD = ("format", "written_by", "games", "finished")  # the rest of a manifest never changes
_SHARD_NAME = re.compile(r"(\d{12})-(\d{12})-([0-9a-f]{8})\.parquet")


class StrayFile(UserWarning):
    """A table's folder holds a file that is no part of the run."""


class Manifest(NamedTuple):
    plan: Plan
    games: int
    finished: bool
    settings: dict[str, Any]  # the plan as it was first stored, and any keys that a user added


class _File(NamedTuple):
    games: range
    table: str
    path: Path


class MemoryStore:
    def __init__(self) -> None:
        self._files: dict[range, dict[str, bytes]] = {}

    def shards(self) -> list[range]:
        return sorted(self._files, key=lambda games: games.start)

    def read(self, games: range, table: str) -> bytes:
        return self._files[games][table]

    def holds(self, games: range, table: str) -> bool:
        return table in self._files[games]

    def add(self, shard: Shard) -> None:
        self._files[shard.games] = shard.files


class FolderStore:
    def __init__(self, folder: Path, plan: Plan, settings: dict[str, Any]) -> None:
        self.folder, self.plan, self._settings = folder, plan, settings
        self._files: dict[range, list[_File]] = {}
        for table in plan.files:
            for path in sorted((folder / table).glob("[!._]*")):  # as Parquet readers do
                match = _SHARD_NAME.fullmatch(path.name)
                if match and (games := range(int(match[1]), int(match[2]) + 1)):
                    self._files.setdefault(games, []).append(_File(games, table, path))
                else:
                    message = f"{path} is no part of this run. Move it, or pandas will read it too."
                    warnings.warn(message, StrayFile, stacklevel=1)
        self._settings_sum = self._sum_of_settings()

    def _sum_of_settings(self) -> int:
        """A key that a user adds does not count, unless the files were written with it."""
        known = self.plan.to_json()
        ours = {name: value for name, value in self._settings.items() if name in known}
        if len(ours) < len(self._settings):
            of_all = _checksum_of(self._settings)
            for file in self._all_files():
                data = _bytes_of(file.path)
                if file.path.name == _name(file.games, data, of_all):
                    return of_all
                if file.path.name == _name(file.games, data, _checksum_of(ours)):
                    break
        return _checksum_of(ours)

    def shards(self) -> list[range]:
        """The games of each whole shard, in order."""
        return self._whole_shards(self._all_files(), self.plan.tables)

    def read(self, games: range, table: str) -> bytes:
        return self._read(next(file for file in self._files[games] if file.table == table))

    def holds(self, games: range, table: str) -> bool:
        return any(file.table == table for file in self._files[games])

    def add(self, shard: Shard) -> None:
        contents = {}
        for table in self.plan.files:
            data = shard.files[table]
            path = self.folder / table / _name(shard.games, data, self._settings_sum)
            contents[_File(shard.games, table, path)] = data
        # Not synced, which would slow a fast run: what a power cut spoils is found and replayed.
        write_files({file.path: data for file, data in contents.items()}, sync=False)
        self._files[shard.games] = list(contents)

    def check_no_game_is_doubled(self) -> None:
        files = sorted(self._all_files(), key=lambda file: (file.table, file.games.start))
        for one, other in pairwise(files):
            if one.table == other.table and other.games.start in one.games:
                raise damaged(f"{one.path} and {other.path.name} both hold game {other.games[0]:,}")

    def first_sound_shard(self) -> range | None:
        sound = (games for games in self.shards() if all(map(self._is_intact, self._files[games])))
        return next(sound, None)

    def refuse_to_shrink(self, games: int) -> None:
        beyond = (file for file in self._all_files() if file.games.stop > games)
        if played := max((file.games.stop for file in beyond if self._is_intact(file)), default=0):
            raise InputError(
                f"{self.folder} is a run of at least {played:,} games, and a run never shrinks. "
                "Ask for at least that many, or choose another folder."
            )

    def prepare_for(self, games: int) -> None:
        """Make this a run of so many games, and set aside the files that it cannot use.

        If it refuses, it has changed nothing.
        """
        files = self._all_files()
        intact = [file for file in files if self._is_intact(file)]
        if not intact and any(_looks_whole(file.path) for file in files):
            raise InputError(
                f"The games in {self.folder} were not played with the settings in its {MANIFEST}. "
                "If that file was edited, undo the change; or else choose another folder."
            )
        self.refuse_to_shrink(games)
        wanted, stop = set(), 0
        for shard in self._whole_shards(intact, self.plan.files):
            if shard.start >= stop:
                wanted.add(shard)
                stop = shard.stop
        usable = {file for file in intact if file.games in wanted}
        self._set_aside([file for file in files if file not in usable])
        for table in ("", *self.plan.files):
            remove_drafts(self.folder / table)
        self.write_manifest(games, finished=not gaps(self.shards(), games))
        if not (self.folder / RULEBOOK).exists():  # for people: we read the one in the manifest
            copies = self.plan.game.kernels.copies()
            write_files({self.folder / RULEBOOK / name: data for name, data in copies.items()})

    def write_manifest(self, games: int, finished: bool) -> None:
        write_json(self.folder / MANIFEST, {"games": games, "finished": finished, **self._settings})

    def _all_files(self) -> list[_File]:
        return [file for files in self._files.values() for file in files]

    def _whole_shards(self, files: list[_File], tables: Sequence[str]) -> list[range]:
        """Those with exactly one of these files in each table."""
        found: dict[range, list[str]] = {}
        for file in files:
            if file.table in tables:
                found.setdefault(file.games, []).append(file.table)
        whole = (games for games in found if sorted(found[games]) == sorted(tables))
        return sorted(whole, key=lambda games: games.start)

    def _set_aside(self, files: list[_File]) -> None:
        if not files:
            return
        places = (self.folder / SET_ASIDE / str(number) for number in count(1))
        place = next(place for place in places if not place.exists())
        for file in files:
            with writing(place):
                (place / file.table).mkdir(parents=True, exist_ok=True)
            move(file.path, place / file.table / file.path.name)
            self._files[file.games].remove(file)
        warnings.warn(
            f"Files that were damaged, incomplete or of another run have been moved to {place}. "
            "This run does not need them: any games that it lacks are played again.",
            StrayFile,
            stacklevel=1,
        )

    def _is_intact(self, file: _File) -> bool:
        return file.path.name == _name(file.games, _bytes_of(file.path), self._settings_sum)

    def _read(self, file: _File) -> bytes:
        data = _bytes_of(file.path)
        if file.path.name != _name(file.games, data, self._settings_sum):
            raise InputError(
                f"{file.path} is cut short, altered, or not of the run in {MANIFEST}. If "
                f"{MANIFEST} was edited, undo the change. Otherwise repeat the command that made "
                "this run, which plays those games again."
            )
        return data


Store = MemoryStore | FolderStore


def _checksum_of(settings: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(settings, sort_keys=True).encode())


def _name(games: range, data: bytes, settings_sum: int) -> str:
    return f"{games.start:012}-{games[-1]:012}-{zlib.crc32(data, settings_sum):08x}.parquet"


def _looks_whole(path: Path) -> bool:
    """Every Parquet file ends so, and one that a power cut spoilt does not."""
    return _bytes_of(path).endswith(b"PAR1")


def _bytes_of(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Make it readable, or remove it and repeat "
            "the command that made this run, which plays those games again."
        ) from None


def damaged(what: str) -> InputError:
    return InputError(f"{what}. Repeat the command that made this run, to play those games again.")


def gaps(shards: list[range], games: int) -> list[range]:
    """The games that no shard holds."""
    stops, starts = [0, *(s.stop for s in shards)], [*(s.start for s in shards), games]
    return [range(stop, start) for stop, start in zip(stops, starts, strict=True) if stop < start]


def read_manifest(folder: Path, like: Game | None = None) -> Manifest:
    path = folder / MANIFEST
    if folder.is_file():
        raise InputError(f"{folder} is a file. Give the folder of a run or a study.")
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
            others = list(folder.glob("[!.]*")) if folder.is_dir() else [folder]
            if others:
                raise InputError(
                    f"{folder} holds other data ({others[0].name}). Choose another folder."
                )
    with locked(folder, folder / ".lock"):
        yield
