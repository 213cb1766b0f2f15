"""The command: flags in, library calls out.

Commands import what they need when they run, so that `--help` answers at once.
"""

import atexit
import gc
import io
import sys
import warnings

from codex_sim.cli.interrupts import stopping_promptly
from codex_sim.commands import typed_words
from codex_sim.errors import InputError

BAD_INPUT = 2


def main() -> None:
    # The libraries make a million objects that live to the end, and sifting them takes a second.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    warnings.formatwarning = lambda message, *_place, **_line: f"Note: {message}\n"
    try:
        with stopping_promptly():
            from codex_sim.cli.app import app

            # Given no words, Typer would expand `%NAME%`, `$NAME` and `*` in them on Windows.
            app(typed_words(), prog_name="codex-sim")
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
