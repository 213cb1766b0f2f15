"""Whole games and positions in a browser, by clicks and by keys."""

import pytest

import codex_sim as cs
from codex_sim import checks
from codex_sim.games.codex.position.reading import read_position
from tests.support import ROOT

HOSTILE = "<img src=x onerror=alert(1)>"
SHORT = {"codex": {"end_score": 8}, "gnomes": {"end_points": 5}, "edges": {"end_score": 8}}


def press(page, target, by_keys=False):
    target = page.locator(target).locator("visible=true").first
    target.press("Enter") if by_keys else target.click()
    page.wait_for_selector("body:not(.busy)")


def take(page, action, by_keys):
    """On the picture, if the action is there; else in the list."""
    drawn = page.locator(f'#panels [data-action="{action}"]')
    if drawn.count() and (face := drawn.evaluate("e => e.closest('[data-for]')?.dataset.for")):
        press(page, f'[data-pick="{face}"]', by_keys)
    press(page, f'{"#panels" if drawn.count() else "#actions"} [data-action="{action}"]', by_keys)
    assert page.inner_text("#error") == ""


@pytest.mark.parametrize(("width", "by_keys"), [(1200, True), (390, False)])
@pytest.mark.parametrize("game", ["codex", "gnomes", "edges", "tricks"])
def test_a_whole_game_with_a_restart(serve, visit, game, width, by_keys):
    settings = game, cs.load(game).spec.default_bot, 3 if by_keys else 2, SHORT.get(game)
    table, address = serve(*settings)
    page, moves = visit(address, width), 0
    while not (state := table.saved.states()[-1]).is_over:
        stamp = table.saved.stamp
        take(page, checks.decision(state, settings[1]), by_keys)
        assert table.saved.stamp != stamp
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        if (moves := moves + 1) == 3:
            before = page.inner_text("main")
            table, _ = serve(*settings)
            page.reload()
            page.wait_for_selector("#panels figure")
            assert page.inner_text("main") == before
    totals = page.locator("#panels tr", has_text="Total").locator("td").all_inner_texts()
    assert (moves > 3, list(map(int, totals))) == (True, state.scores)


def test_a_hint_an_undo_a_new_rival_and_a_review(serve, visit, monkeypatch):
    monkeypatch.setattr("codex_sim.studies.review._SECONDS", 1)
    monkeypatch.setattr("codex_sim.play.table._HINT_SECONDS", 0.05)
    names = {
        f"{t}.{n}.name": HOSTILE
        for t, ids in (("cards", range(1, 81)), ("objectives", range(87, 103)))
        for n in ids
    }
    table, address = serve("codex", rules={"max_rounds": 2, **names})
    page = visit(address)
    page.click("text=New game")
    page.select_option("#rival", "greedy")
    page.select_option("#seat", "1")
    press(page, "#new")
    assert table.saved.seats == ("greedy", "you")
    while page.locator("#hint").is_visible():
        before = table.saved
        press(page, "#hint")
        assert "wins" in page.inner_text("#advice").lower() or "Too close" in page.inner_text(
            "#advice"
        )
        press(page, "#panels .hinted")
        after = table.saved
        press(page, "#undo")
        assert table.saved == before
        take(page, after.actions[len(before.actions)], False)
        assert table.saved == after
    assert HOSTILE in page.inner_text("main")
    page.click("#review")
    page.wait_for_url("**/review")
    assert "The chance of winning" in page.inner_text("main")
    assert page.locator("img").count() == 0


def test_a_very_wide_board_scrolls_inside_its_panel(serve, visit):
    table, address = serve("codex", "random", rules={"end_score": 1000})
    while (state := table.saved.states()[-1]).rounds < 30:
        backs = [action for action in state.legal_actions() if "face down" in str(action)]
        table.move(
            max(
                backs,
                key=lambda a: int(str(a).split()[-1].split(",")[0]),
                default=state.legal_codes()[0],
            )
        )
    page = visit(address, 390)
    assert page.locator(".board").first.bounding_box()["width"] > 2000
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    take(page, state.legal_codes()[-1], False)


def test_a_position_is_clicked_in_any_order_saved_loaded_and_advised(
    serve, visit, tmp_path, monkeypatch
):
    monkeypatch.setattr("codex_sim.play.editor._ADVICE_SECONDS", 0.05)
    page = visit(f"{serve('codex')[1]}position")

    def click(*actions):
        for action in actions:
            press(page, f'[data-action="{action}"]')

    click("pick starters 81 corners", "start 0", "show backs")
    for kingdom, place in (("plant", "0 2"), ("fungi", "1 1"), ("animal", "-1 1")):
        click(f"pick backs {kingdom} resource", f"lay 0 {place}")
    click("pick laid 0 0", "top 0 0", "show fungi")
    assert page.locator("#advise").is_disabled()
    click(*(step for card in (1, 2, 41) for step in (f"pick cards {card}", "put 0 hand")))
    press(page, "#advise")
    assert "face" in page.inner_text("#advice")
    with page.expect_download() as download:
        page.click("#save")
    position = read_position(cs.load("codex"), download.value.path())
    board = position.sample(0).view()["players"][0]["board"]
    assert [card["kingdom"] for card in board] == ["fungi", "animal", "plant"]
    page.set_input_files("#load", ROOT / "examples" / "move.toml")
    page.wait_for_selector("text=Rival 1's hand")
    assert (page.inner_text("#told"), page.inner_text("#error")) == ("", "")


def test_a_score_that_depends_on_the_order_is_asked_for(serve, visit, tmp_path, monkeypatch):
    monkeypatch.setattr("codex_sim.play.editor._ADVICE_SECONDS", 0.05)
    page = visit(f"{serve('codex')[1]}position")
    page.set_input_files("#load", ROOT / "examples" / "move.toml")
    page.wait_for_selector("text=0 from the cards laid")
    assert page.get_by_label("Rival 1's score").input_value() == "1"

    (file := tmp_path / "gold.toml").write_text(
        'starter = 81\nside = "corners"\nhand = [5, 6, 45]\n'
        'moves = ["2 up at 1,1", "12 up at -1,1", "fungi gold per quill up at 1,-1"]'
    )
    page.set_input_files("#load", file)
    page.wait_for_selector("text=Your score is missing")
    assert page.locator("#advise").is_disabled()
    for typed, problem in (("x", "score must be a whole number"), ("7", "")):
        page.get_by_label("Your score").fill(typed)
        with page.expect_response("**/position/click"):
            page.get_by_label("Your score").press("Enter")
        page.wait_for_selector("body:not(.busy)")
        assert problem in page.inner_text("#told")
    assert page.locator("#advise").is_enabled()
    page.get_by_label("Your score").fill("8")  # and straight to the button
    with page.expect_download() as download:
        page.click("#save")
    assert (
        read_position(cs.load("codex"), download.value.path())
        .sample(0)
        .view()["players"][0]["score"]
        == 8
    )
