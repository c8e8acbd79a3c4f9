"""Sending a sheet to an expert, and taking it back."""

from typing import cast

import streamlit as st

from audit import limits
from audit.formats.source import Source
from audit.queue.items import Mode, Scope
from audit.workflows.database import Dataset
from audit.workflows.grading import label_files, sheets
from audit.workflows.grading.label_files import LabelSummary
from audit.workflows.status import Holdings
from pages.shared import messages, url
from pages.shared.views import export_views

_PAIRS = {
    "impact": "Those most likely to change a result",
    "pool": "Every run's top places, evenly",
    "changed": "Those that differ between two runs",
    "sample": "The blind sample: all that is left of it",
}
_KINDS = {"xlsx": "Excel", "csv": "CSV"}


def going_out(dataset: Dataset, held: Holdings) -> None:
    st.subheader("Send a sheet", anchor=False)
    st.caption("Questions and chunks to grade in a spreadsheet. It shows no rank, run or earlier grade.")
    if not held.runs:
        messages.show("A sheet holds chunks that a run retrieved. Import a run first.")
        return
    offered = {name: title for name, title in _PAIRS.items() if name != "changed" or len(held.runs) > 1}
    pairs = url.choice("Pairs", "pairs", offered)
    with st.container(horizontal=True):
        runs = _runs(held.runs, pairs)
        limit = 0 if pairs == "sample" else url.whole_number("Rows", "rows", 100, limits.QUEUE_PAIRS, width=130)
        ending = url.choice("As", "kind", _KINDS, width=110)
    if not st.button("Prepare the sheet"):
        return
    with st.spinner("Choosing the pairs", show_time=True):
        if pairs == "sample":
            made = sheets.of_sample(dataset, runs[0] if runs else None)
        else:
            made = sheets.of_queue(dataset, Scope(runs, cast(Mode, pairs)), limit)
    if not made.rows:
        messages.show("Nothing of the sample is left to grade." if pairs == "sample" else sheets.NOTHING_WAITING)
        return
    st.text(f"Pairs to grade: {len(made.rows):,}. Queries: {len({row.query_id for row in made.rows}):,}.")
    export_views.offer(dataset, made.file(ending), "sample" if pairs == "sample" else "sheet")


def _runs(runs: list[str], pairs: str) -> tuple[str, ...]:
    """None for all."""
    if pairs == "changed":
        first = url.choice("Run", "first", runs, width=160)
        return first, url.choice("Against", "second", [run for run in runs if run != first], width=160)
    run = url.choice("Run", "of", {"": "All runs"} | {run: run for run in runs}, width=220)
    return (run,) if run else ()


def coming_back(dataset: Dataset) -> None:
    st.subheader("Take one back", anchor=False)
    st.caption("Its grades and notes become that person's judgments. A sheet of the blind sample counts as blind.")
    with st.form("returned", clear_on_submit=True, border=False):  # so that the next sheet gets no stale name
        upload = st.file_uploader("The sheet, filled in")
        name = st.text_input("Who graded it", autocomplete="off")
        if not st.form_submit_button("Record the grades"):
            return
    if upload is None or not name.strip():
        messages.show("Choose the file, and say who graded it.", "warning")
        return
    given = label_files.read(Source.of_bytes(upload.name, upload.getvalue()), {})
    _recorded(label_files.record(dataset, name, given, blind=None))


def _recorded(done: LabelSummary) -> None:
    sentences = [f"Judgments recorded for {done.annotator}: {done.added:,}."]
    if done.notes:
        sentences.append(f"Notes recorded: {done.notes:,}.")
    if done.new_queries or done.new_chunks:
        sentences.append(f"New to the dataset: {done.new_queries:,} queries and {done.new_chunks:,} chunks.")
    sentences += [f"Skipped {reason}: {count:,}." for reason, count in done.skipped.items()]
    messages.show(" ".join(sentences), "success")
    for warning in done.warnings:
        messages.show(warning, "warning")
