"""No verdict from a bot that cannot give one, in frames and in reports alike."""

import json

import numpy as np
import pytest

import codex_sim as cs
from codex_sim.engine import weights
from codex_sim.reports.balance import balance_page
from codex_sim.reports.objectives import objectives_page
from codex_sim.studies.objectives import objectives_study
from tests.known import race
from tests.support import ROOT

NO_CHANCE = {"die": 1, "card_weight": 0, "head_start": 1}
RIDDLE = {"cards.5.name": "Riddle"}


def priced(frame):
    return frame.query("metric == 'worth'")


def tuned(frame):
    assert not frame.attrs["change"] or set(frame["why"]) == {""}
    return frame.dropna(subset="verdict")


STUDIES = {
    "balance": lambda bots, **given: cs.balance("race", 400, bots, **given).verdicts("seats"),
    "compare": lambda bots, **given: cs.compare("race", {"length": 4}, 400, bots, **given),
    "sweep": lambda bots, **given: cs.sweep("race", {"length": [3, 4]}, 400, bots, **given),
    "price": lambda bots, **given: priced(cs.price("race", 400, bots, **given)),
    "tune": lambda bots, **given: tuned(
        cs.tune("race", "seats", {"head_start": [0, 2]}, 100, bots, **given)
    ),
    "leave_out": lambda bots, **given: cs.leave_out("race", 400, bots, ids=[5], **given),
}


def assert_not_judged(frame, reason):
    assert frame["why"].str.contains(reason).all()
    assert frame["why"].str.contains("--bots").all()
    assert set(frame["verdict"].dropna()) == {"not judged"}


@pytest.mark.parametrize("study", STUDIES)
@pytest.mark.parametrize(
    ("bots", "rules", "reason"),
    [
        ("random", {}, "Only random played"),
        ("greedy", NO_CHANCE, "one and the same game"),
        ("greedy", NO_CHANCE | {"opening_die": 3}, r"the same \d distinct games"),
        ("greedy", {"bonus": 0}, "greedy does no better than random"),
    ],
)
def test_poor_play_gives_no_verdict(study, bots, rules, reason):
    assert_not_judged(STUDIES[study](bots, rules=rules), reason)


@pytest.mark.parametrize("study", STUDIES)
def test_one_score_for_all_gives_no_verdict_by_wins(study):
    frame = STUDIES[study]("greedy", rules={"scoring": race.TOGETHER})
    assert frame["why"].str.contains("always share one score").all()
    assert set(frame["verdict"].dropna()) == {"not judged"}


@pytest.mark.parametrize("study", STUDIES)
def test_good_play_is_judged(study):
    frame = STUDIES[study]("greedy")
    assert set(frame["why"]) == {""} and "not judged" not in set(frame.get("verdict", []))


def test_a_game_without_choices_needs_no_bot():
    seats = cs.balance("race", 400, "random", rules=NO_CHANCE | {"actions": 1}).verdicts("seats")
    assert list(seats["verdict"]) == ["strong", "weak"]


def test_the_report_says_why_and_what_to_run():
    page = balance_page(cs.balance("race", 400, "greedy", rules=NO_CHANCE))
    assert page.headline.startswith("Not judged. These bots played one and the same game")
    assert page.findings == [] and ">strong<" not in page.html()
    (step,) = page.steps
    assert "balance race --players 2 --bots search --set die=1" in step.command


def test_two_bots_that_repeat_one_game_are_not_ranked():
    frame = cs.tournament("race", 400, ["greedy", AlwaysWalks], rules=NO_CHANCE)
    assert_not_judged(frame.query("metric == 'ahead'"), "one and the same game")


class AlwaysWalks:
    def choose(self, view, actions, rng):
        return actions[0]


def test_only_the_ignored_card_loses_its_verdict():
    study = cs.balance("race", 4000, "greedy", rules=RIDDLE)
    cards, families = study.verdicts("cards"), study.verdicts("card_families")
    assert list(cards["verdict"] == "not judged") == [False] * 4 + [True]
    assert list(families.query("verdict == 'not judged'")["family"]) == ["low"]
    assert_not_judged(cards.tail(1), "greedy does not plan for what Riddle does")
    page = balance_page(study)
    assert [f.subject for f in page.findings if "Riddle" in f.subject] == []
    assert "1 of 5 cards is not judged" in [finding.subject for finding in page.findings]


def test_an_ignored_card_in_the_other_studies():
    study = objectives_study("race", 2000, "greedy", rules=RIDDLE)
    effects = study.frame.query("metric == 'effect'")
    assert list(effects["tier"].isna()) == [False] * 4 + [True]
    assert_not_judged(study.frame.query("metric == 'keep_gain' and other == 5"), "Riddle")
    assert "Riddle" not in objectives_page(study).headline
    assert_not_judged(STUDIES["leave_out"]("greedy", rules=RIDDLE), "Riddle")
    changed = cs.compare("race", {"cards.5.points": 0}, 400, "greedy", rules=RIDDLE)
    assert_not_judged(changed, "Riddle")
    other = STUDIES["compare"]("greedy", rules=RIDDLE)
    assert list(other.query("verdict == 'not judged'")["card"]) == [5]


def test_steady_judges_no_new_mechanic():
    expansion = ROOT / "examples" / "expansion" / "objectives.csv"
    rows = cs.balance("codex", 500, "steady", add_cards=expansion).verdicts("objectives")
    assert list(rows.query("verdict == 'not judged'")["objective"]) == [221, 222, 223]
    assert rows["why"].iloc[-1].endswith("--bots master.")


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    path = tmp_path_factory.mktemp("weights") / "master.json"
    cs.train("race", path, minutes=0.02, players=2, workers=1)
    return path


def test_a_trained_master_must_prove_itself(trained, tmp_path):
    bot = f"master:weights={trained}"
    assert set(STUDIES["balance"](bot)["why"]) == {""}

    stored = json.loads(trained.read_text())
    arrays = weights.unpacked(stored["network"])
    stored["network"] = weights.packed(arrays | {"outputs": np.negative(arrays["outputs"])})
    (tmp_path / "perverse.json").write_text(json.dumps(stored))
    for kind in ("master:weights=", "search:rollouts=2,weights="):
        frame = STUDIES["balance"](f"{kind}{tmp_path / 'perverse.json'}")
        assert_not_judged(frame, "no better than random")


def test_weights_refuse_rows_that_have_moved(trained, tmp_path):
    bot, header = f"master:weights={trained}", "name,points,suit\n"
    rows = ["Ace,2,high\n", "Oak,0,tree\n", "Elm,0,tree\n", "Fir,0,tree\n", "Dud,-2,low\n"]

    def play(lines):
        (tmp_path / "cards.csv").write_text(
            f"id,{header}" + "".join(f"{n},{line}" for n, line in enumerate(lines, 1))
        )
        return cs.simulate("race", 2, bot, cards=tmp_path / "cards.csv")

    assert play(["Ace,3,high\n", *rows[1:], "New,1,high\n"]).games == 2
    assert play(["Renamed,2,high\n", *rows[1:]]).games == 2
    for moved in (sorted(rows), ["New,1,high\n", *rows], rows[1:]):
        with pytest.raises(cs.InputError, match=r"rows .* have moved"):
            play(moved)
