"""Killing and interrupting the command. `KILLS=50 pytest tests/cli -k killed` is the long form."""

import multiprocessing
import os
import random
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pandas as pd
import pytest

import codex_sim as cs
from codex_sim.batch import shards
from tests.support import assert_same_tables, needs_unix

pytestmark = needs_unix

KILLS = int(os.environ.get("KILLS", "6"))
PATIENCE = 300  # seconds, for a process that may have to compile

LAUNCHER = """
import signal
from codex_sim import cli
signal.signal(signal.SIGINT, signal.default_int_handler)
cli.main()
"""
SLEEPER = """
import sys, time
class Sleeper:
    def choose(self, view, actions, rng):
        print("thinking", file=sys.stderr)
        time.sleep(1000)
"""


@contextmanager
def simulating(folder, *flags, **environment):
    arguments = [sys.executable, "-c", LAUNCHER, "simulate", "codex", "--out", "run", *flags]
    with subprocess.Popen(
        arguments, cwd=folder, env=os.environ | environment, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(process, condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_run_killed_at_random_moments_ends_like_an_unbroken_one(tmp_path, monkeypatch):
    game, chance, out = cs.load("codex"), random.Random(0), tmp_path / "run"
    cs.simulate("codex", 50, "steady", out=out, workers=1)
    for kill in range(KILLS):
        before = set(out.glob("players/*.parquet"))
        with monkeypatch.context() as patch:
            # With tiny shards most of the time goes to writing, so that is where kills land.
            patch.setattr(shards, "_MOST_GAMES", 50)
            process = multiprocessing.get_context("fork").Process(
                target=cs.simulate,
                args=(game, 1e7, "steady"),
                kwargs={"out": out, "workers": 1 + kill % 2},
            )
            process.start()
        try:
            # Every third kill comes early, while it checks the folder and cleans up.
            while kill % 3 != 2 and not set(out.glob("players/*.parquet")) - before:
                assert process.is_alive()
                time.sleep(0.01)
            time.sleep(chance.uniform(0, 0.03))
        finally:
            process.kill()
            process.join()
        assert process.exitcode == -signal.SIGKILL
        run = cs.open_run(out)
        for table in run.tables:
            assert pd.read_parquet(out / table, columns=["game"])["game"].nunique() >= run.games
    count = run.shards[-1].stop + 500
    resumed = cs.simulate("codex", count, "steady", out=out)
    unbroken = cs.simulate("codex", count, "steady")
    assert_same_tables(resumed, unbroken)
    pd.testing.assert_frame_equal(pd.read_parquet(out / "players"), unbroken.table("players"))
    assert not list(out.rglob("*.part"))


def assert_stops(process):
    """Each case would go on for long, so the limit only has to allow for a busy machine."""
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=10) == 130
    said = process.stderr.read()
    assert said.count("repeat the command") == 1
    assert "Traceback" not in said


@pytest.mark.parametrize("bot", ["steady", "search:rollouts=1e7"])
def test_ctrl_c_stops_the_kernels(tmp_path, bot):
    cs.simulate("codex", 1, bot.replace("1e7", "1"))
    with simulating(tmp_path, "--games", "1e8", "--bots", bot, "--workers", "1") as process:
        wait_until(process, (tmp_path / "run" / "run.json").exists)
        time.sleep(1.5)
        assert_stops(process)
    assert not cs.open_run(tmp_path / "run").is_finished


def test_ctrl_c_stops_the_compiler(tmp_path):
    with simulating(tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "cache")) as process:
        assert any("Compiling" in line for line in process.stderr)
        time.sleep(0.5)
        assert_stops(process)


def test_ctrl_c_stops_a_bot_that_never_answers(tmp_path):
    (tmp_path / "bot.py").write_text(SLEEPER)
    with simulating(tmp_path, "--bots", "bot.py:Sleeper") as process:
        assert any("thinking" in line for line in process.stderr)
        assert_stops(process)
