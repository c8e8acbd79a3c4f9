"""What a file can say, in one shape for all formats."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from audit import evidence
from audit.errors import Place

GRADES = {0: "Not relevant", 1: "Partly relevant", 2: "Highly relevant"}
UNJUDGED = -1
QUERY_TYPES = ("FACTUAL", "CONCEPTUAL", "CODE_LOOKUP", "TROUBLESHOOTING")


class Status(StrEnum):
    OK = "ok"
    UNANSWERABLE = "unanswerable"
    BAD = "bad_question"


class Chunk(NamedTuple):
    chunk_id: str | None
    text: str | None = None
    parent_id: str | None = None
    metadata: dict[str, Any] | None = None


Mention = str | Chunk  # a bare id costs less, and a run can hold millions


class Label(NamedTuple):
    chunk: Mention
    grade: int  # UNJUDGED where the file has a negative one
    place: Place
    implied: bool = False  # by `relevant_chunk_ids`, so the same record's `judgments` override it
    extra: dict[str, Any] | None = None
    groups: int | None = None  # a bit for each evidence group that it is in; None where the file does not say


@dataclass(slots=True)
class Result:
    """A run's part of a record."""

    ranking: list[Mention] | None = None
    scores: list[float] | None = None  # beside the ranking; NaN where a chunk has none
    context: list[Mention] | None = None
    context_size: int | None = None
    answer: str | None = None
    evaluations: dict[str, Any] | None = None
    passed: bool | None = None


@dataclass(slots=True)
class Record:
    """One query. None always means that the file does not say."""

    place: Place
    query_id: str | None
    text: str | None = None
    query_type: str | None = None
    reference_answer: str | None = None
    required_facts: list[str] | None = None
    expected_elements: list[str] | None = None
    status: Status | None = None
    meta: dict[str, Any] | None = None
    extra: dict[str, Any] | None = None
    labels: list[Label] | None = None
    result: Result | None = None


@dataclass
class Contents:
    """One file."""

    name: str
    format: str = ""
    records: list[Record] = field(default_factory=list)
    corpus: list[Chunk] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)


class GoldenLabel(NamedTuple):
    chunk: Chunk
    grade: int
    extra: dict[str, Any] | None = None
    original_grade: int | None = None
    graded_by: Sequence[str] = ()
    disputed: bool = False
    notes: Sequence[str] = ()
    groups: int = 0


@dataclass(slots=True)
class GoldenQuery:
    record: Record
    labels: list[GoldenLabel]

    @property
    def evidence_groups(self) -> list[list[str]]:
        """Chunk ids. Empty where any one relevant chunk is enough."""
        return evidence.members({str(label.chunk.chunk_id): label.groups for label in self.labels if label.groups})


def query_type(text: str | None) -> str | None:
    """The one spelling of a type: `Code lookup` is CODE_LOOKUP."""
    spelled = " ".join(unicodedata.normalize("NFC", text or "").upper().split())
    offered = spelled.replace(" ", "_").replace("-", "_")
    return offered if offered in QUERY_TYPES else spelled or None
