"""The Metrics page's charts."""

from collections.abc import Mapping

import altair as alt
import pandas as pd
import streamlit as st

from audit.answers.meanings import OUTCOME_TITLES
from audit.reporting.charts import GREY, stacked
from audit.taxonomy.facets import Bar
from audit.workflows.reviewing.answers import Tally
from audit.workflows.scoring.before_after import BeforeAfter

_LABELS = {"Original": "#9aa0a8", "Current": "#1f7fc1"}
MOST_BARS = 20


def before_after(bars: Mapping[str, tuple[BeforeAfter, str]], title: str) -> None:
    """A pair of bars for each name, showing the given metric of the given scores."""
    rows = [
        {"name": name, "labels": labels, "score": means[metric], "queries": scores.queries}
        for name, (scores, metric) in bars.items()
        for labels, means in zip(_LABELS, (scores.original, scores.current), strict=True)
        if means and means[metric] is not None
    ]
    if not rows:
        return
    order = list(_LABELS)
    base = alt.Chart(pd.DataFrame(rows)).encode(
        x=alt.X(
            "score:Q", title=title, scale=alt.Scale(domain=[0, 1.12]), axis=alt.Axis(values=[0, 0.2, 0.4, 0.6, 0.8, 1])
        ),
        y=alt.Y("name:N", title=None, sort=None, axis=alt.Axis(labelLimit=150, labelFlush=False)),
        yOffset=alt.YOffset("labels:N", sort=order),
        tooltip=["name:N", "labels:N", alt.Tooltip("score:Q", format=".4f"), "queries:Q"],
    )
    colours = alt.Scale(domain=order, range=list(_LABELS.values()))
    drawn = base.mark_bar().encode(
        color=alt.Color("labels:N", scale=colours, title=None, legend=alt.Legend(orient="top"))
    )
    figures = base.mark_text(align="left", dx=4, color=GREY).encode(text=alt.Text("score:Q", format=".3f"))
    st.altair_chart(drawn + figures, height=110 + 38 * max(len(bars), 4))


def outcomes(tally: Tally) -> None:
    bars = [
        Bar(OUTCOME_TITLES[outcome], OUTCOME_TITLES[outcome], confirmed, count)
        for outcome, total in tally.outcomes.items()
        for confirmed, count in (
            (True, tally.confirmed_outcomes[outcome]),
            (False, total - tally.confirmed_outcomes[outcome]),
        )
    ]
    st.altair_chart(stacked(bars), height=280)
