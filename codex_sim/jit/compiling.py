"""How kernels are compiled."""

import functools
import gc
import os
import threading
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any, TypeVar

import numba
import numpy as np
from numba import types
from numba.extending import overload

from codex_sim.jit import cache, guards
from codex_sim.jit.faults import reporting
from codex_sim.jit.remedies import CompileError, explained

Function = TypeVar("Function", bound=Callable[..., Any])

# The tests have passed with the patches on these. Any other Numba gets its public `njit`.
TESTED_NUMBAS = {(0, 62), (0, 68)}
IS_PATCHED = numba.version_info.short in TESTED_NUMBAS and not os.getenv("CODEX_SIM_PLAIN_NUMBA")

_OPTIONS: dict[str, Any] = {"error_model": "numpy"}  # our kernels never divide by zero
_GUARDED_OPTIONS = guards.FOR_FUNCTIONS
_HELPER = {"forceinline": True, "no_cfunc_wrapper": True}  # nothing calls it by its address
if IS_PATCHED:
    from codex_sim.jit import patches

    _OPTIONS |= patches.OPTIONS
    _GUARDED_OPTIONS = patches.GUARDED_OPTIONS

_not_yet_guarded: list[Callable[..., Any]] = []
_guarding = threading.Lock()


def kernel(function: Function) -> Function:
    """Mark a function as Numba code. It is inlined into its callers, and stays plain Python.

    In it, allocate nothing, and never count a computed index from the end of an array.
    """
    function.is_kernel = True  # type: ignore[attr-defined]
    _register(function, is_guarded=False)
    _not_yet_guarded.append(function)
    return function


def subroutine(function: Function) -> Function:
    """Like `kernel`, but called and not inlined: for a large function with many callers."""
    function.is_subroutine = True  # type: ignore[attr-defined]
    options = _OPTIONS | _HELPER | {"forceinline": IS_PATCHED}  # see `patches._Lowering`
    overload(function, jit_options=options, strict=False)(lambda *_types: function)
    return function


def _register(function: Callable[..., Any], is_guarded: bool) -> None:
    """A kernel is compiled with guards or without, as its caller is."""

    def if_it_fits(*_types: Any, **_named: Any) -> Any:
        return function if guards.is_compiling_guarded() == is_guarded else None

    options = _GUARDED_OPTIONS if is_guarded else _OPTIONS
    overload(function, jit_options=options | _HELPER, strict=False)(if_it_fits)


def prepare_guards() -> None:
    """Before guarded code compiles. Those who play only built-in games never wait for this."""
    with _guarding:
        while _not_yet_guarded:
            _register(_not_yet_guarded.pop(), is_guarded=True)


def in_machine_words(plain: Callable[..., Any]) -> Callable[[Function], Function]:
    """Have kernels run the decorated function in place of one that needs Python's integers."""

    def register(function: Function) -> Function:
        typed = functools.wraps(function)(lambda *_types: function)
        overload(plain, jit_options=_HELPER)(typed)
        return function

    return register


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
        by_address: bool = False,
        is_guarded: bool = False,
    ) -> None:
        """`name` is unique among kernels, and `version` changes whenever the code does.

        One that other kernels call `by_address` takes four or five arguments, and gives a number.
        """
        self.call = reporting(function, is_guarded=False)
        self.pointer: Callable[..., Any] = function
        if numba.config.DISABLE_JIT:
            return
        # Numba's cache goes by a pickle of a function's closure, which differs between processes,
        # so a function with no closure calls it. Machine code is named after that function and a
        # per-process count of record types, so two kernels must not share its name.
        outer = {4: _call_with_four, 5: _call_with_five}[len(arguments)] if by_address else _call
        names = {"__name__": __name__, "inner": kernel(_copy_of(function))}
        entry = FunctionType(outer.__code__, names, f"{name}_{cache.digest(version, IS_PATCHED)}")
        entry.__qualname__ = entry.__name__
        kinds = tuple(map(_numba_type, arguments))
        signature = types.int64(*kinds) if by_address else (types.Tuple(kinds),)
        if is_guarded:
            prepare_guards()
        options = _GUARDED_OPTIONS if is_guarded else _OPTIONS
        was_collecting = gc.isenabled()
        gc.disable()  # or Python sifts Numba's millions of objects again and again
        try:
            self.pointer, call = cache.compile_cached(entry, signature, nogil=True, **options)
        except (OSError, MemoryError):
            raise
        except Exception as error:  # Numba lets errors of many kinds through
            raise CompileError(explained("a kernel", error)) from error
        finally:
            if was_collecting:
                gc.enable()

        def call_with_bytes(*given: Any) -> Any:
            # Numba needs only a record's address, but would have NumPy describe all its fields.
            raw = [np.frombuffer(it, np.uint8) if isinstance(it, np.void) else it for it in given]
            return call(*raw) if by_address else call(tuple(raw))

        self.call = reporting(call_with_bytes, is_guarded)


def address_of(function: Any) -> int:
    """For `lanes.call_kernel_at`, of a function that Numba has compiled to return an integer."""
    if numba.config.DISABLE_JIT:
        return id(function)
    (result,) = function.overloads.values()
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


def _call(arguments: Any) -> Any:
    return inner(*arguments)  # type: ignore[name-defined]  # noqa: F821


def _call_with_four(a: Any, b: Any, c: Any, d: Any) -> int:
    return inner(a, b, c, d)  # type: ignore[name-defined]  # noqa: F821


def _call_with_five(a: Any, b: Any, c: Any, d: Any, e: Any) -> int:
    return inner(a, b, c, d, e)  # type: ignore[name-defined]  # noqa: F821


def _copy_of(function: Any) -> FunctionType:
    plain = getattr(function, "py_func", function)
    return FunctionType(plain.__code__, plain.__globals__, closure=plain.__closure__)


@functools.cache
def compiled_built_in(function: Callable[..., Any], *arguments: Any) -> Callable[..., Any]:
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


def function_of(*arguments: Any, count: int = 0) -> Any:
    """The argument type of a compiled kernel that returns an integer, or of a tuple of `count`."""
    one = types.FunctionType(types.int64(*map(_numba_type, arguments)))
    return types.UniTuple(one, count) if count else one


def _numba_type(argument: Any) -> Any:
    return argument if isinstance(argument, types.Type) else numba.from_dtype(np.dtype(argument))
