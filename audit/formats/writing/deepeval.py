"""DeepEval: a JSON array for `EvaluationDataset.add_goldens_from_json_file`."""

from collections.abc import Iterator
from typing import Any

from audit.formats.writers import given
from audit.formats.writing import json_text
from audit.formats.writing.cases import Cases, Response, ids, texts
from audit.formats.writing.losses import Golden, nothing_left
from audit.records import GoldenQuery, Status

LOSES = "not relevant", "partly relevant", "groups"


def lines(golden: Golden, cases: Cases) -> Iterator[str]:
    goldens = (_golden(golden, query, response) for query, response in cases)
    yield from json_text.array(goldens, lambda: nothing_left("DeepEval", golden.tally))
    yield "\n"


def _golden(golden: Golden, query: GoldenQuery, response: Response) -> dict[str, Any]:
    record = query.record
    gold = [label.chunk for label in golden.relevant(query)] if query.labels else None
    ours = given(
        query_id=record.query_id,
        context_ids=ids(gold),
        retrieval_context_ids=ids(response.context),
        query_type=record.query_type,
        required_facts=record.required_facts,
        expected_elements=record.expected_elements,
        unanswerable=record.status == Status.UNANSWERABLE or None,
    )
    theirs = {**(record.extra or {}), **(record.meta or {})}
    return given(
        name=record.query_id,
        input=record.text,
        expected_output=record.reference_answer,
        context=texts(gold, golden.tally),
        actual_output=response.answer,
        retrieval_context=texts(response.context, golden.tally),
        additional_metadata=ours | {name: value for name, value in theirs.items() if name not in ours},
    )
