"""Uploading a corpus that was cut anew."""

from functools import partial

import streamlit as st

from audit.formats import detect
from audit.formats.source import Source
from audit.workflows import versions
from audit.workflows.carrying import rechunking
from audit.workflows.database import Dataset
from pages.shared import grids, messages
from pages.shared.views import version_views


def upload(dataset: Dataset) -> None:
    st.write(
        "Upload your corpus as it is cut now. It becomes a new dataset with the same queries, and this one stays as it "
        "is. Identical text keeps its grade; text that was split or merged becomes a suggestion."
    )
    uploads = st.file_uploader("The new corpus: chunk_id and text", accept_multiple_files=True)
    with st.container(horizontal=True):
        name = st.text_input("Name of the new dataset", f"{dataset.name}-rechunked", width=340)
        labels = version_views.choices(versions.listed(dataset))
        which = st.selectbox("Labels to carry over", labels, format_func=labels.__getitem__, width=240)
    if not uploads:
        st.session_state.pop("rechunk_plan", None)
        return

    into = rechunking.target(dataset, name)
    identity = [each.file_id for each in uploads], dataset.uid(), dataset.stamp(), which
    if st.session_state.get("rechunk_plan", [None])[0] != identity:
        with messages.progress() as progress:
            files = [detect.read(Source.of_bytes(each.name, each.getvalue()), progress=progress) for each in uploads]
            st.session_state["rechunk_plan"] = identity, rechunking.plan(dataset, files, which, progress)
    planned = st.session_state["rechunk_plan"][1]
    counts, action = st.columns(2)
    with counts:
        grids.plain_table([("New chunks", planned.summary.chunks), *planned.summary.counts()], ["Preview", ""])
    with action:
        if st.button("Make the dataset", type="primary"):
            _make(planned, into)


def _make(planned: rechunking.Plan, into: Dataset) -> None:
    messages.to_the_end(partial(rechunking.carry_out, planned, into))
    del st.session_state["rechunk_plan"]
    messages.show_after_rerun(f"Made the dataset {into.name}. Labels kept: {planned.summary.kept:,}.")
    st.query_params.from_dict({"dataset": into.name})
    st.rerun()
