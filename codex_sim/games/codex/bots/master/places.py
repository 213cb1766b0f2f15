"""Planning patterns: every place where one may yet lie, and how near each is to complete."""

from codex_sim.kit import Array, Record, kernel, lanes, weigh, wide

from ...rules.layout import COLOURED, CORNERS, KINGDOMS, MOST_OPEN, STEPS, UNTOUCHED
from ...rules.mechanics import fills
from ...rules.objectives import most_disjoint
from ...rules.placement import digit
from . import facts
from .workspace import MOST_PLACES, SPOTS

# A gap is a cell that a place lacks: how soon it can be reached, and where a card for it is.
OPEN, AFTER_THE_OTHER, ONE_AWAY, REMOTE = range(4)
PLAYABLE, HELD, OFFERED, ABSENT = range(4)
_SOURCES = ABSENT + 1
# A place's standing among those that share a cell with it.
BEST, TIED, BEATEN, CONTESTED = range(facts.STANDINGS)

_COMPLETES, _ADVANCES = 75, 30  # hundredths of a point, for each of the pattern's
_MOST_RANKED = lanes.WIDTH
_GAP_SPACE = 2 * _MOST_RANKED
_PLACE_SPACE = MOST_PLACES + 1


@kernel
def is_open(ground: int) -> bool:
    return (ground > UNTOUCHED) & (ground <= MOST_OPEN)


@kernel
def add_places(board: Record, rule: Record, places: Record, cell: int, is_new: bool) -> None:
    """List the places that the card at this cell lies in, each place for only one of its cards."""
    kingdom = wide(board.ground[cell]) - COLOURED
    for colouring in range(rule.colourings):
        accepts = rule.accepts[colouring]
        for role in range(rule.cells):
            if digit(accepts, role) >> kingdom & 1:
                anchor, is_wanted = cell - rule.steps[role], True
                for other in range(rule.cells):
                    ground = board.ground[anchor + rule.steps[other]]
                    may_be_laid = (other == role) | ((other > role) & (not is_new))
                    is_wanted &= (ground < COLOURED) | (
                        may_be_laid & (fills(ground, digit(accepts, other)) != 0)
                    )
                places.anchors[places.count], places.accepts[places.count] = anchor, accepts
                places.count = min(places.count + is_wanted, MOST_PLACES)


@kernel
def _reach(board: Record, cell: int, other: int) -> int:
    if board.ground[cell] != UNTOUCHED:
        return OPEN
    reach = REMOTE
    for corner in range(CORNERS):
        beside = cell + STEPS[corner]
        way = AFTER_THE_OTHER if beside == other else ONE_AWAY
        reach = min(reach, way if is_open(board.ground[beside]) else REMOTE)
    return reach


@kernel
def _source(plan: Record, kingdoms: int, used: int) -> int:
    """`used` holds the kingdoms of which another gap takes a card."""
    held = kingdoms & (plan.kingdoms_held & ~used | plan.held_twice)
    if held:
        return PLAYABLE if held & plan.playable else HELD
    return OFFERED if kingdoms & plan.offered else ABSENT


@kernel
def _draw_to(plan: Record, cell: int, kingdoms: int, pull: int) -> None:
    """Mark a gap on the maps by which the next card finds its position."""
    ground = wide(plan.board.ground[cell])
    if ground != UNTOUCHED:
        plan.cost[ground - 1] += pull * 2 // 3
    while kingdoms:
        kingdom = lanes.lowest_bit(kingdoms)
        kingdoms &= kingdoms - 1
        plan.wanted[kingdom] = max(plan.wanted[kingdom], pull)
        if ground != UNTOUCHED:
            plan.appeal[kingdom * SPOTS + ground - 1] += pull * 5 // 3


@kernel
def _lead_towards(plan: Record, cell: int, pull: int) -> None:
    """A card beside a gap opens it with a corner, and closes it for good without one."""
    for corner in range(CORNERS):
        ground = wide(plan.board.ground[cell - STEPS[corner]])
        if is_open(ground):
            plan.corner_worth[corner * SPOTS + ground - 1] += pull
            plan.cost[ground - 1] += pull // 2 if plan.board.ground[cell] == UNTOUCHED else pull


@kernel
def _sharing(pattern: Record, anchors: Array, count: int, anchor: int) -> int:
    """A bit for each of the first few places that shares a cell with the one at `anchor`."""
    apart = lanes.load(anchors, 0) - anchor
    apart = lanes.maximum(apart, 0 - apart)
    shared = apart == 0
    for pair in range(pattern.rule.cells * (pattern.rule.cells - 1) // 2):
        shared |= apart == pattern.overlaps[pair]
    return lanes.bits(shared) & (1 << min(count, _MOST_RANKED)) - 1


@kernel
def note_pattern(bot: Record, pattern: Record, places: Record, is_survey: bool) -> int:
    """Tell of one pattern's places, mark their gaps, and return the points that it scores."""
    plan, rule, board = bot.plan, pattern.rule, bot.plan.board
    complete, anchors, ranks = (
        lanes.scratch(_PLACE_SPACE),
        lanes.scratch(_MOST_RANKED),
        lanes.scratch(_MOST_RANKED),
    )
    cells, kingdoms, gaps = (
        lanes.scratch(_GAP_SPACE),
        lanes.scratch(_GAP_SPACE),
        lanes.scratch(_GAP_SPACE),
    )
    done = count = 0
    for place in range(places.count):
        anchor, accepts, empty, is_alive = places.anchors[place], places.accepts[place], 0, True
        for role in range(rule.cells):
            ground = board.ground[anchor + rule.steps[role]]
            empty |= (ground < COLOURED) << role
            is_alive &= (ground < COLOURED) | (fills(ground, digit(accepts, role)) != 0)
        missing = lanes.count_bits(empty)
        if not is_alive:
            continue
        if not missing:
            complete[done] = anchor
            done += 1
        elif missing > 2:
            weigh(bot, facts.DISTANT, rule.points, plan.stage, missing - 3)
        elif count < _MOST_RANKED:
            first = lanes.lowest_bit(empty)
            second = lanes.lowest_bit(empty & empty - 1 if missing > 1 else empty)
            one, other = anchor + rule.steps[first], anchor + rule.steps[second]
            takes, other_takes = digit(accepts, first), digit(accepts, second)
            reach, other_reach = _reach(board, one, other), _reach(board, other, one)
            if other_reach * _SOURCES + _source(plan, other_takes, 0) < reach * _SOURCES + _source(
                plan, takes, 0
            ):
                one, other, takes, other_takes = other, one, other_takes, takes
                reach, other_reach = other_reach, reach
            gap = reach * _SOURCES + _source(plan, takes, 0)
            used = takes * (lanes.count_bits(takes) == 1)
            other_gap = other_reach * _SOURCES + _source(plan, other_takes, used)
            at = 2 * count
            cells[at], kingdoms[at], gaps[at] = one, takes, gap
            cells[at + 1], kingdoms[at + 1], gaps[at + 1] = other, other_takes, other_gap
            anchors[count], ranks[count] = anchor, gap + (missing - 1) * (facts.GAPS + other_gap)
            count += 1

    scored = done if done < 2 else most_disjoint(pattern, complete, done)
    for index in range(count):
        spent = lanes.count_bits(_sharing(pattern, complete, done, anchors[index])) if done else 0
        if spent > done - scored:
            continue
        rivals = _sharing(pattern, anchors, count, anchors[index]) & ~(1 << index)
        standing = TIED if rivals & lanes.bits(lanes.load(ranks, 0) == ranks[index]) else BEST
        if rivals & lanes.bits(lanes.load(ranks, 0) < ranks[index]):
            standing = BEATEN
        standing = CONTESTED if spent else standing
        at, staged = 2 * index, standing * facts.STAGES + plan.stage
        is_near = cells[at] == cells[at + 1]
        if is_near:
            weigh(bot, facts.NEAR, rule.points, staged, gaps[at])
        else:
            weigh(bot, facts.FAR, rule.points, standing, gaps[at], gaps[at + 1])
            reach = gaps[at] // _SOURCES + gaps[at + 1] // _SOURCES
            held = (gaps[at] % _SOURCES <= HELD) + (gaps[at + 1] % _SOURCES <= HELD)
            weigh(bot, facts.FAR_BY_STAGE, rule.points, staged, reach - 1, held)
        pull = rule.points * (_COMPLETES if is_near else _ADVANCES) * (plan.stage > 1 or is_near)
        pull = pull // (1 + min(standing, BEATEN))
        for which in range(at, at + 2 - is_near):
            _draw_to(plan, cells[which], kingdoms[which], pull)
            if is_survey:
                _lead_towards(plan, cells[which], pull)
        ground = wide(board.ground[cells[at]])
        for kingdom in range(KINGDOMS if is_survey and is_near and is_open(ground) else 0):
            plan.completes[kingdom * SPOTS + ground - 1] += rule.points * (
                kingdoms[at] >> kingdom & 1
            )
    return scored * rule.points


@kernel
def note_shape(bot: Record, pattern: Record) -> None:
    rule, plan, touching, named, choices = pattern.rule, bot.plan, 0, 0, 0
    for role in range(rule.cells):
        accepted = digit(rule.accepts[0], role)
        named |= accepted * (lanes.count_bits(accepted) == 1)
        choices += lanes.count_bits(accepted) > 1
        for other in range(role):
            apart = abs(rule.steps[role] - rule.steps[other])
            touching += (apart == abs(STEPS[0])) | (apart == abs(STEPS[1]))
    weigh(bot, facts.SHAPE, rule.points, plan.stage, lanes.count_bits(named), touching)
    freedom = min(choices, 2) + (rule.colourings == KINGDOMS)
    weigh(bot, facts.SHAPE_SIZE, rule.points, plan.stage, rule.cells - 2, freedom)
