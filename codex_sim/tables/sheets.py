"""A grid of cells, and how one is read from and written to CSV."""

import csv
import io
import itertools
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from codex_sim.tables.files import MEGABYTE, UnusableFile
from codex_sim.tables.text import clean, decode, listed, squash

LARGEST_CSV = 2 * MEGABYTE
MOST_LINES = 10_000  # that are not empty, in one sheet
MOST_COLUMNS = 256
MOST_TITLE_LINES = 50
SEPARATORS = ",;\t|"

# A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. Text that
# has such apostrophes of its own gets one more, so that reading can always take one off.
_LIKE_FORMULA = re.compile(r"'*[=+\-@]")


class Unreadable(str):
    """A cell that holds no usable value. Its text says why."""


class Line(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    """The lines of a CSV file or a worksheet that are not empty, as clean text."""

    file: str  # what messages call it
    title: str  # the name of the file without its ending, or of the worksheet
    lines: list[Line]
    separator: str | None = None  # of a CSV file, whose lines may differ in length
    guessed_encoding: str | None = None


def name_rows(numbers: Iterable[int]) -> str:
    """Row numbers as "row 2" or "rows 2, 3 and 5"."""
    distinct = list(dict.fromkeys(map(str, numbers)))
    return f"rows {listed(distinct)}" if len(distinct) > 1 else f"row {distinct[0]}"


def keep_line(lines: list[Line], number: int, cells: list[str]) -> None:
    """Adds a line that is not empty, within the limits."""
    if not any(cells):
        return
    if len(lines) == MOST_LINES:
        raise UnusableFile(f"there are more rows than the limit of {MOST_LINES:,}")
    if any(cells[MOST_COLUMNS:]):
        raise UnusableFile(f"row {number} has more columns than the limit of {MOST_COLUMNS}")
    lines.append(Line(number, cells[:MOST_COLUMNS]))


def read_csv(data: bytes, file: str, title: str, columns: Collection[str]) -> Sheet:
    """Reads with the separator that brings out the most of `columns`, given squashed."""
    decoded = decode(data)
    if decoded is None:
        raise UnusableFile(
            "it is not plain text, so it is damaged, or neither CSV nor an .xlsx workbook. "
            "Save it again, as CSV UTF-8 or as .xlsx"
        )
    text = decoded.text
    if declared := re.match(r'"?sep=(.)"?[,;\t ]*\n', text, re.IGNORECASE):
        text = text[declared.end() :]  # Excel hides this line, so it has no row number
    separator = declared[1] if declared and declared[1] != '"' else _separator(text, columns)
    lines: list[Line] = []
    source = io.StringIO(text)
    number = start = 0
    try:
        for number, cells in enumerate(_split(source, separator), 1):
            typed, start = text[start : source.tell()], source.tell()
            keep_line(lines, number, [_unguard(clean(cell)) for cell in cells])
            if any(_left_open(cell, typed, separator) for cell in cells[:MOST_COLUMNS]):
                raise UnusableFile(f"a quotation mark in row {number} is never closed")
    except csv.Error:
        raise UnusableFile(
            f"a cell in row {number + 1} is longer than the limit of {csv.field_size_limit():,} "
            "characters. Is a quotation mark left open?"
        ) from None
    return Sheet(file, title, lines, separator, decoded.guess)


def _split(source: io.StringIO, separator: str) -> Iterable[list[str]]:
    return csv.reader(source, delimiter=separator, skipinitialspace=separator != " ")


def _separator(text: str, columns: Collection[str]) -> str:
    start = text.lstrip()[:50_000]

    def columns_found(separator: str) -> int:
        if separator not in start:
            return 0
        filled = filter(any, _split(io.StringIO(start), separator))
        lines = itertools.islice(filled, MOST_TITLE_LINES)
        return max((len({*map(squash, line)} & {*columns}) for line in lines), default=0)

    return max(SEPARATORS, key=columns_found)


def _left_open(cell: str, typed: str, separator: str) -> bool:
    """Whether a stray quotation mark made `cell` swallow the rows below it."""
    spans_rows = "\n" in cell and separator in cell
    return spans_rows and cell.rstrip(" ").replace('"', '""') + '"' not in typed


def _unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _LIKE_FORMULA.match(cell) else cell


def csv_bytes(rows: Iterable[Sequence[str | int]]) -> bytes:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(
        [
            f"'{cell}" if isinstance(cell, str) and _LIKE_FORMULA.match(cell) else cell
            for cell in row
        ]
        for row in rows
    )
    text = out.getvalue()
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")  # Excel needs the mark
