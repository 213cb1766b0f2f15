"""Each figure of a report, against the exact answer and against the raw tables."""

import math
import re

import numpy as np
import pytest

import codex_sim as cs
from codex_sim.reports.balance import balance_page
from codex_sim.reports.sweep import sweep_page
from codex_sim.studies.sweep import grid_study
from tests.known import race
from tests.known.race_exactly import (
    POINTS,
    assert_near,
    by_name,
    exact_tables,
    figures,
    mean,
    stored_tables,
)

GAMES = 20_000
NO_CARDS = {"card_weight": 0}


def balance(games=GAMES, bots="greedy", players=2, **rules):
    return cs.balance("race", games, bots, players=players, rules=rules, record="standings")


def stated(study):
    frames = {topic.name: study.estimates(topic.name) for topic in study.topics}
    frames |= {"drama": study.character.drama, "leaders": study.character.leaders}
    return {name: row for t, frame in frames.items() for name, row in by_name(frame, t).items()}


def said(study, subject):
    found = (f"{each.subject} {each.text}" for each in balance_page(study).findings)
    return next(text for text in found if subject in text and not text.startswith("Since"))


@pytest.mark.parametrize(
    "rules",
    [
        pytest.param({"actions": 1}, id="pure chance"),
        pytest.param({"length": 4, "actions": 1, "knockout": 2, "head_start": 1}, id="uneven"),
        pytest.param({"die": 2, "closing_die": 2}, id="a late swing"),
    ],
)
def test_every_figure_of_a_balance_report(rules):
    study = balance(**rules)
    rows, truth = stated(study), figures(*exact_tables(**rules))
    recomputed = figures(*stored_tables(study.run))
    assert rows.keys() >= recomputed.keys()
    for name, row in rows.items():
        assert row.estimate == pytest.approx(recomputed.get(name, 0)), name
        assert_near(row, truth.get(name, 0), name)


def test_the_sentences_state_those_figures():
    rules = {"length": 4, "knockout": 2, "head_start": 1}
    study = balance(**rules)
    plain = figures(*stored_tables(study.run))

    def numbers(subject):
        without_intervals = re.sub(r"\(.*?\)", "", said(study, subject))
        return list(map(float, re.findall(r"\d+\.\d+", without_intervals)))

    def expected(*scaled):
        return pytest.approx([each[3] * plain[each[:3]] for each in scaled], abs=0.051)

    assert numbers("The first seat is too strong") == expected(("seats", "win", 0, 100))
    for card, subject in ((1, "Ace is too strong"), (5, "Dud is too weak")):
        assert numbers(subject) == expected(("cards", "win_dealt", card, 100))
    borderline = study.verdicts("cards").query("verdict == 'borderline'")["card"]
    stated = sorted(numbers("borderline"))
    assert stated == pytest.approx(
        sorted(100 * plain["cards", "win_dealt", card] for card in borderline), abs=0.051
    )
    assert numbers("A game lasts") == expected(
        ("overall", "rounds", None, 1),
        ("overall", "winning_score", None, 1),
        ("end_reasons", "share", "knockout", 100),
    )
    assert numbers("Is it tense") == expected(
        ("drama", "comeback", None, 100),
        ("drama", "lead_changes", None, 1),
        ("drama", "late_leader_wins", None, 100),
    )


def test_planted_cards_and_no_others_are_found():
    study = balance(60_000)
    assert list(study.verdicts("cards")["verdict"]) == ["strong", *["level"] * 3, "weak"]
    assert list(study.verdicts("seats")["verdict"]) == ["level", "level"]


def test_copies_are_judged_together():
    alike = {f"cards.{n}.suit": "" for n in POINTS} | {f"cards.{n}.name": "Oak" for n in (3, 4)}
    study = balance(2000, **alike)
    families = study.verdicts("card_families").set_index("family")["estimate"]
    assert list(families.index) == ["Ace", "Oak", "Dud"]
    oaks = study.run.table("players").query("2 <= card <= 4")
    assert families["Oak"] == pytest.approx(oaks["win"].mean())


def test_the_games_asked_for_settle_what_was_open():
    asked = re.search(r"--games (\d+)", balance_page(balance(500)).steps[-1].command)
    assert "too few games" not in set(balance(int(asked[1])).verdicts("cards")["verdict"])


def test_skill_is_the_exact_chance_of_the_better_bot():
    players, _ = exact_tables(("greedy", "random"), die=2)
    first = players[players["seat"] == 0]
    (row,) = balance(die=2).character.frame.itertuples()
    assert (row.bot, row.opponent) == ("greedy", "random")
    assert_near(row, mean(first, first["win"]))


def test_a_lead_that_is_never_lost():
    study = balance(opening_die=1000, actions=1, **NO_CARDS)
    drama = study.character.drama.set_index("metric")["estimate"]
    assert drama["comeback"] < 0.001 and drama["lead_changes"] < 0.002
    assert said(study, "Is it tense").endswith(
        "after round 1 or any later one is safe: it wins at least 90% of the games that go on."
    )


def test_a_lead_that_means_nothing():
    study = balance(closing_die=1000, length=6, knockout=4, actions=1)
    for row in study.character.leaders.query("n > 0").itertuples():
        assert_near(row, 0.5)
    assert math.isnan(study.character.drama.set_index("metric")["estimate"]["decided_round"])
    assert "is safe" not in said(study, "Is it tense")


@pytest.mark.parametrize("scoring", [race.AT_THE_END, race.TOGETHER])
def test_no_tension_is_stated_where_nobody_leads(scoring):
    study = balance(2000, "random", scoring=scoring, actions=1)
    assert study.character.drama["estimate"].isna().all()
    assert said(study, "Is it tense").startswith("Is it tense, with 2 players? We cannot tell")


def test_partners_lead_together():
    """Two teams that roll a two-sided die each are two players who roll two."""
    study = balance(players=4, scoring=race.IN_TEAMS, die=2, length=2, **NO_CARDS)
    gaps = np.array([-2, -1, 0, 1, 2])
    odds = np.array([1, 4, 6, 4, 1]) / 16
    ahead = [(gap, odd) for gap, odd in zip(gaps, odds, strict=True) if gap > 0]
    lost = sum(odd * odds[gaps < -gap].sum() for gap, odd in ahead) / odds[gaps > 0].sum()
    drawn = sum(odd * odds[gaps == -gap].sum() for gap, odd in ahead) / odds[gaps > 0].sum()
    rows = by_name(study.character.drama, "drama")
    assert_near(rows["drama", "lead_changes", None], lost)
    assert_near(rows["drama", "comeback", None], lost)
    assert_near(rows["drama", "late_leader_wins", None], 1 - lost - drawn / 2)


def test_every_difference_of_a_comparison(tmp_path):
    change = {"head_start": 1, "cards.1.points": 3}
    frame = cs.compare("race", change, GAMES, "greedy", out=tmp_path, record="standings")
    runs = [cs.open_run(tmp_path / "2-players" / side) for side in ("base", "changed")]
    old, new = (figures(*stored_tables(run)) for run in runs)
    before = figures(*exact_tables())
    after = figures(*exact_tables(head_start=1, points=POINTS | {1: 3}))
    rows = by_name(frame[frame["topic"] != "end_reasons"])
    assert len(rows) == 17
    for name, row in rows.items():
        assert (row.base, row.changed) == pytest.approx((old[name], new[name])), name
        assert row.estimate == pytest.approx(new[name] - old[name]), name
        assert_near(row, after[name] - before[name], name)
    wins = [run.table("players").query("seat == 0")["win"].to_numpy() for run in runs]
    saving = (wins[0].var() + wins[1].var()) / (wins[1] - wins[0]).var()
    assert rows["seats", "win", 0].saving == pytest.approx(saving)
    assert [rows["seats", "win", seat].verdict for seat in (0, 1)] == ["higher", "lower"]
    assert rows["overall", "rounds", None].verdict == "level"


def test_every_point_of_a_sweep(tmp_path):
    study = grid_study("race", {"length": [2, 3]}, GAMES, "greedy", out=tmp_path)
    for length, run in zip((2, 3), study.runs.values(), strict=True):
        truth, plain = figures(*exact_tables(length=length)), figures(*stored_tables(run))
        for name, row in by_name(study.frame[study.frame["length"] == length]).items():
            assert row.estimate == pytest.approx(plain.get(name, 0)), name
            assert_near(row, truth.get(name, 0), name)
    assert sweep_page(study).headline == (
        "Each 1 more of length adds about 1 rounds; seats stay fair throughout."
    )


def test_leaving_out_a_planted_card(tmp_path):
    frame = cs.leave_out("race", GAMES, "greedy", ids=[1], out=tmp_path)
    runs = (cs.open_run(tmp_path / "2-players" / name) for name in ("base", "without-1"))
    old, new = (figures(*stored_tables(run)) for run in runs)
    before = figures(*exact_tables())
    after = figures(*exact_tables(points={card: POINTS[card] for card in (2, 3, 4, 5)}))
    for name, row in by_name(frame).items():
        assert row.estimate == pytest.approx(new[name] - old[name]), name
        assert_near(row, after[name] - before[name], name)


def test_the_effect_of_each_forced_card(tmp_path):
    frame = cs.objectives("race", GAMES, "greedy", out=tmp_path)
    truth, exact = {}, figures(*exact_tables())
    plain = {}
    for card in POINTS:
        players = cs.open_run(tmp_path / "2-players" / "greedy" / str(card)).table("players")
        plain[card] = players.query("card == @card")["win"].mean()
        truth[card] = exact["cards", "win_dealt", card]
    effects = frame.query("metric == 'effect'")
    for row in effects.itertuples():
        assert row.estimate == pytest.approx(plain[row.card] - np.mean(list(plain.values())))
        assert_near(row, truth[row.card] - 0.5)
    for row in frame.query("metric == 'keep_gain'").itertuples():
        assert row.estimate == pytest.approx(plain[row.card] - plain[row.other])
        assert_near(row, truth[row.card] - truth[row.other])
    for row in frame.query("metric == 'points_forced'").itertuples():
        assert row.estimate == POINTS[row.card]
    assert list(effects["tier"]) == list("SBBBD")


def test_a_tournament(tmp_path):
    frame = cs.tournament("race", GAMES, "greedy,random", rules={"die": 2}, out=tmp_path)
    rows = {row.metric: row for row in frame.query("bot == 'greedy'").itertuples()}
    exact = figures(exact_tables(("greedy", "random"), die=2)[0])
    runs = [cs.open_run(tmp_path / "2-players" / name) for name in ("1-2", "2-1")]
    own = [run.table("players").query("bot == 'greedy'") for run in runs]
    for metric, column in (("ahead", "win"), ("win", "win"), ("score", "score")):
        assert rows[metric].estimate == pytest.approx(np.mean([each[column] for each in own]))
        assert_near(rows[metric], exact["seats", column, 0])
    chance = exact["seats", "win", 0]
    assert_near(rows["rating"], 400 * math.log10(chance / (1 - chance)) / 2)
