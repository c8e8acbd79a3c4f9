"""Freezing the labels under a name, and what changed between two sets of labels."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import datetime
from hashlib import sha256
from itertools import count, zip_longest
from typing import Any, NamedTuple

import numpy as np

from audit.errors import RegradeError, quoted
from audit.formats.values import storable
from audit.metrics.scorecard import Rules
from audit.records import GoldenQuery
from audit.workflows.database import Dataset, Transaction, checked_name
from audit.workflows.golden import golden_set
from audit.workflows.live import live
from audit.workflows.log import check_length
from audit.workflows.states import BUILT_IN, CURRENT, ORIGINAL, Cut, Which, cut_of, queries_changed
from db import datasets, queries, versions
from db.bulk import Row
from db.tables import utc

COLUMNS = "Name", "Hash", "Frozen (UTC)", "Queries", "Labels", "Judgments", "Note"
_OF_QUERY = "text", "query_type", "reference_answer", "required_facts", "expected_elements", "status"


@dataclass(frozen=True)
class Version:
    name: str
    hash: str
    frozen_at: datetime
    queries: int
    labels: int
    judgments: int  # the entries of the log that it includes
    note: str | None

    @property
    def row(self) -> list[object]:
        when = f"{self.frozen_at:%Y-%m-%d %H:%M}"
        return [self.name, self.hash[:12], when, self.queries, self.labels, self.judgments, self.note]


@dataclass(frozen=True)
class Draft:
    """A version that is not stored yet. It is made in a read transaction, since hashing reads every label."""

    digest: str
    labels: int
    revision: int
    import_id: int
    generation: int
    queries: int


def _content(query: GoldenQuery) -> dict[str, Any]:
    fields = {name: getattr(query.record, name) for name in _OF_QUERY}
    grades = {label.chunk.chunk_id: label.grade for label in query.labels}
    return fields | {"evidence_groups": sorted(query.evidence_groups), "grades": grades}


def _draft(tx: Transaction, cut: Cut) -> Draft:
    """The hash is of content alone: the same golden set has the same one in any database and any order of import."""
    digests, labels = [], 0
    for query in golden_set(tx, cut):
        digests.append(sha256(json.dumps([query.record.query_id, _content(query)]).encode()).digest())
        labels += len(query.labels)
    present = (
        tx.revision,
        datasets.last_import(tx.connection, tx.id),
        tx.generation,
        queries.count(tx.connection, tx.id),
    )
    pinned = [now if then is None else then for then, now in zip(cut, present, strict=True)]
    return Draft(sha256(b"".join(sorted(digests))).hexdigest(), labels, *pinned)


def _version(row: Row) -> Version:
    return Version(row.name, row.digest, utc(row.created_at), row.queries, row.labels, row.revision, row.note)


def listed(dataset: Dataset) -> list[Version]:
    with dataset.read() as tx:
        return [_version(row) for row in versions.listed(tx.connection, tx.id)]


def freeze(dataset: Dataset, name: str, which: Which = "current", note: str = "") -> Version:
    """Freezing the same labels under the same name again changes nothing."""
    name = checked_name(name, "version")
    check_length(note)
    if name.lower() in BUILT_IN:
        raise RegradeError(f"{quoted(name)} already means some labels.", "Choose another name.")
    with dataset.read() as tx:
        draft = _draft(tx, cut_of(tx, which))
    if not draft.queries:
        raise RegradeError("The dataset has no queries to freeze.", "Import a golden set first.")
    with dataset.change() as tx:
        if tx.generation != draft.generation and which in BUILT_IN:  # an import got in between
            draft = _draft(tx, cut_of(tx, which))
        namesake = next((row for row in versions.listed(tx.connection, tx.id) if row.name == name), None)
        if namesake is None:
            versions.add(tx.connection, tx.id, name=name, note=storable(note).strip() or None, **asdict(draft))
        elif namesake.digest != draft.digest:
            raise RegradeError(f"The version {quoted(name)} exists, with other labels.", "Choose another name.")
    return next(version for version in listed(dataset) if version.name == name)


def before_import(tx: Transaction) -> dict[str, tuple[Draft, str]]:
    """What an import that replaces labels must freeze first, by name and with a note: whatever no version holds yet."""
    stored = versions.listed(tx.connection, tx.id)
    known, names = {row.digest for row in stored}, {row.name for row in stored}
    number = next(n for n in count(1) if not {f"imported-{n}", f"audited-{n}"} & names)
    wanted = [("imported", ORIGINAL, "The original labels, as they were until an import changed them.")]
    wanted += [("audited", CURRENT, "The labels with people's corrections, just before that import.")] * bool(
        tx.revision
    )
    found = {}
    for stem, cut, note in wanted:
        if (draft := _draft(tx, cut)).digest not in known and draft.labels:
            found[f"{stem}-{number}"] = draft, note
            known.add(draft.digest)
    return found


def store(tx: Transaction, drafts: dict[str, tuple[Draft, str]]) -> None:
    taken = {row.name for row in versions.listed(tx.connection, tx.id)}
    for name, (draft, note) in drafts.items():
        versions.add(tx.connection, tx.id, name=name + "-again" * (name in taken), note=note, **asdict(draft))


def delete(dataset: Dataset, name: str) -> None:
    """Only the name goes: no label or judgment does."""
    name = checked_name(name, "version")
    with dataset.change() as tx:
        if name in BUILT_IN:
            raise RegradeError(f"{quoted(name)} is not a version.", "Give the name of one that was frozen.")
        cut_of(tx, name)
        if tx.settings.before == name:
            tx.change_settings({"before": "original"})
        versions.remove(tx.connection, tx.id, name)
        tx.start_generation()  # the name may come to mean other labels


class Change(NamedTuple):
    query_id: str
    what: str  # grade, query, or a field of the query
    chunk_id: str | None
    before: Any
    after: Any


class Effect(NamedTuple):
    run: str
    metric: str
    before: float
    after: float
    queries: int


@dataclass(frozen=True)
class Difference:
    changes: list[Change]
    effects: list[Effect]

    @property
    def counts(self) -> dict[str, int]:
        grades = [change for change in self.changes if change.what == "grade"]
        added, removed = sum(each.before is None for each in grades), sum(each.after is None for each in grades)
        return {
            "labels_added": added,
            "labels_changed": len(grades) - added - removed,
            "labels_removed": removed,
            "queries_affected": len({change.query_id for change in self.changes}),
        }


def difference(dataset: Dataset, before: Which, after: Which) -> Difference:
    with dataset.read() as tx:
        cuts, size = [cut_of(tx, which) for which in (before, after)], queries.count(tx.connection, tx.id)
        changed = {
            n for cut in cuts if cut != CURRENT for n in (*queries_changed(tx, cut), *range(cut.queries or size, size))
        }
        pairs = zip_longest(*(golden_set(tx, cut, only=changed) for cut in cuts))
        changes = [change for old, new in pairs for change in _changes(old, new)]
    with live(dataset) as now:
        k, effects = now.tx.settings.k, []
        for run in now.runs:
            old, new = (now.scorecard(run, which, Rules((k,), now.tx.settings.min_grade)) for which in (before, after))
            if shared := int(np.count_nonzero(among := old.counted & new.counted)):
                metrics = f"hit_rate@{k}", f"ndcg@{k}", f"recall@{k}"
                effects += [Effect(run, m, old.means(among)[m] or 0, new.means(among)[m] or 0, shared) for m in metrics]
    return Difference(changes, effects)


def _changes(old: GoldenQuery | None, new: GoldenQuery | None) -> Iterator[Change]:
    before, after = (_content(query) if query else {"grades": {}} for query in (old, new))
    query_id = str(next(query.record.query_id for query in (new, old) if query))
    if old is None or new is None:
        yield Change(query_id, "query", None, old and "present", new and "present")
    else:
        for name in (*_OF_QUERY, "evidence_groups"):
            if before[name] != after[name]:
                yield Change(query_id, name, None, before[name] or None, after[name] or None)
    for chunk_id in sorted(before["grades"].keys() | after["grades"].keys()):
        if (grades := (before["grades"].get(chunk_id), after["grades"].get(chunk_id)))[0] != grades[1]:
            yield Change(query_id, "grade", chunk_id, *grades)
