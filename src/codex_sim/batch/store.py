"""Where shards are kept: in memory, or in a run folder that survives any interruption.

A shard's file is named for its games and its checksum, and appears by one rename. So the
folder's listing is the whole record of what has been played, and damage shows on reading.
"""

import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

import filelock

from codex_sim import __version__
from codex_sim.batch.plan import Plan
from codex_sim.batch.shards import Shard
from codex_sim.errors import InputError
from codex_sim.files import DRAFT_SUFFIX, write_files, writing

FORMAT = 1
MANIFEST = "run.json"

_SHARD_NAME = re.compile(r"(\d{12})-(\d{12})-([0-9a-f]{8})\.parquet")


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
    def __init__(self, folder: Path, plan: Plan) -> None:
        self.folder, self.plan = folder, plan
        self._paths: dict[range, dict[str, Path]] = {}
        for table in plan.tables:
            for path in (folder / table).glob("*.parquet"):
                if match := _SHARD_NAME.fullmatch(path.name):
                    games = range(int(match[1]), int(match[2]) + 1)
                    self._paths.setdefault(games, {})[table] = path

    def shards(self) -> list[range]:
        whole = (
            games for games, paths in self._paths.items() if len(paths) == len(self.plan.tables)
        )
        return sorted(whole, key=lambda games: games.start)

    def read(self, games: range, table: str) -> bytes:
        path = self._paths[games][table]
        try:
            data = path.read_bytes()
        except OSError as error:
            raise damaged(f"{path} cannot be read ({error.strerror})") from None
        if path.name != _file_name(games, data):
            raise damaged(f"{path} is cut short or altered")
        return data

    def add(self, shard: Shard) -> None:
        paths = {
            table: self.folder / table / _file_name(shard.games, data)
            for table, data in shard.files.items()
        }
        write_files({path: shard.files[table] for table, path in paths.items()}, replace=True)
        self._paths[shard.games] = paths

    def discard_broken(self) -> None:
        """Remove what an interruption or damage left, so that those games are played again."""
        whole = set(self.shards())
        with writing(self.folder):
            for games, paths in list(self._paths.items()):
                if games not in whole or not self._is_intact(games):
                    for path in paths.values():
                        path.unlink(missing_ok=True)
                    del self._paths[games]
            for table in self.plan.tables:
                for leftover in (self.folder / table).glob(f".*{DRAFT_SUFFIX}"):
                    leftover.unlink()

    def write_manifest(self, games: int, finished: bool) -> None:
        head = {"format": FORMAT, "written_by": __version__, "games": games, "finished": finished}
        lines = (
            f" {json.dumps(k)}: {json.dumps(v)}" for k, v in (head | self.plan.to_json()).items()
        )
        text = "{\n" + ",\n".join(lines) + "\n}\n"
        write_files({self.folder / MANIFEST: text.encode()}, replace=True)

    def _is_intact(self, games: range) -> bool:
        return all(
            path.name == _file_name(games, path.read_bytes())
            for path in self._paths[games].values()
        )


def damaged(what: str) -> InputError:
    return InputError(f"{what}. Run the command that made this run again to replay those games.")


def gaps(shards: list[range], games: int) -> list[range]:
    """The games that no shard holds."""
    stops, starts = [0, *(s.stop for s in shards)], [*(s.start for s in shards), games]
    return [range(stop, start) for stop, start in zip(stops, starts, strict=True) if stop < start]


def read_manifest(folder: Path) -> tuple[Plan, int, bool]:
    """A stored run's plan, its number of games, and whether it was finished."""
    path = folder / MANIFEST
    if not path.is_file():
        raise InputError(
            f"{folder} is not a run: "
            + (f"it has no {MANIFEST}." if folder.exists() else "it does not exist.")
        )
    try:
        stored: dict[str, Any] = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise InputError(
                f"{folder} is a run of format {stored['format']}, from codex-sim "
                f"{stored.get('written_by')}. This version reads format {FORMAT}: upgrade it."
            )
        return Plan.from_json(stored), int(stored["games"]), bool(stored["finished"])
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        problem = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is damaged, or is not a run's: {problem}") from None


@contextmanager
def claimed(folder: Path, manifest: str = MANIFEST) -> Iterator[None]:
    """Be the one writer of a folder that is empty or has this manifest. Death frees the lock."""
    with writing(folder):
        if folder.exists() and not (folder / manifest).is_file():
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


def _file_name(games: range, data: bytes) -> str:
    return f"{games.start:012}-{games[-1]:012}-{zlib.crc32(data):08x}.parquet"
