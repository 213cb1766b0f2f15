"""Which cards are chosen, dealt or meant to be needed; and a spreadsheet with new numbers."""

import openpyxl
import pytest

import codex_sim as cs
from codex_sim.learning.families import families_of
from codex_sim.rulebook.chosen import needed_cards
from codex_sim.rulebook.rewriting import write_like
from tests.known import stalls
from tests.rulebook.writing import game

DEAL = """
self.box.shuffle()
for player in self.players:
    self.box.deal(player.hand, 4)
for _ in range(3):
    for player in self.players:
"""
PASS_ON = """
    for player in self.players:
        player.hand.move_all(player.left.down)
    for player in self.players:
        player.down.move_all(player.hand)
"""


@pytest.mark.parametrize(
    ("rest", "chosen"),
    [
        ('        player.choose("Pick", player.hand).move_to(player.up)' + PASS_ON, 4),
        ('        player.choose("Play", player.hand).move_to(player.up)', 0),
        ('        player.choose("Play", player.hand).move_to(self.table)', 0),
    ],
)
def test_a_draft_takes_cards_and_playing_from_a_hand_does_not(tmp_path, rest, chosen):
    assert len(families_of(game(tmp_path, DEAL + rest))[0]) == chosen


def test_like_cards_are_one_unless_the_rules_name_them(tmp_path):
    cards = {"Pin": (1, 1), "Peg": (1, 1), "Key": (1, 1), "Cup": (2, 2)}
    path = stalls.write(tmp_path, cards, 'self.players[0].score += self.market.count("Key")')
    assert [card.name for card in families_of(cs.load(path))[0]] == ["Pin or Peg", "Key", "Cup"]


def deck(*more):
    rows = [
        *(("Tin", "money", 0, 1, 0), ("Brass", "money", 3, 2, 0), ("Gold", "money", 6, 3, 0)),
        *(("Hut", "land", 2, 0, 1), ("Hall", "land", 8, 0, 6)),
        *(("Cook", "action", 3, 1, 0), ("Smith", "action", 4, 0, 1), *more),
    ]
    return [dict(zip(("name", "type", "cost", "coins", "points"), r, strict=True)) for r in rows]


def test_plain_money_and_victory_cards_are_needed_unless_they_are_out_of_order():
    assert needed_cards(deck()) == {"Tin", "Brass", "Gold", "Hut", "Hall"}
    assert needed_cards(deck(("Ruby", "money", 4, 5, 0))) == {"Tin", "Brass", "Hut", "Hall"}
    assert needed_cards([c | {"needed": "Yes" * (c["name"] == "Cook")} for c in deck()]) == {"Cook"}


def test_a_dealt_card_gets_a_verdict(tmp_path):
    body = """
        self.box.shuffle()
        for player in self.players:
            self.box.deal(player.hand)
        for player in self.players:
            player.score = player.hand.top.bonus + player.choose("How many?", [0, 1])
        for player in self.players:
            player.score += self.roll(6)
        """
    cards = "name,count,bonus\nKing,1,3\nPawn,40,0\n"
    found = cs.balance(game(tmp_path, body, cards=cards), 20_000, "greedy").verdicts("dealt")
    assert found["verdict"].tolist() == ["strong", "level"]
    assert found["estimate"][0] == pytest.approx(31.5 / 36, abs=0.04)


def test_a_csv_keeps_its_form(tmp_path):
    path, sheet = stalls.write(tmp_path, stalls.FAIR), tmp_path / "stalls.csv"
    text = 'My cards\r\nPoints;Name;Cost;My notes\r\n1;Épée;1;"a; b"\r\n\r\n2;Cup;2;\r\n'
    sheet.write_bytes(text.encode("utf-8-sig"))
    written = write_like(sheet, cs.load(path, {"cards.Cup.cost": 0}), "cost", tmp_path / "new")
    assert written.read_bytes() == text.replace("Cup;2", "Cup;0").encode("utf-8-sig")


def test_a_workbook_keeps_its_looks_and_a_stale_sheet_gives_way(tmp_path):
    path, book = stalls.write(tmp_path, stalls.FAIR), openpyxl.Workbook()
    for row in (["Name", "Cost", "Points"], ["Pin", 1, 1], ["Cup", 2, 2]):
        book.active.append(row)
    book.active["A1"].font = openpyxl.styles.Font(italic=True)
    book.save(tmp_path / "stalls.xlsx")
    path.write_text(path.read_text().replace(".csv", ".xlsx"))
    priced = cs.load(path, {"cards.Pin.cost": 3})
    written = write_like(tmp_path / "stalls.xlsx", priced, "cost", tmp_path / "new")
    sheet = openpyxl.load_workbook(written).active
    assert sheet["A1"].font.italic and [cell.value for cell in sheet["B"]] == ["Cost", 3, 2]
    plain = write_like(tmp_path / "stalls.csv", priced, "cost", tmp_path / "new")
    assert cs.load(path, cards=plain).cards.tables == priced.cards.tables


def test_a_column_that_the_rules_never_read_makes_no_other_card(tmp_path):
    path = stalls.write(tmp_path, stalls.FAIR)
    rows = "name,count,cost,points,flavour\nVase,9,2,2,Old\nUrn,9,2,2,New\nHat,9,3,3,Old\n"
    path.with_suffix(".csv").write_text(rows, "utf-8")
    assert [card.name for card in families_of(cs.load(path))[0]] == ["Vase or Urn", "Hat"]
