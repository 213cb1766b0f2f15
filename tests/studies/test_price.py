"""Prices find planted truths, and their proposals hold."""

import pandas as pd
import pytest

import codex_sim as cs
from codex_sim.report.price import price_page
from codex_sim.studies.price import pricing

NEW = """id,name,deck,kingdom,nw,ne,sw,se,points,points_per,\
needs_fungi,needs_plant,needs_animal,needs_insect
201,Plain,resource,fungi,fungi,blank,blank,none,1,card,0,0,0,0
202,Rich,resource,fungi,fungi,blank,blank,none,3,card,0,0,0,0
203,Dream,gold,plant,blank,blank,blank,none,5,card,9,9,9,9
204,Horn,resource,plant,plant+quill,plant+inkwell,plant+plant,plant+manuscript,0,card,0,0,0,0
"""


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("price")
    (folder / "new.csv").write_text(NEW)
    return pricing("codex", 60_000, "steady", add_cards=folder / "new.csv", out=folder / "out")


def worth_of(frame):
    return frame.query("metric == 'worth'").set_index("name")


def test_two_printed_points_are_worth_about_two(study):
    worth = worth_of(study.frame)
    assert list(worth.index) == ["Plain", "Rich", "Dream", "Horn"]
    assert worth["estimate"]["Rich"] - worth["estimate"]["Plain"] == pytest.approx(2, abs=0.5)
    assert worth.loc["Rich", "verdict"] == "too strong"
    assert worth.loc["Rich", "fair_points"] in (0, 1)


def test_points_cannot_fix_what_nobody_affords_or_what_needs_none(study):
    worth = worth_of(study.frame)
    assert worth.loc[["Dream", "Horn"], "fix"].tolist() == ["points cannot fix this"] * 2
    assert "affordable" in worth.loc["Dream", "reason"]
    assert sum(n for name, n in worth.loc["Dream", "change"].items() if "needs" in name) <= 5
    assert "none" in worth.loc["Horn", "change"].values()


def test_the_written_cards_are_fair_on_other_deals(study):
    again = worth_of(cs.price("codex", 60_000, "steady", add_cards=study.written, seed=9))
    assert set(again["verdict"]) <= {"fair", "too few games"}


def test_a_point_is_worth_about_a_point_along_the_line(study):
    slopes = study.frame.query("metric == 'property_worth'").set_index("property")
    assert 0.5 < slopes.loc["a point", "estimate"] < 1.3
    assert slopes.loc["one more need", "high"] < 0 < slopes.loc["an object", "low"]


def test_the_report_names_and_shows_every_new_card(study, open_page, tmp_path):
    page = open_page(price_page(study).write(tmp_path / "report.html"), 390)
    assert page.locator(".findings .named svg").count() == 4
    card = page.locator(".findings .card").first
    card.click()
    assert card.locator("svg").bounding_box()["width"] > 300
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(27, 29, 33)"


@pytest.mark.parametrize("game", ["gnomes", "edges"])
def test_other_games_are_priced(game):
    worth = worth_of(cs.price(game, 2000, "steady"))
    assert len(worth) > 20
    assert pd.notna(worth["estimate"]).mean() > 0.7
