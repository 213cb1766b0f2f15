"""`steady` plays the economy: it picks a goal, and takes the most gainful step toward it."""

from codex_sim.kit import NOTHING, Array, Record, kernel, lanes
from codex_sim.kit.lanes import whole

from ..rules import options
from ..rules.layout import (
    ACTING,
    BUY_RIGHT,
    DRAW,
    DRAWN,
    KEEP,
    KEEPING,
    MOST_ACTIONS,
    PICKING_WILDS,
    SAMPLE,
    TAKE_GOLD,
    bit,
    keeping,
    pack,
    unpack,
)
from ..rules.options import cost_of
from . import goals, steps
from .goals import Outlook
from .simple import wild_for
from .styles import CENTS

_GOALS_SEARCHED = 6


@kernel
def best_goal(listed: Array, rates: Array, count: int) -> int:
    """Take the goal with the highest rate off the list; NOTHING if none is within reach."""
    best, best_rate = 0, 0
    for index in range(count):
        best = index if rates[index] > best_rate else best
        best_rate = max(best_rate, rates[index])
    rates[best] = 0
    return listed[best] if best_rate else NOTHING


@kernel
def pursue(setup: Record, state: Record, bot: Record, ahead: Outlook, goal: int) -> int:
    player = state.seats[state.player]
    kind, subject = unpack(goal)
    cost = cost_of(setup, player, goal)
    lack = lanes.maximum(cost - whole(player.gems), 0)
    if state.phase == PICKING_WILDS:
        return wild_for(state, lack, ahead[0])
    if kind == DRAW:
        return goal
    if kind == BUY_RIGHT and not player.sampled & bit(subject):
        # It looks first, unless that gold is just what it needs for the gems.
        spare = player.gold - lanes.total(lack * whole(state.market.current))
        if setup.sample_cost * CENTS <= bot.sampling and spare >= setup.sample_cost:
            return pack(SAMPLE, subject)
    if goal != NOTHING and not lanes.largest(lack):
        return goal
    return steps.toward(setup, state, bot, ahead, cost)


@kernel
def _keep_better(setup: Record, state: Record, bot: Record, ahead: Outlook) -> int:
    kept, kept_rate = 0, 0
    for slot in range(DRAWN):
        if state.drawn[slot] != NOTHING:
            rate = goals.rate_item(setup, state, bot, ahead, setup.items[state.drawn[slot]])
            if rate > kept_rate:
                kept, kept_rate = slot, rate
    return pack(KEEP, keeping(kept, 0))


@kernel
def choose_steady(setup: Record, state: Record, bot: Record, stream: Record) -> int:
    ahead = goals.outlook(setup, state, bot)
    if state.phase == KEEPING:
        return _keep_better(setup, state, bot, ahead)
    listed, rates = lanes.scratch(MOST_ACTIONS), lanes.scratch(MOST_ACTIONS)
    count = goals.rate_all(setup, state, bot, ahead, stream.key, listed, rates)
    return pursue(setup, state, bot, ahead, best_goal(listed, rates, count))


@kernel
def add(out: Array, count: int, action: int) -> int:
    for index in range(count):
        if out[index] == action:
            return count
    out[count] = action
    return count + 1


@kernel
def shortlist(setup: Record, state: Record, bot: Record, out: Array) -> int:
    """Steady's step toward each of its best goals, every purchase within reach, and taking gold."""
    if state.phase != ACTING:
        return options.legal(setup, state, out)
    ahead, player = goals.outlook(setup, state, bot), state.seats[state.player]
    listed, rates = lanes.scratch(MOST_ACTIONS), lanes.scratch(MOST_ACTIONS)
    goal_count, count = goals.rate_all(setup, state, bot, ahead, 0, listed, rates), 0
    for _ in range(_GOALS_SEARCHED):
        goal = best_goal(listed, rates, goal_count)
        count = add(out, count, pursue(setup, state, bot, ahead, goal))
    for goal in listed[:goal_count]:
        if not lanes.bits(cost_of(setup, player, goal) > whole(player.gems)):
            count = add(out, count, goal)
    return add(out, count, pack(TAKE_GOLD, 0))
