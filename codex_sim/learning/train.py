"""Training `master` on request."""

import math

from codex_sim.engine.bots import MASTER
from codex_sim.engine.game import Game
from codex_sim.engine.random import LARGEST_SEED
from codex_sim.errors import InputError, shown, whole_number
from codex_sim.files import PathLike, as_path
from codex_sim.learning import keeping
from codex_sim.learning.course import Brief
from codex_sim.learning.sitting import sit
from codex_sim.tables.loading import load

_MOST_MINUTES = 7 * 24 * 60


def train(
    game: str | Game,
    out: PathLike,
    seed: int | str = 0,
    progress: bool = False,
    *,
    bot: str | None = None,
    minutes: float | str | None = None,
    players: int | None = None,
    workers: int | None = None,
    fresh: bool = False,
) -> str:
    """Write a weights file, and return the bot that plays with it: `master:weights=FILE`.

    With `minutes`, it goes on from the game's `master`, unless `fresh`; without, it gets a full
    training from nothing. A game of your own keeps the result as its `master` if it is no worse.
    The same call resumes a killed one, and keeps a finished file.
    """
    game, path = load(game), as_path(out)
    if bot not in (None, MASTER.name):
        raise InputError(f"Only {MASTER.name} can be trained, not {bot!r}.")
    length, is_new = _as_minutes(minutes), not path.exists()
    brief = Brief(
        seed=whole_number("The seed", seed, 0, LARGEST_SEED),
        minutes=length,
        players=None if players is None else game.new(players).players,
        start=None if fresh or length is None else keeping.best_so_far(game),
    )
    sit(game, path, brief, "Training" * progress, workers)
    if is_new:
        keeping.offer(game, path, workers)
    return f"{MASTER.name}:weights={path}"


def _as_minutes(given: float | str | None) -> float | None:
    try:
        minutes = None if given is None else float(str(given).replace(",", "."))
    except ValueError:
        minutes = math.nan
    if minutes is not None and not 0 < minutes <= _MOST_MINUTES:
        raise InputError(
            f"The minutes must be above 0 and at most {_MOST_MINUTES:,}, not {shown(given)}."
        )
    return minutes
