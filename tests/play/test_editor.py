"""Entering a position of Codex by clicks."""

import pytest

import codex_sim as cs
from codex_sim.games.codex.editor.drawing import edited
from codex_sim.games.codex.position.reading import read_position
from tests.play.hands import HOSTILE, hostile_names
from tests.support import ROOT


@pytest.fixture
def page(serve, visit, monkeypatch):
    monkeypatch.setattr("codex_sim.play.editor._ADVICE_SECONDS", 0.05)
    return visit(f"{serve('codex', 'steady', rules=hostile_names(cs.load('codex')))[1]}position")


def click(page, *clicks):
    for each in clicks:
        with page.expect_response("**/position/click"):
            page.click(each if each.startswith("#") else f'[data-action="{each}"]')
        page.wait_for_selector("body:not(.busy)")


def saved_view(page):
    with page.expect_download() as download:
        page.click("#save")
    return read_position(cs.load("codex"), download.value.path()).sample(0).view()


def clicks_for(view):
    """All that a seat sees, in the order in which the editor asks for it."""

    def chosen(card):
        is_back = card["card"] is None or card.get("face") == "down"
        return f"backs {card['kingdom']} {card['deck']}" if is_back else f"cards {card['card']}"

    for seat, player in enumerate(view["players"]):
        if seat:
            yield f'#rivals [data-seat="{seat}"]'
        yield f"choose starters {player['starter']} {player['side']}"
        yield from (f"choose {chosen(card)}" for card in player["hand"])
        if not seat:
            yield from (f"choose cards {card}" for card in view["market"])
            yield from (f"choose tops {deck['top']}" for deck in view["decks"].values())
            yield from (f"choose objectives {n}" for n in (*view["common"], player["secret"]))
        for card in player["board"]:
            yield from (f"slot {seat} moves {card['x']},{card['y']}", f"choose {chosen(card)}")


def test_two_boards_of_six_cards_take_42_clicks_and_get_advice(page, serious_faults):
    states = cs.simulate("codex", 1, "steady", seed=1).replay(0)
    view = next(state for state in states if state.rounds == 6).view()
    clicks = list(clicks_for(view))
    assert len(clicks) == 42
    click(page, *clicks, '#rivals [data-seat="0"]')
    for label, player in zip(("Your score", "Rival 1's score"), view["players"], strict=True):
        if not page.get_by_label(label).count():
            click(page, '#rivals [data-seat="1"]')
        page.get_by_label(label).fill(str(player["score"]))
        with page.expect_response("**/position/click"):
            page.get_by_label(label).press("Enter")
        page.wait_for_selector("body:not(.busy)")
    entered = saved_view(page)
    for key in ("score", "starter", "side", "symbols", "open"):
        assert [p[key] for p in entered["players"]] == [p[key] for p in view["players"]]
    assert (sorted(entered["market"]), entered["common"]) == (
        sorted(view["market"]),
        view["common"],
    )

    page.click("#advise")
    page.wait_for_selector("#board .advised")
    box = page.locator(".move").first.bounding_box()
    assert box["y"] + box["height"] < 800
    assert serious_faults(page) == []
    click(page, '#rivals [data-seat="1"]', "slot 1 hand 0")
    assert page.locator(".move").count() >= 3  # a click erases no advice
    click(page, "remove")
    assert "position has changed" in page.inner_text("#advice")
    assert HOSTILE in page.locator("#table").text_content()
    assert page.locator("img").count() == 0


def test_a_problem_is_marked_on_its_card_and_all_can_be_undone(page):
    for _ in range(2):  # the same file loads twice
        page.set_input_files("#load", ROOT / "examples" / "move.toml")
        page.wait_for_selector('[data-action="choose cards 80"]')
        page.wait_for_selector("#problems:empty", state="attached")
        before = saved_view(page)
        click(page, "choose cards 80", "slot 0 moves 2,2")
        assert page.locator('[data-action="slot 0 moves 2,2"] .problem').count() == 1
        assert page.inner_text("#problems").startswith("Your board: the marked card cannot lie")
    click(page, "add-rival", "remove-rival", "#clear", "#undo", "#undo", "#undo", "#undo")
    assert saved_view(page) == before


def after(*clicks):
    draft, game = {}, cs.load("codex")
    for each in clicks:
        draft, panels = edited(game, draft, each)
    return draft, panels


def test_cards_are_drawn_in_the_order_in_which_they_are_analysed():
    lay = [("0,2", "plant"), ("1,1", "fungi"), ("-1,1", "animal")]
    clicks = [c for at, k in lay for c in (f"slot 0 moves {at}", f"choose backs {k} resource")]
    _, panels = after("choose starters 81 corners", *clicks)
    board = next(picture for title, picture in panels if title == "Board")
    assert board.index("moves 1,1") < board.index("moves 0,2") < board.index("moves -1,1")
    _, panels = after("choose starters 81 corners", *clicks, "slot 0 moves 0,2", "on-top")
    board = next(picture for title, picture in panels if title == "Board")
    assert board.index("moves -1,1") < board.index("moves 0,2")


def test_a_starter_with_no_side_an_empty_deck_and_a_missing_score():
    draft, _ = after("choose starters 81 corners", "slot 0 starter 0", "no-side")
    assert (draft["position"], draft["problems"]) == ({"starter": "81", "rivals": [{}]}, [])
    draft, _ = after("slot 0 decks gold", "choose tops empty")
    assert draft["position"]["decks"] == {"gold": "empty"}
    hand = [f"choose cards {card}" for card in (5, 6, 45)]
    lay = (("1,1", 2), ("-1,1", 12), ("1,-1", 41))
    laid = [c for at, card in lay for c in (f"slot 0 moves {at}", f"choose cards {card}")]
    for typed, problem in (("", "Your score is missing"), ("x", "must be a whole number")):
        draft, _ = after("choose starters 81 corners", *hand, *laid, f"set 0 score {typed}")
        assert problem in draft["problems"][0]
    assert after("choose starters 81 corners", *hand, *laid, "set 0 score 7")[0]["problems"] == []
