"""Planning patterns: where one is a card or two short, and what a placing does to that."""

from codex_sim.kit import Array, Lanes, Record, kernel, lanes, wide

from ...rules.layout import CENTRE, COLOURED, CORNERS, MOST_LAID, STEPS, UNTOUCHED
from .. import patterns
from .network import row
from .workspace import MOST_PROSPECTS

_FURTHEST = 2  # missing cards


@kernel
def find_prospects(setup: Record, board: Record, notes: Record) -> None:
    notes.prospect_count = notes.pattern_points = 0
    completed = lanes.scratch(MOST_LAID)
    for goal in range(notes.goal_count):
        pattern = setup.objectives[notes.goals[goal]]
        if not pattern.cells:
            continue
        first, done = notes.prospect_count, 0
        for block in range(0, board.laid_count, lanes.WIDTH):
            is_laid = lanes.numbers(lanes.full(0)) < board.laid_count - block
            cells = lanes.where(is_laid, lanes.load(board.laid_cells, block), CENTRE)
            grounds = lanes.narrow(lanes.gather(board.ground, cells))
            for index in range(pattern.cells):
                role = pattern.roles[index]
                missing = patterns.missing_cards(board, pattern, role, cells)
                found = lanes.bits((grounds == COLOURED + role.kingdom) & (missing <= _FURTHEST))
                while found:
                    cell = board.laid_cells[block + lanes.lowest_bit(found)]
                    found &= found - 1
                    done = _note(board, pattern, index, cell, notes, completed, done)
        notes.pattern_points += done * pattern.points
        _settle(pattern, notes, first, completed, done)


@kernel
def _shares_a_card(pattern: Record, anchor: int, other: int) -> bool:
    """Unused `overlaps` are 0, so a place also shares cards with itself."""
    return lanes.bits(lanes.whole(pattern.overlaps) == abs(anchor - other)) != 0


@kernel
def _is_taken(pattern: Record, anchor: int, completed: Array, done: int) -> bool:
    taken = False
    for index in range(done):
        taken |= _shares_a_card(pattern, anchor, completed[index])
    return taken


@kernel
def _note(
    board: Record,
    pattern: Record,
    index: int,
    cell: int,
    notes: Record,
    completed: Array,
    done: int,
) -> int:
    """List the place in which `cell` has this role, unless an earlier role has listed it."""
    role = pattern.roles[index]
    prospect = notes.prospects[notes.prospect_count]
    missing = 0
    for other in range(pattern.cells - 1):
        there = cell + role.offsets[other]
        ground = wide(board.ground[there])
        if ground < COLOURED:
            prospect.cells[missing] = prospect.cells[1] = there
            prospect.kingdoms[missing] = prospect.kingdoms[1] = role.grounds[other] - COLOURED
            prospect.is_open[missing] = prospect.is_open[1] = ground != UNTOUCHED
            missing += 1
        elif other < index:
            return done
    anchor = cell + (role.offsets[0] if index else 0)
    if missing:
        prospect.points, prospect.anchor, prospect.missing = pattern.points, anchor, missing
        notes.prospect_count += notes.prospect_count < MOST_PROSPECTS - 1
        return done
    completed[done] = anchor
    return done + (not _is_taken(pattern, anchor, completed, done))


@kernel
def _settle(pattern: Record, notes: Record, first: int, completed: Array, done: int) -> None:
    """Void one pattern's prospects whose cards have scored already, and list each one's rivals."""
    for index in range(first, notes.prospect_count):
        prospect = notes.prospects[index]
        prospect.points *= not _is_taken(pattern, prospect.anchor, completed, done)
        prospect.rivals = 0
        if prospect.missing == 1:
            for other in range(first, notes.prospect_count):
                shared = _shares_a_card(pattern, prospect.anchor, notes.prospects[other].anchor)
                prospect.rivals |= wide(shared) << other


@kernel
def find_openings(setup: Record, board: Record, cells: Lanes, notes: Record) -> None:
    notes.opening_count = 0
    for goal in range(notes.goal_count):
        pattern = setup.objectives[notes.goals[goal]]
        for index in range(pattern.cells):
            role, opening = pattern.roles[index], notes.openings[notes.opening_count]
            missing = patterns.missing_cards(board, pattern, role, cells)
            begins = missing == min(pattern.cells - 1, _FURTHEST)
            lanes.store(opening.points, 0, lanes.where(begins, pattern.points, 0))
            opening.kingdom, opening.corners = role.kingdom, role.corners
            notes.opening_count += 1


@kernel
def points_begun(notes: Record, face: Record) -> Lanes:
    begun = lanes.narrow(0)
    for index in range(notes.opening_count):
        opening = notes.openings[index]
        fits = (opening.kingdom == face.kingdom) & (opening.corners & face.missing_corners == 0)
        begun += row(opening.points, 0) * fits
    return begun


@kernel
def _corners_on(cell: int, cells: Lanes) -> Lanes:
    """The bit of the corner, if any, that a card at each of `cells` would point at `cell`."""
    corners = lanes.narrow(0)
    for corner in range(CORNERS):
        corners = lanes.where(cells == cell - STEPS[corner], 1 << corner, corners)
    return corners


@kernel
def pattern_outlook(notes: Record, face: Record, cells: Lanes, in_hand: Lanes) -> tuple[Lanes, ...]:
    """After laying `face` at `cells` (NOTHING to lay none), with these kingdoms left in hand.

    First come the points completed. The rest are the prospects' points, by how near they are.
    """
    completed, spent = lanes.narrow(0), lanes.full(0)
    cells = lanes.narrow(cells - CENTRE)  # NOTHING wraps round to a cell that is out of reach
    for index in range(notes.prospect_count):
        prospect = notes.prospects[index]
        fits = (prospect.missing == 1) & (prospect.kingdoms[0] == face.kingdom)
        completes = (cells == prospect.cells[0] - CENTRE) & lanes.narrow(spent >> index & 1 == 0)
        completes &= fits & (prospect.points > 0)
        completed += lanes.where(completes, prospect.points, 0)
        spent = lanes.where(completes, spent | prospect.rivals, spent)

    ready = best_ready = held = offered = awaited = two_held = one_held = distant = lanes.narrow(0)
    for index in range(notes.prospect_count):
        prospect = notes.prospects[index]
        first, second = prospect.cells[0] - CENTRE, prospect.cells[1] - CENTRE
        first_bit, second_bit = 1 << prospect.kingdoms[0], 1 << prospect.kingdoms[1]
        at_first, at_second = cells == first, cells == second
        near_first, near_second = _corners_on(first, cells), _corners_on(second, cells)
        spoiled = lanes.narrow(spent >> index & 1) | (
            (near_first | near_second) & face.missing_corners != 0
        )
        spoiled |= at_first & (prospect.kingdoms[0] != face.kingdom)
        spoiled |= at_second & (prospect.kingdoms[1] != face.kingdom)
        points = lanes.where(spoiled, 0, prospect.points)

        near = lanes.where(at_first | at_second | (prospect.missing == 1), points, 0)
        wanted = lanes.where(at_first, second_bit, first_bit)
        reachable = lanes.where(at_first, near_second, near_first) != 0
        reachable |= lanes.where(at_first, prospect.is_open[1], prospect.is_open[0]) != 0
        holds = wanted & in_hand != 0
        now = lanes.where(holds & reachable, near, 0)
        ready, best_ready = ready + now, lanes.maximum(best_ready, now)
        held += lanes.where(holds, near - now, 0)
        offered += lanes.where(wanted & notes.on_offer != 0, lanes.where(holds, 0, near), 0)
        awaited += lanes.where(holds, 0, near)

        far, has_first, has_second = (
            points - near,
            in_hand & first_bit != 0,
            in_hand & second_bit != 0,
        )
        two_held += lanes.where(has_first & has_second, far, 0)
        one_held += lanes.where(has_first | has_second, far, 0)
        distant += far
    return completed, ready, best_ready, held, offered, awaited, two_held, one_held, distant
