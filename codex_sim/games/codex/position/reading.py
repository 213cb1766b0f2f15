"""A player's own position, from Python or a TOML file. What they leave out is sampled."""

import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

from codex_sim.game_parts.files import Place, read_document
from codex_sim.kit import Game, InputError, State, load

from .sampling import Sampler
from .timing import Timing
from .told import ToldPosition, scores_by_order


class Position:
    """As much of a game as one player knows, for `cs.advise`.

    The keywords are the keys of a position file, which docs/advice.md lists. For example:
    `Position(starter="insect starter", offered=["fungi diagonal", "2 quill"])`.
    """

    def __init__(self, game: Game | None = None, **told: Any) -> None:
        self._check(game or load("codex"), told, _in_python)

    def _check(self, game: Game, told: dict[str, Any], where: Callable[[Place], str]) -> None:
        if told.get("seat") is not None:
            game = load(game, {"seat_known": True})
        self.game, self._told = game, ToldPosition(game, told, where)
        if self._told.problems:
            raise InputError("\n".join(map(str, self._told.problems)))
        self._timing = Timing(self._told)

    @property
    def questions(self) -> list[str]:
        """What must be said before there can be advice, since it could only be guessed."""
        questions = [
            f"{f'The score of rival {number}' if number else 'Your score'} is missing. It does not "
            "follow from the board, since some cards score by the order in which they were laid. "
            f"Give it as `score`. In the order entered, it would be {sum(seat.points)}."
            for number, seat in enumerate(self._told.seats)
            if seat.is_score_open
        ]
        if not questions and self._timing.is_end_open:
            questions.append(
                "A player has reached the final score, but the position does not tell in which "
                "round. Give the number of your turns after this one as `turns_left`."
            )
        return questions

    @property
    def caveat(self) -> str:
        """What a sample makes up that a player at the table could have seen."""
        missing = self._timing.moves_untold()
        if not missing:
            return ""
        has_scores = all(seat.score is not None for seat in self._told.seats[1:])
        invented = "boards" if has_scores else "boards, and each score that you did not give"
        return (
            f"The position leaves out {missing} of your rivals' moves, so a bot invented their "
            f"{invented}. The real ones may change these chances a lot: give each rival's moves."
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
            line = f"{turn:>3}: {name}, face {'up' if is_up else 'down'} at {x},{y}"
            lines.append(line if scores_by_order(card, is_up) else f"{line}; scores {points}")
        shown = ", ".join(f"{count} {symbol}" for symbol, count in own.symbols.items() if count)
        score = sum(own.points) if own.score is None else own.score
        return "\n".join(
            [
                "Your board, as it was understood (S is the starter):",
                *lines,
                f"It shows {shown or 'nothing'}. Your score is {score}.",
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
