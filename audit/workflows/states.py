"""Loading what holds for some queries: now, under the original labels, or in a version."""

from collections.abc import Collection
from types import SimpleNamespace
from typing import NamedTuple

from audit.errors import RegradeError, quoted
from audit.labels import Entry, Kind, Original, QueryState
from audit.workflows.database import Transaction
from db import judgments, originals, queries, versions
from db.bulk import Row

Which = str  # current, original, or the name of a version


class Cut(NamedTuple):
    """How much of the dataset's past counts. Nothing in it is overwritten, so a version is no more than this."""

    revision: int | None = None  # None is everything, here and below
    import_id: int | None = None
    generation: int | None = None
    queries: int | None = None


CURRENT, ORIGINAL = Cut(), Cut(revision=0)
BUILT_IN = {"current": CURRENT, "original": ORIGINAL}


def cut_of(tx: Transaction, which: Which) -> Cut:
    if which in BUILT_IN:
        return BUILT_IN[which]
    frozen = {row.name: row for row in versions.listed(tx.connection, tx.id)}
    if (which := " ".join(which.split())) not in frozen:
        raise RegradeError(f"There is no version {quoted(which)}.", f"Use one of: {', '.join([*BUILT_IN, *frozen])}.")
    return Cut._make(getattr(frozen[which], name) for name in Cut._fields)


def entry_of(row: Row) -> Entry:
    return Entry._make(row[: len(Entry._fields)])


def read_states(tx: Transaction, query_numbers: Collection[int], cut: Cut = CURRENT) -> dict[int, QueryState]:
    labels: dict[int, dict[int, Original]] = {number: {} for number in query_numbers}
    entries: dict[int, list[Entry]] = {number: [] for number in query_numbers}
    for query_no, chunk_no, grade, *rest in originals.read(tx.connection, tx.id, query_numbers, cut.import_id):
        labels[query_no][chunk_no] = Original(grade, *rest)
    for row in judgments.read(tx.connection, tx.id, "query_no", query_numbers) if cut.revision != 0 else ():
        if cut.revision is None or row.judgment_no < cut.revision:
            entries[row.query_no].append(entry_of(row))
    return {number: QueryState(labels[number], entries[number]) for number in labels}


def read_queries(tx: Transaction, numbers: Collection[int], cut: Cut = CURRENT) -> list[Row]:
    """As imported."""
    rows = queries.read(tx.connection, tx.id, numbers)
    past = {} if cut.generation is None else versions.past_queries(tx.connection, tx.id, cut.generation, numbers)
    return [SimpleNamespace(**past[row.query_no]) if row.query_no in past else row for row in rows] if past else rows


def queries_judged(tx: Transaction, since: int) -> set[int]:
    """Those touched by an entry that can move a score, which a tag cannot."""
    return judgments.queries_touched(tx.connection, tx.id, since, but=Kind.TAG)


def queries_changed(tx: Transaction, cut: Cut) -> set[int]:
    """Those that may stand otherwise now than at the cut."""
    changed = queries_judged(tx, cut.revision or 0)
    if cut.import_id is not None and cut.generation is not None:
        changed |= originals.queries_relabelled(tx.connection, tx.id, cut.import_id)
        changed |= versions.past_queries(tx.connection, tx.id, cut.generation, None).keys()
    return changed
