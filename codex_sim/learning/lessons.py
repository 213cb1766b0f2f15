"""What practice leaves for the learner: the facts that `master` chose by, and what followed."""

import math
from dataclasses import dataclass

import numpy as np

from codex_sim.engine import network, scout
from codex_sim.engine.play import WHOLE_WIN, lead_of, win_parts
from codex_sim.engine.records import Array, Int, Record, record
from codex_sim.jit import kernel

_WIN_WEIGHT = 0.2  # the rest of a result is its lead in points, which is the less noisy
_A_LOG_ODDS = 1 << network.RATING_BITS

LESSON = record(
    start=Int,  # of the chosen action's facts
    stop=Int,  # and the start of those of another action, if one was played too
    other_stop=Int,
    seat=Int,
    best=np.float32,
    chosen=np.float32,
    aim=np.float32,
    gap=np.float32,  # how much better the other action turned out
)
# What a scout was told of one action, and what the large network then made of it.
GLIMPSE = np.dtype(
    [("scout", Int), ("is_first", Int), ("rating", np.float32), ("inputs", Int, 2 * scout.PAIRS)],
    align=True,
)
TASK = record(
    key=np.int64,
    games=Int,  # to play; afterwards, those that there was room for
    players=Int,
    most_decisions=np.int64,
    close_lead=np.float64,  # in points: it counts as a win of 73%
    lessons=Int,
    facts=Int,
    glimpses=Int,
    bots_key=np.int64,  # of the game in play
    decisions=np.int64,  # of it, so far
    lead_sum=np.float64,
)


@dataclass(frozen=True)
class Lessons:
    lessons: Array
    facts: Array
    glimpses: Array
    games: int
    mean_lead: float  # of the winners


@kernel
def _logistic(value: float) -> float:
    return 0.5 + 0.5 * math.tanh(value / 2)


@kernel
def as_chance(rating: int) -> float:
    return _logistic(rating / _A_LOG_ODDS)


@kernel
def result_of(state: Record, task: Record, seat: int) -> float:
    """Of a finished game, from 0 to 1."""
    share = win_parts(state, task.players, seat) / WHOLE_WIN
    lead = lead_of(state, task.players, seat) / task.close_lead
    return _WIN_WEIGHT * share + (1 - _WIN_WEIGHT) * _logistic(lead)
