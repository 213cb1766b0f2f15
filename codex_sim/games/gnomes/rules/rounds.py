"""What happens between the actions of two rounds, and at the end of the game."""

from codex_sim.kit import NOBODY, Lanes, Record, copy_into, kernel, lanes, wide
from codex_sim.kit.lanes import whole

from . import market
from .cards import DISTRICTS
from .layout import (
    ACTING,
    BY_ROUNDS,
    EXTRA_ACTIONS,
    GEM_INCOME,
    GEMS,
    GOLD_INCOME,
    PICKING_WILDS,
    TOLL,
)


@kernel
def seat_after(setup: Record, seat: int, steps: int) -> int:
    moved = wide(seat) + steps
    return moved - setup.players * (moved >= setup.players)


@kernel
def begin_round(setup: Record, state: Record) -> None:
    state.phase, state.player, state.right_bought = ACTING, state.first, False
    for seat in range(setup.players):
        player = state.seats[seat]
        player.actions_left = setup.actions + player.effects[EXTRA_ACTIONS]


@kernel
def finish(setup: Record, state: Record, reason: int) -> None:
    state.player, state.end_reason = NOBODY, reason
    for seat in range(setup.players):
        player = state.seats[seat]
        sold = lanes.total(whole(player.gems) * whole(state.market.current))
        state.tie_breaks[seat] = player.gold + sold


@kernel
def close_actions(state: Record) -> None:
    copy_into(state.market.target, state.closing_targets)


@kernel
def production(setup: Record, player: Record) -> Lanes:
    """The gems that a player is due in each mining, apart from wilds."""
    symbols = whole(player.symbols)
    stacking = lanes.maximum(symbols - 1, 0) * setup.stacked
    return symbols + stacking + whole(player.gem_effects[GEM_INCOME].amounts)


@kernel
def begin_mining(setup: Record, state: Record) -> None:
    state.phase = PICKING_WILDS
    for step in range(setup.players):
        player = state.seats[seat_after(setup, state.first, step)]
        gems = lanes.minimum(production(setup, player), whole(state.market.supply))
        market.hand_over(state.market, player, gems)
        lanes.store(player.received, 0, gems)
        player.gold += player.effects[GOLD_INCOME]
        player.wilds_left = player.wild_symbols + player.effects[GEM_INCOME]


@kernel
def pick_wild(state: Record, player: Record, gem: int) -> None:
    picked = market.only(state.market, gem, 1)
    market.hand_over(state.market, player, picked)
    lanes.store(player.received, 0, whole(player.received) + picked)
    player.wilds_left -= 1


@kernel
def continue_mining(setup: Record, state: Record) -> None:
    """Ask for the next wild, or end the round if none is left to pick."""
    if lanes.largest(whole(state.market.supply)):
        for step in range(setup.players):
            state.player = seat_after(setup, state.first, step)
            if state.seats[state.player].wilds_left:
                return
    for seat in range(setup.players):
        state.seats[seat].wilds_left = 0  # those that an empty supply leaves unpicked
    _pay_tolls(setup, state)
    _settle_market(setup, state)
    if state.right_bought:
        _move_gnome(setup, state)
    state.first = seat_after(setup, state.first, 1)
    state.rounds += 1
    if state.rounds == setup.max_rounds:
        finish(setup, state, BY_ROUNDS)
    else:
        begin_round(setup, state)


@kernel
def _pay_tolls(setup: Record, state: Record) -> None:
    for step in range(setup.players):
        payer = state.seats[seat_after(setup, state.first, step)]
        for other in range(setup.players):
            if other != step:
                owner = state.seats[seat_after(setup, state.first, other)]
                due = lanes.total(whole(payer.received) * whole(owner.gem_effects[TOLL].amounts))
                paid = min(due, payer.gold)
                payer.gold -= paid
                owner.gold += paid


@kernel
def _settle_market(setup: Record, state: Record) -> None:
    mined, held = whole(state.seats[0].received), whole(state.seats[0].gems)
    for seat in range(1, setup.players):
        mined += whole(state.seats[seat].received)
        held += whole(state.seats[seat].gems)
    market.settle(setup, state.market, mined)
    if state.rounds == 0:
        totals = lanes.scratch(GEMS)
        lanes.store(totals, 0, held)
        gold = market.correct(setup, state.market, totals)
        for seat in range(setup.players):
            state.seats[seat].gold += gold


@kernel
def _move_gnome(setup: Record, state: Record) -> None:
    district = wide(state.gnome)
    for _ in range(DISTRICTS - 1):
        district = district % DISTRICTS + 1
        if state.filled & setup.districts[district]:
            state.gnome = district
            return
