"""Every figure and answer of `tune`, against a game whose win rates are known exactly."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import codex_sim as cs
from codex_sim.analysis.frames import rows_where
from codex_sim.batch.threads import Threads
from codex_sim.reports.tune import tune_page
from codex_sim.studies.tune import tuning
from tests.known import lots
from tests.known.commands import flat, printed_commands, run
from tests.support import needs_unix

GAMES = 10_000
FREE = {"lots.1.points": range(7)}
RICH = {"lots.1.points": 6}
# Fair at 1 point for `sharp`, and at 3 for `naive`, whose pick doubles the spread for `sharp`.
TRICKY = {"lots.1.points": 0, "lots.1.trick": 4}


def tuned(rules, bots, aim="lots", free=FREE, games=GAMES, **more):
    study = tuning("lots", aim, free, games, bots, rules=rules, workers=1, **more)
    page = tune_page(study)
    return study, page, {finding.subject: finding.text for finding in page.findings}


def misses_of(study, metric="miss"):
    return rows_where(study.frame, metric=metric).set_index("side")


def exact_spread(rules, bot):
    return lots.exact_win_rates(cs.load("lots", rules), bot).std(ddof=0)


@pytest.fixture(scope="module")
def agreed(tmp_path_factory):
    return tuned(RICH, "naive", out=tmp_path_factory.mktemp("agreed"))


@pytest.fixture(scope="module")
def refuted(tmp_path_factory):
    return tuned(TRICKY, "naive", out=tmp_path_factory.mktemp("refuted"))


def test_a_change_that_both_bots_confirm_is_the_exact_one(agreed):
    study, page, texts = agreed
    assert study.frame.attrs["change"] == {"lots.1.points": 3}
    miss = misses_of(study)
    assert miss.loc["base", "low"] < exact_spread(RICH, "sharp") < miss.loc["base", "high"]
    assert miss.loc["tuned", "estimate"] < 0.01  # exactly 0, but noise has a spread too
    said = re.match(
        r".* cuts the spread from (\S+)% to (\S+)% on fresh deals, for sharp;",
        page.headline,
    )
    stated = [float(number) / 100 for number in said.groups()]
    assert stated == pytest.approx(miss["estimate"][["base", "tuned"]].tolist(), abs=0.0005)
    assert texts["The change to make"] == "Plain 1: give it 3 points in place of 6."
    assert (
        texts["No harm is shown"]
        == "None of the lots is shown to be further from fair than before."
    )
    assert page.steps[1].text == "Play it:"
    assert cs.load("lots", study.folder / "tuned.toml").cards == cs.load("lots").cards


def test_the_strongest_bot_that_played_decides(refuted):
    study, page, texts = refuted
    changed = TRICKY | {"lots.1.points": 3}
    assert study.pick == {"lots.1.points": 3}
    for metric, bot, sides in (("miss", "sharp", 2), ("search_miss", "naive", 1)):
        miss = misses_of(study, metric)
        assert set(miss["bot"]) == {bot}
        for side, rules in [("base", TRICKY), ("tuned", changed)][:sides]:
            assert miss.loc[side, "estimate"] == pytest.approx(exact_spread(rules, bot), abs=0.006)
    assert misses_of(study, "search_miss").loc["difference", "high"] < 0
    assert misses_of(study).loc["difference", "verdict"] == "higher"
    assert study.frame.attrs["change"] == {}
    assert not list(study.folder.glob("tuned*"))
    assert page.headline.startswith("Do not make the best trial's change: for sharp, it raises")
    assert page.headline.endswith("the aim is not met: still unfair is Plain 1.")
    assert "The change to make" not in texts
    assert not any(word in step.command for step in page.steps for word in (" play ", " balance "))


def test_the_harm_is_that_of_the_strongest_bot(refuted):
    study, _, texts = refuted
    rows = rows_where(study.frame, metric="win_dealt").set_index(["side", "lot"])
    assert rows.query("harmed == True").index.tolist() == [("tuned", 1)]
    for side, rules in (("base", TRICKY), ("tuned", TRICKY | study.pick)):
        exact = lots.exact_win_rates(cs.load("lots", rules), "sharp")[1]
        assert rows.loc[(side, 1), "estimate"] == pytest.approx(exact, abs=0.025)
    old, new = (f"{rows.loc[(side, 1), 'estimate']:.1%}" for side in ("base", "tuned"))
    assert texts["It does some harm"] == f"Plain 1 goes from {old} to {new}."


def test_plain_pandas_gives_the_same_figures(refuted):
    study = refuted[0]

    def spread(players):
        rates = players.groupby("lot")["win"].mean()
        return np.sqrt(((rates - players["win"].mean()) ** 2).mean())

    def jackknifed(players):
        block = players["game"] // (4 * GAMES // 20)
        return pd.Series(
            [20 * spread(players) - 19 * spread(players[block != n]) for n in range(20)]
        )

    for metric, folder in (("search_miss", "2-players"), ("miss", "2-players/sharp")):
        players = {
            s: pd.read_parquet(study.folder / folder / s / "players") for s in ("base", "tuned")
        }
        values = {side: jackknifed(table) for side, table in players.items()}
        values["difference"] = values["tuned"] - values["base"]
        for side, each in values.items():
            ends = each.mean() + np.array([0, -1, 1]) * stats.t.ppf(0.975, 19) * each.sem()
            found = misses_of(study, metric).loc[side, ["estimate", "low", "high"]]
            assert found.tolist() == pytest.approx(ends if side == "difference" else ends.clip(0))
    for side, table in players.items():
        found = rows_where(study.frame, side=side)
        rates = rows_where(found, metric="win_dealt")["estimate"]
        assert rates.tolist() == pytest.approx(table.groupby("lot")["win"].mean().tolist())
        scores = table.groupby("game")["score"]
        assert rows_where(found, topic="overall")["estimate"].tolist() == pytest.approx(
            [
                1,
                table["score"].mean(),
                scores.max().mean(),
                (scores.max() - scores.min()).mean(),
                (scores.nunique() == 1).mean(),
            ]
        )


def test_each_trial_has_the_spread_of_its_change(refuted):
    study = refuted[0]
    assert len(study.trials) == len(FREE["lots.1.points"])
    noise = 0.5 / np.sqrt(GAMES / 10)  # of one lot's win rate
    for change, miss in study.trials:
        exact = exact_spread(TRICKY | change, "naive")
        assert miss == pytest.approx(np.hypot(exact, noise), abs=0.008)


def test_a_target_is_hit_exactly():
    """A score is the lot's 3 points and half of one more than the die's sides."""
    study, page, _ = tuned(None, "sharp", "score=13.5", {"sides": range(10, 31)}, 4000)
    assert study.frame.attrs["change"] == {"sides": 20}
    assert misses_of(study).loc["base", "estimate"] == pytest.approx(4, abs=0.1)
    assert page.headline.endswith("the aim is met.")
    assert list(study.runs) == ["2-players/base", "2-players/tuned"]


@pytest.mark.parametrize("seed", range(4))
def test_noise_is_no_reason_to_change_a_level_game(seed):
    study, page, _ = tuned(None, "sharp", games=500, seed=seed)
    assert study.frame.attrs["change"] == {}
    assert page.headline.startswith("No change")
    assert "not met" not in page.headline


def test_the_stronger_bot_plays_on_the_given_workers(monkeypatch):
    seen, start = [], Threads.__init__

    def noted(self, plan, workers):
        seen.append((plan.labels[0], workers))
        start(self, plan, workers)

    monkeypatch.setattr(Threads, "__init__", noted)
    study = tuning("lots", "lots", FREE, 2000, "naive", rules=RICH, workers=3)
    assert {("naive", 3), ("sharp", 3)} <= set(seen)
    assert {workers for _, workers in seen} == {3}
    seen.clear()
    tune_page(study)
    assert seen == []


def test_a_change_to_a_card_that_the_searcher_ignores_goes_to_the_stronger_bot():
    study, _, _ = tuned(RICH | {"lots.1.name": "Riddle"}, "naive")
    assert study.searcher.gain.verdict == "not judged"
    assert study.frame.attrs["change"] == {"lots.1.points": 3}
    assert set(study.frame.query("bot == 'sharp'")["why"]) == {""}


def test_no_change_is_made_to_a_card_that_the_deciding_bot_ignores():
    study, page, _ = tuned(RICH | {"lots.1.name": "Riddle"}, "naive,sharp")
    assert study.frame.attrs["change"] == {}
    withheld = study.frame.query("verdict == 'not judged'")
    assert withheld["metric"].tolist() == ["miss", "win_dealt", "win_dealt"]
    assert withheld["why"].str.contains("naive does not plan for").all()
    assert page.headline == f"The best trial is not judged. {withheld['why'].iloc[0]}"


@needs_unix
@pytest.mark.parametrize("out", [[], ["--out", "my tuning"]])
@pytest.mark.parametrize(
    ("rules", "size", "commands"),
    [
        (RICH, ["--games", 10], ["tune"]),
        (RICH, ["--precision", "6%"], ["balance", "play", "tune"]),
        (TRICKY, ["--games=3000"], ["tune"]),
    ],
)
def test_every_printed_command_works(out, rules, size, commands, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = ["tune", "lots", "--aim", "lots", "--free", "lots.1.points=0:6", "--bots", "naive"]
    words += [word for key, value in rules.items() for word in ("--set", f"{key}={value}")]
    printed = printed_commands(run(capsys, *words, "--workers", 1, *size, *out))
    stored = {path: path.read_bytes() for path in tmp_path.rglob("*.*") if path.is_file()}
    names = [next(w for w in command if w in ("tune", "balance", "play")) for command in printed]
    assert names == commands
    for name, command in zip(names, printed, strict=True):
        if name == "tune":
            games = int(command[command.index("--games") + 1])
            assert f"trials of {games:,} games" in flat(run(capsys, *command))
        elif name == "balance":
            assert "Report:" in run(capsys, *command, "--games", 100, "--bots", "sharp")
    assert all(path.read_bytes() == data for path, data in stored.items())


def test_an_earlier_answer_that_is_now_refuted_is_kept_and_named(tmp_path):
    tuned(TRICKY, "naive", games=3000, out=tmp_path)
    (tmp_path / "tuned.toml").write_text("# as a weaker bot once had it")
    _, _, texts = tuned(TRICKY, "naive", games=3000, out=tmp_path)
    assert texts["An earlier answer"].startswith(f"Do not use {tmp_path / 'tuned.toml'}:")
    assert (tmp_path / "tuned.toml").exists()


def test_another_search_is_still_refused_with_other_games(tmp_path):
    tuned(RICH, "sharp", games=50, out=tmp_path)
    with pytest.raises(cs.InputError, match="the free fields"):
        tuned(RICH, "sharp", free={"sides": [6, 12]}, games=200, out=tmp_path)
