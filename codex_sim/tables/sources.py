"""Finds a game's tables in a folder, a workbook or a single file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from codex_sim.engine.cards import CardTable
from codex_sim.tables.files import MEGABYTE, UnusableFile, read_bytes, reason
from codex_sim.tables.headers import Table, recognise, required_columns
from codex_sim.tables.problems import Findings, Problem
from codex_sim.tables.sheets import LARGEST_CSV, Sheet, read_csv
from codex_sim.tables.text import clean, listed, squash

LARGEST_WORKBOOK = 10 * MEGABYTE
MOST_FILES = 50  # that may hold a table, in one folder

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"  # a workbook with a password starts like this too
_WORKBOOKS = (".xlsx", ".xlsm")
_READABLE = (".csv", ".tsv", ".txt", *_WORKBOOKS)
OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".fods", ".numbers")
_SYSTEM_FILES = ("thumbs.db", "desktop.ini")


def find_tables(path: Path, shapes: Sequence[CardTable], findings: Findings) -> list[Table]:
    """The tables at `path`, at most one of each shape, in the order of `shapes`."""
    errors_before = len(findings.errors)
    names = {squash(shape.name): shape for shape in shapes}
    found: list[Table] = []
    unused = []
    for sheet in _sheets_at(path, shapes, findings):
        if table := recognise(sheet, shapes):
            found.append(table)
        elif shape := names.get(squash(sheet.title)):
            findings.errors.append(Problem(sheet.file, _no_header(sheet, [shape])))
        elif sheet.lines or sheet.separator:
            unused.append(sheet)
    if not found and len(findings.errors) == errors_before:
        only = unused.pop() if len(unused) == 1 else None
        message = _no_header(only, shapes)
        findings.errors.append(Problem(only.file if only else clean(str(path)), message))
    for sheet in unused:
        findings.warnings.append(Problem(sheet.file, "not used: it has no table's columns"))
    rivals = ([table for table in found if table.shape is shape] for shape in shapes)
    return [_choose(tables, findings) for tables in rivals if tables]


def _no_header(sheet: Sheet | None, shapes: Sequence[CardTable]) -> str:
    needs = {shape.name: required_columns(shape) or ["name"] for shape in shapes}
    wanted = "; ".join(f"{name}: {', '.join(columns)}" for name, columns in needs.items())
    cause = "it is empty" if sheet and not sheet.lines else "found no table"
    return (
        f"{cause}. A table starts with a row that names its columns ({wanted}), "
        "in a worksheet or separated by commas, semicolons or tabs"
    )


def _choose(rivals: list[Table], findings: Findings) -> Table:
    """Of several sheets with the same columns, the one that is named after the table."""
    named = [table for table in rivals if table.named]
    chosen = (named or rivals)[0]
    name = chosen.shape.name
    others = [table.sheet.file for table in rivals if table is not chosen]
    if len(named) == 1:
        message = f"not used: the {name} come from {chosen.sheet.file}"
        findings.warnings += [Problem(file, message) for file in others]
    elif others:
        message = f"the {name} are also in {listed(others)}. Keep one table of them"
        findings.errors.append(Problem(chosen.sheet.file, message))
    return chosen


def _sheets_at(path: Path, shapes: Sequence[CardTable], findings: Findings) -> Iterator[Sheet]:
    try:
        files = _files_in(path, shapes, findings) if path.is_dir() else [path]
    except (OSError, UnusableFile) as error:
        findings.errors.append(Problem(clean(str(path)), reason(error)))
        return
    for file in files:
        try:
            yield from read_sheets(file, shapes)
        except UnusableFile as error:
            findings.errors.append(Problem(clean(str(file)), str(error)))


def _files_in(folder: Path, shapes: Sequence[CardTable], findings: Findings) -> list[Path]:
    names = {squash(shape.name) for shape in shapes}
    files, unused = [], []
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$")) or path.name.lower() in _SYSTEM_FILES:
            continue
        ending = path.suffix.lower()
        if ending in _READABLE and (path.is_file() or not path.exists()):  # or a broken link
            files.append(path)
        elif not path.is_dir():
            unused.append(path)
    # With cards.ods and no cards.csv, falling back on the built-in cards would mislead.
    lacking = names - {squash(path.stem) for path in files}
    for path in list(unused):
        if path.suffix.lower() in OTHER_SPREADSHEETS and squash(path.stem) in lacking:
            unused.remove(path)
            files.append(path)
    if len(files) > MOST_FILES:
        raise UnusableFile(f"the folder has more tables than the limit of {MOST_FILES}")
    if unused:
        message = (
            f"not used, being neither CSV nor .xlsx: {listed([clean(p.name) for p in unused])}"
        )
        findings.warnings.append(Problem(clean(str(folder)), message))
    return files


def read_sheets(path: Path, shapes: Sequence[CardTable]) -> list[Sheet]:
    """The sheets of one file, whose form is told from its first bytes."""
    file = clean(str(path))
    data = read_bytes(path, LARGEST_WORKBOOK if path.suffix.lower() in _WORKBOOKS else LARGEST_CSV)
    if data.startswith(_OLD_EXCEL) or path.suffix.lower() in OTHER_SPREADSHEETS:
        raise UnusableFile(
            "this kind of spreadsheet cannot be read. "
            "Save it as an .xlsx workbook with no password, or as CSV"
        )
    if data.startswith(_ZIP):
        from codex_sim.tables.workbooks import read_workbook

        return read_workbook(data, file)
    columns = {squash(name) for shape in shapes for name in shape.row.model_fields}
    return [read_csv(data, file, path.stem, columns)]
