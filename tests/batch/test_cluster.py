"""A real Dask scheduler and worker processes, on loopback."""

import os
import socket
import subprocess
import sys
import threading

import distributed
import pytest

import codex_sim as cs
from codex_sim.batch import cluster, shards, store
from tests.support import assert_same_tables, command

WORKER = """
import asyncio, sys, distributed
async def work():
    async with distributed.Worker(
        sys.argv[1], host="127.0.0.1", nthreads=1, dashboard=False, memory_limit=0,
        dashboard_address="127.0.0.1:0", death_timeout=30,
    ) as worker:
        await worker.finished()
asyncio.run(work())
"""


@pytest.fixture(scope="module")
def workers():
    """The processes, by id."""
    processes = {}
    yield processes
    for process in processes.values():
        process.kill()
        process.wait()


@pytest.fixture(scope="module")
def client(workers, tmp_path_factory):
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(
            n_workers=0, scheduler_kwargs={"dashboard": False}, **options
        ) as hub,
        distributed.Client(hub, set_as_default=False) as client,
    ):
        for _ in range(2):
            arguments = [sys.executable, "-c", WORKER, hub.scheduler_address]
            process = subprocess.Popen(arguments, cwd=tmp_path_factory.mktemp("worker"))
            workers[process.pid] = process
        client.wait_for_workers(2, timeout=120)
        yield client


def test_the_command_gives_the_same_tables_with_cards_from_the_client(client, tmp_path):
    (tmp_path / "more.csv").write_text("id,kind,points,needs\n200,symbols,9,quill\n")
    local = cs.simulate("codex", 500, "steady", add_cards=tmp_path / "more.csv", workers=1)
    flags = "--games 500 --bots steady --add-cards more.csv --out run --scheduler"
    command("simulate", "codex", *flags.split(), client.scheduler.address, cwd=tmp_path)
    assert_same_tables(cs.open_run(tmp_path / "run"), local)
    assert 200 in set(local.table("players")["secret"])


def test_a_bot_travels_with_the_files_beside_it(client, tmp_path):
    (tmp_path / "beside_the_bot.py").write_text("def pick(actions):\n return actions[-1]")
    (tmp_path / "bot.py").write_text(
        "import beside_the_bot\n"
        "class Last:\n def choose(self, view, actions, rng): return beside_the_bot.pick(actions)\n"
        "class Bad:\n def choose(self, view, actions, rng): return 1 / 0\n"
    )
    bots = [f"{tmp_path}/bot.py:Last", "steady"]
    assert_same_tables(
        cs.simulate("codex", 4, bots, scheduler=client), cs.simulate("codex", 4, bots)
    )
    with pytest.raises(cs.InputError, match=r"game 0 of seed 0, the bot .*Bad raised ZeroDivision"):
        cs.simulate("codex", 1, f"{tmp_path}/bot.py:Bad", scheduler=client)


def test_a_bot_that_cannot_be_sent(client):
    class Locked:
        lock, choose = threading.Lock(), None

    with pytest.raises(cs.InputError, match="Locked cannot be sent"):
        cs.simulate("codex", 1, Locked(), scheduler=client)


def test_a_worker_with_other_logic_is_refused(client):
    def shift(step):
        from codex_sim.games.codex.spec import SPEC

        vars(SPEC)["logic_version"] += step

    worker = min(client.nthreads())
    client.run(shift, 1, workers=[worker])
    try:
        with pytest.raises(cs.InputError, match=rf"{worker} is refused.* version \d+ of the logic"):
            cs.simulate("codex", 10, "steady", seed=77, scheduler=client)
    finally:
        client.run(shift, -1, workers=[worker])


def test_a_worker_killed_midway_loses_nothing(client, workers, monkeypatch):
    victim, add = workers[min(client.run(os.getpid).values())], store.MemoryStore.add
    local = cs.simulate("codex", 3000, "steady", workers=1)
    monkeypatch.setattr(shards, "_MOST_GAMES", 100)
    monkeypatch.setattr(store.MemoryStore, "add", lambda *shard: (victim.kill(), add(*shard)))
    assert_same_tables(cs.simulate("codex", 3000, "steady", scheduler=client), local)
    assert victim.wait() != 0


def test_a_cluster_that_goes_away_leaves_a_run_that_resumes(client, tmp_path, monkeypatch):
    own = distributed.Client(client.scheduler.address, set_as_default=False)
    add = store.FolderStore.add
    monkeypatch.setattr(shards, "_MOST_GAMES", 100)
    with monkeypatch.context() as patch:
        patch.setattr(store.FolderStore, "add", lambda *shard: (add(*shard), own.close()))
        with pytest.raises(cs.InputError, match="The cluster failed"):
            cs.simulate("codex", 1000, "steady", out=tmp_path, scheduler=own)
    resumed = cs.simulate("codex", 1000, "steady", out=tmp_path)
    assert_same_tables(resumed, cs.simulate("codex", 1000, "steady"))


def test_no_scheduler_answers(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(cs.InputError, match="No Dask scheduler answers"):
            cs.simulate("codex", 1, "steady", scheduler=f"127.0.0.1:{silent.getsockname()[1]}")
    with pytest.raises(cs.InputError, match="address or a Client"):
        cs.simulate("codex", 1, "steady", scheduler=" ")
