"""People's verdicts on answers, as JSON Lines or CSV: a record for each answer and person."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from audit.answers.outcome import Outcome
from audit.errors import Place, RegradeError, quoted
from audit.formats import json_records, table, values, writers
from audit.formats.names import Fields, field_name
from audit.formats.source import Source, silent
from audit.verdicts import CHOICES, NO, YES, Question, Span

FLAGS = Question.REFUSAL, Question.HALLUCINATION, Question.HOLDS_ANSWER, Question.WRONG
COLUMNS = "run", "query_id", "annotator", "outcome", *FLAGS, "severity", "spans", "facts", "note", "answer", "context"

_IMPLIED: dict[str, dict[Question, bool]] = {
    Outcome.HALLUCINATION: {Question.HALLUCINATION: True},
    Outcome.INCORRECT_REFUSAL: {Question.HALLUCINATION: False, Question.REFUSAL: True, Question.HOLDS_ANSWER: True},
    Outcome.CORRECT_REFUSAL: {Question.HALLUCINATION: False, Question.REFUSAL: True, Question.HOLDS_ANSWER: False},
    Outcome.UNCHECKED: {},
    Outcome.GROUNDED: {Question.HALLUCINATION: False, Question.REFUSAL: False},
}
_OTHER_NAMES = {"hallucinated": "hallucination", "refused": "refusal", "reviewer": "annotator", "notes": "note"}

Said = dict[tuple[str, str | None], str]


@dataclass
class VerdictRecord:
    place: Place
    query_id: str
    run: str | None
    annotator: str | None
    answer: str | None  # these two, where given, must be what the run has
    context: list[str | None] | None
    said: Said
    spans: list[tuple[int, int, str | None, str]]
    unknown_fields: list[str]


def fields(said: Said) -> Fields:
    """One person's verdicts, under the names of the file."""
    found: Fields = {question: said[question, None] == YES if (question, None) in said else None for question in FLAGS}
    marked = sorted(
        (Span.of_target(str(target)), value) for (kind, target), value in said.items() if kind == Question.SPAN
    )
    return found | {
        "severity": said.get((Question.SEVERITY, None)),
        "spans": [{**span._asdict(), "verdict": verdict} for span, verdict in marked],
        "facts": {target: value == YES for (kind, target), value in said.items() if kind == Question.FACT},
        "note": said.get((Question.NOTE, None)) or None,
    }


def jsonl(records: Iterable[Fields]) -> Iterator[str]:
    return (json.dumps({name: record[name] for name in COLUMNS}, ensure_ascii=False) + "\n" for record in records)


def comma_separated(records: Iterable[Fields]) -> Iterator[str]:
    yield writers.csv_row(COLUMNS)
    yield from (writers.csv_row([record[name] for name in COLUMNS]) for record in records)


def read(source: Source) -> list[VerdictRecord]:
    sample = list(islice(((number, line) for number, line in source.lines() if line.strip()), 30))
    rows: Iterable[tuple[int, Any]]
    if not sample or sample[0][1].lstrip().startswith(("{", "[")):
        rows = json_records.objects(source, silent)
    elif header := table.find_header(sample, lambda cells, _: "query_id" in map(field_name, cells) and len(cells) > 1):
        rows = table.named_rows(source.name, source.lines(), header)
    else:
        raise RegradeError("No line names a query_id column.", "Give verdicts as Regrade exports them.", source.name)
    records = []
    for number, row in rows:
        try:
            records.append(_record(row, Place(source.name, number)))
        except RegradeError as error:
            raise error.at(Place(source.name, number)) from None
    if not any(record.said or record.spans for record in records):
        raise RegradeError("The file holds no verdicts.", f"Give some of: {', '.join(COLUMNS[3:-2])}.", source.name)
    return records


def _record(given: Any, place: Place) -> VerdictRecord:
    named = {field_name(name): value for name, value in given.items()} if isinstance(given, dict) else {}
    row = {_OTHER_NAMES.get(name, name): value for name, value in named.items()}
    if not (query_id := values.identifier(row.get("query_id"), "query_id")):
        raise RegradeError("There is no query_id.", "Name the query that the verdict is about.")
    flags = {question: values.flag(row.get(question), question) for question in FLAGS}
    # An export has both, and there `outcome` is everybody's verdicts and the checks together, not this person's word.
    if Question.HALLUCINATION not in row and (outcome := _choice(row.get("outcome"), "outcome", tuple(Outcome))):
        flags |= {question: flag for question, flag in _IMPLIED[outcome].items() if question not in row}
    said: Said = {(question, None): YES if flag else NO for question, flag in flags.items() if flag is not None}
    if severity := _choice(row.get("severity"), "severity", CHOICES[Question.SEVERITY]):
        said[Question.SEVERITY, None] = severity
    if note := values.words(row.get("note"), "note"):
        said[Question.NOTE, None] = note.strip()
    for fact, covered in (values.mapping(row.get("facts"), "facts") or {}).items():
        if (flag := values.flag(covered, "A fact")) is not None:
            said[Question.FACT, fact] = YES if flag else NO
    context, marked = row.get("context"), row.get("spans") or []
    if not isinstance(marked, list) or not isinstance(context, list | None):
        raise RegradeError("spans or context is not a list.", "Write them as Regrade exports them.")
    return VerdictRecord(
        place,
        query_id,
        values.identifier(row.get("run"), "run"),
        values.words(row.get("annotator"), "annotator"),
        values.text(row.get("answer"), "answer"),
        None if context is None else [values.identifier(each, "An item of context") for each in context],
        said,
        [_span(item) for item in marked],
        sorted(row.keys() - set(COLUMNS)),
    )


def _span(item: Any) -> tuple[int, int, str | None, str]:
    if not (isinstance(item, dict) and type(item.get("start")) is type(item.get("end")) is int):
        raise RegradeError(f"{quoted(item)} is not a span.", 'Write {"start": 0, "end": 9, "verdict": "unsupported"}.')
    verdict = _choice(item.get("verdict"), "verdict", CHOICES[Question.SPAN]) or "unsupported"
    return item["start"], item["end"], values.text(item.get("quote"), "quote"), verdict


def _choice(value: Any, name: str, allowed: tuple[str, ...]) -> str | None:
    spelled = field_name(values.text(value, name) or "")
    if spelled and spelled not in allowed:
        raise RegradeError(f"{name} is {quoted(value)}.", f"Use one of: {', '.join(allowed)}.")
    return spelled or None
