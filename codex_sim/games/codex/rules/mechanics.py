"""The ways of scoring that the printed game lacks. Every bot gets their points from here.

A new one needs a word in `cards`, a number in `layout`, a line in `setup`, and a branch below.
"""

from codex_sim.kit import NOTHING, Lanes, Record, kernel, lanes, wide

from . import placement
from .layout import (
    COLOURED,
    CORNERS,
    LOOSE_PATTERN,
    MAJORITY,
    PATTERN,
    PER_ADJACENT,
    PER_CARD_LAID,
    STEPS,
)
from .objectives import MOST_MATCHES, most_disjoint, objective_points
from .own_scoring import ask_function


@kernel
def mechanic_points(setup: Record, state: Record, board: Record, number: int, cell: int) -> int:
    """What the mechanic of face `number` scores at an open cell of the deciding player's board."""
    face, count = setup.faces[number], 0
    if face.mechanic == PER_ADJACENT:
        for corner in range(CORNERS):
            count += board.ground[cell + STEPS[corner]] == COLOURED + face.subject
    elif face.mechanic == PER_CARD_LAID:
        count += face.kingdom == face.subject
        for index in range(board.laid_count):
            count += board.ground[board.laid_cells[index]] == COLOURED + face.subject
    else:
        count = ask_function(setup, state, state.player, board, face.subject, number, cell)
    return face.each * count


@kernel
def goal_points(setup: Record, state: Record, seat: int, board: Record, objective: Record) -> int:
    """What an objective would score now, were this the seat's board."""
    rule = objective.rule
    if rule.kind <= PATTERN:
        return objective_points(board, objective)
    if rule.kind == LOOSE_PATTERN:
        return rule.points * _loose_matches(board, objective)
    return counted_points(setup, state, seat, board, rule)


@kernel
def counted_points(setup: Record, state: Record, seat: int, board: Record, rule: Record) -> int:
    """`goal_points` for the kinds that are neither a set nor a pattern."""
    if rule.kind == MAJORITY:
        shown = board.symbols[rule.subject]
        return rule.points * (shown >= max(most_of_rivals(setup, state, seat, rule.subject), 1))
    return rule.points * ask_function(setup, state, seat, board, rule.subject, NOTHING, NOTHING)


@kernel
def points_for(setup: Record, state: Record, board: Record, number: int, cell: int) -> int:
    """All that face `number` scores at an open cell."""
    face = setup.faces[number]
    points = placement.points_at(board, face, placement.covered_at(board, cell))
    return points + mechanic_points(setup, state, board, number, cell) if face.mechanic else points


@kernel
def points_in_block(setup: Record, state: Record, board: Record, number: int, block: int) -> Lanes:
    """`points_for` at each open position of a block."""
    face = setup.faces[number]
    points = placement.points_at(board, face, lanes.load(board.covered, block))
    if face.mechanic:
        for lane in range(min(board.open_count - block, lanes.WIDTH)):
            more = mechanic_points(setup, state, board, number, board.open_cells[block + lane])
            points += lanes.where(lanes.numbers(points) == lane, more, 0)
    return points


@kernel
def most_of_rivals(setup: Record, state: Record, seat: int, symbol: int) -> int:
    most = 0
    for rival in range(setup.players):
        most = max(most, state.seats[rival].board.symbols[symbol] * (rival != seat))
    return most


@kernel
def fills(ground: int, accepted: int) -> int:
    """Whether a cell holds a card of one of these kingdoms."""
    return (ground >= COLOURED) & accepted >> (wide(ground) - COLOURED) % 16


@kernel
def _loose_matches(board: Record, pattern: Record) -> int:
    rule, matches, count = pattern.rule, lanes.scratch(MOST_MATCHES), 0
    for index in range(1, board.laid_count):
        anchor, matched = board.laid_cells[index], 0
        for colouring in range(rule.colourings):
            fits = 1
            for cell in range(rule.cells):
                accepted = placement.digit(rule.accepts[colouring], cell)
                fits &= fills(board.ground[anchor + rule.steps[cell]], accepted)
            matched |= fits
        matches[count] = anchor
        count += matched
    return most_disjoint(pattern, matches, count)
