"""Choosing a file to take away, and offering it."""

import re

import streamlit as st

from audit.formats.writing.catalog import BINARY, FORMATS, TABLES
from audit.formats.writing.sheet import for_excel
from audit.reporting import report
from audit.workflows import versions
from audit.workflows.database import Dataset
from audit.workflows.delivery import exporting
from audit.workflows.delivery.exporting import Export
from audit.workflows.status import Holdings
from pages.shared import frame, messages, url
from pages.shared.views import version_views

_GOLDEN_SET = {
    "jsonl": "Records (JSON Lines): everything, with relevant_chunk_ids and each grade",
    "xlsx": "Excel: a row for each grade, with the old grade, who changed it and their notes",
    "csv": "CSV: the same rows",
    "parquet": "Parquet: the same rows",
}
_FOR_TOOLS = {
    "ragas": "Ragas: an evaluation dataset",
    "deepeval": "DeepEval: goldens",
    "llamaindex": "LlamaIndex, for retrievers: queries, relevant ids and the corpus",
    "llamaindex-rag": "LlamaIndex, for pipelines: reference contexts and answers",
    "beir": "BEIR: queries, qrels and the corpus, as a zip",
    "quepid": "Quepid: ratings",
    "qrels": "TREC qrels: ids and grades, for trec_eval and its kin",
}
_RESULTS = {
    "report": "The audit as a report: one HTML file with its charts, to read offline",
    "metrics": "Each query's category and metrics",
    "trec-run": "A run's rankings, as a TREC run",
    "verdicts": "People's verdicts on answers, with their spans, as JSON Lines",
    "verdicts-csv": "People's verdicts on answers, with their spans, as CSV",
}
_GROUPS = {"Golden set": _GOLDEN_SET, "For another tool": _FOR_TOOLS, "Results": _RESULTS}
_KINDS = dict(zip(TABLES, ("CSV", "Excel", "Parquet", "JSON Lines"), strict=True))
_MADE_AT_ONCE = 20_000  # labels, chunks or ranks; a larger export waits to be asked for
_PREVIEW_LINES, _PREVIEW_BYTES = 8, 3000


def file(dataset: Dataset, held: Holdings) -> None:
    titles = {
        name: f"{group} · {title}"
        for group, formats in _GROUPS.items()
        for name, title in formats.items()
        if held.runs or formats is not _RESULTS
    }
    with st.container(horizontal=True):
        name = url.choice("Format", "format", titles, resets=["run"], width=650)
        which, run, ending = ("current", None, None) if name == "report" else _choices(dataset, name, held.runs)
    if name == "report":
        _report(dataset)
        return
    has_corpus = name in ("beir", "llamaindex")
    if max(held.labels, held.queries * (20 if run else 1), held.chunks if has_corpus else 0) <= _MADE_AT_ONCE:
        frame.follow(dataset)
    elif not st.button("Prepare the file"):
        return
    with st.spinner("Writing the file", show_time=True), messages.progress() as progress:
        made = exporting.export(dataset, name, which, run, ending, progress)
    parts = [name if name != made.ending else None, run, which if FORMATS[name].has_labels else None]
    offer(dataset, made, "-".join(filter(None, parts)), marked=name != "quepid")  # Quepid wants its header bare
    if made.ending not in BINARY:
        st.caption("It begins:")
        st.code("\n".join(made.data[:_PREVIEW_BYTES].decode(errors="ignore").splitlines()[:_PREVIEW_LINES]), None)


def _choices(dataset: Dataset, name: str, runs: list[str]) -> tuple[str, str | None, str | None]:
    """The labels, the run and the file's ending, each asked for only where the format uses it."""
    which, run, ending = "current", None, None
    if FORMATS[name].has_labels:
        which = url.choice("Labels", "labels", version_views.choices(versions.listed(dataset)), width=260)
    if FORMATS[name].run == "needed":
        run = url.choice("Run", "run", runs, width=180)
    elif FORMATS[name].run == "optional" and runs:
        choices = {"": "No run"} | {each: each for each in runs}
        run = url.choice("With contexts and answers of", "run", choices, width=220) or None
    if FORMATS[name].endings == TABLES:
        ending = url.choice("As", "as", _KINDS, width=130)
    return which, run, ending


def _report(dataset: Dataset) -> None:
    if st.button("Prepare the report"):
        with st.spinner("Drawing the charts", show_time=True), messages.progress() as progress:
            page = report.html(dataset, progress=progress)
        offer(dataset, Export(page.encode(), [], "html"), "report")


def offer(dataset: Dataset, made: Export, what: str, *, marked: bool = True) -> None:
    """`marked` gives a CSV file the mark that Excel needs."""
    name = re.sub(r"[^\w.-]+", "-", f"{dataset.name}-{what}") + f".{made.ending}"
    data = for_excel(made.data) if marked and made.ending == "csv" else made.data
    st.download_button("Download", data, name, type="primary", on_click="ignore", icon=":material/download:")
    for note in made.notes:
        messages.show(note)
