"""What the scouts are told of each placing and each draw. Like the facts, it names no kingdom.

The shipped weights have a row for each of these numbers, so none may change.
"""

from codex_sim.game_parts import scout
from codex_sim.kit import NOTHING, Lanes, Record, action_at, action_of, kernel, lanes, wide

from ...rules import mechanics, placement, supply
from ...rules.layout import (
    CENTRE,
    COLOURED,
    CORNER_LANE,
    CORNERS,
    DECKS,
    DRAW,
    GOLD,
    KINGDOMS,
    MAJORITY,
    MOST_OPEN,
    PLACE,
    SET,
    STEPS,
    SYMBOLS,
    UNTOUCHED,
    back_of,
    card_of,
    front_of,
    is_front,
)
from . import cards, facts, goals, spots
from .workspace import SPOTS

SCOUTS = 2 * facts.STAGES  # for placing and for drawing, at each stage
A_POINT = 256  # as a guess in the last turn, where exact points take the scout's place

_COARSE = 4  # bits that a rule of thumb loses, to be as small as the other numbers
_W = lanes.WIDTH
_AFTER, _BEGUN, _AROUND, _TABLE = SYMBOLS * _W, KINGDOMS * _W, 2 * CORNERS * _W, scout.NUMBERS * _W


@kernel
def _mapped(field: Record, row: int, block: int) -> Lanes:
    return lanes.load(field, row * SPOTS + block)


@kernel
def glance_at_placings(setup: Record, state: Record, bot: Record, total: int, key: int) -> None:
    """After a survey, which found the player's `total` points."""
    plan, player = bot.plan, state.seats[state.player]
    board, need = plan.board, setup.end_score - state.scores[state.player]
    begun, around, after = lanes.scratch(_BEGUN), lanes.scratch(_AROUND), lanes.scratch(_AFTER)
    for block in range(0, board.open_count, _W):
        is_open, covered = placement.is_open(board, block), lanes.load(board.covered, block)
        cells = lanes.where(is_open, lanes.load(board.open_cells, block), CENTRE)
        _find_beginnings(setup, plan, cells, begun)
        for corner in range(CORNERS):
            ground = lanes.gather(board.ground, cells + STEPS[corner])
            lanes.store(around, 2 * corner * _W, ground == UNTOUCHED)
            lanes.store(around, (2 * corner + 1) * _W, (ground > UNTOUCHED) & (ground <= MOST_OPEN))
        lost_kingdoms = lost_objects = lanes.full(0)
        for symbol in range(SYMBOLS):
            lost_kingdoms += placement.digit(covered, symbol) * (symbol < KINGDOMS)
            lost_objects += placement.digit(covered, symbol) * (symbol >= KINGDOMS)
        corners = placement.digit(covered, CORNER_LANE)
        widest = lanes.largest(corners * is_open)

        for option in range(2 * player.held):
            number = placement.option_face(player, option)
            face, front = setup.faces[number], setup.faces[front_of(card_of(number))]
            if not placement.affords(board, face):
                continue
            kingdom, commonest = face.kingdom, lanes.full(0)
            for symbol in range(SYMBOLS):
                shown = board.symbols[symbol] + face.gains[symbol]
                lanes.store(after, symbol * _W, shown - placement.digit(covered, symbol))
                commonest = lanes.maximum(
                    commonest, lanes.load(after, symbol * _W) * (symbol < KINGDOMS)
                )
            points = mechanics.points_in_block(setup, state, board, number, block)
            gained, nearer = _for_symbol_goals(setup, state, plan, after)
            completed = _mapped(plan.completes, kingdom, block)
            actions = action_of(PLACE, number) | cells * action_at(0, 0, 1)
            if not plan.turns_left:
                scout.enter(bot, actions, A_POINT * (points + gained + completed), is_open, key)
                continue

            opens = joins = closes = leads = lanes.full(0)
            for corner in range(CORNERS):
                has_it = ~face.missing_corners >> corner & 1
                opens += lanes.load(around, 2 * corner * _W) * has_it
                joins += lanes.load(around, (2 * corner + 1) * _W) * has_it
                closes += lanes.load(around, (2 * corner + 1) * _W) * (1 - has_it)
                leads += _mapped(plan.corner_worth, corner, block) * has_it
            wilds = board.wilds + lanes.count_bits(face.wild_corners)
            ready = hoped = offered = lanes.full(0)
            by_corners = 0
            for slot in range(player.held):
                if slot != card_of(option):
                    other = setup.faces[front_of(player.hand[slot])]
                    worth, short = _outlook(other, after, wilds)
                    ready = lanes.maximum(ready, worth * (short == 0))
                    hoped += 4 * worth >> short
                    by_corners += other.per_covered > 0
            for slot in range(supply.market_slots(setup)):
                if state.sources[slot] != NOTHING:
                    worth, short = _outlook(
                        setup.faces[front_of(state.sources[slot])], after, wilds
                    )
                    offered = lanes.maximum(offered, 4 * worth >> short)

            gains = lanes.whole(face.gains)
            objects = lanes.total(lanes.where(lanes.numbers(gains) < KINGDOMS, 0, gains))
            shared = (
                wide(is_front(number)),
                wide(cards.usual_points(board, front)),
                wide(cards.lacks(board, front)),
                wide(supply.deck_of(setup, card_of(number))),
                lanes.total(gains) - objects + wilds - board.wilds,
                objects,
                spots.worth_of_gains(plan, face) >> _COARSE,
                spots.worth_of_gains(plan, front) >> _COARSE,
                wide(plan.wanted[kingdom] >> _COARSE),
                wide(goals.pattern_demand(plan, kingdom)),
                wide(plan.held_twice >> kingdom & 1),
                wide(plan.offered >> kingdom & 1),
                wide(board.symbols[kingdom]),
                wide(min(need, 20)),
                wide(min(setup.end_score - plan.rival_score, 20)),
                wide(min(max(total - plan.rival_total, -12), 12)),
                wide(plan.moves_last),
                wide(front.per_covered > 0),
                wide(by_corners),
                widest,
            )
            own = (
                points,
                gained,
                nearer >> 3,
                completed,
                _mapped(plan.appeal, kingdom, block) >> _COARSE,
                lanes.load(begun, kingdom * _W),
                lanes.load(plan.cost, block) >> _COARSE,
                leads >> _COARSE,
                opens,
                joins,
                closes,
                corners,
                lost_kingdoms,
                lost_objects,
                ready,
                hoped,
                offered,
                commonest,
                4 * ((points >= need) & (need > 0)),
                lanes.load(after, kingdom * _W),
            )
            scout.enter(bot, actions, scout.guess(bot, shared, own), is_open, key >> option)


@kernel
def _find_beginnings(setup: Record, plan: Record, cells: Lanes, begun: Record) -> None:
    """For each kingdom: the points of the pattern places that a card of it would begin."""
    for kingdom in range(KINGDOMS):
        lanes.store(begun, kingdom * _W, lanes.full(0))
    for goal in range(plan.goal_count if plan.stage > 2 else 0):
        rule = setup.objectives[plan.goals[goal]].rule
        for role in range(rule.cells if goals.is_pattern(rule) else 0):
            first = placement.digit(rule.accepts[0], role)
            is_named = first == placement.digit(rule.accepts[rule.colourings - 1], role)
            kingdoms, points = first if is_named else 15, lanes.full(rule.points)
            for other in range(rule.cells):
                if other != role:
                    there = cells + (rule.steps[other] - rule.steps[role])
                    ground = lanes.gather(plan.board.ground, there)
                    points = lanes.where(ground < COLOURED, points, 0)
            while kingdoms:
                at = lanes.lowest_bit(kingdoms) * _W
                kingdoms &= kingdoms - 1
                lanes.store(begun, at, lanes.load(begun, at) + points)


@kernel
def _for_symbol_goals(
    setup: Record, state: Record, plan: Record, after: Record
) -> tuple[Lanes, Lanes]:
    """The points that sets and majorities gain, and how much nearer they come to more."""
    gained = nearer = lanes.full(0)
    for goal in range(plan.goal_count):
        objective, symbols = setup.objectives[plan.goals[goal]], plan.board.symbols
        rule = objective.rule
        if rule.kind == SET:
            times, needs = plan.met[goal], objective.needs
            kinds = lanes.bits(lanes.whole(needs))
            kept = one_more = two_more = lanes.full(1)
            while kinds:
                symbol = lanes.lowest_bit(kinds)
                kinds &= kinds - 1
                spare = lanes.load(after, symbol * _W) - times * needs[symbol]
                kept &= spare >= 0
                one_more &= spare >= needs[symbol]
                two_more &= spare >= 2 * needs[symbol]
                before = min(symbols[symbol] - times * needs[symbol], needs[symbol])
                towards = lanes.minimum(spare, needs[symbol]) - before
                nearer += towards * objective.points_a_symbol[symbol]
            gained += (kept + one_more + two_more - 1) * rule.points
        elif rule.kind == MAJORITY:
            enough = max(mechanics.most_of_rivals(setup, state, state.player, rule.subject), 1)
            shown, before = lanes.load(after, rule.subject * _W), symbols[rule.subject]
            gained += ((shown >= enough) - wide(before >= enough)) * rule.points
            nearer += (shown - before) * (goals.A_MAJORITY_POINT * rule.points)
    return gained, nearer


@kernel
def _outlook(face: Record, after: Record, wilds: int) -> tuple[Lanes, Lanes]:
    """What a card would then usually score, and what it would lack, up to 4."""
    short, kinds = lanes.full(-wilds), lanes.bits(lanes.whole(face.needs))
    for kingdom in range(KINGDOMS if kinds else 0):
        short += lanes.maximum(face.needs[kingdom] - lanes.load(after, kingdom * _W), 0)
    counted = lanes.load(after, min(face.counted_lane, SYMBOLS - 1) * _W)
    anyhow = face.fixed + face.each + 2 * max(face.per_covered, 0)
    return counted * face.per_visible + anyhow, lanes.minimum(lanes.maximum(short, 0), 4)


@kernel
def glance_at_draws(setup: Record, state: Record, bot: Record, total: int, key: int) -> None:
    """After a survey. A deck's top card stands there as the usual one with its back."""
    plan, board, slots = bot.plan, bot.plan.board, supply.market_slots(setup)
    rival = state.seats[(state.player + 1) % setup.players].board
    all_laid, table = lanes.whole(board.symbols) + lanes.whole(plan.in_hand), lanes.scratch(_TABLE)
    lacking = all_laid * 0
    ready = waiting = by_corners = 0
    for slot in range(plan.held):
        face = setup.faces[front_of(plan.hand[slot])]
        is_ready, points = placement.affords(board, face), cards.usual_points(board, face)
        ready, waiting = max(ready, points * is_ready), waiting + points * (not is_ready)
        lacking += (lanes.whole(face.needs) > lanes.whole(board.symbols)) * points
        by_corners += face.per_covered > 0
    for row in range(scout.NUMBERS):
        lanes.store(table, row * _W, lanes.full(0))
    for source in range(slots + DECKS):
        card = state.sources[source]
        if card == NOTHING:
            continue
        is_blind, back = source >= slots, setup.faces[back_of(card)]
        face = setup.faces[front_of(card)]
        if is_blind:
            face = setup.typical_fronts[supply.back_shown(setup, card)]
        kingdom, gains, short = back.kingdom, lanes.whole(face.gains), cards.lacks(board, face)
        helps = lanes.maximum(gains * (short == 0), lanes.whole(back.gains))
        numbers = (
            wide(2 * is_blind),
            wide(2 * (supply.deck_of(setup, card) == GOLD)),
            wide(cards.usual_points(board, face)),
            wide(min(short, 4)),
            wide(min(placement.shortfall(face, all_laid, board.wilds), 4)),
            wide(cards.usual_points(board, face) * (short == 0)),
            spots.worth_of_gains(plan, face) >> _COARSE,
            wide(plan.values[kingdom] >> _COARSE),
            wide(plan.wanted[kingdom] >> _COARSE),
            wide(goals.pattern_demand(plan, kingdom)),
            wide((plan.kingdoms_held >> kingdom & 1) + (plan.held_twice >> kingdom & 1)),
            wide(board.symbols[kingdom]),
            lanes.count_bits(face.missing_corners),
            wide(2 * (face.per_covered > 0)),
            wide(4 * cards.usual_points(rival, face) >> min(cards.lacks(rival, face), 4)),
            lanes.total(lanes.where(lanes.numbers(gains) < KINGDOMS, 0, gains)),
            lanes.total(gains) + lanes.count_bits(face.wild_corners),
            lanes.total(gains * lanes.whole(plan.for_sets)) >> _COARSE,
            lanes.total(helps * lacking),
            wide(plan.for_sets[kingdom] >> _COARSE),
        )
        for row in range(scout.NUMBERS):
            table[row * _W + source] = numbers[row]

    widest = lanes.full(0)
    for block in range(0, board.open_count, _W):
        corners = placement.digit(lanes.load(board.covered, block), CORNER_LANE)
        widest = lanes.maximum(widest, corners * placement.is_open(board, block))
    own = (
        lanes.load(table, 0), lanes.load(table, _W), lanes.load(table, 2 * _W),
        lanes.load(table, 3 * _W), lanes.load(table, 4 * _W), lanes.load(table, 5 * _W),
        lanes.load(table, 6 * _W), lanes.load(table, 7 * _W), lanes.load(table, 8 * _W),
        lanes.load(table, 9 * _W), lanes.load(table, 10 * _W), lanes.load(table, 11 * _W),
        lanes.load(table, 12 * _W), lanes.load(table, 13 * _W), lanes.load(table, 14 * _W),
        lanes.load(table, 15 * _W), lanes.load(table, 16 * _W), lanes.load(table, 17 * _W),
        lanes.load(table, 18 * _W), lanes.load(table, 19 * _W),
    )  # fmt: skip
    shared = (
        wide(ready),
        wide(waiting),
        wide(by_corners),
        lanes.largest(widest),
        wide(min(setup.end_score - state.scores[state.player], 20)),
        wide(min(setup.end_score - plan.rival_score, 20)),
        wide(min(max(total - plan.rival_total, -12), 12)),
        wide(plan.moves_last),
        lanes.count_bits(plan.playable),
        lanes.total(lanes.whole(plan.in_hand)),
    )
    sources = lanes.numbers(own[0])
    actions = action_of(DRAW, 0) | sources * action_of(0, 1)
    guesses = scout.guess(bot, shared, own)
    scout.enter(bot, actions, guesses, wide(state.available) >> sources & 1, key)
