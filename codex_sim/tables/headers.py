"""Finds a sheet's header, tells from it which table the sheet holds, and checks its columns."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from codex_sim.engine.cards import CardTable, Row
from codex_sim.errors import shown
from codex_sim.tables.problems import Findings, Problem
from codex_sim.tables.sheets import MOST_TITLE_LINES, Line, Sheet
from codex_sim.tables.text import how_it_was_read, listed, squash
from codex_sim.tables.values import allowed

# The title of a column that repeats its row, in letters only: `Qty.`, `#count`, `No. of copies`.
_COPIES = re.compile(
    r"(card|deck)?(count|copies|quantity|qty|qnty|duplications?|duplicates|dupes)(indeck|perdeck)?"
    r"|(number|num|no|nr|n)?(of)?copies|(number|num|no)?ofcards|copycount|howmany"
)
# Titles that some give to copies, and others to a card's number or to its effect.
_PERHAPS_COPIES = ("#", "amount", "amt", "number", "num", "n", "x", "frequency", "freq", "times")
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
        if self.shape.is_free:  # it has `count` as a column of its own
            return []
        return [at for at, title in self.other_columns.items() if means_copies(title)]

    @property
    def other_columns(self) -> dict[int, str]:
        """The titles that are none of the game's, by where they stand."""
        ours = set(self.columns.values())
        return {at: title for at, title in enumerate(self.header.cells) if at not in ours}

    def cells_at(self, at: int) -> list[str]:
        """The filled cells of one column."""
        return [line.cells[at] for line in self.body if at < len(line.cells) and line.cells[at]]

    @property
    def named(self) -> bool:
        """Whether the file or worksheet is called after the table."""
        return squash(self.sheet.title) == squash(self.shape.name)


def means_copies(title: str) -> bool:
    return bool(_COPIES.fullmatch(re.sub(r"\W", "", squash(title))))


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
            table = Table(shape, sheet, line, columns)
            if "name" in columns if shape.is_free else len(columns) >= 2 and _is_likely(table):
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
        both = listed([shown(table.header.cells[at]) for at in table.copy_columns])
        message = f"the header gives the number of copies twice, as {both}. Keep one"
        findings.errors.append(problem(message))
    elif not (table.copy_columns or table.shape.is_free) and (unclear := _perhaps_copies(table)):
        message = (
            f"the column {shown(unclear)} is not used, so each row counts once. "
            "If it holds the number of copies, call it 'count'"
        )
        findings.assume(Problem(table.sheet.file, message))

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
        elif not (table.shape.is_free and name == "count"):
            defaults.append(f"{name} ({'empty' if field.default in ('', None) else field.default})")
    if defaults:
        message = f"with no column for it, every row takes the default of {listed(defaults)}"
        findings.assume(Problem(table.sheet.file, message))


def check_encoding(table: Table, findings: Findings) -> None:
    """Says how a file in a legacy encoding was read, with a name from it if one shows that."""
    encoding, file = table.sheet.guessed_encoding, table.sheet.file
    if encoding is None:
        return
    name_columns = [table.columns[name] for name in ("name", "id") if name in table.columns]
    names = [cell for at in name_columns for cell in table.cells_at(at) if not cell.isascii()]
    others = [cell for line in table.sheet.lines for cell in line.cells if not cell.isascii()]
    if names:
        findings.assume(Problem(file, how_it_was_read(encoding, *names)))
    elif others:
        findings.warnings.append(Problem(file, how_it_was_read(encoding, *others)))


def _perhaps_copies(table: Table) -> str | None:
    """The title of an unused column of whole numbers that may be meant as copies."""
    for at, title in table.other_columns.items():
        word = squash(title).rstrip(".")
        is_slip = difflib.get_close_matches(word, ["count", "copies", "quantity"], 1, 0.8)
        if word in _PERHAPS_COPIES or is_slip:
            cells = table.cells_at(at)
            counts = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 4]
            is_row_number = len(counts) > 2 and counts == list(range(1, len(counts) + 1))
            if 2 * len(counts) > len(cells) and set(counts) != {1} and not is_row_number:
                return title
    return None


def _near_miss(title: str, table: Table) -> str | None:
    """The column that `title` is probably a slip for. A missing one is the likelier."""
    names = {squash(name): name for name in table.shape.row.model_fields}
    if squash(title) in names or means_copies(title):
        return None
    absent = [short for short, name in names.items() if name not in table.columns]
    present = [short for short in names if len(short) > 2]  # `new` is no slip beside `ne`
    for candidates in (absent, present):
        if matches := difflib.get_close_matches(squash(title), candidates, 1, NEAR_MISS):
            return names[matches[0]]
    return None
