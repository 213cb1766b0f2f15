"""While a game is on, the page gets only what the person's view shows."""

import json
import re

import pytest

import codex_sim as cs
from codex_sim.play.server import app_for
from codex_sim.reports import story
from tests.play.secret_game import BLIND, CARDS, NAME


def test_no_unseen_card_and_no_hidden_score_is_sent(serve):
    table, _ = serve(NAME, "random")
    for _ in range(3):
        while not (state := table.saved.states()[-1]).is_over:
            shown = table.shown()
            named = {int(card) for card in re.findall(r"card (\d+)", json.dumps(shown))}
            assert named <= set(state.view(0)["seen"])
            assert [player["score"] for player in shown["players"]] == [str(state.scores[0]), ""]
            assert shown["round"] == ""
            assert {step["round"] for step in shown["told"]} <= {""}
            told = [step["text"] for step in shown["told"]]
            table.move(state.legal_codes()[0])
        assert told[1] == "Random: a hidden choice."
        assert re.fullmatch(r"You: pick card \d+\. You score 1\d\d\.", told[0])
        # The second pick is from a hand that the person passed on, and gets back without it.
        assert told[3] == f"Random: pick card {table.saved.actions[3]}."
        assert shown["actions"][-1] == (BLIND, "take card ? unseen")
        assert table.shown()["players"][1]["score"] == str(state.scores[1])
        table.new_game(None, 0)


def test_what_lies_face_up_is_told(serve):
    table, _ = serve(NAME, "random", rules={"open": True})
    table.move(table.saved.states()[-1].legal_codes()[0])
    card, shown = table.saved.actions[1], table.shown()
    assert shown["told"][1]["text"] == f"Random: pick card {card}. Random scores {100 + card}."
    assert (shown["players"][1]["score"], shown["round"]) == (str(100 + card), "Round 2.")


def test_every_card_of_a_trick_is_told():
    run = cs.simulate("tricks", 1, "random", seed=2)
    states = run.replay(0)
    for before, action, after in zip(states, run.actions(0), states[1:], strict=False):
        told = story.step_in_words(before, action, after, 1 - before.player)
        assert told == story.step_in_words(before, action, after)


def test_a_refusal_does_not_tell_where_a_card_is(serve):
    table, _ = serve(NAME, "random")
    client, state = app_for(table).test_client(), table.saved.states()[-1]
    said = {
        card: client.post("/move", json={"stamp": table.saved.stamp, "action": card}).json["error"]
        for card in set(range(CARDS)) - set(state.legal_codes())
    }
    in_rivals_hand = {card for card, error in said.items() if "place 1" in error}
    assert len(in_rivals_hand) == 3
    assert in_rivals_hand != set(state.view(1)["hand"])


def test_a_failing_bot_shows_its_hand_to_the_terminal_alone(serve, capsys):
    class Careless:
        def choose(self, view, actions, rng):
            raise ValueError(f"my hand is {view['hand']}")

    table, _ = serve(NAME, [Careless])
    move = {"stamp": table.saved.stamp, "action": table.saved.states()[-1].legal_codes()[0]}
    answer = app_for(table).test_client().post("/move", json=move).json
    assert answer == {"error": "The bot Careless failed. The terminal says why."}
    assert "my hand is" in capsys.readouterr().err


@pytest.mark.parametrize("game", ["codex", "gnomes", "edges"])
def test_a_built_in_game_tells_a_step_alike_in_all_games_that_look_alike(game):
    run, alike = cs.simulate(game, 1, "random", seed=3, players=3), 0
    states = run.replay(0)
    for move, action in enumerate(run.actions(0)[:150]):
        before, after = states[move : move + 2]
        own = before.legal_codes()[::7]
        assert story.in_own_words(before, own) == [story.in_words(before, code) for code in own]
        viewer = (before.player + 1) % 3
        seen, told = after.view(viewer), story.step_as_seen(before, action, after, "abc", viewer)
        world = before.resampled(move, viewer)
        assert world.seen_by(viewer) == before.seen_by(viewer)
        codes = world.legal_codes()
        for other in [action] if action in codes else codes:
            trial = world.clone()
            trial.apply(other)
            if trial.view(viewer) == seen and not after.is_over:
                alike += 1
                assert story.step_as_seen(world, other, trial, "abc", viewer) == told
    assert alike > 20
