"""What an import would do, or did."""

import re

import streamlit as st

from audit.formats import verdict_files
from audit.formats.source import Source
from audit.merging.summary import Summary
from audit.records import Chunk, Contents, Mention, Record, Result
from audit.workflows.database import Dataset
from audit.workflows.reviewing import verdict_exchange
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


def note(text: str) -> None:
    """A reader's note, whose last sentence may name a flag."""
    text = re.sub(r"say so with --map \S+$", "say so under Columns.", text)
    messages.show(text.replace("with --part", "above"))


def sample(file: Contents, title: str, count: int = _SAMPLE_ROWS) -> None:
    """The first few things in a file, as they were understood."""
    st.text(title)
    if file.corpus:
        plain_table([(chunk.chunk_id, _cut(chunk.text)) for chunk in file.corpus[:count]], ["Chunk", "Text"])
    rows = [_cells(record) for record in file.records[:count]]
    if titles := [name for name in (rows[0] if rows else ()) if any(row[name] for row in rows)]:
        plain_table([[_cut(row[name]) for name in titles] for row in rows], titles)


def _cells(record: Record) -> dict[str, str | None]:
    result = record.result or Result()
    return {
        "Id": record.query_id,
        "Question": record.text,
        "Labels": ", ".join(f"{_named(label.chunk)}: {label.grade}" for label in (record.labels or [])[:20]),
        "Retrieved": ", ".join(map(_named, (result.ranking or [])[:20])),
        "Answer": result.answer,
        "Reference answer": record.reference_answer,
        "Kept as metadata": ", ".join({**(record.extra or {}), **(record.meta or {})}),
    }


def _named(mention: Mention) -> str:
    return mention.chunk_id or _cut(mention.text, 30) if isinstance(mention, Chunk) else mention


def _cut(text: str | None, length: int = 80) -> str:
    return f"{text[:length]}…" if text and len(text) > length else text or ""
