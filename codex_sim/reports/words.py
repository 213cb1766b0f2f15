"""Numbers and lists as a reader wants them."""

import math
from collections.abc import Sequence
from typing import Any

from codex_sim.engine.game import Game
from codex_sim.engine.topics import Measure
from codex_sim.tables import text

_MOST_NAMED = 3

BORDERLINE = (
    "Measured closely, and right at that limit. A verdict allows for how many things are judged "
    "at once, so it needs a little more room than the brackets show."
)


def amount(value: float, unit: str, width: float = 0, signed: bool = False) -> str:
    """A number with as many decimals as an interval of this width deserves."""
    if math.isnan(value):
        return "–"
    scale = 100 if unit == "share" else 1
    fewest = {"share": 1, "rating": 0}.get(unit, 2)
    decimals = (
        min(fewest + 1, max(fewest, -math.floor(math.log10(width * scale))))
        if width > 0
        else fewest
    )
    number = f"{round(value * scale, decimals) + 0.0:{'+' if signed else ''},.{decimals}f}"
    return number.replace("-", "−") + ("%" if unit == "share" else "")


def interval(row: Any, unit: str, signed: bool = False) -> str:
    """ "50.5 to 50.7%" for a row with `low` and `high`."""
    if math.isnan(row.low):
        return "too few games"
    low, high = (amount(end, unit, row.high - row.low, signed) for end in (row.low, row.high))
    return f"{low.removesuffix('%')} to {high}"


def estimate(row: Any, unit: str, signed: bool = False) -> str:
    return amount(row.estimate, unit, row.high - row.low, signed)


def with_interval(row: Any, unit: str, signed: bool = False) -> str:
    return f"{estimate(row, unit, signed)} ({interval(row, unit, signed)})"


def title_of(measure: Measure) -> str:
    return f"{measure.title} (association, not effect)" if measure.association else measure.title


def points(share: float) -> str:
    """A difference between shares, in percentage points."""
    return f"{share * 100:.3g} percentage point{'' if share == 0.01 else 's'}"


def listed(items: Sequence[str], most: int = _MOST_NAMED) -> str:
    """ "a, b and c", or "a, b, c and 4 more"."""
    return text.listed(items, most=most + 1)


def plain(name: str) -> str:
    """A rule's or a column's name, as words."""
    return name.replace("_", " ")


def sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}."


def bots(labels: Sequence[str]) -> str:
    return f"the bot{'s' if len(labels) > 1 else ''} {listed(labels, 9)}"


def ending(game: Game, reason: str) -> str:
    return game.spec.display.endings.get(reason, f"by “{plain(reason)}”")
