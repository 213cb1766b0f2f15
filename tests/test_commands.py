"""A printed command gives the program the very words that it was made from."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import codex_sim as cs
from codex_sim.batch.own_files import run_file
from codex_sim.commands import command_line, quoted, typed_words
from tests.support import ROOT, needs_unix, python

WORDS = [
    *("2,3", "objectives.*.points=1:6", "my cards", 'a"b', "it's", "", "=x", "a&b|c;(d)", "wow!x"),
    *("$HOME", "a$HOME", "a b$HOME c", "$(x)", "a$(x)", "a$$", "a${x}", "a$", "a`tb", "“a”"),
    *("%PATH%", "a%PATH%b", "5%", "a 5% b%", "(a)$HOME", r"C:\$Recycle.Bin\a", "~$book.xlsx"),
]
ECHO = "import json, sys; print(json.dumps([word for word in sys.argv[1:] if word != '--%']))"


@pytest.fixture
def echo(tmp_path, monkeypatch):
    """Makes commands start a program that prints its words."""
    (tmp_path / "echo.py").write_text(ECHO)
    monkeypatch.setenv("CODEX_SIM_COMMAND", json.dumps([sys.executable, str(tmp_path / "echo.py")]))


def test_this_machines_shell_passes_every_word_on(echo):
    assert json.loads(subprocess.check_output(command_line(*WORDS), shell=True)) == WORDS


@needs_unix
def test_bash_recalls_no_history(echo):
    script = f"set -o history -H\necho x >/dev/null\n{command_line('a!echo')}\n"
    assert json.loads(subprocess.check_output("bash", input=script.encode())) == ["a!echo"]


@pytest.mark.skipif(not shutil.which("pwsh"), reason="PowerShell is not installed.")
def test_powershell_passes_every_word_on(echo, monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", "win32")
        lines = {word: command_line(word) for word in WORDS}
    # Only Windows splits what follows `--%` by its own rules, which the next test holds.
    lines = {word: line for word, line in lines.items() if "--%" not in line or os.name == "nt"}
    assert {"a$HOME", "a b$HOME c", "a%PATH%b", "a$(x)"} <= lines.keys()
    (tmp_path / "lines.ps1").write_text("\n".join(lines.values()), "utf-8-sig")
    printed = subprocess.check_output(["pwsh", "-NoProfile", tmp_path / "lines.ps1"], text=True)
    assert [json.loads(line) for line in printed.splitlines()] == [[word] for word in lines]


def as_windows_splits(line):
    """Microsoft's rules for a C program's arguments, after checking what cmd.exe would act on."""
    assert all('"' in name or name == "" for name in line.split("%")[1:-1])
    assert not re.search(r"[&|<>^]", "".join(line.split('"')[::2]))
    words, word, is_quoted, at = [], None, False, 0
    while at < len(line):
        if backslashes := re.match(r'(\\*)"', line[at:]):
            pairs, odd = divmod(len(backslashes[1]), 2)
            word, at = (word or "") + "\\" * pairs, at + len(backslashes[0])
            if odd:
                word += '"'
            elif is_quoted and line[at : at + 1] == '"':
                word, at = word + '"', at + 1
            else:
                is_quoted = not is_quoted
        elif line[at] == " " and not is_quoted:
            words, word, at = [*words, word], None, at + 1
        else:
            word, at = (word or "") + line[at], at + 1
    return [*words, word]


@given(st.text(' a"\\$%&^|,`=', max_size=8))
def test_cmd_finds_no_variable_and_passes_the_word_on(word):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sys.platform", "win32")
        printed = quoted(word)
    assert as_windows_splits(printed) == [word]


def test_a_command_in_an_error_brings_the_games_file_along():
    file = ROOT / "examples" / "game_tricks.py"
    run_file(file)
    with pytest.raises(cs.InputError, match=re.escape(f"--plugin {quoted(file)} train tricks")):
        cs.simulate("tricks", 1, "search:bot=master")


def test_the_word_for_powershell_is_no_argument(monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    monkeypatch.delenv("CODEX_SIM_COMMAND", raising=False)
    assert command_line("report", "a`b") == 'codex-sim --% report "a`b"'
    monkeypatch.setattr("sys.argv", ["codex-sim", "--%", "report", "a`b"])
    assert typed_words() == ["report", "a`b"]


@needs_unix
def test_a_checkout_prints_the_python_that_was_typed(tmp_path):
    typed = tmp_path / "python3.12"
    typed.symlink_to(Path(sys.executable).resolve())
    code = f"import sys, environment as e; sys.executable = '{typed}'; print(e.name_of_python())"
    for path, printed in (tmp_path, "python3.12"), (tmp_path / "elsewhere", str(typed)):
        assert python("-c", code, cwd=ROOT / "scripts", PATH=str(path)).stdout.strip() == printed
