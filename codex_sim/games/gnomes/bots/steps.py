"""How `steady` works toward a purchase. Each step is an action with its gain, in cents."""

from codex_sim.kit import NOTHING, Array, Lanes, Record, kernel, lanes, wide
from codex_sim.kit.lanes import whole

from ..rules import options, rounds
from ..rules.layout import (
    BUY_GEMS,
    GEMS,
    SELL_GEMS,
    TAKE_GOLD,
    TAKE_TRADER,
    TRADERS,
    USE_TRADER,
    bit,
    lot,
    pack,
)
from ..rules.parameters import MOST_SWAPPED
from .goals import Outlook
from .styles import CENTS

Step = tuple[int, int]  # the gain, then the action

_TRADER_ROUNDS = 3 * CENTS  # a trader is not worth taking with less time than this


@kernel
def _better(step: Step, gain: int, action: int) -> Step:
    return (wide(gain), action) if gain > step[0] else step


@kernel
def _as_array(values: Lanes, array: Array) -> Array:
    lanes.store(array, 0, values)
    return array


@kernel
def toward(setup: Record, state: Record, bot: Record, ahead: Outlook, cost: Lanes) -> int:
    """The best action for a player who is saving up these gems."""
    player, prices = state.seats[state.player], state.market.current
    lack = _as_array(cost - whole(player.gems), lanes.scratch(GEMS))  # negative: gems to spare
    forecast = _as_array(ahead[0], lanes.scratch(GEMS))
    bill = lanes.total(lanes.maximum(cost - whole(player.gems), 0) * whole(prices))
    gold_gain = wide(setup.gold_action) * CENTS
    best = gold_gain, pack(TAKE_GOLD, 0)
    for gem in range(GEMS):
        price, most = wide(prices[gem]), options.most_to_buy(setup, state, player, gem)
        rise = forecast[gem] - price
        wanted = max(min(lack[gem], setup.trade_limit, state.market.supply[gem]), 0)
        count = min(wanted, most)
        # A purchase that has to be made anyway saves an action later.
        gain = count * rise * CENTS if bill > player.gold else count * max(rise, 0) * CENTS
        if 0 < wanted == count:
            gain += gold_gain + (bot.action if bill <= player.gold else 0)
        if rise > 0 and ahead[2] > CENTS:
            spare_gold = max(player.gold - bill, 0)
            extra = most - count if wanted else most
            if wanted:
                extra = min(extra, spare_gold // price)
            count += extra
            gain += extra * rise * bot.speculation
        if count:
            best = _better(best, gain, pack(BUY_GEMS, lot(gem, count)))
        if lack[gem] < 0:
            count = min(-lack[gem], setup.trade_limit)
            kept = bot.resale * (forecast[gem] if bill > player.gold else 2 * forecast[gem])
            best = _better(best, count * (price * CENTS - kept), pack(SELL_GEMS, lot(gem, count)))
    if lanes.smallest(cost - whole(player.gems)) < 0:
        best = _with_traders(setup, state, bot, ahead, lack, forecast, best)
    return best[1]


@kernel
def _best_swap(
    setup: Record, state: Record, bot: Record, lack: Array, forecast: Array, trader: int
) -> Step:
    """The best use of a trader: spare gems for ones that are missing, or for dearer ones."""
    player, best = state.seats[state.player], (wide(0), wide(NOTHING))
    for side in range(2):
        given, taken = setup.trader_gems[trader, side], setup.trader_gems[trader, 1 - side]
        count = min(-lack[given], options.most_to_swap(setup, state, player, trader, given))
        if count > 0:
            needed = max(min(lack[taken], count), 0)
            gain = needed * wide(state.market.current[taken]) * CENTS
            gain += ((count - needed) * forecast[taken] - count * forecast[given]) * bot.resale
            gain += bot.action * (0 < lack[taken] <= count)
            best = _better(best, gain, pack(USE_TRADER, lot(given, count)))
    return best


@kernel
def _with_traders(
    setup: Record,
    state: Record,
    bot: Record,
    ahead: Outlook,
    lack: Array,
    forecast: Array,
    best: Step,
) -> Step:
    player, own_gain = state.seats[state.player], 0
    if player.trader != NOTHING:
        own_gain, swap = _best_swap(setup, state, bot, lack, forecast, player.trader)
        best = _better(best, own_gain, swap)
    if ahead[2] < _TRADER_ROUNDS:
        return best
    # A trader pays again and again if the player mines the cheaper of its gems.
    mined = _as_array(rounds.production(setup, player), lanes.scratch(GEMS))
    own_profit = 0 if player.trader == NOTHING else _profit(setup, mined, forecast, player.trader)
    for trader in range(TRADERS):
        if state.free_traders & bit(trader):
            profit = _profit(setup, mined, forecast, trader) - own_profit
            gain = profit * ahead[2] * bot.trading // (CENTS * CENTS) * bot.resale // MOST_SWAPPED
            best = _better(best, gain - own_gain, pack(TAKE_TRADER, trader))
    return best


@kernel
def _profit(setup: Record, mined: Array, forecast: Array, trader: int) -> int:
    """In gold a round, from swapping what the player mines."""
    one, other = setup.trader_gems[trader, 0], setup.trader_gems[trader, 1]
    gap = wide(forecast[other]) - forecast[one]
    return max(gap * min(mined[one], MOST_SWAPPED), -gap * min(mined[other], MOST_SWAPPED))
