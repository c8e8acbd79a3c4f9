"""Matching the chunks that files mention to those that a dataset knows."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from audit.records import Chunk, Mention
from audit.text.identity import digest, is_start_of

MADE_ID = "text-"
_EDITIONS_COMPARED = 20  # ids that are only positions ("1", "2") have a new text for every query


@dataclass
class StoredChunk:
    chunk_no: int
    chunk_id: str
    first_no: int | None = None
    in_corpus: bool = False
    digest: str | None = None
    parent_id: str | None = None
    meta: dict[str, Any] | None = None
    text: str | None = None


def lookups(mentions: Iterable[Mention]) -> tuple[set[str], set[str]]:
    """The ids and the digests of the stored chunks that these could be."""
    ids, digests = set(), set()
    for mention in mentions:
        key = mention if isinstance(mention, str) else mention.chunk_id
        if key is not None:
            ids.add(key)
        elif isinstance(mention, Chunk):
            digests.add(digest(str(mention.text)))
    return ids, digests | {key.removeprefix(MADE_ID) for key in ids if key.startswith(MADE_ID)}


class ChunkBook:
    def __init__(self, known: Iterable[StoredChunk], plain: dict[str, int], next_no: int) -> None:
        """`plain` has the numbers of further stored chunks, which the files only rank by an id with one text."""
        self.added: list[StoredChunk] = []
        self.added_bare: dict[str, int] = {}  # a run can name a million, too many for an object each
        self.named_late = 0  # known ids that got a text which was already stored without an id
        self.has_editions = False
        self._next_no, self._plain = next_no, plain
        self._by_no: dict[int, StoredChunk] = {}
        self._before: dict[int, tuple[StoredChunk, StoredChunk]] = {}
        self._editions: dict[str, list[StoredChunk]] = {}
        self._current: dict[str, StoredChunk] = {}
        self._by_digest: dict[str, list[StoredChunk]] = {}
        self._exact: dict[tuple[str, str], StoredChunk] = {}
        for chunk in sorted(known, key=lambda chunk: chunk.chunk_no):
            self._enter(chunk)

    @property
    def changed(self) -> list[StoredChunk]:
        return [chunk for chunk, before in self._before.values() if chunk != before]

    @property
    def next_number(self) -> int:
        return self._next_no + len(self.added) + len(self.added_bare)

    def learn(self, mention: Chunk, *, corpus: bool = False) -> StoredChunk:
        """Take in a chunk's text and fields. A corpus may change known fields; other files only fill in blanks."""
        chunk = self.find(mention)
        if not (corpus or mention.parent_id or mention.metadata):
            return chunk
        self._remember(chunk)
        old, new = chunk.meta or {}, mention.metadata or {}
        chunk.meta = (old | new if corpus else old | (new | old)) or None
        if mention.parent_id and (corpus or not chunk.parent_id):
            chunk.parent_id = mention.parent_id
        if corpus and mention.text:
            displaced = self._current[chunk.chunk_id]
            self._remember(displaced)
            displaced.in_corpus, chunk.in_corpus = False, True
            self._current[chunk.chunk_id] = chunk
        return chunk

    def find(self, mention: Mention, *prefer: Iterable[int]) -> StoredChunk:
        """The chunk that is meant, new if need be. Where several fit, the first that `prefer` lists."""
        key, text = (mention, None) if isinstance(mention, str) else mention[:2]
        if key is None or (key.startswith(MADE_ID) and key not in self._current):
            made = key or MADE_ID + digest(str(text))
            if alike := {chunk.chunk_no: chunk for chunk in self._by_digest.get(made.removeprefix(MADE_ID), ())}:
                return alike[next((number for number in chain(*prefer) if number in alike), min(alike))]
            key = made
        if text is not None:
            return self._edition(key, text)
        if key not in self._current:
            return self._new(key)
        if len(self._editions[key]) > 1:
            listed = (self._by_no[number] for number in chain(*prefer) if number in self._by_no)
            return next((chunk for chunk in listed if chunk.chunk_id == key), self._current[key])
        return self._current[key]

    def numbers(self, ids: list[str], *prefer: Iterable[int]) -> list[int]:
        """As `find`, for the ids of a ranking. Everything else must have been learned or found before."""
        plain, bare, found = self._plain, self.added_bare, []
        for key in ids:
            if (number := plain.get(key)) is None:
                if key in self._current or key.startswith(MADE_ID):
                    number = self.find(key, *prefer).chunk_no
                    if len(self._editions.get(key, ())) == 1:
                        plain[key] = number
                else:
                    number = plain[key] = bare[key] = self._next_no + len(self.added) + len(bare)
            found.append(number)
        return found

    def not_outdated(self, numbers: Iterable[int]) -> list[int]:
        """Without those for whose id the corpus has another text."""
        known = [self._by_no[number] for number in numbers if number in self._by_no]
        return [chunk.chunk_no for chunk in known if chunk.in_corpus or not self._current[chunk.chunk_id].in_corpus]

    def was_textless(self, number: int) -> str | None:
        """The id of a stored chunk that these files give its first text."""
        chunk, before = self._before.get(number, (None, None))
        return chunk.chunk_id if chunk and before and chunk.text and before.text is None else None

    def _edition(self, key: str, text: str) -> StoredChunk:
        mark = digest(text)
        if same := self._exact.get((key, mark)):
            return same
        if key not in self._current and (namesake := self._current.pop(MADE_ID + mark, None)):
            for edition in self._editions.pop(namesake.chunk_id):  # it came without an id, and now gets its real one
                self._remember(edition)
                edition.chunk_id = key
                self._enter(edition)
            return namesake
        for chunk in self._editions.get(key, [])[:_EDITIONS_COMPARED]:
            if chunk.text is not None and is_start_of(text, chunk.text):
                self._index(chunk, mark)
                return chunk
            if chunk.text is None or is_start_of(chunk.text, text):
                self._remember(chunk)
                self.named_late += chunk.text is None and MADE_ID + mark in self._current
                chunk.text, chunk.digest = text, mark
                self._index(chunk, mark)
                return chunk
        return self._new(key, text, mark)

    def _new(self, key: str, text: str | None = None, mark: str | None = None) -> StoredChunk:
        chunk = StoredChunk(self.next_number, key, digest=mark, text=text)
        if editions := self._editions.get(key):
            chunk.first_no, chunk.parent_id = editions[0].chunk_no, editions[0].parent_id
        self.added.append(chunk)
        self._enter(chunk)
        return chunk

    def _enter(self, chunk: StoredChunk) -> None:
        self._editions.setdefault(chunk.chunk_id, []).append(chunk)
        self._by_no[chunk.chunk_no] = chunk
        self.has_editions |= chunk.first_no is not None
        if chunk.in_corpus or chunk.chunk_id not in self._current:  # a bare id means the corpus's text, else the first
            self._current[chunk.chunk_id] = chunk
        if chunk.digest:
            self._index(chunk, chunk.digest)

    def _index(self, chunk: StoredChunk, mark: str) -> None:
        self._exact[chunk.chunk_id, mark] = chunk
        self._by_digest.setdefault(mark, []).append(chunk)

    def _remember(self, chunk: StoredChunk) -> None:
        if chunk.chunk_no < self._next_no and chunk.chunk_no not in self._before:
            self._before[chunk.chunk_no] = chunk, replace(chunk)
