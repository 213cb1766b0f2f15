"""Reading and writing files so that a failure is explained and leaves nothing half done."""

import json
import os
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from codex_sim import __version__
from codex_sim.errors import InputError

PathLike = str | os.PathLike[str]

FORMAT = 1  # of the JSON files: runs and studies
DRAFT_SUFFIX = ".part"  # of a hidden file, which Parquet readers skip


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


def write_files(contents: Mapping[Path, bytes], replace: bool = False) -> None:
    """Write all of the files whole, or none. Without `replace`, one that differs is refused."""
    drafts: dict[Path, Path] = {}
    try:
        for path, data in contents.items():
            with writing(path):
                if replace or not path.exists():
                    drafts[path] = path.parent / f".{uuid.uuid4().hex}{DRAFT_SUFFIX}"
                elif path.stat().st_size != len(data) or path.read_bytes() != data:
                    raise AlreadyThere(
                        f"{path} exists and holds other data. Remove it, or choose another path."
                    )
        for path, draft in drafts.items():
            with writing(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                draft.write_bytes(contents[path])
        for path, draft in drafts.items():
            with writing(path):
                draft.replace(path)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def write_json(path: Path, content: Mapping[str, Any]) -> None:
    """One of our own files, with its format version, and a line for each entry."""
    head = {"format": FORMAT, "written_by": __version__}
    lines = (f" {json.dumps(name)}: {json.dumps(v)}" for name, v in {**head, **content}.items())
    write_files({path: ("{\n" + ",\n".join(lines) + "\n}\n").encode()}, replace=True)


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
