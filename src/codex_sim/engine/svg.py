"""The little SVG that games need to draw their cards. All text is escaped here."""

from html import escape

INK, PAPER, FAINT = "#22252a", "#fffdf7", "#b9b5aa"


def tag(name: str, *children: str, **attributes: object) -> str:
    """An element. Write an attribute's hyphens as underscores. Children are SVG, not text."""
    listed = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(_short(value))}"'
        for key, value in attributes.items()
    )
    return f"<{name}{listed}>{''.join(children)}</{name}>"


def text(words: object, x: float, y: float, size: float, **attributes: object) -> str:
    """Text centred on a point."""
    style = {"text_anchor": "middle", "fill": INK} | attributes
    return tag("text", escape(str(words)), x=x, y=y + size * 0.35, font_size=size, **style)


def box(x: float, y: float, width: float, height: float, fill: str, **attributes: object) -> str:
    style = {"rx": 3, "stroke": INK, "stroke_width": 0.8} | attributes
    return tag("rect", x=x, y=y, width=width, height=height, fill=fill, **style)


def moved(x: float, y: float, *children: str, scale: float = 1) -> str:
    return tag("g", *children, transform=f"translate({x:g} {y:g}) scale({scale:g})")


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
        role="img",
        font_family="system-ui, sans-serif",
    )


def _short(value: object) -> str:
    return f"{round(value, 2):g}" if isinstance(value, float) else str(value)
