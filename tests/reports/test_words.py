"""Users' names and the games' numbers in sentences and charts."""

import pandas as pd

import codex_sim as cs
from codex_sim.reports import charts
from codex_sim.reports.story import in_words

SCRIPT = "</text></svg><script>alert(1)</script>"


def test_only_an_id_gets_a_name():
    state = cs.load("gnomes", {"spaces.4.name": "Four"}).new()
    told = {str(action): in_words(state, action) for action in state.legal_actions()}
    assert told["buy 4 ruby"] == "buy 4 ruby"
    assert told["sample space 4"] == "sample space Four (no. 4)"


def test_names_stay_text_in_a_chart(open_page, tmp_path):
    frame = pd.DataFrame({"x": [1, 2], "line": SCRIPT, "estimate": 1, "low": 0, "high": 2})
    path = tmp_path / "chart.html"
    chart = charts.lines(frame, "x", SCRIPT, "number", SCRIPT, "line")
    path.write_text(f'<meta charset="utf-8">{chart}', encoding="utf-8")
    page = open_page(path)
    assert page.locator("script").count() == 0
    assert page.locator("svg text").all_text_contents().count(SCRIPT) == 3
