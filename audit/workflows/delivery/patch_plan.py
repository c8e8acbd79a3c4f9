"""Which of an audit's corrections go into a fixture, and which cannot."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from audit.formats.patching.changes import Change
from audit.formats.patching.fixture import Fixture
from audit.labels import QueryState
from audit.records import GoldenQuery

REASONS = {
    "moved_on": "Differences from the imported labels that nobody graded, left as the file has them",
    "overruled": "Edits made to the file since the import, which people's grades overrule",
    "reference_moved_on": "Corrected reference answers left out, since the file's has changed too",
    "stale": "Grades left out, since the corpus now has another text under that id",
    "other_scale": "Grades left out, since the file grades on another scale than 0, 1, 2",
    "partly": "Grades of 1, which the file cannot tell from 2",
    "irrelevant": "Grades below relevant, which the file cannot tell from unjudged",
    "groups": "Evidence groups that the file does not have as the dataset does",
    "disputed": "Disputed pairs, taken at the lower median of their grades",
    "unconfirmed": "Marks that wait for a reviewer's confirmation, left out",
    "references": "Corrected reference answers, left out because they were not asked for",
    "dropped": "Bad questions and unanswerable marks, left out because they were not asked for",
    "types": "Corrected query types, which are never patched",
    "no_field": "Corrections for which the file's bare lists have no field",
    "made_ids": "Added chunks that are known only by their text, written under an id made from it",
    "not_in_file": "Corrected queries that the file lacks",
    "not_in_dataset": "Queries that the dataset lacks, left as they are",
}


class Extras(NamedTuple):
    """What to patch beside the labels."""

    references: bool = False
    dropped: bool = False


class Audited(NamedTuple):
    golden: GoldenQuery
    state: QueryState | None  # None where nobody has judged it
    imported_status: str
    imported_reference: str | None
    outdated: Container[tuple[str | None, str | None]]  # ids and texts for which the corpus has another text


@dataclass(frozen=True)
class Correction:
    query_id: str
    query: str | None
    line: int
    what: str  # added, removed, regraded, reference_answer, or the query's new status
    chunk_id: str | None
    grade: int | None
    by: Sequence[str]
    notes: Sequence[str]


@dataclass
class Plan:
    fixture: Fixture
    extras: Extras
    min_grade: int
    change: Change = field(default_factory=Change)
    corrections: list[Correction] = field(default_factory=list)
    left: dict[str, list[str]] = field(default_factory=dict)  # by reason: a query's id, perhaps with a chunk's
    before: dict[int, dict[str, int]] = field(default_factory=dict)  # the file's grades, by query number
    after: dict[int, dict[str, int]] = field(default_factory=dict)
    aside_before: set[int] = field(default_factory=set)  # the queries that it marks unanswerable or bad, or loses
    aside_after: set[int] = field(default_factory=set)

    def leave(self, reason: str, query_id: object, chunk_id: str | None = None) -> None:
        self.left.setdefault(reason, []).append(f"{query_id} / {chunk_id}" if chunk_id else str(query_id))
