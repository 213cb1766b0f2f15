"""What `price` needs to know of a card: its properties, and how else to change its strength."""

from typing import Any

import numpy as np

from ..rules.cards import KINGDOMS, MOST_NEEDED, MOST_POINTS, SYMBOLS, Card, symbols_on

_CORNERS = ("nw", "ne", "sw", "se")


def properties(row: Any) -> dict[str, float]:
    if not isinstance(row, Card):
        return {}
    symbols = symbols_on(row.corners)
    kingdoms = sum(symbol in KINGDOMS for symbol in symbols)
    per = row.points_per
    way = "" if per == "card" else " per corner" if per == "corner" else " per thing counted"
    if per == "card" and any(row.needs):
        way = " with needs"
    return {
        "an open corner": sum(corner != "none" for corner in row.corners),
        "a kingdom symbol": kingdoms,
        "an object": len(symbols) - kingdoms,
        "a wild": row.corners.count("wild"),
        "one more need": sum(row.needs),
        f"a point{way}": row.points,
    }


def nudge(row: Any, generator: Any) -> dict[str, Any]:
    """On the printed cards, more of one thing always comes with less of another."""
    if not isinstance(row, Card):
        return {}
    words = [
        "none",
        "none",
        "blank",
        "blank",
        row.kingdom,
        generator.choice(KINGDOMS),
        generator.choice(SYMBOLS[len(KINGDOMS) :]),
    ]
    change: dict[str, Any] = {
        str(c): str(generator.choice(words)) for c in generator.choice(_CORNERS, 2, replace=False)
    }
    if row.points_per == "card":
        change["points"] = int(np.clip(row.points + generator.integers(-1, 2), 0, MOST_POINTS))
    if needed := row.needs[KINGDOMS.index(row.kingdom)]:
        change[f"needs_{row.kingdom}"] = int(min(needed + generator.integers(-1, 2), MOST_NEEDED))
    return change


def remedies(row: Any, is_weak: bool) -> tuple[str, list[dict[str, Any]]]:
    if not isinstance(row, Card):
        return "it is rarely met" if is_weak else "it is met too often", []
    needs, corners = (
        dict(zip(KINGDOMS, row.needs, strict=True)),
        dict(zip(_CORNERS, row.corners, strict=True)),
    )
    changes: list[dict[str, Any]] = []
    if is_weak and sum(needs.values()) > 1:
        for total in sorted(
            {min(most, sum(needs.values()) - 1) for most in (5, 4, 3, 2)}, reverse=True
        ):
            while sum(needs.values()) > total:
                needs[max(needs, key=needs.__getitem__)] -= 1
            changes.append({f"needs_{kingdom}": count for kingdom, count in needs.items()})
        return "it is rarely affordable", changes
    if is_weak:
        for corner in sorted(corners, key=lambda name: corners[name] != "none"):
            if corners[corner] in ("none", "blank"):
                changes.append({**(changes[-1] if changes else {}), corner: row.kingdom})
        return "its corners give too little", changes
    for corner in sorted(
        corners, key=lambda name: -len(symbols_on([corners[name]])) - (corners[name] == "wild")
    ):
        if corners[corner] != "none":
            changes.append({**(changes[-1] if changes else {}), corner: "none"})
    return "it has too many open corners and symbols", changes
