"""Workbooks as spreadsheets save them."""

import datetime
import io
import re
import zipfile

import openpyxl
import pytest
from openpyxl.packaging.custom import IntProperty
from openpyxl.worksheet.formula import ArrayFormula

SHEET = "xl/worksheets/sheet1.xml"


def book(points=2):
    book = openpyxl.Workbook()
    book.active.append(["My objectives"])
    book.active.append([])
    book.active.append([None, "ID", "Kind", "Points", "Needs", "Notes"])
    book.active.append([None, 1.0, "Symbols", points, "quill", "=1/0"])
    book.active.append([None, "2", "symbols", 3, "plant"])
    return book


def stored(book, old=b"", new=b""):
    """The workbook's bytes, with an edit that openpyxl would not make."""
    plain, edited = io.BytesIO(), io.BytesIO()
    book.save(plain)
    with (
        zipfile.ZipFile(plain) as source,
        zipfile.ZipFile(edited, "w", zipfile.ZIP_DEFLATED) as out,
    ):
        assert old in source.read(SHEET)
        for name in source.namelist():
            data = source.read(name)
            out.writestr(name, data.replace(old, new, 1) if name == SHEET else data)
    return edited.getvalue()


def points(cards):
    return {row.id: row.points for row in cards["objectives"]}


def test_a_sheet_is_known_by_its_columns(read, save):
    workbook = book()
    workbook.create_sheet("Ideas", 0).append(["more wolves"])
    workbook.create_sheet("Empty")
    path = save(stored(workbook), "set.xlsx")
    assert points(read(path, warns="set.xlsx [Ideas]: not used")) == {1: 2, 2: 3}


def test_a_formula_gives_its_saved_value(read, save):
    path = save(stored(book("=1+3"), b"</f>", b"</f><v>4</v>"), "set.xlsx")
    assert points(read(path)) == {1: 4, 2: 3}


def with_flags(data, flags):
    """The workbook with these attributes in place of openpyxl's own on how it is calculated."""
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(out, "w") as target:
        for name in source.namelist():
            target.writestr(name, re.sub(rb"<calcPr [^>]*>", flags, source.read(name)))
    return out.getvalue()


@pytest.mark.parametrize(
    "flags",
    [
        b'<calcPr calcId="124519" fullCalcOnLoad="1"/>',
        b'<calcPr fullCalcOnLoad="true"/>',
        b'<calcPr calcMode="manual" calcOnSave="0"/>',
    ],
)
def test_the_zero_of_a_formula_that_was_never_calculated(flags, refusal, save):
    data = with_flags(stored(book("=1+3"), b"</f>", b"</f><v>0</v>"), flags)
    (problem,) = refusal(save(data, "set.xlsx")).problems
    assert (problem.row, problem.column) == (4, "points")
    assert "never calculated" in problem.message


@pytest.mark.parametrize("flags", [b'<calcPr calcId="191029"/>', b""])
def test_a_formula_that_was_calculated_may_give_zero(flags, read, save):
    data = with_flags(stored(book("=1-1"), b"</f>", b"</f><v>0</v>"), flags)
    assert points(read(save(data, "set.xlsx"))) == {1: 0, 2: 3}


def test_every_cell_that_an_uncalculated_array_formula_fills(refusal, save):
    workbook = book(ArrayFormula("D4:D5", "=B4:B5*2"))
    workbook.active["D5"] = 0
    error = refusal(save(stored(workbook, b"</f>", b"</f><v>0</v>"), "set.xlsx"))
    assert [(p.row, p.column) for p in error.problems] == [(4, "points"), (5, "points")]


def test_a_merged_cell_holds_for_all_its_rows(read, save):
    workbook = book()
    workbook.active.merge_cells("D4:D5")
    assert points(read(save(stored(workbook), "set.xlsx"))) == {1: 2, 2: 2}


@pytest.mark.parametrize("size", [b"A1:A1", b"A1:XFD1048576"])
def test_the_declared_size_does_not_matter(size, read, save):
    assert points(read(save(stored(book(), b"A1:F5", size), "set.xlsx"))) == {1: 2, 2: 3}


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("=1+1", "formula with no saved value"),
        ("#REF!", "spreadsheet error #REF!"),
        (datetime.date(2024, 1, 2), "date or time"),
        (True, "not 'True'"),
    ],
)
def test_cells_without_a_number(value, cause, refusal, save):
    (problem,) = refusal(save(stored(book(value)), "set.xlsx")).problems
    assert (problem.row, problem.column) == (4, "points")
    assert cause in problem.message


def test_limits(refusal, save):
    bomb = stored(book(), b"<sheetData>", b"<sheetData>" + b" " * 20_000_000)
    assert "limit of 20 MB" in str(refusal(save(bomb, "set.xlsx")))
    far = b"".join(b'<row r="%d"><c r="XFD%d"/></row>' % (n, n) for n in range(6, 200))
    wide = stored(book(), b"</sheetData>", far + b"</sheetData>")
    assert "limit of 2,000,000" in str(refusal(save(wide, "set.xlsx")))


def test_a_damaged_workbook(refusal, save):
    assert "damaged" in str(refusal(save(stored(book())[:-100], "set.xlsx")))


def test_a_newer_format_is_refused(refusal, save):
    workbook = book()
    workbook.custom_doc_props.append(IntProperty(name="codex-sim format", value=2))
    assert "has format 2" in str(refusal(save(stored(workbook), "set.xlsx")))
