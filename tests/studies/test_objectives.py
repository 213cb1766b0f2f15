import pandas as pd
import pytest
from pytest import approx

import codex_sim as cs
from codex_sim.analysis.frames import rows_where
from codex_sim.reports.objectives import objectives_page
from codex_sim.studies.objectives import objectives_study
from tests.analysis import plain


def test_the_experiment_is_what_its_kept_runs_show(few, tmp_path):
    found = cs.objectives(few, 400, "steady", out=tmp_path, workers=2)
    forced = {}
    for card in few.cards.by_id("objectives"):
        players = cs.open_run(tmp_path / f"2-players/steady/{card}").table("players")
        forced[card] = players[players["secret"] == card].set_index("game")
    wins = pd.DataFrame({card: table["win"] for card, table in forced.items()}, dtype=float)
    effect, own = wins[91] - wins.mean(axis=1), rows_where(found, objective=91)
    assert plain.ends(rows_where(own, metric="effect")) == approx(plain.t_interval(effect))
    gain = rows_where(own, metric="keep_gain", other=99)
    assert plain.ends(gain) == approx(plain.t_interval(wins[91] - wins[99]))
    assert len(rows_where(found, metric="keep_gain")) == 6 * 5
    table = forced[91].assign(effect=effect).reset_index()
    sides = (plain.per_game(rows, "effect") for rows in (table, table[table["starter"] == 83]))
    assert plain.ends(rows_where(own, metric="synergy", starter=83)) == approx(
        plain.difference(*sides)
    )
    shares = rows_where(own, metric="points_share").set_index("points")["estimate"].to_dict()
    assert shares == approx(table["secret_points"].value_counts(normalize=True).to_dict())


def test_equal_objectives_are_level_and_one_more_point_comes_first(few):
    ids = few.cards.by_id("objectives")
    same = {"kind": "symbols", "needs": "quill quill", "points": 2}
    equal = cs.load(few, {f"objectives.{n}.{k}": v for n in ids for k, v in same.items()})
    level = rows_where(cs.objectives(equal, 300, "steady"), metric="effect")
    assert (level["estimate"].abs() < 1e-12).all()
    assert set(zip(level["tier"], level["verdict"], strict=True)) == {("B", "level")}
    planted = cs.objectives(equal, 1500, "steady", rules={"objectives.95.points": 3})
    effects = rows_where(planted, metric="effect")
    assert rows_where(effects, verdict="strong")["objective"].tolist() == [95]


def test_a_second_bot_marks_which_tiers_hold(few):
    found = cs.objectives(few, 6000, "steady", confirm="expert", confirm_games=3000)
    effects = rows_where(found, metric="effect")
    assert effects.groupby("bots")["n"].max().to_dict() == {"steady": 6000, "expert": 3000}
    skill = rows_where(effects, bots="steady").set_index("objective")["skill"]
    assert skill[87] == "holds at both skill levels"
    assert "depends on skill" in set(skill)


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        ("gnomes", {}, "has no objectives"),
        ("edges", {"confirm": "search"}, "all players share"),
        ("codex", {"rules": {"forced_objective": 91}}, "Leave forced_objective unset"),
        ("codex", {"bots": "steady", "confirm": "steady"}, "another bot"),
        ("codex", {"confirm_games": 5}, "Name the bot"),
    ],
)
def test_an_experiment_that_makes_no_sense_is_refused(game, options, message):
    with pytest.raises(cs.InputError, match=message):
        cs.objectives(game, 10, **options)


def test_shared_objectives_are_measured_by_master():
    study = objectives_study("edges", 1000)
    assert set(study.frame["bots"]) == {"master"}
    assert study.frame.query("metric == 'win_first'")["estimate"].between(0.5, 0.9).all()
    assert "none favours one of them" in objectives_page(study).headline
