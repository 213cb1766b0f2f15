"""Users' code as it is now: a hash that tells versions apart, and a copy that cannot change."""

import hashlib
import inspect
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from types import CellType, FunctionType, ModuleType
from typing import Any

import cloudpickle
import numba
import numpy as np
from numba.extending import is_jitted

from codex_sim.jit import guards
from codex_sim.jit.cache import sources_of
from codex_sim.jit.compiling import Compiled, compiled_built_in, kernel, prepare_guards
from codex_sim.jit.remedies import CompileError, explained

_ATOMS = (type(None), bool, int, float, complex, str, bytes)
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
_PICKLE_PROTOCOL = 4


def fingerprint(value: Any) -> str:
    """The same in every process. A pickle is not: it orders sets by chance, and omits code."""
    digest = hashlib.sha256()
    for _, content in _reached(value):
        digest.update(b"%d:%b" % (len(content), content))
    return digest.hexdigest()


def places_in(value: Any) -> str:
    """A hash of where its code stands. That changes no game, but errors name it."""
    codes = (each for each, _ in _reached(value) if inspect.iscode(each))
    return fingerprint([(Path(code.co_filename).name, list(code.co_lines())) for code in codes])


def pickled_with_code(value: Any) -> bytes:
    """A pickle that brings the user's own files along, for a process that lacks them."""
    names = {_module_name(each) for each, _ in _reached(value)}
    with ExitStack() as stack:
        for name in (names & sys.modules.keys()) - cloudpickle.list_registry_pickle_by_value():
            if _is_own(name):
                cloudpickle.register_pickle_by_value(sys.modules[name])
                stack.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        return bytes(cloudpickle.dumps(value))


def _module_name(value: Any) -> str:
    if inspect.ismodule(value):
        return value.__name__
    return str(value.__module__) if inspect.isfunction(value) or inspect.isclass(value) else ""


def _is_own(module: str) -> bool:
    """Whether a module is the user's. A library's code is no part of a bot."""
    if module.partition(".")[0] in (*sys.stdlib_module_names, "codex_sim"):
        return False
    if module == "__main__" or module not in sys.modules:
        return True
    file = getattr(sys.modules[module], "__file__", None)
    has_kernels = any(map(_is_marked, list(vars(sys.modules[module]).values())))
    return has_kernels or (file is not None and _LIBRARY_FOLDERS.isdisjoint(Path(file).parts))


def is_kernel(value: Any) -> bool:
    return is_jitted(value) or _is_marked(value)


def _is_marked(value: Any) -> bool:
    return type(value) is FunctionType and hasattr(value, "is_kernel")


def _may_change(value: Any) -> bool:
    """A function of ours may have been made around one of the user's."""
    is_wrapper = _is_marked(value) and value.__closure__ is not None
    return is_wrapper or _is_own(_module_name(value))


def _globals_read(function: FunctionType) -> dict[str, Any]:
    """A pickled function brings along just the globals that it reads, so that tells their names."""
    cells = tuple(CellType() for _ in function.__closure__ or ())
    hollow = FunctionType(function.__code__, dict.fromkeys(function.__globals__), closure=cells)
    hollow.__module__ = "__main__"  # or pickle would look for it in every module
    names = cloudpickle.loads(cloudpickle.dumps(hollow)).__globals__
    return {name: function.__globals__[name] for name in sorted(names) if name[:2] != "__"}


def _reached(root: Any) -> Iterator[tuple[Any, bytes]]:
    """Each value within reach, with the bytes that stand for it, in a fixed order."""
    waiting = [root]
    seen: dict[int, tuple[int, Any]] = {}  # holds the values too, so that no id is used again
    while waiting:
        value = waiting.pop()
        if type(value) in _ATOMS:
            yield value, value if type(value) is bytes else ascii(value).encode()
        elif id(value) in seen:
            yield value, b"as number %d" % seen[id(value)][0]
        else:
            if type(value) is not tuple:  # whether equal tuples are one object is up to Python
                seen[id(value)] = len(seen), value
            parts = list(_parts(value))
            waiting += parts
            yield value, f"{type(value).__name__} of {len(parts)}".encode()


def _parts(value: Any) -> Iterable[Any]:
    if (module := _module_name(value)) and not _may_change(value):
        return [module, value.__name__]
    if inspect.ismodule(value):
        return [item for item in vars(value).items() if item[0][:2] != "__"]
    if inspect.isclass(value):
        members = vars(value).items()
        return [*value.__bases__, *(m for m in members if callable(m[1]) or m[0][:2] != "__")]
    if inspect.isfunction(value):
        defaults = value.__defaults__, value.__kwdefaults__
        return [value.__code__, defaults, value.__closure__, _globals_read(value)]
    if inspect.iscode(value):
        return [value.co_code, value.co_names, value.co_consts]
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    if type(value) in (list, tuple, dict):
        return list(value.items() if type(value) is dict else value)
    try:  # what a wrapper wraps, or else what pickle would store of an object
        for wrapped in ("py_func", "__wrapped__", "fget", "cell_contents"):
            if inspect.getattr_static(value, wrapped, None) is not None:
                return [getattr(value, wrapped)]
        reduced = value.__reduce_ex__(_PICKLE_PROTOCOL)
        return [list(part) if isinstance(part, Iterator) else part for part in reduced]
    except Exception:  # an open file or a lock is no weight
        return []


class Snapshot:
    """Copies kernels with all that they read. Numba would keep the first value of each global."""

    def __init__(self, version: str) -> None:
        self._version = version
        self._copies: dict[int, Any] = {}

    def of(self, value: Any) -> Any:
        """A copy of what Numba builds into a kernel. Anything else is returned as it is."""
        if id(value) in self._copies:
            return self._copies[id(value)]
        if type(value) is tuple:
            return tuple(map(self.of, value))
        if isinstance(value, np.ndarray):
            return value.copy()
        if _is_marked(value) and _may_change(value):
            return self.function(value, kernel)
        if is_jitted(value) and _may_change(value.py_func):
            options = {k: v for k, v in value.targetoptions.items() if k != "nopython"}
            return self.function(value, numba.njit(**options | guards.FOR_FUNCTIONS))
        if inspect.ismodule(value) and _may_change(value):
            module = self._copies[id(value)] = ModuleType(value.__name__)
            vars(module).update({name: self.of(each) for name, each in vars(value).items()})
            return module
        return value

    def function(self, value: Any, mark: Callable[[Any], Any] = kernel) -> Any:
        """A copy of a function, which `mark` makes fit for Numba to call."""
        if id(value) in self._copies:
            return self._copies[id(value)]
        plain = getattr(value, "py_func", value)
        cells = tuple(CellType() for _ in plain.__closure__ or ())
        names = {"__name__": "__main__"}  # Numba imports this module when it loads cached code
        copy = FunctionType(plain.__code__, names, None, plain.__defaults__, cells)
        copy.__qualname__ += f"_{self._version[:12]}"  # Numba names the machine code after it
        self._copies[id(value)] = marked = mark(copy)
        names.update({name: self.of(each) for name, each in _globals_read(plain).items()})
        for cell, original in zip(cells, plain.__closure__ or (), strict=True):
            cell.cell_contents = self.of(original.cell_contents)
        return marked


_compiled: dict[str, Callable[..., Any]] = {}


def compiled(function: Callable[..., Any], *arguments: Any) -> Callable[..., Any]:
    """A kernel at full speed, for Python to call with arguments of exactly these types.

    It is the code as it is now, with the values that it reads now. Keep it for repeated calls.
    """
    module = str(function.__module__)
    if module.startswith("codex_sim.") and not _may_change(function):
        return compiled_built_in(function, *arguments)
    version = fingerprint([function, places_in(function), str(arguments)])
    if version not in _compiled:
        _compiled[version] = Compiled(
            Snapshot(version).function(function),
            arguments,
            name=function.__name__,
            version=version + sources_of(module),
            is_guarded=True,
        ).call
    return _compiled[version]


def checked_function(function: Any, argument: np.dtype[Any], what: str, takes: str) -> Any:
    """A user's function of one record, compiled so that a slip in it is an error."""
    name = getattr(function, "__name__", function)
    try:
        copy = Snapshot(fingerprint(function)).function(
            function, numba.njit(**guards.FOR_FUNCTIONS)
        )
        if is_jitted(copy):
            prepare_guards()
            copy.compile(numba.float64(numba.from_dtype(argument)))
            copy.disable_compile()
        return copy
    except Exception as error:  # Numba lets errors of many kinds through
        message = explained(f"{what} {name}", error)
        raise CompileError(f"{message} It must take {takes} and return a number.") from error
