"""OpenInference spans, as Phoenix's tables and API give them, or as OTLP JSON. A retriever's span is a result."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from audit.errors import Place, RegradeError
from audit.formats import cells, table_records
from audit.formats.names import Fields, field_name
from audit.formats.peers import dialect
from audit.formats.peers.dialect import ANSWER_KEYS, QUESTION_KEYS, Dialect, Given, Note, at, text_in
from audit.formats.rows import Items, Rows
from audit.formats.values import GradeMap

_WANTED = re.compile(r"context|attributes|(attributes\.)?(retrieval|reranker|input|output|llm|openinference)(\.\w+)?")
_DOCUMENT = re.compile(r"(retrieval\.documents|reranker\.output_documents)\.(\d{1,9})(?:\.document)?(?:\.(\w+))?")
_FIELDS = {"id": "chunk_id", "content": "text", "score": "score", "metadata": "metadata", None: "text"}
_OTLP = ("resourceSpans", "resource_spans", "batches")


@dataclass
class _Span:
    place: Place
    kind: str
    span_id: str
    parent_id: str
    start: str
    question: str | None
    answer: str | None
    documents: list[Fields]


def fits(keys: set[str]) -> bool:
    if any(key.removeprefix("attributes.").startswith("retrieval.documents") for key in keys):
        return True
    if keys & {"context.span_id", "context.trace_id"} and keys & {"span_kind", "document_position"}:
        return True
    return "attributes" in keys and bool(keys & {"span_kind", "span_id", "trace_id", "start_time"})


def is_otlp(item: Fields) -> bool:
    return any(isinstance(item.get(key), list) for key in _OTLP)


def in_otlp(item: Fields) -> Iterator[Fields]:
    for resource in _objects(item, *_OTLP):
        for scope in _objects(resource, "scopeSpans", "scope_spans"):
            yield from _objects(scope, "spans")


def _objects(item: Fields, *keys: str) -> list[Fields]:
    return [each for key in keys if isinstance(item.get(key), list) for each in item[key] if isinstance(each, dict)]


def translate(rows: Rows, _grade_map: GradeMap, _note: Note) -> Items:
    if "document_position" in rows.field_names():
        return dialect.latest(_retrieved_documents(rows), rows)
    traces: dict[str, list[_Span]] = {}
    for place, item in rows.items:
        with at(place):
            flat = dict(_flattened(Given(item).rest()))
            trace = flat.get("context.trace_id") or flat.get("trace_id") or place
            traces.setdefault(str(trace), []).append(_span(place, flat))
    results = [result for spans in traces.values() for result in _results(spans, rows)]
    if not results:
        cure = "Export the spans of kind RETRIEVER too, with their input.value and retrieval.documents."
        raise RegradeError("No span is a retriever's with a query.", cure, rows.name)
    return dialect.latest(((span.place, record) for span, record in sorted(results, key=lambda r: r[0].start)), rows)


def _retrieved_documents(rows: Rows) -> Items:
    """Phoenix's table with a row for each document."""
    by_span: dict[str, list[tuple[Place, Fields]]] = {}
    for place, item in rows.items:
        with at(place):
            given = Given(item)
        row = {
            "query": given.take("input"),
            "rank": given.take("document_position"),
            "text": given.take("reference", "document"),
        }
        row |= {"chunk_id": given.take("document_id"), "score": given.take("document_score")}
        by_span.setdefault(str(given.take("context.span_id")), []).append((place, row))
    for listed in by_span.values():
        yield from table_records.ranked(iter(listed))


def _flattened(item: Fields) -> Iterator[tuple[str, Any]]:
    for key, value in item.items():
        is_text = key.endswith(".value")
        value = cells.parsed_or_text(value) if _WANTED.fullmatch(key) and not is_text else value
        if key.endswith("retrieval.documents"):
            value = cells.parsed(value, key)
        if key == "attributes" and isinstance(value, list):
            value = {str(each.get("key")): _otlp_value(each.get("value")) for each in _objects({key: value}, key)}
        for path, leaf in _leaves(key if "." in key else field_name(key), value):
            yield path.removeprefix("attributes."), leaf


def _otlp_value(value: Any) -> Any:
    return next(iter(value.values()), None) if isinstance(value, dict) else value


def _leaves(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict | list) and not path.endswith((".metadata", ".value")):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(f"{path}.{key}", inner)
    elif value is not None:
        yield path, value


def _span(place: Place, flat: Fields) -> _Span:
    documents: dict[int, Fields] = {}
    for path, value in flat.items():
        if (found := _DOCUMENT.fullmatch(path)) and (field := _FIELDS.get(found[3])):
            value = cells.parsed_or_text(value) if field == "metadata" else value
            if field != "metadata" or isinstance(value, dict):
                documents.setdefault(int(found[2]), {})[field] = value
    retrieves = any(path.startswith("retrieval.documents") for path in flat)
    kind = str(flat.get("openinference.span.kind") or flat.get("span_kind") or "").upper()
    return _Span(
        place,
        "RETRIEVER" if retrieves else kind,
        str(flat.get("context.span_id") or flat.get("span_id") or ""),
        str(flat.get("parent_id") or flat.get("parent_span_id") or ""),
        str(flat.get("start_time") or flat.get("start_time_unix_nano") or ""),
        text_in(flat.get("input.value"), QUESTION_KEYS),
        text_in(flat.get("llm.output_messages.0.message.content") or flat.get("output.value"), ANSWER_KEYS),
        [documents[number] for number in sorted(documents)],
    )


def _within_retrievers(spans: list[_Span]) -> set[str]:
    """The ids of retrievers with a result, and of all spans under them: those are only steps towards it."""
    children: dict[str, list[str]] = {}
    for span in spans:
        children.setdefault(span.parent_id, []).append(span.span_id)
    due = [span.span_id for span in spans if span.kind == "RETRIEVER" and span.question and span.documents]
    found: set[str] = set()
    while due:
        if (span_id := due.pop()) and span_id not in found:
            found.add(span_id)
            due += children.get(span_id, ())
    return found


def _results(spans: list[_Span], rows: Rows) -> Iterator[tuple[_Span, Fields]]:
    spans.sort(key=lambda span: span.start)
    within = _within_retrievers(spans)
    outer = [span for span in spans if span.parent_id not in within]
    searches = {span.question: span for span in outer if span.kind == "RETRIEVER" and span.question}
    root = next((span for span in spans if not span.parent_id and span.kind not in ("RETRIEVER", "RERANKER")), None)
    searched = max((span.start for span in searches.values()), default="")  # a model that ran earlier wrote the query
    written = [span.answer for span in outer if span.kind == "LLM" and span.answer and span.start >= searched]
    answer = (root.answer if root else None) or (written[-1] if written else None)
    reranked = [span.documents for span in spans if span.kind == "RERANKER" and span.documents]
    if not searches:
        rows.skipped["traces with no retriever's query"] += 1
    elif len(searches) > 1 and answer:
        rows.skipped["answers that rest on several searches"] += 1
    for question, span in searches.items():
        record: Fields = {"query": question, "retrieved": span.documents}
        if len(searches) == 1:
            record |= {"answer": answer, "context": reranked[-1] if reranked else None}
        yield span, record


DIALECT = Dialect("openinference", fits, translate)
