"""What the text checks are given, and what they find. Nothing here depends on a label or a person's verdict.

Offsets are code points, and a span is `text[start:end]`.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

DEFAULT_THRESHOLD = 0.5


class Verdict(StrEnum):
    SUPPORTED = "supported"
    UNSUPPORTED = "unsupported"
    CONTRADICTED = "contradicted"


class Passage(NamedTuple):
    chunk_id: str
    text: str | None


@dataclass(frozen=True)
class Case:
    answer: str
    context: list[Passage] | None  # None: not recorded
    query: str | None = None
    reference_answer: str | None = None
    required_facts: list[str] | None = None
    expected_elements: list[str] | None = None


class Evidence(NamedTuple):
    passage: int  # its place in the context
    start: int
    end: int


class Citation(NamedTuple):
    marker: str
    passage: int | None  # None where the context has no such chunk


@dataclass(frozen=True)
class Claim:
    start: int
    end: int
    doubt: float  # from 0 to 1; the claim is flagged from the threshold up
    fault: Verdict  # what it is when flagged: unsupported or contradicted
    reason: str
    evidence: Evidence | None
    supporters: list[int]  # the passages that bear it out, wholly or in a substantial part
    citations: list[Citation]
    has_figure: bool


class Item(NamedTuple):
    """A required fact or an expected element."""

    text: str
    found: bool | None  # None where there is no text to look in


@dataclass(frozen=True)
class Findings:
    refusal: bool
    hedges: list[tuple[int, int]]  # sentences that say what cannot be answered
    claims: list[Claim]  # none where `unchecked`
    unchecked: str | None  # why no claim could be checked
    conflict: str | None  # how the answer's numbers or names differ from the reference answer's
    relevancy: float | None
    facts: list[Item]  # looked for in the context
    elements: list[Item]  # looked for in the answer
