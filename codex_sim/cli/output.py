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
    from codex_sim.reports.page import Finding, Page, Step

_WIDEST = 100
_MOST_LINES, _SPARE_LINES = 24, 5  # three are blank, one counts the rest, one is the next prompt's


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


def print_summary(page: "Page", path: Path) -> None:
    """A report's first screen, in as many lines as a small terminal has, and where the rest is."""
    width = _width()
    top = [
        line for text in (*page.notices, page.title, page.headline) for line in _lines(text, width)
    ]
    steps = [_step(step, path, width) for step in page.steps]
    findings = [_finding(finding, width) for finding in page.findings]
    bottom = [*_lines(f"{page.strength} {page.basis}".strip(), width), f"Report: {path}"]

    def height(*blocks: list[str]) -> int:
        return sum(-(-max(len(line), 1) // width) for block in blocks for line in block)

    # The first step and finding always stay. Then come the other steps, and findings in order.
    room = _MOST_LINES - _SPARE_LINES - height(top, bottom, *steps[:1], *findings[:1])
    kept = steps[:1] + findings[:1]
    for block in (*steps[1:], *findings[1:]):
        if height(block) <= room:
            kept.append(block)
            room -= height(block)
        elif block in findings:
            break
    told = [line for block in findings if block in kept for line in block]
    if left := sum(block not in kept for block in findings):
        told.append(f"- The report has {left} more.")
    next_steps = [line for block in steps if block in kept for line in block]
    print("\n\n".join("\n".join(block) for block in (top, told, next_steps, bottom) if block))


def _finding(finding: "Finding", width: int) -> list[str]:
    subject = finding.subject if finding.subject.endswith("?") else f"{finding.subject}."
    first, *others = _lines(f"{subject} {finding.text} {finding.in_words}", width - 2)
    return [f"- {first}", *(f"  {line}" for line in others)]


def _step(step: "Step", report: Path, width: int) -> list[str]:
    to_copy = step.command or (step.file and str(report.with_name(step.file)))
    return [*_lines(f"Next: {step.text}", width), *([f"  {to_copy}"] if to_copy else [])]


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
