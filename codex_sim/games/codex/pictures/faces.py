"""Codex cards in our own simple shapes. Each symbol has its own outline, so colour is a help."""

from collections.abc import Sequence

from codex_sim.kit import glyphs, svg

from ..rules.cards import KINGDOMS, Card, Objective, Starter

WIDTH, HEIGHT = 96, 64
CORNER = 22  # the side of a corner's square, by which neighbours overlap

_GLYPHS = {"fungi": "mushroom", "plant": "leaf", "animal": "wolf", "insect": "butterfly"}
_COLOURS = {kingdom: glyphs.COLOURS[name] for kingdom, name in _GLYPHS.items()}
_TINTS = {"fungi": "#f6d5cd", "plant": "#d3ebd2", "animal": "#d0e5f4", "insect": "#e7d7ee"}
_GOLD, _STARTER_TINT = "#c99700", "#eee8d5"


def picture(row: Card | Starter | Objective) -> str:
    draw = {Card: front, Starter: starter, Objective: objective}[type(row)]
    return svg.drawing(WIDTH, HEIGHT, row.label, draw(row))  # type: ignore[operator]


def symbol(name: str, x: float, y: float, size: float = 16) -> str:
    return glyphs.glyph(_GLYPHS.get(name, name), x, y, size)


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
