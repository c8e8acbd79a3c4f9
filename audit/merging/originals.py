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
    made_answerable: list[str] = field(default_factory=list)


def change(
    batch: Batch,
    labels: Mapping[int, Mapping[int, Label]],
    in_force: Mapping[int, Mapping[int, int]],
    groups: Mapping[tuple[int, int], int],
) -> LabelChange:
    """`groups` are those in force, which a label keeps where its file says nothing of them."""
    found = LabelChange()
    for query_no, given in labels.items():
        old = in_force.get(query_no, {})
        new = {chunk_no: label for chunk_no, label in given.items() if label.grade != UNJUDGED}
        had = {chunk_no: groups.get((query_no, chunk_no), 0) for chunk_no in new}
        kept = {no for no, label in new.items() if old.get(no) == label.grade and label.groups in (None, had[no])}
        fresh = {chunk_no: label for chunk_no, label in new.items() if chunk_no not in kept}
        found.rows += [
            {
                "query_no": query_no,
                "chunk_no": chunk_no,
                "grade": label.grade,
                "extra": label.extra,
                "implied": label.implied,
            }
            | {"groups": had[chunk_no] if label.groups is None else label.groups}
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
            found.made_answerable.append(query.query_id)
    for query_no in batch.retrieved.keys() - labels.keys():
        _follow_first_texts(batch, query_no, in_force.get(query_no, {}), groups, found)
    return found


def _follow_first_texts(
    batch: Batch, query_no: int, old: Mapping[int, int], groups: Mapping[tuple[int, int], int], found: LabelChange
) -> None:
    """A label that had no text goes to the one that its own query retrieves, where an id arrives with several."""
    for chunk_no, grade in old.items():
        if chunk_id := batch.chunks.was_textless(chunk_no):
            own = batch.chunks.find(chunk_id, sorted(batch.retrieved[query_no]), [chunk_no]).chunk_no
            if own != chunk_no:
                found.rows.append(
                    {
                        "query_no": query_no,
                        "chunk_no": own,
                        "grade": grade,
                        "extra": None,
                        "implied": False,
                        "groups": groups.get((query_no, chunk_no), 0),
                    }
                )
                found.retired.append((query_no, chunk_no))
                found.regraded += 1
