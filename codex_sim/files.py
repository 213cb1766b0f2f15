"""Reading and writing files so that a failure is explained and leaves nothing half done."""

import json
import os
import re
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock

from codex_sim import __version__
from codex_sim.errors import InputError

PathLike = str | os.PathLike[str]

FORMAT = 1  # of the JSON files: runs and studies

_DRAFT_NAME = re.compile(r"\.[0-9a-f]{32}\.part")  # hidden, so Parquet readers skip it
# Windows' numbers for a file that another program has open, as virus scanners and sync clients do.
_HELD_OPEN = (5, 32, 33)
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 1, 2, 2, 3)  # in seconds, between tries


class AlreadyThere(InputError):
    """A file that writing would overwrite."""


def as_path(path: PathLike) -> Path:
    """`path` with `~` spelled out. Unlike Path.expanduser, this takes `~$book.xlsx` too."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. "
            "Nothing is lost: mend that, and repeat the command."
        ) from error


def write_files(contents: Mapping[Path, bytes], replace: bool = False, sync: bool = True) -> None:
    """Write all of the files whole, or none. Without `replace`, one that differs is refused.

    `sync` waits for the disk. Without it, a power cut may leave the files empty.
    """
    drafts: dict[Path, Path] = {}
    try:
        for path, data in contents.items():
            with writing(path):
                if path.exists() and _holds(path, data):
                    continue
                if path.exists() and not replace:
                    raise AlreadyThere(
                        f"{path} exists and holds other data. Remove it, or choose another path."
                    )
                drafts[path] = path.parent / f".{uuid.uuid4().hex}.part"
        for path, draft in drafts.items():
            with writing(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                _write(draft, contents[path], sync)
        for path, draft in drafts.items():
            is_new = not path.exists()
            move(draft, path)
            if sync and is_new:  # else a power cut leaves the earlier version, which is whole
                _sync_listing(path.parent)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def _holds(path: Path, data: bytes) -> bool:
    return path.stat().st_size == len(data) and path.read_bytes() == data


def _write(path: Path, data: bytes, sync: bool) -> None:
    with path.open("wb") as file:
        file.write(data)
        if sync:
            file.flush()
            os.fsync(file.fileno())


def _sync_listing(folder: Path) -> None:
    with suppress(OSError):  # Windows and some network drives cannot sync a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def move(source: Path, target: Path) -> None:
    """Rename a file, in place of any that has that name."""
    with writing(target):
        _patiently(lambda: source.replace(target))


def remove(path: Path) -> None:
    with writing(path):
        _patiently(lambda: path.unlink(missing_ok=True))


def remove_drafts(folder: Path) -> None:
    """Those that `write_files` left when it was killed. The caller is the folder's one writer."""
    for path in folder.glob(".*.part"):
        if _DRAFT_NAME.fullmatch(path.name):
            remove(path)


def _patiently(change: Callable[[], object]) -> None:
    for pause in _PAUSES:
        try:
            change()
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _HELD_OPEN:
                raise
        time.sleep(pause)
    change()


@contextmanager
def locked(path: Path, lock_file: Path) -> Iterator[None]:
    """Be the one writer of a file or a folder. Death frees the lock."""
    with writing(path):
        lock_file.parent.mkdir(parents=True, exist_ok=True)
        if not _is_a_lock(lock_file):  # locking would empty it
            raise AlreadyThere(f"{lock_file} holds other data. Move it, or choose another path.")
        try:
            lock = filelock.FileLock(lock_file).acquire(timeout=0)
        except filelock.Timeout:
            raise InputError(f"Another process is writing to {path}. Wait for it to end.") from None
    with lock:
        yield


def _is_a_lock(path: Path) -> bool:
    """A lock file is empty, or names its holder's process on a drive that has no locks."""
    try:
        return not path.stat().st_size or path.read_bytes().splitlines()[0].isdigit()
    except FileNotFoundError:
        return True


def write_json(path: Path, content: Mapping[str, Any], replace: bool = True) -> None:
    """One of our own files, with its format version, and a line for each entry."""
    head = {"format": FORMAT, "written_by": __version__}
    lines = (f" {json.dumps(name)}: {json.dumps(v)}" for name, v in {**head, **content}.items())
    write_files({path: ("{\n" + ",\n".join(lines) + "\n}\n").encode()}, replace)


@contextmanager
def read_json(path: Path, whose: str, most_bytes: int = 500_000_000) -> Iterator[dict[str, Any]]:
    """Gives such a file's entries. Whatever goes wrong in using them is put down to the file."""
    try:
        if path.stat().st_size > most_bytes:
            raise InputError(f"{path} is larger than the limit of {most_bytes / 1e6:g} MB.")
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise InputError(
                f"{path} has format {stored['format']}, from codex-sim {stored.get('written_by')}. "
                f"This version reads format {FORMAT}: upgrade it."
            )
        yield stored
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        problem = f"it lacks {error}" if isinstance(error, KeyError) else error
        for flaw in getattr(error, "errors", list)()[:1]:  # pydantic's
            problem = f"{'.'.join(map(str, flaw['loc']))}: {flaw['msg']}"
        raise InputError(f"{path} is damaged, or is not {whose}: {problem}") from None
