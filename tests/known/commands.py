"""Runs the command in this process, and reads the commands that it prints."""

import shlex
import sys
from unittest import mock

import pytest

from codex_sim import cli


def run(capsys, *words, code=0):
    """What it printed: the output, or else the error."""
    with (
        mock.patch.object(sys, "argv", ["codex-sim", *map(str, words)]),
        pytest.raises(SystemExit) as stop,
    ):
        cli.main()
    printed = capsys.readouterr()
    assert stop.value.code == code, printed.err
    return printed.err if code else printed.out


def printed_commands(output):
    """The words of each, without the program's name."""
    lines = [line for line in output.splitlines() if line.startswith("  codex-sim ")]
    return [shlex.split(line)[1:] for line in lines]


def flat(output):
    return " ".join(output.split())
