"""Who changed what, and taking it back."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from audit.errors import RegradeError, quoted
from audit.formats.values import storable
from audit.labels import BLIND, SUGGESTED, Ballot, Kind, QueryState
from audit.merging.summary import Summary
from audit.verdicts import Question, Span
from audit.workflows.database import Dataset, Transaction, checked_name
from audit.workflows.log import check_length, writing
from audit.workflows.states import entry_of, read_states
from db import datasets, judgments, originals
from db.bulk import Row
from db.tables import utc

_SOURCES = {
    "browser": "browser",
    "file": "file",
    "history": "History",
    "tag": "Failures",
    SUGGESTED: "suggestion",
    BLIND: "blind sample",
}
_KINDS: dict[str, str] = {
    Question.REFUSAL: "Refusal",
    Question.HALLUCINATION: "Hallucination",
    Question.HOLDS_ANSWER: "Context holds the answer",
    Question.WRONG: "Wrong answer",
    Question.SEVERITY: "Severity",
    Question.SPAN: "Claim",
    Question.FACT: "Fact covered",
    Question.NOTE: "Note on the answer",
    Kind.GRADE: "Grade",
    Kind.NOTE: "Note",
    Kind.STATUS: "Query status",
    Kind.REFERENCE_ANSWER: "Reference answer",
    Kind.QUERY_TYPE: "Query type",
    Kind.GROUPS: "Evidence groups",
    Kind.TAG: "Tag",
}


@dataclass(frozen=True)
class Change:
    number: int
    when: datetime
    who: str
    what: str
    query_id: str
    query: str | None
    chunk_id: str | None
    before: str | None
    after: str | None
    why: str | None
    source: str
    reverted: bool

    @property
    def brief(self) -> str:
        return f"{self.who}: {self.chunk_id or self.what} ({self.before or 'none'} → {self.after or 'none'})"


def people(dataset: Dataset) -> list[str]:
    with dataset.read() as tx:
        return judgments.people(tx.connection, tx.id)


def count(dataset: Dataset, person: str | None = None, search: str | None = None) -> int:
    with dataset.read() as tx:
        return judgments.count(tx.connection, tx.id, person, search)


def changes(
    dataset: Dataset, person: str | None = None, search: str | None = None, offset: int = 0, limit: int = 200
) -> list[Change]:
    """Newest first."""
    with dataset.read() as tx:
        return _changes(tx, judgments.page(tx.connection, tx.id, person, search, offset, limit))


def entries(dataset: Dataset, numbers: Collection[int]) -> list[Change]:
    """Newest first."""
    with dataset.read() as tx:
        return _changes(tx, sorted(judgments.named(tx.connection, tx.id, numbers), key=lambda row: -row.judgment_no))


def _changes(tx: Transaction, rows: list[Row]) -> list[Change]:
    states = read_states(tx, {row.query_no for row in rows})
    return [_change(row, states[row.query_no]) for row in rows]


def _change(row: Row, state: QueryState) -> Change:
    what, why = _KINDS[row.kind], row.note
    if row.reverts is not None:
        what = f"Undo of #{row.reverts + 1}"
    elif row.adjudicates:
        what += ", ruled" if row.kind == Kind.GRADE else ", confirmed"
    elif row.subject:
        notes = state.ballots.get(row.subject, {}).get((Question.NOTE, None), Ballot()).votes
        why = notes[row.person].value if row.person in notes and row.kind != Question.NOTE else None
        if row.target:
            what += f": {Span.of_target(row.target).quote if row.kind == Question.SPAN else row.target}"
    elif row.kind == Kind.TAG:
        what += f": {row.target}"
    elif row.kind != Kind.NOTE:
        why = why or state.notes.get((row.chunk_no, row.person))
    described = row.query_id, row.query, row.chunk_id, row.before, row.value, why, _SOURCES[row.source]
    return Change(row.judgment_no, utc(row.created_at), row.person, what, *described, row.judgment_no in state.void)


@dataclass(frozen=True)
class PastImport:
    id: int
    when: datetime
    summary: Summary


def imports(dataset: Dataset) -> list[PastImport]:
    with dataset.read() as tx:
        rows = datasets.imports(tx.connection, tx.id)
    return [PastImport(row.id, utc(row.created_at), Summary(**row.summary)) for row in rows]


def replaced_labels(dataset: Dataset, import_id: int, limit: int) -> list[tuple[str, str, int, int | None]]:
    """Query id, chunk id, the grade that an import replaced, and the one that it gave instead."""
    with dataset.read() as tx:
        return [tuple(row) for row in originals.replaced(tx.connection, tx.id, import_id, limit)]


def work_of(dataset: Dataset, person: str, since: datetime | None, until: datetime | None) -> list[int]:
    """The numbers of the entries that reverting a person's work in that time would void."""
    if since and until and since >= until:
        raise RegradeError("The range ends before it begins.", "Swap its ends.")
    with dataset.read() as tx:
        known = judgments.people(tx.connection, tx.id)
        if checked_name(person, "person").casefold() not in map(str.casefold, known):
            cure = f"Choose one of: {', '.join(known)}." if known else "Nobody has."
            raise RegradeError(f"{quoted(person)} has judged nothing in this dataset.", cure)
        rows = judgments.made_by(tx.connection, tx.id, checked_name(person, "person"), since, until)
        states = read_states(tx, {row.query_no for row in rows})
    # What they did and undid within the range cancels out.
    own = {row.judgment_no for row in rows}
    return [
        row.judgment_no for row in rows if row.judgment_no not in states[row.query_no].void and row.reverts not in own
    ]


def revert(dataset: Dataset, person: str, numbers: Collection[int], note: str = "") -> int:
    """Void entries, by writing new ones. Returns how many were not void already."""
    check_length(note)
    with dataset.change() as tx:
        rows = sorted(judgments.read(tx.connection, tx.id, "judgment_no", set(numbers)), reverse=True)
        with writing(tx, person, {row.query_no for row in rows}) as pen:
            for row in rows:
                if row.judgment_no not in pen.states[row.query_no].void:
                    entry = entry_of(row)._replace(reverts=row.judgment_no, source="history")
                    pen.write(row.query_no, entry, note=storable(note).strip() or None)
    return len(pen.rows)
