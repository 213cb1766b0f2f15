"""Users' own bots: loading them from a file, checking them, and telling versions apart."""

import hashlib
import inspect
import pickle
import re
import sys
import traceback
import types
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from codex_sim.errors import InputError, unknown

_FILE_AND_NAME = re.compile(r"(?P<file>.+\.py)(?::(?P<name>.*))?", re.IGNORECASE)
_FILE_HASH = "__source_hash__"  # among the globals of a file that `load` ran


class BotError(InputError):
    """A user's bot raised an error or chose an illegal action."""


def names_a_file(text: str) -> bool:
    return bool(_FILE_AND_NAME.fullmatch(text.strip()))


def load(text: str) -> Any:
    """What `mybot.py:MyBot` names."""
    match = _FILE_AND_NAME.fullmatch(text.strip())
    assert match
    module = run_file(Path(match["file"]))
    found = {
        name: value
        for name, value in vars(module).items()
        if hasattr(value, "choose") or getattr(value, "__module__", None) == module.__name__
    }
    if not match["name"]:
        example = f"{match['file']}:{next(iter(found), 'MyBot')}"
        raise InputError(f"Say which bot of the file plays, as in {example}.")
    if not hasattr(module, match["name"]):
        raise unknown(f"bot in {match['file']}", match["name"], found)
    return getattr(module, match["name"])


def run_file(path: Path) -> types.ModuleType:
    """Run a user's Python file. It stays out of `sys.modules`, so a cluster gets it by value."""
    try:
        source = path.expanduser().read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    digest = hashlib.sha256(source).hexdigest()
    module = types.ModuleType(f"own_{digest[:16]}")
    vars(module).update({"__file__": str(path), _FILE_HASH: digest})
    folder = str(path.expanduser().resolve().parent)
    if folder not in sys.path:
        sys.path.append(folder)  # for the files beside it
    sys.modules[module.__name__] = module  # dataclasses look for it
    try:
        exec(compile(source, path, "exec"), vars(module))
    except Exception as error:
        raise InputError(f"{path} cannot be loaded: {summary(error)}") from error
    finally:
        del sys.modules[module.__name__]
    return module


def ready(bot: Any, can_score: bool) -> Any:
    """An object with `choose`, or a Numba function that scores a move."""
    if inspect.isclass(bot) and hasattr(bot, "choose"):
        try:
            return bot()
        except Exception as error:
            raise BotError(f"The bot {bot.__name__} cannot be made: {summary(error)}") from error
    if hasattr(bot, "choose") or (can_score and inspect.isfunction(_unwrapped(bot))):
        return bot
    raise InputError(
        f"{name_of(bot)} is not a bot. A bot is a name, or a class or object with a method "
        "choose(view, actions, rng)."
    )


def name_of(bot: Any) -> str:
    return str(getattr(bot, "__name__", type(bot).__name__))


def summary(error: BaseException) -> str:
    """An error in a user's code, with its place, in one line."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if "codex_sim" not in Path(frame.filename).parts]
    place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {error}{place}"


def fingerprint(bot: Any) -> str:
    """A hash of the bot's code and of the data that it holds or reads, such as weights."""
    digest = hashlib.sha256()
    for part in _parts(bot, set()):
        digest.update(part)
    return digest.hexdigest()


def _unwrapped(value: Any) -> Any:
    return getattr(value, "py_func", getattr(value, "__func__", value))


def _parts(value: Any, visited: set[int], home: str | None = None) -> Iterator[bytes]:
    """Follows code only within the bot's own module: a library's is not the bot's."""
    value = _unwrapped(value)
    home = home or getattr(value, "__module__", None)
    is_code = inspect.isfunction(value) or inspect.isclass(value)
    if inspect.ismodule(value) or (is_code and (value.__module__ != home or id(value) in visited)):
        yield value.__name__.encode()
        return
    if isinstance(value, types.CodeType):
        yield value.co_code + repr(value.co_names).encode()
        children = list(value.co_consts)
    elif inspect.isfunction(value):
        visited.add(id(value))
        yield value.__globals__.get(_FILE_HASH, "").encode()
        read = [value.__globals__.get(name) for name in _names_in(value.__code__)]
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        children = [value.__code__, value.__defaults__, *read, *cells]
    elif inspect.isclass(value):
        visited.add(id(value))
        members = [item for name, item in vars(value).items() if callable(item) or name[:2] != "__"]
        children = [*members, *value.__bases__]
    elif type(value).__module__ == home and id(value) not in visited:
        visited.add(id(value))
        children = [type(value), *getattr(value, "__dict__", {}).values()]
    else:
        with suppress(Exception):  # an open file or a lock is no weight
            yield pickle.dumps(sorted(value) if isinstance(value, set | frozenset) else value)
        return
    for child in children:
        yield from _parts(child, visited, home)


def _names_in(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names_in(constant)
