"""`steady` plays the economy: it picks a goal, and takes the most gainful step toward it."""

from codex_sim.kit import NOTHING, Array, Record, kernel, lanes
from codex_sim.kit.lanes import whole

from ..rules import options
from ..rules.layout import (
    ACTING,
    BUY_RIGHT,
    DRAW,
    KEEP,
    KEEPING,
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
def choose_steady(setup: Record, state: Record, bot: Record, stream: Record) -> int:
    ahead, keeps = goals.outlook(setup, state, bot), state.phase == KEEPING
    count = (
        goals.list_drawn(setup, state, bot)
        if keeps
        else goals.list_all(setup, state, bot, stream.key)
    )
    goals.rate(setup, state, bot, ahead, count)
    goal = goals.take_best(bot.goals, count)
    if keeps:
        return pack(KEEP, keeping(0, 0)) if goal == NOTHING else goal
    return pursue(setup, state, bot, ahead, goal)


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
    goal_count, count = goals.list_all(setup, state, bot, 0), 0
    goals.rate(setup, state, bot, ahead, goal_count)
    for _ in range(_GOALS_SEARCHED):
        goal = goals.take_best(bot.goals, goal_count)
        count = add(out, count, pursue(setup, state, bot, ahead, goal))
    for goal in bot.goals.actions[:goal_count]:
        if not lanes.bits(cost_of(setup, player, goal) > whole(player.gems)):
            count = add(out, count, goal)
    return add(out, count, pack(TAKE_GOLD, 0))
