"""Fits the weights in `codex_sim/games/codex/bots/master/luck.py`, and prints them.

They are the least squares of seat 0's win on the terms of its luck, on deals of their own.
"""

import numpy as np

import codex_sim as cs
from codex_sim.engine.play import make_start
from codex_sim.engine.random import game_key
from codex_sim.engine.records import NOBODY, Int, blank
from codex_sim.games.codex.bots.master.luck import TERMS, find_terms
from codex_sim.games.codex.spec import SPEC
from codex_sim.jit import array_of, lanes

GAMES, SEED = 120_000, 0x10C4
ROWS, USED = 4, 10

start, apply = make_start(SPEC), SPEC.apply


def add_up_terms(setup, state, bot, first, actions, sums):
    terms, read = lanes.scratch(TERMS), 0
    for game in range(len(sums)):
        start(setup, state, game_key(SEED, first + game))
        while state.player != NOBODY:
            seat, row, count = find_terms(setup, state, bot, actions[read], terms)
            for term in range(USED if count else 0):
                sums[game, row * USED + term] += (1 - 2 * seat) * terms[term] / count
            apply(setup, state, actions[read])
            read += 1


if __name__ == "__main__":
    run = cs.simulate("codex", GAMES, seed=SEED, progress=True)
    kernels, sums = run.game.kernels, np.zeros((GAMES, ROWS * USED))
    types = kernels.bot, np.int64, array_of(Int), array_of(np.float64, 2)
    add_up = kernels.step("luck_terms", add_up_terms, *types)
    for shard in run.shards:
        records = run.game.setup(2), blank(SPEC.state), blank(kernels.bot)
        add_up(*records, shard.start, run.actions_of(shard), sums[shard.start : shard.stop])
    wins = run.table("players", ["win"])["win"].to_numpy()[::2] - 0.5
    weights = np.linalg.lstsq(sums, wins)[0]
    print(np.rint(1e5 * weights).astype(int).reshape(ROWS, USED).tolist())
    print(f"They leave {(wins - sums @ weights).var() / wins.var():.3f} of the variance.")
