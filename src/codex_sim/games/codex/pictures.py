"""Codex cards in our own simple shapes. Each symbol has its own outline, so colour is a help."""

from collections.abc import Sequence

from codex_sim.engine import svg
from codex_sim.games.codex.cards import KINGDOMS, Card, Objective, Starter

WIDTH, HEIGHT = 96, 64
CORNER = 22  # the side of a corner's square, by which neighbours overlap

_COLOURS = {"fungi": "#c8402f", "plant": "#2f8548", "animal": "#2273b0", "insect": "#84449c"}
_TINTS = {"fungi": "#f6d5cd", "plant": "#d3ebd2", "animal": "#d0e5f4", "insect": "#e7d7ee"}
_OBJECT_COLOUR, _GOLD, _STARTER_TINT = "#6d5716", "#c99700", "#eee8d5"

# Each fits a square of 16 around the origin.
_OUTLINES = {
    "fungi": "M-8 1A8 8 0 0 1 8 1H2.5V8H-2.5V1Z",
    "plant": "M-7 7C-9-3-1-8 7-7C8 1 3 9-7 7Z",
    "animal": "M-7-8L-2-3H2L7-8L7 1L0 8L-7 1Z",
    "insect": "M0-2L8-7V7L0 2L-8 7V-7Z",
    "quill": "M-7 8L-4 0L7-8L3 3L-3 4Z",
    "inkwell": "M-3-7H3V-3L7 0V7H-7V0L-3-3Z",
    "manuscript": "M-6-8H6V8H-6ZM-3.5-5V-3H3.5V-5ZM-3.5-1V1H3.5V-1ZM-3.5 3V5H3.5V3Z",
}


def picture(row: Card | Starter | Objective) -> str:
    draw = {Card: front, Starter: starter, Objective: objective}[type(row)]
    return svg.drawing(WIDTH, HEIGHT, row.label, draw(row))  # type: ignore[operator]


def symbol(name: str, x: float, y: float, size: float = 16) -> str:
    outline = svg.tag("path", d=_OUTLINES[name], fill=_COLOURS.get(name, _OBJECT_COLOUR))
    return svg.moved(x, y, outline, scale=size / 16)


def front(card: Card) -> str:
    parts = [_frame(_TINTS[card.kingdom], card.corners, gold=card.deck == "gold")]
    needs = [name for name, count in zip(KINGDOMS, card.needs, strict=True) for _ in range(count)]
    parts.append(_row(needs, HEIGHT - 10, WIDTH - 2 * CORNER - 4, 10))
    parts.append(svg.text(card.kingdom, WIDTH / 2, HEIGHT / 2 + 1, 10, fill=_COLOURS[card.kingdom]))
    if card.points:
        per = card.points_per
        parts.append(
            svg.text(card.points, WIDTH / 2 - (per != "card") * 10, 12, 15, font_weight=700)
        )
        if per == "corner":
            parts.append(svg.text("×▣", WIDTH / 2 + 9, 12, 11))
        elif per != "card":
            parts += [svg.text("×", WIDTH / 2 + 2, 12, 11), symbol(per, WIDTH / 2 + 13, 12, 11)]
    return "".join(parts)


def back(deck: str, kingdom: str) -> str:
    frame = _frame(_TINTS[kingdom], ["blank"] * 4, gold=deck == "gold")
    return frame + symbol(kingdom, WIDTH / 2, HEIGHT / 2, 22)


def starter(side: Starter) -> str:
    centre = _row(side.centre_symbols, HEIGHT / 2, WIDTH - 2 * CORNER + 8, 16)
    return _frame(_STARTER_TINT, side.corners) + centre


def objective(goal: Objective) -> str:
    parts = [_frame(svg.PAPER, []), svg.text(goal.points, 12, 13, 15, font_weight=700)]
    parts.append(_row(goal.symbols, HEIGHT / 2 + 6, WIDTH - 12, 22))
    if cells := goal.cells:
        xs, ys = [cell.x for cell in cells], [cell.y for cell in cells]
        step = min(13, 58 / (max(ys) - min(ys) + 1.5), 66 / 1.4 / (max(xs) - min(xs) + 1.5))
        for kingdom, x, y in cells:
            across = WIDTH / 2 + 8 + (x - (min(xs) + max(xs)) / 2) * step * 1.4
            down = HEIGHT / 2 - (y - (min(ys) + max(ys)) / 2) * step
            width, height = step * 2, step * 1.45
            parts.append(
                svg.box(across - width / 2, down - height / 2, width, height, _TINTS[kingdom])
            )
            parts.append(symbol(kingdom, across, down, step * 0.9))
    return "".join(parts)


def _frame(tint: str, corners: Sequence[str], gold: bool = False) -> str:
    edge = {"stroke": _GOLD, "stroke_width": 2.5} if gold else {}
    parts = [svg.box(1, 1, WIDTH - 2, HEIGHT - 2, tint, **edge)]
    for index, corner in enumerate(corners):
        if corner != "none":
            x, y = 1 + index % 2 * (WIDTH - CORNER - 2), 1 + index // 2 * (HEIGHT - CORNER - 2)
            parts.append(svg.box(x, y, CORNER, CORNER, svg.PAPER))
            if corner != "blank":
                parts.append(symbol(corner, x + CORNER / 2, y + CORNER / 2, 15))
    return "".join(parts)


def _row(names: Sequence[str], y: float, room: float, size: float) -> str:
    step = min(size + 2, room / max(len(names), 1))
    left = (WIDTH - step * (len(names) - 1)) / 2
    return "".join(symbol(name, left + step * i, y, step * 0.9) for i, name in enumerate(names))
