"""Plays stored weights that rate their chances, as those of format 1 do. None are trained now."""

from codex_sim.kit import (
    NOTHING,
    SURE,
    Record,
    kernel,
    lanes,
    note,
    offer,
    share,
    wide,
)
from codex_sim.kit.lanes import whole

from ..rules import options
from ..rules.layout import (
    ACTING,
    MOST_ACTIONS,
    TAKE_GOLD,
    pack,
    unpack,
)
from . import facts, goals, steady
from .facts import GOALS, RANK, WATCHED


@kernel
def consider(setup: Record, state: Record, bot: Record, stream: Record) -> None:
    ahead, player = goals.outlook(setup, state, bot), state.seats[state.player]
    listed, rates = bot.goals.actions, bot.goals.rates
    actions, aims, nearness = (
        lanes.scratch(MOST_ACTIONS),
        lanes.scratch(MOST_ACTIONS),
        lanes.scratch(GOALS),
    )
    goal_count, count, top = goals.list_all(setup, state, bot, 0), 0, 1
    goals.rate(setup, state, bot, ahead, goal_count)
    for index in range(goal_count):
        rates[index] *= not (bot.mind.barred and facts.is_barred(setup, bot, listed[index]))
        top = max(top, rates[index])
    watched = lanes.scratch(GOALS)
    for rank in range(GOALS):
        best = 0
        for index in range(goal_count):
            best = max(best, rates[index])
        watched[rank] = goals.take_best(bot.goals, goal_count)
        if state.phase == ACTING:
            aims[count], nearness[rank] = rank, (top - best) * 10 // top
            count = steady.add(
                actions, count, steady.pursue(setup, state, bot, ahead, watched[rank])
            )
    pursued = count
    if state.phase != ACTING:
        count = options.legal(setup, state, actions)
    else:
        for goal in listed[:goal_count]:
            if facts.is_purchase(goal) and not lanes.bits(
                options.cost_of(setup, player, goal) > whole(player.gems)
            ):
                count = steady.add(actions, count, goal)
        count = steady.add(actions, count, pack(TAKE_GOLD, 0))

    stage = facts.note_table(setup, state, bot, ahead, watched)
    share(bot)
    for index in range(count):
        rank = aims[index] if index < pursued else GOALS
        kind = unpack(actions[index])[0]
        note(bot, RANK, rank, kind, nearness[rank] if rank < GOALS else 0)
        aim = watched[rank] if WATCHED <= rank < GOALS else NOTHING
        wins = facts.note_step(
            setup,
            state,
            bot,
            ahead,
            actions[index],
            (wide(watched[0]), wide(watched[1]), wide(aim)),
            stage,
        )
        is_barred = bot.mind.barred != 0 and facts.is_barred(setup, bot, actions[index])
        offer(bot, stream, actions[index], SURE * (wins - 2 * is_barred))
