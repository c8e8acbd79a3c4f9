"""What an import would do, or did."""

import streamlit as st

from audit.formats import verdict_files
from audit.formats.source import Source
from audit.merging.summary import Summary
from audit.records import Chunk, Contents, Mention
from audit.workflows import verdict_exchange
from audit.workflows.database import Dataset
from pages.shared import frame, messages
from pages.shared.grids import plain_table

_SAMPLE_ROWS = 5


def summary(found: Summary) -> None:
    files, counts = st.columns([3, 2])
    with files:
        titles = ["File", "Read as", "Queries", "Labels", "Results", "Corpus chunks"]
        plain_table([list(file.values()) for file in found.files], titles)
        for name, action in found.runs.items():
            st.text(f"Run {name}: {action}")
        for reason, count in found.skipped.items():
            st.text(f"Skipped {reason}: {count:,}")
    with counts:
        plain_table([(name.capitalize(), *rest) for name, *rest in found.counts()], ["", "Added", "Changed", "Removed"])
    for warning in found.warnings:
        messages.show(messages.on_screen(warning), "warning")


def verdict_upload(dataset: Dataset) -> None:
    with st.expander("Verdicts on answers"), st.form("verdicts", clear_on_submit=True, border=False):
        upload = st.file_uploader("A file of verdicts, as the Export page writes it")
        if st.form_submit_button("Record the verdicts") and upload:
            with messages.errors_shown():
                records = verdict_files.read(Source.of_bytes(upload.name, upload.getvalue()))
                done = verdict_exchange.bring_in(dataset, records, frame.person(), None)
                skipped = "".join(f" Skipped {reason}: {count:,}." for reason, count in done.skipped.items())
                messages.show(f"Verdicts recorded: {done.added:,}.{skipped}", "success")


def sample(file: Contents) -> None:
    """The first few things in a file, as they were understood."""
    st.text(file.name)
    if file.corpus:
        plain_table([(chunk.chunk_id, _cut(chunk.text)) for chunk in file.corpus[:_SAMPLE_ROWS]], ["Chunk", "Text"])
    rows = []
    for record in file.records[:_SAMPLE_ROWS]:
        labels = ", ".join(f"{_named(label.chunk)}: {label.grade}" for label in (record.labels or [])[:20])
        ranking = ", ".join(map(_named, (record.result.ranking or [])[:20])) if record.result else ""
        rows.append((record.query_id, _cut(record.text), _cut(labels), _cut(ranking)))
    if rows:
        plain_table(rows, ["Query", "Text", "Labels", "Retrieved"])


def _named(mention: Mention) -> str:
    return mention.chunk_id or _cut(mention.text, 30) if isinstance(mention, Chunk) else mention


def _cut(text: str | None, length: int = 110) -> str:
    return f"{text[:length]}…" if text and len(text) > length else text or ""
