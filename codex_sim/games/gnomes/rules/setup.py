"""From checked rules and cards to the record that the kernels read."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from codex_sim.kit import NOTHING, Array, CardSet, InputError, Record, blank

from . import prospects
from .cards import AREAS, DECKS, EFFECTS, GEMS, TOWN, TRADER_PAIRS, Item, Space, Tile
from .layout import EXTRA_ACTIONS, GEM_INCOME, SETUP, TIERS, UNLIMITED
from .parameters import END_POINTS, REMOVED_ITEMS, GnomesRules

_COPIED = (
    *("start_prices", "min_price", "max_price", "actions", "sample_cost", "trade_limit"),
    *("gold_action", "max_rounds"),
)


def build(rules: GnomesRules, cards: CardSet, players: int) -> Record:
    setup = blank(SETUP)
    setup.players = players
    for name in _COPIED:
        setup[name] = getattr(rules, name)
    setup.gem_supply = UNLIMITED if rules.gem_supply is None else rules.gem_supply
    setup.stacked = rules.mining_yield == "stacked"
    setup.end_points = rules.end_points or END_POINTS[players]
    setup.finishes_round = rules.ending == "round"
    setup.newcomer.gold = rules.start_gold
    setup.newcomer.held = setup.newcomer.trader = NOTHING
    setup.trader_gems[:] = [[GEMS.index(gem) for gem in pair] for pair in TRADER_PAIRS]
    (
        setup.traders_first[: len(setup.trader_gems)],
        setup.traders_second[: len(setup.trader_gems)],
    ) = setup.trader_gems.T

    _fill_spaces(setup, cards["spaces"])
    _fill_tiles(setup, cards["tiles"])
    _fill_items(setup, cards["items"])
    for stack, size in enumerate(np.diff(setup.stack_starts)):
        if rules.remove_from == "every_tier" or stack % TIERS == 0:
            setup.removals[stack] = min(size, REMOVED_ITEMS[players])
    prospects.fill(setup)
    return setup


def most_decisions(setup: Record) -> int:
    """An action takes two decisions at most, a wild one, and each player samples a tile once."""
    items = setup.items
    extra = items["amount"][items["effect"] == EXTRA_ACTIONS].sum()
    wilds = setup.tiles["wilds"].sum() + items["amount"][items["effect"] == GEM_INCOME].sum()
    a_round = 2 * (setup.players * setup.actions + extra) + wilds
    return int(setup.max_rounds * a_round + setup.players * setup.space_starts[-1])


def _grouped(rows: Sequence[Any], groups: Sequence[int], ids: Array, starts: Array) -> list[Any]:
    """The rows in the order of their groups. Fills in their ids, and where each group starts."""
    ordered = [rows[index] for index in np.argsort(groups, kind="stable")]
    ids[: len(rows)] = [row.id for row in ordered]
    starts[:] = np.searchsorted(sorted(groups), range(len(starts)))
    return ordered


def _area(space: Space) -> int:
    return AREAS.index("diamantina" if space.district == TOWN else "district")


def _fill_spaces(setup: Record, spaces: Sequence[Space]) -> None:
    areas = list(map(_area, spaces))
    for index, space in enumerate(_grouped(spaces, areas, setup.space_ids, setup.space_starts)):
        setup.spaces[index].cost, setup.spaces[index].area = space.cost, _area(space)
        setup.districts[space.district] |= 1 << index


def _fill_tiles(setup: Record, tiles: Sequence[Tile]) -> None:
    areas = [AREAS.index(tile.area) for tile in tiles]
    for index, tile in enumerate(_grouped(tiles, areas, setup.tile_ids, setup.tile_starts)):
        filled = setup.tiles[index]
        filled.yields, filled.wilds, filled.points = tile.yields, tile.yields_wild, tile.points
    counts = zip(AREAS, np.diff(setup.space_starts), np.diff(setup.tile_starts), strict=True)
    for area, spaces, found in counts:
        if found < spaces:
            raise InputError(
                f"Every space needs a tile: there are {spaces} {area} spaces, "
                f"and the tiles table has {found} rows with the area {area}."
            )


def _stack(item: Item) -> int:
    return DECKS.index(item.deck) * TIERS + item.tier - 1


def _fill_items(setup: Record, items: Sequence[Item]) -> None:
    stacks = list(map(_stack, items))
    for index, item in enumerate(_grouped(items, stacks, setup.item_ids, setup.stack_starts)):
        filled = setup.items[index]
        filled.cost, filled.points = item.cost, item.points
        filled.deck, filled.stack = DECKS.index(item.deck), _stack(item)
        filled.effect, filled.amount = EFFECTS.index(item.effect), item.amount
        filled.gem = GEMS.index(item.gem) if item.gem in GEMS else NOTHING
        setup.deck_items[filled.deck] |= 1 << index
