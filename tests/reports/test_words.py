"""Users' names and the games' numbers in sentences and charts."""

from types import SimpleNamespace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import codex_sim as cs
from codex_sim.reports import charts, words
from codex_sim.reports.story import in_words, named

SCRIPT = "</text></svg><script>alert(1)</script>"


def test_only_an_id_gets_a_name():
    state = cs.load("gnomes", {"spaces.4.name": "Four"}).new()
    told = {str(action): in_words(state, action) for action in state.legal_actions()}
    assert told["buy 4 ruby"] == "buy 4 ruby"
    assert told["sample space 4"] == "sample space Four (no. 4)"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Seat 0 takes it. Seat 1 scores 2.", "You take it. Master scores 2."),
        ("Seat 0 passes. Seat 0 has none. Seat 0 tries.", "You pass. You have none. You try."),
        ("Seat 1 takes seat 0's gold from seat 0.", "Master takes your gold from you."),
        ("Seat 0's turn, and seat 7 is empty.", "Your turn, and seat 7 is empty."),
    ],
)
def test_people_are_named(text, said):
    assert named(text, ["You", "Master"]) == said


@given(st.floats(0, 1), st.floats(0, 0.4), st.floats(0, 0.4))
def test_a_plus_or_minus_is_never_narrower_than_its_interval(estimate, below, above):
    row = SimpleNamespace(estimate=estimate, low=estimate - below, high=estimate + above)
    shown, reach = words.estimate_and_reach(row, "share")
    step = 0.1 if "." in shown else 1
    assert 0 <= float(reach[1:]) - 100 * max(below, above) + 1e-6 <= step + 1e-6
    assert abs(float(shown[:-1]) - 100 * estimate) <= step / 2 + 1e-6


def test_names_stay_text_in_a_chart(open_page, tmp_path):
    frame = pd.DataFrame({"x": [1, 2], "line": SCRIPT, "estimate": 1, "low": 0, "high": 2})
    path = tmp_path / "chart.html"
    chart = charts.lines(frame, "x", SCRIPT, "number", SCRIPT, "line")
    path.write_text(f'<meta charset="utf-8">{chart}', encoding="utf-8")
    page = open_page(path)
    assert page.locator("script").count() == 0
    assert page.locator("svg text").all_text_contents().count(SCRIPT) == 3
