"""Which grade to suggest for a chunk, given the labelled texts that it shares words with."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from audit.records import Chunk
from audit.text.overlap import Match, Relation
from audit.text.overlap_words import holds_answer

ORPHAN = "orphan"  # the kind of a relevant label for which no chunk was found

_MOST_OF_IT = 0.5


class Basis(NamedTuple):
    """A labelled text. Its chunk's number is known where it is in the same dataset, and else its dataset's name."""

    chunk: Chunk
    grade: int
    groups: int
    chunk_no: int | None = None
    dataset: str | None = None

    def evidence(self) -> dict[str, Any]:
        where = {"chunk_id": self.chunk.chunk_id, "chunk_no": self.chunk_no, "dataset": self.dataset}
        return {**where, "text": self.chunk.text, "groups": self.groups}


class _Lead(NamedTuple):
    basis: Basis
    match: Match
    holds_answer: bool | None

    @property
    def strong(self) -> bool:
        return self.match.whole or bool(self.holds_answer)


def suggest(
    text: str, related: Sequence[tuple[Basis, Match]], question: str | None, reference_answer: str | None
) -> dict[str, Any] | None:
    """The kind, grade and evidence of a suggestion. A 0 says nothing of a chunk that has other text as well."""

    def answers(basis: Basis, match: Match) -> bool | None:
        if match.whole or not (basis.grade and reference_answer):
            return None
        return holds_answer(text, str(basis.chunk.text), question or "", reference_answer)

    usable = [(b, m) for b, m in related if b.grade] or [(b, m) for b, m in related if _within(m)]
    if not usable:
        return None
    leads = [_Lead(basis, match, answers(basis, match)) for basis, match in usable]
    best = max(leads, key=lambda lead: (lead.strong, lead.basis.grade, lead.match.share))
    groups = best.basis.groups
    for lead in leads:
        if lead.strong or (lead.holds_answer is None and lead.match.share >= _MOST_OF_IT):
            groups |= lead.basis.groups
    found = {"groups": groups, "share": round(best.match.share, 3), "holds_answer": best.holds_answer}
    return {"kind": best.match.relation.value, "grade": best.basis.grade, "evidence": best.basis.evidence() | found}


def _within(match: Match) -> bool:
    return match.relation in (Relation.SAME, Relation.SPLIT)


def orphan(basis: Basis) -> dict[str, Any]:
    return {"kind": ORPHAN, "grade": basis.grade, "evidence": basis.evidence()}


def likeliest_first(row: dict[str, Any]) -> tuple[object, ...]:
    """The order in which a query's suggestions are stored, and so shown."""
    found = row["evidence"]
    return -row["grade"], found["chunk_id"], not found.get("holds_answer"), -found.get("share", 0)
