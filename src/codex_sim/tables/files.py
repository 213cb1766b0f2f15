"""Reads files within a limit, and writes them whole or not at all."""

import contextlib
import os
import uuid
from collections.abc import Mapping
from pathlib import Path

from codex_sim.errors import InputError
from codex_sim.tables.text import clean

FORMAT = 1  # of workbooks and rule files
MEGABYTE = 1_000_000

PathLike = str | os.PathLike[str]


class UnusableFile(InputError):
    """A file that cannot be read at all. The caller adds the file's name to the message."""


class AlreadyThere(InputError):
    """A file that writing would overwrite."""


def as_path(path: PathLike) -> Path:
    """`path` with `~` spelled out. Unlike Path.expanduser, this takes `~$book.xlsx` too."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def read_bytes(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except FileNotFoundError:
        raise UnusableFile("there is no such file or folder") from None
    except (OSError, ValueError) as error:
        raise UnusableFile(f"cannot be read: {reason(error)}") from None
    if len(data) > most:
        raise UnusableFile(f"the file is larger than the limit of {most / MEGABYTE:g} MB")
    return data


def reason(error: Exception) -> str:
    """Why the system refused, without the path."""
    return getattr(error, "strerror", None) or clean(str(error))


def check_format(version: object) -> None:
    """Refuses a file from a later version of the program."""
    text = clean(str(version))[:20]
    if not text.isdecimal() or int(text) < 1:
        raise UnusableFile(f"format must be {FORMAT}, not {text!r}")
    if int(text) > FORMAT:
        raise UnusableFile(
            f"the file has format {text}, and this version reads up to format {FORMAT}. "
            "Upgrade codex-sim"
        )


def write_files(contents: Mapping[Path, bytes], replace: bool = False) -> None:
    """Writes all of the files or none. Without `replace`, one that differs is left as it is."""
    drafts: dict[Path, Path] = {}
    try:
        for path, data in contents.items():
            if path.exists() and not replace:
                if path.stat().st_size == len(data) and path.read_bytes() == data:
                    continue
                raise AlreadyThere(
                    f"{path} exists and holds other data. Remove it, or choose another path."
                )
            drafts[path] = path.parent / f".{uuid.uuid4().hex}.tmp"
        for path, draft in drafts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(contents[path])
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {reason(error)}.") from None
    finally:
        for draft in drafts.values():
            with contextlib.suppress(OSError):
                draft.unlink()
