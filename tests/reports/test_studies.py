"""Each study's command, and its report in a browser."""

import json
import re
import shlex
import sys

import pytest

from codex_sim import cli

HOSTILE = "<script>alert(1)</script><img src=x>[red]"

STUDIES = {
    "objectives": (["--confirm", "greedy"], "#tiers figure svg"),
    "compare": (["--change", "objectives.99.points=6", "--players", "2,3"], "#objectives .track i"),
    "sweep": (["--vary", "objectives.99.points=1:5:2"], "#objectives-99 .chart path"),
    "tune": (["--aim", "objectives", "--free", "objectives.99.points=1:3"], "#objectives .track i"),
    "leave-out": (["--table", "objectives", "--ids", "87,99"], "#rounds .track i"),
    "price": (["--set", "objectives.99.points=8"], ".strip circle"),
    "tournament": (["--bots", "random,greedy,steady"], "#ratings .track i"),
}


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("COLUMNS", "80")

    def run_command(study, game, *flags, code=0):
        words = [study, game, "--workers", "1", "--out", str(tmp_path / study), *map(str, flags)]
        monkeypatch.setattr(sys, "argv", ["codex-sim", *words])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        printed = capsys.readouterr()
        assert stop.value.code == code, printed.err
        lines = printed.out.splitlines()
        assert "--json" in words or sum(max(-(-len(line) // 80), 1) for line in lines) <= 24
        return " ".join((printed.err if code else printed.out).split())

    return run_command


@pytest.mark.parametrize("study", STUDIES)
def test_the_report_draws_and_names_stay_text(study, run, open_page, serious_faults, tmp_path):
    flags, drawn = STUDIES[study]
    named = ["--set", f"objectives.99.name={HOSTILE}"]
    printed = run(study, "codex", "--games", 1000, "--bots", "steady", *named, *flags)
    for width in (1200, 390):
        page = open_page(tmp_path / study / "report.html", width)
        assert page.locator(drawn).first.is_visible()
        assert page.locator("img, script:has-text('alert')").count() == 0
        first_step = page.locator(".next.first").bounding_box()
        assert first_step["y"] + first_step["height"] < 800
    assert serious_faults(page) == []
    assert page.locator(".headline").inner_text() in printed
    assert page.locator("#settings pre").inner_text().startswith(f"codex-sim {study} codex")
    assert "nan" not in page.locator("main").text_content().replace("−", " ").split()
    if study != "tournament":
        assert HOSTILE in page.locator("main").inner_text()
    assert page.locator(".next p").count() > 0
    for number, command in enumerate(page.locator(".next pre").all_inner_texts()):
        _, *words = shlex.split(command)
        if words[0] != "play":
            assert "Report:" in run(
                *words, "--games", 20, "--bots", "steady", "--out", tmp_path / f"next-{number}"
            )


def test_each_report_opens_with_its_answer(run):
    same = "codex", "--games", 30_000, "--bots", "steady"
    printed = run("sweep", *same, "--vary", "end_score=15:30:5")
    assert re.search(r"Each 5 more of end score adds about 2\S* rounds; seats stay fair", printed)
    printed = run("compare", *same, "--change", "end_score=25")
    assert re.search(r"Changing end score from 20 to 25 lengthens a game from 1\S+ to 1", printed)
    printed = run("tournament", "codex", "--games", 300, "--bots", "greedy,steady")
    assert re.search(
        r"steady is rated \S+ \(.*?\). It finishes ahead of greedy in (9\d|100)", printed
    )


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("games", [1, 10])
@pytest.mark.parametrize("study", STUDIES)
def test_a_handful_of_games_gives_no_verdict(study, games, run):
    found = json.loads(
        run(study, "codex", "--games", games, "--bots", "steady", "--json", *STUDIES[study][0])
    )
    verdicts = {row.get("verdict") for row in found["estimates"] if row.get("bots") != "greedy"}
    assert verdicts <= {None, "too few games"}
    assert not any(row.get("tier") for row in found["estimates"])
    assert "too few games" in found["headline"] or study == "sweep"


def test_compare_leaves_no_doubt_which_side_has_what(run, open_page, tmp_path):
    (tmp_path / "own.py").write_text("def rich(run):\n    return run.table('players').score > 30")
    flags = ["--set", "end_score=15", "--change-rules", "four-card", "--change", "cards.5.points=2"]
    run(
        "compare",
        "codex",
        "--games",
        200,
        "--bots",
        "steady",
        "--metric",
        tmp_path / "own.py:rich",
        *flags,
    )
    page = open_page(tmp_path / "compare" / "report.html")
    rows = [row.split("\t") for row in page.locator("#two-sides tr").all_inner_texts()]
    assert rows[:3] == [["", "Base", "Changed"], ["hand gold", "1", "2"], ["end score", "15", "21"]]
    assert rows[3] == ["points of card 5", "0", "2"]
    assert "higher" in page.locator("#own tr", has_text="rich").inner_text()


def test_names_stay_text_in_the_legend_of_a_sweep(run, open_page, tmp_path):
    varied = ["--vary", "end_score=10,12", "--vary", f"cards.5.name=plain,{HOSTILE}"]
    run("sweep", "edges", "--games", 100, "--bots", "steady", *varied)
    page = open_page(tmp_path / "sweep" / "report.html")
    assert "<script>" in page.locator("#lines").first.text_content()
    assert page.locator("img, script:has-text('alert')").count() == 0


def test_compare_does_not_blame_an_item_for_a_seat(run):
    printed = run(
        "compare", "gnomes", "--games", 300, "--bots", "steady", "--change", "max_rounds=1"
    )
    assert re.search(r"Changing max rounds .{0,150} the win rate of the \w+ seat", printed)
    assert "win rate of item" not in printed


def test_a_sweep_of_a_card_names_its_fair_points(run):
    words = "--games", 100_000, "--bots", "steady", "--threshold", "4%"
    printed = run(
        "sweep", "codex", "--vary", "cards.8.points=1,4", "--set", "cards.8.points=4", *words
    )
    assert "Card 8 is fair with 1 point; it is too strong with 4 points." in printed
    assert "Set its points to 1" in printed


def test_compare_calls_no_change_harmless_that_it_has_not_measured(run):
    change = "--change", "objectives.91.points=5"
    printed = run("compare", "codex", *change, "--games", 5000, "--bots", "steady")
    assert "There are too few games to say whether changing points of fungi-plant L" in printed
    assert re.search(r"Fungi-plant L: \S+ → \S+, by \+[2-5]", printed)


def test_bad_input_exits_with_2(run):
    assert "Did you mean 'score'" in run(
        "compare", "codex", "--bots", "steady", "--metric", "scor", code=2
    )
    assert "Unknown card '999'" in run("leave-out", "codex", "--ids", 999, code=2)
