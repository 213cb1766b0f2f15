"""Cards that players choose: their worth, their prices, and the bot that follows each edit."""

import json
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import codex_sim as cs
from codex_sim.analysis.losses import loss_of
from codex_sim.engine import weights
from codex_sim.engine.random import STREAM, derive, restart
from codex_sim.engine.records import blank
from codex_sim.learning.keeping import master_of
from codex_sim.learning.lab import Lab, Terms
from codex_sim.learning.terms import ANYTHING
from codex_sim.reports.balance import balance_page
from tests.known import stalls
from tests.support import SAMPLES, command_here

BROKEN = stalls.FAIR | {"Gem": (2, 6), "Ore": (2, 6), "Urn": (6, 1)}


@pytest.fixture(scope="module", autouse=True)
def a_little_longer():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("codex_sim.learning.settling.FIRST_SECONDS", 1.5)
        yield


@pytest.fixture(scope="module")
def broken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stalls")
    path = stalls.write(folder, {name: card for name, card in BROKEN.items() if name != "Yacht"})
    return SimpleNamespace(path=path, study=cs.balance(path, 2000, out=folder / "first"))


def test_planted_cards_are_found_and_copies_get_one_answer(broken):
    cards = broken.study.verdicts("cards").set_index("name")
    assert cards.query("verdict != 'fair'")["verdict"].to_dict() == {
        "Gem": "too strong",
        "Ore": "too strong",
        "Urn": "too weak",
    }
    exact = stalls.worth({n: card for n, card in BROKEN.items() if n != "Yacht"}, "Gem", "Ore")
    assert cards.loc[["Gem", "Ore"], "estimate"].tolist() == pytest.approx([exact] * 2, abs=0.04)
    assert cards.loc["Gem", "copies"] == pytest.approx(stalls.ROUNDS * 5 / 6, abs=0.3)
    assert broken.study.choices.strategies["without"][1] == ["Gem or Ore"]


def test_its_report_needs_no_games(broken, open_page, serious_faults, monkeypatch):
    monkeypatch.setattr(Lab, "play", None)
    page = open_page(cs.report(broken.study.folder), width=400)
    assert "Gem and Ore are too strong, and Urn is too weak" in page.inner_text(".headline")
    assert "add a column called needed" in page.inner_text("#choices")
    assert "price" in page.inner_text(".next") and serious_faults(page) == []


def plain_games(lab, terms, keys, seat):
    """`Lab.play` for one seat, by stepping a game from Python."""
    game, bot, stream = lab.game, lab._bots[:1].copy()[0], blank(STREAM)
    policy, names = bot["mind"]["policy"], {c.number: c.rows for c in lab.families}
    for key in keys:
        state, played, taken = game.new(2), 0, np.zeros(len(names) + 1, int)
        state.record["engine_dice"]["rolled"] = 0
        game.kernels.start(state.setup, state.record, derive(int(key), 0))
        while not state.is_over:
            played, is_own = played + 1, state.player == seat
            bars = sorted(terms.own_bars if is_own else terms.other_bars)
            policy["taking"]["bars"] = bars + [0] * (len(policy["taking"]["bars"]) - len(bars))
            restart(stream, derive(int(key), played))
            action = game.kernels.master(True).call(state.setup, state.record, bot, stream)
            texts = list(map(str, state.legal_actions()))
            of = [
                next((n for n, rows in names.items() if any(r.name in text for r in rows)), 0)
                for text in texts
            ]
            is_due = is_own and terms.wish and played <= terms.until and not taken[terms.wish]
            is_due = is_due and terms.instead in (ANYTHING, of[action])
            if is_due and terms.wish in of and terms.wish not in bars and of[action] != terms.wish:
                action = max(
                    (a for a in range(len(of)) if of[a] == terms.wish),
                    key=lambda a: (policy["ratings"][list(policy["actions"]).index(a)], a),
                )
            assert of[action] not in bars
            taken[of[action]] += is_own
            state.apply(action)
        yield state.wins[seat], taken[1:].tolist()


BARS = st.frozensets(st.integers(1, 7), max_size=3)


@settings(max_examples=15)
@given(BARS, BARS, st.integers(0, 7), st.integers(ANYTHING, 7))
def test_games_on_terms_are_those_of_a_plain_loop(broken, own_bars, other_bars, wish, instead):
    game, terms = broken.study.game, Terms(own_bars, other_bars, wish, 8, instead)
    lab = Lab(game, 2, [broken.study.run.plan.bots[0].settings["network"]], 0, workers=1)
    found = lab.play(terms, 3)
    for seat in (0, 1):
        wins, taken = found.outcomes["win"][0, seat], found.tallies["taken"][0, seat, :, 1:]
        expected = list(plain_games(lab, terms, lab.keys(3, 0)[0], seat))
        assert list(zip(wins.tolist(), taken.tolist(), strict=True)) == expected


def test_the_proof_catches_a_bot_that_was_crippled(broken, tmp_path):
    """It still beats `random` and `greedy`'s ties, but has been made to ignore what it learnt."""
    stored = dict(master_of(broken.study.game).file)
    arrays = weights.unpacked(stored["network"])
    stored["network"] = weights.packed(
        arrays | {"outputs": arrays["outputs"] // 8, "reach": [9000]}
    )
    (tmp_path / "crippled.json").write_text(json.dumps(stored))
    study = cs.balance(broken.path, 400, f"master:weights={tmp_path / 'crippled.json'}")
    assert set(study.verdicts("seats")["verdict"]) == {"not judged"} and study.choices is None


def test_prices_go_into_a_copy_of_the_sheet_and_balance_says_what_changed(broken):
    folder, sheet = broken.path.parent, broken.path.with_suffix(".csv")
    said = command_here("price", "stalls.py", "--column", "Cost", "--json", cwd=folder)
    found = json.loads(said.stdout)
    fair = {row["name"]: row for row in found["estimates"] if row["metric"] == "worth"}
    # At 6 it adds one point to one roll in six, and at 5 also one to another.
    assert fair["Gem"]["fair"] == fair["Ore"]["fair"] in (5, 6) and fair["Gem"]["is_confirmed"]
    assert fair["Urn"]["fair"] < 3 and fair["Pin"]["fair"] == 1
    old, new = (file.read_text().splitlines() for file in (sheet, folder / found["cards"]))
    assert new[:3] == old[:3] and f"Gem,16,{fair['Gem']['fair']},6" in new
    assert "Gem or Ore is too strong: cost 2 →" in cs.report(folder / found["folder"]).read_text()

    sheet.write_text("\n".join(new))
    study = cs.balance(broken.path, 2000)
    assert study.run.plan.bots[0].file["seconds"] > broken.study.run.plan.bots[0].file["seconds"]
    assert {"Gem is too strong", "Urn is too weak"} <= set(study.since.gone)
    assert balance_page(study).findings[0].text.startswith("Cost of")


def test_a_planted_pair_is_found_and_a_card_that_nobody_can_pay_for(tmp_path):
    bonus = 'p.score += 14 * bool(p.bag.count("Key") and p.bag.count("Lock"))'
    cards = stalls.FAIR | {"Key": (2, 0), "Lock": (3, 0), "Moon": (7, 30)}
    path = stalls.write(tmp_path, cards, f"for p in self.players: {bonus}")
    path.write_text(path.read_text().replace("roll(6)", "roll(6) + 6 * (self.roll(800) == 1)"))
    study = cs.balance(path, 400)
    moon = study.choices.cards.set_index("name").loc["Moon"]
    assert moon.verdict == "too weak" and moon.could_take == pytest.approx(0.01, abs=0.008)
    (pair,) = study.choices.pairs.itertuples()
    assert {pair.name, pair.other} == {"Key", "Lock"} and pair.apart < 0.05 < 0.2 < pair.low


@pytest.mark.parametrize(
    ("given", "told"),
    [({"column": "prize"}, "prize"), ({"column": "name"}, "name"), ({"bots": "greedy"}, "master")],
)
def test_what_cannot_be_priced_is_refused(tmp_path, given, told):
    with pytest.raises(cs.InputError, match=told):
        cs.price(stalls.write(tmp_path, stalls.FAIR), **given)


@pytest.mark.parametrize("between_bots", [0, 0.03])
def test_a_loss_holds_the_truth_with_or_without_chance_in_training(between_bots):
    generator, held = np.random.default_rng(0), []
    for _ in range(1000):
        exposed = generator.random((4, 2, 300)) < 0.5
        own = 0.1 + between_bots * generator.normal(size=(4, 1, 1))
        found = loss_of(exposed * (own + 0.3 * generator.normal(size=exposed.shape)), exposed)
        held.append(found.low < 0.1 < found.high)
    assert 0.93 <= np.mean(held) <= 0.97


def test_a_stored_study_of_prices_opens(tmp_path):
    folder = shutil.copytree(SAMPLES / "format-1" / "rulebook" / "prices", tmp_path / "prices")
    assert "Change the cost of Gem from 2 to" in cs.report(folder).read_text("utf-8")
