"""Turns the lines of a table into values, cell by cell."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from codex_sim.engine.cards import Row
from codex_sim.tables.headers import Table, check_columns, check_encoding, required_columns
from codex_sim.tables.problems import Findings, Problem
from codex_sim.tables.row_lengths import check_lengths
from codex_sim.tables.sheets import Line, Unreadable, name_rows
from codex_sim.tables.text import DASHES, squash
from codex_sim.tables.values import Misfit, is_number, kinds

_TOTAL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)


@dataclass
class Entry:
    """A row on its way from a file to a checked model."""

    file: str
    number: int
    values: dict[str, Any] = field(default_factory=dict)
    label: str | None = None  # for a row that needs an id: the text that stands for one
    refused: set[str] = field(default_factory=set)  # columns that are reported already

    def copy(self, number: int) -> "Entry":
        """A further copy of the card, which needs an id of its own."""
        label = f"{self.values.get('id', self.label)} copy {number}"
        return replace(self, values=dict(self.values), label=label, refused=set())

    def problem(self, message: str, column: str | None, takes: str | None = None) -> Problem:
        value = self.values.get(column or "")
        text = None if value is None else str(value)
        return Problem(self.file, message, self.number, column, text, takes)


def read_entries(table: Table, findings: Findings) -> list[Entry]:
    """An entry for each line that stands for a row. What is wrong goes to `findings`."""
    file, shape = table.sheet.file, table.shape
    check_encoding(table, findings)
    check_columns(table, findings)
    required = required_columns(shape)
    rows, remarks = [], []
    for line in table.body:
        cells = {name: line.cells[at] for name, at in table.columns.items() if at < len(line.cells)}
        filled = {name: cell for name, cell in cells.items() if cell}
        if all(squash(cell) == squash(name) for name, cell in filled.items()):
            continue  # the header once more, or nothing in our columns
        if required and _is_remark(line, filled, table):
            remarks.append(line.number)
        else:
            rows.append((line, cells))
    if remarks:
        message = f"left out, as headings, notes or totals: {name_rows(remarks)}"
        findings.warnings.append(Problem(file, message))
    if not rows and not shape.is_free:
        findings.warnings.append(Problem(file, f"the table of {shape.name} has no rows"))
    copies = [_copies(table, line, findings) for line, _ in rows]
    if sum(copies) > shape.most_rows:
        findings.errors.append(too_many_rows(table, sum(copies)))
        return []
    if table.sheet.separator:
        check_lengths(table, [line for line, _ in rows], findings)
    entries = (_entry(table, line, cells, findings) for line, cells in rows)
    return [
        entry.copy(number) if number else entry
        for entry, count in zip(entries, copies, strict=True)
        for number in range(1 if entry.refused else count)
    ]


def _copies(table: Table, line: Line, findings: Findings) -> int:
    if not (given := [at for at in table.copy_columns if at < len(line.cells)]):
        return 1
    at, cell = given[0], line.cells[given[0]]
    kind = replace(kinds(Row)["id"], high=table.shape.most_rows)
    try:
        if isinstance(cell, Unreadable):
            raise Misfit(cell)
        return int(1 if cell in ("", *DASHES) else kind.read(cell))
    except Misfit as misfit:
        place = line.number, table.header.cells[at], cell, str(kind)
        findings.errors.append(Problem(table.sheet.file, str(misfit), *place))
        return 1


def too_many_rows(table: Table, count: int) -> Problem:
    shape = table.shape
    message = f"{count:,} rows of {shape.name} are more than the limit of {shape.most_rows:,}"
    return Problem(table.sheet.file, message)


def _is_remark(line: Line, filled: dict[str, str], table: Table) -> bool:
    """Whether a line is a heading, a comment or a row of totals, and cannot be a card."""
    first, *others = filter(None, line.cells)
    if _TOTAL.fullmatch(first):
        lacks_a_word = any(name not in filled for name in required_columns(table.shape))
        return lacks_a_word and all(isinstance(c, Unreadable) or is_number(c) for c in others)
    if first.startswith("#") and len(line.cells) < len(table.columns) and not first[1:].isdecimal():
        return True
    # One cell with several separators in it is a card, saved with the wrong separator.
    return not others and not is_number(first) and len(re.findall(r"[,;|]|\d ", first)) < 2


def _entry(table: Table, line: Line, cells: dict[str, str], findings: Findings) -> Entry:
    entry = Entry(table.sheet.file, line.number)
    model = table.shape.row
    given = cells.get("id", "")
    if not isinstance(given, Unreadable) and not is_number(given):
        given = "" if given in DASHES else given
        entry.label = given or cells.get("name", "")
        cells = {**cells, "name": cells.get("name") or given}
    for name, info in model.model_fields.items():
        if name == "id" and entry.label is not None:
            continue
        cell, kind = cells.get(name, ""), kinds(model)[name]
        if not info.is_required() and (not cell or (cell in DASHES and name != "name")):
            entry.values[name] = info.get_default(call_default_factory=True)
            continue
        try:
            if isinstance(cell, Unreadable):
                raise Misfit(cell)
            if not cell:
                raise Misfit(f"is empty, and must be {kind}")
            entry.values[name] = kind.read(cell)
        except Misfit as misfit:
            entry.refused.add(name)
            if name in table.columns or name == "name":  # a missing column is reported once
                value = None if isinstance(cell, Unreadable) else cell
                problem = Problem(entry.file, str(misfit), line.number, name, value, str(kind))
                findings.errors.append(problem)
    return entry
