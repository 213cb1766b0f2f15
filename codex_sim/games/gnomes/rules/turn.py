"""What each decision does, and who decides next."""

from codex_sim.kit import NOTHING, Lanes, Record, kernel, lanes
from codex_sim.kit.lanes import whole

from . import decks, market, rounds
from .layout import (
    ACTING,
    BUY_GEMS,
    BUY_ITEM,
    BUY_RIGHT,
    BY_POINTS,
    DRAW,
    DRAWN,
    ITEM_DISCOUNT,
    KEEP,
    KEEPING,
    MINING_RIGHT,
    PICKING_WILDS,
    RIGHT_DISCOUNT,
    SAMPLE,
    SELL_GEMS,
    SOLD_OUT,
    TAKE_TRADER,
    USE_TRADER,
    WILD,
    bit,
    split_keeping,
    split_lot,
    unpack,
)
from .options import cost_for, swapped_for


@kernel
def apply(setup: Record, state: Record, action: int) -> None:
    kind, subject = unpack(action)
    player = state.seats[state.player]
    state.turned_up = 0
    if kind == SAMPLE:
        player.gold -= setup.sample_cost
        player.sampled |= bit(subject)
    elif kind == DRAW:
        state.phase = KEEPING
        for slot in range(DRAWN):
            state.drawn[slot] = decks.take_top(state.decks[subject])
    elif kind == WILD:
        rounds.pick_wild(state, player, subject)
    else:
        _act(setup, state, player, kind, subject)
        player.actions_left -= 1
        _pass_turn(setup, state)
    if state.phase == PICKING_WILDS:
        rounds.continue_mining(setup, state)


@kernel
def _act(setup: Record, state: Record, player: Record, kind: int, subject: int) -> None:
    if kind == BUY_GEMS or kind == SELL_GEMS:  # noqa: SIM109 (a tuple compiles to a loop)
        gem, count = split_lot(subject)
        direction = 1 if kind == BUY_GEMS else -1
        player.gold -= direction * count * state.market.current[gem]
        market.hand_over(state.market, player, market.only(state.market, gem, direction * count))
        market.move_targets(setup, state.market, market.only(state.market, gem, direction))
    elif kind == KEEP:
        _keep(setup, state, player, subject)
    elif kind == BUY_RIGHT:
        _buy_right(setup, state, player, subject)
    elif kind == BUY_ITEM:
        _buy_item(setup, state, player, subject)
    elif kind == TAKE_TRADER:
        if player.trader != NOTHING:
            state.free_traders |= bit(player.trader)
        state.free_traders &= ~bit(subject)
        player.trader = subject
    elif kind == USE_TRADER:
        gem, count = split_lot(subject)
        taken = market.only(state.market, swapped_for(setup, player.trader, gem), count)
        market.hand_over(state.market, player, taken - market.only(state.market, gem, count))
        player.trader_uses += 1
    else:
        player.gold += setup.gold_action


@kernel
def _keep(setup: Record, state: Record, player: Record, subject: int) -> None:
    kept, held_first = split_keeping(subject)
    other, held = state.drawn[1 - kept], player.held
    player.held, state.phase = state.drawn[kept], ACTING
    for item in (held, other) if held_first else (other, held):
        decks.give_back(setup, state, item)


@kernel
def _pay(setup: Record, state: Record, player: Record, cost: Lanes) -> None:
    market.hand_over(state.market, player, 0 - cost)
    market.move_targets(setup, state.market, cost)


@kernel
def _score(state: Record, player: Record, source: int, points: int) -> None:
    player.points[source] += points
    state.scores[state.player] += points


@kernel
def _buy_right(setup: Record, state: Record, player: Record, space: int) -> None:
    tile = setup.tiles[state.tiles[space]]
    _pay(setup, state, player, cost_for(player, setup.spaces[space], RIGHT_DISCOUNT))
    _score(state, player, MINING_RIGHT, tile.points)
    lanes.store(player.symbols, 0, whole(player.symbols) + whole(tile.yields))
    player.wild_symbols += tile.wilds
    player.rights |= bit(space)
    state.filled &= ~bit(space)
    state.right_bought = True


@kernel
def _buy_item(setup: Record, state: Record, player: Record, index: int) -> None:
    item = setup.items[index]
    _pay(setup, state, player, cost_for(player, item, ITEM_DISCOUNT))
    _score(state, player, item.deck, item.points)
    if item.gem == NOTHING:
        player.effects[item.effect] += item.amount
    else:
        player.gem_effects[item.effect].amounts[item.gem] += item.amount
    if player.held == index:
        player.held = NOTHING
    player.items |= bit(index)
    state.unsold &= ~bit(index)
    state.face_up &= ~bit(index)
    decks.refill(setup, state, item.deck)


@kernel
def _next_to_act(setup: Record, state: Record) -> int:
    """All have as many regular actions, so going round and round puts the extra ones last."""
    for step in range(1, setup.players + 1):
        seat = rounds.seat_after(setup, state.player, step)
        if state.seats[seat].actions_left:
            return seat
    return NOTHING


@kernel
def _pass_turn(setup: Record, state: Record) -> None:
    seat = _next_to_act(setup, state)
    reached = lanes.largest(whole(state.scores)) >= setup.end_points
    sold_out = not state.filled | state.unsold
    if sold_out or (reached and (seat == NOTHING or not setup.finishes_round)):
        rounds.close_actions(state)
        state.rounds += 1
        rounds.finish(setup, state, BY_POINTS if reached else SOLD_OUT)
    elif seat == NOTHING:
        rounds.close_actions(state)
        rounds.begin_mining(setup, state)
    else:
        state.player = seat
