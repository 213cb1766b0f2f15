"""The `search` bot, for any game: rollouts on resampled worlds, with sequential halving."""

from collections.abc import Callable
from typing import Any

import numpy as np

from codex_sim.engine.network import CERTAIN, RATING_BITS, ask_master, best_offers
from codex_sim.engine.parts import Chooser
from codex_sim.engine.play import (
    WHOLE_WIN,
    contest_of,
    lead_of,
    make_copy,
    make_legal,
    make_record_player,
    make_resample,
    win_parts,
)
from codex_sim.engine.random import STREAM, bot_key, derive, next_key, restart
from codex_sim.engine.records import NOBODY, Array, Int, Record, wide
from codex_sim.engine.scout import QUICK, THOROUGH
from codex_sim.engine.spec import GameSpec
from codex_sim.jit import kernel

MOST_ROLLOUTS = 10_000_000

# In summed worth, so that it settles a close call and fades beside many rollouts' evidence.
_HEAD_START = 100 * CERTAIN
_NO_ACTION = 2**32  # an action has 32 bits, and may be negative
TO_THE_END = 0  # as a horizon
# On top of `master` it tries a few actions that are rated near the best. A rating then counts
# for about as much as ten rollouts.
_MASTERS_BEST, _MASTERS_REACH, _RATING_WORTH = 6, (1 << RATING_BITS) * 3 // 10, 20


def search_fields(spec: GameSpec) -> dict[str, Any]:
    """The search's working space in the `bot` record."""
    return {
        "rollouts": Int,
        "players": Int,
        "chance": Int,  # of winning, as a bot with a horizon saw it at its latest decision
        "horizon": Int,
        "streams": (STREAM, contest_of(spec).seats),
        "candidates": (Int, spec.most_actions),
        "worth": (np.int64, spec.most_actions),
        "world": spec.state,
        "trial": spec.state,
    }


@kernel
def _leave_luck(setup: Record, world: Record, trial: Record, action: int) -> None:
    pass


@kernel
def _no_favourite(setup: Record, state: Record, bot: Record, stream: Record) -> int:
    return _NO_ACTION


def _make_policy(spec: GameSpec) -> Chooser:
    """Who decides in a rollout."""
    default, own_policy = spec.bots[spec.default_bot].choose, spec.search.own_policy
    if own_policy is None:
        return default

    @kernel
    def policy(setup: Record, trial: Record, bot: Record, stream: Record) -> int:
        if trial.player == bot.world.player:
            return own_policy(setup, trial, bot, stream)
        return default(setup, trial, bot, stream)

    return policy


def _make_trials(spec: GameSpec, on_master: bool) -> tuple[Callable[..., None], Callable[..., int]]:
    copy, resample, apply = make_copy(spec), make_resample(spec), spec.apply
    policy = ask_master if on_master else _make_policy(spec)
    pair_luck = spec.search.pair_luck or _leave_luck
    lead = spec.search.largest_lead

    @kernel
    def win_and_lead(state: Record, players: int, seat: int) -> int:
        return CERTAIN * _outcome(state, players, seat, lead)

    worth = contest_of(spec).worth or win_and_lead

    @kernel
    def imagine(setup: Record, state: Record, bot: Record, key: int) -> None:
        """Make `bot.world` one of the games that the deciding player may be in."""
        copy(setup, state, bot.world)
        restart(bot.streams[0], key)
        resample(setup, bot.world, state.player, bot.streams[0])

    @kernel
    def roll_out(setup: Record, bot: Record, action: int, key: int, horizon: int) -> int:
        """Play `bot.world` on in `bot.trial`, and return the worth of that to its deciding player.

        Every action meets the same luck. After `horizon` more of that player's decisions, the
        policy's own view of its chances stands in for the end.
        """
        trial, searcher = bot.trial, bot.world.player
        copy(setup, bot.world, trial)
        for seat in range(bot.players):
            restart(bot.streams[seat], bot_key(key, seat))
        decisions = 0
        while True:
            pair_luck(setup, bot.world, trial, action)
            apply(setup, trial, action)
            if trial.player == NOBODY:
                return worth(trial, bot.players, searcher)
            action = policy(setup, trial, bot, bot.streams[trial.player])
            if trial.player == searcher:
                decisions += 1
                if decisions == horizon:
                    return bot.chance * (WHOLE_WIN + 2 * lead) - CERTAIN * lead

    return imagine, roll_out


@kernel
def _outcome(state: Record, players: int, seat: int, largest_lead: int) -> int:
    """Its parts of the win plus its lead in points, which is the less noisy."""
    lead = min(lead_of(state, players, seat), largest_lead)
    return win_parts(state, players, seat) + max(lead, -largest_lead)


@kernel
def _sort_best_first(candidates: Array, worth: Array, count: int) -> None:
    for unsorted in range(1, count):
        at = unsorted
        while at > 0 and worth[at] > worth[at - 1]:
            worth[at], worth[at - 1] = worth[at - 1], worth[at]
            candidates[at], candidates[at - 1] = candidates[at - 1], candidates[at]
            at -= 1


def _make_shortlist(spec: GameSpec) -> Callable[..., int]:
    legal = make_legal(spec)

    @kernel
    def every_action(setup: Record, state: Record, bot: Record, out: Array) -> int:
        return legal(setup, state, out)

    shortlist = spec.search.shortlist or every_action
    favourite_of = spec.search.own_policy or _no_favourite

    @kernel
    def list_candidates(setup: Record, state: Record, bot: Record, stream: Record) -> int:
        count = shortlist(setup, state, bot, bot.candidates)
        favourite = favourite_of(setup, state, bot, stream)
        for index in range(count):
            bot.worth[index] = _HEAD_START * (bot.candidates[index] == favourite)
        return count

    return list_candidates


@kernel
def _set_effort(bot: Record, effort: int) -> None:
    bot.scouting.effort = effort


@kernel
def _has_one_effort(bot: Record, effort: int) -> None:
    pass


def _make_masters_best(spec: GameSpec) -> Callable[..., int]:
    set_effort = _set_effort if spec.learning.scouts else _has_one_effort

    @kernel
    def list_masters_best(setup: Record, state: Record, bot: Record, stream: Record) -> int:
        set_effort(bot, wide(THOROUGH))
        ask_master(setup, state, bot, stream)
        set_effort(bot, wide(QUICK))
        count = best_offers(bot.mind, bot.candidates, bot.worth, _MASTERS_BEST, _MASTERS_REACH)
        for index in range(count):
            bot.worth[index] *= _RATING_WORTH
        return count

    return list_masters_best


def make_search(spec: GameSpec, on_master: bool = False) -> Chooser:
    imagine, roll_out = _make_trials(spec, on_master)
    list_candidates = _make_masters_best(spec) if on_master else _make_shortlist(spec)

    def search(setup: Record, state: Record, bot: Record, stream: Record) -> int:
        """Split the budget between stages. Each tries all candidates, then drops the worse half."""
        count, stages = list_candidates(setup, state, bot, stream), 0
        while 1 << stages < count:
            stages += 1
        while count > 1:
            for _ in range(max(1, bot.rollouts // (stages * count))):
                if bot.cancelled:
                    break
                key = next_key(stream)
                imagine(setup, state, bot, key)
                for index in range(count):
                    bot.worth[index] += roll_out(
                        setup, bot, bot.candidates[index], key, bot.horizon
                    )
            _sort_best_first(bot.candidates, bot.worth, count)
            count = (count + 1) // 2
        return bot.candidates[0]

    return search


def make_appraise(spec: GameSpec, on_master: bool) -> Callable[..., None]:
    imagine, roll_out = _make_trials(spec, on_master)
    record_player = make_record_player(spec)

    def appraise(
        setup: Record, state: Record, bot: Record, key: int, actions: Array, rows: Array
    ) -> None:
        """Fill `rows[world, action]` with the deciding player's result in a rollout.

        One that stops at `bot.horizon` gives only `win`, as the bot's view of its chances.
        """
        for world in range(len(rows)):
            world_key = derive(key, world)
            imagine(setup, state, bot, world_key)
            for index in range(len(actions)):
                roll_out(setup, bot, actions[index], world_key, bot.horizon)
                if bot.trial.player == NOBODY:
                    record_player(setup, bot.trial, bot.players, state.player, rows[world, index])
                else:
                    rows[world, index].win = bot.chance / CERTAIN

    return appraise
