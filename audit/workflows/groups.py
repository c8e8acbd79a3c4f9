"""Grouping queries by type or by a metadata field."""

import json
from collections.abc import Iterable
from typing import Any

from audit.errors import RegradeError, quoted
from audit.workflows.live import Live
from db import queries, runs

QUERY_TYPE = "query_type"
NO_VALUE = "(none)"


def fields(now: Live, run: str) -> list[str]:
    names = now.remembered(("fields", run), lambda: {name for meta in _metadata(now, run) for name in meta})
    return [QUERY_TYPE, *sorted(names - {QUERY_TYPE})]


def members(now: Live, run: str, field: str) -> dict[str, list[int]]:
    """Query numbers by value. A query with a list of values is in the group of each."""
    if field == QUERY_TYPE:
        return _grouped(now.types)
    if field not in (known := fields(now, run)):
        if field.removeprefix("metadata.") not in known:
            raise RegradeError(f"No query has the field {quoted(field)}.", f"Choose one of: {', '.join(known)}.")
        field = field.removeprefix("metadata.")
    return now.remembered(("groups", run, field), lambda: _grouped(meta.get(field) for meta in _metadata(now, run)))


def _metadata(now: Live, run: str) -> list[dict[str, Any]]:
    """Each query's, with what the run says of it on top."""
    merged = [
        (extra or {}) | (meta or {}) for extra, meta in queries.columns(now.tx.connection, now.tx.id, "extra", "meta")
    ]
    for query_no, meta in runs.results(now.tx.connection, now.runs[run], "meta"):
        merged[query_no] |= meta or {}
    return merged


def _grouped(values: Iterable[Any]) -> dict[str, list[int]]:
    groups: dict[str, list[int]] = {}
    for number, value in enumerate(values):
        for name in {_name(each) for each in value} if value and isinstance(value, list) else (_name(value),):
            groups.setdefault(name, []).append(number)
    return dict(sorted(groups.items()))


def _name(value: Any) -> str:
    if value is None or value in ("", []):
        return NO_VALUE
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
