"""Folders, expansions and the numbering of rows."""

import subprocess
import sys

import pytest

from codex_sim.errors import InputError

OBJECTIVES = "id,kind,points,needs\n"
ONE = OBJECTIVES + "200,symbols,2,quill\n"


def test_the_built_in_set(read, printed):
    assert read().describe() == "80 cards; 6 starters; 16 objectives"
    assert [row.side for row in printed["starters"][:2]] == ["centre", "corners"]
    assert read(printed) is printed


def test_reading_csv_loads_no_heavy_library():
    code = "import sys, codex_sim.tables; assert not {'openpyxl', 'pandas'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_folder_replaces_the_tables_it_has(read, save, printed):
    folder = save(ONE, "set/Goals.CSV").parent
    for clutter in ("~$Goals.xlsx", "._Goals.csv", ".DS_Store", "Thumbs.db"):
        save(b"\0\1", f"set/{clutter}")
    cards = read(folder)
    assert [row.id for row in cards["objectives"]] == [200]
    assert cards["starters"] == printed["starters"]
    save("to do", "set/notes.txt")
    assert read(folder, warns="notes.txt: not used") == cards


def test_of_two_tables_the_one_with_the_name_holds(read, refusal, save):
    save(ONE, "set/old.csv")
    folder = save(ONE, "set/older.csv").parent
    assert "Keep one" in str(refusal(folder))
    save(ONE.replace("200", "7"), "set/objectives.csv")
    assert read(folder, warns="old.csv: not used")["objectives"][0].id == 7


@pytest.mark.parametrize(
    ("name", "cause"), [("cards.csv", "found no table"), ("cards.ods", "Save it as")]
)
def test_a_broken_table_is_not_replaced_by_the_built_in_one(name, cause, refusal, save):
    save(ONE, "set/objectives.csv")
    assert cause in str(refusal(save("a,b\n1,2", f"set/{name}").parent))


def test_paths_that_hold_nothing(read, refusal, tmp_path):
    assert "found no table" in str(refusal(tmp_path))
    assert "no such file" in str(refusal(tmp_path / "missing.csv"))
    with pytest.raises(InputError, match="must be the path"):
        read(7)


def test_an_expansion_adds_rows(read, save, printed):
    for base in (None, printed):
        cards = read(base, add_cards=save(ONE))
        assert cards.added == {"objectives": (200,)}
        assert cards["objectives"][:-1] == printed["objectives"]


def test_an_expansion_may_not_clash_or_pass_the_limit(refusal, save):
    assert "id 91 is taken" in str(refusal(add_cards=save(ONE.replace("200", "91"))))
    many = save(OBJECTIVES + ",symbols,2,quill\n" * 49)
    assert "65 rows of objectives" in str(refusal(add_cards=many))


def test_rows_without_ids_are_numbered_after_all_tables(read, save):
    rows = "".join(f"{label},symbols,2,quill\n" for label in ("Owl", "", "Owl", "5"))
    cards = read(save(OBJECTIVES + rows), warns="ids 87 to 89")
    assert [(row.id, row.name) for row in cards["objectives"]] == [
        (5, ""),
        (87, "Owl"),
        (88, ""),
        (89, "Owl"),
    ]


def test_the_sides_of_a_starter_share_their_number(read, save):
    sides = ["Oak,corners", "Elm,corners", "oak,centre", "Elm,centre", ",corners", ",centre"]
    text = "id,side,nw,ne,sw,se,centre\n" + "".join(f"{s},none,none,none,none,\n" for s in sides)
    cards = read(add_cards=save(text), warns="ids 103 to 105")
    assert cards.added == {"starters": (103, 104, 105)}
    assert [row.name for row in cards["starters"][12:]] == ["oak", "Oak", "Elm", "Elm", "", ""]


def test_numbering_stops_at_the_largest_id(refusal, save):
    text = ONE.replace("200", "30000") + ",symbols,2,quill"
    assert "limit of 30000" in str(refusal(save(text)))
