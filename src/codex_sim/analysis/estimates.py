"""A run's topics as tidy frames, in one pass over its shards and in bounded memory."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from codex_sim.analysis import intervals, sums
from codex_sim.analysis.observations import observe
from codex_sim.analysis.rows import ShardTables, in_threads
from codex_sim.batch.run import Run
from codex_sim.engine.game import Game
from codex_sim.engine.records import Array
from codex_sim.engine.topics import Key, Measure, Topic

Groups = dict[tuple[int, ...], Array]  # each group's sums


def measure_topics(run: Run, topics: Sequence[Topic]) -> dict[str, pd.DataFrame]:
    pairs = [(topic, measure) for topic in topics for measure in topic.measures]
    run.check_readable(*{measure.table for _, measure in pairs})
    sums.compiled_add_up()

    def add_up(games: range) -> list[Groups]:
        shard = ShardTables(run, games)
        return [sums.add_up(observe(shard[m.table], topic.keys, m)) for topic, m in pairs]

    totals: list[Groups] = [{} for _ in pairs]
    for results in in_threads(add_up, run.shards):
        for total, groups in zip(totals, results, strict=True):
            for key, added in groups.items():
                total[key] = total[key] + added if key in total else added

    frames: dict[str, list[pd.DataFrame]] = {topic.name: [] for topic in topics}
    for (topic, measure), total in zip(pairs, totals, strict=True):
        frames[topic.name].append(_frame(run, topic.keys, measure, total))
    joined = {name: pd.concat(parts, ignore_index=True) for name, parts in frames.items()}
    for frame in joined.values():
        frame.attrs["caveat"] = run.caveat
    return joined


def _frame(run: Run, keys: Sequence[Key], measure: Measure, total: Groups) -> pd.DataFrame:
    """A card that never appeared has a row too, with n = 0."""
    listed = sorted({*total, *expected_groups(run.game, keys)})
    table = np.array([total.get(key, np.zeros(sums.SUMS)) for key in listed]).reshape(-1, sums.SUMS)
    if measure.value is None:
        rows_a_game = run.players if measure.table == "players" else 1
        table = intervals.as_share_of_rows(table, run.games, rows_a_game)
    estimate, low, high = intervals.mean_and_interval(table, measure.unit == "share")
    numbers = {
        "estimate": estimate,
        "low": low,
        "high": high,
        "n": table[:, sums.GAMES].astype(int),
    }
    return pd.DataFrame(
        {**key_columns(run.game, keys, listed), "metric": measure.metric, **numbers}
    )


def expected_groups(game: Game, keys: Sequence[Key]) -> Iterator[tuple[int, ...]]:
    """Every combination of ids and words; none if a key is an open-ended number."""
    levels = (game.cards.by_id(key.table) if key.table else range(len(key.words)) for key in keys)
    return itertools.product(*levels)


def key_columns(
    game: Game, keys: Sequence[Key], groups: Sequence[tuple[int, ...]]
) -> Mapping[str, Any]:
    """Each key's ids, words or numbers. A name stands beside each id."""
    columns: dict[str, Any] = {}
    for index, key in enumerate(keys):
        numbers = np.array([group[index] for group in groups], np.int64)
        columns[key.name] = [key.words[number] for number in numbers] if key.words else numbers
        if key.table:
            names = game.cards.names(key.table)
            columns[f"{key.name}_name" if "name" in columns else "name"] = [
                names[n] for n in numbers
            ]
    return columns
