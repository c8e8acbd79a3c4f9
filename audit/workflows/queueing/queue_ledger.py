"""Which pairs people have graded and when, caught up with the log a query at a time."""

import numpy as np

from audit.labels import Kind, Pair, QueryState
from audit.metrics.arrays import SHIFT, Ints
from audit.queue.table import NEVER, Marks, spans
from audit.records import UNJUDGED, Status
from audit.workflows.live import Live
from audit.workflows.states import read_states
from db import judgments
from db.bulk import batches


class Ledger:
    def __init__(self, now: Live) -> None:
        count = len(now.query_ids)
        self.revision = 0
        self.changed_at: Ints = np.zeros(count, np.int64)  # the revision at which each query was last seen to change
        self.last_graded: Ints = np.full(count, NEVER)
        self.in_play = now.statuses("original") == Status.OK
        self.edited_references: dict[int, str | None] = {}
        self._original = now.labels("original")
        self._marks: dict[int, Ints] = {}

    def catch_up(self, now: Live) -> None:
        if self.revision == now.revision:
            return
        for numbers in batches(sorted(judgments.queries_touched(now.tx.connection, now.tx.id, self.revision))):
            for number, state in read_states(now.tx, numbers).items():
                self._note(number, state)
            self.changed_at[numbers] = now.revision
            self.in_play[numbers] = now.statuses("current")[numbers] == Status.OK
        self.revision = now.revision

    def _note(self, number: int, state: QueryState) -> None:
        marks = [_mark(number << SHIFT | chunk_no, pair) for chunk_no, pair in state.pairs.items()]
        self._marks[number] = np.array(marks, np.int64).reshape(-1, len(Marks._fields))
        self.last_graded[number] = max((mark[3] for mark in marks), default=NEVER)
        if (reference := state.edited(Kind.REFERENCE_ANSWER, "")) == "":
            self.edited_references.pop(number, None)
        else:
            self.edited_references[number] = reference

    def marks(self, queries: Ints) -> Marks:
        touched, labels = self.changed_at[queries] > 0, self._original
        bounds = (labels.pairs.searchsorted((queries[~touched] + step) << SHIFT) for step in (0, 1))
        places = spans(*bounds)[0]
        grades = labels.grades[places]
        imported = np.column_stack([labels.pairs[places], grades, grades, np.full_like(grades, NEVER), grades * 0])
        rows = np.concatenate([imported, *(self._marks[number] for number in queries[touched].tolist())])
        return Marks._make(np.ascontiguousarray(rows[rows[:, 0].argsort()].T))


def _mark(key: int, pair: Pair) -> tuple[int, int, int, int, int]:
    grade, graded_at = pair.grade, max((entry.number for entry in pair.deciding), default=NEVER)
    # A label imported after the grade, as from a patched fixture, would teach the model the answer.
    known = pair.original and (graded_at == NEVER or pair.original.revision <= graded_at)
    original = pair.original.grade if pair.original and known else UNJUDGED
    return key, UNJUDGED if grade is None else grade, original, graded_at, pair.unsure


def ledger(now: Live) -> Ledger:
    found = now.remembered(Ledger, lambda: Ledger(now))
    found.catch_up(now)
    return found
