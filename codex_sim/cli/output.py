"""Results on standard output. Nothing here reads markup, so a card's name stays text."""

import json
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from codex_sim.engine.game import Game
    from codex_sim.reports.page import Page

_WIDEST = 100


def announce(game: "Game") -> None:
    """Which set a command plays. It is no result, so it goes to standard error."""
    print(": ".join(filter(None, [game.spec.title, game.cards.describe()])), file=sys.stderr)


def print_aside(*paragraphs: str) -> None:
    for paragraph in filter(None, paragraphs):
        print("\n".join(_lines(paragraph, _width())), file=sys.stderr)


def _width() -> int:
    return min(shutil.get_terminal_size().columns, _WIDEST)


def print_json(result: Any) -> None:
    """Frames become lists of rows, and a missing number becomes null."""

    def plain(value: Any) -> Any:
        if hasattr(value, "to_json"):
            return json.loads(value.to_json(orient="records", double_precision=15))
        return str(value)

    print(json.dumps(result, default=plain, indent=1))


def print_summary(page: "Page", path: Path | None) -> None:
    """A report's first screen, and where the rest is."""
    width = _width()
    for paragraph in (*page.notices, page.title, page.headline, page.basis):
        print("\n".join(_lines(paragraph, width)))
    print()
    for finding in page.findings:
        subject = finding.subject if finding.subject.endswith("?") else f"{finding.subject}:"
        text = f"{subject} {finding.text}"
        print("\n  ".join(_lines(f"- {text}", width - 2)))
    for step in page.steps:
        print("", *_lines(f"Next: {step.text}", width), sep="\n")
        if step.command:
            print(f"  {step.command}")
    if path:
        print(f"\nReport: {path}")


def _lines(text: str, width: int) -> list[str]:
    """A path or a flag is never broken, so that it can be copied."""
    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)


def print_table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(
        *(Column(Text(head), overflow="fold") for head in heads), box=None, pad_edge=False
    )
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    console = Console()
    console.width = console.width if console.is_terminal else 2 * _WIDEST
    console.print(table)
