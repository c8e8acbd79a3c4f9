"""Writing a golden set, or a run, as text. Order is stable, so that exports compare well in version control."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from audit.errors import RegradeError, quoted
from audit.formats import table
from audit.records import GoldenQuery, Record, Status


def _dump(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _given(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _query_fields(record: Record) -> dict[str, Any]:
    return {
        "query_id": record.query_id,
        "query": record.text,
        "query_type": record.query_type,
        "reference_answer": record.reference_answer,
        "required_facts": record.required_facts,
        "expected_elements": record.expected_elements,
        "unanswerable": record.status == Status.UNANSWERABLE,
        "bad_question": record.status == Status.BAD or None,
        "metadata": record.meta,
    }


def jsonl(queries: Iterable[GoldenQuery], min_grade: int) -> Iterator[str]:
    for query in queries:
        judgments = [
            _given(chunk_id=chunk.chunk_id, grade=grade, text=chunk.text, parent_id=chunk.parent_id)
            | _given(metadata=chunk.metadata)
            | (extra or {})
            for chunk, grade, extra, *_ in query.labels
        ]
        relevant = [label.chunk.chunk_id for label in query.labels if label.grade >= min_grade]
        known = _given(
            **_query_fields(query.record),
            relevant_chunk_ids=relevant,
            evidence_groups=query.evidence_groups or None,
            judgments=judgments,
        )
        extra = {name: value for name, value in (query.record.extra or {}).items() if name not in known}
        yield _dump(known | extra) + "\n"


def qrels(queries: Iterable[GoldenQuery], min_grade: int) -> Iterator[str]:
    """Without the unanswerable and dropped queries, which would count in another tool's means."""
    for query in queries:
        if query.record.status == Status.OK:
            for label in query.labels:
                yield f"{_token(query.record.query_id, first=True)} 0 {_token(label.chunk.chunk_id)} {label.grade}\n"


def comma_separated(queries: Iterable[GoldenQuery], min_grade: int) -> Iterator[str]:
    """A row for each label, and one with no chunk for a query that has none."""
    of_query = ["query_type", "reference_answer", "required_facts", "expected_elements"]
    of_query += ["unanswerable", "bad_question", "metadata"]
    yield csv_row(["query_id", "query", "chunk_id", "grade", *table.COMMENTARY, "text", "parent_id", *of_query])
    for query in queries:
        own = _query_fields(query.record)
        own["metadata"] = {**(query.record.extra or {}), **(query.record.meta or {})} or None
        head, tail = [own["query_id"], own["query"]], [own[name] for name in of_query]
        for label in query.labels:
            remarks = label.original_grade, "; ".join(label.graded_by), label.disputed or None, "; ".join(label.notes)
            chunk = label.chunk
            yield csv_row([*head, chunk.chunk_id, label.grade, *remarks, chunk.text, chunk.parent_id, *tail])
        if not query.labels:
            yield csv_row([*head, *[None] * (4 + len(table.COMMENTARY)), *tail])


def trec_run(name: str, rankings: Iterable[tuple[str, Sequence[str]]]) -> Iterator[str]:
    """Scores are made from ranks: other tools sort by score, and the run's own may be equal or rising."""
    tag = "_".join(name.split())
    for query_id, chunk_ids in rankings:
        for rank, chunk_id in enumerate(chunk_ids, 1):
            yield f"{_token(query_id, first=True)} Q0 {_token(chunk_id)} {rank} {len(chunk_ids) - rank + 1} {tag}\n"


def csv_row(cells: Sequence[Any]) -> str:
    line = io.StringIO()
    texts = ("" if cell is None else cell if isinstance(cell, str) else _dump(cell) for cell in cells)
    csv.writer(line).writerow(map(table.guard, texts))
    return line.getvalue()


def _token(identifier: str | None, *, first: bool = False) -> str:
    text = str(identifier)
    if len(text.split()) > 1:
        raise RegradeError(f"TREC files cannot hold the id {quoted(text)}: it has a space.", "Export as jsonl or csv.")
    if first and text.startswith(("#", "{", "[")):
        raise RegradeError(f"A line of a TREC file cannot begin with the id {quoted(text)}.", "Export as jsonl or csv.")
    return text


GOLDEN_WRITERS: dict[str, Callable[[Iterable[GoldenQuery], int], Iterator[str]]] = {
    "jsonl": jsonl,
    "qrels": qrels,
    "csv": comma_separated,
}
