"""Rules of thumb for a card at each open position: what it scores, gains, hides and advances."""

from codex_sim.kit import Lanes, Record, kernel, lanes

from ...rules import placement
from ...rules.layout import (
    CENTRE,
    COLOURED,
    CORNER_LANE,
    CORNERS,
    KINGDOMS,
    MOST_OPEN,
    STEPS,
    SYMBOLS,
    UNTOUCHED,
    front_of,
)
from ...rules.mechanics import points_in_block
from . import goals
from .workspace import POINT, SPOTS

_KINGDOM, _OBJECT, _COVER, _WANTED = 40, 25, 4, 70
_TIGHT = 40  # more, for hiding a symbol of which a held card has just enough
_TALLY = CORNER_LANE + 1
_OPENS, _JOINS, _BEGINS = 8, 14, 9


@kernel
def clear_maps(plan: Record, is_survey: bool) -> None:
    lanes.store(plan.wanted, 0, lanes.whole(plan.wanted) * 0)
    for block in range(0, plan.board.open_count, lanes.WIDTH):
        lanes.store(plan.cost, block, lanes.full(0))
        for kingdom in range(KINGDOMS):
            lanes.store(plan.appeal, kingdom * SPOTS + block, lanes.full(0))
        for kingdom in range(KINGDOMS * is_survey):
            lanes.store(plan.completes, kingdom * SPOTS + block, lanes.full(0))
        for corner in range(CORNERS * is_survey):
            lanes.store(plan.corner_worth, corner * SPOTS + block, lanes.full(0))


@kernel
def value_symbols(setup: Record, plan: Record) -> None:
    """Fill `plan.values`, and add what each position would hide to its cost."""
    board = plan.board
    symbols = lanes.whole(board.symbols)
    lane = lanes.numbers(symbols)
    values = lanes.where(lane < KINGDOMS, _KINGDOM, lanes.where(lane < SYMBOLS, _OBJECT, _COVER))
    values = values * (plan.stage > 1) + lanes.whole(plan.for_sets)
    tight, losses = symbols * 0, lanes.scratch(_TALLY)
    for slot in range(plan.held if plan.stage > 1 else 0):
        face = setup.faces[front_of(plan.hand[slot])]
        tight |= lanes.whole(face.needs) == lanes.maximum(symbols, 1)
        values += lanes.where(lanes.whole(face.needs) > symbols, _WANTED, 0)
        values += lanes.where(lane == face.counted_lane, face.per_visible * _WANTED, 0)
    lanes.store(plan.values, 0, values)
    lanes.store(losses, 0, values + tight * _TIGHT)
    for block in range(0, board.open_count, lanes.WIDTH):
        covered, cost = lanes.load(board.covered, block), lanes.load(plan.cost, block)
        for symbol in range(_TALLY):
            cost += placement.digit(covered, symbol) * losses[symbol]
        lanes.store(plan.cost, block, cost)


@kernel
def worth_of_gains(plan: Record, face: Record) -> int:
    wilds = lanes.count_bits(face.wild_corners) * _WANTED
    return lanes.total(lanes.whole(face.gains) * lanes.whole(plan.values)) + wilds


@kernel
def draw_of(plan: Record, kingdom: int, block: int) -> Lanes:
    """How each position of a block suits a card of this kingdom, its own symbols aside."""
    draw = lanes.load(plan.appeal, kingdom * SPOTS + block) - lanes.load(plan.cost, block)
    return lanes.where(placement.is_open(plan.board, block), draw, lanes.LOWEST // 64)


@kernel
def add_surroundings(setup: Record, plan: Record) -> None:
    """Before the shortlist: add the room that a card makes, and the patterns that it begins."""
    board = plan.board
    for block in range(0, board.open_count, lanes.WIDTH):
        cells = lanes.where(
            placement.is_open(board, block), lanes.load(board.open_cells, block), CENTRE
        )
        for corner in range(CORNERS):
            ground, at = lanes.gather(board.ground, cells + STEPS[corner]), corner * SPOTS + block
            room = lanes.where(
                ground == UNTOUCHED, _OPENS, lanes.where(ground <= MOST_OPEN, _JOINS, 0)
            )
            lanes.store(plan.corner_worth, at, lanes.load(plan.corner_worth, at) + room)
        for goal in range(plan.goal_count if plan.stage > 2 else 0):
            rule = setup.objectives[plan.goals[goal]].rule
            for role in range(rule.cells if goals.is_pattern(rule) else 0):
                is_clear = lanes.full(1)
                for other in range(rule.cells):
                    there = cells + (rule.steps[other] - rule.steps[role])
                    is_clear &= lanes.gather(board.ground, there) < COLOURED
                first = placement.digit(rule.accepts[0], role)
                kingdoms = (
                    first
                    if first == placement.digit(rule.accepts[rule.colourings - 1], role)
                    else 15
                )
                while kingdoms:
                    at = lanes.lowest_bit(kingdoms) * SPOTS + block
                    kingdoms &= kingdoms - 1
                    begun = lanes.where(is_clear, _BEGINS * rule.points, 0)
                    lanes.store(plan.appeal, at, lanes.load(plan.appeal, at) + begun)


@kernel
def promise_of(setup: Record, state: Record, plan: Record, number: int, block: int) -> Lanes:
    """Of laying a face at each position of a block, after `add_surroundings`."""
    face = setup.faces[number]
    promise = draw_of(plan, face.kingdom, block)
    promise += POINT * points_in_block(setup, state, plan.board, number, block)
    for corner in range(CORNERS):
        has_it = ~face.missing_corners >> corner & 1
        promise += lanes.load(plan.corner_worth, corner * SPOTS + block) * has_it
    return promise
