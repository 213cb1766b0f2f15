"""Both ends of every rule's range give a report, or a refusal that says why."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import codex_sim as cs
from codex_sim.engine import registry
from codex_sim.reports import charts
from codex_sim.reports.balance import balance_page
from codex_sim.reports.compare import compare_page
from codex_sim.reports.sweep import sweep_page
from codex_sim.studies.compare import comparison
from codex_sim.studies.sweep import grid_study
from codex_sim.tables.values import kinds


def ends(kind):
    if kind.items:
        return list(zip(*map(ends, kind.items), strict=True))
    numbers = {"integer": [kind.low, kind.high], "boolean": [False, True]}.get(kind.type, [])
    return [*numbers, *kind.words.values(), *[None] * kind.optional]


def all_ends(name):
    return {rule: ends(kind) for rule, kind in kinds(cs.load(name).spec.rules).items()}


def playable(name, rules):
    try:
        game = cs.load(name, rules)
        game.setup(2)
    except cs.InputError:
        return None
    return game


@pytest.fixture(autouse=True)
def quick_charts(monkeypatch):
    """Each chart is still laid out, but writing hundreds of them as SVG would take minutes."""
    monkeypatch.setattr(charts, "_drawn", lambda _axes: "")


def assert_reports(game):
    page = balance_page(cs.balance(game, 6, "steady", record="moves", workers=1))
    assert "nan" not in page.headline + "".join(finding.text for finding in page.findings)
    assert "</html>" in page.html()


@pytest.mark.parametrize("name", registry.BUILT_IN)
def test_each_end_by_itself(name):
    cases = [{rule: end} for rule, values in all_ends(name).items() for end in values]
    games = {repr(game): game for game in map(playable, itertools.repeat(name), cases) if game}
    assert len(games) > len(cases) / 3
    for game in games.values():
        assert_reports(game)


@pytest.mark.parametrize("name", registry.BUILT_IN)
@given(data=st.data())
@settings(max_examples=max(settings.default.max_examples // 8, 5))
def test_several_ends_together(name, data):
    choices = {rule: st.sampled_from(values) for rule, values in all_ends(name).items()}
    rules = {}
    for rule, end in data.draw(st.fixed_dictionaries({}, optional=choices)).items():
        rules |= {rule: end} if playable(name, rules | {rule: end}) else {}
    assert_reports(playable(name, rules))
    study = comparison(name, rules, 6, "steady", workers=1)
    assert "</html>" in compare_page(study).html()


@pytest.mark.parametrize(
    ("name", "rule"), [("edges", "objectives"), ("codex", "common_objectives")]
)
def test_a_game_with_no_objectives_is_compared_and_swept(name, rule):
    assert compare_page(comparison(name, {rule: 0}, 120, "steady")).findings
    assert sweep_page(grid_study(name, {rule: [0, 1]}, 120, "steady")).findings
