import gc

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pytest import approx

import codex_sim as cs
from codex_sim.analysis.frames import rows_where
from tests.analysis import plain


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """In two shards."""
    out = tmp_path_factory.mktemp("run")
    for games in (110, 300):
        played = cs.simulate(
            "codex", games, "random", players=3, record="moves,boards", out=out, workers=1
        )
    return played


def test_card_metrics_are_what_the_moves_show(run):
    moves = run.table("moves").merge(run.table("players")[["game", "seat", "win"]])
    cards, card = cs.analysis.cards(run), 43
    own = moves[moves["card"] == card]
    placed = own[own["kind"] == "place"]
    found = rows_where(cards, card=card).set_index("metric")["estimate"]
    assert found["taken"] == approx((own["source"] == "market").sum() / run.games)
    assert found["face_up"] == approx((placed["face"] == "up").mean())
    assert found["points"] == approx(placed["points"].mean())
    blind = moves[moves["source"] == "deck"]
    same_back = blind[blind["card"].between(41, 50)]  # the gold cards of the fungi kingdom
    sides = (plain.per_game(t, "win") for t in (same_back, blind[blind["card"] == card]))
    effect = rows_where(cards, card=card, metric="draw_effect")
    assert plain.ends(effect) == approx(plain.difference(*sides))


def test_every_form_of_a_players_value_gives_the_interval_that_counts_games(run):
    players = run.table("players")
    expected = plain.t_interval(players.groupby("game")["score"].mean())
    for values in (
        "score",
        players["score"],
        players.sort_values("score")["score"],
        players["score"].tolist(),
        players.set_index(["game", "seat"])["score"].iloc[::-1],
        lambda part: part.table("players")["score"],
    ):
        found = cs.analysis.estimate(run, values)
        assert plain.ends(found) == approx(expected)
        assert found["n"].tolist() == [300]


def test_a_games_value_may_be_missing_for_some_games(run):
    rounds = run.table("games").set_index("game")["rounds"].iloc[::3]
    assert plain.ends(cs.analysis.estimate(run, rounds)) == approx(plain.t_interval(rounds))


def test_a_metric_on_boards_by_two_groupings(run):
    def width(part):
        return part.table("boards").groupby(["game", "seat"])["x"].agg(np.ptp)

    players = run.table("players").assign(width=width(run).to_numpy())
    found = cs.analysis.estimate(run, width, by=["starter", (players["win"] > 0).rename("won")])
    assert list(found) == ["starter", "name", "won", "metric", "estimate", "low", "high", "n"]
    expected = players.groupby(["starter", players["win"] > 0])["width"].mean()
    assert found["estimate"].tolist() == approx(expected.tolist())


def test_true_and_false_get_a_rates_interval(run):
    never = cs.analysis.estimate(run, run.table("games")["rounds"] < 0)
    assert plain.ends(never) == approx([0, 0, 0.0126], abs=1e-4)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ("scor", "Did you mean 'score'"),
        ("side", "must be numbers"),
        ([1, 2], "has 2 values, for 300 games"),
        (3, "one column"),
        (np.full(300, np.inf), "infinite in game 0"),
        (lambda part: part["score"], "raised TypeError"),
        (pd.Series([1, 2], pd.Index([0, 0], name="game")), "several values for one game"),
    ],
)
def test_bad_values_are_refused(run, values, message):
    with pytest.raises(cs.InputError, match=message):
        cs.analysis.estimate(run, values)


def test_verdicts_tell_large_level_and_unknown_apart_and_allow_for_their_number():
    def verdicts(*rows):
        table = [(mean, mean - reach, mean + reach, n) for mean, reach, n in rows]
        frame = pd.DataFrame(table, columns=["estimate", "low", "high", "n"])
        return cs.analysis.judge(frame, 0.5)["verdict"].tolist()

    rows = [(0.55, 0.01, 999), (0.45, 0.01, 999), (0.51, 0.001, 999), (0.5, 0.1, 999), (1, 0, 10)]
    assert verdicts(*rows) == ["strong", "weak", "level", "too few games", "too few games"]
    assert verdicts((0.481, 0.002, 10**6), (0.519, 0.002, 10**6)) == ["borderline"] * 2
    assert verdicts((0.5, 0, 120), (0.5, 0, 999)) == ["too few games", "level"]
    assert verdicts((0.53, 0.025, 999)) == ["too few games"]  # not fair, but perhaps not by 2%
    assert verdicts((0.55, 0.025, 999)) == ["strong"]
    assert set(verdicts(*[(0.55, 0.025, 999)] * 16)) == {"too few games"}


def test_a_shard_is_freed_without_the_garbage_collector(run):
    """It runs too seldom: a long run's report would hold gigabytes."""
    gc.collect()
    gc.disable()
    try:
        before = pa.total_allocated_bytes()
        cs.analysis.cards(run)
        assert pa.total_allocated_bytes() - before < run.read(run.shards[0], "players").nbytes
    finally:
        gc.enable()
