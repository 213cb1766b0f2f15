"""Finding an order in which some cards can have been laid."""

from collections.abc import Sequence

from codex_sim.kit import IllegalMove

from .board import Board

Move = tuple[int, int, int, bool]  # card, x, y, face up
Order = list[tuple[int, int]]  # each move's index, and its points

_MOST_TRIES = 1500


def legal_order(board: Board, moves: Sequence[Move]) -> tuple[Order, dict[int, str], Board]:
    """The legal order that is nearest to the listed one, and the board that it leaves.

    If none is found, the longest start of one, and why each other move cannot follow.
    """
    tried: set[tuple[frozenset[int], tuple[int, ...]]] = set()
    best: tuple[Order, Board] = [], board

    def extend(order: Order, board: Board) -> bool:
        nonlocal best
        best = max(best, (order, board), key=lambda each: len(each[0]))
        key = frozenset(index for index, _ in order), tuple(board.symbols().values())
        if len(order) == len(moves) or key in tried or len(tried) >= _MOST_TRIES:
            return len(order) == len(moves)
        tried.add(key)
        waiting, places = (
            [i for i in range(len(moves)) if i not in key[0]],
            set(board.open_positions()),
        )
        for index in (index for index in waiting if moves[index][1:3] in places):
            after = board._copy()
            try:
                longer = [*order, (index, after._lay(*moves[index]))]
            except IllegalMove:
                continue
            best = max(best, (longer, after), key=lambda each: len(each[0]))
            if not any(after._is_blocked(*moves[other][1:3]) for other in waiting) and extend(
                longer, after
            ):
                return True
        return False

    extend([], board)
    order, board = best[0], best[1]._copy()
    reasons, left = {}, sorted(set(range(len(moves))) - {index for index, _ in order})
    for index in left:  # all that can still be laid is, so that one fault gives one error
        try:
            order.append((index, board._lay(*moves[index])))
        except IllegalMove as error:
            reasons[index] = str(error)
    return order, reasons, board
