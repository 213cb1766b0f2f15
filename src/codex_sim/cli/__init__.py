"""The command: flags in, library calls out.

Commands import what they need when they run, so that `--help` answers at once.
"""

import io
import sys
import warnings

from codex_sim.errors import InputError

BAD_INPUT, INTERRUPTED = 2, 130


def main() -> None:
    from codex_sim.cli.app import app

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    warnings.formatwarning = lambda message, *_place, **_line: f"Note: {message}\n"
    try:
        app(prog_name="codex-sim")
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    except SystemExit as stop:
        if stop.code == INTERRUPTED:
            print("Stopped. Finished games are kept: repeat the command to go on.", file=sys.stderr)
        raise
