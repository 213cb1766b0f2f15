"""The two yardstick bots."""

from codex_sim.engine import lanes
from codex_sim.engine.actions import action_at, action_of
from codex_sim.engine.jit import kernel
from codex_sim.engine.random import below
from codex_sim.engine.records import NOTHING, Record
from codex_sim.games.edges import placement, supply, turn
from codex_sim.games.edges.layout import DECK, DRAW, PLAY, SIDE, SIDES


@kernel
def choose_random(setup: Record, state: Record, bot: Record, stream: Record) -> int:
    """Any legal action with equal odds, in one pass that lists none.

    It starts with the draws. Each group of plays then replaces the kept group with odds of its
    share of all actions so far.
    """
    if turn.choosing_side(state):
        return action_of(SIDE, below(stream, SIDES))
    player, draws = state.seats[state.player], supply.draw_count(setup, state, state.player)
    board, total = player.board, draws
    kept_fits = kept_block = kept_card = 0
    for slot in range(player.held):
        card = player.hand[slot]
        for block in range(0, board.cell_count, lanes.WIDTH):
            fits = placement.fitting(setup, board, block, card)
            total += lanes.count_bits(fits)
            if below(stream, total) < lanes.count_bits(fits):
                kept_fits, kept_block, kept_card = fits, block, card
    if not kept_fits:
        return action_of(DRAW, supply.nth_source(state, below(stream, draws)))
    lane = lanes.nth_bit(kept_fits, below(stream, lanes.count_bits(kept_fits)))
    return action_at(PLAY, kept_card, board.cells[kept_block + lane])


@kernel
def choose_greedy(setup: Record, state: Record, bot: Record, stream: Record) -> int:
    """Plays its highest-scoring card on any cell that takes it, or else draws the most points."""
    if turn.choosing_side(state):
        return action_of(SIDE, below(stream, SIDES))
    player = state.seats[state.player]
    best, most, cells = NOTHING, NOTHING, 0
    for slot in range(player.held):
        card = player.hand[slot]
        count = placement.count_fitting(setup, player.board, card)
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
