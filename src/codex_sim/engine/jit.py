"""How kernels are compiled, and the disk cache that spares later runs the wait."""

import functools
import hashlib
import inspect
import logging
import os
import pickle
import sys
import uuid
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar

import numba
import numpy as np
import platformdirs
from numba.core import caching, serialize, types
from numba.extending import register_jitable

from codex_sim.engine.pipeline import KernelCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

log = logging.getLogger("codex_sim")

# Kernels allocate nothing, so they need no reference counts, and they never divide by zero.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "pipeline_class": KernelCompiler}


def kernel(function: Function) -> Function:
    """Mark a function as Numba code. It is inlined into its callers, and stays plain Python.

    In it, allocate nothing, and never count a computed index from the end of an array.
    """
    register_jitable(forceinline=True, **_OPTIONS)(function)
    return function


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
        returns_action: bool = False,
        sources: Iterable[Callable[..., Any]] | None = (),
    ) -> None:
        """`name` is unique among kernels. It is cached unless `sources` is None.

        The cache notices edits in the folders of the engine, of `function` and of `sources`.
        """
        self.call: Callable[..., Any] = function
        self.pointer: Callable[..., Any] = function
        if numba.config.DISABLE_JIT:
            return
        # Numba names symbols after the function and a per-process count of record types, so
        # two games cached by two processes would collide if their kernels shared a name.
        renamed: Any = FunctionType(
            function.__code__, function.__globals__, name, None, function.__closure__
        )
        renamed.__qualname__ = name
        self.pointer = dispatcher = numba.njit(nogil=True, **_OPTIONS)(renamed)
        if sources is not None:
            with suppress(OSError, RuntimeError):  # no source file, or no folder to write to
                renamed.cache_folder = _cache_folder([function, *sources])
                dispatcher._cache = _Cache(renamed)
        kinds = tuple(map(_numba_type, arguments))
        self.call = dispatcher.compile(types.int64(*kinds) if returns_action else kinds)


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


def _cache_folder(functions: Iterable[Callable[..., Any]]) -> Path:
    """Numba's own cache misses edits to other modules, and ignores the bounds-check setting."""
    files = {Path(inspect.getfile(function)).resolve(strict=True) for function in functions}
    folders = {file.parent for file in files} | {Path(__file__).resolve().parent}
    settings = (numba.__version__, np.__version__, sys.version, bool(numba.config.BOUNDSCHECK))
    key = hashlib.sha256(repr((settings, sorted(map(_hash_sources, folders)))).encode())
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("codex-sim")
    return Path(root) / key.hexdigest()[:20]


@functools.cache
def _hash_sources(folder: Path) -> str:
    files = folder.rglob("*.py") if (folder / "__init__.py").exists() else folder.glob("*.py")
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in sorted(files))).hexdigest()


@functools.cache
def _explain_wait() -> None:
    log.warning("Compiling the kernels for this machine. Later runs load them from a cache.")


class _Locator(caching._CacheLocator):
    def __init__(self, function: Any, file: str) -> None:
        self._folder: Path = function.cache_folder
        self._py_file = file

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return self._folder.name

    def get_disambiguator(self) -> str:
        return "kernel"

    @classmethod
    def from_function(cls, function: Any, file: str) -> "_Locator":
        return cls(function, file)


class _CacheImpl(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _CacheFile:
    """A file for each processor, which starts with its checksum: damaged machine code crashes."""

    def __init__(self, folder: Path, name: str) -> None:
        self._folder, self._name = folder, name

    def load(self, key: Any) -> Any:
        checksum, _, data = self._path(key).read_bytes().partition(b"\n")
        return pickle.loads(data) if checksum == _checksum(data) else None

    def save(self, key: Any, kernel: Any) -> None:
        data, draft = serialize.dumps(kernel), self._folder / f".{uuid.uuid4().hex}"
        try:
            draft.write_bytes(_checksum(data) + b"\n" + data)
            draft.replace(self._path(key))
        finally:
            draft.unlink(missing_ok=True)

    def _path(self, key: Any) -> Path:
        return self._folder / f"{self._name}.{_checksum(repr(key).encode())[:12].decode()}"


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()


class _Cache(caching.FunctionCache):
    """A cache that is only ever a shortcut: whatever goes wrong with it, the kernel compiles."""

    _impl_class = _CacheImpl

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._cache_file = _CacheFile(function.cache_folder, self._impl.filename_base)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return codegen.magic_tuple()  # the processor; the folder and the name fix all the rest

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(Exception):
            if cached := super().load_overload(signature, context):
                return cached
        _explain_wait()
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, result)
