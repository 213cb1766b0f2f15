"""Where a card fits, and laying it."""

from codex_sim.kit import Lanes, Record, kernel, lanes

from .layout import BLOCKS_A_PAGE, CENTRE, EDGES, PAGE, STEPS, SYMBOLS, TAKEN, edge_bit

_FIRST_SYMBOLS = sum(edge_bit(edge, 0) for edge in range(EDGES))


@kernel
def clear(board: Record) -> None:
    for part in range(BLOCKS_A_PAGE + 1):
        _clear_block(board, part * lanes.WIDTH)
    board.cells[0], board.cell_count, board.laid_count = CENTRE, 1, 0


@kernel
def _clear_block(board: Record, block: int) -> None:
    zeros = lanes.full(0)
    lanes.store(board.cells, block, zeros)
    lanes.store(board.touches, block, zeros)
    lanes.store(board.anchors, block, zeros)


@kernel
def fits(setup: Record, anchors: Lanes, touches: Lanes, edges: int) -> Lanes:
    """Whether a card with these edges attaches to each cell, and agrees with its neighbours."""
    return (anchors & edges != 0) & (touches & (setup.must_match & ~edges) == 0)


@kernel
def fitting(setup: Record, board: Record, page: int, card: int) -> int:
    """A bit for each cell of a page that takes the card."""
    edges, found = setup.faces[card].edges, 0
    for part in range(BLOCKS_A_PAGE):
        block = page + part * lanes.WIDTH
        anchors, touches = lanes.load(board.anchors, block), lanes.load(board.touches, block)
        found |= lanes.bits(fits(setup, anchors, touches, edges)) << part * lanes.WIDTH
    return found


@kernel
def nth_cell(board: Record, page: int, taking: int, skipped: int) -> int:
    """The cell of a set bit of `taking`, after `skipped` lower ones."""
    start = 0
    for part in range(1, BLOCKS_A_PAGE):
        start += lanes.WIDTH * (_bits_below(taking, part * lanes.WIDTH) <= skipped)
    return board.cells[
        page + start + lanes.nth_bit(taking >> start, skipped - _bits_below(taking, start))
    ]


@kernel
def _bits_below(number: int, bit: int) -> int:
    return lanes.count_bits(number & (1 << bit) - 1)


@kernel
def count_fitting(setup: Record, board: Record, card: int) -> int:
    # Apart from the loop, the first page stays in registers while a whole hand is counted.
    count = lanes.count_bits(fitting(setup, board, 0, card))
    for page in range(PAGE, board.cell_count, PAGE):
        count += lanes.count_bits(fitting(setup, board, page, card))
    return count


@kernel
def nth_fitting(setup: Record, board: Record, card: int, skipped: int) -> int:
    """The cell that takes the card after `skipped` others that do."""
    page = 0
    while True:
        taking = fitting(setup, board, page, card)
        if skipped < lanes.count_bits(taking):
            return nth_cell(board, page, taking, skipped)
        skipped -= lanes.count_bits(taking)
        page += PAGE


@kernel
def _touch(setup: Record, board: Record, block: int, face: int, cell: int) -> Lanes:
    """Show cells the new card. Each neighbour answers with a bit, `cell` with its index."""
    cells, offered = lanes.load(board.cells, block), lanes.full(0)
    found = lanes.where(cells == cell, lanes.numbers(cells) + block << EDGES, 0)
    for edge in range(EDGES):
        beyond = cells == cell + STEPS[edge]
        offered = lanes.where(beyond, setup.faces[face].offers[edge], offered)
        found = lanes.where(beyond, 1 << edge, found)
    touches = lanes.load(board.touches, block) | lanes.where(cells == cell, TAKEN, offered)
    anchors = lanes.load(board.anchors, block) & -setup.attaches_to_any | offered
    lanes.store(board.touches, block, touches)
    lanes.store(board.anchors, block, lanes.where(touches & TAKEN, 0, anchors))
    return found


@kernel
def lay(setup: Record, board: Record, face: int, cell: int) -> None:
    found = lanes.full(0)
    for page in range(0, board.cell_count, PAGE):
        for part in range(BLOCKS_A_PAGE):
            found |= _touch(setup, board, page + part * lanes.WIDTH, face, cell)
    listed = lanes.total(found)

    count = board.cell_count
    for edge in range(EDGES):
        board.cells[count] = cell + STEPS[edge]
        board.touches[count] = board.anchors[count] = setup.faces[face].offers[edge]
        count += ~listed >> edge & 1
    board.cell_count = count
    board.cells[count] = board.touches[count] = board.anchors[count] = 0
    _clear_block(board, count + PAGE - lanes.WIDTH)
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
