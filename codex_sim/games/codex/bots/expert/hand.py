"""Planning the hand: which cards can score now, which once the others are laid, and which not."""

from codex_sim.kit import NOTHING, Array, Lanes, Record, kernel, lanes, wide
from codex_sim.kit.lanes import WIDTH

from ...rules import placement, supply
from ...rules.layout import CORNER_LANE, DIGIT_BITS, GOLD, KINGDOMS, SIDE, back_of, front_of
from .workspace import OBJECTS

_KINGDOM_SPACE = KINGDOMS * WIDTH
_ONE_CORNER = 1 << DIGIT_BITS * CORNER_LANE
_PLENTY = 5  # of one kingdom: more rarely meets a further need


@kernel
def _put(field: Array, index: int, chosen: Lanes, value: int) -> None:
    lanes.store(field, index * WIDTH, lanes.where(chosen, value, lanes.load(field, index * WIDTH)))


@kernel
def note_card(notes: Record, slot: int, chosen: Lanes, face: Record, unseen: bool) -> None:
    """Put a card's front into the chosen lanes of a hand slot."""
    card, gains = notes.hand[slot], lanes.whole(face.gains)
    is_free = lanes.bits(lanes.whole(face.needs)) == 0
    objects = 0
    for kingdom in range(KINGDOMS):
        _put(card.needs, kingdom, chosen, face.needs[kingdom])
        _put(
            card.helps,
            kingdom,
            chosen,
            max(face.gains[kingdom] * is_free, wide(kingdom == face.kingdom)),
        )
    for index in range(OBJECTS):
        counted = face.counted_lane == KINGDOMS + index
        _put(card.per_object, index, chosen, face.per_visible * counted)
        objects += face.gains[KINGDOMS + index]
    _put(card.per_corner, 0, chosen, face.per_covered * (face.counted_lane == CORNER_LANE))
    _put(card.fixed, 0, chosen, face.fixed + face.each)
    _put(card.kingdom_bit, 0, chosen, 1 << face.kingdom)
    _put(card.objects, 0, chosen, objects)
    _put(card.for_sets, 0, chosen, lanes.total(gains * lanes.whole(notes.set_values)))
    _put(card.for_patterns, 0, chosen, notes.pattern_values[face.kingdom])
    _put(card.unseen, 0, chosen, unseen * (1 if is_free else -1))


@kernel
def kingdoms_held(notes: Record, played: int) -> Lanes:
    kingdoms = lanes.full(0)
    for slot in range(notes.held):
        kingdoms |= lanes.whole(notes.hand[slot].kingdom_bit) * (slot != played)
    return kingdoms


@kernel
def hand_outlook(notes: Record, played: int, corners: Lanes) -> tuple[Lanes, ...]:
    """The hand without slot `played`, where the best open position covers so many corners."""
    reach = lanes.scratch(_KINGDOM_SPACE)  # the symbols once the whole hand is laid
    helps = in_step = most_reach = lanes.full(0)
    for at in range(0, _KINGDOM_SPACE, WIDTH):
        visible, added = lanes.load(notes.symbols, at), lanes.full(0)
        for slot in range(notes.held):
            added += lanes.load(notes.hand[slot].helps, at) * (slot != played)
        lanes.store(reach, at, visible + added)
        helps += added
        in_step += added * lanes.minimum(visible, _PLENTY)
        most_reach = lanes.maximum(most_reach, visible + added)

    ready = best = runner_up = one_short = two_short = planned = stuck = lacking = lanes.full(0)
    costly = objects = for_sets = for_patterns = unseen = by_corner = lanes.full(0)
    for index in range(notes.held - (played != NOTHING)):
        card = notes.hand[index + (0 <= played <= index)]
        short = later = needed = lanes.full(0)
        for at in range(0, _KINGDOM_SPACE, WIDTH):
            needs = lanes.load(card.needs, at)
            needed += needs
            short += lanes.maximum(needs - lanes.load(notes.symbols, at), 0)
            later += lanes.maximum(needs - lanes.load(reach, at) + lanes.load(card.helps, at), 0)
        points = lanes.whole(card.fixed) + lanes.whole(card.per_corner) * corners
        for at in range(0, OBJECTS * WIDTH, WIDTH):
            points += lanes.load(card.per_object, at) * lanes.load(
                notes.symbols, _KINGDOM_SPACE + at
            )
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
        by_corner += lanes.where(later == 0, lanes.whole(card.per_corner), 0)
        objects += lanes.where(later == 0, lanes.whole(card.objects), 0)
        for_sets += lanes.where(later == 0, lanes.whole(card.for_sets), 0)
        for_patterns += lanes.whole(card.for_patterns)
        unseen += lanes.whole(card.unseen)
    points_ahead = ready, best, runner_up, one_short, two_short, planned, stuck, lacking, by_corner
    symbols_ahead = helps, in_step, most_reach, costly, objects, for_sets, for_patterns
    return points_ahead + symbols_ahead + (lanes.maximum(unseen, 0), lanes.minimum(unseen, 0))


@kernel
def market_outlook(
    setup: Record, state: Record, notes: Record, taken: Lanes, corners: Lanes
) -> tuple[Lanes, ...]:
    """The best that the market offers the player and the next rival, slot `taken` aside."""
    ready = one_short = gold_top = for_rival = for_sets = by_colour = lanes.full(0)
    rival = state.seats[(state.player + 1) % setup.players].board
    slots = supply.market_slots(setup)
    for slot in range(slots):
        if state.sources[slot] == NOTHING:
            continue
        face, short = setup.faces[front_of(state.sources[slot])], lanes.full(0)
        for kingdom in range(KINGDOMS):
            short += lanes.maximum(
                face.needs[kingdom] - lanes.load(notes.symbols, kingdom * WIDTH), 0
            )
        counted = lanes.load(notes.symbols, min(face.counted_lane, CORNER_LANE - 1) * WIDTH)
        points = face.fixed + face.per_visible * counted + max(face.per_covered, 0) * corners
        points = lanes.where(taken == slot, 0, points)
        ready = lanes.maximum(ready, lanes.where(short == 0, points, 0))
        one_short = lanes.maximum(one_short, lanes.where(short == 1, points, 0))
        worth = lanes.total(lanes.whole(face.gains) * lanes.whole(notes.set_values))
        for_sets = lanes.maximum(for_sets, lanes.where((short == 0) & (taken != slot), worth, 0))
        by_colour = lanes.maximum(by_colour, points * (notes.pattern_values[face.kingdom] > 0))
        if state.phase != SIDE:
            theirs = placement.points_at(rival, face, _ONE_CORNER) * placement.affords(rival, face)
            for_rival = lanes.maximum(for_rival, lanes.where(taken == slot, 0, theirs))
    top = state.sources[slots + GOLD]
    if top != NOTHING:
        visible = lanes.load(notes.symbols, setup.faces[back_of(top)].kingdom * WIDTH)
        gold_top = lanes.where(taken == slots + GOLD, 0, lanes.minimum(visible, _PLENTY))
    return ready, one_short, gold_top, for_rival, for_sets, by_colour
