"""Taking a game's measured luck out of a result, which keeps its mean and narrows its interval."""

from typing import Any

import numpy as np

from codex_sim.analysis.observations import evaluate
from codex_sim.analysis.rows import ShardTables
from codex_sim.batch.run import Run
from codex_sim.engine.kernels import LUCK
from codex_sim.engine.records import Array
from codex_sim.engine.topics import Values

_FITTED_ON = 20_000  # the first games of a run
_CAUTION = 50  # games, with which a weight is halved: a few say little of it


def without_luck(run: Run, result: Values) -> Values:
    """A value for each row of `players`, less as much of that player's luck as fits it best.

    Even games get the weight that suits the odd ones, and the reverse. So no game has a say in its
    own weight, and since luck averages 0, what is taken off does too.
    """
    if LUCK not in run.tables or not run.shards:
        return result
    first = run.shards[0].start
    players = ShardTables(run, range(first, first + _FITTED_ON))["players"]
    values, luck = evaluate(players, result)[:, 0], players.of_table(LUCK)["luck"].astype(float)
    is_odd = players["game"] % 2 == 1
    weights = np.array(
        [_weight(values[rows], luck[rows], run.players) for rows in (is_odd, ~is_odd)]
    )

    def adjusted(rows: Any) -> Array:
        return (
            evaluate(rows, result)[:, 0] - weights[rows["game"] % 2] * rows.of_table(LUCK)["luck"]
        )

    return adjusted


def _weight(values: Array, luck: Array, players: int) -> float:
    if not luck.any():
        return 0
    games = len(luck) / players
    return float((values - values.mean()) @ luck / (luck @ luck) * games / (games + _CAUTION))
