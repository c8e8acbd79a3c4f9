import re

import streamlit as st

from audit.formats.writers import GOLDEN_WRITERS
from audit.reporting import report
from audit.workflows import exporting, status
from audit.workflows.states import Which
from pages.shared import frame, messages, url

FORMATS = {
    "jsonl": "Records (JSON Lines): everything, with relevant_chunk_ids and each grade",
    "qrels": "TREC qrels: ids and grades, for trec_eval and its kin",
    "csv": "CSV: a row for each grade, with the old grade, who changed it and their notes",
    "trec-run": "A run's rankings, as a TREC run",
    "verdicts": "People's verdicts on answers, with their spans, as JSON Lines",
    "verdicts-csv": "People's verdicts on answers, with their spans, as CSV",
    "report": "The audit as a report: one HTML file with its charts, to read offline",
}
ENDINGS = {"trec-run": "run", "verdicts": "jsonl", "verdicts-csv": "csv", "report": "html"}
LABELS = {"current": "Current: with the corrections", "original": "Original: as imported"}
MADE_AT_ONCE = 20_000  # labels or queries; a larger export waits to be asked for
PREVIEW_LINES, PREVIEW_BYTES = 8, 3000

dataset = frame.begin("Export")
held = status.holdings(dataset)
with st.container(horizontal=True):
    formats = {name: title for name, title in FORMATS.items() if held.runs or name in GOLDEN_WRITERS}
    format_name = url.choice("Format", "format", formats, width=620)
    run = url.choice("Run", "run", held.runs, width=280) if format_name == "trec-run" else None
    original = format_name in GOLDEN_WRITERS and url.choice("Labels", "labels", LABELS, width=280) == "original"
which: Which = "original" if original else "current"


def download(data: bytes, what: str) -> None:
    name = re.sub(r"[^\w.-]+", "-", f"{dataset.name}-{what}") + f".{ENDINGS.get(format_name, format_name)}"
    st.download_button("Download", data, name, type="primary", on_click="ignore", icon=":material/download:")


if format_name == "report":
    if st.button("Prepare the report"):
        with st.spinner("Drawing the charts", show_time=True), messages.progress() as progress:
            page = report.html(dataset, progress=progress)
        download(page.encode(), "report")
    st.stop()

if max(held.labels, held.queries * (20 if run else 1)) <= MADE_AT_ONCE:
    frame.follow(dataset)
elif not st.button("Prepare the file"):
    st.stop()

with st.spinner("Writing the file", show_time=True):
    file = exporting.export(dataset, format_name, which, run)
for note in file.notes:
    messages.show(note)
# Excel takes a CSV file for UTF-8 only after a byte-order mark.
data = b"\xef\xbb\xbf" + file.data if format_name.endswith("csv") else file.data
download(data, run or (which if format_name in GOLDEN_WRITERS else "verdicts"))
st.caption("It begins:")
st.code("\n".join(file.data[:PREVIEW_BYTES].decode(errors="ignore").splitlines()[:PREVIEW_LINES]), None)
