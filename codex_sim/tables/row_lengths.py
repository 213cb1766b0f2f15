"""In CSV, a separator too many or too few moves the values after it to other columns."""

from pydantic import ValidationError

from codex_sim.errors import shown
from codex_sim.tables.headers import Table
from codex_sim.tables.problems import Findings, Problem
from codex_sim.tables.sheets import Line, name_rows
from codex_sim.tables.text import DASHES
from codex_sim.tables.values import Misfit, complaints, is_number, kinds


def check_lengths(table: Table, lines: list[Line], findings: Findings) -> None:
    """Refuses rows that are too long, and short ones that can be read in more than one way."""
    file, separator, titles = table.sheet.file, table.sheet.separator, table.header.cells
    columns = _Columns(table)
    cut_short = []
    for line in lines:
        lengths = f"it has {len(line.cells)} cells and the header has {len(titles)}"
        if any(line.cells[len(titles) :]):
            message = f"{lengths}. Put a value that holds {separator!r} in quotation marks"
            findings.errors.append(Problem(file, message, line.number))
        elif doubt := _possible_shift(line.cells, columns):
            stands, meant = doubt
            message = (
                f"{lengths}, so {shown(line.cells[stands])} may belong under "
                f"{shown(titles[stands])} or under {shown(titles[meant])}. "
                f"Give the row all its cells, with a {separator!r} for each empty one"
            )
            findings.errors.append(Problem(file, message, line.number))
        elif any(at >= len(line.cells) for at in columns.fields):
            cut_short.append(line.number)
    if cut_short:
        message = f"fewer cells than the header in {name_rows(cut_short)}. The rest count as empty"
        findings.assume(Problem(file, message))


class _Columns:
    """What the columns of one table take, by where they stand."""

    def __init__(self, table: Table) -> None:
        self.model, self.width = table.shape.row, len(table.header.cells)
        # A name can be any text, so like a user's own column it tells nothing about a value.
        self.fields = {at: name for name, at in table.columns.items() if name != "name"}
        self.of_numbers = set(table.copy_columns) | {
            at for at in table.other_columns if any(map(is_number, table.cells_at(at)))
        }

    def takes(self, at: int, cell: str) -> bool:
        if cell in ("", *DASHES):
            return True
        if at not in self.fields:
            return at in self.of_numbers and is_number(cell)
        name = self.fields[at]
        try:
            self.model.model_validate({name: kinds(self.model)[name].read(cell)})
        except Misfit:
            return False
        except ValidationError as error:
            return all(column != name for column, _ in complaints(error))
        return True

    def is_as_if_empty(self, at: int, cell: str) -> bool:
        if cell in ("", *DASHES):
            return True
        if at not in self.fields:
            return False
        return cell.lower() == str(self.model.model_fields[self.fields[at]].default).lower()


def _possible_shift(cells: list[str], columns: _Columns) -> tuple[int, int] | None:
    """Where a value stands, and where it would if the missing cells were left out before it.

    None if the row's last values fit nowhere further right, or would mean the same there.
    """
    for missing in range(1, columns.width - len(cells) + 1):
        for at in reversed(range(len(cells))):
            cell, further = cells[at], at + missing
            if not columns.takes(further, cell):
                break
            if not (columns.is_as_if_empty(at, cell) and columns.is_as_if_empty(further, cell)):
                return at, further
    return None
