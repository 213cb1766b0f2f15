"""Playing a run: new, resumed or extended."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from codex_sim.batch import store
from codex_sim.batch.bots import line_up
from codex_sim.batch.plan import Plan
from codex_sim.batch.progress import progress_bar
from codex_sim.batch.run import Run
from codex_sim.batch.threads import Threads
from codex_sim.engine.game import MOST_GAMES, Game
from codex_sim.errors import InputError, whole_number
from codex_sim.files import PathLike, as_path
from codex_sim.games import load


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
    """Play games between bots, one for each seat or one for all.

    With `out`, shards stream to that folder; the same call continues an unfinished run there,
    and more `games` extend a finished one. `record` adds tables such as "moves". `scheduler` is
    a Dask scheduler's address or a `Client`. `rules`, `cards` and `add_cards` are as for `load`.
    """
    loaded = load(game, rules, cards, add_cards)
    plan = Plan.of(loaded, line_up(loaded.spec, bots, players), seed, record)
    count = whole_number("The number of games", games, 1, MOST_GAMES)
    folder = None if out is None else as_path(out)
    with ExitStack() as stack:
        if scheduler is None:
            crew: Any = Threads(plan, workers)
        else:
            from codex_sim.batch.cluster import Cluster

            crew = stack.enter_context(Cluster(plan, scheduler))
        kept: store.Store = store.MemoryStore()
        if folder:
            stack.enter_context(store.claimed(folder))
            kept = _resume(folder, plan, count)
        if missing := store.gaps(kept.shards(), count):
            crew.prepare()
            with progress_bar(plan, count, count - sum(map(len, missing)), progress) as show:
                crew.play(missing, kept.add, show)
        if isinstance(kept, store.FolderStore):
            kept.write_manifest(count, finished=True)
    return Run(plan, count, kept, folder)


def _resume(folder: Path, plan: Plan, count: int) -> store.FolderStore:
    kept = _stored_games(folder, plan) or store.FolderStore(folder, plan, plan.to_json())
    kept.discard_broken()
    if (shards := kept.shards()) and shards[-1].stop > count:
        raise InputError(
            f"{folder} is a run of at least {shards[-1].stop:,} games, and a run never shrinks. "
            "Ask for at least that many, or choose another folder."
        )
    kept.write_manifest(count, finished=not store.gaps(shards, count))
    return kept


def _stored_games(folder: Path, plan: Plan) -> store.FolderStore | None:
    """A run that failed before it stored a game, as with a faulty bot, binds nothing."""
    if not (folder / store.MANIFEST).exists():
        return None
    stored = store.read_manifest(folder)
    if not stored.finished and not any(folder.rglob("*.parquet")):
        return None
    if differences := list(plan.differences(stored.plan)):
        raise InputError(
            f"{folder} holds another run: {'; '.join(differences)}. Choose another folder."
        )
    return store.FolderStore(folder, plan, stored.settings)
