"""A table of leads for each pair of things, tinted by their sign and size."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd
from markupsafe import Markup

from codex_sim.analysis.verdicts import STRONG, WEAK
from codex_sim.reports import words
from codex_sim.reports.labels import Label
from codex_sim.reports.page import render

_ABOVE, _BELOW = "213,94,0", "0,114,178"
_DARKEST = 0.55


def matrix(
    frame: pd.DataFrame,
    down: tuple[str, Mapping[Any, Label]],
    across: tuple[str, Mapping[Any, Label]],
    full_scale: float,
    corner: str = "",
) -> Markup:
    """Leads in percentage points. `down` and `across` each name a key, and label its values."""
    found = {(getattr(r, down[0]), getattr(r, across[0])): r for r in frame.itertuples()}
    rows = [
        (label, [_cell(found.get((one, other)), full_scale) for other in across[1]])
        for one, label in down[1].items()
    ]
    return render("matrix.html", corner=corner, columns=across[1].values(), rows=rows)


def _cell(row: Any, full_scale: float) -> dict[str, Any] | None:
    if row is None or math.isnan(row.estimate):
        return None
    # The near end of the interval sets the tint, so that noise stays pale.
    at_least = max(0, row.low, -row.high)
    tint = _DARKEST * min(at_least / full_scale, 1)
    return {
        "text": words.amount(row.estimate, "share", signed=True).removesuffix("%"),
        "reach": "±" + words.amount((row.high - row.low) / 2, "share").removesuffix("%"),
        "colour": f"rgba({_ABOVE if row.estimate > 0 else _BELOW},{tint:.2f})",
        "is_bold": row.verdict in (STRONG, WEAK),
    }
