"""Ragas: JSON Lines for `EvaluationDataset.from_jsonl`."""

import json
from collections.abc import Iterator

from audit import evidence
from audit.formats.writers import given
from audit.formats.writing.cases import Cases, ids, texts
from audit.formats.writing.losses import Golden, nothing_left
from audit.records import Chunk, GoldenQuery, Status

LOSES = "not relevant", "partly relevant", "details"


def lines(golden: Golden, cases: Cases) -> Iterator[str]:
    """Ragas passes over `query_id` and `unanswerable`. It reads in the locale's encoding, so all is ASCII."""
    sample = None
    for query, response in cases:
        gold = _gold(golden, query) if query.labels else None
        sample = given(
            query_id=query.record.query_id,
            user_input=query.record.text,
            reference=query.record.reference_answer,
            reference_context_ids=ids(gold),
            reference_contexts=texts(gold, golden.tally),
            retrieved_context_ids=ids(response.context),
            retrieved_contexts=texts(response.context, golden.tally),
            response=response.answer,
            unanswerable=query.record.status == Status.UNANSWERABLE or None,
        )
        yield json.dumps(sample) + "\n"
    if sample is None:
        raise nothing_left("Ragas", golden.tally)


def _gold(golden: Golden, query: GoldenQuery) -> list[Chunk]:
    """A chunk comes once for each evidence group that it is in, under that group's marker."""
    relevant = golden.relevant(query)
    needed = evidence.numbers(evidence.needed(label.groups for label in query.labels))
    groups = [members for n in needed if (members := [each.chunk for each in relevant if each.groups >> n - 1 & 1])]
    golden.tally["empty groups"] += len(needed) - len(groups)
    marked = [
        chunk._replace(text=f"<{hop}-hop>\n\n{chunk.text or ''}")
        for hop, members in enumerate(groups, 1)
        for chunk in members
    ]
    return marked + [label.chunk for label in relevant if not (needed and label.groups)]
