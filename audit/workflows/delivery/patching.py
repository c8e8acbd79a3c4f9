"""Putting an audit's corrections into the user's own fixture."""

from dataclasses import dataclass
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple

from audit.formats.patching import diff
from audit.formats.patching.document import Document, read_bytes
from audit.formats.patching.fixture import Fixture, Naming
from audit.formats.patching.splicing import spliced
from audit.formats.source import Source
from audit.merging.queries import QueryBook, StoredQuery
from audit.records import Record
from audit.workflows.database import Dataset, Transaction
from audit.workflows.delivery import patch_rules, patch_scores
from audit.workflows.delivery.patch_plan import REASONS, Audited, Correction, Extras
from audit.workflows.delivery.patch_scores import Effect
from audit.workflows.golden import golden_set
from audit.workflows.live import live
from audit.workflows.states import Cut, Which, cut_of, queries_judged, read_queries, read_states
from db import chunks
from db.bulk import Row, batches

DIFF_LINES = 2000


class Options(NamedTuple):
    labels: Which = "current"
    naming: Naming = Naming()
    extras: Extras = Extras()


@dataclass(frozen=True)
class Left:
    """Things that the patch leaves out or alone, for one reason."""

    reason: str
    meaning: str
    items: list[str]


@dataclass(frozen=True)
class Report:
    file: str
    dataset: str
    labels: Which
    min_grade: int
    records: int
    queries_changed: int
    changes: list[Correction]
    left: list[Left]
    scores: list[Effect]


@dataclass(frozen=True)
class Patch:
    data: bytes
    report: Report
    diff: list[str]  # at most DIFF_LINES of it


def patch(dataset: Dataset, source: Source, options: Options) -> Patch:
    document = Document(source.name, read_bytes(source))
    fixture = Fixture(document, options.naming)
    with dataset.read() as tx:
        cut, min_grade = cut_of(tx, options.labels), tx.settings.min_grade
        rows, audited = _audited(tx, cut)
    plan = patch_rules.plan_of(fixture, _match(fixture, rows), audited, options.extras, min_grade)
    data, edits = spliced(document, plan.change, fixture.model)
    with live(dataset) as now:
        scores = patch_scores.effects(now, plan, cut)
    left = [Left(reason, meaning, plan.left[reason]) for reason, meaning in REASONS.items() if reason in plan.left]
    counts = len(fixture.cases), len({each.query_id for each in plan.corrections})
    report = Report(source.name, dataset.name, options.labels, min_grade, *counts, plan.corrections, left, scores)
    return Patch(data, report, list(islice(diff.lines(document, edits), DIFF_LINES)))


def patched_name(name: str) -> str:
    path = PurePath(name)
    return f"{path.stem}.patched{path.suffix}"


def _audited(tx: Transaction, cut: Cut) -> tuple[list[Row], list[Audited]]:
    golden = list(golden_set(tx, cut))
    rows = [row for numbers in batches(range(len(golden))) for row in read_queries(tx, numbers, cut)]
    states = read_states(tx, queries_judged(tx, 0), cut)
    later = chunks.later_editions(tx.connection, tx.id)
    editions = chunks.read(tx.connection, tx.id, "chunk_no", {*later, *later.values()})
    in_corpus = {chunk.chunk_id for chunk in editions if chunk.in_corpus}
    outdated = {(each.chunk_id, each.text) for each in editions if each.chunk_id in in_corpus and not each.in_corpus}
    return rows, [
        Audited(query, states.get(row.query_no), row.status, row.reference_answer, outdated)
        for query, row in zip(golden, rows, strict=True)
    ]


def _match(fixture: Fixture, rows: list[Row]) -> list[int]:
    book = QueryBook([StoredQuery(row.query_no, row.query_id, row.text) for row in rows], ())
    records = [Record(case.place, case.query_id, case.text) for case in fixture.cases]
    return [query.query_no for query in book.match(records, learn=False)]
