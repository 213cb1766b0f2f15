"""Playing a run: new, resumed or extended."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from codex_sim.batch import parquet, store
from codex_sim.batch.bots import line_up, seated
from codex_sim.batch.plan import Plan
from codex_sim.batch.progress import progress_bar
from codex_sim.batch.run import Run
from codex_sim.batch.shards import ShardJob
from codex_sim.batch.threads import Threads
from codex_sim.engine.game import MOST_GAMES, Game
from codex_sim.errors import InputError, whole_number
from codex_sim.files import PathLike, as_path
from codex_sim.tables.loading import load

_CHECK_MICROSECONDS = 1_000_000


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

    `bots` has one for each seat, or one for all. With `out`, shards stream to that folder; the
    same call continues an unfinished run there, and more `games` extend a finished one. `record`
    adds tables such as "moves". `workers` counts threads, and `scheduler` is a Dask scheduler's
    address or a `Client`. `rules`, `cards` and `add_cards` are as for `load`.
    """
    loaded = load(game, rules, cards, add_cards)
    plan = Plan.of(loaded, line_up(loaded.spec, bots, players), seed, record)
    count = whole_number("The number of games", games, 1, MOST_GAMES)
    folder = None if out is None else as_path(out)
    claim = store.claimed(folder, store.MANIFEST) if folder else nullcontext()
    with executor_for(plan, workers, scheduler) as executor, claim:
        return play(executor, count, folder, progress)


def executor_for(plan: Plan, workers: int | None, scheduler: Any) -> Any:
    """A context manager that gives what plays the plan's shards."""
    if scheduler is None:
        return nullcontext(Threads(plan, workers))
    from codex_sim.batch.cluster import Cluster

    return Cluster(plan, scheduler)


def play(executor: Any, count: int, folder: Path | None, progress: bool) -> Run:
    """Play what is missing of the executor's plan. The caller has claimed the folder."""
    plan = executor.plan
    kept = _resume(folder, plan, count) if folder else store.MemoryStore()
    if missing := store.gaps(kept.shards(), count):
        executor.prepare()
        with progress_bar(plan, count, count - sum(map(len, missing)), progress) as show:
            executor.play(missing, kept.add, show)
    if isinstance(kept, store.FolderStore):
        kept.write_manifest(count, finished=True)
    return Run(plan, count, kept, folder)


def _resume(folder: Path, plan: Plan, count: int) -> store.FolderStore:
    kept = stored_games(folder, plan) or store.FolderStore(folder, plan, plan.to_json())
    kept.prepare_for(count)
    return kept


def stored_games(folder: Path, plan: Plan, holder: str = "run") -> store.FolderStore | None:
    """The folder's games, which must be this plan's. A run that stored none binds nothing."""
    if not (folder / store.MANIFEST).exists():
        return None
    stored = store.read_manifest(folder, plan.game)
    if not stored.finished and not any(folder.glob("*/*.parquet")):
        return None
    differences = list(plan.differences(stored.plan))
    if not differences:
        kept = store.FolderStore(folder, plan, stored.settings)
        is_own = plan.code or any(bot.is_own for bot in plan.bots)
        if stored.plan.code is not None or not is_own or _plays_alike(plan, kept):
            return kept
        differences = ["the code of the game or of a bot gives other games than those stored"]
    raise InputError(
        f"{folder} holds another {holder}: {'; '.join(differences)}. Choose another folder."
    )


def _plays_alike(plan: Plan, kept: store.FolderStore) -> bool:
    """In place of a hash, for a run that has none: play its first games again."""
    first = kept.first_sound_shard()
    if first is None:
        return True
    some = first[: max(1, int(_CHECK_MICROSECONDS / plan.microseconds))]
    again = ShardJob(replace(plan, bots=seated(plan.bots)), some).run()
    assert again
    new = parquet.decode(again.files["players"])
    old = parquet.decode(kept.read(first, "players")).slice(0, len(new))
    return bool(new.to_pydict() == old.to_pydict())
