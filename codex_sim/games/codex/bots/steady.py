"""The `steady` bot: the same decisions as `scripts/baseline/codex.c`, found with less work.

It values sixteen open positions at once, so a turn has almost no branch to mispredict.
"""

from codex_sim.kit import NOTHING, Array, Lanes, Record, action_of, derive, kernel, lanes, pick

from ..rules import mechanics, placement, supply
from ..rules.layout import (
    CENTRE,
    CORNER_LANE,
    DECKS,
    DIGIT_BITS,
    DRAW,
    GOLD,
    KINGDOMS,
    MOST_OPTIONS,
    PLACE,
    ROW,
    ROW_BITS,
    SYMBOLS,
    back_of,
    front_of,
    placing,
)
from . import patterns
from .simple import toss_for_setup

# In hundredths of a point. They are a yardstick, and frozen.
POINT, KINGDOM, OBJECT, WANTED, COVER, FACE_UP = 100, 55, 45, 100, 25, 25
PATTERN_DONE, PATTERN_NEAR = 70, 25  # for each of the objective's points
DRAW_POINT, DRAW_MISSING, DRAW_SYMBOLS, DRAW_PATTERN, DRAW_GOLD = 150, 400, 2, 45, 60
DRAW_DECK = (50, 400)
_USUAL_COVER = 2 << DIGIT_BITS * CORNER_LANE  # a market card is valued as if it covered two corners

TIE_ORDERS = 8
_FLIP_ALONG, _FLIP_ACROSS, _SWAP_AXES = 1, 2, 4
_LANES = SYMBOLS + 1
_SOURCE_SPAN = 16  # a power of two above the number of sources
_BY_KINGDOM = KINGDOMS * lanes.WIDTH


@kernel
def choose_steady(setup: Record, state: Record, bot: Record, stream: Record) -> int:
    if state.phase == DRAW:
        return _draw(setup, state)
    if state.phase != PLACE:
        return toss_for_setup(state, stream)
    if setup.has_mechanics:  # compiled twice, since a call in its loop slows it by a tenth
        return _place(setup, state, tie_order(stream.key), True)
    return _place(setup, state, tie_order(stream.key), False)


@kernel
def tie_order(key: int) -> int:
    """The order of positions that breaks this game's ties, so that none favours a direction."""
    return pick(derive(key, 0), TIE_ORDERS)


@kernel
def _symbol_values(setup: Record, player: Record) -> Lanes:
    """What one more of each symbol is worth, and in the last lane what covering a corner costs."""
    symbols = lanes.whole(player.board.symbols)
    lane = lanes.numbers(symbols)
    values = lanes.where(lane < KINGDOMS, KINGDOM, lanes.where(lane < SYMBOLS, OBJECT, COVER))
    for goal in range(setup.commons + 1):
        values += lanes.whole(setup.objectives[player.goals[goal]].points_a_symbol)
    for slot in range(player.held):
        needs = lanes.whole(setup.faces[front_of(player.hand[slot])].needs)
        values += lanes.where(needs > symbols, WANTED, 0)
    return values


@kernel
def _add_patterns(setup: Record, player: Record, cells: Lanes, by_kingdom: Array) -> None:
    """Add what a card of each kingdom in the hand would do for the patterns, at these cells."""
    roles, group, counted = patterns.promising_roles(setup, player), NOTHING, lanes.full(0)
    while roles:
        goal, index = patterns.first_role(roles)
        roles &= roles - 1
        pattern = setup.objectives[player.goals[goal]]
        role = pattern.roles[index]
        missing = patterns.missing_cards(player.board, pattern, role, cells)
        value = lanes.where(missing == 1, PATTERN_NEAR * pattern.points, 0)
        value = lanes.where(missing == 0, PATTERN_DONE * pattern.points, value)
        # Only a kingdom's best role in a pattern counts, so add what this one improves on.
        counted *= group == goal * KINGDOMS + role.kingdom
        group, at = goal * KINGDOMS + role.kingdom, role.kingdom * lanes.WIDTH
        value = lanes.maximum(value, counted)
        lanes.store(by_kingdom, at, lanes.load(by_kingdom, at) + value - counted)
        counted = value


@kernel
def in_tie_order(cells: Lanes, order: int) -> Lanes:
    """Each cell's place in a tie order."""
    along = (cells ^ ((order & _FLIP_ALONG) != 0) * (ROW - 1)) & (ROW - 1)
    across = (cells >> ROW_BITS) ^ ((order & _FLIP_ACROSS) != 0) * (ROW - 1)
    along_shift = ((order & _SWAP_AXES) != 0) * ROW_BITS
    return along << along_shift | across << ROW_BITS - along_shift


@kernel
def _place(setup: Record, state: Record, order: int, has_mechanics: bool) -> int:
    player = state.seats[state.player]
    board = player.board
    values, listed = _symbol_values(setup, player), lanes.scratch(_LANES)
    lanes.store(listed, 0, values)
    by_kingdom = lanes.scratch(_BY_KINGDOM)
    best = best_place = lanes.LOWEST
    for block in range(0, board.open_count, lanes.WIDTH):
        is_open = placement.is_open(board, block)
        cells = lanes.where(is_open, lanes.load(board.open_cells, block), CENTRE)
        covered = lanes.load(board.covered, block)
        base = lanes.full(0)
        for lane in range(_LANES):
            base -= placement.digit(covered, lane) * listed[lane]
        for at in range(0, _BY_KINGDOM, lanes.WIDTH):
            lanes.store(by_kingdom, at, base)
        _add_patterns(setup, player, cells, by_kingdom)

        # A rating is a value with the option below it, so that the earlier option wins a tie.
        ratings = lanes.full(lanes.LOWEST)
        for slot in range(player.held):
            card = player.hand[slot]
            back, front = setup.faces[back_of(card)], setup.faces[front_of(card)]
            there = lanes.load(by_kingdom, back.kingdom * lanes.WIDTH)
            down = there + listed[back.kingdom]
            points, is_legal = (
                placement.points_at(board, front, covered),
                placement.shows(board, front),
            )
            if has_mechanics:
                points = mechanics.points_in_block(setup, state, board, front_of(card), block)
                is_legal = placement.affords(board, front)
            up = there + POINT * points
            up += lanes.total(lanes.whole(front.gains) * values) + FACE_UP
            up = lanes.where(is_open & is_legal, up, down)
            ratings = lanes.maximum(ratings, down * MOST_OPTIONS - 2 * slot)
            ratings = lanes.maximum(ratings, up * MOST_OPTIONS - (2 * slot + 1))
        ratings = lanes.where(is_open, ratings, lanes.LOWEST)
        rating = lanes.largest(ratings)
        places = in_tie_order(cells, order) << ROW_BITS | lanes.numbers(cells) + block
        place = lanes.smallest(lanes.where(ratings == rating, places, lanes.HIGHEST))
        if rating > best or (rating == best and place < best_place):
            best, best_place = rating, place
    face = placement.option_face(player, -best % MOST_OPTIONS)
    return placing(face, board.open_cells[best_place % ROW])


@kernel
def _draw(setup: Record, state: Record) -> int:
    player = state.seats[state.player]
    symbols = lanes.whole(player.board.symbols)
    values = DRAW_SYMBOLS * _symbol_values(setup, player)
    pattern_cells = symbols * 0
    for goal in range(setup.commons + 1):
        pattern_cells += lanes.whole(setup.objectives[player.goals[goal]].cells_of)
    liked = lanes.scratch(_LANES)
    lanes.store(liked, 0, DRAW_PATTERN * pattern_cells)

    best, slots = lanes.LOWEST, supply.market_slots(setup)
    for slot in range(slots):
        card = state.sources[slot]
        if card != NOTHING:
            face = setup.faces[front_of(card)]
            missing = lanes.maximum(lanes.whole(face.needs) - symbols, 0)
            value = lanes.total(lanes.whole(face.gains) * values - DRAW_MISSING * missing)
            points = placement.points_at(player.board, face, _USUAL_COVER) + face.each
            value += DRAW_POINT * points + liked[face.kingdom]
            value += DRAW_GOLD * (supply.deck_of(setup, card) == GOLD)
            best = max(best, value * _SOURCE_SPAN - slot)
    for deck in range(DECKS):
        card = state.sources[slots + deck]
        if card != NOTHING:
            value = DRAW_DECK[deck] + DRAW_GOLD * (deck == GOLD)
            value += liked[setup.faces[back_of(card)].kingdom]
            best = max(best, value * _SOURCE_SPAN - (slots + deck))
    return action_of(DRAW, -best % _SOURCE_SPAN)
