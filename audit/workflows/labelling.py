"""One set of labels for a whole dataset, as arrays: the original ones, the current ones, or a version's."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from audit.labels import QueryState
from audit.metrics.arrays import Labels
from audit.records import Status
from audit.workflows.database import Transaction
from audit.workflows.states import Cut, queries_judged, read_states
from db import originals, versions
from db.bulk import batches


class Labelling:
    def __init__(self, labels: Labels, groups: Labels, imported_statuses: Sequence[str]) -> None:
        self.imported_statuses = imported_statuses
        self.statuses: NDArray[Any] = np.array(imported_statuses, object)
        self.binary_gold = not (labels.grades == 2).any()  # of the imported labels
        self._labels, self._groups = labels, groups
        # What people have changed joins the arrays only when those are asked for.
        self._new_labels: dict[int, dict[int, int]] = {}
        self._new_groups: dict[int, dict[int, int]] = {}

    @classmethod
    def imported(cls, tx: Transaction, cut: Cut, statuses: Sequence[str]) -> Self:
        grades, groups = (read(tx.connection, tx.id, cut.import_id) for read in (originals.grades, originals.groups))
        return cls(Labels.of(grades), Labels.of(groups), statuses)

    @classmethod
    def frozen(cls, tx: Transaction, cut: Cut, statuses: Sequence[str]) -> Self:
        """From the statuses that are imported now."""
        past, count = versions.past_queries(tx.connection, tx.id, cut.generation or 0, None), cut.queries or 0
        then = [past[no]["status"] if no in past else status for no, status in enumerate(statuses[:count])]
        found = cls.imported(tx, cut, then + [Status.OK] * (len(statuses) - count))  # those added since have no label
        for numbers in batches(sorted(queries_judged(tx, 0)) if cut.revision else ()):
            for number, state in read_states(tx, numbers, cut).items():
                found.enter(number, state)
        return found

    def copy(self) -> "Labelling":
        return Labelling(self.labels, self.groups, self.imported_statuses)

    def enter(self, number: int, state: QueryState) -> tuple[dict[int, int], dict[int, int], Status]:
        self._new_labels[number] = grades = state.grades()
        self._new_groups[number] = groups = state.groups()
        self.statuses[number] = status = state.status(self.imported_statuses[number])
        return grades, groups, status

    @property
    def labels(self) -> Labels:
        if self._new_labels:
            self._labels, self._new_labels = self._labels.replacing(self._new_labels), {}
        return self._labels

    @property
    def groups(self) -> Labels:
        """With a chunk's evidence groups in place of its grade."""
        if self._new_groups:
            self._groups, self._new_groups = self._groups.replacing(self._new_groups), {}
        return self._groups
