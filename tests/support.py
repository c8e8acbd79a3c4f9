"""Short ways to say what most tests need."""

import json
import os
import uuid
from pathlib import Path

import pytest

from audit.formats import detect
from audit.formats.source import Source
from audit.merging.runs import IfExists
from audit.workflows.delivery import exporting
from audit.workflows.grading import judging
from audit.workflows.grading.label_files import label_from_file
from audit.workflows.intake import importing
from audit.workflows.reviewing.answer_book import answer_book
from audit.workflows.scoring import scores
from db import chunks, queries

ROOT = Path(__file__).parents[1]


def unavailable(reason):
    """A missing browser or database server skips a test, except in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def as_text(content):
    return content if isinstance(content, str) else "".join(json.dumps(record) + "\n" for record in content)


def write(name, content):
    Path(name).write_text(as_text(content), encoding="utf-8", newline="")
    return name


def read(content, name="file.txt", grade_map=None):
    """A file's contents, from bytes, text or a list of records."""
    data = content if isinstance(content, bytes) else as_text(content).encode()
    return detect.read(Source.of_bytes(name, data), grade_map)


def load(dataset, if_exists="refuse", run_name=None, **files):
    """Import files, each named by its keyword."""
    contents = [read(content, f"{name}.txt") for name, content in files.items()]
    return importing.import_files(dataset, contents, importing.Options(run_name, IfExists(if_exists)))


def label(dataset, person, qrels):
    return label_from_file(dataset, person, read(qrels))


def operation(dataset, query_id, chunk_id=None, kind="grade", value=None, **more):
    """What the browser would send. Of a chunk with several texts, the newest is meant."""
    with dataset.read() as tx:
        query = next(row.query_no for row in queries.read(tx.connection, tx.id) if row.query_id == query_id)
        editions = [row.chunk_no for row in chunks.read(tx.connection, tx.id, "chunk_id", [chunk_id])]
    spelled = None if value is None else str(value)
    chunk = max(editions, default=None)
    return judging.Operation(id=uuid.uuid4().hex, query=query, chunk=chunk, kind=kind, value=spelled, **more)


def judge(dataset, person, *what, **more):
    sent = operation(dataset, *what, **more)
    receipt = judging.save(dataset, person, [sent])
    assert receipt.saved == [sent.id], receipt.refused
    return sent


def mark(dataset, person, query_id, status):
    judge(dataset, person, query_id, None, "status", status, confirms=True)


def verdict(dataset, person, query_id, question, value, run=None):
    """On the run's answer to the query, if it has one."""
    number = operation(dataset, query_id).query
    with answer_book(dataset, run) as book:
        subject = book.facts["answered"][number] and book.facts["subject"][number].decode()
    if subject:
        judge(dataset, person, query_id, None, question, value, subject=subject)


def report(dataset, which="current", **selection):
    return scores.report(dataset, scores.Selection(**selection), which, per_query=True)


def exported(dataset, which="current"):
    """The golden set's records, by query id."""
    records = map(json.loads, exporting.export(dataset, "jsonl", which).data.splitlines())
    return {record["query_id"]: record for record in records}


def grades(dataset, which="current"):
    records = exported(dataset, which).items()
    return {(key, each["chunk_id"]): each["grade"] for key, record in records for each in record["judgments"]}


def with_text(*chunk_ids):
    return [{"chunk_id": chunk_id, "text": f"The text of chunk {chunk_id}."} for chunk_id in chunk_ids]
