"""What the deciding player may do: for each kind of action, the set of its legal subjects."""

from codex_sim.kit import NOTHING, Array, Lanes, Record, kernel, lanes
from codex_sim.kit.lanes import whole

from .cards import TOWN
from .layout import (
    ACTING,
    BUY_ITEM,
    BUY_RIGHT,
    DECKS,
    GEMS,
    ITEM_DISCOUNT,
    KEEP,
    KEEPING,
    RIGHT_DISCOUNT,
    WILD,
    bit,
    keeping,
    lot,
    pack,
    unpack,
)
from .parameters import MOST_SWAPPED


@kernel
def cost_for(player: Record, priced: Record, discount: int) -> Lanes:
    """What a space or an item really costs this player."""
    return lanes.maximum(whole(priced.cost) - whole(player.gem_effects[discount].amounts), 0)


@kernel
def cost_of(setup: Record, player: Record, purchase: int) -> Lanes:
    """The gems that a BUY_RIGHT or BUY_ITEM action takes; none for any other."""
    kind, subject = unpack(purchase)
    if kind == BUY_RIGHT:
        return cost_for(player, setup.spaces[subject], RIGHT_DISCOUNT)
    if kind == BUY_ITEM:
        return cost_for(player, setup.items[subject], ITEM_DISCOUNT)
    return whole(player.gems) * 0


@kernel
def spaces_on_sale(setup: Record, state: Record) -> int:
    return state.filled & (setup.districts[TOWN] | setup.districts[state.gnome])


@kernel
def items_on_sale(state: Record, player: Record) -> int:
    return state.face_up | (0 if player.held == NOTHING else bit(player.held))


@kernel
def affordable(player: Record, table: Array, on_sale: int, discount: int) -> int:
    found = 0
    while on_sale:
        index = lanes.lowest_bit(on_sale)
        on_sale &= on_sale - 1
        short = lanes.bits(cost_for(player, table[index], discount) > whole(player.gems))
        found |= bit(index) * (short == 0)
    return found


@kernel
def most_to_buy(setup: Record, state: Record, player: Record, gem: int) -> int:
    market = state.market
    return min(setup.trade_limit, market.supply[gem], player.gold // market.current[gem])


@kernel
def swapped_for(setup: Record, trader: int, gem: int) -> int:
    """The other gem of a trader's pair."""
    return setup.trader_gems[trader, 0] + setup.trader_gems[trader, 1] - gem


@kernel
def most_to_swap(setup: Record, state: Record, player: Record, trader: int, gem: int) -> int:
    return min(MOST_SWAPPED, player.gems[gem], state.market.supply[swapped_for(setup, trader, gem)])


@kernel
def _lots(gem: int, most: int) -> int:
    return bit(most) - 1 << lot(gem, 1)


@kernel
def turn_options(setup: Record, state: Record) -> tuple[int, ...]:
    """The subjects of each kind from SAMPLE to TAKE_GOLD."""
    player = state.seats[state.player]
    samples = (state.filled & ~player.sampled) * (player.gold >= setup.sample_cost)
    purchases = sales = draws = swaps = 0
    for gem in range(GEMS):
        purchases |= _lots(gem, most_to_buy(setup, state, player, gem))
        sales |= _lots(gem, min(setup.trade_limit, player.gems[gem]))
    for deck in range(DECKS):
        draws |= bit(deck) * (state.decks[deck].left > 0)
    if player.trader != NOTHING:
        for side in range(2):
            given = setup.trader_gems[player.trader, side]
            swaps |= _lots(given, most_to_swap(setup, state, player, player.trader, given))
    rights = affordable(player, setup.spaces, spaces_on_sale(setup, state), RIGHT_DISCOUNT)
    items = affordable(player, setup.items, items_on_sale(state, player), ITEM_DISCOUNT)
    return samples, purchases, sales, draws, rights, items, state.free_traders, swaps, bit(0)


@kernel
def follow_up_options(setup: Record, state: Record) -> tuple[int, int]:
    """The one kind that is due after a draw or in mining, and its subjects."""
    if state.phase != KEEPING:
        return WILD, lanes.bits(whole(state.market.supply) > 0)
    if state.drawn[1] == NOTHING:
        return KEEP, bit(keeping(0, 0))
    subjects, held = bit(keeping(0, 0)) | bit(keeping(1, 0)), state.seats[state.player].held
    # The order is a choice only if both cards go under the same deck.
    if held != NOTHING and setup.items[held].deck == setup.items[state.drawn[0]].deck:
        subjects |= bit(keeping(0, 1)) | bit(keeping(1, 1))
    return KEEP, subjects


@kernel
def _append(kind: int, subjects: int, out: Array, count: int) -> int:
    while subjects:
        out[count] = pack(kind, lanes.lowest_bit(subjects))
        subjects &= subjects - 1
        count += 1
    return count


@kernel
def legal(setup: Record, state: Record, out: Array) -> int:
    if state.phase != ACTING:
        kind, subjects = follow_up_options(setup, state)
        return _append(kind, subjects, out, 0)
    options, count = turn_options(setup, state), 0
    for kind in range(len(options)):
        count = _append(kind, options[kind], out, count)
    return count
