"""What the pictures of the built-in games share."""

from collections.abc import Sequence

from codex_sim.kit import svg

OFFER, BACK = "#fff2c6", "#e4e2dc"  # the fills of what can be clicked, and of a card's back
LOSS = "#a8321f"

Placed = tuple[int, int, str]  # x, y and what is drawn there


def dimmed(*shapes: str) -> str:
    """Something that keeps its place, but cannot be used now."""
    return svg.tag("g", *shapes, opacity=0.4)


def latest(width: float, height: float) -> str:
    """The outline of the card that was laid last."""
    return svg.box(1, 1, width - 2, height - 2, "none", stroke_width=2.5, stroke_dasharray="6 3")


def board(
    things: Sequence[Placed], size: tuple[float, float], step: tuple[float, float], *first: str
) -> str:
    """Things of one `size`, with y upward. A `step` is the way from one place to the next."""
    (across, up), (xs, ys, _) = step, zip(*things, strict=True)
    parts = (
        svg.moved((x - min(xs)) * across, (max(ys) - y) * up, drawn)
        for x, y, drawn in things
        if drawn
    )
    width, height = (max(xs) - min(xs)) * across + size[0], (max(ys) - min(ys)) * up + size[1]
    return svg.drawing(width, height, "A board", *first, *parts)
