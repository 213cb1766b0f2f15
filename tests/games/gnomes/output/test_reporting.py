"""Estimates, pictures and arrays of Gnomes, held against the tables and the views."""

from xml.etree import ElementTree

import numpy as np
import pytest

import codex_sim as cs
from codex_sim.reports.balance import balance_page


@pytest.fixture(scope="module")
def run():
    return cs.simulate("gnomes", 600, "steady", players=3, record="prices,finds,moves", workers=2)


def test_price_bands_are_the_percentiles_over_games(run):
    found = cs.analysis.topic(run, "prices").set_index(["gem", "round"])
    for key, prices in run.table("prices").groupby(["gem", "round"], observed=True)["current"]:
        bands = np.percentile(prices, [10, 25, 75, 90], method="inverted_cdf")
        assert found.loc[key, ["p10", "p25", "p75", "p90"]].tolist() == bands.tolist()
        assert found.loc[key, "estimate"] == pytest.approx(prices.mean())


def test_prices_at_their_limits(run):
    found = cs.analysis.topic(run, "price_limits").set_index(["limit", "gem"])["estimate"]
    for gem, prices in run.table("prices").groupby("gem", observed=True)["current"]:
        assert found["min_price", gem] == pytest.approx((prices == 1).mean())
        assert found["max_price", gem] == pytest.approx((prices == 15).mean())


def test_a_tile_s_finder_is_the_first_to_sample_or_buy_it(run):
    columns = ["game", "tile", "space", "seat", "round"]
    looks = run.table("moves").dropna(subset="tile").drop_duplicates(["game", "tile"])
    finds = run.table("finds").dropna(subset="tile")
    assert finds[columns].to_numpy().tolist() == looks[columns].to_numpy().tolist()


def test_a_planted_tile_is_found_strong_and_the_page_says_stand_in():
    study = cs.balance("gnomes", 2000, "steady", rules={"tiles.40.points": 8}, workers=1)
    verdicts = study.verdicts("tiles").set_index("tile")
    assert verdicts["estimate"].idxmax() == 40
    assert verdicts["verdict"][40] == "strong"
    assert "stand-ins" in balance_page(study).notices[0]


def test_pictures_and_scenes_keep_a_name_as_text():
    game = cs.load("gnomes", {f"items.{id}.name": "<b>&" for id in range(61, 76)})
    states = cs.simulate(game, 1, "random", players=4).replay(0)
    drawings = [
        game.spec.display.picture(row) for rows in game.cards.tables.values() for row in rows
    ]
    drawings += [
        svg for state in [*states[::40], states[-1]] for _, svg in game.spec.display.scene(state)
    ]
    texts = {text for svg in drawings for text in ElementTree.fromstring(svg).itertext()}
    assert "<b>&" in texts


def test_the_encoding_has_a_slot_for_each_action_and_shows_each_change(run):
    encoding, states = run.game.spec.encoding, run.replay(3)
    for state in states:
        codes = state.legal_codes()
        slots = {encoding.slot_of(state, code) for code in codes}
        assert len(slots) == len(codes)
        assert slots <= set(range(encoding.slots(state.setup)))
    seen = np.array([encoding.observe(run.game, state.view(0)) for state in states])
    assert len(np.unique(seen, axis=0)) == len(states)
