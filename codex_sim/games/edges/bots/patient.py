"""How `search` plays: by `steady`'s values, but it gathers cards while there is time."""

from codex_sim.kit import Array, Record, action_of, kernel

from ..rules import scoring, supply, turn
from ..rules.layout import DECK, DRAW, UNIT
from . import steady
from .survey import NO_MOVE

# These were tuned against `steady` on the stand-in set. Values are in UNITs.
OBJECTIVE_POINT, PAIR = 96, 7
_PLAY_PERCENT = 47  # of a play's value, which counts against the best draw's
_POINTS_A_PLAY = 2  # that the leader gains while one card is played
_HASTE = 54  # what a play gains for each such point by which the hand would outlast the game


@kernel
def _best_draw(setup: Record, state: Record, aims: Record) -> tuple[int, int]:
    """By a card's front alone: one that fits nowhere now will likely fit by its turn."""
    best = steady.deck_value(setup, state, aims) if supply.cards_left(setup, state) else NO_MOVE
    source = DECK
    for slot in range(state.market_count):
        face = setup.faces[state.market[slot]]
        value = UNIT * face.points
        for goal in range(setup.goal_count):
            count = scoring.count_of(setup, state, state.player, goal)
            added = face.tally.of[setup.objectives[state.goals[goal]].symbol]
            value += steady.progress(aims, goal, count + added)
        if value > best:
            best, source = value, slot
    return best, action_of(DRAW, source)


@kernel
def choose_patient(setup: Record, state: Record, bot: Record, stream: Record) -> int:
    """A card in the hand can wait for its best cell, so it draws until it must play them out."""
    aims = bot.aims
    steady.take_aim(setup, state, aims, OBJECTIVE_POINT, PAIR)
    if turn.choosing_side(state):
        return steady.best_side(setup, state, aims, stream)

    best, play, playable = steady.best_play(setup, state, aims)
    to_go = steady.points_to_go(setup, state)
    if not supply.draw_count(setup, state, state.player) or (playable and not to_go):
        return play
    drawn, draw = _best_draw(setup, state, aims)
    haste = _HASTE * max(_POINTS_A_PLAY * playable - to_go, 0)
    return play if playable and _PLAY_PERCENT * best // 100 + haste >= drawn else draw


@kernel
def shortlist(setup: Record, state: Record, bot: Record, out: Array) -> int:
    """Every draw, and each card on its best cell. More cells would add more noise than choice."""
    if turn.choosing_side(state):
        return turn.list_sides(out)
    player, aims = state.seats[state.player], bot.aims
    steady.take_aim(setup, state, aims, OBJECTIVE_POINT, PAIR)
    count = turn.list_draws(setup, state, out)
    for slot in range(player.held):
        value, out[count] = steady.play_of(setup, state, aims, player.hand[slot])
        count += value != NO_MOVE
    return count
