"""Telling versions of a user's bot apart, by all the code and data that it can reach."""

import dis
import hashlib
import inspect
import sys
import types
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

FILE_HASH = "__source_hash__"  # among the globals of a user's file

_ATOMS = (type(None), bool, int, float, complex, str)
_LIBRARY_FOLDERS = {"site-packages", "dist-packages", "codex_sim"}
_PICKLE_PROTOCOL = 4


def fingerprint(bot: Any) -> str:
    """The same in every process. A pickle is not: it orders sets by chance, and omits code."""
    digest = hashlib.sha256()
    for _, content in _reached(bot):
        digest.update(b"%d:%b" % (len(content), content))
    return digest.hexdigest()


def own_modules(bot: Any) -> set[types.ModuleType]:
    """The user's imported files that the bot draws on."""
    names = (_module_name(value) for value, _ in _reached(bot))
    return {sys.modules[name] for name in names if name in sys.modules and _is_own(name)}


def _module_name(value: Any) -> str:
    if inspect.ismodule(value):
        return value.__name__
    return str(value.__module__) if inspect.isfunction(value) or inspect.isclass(value) else ""


def _is_own(module: str) -> bool:
    """Whether a module is the user's. A library's code is not part of a bot."""
    if module.partition(".")[0] in sys.stdlib_module_names:
        return False
    if module == "__main__" or module not in sys.modules:
        return True
    file = getattr(sys.modules[module], "__file__", None)
    return file is not None and _LIBRARY_FOLDERS.isdisjoint(Path(file).parts)


def _reached(bot: Any) -> Iterator[tuple[Any, bytes]]:
    """Each value within reach, with the bytes that stand for it, in a fixed order."""
    waiting = [bot]
    seen: dict[int, tuple[int, Any]] = {}  # holds the values too, so that no id is used again
    while waiting:
        value = waiting.pop()
        if type(value) in _ATOMS:
            yield value, ascii(value).encode()
        elif type(value) is bytes:
            yield value, value
        elif id(value) in seen:
            yield value, b"as number %d" % seen[id(value)][0]
        else:
            if type(value) is not tuple:  # whether equal tuples are one object is up to Python
                seen[id(value)] = len(seen), value
            parts = list(_parts(value))
            waiting += parts
            yield value, f"{type(value).__name__} of {len(parts)}".encode()


def _parts(value: Any) -> Iterable[Any]:
    if (module := _module_name(value)) and not _is_own(module):
        return [module, value.__name__]
    if inspect.ismodule(value):
        return [item for item in vars(value).items() if not item[0].startswith("__")]
    if inspect.isclass(value):
        members = vars(value).items()
        return [*value.__bases__, *(m for m in members if callable(m[1]) or m[0][:2] != "__")]
    if inspect.isfunction(value):
        read = [value.__globals__.get(name) for name in (FILE_HASH, *_globals_in(value.__code__))]
        return [value.__code__, value.__defaults__, value.__kwdefaults__, value.__closure__, *read]
    if inspect.iscode(value):
        return [value.co_code, value.co_names, value.co_consts]
    if type(value) in (list, tuple):
        return list(value)
    if type(value) is dict:
        return list(value.items())
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    return _state_of(value)


def _state_of(value: Any) -> list[Any]:
    """What a wrapper wraps, or else what pickle would store of an object."""
    try:
        for wrapped in ("py_func", "__wrapped__", "fget", "cell_contents"):
            if inspect.getattr_static(value, wrapped, None) is not None:
                return [getattr(value, wrapped)]
        reduced = value.__reduce_ex__(_PICKLE_PROTOCOL)
        return [list(part) if isinstance(part, Iterator) else part for part in reduced]
    except Exception:  # an open file or a lock is no weight
        return []


def _globals_in(code: types.CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield instruction.argval
        elif inspect.iscode(instruction.argval):
            yield from _globals_in(instruction.argval)
