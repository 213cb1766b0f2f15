"""`master` weighs `steady`'s step toward each of its best goals by what that step leaves."""

from codex_sim.kit import (
    NOTHING,
    SURE,
    Array,
    Features,
    Lanes,
    Record,
    kernel,
    lanes,
    note,
    offer,
    share,
    weigh,
    wide,
)
from codex_sim.kit.lanes import whole

from ..rules import market, options, prospects, rounds
from ..rules.layout import (
    ACTING,
    BUY_GEMS,
    BUY_ITEM,
    BUY_RIGHT,
    DRAW,
    EFFECTS,
    EXTRA_ACTIONS,
    GEM_INCOME,
    GOLD_INCOME,
    JEWELRY,
    KEEP,
    KIND_COUNT,
    MOST_ACTIONS,
    PARTS,
    SAMPLE,
    SELL_GEMS,
    TAKE_GOLD,
    TAKE_TRADER,
    USE_TRADER,
    WILD,
    pack,
    split_keeping,
    split_lot,
    unpack,
)
from . import goals, steady
from .goals import Outlook

RESTRICTIONS = {"artifacts": "artifacts", "jewelry": "jewelry", "trading": "traders"}
_ARTIFACTS, _JEWELRY, _TRADING = range(1, len(RESTRICTIONS) + 1)

_GOALS, _WATCHED = 5, 2  # that it takes a step toward, and whose distance it is told
_STAGES, _STAGE_POINTS = 6, 4  # by the points that the leader lacks
_AN_ACTION = 6  # in gold

# The shipped weights have a row for each of these, so none may change. After each comment comes
# what the fact is weighed by, if anything.
FEATURES = Features()
TIME = FEATURES.add(_STAGES, 5, 4)  # actions left, and who starts the next round
ROUND = FEATURES.add(10, 3)  # and the players
RIVAL_NEED = FEATURES.add(21)
RIVAL_MEANS = FEATURES.add(_STAGES, 4)  # gold, gems, income and actions; how much
RIVAL_DISTANCE = FEATURES.add(_STAGES, 5, 2)  # to a goal of the player's; its points
NEED = FEATURES.add(21, 4)  # and actions left
MEANS = FEATURES.add(_STAGES, 4, 4)  # gold, gems now, gems next round, income; how much
GOLD = FEATURES.add(16, 4)
KIND = FEATURES.add(KIND_COUNT, 4, _STAGES)  # of the action, and actions left
RANK = FEATURES.add(
    _GOALS + 1, KIND_COUNT, 4
)  # of its goal, and how near that is rated to the best
DISTANCE = FEATURES.add(_WATCHED + 1, 8, 4)  # trips to a goal, and whether the gold is there
DISTANCE_POINTS = FEATURES.add(_STAGES, 8, 2)  # and whether the goal wins; its points
BILL = FEATURES.add(_WATCHED + 1, _STAGES, 2)  # for its gems, and what gold lacks; how much
EFFECT = FEATURES.add(EFFECTS, _STAGES, 2)  # of an artifact bought; its amount
HOLDS = FEATURES.add(2, 2, _STAGES)  # a card, and a trader
PRICE_MOVE = FEATURES.add(_STAGES)  # what the action adds to the price of its next mining


@kernel
def _income(setup: Record, player: Record, worth: Lanes) -> int:
    """In gold a round."""
    wilds = (player.wild_symbols + player.effects[GEM_INCOME]) * lanes.largest(worth)
    gems = lanes.total(rounds.production(setup, player) * worth) + wilds
    return gems // 2 + player.effects[GOLD_INCOME] + _AN_ACTION * player.effects[EXTRA_ACTIONS]


@kernel
def _gain_of(setup: Record, state: Record, goal: int) -> Record:
    kind, subject = unpack(goal)
    if kind == BUY_RIGHT:
        return prospects.of_space(setup, state, state.seats[state.player], subject)
    return setup.items[subject].prospect


@kernel
def _distance(cost: Lanes, gems: Lanes, gold: int, prices: Lanes) -> tuple[int, int]:
    """The purchases that a goal still takes, doubled, plus 1 if gold lacks; and their bill."""
    missing = lanes.maximum(cost - gems, 0)
    bill = lanes.total(missing * prices)
    return 2 * lanes.count_bits(lanes.bits(missing)) + (bill > gold), bill


@kernel
def _is_purchase(action: int) -> bool:
    kind = unpack(action)[0]
    return action != NOTHING and (kind == BUY_RIGHT) | (kind == BUY_ITEM)


@kernel
def _is_barred(setup: Record, bot: Record, action: int) -> bool:
    kind, subject = unpack(action)
    if kind in (BUY_ITEM, DRAW):
        deck = subject if kind == DRAW else setup.items[subject].deck
        return bot.mind.barred == (_JEWELRY if deck == JEWELRY else _ARTIFACTS)
    return bot.mind.barred == _TRADING and kind == TAKE_TRADER


@kernel
def consider(setup: Record, state: Record, bot: Record, stream: Record) -> None:
    ahead, player = goals.outlook(setup, state, bot), state.seats[state.player]
    listed, rates = bot.goals.actions, bot.goals.rates
    actions, aims, nearness = (
        lanes.scratch(MOST_ACTIONS),
        lanes.scratch(MOST_ACTIONS),
        lanes.scratch(_GOALS),
    )
    goal_count, count, top = goals.list_all(setup, state, bot, 0), 0, 1
    goals.rate(setup, state, bot, ahead, goal_count)
    for index in range(goal_count):
        rates[index] *= not (bot.mind.barred and _is_barred(setup, bot, listed[index]))
        top = max(top, rates[index])
    watched = lanes.scratch(_GOALS)
    for rank in range(_GOALS):
        best = 0
        for index in range(goal_count):
            best = max(best, rates[index])
        watched[rank] = goals.take_best(bot.goals, goal_count)
        if state.phase == ACTING:
            aims[count], nearness[rank] = rank, (top - best) * 10 // top
            count = steady.add(
                actions, count, steady.pursue(setup, state, bot, ahead, watched[rank])
            )
    pursued = count
    if state.phase != ACTING:
        count = options.legal(setup, state, actions)
    else:
        for goal in listed[:goal_count]:
            if _is_purchase(goal) and not lanes.bits(
                options.cost_of(setup, player, goal) > whole(player.gems)
            ):
                count = steady.add(actions, count, goal)
        count = steady.add(actions, count, pack(TAKE_GOLD, 0))

    stage = _note_table(setup, state, bot, ahead, watched)
    share(bot)
    for index in range(count):
        rank = aims[index] if index < pursued else _GOALS
        kind = unpack(actions[index])[0]
        note(bot, RANK, rank, kind, nearness[rank] if rank < _GOALS else 0)
        aim = watched[rank] if _WATCHED <= rank < _GOALS else NOTHING
        wins = _note_step(
            setup,
            state,
            bot,
            ahead,
            actions[index],
            (wide(watched[0]), wide(watched[1]), wide(aim)),
            stage,
        )
        is_barred = bot.mind.barred != 0 and _is_barred(setup, bot, actions[index])
        offer(bot, stream, actions[index], SURE * (wins - 2 * is_barred))


@kernel
def _note_table(setup: Record, state: Record, bot: Record, ahead: Outlook, watched: Array) -> int:
    """The facts that no action changes. Returns the stage."""
    best = rounds.seat_after(setup, state.player, 1)
    for step in range(2, setup.players):
        seat = rounds.seat_after(setup, state.player, step)
        best = seat if state.scores[seat] > state.scores[best] else best
    player, rival, prices = (
        state.seats[state.player],
        state.seats[best],
        whole(state.market.current),
    )
    stage = min(
        max(setup.end_points - lanes.largest(whole(state.scores)), 0) // _STAGE_POINTS, _STAGES - 1
    )
    note(bot, TIME, stage, player.actions_left, (state.player - state.first - 1) % setup.players)
    note(bot, ROUND, state.rounds, setup.players - 2)
    note(bot, RIVAL_NEED, setup.end_points - state.scores[best])
    weigh(bot, RIVAL_MEANS, rival.gold // 2, stage, 0)
    weigh(bot, RIVAL_MEANS, lanes.total(whole(rival.gems) * ahead[1]) // 4, stage, 1)
    weigh(bot, RIVAL_MEANS, _income(setup, rival, ahead[1]), stage, 2)
    weigh(bot, RIVAL_MEANS, rival.actions_left, stage, 3)
    for rank in range(_WATCHED):
        goal = watched[rank]
        if _is_purchase(goal) and goal != pack(BUY_ITEM, player.held):
            distance, _ = _distance(
                options.cost_of(setup, rival, goal), whole(rival.gems), rival.gold, prices
            )
            weigh(
                bot,
                RIVAL_DISTANCE,
                _gain_of(setup, state, goal).points // PARTS,
                stage,
                distance,
                rank,
            )
    return stage


@kernel
def _note_step(
    setup: Record,
    state: Record,
    bot: Record,
    ahead: Outlook,
    action: int,
    watched: tuple[int, ...],
    stage: int,
) -> bool:
    """What an action leaves the player with. Returns whether it surely wins the game."""
    player, prices, (forecast, worth, _) = (
        state.seats[state.player],
        whole(state.market.current),
        ahead,
    )
    kind, subject = unpack(action)
    gems, gold, income = whole(player.gems), wide(player.gold), _income(setup, player, worth)
    need, held, has_trader = (
        wide(setup.end_points - state.scores[state.player]),
        wide(player.held),
        player.trader != NOTHING,
    )
    moved, extra = gems * 0, watched[_WATCHED]
    gem, count = split_lot(subject)
    if kind == BUY_GEMS or kind == SELL_GEMS:  # noqa: SIM109 (a tuple compiles to a loop)
        direction = 1 if kind == BUY_GEMS else -1
        moved = market.only(state.market, gem, direction)
        gems, gold = gems + moved * count, gold - direction * count * state.market.current[gem]
    elif _is_purchase(action):
        gain, moved = _gain_of(setup, state, action), options.cost_of(setup, player, action)
        mined = lanes.total(whole(gain.gems) * worth) + gain.wilds * lanes.largest(worth)
        gems, need = gems - moved, need - gain.points // PARTS
        if kind == BUY_ITEM:
            item = setup.items[subject]
            weigh(bot, EFFECT, item.amount, item.effect, stage, item.gem == NOTHING)
            held = NOTHING if held == subject else held
        income += (mined // 2 + gain.gold) // PARTS
    elif kind == USE_TRADER:
        gems += market.only(state.market, options.swapped_for(setup, player.trader, gem), count)
        gems -= market.only(state.market, gem, count)
    elif kind == WILD:
        gems += market.only(state.market, subject, 1)
    elif kind == KEEP:
        held = wide(state.drawn[split_keeping(subject)[0]])
        extra = pack(BUY_ITEM, held)
    gold += setup.gold_action * (kind == TAKE_GOLD) - setup.sample_cost * (kind == SAMPLE)
    left = max(player.actions_left - (kind != SAMPLE), 0)

    note(bot, KIND, kind, left, stage)
    note(bot, NEED, need, left)
    note(bot, GOLD, gold // 3, left)
    note(bot, HOLDS, held != NOTHING, has_trader or kind == TAKE_TRADER, stage)
    weigh(bot, MEANS, gold, stage, 0, left)
    weigh(bot, MEANS, lanes.total(gems * prices) // 2, stage, 1, left)
    weigh(bot, MEANS, lanes.total(gems * (forecast + moved)) // 2, stage, 2, left)
    weigh(bot, MEANS, income, stage, 3, left)
    weigh(bot, PRICE_MOVE, lanes.total(moved * rounds.production(setup, player)), stage)
    for rank in range(_WATCHED + 1):
        goal = watched[rank] if rank < _WATCHED else extra
        if _is_purchase(goal) and goal != action:
            distance, bill = _distance(options.cost_of(setup, player, goal), gems, gold, prices)
            points = _gain_of(setup, state, goal).points // PARTS
            note(bot, DISTANCE, rank, distance, left)
            weigh(bot, DISTANCE_POINTS, points, stage, distance, points >= need)
            weigh(bot, BILL, (bill if bill <= gold else bill - gold) // 2, rank, stage, bill > gold)
    return need <= 0 and kind == BUY_ITEM and not setup.finishes_round
