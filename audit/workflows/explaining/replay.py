"""Playing a run's tests forward from before the audit, one judgment in force at a time."""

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
from audit.workflows.database import Dataset
from audit.workflows.reviewing.answer_book import AnswerBook, Assessed
from audit.workflows.states import ORIGINAL, Cut, read_states

# In place of an entry's number: the test as it was before, and after the undos and the imports since a version.
START, UNDOS, IMPORTS = -3, -2, -1


class Stage(NamedTuple):
    """What no judgment changes."""

    rankings: Rankings
    units: Units
    k: int
    min_grade: int
    imported_statuses: Sequence[str]
    cut: Cut  # of before
    imported_before: Sequence[str]
    missed_before: Mask
    before_book: AnswerBook
    book: AnswerBook


class _Step(NamedTuple):
    query_no: int
    entry_no: int
    top: bytes | None
    context: bytes
    grades: dict[int, int]
    groups: dict[int, int]
    status: str
    answer: tuple[bool, int, bool, bool]


class Steps(NamedTuple):
    """Query by query: its test as it was before, and after each entry that may bear on it."""

    query_no: Ints
    entry_no: Ints
    facts: Facts
    tests: Tests


def replay(dataset: Dataset, stage: Stage, query_numbers: Sequence[int]) -> Steps:
    """Each step is scored as a query of its own, by the code that scores a whole run."""
    with dataset.read() as tx:
        states = read_states(tx, query_numbers)
        before = states if stage.cut == ORIGINAL else read_states(tx, query_numbers, stage.cut)
    assessed = dict(stage.book.assess(dataset, query_numbers))
    differing = [n for n in assessed if stage.cut != ORIGINAL or states[n].is_edited(Kind.REFERENCE_ANSWER)]
    earlier = dict(stage.before_book.assess(dataset, differing))
    steps = [step for n in states for step in _steps(stage, n, before[n], states[n], earlier.get(n), assessed.get(n))]

    query_no = np.array([step.query_no for step in steps])
    labels = Labels.of((row, *label) for row, step in enumerate(steps) for label in step.grades.items())
    groups = Labels.of((row, *member) for row, step in enumerate(steps) for member in step.groups.items())
    statuses = np.array([step.status for step in steps], object)

    def card(rankings: Mapping[int, bytes | None], k: int) -> Scorecard:
        run = IndexedRun(Rankings.of(len(steps), rankings), stage.units)
        return Scorecard(run, labels, statuses != Status.OK, Rules((k,), stage.min_grade), groups)

    top = card({row: step.top for row, step in enumerate(steps) if stage.rankings.present[step.query_no]}, stage.k)
    in_context = card({row: step.context for row, step in enumerate(steps)}, limits.CUTOFF).enough_at() > 0
    answers = Answers(*map(np.array, zip(*(step.answer for step in steps), strict=True)))
    facts = Facts.of(top, stage.k, in_context, statuses, answers)
    entry_no = np.array([step.entry_no for step in steps])
    return Steps(query_no, entry_no, facts, classify(facts, stage.missed_before[query_no]))


class _Player:
    """Holds one query's state, and makes a step of it."""

    def __init__(self, stage: Stage, number: int, state: QueryState, status: str, assessed: Assessed | None) -> None:
        self.stage, self.number, self.state, self.imported_status = stage, number, state, status
        self.answer = replace(assessed.answer, state=state) if assessed and assessed.answer.text is not None else None
        top = stage.rankings.chunks(number)[: stage.k].tolist()
        context = [chunk.chunk_no for chunk in self.answer.context or ()] if self.answer else []
        self._packed = None if stage.rankings.unrecorded[number] else pack(top), pack(context)
        self._near = set(stage.units.merge(np.array([*top, *context], np.int64)).tolist())
        # Of the labels elsewhere it matters only that there is one, which keeps a deeply judged query cheap.
        self._grades: dict[int, int] = {}
        self._elsewhere: set[int] = set()
        for chunk_no in state.pairs:
            self._note(chunk_no)

    def _note(self, chunk_no: int) -> bool:
        """Whether the chunk's grade may bear on the test."""
        grade, had_any = self.state.pairs[chunk_no].grade, bool(self._elsewhere)
        if self.stage.units.head(chunk_no) in self._near:
            self._grades.pop(chunk_no, None)
            self._grades.update({} if grade is None else {chunk_no: grade})
            return True
        (self._elsewhere.discard if grade is None else self._elsewhere.add)(chunk_no)
        in_context = self.answer is not None and chunk_no in self.answer.children
        # A mark depends on there being gold, and a group on its chunks being graded.
        return (
            had_any != bool(self._elsewhere) or in_context or bool(self.state.mark() or self.state.groups_of(chunk_no))
        )

    def add(self, entry: Entry) -> bool:
        """Whether the entry may bear on the test."""
        self.state.add(entry)
        if entry.kind == Kind.GRADE and entry.chunk_no is not None:
            return self._note(entry.chunk_no)
        is_verdict = self.answer is not None and entry.subject == self.answer.subject
        return is_verdict or entry.kind in (Kind.STATUS, Kind.REFERENCE_ANSWER, Kind.GROUPS)

    def step(self, entry_no: int, book: AnswerBook, checked: Assessed | None) -> _Step:
        said = False, 0, False, False
        if self.answer and checked:
            found = book.judge(self.answer, checked.findings)
            said = True, OUTCOMES.index(found.outcome), found.wrong, found.reviewed
        labels = self._grades | ({next(iter(self._elsewhere)): 0} if self._elsewhere else {})
        status = self.state.status(self.imported_status)
        return _Step(self.number, entry_no, *self._packed, labels, self.state.groups(), status, said)


def _steps(
    stage: Stage,
    number: int,
    before: QueryState,
    final: QueryState,
    earlier: Assessed | None,
    assessed: Assessed | None,
) -> Iterator[_Step]:
    """Imports are played last, so that a judgment keeps its credit when a patched fixture comes to agree with it."""
    settled, entries = stage.cut.revision or 0, final.in_force()
    state = QueryState(before.originals, [entry for entry in entries if entry.number < settled])
    player = _Player(stage, number, state, stage.imported_before[number], assessed)

    def step(entry_no: int) -> _Step:
        findings = assessed if state.is_edited(Kind.REFERENCE_ANSWER) else earlier or assessed
        return player.step(entry_no, stage.before_book, findings)

    if stage.cut == ORIGINAL:
        yield step(START)
    else:
        then = _Player(stage, number, before, stage.imported_before[number], earlier)
        yield then.step(START, stage.before_book, earlier)
        yield step(UNDOS)
    yield from (step(entry.number) for entry in entries if entry.number >= settled and player.add(entry))
    if stage.cut != ORIGINAL:
        yield _Player(stage, number, final, stage.imported_statuses[number], assessed).step(
            IMPORTS, stage.book, assessed
        )
