"""Rule files, assignments and their effect."""

import re
from typing import Annotated, Literal

import pytest
from pydantic import Field

from codex_sim.engine.cards import CardSet, CardTable, Row
from codex_sim.engine.rules import Rules
from codex_sim.errors import InputError
from codex_sim.games.codex.rules.cards import TABLES
from codex_sim.games.codex.rules.parameters import PRESETS, CodexRules
from codex_sim.tables import (
    CardWarning,
    allowed,
    apply_settings,
    parse_assignments,
    read_cards,
    read_settings,
    write_cards,
    write_rules,
)

CLEAN = 'end_score = 25\nrefill = "any_deck"\nseat_known = true\n[objectives.91]\nname = "Forêt"\n'
Price = Annotated[int, Field(ge=1, le=15)]


class Market(Rules):
    prices: tuple[Price, Price, Price] = (5, 4, 3)
    supply: int | None = Field(38, ge=0, le=99)


class Tile(Row):
    gem: Literal["ruby", "wild"] | None = None
    uses: int | None = Field(1, ge=0, le=9)


@pytest.fixture
def apply(printed):
    return lambda settings: apply_settings(TABLES, CodexRules(), printed, settings)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "format = 1\n[rules]\n" + CLEAN.replace("\n", " # why\r\n"),
        CLEAN.upper().replace("FORÊT", "Forêt"),
        re.sub('"(.*)"', r"“\1”", CLEAN),
        CLEAN.replace('"', "").replace("_", "-").replace("true", "Yes"),
        CLEAN.replace(" = ", ":\xa0"),
        CLEAN.replace("[objectives.91]\n", "objectives.91."),
        CLEAN.replace('[objectives.91]\nname = "Forêt"', 'objectives = {91 = {name = "Forêt"}}'),
        f"```toml\n{CLEAN}```",
        *(CLEAN.replace("25", number) for number in ("25.0", '"25"', "25,0", "025")),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16")),
    ],
    ids=lambda _: "",
)
def test_every_form_of_a_rule_file_reads_alike(content, save, apply):
    rules, cards = apply(read_settings(save(content, "rules.toml"), PRESETS))
    assert rules.changes() == {"end_score": 25, "refill": "any_deck", "seat_known": True}
    assert cards.names("objectives")[91] == "Forêt"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("\n\nend_score = 0", ", line 3: end_score must be a whole number from 1 to 1000, not 0."),
        ("[objectives.91]\npoints = 99", ", line 2: objectives.91.points must be"),
        ("end_score = 1.000", ", line 1: end_score is '1.000', which could mean 1 or 1000"),
        ("preset = 'for-card'", ", line 1: Unknown preset 'for-card'. Did you mean 'four-card'?"),
        ("end_score = 2\nEnd-Score = 3", ": end_score is set twice, in lines 1 and 2"),
        ("format = 2", ": the file has format 2"),
        ("\nend_score 25", ": line 2 cannot be read"),
        ("end_score = 0x" + "f" * 5000, ", line 1: end_score must be a whole number"),
        ("#\n" * 50_001, ": the file is larger than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_errors_name_the_file_and_line(content, cause, save, apply):
    with pytest.raises(InputError, match=re.escape(f"rules.toml{cause}")):
        apply({**read_settings(save(content, "rules.toml"), PRESETS)})


def test_a_legacy_rule_file_says_how_it_was_read(save, apply):
    with pytest.warns(CardWarning, match=r"rules\.toml, line 5: .* was read as .*Forêt"):
        settings = read_settings(save(CLEAN.encode("cp1252"), "rules.toml"), PRESETS)
    assert apply(settings)[1].names("objectives")[91] == "Forêt"


def test_a_later_setting_is_not_blamed_on_the_file(save, apply):
    with pytest.raises(InputError, match=r"^end_score must"):
        apply(read_settings(save("end_score = 25"), PRESETS) | {"end_score": 0})


def test_sources_of_settings():
    assert read_settings(None, PRESETS) == {}
    assert read_settings("Four_Card", PRESETS) == {"hand_gold": 2, "end_score": 21}
    assert read_settings(CodexRules(end_score=9), PRESETS) == {"end_score": 9}
    mapping = {"End-Score": 9, "preset": "four-card", "cards": {1: {"points": 2}}}
    assert read_settings(mapping, PRESETS) == {"hand_gold": 2, "end_score": 9, "cards.1.points": 2}
    for source, cause in [("fourcards", "Did you mean"), ("no.toml", "no such file"), (7, "must")]:
        with pytest.raises(InputError, match=cause):
            read_settings(source, PRESETS)


def test_assignments(apply):
    texts = ["End-Score = 25.0", "tie_break=None", "score_cap=null", "cards.1.name=“007”"]
    rules, cards = apply(parse_assignments(texts))
    assert rules.changes() == {"end_score": 25, "tie_break": "none"}
    assert cards["cards"][0].name == "007"
    with pytest.raises(InputError, match="name=value"):
        parse_assignments(["end_score"])


def test_card_fields_change_together_and_in_a_copy(apply, printed):
    texts = ["objectives.87.kind=symbols", "objectives.87.needs=quill"]
    texts += ["starters.81.centre.nw=quill", "starters.81.name=Oak"]
    _, cards = apply(parse_assignments(texts))
    assert cards["objectives"][0].symbols == ["quill"]
    assert [(row.nw, row.name) for row in cards["starters"][:2]] == [
        ("quill", "Oak"),
        ("fungi", "Oak"),
    ]
    assert printed["objectives"][0].kind == "pattern"


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("end_scor", 2, "Did you mean 'end_score'?"),
        ("objective.91.points", 2, "Did you mean 'objectives'?"),
        ("objectives.911.points", 2, "Did you mean '91'?"),
        ("objectives.91.pionts", 2, "Did you mean 'points'?"),
        ("objectives.91.id", 2, "cannot be set"),
        ("objectives.91.needs", "fungi@0:0", "a pattern has 2 to 6 cells"),
        ("starters.81.nw", "none", "starters.ID.SIDE.FIELD"),
        ("end_score", True, "not True"),
        ("end_score", 2.5, "not 2.5"),
        ("end_score", None, "not None"),
        ("end_score", float("nan"), "not nan"),
        ("seat_known", "maybe", "true or false"),
        ("score_cap", 5, "at least end_score (20)"),
    ],
)
def test_a_bad_setting_names_its_cause(key, value, cause, apply):
    with pytest.raises(InputError, match=re.escape(cause)):
        apply({key: value})


@pytest.mark.parametrize("prices", ["1,2,3", "[1, 2, 3]", "1 2 3", "(1; 2.0; 3)"])
def test_tuples_and_none(prices, save):
    file = save(f"prices = {prices}\nsupply = none")
    for settings in (read_settings(file, {}), parse_assignments(file.read_text().split("\n"))):
        rules, _ = apply_settings([], Market(), CardSet({}), settings)
        assert rules == Market(prices=(1, 2, 3), supply=None)


def test_what_a_field_allows():
    assert allowed(CodexRules, "score_cap") == "a whole number from 1 to 1000 or none"
    assert allowed(CodexRules, "refill") == "same_deck or any_deck"
    assert allowed(Tile, "gem") == "ruby, wild or none"
    assert allowed(Market, "prices") == (
        "3 values separated by commas, each a whole number from 1 to 15"
    )


def test_optional_fields_survive_export(tmp_path):
    shapes = [CardTable("tiles", Tile, 9)]
    cards = CardSet({"tiles": (Tile(id=1, gem="ruby", uses=None), Tile(id=2))})
    write_cards(shapes, cards, tmp_path)
    assert read_cards(shapes, tmp_path) == cards


def test_written_rules_read_back(apply, tmp_path):
    path = tmp_path / "rules.toml"
    settings = {"cards.1.name": 'a "b" #c', "score_cap": None, "seat_known": True, "end_score": 9}
    write_rules(settings, path)
    assert path.read_text().startswith("format = 1\n")
    assert apply(read_settings(path, PRESETS)) == apply(settings)
    with pytest.raises(InputError, match="holds other data"):
        write_rules({}, path)
    write_rules({}, path, replace=True)
    assert read_settings(path, PRESETS) == {}
