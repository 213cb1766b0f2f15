"""Advice in words."""

import re
from collections.abc import Iterator
from types import SimpleNamespace

import pandas as pd

from codex_sim.engine.game import Game
from codex_sim.report import words
from codex_sim.studies.advice import BEST, CLOSE


def in_words(game: Game, action: object) -> str:
    """An action's text with the name of the card whose id it gives, since cards show no id."""
    text = str(action)
    if match := re.search(r"(?<= )\d+(?= |$)", text):
        own = [table for table in game.cards.tables if table.removesuffix("s") in text]
        names = game.cards.names(own[0] if own else next(iter(game.cards.tables)))
        if name := names.get(int(match[0])):
            return f"{text[: match.start()]}{name} [{match[0]}]{text[match.end() :]}"
    return text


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
