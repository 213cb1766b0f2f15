"""The stand-in set, the game that it makes, and how it is shown."""

import itertools
from collections import Counter
from xml.etree import ElementTree

import pytest

import codex_sim as cs
from codex_sim.games.edges.pictures import faces
from codex_sim.games.edges.rules.cards import SYMBOLS
from tests.games.edges.lockstep import card, game_with
from tests.support import ROOT, python


@pytest.fixture(scope="module")
def run():
    return cs.simulate("edges", 20_000, "steady", seed=1, workers=1)


def test_the_script_reproduces_the_tables(tmp_path):
    python(ROOT / "scripts" / "edges_cards.py", tmp_path)
    made, kept = (
        {file.name: file.read_text() for file in folder.glob("*.csv")}
        for folder in (tmp_path, ROOT / "data" / "edges")
    )
    assert made == kept
    assert cs.load("edges").cards.describe() == "80 cards; 6 starters; 12 objectives"


def test_shifting_the_symbols_gives_the_same_set():
    cards = cs.load("edges").cards

    def contents(shift):
        def moved(symbols):
            return tuple(SYMBOLS[(SYMBOLS.index(symbol) + shift) % 4] for symbol in symbols)

        starters = itertools.groupby(cards["starters"], lambda side: side.id)
        return (
            Counter((moved(c.edges), c.points, moved(c.hidden_symbols)) for c in cards["cards"]),
            Counter(frozenset(moved(side.edges) for side in sides) for _, sides in starters),
            Counter((moved([goal.symbol]), goal.scope) for goal in cards["objectives"]),
        )

    assert contents(1) == contents(0)


def test_games_end_by_score_and_every_source_matters(run):
    assert (run.table("games")["end_reason"] == "end_score").mean() >= 0.9
    players, sources = run.table("players"), cs.analysis.topic(run, "sources")
    columns = players[["card_points", "objective_points", "hidden_points"]]
    assert (columns.sum() >= players["score"].sum() / 10).all()
    assert sources.query("metric == 'points'")["estimate"].tolist() == pytest.approx(
        columns.mean().tolist()
    )
    assert sources.query("metric == 'share'")["estimate"].sum() == pytest.approx(1)


def test_objectives_that_differ_in_symbol_measure_the_same(run):
    frame, goals = cs.analysis.objectives(run), run.game.cards.by_id("objectives")
    groups = frame.groupby([frame["objective"].map(lambda id: goals[id].scope), "metric"])
    assert groups.size().tolist() == [4] * 12
    assert (groups["low"].max() <= groups["high"].min()).all()


def test_pictures_keep_names_as_text():
    named = card(1, ["wolf"] * 4, 7, "leaf+wolf").model_copy(update={"name": "<b>&"})
    game = game_with([named], [["leaf"] * 4] * 4, [("leaf", "row")])
    for row in itertools.chain(*game.cards.tables.values()):
        assert ElementTree.fromstring(game.spec.display.picture(row))[0].text == row.label


def test_a_scene_shows_every_card_outside_the_deck(run):
    states = run.replay(0)
    for state in (states[0], states[20], states[-1]):
        drawn = "".join(picture for _, picture in state.game.spec.display.scene(state))
        in_deck = set(state.record.pile[state.record.top : 80])
        outside = [row for at, row in enumerate(state.game.cards["cards"]) if at not in in_deck]
        for row in outside:
            assert faces.picture(row).partition("</title>")[2].removesuffix("</svg>") in drawn
        assert len(outside) >= 9


@pytest.mark.parametrize("rules", [{"end_score": 1000}, "literal", {"hand_limit": 3}])
def test_the_encoding_has_one_size_and_a_slot_for_each_action(rules):
    game = cs.load("edges", rules)
    encoding, observed = game.spec.encoding, set()
    states = cs.simulate(game, 1, "random", players=3, workers=1).replay(0)
    for state in states:
        slots = {encoding.slot_of(state, code) for code in state.legal_codes()}
        assert len(slots) == len(state.legal_codes())
        assert all(0 <= slot < encoding.slots(state.setup) for slot in slots)
        observed.add(tuple(encoding.observe(game, state.view())))
    assert len(observed) == len(states)
    assert len(set(map(len, observed))) == 1
    assert min(map(min, observed)) == 0
