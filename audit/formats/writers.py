"""Writing a golden set, a run or a table as text. Order is stable, so that exports compare well in git."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from audit.errors import RegradeError, quoted
from audit.formats import table
from audit.records import GoldenQuery, Record, Status

_OF_LABEL = {"chunk_id": str, "grade": int} | dict(zip(table.COMMENTARY, (int, str, bool, str), strict=True))
_OF_CHUNK = {"text": str, "parent_id": str}
_OF_QUERY = {
    **dict.fromkeys(("query_type", "reference_answer", "required_facts", "expected_elements"), str),
    **dict.fromkeys(("unanswerable", "bad_question"), bool),
    **dict.fromkeys(("metadata", "evidence_groups"), str),
}


class Table(NamedTuple):
    columns: Mapping[str, type]  # a list or an object goes in a column of text, as JSON
    rows: Iterable[Sequence[Any]]


def encoded(lines: Iterable[str]) -> bytes:
    buffer = io.BytesIO()
    buffer.writelines(line.encode() for line in lines)
    return buffer.getvalue()


def as_cell(value: Any) -> str:
    return "" if value is None else value if isinstance(value, str) else _dump(value)


def _dump(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def given(**fields: Any) -> dict[str, Any]:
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
            given(chunk_id=chunk.chunk_id, grade=grade, text=chunk.text, parent_id=chunk.parent_id)
            | given(metadata=chunk.metadata)
            | (extra or {})
            for chunk, grade, extra, *_ in query.labels
        ]
        relevant = [label.chunk.chunk_id for label in query.labels if label.grade >= min_grade]
        known = given(
            **_query_fields(query.record),
            relevant_chunk_ids=relevant,
            evidence_groups=query.evidence_groups or None,
            judgments=judgments,
        )
        extra = {
            name: value for name, value in (query.record.extra or {}).items() if name not in (*known, "evidence_groups")
        }
        yield _dump(known | extra) + "\n"


def qrels(queries: Iterable[GoldenQuery]) -> Iterator[str]:
    for query in queries:
        for label in query.labels:
            yield f"{_token(query.record.query_id, first=True)} 0 {_token(label.chunk.chunk_id)} {label.grade}\n"


def label_table(queries: Iterable[GoldenQuery]) -> Table:
    """A row for each label, and one with no chunk for a query that has none."""
    columns = {"query_id": str, "query": str, **_OF_LABEL, **_OF_CHUNK, **_OF_QUERY}
    return Table(columns, (row for query in queries for row in _label_rows(query)))


def _label_rows(query: GoldenQuery) -> Iterator[list[Any]]:
    own = _query_fields(query.record)
    own["metadata"] = {**(query.record.extra or {}), **(query.record.meta or {})} or None
    own["evidence_groups"] = query.evidence_groups or None
    head = [own["query_id"], own["query"]]
    tail = [_dump(own[name]) if isinstance(own[name], list | dict) else own[name] for name in _OF_QUERY]
    for label in query.labels:
        people, notes, chunk = "; ".join(label.graded_by), "; ".join(label.notes), label.chunk
        remarks = label.original_grade, people or None, label.disputed or None, notes or None
        yield [*head, chunk.chunk_id, label.grade, *remarks, chunk.text, chunk.parent_id, *tail]
    if not query.labels:
        yield [*head, *[None] * (len(_OF_LABEL) + len(_OF_CHUNK)), *tail]


def csv_rows(rows: Table) -> Iterator[str]:
    yield csv_row(list(rows.columns))
    yield from map(csv_row, rows.rows)


def json_rows(rows: Table) -> Iterator[str]:
    return (_dump(dict(zip(rows.columns, row, strict=True))) + "\n" for row in rows.rows)


def trec_run(name: str, rankings: Iterable[tuple[str, Sequence[str]]]) -> Iterator[str]:
    """Scores are made from ranks: other tools sort by score, and the run's own may be equal or rising."""
    tag = "_".join(name.split())
    for query_id, chunk_ids in rankings:
        for rank, chunk_id in enumerate(chunk_ids, 1):
            yield f"{_token(query_id, first=True)} Q0 {_token(chunk_id)} {rank} {len(chunk_ids) - rank + 1} {tag}\n"


def csv_row(cells: Sequence[Any]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(table.guard(cell) if isinstance(cell, str) else as_cell(cell) for cell in cells)
    return line.getvalue()


def _token(identifier: str | None, *, first: bool = False) -> str:
    text = str(identifier)
    if len(text.split()) > 1:
        raise RegradeError(f"TREC files cannot hold the id {quoted(text)}: it has a space.", "Export as jsonl or csv.")
    if first and text.startswith(("#", "{", "[")):
        raise RegradeError(f"A line of a TREC file cannot begin with the id {quoted(text)}.", "Export as jsonl or csv.")
    return text
