"""The balance report says what was played, and no more."""

import re
import shutil

import pytest

import codex_sim as cs
from codex_sim.reports.balance import balance_page
from codex_sim.studies.balance import balance_of


def played(folder, games=100, **keywords):
    return cs.balance("edges", games, out=folder, workers=1, **keywords)


def line_ups(study):
    return [",".join(run.bots) for run in study.runs]


def test_the_runs_of_an_earlier_command_stay_out_and_are_kept(tmp_path):
    first = line_ups(played(tmp_path, players="2,3"))
    assert len(first) == 4  # master and steady
    assert line_ups(balance_of(tmp_path)) == first
    (tmp_path / "study.json").unlink()
    assert line_ups(balance_of(tmp_path)) == first
    played(tmp_path, 200, bots="master")
    assert line_ups(balance_of(tmp_path)) == ["master,master"]
    assert cs.open_run(tmp_path / "also" / "3-players").games == 100


def test_runs_that_are_missing_or_shorter_are_owned_up_to(tmp_path):
    played(tmp_path, players="2,3,4", bots="steady")
    shutil.rmtree(tmp_path / "also" / "4-players")
    cs.simulate("edges", 150, "steady", out=tmp_path, workers=1)
    page = balance_page(balance_of(tmp_path))
    assert page.basis.startswith("100 to 150 games for 2 and 3 players")
    assert page.notices[-1] == "This study is unfinished: it lacks the games of 4-players."


def test_a_study_is_not_taken_for_a_run(tmp_path):
    cs.tournament("edges", 10, "random,greedy", out=tmp_path, workers=1)
    with pytest.raises(cs.InputError, match=r"is a study, not a run.*2-players.1-2"):
        balance_of(tmp_path)


def test_different_bots_get_no_yes():
    study = played(None, 3000, bots="steady,greedy", threshold=0.45)
    assert balance_page(study).headline == (
        "Starters and cards are level, but seats are not judged, since different bots sit in them, "
        "and the objectives get no verdict."
    )


def test_the_command_repeats_what_was_recorded():
    assert "--record moves" in balance_page(played(None, bots="steady", record="moves")).command


def test_a_phone_shows_the_fair_share_of_each_player_count(open_page, tmp_path):
    study = played(None, players="2,3", bots="steady")
    page = open_page(balance_page(study).write(tmp_path / "report.html"), 390)
    seats = page.locator("#seats > figure")
    assert all(f"dashed line: {fair}" in seats.inner_text() for fair in ("50%", "33.3%"))
    assert seats.locator(".row", has_text="seat 2").inner_text().count("too few games") == 1


@pytest.mark.parametrize("games", [3, 4000])
def test_an_expansion_leads_the_report(open_page, tmp_path, games):
    (tmp_path / "new.csv").write_text(
        "id,name,top,right,bottom,left,points,hidden\n"
        "200,Dud,leaf,leaf,leaf,leaf,0,\n"
        "201,Ace,leaf,wolf,leaf,wolf,15,wolf\n"
    )
    page = balance_page(played(None, games, bots="steady", add_cards=tmp_path / "new.csv"))
    new = next(finding for finding in page.findings if finding.subject == "The new cards")
    if games > 3:
        assert page.findings[0].subject == "Ace is too strong"
        assert new.text.startswith("Too strong: Ace at ")
    else:
        assert (page.findings[0], new.text.startswith("Too few games: ")) == (new, True)
    section = open_page(page.write(tmp_path / "report.html")).locator(f"#{new.anchor}")
    assert "Ace no. 201, new" in section.inner_text()


def test_no_finding_is_graver_than_the_verdict_on_its_one_card():
    study = cs.balance("codex", 20_000, "steady", rules={"cards.7.points": 1})
    cards = study.verdicts("cards").set_index("card")["verdict"]
    for finding in balance_page(study).findings:
        if told := re.fullmatch(r"Card (\d+) is too (\w+)", finding.subject):
            assert cards[int(told[1])] == told[2]
    assert all(len(ids) > 1 for topic in study.topics for ids in study.family_faults(topic)["ids"])


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    study = cs.balance(
        "codex", 60_000, "steady", rules={"cards.7.points": 4, "cards.7.name": "Bolete"}
    )
    return study, balance_page(study).write(tmp_path_factory.mktemp("planted") / "report.html")


def test_the_first_screen_has_the_answer_the_card_the_charts_and_the_next_step(planted, open_page):
    study, path = planted
    page = open_page(path, 1280)
    assert page.locator(".finding h3").first.inner_text() == "Bolete is too strong"
    for part in (".headline", ".next.first", ".finding .card", ".glances"):
        box = page.locator(part).first.bounding_box()
        assert box["y"] + box["height"] <= 800, part
    # One planted card is no fault of the three cards that are like it.
    assert not any("Bolete" in [c.name for c in f.cards] for f in balance_page(study).findings[1:])
    for close in (lambda: page.keyboard.press("Escape"), lambda: page.click("#enlarged button")):
        page.locator(".finding .card").first.click()
        assert page.locator("#enlarged svg").bounding_box()["width"] > 300
        close()
        assert not page.locator("#enlarged").is_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_cards_are_sorted_filtered_and_searched(planted, open_page, serious_faults, scheme):
    study, path = planted
    page = open_page(path, 1280, color_scheme=scheme)

    def shown():
        return page.locator("#every-card tbody tr:visible th small").all_inner_texts()

    assert (len(shown()), shown()[0]) == (80 + 16 + 6, "no. 7")
    page.select_option("[data-filter=kind]", "secret objectives")
    page.click("#every-card thead >> text=Kept when offered")
    rates = study.estimates("objectives").query("metric == 'pick_rate'")
    assert shown() == [
        f"no. {n}" for n in rates.sort_values("estimate", ascending=False)["objective"]
    ]
    page.fill("#search", "diagonal FUNGI")
    assert shown() == ["no. 87"]
    assert serious_faults(page) == []
