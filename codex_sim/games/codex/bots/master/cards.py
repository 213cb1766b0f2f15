"""What the hand and the market promise."""

from codex_sim.kit import NOTHING, Lanes, Record, kernel, lanes, note, weigh

from ...rules import placement, supply
from ...rules.layout import (
    CORNER_LANE,
    DECKS,
    DIGIT_BITS,
    GOLD,
    KINGDOMS,
    PLACE,
    back_of,
    front_of,
)
from ...rules.mechanics import points_in_block
from . import facts, goals, spots
from .workspace import A_QUARTER, POINT

_USUAL_COVER = 2 << DIGIT_BITS * CORNER_LANE
_HOPE = (100, 70, 40, 20, 10)  # of a card's points, by what it lacks
_POINT_BITS = 4  # a card's points ride in the lowest bits of its worth
_MOST_POINTS = (1 << _POINT_BITS) - 1
_NO_CARD = -(1 << 20)
FREE, FLAT, BY_CORNER, BY_SYMBOL, BY_MECHANIC, FREE_POINTS = range(6)
_TO_DRAW, _DRAWN, _TURNED_UP = range(3)


@kernel
def usual_points(board: Record, face: Record) -> int:
    return placement.points_at(board, face, _USUAL_COVER) + face.each


@kernel
def lacks(board: Record, face: Record) -> int:
    return placement.shortfall(face, lanes.whole(board.symbols), board.wilds)


@kernel
def help_of(setup: Record, board: Record, card: int) -> Lanes:
    """The symbols that a card can add, on either face."""
    front, back = setup.faces[front_of(card)], setup.faces[back_of(card)]
    return lanes.maximum(
        lanes.whole(front.gains) * placement.affords(board, front), lanes.whole(back.gains)
    )


@kernel
def take_stock(setup: Record, state: Record, plan: Record) -> None:
    """The kingdoms and symbols in the hand and on offer."""
    board = plan.board
    in_hand = on_offer = lanes.whole(plan.in_hand) * 0
    held = twice = playable = offered = 0
    for slot in range(plan.held):
        face = setup.faces[front_of(plan.hand[slot])]
        in_hand += help_of(setup, board, plan.hand[slot])
        twice |= held & 1 << face.kingdom
        held |= 1 << face.kingdom
        playable |= placement.affords(board, face) << face.kingdom
    if plan.unseen != NOTHING:
        back = setup.faces[back_of(plan.unseen)]
        in_hand += lanes.whole(back.gains)
        twice |= held & 1 << back.kingdom
        held |= 1 << back.kingdom
        playable |= (supply.deck_of(setup, plan.unseen) != GOLD) << back.kingdom
    slots = supply.market_slots(setup)
    for source in range(slots + DECKS):
        card = state.sources[source]
        if card != NOTHING and source != plan.taken:
            offered |= 1 << setup.faces[back_of(card)].kingdom
            if source < slots:
                on_offer = lanes.maximum(on_offer, help_of(setup, board, card))
    lanes.store(plan.in_hand, 0, in_hand)
    lanes.store(plan.on_offer, 0, on_offer)
    plan.kingdoms_held, plan.held_twice, plan.playable, plan.offered = (
        held,
        twice,
        playable,
        offered,
    )


@kernel
def _way_of_scoring(face: Record) -> int:
    if face.mechanic:
        return BY_MECHANIC
    if face.per_covered:
        return BY_SYMBOL if face.per_visible else BY_CORNER
    if lanes.bits(lanes.whole(face.needs)):
        return FLAT
    return FREE_POINTS if face.fixed else FREE


@kernel
def _note_colour(bot: Record, kingdom: int) -> None:
    plan = bot.plan
    note(
        bot,
        facts.HELD_COLOUR,
        goals.pattern_demand(plan, kingdom),
        goals.set_demand(plan, kingdom),
        plan.stage,
    )
    note(bot, facts.HELD_FOLLOWS, plan.board.symbols[kingdom], plan.stage)


@kernel
def note_hand(setup: Record, state: Record, bot: Record) -> bool:
    """Returns whether a card in it scores by corners."""
    plan, board, stage = bot.plan, bot.plan.board, bot.plan.stage
    all_laid = lanes.whole(board.symbols) + lanes.whole(plan.in_hand)
    first = second = third = _NO_CARD
    counts_corners = False
    for slot in range(plan.held if board.open_count else 0):
        card = plan.hand[slot]
        face, back = setup.faces[front_of(card)], setup.faces[back_of(card)]
        up = down = most = lanes.full(lanes.LOWEST)
        for block in range(0, board.open_count, lanes.WIDTH):
            draw = spots.draw_of(plan, face.kingdom, block)
            points = points_in_block(setup, state, board, front_of(card), block)
            points = lanes.where(placement.is_open(board, block), points, 0)
            up = lanes.maximum(
                up, draw + POINT * points << _POINT_BITS | lanes.minimum(points, _MOST_POINTS)
            )
            down, most = lanes.maximum(down, draw), lanes.maximum(most, points)
        worth_up = lanes.largest(up) + (spots.worth_of_gains(plan, face) << _POINT_BITS)
        worth = lanes.largest(down) + plan.values[back.kingdom] << _POINT_BITS

        short, others = lacks(board, face), all_laid - help_of(setup, board, card)
        later = placement.shortfall(face, others, board.wilds)
        hoped = placement.shortfall(face, others + lanes.whole(plan.on_offer), board.wilds)
        way, best_points = _way_of_scoring(face), lanes.largest(most)
        note(bot, facts.HELD, way, short, stage)
        weigh(bot, facts.HELD_POINTS, best_points, short, later, stage)
        if short:
            weigh(bot, facts.HELD_HOPE, best_points, state.phase, later, hoped)
            weigh(bot, facts.HELD_WAITING, (worth_up >> _POINT_BITS) // A_QUARTER, later, stage)
        else:
            worth = max(worth, worth_up)
        gains = lanes.whole(face.gains)
        objects = lanes.total(lanes.where(lanes.numbers(gains) < KINGDOMS, 0, gains))
        kingdoms = lanes.total(gains) - objects + lanes.count_bits(face.wild_corners)
        weigh(bot, facts.HELD_GAINS, kingdoms, 0, short, stage)
        weigh(bot, facts.HELD_GAINS, objects, 1, short, stage)
        weigh(bot, facts.HELD_GAINS, lanes.count_bits(face.missing_corners), 2, short, stage)
        _note_colour(bot, face.kingdom)
        counts_corners |= way == BY_CORNER
        third = max(third, min(second, worth))
        first, second = max(first, worth), max(second, min(first, worth))
    for rank in range(3):
        worth = (first, second, third)[rank]
        if worth != _NO_CARD:
            weigh(bot, facts.NEXT, (worth >> _POINT_BITS) // A_QUARTER, rank, stage)
            note(bot, facts.NEXT_POINTS, rank, worth & _MOST_POINTS, stage)
    return counts_corners


@kernel
def note_unseen(setup: Record, state: Record, bot: Record) -> None:
    """A card drawn blind, as the mean of those with its back that the player has not seen."""
    plan, board = bot.plan, bot.plan.board
    deck, kingdom = supply.deck_of(setup, plan.unseen), setup.faces[back_of(plan.unseen)].kingdom
    points = lanes.whole(board.symbols) * 0  # by what a card lacks
    count = gains = 0
    for card in range(setup.deck_starts[deck], setup.deck_starts[deck + 1]):
        face = setup.faces[front_of(card)]
        if face.kingdom == kingdom and not state.seen_by[card] >> state.player & 1:
            short = min(lacks(board, face), facts.SHORT - 1)
            points += lanes.where(lanes.numbers(points) == short, usual_points(board, face), 0)
            gains += spots.worth_of_gains(plan, face) * _HOPE[short] // POINT
            count += 1
    count = max(count, 1)
    for short in range(facts.SHORT):
        total = lanes.total(lanes.where(lanes.numbers(points) == short, points, 0))
        weigh(bot, facts.UNSEEN_POINTS, (4 * total + count // 2) // count, short, plan.stage)
    weigh(bot, facts.UNSEEN_GAINS, 2 * gains // (A_QUARTER * count), deck, plan.stage)
    note(bot, facts.UNSEEN, deck, plan.stage, board.symbols[kingdom])
    _note_colour(bot, kingdom)


@kernel
def note_market(setup: Record, state: Record, bot: Record) -> None:
    plan, board, slots = bot.plan, bot.plan.board, supply.market_slots(setup)
    draws_next, stage = state.phase == PLACE, plan.stage
    rival = state.seats[(state.player + 1) % setup.players].board
    all_laid = lanes.whole(board.symbols) + lanes.whole(plan.in_hand)
    first = second = 0
    for slot in range(slots):
        if state.sources[slot] == NOTHING or slot == plan.taken:
            continue
        face = setup.faces[front_of(state.sources[slot])]
        short, later = lacks(board, face), placement.shortfall(face, all_laid, board.wilds)
        points = usual_points(board, face)
        weigh(bot, facts.OFFER_POINTS, points, draws_next * facts.STAGES + stage, short, later)
        hope = _HOPE[min(short if stage <= 1 else (short + 3 * later + 2) // 4, facts.SHORT - 1)]
        worth = (POINT * points + spots.worth_of_gains(plan, face)) * hope // POINT
        worth = max(worth, plan.values[face.kingdom]) + plan.wanted[face.kingdom]
        first, second = max(first, worth), max(second, min(first, worth))
        if state.phase >= PLACE:
            weigh(
                bot,
                facts.RIVAL_OFFER,
                usual_points(rival, face),
                draws_next,
                stage,
                lacks(rival, face),
            )
    weigh(bot, facts.BEST_OFFER, first // A_QUARTER, draws_next, 0, stage)
    weigh(bot, facts.BEST_OFFER, second // A_QUARTER, draws_next, 1, stage)
    for deck in range(DECKS):
        card = state.sources[slots + deck]
        if card != NOTHING and plan.taken != slots + deck:
            kingdom, when = setup.faces[back_of(card)].kingdom, _TO_DRAW if draws_next else _DRAWN
            shown = board.symbols[kingdom]
            if plan.taken != NOTHING and setup.source_decks[plan.taken] == deck:
                when, shown = _TURNED_UP, rival.symbols[kingdom]
            note(
                bot,
                facts.DECK_TOP,
                when * DECKS + deck,
                shown,
                (plan.wanted[kingdom] + 90) // POINT,
            )
