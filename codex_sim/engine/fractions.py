"""While a user's `build` runs, its records refuse a fraction that NumPy would cut off silently."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import numpy as np

from codex_sim.errors import InputError
from codex_sim.jit.faults import is_users_file

_is_watching = ContextVar("is_watching", default=False)


class FractionError(InputError):
    """A fraction was put into a field of whole numbers."""


@contextmanager
def refusing_fractions() -> Iterator[None]:
    token = _is_watching.set(True)
    try:
        yield
    finally:
        _is_watching.reset(token)


def watched(records: Any) -> Any:
    """The same array, which checks what is put into it if fractions are being refused."""
    return _watching(records) if _is_watching.get() else records


def _watching(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        kind = np.dtype((_Record, value.dtype)) if value.dtype.names else value.dtype
        return value.view(kind, _Array)
    if isinstance(value, np.void) and value.dtype.names:
        return _watching(np.asarray(value))[()] if type(value) is not _Record else value
    return value


def _check(kind: np.dtype[Any], value: Any) -> None:
    if kind.base.kind not in "iu":
        return
    numbers = np.asarray(value)
    if numbers.dtype.kind == "f" and (fractions := numbers[numbers != np.trunc(numbers)]).size:
        frame = next(f for f in traceback.extract_stack()[::-1] if is_users_file(f.filename))
        raise FractionError(
            f"The fraction {fractions[0]:g} cannot go into a field of whole numbers "
            f"({Path(frame.filename).name}, line {frame.lineno}). Divide with //, use round() or "
            "int(), or declare the field as np.float64."
        )


class _Array(np.ndarray):
    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return _watching(found) if isinstance(index, str) else found

    def __setitem__(self, index: Any, value: Any) -> None:
        _check(self.dtype[index] if isinstance(index, str) else self.dtype, value)
        super().__setitem__(index, value)


class _Record(np.record):  # type: ignore[misc]
    def __getitem__(self, name: Any) -> Any:
        return _watching(np.void.__getitem__(self, name))

    def __setitem__(self, name: Any, value: Any) -> None:
        _check(self.dtype[name], value)
        super().__setitem__(name, value)

    def __getattribute__(self, name: str) -> Any:
        is_field = name in super().__getattribute__("dtype").names
        return self[name] if is_field else super().__getattribute__(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in (self.dtype.names or ()):
            self[name] = value
        else:
            super().__setattr__(name, value)
