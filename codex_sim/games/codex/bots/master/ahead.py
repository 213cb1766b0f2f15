"""Between placings that are rated alike, a `master` with no scouts looks at its own next turn.

Those are the weights of earlier releases, whose runs replay through this. Today's have learnt in
training what such a look shows.
"""

from codex_sim.kit import Record, ask_master, best_offers, kernel, lanes, wide

from ...rules import hidden, turn
from ...rules.layout import DRAW, PLACE
from . import bot as one_turn

_MOST, _REACH = 4, 1100  # placings, and how far below the best rating
_FROM_STAGE = 3  # any later, the end of the game decides
_USUAL_POINTS = 2  # of a rival's turn


@kernel
def consider(setup: Record, state: Record, bot: Record, stream: Record) -> None:
    mind, plan, seat = bot.mind, bot.plan, state.player
    one_turn.consider(setup, state, bot, stream)
    if bot.scouting.is_trained:
        return
    if state.phase != PLACE or mind.is_hasty or plan.stage < _FROM_STAGE or plan.turns_left < 2:
        return
    actions, merits = lanes.scratch(_MOST), lanes.scratch(_MOST)
    count, rating = best_offers(mind, actions, merits, _MOST, _REACH), mind.best_rating
    if count < 2:
        return
    hidden.copy(setup, state, plan.world)
    hidden.resample(setup, plan.world, seat, stream)
    mind.is_hasty = plan.is_ahead = True
    chosen, best = actions[0], wide(lanes.LOWEST)
    for index in range(count):
        if not _play_on(setup, bot, stream, actions[index]):
            chosen = actions[0]
            break
        merit = wide(merits[index]) // 2 + mind.best_rating
        if merit > best:
            chosen, best = actions[index], merit
    mind.is_hasty = plan.is_ahead = False
    mind.chosen_action, mind.best_rating = chosen, rating


@kernel
def _play_on(setup: Record, bot: Record, stream: Record, placing: int) -> bool:
    """Place, draw from the market, let the rivals pass, and rate the next placing, if it can."""
    trial, seat, action = bot.plan.trial, bot.plan.world.player, wide(placing)
    hidden.copy(setup, bot.plan.world, trial)
    for phase in (DRAW, PLACE):
        turn.apply(setup, trial, action)
        if trial.phase != phase or trial.scores[seat] >= setup.end_score:
            return False
        if phase == PLACE:
            if trial.player < 0 or not trial.seats[seat].board.open_count:
                return False
            trial.player, trial.rounds = seat, bot.plan.world.rounds + 1
            for rival in range(setup.players):
                gain = max(min(_USUAL_POINTS, setup.end_score - 1 - trial.scores[rival]), 0)
                trial.scores[rival] += gain * (rival != seat)
        action = ask_master(setup, trial, bot, stream)
    return True
