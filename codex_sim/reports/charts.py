"""Bar and line charts, drawn to SVG here so that a page needs no script and no network."""

import io
import warnings
from collections.abc import Iterable
from typing import Any

import matplotlib
import pandas as pd
from markupsafe import Markup, escape
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from codex_sim.reports import words

# After Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ["#1683c4", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#777777"]

_SIZE, _SMALL_SIZE = (3.5, 2.3), (2.5, 1.8)  # inches
_INK = "#010203"  # stands for the page's own text colour
_STYLE: Any = {"svg.fonttype": "none", "svg.hashsalt": "", "text.parse_math": False}
_MOST_BARS = 150
_RARE = 1e-3  # of the highest bar; the axis ends before anything lower


def bars(frame: pd.DataFrame, along: str, title: str, unit: str, y_title: str) -> Markup:
    """Estimates along a whole number, with their intervals. Many shares are gathered in bands."""
    frame = frame[frame["estimate"].abs() >= _RARE * frame["estimate"].abs().max()]
    axes, width = _axes(title, along, y_title, unit), 1
    if unit == "share" and (span := frame[along].max() - frame[along].min()) > _MOST_BARS:
        width = -(-span // _MOST_BARS)
        frame = frame.groupby(frame[along] // width * width)["estimate"].sum().reset_index()
    else:
        axes.vlines(frame[along], frame["low"], frame["high"], _INK, linewidth=0.8, zorder=3)
    axes.bar(frame[along], frame["estimate"], 0.84 * width, color=COLOURS[0], gid="bar")
    return _drawn(axes)


def lines(
    frame: pd.DataFrame,
    along: str,
    title: str,
    unit: str,
    y_title: str,
    series: str | None = None,
    fair: Iterable[float] = (),
    now: float | None = None,
    band: float = 0,
) -> Markup:
    """Estimates along a number, in a band from `low` to `high`; a line for each `series`.

    Dashed lines mark the `fair` values, in a `band` to each side. A dotted one marks `now`.
    """
    axes = _axes(title, along, y_title, unit)
    for level in fair:
        axes.axhline(level, color=_INK, linestyle="--", linewidth=0.8, gid="fair")
        if band:
            axes.axhspan(level - band, level + band, color=COLOURS[2], alpha=0.16, linewidth=0)
    if now is not None:
        axes.axvline(now, color=_INK, linestyle=":", linewidth=1, gid="now")
        axes.text(
            now, 0.98, " now", color=_INK, size=8, va="top", transform=axes.get_xaxis_transform()
        )
    drawn: dict[str, Any] = {}
    for name, part in frame.groupby(series, sort=False) if series else [("", frame)]:
        part, colour = part.sort_values(along), COLOURS[len(drawn) % len(COLOURS)]
        x, low, middle, high = (part[c].astype(float) for c in (along, "low", "estimate", "high"))
        axes.fill_between(x, low, high, color=colour, alpha=0.18, linewidth=0)
        (drawn[str(name)],) = axes.plot(x, middle, ".-" if len(frame) < 60 else "-", color=colour)
    if series and drawn:
        style = {"fontsize": 8, "frameon": False, "labelcolor": _INK, "loc": "upper left"}
        with matplotlib.rc_context(_STYLE):
            axes.legend(drawn.values(), drawn, bbox_to_anchor=(0, -0.25), **style).set_gid("lines")
    return _drawn(axes)


def bands(frame: pd.DataFrame, along: str, title: str, y_title: str, limits: Any) -> Markup:
    """A mean along a number, inside the middle 50% and the middle 80% of its values."""
    axes = _axes(title, along, y_title, "number", _SMALL_SIZE)
    for low, high in (("p10", "p90"), ("p25", "p75")):
        axes.fill_between(frame[along], frame[low], frame[high], color=COLOURS[0], alpha=0.18, lw=0)
    axes.plot(frame[along], frame["estimate"], color=COLOURS[0])
    axes.update_datalim([(frame[along].min(), limit) for limit in limits])
    return _drawn(axes)


def side_by_side(figures: Iterable[Markup]) -> Markup:
    return Markup('<div class="charts">{}</div>').format(Markup().join(figures))


def _axes(title: str, x_title: str, y_title: str, unit: str, size: Any = _SIZE) -> Any:
    axes: Any = Figure(size).subplots()
    text = {"color": _INK, "parse_math": False}
    axes.set_title(title, loc="left", fontsize=10, fontweight="bold", **text)
    axes.set_xlabel(words.plain(x_title), fontsize=8.5, **text)
    axes.set_ylabel(y_title, fontsize=8.5, **text)
    axes.spines[:].set_visible(False)
    axes.tick_params(labelsize=8.5, colors=_INK, length=0)
    axes.grid(axis="y", color=_INK, alpha=0.12)
    axes.set_axisbelow(True)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    axes.yaxis.set_major_locator(MaxNLocator(5))
    scale, sign = (100, "%") if unit == "share" else (1, "")
    axes.yaxis.set_major_formatter(FuncFormatter(lambda y, _: f"{round(y * scale, 9):,g}{sign}"))
    return axes


def _drawn(axes: Any) -> Markup:
    out = io.StringIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser draws the text, in its own fonts
        axes.figure.savefig(
            out,
            format="svg",
            bbox_inches="tight",
            transparent=True,
            metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]),
        )
    picture = out.getvalue().replace(_INK, "currentColor")
    label = escape(f"A chart. {axes.get_title('left')}: {axes.get_ylabel()} by {axes.get_xlabel()}")
    picture = picture[picture.index("<svg") :]
    return Markup(f'<div class="chart" role="img" aria-label="{label}">{picture}</div>')
