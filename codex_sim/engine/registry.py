"""The games by name."""

import functools
import importlib
import inspect
import json
import os
import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from codex_sim.commands import plugin_files
from codex_sim.engine.bots import RESERVED
from codex_sim.engine.kernels import (
    ACTIONS,
    LUCK,
    MOVES,
    STANDINGS,
    Kernels,
    built_in_kernels,
    own_kernels,
)
from codex_sim.engine.spec import GameSpec
from codex_sim.errors import InputError, unknown
from codex_sim.jit.own_code import pickled_with_code

_PACKAGE = Path(__file__).resolve().parents[1]

# Each is a folder with a `spec.SPEC`, which is imported only when the game is asked for.
BUILT_IN = sorted(spec.parent.name for spec in _PACKAGE.glob("games/*/spec.py"))

_TABLES_OF_EVERY_GAME = ("games", "players", ACTIONS, MOVES, STANDINGS, LUCK)
_TOPICS_OF_EVERY_GAME = ("seats", "overall", "length", "scores", "end_reasons", "drama", "leaders")

_registered: dict[str, GameSpec] = {}


def register(spec: GameSpec) -> None:
    """Make a game of your own known by its name. A later one of that name replaces it.

    Each `load` of the name takes the game's code as it is then. See docs/kernel-games.md.
    """
    if spec.name in BUILT_IN:
        raise InputError(f"{spec.name!r} is a built-in game. Give yours another name.")
    own = {
        "bot": (spec.bots, [kind.name for kind in RESERVED]),
        "table": (spec.output.details, _TABLES_OF_EVERY_GAME),
        "topic": ([topic.name for topic in spec.output.topics], _TOPICS_OF_EVERY_GAME),
    }
    for what, (given, taken) in own.items():
        for name in set(given) & set(taken):
            raise InputError(f"Every game has a {what} named {name!r}. Give yours another name.")
    _registered[spec.name] = spec
    plugin_files[spec.name] = inspect.stack(0)[1].frame.f_globals.get("__file__")


def names() -> list[str]:
    return [*BUILT_IN, *_registered]


def _rulebooks() -> Any:
    return importlib.import_module("codex_sim.rulebook.spec")


def stored_kernels(stored: Mapping[str, Any], like: Kernels | None = None) -> Kernels:
    """Those of a run or a saved game. A rulebook is in it whole; any other game is only named."""
    if "rulebook" in stored:
        return _rulebooks().from_stored(stored["rulebook"])
    is_like = like and like.spec.name == stored["game"] and not like.rulebook
    return like if like and is_like else _named(stored["game"])


def kernels_of(name: str | os.PathLike[str]) -> Kernels:
    """By a game's name, or by the path of its rulebook."""
    if isinstance(name, os.PathLike) or str(name).lower().endswith(".py"):
        return _rulebooks().from_file(name)
    return _named(name)


def _named(name: str) -> Kernels:
    if name in BUILT_IN:
        return built_in_kernels(importlib.import_module(f"codex_sim.games.{name}.spec").SPEC)
    if name not in names() and os.path.isfile(f"{name}.py"):  # noqa: PTH113 (it never raises)
        raise InputError(f"Name a rulebook by its whole file: {name}.py.")
    if name not in names():
        raise InputError(
            f"{unknown('game', name, names())} For a game of your own, name its rulebook, as in "
            "mygame.py; or if it is made of kernels, give --plugin FILE."
        )
    return own_kernels(_registered[name])


def data_folder(game: str) -> Path:
    """A built-in game's files: inside the package in a wheel, and beside it in a checkout."""
    return (_PACKAGE if (_PACKAGE / "data").is_dir() else _PACKAGE.parent) / "data" / game


@functools.cache
def pack(kernels: Kernels) -> tuple[str, str, bytes]:
    """For another process. A user's game travels with its code, as that process may lack it."""
    if kernels.rulebook:
        return "", "", json.dumps(kernels.rulebook).encode()
    return kernels.spec.name, kernels.code, pickled_with_code(kernels.spec) if kernels.code else b""


@functools.cache
def unpack(name: str, code: str, spec: bytes) -> Kernels:
    if not name:
        return stored_kernels({"rulebook": json.loads(spec)})
    if name in names() and (known := kernels_of(name)).code == code:
        return known
    return Kernels(own_kernels(pickle.loads(spec)).spec, code)
