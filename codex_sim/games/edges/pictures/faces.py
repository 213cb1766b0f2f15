"""Cards, starters and objectives in our own simple shapes."""

from collections.abc import Mapping, Sequence
from typing import Any

from codex_sim.game_parts.glyphs import glyph
from codex_sim.game_parts.pictures import BACK
from codex_sim.kit import svg

from ..rules.cards import SYMBOLS, Card, Objective, Starter

SIZE = 72
MIDDLE, _INSET = SIZE / 2, 10
_EDGE_PLACES = (
    (MIDDLE, _INSET),
    (SIZE - _INSET, MIDDLE),
    (MIDDLE, SIZE - _INSET),
    (_INSET, MIDDLE),
)
_STARTER_TINT = "#eee8d5"


def picture(row: Card | Starter | Objective) -> str:
    if isinstance(row, Objective):
        shapes = _objective(row)
    elif isinstance(row, Starter):
        shapes = starter(row)
    else:
        shapes = card({"edges": row.edges, "points": row.points, "hidden": row.hidden_symbols})
    return whole(row.label, shapes)


def whole(label: str, *shapes: str) -> str:
    """A picture of the size of a card."""
    return svg.drawing(SIZE, SIZE, label, *shapes)


def _front(edges: Sequence[str], tint: str) -> str:
    symbols = (glyph(name, *place, 14) for name, place in zip(edges, _EDGE_PLACES, strict=True))
    return svg.box(1, 1, SIZE - 2, SIZE - 2, tint) + "".join(symbols)


def starter(side: Starter) -> str:
    return _front(side.edges, _STARTER_TINT) + svg.text("start", MIDDLE, MIDDLE, 11)


def back() -> str:
    return svg.box(1, 1, SIZE - 2, SIZE - 2, BACK) + svg.text("?", MIDDLE, MIDDLE, 20)


def card(seen: Mapping[str, Any]) -> str:
    """Of a view. The points are in the middle, and the hidden symbols in a dashed frame below."""
    if seen["edges"] is None:
        return back()
    parts, hidden = [_front(seen["edges"], svg.PAPER)], seen["hidden"]
    if seen["points"]:
        y = MIDDLE - 5 if hidden else MIDDLE
        parts.append(svg.text(seen["points"], MIDDLE, y, 17, font_weight=700))
    if hidden:
        step = 10
        left = MIDDLE - step * len(hidden) / 2
        width = step * len(hidden) + 2
        parts.append(svg.box(left - 1, 40, width, step + 2, BACK, stroke_dasharray="2 1.5"))
        parts += [glyph(name, left + step * (at + 0.5), 46, 8) for at, name in enumerate(hidden)]
    return "".join(parts)


def _objective(goal: Objective) -> str:
    columns, rows = {"column": (1, 3), "row": (3, 1), "table": (3, 3)}[goal.scope]
    step = 15
    symbols = (
        glyph(goal.symbol, MIDDLE + step * (x - columns // 2), 28 + step * (y - rows // 2), 12)
        for x in range(columns)
        for y in range(rows)
    )
    frame = svg.box(1, 1, SIZE - 2, SIZE - 2, svg.PAPER)
    return frame + "".join(symbols) + svg.text(goal.family, MIDDLE, SIZE - 11, 10)


KEY = [
    (svg.drawing(22, 22, meaning, drawn), meaning)
    for drawn, meaning in (
        *((glyph(name, 11, 11), name) for name in SYMBOLS),
        (svg.text(3, 11, 11, 16, font_weight=700), "a card's points"),
        (svg.box(2, 5, 18, 12, BACK, stroke_dasharray="2 1.5"), "its hidden symbols"),
        (svg.text("⚑", 11, 11, 16), "what a move adds to your objectives, as things stand"),
    )
]
