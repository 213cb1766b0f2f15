"""One player's board, for trying out placements without a whole game."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from codex_sim.engine.jit import Compiled
from codex_sim.engine.records import blank
from codex_sim.errors import IllegalMove, unknown, whole_number
from codex_sim.games import load
from codex_sim.games.codex import layout, objectives, placement, scene, view
from codex_sim.games.codex.cards import SIDES
from codex_sim.games.codex.layout import BOARD, CENTRE, MOST_LAID, OBJECTIVE, SETUP
from codex_sim.games.codex.setup import build_cards, index_of

_FAR = 10**6
_ARGUMENTS = {
    placement.clear: (BOARD,),
    placement.lay: (SETUP, BOARD, np.int64, np.int64),
    objectives.objective_points: (BOARD, OBJECTIVE),
}


@functools.cache
def compiled(function: Any) -> Callable[..., Any]:
    return Compiled(function, _ARGUMENTS[function], name=f"codex.{function.__name__}").call


class Board:
    """A starter with cards laid around it. `cards` is a set as for `cs.load`."""

    def __init__(self, starter: int, side: str = "corners", cards: Any = None) -> None:
        self.game = load("codex", cards=cards)
        self._setup = build_cards(self.game.cards)
        if side not in SIDES:
            raise unknown("side", side, SIDES)
        face = layout.starter_face(index_of(self._setup, "starter", starter), SIDES.index(side))
        self._board = blank(BOARD)
        compiled(placement.clear)(self._board)
        compiled(placement.lay)(self._setup, self._board, face, CENTRE)
        self.starter, self.side = starter, side
        self.moves: list[tuple[int, int, int, bool]] = []  # card, x, y, face_up

    def place(self, card: int, x: int, y: int, face_up: bool = True) -> int:
        """Lay a card and return its points. An IllegalMove says why not, and changes nothing."""
        if any(card == move[0] for move in self.moves):
            raise IllegalMove(f"Card {card} cannot be placed: it is on the board already.")
        return self._lay(card, x, y, face_up)

    def _lay(self, card: int, x: int, y: int, face_up: bool) -> int:
        index = index_of(self._setup, "card", card)
        face = layout.front_of(index) if face_up else layout.back_of(index)
        x, y = whole_number("x", x, -_FAR, _FAR), whole_number("y", y, -_FAR, _FAR)
        reason = view.why_not_placed(self._setup, self._board, face, x, y)
        if self._board.laid_count == MOST_LAID:
            reason = f"a board holds at most {MOST_LAID - 1} cards"
        if reason:
            raise IllegalMove(f"Card {card} cannot be placed: {reason}.")
        self.moves.append((card, x, y, bool(face_up)))
        cell = CENTRE + layout.cell_step(x, y)
        return int(compiled(placement.lay)(self._setup, self._board, face, cell))

    def open_positions(self) -> list[tuple[int, int]]:
        return view.open_positions(self._board)

    def symbols(self) -> dict[str, int]:
        """How many of each symbol are visible."""
        return view.symbols_of(self._board)

    def objective_points(self, objective: int) -> int:
        target = self._setup.objectives[index_of(self._setup, "objective", objective)]
        return int(compiled(objectives.objective_points)(self._board, target))

    def _repr_svg_(self) -> str:
        return scene.board(self.game.cards, self.starter, self.side, self.moves)

    def __repr__(self) -> str:
        return f"<Board: starter {self.starter} {self.side}, {len(self.moves)} cards>"
