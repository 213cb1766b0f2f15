"""What the server refuses, what it keeps to itself, and how games end in its words."""

import re

import pytest

import codex_sim as cs
from codex_sim import checks
from codex_sim.play.server import app_for, server_for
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
    assert "waits for the end" in client.get("/review/game-0").json["error"]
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


def test_named_bots_are_played_against_and_the_address_stays(serve):
    first, _ = serve("codex", "steady")
    first.move(0)
    assert serve("codex", "greedy", 3)[0].saved.seats == ("you", "greedy", "greedy")
    assert serve("codex", "steady")[0].saved == first.saved
    table, _ = serve("codex")
    assert table.saved.seats == ("you", "greedy", "greedy")
    ports = set()
    for _ in range(2):
        server = server_for(table, None)
        ports.add(server.port)
        server.server_close()
    assert len(ports) == 1


def test_the_last_round_is_told_and_asks_for_no_draw(serve):
    table, _ = serve("codex", "steady", rules={"end_score": 3})
    asked = []
    while not (state := table.saved.states()[-1]).is_over:
        asked.append((table.shown()["alert"], state.view()["phase"]))
        table.move(state.legal_codes()[-1])
    assert (
        [each for each in asked if each[0] == "Last round"]
        == asked[-1:]
        == [("Last round", "place")]
    )
    told = " ".join(step["text"] for step in table.shown()["told"])
    assert "reached 3 points, so 1 more round will follow this one." in told
    table.undo()
    assert table.saved.states()[-1].view()["phase"] == "place"


def test_what_a_place_shows_is_what_the_move_does(serve):
    table, _ = serve("codex", "steady")
    checked = 0
    while not (state := table.saved.states()[-1]).is_over:
        action, after = checks.decision(state, "steady"), state.clone()
        after.apply(action)
        board = table.shown()["panels"][0]["picture"]
        if label := re.search(rf'aria-label="(Face [^"]*)" data-action="{action}"', board):
            old, new = (each.view(0)["players"][0] for each in (state, after))
            card = state.game.cards.by_id("cards")[new["board"][-1]["card"]]
            added = card.corners if new["board"][-1]["face"] == "up" else [card.kingdom]
            covered = label[1].partition("It covers")[2]
            assert f"scores {new['score'] - old['score']}." in label[1]
            for symbol, count in old["symbols"].items():
                assert new["symbols"][symbol] == count + added.count(symbol) - covered.count(symbol)
            checked += 1
        table.move(action)
    assert checked > 10


def test_gnomes_shows_the_cost_after_a_discount():
    run, discounted = cs.simulate("gnomes", 6, "steady", seed=1), 0
    for number in range(run.games):
        states = run.replay(number)
        for before, action, after in zip(states, run.actions(number), states[1:], strict=False):
            if not re.match("buy (item|space)", before.game.spec.describe(before, action)):
                continue
            shown = "".join(picture for _, picture in before.seen_by(before.player))
            label = re.search(
                rf'aria-label="Buy [^"]*? for ([^".]*)\.[^"]*" data-action="{action}"', shown
            )
            old, new = (each.view(before.player)["players"][0]["gems"] for each in (before, after))
            paid = " + ".join(f"{old[g] - new[g]} {g}" for g in old if old[g] > new[g]) or "nothing"
            assert (
                label[1] == paid
                or after.view()["phase"] != "action"
                or after.rounds > before.rounds
            )
            discounted += "discounted" in shown
    assert discounted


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
        ("codex", {"tie_break": "none"}, "a and b share the win"),
        ("codex", {"end_score": 1000}, "when the decks had run out"),
        ("codex", {"max_rounds": 2}, "at the limit on rounds"),
        ("edges", {"end_score": 1000}, "when the cards had run out"),
        ("edges", {"attach": "last", "hand_limit": 3}, "when nobody could move"),
        ("gnomes", {"end_points": 1000}, "when nothing was left to buy"),
    ],
)
def test_each_result_gives_its_reason(game, rules, told):
    run = cs.simulate(game, 60, "steady", rules=rules)
    ends = (run.replay(number)[-1] for number in range(60))
    assert any(told in f"{story.outcome(end, 'ab')} {story.ending(end)}" for end in ends)


def test_every_ending_of_a_built_in_game_has_words():
    for spec in (cs.load(name).spec for name in ("codex", "gnomes", "edges")):
        assert list(spec.display.endings) == list(spec.end_reasons)
