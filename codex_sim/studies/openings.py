"""In a game with no chance a good bot repeats a few lines, so a study varies its first moves."""

import math
import random
from dataclasses import replace

import numpy as np

from codex_sim.batch.plan import Plan
from codex_sim.engine import weights
from codex_sim.engine.bots import MASTER
from codex_sim.engine.game import Game
from codex_sim.studies.solving import is_without_chance, perfect_result

_OPENINGS = 1000  # different ones, roughly
_LONGEST, _SAMPLES = 8, 10  # decisions of each player; games in which their options are counted


def has_one_policy(plan: Plan) -> bool:
    """Whether one `master` with a policy takes every seat."""
    bot = plan.bots[0]
    is_master = len(plan.labels) == 1 and bot.kind == MASTER
    return is_master and weights.is_policy(plan.game.spec, bot.settings["network"])


def has_own_policy(plan: Plan) -> bool:
    """The same in a user's game, where it may have to vary its opening."""
    return bool(plan.game.kernels.code) and has_one_policy(plan)


def opening_of(plan: Plan) -> int:
    """How many of each player's first decisions are made at random."""
    return int(plan.bots[0].settings.get("opening", 0)) if has_own_policy(plan) else 0


def with_opening(plan: Plan, opening: int) -> Plan:
    settings = {name: v for name, v in plan.bots[0].settings.items() if name != "opening"}
    bot = replace(plan.bots[0], settings=settings | ({"opening": opening} if opening else {}))
    return replace(plan, bots=(bot,) * plan.players)


def varied(plan: Plan) -> Plan:
    """A game that can be solved stays as it is, since the bot can be held to the true answer."""
    game, players = plan.game, plan.players
    if not has_own_policy(plan) or opening_of(plan) or not is_without_chance(game, players):
        return plan
    if perfect_result(game, players) is not None:
        return plan
    return with_opening(plan, _opening_needed(game, players))


def _opening_needed(game: Game, players: int) -> int:
    chance, sizes = random.Random(0), np.zeros(_LONGEST)
    for _ in range(_SAMPLES):
        state, made = game.new(players), [0] * players
        while not state.is_over and max(made) < _LONGEST:
            codes = state.legal_codes()
            sizes[made[state.player]] += math.log(len(codes)) / _SAMPLES
            made[state.player] += 1
            state.apply(chance.choice(codes))
    return min(int(np.searchsorted(sizes.cumsum(), math.log(_OPENINGS))) + 1, _LONGEST)
