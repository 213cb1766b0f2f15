"""`master` chooses among `steady`'s steps toward its best goals, purchases, and dealing in gems."""

from codex_sim.game_parts.policy import (
    Choosable,
    decide,
    family_of,
    is_wished,
    may_take,
    mixed,
    propose,
    tell,
)
from codex_sim.kit import (
    NOTHING,
    Array,
    Features,
    Game,
    Record,
    Row,
    kernel,
    lanes,
    note,
    share,
    weigh,
    wide,
)
from codex_sim.kit.lanes import whole

from ..rules import market, options, rounds
from ..rules.cards import MOST_ROWS
from ..rules.layout import (
    ACTING,
    BUY_GEMS,
    BUY_ITEM,
    BUY_RIGHT,
    DRAW,
    EFFECTS,
    GEMS,
    KEEP,
    PARTS,
    SELL_GEMS,
    STACKS,
    TAKE_GOLD,
    bit,
    lot,
    pack,
    split_keeping,
    split_lot,
    unpack,
)
from . import facts, goals, steady
from .facts import GOALS, STAGES
from .goals import Outlook

_GAPS = 4  # in tenths: how far below the best `steady` rates a goal
_MOST_OPTIONS = 2 * MOST_ROWS + 32

# The shipped weights have a row for each of these, after those of `facts.py`.
_MORE = Features()
_MORE.add(facts.FEATURES.rows)
_LEAD = _MORE.add(21, STAGES)
_TURNS = _MORE.add(5, 5, STAGES)  # actions left: its own, and the rival's
_THREAT = _MORE.add(8, 5, 4)  # the rival's trips to a win, its actions left, who starts next
_INCOME = _MORE.add(2, 16, STAGES)  # its own, and the rival's
_STOCK = _MORE.add(7, 9, 4)  # of a gem: how many it holds, their rise, its actions left
_TRADE = _MORE.add(8, 9, 4)  # buying or selling how many, their rise, actions left
_PRICE = _MORE.add(8, 15, 3)  # and how late it is
_PROFIT = _MORE.add(2, STAGES)  # how much by next round
_RIVALS_GEMS = _MORE.add(2, 2, STAGES)  # that a trade moves the price of: held, and mined
_AIM = _MORE.add(EFFECTS + 2, STAGES, 2)  # what it is, and whether it is bought now
_AIM_POINTS = _MORE.add(12, STAGES, 2)
_AIM_NUMBERS = _MORE.add(3, STAGES, 2)  # its price, what it mines, and its wilds; how much
_RACE = _MORE.add(8, 5, 2)  # the rival's trips to the aim, and its actions left
_WINS = _MORE.add()
_OWNS = _MORE.add(2, EFFECTS, STAGES)  # it and the rival; how much
_HELD = _MORE.add(EFFECTS, STAGES, 9)  # and the card's points
_DRAW = _MORE.add(STACKS, STAGES, 2)  # the back of the top card, and whether it holds one
_GEM = _MORE.add(GEMS, 6, 16)  # its price and target, and how many each side holds and mines
_PURSE = _MORE.add(2, 48)  # its own gold, and the rival's
_GNOME = _MORE.add(6, 6, 2)  # its district, the round, and whether it will move
_DEAL = _MORE.add(2 * GEMS, 4, 12)  # buying or selling a gem, how many, and the turn of the game


def choosable(game: Game) -> Choosable:
    setup, rows = game.setup(game.usual_players), dict[int, tuple[str, Row]]()
    for first, table, ids in ((0, "items", setup.item_ids), (MOST_ROWS, "tiles", setup.tile_ids)):
        by_id = game.cards.by_id(table)
        rows |= {first + at: (table, by_id[id]) for at, id in enumerate(ids[: len(by_id)].tolist())}
    return Choosable(rows)


@kernel
def _family(state: Record, bot: Record, purchase: int) -> int:
    """Of an item, or of a tile that the player has sampled."""
    kind, subject = unpack(purchase)
    card = subject if kind == BUY_ITEM else NOTHING
    if kind == BUY_RIGHT and state.seats[state.player].sampled & bit(subject):
        card = MOST_ROWS + state.tiles[subject]
    return family_of(bot, card if purchase != NOTHING else NOTHING)


@kernel
def _add(actions: Array, aims: Array, count: int, action: int, aim: int) -> int:
    aims[count] = aim
    return steady.add(actions, count, action)


@kernel
def _add_others(
    setup: Record, state: Record, bot: Record, ahead: Outlook, actions: Array, aims: Array,
    count: int, goal_count: int,
) -> int:  # fmt: skip
    player = state.seats[state.player]
    for index in range(goal_count):
        goal = wide(bot.goals.actions[index])
        if facts.is_purchase(goal) and bot.goals.tastes[index]:
            if not lanes.bits(options.cost_of(setup, player, goal) > whole(player.gems)):
                count = _add(actions, aims, count, goal, goal)
            elif is_wished(bot, _family(state, bot, goal)):
                step = steady.pursue(setup, state, bot, ahead, goal)
                count = _add(actions, aims, count, step, goal)
    rises = lanes.scratch(GEMS)
    lanes.store(rises, 0, ahead[0] - whole(state.market.current))
    purchase = sale = profit = 0
    takings = wide(setup.gold_action) * 2
    for gem in range(GEMS):
        bought = options.most_to_buy(setup, state, player, gem) if rises[gem] > 0 else 0
        sold = min(player.gems[gem], setup.trade_limit)
        if bought > 1 and bought * rises[gem] > profit:
            purchase, profit = pack(BUY_GEMS, lot(gem, bought)), bought * rises[gem]
        if sold * (2 * state.market.current[gem] - rises[gem]) > takings:
            sale = pack(SELL_GEMS, lot(gem, sold))
            takings = sold * (2 * state.market.current[gem] - rises[gem])
    for trade in (purchase, sale):
        count = _add(actions, aims, count, trade, NOTHING) if trade else count
    return _add(actions, aims, count, pack(TAKE_GOLD, 0), NOTHING)


@kernel
def describe(setup: Record, state: Record, bot: Record, stream: Record) -> None:
    ahead, listed = goals.outlook(setup, state, bot), bot.goals
    goal_count = goals.list_all(setup, state, bot, 0)
    for index in range(goal_count):
        goal = wide(listed.actions[index])
        is_barred = bot.mind.barred != 0 and facts.is_barred(setup, bot, goal)
        listed.tastes[index] *= may_take(bot, _family(state, bot, goal)) and not is_barred
    goals.rate(setup, state, bot, ahead, goal_count)
    actions, aims = lanes.scratch(_MOST_OPTIONS), lanes.scratch(_MOST_OPTIONS)
    watched, ranks, count = lanes.scratch(GOALS), lanes.scratch(GOALS), 0
    top_rate = 1
    for rank in range(GOALS):
        best = 1
        for start in range(0, goal_count, lanes.WIDTH):
            best = max(best, lanes.largest(lanes.load(listed.rates, start)))
        watched[rank] = goal = goals.take_best(listed, goal_count)
        top_rate = max(top_rate, best)
        if state.phase == ACTING:
            ranks[count] = rank * _GAPS + min((top_rate - best) * 10 // top_rate, _GAPS - 1)
            count = _add(actions, aims, count, steady.pursue(setup, state, bot, ahead, goal), goal)
    pursued = count
    if state.phase == ACTING:
        count = _add_others(setup, state, bot, ahead, actions, aims, count, goal_count)
    else:
        count = options.legal(setup, state, actions)

    stage = facts.note_table(setup, state, bot, ahead, watched)
    rival = state.seats[facts.best_rival(setup, state)]
    _note_race(setup, state, bot, ahead, stage)
    share(bot)
    for index in range(count):
        action, aim = wide(actions[index]), wide(aims[index] if state.phase == ACTING else NOTHING)
        kind, subject = unpack(action)
        if bot.mind.barred and facts.is_barred(setup, bot, action):
            action, kind, aim = pack(TAKE_GOLD, 0), TAKE_GOLD, NOTHING
        if kind == DRAW:
            top = setup.items[state.decks[subject].cards[state.decks[subject].top]]
            note(bot, _DRAW, top.stack, stage, state.seats[state.player].held != NOTHING)
        if kind == KEEP:
            aim = pack(BUY_ITEM, state.drawn[split_keeping(subject)[0]])
        rank, gap = divmod(ranks[index] if index < pursued else GOALS * _GAPS, _GAPS)
        note(bot, facts.RANK, rank, kind, gap)
        goals_told = wide(watched[0]), wide(NOTHING), aim
        weigh(bot, _WINS, facts.note_step(setup, state, bot, ahead, action, goals_told, stage), 0)
        if kind == BUY_GEMS or kind == SELL_GEMS:  # noqa: SIM109 (a tuple compiles to a loop)
            _note_trade(setup, state, bot, ahead, rival, action, stage)
        if facts.is_purchase(aim):
            _note_aim(setup, state, bot, ahead, rival, aim, aim == action, stage)
        family = _family(state, bot, aim)
        propose(bot, stream, action, family if aim == action else -family)
    decide(bot)


@kernel
def _note_race(setup: Record, state: Record, bot: Record, ahead: Outlook, stage: int) -> None:
    seat, prices = facts.best_rival(setup, state), whole(state.market.current)
    player, rival = state.seats[state.player], state.seats[seat]
    note(bot, _LEAD, state.scores[state.player] - state.scores[seat] + 10, stage)
    note(bot, _TURNS, player.actions_left, rival.actions_left, stage)
    note(bot, _INCOME, 0, facts.income_of(setup, player, ahead[1]) // 4, stage)
    note(bot, _INCOME, 1, facts.income_of(setup, rival, ahead[1]) // 4, stage)
    items, nearest = state.face_up, 99
    while items:
        item, items = lanes.lowest_bit(items), items & items - 1
        if state.scores[seat] + setup.items[item].points >= setup.end_points:
            cost = options.cost_of(setup, rival, pack(BUY_ITEM, item))
            nearest = min(nearest, facts.distance(cost, whole(rival.gems), rival.gold, prices)[0])
    starter = (state.player - state.first - 1) % setup.players
    note(bot, _THREAT, nearest, rival.actions_left, starter)
    rises = lanes.scratch(GEMS)
    lanes.store(rises, 0, ahead[0] - prices)
    for gem in range(GEMS):
        note(bot, _STOCK, player.gems[gem], rises[gem] + 4, player.actions_left)
        note(bot, _GEM, gem, 0, state.market.current[gem])
        note(bot, _GEM, gem, 1, state.market.target[gem])
        note(bot, _GEM, gem, 2, player.gems[gem])
        note(bot, _GEM, gem, 3, rival.gems[gem])
        note(bot, _GEM, gem, 4, player.symbols[gem])
        note(bot, _GEM, gem, 5, rival.symbols[gem])
    for effect in range(1, EFFECTS):
        for whose, owner in enumerate((player, rival)):
            amount = owner.effects[effect] + lanes.total(whole(owner.gem_effects[effect].amounts))
            weigh(bot, _OWNS, amount, whose, effect, stage)
    if player.held != NOTHING:
        note(bot, _HELD, setup.items[player.held].effect, stage, setup.items[player.held].points)
    note(bot, _PURSE, 0, player.gold)
    note(bot, _PURSE, 1, rival.gold)
    note(bot, _GNOME, state.gnome, state.rounds, state.right_bought)


@kernel
def _note_trade(
    setup: Record, state: Record, bot: Record, ahead: Outlook, rival: Record, action: int,
    stage: int,
) -> None:  # fmt: skip
    kind, subject = unpack(action)
    gem, count = split_lot(subject)
    sells, price = wide(kind == SELL_GEMS), state.market.current[gem]
    picked = market.only(state.market, gem, 1)
    rise, lot_size = lanes.total(ahead[0] * picked) - price, 4 * sells + min(count, 4) - 1
    note(bot, _TRADE, lot_size, rise + 4, state.seats[state.player].actions_left - 1)
    note(bot, _PRICE, lot_size, price - 1, stage // 2)
    turn = 3 * state.rounds + setup.actions - state.seats[state.player].actions_left
    note(bot, _DEAL, GEMS * sells + gem, count - 1, turn)
    weigh(bot, _PROFIT, count * rise, sells, stage)
    weigh(bot, _RIVALS_GEMS, rival.gems[gem], 0, sells, stage)
    weigh(bot, _RIVALS_GEMS, lanes.total(rounds.production(setup, rival) * picked), 1, sells, stage)


@kernel
def _note_aim(
    setup: Record, state: Record, bot: Record, ahead: Outlook, rival: Record, aim: int,
    is_bought: bool, stage: int,
) -> None:  # fmt: skip
    player, prices = state.seats[state.player], whole(state.market.current)
    (kind, subject), gain = unpack(aim), facts.gain_of(setup, state, aim)
    what = (
        setup.items[subject].effect
        if kind == BUY_ITEM
        else EFFECTS + (player.sampled >> subject & 1)
    )
    note(bot, _AIM, what, stage, is_bought)
    # It knows a card by its cost, so what it has learnt of one misleads it about no other.
    priced = (
        setup.items[subject].cost_bytes if kind == BUY_ITEM else setup.spaces[subject].cost_bytes
    )
    tell(bot, mixed(wide(priced), kind), wide(min(state.rounds, 6)))
    note(bot, _AIM_POINTS, gain.points // PARTS, stage, is_bought)
    price = lanes.total(options.cost_of(setup, player, aim) * prices)
    mined = (lanes.total(whole(gain.gems) * ahead[1]) // 2 + gain.gold) // PARTS
    weigh(bot, _AIM_NUMBERS, price // 3, 0, stage, is_bought)
    weigh(bot, _AIM_NUMBERS, mined, 1, stage, is_bought)
    weigh(bot, _AIM_NUMBERS, gain.wilds // (PARTS // 4), 2, stage, is_bought)
    if kind == BUY_RIGHT or state.face_up & bit(subject):
        cost = options.cost_of(setup, rival, aim)
        trips = facts.distance(cost, whole(rival.gems), rival.gold, prices)[0]
        note(bot, _RACE, trips, rival.actions_left, is_bought)
