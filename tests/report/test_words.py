"""Users' names and the games' numbers in sentences and charts."""

import pandas as pd
import pytest

import codex_sim as cs
from codex_sim.report import charts
from codex_sim.report.advice import in_words

SCRIPT = "</text></svg><script>alert(1)</script>"


@pytest.mark.parametrize(
    ("game", "action", "told"),
    [
        ("gnomes", "buy 4 ruby", "buy 4 ruby"),
        ("gnomes", "trade 2 ruby for diamond", "trade 2 ruby for diamond"),
        ("gnomes", "buy item 61", "buy item Diamond stud [61]"),
        ("gnomes", "keep item 62, old card first", "keep item Ruby pin [62], old card first"),
        ("codex", "place 5 face up at 1,1", "place Five [5] face up at 1,1"),
        ("edges", "play 5 at 2,3", "play Five [5] at 2,3"),
    ],
)
def test_only_an_id_gets_a_name(game, action, told):
    names = {} if game == "gnomes" else {"cards.5.name": "Five"}
    assert in_words(cs.load(game, names), action) == told


def test_names_stay_text_in_a_chart(open_page, tmp_path):
    frame = pd.DataFrame({"x": [1, 2], "line": SCRIPT, "estimate": 1, "low": 0, "high": 2})
    path = tmp_path / "chart.html"
    chart = charts.lines(frame, "x", SCRIPT, "number", SCRIPT, "line")
    path.write_text(f'<meta charset="utf-8">{chart}', encoding="utf-8")
    page = open_page(path)
    assert page.locator("script").count() == 0
    assert page.locator("svg text").all_text_contents().count(SCRIPT) == 3
