"""Advice in words."""

from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import pandas as pd

from codex_sim.engine.game import State
from codex_sim.report import words
from codex_sim.report.story import in_words
from codex_sim.studies.advice import BEST, CLOSE

HEADS = ["Action", "Wins", "Against the first", "", "What the first does better"]


def worded(state: State, ranked: pd.DataFrame) -> pd.DataFrame:
    return ranked.assign(action=[in_words(state, action) for action in ranked["action"]])


def as_data(state: State, ranked: pd.DataFrame) -> pd.DataFrame:
    """For programs: each card by its name in the tables, and its id."""
    spec, cards = state.game.spec, state.game.cards
    describe: Any = spec.display.describe_with or (lambda *given: spec.describe(*given[:2]))
    named = (
        describe(state, a, lambda table, n: f"{cards.names(table)[n]} [{n}]")
        for a in ranked["action"]
    )
    return ranked.assign(action=list(named))


def advice_sentence(ranked: pd.DataFrame) -> str:
    first = ranked.iloc[0]
    if first["verdict"] == BEST:
        text = f"Best: {first['action']}. It wins {words.with_interval(first, 'share')}."
    else:
        others = (ranked["verdict"] == CLOSE).sum() - 1
        text = f"Too close to call. First by a little, ahead of {others} more: {first['action']}."
    for other in ranked[ranked["why"] != ""].head(1).itertuples():
        text += f" Beside number {other.Index + 1} of the list: {other.why}."
    return text


def advice_rows(ranked: pd.DataFrame) -> Iterator[list[str]]:
    for row in ranked.itertuples():
        gap = SimpleNamespace(estimate=row.gap, low=row.gap_low, high=row.gap_high)
        behind = words.with_interval(gap, "share", signed=True) if row.Index else ""
        yield [
            f"{row.Index + 1}. {row.action}",
            words.with_interval(row, "share"),
            behind,
            row.verdict,
            row.why,
        ]
