"""What the expert makes of its symbols, its room to build, its goals and the race."""

from codex_sim.kit import NOTHING, Lanes, Record, kernel, lanes, wide
from codex_sim.kit.lanes import WIDTH

from ...rules import placement, supply
from ...rules.layout import (
    COLOURED,
    CORNER_LANE,
    CORNERS,
    DECKS,
    DIGIT_BITS,
    GOLD,
    KEEP,
    KINGDOMS,
    SIDE,
    STEPS,
    SYMBOLS,
    UNTOUCHED,
    back_of,
)
from ...rules.objectives import objective_points
from ...rules.turn import NOT_ENDING
from .network import capped, row

UNKNOWN_TURNS = 4  # stands for any more turns than that, or an end that nobody has triggered
FAR = 20  # points from the end score, beyond which the distance no longer matters

_LARGEST_LEAD = 30
_PLENTY = 6
_SET_VALUE_BITS = 4  # `points_a_symbol` is in hundredths, and inputs must be small
_SYMBOL_DIGITS = (1 << DIGIT_BITS * CORNER_LANE) - 1
_EVERY_CORNER = (1 << CORNERS) - 1
_DIVISION_BITS = 16


@kernel
def note_goals(setup: Record, notes: Record) -> None:
    sets = patterns = lanes.whole(notes.set_values) * 0
    for goal in range(notes.goal_count):
        objective = setup.objectives[notes.goals[goal]]
        sets += lanes.whole(objective.points_a_symbol)
        patterns += lanes.whole(objective.cells_of) * objective.points
    lanes.store(notes.set_values, 0, sets >> _SET_VALUE_BITS)
    lanes.store(notes.pattern_values, 0, patterns)


@kernel
def note_race(setup: Record, state: Record, notes: Record) -> None:
    """What shows of the rivals, and how many turns the player has after this one."""
    notes.rival_total = notes.rival_score = notes.rival_threat = notes.on_offer = 0
    for seat in range(setup.players if state.phase != SIDE else 0):
        if seat == state.player:
            continue
        rival, total, threat = state.seats[seat], wide(state.scores[seat]), 0
        for goal in range(setup.commons):
            total += objective_points(rival.board, setup.objectives[rival.goals[goal]])
        for slot in range(rival.held):
            visible = rival.board.symbols[setup.faces[back_of(rival.hand[slot])].kingdom]
            threat += min(visible, _PLENTY) * (supply.deck_of(setup, rival.hand[slot]) == GOLD)
        notes.rival_total = max(notes.rival_total, total)
        notes.rival_score = max(notes.rival_score, state.scores[seat])
        notes.rival_threat = max(notes.rival_threat, threat)
    for source in range(supply.market_slots(setup) + DECKS):
        if state.sources[source] != NOTHING:
            notes.on_offer |= 1 << setup.faces[back_of(state.sources[source])].kingdom

    last_round = wide(setup.max_rounds)
    if state.last_round != NOT_ENDING:
        last_round = min(last_round, state.last_round)
    elif leader_needs(setup, state, notes) <= 0 or supply.decks_empty(setup, state):
        last_round = min(last_round, state.rounds + 1 + setup.extra_rounds)
    notes.turns_left = min(last_round - state.rounds - 1, UNKNOWN_TURNS)


@kernel
def leader_needs(setup: Record, state: Record, notes: Record) -> int:
    return setup.end_score - max(notes.rival_score, state.scores[state.player])


@kernel
def race_outlook(
    setup: Record, state: Record, notes: Record, score: Lanes, total: Lanes
) -> tuple[Lanes, ...]:
    """With this many card points, and this total if the game ended now."""
    lead = lanes.minimum(lanes.maximum(total - notes.rival_total, -_LARGEST_LEAD), _LARGEST_LEAD)
    lead, needs = lanes.narrow(lead), lanes.narrow(lanes.maximum(setup.end_score - score, 0))
    needs = lanes.minimum(needs, FAR)
    rival_needs = min(max(setup.end_score - notes.rival_score, 0), FAR)
    turns = lanes.where(needs == 0, min(notes.turns_left, setup.extra_rounds), notes.turns_left)
    still_to_move = (state.first - 1 - state.player) % setup.players * (state.phase > KEEP)
    cards_left = supply.cards_left(setup, state, GOLD) // setup.players
    return (
        lead,
        needs,
        lanes.minimum(needs, rival_needs),
        turns,
        lanes.where(turns == 0, lead, 0),
        lanes.narrow(rival_needs),
        lanes.narrow(notes.rival_threat),
        lanes.narrow(still_to_move),
        lanes.narrow(setup.players),
        lanes.narrow(min(cards_left, UNKNOWN_TURNS)),
    )


@kernel
def _ordered(one: Lanes, other: Lanes) -> tuple[Lanes, Lanes]:
    return lanes.maximum(one, other), lanes.minimum(one, other)


@kernel
def symbol_outlook(notes: Record) -> tuple[Lanes, ...]:
    """The kingdoms' counts from most to fewest, so that their names cannot matter."""
    first, second = _ordered(row(notes.symbols, 0), row(notes.symbols, 1))
    third, fourth = _ordered(row(notes.symbols, 2), row(notes.symbols, 3))
    (first, third), (second, fourth) = _ordered(first, third), _ordered(second, fourth)
    second, third = _ordered(second, third)
    objects = most_of_one = present = usable = lanes.narrow(0)
    for symbol in range(KINGDOMS, SYMBOLS):
        objects += row(notes.symbols, symbol)
        most_of_one = lanes.maximum(most_of_one, row(notes.symbols, symbol))
    for kingdom in range(KINGDOMS):
        present += lanes.minimum(row(notes.symbols, kingdom), 1)
        usable += row(notes.symbols, kingdom) >= _PLENTY // 2
    return (
        lanes.minimum(first, _PLENTY),
        lanes.minimum(second, _PLENTY),
        lanes.minimum(third, _PLENTY),
        lanes.minimum(fourth, _PLENTY),
        present,
        usable,
        objects,
        most_of_one,
    )


@kernel
def goal_outlook(setup: Record, notes: Record) -> tuple[Lanes, tuple[Lanes, ...]]:
    """What the sets of symbols score, and as inputs: that, how near the next are, the goals."""
    scored = in_step = lanes.full(0)
    kingdoms_near = objects_near = two_short = lanes.narrow(0)
    kingdom_rate = object_rate = plain_patterns = mixed_patterns = 0
    for goal in range(notes.goal_count):
        objective = setup.objectives[notes.goals[goal]]
        if objective.cells:
            is_plain = lanes.count_bits(lanes.bits(lanes.whole(objective.cells_of))) == 1
            plain_patterns += objective.points * is_plain
            mixed_patterns += objective.points * (not is_plain)
            continue
        wanted = lanes.bits(lanes.whole(objective.needs))
        sets, short, rest = lanes.full(lanes.HIGHEST), lanes.narrow(0), wanted
        while rest:
            symbol = lanes.lowest_bit(rest)
            rest &= rest - 1
            reciprocal = (1 << _DIVISION_BITS) // objective.needs[symbol] + 1
            sets = lanes.minimum(sets, lanes.widen(row(notes.symbols, symbol)) * reciprocal)
        times = lanes.narrow(sets >> _DIVISION_BITS)
        rest = wanted
        while rest:
            symbol = lanes.lowest_bit(rest)
            rest &= rest - 1
            short += lanes.maximum(
                (times + 1) * objective.needs[symbol] - row(notes.symbols, symbol), 0
            )
        of_objects = wanted >> KINGDOMS != 0
        scored += lanes.widen(times) * objective.points
        objects_near += lanes.where(short == 1, objective.points * of_objects, 0)
        kingdoms_near += lanes.where(short == 1, objective.points * (not of_objects), 0)
        two_short += lanes.where(short == 2, objective.points, 0)
        rate = lanes.total(lanes.whole(objective.points_a_symbol)) >> _SET_VALUE_BITS
        object_rate += rate * of_objects
        kingdom_rate += rate * (not of_objects)
    for kingdom in range(KINGDOMS):
        liking = notes.pattern_values[kingdom] + notes.set_values[kingdom]
        in_step += lanes.widen(lanes.minimum(row(notes.symbols, kingdom), _PLENTY)) * liking
    rates = lanes.narrow(kingdom_rate), lanes.narrow(object_rate)
    patterns = lanes.narrow(plain_patterns), lanes.narrow(mixed_patterns)
    near = capped(scored), kingdoms_near, objects_near, two_short, capped(in_step >> 2)
    return scored, near + rates + patterns


@kernel
def count_room(board: Record) -> tuple[int, int]:
    """How many open positions hide no symbol, and how many cover several corners."""
    free = several = 0
    for block in range(0, board.open_count, WIDTH):
        covered, is_open = lanes.load(board.covered, block), placement.is_open(board, block)
        free += lanes.count_bits(lanes.bits(is_open & (covered & _SYMBOL_DIGITS == 0)))
        several += lanes.count_bits(
            lanes.bits(is_open & (placement.digit(covered, CORNER_LANE) > 1))
        )
    return free, several


@kernel
def surroundings(board: Record, cells: Lanes) -> tuple[Lanes, Lanes]:
    """The corners, as bits, at which each cell has an untouched neighbour, and an open one."""
    fresh = beside_open = lanes.narrow(0)
    for corner in range(CORNERS):
        ground = lanes.narrow(lanes.gather(board.ground, cells + STEPS[corner]))
        fresh |= lanes.where(ground == UNTOUCHED, 1 << corner, 0)
        beside_open |= lanes.where(ground < COLOURED, 1 << corner, 0)
    return fresh, beside_open ^ fresh


@kernel
def _count(corners: Lanes) -> Lanes:
    return (corners & 1) + (corners >> 1 & 1) + (corners >> 2 & 1) + (corners >> 3)


@kernel
def room_change(
    face: Record, covered: Lanes, fresh: Lanes, beside_open: Lanes
) -> tuple[Lanes, Lanes, Lanes]:
    """What a placing does to the number of open positions, and roughly to `count_room`."""
    offered = _EVERY_CORNER ^ face.missing_corners
    opened = _count(fresh & offered) - _count(beside_open & face.missing_corners) - 1
    free = _count(fresh & face.blank_corners) - lanes.narrow(covered & _SYMBOL_DIGITS == 0)
    several = _count(beside_open & offered) - lanes.narrow(
        placement.digit(covered, CORNER_LANE) > 1
    )
    return opened, free, several
