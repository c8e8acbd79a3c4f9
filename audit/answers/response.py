"""What an answer does: the statements it makes, what it says it cannot tell, and whether it is a refusal."""

from collections.abc import Sequence
from dataclasses import dataclass

from audit.answers import clauses, refusals
from audit.answers.findings import Citation
from audit.answers.roles import HEDGES, Role


@dataclass(frozen=True)
class Statement:
    start: int
    end: int
    text: str  # the span without citation markers, emphasis and lead-ins
    citations: list[Citation]


@dataclass(frozen=True)
class Response:
    refusal: bool
    hedges: list[tuple[int, int]]
    statements: list[Statement]


def read(answer: str, query: str | None, chunk_ids: Sequence[str]) -> Response:
    found = clauses.cut(answer, chunk_ids)
    refusal = refusals.is_refusal(answer, found, query)
    return Response(
        refusal=refusal,
        hedges=[(clause.start, clause.end) for clause in found if clause.role in HEDGES],
        statements=[
            Statement(clause.start, clause.end, clause.text, clause.citations)
            for clause in found
            if clause.role is Role.CLAIM and not (refusal and refusals.is_padding(clause))
        ],
    )
