"""The topics on seats and on a typical game. They depend on who plays whom, and for what."""

import functools
from contextlib import suppress
from dataclasses import replace

import numpy as np

from codex_sim.engine.game import Game
from codex_sim.engine.records import NOTHING, Array
from codex_sim.engine.topics import Key, Measure, Rows, Topic
from codex_sim.errors import InputError

BEATEN = "beaten"


def _winning_score(rows: Rows) -> Array:
    return functools.reduce(np.maximum, rows.by_seat("score").T)


def _margin(rows: Rows) -> Array:
    best = second = np.int64(np.iinfo(np.int32).min)
    for score in rows.by_seat("score").T * (-1 if rows.game.aim == "lowest" else 1):
        best, second = np.maximum(best, score), np.maximum(second, np.minimum(best, score))
    return best - second


def _best_share(rows: Rows) -> Array:
    return functools.reduce(np.maximum, rows.by_seat("win").T)


def _is_shared(rows: Rows) -> Array:
    best = _best_share(rows)
    return (best > 0) & (best < 1)


def _winners_score(rows: Rows) -> Array:
    """That of the winning team, which in a rulebook need not be the best."""
    wins = rows.by_seat("win")
    return np.where(wins.any(axis=1), (wins * rows.by_seat("score")).sum(axis=1), np.nan)


def _first_of_a_team(rows: Rows) -> Array:
    return np.where(rows["seat"] == rows["side"], rows["seat"], NOTHING)


SEATS: Topic = Topic(
    "seats",
    "Seats",
    keys=[Key("seat")],
    measures=[
        Measure("win", "Win rate", ["seat"], "win"),
        Measure("score", "Score", ["seat"], "score", "points"),
    ],
    judged="win",
    note="Seats count from 0. A shared win counts as a part of one.",
)

OVERALL: Topic = Topic(
    "overall",
    "A typical game",
    keys=[],
    measures=[
        Measure("rounds", "Rounds", [], "rounds", "number", "games"),
        Measure("score", "Score", [], "score", "points"),
        Measure("winning_score", "Winning score", [], _winning_score, "points", "games"),
        Measure("margin", "Lead over the runner-up", [], _margin, "points", "games"),
        Measure("shared_win", "Shared wins", [], _is_shared, table="games"),
    ],
)


def has_teams(game: Game, players: int) -> bool:
    """Whether some share a team, and not all."""
    return game.sides(players) not in (tuple(range(players)), (0,) * players)


def can_be_lost(game: Game) -> bool:
    """By all at once."""
    return bool(game.spec.contest and game.spec.contest.may_all_lose)


def is_plain(game: Game, players: int) -> bool:
    """Whether each plays alone for the win, and somebody always has it."""
    is_mixed = game.is_one_team(players) or has_teams(game, players)
    return game.aim != "score" and not is_mixed and not can_be_lost(game)


def _counts(game: Game) -> list[int]:
    """The numbers of players that its cards allow."""
    counts = []
    for players in game.spec.players:
        with suppress(InputError):
            game.sides(players)
            counts.append(players)
    return counts


def seats_topic(game: Game) -> Topic:
    if not game.spec.contest:
        return SEATS
    win, score = SEATS.measures
    counts = [players for players in _counts(game) if not game.is_one_team(players)]
    if not counts:
        return replace(SEATS, measures=[score], judged=None, note="Seats count from 0.")
    topic = SEATS
    if all(game.sides(n) for n in counts) and any(has_teams(game, n) for n in counts):
        win, score = (replace(each, by=[_first_of_a_team]) for each in (win, score))
        note = "A team goes by its first seat, from 0. A shared win counts as a part of one."
        keys = [Key("seat", said_as="the team of {}")]
        topic = replace(SEATS, title="Teams", keys=keys, measures=[win, score], note=note)
    if game.aim == "score":
        note = "Seats count from 0. The players play for points, so those are judged."
        earns = replace(score, title="Points a game")
        topic = replace(topic, measures=[earns, win], judged="score", note=note)
    return replace(topic, against_mean=not all(is_plain(game, players) for players in counts))


def overall_topic(game: Game) -> Topic:
    if not game.spec.contest:
        return OVERALL
    rounds, score, winning, margin, shared = OVERALL.measures
    counts = _counts(game)
    together = [game.is_one_team(players) for players in counts]
    measures = [
        rounds,
        Measure("decisions", "Decisions", [], "decisions", "number", "games"),
        score,
    ]
    if can_be_lost(game):
        title = "The players beat the game" if all(together) else "Somebody wins"
        measures.insert(0, Measure(BEATEN, title, [], lambda r: _best_share(r) > 0, table="games"))
    if not all(together):
        measures += [replace(winning, value=_winners_score), shared]
    if not any(together) and not any(has_teams(game, players) for players in counts):
        measures.insert(-1, margin)
    return replace(OVERALL, measures=measures)
