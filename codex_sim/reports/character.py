"""A game's character in words: how much skill pays, and how tense it is."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from codex_sim.analysis.drama import DECIDED, DRAMA, SAFE
from codex_sim.analysis.verdicts import FEWEST_GAMES
from codex_sim.reports import charts, words
from codex_sim.reports.page import Finding, Section, render
from codex_sim.studies.character import Character

ANCHOR = "character"

_SENTENCES = {
    "comeback": "The winner was behind at half time in {} of the games.",
    "lead_changes": "The lead changes {} times a game.",
    "late_leader_wins": "The winner already led before the last round in {}.",
}


def _known(character: Character) -> dict[str, Any]:
    """The figures on tension that rest on enough games, by metric."""
    rows = character.drama[character.drama["n"] >= FEWEST_GAMES]
    return {row.metric: row for row in rows.itertuples()}


def character_findings(character: Character, players: int) -> Iterator[Finding]:
    wins = [
        f"{row.bot} wins {words.estimate(row, 'share')} against {row.opponent}"
        for row in character.frame.itertuples()
        if row.n >= FEWEST_GAMES
    ]
    if wins:
        text = f"Up the ladder of bots, where {1 / players:.0%} is even: {words.listed(wins, 9)}."
        yield Finding(f"Does skill pay, with {players} players?", text, anchor=ANCHOR)
    text = " ".join(_on_tension(character))
    yield Finding(f"Is it tense, with {players} players?", text, anchor=ANCHOR)


def _on_tension(character: Character) -> Iterator[str]:
    known = _known(character)
    if not known:
        yield (
            f"We cannot tell: in fewer than {FEWEST_GAMES} of the games that were replayed did "
            "anyone lead on points before the end."
        )
    for measure in DRAMA.measures:
        if row := known.get(measure.metric):
            yield _SENTENCES[measure.metric].format(words.about(row, measure.unit))
    if safe := _surely_safe_round(character):
        yield (
            f"A lead after round {safe} or any later one is safe: it wins at least {SAFE:.0%} of "
            "the games that go on."
        )


def _surely_safe_round(character: Character) -> int | None:
    row = _known(character).get(DECIDED)
    return None if row is None or pd.isna(row.high) else int(row.high)


def character_section(sides: Mapping[str, Character]) -> Section:
    """A column and a line for each side."""
    cells = {title: dict(_cells(character)) for title, character in sides.items()}
    names = dict.fromkeys(name for column in cells.values() for name in column)
    rows = [[name, *(column.get(name, "–") for column in cells.values())] for name in names]
    blocks = [render("rows.html", heads=["", *sides], rows=rows)]
    curves = pd.concat(each.leaders.assign(side=title) for title, each in sides.items())
    curves = curves[curves["n"] >= FEWEST_GAMES]
    if len(curves):
        series = "side" if len(sides) > 1 else None
        chart = charts.lines(
            curves, "round", "The leader's chance", "share", "Wins in the end", series, [SAFE]
        )
        blocks.append(charts.side_by_side([chart]))
    return Section(ANCHOR, "The game's character", blocks, DRAMA.note)


def _cells(character: Character) -> Iterator[tuple[str, str]]:
    for row in character.frame.itertuples():
        yield f"{row.bot} wins against {row.opponent}", words.about(row, "share")
    known = _known(character)
    for measure in DRAMA.measures:
        if row := known.get(measure.metric):
            yield measure.title, words.about(row, measure.unit)
    if safe := _surely_safe_round(character):
        yield "The leader nearly always wins from the end of round", str(safe)
