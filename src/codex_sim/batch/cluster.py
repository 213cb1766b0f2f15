"""Playing shards on a Dask cluster. Workers get the plan, and send back the files' bytes."""

import functools
import itertools
import pickle
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

from codex_sim.batch.plan import Plan
from codex_sim.batch.shards import Shard, ShardJob, split
from codex_sim.errors import InputError

try:
    import cloudpickle
    import distributed
except ImportError:
    raise InputError("A cluster needs Dask: pip install 'codex-sim[cluster]'") from None

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60
_SHARDS_A_THREAD = 3  # in flight, so that no worker waits for the client


class Cluster:
    def __init__(self, plan: Plan, scheduler: Any) -> None:
        self.plan, self._opened = plan, not isinstance(scheduler, distributed.Client)
        self.client: Any = scheduler
        if self._opened:
            try:
                self.client = distributed.Client(
                    scheduler, timeout=_CONNECT_SECONDS, set_as_default=False
                )
            except (OSError, ValueError, TypeError) as error:
                raise InputError(f"No Dask scheduler answers at {scheduler}: {error}") from None
        self._packed = cloudpickle.dumps((plan.to_json(), [bot.own for bot in plan.bots]))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        if self._opened:
            self.client.close()

    def prepare(self) -> None:
        """Refuse the cluster at once if a worker would refuse its shards."""
        try:
            self.client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            raise InputError("The cluster has no worker. Start one with `dask worker`.") from None
        for worker, answer in self.client.run(_check, self._packed, on_error="return").items():
            if isinstance(answer, BaseException):
                raise InputError(f"The worker at {worker} is refused. {answer}")

    def play(
        self, missing: list[range], keep: Callable[[Shard], None], show: Callable[[int], None]
    ) -> None:
        shards = split(self.plan, missing, self._threads())
        running = distributed.as_completed(loop=self.client.loop)
        played = 0
        try:
            while True:
                room = max(0, _SHARDS_A_THREAD * self._threads() - running.count())
                for games in itertools.islice(shards, room):
                    running.add(self.client.submit(_play, self._packed, games, pure=False))
                if running.is_empty():
                    return
                shard = next(running).result()
                keep(shard)
                played += len(shard.games)
                show(played)
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise InputError(f"The cluster failed: {error} Repeat the command to go on.") from error
        finally:
            self.client.cancel(list(running.futures))

    def _threads(self) -> int:
        return max(1, sum(self.client.nthreads().values()))


def _unpack(packed: bytes) -> Plan:
    stored, own_bots = pickle.loads(packed)
    plan = _shared_plan(packed)
    if plan.logic_version != plan.game.spec.logic_version:
        raise InputError(
            f"It has version {plan.game.spec.logic_version} of the logic of {stored['game']}, "
            f"and the client has version {plan.logic_version}."
        )
    # Each shard gets its own copy of a Python bot, which need not be safe for threads.
    pairs = zip(plan.bots, own_bots, strict=True)
    bots = (replace(bot, own=own) if hasattr(own, "choose") else bot for bot, own in pairs)
    return replace(plan, bots=tuple(bots))


@functools.lru_cache(maxsize=8)
def _shared_plan(packed: bytes) -> Plan:
    stored, own_bots = pickle.loads(packed)
    plan = Plan.from_json(stored)
    bots = (replace(bot, own=own) for bot, own in zip(plan.bots, own_bots, strict=True))
    return replace(plan, bots=tuple(bots))


def _check(packed: bytes) -> None:
    _unpack(packed)


def _play(packed: bytes, games: range) -> Shard | None:
    return ShardJob(_unpack(packed), games).run()
