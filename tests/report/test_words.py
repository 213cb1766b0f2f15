"""Users' names and the games' numbers in sentences and charts."""

import subprocess

import pandas as pd
import pytest

import codex_sim as cs
from codex_sim.report import charts
from codex_sim.report.page import quoted
from codex_sim.report.story import in_words
from tests.support import needs_unix

SCRIPT = "</text></svg><script>alert(1)</script>"


def test_only_an_id_gets_a_name():
    state = cs.load("gnomes", {"spaces.4.name": "Four"}).new()
    told = {str(action): in_words(state, action) for action in state.legal_actions()}
    assert told["buy 4 ruby"] == "buy 4 ruby"
    assert told["sample space 4"] == "sample space Four (no. 4)"


@needs_unix
@pytest.mark.parametrize("word", ["2,3", "objectives.*.points=1:6", "my cards", 'a"b', "$HOME"])
def test_a_printed_word_needs_no_single_quotes(word):
    printed = quoted(word)
    assert "'" not in printed
    assert subprocess.check_output(f"printf %s {printed}", shell=True, text=True) == word


def test_a_folder_from_tab_completion_keeps_its_closing_quote_on_windows(monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    assert quoted("C:\\my cards\\") == r'"C:\my cards\\"'


def test_names_stay_text_in_a_chart(open_page, tmp_path):
    frame = pd.DataFrame({"x": [1, 2], "line": SCRIPT, "estimate": 1, "low": 0, "high": 2})
    path = tmp_path / "chart.html"
    chart = charts.lines(frame, "x", SCRIPT, "number", SCRIPT, "line")
    path.write_text(f'<meta charset="utf-8">{chart}', encoding="utf-8")
    page = open_page(path)
    assert page.locator("script").count() == 0
    assert page.locator("svg text").all_text_contents().count(SCRIPT) == 3
