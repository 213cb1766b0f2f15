"""Writing card sets, and opening what earlier versions wrote."""

import csv
from pathlib import Path

import openpyxl
import pytest

from codex_sim.errors import InputError
from codex_sim.games.codex.rules.cards import TABLES
from codex_sim.games.codex.rules.parameters import PRESETS, CodexRules
from codex_sim.tables import apply_settings, read_settings, write_cards

SAMPLES = Path(__file__).parents[1] / "samples" / "format-1"
NAMES = ["=1+1", "+x", "-1", "@a", "'=1", "''+", "'tis", "#N/A", "007", "-", 'a,"b";', "Forêt 森"]
NAMES += ["<script>alert(1)</script>", "name", "none"]


@pytest.fixture(scope="module")
def named(printed):
    settings = {f"cards.{number}.name": name for number, name in enumerate(NAMES, 1)}
    return apply_settings(TABLES, CodexRules(), printed, settings)[1]


@pytest.mark.parametrize("target", ["set", "set.xlsx"])
def test_a_set_survives_export_and_import(target, named, read, tmp_path):
    write_cards(TABLES, named, tmp_path / target)
    cards = read(tmp_path / target)
    assert cards == named
    assert [row.name for row in cards["cards"][: len(NAMES)]] == NAMES


def test_csv_holds_no_formula(named, built_in, tmp_path):
    files = write_cards(TABLES, named, tmp_path, like=built_in)
    assert [file.name for file in files] == ["cards.csv", "starters.csv", "objectives.csv"]
    header, *rows = csv.reader(files[0].read_text("utf-8-sig").splitlines())
    assert header[:5] == ["id", "name", "deck", "kingdom", "nw"]
    assert not any(row[1].startswith(("=", "+", "-", "@")) for row in rows)


def test_a_workbook_is_ready_to_edit(named, built_in, tmp_path):
    (path,) = write_cards(TABLES, named, tmp_path / "set.xlsx", like=built_in)
    book = openpyxl.load_workbook(path)
    sheet = book["cards"]
    assert (sheet["B2"].value, sheet["B2"].data_type) == ("=1+1", "s")
    assert sheet.freeze_panes == "A2"
    drop_downs = {str(v.sqref): v.formula1 for v in sheet.data_validations.dataValidation}
    assert drop_downs["C2:C251"] == '"resource,gold"'
    assert book.custom_doc_props["codex-sim format"].value == 1


@pytest.mark.parametrize("target", ["set", "set.xlsx"])
def test_only_the_same_data_may_be_written_again(target, printed, named, read, tmp_path):
    path = tmp_path / target
    assert write_cards(TABLES, named, path) == write_cards(TABLES, named, path)
    with pytest.raises(InputError, match="holds other data"):
        write_cards(TABLES, printed, path)
    assert read(path) == named


def test_a_refusal_writes_nothing(printed, save, tmp_path):
    mine = save("mine", "objectives.csv")
    for path in (tmp_path, mine / "set", tmp_path / "cards.csv"):
        with pytest.raises(InputError):
            write_cards(TABLES, printed, path)
    assert list(tmp_path.iterdir()) == [mine]


@pytest.mark.parametrize("sample", ["cards", "cards.xlsx"])
def test_format_1_keeps_opening(sample, read):
    cards = read(SAMPLES / sample)
    assert cards.describe() == "2 cards; 1 starter; 2 objectives"
    assert (cards["cards"][1].name, cards["cards"][1].needs) == ("=Forêt", (2, 0, 1, 0))
    assert cards["starters"][0].centre == "insect"
    assert cards["objectives"][1].needs == "fungi@0:1 fungi@0:3 plant@1:0"
    settings = read_settings(SAMPLES / "rules.toml", PRESETS)
    rules, cards = apply_settings(TABLES, CodexRules(), cards, settings)
    assert rules.changes() == {"hand_gold": 2, "end_score": 25, "seat_known": True}
    assert cards["objectives"][1].points == 5
