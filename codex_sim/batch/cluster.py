"""Playing shards on a Dask cluster. Workers get the plan, and send back the files' bytes."""

import functools
import itertools
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self

from codex_sim.batch.plan import Plan, code_of
from codex_sim.batch.shards import Shard, ShardJob, split
from codex_sim.errors import InputError, optional
from codex_sim.jit.own_code import pickled_with_code

distributed = optional("distributed", "A cluster needs Dask", "distributed")

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60
_SHARDS_A_THREAD = 3  # in flight, so that no worker waits for the client


class Cluster:
    def __init__(self, plan: Plan, scheduler: Any) -> None:
        self.plan, self._opened = plan, not isinstance(scheduler, distributed.Client)
        self._packed = _pack(plan)
        self.client: Any = scheduler
        if self._opened:
            if not isinstance(scheduler, str) or not scheduler.strip():
                raise InputError(f"Give a scheduler's address or a Client, not {scheduler!r}.")
            try:
                self.client = distributed.Client(
                    scheduler, timeout=_CONNECT_SECONDS, set_as_default=False
                )
            except (OSError, ValueError, TypeError) as error:
                raise InputError(f"No Dask scheduler answers at {scheduler}: {error}") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        if self._opened:
            self.client.close()

    def prepare(self) -> None:
        """Refuse the cluster at once if a worker would refuse its shards."""
        with _failures_explained(self.client):
            try:
                self.client.wait_for_workers(1, timeout=_WORKER_SECONDS)
            except TimeoutError:
                raise InputError(
                    "The cluster has no worker. Start one with `dask worker`."
                ) from None
            answers = self.client.run(_check, self._packed, on_error="return")
        for worker, answer in answers.items():
            if isinstance(answer, BaseException):
                raise InputError(f"The worker at {worker} is refused. {answer}")

    def play(
        self, missing: list[range], keep: Callable[[Shard], None], show: Callable[[int], None]
    ) -> None:
        running = distributed.as_completed(loop=self.client.loop)
        played = 0
        with _failures_explained(self.client):
            shards = split(self.plan, missing, self._threads())
            try:
                while True:
                    room = max(0, _SHARDS_A_THREAD * self._threads() - running.count())
                    for numbers in itertools.islice(shards, room):
                        running.add(self.client.submit(_play, self._packed, numbers, pure=False))
                    if running.is_empty():
                        return
                    shard = next(running).result()
                    keep(shard)
                    played += len(shard.games)
                    show(played)
            finally:
                for future in list(running.futures):
                    future.release()

    def _threads(self) -> int:
        return max(1, sum(self.client.nthreads().values()))


@contextmanager
def _failures_explained(client: Any) -> Iterator[None]:
    try:
        yield
    except (Exception, distributed.CancelledError) as error:
        lost = client.status != "running"  # such a client fails in many ways
        failures = (OSError, distributed.CancelledError, distributed.KilledWorker)
        if not (lost or isinstance(error, failures)):
            raise
        cause = "The connection to its scheduler is lost." if lost else error
        raise InputError(
            f"The cluster failed. Stored games are kept: repeat the command to go on. {cause}"
        ) from error


def _pack(plan: Plan) -> bytes:
    """Users' games and bots travel with their code, since workers do not have the users' files."""
    try:
        bots = pickled_with_code([bot.own for bot in plan.bots])
    except (TypeError, pickle.PicklingError) as error:
        labels = ", ".join(dict.fromkeys(bot.label for bot in plan.bots if bot.kind.is_own))
        raise InputError(f"The bot {labels} cannot be sent to a cluster: {error}.") from None
    return pickle.dumps((plan, bots))


def _unpack(packed: bytes) -> Plan:
    plan, bots = pickle.loads(packed)
    if (version := plan.game.spec.logic_version) != plan.logic_version:
        raise InputError(
            f"A worker has version {version} of the logic of {plan.game.name}, "
            f"and the client has version {plan.logic_version}."
        )
    if plan.code and not plan.game.kernels.code and plan.code != code_of(plan.game, plan.players):
        raise InputError("A worker has other code than the client for the functions in the cards.")
    pairs = zip(plan.bots, pickle.loads(bots), strict=True)
    return replace(plan, bots=tuple(replace(bot, own=own) for bot, own in pairs))


_shared_plan = functools.lru_cache(maxsize=8)(_unpack)


def _check(packed: bytes) -> None:
    _shared_plan(packed)


def _play(packed: bytes, numbers: range) -> Shard | None:
    plan = _shared_plan(packed)
    # Each shard gets its own copy of a Python bot, which need not be safe for threads.
    pairs = zip(plan.bots, _unpack(packed).bots if plan.has_python else plan.bots, strict=True)
    bots = tuple(copy if bot.kind.is_python else bot for bot, copy in pairs)
    return ShardJob(replace(plan, bots=bots), numbers).run()
