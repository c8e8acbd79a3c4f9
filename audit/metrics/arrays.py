"""Runs and labels as flat arrays, so that one long ranking costs its own length and no more."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

_PACKED = np.dtype("<i4")
# A query and a chunk make one sortable number: the query's number above this many bits, the chunk's below.
SHIFT = 32
CHUNK_BITS = (1 << SHIFT) - 1


def pack(chunk_numbers: Sequence[int]) -> bytes:
    return np.array(chunk_numbers, _PACKED).tobytes()


def unpack(packed: bytes | None) -> list[int]:
    numbers: list[int] = np.frombuffer(packed or b"", _PACKED).tolist()
    return numbers


def find(ordered: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """The places in `wanted` of the values that `ordered` holds, and their places in `ordered`."""
    if not len(ordered):
        return ordered, ordered
    places = ordered.searchsorted(wanted)
    found = (ordered.take(places, mode="clip") == wanted).nonzero()[0]
    return found, places[found]


@dataclass(frozen=True)
class Rankings:
    """One run. Query q's ranking is `pairs[starts[q]:starts[q + 1]]`."""

    starts: Ints
    pairs: Ints
    present: Mask  # the run has the query
    unrecorded: Mask  # it has the query, but not what was retrieved

    @classmethod
    def of(cls, queries: int, packed: Mapping[int, bytes | None]) -> Self:
        numbers = sorted(packed)
        blobs = [packed[number] or b"" for number in numbers]
        lengths = np.zeros(queries, np.int64)
        lengths[numbers] = [len(blob) // _PACKED.itemsize for blob in blobs]
        pairs = np.repeat(np.arange(queries) << SHIFT, lengths)
        pairs |= np.frombuffer(b"".join(blobs), _PACKED)
        present, unrecorded = np.zeros((2, queries), bool)
        present[numbers] = True
        unrecorded[[number for number in numbers if packed[number] is None]] = True
        return cls(np.concatenate([[0], lengths.cumsum()]), pairs, present, unrecorded)

    @cached_property
    def lengths(self) -> Ints:
        return self.starts[1:] - self.starts[:-1]

    def chunks(self, query: int) -> Ints:
        return self.pairs[self.starts[query] : self.starts[query + 1]] & CHUNK_BITS

    def only(self, query: int) -> "Rankings":
        """A run of this query alone, as query 0."""
        chunks, one = self.chunks(query), slice(query, query + 1)
        return Rankings(np.array([0, len(chunks)]), chunks, self.present[one], self.unrecorded[one])


@dataclass(frozen=True)
class Labels:
    """Grades, in order of pair."""

    pairs: Ints
    grades: Ints

    @classmethod
    def of(cls, rows: Iterable[Sequence[int]]) -> Self:
        """From (query, chunk, grade) rows."""
        queries, chunks, grades = np.fromiter(chain.from_iterable(rows), np.int64).reshape(-1, 3).T
        return cls._ordered(queries << SHIFT | chunks, grades)

    @classmethod
    def _ordered(cls, pairs: Ints, grades: Ints) -> Self:
        order = pairs.argsort(kind="stable")
        return cls(pairs[order], grades[order])

    def replacing(self, by_query: Mapping[int, Mapping[int, int]]) -> "Labels":
        """These labels, with those of some queries exchanged."""
        new = Labels.of((query, *label) for query, grades in by_query.items() for label in grades.items())
        kept = ~np.isin(self.pairs >> SHIFT, list(by_query))
        return self._ordered(np.append(self.pairs[kept], new.pairs), np.append(self.grades[kept], new.grades))


def weighted_sum(values: Floats, weights: Floats | Ints | Mask) -> Floats:
    """Along the last axis. `@` would wake BLAS threads, which go on spinning and take a core from the browser."""
    sums: Floats = np.einsum("...j,j->...", values, weights.astype(float))
    return sums
