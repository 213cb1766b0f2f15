"""What the server refuses, what it keeps to itself, and how games end in its words."""

import pytest

import codex_sim as cs
from codex_sim.play.server import app_for
from codex_sim.reports import story


@pytest.fixture
def client(serve):
    table, _ = serve("codex", "steady")
    return table, app_for(table).test_client()


def test_a_foreign_host_or_origin_is_refused(client):
    table, client = client
    move = {"stamp": table.saved.stamp, "action": 0}
    assert client.get("/game", headers={"Host": "example.org"}).status_code == 400
    assert (
        client.post("/move", json=move, headers={"Origin": "http://example.org"}).status_code == 403
    )
    assert client.post("/move", data=str(move)).status_code == 415
    assert table.saved.actions == ()


def test_a_stale_doubled_or_illegal_move_changes_nothing(client):
    table, client = client
    move = {"stamp": table.saved.stamp, "action": 0}
    assert client.post("/move", json=move).status_code == 200
    file = (table.folder / "game-0.json").read_bytes()
    assert "moved on" in client.post("/move", json=move).json["error"]
    for action, told in ((0, "time to keep"), (None, "whole number"), ("x" * 999, "whole number")):
        assert (
            told
            in client.post("/move", json={"stamp": table.saved.stamp, "action": action}).json[
                "error"
            ]
        )
    assert (
        "Unknown bot"
        in client.post("/new", json={"stamp": table.saved.stamp, "rival": "x.py:X"}).json["error"]
    )
    assert "waits for the end" in client.get("/review").json["error"]
    assert (table.folder / "game-0.json").read_bytes() == file


def test_other_settings_and_a_second_server_are_refused(serve):
    table, _ = serve("codex", "steady")
    with (
        pytest.raises(cs.InputError, match="Another process"),
        type(table)(table.game, "steady", 2, 0, table.folder).opened(),
    ):
        pass
    with pytest.raises(cs.InputError, match="other settings"):
        serve("codex", "steady", rules={"end_score": 9})


def test_the_page_gets_no_name_of_a_card_that_its_player_has_not_seen(serve):
    names = {
        f"{t}.{n}.name": f"<{n}>"
        for t, ids in (("cards", range(1, 81)), ("objectives", range(87, 103)))
        for n in ids
    }
    table, _ = serve("codex", "random", 3, names)
    while not (state := table.saved.states()[-1]).is_over:
        view, sent = state.view(0), str(table.shown()).replace("&lt;", "<").replace("&gt;", ">")
        seen = {
            card["card"] for player in view["players"] for card in player["hand"] + player["board"]
        }
        seen |= {*view["market"], *view["common"], *view["offered"]}
        assert {n for n in range(103) if f"<{n}>" in sent} <= seen
        table.move(state.legal_codes()[-1])


@pytest.mark.parametrize(
    ("game", "rules", "told"),
    [
        ("codex", {}, "The tie on points is settled by the points from objectives"),
        ("codex", {"tie_break": "none"}, "Shared by seat 0 (a) and seat 1 (b)"),
        ("codex", {"end_score": 1000}, "when the decks have run out"),
        ("codex", {"max_rounds": 2}, "at the limit on rounds"),
        ("edges", {"end_score": 1000}, "when the cards have run out"),
        ("edges", {"attach": "last", "hand_limit": 3}, "when nobody can move"),
        ("gnomes", {"end_points": 1000}, "when nothing is left to buy"),
    ],
)
def test_each_result_gives_its_reason(game, rules, told):
    run = cs.simulate(game, 60, "steady", rules=rules)
    assert any(told in story.result(run.replay(number)[-1], "ab") for number in range(60))


def test_every_ending_of_a_built_in_game_has_words():
    for spec in (cs.load(name).spec for name in ("codex", "gnomes", "edges")):
        assert list(spec.display.endings) == list(spec.end_reasons)
