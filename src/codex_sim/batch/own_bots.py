"""Users' own bots: loading them from a file, and checking them."""

import hashlib
import inspect
import re
import sys
import traceback
import types
from pathlib import Path
from typing import Any

from codex_sim.batch.fingerprints import FILE_HASH
from codex_sim.errors import InputError, unknown
from codex_sim.files import as_path

_FILE_AND_NAME = re.compile(r"(?P<file>.+\.py)(?::(?P<name>.*))?", re.IGNORECASE)

FAILURES = (Exception, SystemExit)  # of a user's code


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
        source = as_path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    digest = hashlib.sha256(source).hexdigest()
    module = types.ModuleType(f"own_{digest[:16]}")
    vars(module).update({"__file__": str(path), FILE_HASH: digest})
    folder = str(as_path(path).resolve().parent)
    if folder not in sys.path:
        sys.path.append(folder)  # for the files beside it
    sys.modules[module.__name__] = module  # dataclasses look for it
    try:
        exec(compile(source, path, "exec"), vars(module))
    except FAILURES as error:
        raise InputError(f"{path} cannot be loaded: {summary(error)}") from error
    finally:
        del sys.modules[module.__name__]
    return module


def ready(bot: Any, can_score: bool) -> Any:
    """An object with `choose`, or a Numba function that scores a move."""
    if inspect.isclass(bot) and hasattr(bot, "choose"):
        try:
            return bot()
        except FAILURES as error:
            raise BotError(f"The bot {bot.__name__} cannot be made: {summary(error)}") from error
    if hasattr(bot, "choose") or (can_score and inspect.isfunction(getattr(bot, "py_func", bot))):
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
