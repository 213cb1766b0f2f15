"""How widely a whole number varies between games, which more games do not narrow."""

from dataclasses import replace

import numpy as np
import pandas as pd

from codex_sim.analysis.sums import Groups, N
from codex_sim.engine.topics import Key, Measure, Topic

PERCENTILES = {"p10": 10, "p25": 25, "p75": 75, "p90": 90}


def counting(topic: Topic, measure: Measure) -> Topic:
    """A topic that counts how often each of the measure's values occurs in each group."""
    assert measure.value is not None
    by_value = replace(measure, by=[*measure.by, measure.value], value=None, spread=False)
    return replace(topic, keys=[*topic.keys, Key("value", signed=True)], measures=[by_value])


def percentiles(counted: Groups) -> tuple[list[tuple[int, ...]], pd.DataFrame]:
    """The groups, and for each the least values that so many per cent do not exceed."""
    counts: dict[tuple[int, ...], dict[int, float]] = {}
    for key, sums in counted.items():
        counts.setdefault(key[:-1], {})[key[-1]] = sums[N]
    levels = list(PERCENTILES.values())
    rows = [
        np.percentile(list(seen), levels, weights=list(seen.values()), method="inverted_cdf")
        for seen in counts.values()
    ]
    return list(counts), pd.DataFrame(rows, columns=list(PERCENTILES))
