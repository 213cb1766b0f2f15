"""How kernels are compiled."""

import functools
import os
import re
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar

import numba
import numpy as np
from numba import types
from numba.extending import overload, register_jitable

from codex_sim.errors import InputError
from codex_sim.jit import cache

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).resolve().parents[1]
_LONGEST_CAUSE = 300

# The tests have passed with the patches on these. Any other Numba gets its public `njit`.
TESTED_NUMBAS = {(0, 62), (0, 68)}
IS_PATCHED = numba.version_info.short in TESTED_NUMBAS and not os.getenv("CODEX_SIM_PLAIN_NUMBA")

_OPTIONS: dict[str, Any] = {"error_model": "numpy"}  # kernels never divide by zero
if IS_PATCHED:
    from codex_sim.jit import patches

    _OPTIONS |= patches.OPTIONS


def kernel(function: Function) -> Function:
    """Mark a function as Numba code. It is inlined into its callers, and stays plain Python.

    In it, allocate nothing, and never count a computed index from the end of an array.
    """
    function.is_kernel = True  # type: ignore[attr-defined]
    register_jitable(forceinline=True, **_OPTIONS)(function)
    return function


def in_machine_words(plain: Callable[..., Any]) -> Callable[[Function], Function]:
    """Have kernels run the decorated function in place of one that needs Python's integers."""

    def register(function: Function) -> Function:
        typed = functools.wraps(function)(lambda *_types: function)
        overload(plain, jit_options={"forceinline": True})(typed)
        return function

    return register


class CompileError(InputError):
    """Numba cannot compile a kernel."""


class Compiled:
    """A kernel with fixed argument types that Python can call, without holding the GIL.

    `call` skips Numba's dispatch, which takes 12 µs for each record, and so checks no types.
    `pointer` can be passed to another kernel that takes a `function_of(...)`.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        arguments: Sequence[Any],
        *,
        name: str,
        version: str,
        returns_action: bool = False,
    ) -> None:
        """`name` is unique among kernels, and `version` changes whenever the code does."""
        self.call = _reporting(function)
        self.pointer: Callable[..., Any] = function
        if numba.config.DISABLE_JIT:
            return
        # Numba's cache goes by a pickle of a function's closure, which differs between processes,
        # so a function with no closure calls it. Machine code is named after that function and a
        # per-process count of record types, so two kernels must not share its name.
        outer = _choose if returns_action else _call
        names = {"__name__": __name__, "inner": kernel(_copy_of(function))}
        entry = FunctionType(outer.__code__, names, f"{name}_{cache.digest(version, IS_PATCHED)}")
        entry.__qualname__ = entry.__name__
        kinds = tuple(map(_numba_type, arguments))
        signature = types.int64(*kinds) if returns_action else (types.Tuple(kinds),)
        try:
            self.pointer, call = cache.compile_cached(entry, signature, nogil=True, **_OPTIONS)
        except (numba.NumbaError, KeyError) as error:
            where, cause = place_and_cause(error)
            raise CompileError(f"Numba cannot compile a kernel{where}: {cause}") from error
        self.call = _reporting(call if returns_action else lambda *given: call(given))

    @property
    def address(self) -> int:
        """For `lanes.call_at`, of a kernel that returns an action. Its errors are not passed on."""
        if numba.config.DISABLE_JIT:
            return id(self.pointer)
        (result,) = self.pointer.overloads.values()  # type: ignore[attr-defined]
        return int(types.CompileResultWAP(result).__wrapper_address__())


def place_and_cause(error: Exception) -> tuple[str, str]:
    """Out of Numba's hundreds of lines: the innermost place in a user's file, and its last word."""
    text = re.sub(r"\x1b\[\d+m", "", str(error))
    if isinstance(error, KeyError):
        return "", f"a record has no field {text}"
    stages = re.split(r"Failed in \w+ mode pipeline.*", text)
    places = (re.findall(r'File "(.*?)", line (\d+)', stage) for stage in stages[::-1])
    own = [
        (file, line)
        for found in places
        for file, line in found
        if _PACKAGE not in Path(file).resolve().parents and "numba" not in Path(file).parts
    ]
    lines = [
        re.sub(r"Record\(.*;True\)", "record", line.strip()) for line in stages[-1].splitlines()
    ]
    cause = " ".join([line for line in lines if line][:3])[:_LONGEST_CAUSE]
    return f" ({Path(own[0][0]).name}, line {own[0][1]})" if own else "", cause


class _Failures(threading.local):
    """What went wrong in a user's function that a kernel called by its address."""

    first: Exception | None = None


failures = _Failures()


def _reporting(call: Callable[..., Any]) -> Callable[..., Any]:
    def checked(*given: Any) -> Any:
        result = call(*given)
        if error := failures.first:
            failures.first = None
            raise error
        return result

    return checked


def _call(arguments: Any) -> Any:
    return inner(*arguments)  # type: ignore[name-defined]  # noqa: F821


def _choose(setup: Any, state: Any, bot: Any, stream: Any) -> int:
    return inner(setup, state, bot, stream)  # type: ignore[name-defined]  # noqa: F821


def _copy_of(function: Any) -> FunctionType:
    plain = getattr(function, "py_func", function)
    return FunctionType(plain.__code__, plain.__globals__, closure=plain.__closure__)


@functools.cache
def compiled(function: Callable[..., Any], *arguments: Any) -> Callable[..., Any]:
    """A kernel at full speed, for Python to call with arguments of exactly these types."""
    version = cache.sources_of(function.__module__)
    return Compiled(function, arguments, name=function.__name__, version=version).call


@functools.cache
def vectorised(function: Callable[..., Any], *arguments: Any) -> Callable[..., Any]:
    """Like `compiled`, for long loops over floats, whose rounding may differ between processors."""
    if numba.config.DISABLE_JIT:
        return function
    copy = _copy_of(function)
    version = cache.digest(cache.sources_of(function.__module__))
    copy.__name__ = copy.__qualname__ = f"{function.__name__}_{version}"
    signature = tuple(map(_numba_type, arguments))
    options = {"nogil": True, "fastmath": True, "error_model": "numpy"}
    return cache.compile_cached(copy, signature, **options)[0]


def array_of(dtype: Any, dimensions: int = 1) -> Any:
    """The argument type of a contiguous array."""
    return types.Array(numba.from_dtype(np.dtype(dtype)), dimensions, "C")


def function_of(*arguments: Any) -> Any:
    """The argument type of a compiled kernel that returns an integer."""
    return types.FunctionType(types.int64(*map(_numba_type, arguments)))


def tuple_of(item: Any, count: int) -> Any:
    return types.UniTuple(item, count)


def _numba_type(argument: Any) -> Any:
    return argument if isinstance(argument, types.Type) else numba.from_dtype(np.dtype(argument))
