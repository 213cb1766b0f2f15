"""Text as people type and save it."""

import codecs
import re
import unicodedata

LONGEST_SHOWN = 60

# UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
# Marks of no width or of direction, and what XML cannot hold. Joiners stay: scripts need them.
_INVISIBLE = re.compile(
    r"[\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


def decode(data: bytes) -> str | None:
    """The text in `data`, with plain line ends, or None if it is not text."""
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        if b"\0" in data:
            return None
        text = data.decode("cp1252", errors="replace")
    text = text.removeprefix("ï»¿").lstrip("\ufeff").rstrip("\0\x1a")
    return None if "\0" in text else re.sub(r"\r\r?\n|\r", "\n", text)


def _encoding(data: bytes) -> str:
    for marks, encoding in _MARKS:
        if data.startswith(marks):
            return encoding
    start = data[:200]
    if start.count(0) > len(start) // 4:  # UTF-16 with no mark: half of a Latin letter is zero
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    return "utf-8"


def clean(text: str) -> str:
    """`text` on one line, with single spaces and nothing that could steer a terminal."""
    if not (text.isascii() and text.isprintable()):
        text = _CONTROLS.sub(" ", _COLOURS.sub("", text))
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def squash(text: str) -> str:
    """What two spellings of a name share: `Points per` and `points_per` both give `pointsper`."""
    return re.sub(r"[\s_\-–]+", "", unicodedata.normalize("NFKC", clean(text)).lower())


def shown(value: object) -> str:
    """A user's value, short and safe enough to go in a message."""
    text = repr(value)
    return text if len(text) <= LONGEST_SHOWN else f"{text[:LONGEST_SHOWN]}..."


def listed(items: list[str], joint: str = "and", most: int = 12) -> str:
    """`items` as "a, b and c"."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return f" {joint} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
