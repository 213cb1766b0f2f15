"""Whole games in a browser, by clicks and by keys."""

import re

import pytest

import codex_sim as cs
from codex_sim import checks
from tests.play.hands import HOSTILE, hostile_names, offered, out_of_reach, press, take

SHORT = {"codex": {"end_score": 4}, "gnomes": {"end_points": 5}, "edges": {"end_score": 8}}


def state_of(table):
    return table.saved.states()[-1]


def play_ahead(table, moves=1000):
    while moves and not (state := state_of(table)).is_over:
        table.move(checks.decision(state, "steady"))
        moves -= 1


@pytest.mark.parametrize(("width", "players"), [(1280, 4), (390, 2)])
@pytest.mark.parametrize("game", ["codex", "gnomes", "edges", "tricks"])
def test_a_whole_game_with_a_restart(serve, visit, game, width, players):
    bot = next(name for name in ("steady", "thrifty") if name in cs.load(game).spec.bots)
    table, address = serve(game, bot, players, SHORT.get(game))
    page, moves, by_keys = visit(address, width), 0, width > 1000
    while not (state := state_of(table)).is_over:
        stamp = table.saved.stamp
        assert offered(page) == sorted(state.legal_codes())
        assert page.locator("#actions").count() == (game == "tricks")
        assert out_of_reach(page, may_scroll=width < 1000) == []
        take(page, checks.decision(state, bot), by_keys)
        assert table.saved.stamp != stamp
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        if (moves := moves + 1) == 3:
            before = page.inner_text("#history")
            table, _ = serve(game, bot, players, SHORT.get(game))
            page.reload()
            page.wait_for_selector("#players li")
            assert page.inner_text("#history") == before
    assert not re.search(r"[Ss]eat \d", page.locator("main").text_content().partition("#table")[0])
    for scores in page.locator("#result .scores > div").all():
        total, *parts = (row.split("\n") for row in scores.locator("dl > div").all_inner_texts())
        summed = [int(part[-1]) for part in parts if not part[0].startswith("Tie break")]
        assert sum(summed) == int(total[-1]) or game == "tricks"
    totals = page.locator("#result .total dd").all_inner_texts()
    assert (moves > 3, list(map(int, totals))) == (True, sorted(state.scores, reverse=True))


@pytest.mark.parametrize("game", ["codex", "gnomes", "edges"])
def test_a_hint_is_drawn_played_and_taken_back(serve, visit, serious_faults, monkeypatch, game):
    monkeypatch.setattr("codex_sim.play.table._HINT_SECONDS", 0.02)
    table, address = serve(game, "steady", rules=hostile_names(cs.load(game)))
    play_ahead(table, 6)
    page = visit(address, color_scheme="dark" if game == "codex" else "light")
    before, first = table.saved, table.hint()["moves"][0]["action"]
    press(page, "#hint")
    marked = page.locator(f'#table .advised[data-action="{first}"]')
    assert marked.is_visible()
    assert page.locator("#advice .move > svg .mark").count() == page.locator(".move").count() >= 3
    assert re.match(r"1\. Wins [\d.]+% \(±", page.inner_text(".move b"))
    assert serious_faults(page) == []
    marked.click()
    page.wait_for_selector("body:not(.busy)")
    assert table.saved.actions[len(before.actions)] == first
    press(page, "#undo")
    assert table.saved == before
    page.click("#rivals button")
    assert page.locator("#rival figure").first.is_visible()
    page.keyboard.press("Escape")
    page.click("text=Rules")
    assert "20" in page.inner_text("#rules")
    assert page.locator("#rules .key svg").count() > 3
    assert HOSTILE in page.locator("#table").text_content()
    assert page.locator("img").count() == 0


def test_games_are_listed_resumed_and_reviewed(serve, visit, serious_faults, monkeypatch):
    monkeypatch.setattr("codex_sim.studies.review._SECONDS", 2)
    rules = {"max_rounds": 4, **hostile_names(cs.load("codex"))}
    table, address = serve("codex", "steady", rules=rules)
    play_ahead(table, 3)
    unfinished, page = table.saved, visit(address)
    press(page, "#list")
    page.select_option("#rivals-bot", "greedy")
    page.select_option("#count", "3")
    page.select_option("#seat", "second")
    assert serious_faults(page) == []
    press(page, "#new")
    assert table.saved.seats == ("greedy", "you", "greedy")
    assert page.locator("#players span").all_inner_texts() == ["Greedy A", "You", "Greedy B"]
    while not (state := state_of(table)).is_over:
        take(page, state.legal_codes()[0])
    page.click("#review")
    page.wait_for_selector("#graph", timeout=120_000)
    assert page.locator("img").count() == 0

    monkeypatch.setattr("codex_sim.play.reviews.reviewed", None)  # the review is saved
    table, _ = serve("codex", "steady", rules=rules)
    page.reload()
    page.click("text=Your games")
    page.wait_for_selector("#result[open]")
    page.keyboard.press("Escape")
    press(page, "#list")
    assert page.locator("#saved b").all_inner_texts() == [
        "Game 1, against Greedy A and Greedy B",
        "Game 0, against Steady",
    ]
    press(page, "text=Resume")
    assert table.saved == unfinished


def test_a_double_click_is_one_move_and_nothing_moves(serve, visit):
    table, address = serve("gnomes", "steady")
    page = visit(address)
    gold = page.get_by_label("Take 4 gold.")
    places = [each.bounding_box() for each in (gold, page.get_by_label("Buy 1 ruby for"))]
    box = places[0]
    page.mouse.click(box["x"] + 20, box["y"] + 10)
    page.wait_for_selector("text=You take gold")
    page.mouse.down(click_count=2)  # the second half comes after the page has changed
    page.mouse.up(click_count=2)
    page.wait_for_selector("body:not(.busy)")
    assert state_of(table).view(0)["players"][0]["gold"] == 27
    page.mouse.move(0, 0)
    page.evaluate("document.activeElement.blur()")
    assert [each.bounding_box() for each in (gold, page.get_by_label("Buy 1 ruby for"))] == places


@pytest.mark.parametrize("game", ["codex", "edges"])
def test_a_very_wide_board_is_whole_at_every_width_and_zooms(serve, visit, game):
    def rightmost(action):
        place = re.search(r"at (-?\d+),", str(action))
        return int(place[1]) + 100 * ("face down" in str(action)) if place else -99

    table, address = serve(game, "random", rules={"end_score": 1000})
    while (state := state_of(table)).rounds < 30:
        table.move(max(state.legal_actions(), key=rightmost))
    assert max(card["x"] for card in state.view()["players"][0]["board"]) > 5
    for width in (1920, 1280, 390):
        page = visit(address, width)
        assert offered(page) == sorted(state.legal_codes())
        assert out_of_reach(page) == []
        board, stage = (page.locator(part).bounding_box() for part in ("#board > svg", "#stage"))
        assert board["width"] <= stage["width"]
    page.click("[aria-label='Zoom in']")
    assert page.locator("#board > svg").bounding_box()["width"] > 1.3 * board["width"]
    take(page, state.legal_codes()[-1])


def test_an_error_in_a_plugin_is_shown_as_such(serve, visit, monkeypatch, capsys):
    table, address = serve("tricks", "random")

    def view(state, seat):
        raise KeyError("the rival holds card 7")

    monkeypatch.setitem(vars(table.game.spec), "view", view)
    said = visit(address).inner_text("#error")
    assert re.search(r"own code failed, with a KeyError in test_page.py, line \d+", said)
    assert "card 7" not in said
    assert "the rival holds card 7" in capsys.readouterr().err
