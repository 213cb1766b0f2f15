"""Writing files so that a failure is explained and leaves nothing half done."""

import os
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from codex_sim.errors import InputError

PathLike = str | os.PathLike[str]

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
