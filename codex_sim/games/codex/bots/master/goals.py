"""What the objectives score, what they want, and how near each is to scoring more."""

from codex_sim.kit import Record, kernel, lanes, weigh

from ...rules import mechanics
from ...rules.layout import A_SET_POINT, KINGDOMS, LOOSE_PATTERN, MAJORITY, PATTERN, SET
from ...rules.placement import digit
from . import facts, places

A_MAJORITY_POINT = 25


@kernel
def is_pattern(rule: Record) -> bool:
    return (rule.kind == PATTERN) | (rule.kind == LOOSE_PATTERN)


@kernel
def take_stock(setup: Record, plan: Record) -> None:
    """Find what `plan.goals` want, and the places of their patterns on `plan.board`."""
    find_demands(setup, plan)
    for goal in range(plan.goal_count):
        rule, listed, board = setup.objectives[plan.goals[goal]].rule, plan.places[goal], plan.board
        listed.count = 0
        for index in range(board.laid_count - 1 if is_pattern(rule) else 0, 0, -1):
            places.add_places(board, rule, listed, board.laid_cells[index], False)
        listed.before = listed.count


@kernel
def find_demands(setup: Record, plan: Record) -> None:
    for_sets = for_patterns = lanes.whole(plan.for_sets) * 0
    lane = lanes.numbers(for_sets)
    for goal in range(plan.goal_count):
        objective = setup.objectives[plan.goals[goal]]
        rule = objective.rule
        for_sets += lanes.whole(objective.points_a_symbol)
        if rule.kind == MAJORITY:
            for_sets += lanes.where(lane == rule.subject, A_MAJORITY_POINT * rule.points, 0)
        for_patterns += lanes.whole(objective.cells_of) * rule.points
        if rule.kind == LOOSE_PATTERN:
            for role in range(rule.cells):
                accepted = digit(rule.accepts[0], role) & digit(
                    rule.accepts[rule.colourings - 1], role
                )
                for_patterns += (
                    (accepted >> lane & 1) * rule.points * (lanes.count_bits(accepted) == 1)
                )
    lanes.store(plan.for_sets, 0, for_sets)
    lanes.store(plan.for_patterns, 0, for_patterns)


@kernel
def set_demand(plan: Record, symbol: int) -> int:
    return plan.for_sets[symbol] // (A_SET_POINT * 4 // 7)


@kernel
def pattern_demand(plan: Record, kingdom: int) -> int:
    return plan.for_patterns[kingdom] // 3


@kernel
def note_goals(setup: Record, state: Record, bot: Record, cell: int, is_survey: bool) -> int:
    """Returns their points. `cell` is that of the card being tried, or 0 for none."""
    plan, points = bot.plan, 0
    for goal in range(plan.goal_count):
        objective, listed = setup.objectives[plan.goals[goal]], plan.places[goal]
        rule = objective.rule
        if is_pattern(rule):
            listed.count = listed.before
            if cell:
                places.add_places(plan.board, rule, listed, cell, True)
            places.note_shape(bot, objective)
            points += places.note_pattern(bot, objective, listed, is_survey)
        elif rule.kind == SET:
            plan.met[goal] = _note_set(state, bot, objective)
            points += plan.met[goal] * objective.points
        else:
            points += mechanics.counted_points(setup, state, state.player, plan.board, rule)
            if rule.kind == MAJORITY:
                rivals = mechanics.most_of_rivals(setup, state, state.player, rule.subject)
                lead = plan.board.symbols[rule.subject] - max(rivals, 1)
                weigh(
                    bot,
                    facts.MAJORITY,
                    rule.points,
                    plan.stage,
                    lead + 3,
                    plan.in_hand[rule.subject],
                )
            else:
                weigh(bot, facts.OWN_GOAL, rule.points, plan.stage)
    return points


@kernel
def _note_set(state: Record, bot: Record, objective: Record) -> int:
    """Returns how often it is met."""
    plan, points, times = bot.plan, objective.points, 0
    needs, in_hand = lanes.whole(objective.needs), lanes.whole(plan.in_hand)
    lacking = needs - lanes.whole(plan.board.symbols)
    while not lanes.bits(lacking > 0):
        lacking += needs
        times += 1
    lacking = lanes.maximum(lacking, 0)
    not_held = lanes.maximum(lacking - in_hand, 0)
    missing, to_find, size = lanes.total(lacking), lanes.total(not_held), lanes.total(needs)
    offered = lanes.total(lanes.minimum(not_held, lanes.whole(plan.on_offer)))
    of_objects = lanes.bits(needs) >> KINGDOMS != 0
    staged = of_objects * facts.STAGES + plan.stage
    weigh(bot, facts.SET, points, staged, missing - 1, missing - to_find)
    weigh(bot, facts.SET_OFFERED, points, of_objects * facts.PHASES + state.phase, to_find, offered)
    supply = lanes.total(in_hand * lanes.whole(objective.points_a_symbol))
    weigh(bot, facts.SET_SUPPLY, supply >> 5, of_objects, plan.stage)
    weigh(bot, facts.SET_SIZE, points, staged, size - 1, lanes.count_bits(lanes.bits(needs)) - 1)
    return times
