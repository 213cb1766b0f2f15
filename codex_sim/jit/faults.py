"""How a fault in a user's kernel reaches Python with its place, which Numba's own errors lack.

On its way out of each of the user's functions, compiled code calls `NOTE` with the file and line.
"""

import ctypes
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from llvmlite import binding as llvm

from codex_sim.errors import InputError

NOTE = "codex_sim_note_fault"

_PACKAGE = Path(__file__).resolve().parents[1]


class KernelError(InputError):
    """A user's kernel failed while it ran."""


def is_users_file(file: str) -> bool:
    path = Path(file).resolve()
    return _PACKAGE not in path.parents and "numba" not in path.parts


class _Noted(threading.local):
    """What went wrong since the outermost kernel on this thread was called."""

    place = ""  # the innermost in a user's file
    cause = ""  # where a guard can say more than the error does

    def take(self) -> tuple[str, str]:
        """The cause and the place, which are then forgotten."""
        found = self.cause, self.place
        self.cause = self.place = ""
        return found


noted = _Noted()


@ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_char_p, ctypes.c_double, ctypes.c_double)
def _note(place: bytes, cause: bytes, first: float, second: float) -> None:
    if not noted.place:
        noted.place, noted.cause = place.decode(), cause.decode().format(first, second)


# By name, so that machine code from the cache finds it in any process.
llvm.add_symbol(NOTE, ctypes.cast(_note, ctypes.c_void_p).value)


def reporting(call: Callable[..., Any], is_guarded: bool) -> Callable[..., Any]:
    """The call, with a KernelError for whatever goes wrong in a user's code."""

    def reported(*given: Any) -> Any:
        try:
            return call(*given)
        except Exception as error:
            cause, place = noted.take()
            if not place and not is_guarded:
                raise
            raise _with_place(error, cause, place) from error

    return reported


def _with_place(error: Exception, cause: str, place: str) -> InputError:
    where = f" ({place})" if place else ""
    if isinstance(error, InputError):
        return type(error)(f"{error}{where}")
    return KernelError(f"{cause or f'{type(error).__name__}: {error}'}{where}")
