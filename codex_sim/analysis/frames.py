"""Joining tidy frames whose keys differ."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd


def labelled(frame: pd.DataFrame, **labels: Any) -> pd.DataFrame:
    """With some columns of one value each in front."""
    return frame.assign(**labels)[[*labels, *frame.columns]]


def stacked(frames: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Every key stands before `metric`, and ids stay whole numbers where some rows lack them."""
    parts = list(frames)
    joined = pd.concat(parts, ignore_index=True)
    keys = [name for part in parts for name in part.columns[: part.columns.get_loc("metric")]]
    whole = {name for part in parts for name in part.select_dtypes("integer")}
    gappy = {name: "Int64" for name in whole if joined[name].dtype.kind == "f"}
    return joined[list(dict.fromkeys([*keys, *joined.columns]))].astype(gappy)


def with_topics(frames: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    return stacked(labelled(frame, topic=name) for name, frame in frames.items())


def rows_where(frame: pd.DataFrame, **values: Any) -> pd.DataFrame:
    for name, value in values.items():
        frame = frame[frame[name] == value]
    return frame
