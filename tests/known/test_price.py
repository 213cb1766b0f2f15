"""Every figure and verdict of `price`, against planted cards whose worth is known exactly."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import codex_sim as cs
from codex_sim.reports.price import price_page
from codex_sim.studies.price import Item, pricing
from tests.known import lots
from tests.known.commands import flat, printed_commands, run
from tests.support import needs_unix

GAMES = 120_000
BOT = "sharp"  # whose worths are known exactly
PLANTED = {
    "Even": {"points": 3},
    "Rich": {"points": 6},
    "Poor": {"points": 0},
    "Gifted": {"points": 0, "bonus": 6},  # fair only below zero
    "Taxed": {"points": 1, "weight": -1, "bonus": 8},  # its points are a cost
    "Free": {"points": lots.LEAST_POINTS, "weight": -1, "bonus": -3},  # a cost, at its bound
    "Deaf": {"points": 3, "weight": 0},  # its points do nothing
    "Cursed": {"points": 3, "bonus": -12},  # too weak even with the most points
    "Coarse": {"points": 1, "weight": 6},  # 0 is too little, and 1 too much
}
FAIR_POINTS = {"Rich": 3, "Poor": 3, "Gifted": -3, "Taxed": 5, "Free": -6}


def worth_of(frame):
    return frame.query("metric == 'worth'").set_index("name")


def texts_of(study):
    page = price_page(study)
    return page, {re.match(r"\w+", finding.subject)[0]: finding for finding in page.findings}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    game = lots.with_new(*({"name": name, **fields} for name, fields in PLANTED.items()))
    return pricing(game, GAMES, BOT, out=tmp_path_factory.mktemp("price"), workers=1)


def test_each_worth_is_the_exact_one(study):
    found = study.frame.query("metric in ('worth', 'printed_worth')").set_index("lot")
    exact = lots.exact_worths(study.game)[found.index].set_axis(found.index)
    assert len(found) == 20 + len(PLANTED)
    assert exact.between(found["sure_low"], found["sure_high"]).all()
    assert exact.between(found["low"], found["high"]).mean() > 0.85
    worth = worth_of(study.frame)["estimate"]
    assert worth["Rich"] - worth["Even"] == pytest.approx(3, abs=0.5)


def test_a_point_wins_what_it_exactly_does(study):
    exact = lots.exact_share_with_head_start(study.game, 1) - 0.5
    assert study.a_point == pytest.approx(exact, abs=0.002)
    assert (
        dict(texts_of(study)[0].facts)["A head start of one point"]
        == f"wins {study.a_point:.1%} more games"
    )


def worths_in_pandas(folder, scale_folder):
    """Each lot's lead over the printed ones, with a variance by games, turned into points."""
    scores = pd.read_parquet(scale_folder / "players").pivot(
        index="game", columns="seat", values="score"
    )
    leads = pd.concat([scores[0] - scores[1], scores[1] - scores[0]])
    points = np.arange(-25, 26)
    span = round(2 * leads.abs().mean())
    gains = [lots.softened(leads + each, span).mean() - 0.5 for each in points]
    rows = {}
    players = pd.read_parquet(folder / "players")
    rivals = players.groupby("game")["score"].transform("sum") - players["score"]
    players["win"] = lots.softened(players["score"] - rivals, span)

    def mean_and_pulls(some):
        mean = some["win"].mean()
        return mean, (some["win"] - mean).groupby(some["game"]).sum() / len(some)

    usual, usual_pulls = mean_and_pulls(players[players["lot"] <= 100])
    for lot, dealt in players.groupby("lot"):
        (rate, pulls), games = mean_and_pulls(dealt), len(dealt)
        variance = (pulls.sub(usual_pulls, fill_value=0) ** 2).sum() * games / (games - 1)
        reach = stats.t.ppf(0.975, games - 1) * np.sqrt(variance)
        rows[lot] = [*np.interp(rate - usual + np.array([0, -reach, reach]), gains, points), games]
    columns = ["estimate", "low", "high", "n"]
    a_point = (np.sign(leads + 1).mean() - np.sign(leads - 1).mean()) / 4
    return pd.DataFrame.from_dict(rows, "index", columns=columns), a_point


def test_plain_pandas_gives_the_same_figures(study):
    base, (fresh,) = study.folder / "2-players/base", study.folder.glob("2-players/fresh-*")
    for folder, metrics in ((base, ["worth", "printed_worth"]), (fresh, ["worth_after"])):
        expected, a_point = worths_in_pandas(folder, base)
        found = study.frame[study.frame["metric"].isin(metrics)].set_index("lot")
        assert len(found) >= len(FAIR_POINTS)
        assert found[expected.columns].to_numpy(float) == pytest.approx(
            expected.loc[found.index].to_numpy(), abs=1e-3
        )
    assert study.a_point == pytest.approx(a_point, abs=1e-6)
    assert cs.open_run(fresh).seed != cs.open_run(base).seed


def test_it_finds_the_fair_points_in_either_direction_and_below_zero(study):
    worth = worth_of(study.frame)
    assert worth["fair_points"].dropna().to_dict() == FAIR_POINTS
    assert worth["verdict"].to_dict() == {
        "Even": "fair",
        **dict.fromkeys(["Rich", "Gifted", "Taxed", "Free", "Coarse"], "too strong"),
        **dict.fromkeys(["Poor", "Deaf", "Cursed"], "too weak"),
    }
    written = cs.load("lots", add_cards=study.written).cards["lots"]
    assert FAIR_POINTS.items() <= {lot.name: lot.points for lot in written}.items()


def test_points_cannot_fix_only_what_no_allowed_value_does(study):
    worth = worth_of(study.frame).query("fix == 'points cannot fix this'")
    assert worth["reason"].to_dict() == {
        "Deaf": "other points were not seen to make a difference",
        "Cursed": f"it stays too weak at {lots.MOST_POINTS}, the table's limit",
        "Coarse": "the next points that the table allows take it past what is fair",
    }
    assert worth["change"].isna().all()


def test_each_card_has_one_verdict_and_one_instruction(study):
    page, texts = texts_of(study)
    for name, row in worth_of(study.frame).drop("Even").iterrows():
        said = f"{texts[name].subject}. {texts[name].text}"
        assert re.findall("too strong|too weak", said)[0] == row.verdict
        deed = {"change it": ": give it", "redesign it": "Redesign it"}[row.instruction]
        assert re.findall(": give it|Keep it|Redesign it|Play more games", said) == [deed]
        worth = re.search(r"([+−][\d.]+) \(±", said)[1].replace("−", "-")
        assert float(worth) == pytest.approx(row.estimate, abs=0.051)
    assert texts["Gifted"].subject == "Gifted: give it -3 points in place of 0"
    assert page.headline == "Of 9 new cards, change 5, redesign 3 and keep 1."


@pytest.mark.parametrize("games", [300, 2000, 6000, 20_000])
def test_noise_gives_no_false_verdict_and_never_widens_what_is_fair(games):
    """The printed lots are worth 0, and one 2. So 3 more points are too many, and 1 is fair."""
    new = [{"name": f"Plus {more}", "points": 3 + more} for more in (1, 3, 4)]
    game = lots.with_new(*new, printed={"lots.1.points": 5})
    exact = lots.exact_worths(game)
    for seed in range(4):
        frame = cs.price(game, games, BOT, seed=seed, workers=1)
        worth = worth_of(frame)
        assert worth["fair_high"].max() <= exact[1]
        assert worth.loc["Plus 1", "verdict"] in ("fair", "too few games")
        assert set(worth["verdict"][["Plus 3", "Plus 4"]]) <= {"too strong", "too few games"}
        assert set(worth["fair_points"].dropna()) <= {3, 4, 5}
        undecided = worth.query("verdict == 'too few games'")
        assert set(undecided["instruction"]) <= {"play more games"}
        assert undecided[["fix", "change", "fair_points"]].isna().all(axis=None)
    if games == 20_000:
        assert worth.loc["Plus 4", "verdict"] == "too strong"


def test_a_new_card_is_fair_within_the_range_of_the_printed_ones():
    game = lots.with_new({"name": "Plus 1", "points": 4}, printed={"lots.1.points": 6})
    found = worth_of(cs.price(game, 40_000, BOT, workers=1)).iloc[0]
    assert (found.verdict, found.instruction) == ("fair", "keep it")
    assert 2 < found.fair_high < lots.exact_worths(game)[1]


def test_a_set_of_equal_cards_is_fair_and_left_alone(tmp_path):
    study = pricing("lots", GAMES, BOT, out=tmp_path, workers=1)
    assert texts_of(study)[0].headline == "Change nothing: of 20 cards, none is unfair."
    assert study.written is None


def test_one_broken_card_is_changed_and_those_that_it_outshines_are_kept(tmp_path):
    game = cs.load("lots", {"lots.1.points": 9, "lots.1.bonus": 7, "lots.2.points": 9})
    study = pricing(game, 200_000, BOT, out=tmp_path)
    worth = study.frame.query("metric == 'worth'").set_index("lot")
    assert set(worth["instruction"].drop([1, 2])) == {"keep it"}
    assert "too weak" in set(worth["verdict"])
    assert worth["fair_points"].dropna().to_dict() == {1: -4, 2: 3}
    written = cs.load("lots", cards=study.written)
    assert list(study.runs.values())[-1].game.cards.tables == written.cards.tables


@pytest.mark.parametrize(("estimate", "is_kept"), [(-0.45, True), (-0.63, False)])
def test_a_borderline_card_counts_as_mended_only_on_the_fair_side(estimate, is_kept):
    found = {"verdict": "borderline", "estimate": estimate, "fair_low": -0.5, "fair_high": 0.5}
    item = Item(None, None, [1], pd.Series({"verdict": "too weak"}), unchanged=pd.Series(found))
    assert (item.instruction == "keep it") == is_kept


def test_copies_are_measured_and_changed_as_one_card(tmp_path):
    game = lots.with_new(*[{"name": "Moss", "points": 6}] * 3, {"name": "Fern", "points": 6})
    study = pricing(game, 40_000, BOT, out=tmp_path, workers=1)
    worth = worth_of(study.frame)
    assert worth["ids"].to_dict() == {"Moss": [101, 102, 103], "Fern": [104]}
    players = pd.read_parquet(tmp_path / "2-players/base/players")
    assert worth.loc["Moss", "n"] == players.query("101 <= lot <= 103")["game"].nunique()
    assert worth.loc["Moss", "low"] < lots.exact_worths(game)[101] < worth.loc["Moss", "high"]
    written = cs.load("lots", add_cards=study.written).cards["lots"]
    assert [lot.points for lot in written[20:]] == [3] * 4
    assert (
        texts_of(study)[0].findings[0].subject == "Moss (3 copies): give it 3 points in place of 6"
    )


def test_properties_are_worth_what_they_add_and_only_a_planted_card_is_off_the_line():
    printed = {f"lots.{n}.points": 2 + n % 3 for n in range(1, 21)}
    printed |= {f"lots.{n}.bonus": n % 2 for n in range(1, 21)}
    game = lots.with_new(
        {"name": "Sum", "points": 2, "bonus": 1},
        {"name": "Sly", "points": 3, "trick": 2},
        printed=printed,
    )
    study = pricing(game, GAMES, BOT, workers=1)
    slopes = study.frame.query("metric == 'property_worth'").set_index("property")["estimate"]
    assert slopes.to_dict() == pytest.approx({"a point": 1, "a bonus": 1}, abs=0.15)

    worths = study.frame.query("metric == 'printed_worth'").set_index("lot")["estimate"]
    rows = [game.cards.by_id("lots")[lot] for lot in worths.index]
    design = np.array([[row.points, row.bonus, 1] for row in rows])
    fitted = np.linalg.lstsq(design, worths.to_numpy())[0]
    assert slopes.to_numpy() == pytest.approx(fitted[:2])
    off = study.frame.query("metric == 'off_the_line'").set_index("name")["estimate"]
    assert off["Sly"] == pytest.approx(
        worth_of(study.frame)["estimate"]["Sly"] - fitted @ [3, 0, 1]
    )
    assert off[["Sum", "Sly"]].tolist() == pytest.approx([0, 2], abs=0.3)
    html = price_page(study).html()
    assert re.search(rf"a point .*?<b>\{slopes['a point']:+.2f}</b>", html, re.DOTALL)
    assert "1 of 22 are surely worth 0.25 points more or less" in html


def test_a_scale_on_which_a_point_wins_next_to_nothing_is_refused(tmp_path):
    with pytest.raises(cs.InputError, match=r"one point wins only 0\.\d\d% more games"):
        cs.price("lots", 1e6, BOT, rules={"sides": 1000}, out=tmp_path, workers=1)
    assert not list(tmp_path.rglob("*.parquet"))


def test_a_card_that_the_bot_ignores_is_not_judged():
    game = lots.with_new({"name": "Riddle", "points": 0, "trick": 3})
    study = pricing(game, 60_000, "naive", workers=1)
    found = worth_of(study.frame).iloc[0]
    assert found.estimate < -2
    assert (found.verdict, found.instruction) == ("not judged", "test it another way")
    assert found[["fix", "change", "fair_points"]].isna().all()
    assert re.search("naive does not plan for.*--bots sharp", found.why)
    page, texts = texts_of(study)
    assert (texts["Riddle"].subject, texts["Riddle"].text) == ("Riddle is not judged", found.why)
    assert page.headline == "Of 1 new card, 1 is not judged."
    by_sharp = worth_of(cs.price(game, GAMES, "sharp", workers=1)).iloc[0]
    assert (by_sharp.verdict, by_sharp.why) == ("fair", "")


@needs_unix
@pytest.mark.parametrize("out", [[], ["--out", "my prices"]])
@pytest.mark.parametrize("size", [["--games", 6000], ["--games=6000"], ["--precision", "4%"]])
def test_every_printed_command_works(out, size, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "new.csv").write_text(
        "id,name,points,weight,bonus,trick\n101,Even,3,1,0,0\n102,Rich,9,1,0,0\n103,Riddle,0,1,0,3\n"
    )
    words = "price", "lots", "--bots", "naive", "--add-cards", "new.csv", "--workers", 1
    first = run(capsys, *words, *size, *out)
    stored = {path: path.read_bytes() for path in tmp_path.rglob("*.parquet")}
    check, other_bot, more_games = printed_commands(first)
    assert "is not judged" not in flat(run(capsys, *other_bot))
    games = more_games[-1]
    assert f"{int(games):,} deals" in flat(run(capsys, *more_games))
    assert "Report:" in run(capsys, *check, "--games", 100, "--bots", "sharp")
    assert all(path.read_bytes() == data for path, data in stored.items())


def test_a_game_in_which_a_point_wins_next_to_nothing_is_refused():
    with pytest.raises(cs.InputError, match="cannot be priced in points"):
        cs.price(cs.load(lots.with_new(), {"sides": 5000}), 2000, BOT)
