"""A row for each query, with a run's category and all its metrics."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from audit.answers.meanings import MEANINGS
from audit.formats.source import Progress
from audit.formats.writers import Table
from audit.labels import Kind
from audit.metrics import retrieval
from audit.workflows.database import Dataset
from audit.workflows.explaining import diagnosis, taxonomy
from audit.workflows.explaining.failures import Failures
from audit.workflows.reviewing import answers
from audit.workflows.scoring import scores
from audit.workflows.states import Which, cut_of, read_queries, read_states
from db import judgments
from db.bulk import batches

_OF_QUERY = {"query_id": str, "query": str, "query_type": str}
_OF_TEST = {"category": str, "confirmed": bool, "reason": str, "passes": bool, "original_category": str}


def table(dataset: Dataset, run: str | None, which: Which, progress: Progress) -> Table:
    """A metric that is undefined for a query is empty."""
    selection = scores.Selection(run, tuple(sorted({*retrieval.DEFAULT_CUTOFFS, dataset.settings().k})))
    retrieved = scores.report(dataset, selection, which, per_query=True).per_query or {}
    answered = answers.report(dataset, selection, which, per_query=True, progress=progress).per_query
    tests = _tests(dataset, run, which, progress)
    columns = _OF_QUERY | _OF_TEST | dict.fromkeys([*retrieval.names(selection.ks), *MEANINGS], float)

    def row(query: dict[str, Any]) -> list[Any]:
        key = query["query_id"]
        known = query | tests[key] | retrieved.get(key, {}) | answered.get(key, {})
        return [known.get(name) for name in columns]

    return Table(columns, map(row, _queries(dataset, which, len(tests))))


def _tests(dataset: Dataset, run: str | None, which: Which, progress: Progress) -> dict[str, dict[str, object]]:
    found = Failures.of(dataset, run, progress)
    if which != "current":
        then = diagnosis.diagnose(dataset, run, which, progress=progress)
        found = replace(found, audit=found.audit._replace(now=then))
    return taxonomy.per_query(found)


def _queries(dataset: Dataset, which: Which, count: int) -> Iterator[dict[str, Any]]:
    with dataset.read() as tx:
        cut = cut_of(tx, which)
        touched = judgments.queries_touched(tx.connection, tx.id, 0)
        for numbers in batches(range(count if cut.queries is None else cut.queries)):
            states = read_states(tx, touched.intersection(numbers), cut)
            for row in read_queries(tx, numbers, cut):
                state = states.get(row.query_no)
                query_type = state.edited(Kind.QUERY_TYPE, row.query_type) if state else row.query_type
                yield {"query_id": row.query_id, "query": row.text, "query_type": query_type}
