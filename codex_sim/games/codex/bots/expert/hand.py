"""Planning the hand: which cards can score now, which once the others are laid, and which not."""

from codex_sim.kit import NOTHING, Array, Lanes, Record, kernel, lanes, wide
from codex_sim.kit.lanes import WIDTH

from ...rules import placement, supply
from ...rules.layout import CORNER_LANE, DIGIT_BITS, GOLD, KINGDOMS, SIDE, back_of, front_of
from .network import LARGEST_INPUT, capped, row
from .workspace import OBJECTS

EVERY_LANE = -1

_KINGDOM_SPACE = KINGDOMS * WIDTH
_ONE_CORNER = 1 << DIGIT_BITS * CORNER_LANE
_PLENTY = 5  # of one kingdom: more rarely meets a further need


@kernel
def _put(field: Array, index: int, lane: int, value: int) -> None:
    if lane == EVERY_LANE:
        lanes.store(field, index * WIDTH, lanes.narrow(value))
    else:
        field[index * WIDTH + lane] = value


@kernel
def _for_sets(notes: Record, face: Record) -> int:
    return min(lanes.total(lanes.whole(face.gains) * lanes.whole(notes.set_values)), LARGEST_INPUT)


@kernel
def note_card(notes: Record, slot: int, lane: int, face: Record, unseen: bool) -> None:
    """Put a card's front into one lane of a hand slot, or EVERY_LANE."""
    card = notes.hand[slot]
    is_free = lanes.bits(lanes.whole(face.needs)) == 0
    objects = 0
    for kingdom in range(KINGDOMS):
        _put(card.needs, kingdom, lane, face.needs[kingdom])
        _put(
            card.helps,
            kingdom,
            lane,
            max(face.gains[kingdom] * is_free, wide(kingdom == face.kingdom)),
        )
    for index in range(OBJECTS):
        counted = face.counted_lane == KINGDOMS + index
        _put(card.per_object, index, lane, face.per_visible * counted)
        objects += face.gains[KINGDOMS + index]
    _put(card.per_corner, 0, lane, face.per_covered * (face.counted_lane == CORNER_LANE))
    _put(card.fixed, 0, lane, face.fixed + face.each)
    _put(card.kingdom_bit, 0, lane, 1 << face.kingdom)
    _put(card.objects, 0, lane, objects)
    _put(card.for_sets, 0, lane, _for_sets(notes, face))
    _put(card.for_patterns, 0, lane, notes.pattern_values[face.kingdom])
    _put(card.unseen, 0, lane, unseen * (1 if is_free else -1))


@kernel
def kingdoms_held(notes: Record, played: int) -> Lanes:
    kingdoms = lanes.narrow(0)
    for slot in range(notes.held):
        kingdoms |= row(notes.hand[slot].kingdom_bit, 0) * (slot != played)
    return kingdoms


@kernel
def hand_outlook(notes: Record, played: int, corners: Lanes) -> tuple[Lanes, ...]:
    """The hand without slot `played`, where the best open position covers so many corners."""
    reach = lanes.scratch(_KINGDOM_SPACE)  # the symbols once the whole hand is laid
    helps = in_step = most_reach = lanes.narrow(0)
    for kingdom in range(KINGDOMS):
        visible, added = row(notes.symbols, kingdom), lanes.narrow(0)
        for slot in range(notes.held):
            added += row(notes.hand[slot].helps, kingdom) * (slot != played)
        lanes.store(reach, kingdom * WIDTH, visible + added)
        helps += added
        in_step += added * lanes.minimum(visible, _PLENTY)
        most_reach = lanes.maximum(most_reach, visible + added)

    ready = best = runner_up = one_short = two_short = planned = stuck = lacking = lanes.narrow(0)
    costly = objects = for_sets = for_patterns = unseen = by_corner = lanes.narrow(0)
    for index in range(notes.held - (played != NOTHING)):
        card = notes.hand[index + (0 <= played <= index)]
        short = later = needed = lanes.narrow(0)
        for kingdom in range(KINGDOMS):
            needs = row(card.needs, kingdom)
            needed += needs
            short += lanes.maximum(needs - row(notes.symbols, kingdom), 0)
            later += lanes.maximum(needs - row(reach, kingdom) + row(card.helps, kingdom), 0)
        points = row(card.fixed, 0) + row(card.per_corner, 0) * corners
        for kind in range(OBJECTS):
            points += row(card.per_object, kind) * capped(row(notes.symbols, KINGDOMS + kind))
        points = capped(points)
        now = lanes.where(short == 0, points, 0)
        ready += now
        best, runner_up = (
            lanes.maximum(best, now),
            lanes.maximum(runner_up, lanes.minimum(best, now)),
        )
        one_short += lanes.where(short == 1, points, 0)
        two_short += lanes.where(short == 2, points, 0)
        planned += lanes.where(later == 0, points - now, 0)
        stuck += lanes.where(later > 0, points, 0)
        lacking += later
        costly += lanes.minimum(needed, 1)
        by_corner += lanes.where(later == 0, row(card.per_corner, 0), 0)
        objects += lanes.where(later == 0, row(card.objects, 0), 0)
        for_sets += lanes.where(later == 0, row(card.for_sets, 0), 0)
        for_patterns += row(card.for_patterns, 0)
        unseen += row(card.unseen, 0)
    points_ahead = ready, best, runner_up, one_short, two_short, planned, stuck, lacking, by_corner
    symbols_ahead = helps, in_step, most_reach, costly, objects, for_sets, for_patterns
    return points_ahead + symbols_ahead + (lanes.maximum(unseen, 0), lanes.minimum(unseen, 0))


@kernel
def market_outlook(
    setup: Record, state: Record, notes: Record, taken: Lanes, corners: Lanes
) -> tuple[Lanes, ...]:
    """The best that the market offers the player and the next rival, slot `taken` aside."""
    ready = one_short = gold_top = for_rival = for_sets = by_colour = lanes.narrow(0)
    rival = state.seats[(state.player + 1) % setup.players].board
    slots = supply.market_slots(setup)
    for slot in range(slots):
        if state.sources[slot] == NOTHING:
            continue
        face, short = setup.faces[front_of(state.sources[slot])], lanes.narrow(0)
        for kingdom in range(KINGDOMS):
            short += lanes.maximum(face.needs[kingdom] - row(notes.symbols, kingdom), 0)
        counted = capped(row(notes.symbols, min(face.counted_lane, CORNER_LANE - 1)))
        points = face.fixed + face.per_visible * counted + max(face.per_covered, 0) * corners
        points = lanes.where(taken == slot, 0, points)
        ready = lanes.maximum(ready, lanes.where(short == 0, points, 0))
        one_short = lanes.maximum(one_short, lanes.where(short == 1, points, 0))
        worth = _for_sets(notes, face)
        for_sets = lanes.maximum(for_sets, lanes.where((short == 0) & (taken != slot), worth, 0))
        by_colour = lanes.maximum(by_colour, points * (notes.pattern_values[face.kingdom] > 0))
        if state.phase != SIDE:
            theirs = placement.points_at(rival, face, _ONE_CORNER) * placement.affords(rival, face)
            for_rival = lanes.maximum(
                for_rival, lanes.where(taken == slot, 0, min(theirs, LARGEST_INPUT))
            )
    top = state.sources[slots + GOLD]
    if top != NOTHING:
        visible = row(notes.symbols, setup.faces[back_of(top)].kingdom)
        gold_top = lanes.where(taken == slots + GOLD, 0, lanes.minimum(visible, _PLENTY))
    return ready, one_short, gold_top, for_rival, for_sets, by_colour
