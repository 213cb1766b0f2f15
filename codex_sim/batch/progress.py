"""Progress on standard error: a bar on a terminal, and an occasional line in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from codex_sim.batch.plan import Plan

_SECONDS_BETWEEN_LINES = 10


@contextmanager
def progress_bar(
    plan: Plan, total: int, before: int, shown: bool
) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the games played since the start, `before` not counted."""
    if not shown:
        yield lambda _played: None
        return
    title, started = " v ".join(bot.label for bot in plan.bots), time.monotonic()

    def status(played: int) -> str:
        rate = played / max(time.monotonic() - started, 1e-9)
        left = timedelta(seconds=round((total - before - played) / rate)) if played else "?"
        speed = f"{rate:,.0f}" if rate >= 10 else f"{rate:.1f}"
        return f"{before + played:,} of {total:,} games, {speed} a second, {left} left"

    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn

        label, text = (
            TextColumn(f"{{task.{f}}}", markup=False) for f in ("description", "fields[text]")
        )
        with Progress(
            label, BarColumn(), text, console=Console(stderr=True), transient=True
        ) as bar:
            task = bar.add_task(title, total=total, completed=before, text="")
            yield lambda played: bar.update(task, completed=before + played, text=status(played))
        return

    last_line = started

    def show(played: int) -> None:
        nonlocal last_line
        if time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
            print(f"{title}: {status(played)}", file=sys.stderr)
            last_line = time.monotonic()

    yield show
    print(f"{title}: {status(total - before)}", file=sys.stderr)
