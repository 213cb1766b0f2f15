"""The tables that `--record` adds: prices, purchases, and what chance showed to whom."""

from codex_sim.kit import AT_THE_END, NOTHING, Array, Column, Detail, Record, kernel, lanes

from ..rules import cards
from ..rules.layout import BUY_ITEM, BUY_RIGHT, GEMS, MINING_RIGHT, SAMPLE, SOURCES, bit, unpack
from ..rules.options import cost_of


@kernel
def _write_prices(setup: Record, state: Record, action: int, rows: Array, count: int) -> int:
    """A round's rows are written as it begins, and get their targets once it is over."""
    if count > state.rounds * GEMS:
        return count
    for gem in range(GEMS):
        if count:
            rows[count - GEMS + gem].target = state.closing_targets[gem]
        if action != AT_THE_END:
            row = rows[count + gem]
            row["round"], row.gem, row.current = state.rounds + 1, gem, state.market.current[gem]
    return count if action == AT_THE_END else count + GEMS


@kernel
def _begin_row(state: Record, row: Record) -> Record:
    row["round"], row.seat = state.rounds + 1, state.player
    row["item"] = row.space = row.tile = NOTHING
    return row


@kernel
def _write_purchases(setup: Record, state: Record, action: int, rows: Array, count: int) -> int:
    kind, subject = unpack(action)
    if kind not in (BUY_RIGHT, BUY_ITEM):
        return count
    row = _begin_row(state, rows[count])
    if kind == BUY_RIGHT:
        tile = state.tiles[subject]
        row.space, row.tile = setup.space_ids[subject], setup.tile_ids[tile]
        row.kind, row.points = MINING_RIGHT, setup.tiles[tile].points
    else:
        row["item"] = setup.item_ids[subject]
        row.kind, row.points = setup.items[subject].deck, setup.items[subject].points
    paid = cost_of(setup, state.seats[state.player], action)
    row.price = lanes.total(paid * lanes.whole(state.market.current))
    return count + 1


@kernel
def _write_finds(setup: Record, state: Record, action: int, rows: Array, count: int) -> int:
    """A row for each item turned face up, and for the first look that anyone takes at a tile."""
    if action == AT_THE_END:
        return count
    items = state.turned_up
    while items:
        row = _begin_row(state, rows[count])
        row["item"], row.buyer = setup.item_ids[lanes.lowest_bit(items)], NOTHING
        items &= items - 1
        count += 1
    kind, subject = unpack(action)
    if kind in (SAMPLE, BUY_RIGHT) and not _sampled_by_anyone(setup, state) & bit(subject):
        row = _begin_row(state, rows[count])
        row.space, row.tile = setup.space_ids[subject], setup.tile_ids[state.tiles[subject]]
        row.buyer = NOTHING
        count += 1
    if kind in (BUY_RIGHT, BUY_ITEM):
        for row in rows[:count]:
            if (kind == BUY_RIGHT and row.space == setup.space_ids[subject]) or (
                kind == BUY_ITEM and row["item"] == setup.item_ids[subject]
            ):
                row.buyer = state.player
    return count


@kernel
def _sampled_by_anyone(setup: Record, state: Record) -> int:
    spaces = 0
    for seat in range(setup.players):
        spaces |= state.seats[seat].sampled
    return spaces


def _things_to_buy(setup: Record) -> int:
    return int(setup.space_starts[-1] + setup.stack_starts[-1])


_WHO_AND_WHAT = (
    Column("seat"),
    Column("round"),
    *(Column(name, optional=True) for name in ("item", "space", "tile")),
)

DETAILS = {
    "prices": Detail(
        (Column("round"), Column("gem", cards.GEMS), Column("current"), Column("target")),
        _write_prices,
        lambda setup: GEMS * int(setup.max_rounds),
    ),
    "purchases": Detail(
        (*_WHO_AND_WHAT, Column("kind", SOURCES), Column("points"), Column("price")),
        _write_purchases,
        _things_to_buy,
    ),
    "finds": Detail((*_WHO_AND_WHAT, Column("buyer", optional=True)), _write_finds, _things_to_buy),
}
