"""One player's board, for trying out placements without a whole game."""

from typing import Any

import numpy as np

from codex_sim.kit import IllegalMove, Record, blank, compiled, load, unknown, whole_number

from ..output import progress, view
from ..pictures import boards
from ..rules import layout, mechanics, own_scoring, placement
from ..rules.cards import SIDES, tidy_side
from ..rules.layout import BOARD, CENTRE, MOST_LAID, SETUP, STATE
from ..rules.setup import build_cards, index_of

_FAR = 10**6


def _scored_and_laid(setup: Record, state: Record, board: Record, face: int, cell: int) -> int:
    points = mechanics.points_for(setup, state, board, face, cell)
    placement.lay(setup, board, face, cell)
    return points


def lay(setup: Record, state: Record, face: int, cell: int) -> int:
    """On the board of `state.player`. Returns the points."""
    call = compiled(_scored_and_laid, SETUP, STATE, BOARD, np.int64, np.int64)
    return int(call(setup, state, state.seats[state.player].board, face, cell))


class Board:
    """A starter with cards laid around it. `cards` is a set as for `cs.load`."""

    def __init__(self, starter: int, side: str = "corners", cards: Any = None) -> None:
        self.game = load("codex", cards=cards)
        self._setup = build_cards(self.game.cards)
        if (side := tidy_side(side)) not in SIDES:
            raise unknown("side", side, SIDES)
        face = layout.starter_face(index_of(self._setup, "starter", starter), SIDES.index(side))
        own_scoring.code_of(self._setup, self.game.cards)
        self._state = blank(STATE)
        self._board = self._state.seats[0].board
        compiled(placement.clear, BOARD)(self._board)
        lay(self._setup, self._state, face, CENTRE)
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
        return lay(self._setup, self._state, face, cell)

    def _copy(self) -> "Board":
        twin = object.__new__(Board)
        vars(twin).update(vars(self), _state=blank(STATE), moves=[*self.moves])
        twin._board = twin._state.seats[0].board
        compiled(placement.copy_board, BOARD, BOARD)(self._board, twin._board)
        return twin

    def _is_blocked(self, x: int, y: int) -> bool:
        is_near = max(abs(x), abs(y)) <= MOST_LAID and not (x + y) % 2
        return is_near and self._board.ground[CENTRE + layout.cell_step(x, y)] == layout.BLOCKED

    def open_positions(self) -> list[tuple[int, int]]:
        """Each x and y at which a card may be laid."""
        return view.open_positions(self._board)

    def symbols(self) -> dict[str, int]:
        """How many of each symbol are visible."""
        return view.symbols_of(self._board)

    def objective_points(self, objective: int) -> int:
        """What the objective with this id would score now."""
        return progress.goal_points(self._setup, self._state, 0, objective)

    def __reduce__(self) -> tuple[Any, ...]:
        return Board, (self.starter, self.side, self.game.cards), self.moves

    def __setstate__(self, moves: list[tuple[int, int, int, bool]]) -> None:
        for move in moves:
            self._lay(*move)

    def _repr_svg_(self) -> str:
        return boards.of_moves(self.game.cards, self.starter, self.side, self.moves)

    def __repr__(self) -> str:
        return f"<Board: starter {self.starter} {self.side}, {len(self.moves)} cards>"
