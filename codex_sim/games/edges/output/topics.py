"""What a report on the game shows, beyond what every game's does."""

import numpy as np

from codex_sim.game_parts.card_games import STARTERS, card_topic, common, each_of, side_topic
from codex_sim.kit import Array, Key, Measure, Rows, Topic

from ..rules.cards import SIDES

SOURCES = ("cards", "objectives", "hidden symbols")


def _leading_count(rows: Rows) -> Array:
    return rows.by_seat("common_count").max(axis=1)


def _is_tied(rows: Rows) -> Array:
    return (rows.by_seat("common_count") == _leading_count(rows)[:, None]).sum(axis=1) > 1


def _win_if_first(rows: Rows) -> Array:
    is_first = (rows["common_count"] == _leading_count(rows)) & (rows["common_count"] > 0)
    return np.where(is_first, rows["win"][:, None], np.nan)


def _points(rows: Rows) -> Array:
    return np.column_stack([rows[f"{name}_points"] for name in ("card", "objective", "hidden")])


def _share(rows: Rows) -> Array:
    return _points(rows) / np.where(rows["score"], rows["score"], np.nan)[:, None]


OBJECTIVES = Topic(
    "objectives",
    "Objectives",
    keys=[Key("objective", table="objectives")],
    measures=[
        Measure(
            "win_first",
            "Win rate when first",
            [common],
            _win_if_first,
            association=True,
            is_win=True,
        ),
        Measure("points", "Points for a player", [common], "common_points", "points"),
        Measure("leading_count", "Highest count", ["common"], _leading_count, "number", "games"),
        Measure("tied", "Tied for first", ["common"], _is_tied, table="games"),
    ],
    note="Every player has the same objectives, so none is unfair. These figures show how much "
    "each one decides.",
)

SCORE_SOURCES = Topic(
    "sources",
    "Where the points come from",
    keys=[Key("source", words=SOURCES)],
    measures=[
        Measure("share", "Share of a player's score", [each_of(SOURCES)], _share),
        Measure("points", "Points", [each_of(SOURCES)], _points, "points"),
    ],
)

TOPICS = (SCORE_SOURCES, OBJECTIVES, STARTERS, side_topic(SIDES), card_topic())
