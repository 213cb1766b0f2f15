"""Settings find the card that they mean, and other tables go on top of a loaded game."""

import pickle
import re

import pytest

import codex_sim as cs
from codex_sim.studies.fields import changes, read_fields
from codex_sim.tables import CardWarning, parse_assignments, with_names, write_cards, write_rules

pytestmark = pytest.mark.filterwarnings("ignore::codex_sim.tables.CardWarning")

TABLES = {
    "codex": ("objectives", "kind,needs,points", "symbols,quill,2"),
    "gnomes": ("tiles", "area,yields_ruby,yields_wild,points", "district,1,0,2"),
    "edges": ("cards", "top,right,bottom,left,points", "leaf,leaf,wolf,wolf,2"),
}


@pytest.fixture
def sheet(save):
    """A table with no ids, with a card of 2 points for each name."""

    def sheet(*names, game="codex", file="new.csv"):
        table, header, row = TABLES[game]
        text = f"name,{header}\n" + "".join(f"{name},{row}\n" for name in names)
        return save(text, f"{file}.d/{table}.csv")

    return sheet


def with_points(game, points, table="objectives"):
    return [row.name for row in game.cards[table] if row.points == points]


def id_of(game, name, table="objectives"):
    return next(row.id for row in game.cards[table] if row.name == name)


@pytest.mark.parametrize("game", TABLES)
def test_an_automatic_id_is_refused_and_the_advised_name_holds(game, sheet, save):
    table, path = TABLES[game][0], sheet("Acorn", "St. John's wort", game=game)
    loaded = cs.load(game, add_cards=path)
    key = f"{table}.{loaded.cards[table][-1].id}.points"
    for attempt in (
        lambda: cs.load(game, save(f"{key} = 47", "rules.toml"), add_cards=path),
        lambda: cs.load(game, {key: 47}, add_cards=path),
        lambda: cs.load(loaded, parse_assignments([f"{key}=47"])),
        lambda: cs.compare(game, {key: 47}, 10, add_cards=path),
        lambda: read_fields(loaded, [f"{key}=1:3"], "--vary"),
    ):
        with pytest.raises(cs.InputError, match="given automatically") as caught:
            attempt()
    advised = re.search(r"write (\S+),", str(caught.value))[1]
    path = sheet("Moss", "Acorn", "St. John's wort", game=game)
    for text in (f"{advised} = 47", f'[{table}."St. John\'s Wort"]\npoints = 47'):
        changed = cs.load(game, save(text, "rules.toml"), add_cards=path)
        assert with_points(changed, 47, table) == ["St. John's wort"]


@pytest.mark.parametrize("name", ["Fire (big)", "Card #3", "Act 2: dawn", "Yin & yang+", "森の狼"])
def test_the_advised_key_works_in_a_file_and_in_a_flag(name, sheet, save):
    game = cs.load("codex", add_cards=sheet("Acorn", name))
    with pytest.raises(cs.InputError) as caught:
        cs.load(game, parse_assignments(["objectives.104.points=47"]))
    line = re.search(r"write (\S+),", str(caught.value))[1] + "=47"
    for settings in (save(line, "rules.toml"), parse_assignments([line])):
        assert with_points(cs.load(game, settings), 47) == [name]


def test_a_rule_that_takes_an_id_refuses_an_automatic_one(sheet):
    (rule,) = [t.forcing.rule for t in cs.load("codex").spec.output.topics if t.forcing]
    with pytest.raises(cs.InputError, match="At present it is 'Acorn'"):
        cs.load("codex", {rule: 103}, add_cards=sheet("Acorn"))


def test_a_program_may_use_the_ids_of_the_game_that_it_holds(sheet):
    game = cs.load("codex", add_cards=sheet("Acorn", "Birch"))
    changed = cs.load(game, {f"objectives.{id_of(game, 'Birch')}.points": 47})
    assert with_points(changed, 47) == ["Birch"]
    assert len(read_fields(game, ["objectives.*.points=1,9"], "--free")) == 18


def test_a_name_picks_all_copies_but_never_different_cards(save):
    text = "name,kind,needs,points,qty\nMoss,symbols,quill,2,3\n"
    setting = {"objectives.moss.points": 47}
    assert with_points(cs.load("codex", setting, add_cards=save(text)), 47) == ["Moss"] * 3
    with pytest.raises(cs.InputError, match="Different objectives are called 'Moss'"):
        cs.load("codex", setting, add_cards=save(text + "Moss,symbols,plant,2,1"))
    with pytest.raises(cs.InputError, match="Did you mean 'Moss'"):
        cs.load("codex", {"objectives.mos.points": 1}, add_cards=save(text))


def test_a_written_rule_file_outlives_an_inserted_row(sheet, tmp_path):
    game = cs.load("codex", add_cards=sheet("Acorn", "Żółta łąka"))
    pick = {"objectives.104.points": 47, "objectives.91.points": 46}
    write_rules(with_names(pick, game.cards), tmp_path / "tuned.toml")
    later = sheet("Moss", "Acorn", "Żółta łąka")
    tuned = cs.load("codex", tmp_path / "tuned.toml", add_cards=later)
    assert with_points(tuned, 47) == ["Żółta łąka"]
    assert tuned.cards.by_id("objectives")[91].points == 46


@pytest.mark.parametrize("game", TABLES)
def test_a_table_that_is_given_again_changes_nothing(game, sheet):
    table, plain = TABLES[game][0], cs.load(game)
    settings = {f"{table}.{plain.cards[table][0].id}.points": 47, f"{table}.acorn.points": 46}
    base = cs.load(game, settings, add_cards=sheet("Acorn", "Birch", game=game))
    for name in plain.cards.tables:
        assert cs.load(base, cards=plain.spec.cards.data / f"{name}.csv").cards == base.cards


def test_other_tables_keep_the_base_s_own(sheet, built_in, save):
    base = cs.load("codex", {"cards.1.points": 7}, cards=sheet("Acorn", "Birch"))
    text = (built_in / "cards.csv").read_text().replace("\n2,resource,", "\n2,gold,")
    with pytest.warns(CardWarning, match=r"keep what was set.*cards\.1\.points=7"):
        changed = cs.load(base, cards=save(text))
    assert changes(base, changed) == {"cards.2.deck": ("resource", "gold")}


def test_an_export_with_its_expansion_may_come_back(sheet, tmp_path):
    base = cs.load("codex", add_cards=sheet("Acorn"))
    edited = cs.load(base, {"objectives.acorn.points": 9})
    write_cards(base.spec.cards.card_tables, edited.cards, tmp_path / "set")
    assert cs.load(base, cards=tmp_path / "set").cards == edited.cards


def test_another_card_may_not_take_an_added_card_s_id(sheet, save):
    base = cs.load("codex", add_cards=sheet("Acorn"))
    with pytest.raises(cs.InputError, match="id 103 is taken"):
        cs.load(base, cards=save("id,name,kind,needs,points\n103,Moss,symbols,plant,2"))


def test_cards_without_ids_are_paired_by_name_or_by_what_they_show(sheet):
    base = cs.load("codex", {"objectives.birch.points": 47}, cards=sheet("Acorn", "", "Birch"))
    changed = cs.load(base, cards=sheet("Moss", "Birch", "Acorn", "", file="second"))
    assert changes(base, changed) == {f"objectives.{id_of(changed, 'Moss')}": ("absent", "present")}
    with pytest.warns(CardWarning, match="they lack that card"):
        assert with_points(cs.load(base, cards=sheet("Acorn", "Moss", file="third")), 47) == []


def test_what_was_assumed_travels_with_the_cards_and_is_no_part_of_them(save, built_in):
    header, row = "id,deck,kingdom,nw,ne,sw,se", "201,gold,fungi,blank,none,blank,blank"
    needs = "points_per,needs_fungi,needs_plant,needs_animal,needs_insect"
    lacking = cs.load("codex", add_cards=save(f"{header},{needs}\n{row},card,0,0,0,3"))
    whole = cs.load("codex", add_cards=save(f"{header},{needs},points\n{row},card,0,0,0,3,0"))
    said = ["table.csv: with no column for it, every row takes the default of points (0)."]
    assert (whole.cards.assumptions, lacking.cards.assumptions) == ([], said)
    assert (whole.digest(), repr(whole.cards)) == (lacking.digest(), repr(lacking.cards))
    assert pickle.loads(pickle.dumps(lacking)).cards.assumptions == said
    assert cs.load(lacking, {"cards.1.points": 2}).cards.assumptions == said
    assert cs.load(lacking, cards=built_in).cards.assumptions == said
    own = cs.load("codex", cards=save(f"{header},{needs}\n{row},card,0,0,0,3"))
    assert own.cards.assumptions == said
    assert cs.load(own, cards=built_in).cards.assumptions == []
