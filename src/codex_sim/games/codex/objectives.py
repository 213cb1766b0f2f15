"""How often an objective is met on a board."""

from codex_sim.engine import lanes
from codex_sim.engine.jit import kernel
from codex_sim.engine.records import Array, Record
from codex_sim.games.codex.layout import CENTRE, COLOURED, MOST_LAID, SYMBOLS

_MOST_MATCHES = MOST_LAID + 1


@kernel
def objective_points(board: Record, objective: Record) -> int:
    if not objective.cells:
        return objective.points * _sets_shown(board, objective)
    matches = lanes.scratch(_MOST_MATCHES)
    count = _find_matches(board, objective, matches)
    return objective.points * (count if count < 2 else _most_disjoint(objective, matches, count))


@kernel
def _sets_shown(board: Record, objective: Record) -> int:
    times = lanes.HIGHEST
    for symbol in range(SYMBOLS):
        needed = objective.needs[symbol]
        enough_for = board.symbols[symbol] // max(needed, 1)
        times = min(times, enough_for if needed else lanes.HIGHEST)
    return times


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
def _most_disjoint(pattern: Record, matches: Array, count: int) -> int:
    """The most matches that share no card: exact for any shape, by Russian-doll search.

    `best[i]` is the answer for the matches from i on. It is `best[i + 1]` or one more, and the
    answers already known bound the search that decides which.
    """
    best, chosen = lanes.scratch(_MOST_MATCHES), lanes.scratch(_MOST_MATCHES)
    overlaps = lanes.whole(pattern.overlaps)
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
                    clashes |= lanes.bits(overlaps == matches[candidate] - matches[chosen[earlier]])
                chosen[depth] = candidate
                depth += clashes == 0
            candidate += 1
        best[first] = target if depth else target - 1
    return best[0]
