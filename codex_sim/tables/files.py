"""Reads files within a limit on their size and their format version."""

from pathlib import Path

from codex_sim.errors import InputError
from codex_sim.tables.text import clean

FORMAT = 1  # of workbooks and rule files
MEGABYTE = 1_000_000


class UnusableFile(InputError):
    """A file that cannot be read at all. The caller adds the file's name to the message."""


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
