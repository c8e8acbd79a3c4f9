"""The audit's charts. A category or an outcome has one colour everywhere, and suspected is paler than confirmed."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd

from audit.answers.meanings import OUTCOME_TITLES
from audit.taxonomy.categories import CATEGORIES, MEASURES
from audit.taxonomy.facets import STANDINGS, Bar
from audit.workflows.explaining.trail import Point

PICKED = "picked"
GREY = "#808690"

_CATEGORY_COLOURS = "#1f7fc1", "#cc79a7", "#8f4bb8", "#d55e00", "#e69f00", "#a08c50", "#009e73", "#9aa0a8", "#666b73"
_OUTCOME_COLOURS = "#d55e00", "#e69f00", "#56b4e9", "#9aa0a8", "#009e73"  # as in review.css
_COLOURS = dict(zip((meaning.title for meaning in CATEGORIES.values()), _CATEGORY_COLOURS, strict=True))
_COLOURS |= dict(zip(OUTCOME_TITLES.values(), _OUTCOME_COLOURS, strict=True))
_TICKED = "datum.label == 'Confirmed' ? '✓ Confirmed' : datum.label"
_LEGEND: dict[str, Any] = {"orient": "bottom", "title": None, "labelLimit": 200}


def stacked(bars: Sequence[Bar], *, clickable: bool = False) -> alt.LayerChart:
    """A bar for each group. A click picks a group, a shade and a standing."""
    totals, confirmed = Counter[str](), Counter[str]()
    for bar in bars:
        totals[bar.group] += bar.tests
        confirmed[bar.group] += bar.tests * bar.confirmed
    places = {group: place for place, group in enumerate(totals)}
    rows = [
        {
            "group": bar.group,
            "shade": bar.shade,
            "standing": STANDINGS[not bar.confirmed],
            "tests": bar.tests,
            "place": places[bar.group],
            "order": order,
            "total": totals[bar.group],
            "label": f"{totals[bar.group]:,}" + (f" ({confirmed[bar.group]:,} ✓)" if confirmed[bar.group] else ""),
        }
        for order, bar in enumerate(bars)
    ]
    shades = [shade for shade in _COLOURS if any(bar.shade == shade for bar in bars)]
    named_by_group = all(bar.group == bar.shade for bar in bars)
    base = alt.Chart(pd.DataFrame(rows)).encode(
        y=alt.Y(
            "group:N",
            title=None,
            sort=alt.EncodingSortField("place", "min"),
            axis=alt.Axis(labelLimit=290, labelOverlap=False, labelFlush=False),
        )
    )
    drawn = base.mark_bar(cursor="pointer" if clickable else alt.Undefined).encode(
        x=alt.X(
            "tests:Q",
            title=None,
            axis=alt.Axis(tickMinStep=1, tickCount=5, format=",d"),
            scale=alt.Scale(domain=[0, 1.3 * max(totals.values())], nice=False),
        ),
        color=alt.Color(
            "shade:N",
            scale=alt.Scale(domain=shades, range=[_COLOURS[shade] for shade in shades]),
            legend=None if named_by_group else alt.Legend(columns=3, symbolOpacity=1, **_LEGEND),
        ),
        opacity=alt.Opacity(
            "standing:N",
            scale=alt.Scale(domain=STANDINGS, range=[1, 0.45]),
            legend=alt.Legend(symbolFillColor=GREY, labelExpr=_TICKED, **_LEGEND) if named_by_group else None,
        ),
        order="order:Q",
        tooltip=[alt.Tooltip("group:N"), alt.Tooltip("shade:N", title="kind"), "standing:N", "tests:Q"],
    )
    if clickable:
        drawn = drawn.add_params(alt.selection_point(PICKED, fields=["group", "shade", "standing"], toggle=False))
    labels = base.mark_text(align="left", dx=4, color=GREY).encode(x="max(total):Q", text="label:N")
    return alt.LayerChart(layer=[drawn, labels])


def course(points: Sequence[Point]) -> alt.Chart:
    frame = pd.DataFrame([point._replace(measure=MEASURES[point.measure].title) for point in points])
    titles = [meaning.title for meaning in MEASURES.values() if meaning.title in set(frame["measure"])]
    line = alt.Chart(frame).mark_line(interpolate="step-after")
    chart: alt.Chart = line.encode(
        x=alt.X("judgments:Q", title="entries in the log", axis=alt.Axis(tickMinStep=1, format=",d")),
        y=alt.Y(
            "rate:Q",
            title="pass rate",
            scale=alt.Scale(zero=False),
            axis=alt.Axis(format=".1~%", tickCount=5, tickMinStep=0.001),
        ),
        color=alt.Color(
            "measure:N",
            scale=alt.Scale(domain=titles, range=["#1f7fc1", "#e69f00", "#009e73"]),
            legend=alt.Legend(orient="bottom", title=None),
        ),
        strokeDash=alt.StrokeDash("measure:N", scale=alt.Scale(domain=titles)),
        tooltip=["measure:N", "judgments:Q", alt.Tooltip("rate:Q", format=".1%")],
    )
    return chart
