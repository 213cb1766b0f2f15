"""A player's own position, from Python or a TOML file. What they leave out is sampled."""

import random
from pathlib import Path
from typing import Any

from codex_sim.kit import Game, State, load
from codex_sim.kit.files import Place, read_document

from .sampling import Sampler
from .timing import Timing
from .told import ToldPosition


class Position:
    """As much of a game as one player knows, for `cs.advise`.

    The keywords are the keys of a position file, which docs/advice.md lists. For example:
    `Position(starter="insect starter", offered=["fungi diagonal", "2 quill"])`.
    """

    def __init__(self, game: Game | None = None, **told: Any) -> None:
        self._check(game or load("codex"), told, _in_python)

    def _check(self, game: Game, told: dict[str, Any], where: Any) -> None:
        if told.get("seat") is not None:
            game = load(game, {"seat_known": True})
        self.game, self._told = game, ToldPosition(game, told, where)
        self._timing = Timing(self._told)

    @property
    def caveat(self) -> str:
        """What a sample makes up that a player at the table could have seen."""
        missing = self._timing.moves_untold()
        return bool(missing) * (
            f"The position leaves out {missing} of your rivals' moves, so a bot invented their "
            "boards. The real ones may change these chances a lot: give each rival's moves."
        )

    @property
    def understood(self) -> str:
        """The player's board as a map, with its moves in the order that was taken for them."""
        own = self._told.seats[0]
        if not own.moves:
            return ""
        marks = {(x, y): str(turn) for turn, (_, _, x, y) in enumerate(own.moves, 1)} | {
            (0, 0): "S"
        }
        xs, ys = (range(min(axis), max(axis) + 1) for axis in zip(*marks, strict=True))
        lines = ["".join(f"{marks.get((x, y), ''):>3}" for x in xs).rstrip() for y in ys[::-1]]
        for turn, ((card, is_up, x, y), points) in enumerate(
            zip(own.moves, own.points, strict=True), 1
        ):
            name = getattr(card, "in_words", f"{card.kingdom} {card.deck} card")
            lines.append(
                f"{turn:>3}: {name}, face {'up' if is_up else 'down'} at {x},{y}; scores {points}"
            )
        shown = ", ".join(f"{count} {symbol}" for symbol, count in own.symbols.items() if count)
        return "\n".join(
            [
                "Your board, as it was understood (S is the starter):",
                *lines,
                f"It shows {shown or 'nothing'}.",
            ]
        )

    def sample(self, seed: int) -> State:
        """One whole position that fits."""
        return Sampler(self._told, self._timing, random.Random(seed)).state


def read_position(game: Game, path: Path) -> Position:
    document, position = read_document(path), Position.__new__(Position)
    position._check(game, document.nested(), document.where)
    return position


def _in_python(place: Place) -> str:
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in place)
    return path.removeprefix(".") or "The position"
