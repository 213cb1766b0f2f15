"""The two yardstick bots."""

from codex_sim.kit import NOTHING, Record, action_at, action_of, below, kernel

from ..rules import placement, supply, turn
from ..rules.layout import DECK, DRAW, PLAY, SIDE, SIDES


@kernel
def choose_random(setup: Record, state: Record, bot: Record, stream: Record) -> int:
    """Any legal action with equal odds. It finds only the one that it picks."""
    if turn.choosing_side(state):
        return action_of(SIDE, below(stream, SIDES))
    player = state.seats[state.player]
    plays = player.plays_before[player.held]
    picked = below(stream, plays + supply.draw_count(setup, state, state.player))
    if picked >= plays:
        return action_of(DRAW, supply.nth_source(state, picked - plays))
    slot = 0
    for later in range(1, player.held):
        slot += player.plays_before[later] <= picked
    card, skipped = player.hand[slot], picked - player.plays_before[slot]
    return action_at(PLAY, card, placement.nth_fitting(setup, player.board, card, skipped))


@kernel
def choose_greedy(setup: Record, state: Record, bot: Record, stream: Record) -> int:
    """Plays its highest-scoring card on any cell that takes it, or else draws the most points."""
    if turn.choosing_side(state):
        return action_of(SIDE, below(stream, SIDES))
    player = state.seats[state.player]
    best, most, cells = NOTHING, NOTHING, 0
    for slot in range(player.held):
        card = player.hand[slot]
        count = player.plays_before[slot + 1] - player.plays_before[slot]
        if count and setup.faces[card].points > most:
            best, most, cells = card, setup.faces[card].points, count
    if cells:
        cell = placement.nth_fitting(setup, player.board, best, below(stream, cells))
        return action_at(PLAY, best, cell)

    for slot in range(state.market_count):
        if setup.faces[state.market[slot]].points > most:
            best, most = slot, setup.faces[state.market[slot]].points
    below_mean = most * setup.card_count < setup.total_points
    return action_of(DRAW, DECK if below_mean and supply.cards_left(setup, state) else best)
