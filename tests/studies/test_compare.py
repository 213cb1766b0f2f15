import json

import pandas as pd
import pytest
from pytest import approx

import codex_sim as cs
from codex_sim.analysis.differences import comparable_topics, differences
from codex_sim.analysis.frames import rows_where
from codex_sim.engine.cards import CardSet
from tests.analysis import plain

STEADY = {"bots": "steady", "workers": 1}


def test_a_rule_set_does_not_differ_from_itself_at_all():
    found = cs.compare("codex", {"end_score": 20}, 600, players=[2, 4], record="moves", **STEADY)
    assert len(found) > 800
    assert (found.loc[found["n"] > 1, ["estimate", "low", "high"]] == 0).all(axis=None)
    assert set(found["verdict"]) == {"level", "too few games"}


def test_differences_are_those_of_the_kept_runs(tmp_path):
    metrics = {"late": lambda run: run.table("games")["rounds"] > 14, "cards": "card_points"}
    found = cs.compare("codex", {"end_score": 60}, 500, metrics=metrics, out=tmp_path, **STEADY)
    base, changed = (cs.open_run(tmp_path / "2-players" / side) for side in ("base", "changed"))
    assert (base.game.rules.end_score, changed.game.rules.end_score) == (20, 60)
    old, new = base.table("games"), changed.table("games")
    rounds = rows_where(found, metric="rounds")
    assert plain.ends(rounds) == approx(plain.t_interval(new["rounds"] - old["rounds"]))
    saving = (old["rounds"].var() + new["rounds"].var()) / (new["rounds"] - old["rounds"]).var()
    assert rounds[["saving", "verdict"]].iloc[0].tolist() == [approx(saving), "higher"]
    late = (new["rounds"] > 14).astype(int) - (old["rounds"] > 14)
    assert plain.ends(rows_where(found, metric="late")) == approx(plain.t_interval(late))
    ended = [(table["end_reason"] == "end_score").astype(int) for table in (old, new)]
    by_score = rows_where(found, end_reason="end_score")
    assert plain.ends(by_score) == approx(plain.t_interval(ended[1] - ended[0]))
    kept = (run.table("players").query("secret == 91") for run in (base, changed))
    expected = plain.difference(*(plain.per_game(table, "win") for table in kept))
    assert plain.ends(rows_where(found, objective=91, metric="win_kept")) == approx(expected)


def test_runs_pair_up_whatever_their_shards():
    def compared(*workers):
        sides = zip((20, 25), workers, strict=True)
        runs = [
            cs.simulate("codex", 700, "steady", rules={"end_score": s}, workers=n) for s, n in sides
        ]
        assert [len(run.shards) for run in runs] == list(workers)
        return differences(*runs, comparable_topics(runs[0]))

    pd.testing.assert_frame_equal(compared(1, 1), compared(3, 2), atol=1e-6)


@pytest.mark.parametrize(
    ("change", "key", "card"),
    [({"objectives.91.points": 4}, "objective", 91), ({"cards.5.points": 3}, "card", 5)],
)
def test_a_planted_change_is_found_and_ranked_first(change, key, card):
    found = cs.compare("codex", change, 30_000, threshold="1%", **STEADY)
    assert found.loc[found["rank"] == 1, [key, "verdict"]].iloc[0].tolist() == [card, "higher"]


def test_a_card_that_one_side_lacks_has_no_difference():
    game = cs.load("codex")
    fewer = CardSet({**game.cards.tables, "objectives": game.cards["objectives"][1:]})
    found = cs.compare(game, cs.load(game), 300, cards=fewer, **STEADY)
    new = rows_where(found, objective=87, metric="win_offered").iloc[0]
    assert (new["name"], new["verdict"], new["n"]) == ("fungi diagonal", "on one side only", 0)
    assert pd.isna(new["estimate"]) and 0 < new["changed"] < 1


def test_retraining_fits_each_side_once(tmp_path, monkeypatch):
    options = {"bots": "master,steady", "retrain": True, "out": tmp_path, "workers": 1}
    cs.compare("edges", {"end_score": 25}, 10, **options)
    monkeypatch.setattr("codex_sim.learning.rating_course.RatingCourse.run", None)
    cs.compare("edges", {"end_score": 25}, 20, **options)
    for side in ("base", "changed"):
        run = cs.open_run(tmp_path / "2-players" / side)
        trained = json.loads((tmp_path / "weights" / f"{side}.json").read_text())
        assert trained["trained_on"]["rules_and_cards"] == run.game.digest()
        assert run.plan.bots[0].settings["network"] == trained["network"]
        assert run.bots == ["master (retrained)", "steady"]


def test_retraining_needs_a_bot_that_learns():
    with pytest.raises(cs.InputError, match="retrain"):
        cs.compare("codex", {"end_score": 25}, 10, retrain=True, **STEADY)


@pytest.mark.filterwarnings("ignore::codex_sim.tables.CardWarning")
def test_the_base_s_own_tables_as_other_cards_make_no_difference(tmp_path):
    (tmp_path / "new.csv").write_text("name,kind,points,needs\nAcorn,symbols,2,quill\n")
    found = cs.compare(
        "codex",
        games=100,
        rules={"objectives.91.points": 6, "cards.1.points": 3},
        add_cards=tmp_path / "new.csv",
        change_cards=cs.load("codex").spec.cards.data,
        **STEADY,
    )
    assert set(found["estimate"].dropna()) == {0}


def test_leaving_a_card_out_is_comparing_with_the_set_without_it(few):
    found = cs.leave_out("codex", 400, table="objectives", ids="99,87", **STEADY)
    cards = cs.load("codex").cards
    rest = tuple(row for row in cards["objectives"] if row.id != 99)
    without = CardSet({**cards.tables, "objectives": rest})
    direct = cs.compare("codex", None, 400, change_cards=without, **STEADY)
    score = {"topic": "overall", "metric": "score"}
    assert plain.ends(rows_where(found, objective=99, **score)) == plain.ends(
        rows_where(direct, **score)
    )
    with pytest.raises(cs.InputError, match=r"Cannot leave out objective 87\. Too few objectives"):
        cs.leave_out(few, 10, table="objectives", **STEADY)


def test_each_point_of_a_sweep_is_that_run():
    vary = ["end_score=15:25:10", "objectives.91.points=3,5"]
    found = cs.sweep("codex", vary, 300, players="2,3", **STEADY)
    assert len(rows_where(found, metric="rounds")) == 8
    rules = {"end_score": 25, "objectives.91.points": 5}
    direct = cs.analysis.objectives(cs.simulate("codex", 300, rules=rules, players=3, **STEADY))
    points = {"objective": 91, "metric": "points"}
    assert plain.ends(rows_where(found, players=3, **rules, **points)) == plain.ends(
        rows_where(direct, **points)
    )


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        (None, "Name a field"),
        ("end_score", "from 1 to 1,000 values"),
        ("end_score=30:15", "from 1 to 1,000 values"),
        ("end_score=15:30:0", "from 1 to 1,000 values"),
        ("end_score=1:999999999", "from 1 to 1,000 values"),
        ("end_scor=1,2", "Did you mean 'end_score'"),
        ("end_score=0,5", "end_score"),
        ("end_score=20", "is 20 already"),
        (["end_score=1,2", "End-Score=3"], "given twice"),
        ("objectives.*.points=1,4", "65,536 points"),
    ],
)
def test_a_bad_grid_is_refused_before_anything_is_written(vary, message, tmp_path):
    with pytest.raises(cs.InputError, match=message):
        cs.sweep("codex", vary, 10, out=tmp_path / "out", **STEADY)
    assert not (tmp_path / "out").exists()
