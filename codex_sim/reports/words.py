"""Numbers and lists as a reader wants them."""

import math
from collections.abc import Sequence
from typing import Any

from codex_sim.analysis.fairness import FAIR, TOO_STRONG, TOO_WEAK
from codex_sim.analysis.verdicts import HIGHER, LEVELLED, LOWER, STRONG, WEAK
from codex_sim.engine.game import Game
from codex_sim.engine.topics import Measure
from codex_sim.game_parts.card_games import counted as counted
from codex_sim.tables import text

_MOST_NAMED = 3
_ONE_DIGIT = 3  # a reach gets one digit from 3 on, and two below: ±3, ±2.9

TONES = ("above", "below", "level", "open")
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
ON_INTERVALS = "A ± reaches across the 95% interval."

BORDERLINE = (
    "Measured closely, and right at that limit. A verdict allows for how many things are judged "
    "at once, so it needs a little more room than the ± shows."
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


def rounded(value: float, unit: str, signed: bool = False) -> str:
    """For an axis or a fair share: with no decimal that is zero, and never more than one."""
    scale, sign = (100, "%") if unit == "share" else (1, "")
    number = round(value * scale, 1) + 0.0
    return f"{number:{'+' if signed and number else ''},g}".replace("-", "−") + sign


def estimate_and_reach(row: Any, unit: str, signed: bool = False) -> tuple[str, str]:
    """ "57%" and "±4": both to the decimal that the interval deserves, which they never narrow."""
    if math.isnan(row.estimate) or math.isnan(row.low):
        return amount(row.estimate, unit, signed=signed), "too few games"
    scale = 100 if unit == "share" else 1
    reach = scale * max(row.estimate - row.low, row.high - row.estimate)
    most = {"share": 1, "rating": 0}.get(unit, 2)
    decimals = min(max(-math.floor(math.log10(reach / _ONE_DIGIT)), 0), most) if reach > 0 else most
    step = 10**-decimals
    number = f"{round(row.estimate * scale, decimals) + 0.0:{'+' if signed else ''},.{decimals}f}"
    number = number.replace("-", "−") + ("%" if unit == "share" else "")
    return number, f"±{math.ceil(round(reach / step, 6)) * step:,.{decimals}f}"


def estimate(row: Any, unit: str, signed: bool = False) -> str:
    return estimate_and_reach(row, unit, signed)[0]


def about(row: Any, unit: str, signed: bool = False) -> str:
    """ "57% (±4)", for a row with an `estimate`, `low` and `high`."""
    figure, reach = estimate_and_reach(row, unit, signed)
    return figure if row.low == row.high else f"{figure} ({reach})"


def said(verdict: str) -> str:
    """A verdict of a frame, as a page says it."""
    return {STRONG: TOO_STRONG, WEAK: TOO_WEAK}.get(verdict, verdict)


def tone_of(verdict: str) -> str:
    """Which of TONES colours it."""
    if verdict in (STRONG, TOO_STRONG, HIGHER):
        return "above"
    if verdict in (WEAK, TOO_WEAK, LOWER):
        return "below"
    return "level" if verdict in (LEVELLED, FAIR) else "open"


def title_of(measure: Measure) -> str:
    return f"{measure.title} (association, not effect)" if measure.association else measure.title


def points(share: float) -> str:
    """A difference between shares, in percentage points."""
    return f"{share * 100:.3g} percentage point{'' if share == 0.01 else 's'}"


def listed(items: Sequence[str], most: int = _MOST_NAMED) -> str:
    """ "a, b and c", or "a, b, c and 4 more"."""
    return text.listed(items, most=most + 1)


def named(names: Sequence[str], most: int = _MOST_NAMED) -> str:
    """As `listed`, for cards, whose own commas must not seem to part them."""
    return listed([f"“{name}”" if "," in name else name for name in names], most)


def clauses(items: Sequence[str]) -> str:
    """ "a, b, and c": the comma keeps long parts apart, or a semicolon if they have commas."""
    mark = ";" if len(items) > 2 and any(", " in item for item in items) else ","
    return f"{mark} and ".join(filter(None, [f"{mark} ".join(items[:-1]), *items[-1:]]))


def plain(name: str) -> str:
    """A rule's or a column's name, as words."""
    return name.replace("_", " ")


def sentence(words: str) -> str:
    return f"{capital(words)}."


def capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def lower(words: str) -> str:
    return words[:1].lower() + words[1:]


def is_or_are(count: int) -> str:
    return "is" if count == 1 else "are"


def seat(number: int) -> str:
    return f"the {ORDINALS[number]} seat"


def bots(labels: Sequence[str]) -> str:
    return f"the bot{'s' if len(labels) > 1 else ''} {listed(labels, 9)}"


def ending(game: Game, reason: str) -> str:
    return game.spec.display.endings.get(reason, f"by “{plain(reason)}”")
