"""More from a game of practice, where `master` has scouts: what else it might have done.

A choice needs only the differences between actions, and those drown in the luck of a whole game.
So a second action is played on for a turn with the same luck, and the gap becomes a lesson too.
"""

from collections.abc import Callable
from typing import Any

from codex_sim.engine import scout
from codex_sim.engine.network import RATING_BITS, TIE_BITS
from codex_sim.engine.play import make_copy
from codex_sim.engine.random import below, derive, pick, restart
from codex_sim.engine.records import NOBODY, NOTHING, Array, Record
from codex_sim.engine.spec import GameSpec
from codex_sim.jit import kernel, lanes
from codex_sim.learning.lessons import as_chance, result_of

_HORIZON = 2  # of the player's own decisions, after which the two lines are compared
_CURIOUS_ONCE_IN = 5  # decisions
# In ratings: how far below the chosen action the other may be, and the noise that picks it.
_REACH, _SPREAD = (1 << RATING_BITS) * 6 // 10, (1 << RATING_BITS) * 2 // 10


@kernel
def _prepare(bot: Record, stream: Record, key: int, decision: int) -> None:
    """A decision's chance goes by its number, so a branch meets the same as the game itself."""
    restart(stream, derive(key, decision))
    is_curious = pick(derive(key, -decision), _CURIOUS_ONCE_IN) == 0
    bot.scouting.effort = scout.CURIOUS if is_curious else scout.QUICK


@kernel
def _note_glimpses(task: Record, scouting: Record, glimpses: Array) -> None:
    if scouting.effort != scout.CURIOUS or task.glimpses + scouting.jotted > len(glimpses):
        return
    first = task.glimpses
    for slot in range(scouting.jotted if scouting.jotted > 1 else 0):
        if scouting.places[slot] != NOTHING:
            glimpse, (batch, lane) = (
                glimpses[task.glimpses],
                divmod(scouting.places[slot], lanes.WIDTH),
            )
            glimpse.scout, glimpse.is_first = scouting.which, task.glimpses == first
            glimpse.rating = scouting.ratings[slot] / (1 << RATING_BITS)
            for pair in range(scout.PAIRS):
                at = batch * scout.PAIRS + pair
                glimpse.inputs[pair] = scouting.shared[at]
                glimpse.inputs[scout.PAIRS + pair] = scouting.own[at * lanes.WIDTH + lane]
            task.glimpses += 1


@kernel
def _other_offer(bot: Record, stream: Record) -> int:
    """Mostly the runner-up. NOTHING if no other comes near."""
    mind, scouting = bot.mind, bot.scouting
    other, highest = NOTHING, 0
    for slot in range(scouting.jotted):
        below_best = mind.best_merit - mind.merits[slot] >> TIE_BITS
        merit = _REACH - below_best + below(stream, _SPREAD)
        if mind.offers[slot] != mind.chosen_action and below_best < _REACH and merit > highest:
            other, highest = slot, merit
    return other


@kernel
def _nothing(*_arguments: Any) -> None:
    pass


def make_branching(spec: GameSpec) -> tuple[Callable[..., None], Callable[..., None]]:
    """The kernels for before and after each decision of practice."""
    copy, apply = make_copy(spec), spec.apply

    @kernel
    def branch_off(
        setup: Record, state: Record, task: Record, choose: Any, bot: Record, stream: Record,
        lesson: Record, facts: Array, glimpses: Array,
    ) -> None:  # fmt: skip
        mind, scouting, world = bot.mind, bot.scouting, bot.world
        _note_glimpses(task, scouting, glimpses)
        other = _other_offer(bot, stream)
        if other == NOTHING:
            return
        start, stop = scouting.ends[other], scouting.ends[other + 1]
        for at in range(0, stop - start, lanes.WIDTH):
            lanes.store(facts, task.facts + at, lanes.load(scouting.facts, start + at))
        lesson.other_stop = task.facts = task.facts + stop - start
        copy(setup, state, world)
        action, left, lesson.gap = mind.offers[other], _HORIZON, 0
        decision = task.decisions
        while left:
            apply(setup, world, action)
            if world.player == NOBODY:
                lesson.gap += result_of(world, task, state.player)
                return
            decision += 1
            _prepare(bot, stream, task.bots_key, decision)
            action = choose(setup, world, bot, stream)
            if world.player == state.player:
                left -= 1
                lesson.gap += as_chance(mind.best_rating) - as_chance(mind.chosen_rating) * (
                    left > 0
                )

    return (_prepare, branch_off) if spec.learning.scouts else (_nothing, _nothing)


@kernel
def set_gaps(state: Record, task: Record, lessons: Array, first: int) -> None:
    """Take off each branch's value that of the game itself, as many decisions later."""
    for index in range(first, task.lessons):
        lesson, left = lessons[index], _HORIZON
        if lesson.other_stop == lesson.stop:
            continue
        for later in lessons[index + 1 : task.lessons]:
            if later.seat == lesson.seat:
                left -= 1
                lesson.gap -= later.best - later.chosen * (left > 0)
                if not left:
                    break
        if left:
            lesson.gap -= result_of(state, task, lesson.seat)
