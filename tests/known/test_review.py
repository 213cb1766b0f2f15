"""Every figure of a review and of advice, against games whose answer is known."""

import random

import numpy as np
import pandas as pd
import pytest

import codex_sim as cs
from codex_sim.batch.saved import SavedGame
from codex_sim.reports.advice import advice_sentence, worded
from codex_sim.reports.review import review_page
from codex_sim.studies.judge import Judge
from codex_sim.studies.review import reviewed
from tests.known.review_games import HEAP, WAGERS, wager_worth


@pytest.fixture(autouse=True)
def few_blocks(monkeypatch):
    """The quickest, and the hardest case for the intervals."""
    monkeypatch.setattr("codex_sim.studies.trials._MOST_BLOCKS", 30)


def played(game, choose, number=0, players=2):
    saved = SavedGame(game, ("a", "b", "c")[:players], 0, number)
    while not (state := saved.states()[-1]).is_over:
        saved = saved.after(choose(state))
    return saved


def perfect(state):
    return int(state.record.heap) % 4 or 1


def wager_reviews(rules, choose, games, rollouts):
    """With the true `win` and `loss` beside the stated ones."""
    game, frames = cs.load(WAGERS, rules), []
    for number in range(games):
        saved = played(game, choose, number)
        frame = reviewed(saved, Judge(game, "first"), rollouts, seed=number)
        win, best = (
            np.array(list(map(wager_worth, saved.states(), frame[column])))
            for column in ("action", "best")
        )
        frames.append(frame.assign(game=number, true_win=win, true_loss=best - win))
    return pd.concat(frames, ignore_index=True)


def assert_unbiased(errors, within):
    """`within` is small beside the bias of measuring on the rollouts that chose."""
    errors = np.asarray(errors)
    assert abs(errors.mean()) < 3.3 * errors.std() / len(errors) ** 0.5 < within


def covered(low, truth, high):
    return ((low - 1e-9 <= truth) & (truth <= high + 1e-9)).mean()


def test_with_no_chance_every_figure_is_exact_and_only_true_blunders_are_marked():
    game, chance, blunders = cs.load(HEAP), random.Random(0), 0
    for _ in range(10):
        saved = played(game, lambda state: chance.choice(state.legal_codes()))
        frame = reviewed(saved, judge := Judge(game))
        heaps = np.array([int(state.record.heap) for state in saved.states()])
        could_win, still_wins = heaps[:-1] % 4 != 0, heaps[1:] % 4 == 0
        is_blunder = could_win & ~still_wins
        for column in ("win", "win_low", "win_high"):
            assert frame[column].tolist() == still_wins.tolist()
        for column in ("loss", "low", "high", "mistake"):
            assert frame[column].tolist() == is_blunder.tolist()
        assert frame["best"][is_blunder].tolist() == (heaps[:-1] % 4)[is_blunder].tolist()
        assert judge.must_train, "a solved game needs no bot"
        blunders += is_blunder.sum()
    assert blunders > 20


def test_perfect_play_gets_no_marks_and_no_word_of_luck():
    saved = played(cs.load(HEAP), perfect)
    frame = reviewed(saved, Judge(saved.game))
    page = review_page(saved, frame)
    assert frame["win"].tolist() == (frame["seat"] == 0).tolist()
    assert (page.findings, page.headline.endswith("No mistake was found.")) == ([], True)
    assert "luck" not in page.html()


def test_with_three_players_each_plays_for_itself_and_takes_equal_moves_equally_often():
    # Whoever faces four stones cannot win, and any take hands the game to the next player. So one
    # who faces five cannot win either: one take helps the player before, and two the player after.
    advice = cs.advise(cs.load(HEAP, {"stones": 6}).new(3))
    shares = dict(zip(advice["action"], advice["estimate"], strict=True))
    assert shares == pytest.approx({1: 1 / 3, 2: 0, 3: 0})


def test_exact_advice_names_the_winning_move_and_calls_equal_ones_equal():
    state = cs.load(HEAP, {"stones": 22}).new()
    advice = cs.advise(state)
    assert advice[["action", "estimate", "gap", "verdict"]].values.tolist() == [
        [2, 1, 0, "best"],
        [1, 0, -1, "worse"],
        [3, 0, -1, "worse"],
    ]
    state.apply(2)
    assert advice_sentence(worded(state, cs.advise(state))) == (
        "Best: option 1. With perfect play, its share of the win is 0.0%. That holds for 2 more."
    )


def test_one_game_played_again_and_again_gives_no_verdict(monkeypatch):
    monkeypatch.setattr("codex_sim.studies.solving._MOST_MOVES", 60)
    saved = played(cs.load(HEAP, {"stones": 60}), perfect)
    frame = reviewed(saved, Judge(saved.game))
    assert frame["verdict"].iloc[[0, -1]].tolist() == ["not judged", "no mistake found"]
    assert frame.query("verdict == 'not judged'")[["win", "loss"]].isna().all(axis=None)
    assert "decisions are judged" in review_page(saved, frame).headline
    assert set(cs.advise(saved.states()[0])["verdict"]) == {"not judged"}


def test_random_gives_no_verdict_and_says_what_to_run():
    saved = played(cs.load(HEAP, {"coin": True}), perfect)
    frame = reviewed(saved, Judge(saved.game, "random"))
    advice, page = cs.advise(saved.states()[0], bot="random"), review_page(saved, frame)
    assert {*frame["verdict"], *advice["verdict"]} == {"not judged"}
    assert frame[["win", "loss", "low", "high", "gain"]].isna().all(axis=None)
    assert advice[["estimate", "low", "high", "gap"]].isna().all(axis=None)
    assert (frame["mistake"].any(), page.headline.endswith("not judged.")) == (False, True)
    for text in (frame["why"][0], page.findings[0].text, advice_sentence(advice)):
        assert "Only random played" in text
        assert "without naming a bot" in text


def test_in_pure_chance_no_move_loses_anything():
    frame = wager_reviews({}, lambda state: state.rounds, games=60, rollouts=300)
    assert (frame["true_loss"] == 0).all()
    assert_unbiased(frame["loss"], within=0.01)
    assert_unbiased(frame["win"] - frame["true_win"], within=0.01)
    assert covered(frame["win_low"], frame["true_win"], frame["win_high"]) > 0.92
    compared = frame[frame["best"] != frame["action"]]
    assert covered(compared["low"], 0, compared["high"]) > 0.92
    assert frame.groupby("game")["mistake"].any().mean() <= 0.05


def test_the_best_play_in_a_game_of_chance_gets_no_marks():
    frame = wager_reviews({"last": 45}, lambda state: 0, games=20, rollouts=1000)
    assert not frame["mistake"].any()


def test_a_planted_blunder_is_marked_alone_and_at_its_true_cost():
    def choose(state):
        return 3 if (state.rounds, state.player) == (0, 1) else 0

    frame = wager_reviews({"last": 0}, choose, games=10, rollouts=3000)
    assert frame["mistake"].tolist() == (frame["move"] == 1).tolist()
    marked = frame[frame["mistake"]]
    assert marked["loss"].tolist() == pytest.approx(marked["true_loss"].tolist(), abs=0.04)
    for why in marked["why"]:  # the sound wager scores half a point more
        points, words = why.split(" ", 1)
        assert (float(points), words) == (pytest.approx(0.5, abs=0.11), "more points in all")


def test_being_marked_adds_nothing_to_a_loss():
    """With so few rollouts only the luckier tests mark it, and their own figures are too large."""
    frame = wager_reviews({"count": 2, "last": 25}, lambda state: 1, games=60, rollouts=800)
    marked = frame[frame["mistake"]]
    assert 0.05 < len(marked) / len(frame) < 0.6
    assert_unbiased(marked["loss"] - marked["true_loss"], within=0.015)
    assert_unbiased(frame["loss"] - frame["true_loss"], within=0.01)


@pytest.mark.parametrize("rules", [{"count": 5}, {"count": 9}, {"count": 9, "last": 0}])
def test_coming_first_or_last_changes_no_figure_of_advice(rules):
    state = cs.load(WAGERS, {**rules, "length": 1}).new()
    frames = [cs.advise(state, 2500, seed, "first") for seed in range(60)]
    for frame in frames:
        frame["truth"] = [wager_worth(state, wager) for wager in frame["action"]]
        frame["true_gap"] = frame["truth"] - frame["truth"][0]
    first, last = (pd.DataFrame([frame.iloc[at] for frame in frames]) for at in (0, -1))
    assert_unbiased(first["estimate"] - first["truth"], within=0.02)
    assert_unbiased(last["gap"] - last["true_gap"], within=0.035)
    rows = pd.concat(frames)
    assert covered(rows["low"], rows["truth"], rows["high"]) > 0.92
    assert covered(rows["gap_low"], rows["true_gap"], rows["gap_high"]) > 0.92
    is_wronged = [(f.query("true_gap == 0")["verdict"] == "worse").any() for f in frames]
    assert np.mean(is_wronged) <= 0.1
    assert (first["verdict"] == "too close to call").all()


def test_advice_finds_the_one_better_wager():
    advice = cs.advise(cs.load(WAGERS, {"count": 9, "last": 90}).new(), 20_000, bot="first")
    assert (advice["action"][0], advice["verdict"].tolist()) == (8, ["best"] + ["worse"] * 8)
