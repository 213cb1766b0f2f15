"""What `master` is told of the table, and of what a step leaves the player with."""

from codex_sim.kit import (
    NOTHING,
    Array,
    Features,
    Lanes,
    Record,
    kernel,
    lanes,
    note,
    weigh,
    wide,
)
from codex_sim.kit.lanes import whole

from ..rules import market, options, prospects, rounds
from ..rules.layout import (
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
from .goals import Outlook

RESTRICTIONS = {"artifacts": "artifacts", "jewelry": "jewelry", "trading": "traders"}
_ARTIFACTS, _JEWELRY, _TRADING = range(1, len(RESTRICTIONS) + 1)

GOALS, WATCHED = 5, 2  # that it takes a step toward, and whose distance it is told
STAGES, _STAGE_POINTS = 6, 4  # by the points that the leader lacks
_AN_ACTION = 6  # in gold

# The shipped weights have a row for each of these, so none may change. After each comment comes
# what the fact is weighed by, if anything.
FEATURES = Features()
TIME = FEATURES.add(STAGES, 5, 4)  # actions left, and who starts the next round
ROUND = FEATURES.add(10, 3)  # and the players
RIVAL_NEED = FEATURES.add(21)
RIVAL_MEANS = FEATURES.add(STAGES, 4)  # gold, gems, income and actions; how much
RIVAL_DISTANCE = FEATURES.add(STAGES, 5, 2)  # to a goal of the player's; its points
NEED = FEATURES.add(21, 4)  # and actions left
MEANS = FEATURES.add(STAGES, 4, 4)  # gold, gems now, gems next round, income; how much
GOLD = FEATURES.add(16, 4)
KIND = FEATURES.add(KIND_COUNT, 4, STAGES)  # of the action, and actions left
RANK = FEATURES.add(GOALS + 1, KIND_COUNT, 4)  # of its goal, and how near that is rated to the best
DISTANCE = FEATURES.add(WATCHED + 1, 8, 4)  # trips to a goal, and whether the gold is there
DISTANCE_POINTS = FEATURES.add(STAGES, 8, 2)  # and whether the goal wins; its points
BILL = FEATURES.add(WATCHED + 1, STAGES, 2)  # for its gems, and what gold lacks; how much
EFFECT = FEATURES.add(EFFECTS, STAGES, 2)  # of an artifact bought; its amount
HOLDS = FEATURES.add(2, 2, STAGES)  # a card, and a trader
PRICE_MOVE = FEATURES.add(STAGES)  # what the action adds to the price of its next mining


@kernel
def income_of(setup: Record, player: Record, worth: Lanes) -> int:
    """In gold a round."""
    wilds = (player.wild_symbols + player.effects[GEM_INCOME]) * lanes.largest(worth)
    gems = lanes.total(rounds.production(setup, player) * worth) + wilds
    return gems // 2 + player.effects[GOLD_INCOME] + _AN_ACTION * player.effects[EXTRA_ACTIONS]


@kernel
def gain_of(setup: Record, state: Record, goal: int) -> Record:
    kind, subject = unpack(goal)
    if kind == BUY_RIGHT:
        return prospects.of_space(setup, state, state.seats[state.player], subject)
    return setup.items[subject].prospect


@kernel
def distance(cost: Lanes, gems: Lanes, gold: int, prices: Lanes) -> tuple[int, int]:
    """The purchases that a goal still takes, doubled, plus 1 if gold lacks; and their bill."""
    missing = lanes.maximum(cost - gems, 0)
    bill = lanes.total(missing * prices)
    return 2 * lanes.count_bits(lanes.bits(missing)) + (bill > gold), bill


@kernel
def is_purchase(action: int) -> bool:
    kind = unpack(action)[0]
    return action != NOTHING and (kind == BUY_RIGHT) | (kind == BUY_ITEM)


@kernel
def is_barred(setup: Record, bot: Record, action: int) -> bool:
    kind, subject = unpack(action)
    if kind in (BUY_ITEM, DRAW):
        deck = subject if kind == DRAW else setup.items[subject].deck
        return bot.mind.barred == (_JEWELRY if deck == JEWELRY else _ARTIFACTS)
    return bot.mind.barred == _TRADING and kind == TAKE_TRADER


@kernel
def best_rival(setup: Record, state: Record) -> int:
    best = rounds.seat_after(setup, state.player, 1)
    for step in range(2, setup.players):
        seat = rounds.seat_after(setup, state.player, step)
        best = seat if state.scores[seat] > state.scores[best] else best
    return best


@kernel
def note_table(setup: Record, state: Record, bot: Record, ahead: Outlook, watched: Array) -> int:
    """The facts that no action changes. Returns the stage."""
    best = best_rival(setup, state)
    player, rival, prices = (
        state.seats[state.player],
        state.seats[best],
        whole(state.market.current),
    )
    stage = min(
        max(setup.end_points - lanes.largest(whole(state.scores)), 0) // _STAGE_POINTS, STAGES - 1
    )
    note(bot, TIME, stage, player.actions_left, (state.player - state.first - 1) % setup.players)
    note(bot, ROUND, state.rounds, setup.players - 2)
    note(bot, RIVAL_NEED, setup.end_points - state.scores[best])
    weigh(bot, RIVAL_MEANS, rival.gold // 2, stage, 0)
    weigh(bot, RIVAL_MEANS, lanes.total(whole(rival.gems) * ahead[1]) // 4, stage, 1)
    weigh(bot, RIVAL_MEANS, income_of(setup, rival, ahead[1]), stage, 2)
    weigh(bot, RIVAL_MEANS, rival.actions_left, stage, 3)
    for rank in range(WATCHED):
        goal = watched[rank]
        if is_purchase(goal) and goal != pack(BUY_ITEM, player.held):
            trips, _ = distance(
                options.cost_of(setup, rival, goal), whole(rival.gems), rival.gold, prices
            )
            weigh(
                bot,
                RIVAL_DISTANCE,
                gain_of(setup, state, goal).points // PARTS,
                stage,
                trips,
                rank,
            )
    return stage


@kernel
def note_step(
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
    gems, gold, income = whole(player.gems), wide(player.gold), income_of(setup, player, worth)
    need, held, has_trader = (
        wide(setup.end_points - state.scores[state.player]),
        wide(player.held),
        player.trader != NOTHING,
    )
    moved, extra = gems * 0, watched[WATCHED]
    gem, count = split_lot(subject)
    if kind == BUY_GEMS or kind == SELL_GEMS:  # noqa: SIM109 (a tuple compiles to a loop)
        direction = 1 if kind == BUY_GEMS else -1
        moved = market.only(state.market, gem, direction)
        gems, gold = gems + moved * count, gold - direction * count * state.market.current[gem]
    elif is_purchase(action):
        gain, moved = gain_of(setup, state, action), options.cost_of(setup, player, action)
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
    for rank in range(WATCHED + 1):
        goal = watched[rank] if rank < WATCHED else extra
        if is_purchase(goal) and goal != action:
            trips, bill = distance(options.cost_of(setup, player, goal), gems, gold, prices)
            points = gain_of(setup, state, goal).points // PARTS
            note(bot, DISTANCE, rank, trips, left)
            weigh(bot, DISTANCE_POINTS, points, stage, trips, points >= need)
            weigh(bot, BILL, (bill if bill <= gold else bill - gold) // 2, rank, stage, bill > gold)
    return need <= 0 and kind == BUY_ITEM and not setup.finishes_round
