"""Reads .xlsx workbooks. Imported only when one is met, because openpyxl is slow to load."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

import openpyxl
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import range_boundaries
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.xml.functions import fromstring

from codex_sim.tables.files import MEGABYTE, UnusableFile, check_format
from codex_sim.tables.sheets import MOST_COLUMNS, Line, Sheet, Unreadable, keep_line
from codex_sim.tables.text import clean

FORMAT_PROPERTY = "codex-sim format"
LARGEST_UNPACKED = 20 * MEGABYTE
MOST_PARTS = 2_000
MOST_SHEETS = 50
MOST_CELLS = 2_000_000  # empty cells and rows before the last one count too
MOST_MERGED = 1_000

_SAVE_AS = "Save it as an .xlsx workbook or as CSV"
_UNCALCULATED = Unreadable(
    "holds a formula with no saved value, because it was never calculated. Open the workbook in a "
    "spreadsheet, recalculate it (in LibreOffice: Ctrl+Shift+F9) and save it, or type the value"
)


def read_workbook(data: bytes, file: str) -> list[Sheet]:
    """Every worksheet. Formulas give the values that were saved with them."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions that openpyxl drops
            return list(_sheets(_unpack(data), file))
    except UnusableFile:
        raise
    except Exception as error:  # a damaged archive makes openpyxl raise nearly anything
        raise UnusableFile(f"this is not a workbook, or it is damaged. {_SAVE_AS}") from error


def _unpack(data: bytes) -> io.BytesIO:
    """An uncompressed copy, so that no part can grow past the size that it declares."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(copy, "w") as plain:
        parts = packed.infolist()
        if "content.xml" in packed.namelist():
            raise UnusableFile(f"OpenDocument files cannot be read. {_SAVE_AS}")
        if len(parts) > MOST_PARTS:
            raise UnusableFile(f"the workbook has more parts than the limit of {MOST_PARTS:,}")
        if sum(part.file_size for part in parts) > LARGEST_UNPACKED:
            limit = LARGEST_UNPACKED // MEGABYTE
            raise UnusableFile(f"the workbook unpacks to more than the limit of {limit} MB")
        for part in parts:
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("workbooks use no other compression")
            with packed.open(part) as source:
                plain.writestr(part.filename, source.read(part.file_size))
    return copy


def _sheets(archive: io.BytesIO, file: str) -> Iterator[Sheet]:
    # openpyxl shows either a formula or its value, and it takes both to see a value is missing.
    reader = ExcelReader(archive, read_only=True, data_only=True, keep_links=False)
    reader.read()
    values, formulas = reader.wb, openpyxl.load_workbook(archive, read_only=True, keep_links=False)
    parts = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
    _check_version(values)
    if len(values.worksheets) > MOST_SHEETS:
        raise UnusableFile(f"the workbook has more sheets than the limit of {MOST_SHEETS}")
    is_calculated = _is_calculated(reader.archive.read(reader.parser.workbook_part_name))
    cells_left = MOST_CELLS
    for sheet, twin in zip(values.worksheets, formulas.worksheets, strict=True):
        lines: list[Line] = []
        formula_cells = _FormulaCells()
        for number, (row, sources) in enumerate(zip(_rows(sheet), _rows(twin), strict=True), 1):
            cells_left -= len(row) or 1
            if cells_left < 0:
                raise UnusableFile(f"the workbook has more cells than the limit of {MOST_CELLS:,}")
            if row:
                cells = [_text(cell) for cell in row]
                for at in formula_cells.in_row(number, sources):
                    if _lacks_result(row[at], is_calculated):
                        cells[at] = _UNCALCULATED
                keep_line(lines, number, cells)
        _fill_merged(reader.archive.read(parts[sheet.title]), lines)
        title = clean(sheet.title)
        yield Sheet(f"{file} [{title}]", title, lines)


def _check_version(book: Any) -> None:
    for stored in book.custom_doc_props:
        if stored.name == FORMAT_PROPERTY:
            check_format(stored.value)


def _rows(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # the size that a sheet declares may be too small, or huge
    return sheet.iter_rows()


def _is_calculated(workbook_part: bytes) -> bool:
    """False if the program that wrote the workbook left its formulas to whoever opens it."""
    # openpyxl's own `calculation` fills in fullCalcOnLoad where the file does not have it.
    found = fromstring(workbook_part).find("{*}calcPr")
    flags = {} if found is None else found.attrib
    return not (
        flags.get("fullCalcOnLoad") in ("1", "true")
        or flags.get("calcOnSave") in ("0", "false")
        or flags.get("calcCompleted") in ("0", "false")
    )


class _FormulaCells:
    """Tells which cells formulas fill. One that fills a range is stored in its first cell only."""

    def __init__(self) -> None:
        self._filled_down_to: dict[int, int] = {}  # a row number, for each column from 0

    def in_row(self, number: int, sources: Any) -> Iterator[int]:
        for at, source in enumerate(sources):
            if isinstance(source.value, ArrayFormula):
                _, _, right, bottom = range_boundaries(source.value.ref)
                columns = range(at, min(right or 0, MOST_COLUMNS))
                self._filled_down_to.update(dict.fromkeys(columns, bottom or number))
            if source.data_type == "f" or number <= self._filled_down_to.get(at, 0):
                yield at


def _lacks_result(cell: Any, is_calculated: bool) -> bool:
    if is_calculated:
        return cell.value is None and cell.data_type != "str"  # "str": its result is ""
    return cell.value in (None, 0, "", "0")  # what writers store in place of a result


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "e":
        return Unreadable(f"holds the spreadsheet error {clean(str(value))}")
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Unreadable(f"holds a date or time ({value}). Format it as text and type it again")
    # Fifteen digits, as a spreadsheet shows: 0.1 * 30 is then 3.
    return f"{value:.15g}" if isinstance(value, float) else clean(str(value))


def _fill_merged(part: bytes, lines: list[Line]) -> None:
    """A cell merged over several rows stores its value in the first, but means it for all."""
    # openpyxl's streaming reader leaves the ranges out.
    ranges = re.findall(rb"""mergeCell ref=["']([A-Z]+\d+:[A-Z]+\d+)""", part)
    if len(ranges) > MOST_MERGED:
        raise UnusableFile(f"a sheet has more merged cells than the limit of {MOST_MERGED:,}")
    rows = dict(lines)
    for merged in ranges:
        left, top, _, bottom = range_boundaries(merged.decode())
        if left and top and bottom and left <= len(rows.get(top, ())):
            for number, cells in lines:
                if top < number <= bottom:
                    cells.extend([""] * (left - len(cells)))
                    cells[left - 1] = rows[top][left - 1]
