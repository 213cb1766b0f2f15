"""The forced experiment: one player keeps each card in turn, on the same deals."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from codex_sim.analysis import estimates, sums
from codex_sim.analysis.frames import with_topics
from codex_sim.analysis.intervals import t_quantile
from codex_sim.analysis.observations import evaluate
from codex_sim.analysis.rows import Part, ShardTables, in_threads
from codex_sim.analysis.topics import win_without_luck
from codex_sim.batch.run import Run
from codex_sim.engine.game import Game
from codex_sim.engine.records import Array
from codex_sim.engine.topics import Key, Measure, Topic, Values

EFFECT = "effect"
FORCED, KEEP, POINTS = "forced", "keep", "points"  # topics
OTHER = "other"  # the key of the card that is declined

_PIECE = 65_536  # deals that are read at a time


def forced_topics(topic: Topic) -> list[Topic]:
    """Over the columns of `_Deals`."""
    assert topic.forcing
    card, points = topic.keys[0], Key("points")
    forced = [
        Measure(
            EFFECT,
            "Win rate when forced, against the average",
            ["card"],
            EFFECT,
            "number",
            is_lead=True,
        ),
        Measure("win_forced", "Win rate when forced", ["card"], "win"),
        Measure(
            "score_effect",
            "Score when forced, against the average",
            ["card"],
            "lead",
            "points",
            is_lead=True,
        ),
        Measure("points_forced", "Points when forced", ["card"], "points", "points"),
    ]
    keep = Measure("keep_gain", "Which to keep", ["card", OTHER], "gains", "number")
    spread = Measure("points_share", "Points", ["card", "points"], None, table="games")
    synergies = [
        Topic(
            f"with_{key.name}",
            title,
            [card, key],
            [Measure("synergy", title, ["card", key.name], EFFECT, peers=lambda _, keys: keys[0])],
        )
        for title, key, _ in topic.forcing.company
    ]
    return [
        Topic(FORCED, "Forced", [card], forced),
        Topic(POINTS, "Points", [card, points], [spread]),
        Topic(KEEP, "Which to keep", [card, Key(OTHER, card.table)], [keep]),
        *synergies,
    ]


class _Deals(dict[str, Array]):
    """A row for each deal: how the player fared who was made to keep one card."""

    game: Game

    def missing(self, _column: str) -> None:
        return None


def measure_forced(topic: Topic, runs: Mapping[int, Run]) -> pd.DataFrame:
    """`runs` has, for each id, the run in which that card was forced.

    Where some are longer, `effect` rests on all their deals, and the rest on those that all share.
    """
    effects = (
        measure_effects(topic, runs) if len({run.games for run in runs.values()}) > 1 else None
    )
    results = {card: win_without_luck(run) for card, run in runs.items()}
    shared = range(min(run.games for run in runs.values()))
    runs = {card: Part(run, shared) for card, run in runs.items()}
    topics, first = forced_topics(topic), next(iter(runs.values()))
    pairs = estimates.measures_of(topics)

    def add_up(games: range) -> list[sums.Groups]:
        each_card: Iterator[Any] = _deals(topic, runs, results, games)
        return sums.totals(
            [estimates.sum_measure(deals, t.keys, measure) for t, measure in pairs]
            for deals in each_card
        )

    totals = estimates.over_shards(add_up, list(runs.values()))
    frames = estimates.frames_of(first, topics, totals)
    if effects is not None:
        is_effect = frames[FORCED]["metric"] == EFFECT
        for column in effects:
            frames[FORCED].loc[is_effect, column] = effects[column].to_numpy()
    card = topic.keys[0]
    for each in topics:
        if len(each.keys) > 1 and each.keys[1].table == card.table:  # no card meets itself
            frame = frames[each.name]
            frames[each.name] = frame[frame[card.name] != frame[each.keys[1].name]]
    return with_topics(frames)


def measure_effects(topic: Topic, runs: Mapping[int, Run]) -> pd.DataFrame:
    """Each card's win rate over all of its own deals, less the mean of all cards' rates.

    The deals fall into stretches, in each of which the same runs take part. Their variances add.
    """
    assert topic.forcing
    results = {card: win_without_luck(run) for card, run in runs.items()}
    column, lengths = topic.forcing.column, np.array([run.games for run in runs.values()])
    against_all = np.eye(len(runs)) - 1 / len(runs)

    def add_up(games: range) -> tuple[Array, Array]:
        wins = np.zeros((len(games), len(runs)))
        for index, (card, run) in enumerate(runs.items()):
            if games.start < run.games:
                players = ShardTables(run, games)["players"]
                wins[:, index] = evaluate(players, results[card])[players[column] == card, 0]
        pulls = wins / lengths @ against_all
        return pulls.sum(axis=0), (pulls**2).sum(axis=0)

    estimate, variance = np.zeros(len(runs)), np.zeros(len(runs))
    for start, stop in pairwise([0, *np.unique(lengths).tolist()]):
        pieces = (range(at, min(at + _PIECE, stop)) for at in range(start, stop, _PIECE))
        total, squares = np.sum(list(in_threads(add_up, pieces, runs[min(runs)].workers)), axis=0)
        count = stop - start
        estimate += total
        variance += np.maximum(squares - total**2 / count, 0) * count / max(count - 1, 1)
    reach = t_quantile(lengths) * np.sqrt(variance)
    ends = {"estimate": estimate, "low": estimate - reach, "high": estimate + reach}
    return pd.DataFrame({**ends, "n": lengths})


def _deals(
    topic: Topic, runs: Mapping[int, Run], results: Mapping[int, Values], games: range
) -> Iterator[_Deals]:
    forcing = topic.forcing
    assert forcing
    company = {key.name: values for _, key, values in forcing.company}
    tables = []
    for card, run in runs.items():
        players = ShardTables(run, games)["players"]
        is_forced = players[forcing.column] == card
        deals = _Deals(game=players["game"][is_forced], card=np.array([card]))
        deals.game = run.game
        columns: dict[str, Values] = {
            "win": results[card],
            "score": "score",
            "points": forcing.points,
        }
        for name, values in (columns | company).items():
            deals[name] = evaluate(players, values)[is_forced]
        tables.append(deals)
    wins = np.hstack([deals["win"] for deals in tables]).astype(float)
    mean_win = wins.mean(axis=1, keepdims=True)
    mean_score = np.mean([deals["score"] for deals in tables], axis=0)
    while tables:
        deals = tables.pop()
        deals[EFFECT], deals["lead"] = deals["win"] - mean_win, deals["score"] - mean_score
        deals[OTHER], deals["gains"] = np.array([list(runs)]), deals["win"] - wins
        yield deals
