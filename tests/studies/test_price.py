"""Prices find planted truths, and their proposals hold."""

import shutil

import pytest

import codex_sim as cs
from codex_sim.reports.price import price_page
from codex_sim.studies.price import pricing
from tests.support import SAMPLES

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
    return pricing("codex", 100_000, "steady", add_cards=folder / "new.csv", out=folder / "out")


def worth_of(frame):
    return frame.query("metric == 'worth'").set_index("name")


def test_two_printed_points_are_worth_about_two(study):
    worth = worth_of(study.frame)
    assert list(worth.index) == ["Plain", "Rich", "Dream", "Horn"]
    assert worth["estimate"]["Rich"] - worth["estimate"]["Plain"] == pytest.approx(2, abs=0.5)
    assert worth.loc["Rich", "verdict"] == "too strong"
    assert worth.loc["Rich", "fair_points"] in (0, 1)


def test_other_fields_mend_what_nobody_affords_or_what_needs_no_points(study):
    worth = worth_of(study.frame)
    assert worth.loc[["Dream", "Horn"], "instruction"].tolist() == ["change it"] * 2
    assert "affordable" in worth.loc["Dream", "reason"]
    assert sum(n for name, n in worth.loc["Dream", "change"].items() if "needs" in name) <= 5
    assert "too many open corners" in worth.loc["Horn", "reason"]
    assert "none" in worth.loc["Horn", "change"].values()
    for row in worth.loc[["Dream", "Horn"]].itertuples():
        has_points = "points" in row.change
        assert row.fix == ("points and other fields" if has_points else "points cannot fix this")


def test_the_written_cards_are_fair_on_other_deals(study):
    again = worth_of(cs.price("codex", 250_000, "steady", add_cards=study.written, seed=9))
    assert (again["verdict"] == "fair").sum() >= 3
    assert set(again["verdict"]) <= {"fair", "borderline"}


def test_a_point_is_worth_about_a_point_along_the_line(study):
    slopes = study.frame.query("metric == 'property_worth'").set_index("property")
    assert 0.5 < slopes.loc["a point", "estimate"] < 1.3
    assert slopes.loc["one more need", "high"] < 0 < slopes.loc["an object", "low"]


def test_the_report_names_and_shows_every_new_card(study, open_page, tmp_path):
    page = open_page(price_page(study).write(tmp_path / "report.html"), 390)
    changed = [item for item in study.items if item.change]
    assert page.locator(".finding .change svg").count() == 2 * len(changed) > 0
    assert page.locator("#every-card tbody svg").count() == 4
    sheet = open_page(tmp_path / page.get_attribute(".next.first a", "href"), 390)
    sheet.emulate_media(media="print")
    widths = [card.bounding_box()["width"] * 25.4 / 96 for card in sheet.locator(".card svg").all()]
    assert widths == pytest.approx([67] * 4, abs=0.1)
    after = page.locator(".finding .change svg").nth(1).inner_html()
    assert after in sheet.content()
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(27, 29, 33)"


def test_a_mechanic_that_the_bot_ignores_is_not_judged(tmp_path):
    (tmp_path / "new.csv").write_text(
        NEW.replace("fungi,blank,blank,none,3", "wild,blank,blank,none,9")
    )
    study = pricing(
        "codex", 3000, "steady", add_cards=tmp_path / "new.csv", typed=["price", "codex"]
    )
    rich = worth_of(study.frame).loc["Rich"]
    assert (rich.verdict, rich.change) == ("not judged", None)
    assert "--bots master" in rich.why
    steps = price_page(study).steps
    assert "codex-sim price codex --bots master --games 3000" in [step.command for step in steps]


def test_a_study_of_the_first_release_opens_extends_and_loses_nothing(few, tmp_path):
    sample = SAMPLES / "format-1/studies/price"
    folder = shutil.copytree(sample, tmp_path / "price")
    game = cs.load(few, {"objectives.95.points": 6})
    for games in (360, 1000):
        frame = cs.price(game, games, "steady", out=folder).query(
            "metric == 'worth' and objective == 95"
        )
        assert frame["verdict"].tolist() == ["too strong"]
    assert cs.open_run(folder / "2-players/base").games == 1000
    assert cs.open_run(folder / "2-players/fresh").games == 360
    for path in (*sample.rglob("*.parquet"), *sample.rglob("*.csv")):
        assert (folder / path.relative_to(sample)).read_bytes() == path.read_bytes()


def test_a_planted_card_of_edges_is_found():
    worth = cs.price("edges", 8000, "steady", rules={"cards.1.points": 9}).query(
        "metric == 'worth'"
    )
    planted = worth[worth["card"] == 1].iloc[0]
    assert planted.verdict == "too strong"
    assert planted.fair_points <= 3


def test_only_master_prices_the_cards_of_gnomes():
    with pytest.raises(cs.InputError, match="Only master"):
        cs.price("gnomes", 2000, "steady")
