"""Where a card fits, and laying it. Cells are handled a block of lanes at a time."""

from codex_sim.engine import lanes
from codex_sim.engine.jit import kernel
from codex_sim.engine.lanes import Lanes
from codex_sim.engine.records import Record
from codex_sim.games.edges.layout import CENTRE, EDGES, STEPS, SYMBOLS, TAKEN, edge_bit

_FIRST_SYMBOLS = sum(edge_bit(edge, 0) for edge in range(EDGES))


@kernel
def clear(board: Record) -> None:
    board.laid_count = board.cell_count = 0
    _end_list(board)
    board.cells[0], board.cell_count = CENTRE, 1


@kernel
def _end_list(board: Record) -> None:
    zeros = lanes.full(0)
    lanes.store(board.cells, board.cell_count, zeros)
    lanes.store(board.touches, board.cell_count, zeros)
    lanes.store(board.anchors, board.cell_count, zeros)


@kernel
def fitting(setup: Record, board: Record, block: int, card: int) -> int:
    """A bit for each cell of a block that takes the card."""
    edges = setup.faces[card].edges
    attaches = lanes.load(board.anchors, block) & edges != 0
    agrees = lanes.load(board.touches, block) & (setup.must_match & ~edges) == 0
    return lanes.bits(attaches & agrees)


@kernel
def count_fitting(setup: Record, board: Record, card: int) -> int:
    count = 0
    for block in range(0, board.cell_count, lanes.WIDTH):
        count += lanes.count_bits(fitting(setup, board, block, card))
    return count


@kernel
def nth_fitting(setup: Record, board: Record, card: int, skipped: int) -> int:
    """The cell that takes the card after `skipped` others that do."""
    block = 0
    while True:
        fits = fitting(setup, board, block, card)
        if skipped < lanes.count_bits(fits):
            return board.cells[block + lanes.nth_bit(fits, skipped)]
        skipped -= lanes.count_bits(fits)
        block += lanes.WIDTH


@kernel
def lay(setup: Record, board: Record, face: int, cell: int) -> None:
    offers = setup.faces[face].offers
    kept_anchors = -setup.attaches_to_any
    found = lanes.full(0)  # a bit for each neighbour that is listed, under the cell's own index
    for block in range(0, board.cell_count, lanes.WIDTH):
        cells, offered = lanes.load(board.cells, block), lanes.full(0)
        for edge in range(EDGES):
            beyond = cells == cell + STEPS[edge]
            offered |= lanes.where(beyond, offers[edge], 0)
            found |= lanes.where(beyond, 1 << edge, 0)
        found |= lanes.where(cells == cell, lanes.numbers(cells) + block << EDGES, 0)
        touches = lanes.load(board.touches, block) | offered | lanes.where(cells == cell, TAKEN, 0)
        anchors = lanes.load(board.anchors, block) & kept_anchors | offered
        lanes.store(board.touches, block, touches)
        lanes.store(board.anchors, block, lanes.where(touches & TAKEN, 0, anchors))
    listed = lanes.total(found)

    count = board.cell_count
    for edge in range(EDGES):
        board.cells[count] = cell + STEPS[edge]
        board.touches[count] = board.anchors[count] = offers[edge]
        count += ~listed >> edge & 1
    board.cell_count = count
    _end_list(board)
    board.faces[listed >> EDGES] = face
    board.laid[board.laid_count] = listed >> EDGES
    board.laid_count += 1


@kernel
def neighbours(touches: Lanes | int) -> Lanes | int:
    """How many cards touch a cell. Each edge folds to one bit, and the product adds those up."""
    touched = touches | touches >> 1
    touched = (touched | touched >> 2) & _FIRST_SYMBOLS
    return touched * _FIRST_SYMBOLS >> SYMBOLS * (EDGES - 1) & (1 << SYMBOLS) - 1


@kernel
def last_edge_free(touches: Lanes) -> Lanes:
    """Whether each cell holds a card that one more neighbour would close in."""
    return (touches & TAKEN != 0) & (neighbours(touches) == EDGES - 1)
