"""Playing a run's tests forward from the original labels, one judgment in force at a time."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from audit import limits
from audit.answers.outcome import OUTCOMES
from audit.labels import Entry, Kind, QueryState
from audit.metrics.arrays import Ints, Labels, Mask, Rankings, pack
from audit.metrics.judging import IndexedRun, Units
from audit.metrics.scorecard import Rules, Scorecard
from audit.records import Status
from audit.taxonomy.classify import Answers, Facts, Tests, classify
from audit.workflows.answer_book import AnswerBook, Assessed
from audit.workflows.database import Dataset
from audit.workflows.states import read_states

ORIGINAL = -1  # in place of an entry's number


class Stage(NamedTuple):
    """What no judgment changes."""

    rankings: Rankings
    units: Units
    k: int
    min_grade: int
    imported_statuses: Sequence[str]
    missed_originally: Mask
    original_book: AnswerBook
    book: AnswerBook


class _Step(NamedTuple):
    query_no: int
    entry_no: int
    top: bytes | None
    context: bytes
    grades: dict[int, int]
    status: str
    answer: tuple[bool, int, bool, bool]


class Steps(NamedTuple):
    """Query by query: its test under the original labels, and after each entry that may bear on it."""

    query_no: Ints
    entry_no: Ints
    facts: Facts
    tests: Tests


def replay(dataset: Dataset, stage: Stage, query_numbers: Sequence[int]) -> Steps:
    """Each step is scored as a query of its own, by the code that scores a whole run."""
    with dataset.read() as tx:
        states = read_states(tx, query_numbers)
    assessed = dict(stage.book.assess(dataset, query_numbers))
    edited = [number for number in assessed if states[number].is_edited(Kind.REFERENCE_ANSWER)]
    unedited = dict(stage.original_book.assess(dataset, edited))
    steps = [step for n, state in states.items() for step in _steps(stage, n, state, assessed.get(n), unedited.get(n))]

    query_no = np.array([step.query_no for step in steps])
    labels = Labels.of((row, *label) for row, step in enumerate(steps) for label in step.grades.items())
    statuses = np.array([step.status for step in steps], object)

    def card(rankings: Mapping[int, bytes | None], k: int) -> Scorecard:
        run = IndexedRun(Rankings.of(len(steps), rankings), stage.units)
        return Scorecard(run, labels, statuses != Status.OK, Rules((k,), stage.min_grade))

    top = card({row: step.top for row, step in enumerate(steps) if stage.rankings.present[step.query_no]}, stage.k)
    in_context = card({row: step.context for row, step in enumerate(steps)}, limits.CUTOFF)["mrr"] > 0
    answers = Answers(*map(np.array, zip(*(step.answer for step in steps), strict=True)))
    facts = Facts.of(top, stage.k, in_context, statuses, answers)
    entry_no = np.array([step.entry_no for step in steps])
    return Steps(query_no, entry_no, facts, classify(facts, stage.missed_originally[query_no]))


def _steps(
    stage: Stage, number: int, final: QueryState, assessed: Assessed | None, unedited: Assessed | None
) -> Iterator[_Step]:
    state = QueryState(final.originals, ())
    answer = replace(assessed.answer, state=state) if assessed and assessed.answer.text is not None else None
    top = stage.rankings.chunks(number)[: stage.k].tolist()
    context = [chunk.chunk_no for chunk in answer.context or ()] if answer else []
    known = [*top, *context, *final.pairs]
    unit = dict(zip(known, stage.units.merge(np.array(known, np.int64)).tolist(), strict=True))
    near = {unit[chunk_no] for chunk_no in (*top, *context)}
    # Of the labels elsewhere it matters only that there is one, which keeps a deeply judged query cheap.
    grades = {chunk_no: grade for chunk_no, grade in state.grades().items() if unit[chunk_no] in near}
    elsewhere = state.grades().keys() - grades.keys()
    packed = None if stage.rankings.unrecorded[number] else pack(top), pack(context)

    def step(entry_no: int) -> _Step:
        said = False, 0, False, False
        if answer and assessed:
            checked = unedited if unedited and not state.is_edited(Kind.REFERENCE_ANSWER) else assessed
            found = stage.book.judge(answer, checked.findings)
            said = True, OUTCOMES.index(found.outcome), found.wrong, found.reviewed
        labels = grades | ({next(iter(elsewhere)): 0} if elsewhere else {})
        return _Step(number, entry_no, *packed, labels, state.status(stage.imported_statuses[number]), said)

    def bears(entry: Entry) -> bool:
        if entry.kind != Kind.GRADE or entry.chunk_no is None:
            return entry.kind in (Kind.STATUS, Kind.REFERENCE_ANSWER) or bool(
                answer and entry.subject == answer.subject
            )
        grade, had_any = state.pairs[entry.chunk_no].grade, bool(elsewhere)
        if unit[entry.chunk_no] not in near:
            (elsewhere.discard if grade is None else elsewhere.add)(entry.chunk_no)
            return had_any != bool(elsewhere) or state.mark() is not None  # a mark depends on there being gold
        grades.pop(entry.chunk_no, None)
        grades.update({} if grade is None else {entry.chunk_no: grade})
        return True

    yield step(ORIGINAL)
    for entry in final.in_force():
        state.add(entry)
        if bears(entry):
            yield step(entry.number)
