"""Playing a run: new, resumed or extended."""

import time
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from codex_sim.batch import older_files, parquet, store
from codex_sim.batch.bots import Bot, seated
from codex_sim.batch.plan import Plan
from codex_sim.batch.run import Run
from codex_sim.batch.shards import ShardJob
from codex_sim.batch.threads import Threads
from codex_sim.engine.game import Game
from codex_sim.errors import InputError
from codex_sim.progress import progress_of

_CHECK_MICROSECONDS = 1_000_000


def executor_for(plan: Plan, workers: int | None, scheduler: Any) -> Any:
    """A context manager that gives what plays the plan's shards."""
    if scheduler is None:
        return nullcontext(Threads(plan, workers))
    from codex_sim.batch.cluster import Cluster

    return Cluster(plan, scheduler)


def play(executor: Any, count: int, folder: Path | None, progress: bool) -> Run:
    """Play what is missing of the executor's plan. The caller has claimed the folder."""
    plan = executor.plan
    kept: store.Store = store.MemoryStore()
    if folder:
        kept = stored_games(folder, plan) or store.FolderStore(folder, plan, plan.to_json())
        kept.prepare_for(count)
        plan = kept.plan
    if missing := store.gaps(kept.shards(), count):
        executor.prepare()
        before, started = count - sum(map(len, missing)), time.monotonic()
        with progress_of(" v ".join(bot.label for bot in plan.bots), progress) as show:

            def tell(played: int) -> None:
                done, rate = before + played, played / max(time.monotonic() - started, 1e-9)
                speed = f"{rate:,.0f}" if rate >= 10 else f"{rate:.1f}"
                show(done / count, f"{done:,} of {count:,} games, {speed} a second")

            executor.play(missing, kept.add, tell)
    if isinstance(kept, store.FolderStore):
        kept.write_manifest(count, finished=True)
    return Run(plan, count, kept, folder)


def stored_plan(folder: Path | None, like: Game) -> Plan | None:
    """That of the folder's run. One that has stored no game binds nothing."""
    if folder is None or not (folder / store.MANIFEST).is_file():
        return None
    stored = store.read_manifest(folder, like)
    return stored.plan if stored.finished or any(folder.glob("*/*.parquet")) else None


def bots_to_resume(stored: Plan | None, game: Game) -> tuple[Bot, ...] | None:
    """Where nobody names a bot, stored games go on with their own."""
    if stored is None or stored.game.name != game.name:
        return None
    if any(bot.kind.is_own for bot in stored.bots):
        raise InputError(f"To go on with these games, name their bots: {', '.join(stored.labels)}.")
    return stored.bots


def with_stored_masters(stored: older_files.Masters, bots: Iterable[Any]) -> list[Any]:
    """A `master` that is named stays that of the folder's games, if a release has replaced it."""
    labels = ((bot, bot.label if isinstance(bot, Bot) else bot) for bot in bots)
    return [
        Bot(label, *stored[label]) if isinstance(label, str) and label in stored else bot
        for bot, label in labels
    ]


def stored_games(folder: Path, plan: Plan, holder: str = "run") -> store.FolderStore | None:
    """The folder's games, which must be this plan's."""
    if (stored := stored_plan(folder, plan.game)) is None:
        return None
    settings = store.read_manifest(folder, plan.game).settings
    kept = store.FolderStore(folder, replace(plan, stores_actions=stored.stores_actions), settings)
    stored = older_files.with_hashes(stored, plan, lambda: _plays_alike(plan, kept))
    if differences := list(plan.differences(stored)):
        raise InputError(
            f"{folder} holds another {holder}: {'; '.join(differences)}. Choose another folder."
        )
    return kept


def _plays_alike(plan: Plan, kept: store.FolderStore) -> bool:
    """Whether the plan repeats the first games that are stored."""
    first = kept.first_sound_shard()
    if first is None:
        return True
    some = first[: max(1, int(_CHECK_MICROSECONDS / plan.microseconds))]
    again = ShardJob(replace(plan, bots=seated(plan.bots)), some).run()
    assert again
    new = parquet.decode(again.files["players"])
    old = parquet.decode(kept.read(first, "players")).slice(0, len(new))
    return bool(new.to_pydict() == old.to_pydict())
