"""DeepEval goldens, test cases and test runs. Its `context` is gold, and `retrieval_context` the ranking."""

import re
from typing import Any

from audit.formats import cells, values
from audit.formats.names import Fields, field_name
from audit.formats.peers import dialect
from audit.formats.peers.dialect import Dialect, Given, Note
from audit.formats.rows import Items, Rows
from audit.formats.values import GradeMap

_OWN = {"actual_output", "expected_output", "retrieval_context"}
_SOURCED = re.compile(r"deepeval_source=(.*?),deepeval_context=(.*)", re.DOTALL)


def fits(keys: set[str]) -> bool:
    if "input" in keys and keys & {"context", "source_file", "metrics_data"}:
        return True
    return bool(keys & _OWN and keys & {"input", "query", "question"} and not keys & {"contexts", "retrieved_contexts"})


def translate(rows: Rows, _grade_map: GradeMap, _note: Note) -> Items:
    return dialect.first_reference(dialect.each(rows, _record), rows)


def _record(given: Given) -> Fields:
    given.drop("trace", "order", "index", "run_duration", "evaluation_cost", "conversational", "multimodal", "flaky")
    answer, retrieved = given.take("actual_output"), _chunks(given.take("retrieval_context"), "retrieval_context")
    has_run = bool(answer or retrieved)  # a golden that was never run has blanks here
    metadata = cells.parsed_or_text(given.take("additional_metadata", "metadata"))
    return given.record(
        query=given.take("input", "query", "question"),
        reference_answer=given.take("expected_output"),
        relevant_chunk_ids=_chunks(given.take("context"), "context") or None,
        retrieved=retrieved if has_run else None,
        answer=answer if has_run else None,
        scores=_scores(cells.parsed_or_text(given.take("metrics_data", "metrics_metadata", "metrics"))),
        passed=given.take("success", "passed"),
        metadata=metadata,
    )


def _chunks(given: Any, name: str) -> list[Fields] | None:
    """In CSV and JSON Lines, DeepEval joins a list with bars."""
    texts = cells.texts(given, name, "|")
    return None if texts is None else [_chunk(text) for text in texts]


def _chunk(given: Any) -> Fields:
    if isinstance(given, str) and (sourced := _SOURCED.fullmatch(given)):
        return {"text": sourced[2], "source": sourced[1]}
    if isinstance(given, dict) and given.keys() == {"context", "source"}:
        return {"text": given["context"], "source": given["source"]}
    return dialect.chunk(given)


def _scores(metrics: Any) -> Fields | None:
    if isinstance(metrics, dict):
        named = list(metrics.items())
    else:
        listed = [each for each in metrics if isinstance(each, dict)] if isinstance(metrics, list) else []
        named = [(each.get("name") or each.get("metric"), each) for each in listed]
    return {
        field_name(str(name)): values.number(each.get("score") if isinstance(each, dict) else each, "A score")
        for name, each in named
    } or None


DIALECT = Dialect("deepeval", fits, translate)
