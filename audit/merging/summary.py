"""A planned import, and what to tell the user about it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

from audit.errors import quoted
from audit.merging.batch import Batch
from audit.merging.chunks import StoredChunk
from audit.merging.originals import LabelChange
from audit.merging.runs import RunChange
from audit.records import Contents, Label


@dataclass(frozen=True)
class Plan:
    generation: int  # of the dataset that it was made for
    batch: Batch
    labels: LabelChange
    runs: list[RunChange]
    labelled: set[int]  # the queries that will have original labels
    revises_labels: bool  # of a query that has labels or judgments already


@dataclass(frozen=True)
class Summary:
    dataset: str
    files: list[dict[str, Any]]
    runs: dict[str, str]  # what happens to each
    added: dict[str, int]
    changed: dict[str, int]
    removed: dict[str, int]
    skipped: dict[str, int]
    warnings: list[str]
    frozen: list[str] = field(default_factory=list)  # the versions that keep the labels it replaces

    def counts(self) -> list[tuple[str, int, int, int]]:
        """How many of each thing are added, changed and removed."""
        return [(name, n, self.changed.get(name, 0), self.removed.get(name, 0)) for name, n in self.added.items()]

    @property
    def changes_anything(self) -> bool:
        return any((*self.added.values(), *self.changed.values(), *self.removed.values()))


def summarise(dataset: str, plan: Plan, frozen: Sequence[str] = ()) -> Summary:
    batch, labels = plan.batch, plan.labels
    editions = [chunk for chunk in batch.chunks.added if chunk.first_no is not None]
    actions = Counter(change.action for change in plan.runs)
    skipped = sum((file.skipped for file in batch.files), Counter[str]())
    skipped["labels already there"] = labels.unchanged
    skipped["results already there"] = sum(change.unchanged for change in plan.runs)
    skipped["negative grades"] = labels.negative

    return Summary(
        dataset,
        [_describe(file) for file in batch.files],
        {change.name: change.action for change in plan.runs},
        added={
            "queries": len(batch.queries.added),
            "chunks": len(batch.chunks.added) + len(batch.chunks.added_bare) - len(editions),
            "labels": len(labels.rows) - labels.regraded,
            "runs": actions["added"],
            "results": sum(len(change.rows) for change in plan.runs),
        },
        changed={
            "queries": len(batch.queries.changed),
            "chunks": len(batch.chunks.changed) + len(editions),
            "labels": labels.regraded,
            "runs": actions["replaced"] + actions["appended"],
        },
        removed={"labels": len(labels.retired) - labels.regraded},
        skipped=dict(+skipped),
        warnings=[*_warnings(plan, editions), *([_kept(frozen)] if frozen else [])],
        frozen=list(frozen),
    )


def _kept(frozen: Sequence[str]) -> str:
    return (
        f"The labels from before this import are kept as {' and '.join(map(quoted, frozen))}. To go on measuring "
        'against an earlier version, choose it on the Overview or set "before" to its name.'
    )


def _describe(file: Contents) -> dict[str, Any]:
    return {
        "name": PurePath(file.name).name,
        "format": file.format,
        "queries": len({record.query_id or record.text for record in file.records}),
        "labels": sum(_pairs(record.labels) for record in file.records if record.labels),
        "results": sum(record.result is not None for record in file.records),
        "corpus_chunks": len(file.corpus),
    }


def _pairs(labels: list[Label]) -> int:
    """`judgments` may repeat the implied labels, which come first."""
    if not labels[0].implied:
        return len(labels)
    return len({chunk if isinstance(chunk := label.chunk, str) else chunk.chunk_id or chunk.text for label in labels})


def _warnings(plan: Plan, editions: list[StoredChunk]) -> Iterator[str]:
    queries, chunks = plan.batch.queries, plan.batch.chunks
    if editions:
        yield (
            f"Chunks that came with another text: {len(editions):,}, such as {quoted(editions[0].chunk_id)}. "
            "Both texts are kept, and each grade stays with the text that was read."
        )
    if chunks.named_late:
        yield (
            f"Texts that an earlier file gave without their ids: {chunks.named_late:,}. "
            "To join them to these ids, import that file again with --replace."
        )
    if reworded := queries.reworded:
        query, before = reworded[0]
        example = f"{quoted(query.query_id)}, which was {quoted(before)}"
        yield f"Queries with new wording: {len(reworded):,}, such as {example}."
    if queries.reworded_by_runs:
        query_id, place = next(iter(queries.reworded_by_runs.items()))
        yield (
            f"Queries that a run words differently: {len(queries.reworded_by_runs):,}, such as {quoted(query_id)} in "
            f"{place}. The known wording is kept. Check that the ids mean the same questions."
        )
    if cleared := {query_no for query_no, _ in plan.labels.retired} - plan.labelled:
        example = quoted(queries.all[min(cleared)].query_id)
        yield f"Queries that lose all their original labels: {len(cleared):,}, such as {example}."
    if answerable := plan.labels.made_answerable:
        example = quoted(answerable[0])
        yield f"Unanswerable queries that get gold, and so count again: {len(answerable):,}, such as {example}."
    for run in plan.runs:
        if run.action == "added" and plan.labelled and plan.labelled.isdisjoint(row["query_no"] for row in run.rows):
            yield f"No query of the run {quoted(run.name)} has a label. Check that it uses the golden set's query ids."
