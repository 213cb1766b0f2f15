"""What each free cell is worth, found once a decision. A card then takes a few sums in lanes."""

from codex_sim.kit import NOTHING, Int, Lanes, Record, kernel, lanes, record, wide
from codex_sim.kit.lanes import WIDTH, whole

from ..rules import placement, scoring
from ..rules.cards import MOST_CARDS
from ..rules.layout import BLOCKS_A_PAGE, EDGES, PAGE, STEPS, UNIT, line_of, most_open
from ..rules.parameters import MOST_GOALS

NO_MOVE = lanes.LOWEST

_LONG_LINE = 4  # symbols, beyond which a line is no more promising
_MOST_FREE = lanes.padded(most_open(MOST_CARDS + 1) + WIDTH)
_PLACE_BITS = _MOST_FREE.bit_length()

# An objective. A count gains `worth` a symbol on its way from `floor` to `ceiling`.
_AIM = record(symbol=Int, scope=Int, floor=Int, ceiling=Int, worth=Int, pair=Int)

# Sixteen free cells.
_BLOCK = record(
    anchors=(Int, WIDTH),
    touches=(Int, WIDTH),
    shows_back=(Int, WIDTH),  # all ones where hidden symbols score
    lost=(Int, WIDTH),  # the worth of those on the cards that a card there would close in
    gains=(record(by_count=(Int, (EDGES + 1) * WIDTH)), MOST_GOALS),  # by a card's symbols
)

AIMS = record(
    goals=(_AIM, MOST_GOALS),
    count=Int,
    cells=(Int, _MOST_FREE),
    anchors=(Int, _MOST_FREE),
    touches=(Int, _MOST_FREE),
    blocks=(_BLOCK, _MOST_FREE // WIDTH),
)


@kernel
def look_around(setup: Record, state: Record, aims: Record) -> None:
    """Fill in the cells of `aims`, whose goals are set."""
    board, count = state.seats[state.player].board, 0
    for page in range(0, board.cell_count, PAGE):
        free = 0
        for part in range(BLOCKS_A_PAGE):
            free |= lanes.bits(lanes.load(board.anchors, page + part * WIDTH)) << part * WIDTH
        while free:
            index = page + lanes.lowest_bit(free)
            aims.cells[count], aims.anchors[count] = board.cells[index], board.anchors[index]
            aims.touches[count] = board.touches[index]
            count += 1
            free &= free - 1
    aims.count = count
    for start in range(0, count, WIDTH):
        _survey(setup, state, aims, start)


@kernel
def _survey(setup: Record, state: Record, aims: Record, start: int) -> None:
    board, block = state.seats[state.player].board, aims.blocks[start // WIDTH]
    cells, touches = lanes.load(aims.cells, start), lanes.load(aims.touches, start)
    in_use = lanes.numbers(cells) < aims.count - start
    lanes.store(block.anchors, 0, lanes.where(in_use, lanes.load(aims.anchors, start), 0))
    lanes.store(block.touches, 0, touches)
    shows_back = (placement.neighbours(touches) < EDGES) | (setup.covering_counts == 0)
    lanes.store(block.shows_back, 0, 0 - shows_back)
    lanes.store(block.lost, 0, UNIT * _hidden_lost(setup, state, cells))
    for goal in range(setup.goal_count):
        aim, counts = aims.goals[goal], lanes.scratch(WIDTH)
        lanes.store(counts, 0, line_of(cells, aim.scope))
        for lane in range(WIDTH):
            counts[lane] = board.tallies[counts[lane]].of[aim.symbol]
        old = lanes.narrow(lanes.load(counts, 0))
        for new in range(EDGES + 1):
            lanes.store(block.gains[goal].by_count, new * WIDTH, _gain(aim, old, new))


@kernel
def _gain(aim: Record, old: Lanes, new: int) -> Lanes:
    """For so many new symbols in lines that have `old` ones."""
    progress = lanes.maximum(lanes.minimum(old + new, aim.ceiling) - aim.floor, 0)
    return progress * aim.worth + lanes.minimum(old, _LONG_LINE) * (aim.pair * new)


@kernel
def _hidden_lost(setup: Record, state: Record, cells: Lanes) -> Lanes:
    """The hidden symbols on the cards whose last free edge is towards each of these cells."""
    board, lost = state.seats[state.player].board, lanes.full(0)
    for page in range(0, board.cell_count if setup.covering_counts else 0, PAGE):
        closing = 0
        for part in range(BLOCKS_A_PAGE):
            touches = lanes.load(board.touches, page + part * WIDTH)
            closing |= lanes.bits(placement.last_edge_free(touches)) << part * WIDTH
        while closing:
            index, beside = page + lanes.lowest_bit(closing), lanes.full(0)
            for edge in range(EDGES):
                beside |= cells == board.cells[index] + STEPS[edge]
            if board.faces[index] < MOST_CARDS:
                lost += lanes.where(beside, scoring.hidden_on(setup, state, board.faces[index]), 0)
            closing &= closing - 1
    return lost


@kernel
def at_the_centre(setup: Record, aims: Record, face: int) -> int:
    """What a face does for the objectives on an empty board."""
    value = 0
    for goal in range(setup.goal_count):
        aim = aims.goals[goal]
        value += lanes.largest(_gain(aim, lanes.full(0), setup.faces[face].tally.of[aim.symbol]))
    return value


@kernel
def best_cell(setup: Record, aims: Record, card: int, hidden: int) -> tuple[int, int]:
    """A card's highest value and the first cell that gives it. `hidden` is its back's worth."""
    face, best = setup.faces[card], lanes.full(NO_MOVE)
    for start in range(0, aims.count, WIDTH):
        block = aims.blocks[start // WIDTH]
        value = (whole(block.shows_back) & hidden) - whole(block.lost)
        for goal in range(setup.goal_count):
            new = face.tally.of[aims.goals[goal].symbol]
            value += lanes.load(block.gains[goal].by_count, new * WIDTH)
        fits = placement.fits(setup, whole(block.anchors), whole(block.touches), face.edges)
        ranked = value << _PLACE_BITS | (1 << _PLACE_BITS) - 1 - start - lanes.numbers(value)
        best = lanes.maximum(best, lanes.where(fits, ranked, NO_MOVE))
    top = lanes.largest(best)
    if top == NO_MOVE:
        return wide(NO_MOVE), wide(NOTHING)
    cell = aims.cells[~top & (1 << _PLACE_BITS) - 1]
    return (top >> _PLACE_BITS) + UNIT * face.points, wide(cell)
