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
        "Starters and cards are level. Seats are not judged, since different bots sit in them. "
        "The objectives were not examined."
    )


def test_the_command_repeats_what_was_recorded():
    assert "--record moves" in balance_page(played(None, bots="steady", record="moves")).command


def test_a_phone_shows_the_fair_share_of_each_player_count(open_page, tmp_path):
    study = played(None, players="2,3", bots="steady")
    page = open_page(balance_page(study).write(tmp_path / "report.html"), 390)
    seats = page.locator("#seats > figure")
    assert all(f"dashed line: {fair}" in seats.inner_text() for fair in ("50.0%", "33.3%"))
    assert seats.locator(".row", has_text="seat 2").inner_text().count("too few games") == 1


@pytest.mark.parametrize("games", [3, 4000])
def test_an_expansion_leads_the_report(open_page, tmp_path, games):
    (tmp_path / "new.csv").write_text(
        "id,name,top,right,bottom,left,points,hidden\n"
        "200,Dud,leaf,leaf,leaf,leaf,0,\n"
        "201,Ace,leaf,wolf,leaf,wolf,15,wolf\n"
    )
    page = balance_page(played(None, games, bots="steady", add_cards=tmp_path / "new.csv"))
    first = page.findings[0]
    assert first.subject == "New cards"
    if games > 3:
        assert re.search(r": Ace, at [^;]*, strong; Dud, at", first.text)
    else:
        assert first.text.count("too few games") == 2
    section = open_page(page.write(tmp_path / "report.html")).locator(f"#{first.anchor}")
    assert "Ace no. 201, new" in section.inner_text()
