"""What an action means, and why one cannot be taken."""

from codex_sim.game_parts.card_games import Naming
from codex_sim.kit import NOTHING, Record, State

from ..rules import layout, options
from ..rules.cards import DECKS, GEMS, TRADER_PAIRS, TRADERS, gems_in_words
from ..rules.layout import (
    ACTING,
    BUY_GEMS,
    BUY_ITEM,
    BUY_RIGHT,
    DRAW,
    KEEP,
    KEEPING,
    PICKING_WILDS,
    SAMPLE,
    SELL_GEMS,
    TAKE_GOLD,
    TAKE_TRADER,
    USE_TRADER,
    WILD,
)
from ..rules.options import cost_of
from ..rules.parameters import MOST_SWAPPED, MOST_TRADED
from .view import members

_NO_ACTION = "that number is no action of this game"
_DUE = {ACTING: "take an action", KEEPING: "keep a drawn item", PICKING_WILDS: "pick a wild's gem"}
_REFUSALS = {
    DRAW: "that deck is empty",
    TAKE_TRADER: "that trader is not free",
    KEEP: "the drawn cards allow no such choice",
    WILD: "the supply has none of that gem",
}

ENDINGS = {
    "end_points": "when a player has enough points",
    "sold_out": "when nothing is left to buy",
    "max_rounds": "at the limit on rounds",
}


def describe(state: State, action: int, name: Naming = lambda _table, number: number) -> str:
    setup = state.setup
    kind, subject = layout.unpack(action)
    if kind in (BUY_GEMS, SELL_GEMS, USE_TRADER):
        gem, count = layout.split_lot(subject)
        if kind != USE_TRADER:
            return f"{'buy' if kind == BUY_GEMS else 'sell'} {count} {GEMS[gem]}"
        taken = options.swapped_for(setup, state.record.seats[state.player].trader, gem)
        return f"trade {count} {GEMS[gem]} for {GEMS[taken]}"
    if kind in (SAMPLE, BUY_RIGHT):
        space = name("spaces", setup["space_ids"][subject])
        return f"{'sample' if kind == SAMPLE else 'buy'} space {space}"
    if kind == BUY_ITEM:
        return f"buy item {name('items', setup['item_ids'][subject])}"
    if kind == KEEP:
        kept, held_first = layout.split_keeping(subject)
        order = ", old card under first" if held_first else ""
        return f"keep item {name('items', setup.item_ids[state.record.drawn[kept]])}{order}"
    if kind == DRAW:
        return f"draw from the {DECKS[subject]} deck"
    if kind == TAKE_TRADER:
        return f"take the {TRADERS[subject]} trader"
    return f"mine a wild as {GEMS[subject]}" if kind == WILD else "take gold"


def subject_counts(setup: Record) -> dict[int, int]:
    """How many subjects each kind of action has."""
    spaces, items = (int(setup[name][-1]) for name in ("space_starts", "stack_starts"))
    return {
        **dict.fromkeys((SAMPLE, BUY_RIGHT), spaces),
        **dict.fromkeys((BUY_GEMS, SELL_GEMS, USE_TRADER), len(GEMS) * MOST_TRADED),
        DRAW: len(DECKS),
        BUY_ITEM: items,
        TAKE_TRADER: len(TRADERS),
        TAKE_GOLD: 1,
        KEEP: layout.keeping(1, 1) + 1,
        WILD: len(GEMS),
    }


def why_illegal(state: State, action: int) -> str:
    kind, subject = layout.unpack(action)
    if not 0 <= subject < subject_counts(state.setup).get(kind, 0):
        return _NO_ACTION
    if {KEEP: KEEPING, WILD: PICKING_WILDS}.get(kind, ACTING) != state.record.phase:
        return f"it is time to {_DUE[state.record.phase]}"
    if kind in (BUY_GEMS, SELL_GEMS, USE_TRADER):
        return _why_not_traded(state, kind, *layout.split_lot(subject))
    return _REFUSALS.get(kind) or _why_not_bought(state, action)


def _why_not_traded(state: State, kind: int, gem: int, count: int) -> str:
    player, market = state.record.seats[state.player], state.record.market
    if kind == USE_TRADER and player.trader == NOTHING:
        return "the player has no trader"
    if kind == USE_TRADER and GEMS[gem] not in TRADER_PAIRS[player.trader]:
        return f"the {TRADERS[player.trader]} trader takes no {GEMS[gem]}"
    limit = MOST_SWAPPED if kind == USE_TRADER else state.setup.trade_limit
    if count > limit:
        return f"one action moves at most {limit} gems"
    if kind == BUY_GEMS and count * market.current[gem] > player.gold:
        return f"that costs {count * market.current[gem]} gold, and the player has {player.gold}"
    if kind != BUY_GEMS and count > player.gems[gem]:
        return f"the player has {player.gems[gem]} {GEMS[gem]}"
    return "the supply has too few of that gem"


def _why_not_bought(state: State, action: int) -> str:
    setup, record, player = state.setup, state.record, state.record.seats[state.player]
    kind, subject = layout.unpack(action)
    if kind == BUY_ITEM and subject not in members(options.items_on_sale(record, player)):
        return "that item is neither face up nor in the hand"
    if kind != BUY_ITEM and subject not in members(record.filled):
        return "that space is empty"
    if kind == SAMPLE:
        if subject in members(player.sampled):
            return "the player has seen that tile"
        return f"a sample costs {setup.sample_cost} gold, and the player has {player.gold}"
    if kind == BUY_RIGHT and subject not in members(options.spaces_on_sale(setup, record)):
        return f"only Diamantina and the gnome's district {record.gnome} are open"
    missing = (cost_of(setup, player, action) - player.gems).clip(0)
    return f"the player lacks {gems_in_words(missing)}"
