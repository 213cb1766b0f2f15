"""Advice in words."""

from collections.abc import Iterator
from types import SimpleNamespace

import pandas as pd

from codex_sim.analysis.verdicts import NOT_JUDGED
from codex_sim.engine.game import State
from codex_sim.reports import words
from codex_sim.reports.story import in_own_words, in_words
from codex_sim.studies.advice import BEST
from codex_sim.studies.solving import PERFECT_PLAY

HEADS = ["Action", "Wins", "Against the first", "", "What the first does better"]


def worded(state: State, ranked: pd.DataFrame) -> pd.DataFrame:
    return ranked.assign(action=in_own_words(state, ranked["action"].tolist()))


def as_data(state: State, ranked: pd.DataFrame) -> pd.DataFrame:
    """For programs: each card by its name in the tables, and its id."""
    named = [in_words(state, action, "{0.label} [{0.id}]") for action in ranked["action"]]
    return ranked.assign(action=named)


def is_judged(ranked: pd.DataFrame) -> bool:
    return bool(ranked["verdict"].iloc[0] != NOT_JUDGED)


def advice_sentence(ranked: pd.DataFrame) -> str:
    first = ranked.iloc[0]
    if not is_judged(ranked):
        return f"Not judged. {first['why']}"
    equals = (ranked["verdict"] == first["verdict"]).sum() - 1
    if first["judge"] == PERFECT_PLAY:
        share = words.amount(first["estimate"], "share")
        text = f"Best: {first['action']}. With perfect play, its share of the win is {share}."
        return f"{text} That holds for {equals} more." if equals else text
    if first["verdict"] == BEST:
        text = (
            f"Best: {first['action']}. It wins {words.with_interval(first, 'share')}, "
            f"if everyone plays on as {first['judge']} does."
        )
    else:
        text = f"Too close to call between {equals + 1} actions. One of them: {first['action']}."
    for other in ranked[ranked["why"] != ""].head(1).itertuples():
        text += f" Beside number {other.Index + 1} of the list: {other.why}."
    return text


def advice_rows(ranked: pd.DataFrame) -> Iterator[list[str]]:
    for row in ranked.itertuples():
        figure = words.estimate if row.judge == PERFECT_PLAY else words.with_interval
        gap = SimpleNamespace(estimate=row.gap, low=row.gap_low, high=row.gap_high)
        behind = figure(gap, "share", signed=True) if row.Index else ""
        yield [f"{row.Index + 1}. {row.action}", figure(row, "share"), behind, row.verdict, row.why]
