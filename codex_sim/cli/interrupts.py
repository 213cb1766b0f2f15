"""Ctrl-C, which ends a command promptly whatever it is doing."""

import os
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

INTERRUPTED = 130

_GRACE_SECONDS = 1
_SHOW_CURSOR = "\n\x1b[?25h"  # which a progress bar hides


@contextmanager
def stopping_promptly() -> Iterator[None]:
    """Give Ctrl-C a moment to unwind the command, and then leave without it.

    Python hears a signal only between its own instructions: not while LLVM compiles, and not in
    the thread where a user's bot thinks. Leaving at once is safe, as a folder survives a kill.
    """
    listener, speaker = socket.socketpair()
    speaker.setblocking(False)
    heard, unwound = threading.Event(), threading.Event()

    def watch() -> None:
        while (number := listener.recv(1)) and number[0] != signal.SIGINT:
            pass
        if number:
            heard.set()
            if not unwound.wait(_GRACE_SECONDS):
                print(_SHOW_CURSOR * sys.stderr.isatty(), end="", file=sys.stderr)
                _leave()

    watcher = threading.Thread(target=watch, daemon=True)
    previous, report = signal.set_wakeup_fd(speaker.fileno()), sys.unraisablehook
    # LLVM calls back into Python, and an interrupt there would be printed with a traceback.
    sys.unraisablehook = lambda lost: lost.exc_type is KeyboardInterrupt or report(lost)
    watcher.start()
    try:
        yield
    finally:
        signal.set_wakeup_fd(previous)
        sys.unraisablehook = report
        unwound.set()
        speaker.close()
        watcher.join()
        listener.close()
        if heard.is_set():
            _leave()


def _leave() -> NoReturn:
    print(
        "Stopped. Stored games and training are kept: repeat the command to go on.", file=sys.stderr
    )
    sys.stdout.flush()
    os._exit(INTERRUPTED)
