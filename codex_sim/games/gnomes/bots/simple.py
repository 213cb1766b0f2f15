"""The two yardstick bots."""

from codex_sim.kit import NOTHING, Lanes, Record, below, kernel, lanes
from codex_sim.kit.lanes import whole

from ..rules import options, prospects
from ..rules.layout import (
    ACTING,
    BUY_GEMS,
    BUY_ITEM,
    BUY_RIGHT,
    GEMS,
    PICKING_WILDS,
    SELL_GEMS,
    TAKE_GOLD,
    WILD,
    lot,
    pack,
)

_NEARNESS = 1 << 16  # a gold less to pay outweighs any number of points


@kernel
def _nth_option(kind: int, subjects: int, skipped: int) -> int:
    for _ in range(skipped):
        subjects &= subjects - 1
    return pack(kind, lanes.lowest_bit(subjects))


@kernel
def choose_random(setup: Record, state: Record, bot: Record, stream: Record) -> int:
    """Any legal action with equal odds, found by counting them, which is faster than a list."""
    if state.phase != ACTING:
        kind, subjects = options.follow_up_options(setup, state)
        return _nth_option(kind, subjects, below(stream, lanes.count_bits(subjects)))
    by_kind, count = options.turn_options(setup, state), 0
    for subjects in by_kind:
        count += lanes.count_bits(subjects)
    chosen, kind, before, count = below(stream, count), 0, 0, 0
    for subjects in by_kind:
        count += lanes.count_bits(subjects)
        kind += count <= chosen
        before = count if count <= chosen else before
    return _nth_option(kind, by_kind[kind], chosen - before)


@kernel
def wild_for(state: Record, missing: Lanes, worth: Lanes) -> int:
    """The missing gem of most worth; failing that, any gem of most worth."""
    appeal = worth + lanes.where(missing > 0, lanes.largest(worth), 0)
    appeal = lanes.where(whole(state.market.supply) > 0, appeal, -1)
    return pack(WILD, lanes.lowest_bit(lanes.bits(appeal == lanes.largest(appeal))))


@kernel
def _nearest_purchase(setup: Record, state: Record, player: Record) -> int:
    """The one whose missing gems cost the least gold; of those, the one with the most points."""
    best, best_appeal = NOTHING, 0
    spaces, items = options.spaces_on_sale(setup, state), options.items_on_sale(state, player)
    while spaces | items:
        if spaces:
            space = lanes.lowest_bit(spaces)
            spaces &= spaces - 1
            purchase = pack(BUY_RIGHT, space)
            points = prospects.of_space(setup, state, player, space).points
        else:
            item = lanes.lowest_bit(items)
            items &= items - 1
            purchase, points = pack(BUY_ITEM, item), setup.items[item].prospect.points
        missing = lanes.maximum(options.cost_of(setup, player, purchase) - whole(player.gems), 0)
        appeal = points - lanes.total(missing * whole(state.market.current)) * _NEARNESS
        if best == NOTHING or appeal > best_appeal:
            best, best_appeal = purchase, appeal
    return best


@kernel
def choose_greedy(setup: Record, state: Record, bot: Record, stream: Record) -> int:
    """Buy the most points within reach, or else gather gems for the nearest purchase."""
    player, prices = state.seats[state.player], state.market.current
    purchase = _nearest_purchase(setup, state, player)
    lack = options.cost_of(setup, player, purchase) - whole(player.gems)
    if state.phase == PICKING_WILDS:
        return wild_for(state, lack, whole(prices))
    if state.phase != ACTING:
        return choose_random(setup, state, bot, stream)
    if purchase != NOTHING and lanes.largest(lack) <= 0:
        return purchase
    lacking = lanes.scratch(GEMS)
    lanes.store(lacking, 0, lack)
    action, income = pack(TAKE_GOLD, 0), setup.gold_action
    for gem in range(GEMS):
        wanted = min(lacking[gem], setup.trade_limit, state.market.supply[gem])
        if wanted > 0 and wanted * prices[gem] <= player.gold:
            return pack(BUY_GEMS, lot(gem, wanted))
        spare = min(-lacking[gem], setup.trade_limit)
        if spare * prices[gem] > income:
            action, income = pack(SELL_GEMS, lot(gem, spare)), spare * prices[gem]
    return action
