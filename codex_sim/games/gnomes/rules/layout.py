"""The records of Gnomes, and how actions are packed into integers.

Kernels number the spaces, tiles and items from 0, and hold a set of them as an integer's bits.
"""

from typing import Any

import numpy as np

from codex_sim.kit import MOST_PLAYERS, Int, kernel, record, state_record, wide

from . import cards
from .cards import DISTRICTS, MOST_ROWS
from .parameters import MOST_TRADED

GEMS = len(cards.GEMS)
AREAS = len(cards.AREAS)
DECKS = len(cards.DECKS)
TIERS = len(cards.NUMERALS)
STACKS = DECKS * TIERS  # a stack is one tier of one deck, which an item's back shows
TRADERS = len(cards.TRADERS)
DRAWN = 2
RING = 64  # a deck's room: a power of two, and at least MOST_ROWS
UNLIMITED = 2**30  # more gems than any game can take

Bits = np.int64
BY_GEM = (Int, GEMS)

EFFECTS = len(cards.EFFECTS)
NO_EFFECT, EXTRA_ACTIONS, GOLD_INCOME, GEM_INCOME, RIGHT_DISCOUNT, ITEM_DISCOUNT, TOLL = range(
    EFFECTS
)

SOURCES = (*cards.DECKS, "mining_right")  # of points
JEWELRY, ARTIFACT, MINING_RIGHT = range(len(SOURCES))

# A turn's kinds of decision come first. The last two are each a phase of their own.
KINDS = (
    *("sample", "buy_gems", "sell_gems", "draw", "buy_right", "buy_item"),
    *("take_trader", "use_trader", "take_gold", "keep", "wild"),
)
KIND_COUNT = len(KINDS)
SAMPLE, BUY_GEMS, SELL_GEMS, DRAW, BUY_RIGHT, BUY_ITEM = range(6)
TAKE_TRADER, USE_TRADER, TAKE_GOLD, KEEP, WILD = range(BUY_ITEM + 1, KIND_COUNT)
_KIND_BITS = 4
MOST_ACTIONS = 3 * MOST_ROWS + 2 * GEMS * MOST_TRADED  # a loose bound

PHASES = ("action", "keep", "wild")
ACTING, KEEPING, PICKING_WILDS = range(len(PHASES))

END_REASONS = ("end_points", "sold_out", "max_rounds")
BY_POINTS, SOLD_OUT, BY_ROUNDS = range(len(END_REASONS))

# What the bots expect of a card, or of an unseen one, in PARTS of a point, a gem or a gold.
PARTS = 16
PROSPECT = record(
    gems=BY_GEM,  # these three come each round
    wilds=Int,
    gold=Int,
    points=Int,
    first_gems=Int,  # the same again as `halves`, which are quicker to list and to multiply
    last_gems=Int,
    wilds_and_points=Int,
)
HALF_BITS, COST_BITS = 16, 8

SPACE = record(cost=BY_GEM, cost_bytes=Int, area=Int)
TILE = record(yields=BY_GEM, wilds=Int, points=Int, prospect=PROSPECT)
ITEM = record(
    cost=BY_GEM,
    cost_bytes=Int,
    points=Int,
    deck=Int,
    stack=Int,
    effect=Int,
    gem=Int,  # NOTHING for a wild, or where the effect names none
    amount=Int,
    prospect=PROSPECT,
)

MARKET = record(current=BY_GEM, target=BY_GEM, supply=BY_GEM)

DECK = record(
    cards=(np.int8, RING),
    put_by=(np.int8, RING),  # the seat that put each card under and so knows it, or NOBODY
    top=Int,
    left=Int,
)

PLAYER = record(
    gems=BY_GEM,
    symbols=BY_GEM,  # on the player's tiles
    received=BY_GEM,  # in the latest mining
    # The amounts of the player's artifacts, by effect: those that name a gem, and the others.
    gem_effects=(record(amounts=BY_GEM), EFFECTS),
    effects=(Int, EFFECTS),
    points=(Int, len(SOURCES)),
    wild_symbols=Int,
    wilds_left=Int,
    gold=Int,
    actions_left=Int,
    held=Int,
    trader=Int,
    trader_uses=Int,
    sampled=Bits,  # spaces
    rights=Bits,  # spaces
    items=Bits,
)

SETUP = record(
    players=Int,
    start_prices=BY_GEM,
    min_price=Int,
    max_price=Int,
    gem_supply=Int,
    actions=Int,
    sample_cost=Int,
    trade_limit=Int,
    gold_action=Int,
    stacked=Int,
    end_points=Int,
    finishes_round=Int,
    max_rounds=Int,
    newcomer=PLAYER,  # a player at the start
    trader_gems=(Int, (TRADERS, 2)),
    traders_first=(Int, 2 * GEMS),  # the same as lanes
    traders_second=(Int, 2 * GEMS),
    districts=(Bits, DISTRICTS + 1),  # the spaces of each
    deck_items=(Bits, DECKS),
    # Spaces and tiles are sorted by area, and items by stack.
    space_starts=(Int, AREAS + 1),
    tile_starts=(Int, AREAS + 1),
    stack_starts=(Int, STACKS + 1),
    removals=(Int, STACKS),
    space_ids=(Int, MOST_ROWS),
    tile_ids=(Int, MOST_ROWS),
    item_ids=(Int, MOST_ROWS),
    spaces=(SPACE, MOST_ROWS),
    tiles=(TILE, MOST_ROWS),
    items=(ITEM, MOST_ROWS),
    average_tiles=(PROSPECT, AREAS),
    average_items=(ITEM, STACKS),
)

STATE = state_record(
    phase=Int,
    first=Int,  # the start player
    gnome=Int,
    first_gnome=Int,
    right_bought=Int,  # this round
    free_traders=Bits,
    drawn=(Int, DRAWN),
    market=MARKET,
    closing_targets=BY_GEM,  # when the latest round's actions ended
    filled=Bits,  # spaces
    face_up=Bits,  # items, as are the next four
    opening=Bits,  # face up at the start
    turned_up=Bits,  # by the latest decision
    unsold=Bits,  # face up, in a deck or in a hand
    removed=Bits,
    tiles=(np.int8, MOST_ROWS),  # by space, bought or not
    decks=(DECK, DECKS),
    seats=(PLAYER, MOST_PLAYERS),
)


@kernel
def bit(index: int) -> int:
    return 1 << wide(index)


@kernel
def halves(low: Any, high: Any) -> Any:
    return high << HALF_BITS | low


@kernel
def pack(kind: int, subject: int) -> int:
    """The subject is a space, an item, a deck, a trader, a gem, a lot or a keeping."""
    return wide(subject) << _KIND_BITS | kind


@kernel
def unpack(action: int) -> tuple[int, int]:
    return action & (1 << _KIND_BITS) - 1, action >> _KIND_BITS


@kernel
def lot(gem: int, count: int) -> int:
    """Some gems of one kind, to buy, sell or give to a trader."""
    return wide(gem) * MOST_TRADED + count - 1


@kernel
def split_lot(subject: int) -> tuple[int, int]:
    return subject // MOST_TRADED, subject % MOST_TRADED + 1


@kernel
def keeping(kept: int, held_first: int) -> int:
    """Which of the drawn cards stays, and whether the one held before goes under first."""
    return kept + DRAWN * held_first


@kernel
def split_keeping(subject: int) -> tuple[int, int]:
    return subject % DRAWN, subject // DRAWN
