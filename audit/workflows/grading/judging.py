"""Saving what people do in the browser."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, Field

from audit import evidence, records
from audit.errors import RegradeError, quoted
from audit.formats.values import storable
from audit.labels import BLIND, UNSURE, Entry, Kind
from audit.records import GRADES, Status
from audit.verdicts import CHOICES, Question, Span
from audit.workflows.database import Dataset
from audit.workflows.grading.cards import own_grades
from audit.workflows.log import Pen, check_length, writing
from audit.workflows.states import entry_of
from db import chunks, judgments

Number = Annotated[int, Field(ge=0, lt=1 << 31)]

_VALUES: dict[str, Sequence[str]] = {Kind.GRADE: [*map(str, GRADES), UNSURE], Kind.STATUS: list(Status), **CHOICES}


class Operation(BaseModel):
    """One thing that a person did in the browser. It names its query and chunk, never a position on screen."""

    id: str = Field(pattern=r"^[\w-]{8,64}$")
    query: Number
    chunk: Number | None = None
    kind: Kind | Question
    subject: str | None = Field(None, pattern=r"^[0-9a-f]{24}$")
    target: str | None = None
    value: str | None = None
    confirms: bool = False
    blind: bool = False
    unless_graded: bool = False  # a sweep must not overwrite what the person has graded in another tab
    undoes: str | None = Field(None, pattern=r"^[\w-]{8,64}$")


@dataclass(frozen=True)
class Receipt:
    saved: list[str]  # now or earlier
    refused: dict[str, str]


def save(dataset: Dataset, person: str, operations: Sequence[Operation]) -> Receipt:
    """Record operations in order. One that was recorded before is acknowledged again, and adds nothing."""
    receipt = Receipt([], {})
    if not operations:
        return receipt
    with dataset.change() as tx, writing(tx, person, {operation.query for operation in operations}) as pen:
        ids = {key for operation in operations for key in (operation.id, operation.undoes) if key}
        rows = judgments.read(tx.connection, tx.id, "operation_id", ids)
        logged = {row.operation_id: (row.query_no, entry_of(row)) for row in rows}
        named = {operation.chunk for operation in operations if operation.chunk is not None}
        readable = {row.chunk_no for row in chunks.read(tx.connection, tx.id, "chunk_no", named) if row.text}
        for operation in operations:
            try:
                if operation.id not in logged:
                    entry = _undoing(operation, pen, logged) if operation.undoes else _entry(operation, pen, readable)
                    logged[operation.id] = operation.query, pen.write(operation.query, entry, operation.id)
                receipt.saved.append(operation.id)
            except RegradeError as error:
                receipt.refused[operation.id] = str(error)
    return receipt


def _undoing(operation: Operation, pen: Pen, logged: dict[str, tuple[int, Entry]]) -> Entry:
    query_no, target = logged.get(str(operation.undoes), (None, None))
    if target is None or query_no != operation.query or target.person != pen.person:
        raise RegradeError("There is nothing of yours to undo there.", "Revert it on the History page.")
    return target._replace(reverts=target.number)


def _entry(operation: Operation, pen: Pen, readable: Collection[int]) -> Entry:
    kind, chunk_no, value = operation.kind, operation.chunk, storable(operation.value or "").strip()
    if operation.query not in pen.queries:
        raise RegradeError("The query is not in this dataset.", "Reload the page.")
    if kind == Kind.TAG:
        raise RegradeError("A tag cannot be set here.", "Use the Failures page.")
    if kind not in (Kind.GRADE, Kind.NOTE, Kind.GROUPS):
        chunk_no = None
    elif chunk_no not in readable and (kind != Kind.NOTE or chunk_no is not None):
        raise RegradeError("A chunk with no text cannot be judged.", "Import a corpus that has its text.")
    allowed = _VALUES.get(kind)
    if allowed and value not in allowed:
        raise RegradeError(f"{quoted(value)} is not a {kind}.", f"Use one of: {', '.join(allowed)}.")
    check_length(value)
    if operation.confirms and kind == Kind.GRADE and value != UNSURE and not operation.blind:
        return Entry(0, chunk_no, kind, value, pen.person, adjudicates=True)
    if operation.unless_graded and chunk_no is not None:
        state = pen.states[operation.query]
        value = own_grades(state.blind_pairs() if operation.blind else state.pairs, pen.person).get(chunk_no) or value
    if operation.blind and kind == Kind.GRADE:
        return Entry(0, chunk_no, kind, value, pen.person, source=BLIND)
    if isinstance(kind, Question):
        return Entry(0, None, kind, value, pen.person, subject=operation.subject, target=_target(operation))
    if kind == Kind.GROUPS:
        return Entry(0, chunk_no, kind, evidence.spelled(evidence.parsed(value)), pen.person)
    spelled = records.query_type(value) if kind == Kind.QUERY_TYPE else value
    return Entry(0, chunk_no, kind, spelled, pen.person, adjudicates=operation.confirms and kind == Kind.STATUS)


def _target(verdict: Operation) -> str | None:
    target = storable(verdict.target or "")
    check_length(target)
    if verdict.subject is None or (verdict.kind == Question.FACT and not target):
        raise RegradeError("The verdict does not say what it is about.", "Reload the page.")
    if verdict.kind == Question.SPAN:
        return Span.of_target(target).target
    return target if verdict.kind == Question.FACT else None
