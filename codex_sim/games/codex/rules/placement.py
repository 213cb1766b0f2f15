"""Laying cards on one player's board, which keeps its open positions up to date."""

from typing import Any

from codex_sim.kit import Lanes, Record, kernel, lanes, wide

from .layout import (
    BLOCKED,
    CENTRE,
    COLOURED,
    CORNERS,
    DIGIT,
    DIGIT_BITS,
    GROUNDS,
    MOST_OPEN,
    NO_CORNER,
    STEPS,
    UNTOUCHED,
    back_of,
    card_of,
    front_of,
    is_front,
)


@kernel
def clear(board: Record) -> None:
    """Empty the board, so that only the starter's cell is open. It wipes only what was used."""
    for index in range(board.laid_count):
        cell = board.laid_cells[index]
        board.ground[cell] = UNTOUCHED
        for corner in range(CORNERS):
            board.ground[cell + STEPS[corner]] = UNTOUCHED
    lanes.store(board.symbols, 0, lanes.whole(board.symbols) * 0)
    board.laid_count = board.kingdoms = board.wilds = 0
    board.open_count = 1
    board.open_cells[0] = CENTRE
    board.covered[0] = 0
    board.ground[CENTRE] = 1


@kernel
def copy_board(source: Record, target: Record) -> None:
    clear(target)
    lanes.store(target.symbols, 0, lanes.whole(source.symbols))
    target.open_count, target.kingdoms = source.open_count, source.kingdoms
    target.wilds = source.wilds
    for block in range(0, source.open_count, lanes.WIDTH):
        lanes.store(target.open_cells, block, lanes.load(source.open_cells, block))
        lanes.store(target.covered, block, lanes.load(source.covered, block))
    target.laid_count = source.laid_count
    for index in range(source.laid_count):
        cell = target.laid_cells[index] = source.laid_cells[index]
        target.laid_faces[index] = source.laid_faces[index]
        target.ground[cell] = source.ground[cell]
        for corner in range(CORNERS):
            target.ground[cell + STEPS[corner]] = source.ground[cell + STEPS[corner]]


@kernel
def shortfall(face: Record, symbols: Lanes, wilds: int) -> int:
    """How many symbols a face's needs lack."""
    return max(lanes.total(lanes.maximum(lanes.whole(face.needs) - symbols, 0)) - wilds, 0)


@kernel
def shows(board: Record, face: Record) -> bool:
    """Whether a face's needs are met with no wild."""
    return lanes.bits(lanes.whole(face.needs) > lanes.whole(board.symbols)) == 0


@kernel
def affords(board: Record, face: Record) -> bool:
    if board.wilds:
        return shortfall(face, lanes.whole(board.symbols), board.wilds) == 0
    return shows(board, face)


@kernel
def option_face(player: Record, option: int) -> int:
    """Options count both faces of each hand card, affordable or not, backs first."""
    return back_of(player.hand[card_of(option)]) + is_front(option)


@kernel
def legal_options(setup: Record, player: Record) -> int:
    """A bit for each option that the player can afford."""
    options = 0
    for slot in range(player.held):
        affordable = affords(player.board, setup.faces[front_of(player.hand[slot])])
        options |= 1 << back_of(slot) | affordable << front_of(slot)
    return options


@kernel
def digit(covered: Any, lane: Any) -> Any:
    """One count out of a packed tally. Either argument may be lanes."""
    return covered >> DIGIT_BITS * lane & DIGIT


@kernel
def points_at(board: Record, face: Record, covered: Any) -> Any:
    """What a face scores where it covers `covered`: at one position, or at lanes of them."""
    anywhere = face.fixed + face.per_visible * board.symbols[face.counted_lane]
    return anywhere + face.per_covered * digit(covered, face.counted_lane)


@kernel
def symbols_after(board: Record, face: Record, covered: int) -> Lanes:
    """The visible symbols once a face is laid. The corner lane then means nothing."""
    symbols = lanes.whole(board.symbols)
    lost = digit(covered, lanes.numbers(symbols))
    return lanes.maximum(symbols + lanes.whole(face.gains) - lost, 0)


@kernel
def covered_at(board: Record, cell: int) -> int:
    return board.covered[board.ground[cell] - 1]


@kernel
def is_open(board: Record, block: int) -> Lanes:
    """Which lanes of a block of positions are in use."""
    return lanes.numbers(lanes.full(0)) < board.open_count - block


@kernel
def _close(board: Record, index: int, count: int) -> int:
    """Remove an open position by moving the last one into its place."""
    last = count - 1
    moved = board.open_cells[index] = board.open_cells[last]
    board.covered[index] = board.covered[last]
    board.ground[moved] = index + 1
    return last


@kernel
def wilds_covered(setup: Record, board: Record, cell: int) -> int:
    covered = 0
    for index in range(board.laid_count):
        corners = setup.faces[board.laid_faces[index]].wild_corners
        while corners:
            covered += board.laid_cells[index] + STEPS[lanes.lowest_bit(corners)] == cell
            corners &= corners - 1
    return covered


@kernel
def lay(setup: Record, board: Record, face_number: int, cell: int) -> int:
    """Lay a face on an open cell, and return its points, but for those of its mechanic."""
    face = setup.faces[face_number]
    if board.wilds | face.wild_corners:
        board.wilds += lanes.count_bits(face.wild_corners) - wilds_covered(setup, board, cell)
    covered = covered_at(board, cell)
    points = points_at(board, face, covered)
    lanes.store(board.symbols, 0, symbols_after(board, face, covered))
    board.laid_cells[board.laid_count] = cell
    board.laid_faces[board.laid_count] = face_number
    board.laid_count += 1
    count = _close(board, board.ground[cell] - 1, board.open_count)
    board.ground[cell] = COLOURED + face.kingdom
    board.kingdoms |= 1 << face.kingdom

    # What lies beside a corner is too unpredictable to branch on, so each case's write is
    # made every time, and lands in a spare slot if it does not apply.
    closing = 0
    for corner in range(CORNERS):
        neighbour, offer = cell + STEPS[corner], face.offers[corner]
        ground = wide(board.ground[neighbour])
        index = (ground - 1) % GROUNDS
        board.covered[index] += offer
        board.open_cells[count], board.covered[count] = neighbour, offer
        fresh, offered = ground == UNTOUCHED, offer != NO_CORNER
        board.ground[neighbour] = ground + fresh * (count + 1 if offered else BLOCKED)
        count += fresh & offered
        closing |= ((index < MOST_OPEN) > offered) << corner
    while closing:
        neighbour = cell + STEPS[lanes.lowest_bit(closing)]
        count = _close(board, board.ground[neighbour] - 1, count)
        board.ground[neighbour] = BLOCKED
        closing &= closing - 1
    board.open_count = count
    return points


@kernel
def take_back(before: Record, board: Record, cell: int) -> None:
    """Make a board equal to `before` again, after one card was laid on it at this cell."""
    lanes.store(board.symbols, 0, lanes.whole(before.symbols))
    board.open_count, board.laid_count = before.open_count, before.laid_count
    board.kingdoms, board.wilds = before.kingdoms, before.wilds
    for block in range(0, before.open_count, lanes.WIDTH):
        lanes.store(board.open_cells, block, lanes.load(before.open_cells, block))
        lanes.store(board.covered, block, lanes.load(before.covered, block))
    for corner in range(CORNERS):
        board.ground[cell + STEPS[corner]] = before.ground[cell + STEPS[corner]]
    for closed in range(1 + CORNERS):  # each closing moved one of the last positions
        index = max(before.open_count - 1 - closed, 0)
        board.ground[before.open_cells[index]] = index + 1
    board.ground[cell] = before.ground[cell]
