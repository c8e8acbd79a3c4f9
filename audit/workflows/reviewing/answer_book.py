"""Every answer's outcome and metrics in memory, caught up with the log a query at a time."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Lock
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from audit.answers import check
from audit.answers.findings import Findings
from audit.answers.meanings import MEANINGS
from audit.answers.outcome import OUTCOMES, Assessment, assess, labels_hold_answer
from audit.formats.source import Progress, silent
from audit.records import Status
from audit.verdicts import SEVERITIES, Question
from audit.workflows.database import Dataset, Transaction
from audit.workflows.live import Live, live
from audit.workflows.reviewing import checking
from audit.workflows.reviewing.checking import Answer
from audit.workflows.states import CURRENT, Which, cut_of, queries_changed, queries_judged
from db import checks, runs

ASSESSED = [name for name in MEANINGS if name not in ("context_precision", "context_relevancy")]
_BATCH = 500  # about a second of text checks, saved together
_WORTH_STORING = 2000  # answers assessed in one go
_EDITION = 1  # raise it when the same findings, labels and verdicts come to give other arrays

_FACTS: dict[str, DTypeLike] = {
    "answered": bool,
    "dropped": bool,
    "outcome": np.int8,  # its place in OUTCOMES
    "severity": np.int8,  # from 1, in the order of SEVERITIES
    "confirmed": bool,
    "wrong": bool,
    "reviewed": bool,
    "machine_outcome": np.int8,  # with the labels, and without people's verdicts
    "machine_wrong": bool,
    "hedges": bool,
    "holds_answer": np.int8,  # -1: unknown
    "score": float,  # NaN: unchecked
    "refusal": bool,
    "refusal_found": bool,  # by the checks
    "refusal_settled": bool,
    "hallucination": bool,
    "hallucination_settled": bool,
    "subject": "S24",
}


class Assessed(NamedTuple):
    answer: Answer
    findings: Findings
    assessment: Assessment


class AnswerBook:
    """Only for use inside `answer_book()`, which holds its lock."""

    def __init__(self, now: Live, run: str, which: Which) -> None:
        queries = len(now.query_ids)
        self.run, self.threshold = run, now.tx.settings.flag_threshold
        self.facts = {name: np.zeros(queries, kind) for name, kind in _FACTS.items()}
        self.values = np.full((len(ASSESSED), queries), np.nan)
        self.confirmed = np.zeros((len(ASSESSED), queries), bool)
        self.lock = Lock()
        self._run_id, self._cut = now.runs[run], cut_of(now.tx, which)
        self._generation, self._binary_gold = now.tx.generation, now.labelling(which).binary_gold
        self.basis = f"{_EDITION} {check.VERSION} {self._generation} {self.threshold} {self._binary_gold}"
        self._revision: int | None = None
        self._due: list[int] = []

    def assess(self, dataset: Dataset, query_numbers: Sequence[int]) -> Iterator[tuple[int, Assessed]]:
        for start in range(0, len(query_numbers), _BATCH):
            batch = query_numbers[start : start + _BATCH]
            found = checking.checked(dataset, self._run_id, batch, self._cut)
            yield from (
                (number, Assessed(*found[number], self.judge(*found[number]))) for number in batch if number in found
            )

    def judge(self, answer: Answer, findings: Findings, *, heard: bool = True) -> Assessment:
        state, context = answer.state, answer.context
        by_labels = labels_hold_answer(
            state,
            None if context is None else [chunk.chunk_no for chunk in context],
            answer.children,
            unanswerable=state.status(answer.query.status) == Status.UNANSWERABLE,
            binary_gold=self._binary_gold,
        )
        said = state.said(answer.subject) if heard else {}
        return assess(findings, said, by_labels, len(context or ()), self.threshold)

    @property
    def blank(self) -> bool:
        return self._revision is None

    def start_from(self, current: "AnswerBook", dataset: Dataset) -> None:
        """Under earlier labels, only the queries that have changed since can differ."""
        self.facts = {name: column.copy() for name, column in current.facts.items()}
        self.values, self.confirmed = current.values.copy(), current.confirmed.copy()
        with dataset.read() as tx:
            self._due, self._revision = sorted(queries_changed(tx, self._cut)), tx.revision

    def catch_up(self, dataset: Dataset, progress: Progress) -> None:
        with dataset.read() as tx:
            if self._revision is None and self._cut == CURRENT:
                self._restore(tx)
            if self._revision is None:
                self._due = runs.worth_checking(tx.connection, self._run_id)
            elif self._cut == CURRENT and tx.revision != self._revision:
                self._due = sorted({*self._due, *queries_judged(tx, self._revision)})
            self._revision = tx.revision
        self._due = [number for number in self._due if number < self.values.shape[1]]
        # What is due is struck off batch by batch, since a page may stop this at any report of progress.
        total = len(self._due)
        while self._due:
            for number, assessed in self.assess(dataset, self._due[:_BATCH]):
                self._enter(number, *assessed)
            del self._due[:_BATCH]
            if total > _BATCH:
                progress("Checking answers", 1 - len(self._due) / total)
        if total >= _WORTH_STORING and self._cut == CURRENT:
            self._store(dataset)

    def _store(self, dataset: Dataset) -> None:
        arrays = io.BytesIO()
        np.savez(arrays, allow_pickle=False, values=self.values, confirmed_values=self.confirmed, **self.facts)
        with dataset.change() as tx:
            if tx.generation == self._generation:
                row = {"basis": self.basis, "revision": self._revision, "arrays": arrays.getvalue()}
                checks.put_arrays(tx.connection, self._run_id, **row)

    def _restore(self, tx: Transaction) -> None:
        if stored := checks.read_arrays(tx.connection, self._run_id, self.basis):
            with np.load(io.BytesIO(stored.arrays)) as arrays:
                self.facts = {name: arrays[name] for name in _FACTS}
                self.values, self.confirmed = arrays["values"], arrays["confirmed_values"]
            self._revision = stored.revision

    def _enter(self, number: int, answer: Answer, findings: Findings, found: Assessment) -> None:
        status = answer.state.status(answer.query.status)
        machine = self.judge(answer, findings, heard=False) if answer.subject in answer.state.ballots else found
        facts = {
            "answered": answer.text is not None,
            "dropped": status == Status.BAD,
            "outcome": OUTCOMES.index(found.outcome),
            "severity": SEVERITIES.index(found.severity) + 1 if found.severity else 0,
            "confirmed": found.confirmed,
            "wrong": found.wrong,
            "reviewed": found.reviewed,
            "machine_outcome": OUTCOMES.index(machine.outcome),
            "machine_wrong": machine.wrong,
            "hedges": bool(findings.hedges),
            "holds_answer": -1 if found.holds_answer is None else found.holds_answer,
            "score": np.nan if found.score is None else found.score,
            "refusal": found.refusal,
            "refusal_found": findings.refusal,
            "refusal_settled": (Question.REFUSAL, None) in answer.state.said(answer.subject),
            "hallucination": bool(found.hallucination),
            "hallucination_settled": found.hallucination_confirmed,
            "subject": answer.subject,
        }
        for name, fact in facts.items():
            self.facts[name][number] = fact
        for row, name in enumerate(ASSESSED):
            value, confirmed = found.metrics[name]
            applies = status != Status.UNANSWERABLE if name == "context_recall" else answer.text is not None
            self.values[row, number] = value if applies and value is not None and status != Status.BAD else np.nan
            self.confirmed[row, number] = confirmed


@contextmanager
def answer_book(
    dataset: Dataset, run: str | None, which: Which = "current", progress: Progress = silent
) -> Iterator[AnswerBook]:
    # Text checks can take minutes, so they hold the book's own lock and leave grading free.
    with live(dataset) as now:
        name, threshold = now.run_name(run), now.tx.settings.flag_threshold
        book: AnswerBook | None = now.memo.get(("answers", name, which))
        if book is None or book.threshold != threshold:
            book = now.memo["answers", name, which] = AnswerBook(now, name, which)
    with book.lock:
        if which != "current" and book.blank:
            with answer_book(dataset, name, "current", progress) as current:
                if current.basis == book.basis:
                    book.start_from(current, dataset)
        book.catch_up(dataset, progress)
        yield book
