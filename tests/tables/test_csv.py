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
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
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
        (CARD.replace(",3,0,0,0", ""), "fewer cells than the header in row 2"),
        (CLEAN.replace("name", "names"), "Did you mean 'name'?"),
        (CLEAN.partition("\n")[0], "has no rows"),
    ],
    ids=lambda value: value[-30:],
)
def test_what_may_not_be_meant_is_said(content, warning, read, save):
    read(save(content), warns=warning)


def test_control_characters_never_reach_a_name(read, save):
    cards = read(save(CLEAN.replace("Forêt", '"\x1b[31ma\x07\nb\u202e\x9b"').encode("utf-8-sig")))
    assert cards["objectives"][0].name == "a b"


LEGACY = [
    ("cp1252", ["Forêt", "Straße", "Mañana", "Coração", "Blåbær", "Œuf", "Renard’s", "5€"]),
    ("cp1252", ["Forêt"]),
    ("mac_roman", ["Forêt enchantée", "Château", "Écureuil"]),
    ("cp1250", ["Żółta łąka", "Świętojański robaczek", "Gęś źródlana", "Pszczoła"]),
    ("cp1250", ["Křižák obecný", "Veverka šedá", "Hřib smrkový", "Včela", "Příliš žluťoučký"]),
    ("cp1254", ["Kraliçe arı", "Yaşlı orman", "Dağ çiçeği", "Işık böceği"]),  # noqa: RUF001
    ("gbk", ["蜂后", "古老森林", "仙女环", "漫长小径", "世界之树"]),
    ("big5", ["蜂后", "古老森林", "仙女環", "漫長小徑", "世界之樹"]),
    ("cp932", ["森の狼", "きのこ"]),
    ("cp1256", ["گرگ جنگل"]),
    ("cp1251", ["Лесной волк"]),
    ("cp949", ["숲의 늑대"]),
]


def named(names):
    rows = (f"{id},{name},symbols,2,quill quill\r\n" for id, name in enumerate(names))
    return "id,name,kind,points,needs\r\n" + "".join(rows)


@pytest.mark.parametrize(("encoding", "names"), LEGACY)
def test_names_read_as_excel_saved_them_in_any_country(encoding, names, read, save):
    cards = read(save(named(names).encode(encoding)), warns=f"which gives {names[0]!r}")
    assert [row.name for row in cards["objectives"]] == names


@pytest.mark.parametrize(("name", "encoding"), [("Straße", "cp1252"), ("여왕벌", "cp949")])
def test_a_file_too_short_to_tell_shows_the_name_as_it_was_read(name, encoding, read, save):
    cards = read(save(named([name]).encode(encoding)), warns="save the file as UTF-8")
    (assumption,) = cards.assumptions
    assert repr(cards["objectives"][0].name) in assumption


def test_a_unicode_file_cut_off_within_a_letter_is_refused(refusal, save):
    assert "CSV UTF-8" in str(refusal(save(CLEAN.encode("utf-8-sig") + b"3,Ch\xc3")))


COPY_TITLES = ["count", "Copies", " QUANTITY", "Qty", "Qty.", "#count", "Duplication"]
COPY_TITLES += ["# of copies", "No. of copies", "Card Count", "num_copies"]


@pytest.mark.parametrize("title", ["Amount", "#", "Quanity"])
def test_a_column_that_may_mean_copies_is_named(title, read, save):
    text = f"id,kind,points,needs,{title}\n1,symbols,2,plant,3\n2,symbols,2,quill,1\n"
    cards = read(save(text), warns=f"column {title!r} is not used, so each row counts once")
    assert len(cards["objectives"]) == 2
    assert len(cards.assumptions) == 1


def test_a_column_of_row_numbers_or_costs_is_not_taken_for_copies(read, save):
    rows = "".join(f"{n},{n},symbols,2,plant,3\n" for n in (1, 2, 3))
    assert len(read(save("#,id,kind,points,needs,cost\n" + rows))["objectives"]) == 3


@pytest.mark.parametrize("title", COPY_TITLES)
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
