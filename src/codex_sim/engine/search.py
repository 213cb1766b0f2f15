"""The `search` bot, for any game: rollouts on resampled worlds, with sequential halving."""

from collections.abc import Callable
from typing import Any

import numpy as np

from codex_sim.engine.jit import kernel
from codex_sim.engine.play import WHOLE_WIN, win_parts
from codex_sim.engine.random import STREAM, bot_key, derive, next_key, restart
from codex_sim.engine.records import MOST_PLAYERS, NOBODY, Array, Int, Record
from codex_sim.engine.spec import Chooser, GameSpec

MOST_ROLLOUTS = 10_000_000

# A rollout is worth its win share plus its lead in points, which is the less noisy of the two.
_PER_WIN_PART = 1
_PER_POINT = 1
_LARGEST_LEAD = 12


def search_fields(spec: GameSpec) -> dict[str, Any]:
    """The search's working space in the `bot` record."""
    return {
        "rollouts": Int,
        "players": Int,
        "streams": (STREAM, MOST_PLAYERS),
        "candidates": (Int, spec.most_actions),
        "worth": (np.int64, spec.most_actions),
        "world": spec.state,
        "trial": spec.state,
    }


def _make_trials(spec: GameSpec) -> tuple[Callable[..., None], Callable[..., None]]:
    copy, resample, apply = spec.copy, spec.resample, spec.apply
    policy = list(spec.bots.values())[-1].choose

    @kernel
    def imagine(setup: Record, state: Record, bot: Record, key: int) -> None:
        """Make `bot.world` one of the games that the deciding player may be in."""
        copy(setup, state, bot.world)
        restart(bot.streams[0], key)
        resample(setup, bot.world, state.player, bot.streams[0])

    @kernel
    def roll_out(setup: Record, bot: Record, action: int, key: int) -> None:
        """Play `bot.world` to its end in `bot.trial`. Every action meets the same luck."""
        trial = bot.trial
        copy(setup, bot.world, trial)
        for seat in range(bot.players):
            restart(bot.streams[seat], bot_key(key, seat))
        while True:
            apply(setup, trial, action)
            if trial.player == NOBODY:
                return
            action = policy(setup, trial, bot, bot.streams[trial.player])

    return imagine, roll_out


@kernel
def _outcome(state: Record, players: int, seat: int) -> int:
    lead = _LARGEST_LEAD
    for other in range(players):
        if other != seat:
            lead = min(lead, state.scores[seat] - state.scores[other])
    return _PER_WIN_PART * win_parts(state, players, seat) + _PER_POINT * max(lead, -_LARGEST_LEAD)


@kernel
def _sort_best_first(candidates: Array, worth: Array, count: int) -> None:
    for unsorted in range(1, count):
        at = unsorted
        while at > 0 and worth[at] > worth[at - 1]:
            worth[at], worth[at - 1] = worth[at - 1], worth[at]
            candidates[at], candidates[at - 1] = candidates[at - 1], candidates[at]
            at -= 1


def make_search(spec: GameSpec) -> Chooser:
    imagine, roll_out = _make_trials(spec)
    legal = spec.legal

    @kernel
    def every_action(setup: Record, state: Record, bot: Record, out: Array) -> int:
        return legal(setup, state, out)

    shortlist = spec.shortlist or every_action

    def search(setup: Record, state: Record, bot: Record, stream: Record) -> int:
        """Split the budget between stages. Each tries all candidates, then drops the worse half."""
        count = shortlist(setup, state, bot, bot.candidates)
        stages = 0
        while 1 << stages < count:
            stages += 1
        for index in range(count):
            bot.worth[index] = 0
        while count > 1:
            for _ in range(max(1, bot.rollouts // (stages * count))):
                if bot.cancelled:
                    break
                key = next_key(stream)
                imagine(setup, state, bot, key)
                for index in range(count):
                    roll_out(setup, bot, bot.candidates[index], key)
                    bot.worth[index] += _outcome(bot.trial, bot.players, state.player)
            _sort_best_first(bot.candidates, bot.worth, count)
            count = (count + 1) // 2
        return bot.candidates[0]

    return search


def make_appraise(spec: GameSpec) -> Callable[..., None]:
    imagine, roll_out = _make_trials(spec)

    def appraise(
        setup: Record, state: Record, bot: Record, key: int, actions: Array, shares: Array
    ) -> None:
        """Fill `shares[world, action]` with the deciding player's win share in a rollout."""
        for world in range(len(shares)):
            world_key = derive(key, world)
            imagine(setup, state, bot, world_key)
            for index in range(len(actions)):
                roll_out(setup, bot, actions[index], world_key)
                shares[world, index] = win_parts(bot.trial, bot.players, state.player) / WHOLE_WIN

    return appraise
