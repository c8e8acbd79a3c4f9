"""Replacing the original labels of the queries that an import labels."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from audit.merging.batch import Batch
from audit.records import UNJUDGED, Label, Status


@dataclass
class LabelChange:
    rows: list[dict[str, Any]] = field(default_factory=list)
    retired: list[tuple[int, int]] = field(default_factory=list)
    regraded: int = 0  # pairs that are in both lists
    unchanged: int = 0
    negative: int = 0


def change(
    batch: Batch, labels: Mapping[int, Mapping[int, Label]], in_force: Mapping[int, Mapping[int, int]]
) -> LabelChange:
    found = LabelChange()
    for query_no, given in labels.items():
        old = in_force.get(query_no, {})
        new = {chunk_no: label for chunk_no, label in given.items() if label.grade != UNJUDGED}
        kept = {chunk_no for chunk_no, label in new.items() if old.get(chunk_no) == label.grade}
        fresh = {chunk_no: label for chunk_no, label in new.items() if chunk_no not in kept}
        found.rows += [
            {"query_no": query_no, "chunk_no": chunk_no, "grade": label.grade, "extra": label.extra}
            for chunk_no, label in fresh.items()
        ]
        found.retired += [(query_no, chunk_no) for chunk_no in old if chunk_no not in kept]
        found.regraded += len(fresh.keys() & old.keys())
        found.unchanged += len(kept)
        found.negative += len(given) - len(new)

        query = batch.queries.all[query_no]
        now_has_gold = any(label.grade for label in fresh.values())
        if now_has_gold and query.status == Status.UNANSWERABLE and not batch.queries.states(query, "status"):
            query.status = Status.OK
    return found
