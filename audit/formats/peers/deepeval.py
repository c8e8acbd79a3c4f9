"""DeepEval goldens, test cases and test runs. Its `context` is gold, and `retrieval_context` the ranking."""

import re
from itertools import zip_longest
from typing import Any

from audit.errors import RegradeError
from audit.formats import cells, values
from audit.formats.names import Fields, field_name
from audit.formats.peers import dialect
from audit.formats.peers.dialect import Dialect, Given, Note
from audit.formats.rows import Items, Rows
from audit.formats.values import GradeMap

_OWN = {"actual_output", "expected_output", "retrieval_context"}
_CARRIED = ("query_id", "query_type", "required_facts", "expected_elements", "unanswerable")  # by Regrade's export
_SOURCED = re.compile(r"deepeval_source=(.*?),deepeval_context=(.*)", re.DOTALL)
_TABLE_ROW = re.compile(r"\|.*\|")
_TABLE_RULE = re.compile(r"[ |:]*+-{3,}+[ :]*+\|[ |:-]*+")


def fits(keys: set[str]) -> bool:
    if "input" in keys and keys & {"context", "source_file", "metrics_data", "additional_metadata"}:
        return True
    return bool(keys & _OWN and keys & {"input", "query", "question"} and not keys & {"contexts", "retrieved_contexts"})


def translate(rows: Rows, _grade_map: GradeMap, note: Note) -> Items:
    return dialect.first_of_repeats(dialect.each(rows, _record), rows, note)


def _record(given: Given) -> Fields:
    given.drop("trace", "order", "index", "run_duration", "evaluation_cost", "conversational", "multimodal", "flaky")
    about = cells.parsed_or_text(given.take("additional_metadata", "metadata")) or {}
    about = dict(about) if isinstance(about, dict) else {"metadata": about}
    own = {name: about.pop(name) for name in _CARRIED if name in about}
    if "query_id" in own and given.peek("name") == own["query_id"]:
        given.drop("name")
    retrieved = _chunks(given.take("retrieval_context"), about.pop("retrieval_context_ids", None), "retrieval_context")
    is_gold = given.has("input") or not given.has(*dialect.OWN_LISTS)
    context = given.take("context", "original_context") if is_gold else None
    gold, answer = _chunks(context, about.pop("context_ids", None), "context"), given.take("actual_output")
    has_run = bool(answer or retrieved)  # a golden that was never run has blanks here
    return own | given.record(
        query=given.take("input", "query", "question"),
        reference_answer=given.take("expected_output"),
        relevant_chunk_ids=gold or None,
        retrieved=retrieved if has_run else None,
        answer=answer if has_run else None,
        scores=_scores(cells.parsed_or_text(given.take("metrics_data", "metrics_metadata", "metrics"))),
        passed=given.take("success", "passed"),
        metadata=about,
    )


def _chunks(given: Any, ids: Any, name: str) -> list[Fields] | None:
    """In CSV and JSON Lines, DeepEval joins a list with bars. Ids that no longer match the texts are stale."""
    texts = cells.texts(given, name, _unjoined)
    if isinstance(ids, list) and ids and len(texts or ids) == len(ids):
        return [_chunk(text) | {"chunk_id": key} for text, key in zip_longest(texts or (), ids)]
    return None if texts is None else [_chunk(text) for text in texts]


def _unjoined(text: str) -> list[str]:
    """The bars of a Markdown table join nothing."""
    barred = [line.strip() for line in text.splitlines() if "|" in line]
    bordered = [line for line in barred if _TABLE_ROW.fullmatch(line)]
    if len(bordered) < 2 and bordered != barred and not any(map(_TABLE_RULE.fullmatch, barred)):
        return text.split("|")
    if bordered == barred or len({line.count("|") for line in barred}) == 1:
        return [text]
    raise RegradeError(
        "A context holds a Markdown table, and other bars that may stand between chunks.",
        'Write the chunks as a JSON list, such as ["a", "b"], or have DeepEval save them as JSON.',
    )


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
