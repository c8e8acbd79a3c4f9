"""Importing golden sets, runs and corpora: all or nothing."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import PurePath
from typing import Any

from audit.errors import quoted
from audit.formats.source import Progress, silent
from audit.merging import originals as label_merging
from audit.merging import runs as run_merging
from audit.merging.batch import Batch
from audit.merging.runs import IfExists, RunChange
from audit.records import Contents
from audit.workflows import matching
from audit.workflows.database import Dataset, Transaction, checked_name
from db import datasets, judgments, originals, runs


@dataclass(frozen=True)
class Options:
    run: str | None = None
    if_exists: IfExists = IfExists.REFUSE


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

    def counts(self) -> list[tuple[str, int, int, int]]:
        """How many of each thing are added, changed and removed."""
        return [(name, n, self.changed.get(name, 0), self.removed.get(name, 0)) for name, n in self.added.items()]

    @property
    def changes_anything(self) -> bool:
        return any((*self.added.values(), *self.changed.values(), *self.removed.values()))


@dataclass(frozen=True)
class _Plan:
    generation: int
    batch: Batch
    labels: label_merging.LabelChange
    runs: list[RunChange]


def preview(dataset: Dataset, files: Sequence[Contents], options: Options) -> Summary:
    with dataset.read() as tx:
        return _summary(dataset, _plan(tx, files, options))


def import_files(
    dataset: Dataset,
    files: Sequence[Contents],
    options: Options,
    progress: Progress = silent,
    settings: Mapping[str, Any] | None = None,
) -> Summary:
    # Planned before taking the write lock, so that people can save grades meanwhile.
    progress("Matching queries and chunks", 0)
    with dataset.read() as tx:
        plan = _plan(tx, files, options)
    summary = _summary(dataset, plan)
    if summary.changes_anything:
        with dataset.write() as tx:
            if tx.generation != plan.generation:  # another import got in between
                plan = _plan(tx, files, options)
                summary = _summary(dataset, plan)
            _write(tx, plan, summary, progress)
            if settings:
                tx.change_settings(settings)
    progress("Done", 1)
    return summary


def _plan(tx: Transaction, files: Sequence[Contents], options: Options) -> _Plan:
    protected = () if options.if_exists == IfExists.REPLACE else judgments.queries_touched(tx.connection, tx.id, 0)
    batch = matching.match(tx, files, protected)

    in_force: dict[int, dict[int, int]] = {}
    for query_no, chunk_no, grade in originals.grades(tx.connection, tx.id):
        in_force.setdefault(query_no, {})[chunk_no] = grade
    labels = batch.labels(in_force)

    changes = []
    run_ids = runs.ids_by_name(tx.connection, tx.id)
    for given_name, results in run_merging.group(batch, options.run).items():
        name = checked_name(given_name, "run")
        stored = None
        if name in run_ids:
            stored = {row[0]: row[1:] for row in runs.results(tx.connection, run_ids[name], "digest", "ranking")}
        changes.append(run_merging.change(batch, name, results, stored, options.if_exists, {**in_force, **labels}))
    return _Plan(tx.generation, batch, label_merging.change(batch, labels, in_force), changes)


def _write(tx: Transaction, plan: _Plan, summary: Summary, progress: Progress) -> None:
    progress("Saving queries and chunks", 0.3)
    matching.save(tx, plan.batch)
    progress("Saving labels", 0.7)
    import_id = datasets.add_import(tx.connection, tx.id, tx.revision, asdict(summary))
    originals.retire(tx.connection, tx.id, import_id, plan.labels.retired)
    originals.add(tx.connection, tx.id, import_id, plan.labels.rows)
    progress("Saving runs", 0.8)
    run_ids = runs.ids_by_name(tx.connection, tx.id)
    for change in plan.runs:
        run_id = run_ids.get(change.name) or runs.add(tx.connection, tx.id, change.name)
        if change.action == "replaced":
            runs.clear(tx.connection, run_id)
        runs.add_results(tx.connection, tx.id, run_id, change.rows)


def _summary(dataset: Dataset, plan: _Plan) -> Summary:
    batch, labels = plan.batch, plan.labels
    editions = [chunk for chunk in batch.chunks.added if chunk.first_no is not None]
    actions = Counter(change.action for change in plan.runs)
    skipped = sum((file.skipped for file in batch.files), Counter[str]())
    skipped["labels already there"] = labels.unchanged
    skipped["results already there"] = sum(change.unchanged for change in plan.runs)
    skipped["negative grades"] = labels.negative

    warnings = []
    if editions:
        warnings.append(
            f"Chunks that came with another text: {len(editions):,}, such as {quoted(editions[0].chunk_id)}. "
            "Both texts are kept, and each grade stays with the text that was read."
        )
    if batch.chunks.named_late:
        warnings.append(
            f"Texts that an earlier file gave without their ids: {batch.chunks.named_late:,}. "
            "To join them to these ids, import that file again with --replace."
        )
    if reworded := batch.queries.reworded_by_runs:
        query_id, place = next(iter(reworded.items()))
        warnings.append(
            f"Queries that a run words differently: {len(reworded):,}, such as {quoted(query_id)} in {place}. "
            "The known wording is kept. Check that the ids mean the same questions."
        )
    return Summary(
        dataset.name,
        [_describe(file) for file in batch.files],
        {change.name: change.action for change in plan.runs},
        added={
            "queries": len(batch.queries.added),
            "chunks": len(batch.chunks.added) - len(editions),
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
        warnings=warnings,
    )


def _describe(file: Contents) -> dict[str, Any]:
    return {
        "name": PurePath(file.name).name,
        "format": file.format,
        "queries": len({record.query_id or record.text for record in file.records}),
        "labels": sum(len(record.labels or ()) for record in file.records),
        "results": sum(record.result is not None for record in file.records),
        "corpus_chunks": len(file.corpus),
    }
