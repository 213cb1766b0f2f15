"""A rulebook's spreadsheet, whose own header says what its cards have."""

import functools
import keyword
import re
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import Field, create_model

from codex_sim.engine.cards import CardSet, CardTable, Flaw, Row
from codex_sim.machine.layout import LARGEST_SCORE, MOST_CARDS, MOST_COLUMNS, MOST_KINDS
from codex_sim.tables import CardError, Problem, read_cards
from codex_sim.tables.files import UnusableFile
from codex_sim.tables.headers import means_copies
from codex_sim.tables.sheets import MOST_TITLE_LINES, Line, Sheet
from codex_sim.tables.sources import read_sheets
from codex_sim.tables.text import DASHES, clean, squash
from codex_sim.tables.values import is_number

TABLE, COUNT = "cards", "count"
NUMBER, WORD, TRUTH = "number", "word", "truth"  # the kinds of column
_LONGEST_TEXT = 400
_TAKEN = ("move_to", "show_to")


class _Counted(Row):
    @property
    def cards_in_the_box(self) -> int:
        return int(vars(self)[COUNT])


@functools.cache
def shape_of(columns: tuple[tuple[str, str], ...]) -> CardTable:
    """Like columns give one and the same class of rows, so that their cards can be compared."""
    takes: dict[str, Any] = {
        NUMBER: (int, Field(0, ge=-LARGEST_SCORE, le=LARGEST_SCORE)),
        WORD: (str, Field("", max_length=_LONGEST_TEXT)),
        TRUTH: (bool, False),
    }
    fields = {name: takes[kind] for name, kind in columns if name not in Row.model_fields}
    fields[COUNT] = (int, Field(1, ge=0, le=MOST_CARDS))
    with warnings.catch_warnings(action="ignore"):  # a column may be called as a method of a Row is
        row = create_model("Card", __base__=_Counted, **fields)
    return CardTable(TABLE, row, MOST_KINDS, check=_flaws, is_free=True)


def _flaws(rows: Sequence[Any]) -> Iterator[Flaw]:
    for index, row in enumerate(rows):
        if not row.name:
            yield Flaw(index, "name", "is empty. Every card needs a name")
        elif row is rows[-1] and row.name.lower().rstrip(":") in ("total", "totals"):
            yield Flaw(index, "name", "this row of totals would be played as cards. Take it out")
    if not rows:
        yield Flaw(None, None, "it has no cards. Add a row for each, under the header")
    if (total := sum(vars(row)[COUNT] for row in rows)) > MOST_CARDS:
        yield Flaw(None, None, f"{total:,} cards are more than the limit of {MOST_CARDS:,}")


def read(path: Path) -> tuple[dict[str, str], CardSet]:
    """Its columns, and its cards."""
    file = clean(str(path))
    try:
        sheets = read_sheets(path, [shape_of(())])
    except UnusableFile as error:
        raise CardError([Problem(file, str(error))]) from None
    headed = [(sheet, line) for sheet in sheets if (line := _header(sheet))]
    if not headed:
        raise CardError([Problem(file, "no row names the columns. One must be called name")])
    sheet, header = max(headed, key=lambda each: squash(each[0].title) == TABLE)
    columns = {"name": WORD} | dict(_columns(sheet, header))
    if len(columns) >= MOST_COLUMNS:
        raise CardError(
            [Problem(file, f"it has more columns than the limit of {MOST_COLUMNS - 1}")]
        )
    return columns, read_cards([shape_of(tuple(columns.items()))], path.parent, path)


def _header(sheet: Sheet) -> Line | None:
    lines = sheet.lines[:MOST_TITLE_LINES]
    return next((line for line in lines if "name" in map(squash, line.cells)), None)


def _columns(sheet: Sheet, header: Line) -> Iterator[tuple[str, str]]:
    def refuse(problem: str, title: str) -> CardError:
        return CardError([Problem(sheet.file, problem, header.number, title)])

    body = [line for line in sheet.lines if line.number > header.number]
    for at, title in enumerate(header.cells):
        name = re.sub(r"\W+", "_", title.lower()).strip("_")
        cells = [line.cells[at] for line in body if line.cells[at:] and line.cells[at]]
        cells = [cell for cell in cells if cell not in DASHES and squash(cell) != squash(title)]
        if name in _TAKEN or name.startswith("model_"):
            raise refuse("a column cannot have this title. Give it another", title)
        if name != COUNT and means_copies(title) and "count" not in map(squash, header.cells):
            raise refuse(
                "if it holds the number of copies, call it count; or else rename it", title
            )
        if name == "id" and (ids := [int(c) for c in cells if c.isdecimal()]) != sorted(ids):
            raise refuse("sort the rows by it, or give it another title", title)
        is_ours = name == "name" or (name == "id" and not all(map(is_number, cells)))
        if name.isidentifier() and not keyword.iskeyword(name) and not is_ours:
            # A slip in a column of numbers is then named with its row, and does not make it words.
            numbers = sum(map(is_number, cells))
            is_number_column = 5 * numbers >= 4 * len(cells)
            is_truth = {cell.lower() for cell in cells} <= {"true", "false"}
            yield name, NUMBER if is_number_column else TRUTH if is_truth else WORD


def columns_of(row: Row) -> dict[str, Any]:
    """Not by `getattr`, which would find a property of every row before a column of its name."""
    return dict(vars(row))
