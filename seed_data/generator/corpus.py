"""All chunks, looked up by the facts that they give."""

from collections import defaultdict

from .model import Chunk, Document


class Corpus:
    def __init__(self, documents: list[Document]) -> None:
        self.chunks = [Chunk(document, n) for document in documents for n in range(len(document.passages))]
        self._sources: dict[str, list[Chunk]] = defaultdict(list)
        self._partial: dict[str, list[Chunk]] = defaultdict(list)
        for chunk in self.chunks:
            for fact in chunk.passage.states:
                self._sources[fact].append(chunk)
            for fact in chunk.passage.touches:
                self._partial[fact].append(chunk)

    def sources(self, fact: str) -> list[Chunk]:
        """The grade 2 chunks in corpus order, which puts the main source first."""
        return list(self._sources[fact])

    def partial(self, fact: str) -> list[Chunk]:
        """The grade 1 chunks."""
        return list(self._partial[fact])

    def neighbours(self, fact: str) -> list[Chunk]:
        """The grade 0 chunks beside the main source: where an off-by-one label lands."""
        main = self._sources[fact][0]
        return [
            chunk
            for chunk in self.chunks
            if chunk.document is main.document and abs(chunk.position - main.position) == 1 and chunk.grade(fact) == 0
        ]
