"""The parts of the Compare page."""

from collections.abc import Sequence
from html import escape
from itertools import combinations
from typing import Literal

import altair as alt
import pandas as pd
import streamlit as st

from audit.workflows import compare_queries
from audit.workflows import compare_words as words
from audit.workflows.compare import AuditEffect, Comparison, Difference
from audit.workflows.compare_measures import Measures
from audit.workflows.compare_queries import Side, SideBySide
from audit.workflows.database import Dataset
from pages.shared import grids, messages, url

_SHOW = {"changed": "Wins and losses", "wins": "Wins", "losses": "Losses", "all": "All queries"}
_VERDICTS = {"Better": "#1f7fc1", "Worse": "#d55e00", "Could be chance": "#9aa0a8"}
_GRADES: dict[int | None, tuple[str, Literal["blue", "yellow", "orange", "gray"]]] = {
    2: ("2 Highly relevant", "blue"),
    1: ("1 Partly relevant", "yellow"),
    0: ("0 Not relevant", "orange"),
    None: ("Unjudged", "gray"),
}
_AXIS = "Difference in points (hundredths), with its 95% interval"
_LONG_TEXT = 600


def rivals(others: Sequence[str]) -> list[str]:
    """The runs to set against the baseline, each a `versus` in the URL. By default, the newest."""

    def remember() -> None:
        st.query_params["versus"] = st.session_state["versus"] or [""]
        st.query_params.pop("pair", None)

    linked = st.query_params.get_all("versus")
    known = [run for run in dict.fromkeys(linked) if run in others]
    st.session_state["versus"] = known if known or linked == [""] else [others[-1]]
    return st.multiselect("Compare with", others, key="versus", on_change=remember)


def conclusions(dataset: Dataset, found: Comparison, metric: str) -> None:
    compared = found.metrics[metric]
    against_baseline = compared.pairs[: len(found.runs) - 1]
    messages.show(compared.undefined or "\n".join(pair.conclusion for pair in against_baseline))
    for run, warning in found.less_judged.items():
        messages.show(warning, "warning")
        _link(dataset, "grade", "Grade its unjudged chunks", show="pool", run=run)


def differences(found: Comparison) -> None:
    st.subheader("Differences", anchor=False)
    _chart(found)
    rows = [
        [
            f"{each.title} ({name})",
            f"{pair.baseline} → {pair.run}",
            each.queries,
            " → ".join(words.score(name, each.means[run] or 0) for run in (pair.baseline, pair.run)),
            words.change_with_unit(name, pair.difference),
            pair.undefined or " to ".join(words.change(name, end or 0) for end in (pair.low, pair.high)),
            words.p_value(pair.p_value),
            words.p_value(pair.p_holm),
            f"{pair.wins:,} / {pair.ties:,} / {pair.losses:,}",
        ]
        for name, each in found.metrics.items()
        for pair in each.pairs
    ]
    titles = ["Metric", "Runs", "Queries", "Means", "Difference", "95% interval", "p", "Corrected p"]
    grids.plain_table(rows, [*titles, "Wins / ties / losses"])
    graded = ", ".join(f"{run} {share:.0%}" for run, share in found.judged.items() if share is not None)
    shares = [f"Share of the top {found.k} that has a grade: {graded}."] if graded else []
    messages.show(" ".join([*shares, *found.notes, found.correction]))


def _chart(found: Comparison) -> None:
    rows = [
        {
            "name": each.title + (f": {pair.baseline} → {pair.run}" if len(found.runs) > 2 else ""),
            "verdict": _verdict(pair),
            "label": f"{words.change_with_unit(name, pair.difference)}, {_verdict(pair).lower()}",
            "difference": pair.difference,
            "low": pair.difference if pair.low is None else pair.low,
            "high": pair.difference if pair.high is None else pair.high,
            "conclusion": pair.conclusion,
        }
        for name, each in found.metrics.items()
        for pair in each.pairs
    ]
    data = pd.DataFrame(rows)
    reach = 1.1 * max(0.01, -data["low"].min(), data["high"].max())
    scale = alt.Scale(domain=[-reach, reach])
    in_points = alt.Axis(tickCount=8, labelExpr="format(100 * datum.value, '~g')")
    colours = alt.Scale(domain=list(_VERDICTS), range=list(_VERDICTS.values()))
    base = alt.Chart(data).encode(
        y=alt.Y("name:N", title=None, sort=None, axis=alt.Axis(labelLimit=360)),
        x=alt.X("difference:Q", title=_AXIS, scale=scale, axis=in_points),
        tooltip=["conclusion:N"],
    )
    coloured = base.encode(color=alt.Color("verdict:N", scale=colours, legend=None))
    zero = alt.Chart(pd.DataFrame({"difference": [0]})).mark_rule(color="#808690").encode(x="difference:Q")
    bars = coloured.mark_rule(size=3).encode(x=alt.X("low:Q", title=_AXIS), x2="high:Q")
    labels = base.mark_text(dy=-13, color="#808690").encode(text="label:N")
    st.altair_chart(coloured.mark_circle(size=110, opacity=1) + bars + zero + labels, height=70 + 42 * len(rows))


def _verdict(pair: Difference) -> str:
    return "Could be chance" if pair.p_holm >= words.SIGNIFICANT else "Better" if pair.better else "Worse"


def audit_effect(metric: str, baseline: str, effect: AuditEffect) -> None:
    st.subheader("The labels' part and the system's", anchor=False)
    rows = [
        [
            f"{baseline}, original labels: {words.score(metric, each.start)}",
            f"{each.run}, current labels: {words.score(metric, each.end)}",
            *(
                words.change_with_unit(metric, part)
                for part in (each.total, each.labels, each.system, each.system_originally)
            ),
        ]
        for each in effect.splits
    ]
    parts = ["Due to the labels", "Due to the system", "The system's part, as the original labels had it"]
    grids.plain_table(rows, ["From", "To", "Change", *parts])
    messages.show(effect.conclusion, "warning" if effect.order_changed else "note")


def queries(dataset: Dataset, measures: Measures, metric: str) -> None:
    st.subheader("Wins and losses", anchor=False)
    pairs = {str(place): pair for place, pair in enumerate(combinations(measures.request.runs, 2))}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        shown = {place: " → ".join(pair) for place, pair in pairs.items()}
        baseline, run = pair = pairs[url.choice("Runs", "pair", shown, resets=["page"]) if len(pairs) > 1 else "0"]
        show = url.choice("Show", "show", _SHOW, resets=["page"], width=220)
        numbers = compare_queries.listed(measures, metric, pair, show)
        offset = grids.page_offset(len(numbers))
        _link(dataset, "grade", "Grade what changed", show="changed", run=baseline, versus=run)
        if measures.verdicts:
            _link(dataset, "review", "Review the answers that changed", tab="changed", run=baseline, versus=run)
    st.caption(f"Queries listed: {len(numbers):,}. Click one to see both rankings below.")
    if rows := compare_queries.rows(dataset, measures, metric, pair, numbers[offset : offset + grids.PAGE_ROWS]):
        columns = [
            grids.column("query_id", "Id", 100),
            grids.column("query", "Query", 300, grows=True),
            grids.column("result", "Result", 90),
            grids.score_column("baseline", baseline, metric),
            grids.score_column("run", run, metric),
            grids.score_column("difference", "Difference", "The second less the first."),
        ]
        key = f"compared {dataset.name} {metric} {pair}"
        if opened := grids.opened_row([{"row_id": row["query_id"], **row} for row in rows], columns, key):
            st.query_params["query"] = opened
    if both := compare_queries.side_by_side(dataset, measures, pair, st.query_params.get("query", "")):
        _side_by_side(dataset, both)


def _side_by_side(dataset: Dataset, both: SideBySide) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(f"{both.query_id}: {both.query}" if both.query else both.query_id)
        _link(dataset, "grade", "Open in Grade", run=both.sides[1].run, query=both.query_id)
    for place, (column, side) in enumerate(zip(st.columns(2), both.sides, strict=True)):
        with column, st.container(key=f"side_{place}"):
            _side(side)


def _side(side: Side) -> None:
    st.html(f"<h3>{escape(side.run)}</h3>")
    if side.answer is not None:
        st.text(f"Answer: {side.answer}")
    if not side.ranking:
        st.caption("No chunks." if side.present else "The run lacks this query.")
    for rank, chunk in enumerate(side.ranking, 1):
        text = chunk.text or "(no text)"
        with st.container(border=True, gap="xsmall", height=220 if len(text) > _LONG_TEXT else "content"):
            with st.container(horizontal=True, vertical_alignment="center"):
                title, colour = _GRADES[chunk.grade]
                st.badge(title, color=colour)
                st.text(f"{rank}. {chunk.chunk_id}")
            st.text(text)


def _link(dataset: Dataset, page: str, label: str, **parameters: str) -> None:
    icon = ":material/arrow_forward:"
    st.page_link(f"pages/{page}.py", label=label, icon=icon, query_params={"dataset": dataset.name, **parameters})
