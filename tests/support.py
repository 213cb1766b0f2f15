"""What tests in several folders share."""

import io
import os
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest import mock

import pandas as pd
import pytest

from codex_sim import cli

ROOT = Path(__file__).resolve().parents[1]
SAMPLES = ROOT / "tests" / "samples"

needs_unix = pytest.mark.skipif(os.name == "nt", reason="It uses Unix's signals or its shell.")


def shared(name):
    """A reference file that lies beside the checkout, if it does."""
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"The reference file {name} is not beside this checkout.")
    return path


def python(*arguments, cwd=None, check=True, **environment):
    """A variable that is given as None is unset."""
    result = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env={name: text for name, text in (os.environ | environment).items() if text is not None},
        capture_output=True,
        text=True,
    )
    assert not check or result.returncode == 0, result.stderr
    return result


def command(*arguments, **options):
    """Runs `codex-sim` in a process of its own."""
    return python("-m", "codex_sim", *arguments, **options)


def command_here(*arguments, cwd=".", check=True):
    """Like `command`, but in this process, which saves seconds."""
    words, out, errors = ["codex-sim", *map(str, arguments)], io.StringIO(), io.StringIO()
    with (
        mock.patch.object(sys, "argv", words),
        chdir(cwd),
        redirect_stdout(out),
        redirect_stderr(errors),
        pytest.raises(SystemExit) as stop,
    ):
        cli.main()
    assert not check or stop.value.code == 0, errors.getvalue()
    return subprocess.CompletedProcess(words, stop.value.code, out.getvalue(), errors.getvalue())


def assert_same_tables(run, other):
    assert run.tables == other.tables
    for table in run.tables:
        pd.testing.assert_frame_equal(run.table(table), other.table(table))
