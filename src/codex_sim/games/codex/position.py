"""A player's own position, from Python or a TOML file. What they leave out is sampled."""

import random
import re
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from codex_sim.engine.game import Game
from codex_sim.engine.state import State
from codex_sim.errors import InputError
from codex_sim.games import load
from codex_sim.games.codex.account import Account, Place
from codex_sim.games.codex.sampling import Sampler
from codex_sim.games.codex.timing import Timing
from codex_sim.tables.files import MEGABYTE, check_format, read_bytes
from codex_sim.tables.text import decode

FORMAT = 1

_TOKEN = re.compile(r"""#.*|"[^"\n]*"|'[^'\n]*'|\[\[.*?\]\]|[\w.+-]+(?:\s*=)?""")


class Position:
    """As much of a game as one player knows, for `cs.advise`. The keywords are a file's keys."""

    def __init__(self, game: Game | None = None, **told: Any) -> None:
        self._check(game or load("codex"), told, _in_python)

    def _check(self, game: Game, told: Mapping[str, Any], where: Callable[[Place], str]) -> None:
        if told.get("seat") is not None:
            game = load(game, {"seat_known": True})
        self.game, self._account = game, Account(game, told, where)
        self._timing = Timing(self._account)

    def sample(self, seed: int) -> State:
        """One whole position that fits."""
        return Sampler(self._account, self._timing, random.Random(seed)).state


def read_position(game: Game, path: Path) -> Position:
    try:
        text = decode(read_bytes(path, MEGABYTE // 10))
        if text is None:
            raise InputError("this is not a text file")
        text = text.translate(str.maketrans("“”„\u2018’\xa0", '"""\'\' '))
        told = _lower_keys(tomllib.loads(text))
        check_format(told.pop("format", FORMAT))
    except (InputError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: {error}.") from None
    lines = _lines(text)

    def where(place: Place) -> str:
        line = next(
            (lines[place[:n]] for n in range(len(place), 0, -1) if place[:n] in lines), None
        )
        return f"{path}, line {line}" if line else str(path)

    position = Position.__new__(Position)
    position._check(game, told, where)
    return position


def _in_python(place: Place) -> str:
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in place)
    return path.removeprefix(".") or "The position"


def _lower_keys(value: Any) -> Any:
    if isinstance(value, dict):
        return {key.lower(): _lower_keys(item) for key, item in value.items()}
    return [_lower_keys(item) for item in value] if isinstance(value, list) else value


def _lines(text: str) -> dict[Place, int]:
    """The line of each key and of each item of a list. `tomllib` keeps none."""
    lines: dict[Place, int] = {}
    table: Place = ()
    key, items, rivals = table, 0, 0
    for number, line in enumerate(text.split("\n"), 1):
        for token in _TOKEN.findall(line):
            if token.startswith("[["):
                table, rivals = ("rivals", rivals), rivals + 1
                lines[table] = number
            elif token.endswith("=") and token[0] not in "#\"'":
                key, items = (*table, token.rstrip("= \t").lower()), 0
                lines.setdefault(key, number)
            elif not token.startswith("#"):
                lines.setdefault((*key, items), number)
                items += 1
    return lines
