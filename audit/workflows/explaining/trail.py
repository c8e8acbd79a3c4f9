"""Which judgments moved which tests, and the pass rates over the course of the audit."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import NamedTuple

import numpy as np

from audit.formats.source import Progress, silent
from audit.metrics.arrays import Ints, Mask
from audit.metrics.scorecard import Rules
from audit.taxonomy.categories import MEASURES
from audit.workflows.database import Dataset
from audit.workflows.explaining.diagnosis import Audit
from audit.workflows.explaining.replay import IMPORTS, START, Stage, Steps, replay
from audit.workflows.grading import history
from audit.workflows.grading.history import Change
from audit.workflows.live import live
from audit.workflows.reviewing.answer_book import answer_book
from audit.workflows.states import cut_of, queries_changed, queries_judged
from db import judgments

NOBODY = "An import or an undo"

_BATCH = 500
_POINTS = 200


class _Trail:
    """A row for each judgment in force that moved a test: its query, its number, and for each pass rate what it added
    to the passes and to the queries counted."""

    def __init__(self, stage: Stage) -> None:
        self.stage, self.lock = stage, Lock()
        self.revision: int | None = None
        self.rows: Ints = np.zeros((0, 2 + 2 * len(MEASURES)), np.int64)
        self._due: list[int] = []

    def catch_up(self, dataset: Dataset, progress: Progress) -> None:
        with dataset.read() as tx:
            moved = queries_changed(tx, self.stage.cut) if self.revision is None else queries_judged(tx, self.revision)
            due, self.revision = {*self._due, *moved}, tx.revision
        self._due = sorted(number for number in due if number < len(self.stage.missed_before))
        # Struck off batch by batch, since a page may stop this at any report of progress.
        while batch := self._due[:_BATCH]:
            moves = _moves(replay(dataset, self.stage, batch))
            self.rows = np.concatenate([self.rows[~np.isin(self.rows[:, 0], batch)], moves])
            del self._due[:_BATCH]
            if len(due) > _BATCH:
                progress("Tracing the judgments", 1 - len(self._due) / len(due))


def _moves(steps: Steps) -> Ints:
    facts, tests = steps.facts, steps.tests
    counts = np.array([mask for pair in tests.measures().values() for mask in pair], np.int64)
    # Of two gold chunks graded 0 only the second flips the test, and both are to thank.
    causes = np.array(
        [tests.category, facts.relevant_in_top, facts.hit, facts.outcome, facts.wrong, facts.unanswerable], np.int64
    )
    added = np.diff(counts, prepend=0)
    moved = (steps.entry_no != START) & (added.any(axis=0) | np.diff(causes, prepend=0).any(axis=0))
    rows: Ints = np.vstack([steps.query_no, steps.entry_no, added]).T[moved]
    return rows


@contextmanager
def _trail(dataset: Dataset, run: str, progress: Progress) -> Iterator[_Trail]:
    before = dataset.settings().before
    with answer_book(dataset, run, before, progress) as before_book, answer_book(dataset, run) as book:
        pass
    with live(dataset) as now:
        k, min_grade = now.tx.settings.k, now.tx.settings.min_grade
        kept, trail = now.memo.get(("trail", run), (None, None))
        if kept != (basis := (k, min_grade, before_book, book)):
            card = now.scorecard(run, before, Rules((k,), min_grade))
            imported, earlier = (now.labelling(which).imported_statuses for which in ("original", before))
            then = cut_of(now.tx, before), earlier, card.misses(k), before_book
            trail = _Trail(Stage(card.run, now.units, k, min_grade, imported, *then, book))
            now.memo["trail", run] = basis, trail
    with trail.lock:
        trail.catch_up(dataset, progress)
        yield trail


def _among(rows: Ints, queries: Mask) -> Ints:
    rows = rows[rows[:, 0] < len(queries)]
    chosen: Ints = rows[queries[rows[:, 0]]]
    return chosen


class Point(NamedTuple):
    measure: str
    judgments: int
    rate: float


def course(dataset: Dataset, audit: Audit, progress: Progress = silent) -> list[Point]:
    """From the rates before to those now, on the same queries. Judgments that were undone leave no trace."""
    with _trail(dataset, audit.now.run, progress) as trail:
        rows, first = trail.rows, trail.stage.cut.revision or 0
        end = max(trail.revision or 0, first + bool(len(rows)))
    at = np.unique(np.linspace(first, end, _POINTS + 1).round().astype(np.int64))
    points, start = [], audit.before.tests.measures()
    for place, (measure, rate) in enumerate(audit.rates().items()):
        moves = _among(rows, rate.among)
        slots = np.maximum(at.searchsorted(moves[:, 1], "right"), np.where(moves[:, 1] == IMPORTS, len(at) - 1, 1))
        passes, counted = (
            np.count_nonzero(mask & rate.among) + np.bincount(slots, moves[:, column], len(at)).cumsum()
            for column, mask in enumerate(start[measure], 2 + 2 * place)
        )
        points += [Point(measure, int(n), float(p / c)) for n, p, c in zip(at, passes, counted, strict=True) if c]
    return points


def causes(
    dataset: Dataset, run: str, query_numbers: list[int], progress: Progress = silent
) -> dict[int, list[Change]]:
    """The judgments in force that moved each of these tests, oldest first."""
    with _trail(dataset, run, progress) as trail:
        rows = trail.rows[np.isin(trail.rows[:, 0], query_numbers) & (trail.rows[:, 1] >= 0)]
    changes = {change.number: change for change in history.entries(dataset, rows[:, 1].tolist())}
    found: dict[int, list[Change]] = {number: [] for number in query_numbers}
    for query_no, entry_no in rows[:, :2].tolist():
        found[query_no].append(changes[entry_no])
    return found


def flipped_by(dataset: Dataset, audit: Audit, progress: Progress = silent) -> dict[str, list[int]]:
    """For each person, the flipped tests that their judgments moved."""
    with _trail(dataset, audit.now.run, progress) as trail:
        rows = _among(trail.rows, audit.flipped)
    with dataset.read() as tx:
        authors = judgments.authors(tx.connection, tx.id, rows[:, 1].tolist())
    found: dict[str, set[int]] = {}
    for query_no, entry_no in rows[:, :2].tolist():
        found.setdefault(authors.get(entry_no, NOBODY), set()).add(query_no)
    return {person: sorted(numbers) for person, numbers in sorted(found.items())}
