"""Every way that a two-player Race can go, and each figure of a report in plain pandas.

The same formulas serve the exact tables, whose games have weights, and the tables of a run.
"""

import itertools
from collections import Counter

import numpy as np
import pandas as pd

from tests.known.race import RaceRules

POINTS = {1: 2, 2: 0, 3: 0, 4: 0, 5: -2}
SUITS = {1: "high", 2: "tree", 3: "tree", 4: "tree", 5: "low"}


def exact_tables(bots=("greedy", "greedy"), points=POINTS, **rules):
    """`players`, with the columns of `games` and a `weight`; and `standings`."""
    rules, players, standings = RaceRules(**rules), [], []
    closings = itertools.product(range(0, 100 * rules.closing_die, 100), repeat=2)
    endings = list(itertools.product(itertools.permutations(points, 2), closings))
    courses = _courses(rules, bots, ((rules.head_start, 0),), 1)
    for game, ((course, weight), (cards, closing)) in enumerate(
        itertools.product(courses, endings)
    ):
        scores = [
            course[-1][seat] + closing[seat] + points[cards[seat]] * rules.card_weight
            for seat in (0, 1)
        ]
        reason = "knockout" if abs(course[-1][0] - course[-1][1]) >= rules.knockout else "distance"
        for seat in (0, 1):
            win = (1 + np.sign(scores[seat] - scores[1 - seat])) / 2
            own = seat, scores[seat], win, cards[seat]
            players.append((game, *own, len(course) - 1, reason, weight))
            standings += [(game, n, seat, course[n][seat]) for n in range(1, len(course) - 1)]
    columns = ["game", "seat", "score", "win", "card", "rounds", "end_reason", "weight"]
    return (
        pd.DataFrame(players, columns=columns),
        pd.DataFrame(standings, columns=["game", "round", "seat", "score"]),
    )


def _courses(rules, bots, course, weight):
    """The scores after each round, with their probability."""
    is_knockout = len(course) > 1 and abs(course[-1][0] - course[-1][1]) >= rules.knockout
    if is_knockout or len(course) > rules.length:
        yield course, weight
        return
    gains = (_gains(rules, bot, is_first=len(course) == 1).items() for bot in bots)
    for (one, odds), (other, others_odds) in itertools.product(*gains):
        after = course[-1][0] + one, course[-1][1] + other
        yield from _courses(rules, bots, (*course, after), weight * odds * others_odds)


def _gains(rules, bot, is_first):
    bonuses = [0] if rules.actions == 1 else [0, rules.bonus] if bot == "random" else [rules.bonus]
    openings = range(0, 100 * rules.opening_die, 100) if is_first else [0]
    counts = Counter(map(sum, itertools.product(range(1, rules.die + 1), bonuses, openings)))
    return {gain: count / counts.total() for gain, count in counts.items()}


def stored_tables(run):
    players = run.table("players").merge(run.table("games")).assign(weight=1)
    return players, run.table("standings") if "standings" in run.tables else None


def mean(rows, values):
    return np.average(values, weights=rows["weight"]) if len(rows) else np.nan


def figures(players, standings=None):
    """By (topic, metric, key)."""
    scores = players.pivot(index="game", columns="seat", values="score")
    games = players[players["seat"] == 0].set_index("game")
    found = {
        ("overall", "rounds", None): mean(games, games["rounds"]),
        ("overall", "score", None): mean(players, players["score"]),
        ("overall", "winning_score", None): mean(games, scores.max(axis=1)),
        ("overall", "margin", None): mean(games, (scores[0] - scores[1]).abs()),
        ("overall", "shared_win", None): mean(games, scores[0] == scores[1]),
    }
    for topic, metric, key, value in (
        ("seats", "win", players["seat"], "win"),
        ("seats", "score", players["seat"], "score"),
        ("cards", "win_dealt", players["card"], "win"),
        ("card_families", "win_dealt", players["card"].map(SUITS), "win"),
    ):
        found |= {(topic, metric, k): mean(rows, rows[value]) for k, rows in players.groupby(key)}
    for topic, rows, column in (
        ("length", games, "rounds"),
        ("scores", players, "score"),
        ("end_reasons", games, "end_reason"),
    ):
        found |= {(topic, "share", k): mean(rows, rows[column] == k) for k in set(rows[column])}
    return found if standings is None else found | _tension(games, standings)


def _tension(games, standings):
    gaps = standings.pivot(index=["game", "round"], columns="seat", values="score")
    leads = np.sign(gaps[0] - gaps[1]).rename("lead").reset_index().query("lead != 0")
    leads = leads.join(games[["win", "rounds", "weight"]], on="game")
    leads["leader_wins"] = leads["win"].where(leads["lead"] > 0, 1 - leads["win"])
    half = leads[leads["round"] == leads["rounds"] // 2]
    late = leads[leads["round"] == leads["rounds"] - 1]

    led = games.loc[leads["game"].unique()]
    ends = np.sign(led["win"] - 0.5).rename("lead").reset_index().query("lead != 0")
    course = pd.concat([leads[["game", "lead"]], ends])
    changes = course.groupby("game")["lead"].diff().abs().div(2).groupby(course["game"]).sum()
    return {
        ("drama", "comeback", None): mean(half, half["leader_wins"] == 0),
        ("drama", "late_leader_wins", None): mean(late, late["leader_wins"]),
        ("drama", "lead_changes", None): mean(led, changes[led.index]),
        **{
            ("leaders", "leader_wins", number): mean(rows, rows["leader_wins"])
            for number, rows in leads.groupby("round")
        },
    }


KEYS = {
    "seats": "seat",
    "cards": "card",
    "card_families": "family",
    "length": "rounds",
    "scores": "score",
    "end_reasons": "end_reason",
    "leaders": "round",
}


def by_name(frame, topic=None):
    """The rows of a tidy frame that rest on any game, named as in `figures`."""
    rows = frame[frame["n"] > 0].assign(**{"topic": topic} if topic else {})
    return {
        (row.topic, row.metric, getattr(row, KEYS.get(row.topic, "_"), None)): row
        for row in rows.itertuples()
        if row.metric != "decided_round"
    }


def assert_near(row, truth, name=""):
    """Twice the 95% interval's reach is four standard errors, which chance does not stray."""
    low, high = (2 * end - row.estimate for end in (row.low, row.high))
    assert low - 1e-9 <= truth <= high + 1e-9, (name, truth, row)
