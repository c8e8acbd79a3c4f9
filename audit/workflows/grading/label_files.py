"""Recording a file of grades as one person's judgments."""

import uuid
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace

from audit.errors import RegradeError, quoted
from audit.formats import detect, values
from audit.formats.source import Progress, Source, silent
from audit.formats.values import GradeMap
from audit.formats.writing import sheet_returns
from audit.formats.writing.sheet_returns import Returned
from audit.labels import BLIND, UNSURE, Entry, Kind
from audit.records import UNJUDGED, Contents
from audit.workflows.database import Dataset
from audit.workflows.grading.cards import own_grades
from audit.workflows.grading.sheet_rows import Tied, tie
from audit.workflows.intake import matching
from audit.workflows.log import Pen, check_length, writing
from audit.workflows.states import read_states
from db import judgments

_FROM_SHEET = "sheet-"  # begins an operation's id, since a blind grade's source does not say where it was given


@dataclass(frozen=True)
class LabelSummary:
    annotator: str
    added: int
    new_queries: int
    new_chunks: int
    skipped: dict[str, int]
    notes: int = 0
    warnings: list[str] = field(default_factory=list)


def read(source: Source, grade_map: GradeMap, progress: Progress = silent) -> Contents | list[Returned]:
    """A sheet's rows, or any other file's contents."""
    rows = sheet_returns.read(source)
    if rows is None:
        return detect.read(source, grade_map, progress)
    graded = [_with_plain_grade(each, grade_map) for each in rows]
    if not any(each.row.grade or each.row.note for each in graded):
        raise RegradeError("The sheet holds no grades.", "Fill in its grade column, and save it.", source.name)
    return graded


def record(dataset: Dataset, person: str, file: Contents | list[Returned], *, blind: bool | None) -> LabelSummary:
    """With `blind` None, a sheet of the blind sample counts as blind, and nothing else does."""
    if isinstance(file, Contents):
        return label_from_file(dataset, person, file, blind=bool(blind))
    return _label_from_sheet(dataset, person, file, blind)


def label_from_file(dataset: Dataset, person: str, file: Contents, *, blind: bool = False) -> LabelSummary:
    graded = [replace(record, result=None) for record in file.records if record.labels]
    if not graded:
        raise RegradeError(
            "The file holds no grades.", "Give qrels, a table of grades, or records with labels.", file.name
        )
    skipped, name = Counter(file.skipped), dataset.database.person(person)
    with dataset.write() as tx:
        batch = matching.match(tx, [replace(file, records=graded, corpus=[])], learn=False)
        if len(batch.queries.all) > len(batch.queries.added) and not any(
            batch.queries.knows(matched.query) for matched in batch.records
        ):
            raise RegradeError(
                f"None of its queries, such as {quoted(batch.records[0].query.query_id)}, is in this dataset.",
                "Check the file and --dataset, or import the queries first.",
                file.name,
            )
        states = read_states(tx, {each.query.query_no for each in batch.records}) if batch.chunks.has_editions else {}
        own = {
            query_no: {
                no: int(grade) for no, grade in own_grades(state.pairs, name).items() if grade and grade != UNSURE
            }
            for query_no, state in states.items()
        }
        labels = batch.labels(own, newest=True)  # a person's new grade is for the newest text
        if matching.is_news(batch):
            matching.save(tx, batch)
        with writing(tx, person, labels) as pen:
            for query_no, by_chunk in labels.items():
                for chunk_no, label in by_chunk.items():
                    entry = Entry(
                        0, chunk_no, Kind.GRADE, str(label.grade), pen.person, source=BLIND if blind else "file"
                    )
                    if label.grade == UNJUDGED:
                        skipped["negative grades"] += 1
                    elif reason := pen.repeats(query_no, entry):
                        skipped[f"grades {reason}"] += 1
                    else:
                        note = (label.extra or {}).get("note")
                        pen.write(query_no, entry, note=str(note) if note else None)
    return LabelSummary(pen.person, len(pen.rows), len(batch.queries.added), len(batch.chunks.added), dict(skipped))


def _with_plain_grade(returned: Returned, grade_map: GradeMap) -> Returned:
    spelled = returned.row.grade.casefold()
    try:
        check_length(returned.row.note)
        grade = UNSURE if spelled in (UNSURE, "?") else values.grade(spelled, grade_map)
    except RegradeError as error:
        cure = f"Put 0, 1, 2 or {UNSURE}, or leave it empty." if error.cause.startswith("The grade") else error.cure
        raise RegradeError(error.cause, cure, returned.place) from None
    return returned._replace(row=returned.row._replace(grade="" if grade in (None, UNJUDGED) else str(grade)))


def _label_from_sheet(dataset: Dataset, person: str, rows: Sequence[Returned], blind: bool | None) -> LabelSummary:
    skipped = Counter({"blank grades": sum(not each.row.grade for each in rows)})
    with dataset.write() as tx:
        tied = tie(tx, rows)
        warnings = _sheet_warnings(tied, blind)
        skipped["rows whose question has since been reworded"] = sum(each.reworded for each in tied)
        by_pair: dict[tuple[int, int], list[Tied]] = {}
        for each in tied:
            if not each.reworded:
                by_pair.setdefault((each.query.query_no, each.chunk.chunk_no), []).append(each)
        with writing(tx, person, {query_no for query_no, _ in by_pair}) as pen:
            log = judgments.read(tx.connection, tx.id, "query_no", pen.queries)
            from_sheets = {row.judgment_no for row in log if row.operation_id.startswith(_FROM_SHEET)}
            for same in by_pair.values():
                is_blind = any(map(_of_sample, same)) if blind is None else blind
                skipped.update(_write_grade(pen, same, BLIND if is_blind else "file", from_sheets))
                _write_note(pen, same)
    notes = sum(row["kind"] == Kind.NOTE for row in pen.rows)
    return LabelSummary(pen.person, len(pen.rows) - notes, 0, 0, dict(+skipped), notes, warnings)


def _of_sample(row: Tied) -> bool:
    return row.key is not None and row.key.blind


def _sheet_warnings(tied: Sequence[Tied], blind: bool | None) -> list[str]:
    of_queue = next((each for each in tied if each.key and not each.key.blind), None)
    if blind and of_queue:
        cause = "The row is from the queue, which is no random sample."
        raise RegradeError(cause, "Leave out --blind.", of_queue.returned.place)
    warnings = []
    if edited := sum(each.edited and not each.reworded for each in tied):
        warnings.append(f"Rows whose question or text differs from the stored one, graded as the stored: {edited:,}.")
    if blind is False and any(map(_of_sample, tied)):
        warnings.append("This is the blind sample. To count it towards the estimate, record it again with --blind.")
    return warnings


def _write_grade(pen: Pen, rows: Sequence[Tied], source: str, from_sheets: Container[int]) -> list[str]:
    """From one pair's rows, of which there are several if somebody copied it. Gives a reason for each one skipped."""
    if not (graded := [each.returned for each in rows if each.returned.row.grade]):
        return []
    first, *copies = graded
    for place, row in copies:
        if row.grade != first.row.grade:
            cause = f"The pair has the grade {row.grade} here, and {first.row.grade} in {first.place}."
            raise RegradeError(cause, "Keep one. Each person's grades need a file of their own.", place)
    query_no = rows[0].query.query_no
    entry = Entry(0, rows[0].chunk.chunk_no, Kind.GRADE, first.row.grade, pen.person, source=source)
    if reason := pen.repeats(query_no, entry) or _corrected(pen, query_no, entry, from_sheets):
        return [f"grades {reason}", *["repeated rows"] * len(copies)]
    pen.write(query_no, entry, _FROM_SHEET + uuid.uuid4().hex)
    return ["repeated rows"] * len(copies)


def _corrected(pen: Pen, query_no: int, entry: Entry, from_sheets: Container[int]) -> str | None:
    """What `Pen.repeats` cannot tell of blind grades."""
    mine = (each for each in pen.states[query_no].in_force() if each.person == pen.person)
    own = [each for each in mine if each.topic == entry.topic and each.source == entry.source == BLIND]
    replayed = any(each.value == entry.value and each.number in from_sheets for each in own)
    return "since changed in the browser" if replayed and own[-1].number not in from_sheets else None


def _write_note(pen: Pen, rows: Sequence[Tied]) -> None:
    if note := "\n".join(dict.fromkeys(filter(None, (each.returned.row.note for each in rows)))):
        entry = Entry(0, rows[0].chunk.chunk_no, Kind.NOTE, note.replace("\r\n", "\n"), pen.person, source="file")
        if not pen.repeats(rows[0].query.query_no, entry):
            pen.write(rows[0].query.query_no, entry)
