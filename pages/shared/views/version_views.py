"""Choosing among versions, and what changed between two."""

from collections.abc import Sequence

import streamlit as st

from audit.workflows import versions
from audit.workflows.database import Dataset
from audit.workflows.versions import Version
from pages.shared import grids, messages

BUILT_IN = {"current": "Current labels", "original": "Original labels"}
_COLUMNS = [
    grids.column("query_id", "Query", 140),
    grids.column("what", "What", 160),
    grids.column("chunk_id", "Chunk", 200, grows=True),
    grids.column("before", "From", 160, grows=True),
    grids.column("after", "To", 160, grows=True),
]


def choices(listed: Sequence[Version]) -> dict[str, str]:
    return BUILT_IN | {each.name: f"Version {each.name}" for each in reversed(listed)}


def choose_before(dataset: Dataset, listed: Sequence[Version]) -> None:
    """It is a setting, so it holds for everybody and on every page."""
    names = {name: title for name, title in choices(listed).items() if name != "current"}

    def remember() -> None:
        with messages.errors_shown():
            dataset.change_settings({"before": st.session_state["before"]})

    st.session_state["before"] = dataset.settings().before
    st.selectbox(
        "Measure now against", names, format_func=names.__getitem__, key="before", on_change=remember, width=260
    )


def difference(dataset: Dataset, before: str, after: str) -> None:
    asked = dataset.name, dataset.stamp(), before, after
    if st.session_state.get("difference", [None])[0] != asked:
        with st.spinner("Comparing the labels", show_time=True):
            st.session_state["difference"] = asked, versions.difference(dataset, before, after)
    found: versions.Difference = st.session_state["difference"][1]
    if not found.changes:
        messages.show("They are the same.")
        return
    st.text(" ".join(f"{name.replace('_', ' ').capitalize()}: {count:,}." for name, count in found.counts.items()))
    changes, effects = st.columns([3, 2], gap="large")
    with effects:
        rows = [(run, metric, f"{old:.3f}", f"{new:.3f}", count) for run, metric, old, new, count in found.effects]
        if rows:
            grids.plain_table(rows, ["Run", "Metric", "From", "To", "Queries"])
    with changes:
        offset = grids.page_offset(len(found.changes))
        page = {str(place): each for place, each in enumerate(found.changes[offset:][: grids.PAGE_ROWS], offset)}
        cells = [
            {"row_id": key} | {name: "–" if value is None else str(value) for name, value in each._asdict().items()}
            for key, each in page.items()
        ]
        if opened := grids.opened_row(cells, _COLUMNS, f"changes {dataset.name} {before} {after}"):
            place = {"dataset": dataset.name, "show": "all", "query": page[opened].query_id}
            st.switch_page("pages/grade.py", query_params=place)
