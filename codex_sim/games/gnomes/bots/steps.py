"""How `steady` works toward a purchase. Each step is an action with its gain, in cents."""

from codex_sim.kit import NOTHING, Lanes, Record, kernel, lanes, wide
from codex_sim.kit.lanes import whole

from ..rules import rounds
from ..rules.layout import (
    BUY_GEMS,
    SELL_GEMS,
    TAKE_GOLD,
    TAKE_TRADER,
    USE_TRADER,
    pack,
)
from ..rules.parameters import MOST_SWAPPED, MOST_TRADED
from .goals import Outlook
from .styles import CENTS

Step = tuple[int, int]  # the gain, then the action

_TRADER_ROUNDS = 3 * CENTS  # a trader is not worth taking with less time than this
_ACTION_BITS = 16
_AN_ACTION = (1 << _ACTION_BITS) - 1


@kernel
def _better(step: Step, gain: int, action: int) -> Step:
    return (wide(gain), action) if gain > step[0] else step


@kernel
def _first_best(step: Step, gains: Lanes, actions: Lanes) -> Step:
    """The first of the lanes with the highest gain, if that is better than `step`."""
    most = lanes.largest(gains)
    numbered = lanes.numbers(actions) << _ACTION_BITS | actions & _AN_ACTION
    first = lanes.smallest(lanes.where(gains == most, numbered, lanes.HIGHEST))
    return _better(step, most, first & _AN_ACTION)


@kernel
def toward(setup: Record, state: Record, bot: Record, ahead: Outlook, cost: Lanes) -> int:
    """The best action for a player who is saving up these gems. Each lane is a kind of gem."""
    player, prices, forecast = state.seats[state.player], whole(state.market.current), ahead[0]
    lack, rise = cost - whole(player.gems), forecast - prices  # a negative lack is gems to spare
    bill = lanes.total(lanes.maximum(lack, 0) * prices)
    gold_gain, can_pay = wide(setup.gold_action) * CENTS, bill <= player.gold
    on_sale = lanes.minimum(whole(state.market.supply), setup.trade_limit)
    most, wanted = lanes.scaled(player.gold, 1, prices, on_sale), _within(lack, on_sale)
    bought = lanes.minimum(wanted, most)
    buying = bought * (lanes.maximum(rise, 0 if can_pay else lanes.LOWEST)) * CENTS
    # A purchase that has to be made anyway saves an action later.
    buying += lanes.where((wanted > 0) & (wanted == bought), gold_gain + bot.action * can_pay, 0)
    beyond = lanes.scaled(max(player.gold - bill, 0), 1, prices, most - bought)
    extra = lanes.where((rise > 0) & (ahead[2] > CENTS), lanes.where(wanted, beyond, most), 0)
    bought += extra
    buying = lanes.where(bought, buying + extra * rise * bot.speculation, 0)

    sold = lanes.minimum(lanes.maximum(0 - lack, 0), setup.trade_limit)
    selling = sold * (prices * CENTS - forecast * (bot.resale << can_pay))
    lots = lanes.numbers(lack) * MOST_TRADED - 1
    actions = lanes.where(
        selling > buying, _of(SELL_GEMS, lots + sold), _of(BUY_GEMS, lots + bought)
    )
    best = _first_best((gold_gain, pack(TAKE_GOLD, 0)), lanes.maximum(buying, selling), actions)
    if lanes.bits(lack < 0):
        best = _with_traders(setup, state, bot, ahead, lack, best)
    return best[1]


@kernel
def _within(values: Lanes, most: Lanes) -> Lanes:
    return lanes.maximum(lanes.minimum(values, most), 0)


@kernel
def _of(kind: int, subjects: Lanes) -> Lanes:
    return subjects * pack(0, 1) + kind


@kernel
def _best_swap(setup: Record, state: Record, bot: Record, lack: Lanes, forecast: Lanes) -> Step:
    """The best use of the player's trader: spare gems for missing ones, or for dearer ones."""
    player, gems = state.seats[state.player], lanes.numbers(lack)
    one, other = setup.trader_gems[player.trader, 0], setup.trader_gems[player.trader, 1]
    taken = lanes.where(gems == one, other, one)  # for the gem of each lane
    supply = lanes.minimum(lanes.pick(whole(state.market.supply), taken), MOST_SWAPPED)
    count = lanes.where((gems == one) | (gems == other), _within(0 - lack, supply), 0)
    lacking = lanes.pick(lack, taken)
    needed = _within(lacking, count)
    gains = needed * lanes.pick(whole(state.market.current), taken) * CENTS
    gains += ((count - needed) * lanes.pick(forecast, taken) - count * forecast) * bot.resale
    gains += lanes.where((lacking > 0) & (lacking <= count), bot.action, 0)
    swaps = _of(USE_TRADER, gems * MOST_TRADED + lanes.maximum(count - 1, 0))
    return _first_best((wide(0), wide(NOTHING)), gains, swaps)


@kernel
def _with_traders(
    setup: Record, state: Record, bot: Record, ahead: Outlook, lack: Lanes, best: Step
) -> Step:
    player, own_gain = state.seats[state.player], 0
    if player.trader != NOTHING:
        own_gain, swap = _best_swap(setup, state, bot, lack, ahead[0])
        best = _better(best, own_gain, swap)
    if ahead[2] < _TRADER_ROUNDS:
        return best
    # A trader pays again and again if the player mines the cheaper of its gems.
    ones, others = whole(setup.traders_first), whole(setup.traders_second)
    mined = lanes.minimum(rounds.production(setup, player), MOST_SWAPPED)
    gaps = lanes.pick(ahead[0], others) - lanes.pick(ahead[0], ones)
    profits = lanes.maximum(gaps * lanes.pick(mined, ones), 0 - gaps * lanes.pick(mined, others))
    traders = lanes.numbers(profits)
    profits -= lanes.total(lanes.where(traders == player.trader, profits, 0))
    profits = lanes.where(state.free_traders >> traders & 1, lanes.maximum(profits, 0), 0)
    believed = lanes.scaled(
        profits, ahead[2] * bot.trading, traders * 0 + CENTS * CENTS, lanes.HIGHEST
    )
    gains = lanes.scaled(believed, bot.resale, traders * 0 + MOST_SWAPPED, lanes.HIGHEST)
    return _first_best(best, gains - own_gain, _of(TAKE_TRADER, traders))
