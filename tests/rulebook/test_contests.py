"""Teams, games against the game, lowest wins and playing for points, each with a known answer."""

import re

import pytest

import codex_sim as cs
from codex_sim.reports.balance import balance_page
from codex_sim.reports.story import outcome
from tests.rulebook.writing import game, rulebook

DICE = "for player in self.players:\n    player.score = self.roll(6)\n"


def headline(loaded, players=None, bots="random"):
    return balance_page(cs.balance(loaded, 20_000, bots, players=players)).headline


def test_eight_players_share_a_win_exactly(tmp_path):
    run = cs.simulate(game(tmp_path, "self.players[7].score = -1", seats=8), 3, "random")
    rows = run.table("players").query("game == 2")
    assert rows["win"].tolist() == [1 / 7] * 7 + [0] and rows["rank"].tolist() == [1] * 7 + [8]


def test_a_team_wins_by_its_sums_and_then_its_tie_breaks(tmp_path):
    body = """
        for player, score in zip(self.players, [5, 3, 0, 2]):
            player.team, player.score = ["us", "them"][player.seat % 2], score
        self.players[3].tie_break = 1
        """
    end = game(tmp_path, body, seats=4).new()
    assert end.wins == [0, 1, 0, 1]
    assert outcome(end, ["A", "B", "C", "You"]) == "B and You win."


def test_teams_are_judged_and_not_their_seats(tmp_path):
    teams = f"{DICE}    player.team = player.seat % 2\n"
    assert headline(game(tmp_path, teams, seats=4)).startswith("Teams are level")
    cs.tournament(game(tmp_path, teams, seats=4), 10, "random,greedy", out=tmp_path / "t")
    assert len(list((tmp_path / "t").glob("**/run.json"))) == 2
    study = cs.balance(game(tmp_path, teams, seats=3), 5000, "random")
    assert study.verdicts("seats")["verdict"].tolist() == ["strong", "weak"]
    page = balance_page(study)
    assert "the teams are uneven" in page.headline
    assert page.findings[0].subject == "The team of the first seat is too strong"


def test_a_game_that_nobody_wins_makes_no_seat_weak(tmp_path):
    loaded = game(tmp_path, f"{DICE}if self.roll(2) == 1:\n    self.end('fire', winners=[])")
    found = cs.balance(loaded, 20_000, "random").verdicts("seats")
    assert found["estimate"].tolist() == pytest.approx([0.25] * 2, abs=0.015)
    assert set(found["verdict"]) == {"level"}


def test_one_team_is_asked_how_often_it_beats_the_game(tmp_path):
    body = """
        for player in self.players:
            player.team = 0
        for player in self.players:
            if self.roll(self.sides) == 1:
                self.end("caught", winners=[])
        """
    loaded = game(tmp_path, body, seats="range(1, 3)", more="sides = Rule(2, low=2, high=10)")
    said = headline(loaded, [1, 2])
    rates = re.fullmatch(
        r"A player alone beats the game (.*?)%.* 2 players beat the game (.*?)%.*", said
    )
    assert [float(rate) for rate in rates.groups()] == pytest.approx([50, 25], abs=1.5)
    swept = cs.sweep(loaded, {"sides": [2, 10]}, 4000, "random", players=2, out=tmp_path / "s")
    assert swept.query("metric == 'beaten'")["estimate"].tolist() == pytest.approx(
        [0.25, 0.81], abs=0.03
    )
    assert "beat the game” runs from" in cs.report(tmp_path / "s").read_text("utf-8")
    with pytest.raises(cs.InputError, match="not rivals"):
        cs.tournament(loaded, 10, "random,greedy")


def test_the_lowest_score_wins_and_bots_know_it(tmp_path):
    body = "for player in self.players:\n    player.score = player.choose('How many?', [3, 1, 2])"
    loaded = game(tmp_path, body, more="aim = 'lowest'")
    rows = cs.simulate(loaded, 50, "greedy,search:rollouts=30").table("players")
    assert set(rows["score"]) == {1}
    state = loaded.new()
    state.apply("2")
    state.apply("3")
    assert state.wins == [1, 0] and outcome(state, ["A", "B"]) == "A wins, 2 to 3."


def test_in_a_game_for_points_the_points_are_judged(tmp_path):
    """The first seat wins half of the games, and loses a point on average."""
    body = "self.players[0].score = [1, -3][self.roll(2) - 1]"
    study = cs.balance(game(tmp_path, body, more="aim = 'score'"), 20_000, "random")
    found = study.verdicts("seats")
    assert found["estimate"].tolist() == pytest.approx([-1, 0], abs=0.05)
    assert found["verdict"].tolist() == ["weak", "strong"]
    assert "It earns 0.00 points a game" in balance_page(study).findings[0].text


def test_master_learns_to_play_together_and_is_tested_for_it(tmp_path):
    body = """
        self.players[1].team = 0
        for player in self.players * 2:
            die = self.roll(4)
            if player.choose("Name the die", [1, 2, 3, 4]) != die:
                self.end("wrong", winners=[])
            player.score += 1
        """
    loaded = game(tmp_path, body)
    master = cs.train(loaded, tmp_path / "weights.json", minutes=0.04)
    assert cs.simulate(loaded, 500, master).table("players")["win"].mean() > 0.9
    assert "beat the game" in headline(loaded, bots=master)
    pointless = game(tmp_path, body.replace("player.score += 1", ""))
    assert "greedy does no better than random" in headline(pointless, bots="greedy")


def test_master_mixes_where_both_choose_at_once(tmp_path):
    """A guard catches the thief at the front, or one time in three at the back."""
    body = """
        guard, thief = self.choose_together("Which door?", lambda p: ["front", "back"])
        is_caught = guard == thief and (guard == "front" or self.roll(3) == 1)
        self.end("over", winners=[self.players[not is_caught]])
        """
    loaded = game(tmp_path, body)
    master = cs.train(loaded, tmp_path / "weights.json", minutes=0.08)
    moves = cs.simulate(loaded, 4000, master, record="moves").table("moves")
    fronts = (moves["choice_name"] == "front").groupby(moves["seat"]).mean()
    assert fronts.tolist() == pytest.approx([0.25, 0.25], abs=0.18)


def test_a_game_without_chance_is_judged_only_where_the_bot_plays_it_perfectly(tmp_path):
    body = """
        heap = self.heap
        for player in self.players * heap:
            heap -= player.choose("Take", range(1, min(2, heap) + 1))
            if not heap:
                self.end("last taken", winners=[player])
        """
    path = rulebook(tmp_path, body, more="heap = Rule(4, low=1, high=300)")
    path.write_text(path.read_text().replace('"owner"', '"everyone"'))
    perfect = cs.balance(path, 200, "search:rollouts=200")
    assert perfect.verdicts("seats")["verdict"].tolist() == ["strong", "weak"]
    assert "With perfect play the seats win 100%, 0%." in headline(cs.load(path), bots="greedy")
    assert headline(cs.load(path, {"heap": 300})).startswith("Not judged. Nothing in this game")


def test_a_large_game_without_chance_gets_varied_openings(tmp_path):
    """Whoever moves first has one more turn, and wins unless the first moves go badly."""
    body = """
        for player in (self.players * 13)[:-1]:
            taken = player.choose("Take", [1, 2, 3, 4, 5, 6])
            self.seen.append(taken)
            player.score += taken
        """
    path = rulebook(tmp_path, body)
    path.write_text(path.read_text().replace('"owner"', '"everyone"'))
    study = cs.balance(path, 2000, cs.train(path, tmp_path / "weights.json", minutes=0.05))
    assert study.run.plan.bots[0].settings["opening"] == 2  # 6 ** 4 is the first over 1,000
    seats = study.verdicts("seats")
    # The first seat is 6 ahead, less the difference of two dice and two others.
    assert seats["verdict"].tolist() == ["strong", "weak"]
    assert seats["estimate"][0] == pytest.approx(1 - (35 + 35 / 2) / 6**4, abs=0.02)


def test_no_move_is_judged_by_wins_where_points_are_at_stake(tmp_path):
    """A sure point wins more often than a good gamble does."""
    body = """
        player = self.players[0]
        dares = player.choose("Dare?", [False, True])
        player.score = [-1, 20][self.roll(2) - 1] if dares else 1
        """
    advice = cs.advise(game(tmp_path, body, more="aim = 'score'").new())
    assert set(advice["verdict"]) == {"not judged"} and "for points" in advice["why"][0]
