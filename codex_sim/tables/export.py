"""Writes a card set as CSV files or as a workbook."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from codex_sim.engine.cards import CardSet, CardTable
from codex_sim.errors import InputError
from codex_sim.files import AlreadyThere, PathLike, as_path, write_files
from codex_sim.tables.files import FORMAT, UnusableFile
from codex_sim.tables.headers import own_columns
from codex_sim.tables.problems import Findings
from codex_sim.tables.sheets import csv_bytes
from codex_sim.tables.sources import OTHER_SPREADSHEETS, find_tables, read_sheets
from codex_sim.tables.text import clean
from codex_sim.tables.values import kinds

Grid = list[list[Any]]  # the header, then the rows

_NARROWEST_COLUMN = 10
_WIDEST_COLUMN = 60
_LONGEST_DROP_DOWN = 255  # Excel's limit, in characters


def write_cards(
    shapes: Sequence[CardTable], cards: CardSet, path: PathLike, like: Path | None = None
) -> list[Path]:
    """Writes a folder of CSV files, or one workbook if `path` ends in .xlsx. Returns the files.

    Columns are ordered as in the folder `like`. Other data at `path` is never overwritten.
    """
    target = as_path(path)
    grids = {shape.name: _grid(shape, cards[shape.name], like) for shape in shapes}
    if target.suffix.lower() in (".csv", *OTHER_SPREADSHEETS):
        raise InputError(f"Cannot write {target}. Give a folder, or a name that ends in .xlsx.")
    if target.suffix.lower() != ".xlsx":
        contents = {target / f"{name}.csv": csv_bytes(grid) for name, grid in grids.items()}
        write_files(contents)
        return list(contents)
    try:
        write_files({target: _workbook_bytes(shapes, grids)})
    except AlreadyThere:
        # A workbook holds the time of its writing, so the same cards never give the same bytes.
        if not _holds(target, shapes, grids):
            raise
    return [target]


def table_bytes(shape: CardTable, cards: CardSet, ending: str) -> bytes:
    """One table, as a file whose name has this ending."""
    grid = _grid(shape, cards[shape.name], None)
    is_workbook = ending.lower() in (".xlsx", ".xlsm")
    return _workbook_bytes([shape], {shape.name: grid}) if is_workbook else csv_bytes(grid)


def _grid(shape: CardTable, rows: Sequence[Any], like: Path | None) -> Grid:
    samples = (
        find_tables(like / f"{shape.name}.csv", [shape], Findings())
        if like and not shape.is_free
        else []
    )
    order = [name for table in samples for name in table.columns]
    columns = list(dict.fromkeys(["id", "name", *order, *own_columns(shape)]))
    return [columns, *([_cell(row, name) for name in columns] for row in rows)]


def _cell(row: Any, column: str) -> str | int:
    value = vars(row)[column]
    if value is None:  # an empty cell means the default
        return "" if type(row).model_fields[column].default is None else "none"
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    return value if type(value) is int else clean(str(value))


def _holds(path: Path, shapes: Sequence[CardTable], grids: Mapping[str, Grid]) -> bool:
    def filled(row: Sequence[Any]) -> dict[int, str]:
        return {at: str(cell) for at, cell in enumerate(row) if cell != ""}

    try:
        sheets = read_sheets(path, shapes)
    except UnusableFile:
        return False
    stored = {sheet.title: [filled(line.cells) for line in sheet.lines] for sheet in sheets}
    return stored == {name: [filled(row) for row in grid] for name, grid in grids.items()}


def _workbook_bytes(shapes: Sequence[CardTable], grids: Mapping[str, Grid]) -> bytes:
    import openpyxl
    from openpyxl.packaging.custom import IntProperty

    from codex_sim.tables.workbooks import FORMAT_PROPERTY

    book: Any = openpyxl.Workbook()
    book.remove(book.active)
    book.custom_doc_props.append(IntProperty(name=FORMAT_PROPERTY, value=FORMAT))
    for shape in shapes:
        sheet = book.create_sheet(shape.name)
        _fill(sheet, grids[shape.name])
        _dress(sheet, shape, grids[shape.name])
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def _fill(sheet: Any, grid: Grid) -> None:
    for number, row in enumerate(grid, 1):
        for column, value in enumerate(row, 1):
            if value != "":
                cell = sheet.cell(number, column, value)
                if isinstance(value, str) and not value[0].isalpha():
                    cell.data_type = "s"  # openpyxl takes `=1+1` for a formula
                    cell.quotePrefix = True  # and so would a spreadsheet, once the cell is edited


def _dress(sheet: Any, shape: CardTable, grid: Grid) -> None:
    """Freezes the header, fits the columns, and offers each column's words in a drop-down."""
    from openpyxl.styles import Font
    from openpyxl.worksheet.datavalidation import DataValidation

    sheet.freeze_panes = "A2"
    for title, values in zip(sheet[1], zip(*grid, strict=True), strict=True):
        letter, kind = title.column_letter, kinds(shape.row)[title.value]
        title.font = Font(bold=True)
        longest = max(len(str(value)) for value in (*values, *kind.words))
        narrowest = _NARROWEST_COLUMN * (2 if title.value == "name" else 1)
        sheet.column_dimensions[letter].width = min(max(longest + 3, narrowest), _WIDEST_COLUMN)
        words = ",".join(map(str, kind.words.values()))
        if kind.type is None and len(words) <= _LONGEST_DROP_DOWN:
            drop_down = DataValidation(type="list", formula1=f'"{words}"', allow_blank=True)
            drop_down.add(f"{letter}2:{letter}{shape.most_rows + 1}")
            sheet.add_data_validation(drop_down)
