"""How a new chunk's text relates to an old, labelled one."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from audit.text import overlap_words
from audit.text.terms import UNSPACED

# In UTF-8 bytes, which weighs a Chinese character as three letters.
SLIVER = 8
_PHRASE, _LONG_RUN = 16, 40
_LEAST_OVERLAP = 0.2  # of the shorter text
_LEAST_PIECE = 0.25  # of the old text, for a piece that is shorter than a phrase
_PROBES, _PROBE_BYTES, _LEAST_FOUND = 16, 10, 3

_LOWER = bytes(range(256)).lower()
_NOT_ALPHANUMERIC = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_MARKS_ABROAD = re.compile(r"[^\w\x00-\x7f]+")


class Relation(StrEnum):
    """The surest first."""

    SAME = "same"  # white space aside
    MERGED = "merged"  # the old is inside the new
    SPLIT = "split"  # the new is inside the old
    OVERLAPS = "overlaps"  # one ends as the other starts
    SIMILAR = "similar"  # most words are shared, in order


class Match(NamedTuple):
    relation: Relation
    start: float = 0.0  # of the shared part, as shares of the old text
    end: float = 1.0
    closeness: float = 1.0  # how much of that part is really shared
    slight: bool = False  # shows where the old text lies, but is too little to carry its label

    @property
    def share(self) -> float:
        return (self.end - self.start) * self.closeness

    @property
    def whole(self) -> bool:
        return self.relation in (Relation.SAME, Relation.MERGED)


def squeeze(text: str) -> bytes:
    return "".join(unicodedata.normalize("NFC", text).split()).encode()


def fold(text: str) -> bytes:
    """Letters and digits alone, in one case: what two extractions of a document agree on."""
    if "<" in text:
        text = overlap_words.TAG.sub("", text)
    if not text.isascii():
        text = _MARKS_ABROAD.sub("", unicodedata.normalize("NFKC", text).casefold())
    return text.encode().translate(_LOWER, _NOT_ALPHANUMERIC)


@dataclass(frozen=True)
class Passage:
    text: str
    source: str | None = None  # the document that it was cut from

    @cached_property
    def squeezed(self) -> bytes:
        return squeeze(self.text)

    @cached_property
    def folded(self) -> bytes:
        return fold(self.text)


def exact(old: Passage, new: Passage) -> Match | None:
    before, after = old.squeezed, new.squeezed
    if before == after:
        return Match(Relation.SAME) if before else None
    if min(len(before), len(after)) < SLIVER:
        return None
    if before in after:
        return Match(Relation.MERGED) if len(before) >= _LONG_RUN or _whole_words(old.text, new.text) else None
    if (start := before.find(after)) >= 0:
        slight = len(after) < min(_PHRASE, _LEAST_PIECE * len(before))
        return Match(Relation.SPLIT, start / len(before), (start + len(after)) / len(before), slight=slight)
    head, tail = _run_into(after, before), _run_into(before, after)
    if not (run := max(head, tail)):
        return None
    share, slight = run / len(before), run < max(_LONG_RUN, _LEAST_OVERLAP * min(len(before), len(after)))
    return Match(Relation.OVERLAPS, *((0.0, share) if head > tail else (1 - share, 1.0)), slight=slight)


def similar(old: Passage, new: Passage) -> Match | None:
    shorter, longer = sorted((old.folded, new.folded), key=len)
    if len(shorter) < SLIVER or sum(probe in longer for probe in _probes(shorter)) < _LEAST_FOUND:
        return None
    shared = overlap_words.shared_part(old.text, new.text)
    return Match(Relation.SIMILAR, *shared) if shared else None


def _probes(folded: bytes) -> Iterator[bytes]:
    """A quick test, since lining up two texts costs a thousand times more."""
    room = max(len(folded) - _PROBE_BYTES, 0)
    for start in (room * place // (_PROBES - 1) for place in range(_PROBES)):
        yield folded[start : start + _PROBE_BYTES]


def _whole_words(part: str, text: str) -> bool:
    """So that "version 1.2" is not inside "version 1.25"."""
    words = r"\s*".join(map(re.escape, unicodedata.normalize("NFC", part).split()))
    return bool(UNSPACED.search(part) or re.search(rf"(?<!\w){words}(?!\w)", unicodedata.normalize("NFC", text)))


def _run_into(first: bytes, second: bytes) -> int:
    """The length of the longest end of `first` that `second` starts with."""
    start, view = first.find(second[:SLIVER], max(len(first) - len(second), 0)), memoryview(first)
    while start >= 0 and not second.startswith(view[start:]):
        start = first.find(second[:SLIVER], start + 1)
    return len(first) - start if start >= 0 else 0
