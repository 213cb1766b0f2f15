"""What tests in several folders share."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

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
    result = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert not check or result.returncode == 0, result.stderr
    return result


def command(*arguments, **options):
    """Runs `codex-sim` in a process of its own."""
    return python("-m", "codex_sim", *arguments, **options)


def assert_same_tables(run, other):
    assert run.tables == other.tables
    for table in run.tables:
        pd.testing.assert_frame_equal(run.table(table), other.table(table))
