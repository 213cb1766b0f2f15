"""Bar and line charts, drawn to SVG here so that a page needs no script and no network."""

from collections.abc import Iterable
from typing import Any

import altair as alt
import pandas as pd
import vl_convert
from markupsafe import Markup

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"]
WIDTH, HEIGHT = 300, 170
SMALL_WIDTH, SMALL_HEIGHT = 190, 120
_SHORT_LABEL = 12  # characters; three such fit side by side in a legend


def as_svg(chart: Any) -> str:
    styled = (
        chart.configure(background="transparent", font="system-ui, sans-serif")
        .configure_view(stroke=None)
        .configure_axis(
            gridColor="#e8e5dc", labelFontSize=11, titleFontSize=11, titleFontWeight=400
        )
        .configure_title(anchor="start", fontSize=13)
        .configure_legend(orient="bottom", title=None, labelFontSize=11, columns=3)
        .configure_range(category=COLOURS)
    )
    with alt.data_transformers.disable_max_rows():
        return vl_convert.vegalite_to_svg(styled.to_dict(validate=False), allowed_base_urls=[])


def figure(chart: Any) -> Markup:
    return Markup(f'<figure class="chart">{as_svg(chart)}</figure>')


def bars(frame: pd.DataFrame, along: str, title: str, unit: str, y_title: str) -> Markup:
    """Estimates along a whole number, with their intervals."""
    base = alt.Chart(frame.assign(left=frame[along] - 0.42, right=frame[along] + 0.42, floor=0))
    x, y = _along("left", along), _up("estimate", unit, y_title)
    columns = base.mark_rect(color=COLOURS[0], opacity=0.8).encode(x=x, x2="right", y=y, y2="floor")
    errors = base.mark_rule(color="#22252a").encode(x=f"{along}:Q", y="low:Q", y2="high:Q")
    return figure(alt.layer(columns, errors).properties(title=title, width=WIDTH, height=HEIGHT))


def lines(
    frame: pd.DataFrame, along: str, title: str, unit: str, y_title: str, series: str | None = None
) -> Markup:
    """Estimates along a number, in a band from `low` to `high`; a line for each `series`."""
    base = alt.Chart(frame).encode(x=_along(along, along))
    if series:
        is_long = frame[series].astype(str).str.len().max() > _SHORT_LABEL
        legend = alt.Legend(columns=1 if is_long else 3, symbolOpacity=1, labelLimit=WIDTH)
        base = base.encode(color=alt.Color(f"{series}:N", sort=None, legend=legend))
    band = base.mark_area(opacity=0.18).encode(y=_up("low", unit, y_title, zero=False), y2="high")
    line = base.mark_line(point=len(frame) < 60).encode(y="estimate:Q")
    return figure(alt.layer(band, line).properties(title=title, width=WIDTH, height=HEIGHT))


def side_by_side(figures: Iterable[Markup]) -> Markup:
    return Markup('<div class="charts">{}</div>').format(Markup().join(figures))


def bands(frame: pd.DataFrame, along: str, title: str, y_title: str, top: float) -> Markup:
    """A mean along a number, inside the middle 50% and the middle 80% of its values."""
    base = alt.Chart(frame).encode(x=_along(along, along))
    y = _up("p10", "number", y_title).scale(domain=[0, top], nice=False)
    area = base.mark_area(color=COLOURS[0], opacity=0.18)
    line = base.mark_line(color=COLOURS[0]).encode(y="estimate:Q")
    chart = alt.layer(area.encode(y=y, y2="p90"), area.encode(y="p25:Q", y2="p75"), line)
    return figure(chart.properties(title=title, width=SMALL_WIDTH, height=SMALL_HEIGHT))


def _along(column: str, title: str) -> Any:
    only_whole = "datum.value % 1 ? '' : datum.label"  # a short axis has ticks in between
    axis = alt.Axis(tickMinStep=1, grid=False, format="d", labelExpr=only_whole)
    return alt.X(f"{column}:Q", title=title, axis=axis, scale=alt.Scale(zero=False, nice=False))


def _up(column: str, unit: str, title: str, zero: bool = True) -> Any:
    axis = alt.Axis(format=".1~%" if unit == "share" else ",~f", tickCount=5)
    return alt.Y(f"{column}:Q", title=title, axis=axis, scale=alt.Scale(zero=zero))
