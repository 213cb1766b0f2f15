"""Text as people type and save it."""

import re
import unicodedata

import chardet

# Unicode, and what Excel saves by default in each script. Windows-1252 stands alone for the Latin
# one, since a short file gives too little to tell it from its Central European relatives.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_ENCODINGS += ["cp1251", "cp1253", "cp1255", "cp1256", "cp932", "cp949", "gb18030"]
# Pasted colour codes and DOS's end mark would make a short text pass for a binary file.
_STRAY_CONTROLS = bytes.maketrans(b"\x07\x1a\x1b", b"   ")
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
# Marks of no width or of direction, and what XML cannot hold. Joiners stay: scripts need them.
_INVISIBLE = re.compile(
    r"[\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


def decode(data: bytes) -> str | None:
    """The text in `data`, with plain line ends, or None if it is not text."""
    sample = data.translate(_STRAY_CONTROLS)
    found = chardet.detect(
        sample, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, compat_names=False
    )
    if found["encoding"] is None:
        return None
    text = data.decode(found["encoding"], errors="replace")
    text = text.removeprefix("ï»¿").lstrip("\ufeff").rstrip("\0\x1a")
    return None if "\0" in text else re.sub(r"\r\r?\n|\r", "\n", text)


def clean(text: str) -> str:
    """`text` on one line, with single spaces and nothing that could steer a terminal."""
    if not (text.isascii() and text.isprintable()):
        text = _CONTROLS.sub(" ", _COLOURS.sub("", text))
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def squash(text: str) -> str:
    """What two spellings of a name share: `Points per` and `points_per` both give `pointsper`."""
    folded = unicodedata.normalize("NFKC", clean(text)).lower()
    return re.sub(r"[\s_\-–]+", "", folded).replace("center", "centre")


def listed(items: list[str], joint: str = "and", most: int = 12) -> str:
    """`items` as "a, b and c"."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return f" {joint} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
