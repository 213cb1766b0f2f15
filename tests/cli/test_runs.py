"""The commands that play runs: their output, their refusals, and how little they load."""

import json
import shlex
import sys
import warnings

import pandas as pd
import pytest

from codex_sim import cli
from tests.support import ROOT, python

HEAVY = {"numpy", "numba", "pandas", "pyarrow", "scipy", "pydantic", "matplotlib", "dask"}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command line in this process, and gives its exit code and its two outputs."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(warnings, "formatwarning", warnings.formatwarning)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["codex-sim", *shlex.split(line)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code, *capsys.readouterr()

    return run


def test_the_same_command_finds_its_run_and_extends_it(run):
    folders = []
    for flags in "--games 1e2", "--games 150", "--games 150 --seed 1":
        code, out, err = run(f"simulate codex --bots steady,random --json {flags}")
        assert code == 0
        assert "80 cards" in err
        folders.append(json.loads(out)["folder"])
    assert folders[0] == folders[1] != folders[2]
    assert pd.read_parquet(f"{folders[0]}/games")["game"].tolist() == list(range(150))


def test_a_timed_study_gives_a_first_look_and_keeps_its_size(run, monkeypatch):
    monkeypatch.setattr("codex_sim.studies.balance._FIRST_GAMES", 500)
    monkeypatch.setattr("codex_sim.studies.balance.Balance.character", None)
    for rate, is_new in (3, True), (1000, False):
        monkeypatch.setattr("codex_sim.studies.sizing.games_a_second", lambda *_, rate=rate: rate)
        code, out, err = run("balance edges --workers 2 --json")
        assert code == 0
        assert ("A first look, from 500 games of the weaker bot steady." in err) == is_new
        assert len(pd.read_parquet(f"{json.loads(out)['folder']}/games")) == 200


@pytest.mark.parametrize("command", ["simulate", "balance"])
@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("codx", "Did you mean 'codex'?"),
        ("codex --bots stedy", "Did you mean 'steady'?"),
        ("codex --bots ,", "at least one bot"),
        ("codex --bots search:rolouts=5", "Did you mean 'rollouts'?"),
        ("codex --bots search:rollouts=0", "from 1 to"),
        ("codex --bots search:rollouts", "a value"),
        ("codex --bots steady:x=1", "There are none"),
        ("codex --bots none.py:Bot", "Cannot read none.py"),
        ("codex --bots ~nobody-here/none.py:Bot", "Cannot read"),
        ("codex --bots steady,random --players 3", "2 bots cannot fill 3 seats"),
        ("codex --players 5", "from 2 to 4"),
        ("codex --games 0", "from 1 to"),
        ("codex --games 1.5", "whole number"),
        ("codex --games nan", "whole number"),
        ("codex --games 1e99", "whole number"),
        ("codex --seed -1", "from 0 to"),
        ("codex --workers 0", "from 1 to"),
        ("codex --workers x", "--workers"),
        ("codex --record move", "Did you mean 'moves'?"),
        ("codex --set end_scor=3", "'end_score'"),
        ("codex --set end_score=0", "from 1 to 1"),
        ("codex --set end_score", "end_score"),
        ("codex --set hand_gold=8", "from 1 to 8"),
        ("codex --set secret_choices=6 --players 4", "Too few objectives"),
        ("codex --rules four-cards", "'four-card'"),
        ("codex --cards nowhere", "nowhere"),
        ("codex --add-cards nowhere", "nowhere"),
        ("codex --scheduler ''", "address"),
        ("codex --gmes 5", "--games"),
    ],
)
def test_a_bad_flag_is_explained_and_writes_nothing(run, tmp_path, command, flags, said):
    code, out, err = run(f"{command} {flags}")
    assert (code, out) == (2, "")
    assert said in err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("report nowhere", "does not exist"),
        ("report .", "no run.json"),
        ("rules codx", "Did you mean 'codex'?"),
        ("balance codex --threshold lots", "threshold"),
        ("--plugin none.py rules codex", "Cannot read none.py"),
    ],
)
def test_other_bad_input(run, line, said):
    code, _, err = run(line)
    assert code == 2
    assert said in err


def test_the_rules_are_listed(run):
    parameters = json.loads(run("rules codex --json")[1])["parameters"]
    listed, text = {p["name"]: p["default"] for p in parameters}, run("rules codex")[1]
    assert listed["end_score"] == 20
    assert all(name in text for name in listed)


@pytest.mark.parametrize("arguments", [("-c", "import codex_sim"), ("-m", "codex_sim", "--help")])
def test_nothing_heavy_is_loaded(arguments):
    log = python("-X", "importtime", *arguments).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "codex_sim" in loaded
    assert not HEAVY & loaded


@pytest.mark.skipif(sys.prefix != str(ROOT / ".venv"), reason="scripts/run would install first")
def test_a_command_printed_through_a_checkout_names_its_script(tmp_path):
    flags = "--games", 200, "--bots", "steady"
    out = python(ROOT / "scripts/run", "balance", "edges", *flags, cwd=tmp_path).stdout
    more = next(line for line in out.splitlines() if "--games" in line)
    assert more.replace('"', "").strip().startswith(f"python {ROOT / 'scripts/run'} balance edges")
