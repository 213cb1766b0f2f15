"""For a game whose `master` has scouts. `engine/scout.py` explains them."""

from codex_sim.engine.scout import (
    CURIOUS,
    NUMBERS,
    QUICK,
    enter,
    guess,
    offer_picked,
    pick,
    set_out,
    shuffle_rest,
)

__all__ = [
    "CURIOUS",
    "NUMBERS",
    "QUICK",
    "enter",
    "guess",
    "offer_picked",
    "pick",
    "set_out",
    "shuffle_rest",
]
