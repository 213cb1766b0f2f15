"""Advice in words."""

import re
from collections.abc import Iterator
from types import SimpleNamespace

import pandas as pd

from codex_sim.engine.game import Game
from codex_sim.report import words
from codex_sim.studies.advice import BEST, CLOSE

# A number is an id after one of these verbs or after its table's noun. Any other is an amount.
_CARD_VERBS = ("draw", "place", "play")
_WORD_AND_NUMBER = re.compile(r"(\w+) (\d+)(?=,? |$)")


def in_words(game: Game, action: object) -> str:
    """An action's text with the name of the card whose id it gives, since cards show no id."""

    def named(match: re.Match[str]) -> str:
        word, number = match.groups()
        table = "cards" if word in _CARD_VERBS else f"{word}s"
        name = game.cards.names(table).get(int(number)) if table in game.cards.tables else None
        return f"{word} {name} [{number}]" if name else match[0]

    return _WORD_AND_NUMBER.sub(named, str(action))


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
