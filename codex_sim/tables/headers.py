"""Finds a sheet's header, tells from it which table the sheet holds, and checks its columns."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass

from codex_sim.engine.cards import CardTable, Row
from codex_sim.errors import shown
from codex_sim.tables.problems import Findings, Problem
from codex_sim.tables.sheets import MOST_TITLE_LINES, Line, Sheet
from codex_sim.tables.text import listed, squash
from codex_sim.tables.values import allowed

COPIES = ("count", "copies", "quantity")  # the titles of a column that repeats its row
NEAR_MISS = 0.75  # difflib's ratio: `needs_fungus` is near `needs_fungi`, `notes` not near `needs`


@dataclass(frozen=True)
class Table:
    """A sheet that is known to hold one of the game's tables."""

    shape: CardTable
    sheet: Sheet
    header: Line
    columns: dict[str, int]  # where each of our columns stands

    @property
    def body(self) -> list[Line]:
        return [line for line in self.sheet.lines if line.number > self.header.number]

    @property
    def copy_columns(self) -> list[int]:
        """Where the header asks for a number of copies, unless the game has a use for that word."""
        titles = enumerate(map(squash, self.header.cells))
        return [at for at, title in titles if title in COPIES and title not in self.columns]

    @property
    def named(self) -> bool:
        """Whether the file or worksheet is called after the table."""
        return squash(self.sheet.title) == squash(self.shape.name)


def own_columns(shape: CardTable) -> list[str]:
    """The columns besides `id` and `name`, which every table has."""
    return [name for name in shape.row.model_fields if name not in Row.model_fields]


def required_columns(shape: CardTable) -> list[str]:
    return [name for name in own_columns(shape) if shape.row.model_fields[name].is_required()]


def recognise(sheet: Sheet, shapes: Sequence[CardTable]) -> Table | None:
    """The table whose columns one of the first lines names best. The title only breaks ties."""
    names = [{squash(name): name for name in shape.row.model_fields} for shape in shapes]
    likely = []
    for line in sheet.lines[:MOST_TITLE_LINES]:
        titles = [squash(cell) for cell in line.cells]
        for shape, known in zip(shapes, names, strict=True):
            columns = {known[title]: at for at, title in enumerate(titles) if title in known}
            if len(columns) >= 2 and _is_likely(table := Table(shape, sheet, line, columns)):
                likely.append(table)
    return max(
        likely,
        key=lambda table: (len(table.columns), table.named, -len(table.shape.row.model_fields)),
        default=None,
    )


def _is_likely(table: Table) -> bool:
    telling = required_columns(table.shape) or own_columns(table.shape)
    return table.named or 2 * sum(name in table.columns for name in telling) >= len(telling)


def check_columns(table: Table, findings: Findings) -> None:
    """Reports columns that are doubled, misspelled or missing."""
    model = table.shape.row
    titles = [squash(cell) for cell in table.header.cells]

    def problem(message: str, column: str | None = None, value: str | None = None) -> Problem:
        takes = allowed(model, column) if column else None
        return Problem(table.sheet.file, message, table.header.number, column, value, takes)

    for name in table.columns:
        if titles.count(squash(name)) > 1:
            findings.errors.append(problem("the header has this column twice. Keep one", name))

    if len(table.copy_columns) > 1:
        findings.errors.append(problem("the header gives the number of copies twice. Keep one"))

    missing = [name for name in own_columns(table.shape) if name not in table.columns]
    for title in table.header.cells:
        if meant := _near_miss(title, table):
            message = f"there is no column {shown(title)}. Did you mean {meant!r}?"
            if meant in missing:
                # Playing on without the column would silently give every row the default.
                missing.remove(meant)
                message += " Correct it, or give a column of your own a less similar name"
                findings.errors.append(problem(message, meant, title))
            else:
                findings.warnings.append(problem(f"{message} It is ignored"))

    defaults = []
    for name in missing:
        field = model.model_fields[name]
        if field.is_required():
            message = f"this column is missing. It holds {allowed(model, name)}"
            findings.errors.append(problem(message, name))
        else:
            defaults.append(f"{name} ({'empty' if field.default in ('', None) else field.default})")
    if defaults:
        message = f"with no column for it, every row takes the default of {listed(defaults)}"
        findings.warnings.append(problem(message))


def _near_miss(title: str, table: Table) -> str | None:
    """The column that `title` is probably a slip for. A missing one is the likelier."""
    names = {squash(name): name for name in table.shape.row.model_fields}
    if squash(title) in (*names, *COPIES):
        return None
    absent = [short for short, name in names.items() if name not in table.columns]
    present = [short for short in names if len(short) > 2]  # `new` is no slip beside `ne`
    for candidates in (absent, present):
        if matches := difflib.get_close_matches(squash(title), candidates, 1, NEAR_MISS):
            return names[matches[0]]
    return None
