"""Describing the position in `bot.plan` to the network."""

from codex_sim.kit import NOTHING, Record, kernel, lanes, note, weigh

from ...rules import placement
from ...rules.layout import CORNER_LANE, CORNERS, DIGIT_BITS, KINGDOMS, SYMBOLS
from . import cards, facts, goals, race, spots

_SYMBOL_DIGITS = (1 << DIGIT_BITS * CORNER_LANE) - 1


@kernel
def describe(
    setup: Record, state: Record, bot: Record, score: int, cell: int, is_survey: bool
) -> int:
    """With this many card points, and a card on trial at `cell` if that is not 0.

    Returns the player's points, were the game to end now. A survey only draws the maps in `plan`.
    """
    plan = bot.plan
    turns, is_certain = race.turns_left(setup, state, plan, score)
    plan.stage = race.stage_of(turns + is_survey)
    cards.take_stock(setup, state, plan)
    spots.clear_maps(plan, is_survey)
    total = score + goals.note_goals(setup, state, bot, cell, is_survey)
    spots.value_symbols(setup, plan)
    if is_survey:
        return total
    note(bot, facts.TURNS, turns, state.phase, is_certain)
    race.note_lead(setup, bot, score, total)
    _note_symbols(bot)
    _note_room(bot, cards.note_hand(setup, state, bot))
    if plan.unseen != NOTHING:
        cards.note_unseen(setup, state, bot)
    cards.note_market(setup, state, bot)
    return total


@kernel
def _note_symbols(bot: Record) -> None:
    plan, symbols, stage = bot.plan, bot.plan.board.symbols, bot.plan.stage
    for kingdom in range(KINGDOMS):
        rank = 0
        for other in range(KINGDOMS):
            rank += symbols[other] > symbols[kingdom] - (other < kingdom)
        note(bot, facts.KINGDOM_RANK, rank, symbols[kingdom], stage)
        for_patterns, for_sets = (
            goals.pattern_demand(plan, kingdom),
            goals.set_demand(plan, kingdom),
        )
        note(bot, facts.KINGDOM_USE, for_patterns, for_sets, symbols[kingdom])
        weigh(bot, facts.KINGDOM_GOALS, for_patterns + for_sets > 0, for_patterns, for_sets, stage)
    for symbol in range(KINGDOMS, SYMBOLS):
        note(bot, facts.OBJECT, symbols[symbol], goals.set_demand(plan, symbol), stage)
    weigh(bot, facts.WILDS, plan.board.wilds, stage)


@kernel
def _note_room(bot: Record, counts_corners: bool) -> None:
    board, free = bot.plan.board, 0
    joints = lanes.full(0)  # a byte for each number of corners
    for block in range(0, board.open_count, lanes.WIDTH):
        covered, is_open = lanes.load(board.covered, block), placement.is_open(board, block)
        free += lanes.count_bits(lanes.bits(is_open & (covered & _SYMBOL_DIGITS == 0)))
        joints += lanes.where(is_open, 1 << 8 * (placement.digit(covered, CORNER_LANE) - 1 & 3), 0)
    note(bot, facts.OPEN, board.open_count)
    note(bot, facts.FREE, free, bot.plan.stage)
    counts = lanes.total(joints)
    for corners in range(2, CORNERS + 1):
        count = counts >> 8 * (corners - 1) & 0xFF
        weigh(bot, facts.JOINTS, count > 0, corners - 2, count - 1, counts_corners)
