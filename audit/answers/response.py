"""What an answer does: the statements it makes, what it says it cannot tell, and whether it is a refusal."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from audit.answers import citations, sentences
from audit.answers.findings import Citation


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


_HEDGE = re.compile(
    r"\b(?:I (?:cannot|can't|am unable)|unable to answer|(?:excerpts|passages|context) do(?:es)? not)", re.I
)


def read(answer: str, query: str | None, chunk_ids: Sequence[str]) -> Response:
    markers = citations.find(answer, chunk_ids)
    hedges, statements = [], []
    for start, end in sentences.split(answer):
        text = answer[start:end]
        if _HEDGE.search(text):
            hedges.append((start, end))
        elif not text.endswith(":"):
            cited = [citation for at, _, citation in markers if start <= at < end]
            for citation in cited:
                text = text.replace(citation.marker, "")
            statements.append(Statement(start, end, text, cited))
    return Response(
        not answer.strip() or bool(hedges and (not statements or hedges[0] < (statements[0].start, 0))),
        hedges,
        statements,
    )
