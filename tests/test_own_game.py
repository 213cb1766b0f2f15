"""The example of "Add your own game". The conformance suite runs on it too."""

import ast
import inspect
import re

import pandas as pd
import pytest

from codex_sim import kit
from tests.support import ROOT, command

EXAMPLE = ROOT / "examples" / "game_tricks.py"


def test_the_command_balances_a_plugin(tmp_path):
    arguments = ("balance", "tricks", "--games", 500, "--set", "hand_size=4", "--out", tmp_path)
    arguments += ("--bots", "thrifty")
    assert "Tricks" in command("--plugin", EXAMPLE, *arguments).stdout
    players = pd.read_parquet(tmp_path / "players")
    assert players.groupby("game")["score"].sum().tolist() == [1 + 2 + 3 + 4] * 500
    # Thrifty players keep their best card for the last trick.
    best = players.loc[players.groupby("game")["best_dealt"].idxmax()]
    assert (best["score"] >= 4).all()
    assert "The best card dealt" in (tmp_path / "report.html").read_text("utf-8")


def test_the_example_is_short_and_uses_only_public_names():
    source = EXAMPLE.read_text("utf-8")
    assert len(source.splitlines()) < 150
    nodes = list(ast.walk(ast.parse(source)))
    assert {node.module for node in nodes if isinstance(node, ast.ImportFrom)} == {
        "codex_sim",
        "pydantic",
    }


def test_the_docs_name_all_of_the_kit():
    page = (ROOT / "docs" / "kernel-games.md").read_text("utf-8")
    assert [name for name in kit.__all__ if f"`{name}" not in page] == []
    functions = inspect.getmembers(kit.svg, inspect.isfunction)
    own = [name for name, function in functions if function.__module__ == kit.svg.__name__]
    assert [name for name in own if name[0] != "_" and f"`svg.{name}(" not in page] == []


def test_no_game_reaches_for_the_engines_kernels():
    files = [*(ROOT / "codex_sim" / "games").rglob("*.py"), *(ROOT / "examples").glob("*.py")]
    reaching = [
        f"{file}, line {node.lineno}"
        for file in files
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Attribute) and node.attr == "kernels"
    ]
    assert reaching == []


def test_the_kit_holds_no_other_module():
    modules = {file.stem for file in (ROOT / "codex_sim" / "kit").glob("*.py")}
    assert modules - set(kit.__all__) == {"__init__"}


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        (
            "    unseen, places, count =",
            "    return\n    unseen, places, count =",
            "leaves a secret",
        ),
        (
            "= state.best_dealt[seat]\n",
            "= state.best_dealt.max()\n",
            r"compile a kernel \(game.py, line \d+\)",
        ),
    ],
)
def test_check_names_a_fault_once(tmp_path, old, new, told):
    (tmp_path / "game.py").write_text(EXAMPLE.read_text("utf-8").replace(old, new))
    result = command("--plugin", tmp_path / "game.py", "check", "tricks", check=False)
    assert result.returncode == 1
    assert len(re.findall(told, result.stdout)) == 1
    assert len(result.stdout) < 2000
