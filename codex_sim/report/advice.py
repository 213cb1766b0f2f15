"""Advice in words."""

from collections.abc import Iterator
from types import SimpleNamespace

import pandas as pd

from codex_sim.engine.game import State
from codex_sim.report import words
from codex_sim.studies.advice import BEST, CLOSE


def in_words(state: State, action: int) -> str:
    """An action with the names of its cards, since cards show no id."""
    spec, cards = state.game.spec, state.game.cards
    if spec.display.describe_with is None:
        return spec.describe(state, action)
    return spec.display.describe_with(
        state, action, lambda table, n: f"{cards.names(table)[n]} [{n}]"
    )


def advice_sentence(ranked: pd.DataFrame) -> str:
    first = ranked.iloc[0]
    if first["verdict"] == BEST:
        return f"Best: {first['action']}. It wins {words.with_interval(first, 'share')}."
    close = ranked.loc[ranked["verdict"] == CLOSE, "action"].tolist()
    return f"Too close to call between {words.listed(close)}."


def advice_rows(ranked: pd.DataFrame) -> Iterator[list[str]]:
    for row in ranked.itertuples():
        gap = SimpleNamespace(estimate=row.gap, low=row.gap_low, high=row.gap_high)
        behind = words.with_interval(gap, "share", signed=True) if row.Index else ""
        yield [row.action, words.with_interval(row, "share"), behind, row.verdict]
