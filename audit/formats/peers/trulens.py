"""TruLens records: the table of `get_records_and_feedback`, or whole Record objects."""

import json
import re
from contextlib import suppress
from typing import Any

from audit.errors import RegradeError
from audit.formats import cells, paths, values
from audit.formats.names import Fields, field_name
from audit.formats.peers import dialect
from audit.formats.peers.dialect import ANSWER_KEYS, QUESTION_KEYS, RUN, Dialect, Given, Note, text_in
from audit.formats.rows import Items, Rows
from audit.formats.values import GradeMap

_RETRIEVES = re.compile("retriev|relevant_documents|search|get_context")
_FEEDBACK = re.compile("groundedness|relevance")
_NO_SCORE = ("_calls", "_direction", "_currency", "_usd")


def fits(keys: set[str]) -> bool:
    is_marked = keys & {"record_json", "app_id", "app_name", "app_version", "record_id", "groundedness"}
    return "main_input" in keys or bool({"input", "output"} <= keys and is_marked)


def translate(rows: Rows, _grade_map: GradeMap, _note: Note) -> Items:
    keys = [field_name(key) for key in rows.all_field_names()]
    named = [key for key in keys if _FEEDBACK.search(key) and not key.endswith(_NO_SCORE) and "cost" not in key]
    feedbacks = list(dict.fromkeys([*(key for key in keys if f"{key}_calls" in keys), *named]))
    records = dialect.each(rows, lambda given: _record(given, feedbacks))
    oldest_first = sorted(records, key=lambda each: each[1].pop("ts"))
    asked = [(place, record) for place, record in oldest_first if record["query"]]
    rows.skipped["records with no input"] += len(oldest_first) - len(asked)
    return dialect.latest(iter(asked), rows)


def _record(given: Given, feedbacks: list[str]) -> Fields:
    scores = {}
    for name in feedbacks:
        with suppress(RegradeError):
            is_faithfulness = "groundedness" in name and "faithfulness" not in scores
            scores["faithfulness" if is_faithfulness else name] = values.number(given.take(name), name)
    app = [str(each) for name in ("app_name", "app_version") if (each := given.take(name))]
    return {
        RUN: " ".join(app) or given.take("app_id"),
        "ts": str(given.take("ts") or ""),
        "query": text_in(_unquoted(given.take("input", "main_input")), QUESTION_KEYS),
        "answer": text_in(_unquoted(given.take("output", "main_output")), ANSWER_KEYS),
        "retrieved": dialect.chunks(_from_calls(given) or _from_feedback(given, feedbacks)),
        "scores": scores or None,
    } | given.mapped


def _unquoted(value: Any) -> Any:
    """Inputs and outputs are stored as JSON, also where they are plain text."""
    if isinstance(value, str) and value.startswith('"'):
        with suppress(ValueError):
            return json.loads(value)
    return value


def _from_calls(given: Given) -> list[Any] | None:
    """What the last retrieving method returned: calls are listed as they end, so that is the outermost."""
    calls = paths.follow(given.take("record_json"), "calls") or cells.parsed_or_text(given.take("calls"))
    for call in reversed(calls if isinstance(calls, list) else []):
        methods, found = paths.follow(call, "stack[].method.name"), paths.follow(call, "rets")
        if methods and _RETRIEVES.search(str(methods[-1])) and isinstance(found, list):
            return _flat(found)
    return None


def _from_feedback(given: Given, feedbacks: list[str]) -> list[Any] | None:
    """The chunks that the feedback functions were shown, one by one if possible."""
    for argument in ("context", "source"):
        for name in feedbacks:
            shown = paths.follow(given.peek(f"{name}_calls"), f"[].args.{argument}")
            if found := [each for each in _flat(shown or []) if each]:
                return found
    return None


def _flat(items: list[Any]) -> list[Any]:
    return [one for each in items for one in (_flat(each) if isinstance(each, list) else [each])]


DIALECT = Dialect("trulens", fits, translate)
