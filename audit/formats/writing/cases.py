"""A query as a test case: what Ragas and DeepEval evaluate."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from audit.formats.writing.losses import Tally
from audit.records import Chunk, GoldenQuery


class Response(NamedTuple):
    context: list[Chunk] | None = None
    answer: str | None = None


Cases = Iterable[tuple[GoldenQuery, Response]]


def unanswered(queries: Iterable[GoldenQuery]) -> Iterator[tuple[GoldenQuery, Response]]:
    return ((query, Response()) for query in queries)


def ids(chunks: Sequence[Chunk] | None) -> list[str | None] | None:
    return None if chunks is None else [chunk.chunk_id for chunk in chunks]


def texts(chunks: Sequence[Chunk] | None, tally: Tally) -> list[str] | None:
    """In step with `ids`, so an unknown text is an empty one. None where no text is known at all."""
    if chunks is None:
        return None
    unknown = sum(chunk.text is None for chunk in chunks)
    tally["textless"] += unknown
    return None if chunks and unknown == len(chunks) else [chunk.text or "" for chunk in chunks]
