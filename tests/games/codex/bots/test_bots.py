"""The odds of the yardstick bots, and whole games against the C baseline's."""

import hashlib
import json
from collections import Counter

import numpy as np
import pytest
from scipy import stats

import codex_sim as cs
from tests.games.codex import sets, twin
from tests.games.codex.referee import Referee, phase_of
from tests.support import SAMPLES, shared

DRAWS_A_CHOICE = 20


def positions(game, cards):
    """Steps through a game whose boards spread out, so that they have many open positions."""
    referee = Referee(game.new(2, seed=4), cards)
    while legal := referee.legal():
        if referee.twin.rounds in (0, 3, 9, 18) and referee.twin.seat == 0:
            yield referee, legal
        referee.apply(*max(legal.items(), key=lambda pair: sum(map(abs, pair[1][3:]))))


@pytest.mark.parametrize("bot", ["random", "greedy"])
@pytest.mark.parametrize("scoring", ["printed", "per corner"])
def test_every_allowed_choice_has_the_same_odds(bot, scoring):
    rows = twin.printed_tables()["cards"]
    if scoring == "per corner":  # many ties, among positions in several blocks of lanes
        rows = [
            sets.card(id, twin.DECKS[id % 2], points=1, points_per="corner") for id in range(60)
        ]
    game, cards = sets.load({"secret_choices": 3, "end_score": 100}, cards=rows)
    choose, records = game.kernels.chooser(bot).call, sets.bot_records(game)
    statistic = freedom = most_open = 0
    for referee, legal in positions(game, cards):
        now, state = referee.twin, referee.state
        allowed = now.legal if bot == "random" else twin.greedy_choices(now)
        draws = range(DRAWS_A_CHOICE * len(allowed))
        counts = Counter(legal[choose(state.setup, state.record, *records)] for _ in draws)
        assert set(counts) == set(allowed)
        if len(allowed) > 1:
            test = stats.chisquare(list(counts.values()))
            assert test.pvalue > 1e-6, phase_of(now)
            statistic, freedom = statistic + test.statistic, freedom + len(allowed) - 1
        most_open = max(most_open, len({action[3:] for action in allowed}))
    assert most_open > 32
    assert 1e-4 < stats.chi2.sf(statistic, freedom) < 1 - 1e-4


def test_every_line_up_agrees_with_the_baseline():
    games = 20_000
    for line in shared("checks/codex_games.jsonl").read_text().splitlines():
        expected = json.loads(line)
        run = cs.simulate("codex", games, expected["bots"], seed=11, workers=1)
        players = run.table("players")
        measured = {"rounds": run.table("games")["rounds"].to_numpy()} | {
            column: players[column].to_numpy().reshape(games, -1)
            for column in ("win", "score", "objective_points")
        }
        for name, values in measured.items():
            error = values.std(axis=0) * np.sqrt(1 / games + 1 / expected["games"])
            assert (abs(values.mean(axis=0) - expected[name]) < 4 * error).all(), (name, line)


def test_steady_tosses_a_coin_for_its_side():
    sides = cs.simulate("codex", 5000, "steady", workers=1).table("players")["side"]
    assert stats.chisquare(sides.value_counts()).pvalue > 1e-4


def playthrough():
    """One game in words, and a hash of the actions of many more."""
    run = cs.simulate("codex", 300, ["steady", "greedy", "random"], seed=1, record="moves")
    states = run.replay(0)
    lines = [f"logic version {run.plan.logic_version}"]
    for state, code in zip(states, run.actions(0), strict=False):
        lines.append(f"{state.scores} seat {state.player}: {run.game.spec.describe(state, code)}")
    lines.append(f"{states[-1].scores} {states[-1].end_reason}")
    for table, column in ("moves", "action"), ("players", "score"), ("players", "rank"):
        numbers = str(run.table(table)[column].tolist())
        lines.append(f"each {column}: {hashlib.sha256(numbers.encode()).hexdigest()}")
    return "".join(f"{line}\n" for line in lines)


def test_the_golden_playthrough():
    """If this must change, raise the game's `logic_version` and store `playthrough()` again."""
    assert playthrough() == (SAMPLES / "codex-playthrough.txt").read_text()
