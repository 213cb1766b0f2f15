"""Codex cards in our own simple shapes. Each symbol has its own outline, so colour is a help."""

import functools
from collections.abc import Sequence

from codex_sim.game_parts import glyphs
from codex_sim.kit import svg

from ..rules.cards import (
    ADJACENT,
    ANY,
    KINGDOMS,
    ON_BOARD,
    SAME,
    SYMBOLS,
    Card,
    Objective,
    Starter,
)

WIDTH, HEIGHT = 96, 64
CORNER = 22  # the side of a corner's square, by which neighbours overlap

_GLYPHS = {"fungi": "mushroom", "plant": "leaf", "animal": "wolf", "insect": "butterfly"}
_COLOURS = {kingdom: glyphs.COLOURS[name] for kingdom, name in _GLYPHS.items()}
TINTS = {"fungi": "#f6d5cd", "plant": "#d3ebd2", "animal": "#d0e5f4", "insect": "#e7d7ee"}
_SIGNS = {"wild": "★", ANY: "?", SAME: "="}
_GOLD, _STARTER_TINT = "#c99700", "#eee8d5"


@functools.lru_cache(1024)
def picture(row: Card | Starter | Objective) -> str:
    draw = {Card: front, Starter: starter, Objective: objective}[type(row)]
    return whole(row.in_words, draw(row))  # type: ignore[operator]


def whole(label: str, *shapes: str) -> str:
    """A picture of the size of a card."""
    return svg.drawing(WIDTH, HEIGHT, label, *shapes)


def symbol(name: str, x: float, y: float, size: float = 16) -> str:
    if name in _SIGNS:
        return svg.text(_SIGNS[name], x, y, size * 1.1, font_weight=700)
    return glyphs.glyph(_GLYPHS.get(name, name), x, y, size)


@functools.lru_cache(1024)
def front(card: Card) -> str:
    parts = [_frame(TINTS[card.kingdom], card.corners, gold=card.deck == "gold")]
    needs = [name for name, count in zip(KINGDOMS, card.needs, strict=True) for _ in range(count)]
    parts.append(_row(needs, HEIGHT - 10, WIDTH - 2 * CORNER - 4, 10))
    y = HEIGHT / 2 + (-5 if card.name else 1)
    parts.append(
        svg.text(card.kingdom, WIDTH / 2, y, 9 if card.name else 10, fill=_COLOURS[card.kingdom])
    )
    if card.name:
        parts.append(svg.text(card.name, WIDTH / 2, HEIGHT / 2 + 5, 8, WIDTH - 8, font_weight=700))
    if card.points:
        parts += _scoring(card)
    return "".join(parts)


def _scoring(card: Card) -> list[str]:
    per, middle = card.points_per, WIDTH / 2
    parts = [svg.text(card.points, middle - (0 if per == "card" else 14), 12, 14, font_weight=700)]
    if per == "card":
        return parts
    parts.append(svg.text("×", middle - 2, 12, 10))
    if per in ADJACENT or per in ON_BOARD:
        kingdom = next(word for word in per.split() if word in KINGDOMS)
        edge = {"stroke_dasharray": "2 1.5"} if per in ADJACENT else {}
        parts.append(svg.box(middle + 3, 6, 18, 12, TINTS[kingdom], **edge))
        return [*parts, symbol(kingdom, middle + 12, 12, 8)]
    if per in SYMBOLS:
        return [*parts, symbol(per, middle + 10, 12, 11)]
    return [*parts, svg.text("ƒ" if card.function else "▣", middle + 10, 12, 11)]


def back(deck: str, kingdom: str) -> str:
    frame = _frame(TINTS[kingdom], ["blank"] * 4, gold=deck == "gold")
    return frame + symbol(kingdom, WIDTH / 2, HEIGHT / 2, 22)


def starter(side: Starter) -> str:
    centre = _row(side.centre_symbols, HEIGHT / 2, WIDTH - 2 * CORNER + 8, 16)
    return _frame(_STARTER_TINT, side.corners) + centre


def objective(goal: Objective) -> str:
    parts = [_frame(svg.PAPER, []), svg.text(goal.points, 12, 13, 15, font_weight=700)]
    parts.append(_row(goal.symbols, HEIGHT / 2 + 6, WIDTH - 12, 22))
    if goal.name:
        parts.append(svg.text(goal.name, 4, HEIGHT - 7, 7, WIDTH - 8, text_anchor="start"))
    if goal.kind == "most":
        parts += [svg.text("most", WIDTH / 2, 18, 12), symbol(goal.needs, WIDTH / 2, 42, 24)]
    if goal.function:
        words = goal.function.replace("_", " ")
        parts.append(svg.text(words, WIDTH / 2, HEIGHT / 2 + 6, 13, WIDTH - 8))
    if cells := goal.cells:
        xs, ys = [cell.x for cell in cells], [cell.y for cell in cells]
        step = min(13, 58 / (max(ys) - min(ys) + 1.5), 66 / 1.4 / (max(xs) - min(xs) + 1.5))
        for kingdom, x, y in cells:
            across = WIDTH / 2 + 8 + (x - (min(xs) + max(xs)) / 2) * step * 1.4
            down = HEIGHT / 2 - (y - (min(ys) + max(ys)) / 2) * step
            width, height = step * 2, step * 1.45
            tint = TINTS.get(kingdom, _STARTER_TINT)
            parts.append(svg.box(across - width / 2, down - height / 2, width, height, tint))
            parts.append(symbol(kingdom, across, down, step * 0.9))
    return "".join(parts)


def _frame(tint: str, corners: Sequence[str], gold: bool = False) -> str:
    edge = {"stroke": _GOLD, "stroke_width": 2.5} if gold else {}
    parts = [svg.box(1, 1, WIDTH - 2, HEIGHT - 2, tint, **edge)]
    for index, corner in enumerate(corners):
        if corner != "none":
            x, y = 1 + index % 2 * (WIDTH - CORNER - 2), 1 + index // 2 * (HEIGHT - CORNER - 2)
            parts.append(svg.box(x, y, CORNER, CORNER, svg.PAPER))
            shown = [] if corner == "blank" else corner.split("+")
            for place, name in enumerate(shown):
                at = CORNER / 2 + (place - 0.5) * 9 * (len(shown) - 1)
                parts.append(symbol(name, x + at, y + at, 15 if len(shown) == 1 else 10.5))
    return "".join(parts)


def _row(names: Sequence[str], y: float, room: float, size: float) -> str:
    step = min(size + 2, room / max(len(names), 1))
    left = (WIDTH - step * (len(names) - 1)) / 2
    return "".join(symbol(name, left + step * i, y, step * 0.9) for i, name in enumerate(names))


KEY = [
    (svg.drawing(22, 22, meaning, drawn), meaning)
    for drawn, meaning in (
        *((symbol(name, 11, 11), name) for name in (*SYMBOLS, "wild")),
        (svg.text("▣", 11, 11, 16), "each corner covered"),
        (svg.box(2, 5, 18, 12, svg.PAPER, stroke_dasharray="2 1.5"), "each adjacent card"),
        (svg.box(2, 5, 18, 12, svg.PAPER), "each card on the board"),
        (svg.box(2, 5, 18, 12, svg.PAPER, stroke=_GOLD, stroke_width=2.5), "a gold card"),
        (svg.text("⚑", 11, 11, 16), "what a move adds to your objectives"),
        (svg.text("ƒ", 11, 11, 16), "what a function of your own counts"),
        (symbol(ANY, 11, 11), "any kingdom"),
        (symbol(SAME, 11, 11), "all of one kingdom"),
    )
]
