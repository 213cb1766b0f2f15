"""Users' own metrics: any value of a game or a player, with an interval that counts games."""

import functools
import math
import threading
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from codex_sim.analysis.estimates import measure_topics, measures_of
from codex_sim.analysis.rows import Part
from codex_sim.batch.plan import ALWAYS_RECORDED
from codex_sim.batch.run import Run
from codex_sim.engine.records import NOTHING, Array
from codex_sim.engine.topics import Key, Measure, Topic
from codex_sim.errors import InputError, summary, unknown

Source = Callable[[Run], pd.Series]  # for a part of a run, a value for each row of `players`

OWN, OWN_TITLE = "own", "Your metrics"  # the topic of users' metrics
_MOST_GROUPS = 1_000_000
_TIDY_COLUMNS = ("metric", "estimate", "low", "high", "n")
_one_at_a_time = threading.RLock()  # a user's function need not be safe for threads


def estimate(run: Run, values: Any, by: Any = None) -> pd.DataFrame:
    """The mean of any value of a game or a player, with an interval that counts games.

    `values` is a column of `players` or `games`; an array with a value for each row of either;
    a Series indexed by `game` or by `game` and `seat`; or a function that makes such an array or
    Series from a run, and is given this one in parts. Missing values are left out. `by` takes
    the same forms, or a list of them.
    """
    run.check_readable()
    groupings = [] if by is None else by if isinstance(by, list | tuple) else [by]
    keys: dict[str, _Labels] = {}
    for number, grouping in enumerate(groupings, 1):
        name = _name_of(grouping, "group")
        name = f"{name}_{number}" if name in (*keys, *_TIDY_COLUMNS) else name
        keys[name] = _Labels(name, _source(run, name, grouping), keys.values())
    measure = _measure(run, _name_of(values, "value"), values, list(keys.values()))
    frame = measure_topics(run, [Topic(OWN, "", [Key(name) for name in keys], [measure])])[OWN]
    for name, labels in keys.items():
        frame[name] = pd.Series(list(labels.codes)).take(frame[name]).to_numpy()
        if table := _card_table(run, name):
            column = f"{name}_name" if "name" in frame else "name"
            names = frame[name].map(run.game.cards.names(table))
            frame.insert(frame.columns.get_loc(name) + 1, column, names)
    return frame.sort_values(list(keys), ignore_index=True)


def own_topic(run: Run, metrics: Mapping[str, Any]) -> Topic:
    """For metrics that are measured on several runs, and so are columns or functions."""
    measures = [_measure(run, name, values, []) for name, values in metrics.items()]
    return Topic(OWN, OWN_TITLE, [], measures)


def _measure(run: Run, name: str, values: Any, by: list[Any]) -> Measure:
    source = _source(run, name, values)

    def numbers(rows: Any) -> Array:
        try:
            array = source(rows.part).to_numpy(float, na_value=np.nan)
        except InputError:
            raise
        except (TypeError, ValueError) as error:
            raise InputError(f"The values of {name} must be numbers: {error}.") from None
        if np.isinf(array).any():
            raise InputError(f"{name} is infinite in game {rows['game'][np.isinf(array)][0]}.")
        return array

    first = source(Part(run, run.shards[0]))
    is_share = pd.api.types.infer_dtype(first) == "boolean" or (
        isinstance(values, str) and values == "win"
    )
    return Measure(name, name, by, numbers, "share" if is_share else "number")


class _Labels:
    """Numbers the labels of a grouping as they turn up."""

    def __init__(self, name: str, source: Source, others: Iterable["_Labels"]) -> None:
        self.name, self.source, self.all = name, source, others
        self.codes: dict[Any, int] = {}

    def __call__(self, rows: Any) -> Array:
        indices, labels = pd.factorize(self.source(rows.part))
        with _one_at_a_time:
            codes = [self.codes.setdefault(label, len(self.codes)) for label in labels]
        if math.prod(len(each.codes) for each in self.all) > _MOST_GROUPS:
            raise InputError(f"{self.name} makes too many groups. Put its values into bands.")
        return np.array([*codes, NOTHING])[indices]


def _source(run: Run, name: str, values: Any) -> Source:
    if isinstance(values, str):
        table = next((t for t, names in _columns(run).items() if values in names), None)
        if table is None:
            raise unknown("column", values, [n for names in _columns(run).values() for n in names])
        return lambda part: _for_each_player(part, name, part.table(table, [values])[values])
    if callable(values):
        return functools.partial(_called, name, values)
    whole, games = _for_each_player(run, name, values), _game_numbers(run)

    def sliced(part: Run) -> pd.Series:
        first = np.searchsorted(games, part.shards[0].start) * run.players
        return whole.iloc[first : first + part.games * run.players]

    return sliced


def _called(name: str, function: Callable[[Run], Any], part: Run) -> pd.Series:
    try:
        with _one_at_a_time:
            values = function(part)
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"The function for {name} raised {summary(error)}. "
            'It is given a run, as in: lambda run: run.table("players")["score"] > 20'
        ) from error
    return _for_each_player(part, name, values)


def _for_each_player(run: Run, name: str, values: Any) -> pd.Series:
    if np.ndim(values) != 1:
        raise InputError(f"{name} must be one column of values, not {type(values).__name__}.")
    series, games = pd.Series(values), _game_numbers(run)
    if (index := list(series.index.names)) in (["game"], ["game", "seat"]):
        if not series.index.is_unique:
            raise InputError(f"{name} has several values for one {' and '.join(index)}.")
        every_seat = pd.MultiIndex.from_product([games, range(run.players)])
        series = series.reindex(games if index == ["game"] else every_seat)
    elif pd.api.types.is_integer_dtype(series.index):
        series = series.sort_index()  # a sorted table's column still knows its rows
    if len(series) == len(games):
        return series.repeat(run.players)
    if len(series) != len(games) * run.players:
        raise InputError(
            f"{name} has {len(series):,} values, for {len(games):,} games of {run.players} seats. "
            "Give one for each game or each player, or index them by game, or by game and seat."
        )
    return series


def _game_numbers(run: Run) -> Array:
    return np.concatenate([np.arange(shard.start, shard.stop) for shard in run.shards])


def _columns(run: Run) -> dict[str, list[str]]:
    return {table: run.read(run.shards[0], table).column_names for table in ALWAYS_RECORDED}


def _name_of(values: Any, otherwise: str) -> str:
    name = getattr(values, "name", None) or getattr(values, "__name__", None)
    name = values if isinstance(values, str) else name
    return name if isinstance(name, str) and name.isidentifier() else otherwise


def _card_table(run: Run, column: str) -> str | None:
    """The table whose ids a column holds, if one of the game's topics says so."""
    for topic, measure in measures_of(run.game.spec.output.topics):
        for key, by in zip(topic.keys, measure.by, strict=True):
            if by == column:
                return key.table
    return None
