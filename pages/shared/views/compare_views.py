"""The parts of the Compare page."""

from collections.abc import Sequence
from html import escape
from itertools import combinations
from typing import Literal

import streamlit as st

from audit.reporting import comparison
from audit.workflows.database import Dataset
from audit.workflows.scoring import compare_queries
from audit.workflows.scoring.compare import AuditEffect, Comparison
from audit.workflows.scoring.compare_measures import Measures
from audit.workflows.scoring.compare_queries import Side, SideBySide
from pages.shared import grids, messages, url

_SHOW = {"changed": "Wins and losses", "wins": "Wins", "losses": "Losses", "all": "All queries"}
_GRADES: dict[int | None, tuple[str, Literal["blue", "yellow", "orange", "gray"]]] = {
    2: ("2 Highly relevant", "blue"),
    1: ("1 Partly relevant", "yellow"),
    0: ("0 Not relevant", "orange"),
    None: ("Unjudged", "gray"),
}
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
    pairs = sum(len(each.pairs) for each in found.metrics.values())
    st.altair_chart(comparison.chart(found), height=70 + 42 * pairs)
    grids.plain_table(comparison.difference_rows(found), comparison.DIFFERENCE_COLUMNS)
    messages.show(comparison.notes(found))


def audit_effect(metric: str, baseline: str, effect: AuditEffect) -> None:
    st.subheader("The labels' part and the system's", anchor=False)
    grids.plain_table(comparison.split_rows(metric, baseline, effect), comparison.SPLIT_COLUMNS)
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
