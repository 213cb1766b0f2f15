"""Progress as an occasional line on standard error."""

import sys
import time

SECONDS_BETWEEN_LINES = 10


class Ticker:
    """Prints a line only if the last one, or the start, is long enough ago."""

    def __init__(self) -> None:
        self.started = self._last_line = time.monotonic()

    def tell(self, text: str, always: bool = False) -> None:
        if always or time.monotonic() - self._last_line >= SECONDS_BETWEEN_LINES:
            print(text, file=sys.stderr)
            self._last_line = time.monotonic()
