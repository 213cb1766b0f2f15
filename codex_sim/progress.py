"""Progress on standard error: a bar on a terminal, and an occasional line in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

SECONDS_BETWEEN_LINES = 10

Show = Callable[[float, str], None]  # takes the share that is done, and a few words on it


class Ticker:
    """Prints a line only if the last one, or the start, is long enough ago."""

    def __init__(self) -> None:
        self._last_line = time.monotonic()

    def tell(self, text: str, always: bool = False) -> None:
        if always or time.monotonic() - self._last_line >= SECONDS_BETWEEN_LINES:
            print(text, file=sys.stderr)
            self._last_line = time.monotonic()


@contextmanager
def progress_of(title: str, is_shown: bool = True) -> Iterator[Show]:
    if not is_shown:
        yield lambda _done, _text: None
        return
    starts: list[tuple[float, float]] = []  # from the first call, so that compiling is left out

    def status(done: float, text: str) -> str:
        starts[:] = starts or [(time.monotonic(), done)]
        started, before = starts[0]
        if done <= before:
            return text
        left = (time.monotonic() - started) * (1 - done) / (done - before)
        return f"{text}, {timedelta(seconds=round(left))} left"

    if not sys.stderr.isatty():
        ticker = Ticker()
        yield lambda done, text: ticker.tell(f"{title}: {status(done, text)}")
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    label = TextColumn("{task.description}", markup=False)
    words = TextColumn("{task.fields[text]}", markup=False)
    with Progress(label, BarColumn(), words, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=1, text="")
        yield lambda done, text: bar.update(task, completed=done, text=status(done, text))
