"""A designer's round trip through a spreadsheet, and names that must stay text."""

import json

import openpyxl
import pytest

import codex_sim as cs
from codex_sim.engine import registry
from codex_sim.reports.balance import balance_page
from codex_sim.reports.cards import cards_page
from codex_sim.reports.replay import replay_page
from tests.support import command_here

NASTY = ["<script>alert(1)</script>", "=1+1", "[bold]</title></svg><img src=x onerror=alert(2)>"]


@pytest.fixture(params=registry.BUILT_IN)
def game(request):
    return cs.load(request.param)


def renamed(game):
    """The settings that give every card of every table a nasty name."""
    return {
        ".".join(map(str, [shape.name, *(getattr(row, k) for k in shape.key), "name"])): NASTY[
            row.id % 3
        ]
        for shape in game.spec.cards.card_tables
        for row in game.cards[shape.name]
    }


@pytest.mark.parametrize("name", ["set", "set.xlsx"])
def test_export_and_check_give_back_the_set(game, tmp_path, name):
    settings = renamed(game)
    flags = [word for key, text in settings.items() for word in ("--set", f"{key}={text}")]
    command_here("cards", "export", game.name, "--out", tmp_path / name, *flags)
    checked = command_here("cards", "check", game.name, "--cards", tmp_path / name, "--json")
    assert json.loads(checked.stdout)["tables"] == cs.load(game, settings).cards.to_json()["tables"]
    assert game.cards.describe() in checked.stderr
    if name == "set":
        assert not any(",=1+1" in path.read_text("utf-8") for path in (tmp_path / name).iterdir())
    else:
        sheets = openpyxl.load_workbook(tmp_path / name)
        cells = [cell for sheet in sheets for row in sheet for cell in row if cell.value == "=1+1"]
        assert {cell.data_type for cell in cells} == {"s"}


def test_names_stay_text_in_every_page(game, open_page, tmp_path):
    game = cs.load(game, renamed(game))
    study = cs.balance(game, 200, "random")
    pages = [cards_page(game), balance_page(study), replay_page(study.run, 0)]
    texts = []
    for number, made in enumerate(pages):
        page = open_page(made.write(tmp_path / f"{number}.html"))
        for _ in range(30):
            page.keyboard.press("ArrowRight")
        assert page.locator("img").count() == 0
        assert page.locator("script").count() == page.content().count("<script>") <= 2
        texts.append(page.text_content("main"))
    assert all(name in text for name in NASTY for text in texts[:2])
    for shown in (study, study.run, study.run.replay(0)[-1]):
        assert "<script" not in shown._repr_html_()
        assert "<img" not in shown._repr_html_()


def test_check_lists_every_problem_with_its_place(game, tmp_path):
    command_here("cards", "export", game.name, "--out", tmp_path / "set")
    path = max((tmp_path / "set").iterdir(), key=lambda path: path.stat().st_size)
    header, *rows = path.read_text(encoding="utf-8-sig").splitlines()
    broken = [row.rpartition(",")[0] + ",nonsense!" for row in rows[:3]]
    path.write_text("\n".join([header, *broken, *rows[3:]]))
    result = command_here("cards", "check", game.name, "--cards", path, "--json", check=False)
    problems = json.loads(result.stdout)["problems"]
    assert result.returncode == 2
    assert [(p["row"], p["column"]) for p in problems] == [
        (n, header.split(",")[-1]) for n in (2, 3, 4)
    ]
    assert "Traceback" not in result.stderr


def test_a_page_never_replaces_other_data(tmp_path):
    (tmp_path / "notes.html").write_text("mine")
    result = command_here("cards", "show", "codex", "--out", tmp_path / "notes.html", check=False)
    assert (result.returncode, (tmp_path / "notes.html").read_text("utf-8")) == (2, "mine")
    for _ in range(2):
        command_here("cards", "show", "codex", cwd=tmp_path)
    assert "fungi diagonal" in (tmp_path / "codex-cards.html").read_text("utf-8")


def test_what_was_assumed_stands_in_the_check_and_in_a_stored_run_s_report(tmp_path):
    path = tmp_path / "new.csv"
    path.write_text("id,top,right,bottom,left,hidden\n201,leaf,leaf,wolf,wolf,\n")
    said = "new.csv: with no column for it, every row takes the default of points (0)."
    check = ("cards", "check", "edges", "--add-cards", path)
    printed = command_here(*check).stdout
    assert said in printed
    assert "No problems" not in printed
    assert json.loads(command_here(*check, "--json").stdout)["notes"][0].endswith(said)
    with pytest.warns(cs.tables.CardWarning):
        cs.balance("edges", 100, "random", add_cards=path, out=tmp_path / "run")
    assert said in command_here("report", tmp_path / "run").stdout.replace("\n", " ")
    page = (tmp_path / "run" / "report.html").read_text("utf-8")
    assert f'<p class="notice">{said}</p>' in page
