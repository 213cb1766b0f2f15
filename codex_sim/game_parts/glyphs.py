"""Symbols for cards, in our own simple shapes. Each has its own outline, so colour is a help."""

from codex_sim.kit import svg

COLOURS = {"mushroom": "#c8402f", "leaf": "#2f8548", "wolf": "#2273b0", "butterfly": "#84449c"}
_OBJECT_COLOUR = "#6d5716"

# Each fits a square of 16 around the origin.
_OUTLINES = {
    "mushroom": "M-8 1A8 8 0 0 1 8 1H2.5V8H-2.5V1Z",
    "leaf": "M-7 7C-9-3-1-8 7-7C8 1 3 9-7 7Z",
    "wolf": "M-7-8L-2-3H2L7-8L7 1L0 8L-7 1Z",
    "butterfly": "M0-2L8-7V7L0 2L-8 7V-7Z",
    "quill": "M-7 8L-4 0L7-8L3 3L-3 4Z",
    "inkwell": "M-3-7H3V-3L7 0V7H-7V0L-3-3Z",
    "manuscript": "M-6-8H6V8H-6ZM-3.5-5V-3H3.5V-5ZM-3.5-1V1H3.5V-1ZM-3.5 3V5H3.5V3Z",
}


def glyph(name: str, x: float, y: float, size: float = 16) -> str:
    outline = svg.tag("path", d=_OUTLINES[name], fill=COLOURS.get(name, _OBJECT_COLOUR))
    return svg.moved(x, y, outline, scale=size / 16)
