"""Spaces, tiles and items in our own simple shapes. Each gem has its own outline."""

from collections.abc import Sequence

from codex_sim.game_parts.pictures import BACK
from codex_sim.kit import svg

from ..rules.cards import DECKS, GEMS, NUMERALS, Item, Space, Tile

WIDTH, HEIGHT = 96, 64

# An outline that fits a square of 16 around the origin, and a fill; for each gem, then a wild.
_GEMS = (
    ("M-8-2L-4-7H4L8-2L0 8Z", "#ffffff"),
    ("M0-8L7-4V4L0 8L-7 4V-4Z", "#d1493a"),
    ("M0-8L8 7H-8Z", "#3f8fd0"),
    ("M-5-7H5V7H-5Z", "#45a865"),
    ("M0-8L2-3L8-2L4 2L5 8L0 5L-5 8L-4 2L-8-2L-2-3Z", "#e6b422"),
)
TINTS = {"jewelry": "#f7ecc9", "artifact": "#e2e4f0", "tile": "#e9dfd0"}


def picture(row: Space | Tile | Item) -> str:
    draw = {Space: space, Tile: tile, Item: item}[type(row)]
    return whole(row.label, draw(row))  # type: ignore[operator]


def whole(label: str, *shapes: str) -> str:
    """A picture of the size of a card."""
    return svg.drawing(WIDTH, HEIGHT, label, *shapes)


def gem(which: int, x: float, y: float, size: float = 16) -> str:
    outline, fill = _GEMS[which]
    shape = svg.tag("path", d=outline, fill=fill, stroke=svg.INK, stroke_linejoin="round")
    return svg.moved(x, y, shape, scale=size / 16)


def coin(x: float, y: float, size: float = 16) -> str:
    return svg.tag("circle", cx=x, cy=y, r=size / 2, fill="#e6b422", stroke=svg.INK)


def gem_row(counts: Sequence[int], y: float, left: float = 0, width: float = WIDTH) -> str:
    """Each gem that is counted, after its number, centred in this width."""
    shown = [(which, count) for which, count in enumerate(counts) if count]
    step = min(30, (width - 6) / max(len(shown), 1))
    parts = []
    for index, (which, count) in enumerate(shown):
        middle = left + width / 2 + step * (index - (len(shown) - 1) / 2)
        size = step * (0.5 if count < 10 else 0.36)
        parts.append(svg.text(count, middle - step * 0.04, y, size, text_anchor="end"))
        parts.append(gem(which, middle + step * 0.25, y, step * 0.5))
    return "".join(parts)


def space(row: Space) -> str:
    frame = svg.box(1, 1, WIDTH - 2, HEIGHT - 2, svg.PAPER, stroke_dasharray="3 2")
    return frame + svg.text(row.family, WIDTH / 2, 16, 11) + gem_row(row.cost, 42)


def tile(row: Tile) -> str:
    yields = gem_row([*row.yields, row.yields_wild], 46)
    return _card("tile", row.points, row.name or "mine") + _line("each round") + yields


def item(row: Item, cost: Sequence[int] | None = None) -> str:
    """`cost` is what a player pays for it, if that is not the printed one."""
    title = row.name or f"{row.deck} {NUMERALS[row.tier - 1]}"
    paid = row.cost if cost is None else cost
    price = gem_row(paid, 51) or svg.text("free", WIDTH / 2, 51, 12)
    return (
        _card(row.deck, row.points, title)
        + _line(row.effect_text.replace("rights", "mines"))
        + price
    )


def back(deck: str, tier: int) -> str:
    frame = svg.box(1, 1, WIDTH - 2, HEIGHT - 2, BACK)
    return frame + svg.text(f"{deck} {NUMERALS[tier - 1]}", WIDTH / 2, HEIGHT / 2, 13)


def _line(words: str) -> str:
    return svg.text(words, WIDTH / 2, 31, 10, WIDTH + 6)


def _card(tint: str, points: int, title: str) -> str:
    return (
        svg.box(1, 1, WIDTH - 2, HEIGHT - 2, TINTS[tint])
        + svg.text(points, 11, 13, 15, 20, font_weight=700)
        + svg.text(title, WIDTH - 5, 13, 10, WIDTH - 22, text_anchor="end")
    )


KEY = [
    (svg.drawing(22, 22, meaning, drawn), meaning)
    for drawn, meaning in (
        *((gem(which, 11, 11), name) for which, name in enumerate(GEMS)),
        (coin(11, 11), "gold"),
        (gem(len(GEMS), 11, 11), "a wild: any gem that you choose"),
        (svg.text(2, 11, 11, 16, font_weight=700), "a card's points, at its top left"),
        *((svg.box(2, 4, 18, 14, TINTS[name]), name) for name in DECKS),
        (svg.box(2, 4, 18, 14, TINTS["tile"]), "a mine"),
    )
]
