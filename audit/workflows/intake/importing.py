"""Importing golden sets, runs and corpora: all or nothing."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from audit import evidence
from audit.errors import RegradeError, UnavailableError, quoted
from audit.formats.source import Progress, silent
from audit.merging import originals as label_merging
from audit.merging import runs as run_merging
from audit.merging.batch import Batch
from audit.merging.runs import IfExists
from audit.merging.summary import Plan, Summary, summarise
from audit.records import UNJUDGED, Contents, Label
from audit.workflows import versions
from audit.workflows.carrying import suggestions
from audit.workflows.database import Dataset, Transaction, checked_name
from audit.workflows.intake import matching, staging
from audit.workflows.states import read_states
from db import datasets, judgments, originals, runs


@dataclass(frozen=True)
class Options:
    run: str | None = None
    if_exists: IfExists = IfExists.REFUSE


def preview(dataset: Dataset, files: Sequence[Contents], options: Options) -> Summary:
    with dataset.read() as tx:
        return summarise(dataset.name, _plan(tx, files, options))


def import_files(
    dataset: Dataset,
    files: Sequence[Contents],
    options: Options,
    progress: Progress = silent,
    settings: Mapping[str, Any] | None = None,
    then: Callable[[Transaction], None] | None = None,
) -> Summary:
    """`then` runs last, in the import's own transaction."""
    # Planned before taking the write lock, so that people can save grades meanwhile.
    progress("Matching queries and chunks", 0)
    with dataset.read() as tx:
        plan, uid = _plan(tx, files, options), tx.uid
        drafts = versions.before_import(tx) if plan.revises_labels else {}
    summary = summarise(dataset.name, plan, list(drafts))
    if summary.changes_anything:
        staged_by = staging.stage(dataset, plan, progress)
        with dataset.write() as tx:
            if tx.generation != plan.generation or uid not in ("", tx.uid):  # something else got in between
                plan, staged_by = _plan(tx, files, options), None
                drafts = versions.before_import(tx) if plan.revises_labels else {}
                summary = summarise(dataset.name, plan, list(drafts))
            versions.store(tx, drafts)
            _write(tx, plan, summary, staged_by, progress)
            if settings:
                tx.change_settings(settings)
            if then:
                then(tx)
        with suppress(UnavailableError):  # the import stands, and the Suggestions page can match later
            if not then and (waiting := suggestions.after_import(dataset, progress)):
                summary.warnings.append(
                    f"Chunks that share text with labelled ones, each with a suggested grade: {waiting:,}. "
                    "They count only once somebody accepts them under Suggestions."
                )
    progress("Done", 1)
    return summary


def _plan(tx: Transaction, files: Sequence[Contents], options: Options) -> Plan:
    judged = judgments.queries_touched(tx.connection, tx.id, 0)
    batch = matching.match(tx, files, () if options.if_exists == IfExists.REPLACE else judged)

    in_force: dict[int, dict[int, int]] = {}
    for query_no, chunk_no, grade in originals.grades(tx.connection, tx.id):
        in_force.setdefault(query_no, {})[chunk_no] = grade
    groups = {(query_no, chunk_no): bits for query_no, chunk_no, bits in originals.groups(tx.connection, tx.id)}
    labels = _labels(tx, batch, in_force, judged)

    changes = []
    run_ids, archived = (runs.ids_by_name(tx.connection, tx.id, archived=each) for each in (False, True))
    for given_name, results in run_merging.group(batch, options.run).items():
        name = checked_name(given_name, "run")
        if name in archived:
            raise RegradeError(f"The run {quoted(name)} is archived.", "Bring it back, or name this one with --run.")
        stored = None
        if name in run_ids:
            stored = {row[0]: row[1:] for row in runs.results(tx.connection, run_ids[name], "digest", "ranking")}
        changes.append(run_merging.change(batch, name, results, stored, options.if_exists, {**in_force, **labels}))
    graded = {number for number, each in labels.items() if any(label.grade != UNJUDGED for label in each.values())}
    labelled = graded | (in_force.keys() - labels.keys())
    change = label_merging.change(batch, labels, in_force, groups)
    revises = bool(change.retired) or any(
        row["query_no"] in in_force or row["query_no"] in judged for row in change.rows
    )
    return Plan(tx.generation, batch, change, changes, labelled, revises)


def _labels(
    tx: Transaction, batch: Batch, in_force: dict[int, dict[int, int]], judged: set[int]
) -> dict[int, dict[int, Label]]:
    """A patched fixture speaks of what people graded: of the text that they read, and the groups that they chose."""
    labelling = [
        (query.query_no, record.labels or ()) for _, record, query in batch.records if query.query_no in judged
    ]
    wanted = {n for n, labels in labelling if any(batch.chunks.has_editions or label.groups for label in labels)}
    states, known = read_states(tx, wanted), dict(in_force)
    for number, state in states.items():
        graded = {no: 2 if pair.grade else 0 for no, pair in state.pairs.items() if pair.deciding}
        known[number] = graded | in_force.get(number, {})
    labels = batch.labels(known)
    for number, state in states.items():
        given = {no: label.groups for no, label in labels[number].items() if label.groups}
        for no, groups in evidence.renumbered(given, {no: state.groups_of(no) for no in state.pairs}).items():
            labels[number][no] = labels[number][no]._replace(groups=groups)
    return labels


def _write(tx: Transaction, plan: Plan, summary: Summary, staged_by: str | None, progress: Progress) -> None:
    progress("Saving queries and chunks", 0.6)
    matching.save(tx, plan.batch, staged_by)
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
