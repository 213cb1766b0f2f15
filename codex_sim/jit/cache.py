"""The disk cache that spares later runs the wait.

It is Numba's own, which misses edits to other modules and crashes on damaged machine code. So
each version of a kernel gets a folder of its own, with a checksum.
"""

import functools
import hashlib
import logging
import os
import re
import shutil
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import filelock
import numba
import numpy as np
import platformdirs
from llvmlite import binding as llvm

_PACKAGE = Path(__file__).resolve().parents[1]
_ALWAYS_COMPILED_IN = ("jit", "engine", "kit", "game_parts")
_one_at_a_time = threading.RLock()


def digest(*parts: object) -> str:
    """A short hash of these, and of the settings that Numba's own cache ignores."""
    config = numba.config
    processor = llvm.get_host_cpu_name(), config.CPU_NAME, config.CPU_FEATURES, config.ENABLE_AVX
    settings = numba.__version__, np.__version__, sys.version, processor
    modes = bool(config.BOUNDSCHECK), bool(config.DISABLE_JIT)
    return hashlib.sha256(repr((settings, modes, parts)).encode()).hexdigest()[:16]


def sources_of(module: str) -> str:
    """A hash of the files that a kernel of this module may draw on.

    Those are its game, or its package with those that it imports. A user's may draw on any game.
    """
    parts = module.split(".")[1:] if module.startswith("codex_sim.") else ["games"]
    own = ["/".join(parts[:2])] if parts[0] == "games" else _with_imports(parts[0])
    return "".join(map(_hash_sources, sorted({*_ALWAYS_COMPILED_IN, *own})))


@functools.cache
def _with_imports(package: str) -> list[str]:
    found = [package]
    for each in found:
        text = b"".join(file.read_bytes() for file in (_PACKAGE / each).rglob("*.py"))
        names = re.findall(
            r"^\s*(?:from|import) codex_sim(?:\.| import )(\w+)", text.decode(), re.M
        )
        found += sorted({*names} - {*found})
    return found


@functools.cache
def _hash_sources(folder: str) -> str:
    return _checksum((_PACKAGE / folder).rglob("*.py"))


def _checksum(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in sorted(files))).hexdigest()


def cache_folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("codex-sim"))


def compile_cached(function: Callable[..., Any], signature: Any, **options: Any) -> tuple[Any, Any]:
    """Numba's dispatcher and its entry point. If the cache cannot be used, the kernel compiles."""
    folder = cache_folder() / "".join(c if c.isalnum() else "_" for c in function.__name__)
    stamp = folder / "checksum"
    # A RuntimeError is Numba's word for having nowhere to write.
    with _one_at_a_time, suppress(OSError, RuntimeError), filelock.FileLock(f"{folder}.lock"):
        if not stamp.exists() or stamp.read_bytes() != _checksum(folder.glob("*/*")).encode():
            shutil.rmtree(folder, ignore_errors=True)
            _explain_wait()
        before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            dispatcher = numba.njit(cache=True, **options)(function)
        finally:
            numba.config.CACHE_DIR = before
        entry = dispatcher.compile(signature)
        if dispatcher.stats.cache_misses:
            with suppress(OSError):
                stamp.write_text(_checksum(folder.glob("*/*")))
        return dispatcher, entry
    _explain_wait()
    dispatcher = numba.njit(**options)(function)
    return dispatcher, dispatcher.compile(signature)


@functools.cache
def _explain_wait() -> None:
    logging.getLogger("codex_sim").warning(
        "Compiling the kernels for this machine. Later runs load them from a cache."
    )
