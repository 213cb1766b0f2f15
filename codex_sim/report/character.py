"""A game's character in words: luck or skill, tension, and ways to win."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from codex_sim.analysis.drama import DECIDED, DRAMA, SAFE
from codex_sim.analysis.frames import rows_where
from codex_sim.report import charts, words
from codex_sim.report.page import Finding, Section, render
from codex_sim.studies.character import BARRED, BEATS, LUCK, Character

ANCHOR = "character"
_NOTE = (
    "The deal's share is how far the winners agree when other bots play the same deals again. "
    f"A barred bot is master, which does not learn to do without. {DRAMA.note}"
)


def _of(frame: pd.DataFrame, metric: str) -> list[Any]:
    return list(rows_where(frame, metric=metric).dropna(subset="estimate").itertuples())


def character_findings(character: Character, players: int) -> Iterator[Finding]:
    texts = [
        f"The deal decides {words.with_interval(row, 'share')} of the result."
        for row in _of(character.frame, LUCK)
    ]
    if rungs := _of(character.frame, BEATS):
        wins = [f"{r.bot} wins {words.estimate(r, 'share')} against {r.opponent}" for r in rungs]
        texts.append(
            f"Up the ladder of bots, where {1 / players:.0%} is even: {words.listed(wins, 9)}."
        )
    if texts:
        yield Finding("Luck or skill?", " ".join(texts), anchor=ANCHOR)
    texts = [
        *(
            f"The winner trailed at half time in {words.with_interval(r, 'share')} of games."
            for r in _of(character.drama, "comeback")
        ),
        *(
            f"The lead changes {words.with_interval(r, 'number')} times a game."
            for r in _of(character.drama, "lead_changes")
        ),
        *(
            f"From round {r.estimate:.0f} on, the leader wins {SAFE:.0%} of games or more."
            for r in _of(character.drama, DECIDED)
        ),
    ]
    yield Finding("Is it tense?", " ".join(texts), anchor=ANCHOR)
    if barred := _of(character.frame, BARRED):
        losses = [f"{words.with_interval(r, 'share')} without {r.barred}" for r in barred]
        text = f"Of a fair {1 / players:.0%} of the wins, a player loses {words.listed(losses, 9)}."
        yield Finding("Ways to win", text, anchor=ANCHOR)


def character_section(sides: Mapping[str, Character]) -> Section:
    """A column and a line for each side."""
    cells = {title: dict(_cells(character)) for title, character in sides.items()}
    names = dict.fromkeys(name for column in cells.values() for name in column)
    rows = [[name, *(column.get(name, "–") for column in cells.values())] for name in names]
    curves = pd.concat(each.leaders.assign(side=title) for title, each in sides.items())
    series = "side" if len(sides) > 1 else None
    chart = charts.lines(
        curves, "round", "The leader's chance", "share", "Wins in the end", series, [SAFE]
    )
    table = render("table.html", heads=["", *sides], rows=rows)
    return Section(ANCHOR, "The game's character", [table, charts.side_by_side([chart])], _NOTE)


def _cells(character: Character) -> Iterator[tuple[str, str]]:
    titles = {
        LUCK: "The deal's share of the result",
        BEATS: "{0.bot} wins against {0.opponent}",
        BARRED: "Wins lost without {0.barred}",
    }
    for metric, title in titles.items():
        for row in _of(character.frame, metric):
            yield title.format(row), words.with_interval(row, "share")
    for measure in DRAMA.measures:
        for row in _of(character.drama, measure.metric):
            yield measure.title, words.with_interval(row, measure.unit)
    for row in _of(character.drama, DECIDED):
        yield "The leader nearly always wins from round", f"{row.estimate:.0f}"
