"""Text as people type and save it."""

import functools
import io
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import chardet

from codex_sim.errors import shown

DASHES = ("-", "–", "—")  # how accounting formats show zero, and people show nothing

_UNAMBIGUOUS = ("ascii", "utf-8", "utf-16", "utf-32")  # how the names of such encodings begin
_MOST_SAMPLES = 5
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
# Marks of no width or of direction, and what XML cannot hold. Joiners stay: scripts need them.
_INVISIBLE = re.compile(
    r"[\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


@dataclass(frozen=True)
class Decoded:
    """A file's text, with plain line ends."""

    text: str
    guess: str | None  # a legacy encoding, which the bytes alone never prove


@functools.lru_cache(16)  # the built-in tables are read at every load
def decode(data: bytes) -> Decoded | None:
    """The text in `data`, or None if it is not text."""
    encoding = chardet.detect(data, max_bytes=len(data) + 1, compat_names=False)["encoding"]
    if encoding is None:
        return None
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding).read()
    except UnicodeError:
        return None
    return Decoded(text, None if encoding.startswith(_UNAMBIGUOUS) else encoding)


def how_it_was_read(encoding: str, *samples: str) -> str:
    """Shows a guessed encoding at work, since only the file's author can tell if it is right."""
    telling, letters = [], set[str]()
    for sample in samples:  # one guess may get some letters right and others wrong
        if new := {letter for letter in sample if not letter.isascii()} - letters:
            telling.append(shown(sample))
            letters |= new
    return (
        f"the file does not name its encoding, and was read as {encoding}, which gives "
        f"{listed(telling[:_MOST_SAMPLES])}. If that is not what you wrote, save the file as UTF-8"
    )


def clean(text: str) -> str:
    """`text` on one line, with single spaces and nothing that could steer a terminal."""
    if not (text.isascii() and text.isprintable()):
        text = _CONTROLS.sub(" ", _COLOURS.sub("", text))
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


@functools.lru_cache(4096)
def squash(text: str) -> str:
    """What two spellings of a name share: `Points per` and `points_per` both give `pointsper`."""
    folded = unicodedata.normalize("NFKC", clean(text)).lower()
    return re.sub(r"[\s_\-–]+", "", folded).replace("center", "centre")


def listed(items: Sequence[str], joint: str = "and", most: int = 12) -> str:
    """`items` as "a, b and c"."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return f" {joint} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
