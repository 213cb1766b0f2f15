"""What `steady` saves toward: the purchase that brings most for the gold and actions it takes."""

from typing import Any, TypeAlias

from codex_sim.kit import NOTHING, Int, Lanes, Record, derive, kernel, lanes, record, wide
from codex_sim.kit.lanes import WIDTH, whole

from ..rules import market, options, prospects, rounds
from ..rules.cards import MOST_COST, MOST_ROWS
from ..rules.layout import (
    BUY_ITEM,
    BUY_RIGHT,
    COST_BITS,
    DECKS,
    DRAW,
    DRAWN,
    GEMS,
    HALF_BITS,
    ITEM_DISCOUNT,
    JEWELRY,
    KEEP,
    PARTS,
    RIGHT_DISCOUNT,
    halves,
    keeping,
    pack,
    unpack,
)
from .styles import CENTS

# Next round's prices, twice what a mined gem is worth, and the rounds left in hundredths.
Outlook: TypeAlias = tuple[Any, Any, int]

_LONGEST_HORIZON = 12 * CENTS
_HIGHEST_RATE = 1 << 20  # a purchase that ends the game is rated above it, up to twice as high
_A_COST = (1 << COST_BITS) - 1
_WHIM = 7  # up to this many hundredths on each purchase's rate, or every game would open alike

_COLUMN = (Int, lanes.padded(2 * MOST_ROWS + DECKS))
_PARTS = ("actions", "costs", "first_gems", "last_gems", "wilds_and_points", "gold")
GOALS = record(**dict.fromkeys((*_PARTS, "shares", "tastes", "rates"), _COLUMN))  # a lane a goal


@kernel
def outlook(setup: Record, state: Record, bot: Record) -> Outlook:
    forecast = whole(state.market.target)
    for seat in range(setup.players):
        forecast = forecast - rounds.production(setup, state.seats[seat])
    forecast = market.within_limits(setup, forecast)
    worth = forecast + lanes.total(forecast) // GEMS  # dear and cheap gems do not stay so
    lacking = max(wide(setup.end_points) - lanes.largest(whole(state.scores)), 0)
    allowed = (wide(setup.max_rounds) - state.rounds - 1) * CENTS
    return forecast, worth, min(lacking * bot.pace, allowed, _LONGEST_HORIZON)


@kernel
def _list(table: Record, at: int, action: int, priced: Record, gain: Record, share: int) -> None:
    table.actions[at], table.costs[at], table.shares[at] = action, priced.cost_bytes, share
    table.first_gems[at], table.last_gems[at] = gain.first_gems, gain.last_gems
    table.wilds_and_points[at], table.gold[at] = gain.wilds_and_points, gain.gold


@kernel
def _list_item(table: Record, at: int, action: int, bot: Record, item: Record) -> None:
    share = bot.jewelry if item.deck == JEWELRY else bot.artifacts
    _list(table, at, action, item, item.prospect, share)


@kernel
def _rate_block(setup: Record, state: Record, bot: Record, ahead: Outlook, start: int) -> Lanes:
    """Each purchase's worth, points and income together, over what it takes to make it."""
    table, player, market = bot.goals, state.seats[state.player], state.market
    is_right = lanes.narrow(unpack(lanes.load(table.actions, start))[0]) == BUY_RIGHT
    bill = owned = trips = too_many = lanes.narrow(0)
    for gem in range(GEMS):
        cost = lanes.narrow(lanes.load(table.costs, start) >> COST_BITS * gem & _A_COST)
        on_rights = min(player.gem_effects[RIGHT_DISCOUNT].amounts[gem], MOST_COST)
        on_items = min(player.gem_effects[ITEM_DISCOUNT].amounts[gem], MOST_COST)
        cost = lanes.maximum(cost - lanes.where(is_right, on_rights, on_items), 0)
        held = lanes.minimum(cost, min(player.gems[gem], MOST_COST))
        missing = cost - held
        bill += missing * market.current[gem]
        owned += held * market.current[gem]
        trips += (missing > 0) + (missing > setup.trade_limit)
        too_many |= missing > min(market.supply[gem], MOST_COST)
    debt = lanes.maximum(lanes.widen(bill) - player.gold, 0)
    effort = lanes.widen(bill) * CENTS + lanes.widen(trips + 1) * bot.action + debt * bot.debt

    _, worth, rounds_left = ahead
    worths, both = lanes.scratch(GEMS), lanes.load(table.wilds_and_points, start)
    lanes.store(worths, 0, worth)
    gems = lanes.dot_halves(lanes.load(table.first_gems, start), halves(worths[0], worths[1]))
    gems += lanes.dot_halves(lanes.load(table.last_gems, start), halves(worths[2], worths[3]))
    gems += lanes.dot_halves(both, lanes.largest(worth))
    points = both >> HALF_BITS
    value = points * bot.point + ((gems >> 1) + lanes.load(table.gold, start)) * rounds_left

    lacking = (setup.end_points - state.scores[state.player]) * PARTS
    ends = points >= (lacking if lacking > 0 else lanes.HIGHEST)
    rate = lanes.scaled(
        lanes.where(ends, _HIGHEST_RATE, value),
        lanes.where(ends, bot.action, lanes.load(table.shares, start)),
        effort + lanes.where(ends, 0, lanes.widen(owned) * bot.owned),
        _HIGHEST_RATE,
    )
    rate = lanes.where(ends, _HIGHEST_RATE + rate, lanes.minimum(rate + 1, _HIGHEST_RATE))
    return lanes.where(too_many, 0, rate)


@kernel
def list_all(setup: Record, state: Record, bot: Record, key: int) -> int:
    """List in `bot.goals` each purchase on sale and each draw. Returns how many."""
    player, table, count, whims = state.seats[state.player], bot.goals, 0, derive(key, 0)
    spaces, items = options.spaces_on_sale(setup, state), options.items_on_sale(state, player)
    while spaces:
        space = lanes.lowest_bit(spaces)
        spaces &= spaces - 1
        gain = prospects.of_space(setup, state, player, space)
        _list(table, count, pack(BUY_RIGHT, space), setup.spaces[space], gain, bot.rights)
        table.tastes[count] = CENTS + (whims >> space & _WHIM)
        count += 1
    while items:
        item = lanes.lowest_bit(items)
        items &= items - 1
        _list_item(table, count, pack(BUY_ITEM, item), bot, setup.items[item])
        table.tastes[count] = CENTS + (~whims >> item & _WHIM)
        count += 1
    for which in range(DECKS):
        deck = state.decks[which]
        if deck.left and player.held == NOTHING:
            average = setup.average_items[setup.items[deck.cards[deck.top]].stack]
            _list_item(table, count, pack(DRAW, which), bot, average)
            table.tastes[count] = bot.draws
            count += 1
    return count


@kernel
def list_drawn(setup: Record, state: Record, bot: Record) -> int:
    count = DRAWN - (state.drawn[1] == NOTHING)
    for slot in range(count):
        _list_item(
            bot.goals, slot, pack(KEEP, keeping(slot, 0)), bot, setup.items[state.drawn[slot]]
        )
        bot.goals.tastes[slot] = 1
    return count


@kernel
def rate(setup: Record, state: Record, bot: Record, ahead: Outlook, count: int) -> None:
    """Fill in the rates of the goals listed."""
    table = bot.goals
    for start in range(0, count, WIDTH):
        rates = _rate_block(setup, state, bot, ahead, start) * lanes.load(table.tastes, start)
        lanes.store(table.rates, start, lanes.where(lanes.numbers(rates) < count - start, rates, 0))


@kernel
def take_best(table: Record, count: int) -> int:
    """Take the goal with the highest rate off the list; NOTHING if none is within reach."""
    best = best_rate = 0
    for start in range(0, count, WIDTH):
        rates = lanes.load(table.rates, start)
        highest = lanes.largest(rates)
        best = (
            start + lanes.lowest_bit(lanes.bits(rates == highest)) if highest > best_rate else best
        )
        best_rate = max(best_rate, highest)
    table.rates[best] = 0
    return table.actions[best] if best_rate else NOTHING
