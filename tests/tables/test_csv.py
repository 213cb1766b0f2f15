"""CSV files as people save them, and the errors in them."""

import pickle

import pytest

CLEAN = "id,name,kind,points,needs\n1,Forêt,symbols,2,quill quill\n2,,symbols,3,plant\n"
CARD = "id,deck,kingdom,nw,ne,sw,se,points,points_per,"
CARD += "needs_fungi,needs_plant,needs_animal,needs_insect\n"
CARD += "1,gold,fungi,blank,none,blank,blank,3,card,3,0,0,0\n"

FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";").replace(";2;", ";2,0;"),
    "tabs": CLEAN.replace(",", "\t"),
    "sep line": "sep=;\r\n" + CLEAN.replace(",", ";"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "capitals": CLEAN.upper().replace("FORÊT", "Forêt"),
    "spaces": CLEAN.replace(",", " ,\xa0").replace("l q", "l\xa0 q"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,,,\n\n"),
    "title": "My set; draft 2, with points\n\n" + CLEAN,
    "decimals": CLEAN.replace(",2,", ",2.0,").replace(",3,", ',"3,00",'),
    "guarded numbers": CLEAN.replace(",2,", ",'2,").replace(",3,", ',="3",'),
    "header twice": CLEAN.replace("\n2,", "\nid,name,kind,points,needs\n2,"),
    "reordered, with notes": "Notes,needs,Points,kind,name,ID\n"
    '"two,\nlines",plant,3,symbols,,2\n,quill quill,2,symbols,Forêt,1',
    **{
        encoding: CLEAN.encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_like_the_clean_file(form, read, save, printed):
    cards = read(save(FORMS[form]))
    assert [(row.id, row.name, row.points, row.needs) for row in cards["objectives"]] == [
        (1, "Forêt", 2, "quill quill"),
        (2, "", 3, "plant"),
    ]
    assert cards["cards"] == printed["cards"]


def test_an_empty_cell_is_the_default(read, save):
    (card,) = read(save(CARD.replace("card,3,0,0,0", ",3,,-,")))["cards"]
    assert (card.points_per, card.needs) == ("card", (3, 0, 0, 0))


def test_headings_and_totals_are_left_out_aloud(read, save):
    text = CLEAN.replace("\n2,", "\nHarder ones,,,,\n2,") + "Total,,,5,\n"
    assert len(read(save(text), warns="rows 3 and 5")["objectives"]) == 2


def test_all_problems_come_at_once_with_their_places(refusal, save):
    path = save(
        "Title\n\nid,kind,points,needs\n1,symbol,2,quill\n1,symbols,2.5,quil\n3,symbols,,plant"
    )
    error = refusal(path)
    assert [(p.row, p.column, p.value) for p in error.problems] == [
        (4, "kind", "symbol"),
        (5, "points", "2.5"),
        (5, "id", "1"),
        (5, "needs", "quil"),
        (6, "points", ""),
    ]
    assert error.problems[1].allowed == "a whole number from 0 to 50"
    assert (
        f"{path}, row 4, column kind: must be pattern, symbols, most or function, not 'symbol'"
        in str(error)
    )
    assert pickle.loads(pickle.dumps(error)).problems == error.problems


def test_a_long_list_of_problems_is_cut_short(refusal, save):
    error = refusal(save("id,kind,points,needs\n" + "".join(f"{n},x,x,plant\n" for n in range(60))))
    assert len(error.problems) == 120
    assert str(error).endswith("and 70 more.")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CARD.replace("needs_fungi", "needs_fungus"), "Did you mean 'needs_fungi'?"),
        (CARD.replace("kingdom", "realm"), "column kingdom: this column is missing"),
        (CARD.replace("points_per", "Points"), "has this column twice"),
        (CARD.replace("card,3,0,0,0", "card,3,0,0,0,1"), "it has 14 cells and the header has 13"),
        (CLEAN.replace("Forêt", '"Forêt'), "quotation mark in row 2 is never closed"),
        (CLEAN.replace("\n1,", "\n1.000,"), "could mean 1 or 1000"),
        (CLEAN.replace("\n1,", "\n-1,"), "from 0 to 30000, not '-1'"),
        (CLEAN.replace("Forêt", "x" * 81), "at most 80 characters"),
        (CLEAN + "3;;symbols;3;plant\n", "row 4"),
        (
            CLEAN + "3,,symbols,3,plant\n" * 63,
            "65 rows of objectives are more than the limit of 64",
        ),
        (CLEAN + "3\n" * 10_000, "limit of 10,000"),
        (CLEAN + "x," * 300, "limit of 256"),
        (CLEAN + " " * 2_000_000, "limit of 2 MB"),
        ("id,side,nw,ne,sw,se\n1,corners,none,none,none,none", "no row for its centre side"),
        (CLEAN.partition("\n")[2], "found no table"),
        ("", "it is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "neither CSV nor an .xlsx workbook"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Save it as an .xlsx workbook"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_refusal_names_its_cause(content, cause, refusal, save):
    assert cause in str(refusal(save(content)))


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (CARD.replace("needs_fungi", "cost"), "default of needs_fungi (0)"),
        (CARD.replace("3,0,0,0", "3"), "fewer cells than the header in row 2"),
        (CLEAN.replace("name", "names"), "Did you mean 'name'?"),
        (CLEAN.partition("\n")[0], "has no rows"),
    ],
    ids=lambda value: value[-30:],
)
def test_what_may_not_be_meant_is_said(content, warning, read, save):
    read(save(content), warns=warning)


def test_control_characters_never_reach_a_name(read, save):
    cards = read(save(CLEAN.replace("Forêt", '"\x1b[31ma\x07\nb\u202e\x9b"')))
    assert cards["objectives"][0].name == "a b"


WESTERN = [
    "Forêt",
    "Straße",
    "Mañana",
    "Coração",
    "Città",
    "Blåbær",
    "Œuf",
    "Renard’s",
    "Søen",
    "naïve",
    "5€",
    "École",
    "Þór",
]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *((name, "cp1252") for name in WESTERN),
        *((name, "cp932") for name in ("森の狼", "きのこ")),
        *((name, "cp1256") for name in ("جنگل", "گرگ جنگل", "قارچ")),
        ("Лесной волк", "cp1251"),
        ("숲의 늑대", "cp949"),
    ],
)
def test_a_name_reads_as_excel_saved_it_in_any_country(name, encoding, read, save):
    content = f"id,name,kind,points,needs\r\n1,{name},symbols,2,quill quill\r\n".encode(encoding)
    assert read(save(content))["objectives"][0].name == name


@pytest.mark.parametrize("title", ["count", "Copies", " QUANTITY"])
def test_a_column_of_copies_repeats_its_card(title, read, save):
    text = f"id,name,kind,points,needs,{title}\n200,A,symbols,2,plant,3\n201,B,symbols,2,quill,\n"
    cards = read(add_cards=save(text + "202,C,symbols,2,fungi,0"), warns="ids 202 to 203 to row 2")
    added = {row.id: row.name for row in cards["objectives"] if row.id in cards.added["objectives"]}
    assert added == {200: "A", 201: "B", 202: "A", 203: "A"}


def test_both_sides_of_a_starter_are_copied_together(read, save):
    rows = "".join(f"Oak,{side},none,none,blank,blank,plant,2\n" for side in ("corners", "Center"))
    cards = read(save("id,side,nw,ne,sw,se,center,count\n" + rows), warns="gave the ids")
    assert [(row.id, row.side, row.centre) for row in cards["starters"]] == [
        (number, side, "plant") for number in (103, 104) for side in ("centre", "corners")
    ]


@pytest.mark.parametrize(
    ("count", "cause"),
    [("-1", "row 2, column count: must be"), ("1e9", "from 0 to 64"), ("64", "limit of 64")],
)
def test_a_bad_number_of_copies(count, cause, refusal, save):
    text = f"id,kind,points,needs,count\n200,symbols,2,plant,{count}\n"
    assert cause in str(refusal(add_cards=save(text)))


def test_every_set_of_symbols_can_be_given_by_its_own_name(read, save, printed):
    sets = [row for row in printed["objectives"] if row.symbols]
    names = [*(row.label for row in sets), "2x Plant + 1 quill", "3 plants"]
    text = "id,kind,points,needs\n" + "".join(f"{n},symbols,2,{t}\n" for n, t in enumerate(names))
    assert [row.needs for row in read(save(text))["objectives"]] == [
        *(row.needs for row in sets),
        "plant plant quill",
        "plant plant plant",
    ]
