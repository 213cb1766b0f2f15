"""How often an objective is met on a board."""

from codex_sim.kit import Array, Lanes, Record, kernel, lanes

from .layout import CENTRE, COLOURED, MOST_LAID

MOST_MATCHES = MOST_LAID + 1
_FEW_MATCHES = 8  # that any order of search settles at once


@kernel
def objective_points(board: Record, objective: Record) -> int:
    """For a set or a pattern of named kingdoms. `mechanics.goal_points` scores any objective."""
    if not objective.cells:
        return objective.points * _sets_shown(board, objective)
    matches = lanes.scratch(MOST_MATCHES)
    count = _find_matches(board, objective, matches)
    return objective.points * (count if count < 2 else most_disjoint(objective, matches, count))


@kernel
def _sets_shown(board: Record, objective: Record) -> int:
    needs, symbols = lanes.whole(objective.needs), lanes.whole(board.symbols)
    enough_for = lanes.scaled(symbols, 1, lanes.maximum(needs, 1), lanes.HIGHEST)
    return lanes.smallest(lanes.where(needs, enough_for, lanes.HIGHEST))


@kernel
def _find_matches(board: Record, pattern: Record, matches: Array) -> int:
    """List, in rising order, the first cell of each place where the pattern lies."""
    count, role = 0, pattern.roles[0]
    for block in range(0, board.laid_count, lanes.WIDTH):
        anchors = lanes.load(board.laid_cells, block)
        matched = lanes.numbers(anchors) < board.laid_count - block
        anchors = lanes.where(matched, anchors, CENTRE)
        matched &= lanes.gather(board.ground, anchors) == COLOURED + role.kingdom
        for other in range(pattern.cells - 1):
            ground = lanes.gather(board.ground, anchors + role.offsets[other])
            matched &= ground == role.grounds[other]
        found = lanes.bits(matched)
        while found:
            anchor, at = board.laid_cells[block + lanes.lowest_bit(found)], count
            while at > 0 and matches[at - 1] > anchor:
                matches[at] = matches[at - 1]
                at -= 1
            matches[at] = anchor
            count += 1
            found &= found - 1
    return count


@kernel
def _clash(overlaps: Lanes, one: int, other: int) -> int:
    """Not zero if the matches at these two cells share a card."""
    return lanes.bits(overlaps == abs(one - other))


@kernel
def _order_by_clashes(overlaps: Lanes, matches: Array, count: int) -> None:
    """Put the matches in breadth-first order, so that those which share cards lie together.

    In the order of their cells, separate groups interleave, and the search tries every packing
    of one with every packing of the next: minutes on a board of one colour.
    """
    placed = 0
    for index in range(count):
        placed = max(placed, index + 1)
        for other in range(placed, count):
            if _clash(overlaps, matches[index], matches[other]):
                for at in range(other, placed, -1):
                    matches[at], matches[at - 1] = matches[at - 1], matches[at]
                placed += 1


@kernel
def most_disjoint(pattern: Record, matches: Array, count: int) -> int:
    """The most matches that share no card: exact for any shape, by Russian-doll search.

    `best[i]` is the answer for the matches from i on. It is `best[i + 1]` or one more, and the
    answers already known bound the search that decides which.
    """
    best, chosen = lanes.scratch(MOST_MATCHES), lanes.scratch(MOST_MATCHES)
    overlaps = lanes.whole(pattern.overlaps)
    if count > _FEW_MATCHES:
        _order_by_clashes(overlaps, matches, count)
    best[count] = 0
    for first in range(count - 1, -1, -1):
        target = best[first + 1] + 1
        chosen[0], depth, candidate = first, 1, first + 1
        while 0 < depth < target:
            if depth + best[candidate] < target:
                depth -= 1
                candidate = chosen[depth]
            else:
                clashes = 0
                for earlier in range(depth):
                    clashes |= _clash(overlaps, matches[candidate], matches[chosen[earlier]])
                chosen[depth] = candidate
                depth += clashes == 0
            candidate += 1
        best[first] = target if depth else target - 1
    return best[0]
