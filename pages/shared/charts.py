"""The charts."""

from collections.abc import Mapping

import altair as alt
import pandas as pd
import streamlit as st

from audit.workflows.answers import Tally
from audit.workflows.before_after import BeforeAfter

_LABELS = {"Original": "#9aa0a8", "Current": "#1f7fc1"}
MOST_BARS = 20
OUTCOME_TITLES = {
    "hallucination": "Hallucination",
    "incorrect_refusal": "Incorrect refusal",
    "correct_refusal": "Correct refusal",
    "unchecked": "Unchecked",
    "grounded": "Grounded",
}
_OUTCOME_COLOURS = ["#d55e00", "#e69f00", "#56b4e9", "#9aa0a8", "#009e73"]  # as in review.css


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
        y=alt.Y("name:N", title=None, sort=None, axis=alt.Axis(labelLimit=150)),
        yOffset=alt.YOffset("labels:N", sort=order),
        tooltip=["name:N", "labels:N", alt.Tooltip("score:Q", format=".4f"), "queries:Q"],
    )
    colours = alt.Scale(domain=order, range=list(_LABELS.values()))
    drawn = base.mark_bar().encode(
        color=alt.Color("labels:N", scale=colours, title=None, legend=alt.Legend(orient="top"))
    )
    figures = base.mark_text(align="left", dx=4, color="#808690").encode(text=alt.Text("score:Q", format=".3f"))
    st.altair_chart(drawn + figures, height=110 + 38 * max(len(bars), 4))


def outcomes(tally: Tally) -> None:
    """Suspected answers are paler than confirmed ones, and labelled so."""
    rows = [
        {"outcome": OUTCOME_TITLES[outcome], "standing": standing, "answers": count}
        for outcome, total in tally.outcomes.items()
        for standing, count in (
            ("Confirmed", tally.confirmed_outcomes[outcome]),
            ("Suspected", total - tally.confirmed_outcomes[outcome]),
        )
    ]
    base = alt.Chart(pd.DataFrame(rows)).encode(
        y=alt.Y("outcome:N", title=None, sort=None, axis=alt.Axis(labelLimit=150))
    )
    shades = alt.Scale(domain=["Confirmed", "Suspected"], range=[1, 0.4])
    drawn = base.mark_bar().encode(
        x=alt.X("answers:Q", title="answers", axis=alt.Axis(tickMinStep=1)),
        color=alt.Color(
            "outcome:N", scale=alt.Scale(domain=list(OUTCOME_TITLES.values()), range=_OUTCOME_COLOURS), legend=None
        ),
        opacity=alt.Opacity("standing:N", scale=shades, title=None, legend=alt.Legend(orient="top")),
        order="standing:N",
        tooltip=["outcome:N", "standing:N", "answers:Q"],
    )
    totals = base.mark_text(align="left", dx=4, color="#808690").encode(x="sum(answers):Q", text="sum(answers):Q")
    st.altair_chart(drawn + totals, height=280)
