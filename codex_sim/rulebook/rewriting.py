"""A copy of a designer's own spreadsheet, with some numbers of one column changed."""

import csv
import io
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from codex_sim.engine.game import Game
from codex_sim.errors import InputError
from codex_sim.files import write_files
from codex_sim.rulebook import sheet
from codex_sim.rulebook.linking import kinds_of
from codex_sim.tables.export import table_bytes
from codex_sim.tables.sources import read_sheets
from codex_sim.tables.text import clean, decode, squash


def write_like(source: Path, game: Game, column: str, folder: Path) -> Path:
    """The copy must read as the game's cards. Where it would not, they are written plainly.

    That is so if the source has changed since, and for a workbook with formulas, whose results
    would be lost.
    """
    shape, target = game.spec.cards.card_tables[0], folder / source.name
    data = table_bytes(shape, game.cards, source.suffix)
    with suppress(InputError), tempfile.TemporaryDirectory() as spare:
        separator, cards = read_sheets(source, [shape])[0].separator, kinds_of(game.cards)
        draft, given = Path(spare, source.name), source.read_bytes()
        draft.write_bytes(
            _csv(given, separator, column, cards) if separator else _workbook(given, column, cards)
        )
        # A file given with --cards may have more columns than the game reads.
        read = ({c: card.get(c) for c in cards[0]} for card in kinds_of(sheet.read(draft)[1]))
        if list(read) == cards:
            data = draft.read_bytes()
    write_files({target: data})
    return target


def _edits(
    grid: Sequence[Sequence[Any]], column: str, cards: Sequence[dict[str, Any]]
) -> Iterator[tuple[int, int, int]]:
    """The row, the column and the new number of each cell that differs."""
    left, places = list(cards), dict[str, int]()
    for number, cells in enumerate([clean(str(c or "")) for c in line] for line in grid):
        if not places:
            titles = {squash(re.sub(r"\W+", "_", cell)): at for at, cell in enumerate(cells)}
            places = titles if {"name", squash(column)} <= titles.keys() else {}
            continue
        name, at = cells[places["name"] :][:1], places[squash(column)]
        if card := next((card for card in left if [card["name"]] == name), None):
            left.remove(card)
            if cells[at:] and ((cells[at].strip("-–—") and cells[at]) or "0") != str(card[column]):
                yield number, at, card[column]


def _csv(data: bytes, separator: str, column: str, cards: Sequence[dict[str, Any]]) -> bytes:
    decoded, out = decode(data), io.StringIO()
    grid = list(csv.reader(io.StringIO(decoded.text if decoded else ""), delimiter=separator))
    for row, at, value in list(_edits(grid, column, cards)):
        grid[row][at] = str(value)
    ending = "\r\n" if b"\r" in data else "\n"
    csv.writer(out, delimiter=separator, lineterminator=ending).writerows(grid)
    text = out.getvalue()
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")  # Excel needs the mark


def _workbook(data: bytes, column: str, cards: Sequence[dict[str, Any]]) -> bytes:
    import openpyxl

    book, out = openpyxl.load_workbook(io.BytesIO(data), rich_text=True), io.BytesIO()
    named = [each for each in book.worksheets if squash(each.title) == sheet.TABLE]
    for each in named or book.worksheets:
        if edits := list(_edits(list(each.values), column, cards)):
            for row, at, value in edits:
                each.cell(row + 1, at + 1).value = value
            break
    book.save(out)
    return out.getvalue()
