"""What `steady` saves toward: the purchase that brings most for the gold and actions it takes."""

from typing import Any, TypeAlias

from codex_sim.kit import NOTHING, Array, Lanes, Record, derive, kernel, lanes, wide
from codex_sim.kit.lanes import whole

from ..rules import market, options, prospects, rounds
from ..rules.layout import (
    BUY_ITEM,
    BUY_RIGHT,
    DECKS,
    DRAW,
    GEMS,
    ITEM_DISCOUNT,
    JEWELRY,
    PARTS,
    RIGHT_DISCOUNT,
    pack,
)
from .styles import CENTS

# Next round's prices, twice what a mined gem is worth, and the rounds left in hundredths.
Outlook: TypeAlias = tuple[Any, Any, int]

_LONGEST_HORIZON = 12 * CENTS
_HIGHEST_RATE = 1 << 20  # a purchase that ends the game is rated above it, up to twice as high
_PRECISION = 16
_WHIM = 7  # up to this many hundredths on each purchase's rate, fixed for the game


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
def _rate(
    setup: Record, state: Record, bot: Record, ahead: Outlook, gain: Record, cost: Lanes, share: int
) -> int:
    """A purchase's worth, points and income together, over what it takes to make it."""
    _, worth, rounds_left = ahead
    player, prices = state.seats[state.player], whole(state.market.current)
    missing = lanes.maximum(cost - whole(player.gems), 0)
    bill = lanes.total(missing * prices)
    trips = lanes.total(lanes.minimum(missing, 1) + (missing > setup.trade_limit))
    effort = bill * CENTS + (trips + 1) * bot.action + max(bill - player.gold, 0) * bot.debt
    if lanes.bits(missing > whole(state.market.supply)):
        return 0
    if gain.points >= (setup.end_points - state.scores[state.player]) * PARTS > 0:
        return _HIGHEST_RATE + _HIGHEST_RATE * wide(bot.action) // effort
    effort += lanes.total((cost - missing) * prices) * bot.owned
    gems = lanes.total(whole(gain.gems) * worth) + gain.wilds * lanes.largest(worth)
    value = wide(gain.points) * bot.point + (gems // 2 + gain.gold) * rounds_left
    return min(1 + value * share * _PRECISION // (effort * PARTS), _HIGHEST_RATE)


@kernel
def rate_item(setup: Record, state: Record, bot: Record, ahead: Outlook, item: Record) -> int:
    cost = options.cost_for(state.seats[state.player], item, ITEM_DISCOUNT)
    share = bot.jewelry if item.deck == JEWELRY else bot.artifacts
    return _rate(setup, state, bot, ahead, item.prospect, cost, share)


@kernel
def _with_whim(rate: int, whims: int, subject: int) -> int:
    """Players differ a little in taste, or every game would open alike."""
    return rate * (CENTS + (whims >> subject & _WHIM))


@kernel
def rate_all(
    setup: Record, state: Record, bot: Record, ahead: Outlook, key: int, goals: Array, rates: Array
) -> int:
    """List each purchase on sale and each draw with its rate. Returns how many there are."""
    player, count, whims = state.seats[state.player], 0, derive(key, 0)
    spaces, items = options.spaces_on_sale(setup, state), options.items_on_sale(state, player)
    while spaces:
        space = lanes.lowest_bit(spaces)
        spaces &= spaces - 1
        cost = options.cost_for(player, setup.spaces[space], RIGHT_DISCOUNT)
        gain = prospects.of_space(setup, state, player, space)
        rate = _rate(setup, state, bot, ahead, gain, cost, bot.rights)
        goals[count], rates[count] = pack(BUY_RIGHT, space), _with_whim(rate, whims, space)
        count += 1
    while items:
        item = lanes.lowest_bit(items)
        items &= items - 1
        rate = rate_item(setup, state, bot, ahead, setup.items[item])
        goals[count], rates[count] = pack(BUY_ITEM, item), _with_whim(rate, ~whims, item)
        count += 1
    for which in range(DECKS):
        deck = state.decks[which]
        if deck.left and player.held == NOTHING:
            average = setup.average_items[setup.items[deck.cards[deck.top]].stack]
            rate = rate_item(setup, state, bot, ahead, average)
            goals[count], rates[count] = pack(DRAW, which), rate * bot.draws
            count += 1
    return count
