"""The queue's survey, evidence and model. Each is kept in memory, and made again only where the log has moved."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from audit import limits
from audit.errors import RegradeError
from audit.metrics.arrays import Ints, Mask, Rankings
from audit.metrics.scorecard import Rules
from audit.queue.candidates import Candidates, Case, together
from audit.queue.evidence import Evidence, evidence, worth_reading
from audit.queue.items import Scope, Terms
from audit.queue.model import Model
from audit.queue.signals import Signal
from audit.queue.survey import Survey
from audit.queue.table import NEVER, Layout, Table
from audit.records import query_type
from audit.workflows.live import Live
from audit.workflows.queueing.queue_ledger import ledger
from audit.workflows.queueing.queue_texts import read_texts

T = TypeVar("T")

_SCOPES_KEPT = 24
_DEPTHS_KEPT = 3
_ROWS_KEPT = 100_000
_RANKED_AT_A_TIME = 500_000
_READ_AT_A_TIME = 500
_QUERIES_LEARNED_FROM = 300


@dataclass
class _Surveyed:
    survey: Survey
    quiet: Mask  # its text was read, and raised nothing
    revision: int = -1


class Cache:
    """For one use, inside `live()`."""

    def __init__(self, now: Live, scope: Scope, *, needs_text: bool = False, by_id: bool = False) -> None:
        settings, textless = now.tx.settings, now.textless
        self.now, self.ledger = now, ledger(now)
        # Where neither makes a difference, all callers share one survey.
        self.terms = _terms(now, scope, needs_text and len(textless) > 0, by_id and len(now.editions.members) > 0)
        rankings = [_rankings(now, run) for run in now.runs]
        self._layout = Layout(
            rankings, _incomplete(now), now.units, textless, settings.k, self.terms.depth, settings.min_grade
        )
        self._rules = settings.k, self.terms.depth, settings.min_grade
        self.in_scope: Mask = self.ledger.in_play.copy()
        if scope.query_type:
            self.in_scope &= now.types == query_type(scope.query_type)
        self.survey, self.quiet = self._surveyed()

    def kept(self, kind: str, key: Hashable, make: Callable[[], T], most: int = _SCOPES_KEPT) -> T:
        shelf: dict[Hashable, Any] = self.now.remembered(("queue", kind), dict)
        value: T = shelf.pop(key) if key in shelf else make()
        shelf[key] = value  # last in order, as the most recently used
        if len(shelf) > most:
            del shelf[next(iter(shelf))]
        return value

    def _table(self, queries: Ints) -> Table:
        return self._layout.table(queries, self.ledger.marks(queries))

    def _surveyed(self) -> tuple[Survey, Mask]:
        count = len(self.now.query_ids)
        kept = self.kept("survey", self.terms, lambda: _Surveyed(Survey(count, self.terms), np.zeros(count, bool)))
        changed = (self.ledger.changed_at > kept.revision).nonzero()[0]
        if len(changed):
            ranked = sum(int(run.lengths[changed].sum()) for run in self._layout.runs)
            for queries in np.array_split(changed, min(ranked // _RANKED_AT_A_TIME + 1, len(changed))):
                kept.survey.update(queries, self._table(queries))
        kept.quiet[changed], kept.revision = False, self.ledger.revision
        return kept.survey, kept.quiet

    def affordable(self, queries: Ints, rows: int, least: int = 1) -> Ints:
        """The first of these queries, up to that many pairs."""
        return queries[: max(int(self.survey.rows[queries].cumsum().searchsorted(rows, "right")), least)]

    def case(self, queries: Ints) -> Case:
        held: dict[int, tuple[int, Case]] = self.kept("cases", self._rules, dict, _DEPTHS_KEPT)
        numbers = np.unique(queries[self.survey.rows[queries] > 0])
        stamps = dict(zip(numbers.tolist(), self.ledger.changed_at[numbers].tolist(), strict=True))
        unread = [number for number, stamp in stamps.items() if number not in held or held[number][0] != stamp]
        for start in range(0, len(unread), _READ_AT_A_TIME):
            held |= {no: (stamps[no], case) for no, case in self._read(unread[start : start + _READ_AT_A_TIME]).items()}
        held |= {number: held.pop(number) for number in stamps}
        cases = [held[number][1] for number in stamps]
        if unread:
            oldest_first = np.array(list(held))
            for number in oldest_first[: -len(self.affordable(oldest_first[::-1], _ROWS_KEPT))].tolist():
                del held[number]
        return together(cases) if cases else self._empty()

    def _empty(self) -> Case:
        table = self._table(np.zeros(0, np.int64))
        return Case(table, Evidence(np.zeros((0, len(Signal) + len(self.terms.runs))), table.unsure, table.grades))

    def _read(self, numbers: list[int]) -> dict[int, Case]:
        whole = self._table(np.array(numbers))
        bounds = whole.queries.searchsorted([*numbers, numbers[-1] + 1])
        tables = {number: whole.rows(np.arange(*bounds[at : at + 2])) for at, number in enumerate(numbers)}
        wanted = {chunk for table in tables.values() for chunk in table.chunks[worth_reading(table)].tolist()}
        texts = read_texts(self.now, numbers, wanted, self.ledger.edited_references)
        return {no: Case(table, evidence(table, texts[no], self.terms.min_grade)) for no, table in tables.items()}

    def lately_graded(self, among: Mask) -> Ints:
        """Queries, the latest first."""
        queries = (among & (self.ledger.last_graded != NEVER)).nonzero()[0]
        latest_first: Ints = queries[np.argsort(-self.ledger.last_graded[queries])]
        return latest_first

    def learned(self) -> tuple[Model, int]:
        """The model, and the number of judgments behind it."""
        return self.kept("model", (self._rules, self.ledger.revision), self._learn)

    def _learn(self) -> tuple[Model, int]:
        queries = self.lately_graded(self.ledger.in_play)[:_QUERIES_LEARNED_FROM]
        table, found = self.case(self.affordable(queries, _ROWS_KEPT // 5))
        graded = table.graded_at != NEVER
        relevant = table.grades[graded] >= self.terms.min_grade
        return Model.prior(len(self.terms.runs)).taught(found.signals[graded], relevant), len(relevant)

    def candidates(self, queries: Ints) -> Candidates:
        return Candidates(self.case(queries), self.terms, self.learned()[0])


def _rankings(now: Live, run: str) -> Rankings:
    rules = Rules((now.tx.settings.k,), now.tx.settings.min_grade)
    return now.remembered(("rankings", run), lambda: now.scorecard(run, "original", rules).run)


def _incomplete(now: Live) -> list[Mask]:
    """For each run, the queries whose top k lacks an evidence group. Empty where no query has groups."""
    k, rules = now.tx.settings.k, Rules((now.tx.settings.k,), now.tx.settings.min_grade)
    has_groups = len(now.labelling("current").groups.pairs) > 0
    return [now.scorecard(run, "current", rules).complete_at > k for run in now.runs if has_groups]


def _terms(now: Live, scope: Scope, needs_text: bool, by_id: bool) -> Terms:
    settings, chosen = now.tx.settings, set(map(now.run_name, scope.runs)) or set(now.runs)
    if scope.mode == "changed" and len(chosen) != 2:
        cure = f"Choose two of: {', '.join(now.runs)}." if len(now.runs) > 1 else "Import a second run first."
        raise RegradeError("What changed can only be told between exactly two runs.", cure)
    if scope.depth is not None and not 1 <= scope.depth <= limits.CUTOFF:
        raise RegradeError(f"The depth cannot be {scope.depth}.", f"Use a whole number from 1 to {limits.CUTOFF:,}.")
    return Terms(
        scope.mode,
        tuple(now.runs),
        tuple(run in chosen for run in now.runs),
        settings.k,
        (scope.mode == "pool" and scope.depth) or settings.k,
        settings.min_grade,
        len(now.labels("original").pairs) > 0,
        needs_text,
        by_id,
    )
