"""Taking people's verdicts on answers away, and bringing them back."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from audit.errors import RegradeError, quoted
from audit.formats import verdict_files
from audit.formats.names import Fields
from audit.formats.verdict_files import Said, VerdictRecord
from audit.labels import Entry
from audit.verdicts import Question, Span
from audit.workflows.database import Dataset, checked_name
from audit.workflows.live import live
from audit.workflows.log import check_length, writing
from audit.workflows.reviewing import answers, checking
from audit.workflows.reviewing.answer_book import answer_book
from audit.workflows.reviewing.checking import Answer
from db import judgments


def records(dataset: Dataset, run: str | None) -> Iterator[Fields]:
    """Of one run, or of all."""
    with dataset.read() as tx:
        touched = sorted(judgments.queries_touched(tx.connection, tx.id, 0))
    for name in [run] if run else answers.runs_with_answers(dataset):
        with answer_book(dataset, name) as book:
            assessed = [each for _, each in book.assess(dataset, touched)]
        for answer, _, found in assessed:
            by_person: dict[str, Said] = {}
            for key, ballot in answer.state.ballots.get(answer.subject, {}).items():
                for person, vote in ballot.votes.items():
                    by_person.setdefault(person, {})[key] = vote.value or ""
            about = {"run": name, "query_id": answer.query.query_id, "outcome": found.outcome, "answer": answer.text}
            for person, said in sorted(by_person.items()):
                yield about | {"annotator": person, "context": _context_ids(answer)} | verdict_files.fields(said)


def _context_ids(answer: Answer) -> list[str] | None:
    return None if answer.context is None else [chunk.chunk_id for chunk in answer.context]


@dataclass(frozen=True)
class Summary:
    added: int
    skipped: dict[str, int]


def bring_in(dataset: Dataset, given: Sequence[VerdictRecord], annotator: str | None, run: str | None) -> Summary:
    """All or nothing. `annotator` and `run` stand in where a record names none."""
    by_run: dict[int, list[tuple[int, VerdictRecord]]] = {}
    with live(dataset) as now:
        for record in given:
            try:
                run_id = now.runs[now.run_name(record.run or run)]
            except RegradeError as error:
                cure = f"Correct it to one of: {', '.join(now.runs)}." if record.run and now.runs else error.cure
                raise RegradeError(error.cause, cure, record.place) from None
            by_run.setdefault(run_id, []).append((now.query_numbers.get(record.query_id, -1), record))

    added = 0
    skipped = Counter(f"fields named {quoted(name)}" for record in given for name in record.unknown_fields)
    skipped.update("records with no verdict" for record in given if not (record.said or record.spans))
    with dataset.write() as tx:
        wanted: dict[str, dict[tuple[int, str, str, str | None], tuple[str, VerdictRecord]]] = {}
        for run_id, listed in by_run.items():
            stored = checking.load(tx, run_id, {number for number, _ in listed})
            for number, record in listed:
                try:
                    person = _person(record.annotator or annotator)
                    for (question, target), value in _said(record, stored.get(number)).items():
                        key = number, stored[number].subject, question, target
                        other, earlier = wanted.setdefault(person, {}).setdefault(key, (value, record))
                        if other != value:
                            raise RegradeError(f"{question} differs from {earlier.place}.", "Keep one of the two.")
                except RegradeError as error:
                    raise error.at(record.place) from None
        for person, verdicts in wanted.items():
            with writing(tx.after(added), person, {key[0] for key in verdicts}) as pen:
                for (number, subject, question, target), (value, _) in verdicts.items():
                    entry = Entry(0, None, question, value, pen.person, source="file", subject=subject, target=target)
                    if reason := pen.repeats(number, entry):
                        skipped[f"verdicts {reason}"] += 1
                    else:
                        pen.write(number, entry)
            added += len(pen.rows)
    return Summary(added, dict(skipped))


def _person(name: str | None) -> str:
    if name is None:
        raise RegradeError("The record has no annotator.", "Say whose verdicts these are with --annotator.")
    return checked_name(name, "person")


def _said(record: VerdictRecord, answer: Answer | None) -> Said:
    if answer is None or answer.text is None:
        raise RegradeError(f"The run has no answer to {quoted(record.query_id)}.", "Import the run first.")
    # A spreadsheet may trim a cell or change its line ends.
    other_answer = record.answer is not None and record.answer.split() != answer.text.split()
    if other_answer or record.context not in (None, _context_ids(answer)):
        raise RegradeError(
            f"The verdict is about another answer or context than the run has for {quoted(record.query_id)}.",
            "Import the run that was reviewed, or remove the record.",
        )
    said = dict(record.said)
    check_length(said.get((Question.NOTE, None), ""))
    for start, end, quote, verdict in record.spans:
        if not 0 <= start < end <= len(answer.text) or quote not in (None, answer.text[start:end]):
            raise RegradeError(
                f"The span from {start} to {end} does not fit the answer.", "Count in code points, from 0."
            )
        said[Question.SPAN, Span(start, end, answer.text[start:end]).target] = verdict
    return said
