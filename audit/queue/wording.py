"""What the words of one query's chunks have in common with each other and with other texts."""

import re
from collections.abc import Sequence

import numpy as np

from audit.answers.support.words import stems
from audit.metrics.arrays import Floats, Mask

Bag = frozenset[str]

READ_CHARACTERS = 4000
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_FIGURE_WEIGHT = 3  # an answer can be reworded, but its figures cannot
_NEAR_DUPLICATE = 0.85  # of the words in either, the share in both


def bag(text: str | None) -> Bag:
    start = (text or "")[:READ_CHARACTERS]
    return frozenset(stems(start) + [figure.replace(",", "") for figure in _FIGURE.findall(start)])


class Wording:
    """A word weighs by how few of these chunks have it: what they all share cannot tell them apart."""

    def __init__(self, query: Bag, chunks: Sequence[Bag]) -> None:
        self.query, self._bags = query, chunks
        self._columns = {word: column for column, word in enumerate(sorted(query.union(*chunks)))}
        self._has = np.zeros((len(chunks), len(self._columns) + 1), np.float32)  # the last: a word that none has
        for row, words in enumerate(chunks):
            self._has[row, [self._columns[word] for word in words]] = 1
        self._weights = np.log1p(len(chunks) / np.maximum(self._has.sum(axis=0), 1))

    def coverage(self, words: Bag) -> Floats:
        """For each chunk, the share of these words that it holds."""
        columns, weights = self._weighed(words)
        shares: Floats = (self._has[:, columns] * weights).sum(axis=1) / max(weights.sum(), 1e-9)
        return shares

    def agreement(self, one: Bag, other: Bag) -> float:
        """The share of the shorter text's words that the other has too."""
        both, *each = (float(self._weighed(words)[1].sum()) for words in (one & other, one, other))
        return both / min(each)

    def _weighed(self, words: Bag) -> tuple[list[int], Floats]:
        ordered = sorted(words)
        columns = [self._columns.get(word, -1) for word in ordered]
        return columns, self._weights[columns] * [_FIGURE_WEIGHT if word[0].isdigit() else 1 for word in ordered]

    def likeness(self) -> Floats:
        """The cosine of every two chunks, the query's words aside."""
        vectors = self._has.copy()
        vectors[:, [self._columns[word] for word in self.query]] = 0
        lengths = np.sqrt(np.maximum(vectors.sum(axis=1), 1))
        shared = vectors[:, vectors.sum(axis=0) > 1]
        cosines: Floats = np.einsum("iw,jw->ij", shared, shared) / np.outer(lengths, lengths).astype(float)
        np.fill_diagonal(cosines, 0)
        return cosines

    def near_duplicates(self, row: int, others: Mask) -> list[int]:
        """Last year's table is no duplicate of this year's: the figures and the query's words must be the same."""
        own = self._bags[row]
        return [
            other
            for other in others.nonzero()[0].tolist()
            if len(own & self._bags[other]) > _NEAR_DUPLICATE * len(own | self._bags[other])
            and not any(word[0].isdigit() or word in self.query for word in own ^ self._bags[other])
        ]
