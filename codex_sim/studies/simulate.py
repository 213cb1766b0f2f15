"""One run, as the library and the command offer it."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

from codex_sim.batch import older_files, store
from codex_sim.batch.bots import line_up
from codex_sim.batch.plan import Plan
from codex_sim.batch.playing import (
    bots_to_resume,
    executor_for,
    play,
    stored_plan,
    with_stored_masters,
)
from codex_sim.batch.run import Run
from codex_sim.engine.game import MOST_GAMES, Game
from codex_sim.errors import whole_number
from codex_sim.files import PathLike, as_path
from codex_sim.learning.keeping import with_master
from codex_sim.tables.loading import load


def simulate(
    game: str | Game,
    games: int | float = 100_000,
    bots: Any = None,
    *,
    seed: int = 0,
    out: PathLike | None = None,
    rules: Any = None,
    cards: Any = None,
    add_cards: Any = None,
    players: int | None = None,
    record: str | Sequence[str] = (),
    workers: int | None = None,
    scheduler: Any = None,
    progress: bool = False,
) -> Run:
    """Play games between bots, as in `simulate("codex", 10_000, ["steady", "greedy"], seed=1)`.

    `bots` has one for each seat, or one for all; by default `master` plays. With `out`, shards
    stream to that folder; the same call continues an unfinished run there, and more `games` extend
    a finished one. `record` adds tables such as "moves". `workers` counts threads, and `scheduler`
    is a Dask scheduler's address or a `Client`. `rules`, `cards` and `add_cards` are as for `load`.
    """
    loaded = load(game, rules, cards, add_cards)
    count = whole_number("The number of games", games, 1, MOST_GAMES)
    folder = None if out is None else as_path(out)
    if bots is None:
        bots = bots_to_resume(stored_plan(folder, loaded), loaded)
    earlier = older_files.earlier_masters(folder, loaded.spec)
    ready = with_stored_masters(earlier, with_master(loaded, bots, progress, workers))
    plan = Plan.of(loaded, line_up(loaded.spec, ready, players), seed, record)
    claim = store.claimed(folder, store.MANIFEST) if folder else nullcontext()
    with executor_for(plan, workers, scheduler) as executor, claim:
        return play(executor, count, folder, progress)
