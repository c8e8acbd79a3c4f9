"""Listing, accepting and dismissing suggestions. None counts until a person accepts it."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from audit import evidence
from audit.errors import RegradeError, quoted
from audit.formats.source import Progress, silent
from audit.labels import SUGGESTED, Entry, Kind, QueryState
from audit.merging.chunks import MADE_ID
from audit.records import GRADES
from audit.text.overlap import Relation
from audit.workflows.carrying import suggestion_finding
from audit.workflows.carrying.suggesting import ORPHAN
from audit.workflows.database import Dataset, Transaction
from audit.workflows.log import Pen, writing
from audit.workflows.states import read_states
from db import chunks, queries, suggestions
from db.bulk import Row

KINDS: dict[str, str] = {
    Relation.SAME: "has the labelled text, under another id or source",
    Relation.MERGED: "holds all of the labelled text",
    Relation.SPLIT: "is a piece of the labelled text",
    Relation.OVERLAPS: "overlaps the start or end of the labelled text",
    Relation.SIMILAR: "has most of the labelled text's words",
}


class Outline(NamedTuple):
    id: int
    kind: str
    holds_answer: bool | None


@dataclass(frozen=True)
class Suggestion:
    """Or an orphan, which has no chunk."""

    id: int
    kind: str
    grade: int
    query_id: str
    query: str | None
    reference_answer: str | None
    chunk_id: str | None
    text: str | None
    from_dataset: str | None
    from_chunk_id: str
    from_text: str | None
    share: float | None  # of the labelled text that the chunk has
    holds_answer: bool | None  # None where the reference answer does not tell
    evidence_groups: list[int]
    relevant_chunks: int  # that the query has now


def find(dataset: Dataset, progress: Progress = silent) -> int:
    """Suggest grades for retrieved chunks from labelled ones that no run retrieved. Returns how many are open."""
    suggestion_finding.refresh(dataset, progress)
    return open_count(dataset)


def after_import(dataset: Dataset, progress: Progress = silent) -> int:
    """The same, if any chunk came as bare text."""
    with dataset.read() as tx:
        bare_text = suggestions.any_chunk_id_starts(tx.connection, tx.id, MADE_ID)
    return find(dataset, progress) if bare_text else open_count(dataset)


def open_count(dataset: Dataset) -> int:
    return sum(each.kind != ORPHAN for each in outlines(dataset))


def dismissed_count(dataset: Dataset) -> int:
    with dataset.read() as tx:
        return suggestions.count_dismissed(tx.connection, tx.id)


def outlines(dataset: Dataset) -> list[Outline]:
    """The open suggestions and the orphans, in order of query."""
    with dataset.read() as tx:
        rows = suggestions.outlines(tx.connection, tx.id)
        states = read_states(tx, {row.query_no for row in rows})
    return [Outline(row.id, row.kind, row.holds_answer) for row in _open(rows, states)]


def _open(rows: Iterable[Row], states: Mapping[int, QueryState]) -> list[Row]:
    """Those whose pair is unjudged, and whose labelled text has not been regraded since."""
    grades = {query_no: state.grades() for query_no, state in states.items()}
    return [
        row
        for row in rows
        if row.chunk_no not in grades[row.query_no]
        and (row.from_no is None or grades[row.query_no].get(row.from_no) == row.grade)
    ]


def counts(listed: Iterable[Outline]) -> dict[str, int]:
    found = Counter(each.kind for each in listed)
    return {str(kind): found[kind] for kind in KINDS}


def named(listed: Sequence[Outline], names: str, *, with_answer: bool = False) -> list[int]:
    """The ids that a list such as `merged,split,17` means. `all` is every kind, and leaves out the orphans."""
    words = names.lower().replace(",", " ").split()
    ids = {int(word) for word in words if word.isdecimal() and len(word) < 19}
    kinds = {word for word in words if not word.isdecimal()}
    if not words or kinds - {*KINDS, ORPHAN, "all"}:
        cure = f"Give ids, all, or some of: {', '.join([*KINDS, ORPHAN])}."
        raise RegradeError(f"{quoted(names)} names no suggestions.", cure)
    if "all" in kinds:
        kinds |= KINDS.keys()
    return [
        each.id for each in listed if (each.id in ids or each.kind in kinds) and (each.holds_answer or not with_answer)
    ]


def details(dataset: Dataset, ids: Sequence[int]) -> list[Suggestion]:
    with dataset.read() as tx:
        rows = {row.id: row for row in suggestions.read(tx.connection, tx.id, ids)}
        asked = {q.query_no: q for q in queries.read(tx.connection, tx.id, {row.query_no for row in rows.values()})}
        stored = _chunks(tx, rows.values())
        states = read_states(tx, asked)
        least = tx.settings.min_grade
    found = (rows[key] for key in ids if key in rows)
    return [_detail(row, asked[row.query_no], stored.get(row.chunk_no), states[row.query_no], least) for row in found]


def _chunks(tx: Transaction, rows: Iterable[Row]) -> dict[int, Row]:
    numbers = {row.chunk_no for row in rows if row.chunk_no is not None}
    return {chunk.chunk_no: chunk for chunk in chunks.read(tx.connection, tx.id, "chunk_no", numbers)}


def _detail(row: Row, query: Row, chunk: Row | None, state: QueryState, min_grade: int) -> Suggestion:
    return Suggestion(
        id=row.id,
        kind=row.kind,
        grade=row.grade,
        query_id=query.query_id,
        query=query.text,
        reference_answer=state.edited(Kind.REFERENCE_ANSWER, query.reference_answer),
        chunk_id=chunk.chunk_id if chunk else None,
        text=chunk.text if chunk else None,
        from_dataset=row.evidence["dataset"],
        from_chunk_id=row.evidence["chunk_id"],
        from_text=row.evidence["text"],
        share=row.evidence.get("share"),
        holds_answer=row.evidence.get("holds_answer"),
        evidence_groups=evidence.numbers(row.evidence["groups"]),
        relevant_chunks=sum(grade >= min_grade for grade in state.grades().values()),
    )


def accept(dataset: Dataset, person: str, ids: Collection[int], grade: int | None = None) -> int:
    """Record those that are still open as the person's judgments, with `grade` if given. Returns how many."""
    if grade is not None and grade not in GRADES:
        raise RegradeError(f"{grade} is not a grade.", "Use 0, 1 or 2.")
    with dataset.change() as tx:
        rows = [row for row in suggestions.outlines(tx.connection, tx.id, set(ids)) if row.kind != ORPHAN]
        with writing(tx, person, {row.query_no for row in rows}) as pen:
            accepted = suggestions.read(tx.connection, tx.id, [row.id for row in _open(rows, pen.states)])
            for row in sorted(accepted, key=lambda row: row.id):
                _record(pen, row, row.grade if grade is None else grade)
    return len(accepted)


def _record(pen: Pen, row: Row, grade: int) -> None:
    note, state = _note(row.kind, row.grade, row.evidence), pen.states[row.query_no]
    pen.write(row.query_no, Entry(0, row.chunk_no, Kind.GRADE, str(grade), pen.person, source=SUGGESTED), note=note)
    held = state.groups_of(row.chunk_no)
    # A group whose chunks are all graded 0 is still needed, so a 0 joins none unless its source was such a chunk.
    if (grade or not row.grade) and (groups := held | row.evidence["groups"]) != held:
        entry = Entry(0, row.chunk_no, Kind.GROUPS, evidence.spelled(groups), pen.person, source=SUGGESTED)
        pen.write(row.query_no, entry, note=note)


def _note(kind: str, grade: int, found: Mapping[str, Any]) -> str:
    where = f" in the dataset {found['dataset']}" if found["dataset"] else ""
    return f"The chunk {KINDS[kind]}: {found['chunk_id']}, graded {grade}{where}."


def dismiss(dataset: Dataset, ids: Collection[int]) -> int:
    """The pairs stay unjudged. Returns how many were open."""
    with dataset.change() as tx:
        rows = suggestions.outlines(tx.connection, tx.id, set(ids))
        dismissed = [row.id for row in _open(rows, read_states(tx, {row.query_no for row in rows}))]
        suggestions.dismiss(tx.connection, tx.id, dismissed)
    return len(dismissed)


def restore(dataset: Dataset) -> int:
    """Take back every dismissal. Returns how many there were."""
    with dataset.change() as tx:
        return suggestions.restore(tx.connection, tx.id)
