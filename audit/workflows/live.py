"""A dataset's labels and scores in memory, caught up with the log on every use, whichever process wrote it."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from threading import Lock
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from audit.errors import RegradeError, quoted
from audit.labels import Kind
from audit.metrics.arrays import Ints, Labels, Mask, Rankings
from audit.metrics.judging import IndexedRun, Units
from audit.metrics.scorecard import Rules, Scorecard
from audit.records import Status
from audit.workflows.contexts import CONTEXT_COLUMNS, packed_context
from audit.workflows.database import Dataset, Transaction
from audit.workflows.labelling import Labelling
from audit.workflows.states import ORIGINAL, Which, cut_of, read_states
from db import chunks, judgments, queries, runs
from db.bulk import batches

T = TypeVar("T")

_SCORECARDS_KEPT = 32
_VALUES_KEPT = 40_000_000  # 320 MB
# An update costs about as much as scoring this many ranked chunks afresh.
_UPDATE_COST = 2000


class Live:
    """Only for use inside `live()`, which holds its lock and keeps `tx` open."""

    def __init__(self, tx: Transaction) -> None:
        self.tx = tx
        self.basis = _basis(tx)
        self.revision = 0
        self.runs = runs.ids_by_name(tx.connection, tx.id)
        rows = queries.columns(tx.connection, tx.id, "query_id", "query_type", "status")
        self.query_ids, self._imported_types, self._imported_statuses = ([row[i] for row in rows] for i in range(3))
        self.types = np.array(self._imported_types, object)
        self.for_reviewer: Mask = np.zeros(len(rows), bool)
        self.disputed: dict[int, int] = {}
        self.tags: dict[int, frozenset[str]] = {}
        self.memo: dict[Any, Any] = {}  # for whatever only an import can change
        original = Labelling.imported(tx, ORIGINAL, self._imported_statuses)
        self._labellings = {"original": original, "current": original.copy()}
        self._runs: dict[tuple[str, bool], IndexedRun] = {}
        self._cards: dict[tuple[str, Which, Rules, bool], Scorecard] = {}

    def catch_up(self, tx: Transaction) -> None:
        self.tx = tx
        if tx.revision == self.revision:
            return
        touched = sorted(judgments.queries_touched(tx.connection, tx.id, self.revision))
        for key, card in list(self._cards.items()):
            if key[1] == "current" and len(touched) > 10 + len(card.run.pairs) / _UPDATE_COST:
                del self._cards[key]
        cards = [card for (_, which, *_), card in self._cards.items() if which == "current"]
        for numbers in batches(touched):
            for number, state in read_states(tx, numbers).items():
                imported = self._imported_statuses[number]
                grades, groups, status = self._labellings["current"].enter(number, state)
                self.types[number] = state.edited(Kind.QUERY_TYPE, self._imported_types[number])
                self.for_reviewer[number] = state.needs_reviewer(imported)
                self.disputed[number] = sum(pair.disputed for pair in state.pairs.values())
                if state.tags or number in self.tags:
                    self.tags[number] = state.tags
                for card in cards:
                    card.update(number, grades, status != Status.OK, groups)
        self.revision = tx.revision

    def remembered(self, key: Hashable, make: Callable[[], T]) -> T:
        """What `make` gives, computed once until the next import."""
        if key not in self.memo:
            self.memo[key] = make()
        value: T = self.memo[key]
        return value

    def run_name(self, name: str | None) -> str:
        """The named run, or the only one."""
        if name in self.runs or (name is None and len(self.runs) == 1):
            return name or next(iter(self.runs))
        if name in runs.ids_by_name(self.tx.connection, self.tx.id, archived=True):
            raise RegradeError(f"The run {quoted(name)} is archived.", "Bring it back in Settings, or by command.")
        if not self.runs:
            raise RegradeError("The dataset has no run.", "Import a file of retrieved chunks first.")
        cause = "The dataset has several runs." if name is None else f"There is no run {quoted(name)}."
        raise RegradeError(cause, f"Choose with --run: {', '.join(self.runs)}.")

    @property
    def before(self) -> Which:
        """What the current labels are measured against."""
        return self.tx.settings.before

    def labelling(self, which: Which) -> Labelling:
        if which not in self._labellings:
            self._labellings[which] = Labelling.frozen(self.tx, cut_of(self.tx, which), self._imported_statuses)
        return self._labellings[which]

    def labels(self, which: Which) -> Labels:
        return self.labelling(which).labels

    def statuses(self, which: Which) -> NDArray[Any]:
        return self.labelling(which).statuses

    def _run(self, name: str, of_context: bool) -> IndexedRun:
        if (name, of_context) not in self._runs:
            rows = runs.results(self.tx.connection, self.runs[name], *CONTEXT_COLUMNS if of_context else ["ranking"])
            packed = {row.query_no: packed_context(row) for row in rows} if of_context else dict(map(tuple, rows))
            self._runs[name, of_context] = IndexedRun(Rankings.of(len(self.query_ids), packed), self.units)
        return self._runs[name, of_context]

    def scorecard(self, run: str, which: Which, rules: Rules, *, of_context: bool = False) -> Scorecard:
        """Of the run's rankings, or of the contexts that its generator saw."""
        key = run, which, rules, of_context
        card = self._cards.pop(key, None)
        if card is None:
            each = self.labelling(which)
            card = Scorecard(self._run(run, of_context), each.labels, each.statuses != Status.OK, rules, each.groups)
            while (
                len(self._cards) >= _SCORECARDS_KEPT or sum(c.values.size for c in self._cards.values()) > _VALUES_KEPT
            ):
                del self._cards[next(iter(self._cards))]
        self._cards[key] = card  # last in order, as the most recently used
        return card

    @cached_property
    def query_numbers(self) -> dict[str, int]:
        return {query_id: number for number, query_id in enumerate(self.query_ids)}

    @property
    def units(self) -> Units:
        return self.parents if self.tx.settings.score_by == "parent" else self.editions

    @cached_property
    def textless(self) -> Ints:
        """Chunk numbers, in order."""
        return np.array(chunks.textless(self.tx.connection, self.tx.id), np.int64)

    @cached_property
    def editions(self) -> Units:
        return Units.of(chunks.later_editions(self.tx.connection, self.tx.id))

    @cached_property
    def parents(self) -> Units:
        return Units.of_parents(chunks.ids(self.tx.connection, self.tx.id))


def _basis(tx: Transaction) -> tuple[str, int, str]:
    return tx.uid, tx.generation, tx.settings.score_by


@dataclass
class _Slot:
    lock: Lock = field(default_factory=Lock)
    live: Live | None = None


@contextmanager
def live(dataset: Dataset) -> Iterator[Live]:
    slot: _Slot = dataset.database.in_memory.setdefault(dataset.name, _Slot())
    # The lock comes first, so that no transaction is older than what is in memory.
    with slot.lock, dataset.read() as tx:
        if slot.live is None or slot.live.basis != _basis(tx) or slot.live.revision > tx.revision:
            slot.live = Live(tx)
        slot.live.catch_up(tx)
        yield slot.live
