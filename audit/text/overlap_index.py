"""The chunks of a corpus that share the rarest shingles with each of some texts, in one pass over it.

A shingle is a few bytes of folded text, so no script needs splitting into words.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

_WORD = 8  # bytes in a machine word: a shingle is two, or one for a text that is shorter than that
_STRIDE = 8  # every shingle of a chunk is looked up, so a text need not index all of its own
_COMMON = 24  # a shingle that this many chunks hold is boilerplate, and is looked for no further
_BLOCK_BYTES = 1 << 16  # stays in the processor's cache
_CANDIDATES, _BYTES_A_CANDIDATE = 8, 100
_ODD = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)

Hashes = NDArray[np.uint64]


def _shingles(data: bytes, wide: bool) -> Hashes:
    """One for each byte that a whole shingle starts at."""
    words: Hashes = np.ndarray((max(len(data) - _WORD + 1, 0),), "<u8", data, strides=(1,)) * _ODD[0]
    if not wide:
        return words
    mixed: Hashes = (words[:-_WORD] ^ words[:-_WORD] >> np.uint64(32)) * _ODD[1] + words[_WORD:]
    return mixed


def _blocks(corpus: Iterable[bytes]) -> Iterator[list[bytes]]:
    block, size = [], 0
    for chunk in corpus:
        block.append(chunk)
        size += len(chunk)
        if size >= _BLOCK_BYTES:
            yield block
            block, size = [], 0
    yield block


class _Index:
    def __init__(self, texts: dict[int, bytes], wide: bool) -> None:
        self._wide = wide
        self._own = {place: _shingles(text, wide)[::_STRIDE].copy() for place, text in texts.items()}
        self._keys = np.unique(np.concatenate(list(self._own.values())))
        bits = min(len(self._keys).bit_length() + 5, 28)
        self._shift = np.uint64(64 - bits)
        self._sieve = np.zeros(1 << bits, bool)
        self._sieve[self._keys >> self._shift] = True
        self._counts = np.zeros(len(self._keys), np.intp)
        self._holders = np.full((len(self._keys), _COMMON), -1, np.int32)

    def read(self, block: list[bytes], first: int) -> None:
        hashes = _shingles(b"\0".join(block), self._wide)
        places = np.flatnonzero(self._sieve[(hashes >> self._shift).view(np.int64)])
        places = places[np.argsort(hashes[places])]  # a search for sorted values is several times faster
        keys = np.searchsorted(self._keys, hashes[places]).clip(max=len(self._keys) - 1)
        wanted = (self._keys[keys] == hashes[places]) & (self._counts[keys] < _COMMON)
        owners = np.searchsorted(np.cumsum([len(chunk) + 1 for chunk in block]), places[wanted], "right")
        keys, owners = np.divmod(np.unique(keys[wanted] * len(block) + owners), max(len(block), 1))
        slots = self._counts[keys] + np.arange(len(keys)) - np.searchsorted(keys, keys)
        room = slots < _COMMON
        self._holders[keys[room], slots[room]] = first + owners[room]
        np.add.at(self._counts, keys, 1)

    def best(self) -> Iterator[tuple[int, list[int]]]:
        for place, own in self._own.items():
            keys = np.searchsorted(self._keys, own)
            rows, slots = np.nonzero(self._holders[keys] >= 0)
            holders, each = np.unique(self._holders[keys[rows], slots], return_inverse=True)
            votes = np.bincount(each, 1 / self._counts[keys[rows]] ** 2)
            most = _CANDIDATES + len(own) * _STRIDE // _BYTES_A_CANDIDATE
            yield place, holders[np.argsort(-votes, kind="stable")[:most]].tolist()


def candidates(texts: Sequence[bytes], corpus: Iterable[bytes]) -> dict[int, list[int]]:
    """For each text that is long enough, by its place, the places of the likeliest chunks."""
    groups: dict[bool, dict[int, bytes]] = {}
    for place, text in enumerate(texts):
        if len(text) >= _WORD:
            groups.setdefault(len(text) >= 2 * _WORD, {})[place] = text
    indexes, first = [_Index(group, wide) for wide, group in groups.items()], 0
    for block in _blocks(corpus) if indexes else ():
        for index in indexes:
            index.read(block, first)
        first += len(block)
    return dict(found for index in indexes for found in index.best())
