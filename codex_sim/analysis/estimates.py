"""A run's topics as tidy frames, in one pass over its shards and in bounded memory."""

import itertools
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from codex_sim.analysis import contrasts, intervals, spread, sums
from codex_sim.analysis.observations import observe
from codex_sim.analysis.rows import ShardTables, in_threads, same_deals
from codex_sim.analysis.sums import Groups
from codex_sim.batch.run import Run
from codex_sim.engine.game import Game
from codex_sim.engine.topics import Key, Measure, Rows, Topic


def measures_of(topics: Sequence[Topic]) -> list[tuple[Topic, Measure]]:
    return [(topic, measure) for topic in topics for measure in topic.measures]


def measure_topics(run: Run, topics: Sequence[Topic]) -> dict[str, pd.DataFrame]:
    spreads = [(topic, measure) for topic, measure in measures_of(topics) if measure.spread]
    totals = sum_topics(run, [*topics, *(spread.counting(*pair) for pair in spreads)])
    own = len(measures_of(topics))
    frames = frames_of(run, topics, totals[:own])
    for (topic, measure), counted in zip(spreads, totals[own:], strict=True):
        groups, found = spread.percentiles(counted)
        keys = {**key_columns(run.game, topic.keys, groups), "metric": measure.metric}
        frame = frames[topic.name]
        aligned = frame[list(keys)].merge(found.assign(**keys), how="left")[found.columns]
        frames[topic.name] = frame.combine_first(aligned)[
            frame.columns.union(found.columns, sort=False)
        ]
    for frame in frames.values():
        frame.attrs["caveat"] = run.caveat
    return frames


def sum_topics(run: Run, topics: Sequence[Topic], apart: Container[Any] = ()) -> list[Groups]:
    """The sums of each measure of each topic. Keys that are `apart` count as nobody's peers."""
    pairs = measures_of(topics)
    run.check_readable(*{measure.table for _, measure in pairs})

    def add_up(games: range) -> list[Groups]:
        shard = ShardTables(run, games)
        return [sum_measure(shard[m.table], topic.keys, m, apart) for topic, m in pairs]

    return over_shards(add_up, [run])


def over_shards(add_up: Callable[[range], list[Groups]], runs: Sequence[Run]) -> list[Groups]:
    """The totals of the sums that `add_up` gives for each range of games of these paired runs."""
    sums.compiled_add_up()  # here and not on a thread, so that Ctrl-C is heard
    contrasts.compiled_cross()
    return sums.totals(in_threads(add_up, same_deals(runs), runs[0].workers))


def sum_measure(
    rows: Rows, keys: Sequence[Key], measure: Measure, apart: Container[Any] = ()
) -> Groups:
    seen = observe(rows, keys, measure)
    if measure.peers is None:
        return sums.add_up(seen)
    peers = [measure.peers(rows.game, key) for key in seen.keys_of()]
    return contrasts.add_up_with_peers(seen, peers, [key not in apart for key in seen.keys_of()])


def frames_of(
    run: Run, topics: Sequence[Topic], totals: Sequence[Groups]
) -> dict[str, pd.DataFrame]:
    pairs = zip(measures_of(topics), totals, strict=True)
    return by_topic((topic, _frame(run, topic.keys, m, total)) for (topic, m), total in pairs)


def by_topic(frames: Iterable[tuple[Topic, pd.DataFrame]]) -> dict[str, pd.DataFrame]:
    """Join the frames of each topic's measures."""
    grouped = itertools.groupby(frames, lambda pair: pair[0].name)
    return {name: pd.concat([f for _, f in pairs], ignore_index=True) for name, pairs in grouped}


def rows_a_game(run: Run, measure: Measure) -> int:
    """What a measure without a value is a share of."""
    return run.players if measure.table == "players" else 1


def _frame(run: Run, keys: Sequence[Key], measure: Measure, total: Groups) -> pd.DataFrame:
    """A card that never appeared has a row too, with n = 0."""
    seen = contrasts.groups_in(total) if measure.peers else total
    listed = sorted({*seen, *expected_groups(run.game, keys)})
    if measure.peers:
        peers = [(measure.peers(run.game, key),) for key in listed]
        numbers = contrasts.Contrast.of(total, peers, listed).difference()
    else:
        table = sums.as_table(total, listed)
        if measure.value is None:
            table = intervals.as_share_of_rows(table, run.games, rows_a_game(run, measure))
        estimate, low, high = intervals.mean_and_interval(table, measure.unit == "share")
        games = table[:, sums.GAMES].astype(int)
        numbers = {"estimate": estimate, "low": low, "high": high, "n": games}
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
