"""Reads rule files and positions: TOML, and what people type when they mean TOML.

Words need no quotes and may have curly ones, a colon does for an equals sign, and keys take any
letter case. Every value remembers its line. A TOML library offers none of that.
"""

import re
import tomllib
import warnings
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from codex_sim.errors import InputError, shown
from codex_sim.tables.files import FORMAT, MEGABYTE, UnusableFile, check_format, read_bytes
from codex_sim.tables.keys import DEEPEST_KEY, tidy_key, typed
from codex_sim.tables.problems import CardWarning
from codex_sim.tables.text import clean, decode, how_it_was_read
from codex_sim.tables.values import THOUSANDS

Place = tuple[str | int, ...]  # of a value, such as ("rivals", 0, "moves", 2)

LARGEST_FILE = MEGABYTE // 10
_LONGEST_NUMBER = 40

_ENDS = r"(?= ?(?:[,;\]}#\n]|$))"
_NOTHING = re.compile(r"(?:\s|#.*|```.*)*")  # the last is the code fence of a pasted page
_HEADING = re.compile(r"\[(\[)?([^\[\]\n]*)\]\]?")
_KEY = re.compile(r"""((?:"[^"\n]*"|[\w.\-– "'“”\u2018’]){1,200}+)[=:] ?""")
_STRING = re.compile(
    rf"""(?:"{{3}}(?:\\.|[^\\])*?"{{3}}|'{{3}}.*?'{{3}}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'){_ENDS}""",
    re.DOTALL,
)
_CURLY = re.compile(rf"""["'“”„\u2018’«](.*?)["'“”\u2018’»]{_ENDS}""")
_REST_OF_LINE, _ITEM = re.compile(r"""(?!["'])[^#\n]*"""), re.compile(r"""(?!["'])[^#\n,\]}]+""")


@dataclass(frozen=True)
class Document:
    """A file's settings, in order. A rule and a table may share a name, so they are not nested."""

    file: str
    settings: dict[Place, Any]
    lines: dict[Place, int]

    def where(self, place: Place) -> str:
        """The file, and the line of a value or else of what holds it."""
        known = (place[:n] for n in range(len(place), 0, -1) if place[:n] in self.lines)
        return f"{self.file}, line {self.lines[at]}" if (at := next(known, None)) else self.file

    def nested(self) -> dict[str, Any]:
        """The settings as tables within tables."""
        root: dict[str, Any] = {}
        for place, value in self.settings.items():
            table: Any = root
            try:
                for step, following in pairwise(place):
                    new: Any = [] if isinstance(following, int) else {}
                    table = table[step] if isinstance(step, int) else table.setdefault(step, new)
                if isinstance(place[-1], int):
                    table.append(value)
                else:
                    table[place[-1]] = table.get(place[-1], {}) if value == {} else value
            except (AttributeError, LookupError, TypeError):
                raise InputError(f"{self.where(place)}: {place[0]} is given twice.") from None
        return root


def read_document(path: Path) -> Document:
    """The file's settings, once its size and its format version have been checked."""
    file = clean(str(path))
    try:
        decoded = decode(read_bytes(path, LARGEST_FILE))
        if decoded is None:
            raise UnusableFile(
                "this is not a text file. Write lines such as name = 25, and save them as UTF-8"
            )
        lines = [clean(line) for line in decoded.text.split("\n")]
        if decoded.guess:
            _warn_of_guess(file, decoded.guess, lines)
        reader = _Reader("\n".join(lines))
        settings = reader.document()
        check_format(settings.pop(("format",), settings.pop(("rules", "format"), FORMAT)))
    except UnusableFile as error:
        raise InputError(f"{file}: {error}.") from None
    return Document(file, settings, reader.lines)


def _warn_of_guess(file: str, encoding: str, lines: list[str]) -> None:
    for number, line in enumerate(lines, 1):
        if not line.isascii() and not line.startswith("#"):
            # From the word before, so that the sample is not cut off ahead of its first accent.
            first = next(at for at, letter in enumerate(line) if not letter.isascii())
            sample = line[line.rfind(" ", 0, first) + 1 :]
            message = f"{file}, line {number}: {how_it_was_read(encoding, sample)}."
            warnings.warn(message, CardWarning, stacklevel=2)
            return


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.at, self.line = text, 0, 1
        self.lines: dict[Place, int] = {}

    def document(self) -> dict[Place, Any]:
        settings: dict[Place, Any] = {}
        section: Place = ()
        repeats: Counter[Place] = Counter()
        while self._take(_NOTHING) and self.at < len(self.text):
            if heading := self._take(_HEADING):
                section = tuple(tidy_key(heading[2]).split("."))
                if heading[1]:
                    repeats[section] += 1
                    section = (*section, repeats[section] - 1)
                    settings[section], self.lines[section] = {}, self.line
            else:
                place, value = self._setting(section, _REST_OF_LINE)
                settings[place] = value
        return settings

    def _setting(self, table: Place, bare: re.Pattern[str]) -> tuple[Place, Any]:
        place = (*table, *tidy_key(self._need(_KEY)[1]).split("."))
        if place in self.lines:
            name = ".".join(step for step in place if isinstance(step, str))
            raise UnusableFile(f"{name} is set twice, in lines {self.lines[place]} and {self.line}")
        return place, self._value(place, bare)

    def _value(self, place: Place, bare: re.Pattern[str]) -> Any:
        self.lines[place] = self.line
        if len(place) > DEEPEST_KEY:
            raise UnusableFile(f"line {self.line} nests deeper than the limit of {DEEPEST_KEY}")
        if self._take(r"\["):
            items: list[Any] = []
            while self._goes_on(r"\]"):
                items.append(self._value((*place, len(items)), _ITEM))
            return items
        if self._take("{"):
            inner: dict[Place, Any] = {}
            while self._goes_on("}"):
                key, value = self._setting(place, _ITEM)
                inner[key[len(place) :]] = value
            return Document(f"line {self.line}", inner, {}).nested()
        if string := self._take(_STRING):
            return _as_toml(string[0], string[0][1:-1])
        if curly := self._take(_CURLY):
            return curly[1]
        word = self._need(bare)[0].rstrip(" ,;")
        # TOML reads 1.000 as 1, where its author may mean a thousand.
        is_plain = len(word) <= _LONGEST_NUMBER and not THOUSANDS.fullmatch(word)
        number = _as_toml(word, word) if is_plain else word
        return typed("", number) if isinstance(number, int | float) else word

    def _goes_on(self, closing: str) -> bool:
        while self._take(_NOTHING) and self._take(","):
            pass
        return not self._take(closing)

    def _take(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        if match := re.compile(pattern).match(self.text, self.at):
            self.at, self.line = match.end(), self.line + match[0].count("\n")
        return match

    def _need(self, pattern: re.Pattern[str]) -> re.Match[str]:
        if match := self._take(pattern):
            return match
        line = self.text.split("\n")[self.line - 1]
        raise UnusableFile(
            f"line {self.line} cannot be read: {shown(line)}. Write one setting a line, such as "
            "name = 25, and close every bracket and quotation mark"
        )


def _as_toml(text: str, otherwise: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except ValueError:
        return otherwise
