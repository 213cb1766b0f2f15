"""The little SVG that games need to draw their cards. All text is escaped here."""

import hashlib
import math
import textwrap
from collections.abc import Sequence
from html import escape

INK, PAPER = "#22252a", "#fffdf7"
PLAIN_WIDTH, PLAIN_HEIGHT = 72, 100

_GAP, _CAPTION, _CARDS_A_ROW = 6, 16, 4
_LETTER = 0.6  # its width, as a part of its size


def tag(name: str, *children: str, **attributes: object) -> str:
    """An element. Write an attribute's hyphens as underscores. Children are SVG, not text."""
    listed = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(_short(value))}"'
        for key, value in attributes.items()
    )
    return f"<{name}{listed}>{''.join(children)}</{name}>"


def text(
    words: object, x: float, y: float, size: float, room: float = math.inf, **attributes: object
) -> str:
    """Text centred on a point. It gets smaller if it would be wider than `room`."""
    style = {"text_anchor": "middle", "fill": INK} | attributes
    size = min(size, room / _LETTER / max(len(str(words)), 1))
    return tag("text", escape(str(words)), x=x, y=y + size * 0.35, font_size=size, **style)


def box(x: float, y: float, width: float, height: float, fill: str, **attributes: object) -> str:
    style = {"rx": 3, "stroke": INK, "stroke_width": 0.8} | attributes
    return tag("rect", x=x, y=y, width=width, height=height, fill=fill, **style)


def moved(x: float, y: float, *children: str, scale: float = 1) -> str:
    return tag("g", *children, transform=f"translate({x:g} {y:g}) scale({scale:g})")


def button(label: str, *children: str, action: object = None, pick: str | None = None) -> str:
    """On the play page, a click on it takes an action, or picks something for `shown`."""
    does = {"data_pick": pick} if action is None else {"data_action": action}
    return tag("g", *children, role="button", tabindex=0, aria_label=label, **does)


def preview(*children: str) -> str:
    """Inside a button: what its move leaves there. It shows under the pointer, and in advice."""
    return tag("g", *children, class_="preview")


def reusable(shapes: str) -> tuple[str, str]:
    """For shapes that a picture repeats: what it holds once, and what then stands for them."""
    name = f"shape-{hashlib.sha256(shapes.encode()).hexdigest()[:10]}"
    return tag("defs", tag("g", shapes, id=name)), tag("use", href=f"#{name}")


def shown(pick: str, *children: str, is_picked: bool = True) -> str:
    """What shows only while that is picked, or only while it is not."""
    return tag("g", *children, **{"data_for" if is_picked else "data_unless": pick})


def drawing(width: float, height: float, label: str, *children: str) -> str:
    """A whole picture, with a label for tooltips and screen readers."""
    return tag(
        "svg",
        tag("title", escape(label)),
        *children,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width:g} {height:g}",
        width=width,
        height=height,
        role="group" if any('role="button"' in child for child in children) else "img",
        style="max-width: 100%; height: auto",
        font_family="system-ui, sans-serif",
    )


def shelf(label: str, cards: Sequence[tuple[str, str]], width: float, height: float) -> str:
    """A picture of cards of one size side by side. Each is its SVG and a caption."""
    across, down = width + _GAP, height + _CAPTION
    parts = [
        moved(
            at % _CARDS_A_ROW * across,
            at // _CARDS_A_ROW * down,
            shapes,
            text(caption, width / 2, height + _CAPTION / 2, 10, across),
        )
        for at, (shapes, caption) in enumerate(cards)
    ] or [text("no cards", width / 2, height / 2, 11)]
    rows = max(-(-len(cards) // _CARDS_A_ROW), 1)
    return drawing(_CARDS_A_ROW * across, rows * down, label, *parts)


def spread(cards: Sequence[tuple[str, str]]) -> str:
    """Whole pictures side by side, as many to a row as there is room for. Each has a caption."""
    laid = [
        tag("div", picture, tag("small", escape(caption)) if caption else "", class_="piece")
        for picture, caption in cards
    ] or [tag("small", "no cards")]
    return tag("div", *laid, class_="spread", style="display: flex; flex-wrap: wrap")


def plain_card(name: str, fields: Sequence[tuple[str, object]]) -> str:
    """The shapes of a card of PLAIN_WIDTH by PLAIN_HEIGHT: its name, and a line for each field."""
    heading = textwrap.wrap(name, 13, max_lines=3, placeholder="…")
    top = 8 + 12 * len(heading)
    parts = [box(1, 1, PLAIN_WIDTH - 2, PLAIN_HEIGHT - 2, PAPER, rx=5)]
    parts.append(box(3, 3, PLAIN_WIDTH - 6, top - 3, "#e9e2cd", stroke="none"))
    room, middle = PLAIN_WIDTH - 8, PLAIN_WIDTH / 2
    for at, line in enumerate(heading):
        parts.append(text(line, middle, 11 + 12 * at, 11, room, font_weight=700))
    step = min(14, (PLAIN_HEIGHT - top - 6) / max(len(fields), 1))
    for at, (field, value) in enumerate(fields):
        words = f"{field.replace('_', ' ')} {value}"
        parts.append(text(words, middle, top + 3 + step * (at + 0.5), step * 0.8, room))
    return "".join(parts)


def _short(value: object) -> str:
    return f"{round(value, 2):g}" if isinstance(value, float) else str(value)
