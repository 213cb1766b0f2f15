"""Advice on states and on players' own accounts."""

import json
import pickle
import random
import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import codex_sim as cs
from codex_sim.games import codex
from codex_sim.games.codex.position.reading import read_position
from tests.support import ROOT, SAMPLES, command_here

# Twelve cards and three objectives, so that at the end nothing is hidden that matters.
SMALL = {"common_objectives": 1, "secret_choices": 1, "hand_gold": 0, "market_size": 1}


def small_game():
    cards = cs.load("codex").cards
    kept = {"cards": (1, 2, 5, 8, 11, 12, 15, 18, 41, 47, 51, 57), "objectives": (87, 95, 96)}
    tables = {
        n: tuple(r for r in rows if r.id in kept.get(n, [r.id])) for n, rows in cards.tables.items()
    }
    return cs.load("codex", SMALL, type(cards)(tables))


def solved(state, seat):
    """The seat's win share if both play perfectly from here."""
    if state.is_over:
        return state.wins[seat]
    shares = []
    for action in state.legal_codes():
        after = state.clone()
        after.apply(action)
        shares.append(solved(after, seat))
        if shares[-1] == (state.player == seat):
            break
    return max(shares) if state.player == seat else min(shares)


def test_it_finds_the_winning_move_of_endgames_solved_by_brute_force():
    run, decisive = cs.simulate(small_game(), 40, "random", seed=1), 0
    for state in (state for game in range(40) for state in run.replay(game)[-3:-1]):
        truth = {}
        if any(card["card"] is None for card in state.view()["players"][1]["hand"]):
            continue  # the solution would use what the player cannot know
        for action in state.legal_codes():
            after = state.clone()
            after.apply(action)
            truth[action] = solved(after, state.player)
        if min(truth.values()) < max(truth.values()) == 1:
            decisive += 1
            assert truth[cs.advise(state, rollouts=100)["action"][0]] == 1
    assert decisive >= 8


@pytest.mark.parametrize("game", ["codex", "gnomes", "edges"])
def test_it_ranks_every_legal_action_and_repeats(game):
    state = cs.simulate(game, 1, "steady", seed=2).replay(0)[8]
    advice = cs.advise(state, rollouts=1500)
    assert sorted(advice["action"]) == sorted(state.legal_codes())
    assert advice["gap"][0] == 0
    assert advice.query("verdict != 'worse'")["n"].eq(advice["n"][0]).all()
    assert advice["estimate"].between(advice["low"], advice["high"]).all()
    assert advice.equals(cs.advise(state.resampled(5), rollouts=1500))


def test_equal_choices_are_too_close_to_call_and_unequal_ones_are_not():
    def advice(points):
        rules = {"objectives.96.needs": "fungi fungi fungi", "objectives.96.points": points}
        return cs.advise(codex.Position(cs.load("codex", rules), offered=[95, 96]), rollouts=800)

    assert advice(2)["verdict"].tolist() == ["too close to call"] * 2
    assert advice(9)["verdict"].tolist() == ["best", "worse"]
    assert str(advice(9)["action"][0]) == "keep objective 96"


def account_of(view, rivals_known):
    def told(seen):
        def name(card):
            return card["card"] or f"{card['kingdom']} {card['deck']}"

        moves = [f"{name(c)} {c['face']} at {c['x']},{c['y']}" for c in seen["board"]]
        return {k: seen[k] for k in ("starter", "side")} | {
            "moves": moves,
            "hand": list(map(name, seen["hand"])),
        }

    own, *rivals = view["players"]
    return told(own) | {
        "seat": view["seat"],
        "secret": own["secret"],
        "offered": view["offered"],
        "common": view["common"],
        "market": list(filter(None, view["market"])),
        "decks": {name: deck["top"] or "empty" for name, deck in view["decks"].items()},
        "rivals": [told(r) if rivals_known else {"score": r["score"]} for r in rivals],
    }


@given(st.integers(0, 10**6), st.integers(2, 4), st.booleans(), st.floats(0, 0.999))
@example(315, 4, False, 0.875)  # the gold deck has run out, and the market is short
@example(1, 4, False, 0.875)
def test_a_sample_fits_the_account(seed, players, rivals_known, when):
    states = cs.simulate("codex", 1, "steady", players=players, seed=seed).replay(0)[
        2 * players : -1
    ]
    state = states[int(when * len(states))]
    view = state.view()
    sample = codex.Position(**account_of(view, rivals_known)).sample(seed)
    seen = sample.view()
    assert sorted(map(str, sample.legal_actions())) == sorted(map(str, state.legal_actions()))
    assert (sample.scores, sample.rounds, seen["players"][0]) == (
        state.scores,
        state.rounds,
        view["players"][0],
    )
    if rivals_known:
        assert seen == view
    own = [sample.view(seat)["players"][0] for seat in range(players)]
    out = [card["card"] for each in own for card in each["hand"] + each["board"]]
    out += filter(None, seen["market"])
    assert len(set(out)) == len(out) == 80 - sum(deck["left"] for deck in seen["decks"].values())
    while not sample.is_over:
        sample.apply(sample.legal_codes()[0])


@pytest.mark.parametrize(
    ("name", "number"),
    [
        ("Fungi Gold 5 points", 50),
        ("plant gold per quill", 51),
        ("fungi resource (fungi fungi none blank)", 2),
        ("animal resource quills", 27),
        ("insect gold per corner needs=fungi", 76),
        ("fungi resource 1 nw=none", 10),
    ],
)
def test_a_card_is_found_by_what_it_shows(name, number):
    state = codex.Position(offered=["fungi diagonal", "2 quill"], hand=[name]).sample(0)
    assert state.view()["players"][0]["hand"][0]["card"] == number


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"animal gold 5"', '"fungi gold 5"', r"line 10: fungi gold 5 .* named twice"),
        ("down at -1,-1", "down at 3,3", r"line 7: .* 3,3 touches no card"),
        ("fungi gold down", "plant gold 5 up", r"line 7: .* needs 5 plant"),
        ('"animal gold 5"', '"animal gold 3"', r"line 10: .* could be 3 cards(.|\n)*67: animal"),
        ("secret =", "secert =", "line 13: Unknown key 'secert'. Did you mean 'secret'"),
        ("score = 1", "score = -1", "line 16: score must be a whole number from 0"),
        ('"insect resource", ', '"insect", ', "line 17: 'insect' could be"),
        ('side = "centre"', 'side = "centre', "line 4 cannot be read"),
        ("score = 1", "score = " + "9" * 5000, "line 16: score must be a whole number"),
        ("at 1,1", "at 1," + "9" * 5000, "line 6: .* is not a move"),
        ('"animal gold 5"', "9" * 5000, "line 10: no card matches"),
        ("[[rivals]]", "rivals = 3\n[[rivals]]", "rivals is given twice"),
        ("seat = 0", "format = 2", "format 2"),
        ('gold = "plant"', 'gold = "empty"', "line 11: .* gold deck .* it is not empty"),
    ],
    ids=lambda text: text[:20],
)
def test_an_impossible_position_is_refused_with_its_line(tmp_path, old, new, message):
    text = (SAMPLES / "format-1" / "position.toml").read_text()
    assert old in text
    (tmp_path / "p.toml").write_text(text.replace(old, new), encoding="utf-16")
    with pytest.raises(cs.InputError, match=message):
        read_position(cs.load("codex"), tmp_path / "p.toml")


def test_the_command_answers_which_objective_to_keep():
    result = command_here(
        "advise", "codex", ROOT / "examples/keep.toml", "--rollouts", "200", "--json"
    )
    actions = {row["action"] for row in json.loads(result.stdout)}
    assert actions == {"keep objective fungi diagonal [87]", "keep objective 2 quill [102]"}


@pytest.mark.parametrize("told", [{"starter": 85}, {"starter": 85, "players": 4, "seat": 3}])
def test_a_starter_alone_asks_for_its_side(told):
    advice = cs.advise(codex.Position(**told), rollouts=60)
    assert {str(action).split()[-3] for action in advice["action"]} == {"corners", "centre"}


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace('"centre"', "Center").replace('"fungi starter"', "fungi starter"),
        lambda text: re.sub('"(.*?)"', r"“\1”", text),
        lambda text: re.sub(r"(?m)^(\w+) =", lambda key: f"{key[1].upper()}:", text),
        lambda text: text.replace('"animal gold 5"', "animal gold 5").replace('"plant"', "plant"),
        lambda text: re.sub(r"decks = .*", "decks.resource = 'animal'\ndecks.gold = plant", text),
        lambda text: text.replace("[[rivals]]\nscore = 1\n", "rivals = [{score = 1, ") + "}]",
    ],
)
def test_a_position_reads_as_people_type_it(tmp_path, change):
    sample, game = SAMPLES / "format-1" / "position.toml", cs.load("codex")
    (tmp_path / "p.toml").write_text(change(sample.read_text()), encoding="utf-8")
    typed, clean = (read_position(game, path).sample(1) for path in (tmp_path / "p.toml", sample))
    assert typed.view() == clean.view()


LAID = ["32 up at -1,1", "40 up at 0,2", "77 up at 1,1", "79 up at 1,3", "24 up at -2,0"]


def test_a_board_with_no_open_position_is_refused():
    with pytest.raises(cs.InputError, match="no open position"):
        codex.Position(starter=86, side="centre", moves=[*LAID, "69 up at -3,1"], hand=[5, 6, 45])


def test_no_wins_is_not_certainty_and_an_invented_board_is_owned_up_to():
    position = codex.Position(starter=86, side="centre", moves=LAID, hand=[69, 5, 6])
    with pytest.warns(UserWarning, match="leaves out 6 of your rivals' moves.* invented"):
        advice = cs.advise(pickle.loads(pickle.dumps(position)), rollouts=600)
    assert (advice["estimate"].iloc[-1], advice["low"].iloc[-1]) == (0, 0)
    assert (advice["high"] > advice["estimate"]).all()
    assert (advice["gap_high"] > advice["gap_low"])[1:].all()
    assert "invented" in advice.attrs["caveat"]


def test_moves_may_come_in_any_order():
    run = cs.simulate("codex", 3, "steady", seed=4)
    for number in range(run.games):
        state = next(s for s in run.replay(number) if s.rounds == 9)
        own = state.view()["players"][0]
        moves = [f"{c['card']} {c['face']} at {c['x']},{c['y']}" for c in own["board"]]
        told = {
            "starter": own["starter"],
            "side": own["side"],
            "hand": [c["card"] for c in own["hand"]],
        }
        as_played, reversed_ = (
            codex.Position(**told, moves=order).sample(0).view()["players"][0]["board"]
            for order in (moves, moves[::-1])
        )
        assert as_played == own["board"]
        assert sorted(map(str, reversed_)) == sorted(map(str, as_played))


def test_all_errors_come_at_once():
    with pytest.raises(cs.InputError) as refusal:
        codex.Position(
            starter=81, side="corners", moves=["1 down at 1,2", "2 down at 5,5"], hand=[999], sed=1
        )
    places = [line.partition(":")[0] for line in str(refusal.value).splitlines()]
    assert places == ["sed", "moves[0]", "moves[1]", "hand[0]"]


def test_the_reason_is_what_the_better_action_leads_to():
    game = cs.load("codex", {"objectives.95.points": 8})
    why = cs.advise(codex.Position(game, offered=[95, 102]), rollouts=400)["why"]
    assert (why[0], "more points from your secret objective" in why[1]) == ("", True)


def test_no_advice_rests_on_a_guessed_score():
    """Boards are entered in a shuffled order. The score is right, or else it is asked for."""
    run, asked, wrong = cs.simulate("codex", 20, "steady", seed=4), 0, 0
    for number in range(run.games):
        for rounds in (2, 9):
            state = next(s for s in run.replay(number) if s.rounds == rounds)
            told = account_of(state.view(), rivals_known=True)
            for seat in (told, *told["rivals"]):
                random.Random(number).shuffle(seat["moves"])
            position = codex.Position(**told)
            if not position.questions:
                assert position.sample(0).scores == state.scores
                continue
            asked, wrong = asked + 1, wrong + (position.sample(0).scores != state.scores)
            with pytest.raises(cs.InputError, match=r"is missing.* Give it as `score`"):
                cs.advise(position)
            told["score"], told["rivals"][0]["score"] = state.scores
            position = codex.Position(**told)
            assert (position.questions, position.sample(0).scores) == ([], state.scores)
    assert 0 < wrong <= asked < 40


def test_no_advice_rests_on_a_guessed_end():
    run, asked, known = cs.simulate("codex", 6, "steady", seed=4), 0, 0
    for state in (state for number in range(6) for state in run.replay(number)[-13:-1]):
        view = state.view()
        told = account_of(view, rivals_known=True)
        for seat, seen in zip((told, *told["rivals"]), view["players"], strict=True):
            seat["score"] = seen["score"]
            seat["moves"].sort(key=lambda move: -int(move.split()[0]) if move[0].isdigit() else 0)
        position = codex.Position(**told)
        if position.questions:
            asked += 1
            assert "`turns_left`" in position.questions[0]
            assert codex.Position(**told, turns_left=0).questions == []
        else:
            known += view["last_round"] is not None
            assert position.sample(0).view()["last_round"] == view["last_round"]
    assert min(asked, known) > 0
