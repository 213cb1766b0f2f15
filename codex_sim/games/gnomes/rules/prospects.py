"""What the bots expect each card to bring in, worked out from the tables before play."""

import numpy as np

from codex_sim.kit import NOTHING, Array, Record, kernel

from .cards import EFFECTS
from .layout import AREAS, COST_BITS, GEMS, PARTS, PROSPECT, STACKS, TIERS, bit, halves

# How often a round a discount saves its gems, and how many of one gem a rival mines in a round.
_RIGHT_DISCOUNT_USES, _ITEM_DISCOUNT_USES = 0.25, 0.35
_MINED_BY_A_RIVAL = 0.7
_ACTION_OVER_GOLD = 1.6  # the best action is worth more than taking gold


def _yield_of_effects(setup: Record) -> dict[str, tuple[float, float]]:
    """The gems and the gold that 1 of each effect's amount is worth in a round."""
    return {
        "none": (0, 0),
        "extra_actions": (0, _ACTION_OVER_GOLD * max(setup.gold_action, setup.start_prices.mean())),
        "gold_income": (0, 1),
        "gem_income": (1, 0),
        "right_discount": (_RIGHT_DISCOUNT_USES, 0),
        "item_discount": (_ITEM_DISCOUNT_USES, 0),
        "toll": (0, _MINED_BY_A_RIVAL * (setup.players - 1)),
    }


def fill(setup: Record) -> None:
    for tile in setup.tiles:
        tile.prospect.gems = tile.yields * PARTS
        tile.prospect.wilds, tile.prospect.points = tile.wilds * PARTS, tile.points * PARTS
    yields = _yield_of_effects(setup)
    for item in setup.items:
        gems, gold = (round(each * item.amount * PARTS) for each in yields[EFFECTS[item.effect]])
        item.prospect.points, item.prospect.gold = item.points * PARTS, gold
        if item.gem == NOTHING:
            item.prospect.wilds = gems
        else:
            item.prospect.gems[item.gem] = gems

    for area in range(AREAS):
        tiles = setup.tiles[slice(*setup.tile_starts[area : area + 2])]
        _average(tiles["prospect"], setup.average_tiles[area])
    for stack in range(STACKS):
        items = setup.items[slice(*setup.stack_starts[stack : stack + 2])]
        average = setup.average_items[stack]
        _average(items["prospect"], average.prospect)
        average.deck = stack // TIERS
        # Rounding the running total keeps the number of gems right.
        running = np.rint(items["cost"].sum(axis=0).cumsum() / max(len(items), 1))
        average.cost = np.diff(running, prepend=0)

    for priced in (setup.spaces, setup.items, setup.average_items):
        priced["cost_bytes"] = (priced["cost"] << COST_BITS * np.arange(GEMS)).sum(axis=1)
    kinds = setup.tiles, setup.items, setup.average_items
    for gains in (setup.average_tiles, *(kind["prospect"] for kind in kinds)):
        gains["first_gems"], gains["last_gems"] = halves(*gains["gems"].reshape(-1, 2, 2).T)
        gains["wilds_and_points"] = halves(gains["wilds"], gains["points"])


def _average(prospects: Array, into: Record) -> None:
    for field in PROSPECT.names or ():
        into[field] = np.rint(prospects[field].sum(axis=0) / max(len(prospects), 1))


@kernel
def of_space(setup: Record, state: Record, player: Record, space: int) -> Record:
    """Its tile's prospect if the player has sampled it, and otherwise an average one."""
    if player.sampled & bit(space):
        return setup.tiles[state.tiles[space]].prospect
    return setup.average_tiles[setup.spaces[space].area]
