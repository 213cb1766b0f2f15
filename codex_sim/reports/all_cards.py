"""One table of all cards, which the reader can sort, filter and search."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from codex_sim.engine.game import Game
from codex_sim.engine.topics import Topic
from codex_sim.reports import words
from codex_sim.reports.intervals import Axis, Series, axes_of, cell_of
from codex_sim.reports.labels import explained, label_of
from codex_sim.reports.page import Section, render

ANCHOR = "all-cards"
_NO_VERDICT = "no verdict"

More = Mapping[int, Mapping[str, tuple[Any, object]]]  # by id and column: what sorts it, and shows


@dataclass(frozen=True)
class Kind:
    """The cards of one topic, for one number of players."""

    topic: Topic
    players: int
    judged: Series | None  # the figure that their verdicts rest on
    more: More = field(default_factory=dict)


def all_cards_section(
    game: Game, kinds: Sequence[Kind], title: str, unit: str, note: str
) -> Section:
    """The cards that are furthest from fair come first."""
    judged = [kind.judged for kind in kinds if kind.judged]
    axes = iter(axes_of(judged, unit))
    rows = [
        r for kind in kinds for r in _rows(game, kind, next(axes) if kind.judged else None, unit)
    ]
    rows.sort(key=lambda row: (row["tone"] not in ("above", "below"), -row["distance"]))
    filters = {
        name: list(dict.fromkeys(row["tags"][name] for row in rows if row["tags"][name]))
        for name in ("kind", "group", "verdict", "players")
    }
    filters = {name: sorted(choices) for name, choices in filters.items()}
    more = list(dict.fromkeys(head for row in rows for head in row["more"]))
    table = render("all_cards.html", rows=rows, filters=filters, title=title, more=more)
    return Section(ANCHOR, "All cards", [table], note)


def _rows(game: Game, kind: Kind, axis: Axis | None, unit: str) -> list[dict[str, Any]]:
    key, series, rows = kind.topic.keys[0], kind.judged, []
    found = {getattr(r, key.name): r for r in series.frame.itertuples()} if series else {}
    fair = (series and series.reference) or 0
    for number, card in game.cards.by_id(str(key.table)).items():
        if number not in found and number not in kind.more:
            continue
        row, label = found.get(number), label_of(game, [key], [number])
        verdict = words.said(getattr(row, "verdict", "")) or _NO_VERDICT
        gap = math.nan if row is None else row.estimate - fair
        tone = words.tone_of(getattr(row, "verdict", ""))
        searched = label.name, label.aside, label.family, kind.topic.title, explained(game, card)
        tags = {"kind": kind.topic.title.lower(), "group": label.family, "verdict": verdict}
        rows.append(
            {
                "label": label,
                "tags": tags | {"players": kind.players},
                "words": " ".join(searched).lower(),
                "tone": tone,
                "rank": {"above": 3, "open": 2, "level": 1, "below": 0}[tone],
                "value": "" if math.isnan(gap) else round(gap, 6),
                "distance": 0 if math.isnan(gap) else abs(gap),
                "cell": cell_of(row, series, axis, unit, not fair)
                if series and axis
                else {"lack": "–"},
                "more": kind.more.get(number, {}),
            }
        )
    return rows
