"""The files of one command, merged and matched to a dataset's queries and chunks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple, TypeGuard

from audit.errors import RegradeError, quoted
from audit.merging.chunks import ChunkBook, StoredChunk
from audit.merging.queries import QueryBook, StoredQuery
from audit.records import Chunk, Contents, Label, Mention, Record


class Matched(NamedTuple):
    file: Contents
    record: Record
    query: StoredQuery


def is_bare(mentions: list[Mention]) -> TypeGuard[list[str]]:
    return Chunk not in set(map(type, mentions))


def _lists(record: Record) -> list[list[Mention]]:
    return [each for each in (record.result.ranking, record.result.context) if each] if record.result else []


def mentions_of(record: Record) -> Iterator[Mention]:
    """But for the ids of a ranking or context that has nothing else."""
    yield from (label.chunk for label in record.labels or ())
    for mentions in _lists(record):
        yield from () if is_bare(mentions) else mentions


def all_mentions(files: Sequence[Contents]) -> Iterator[Mention]:
    for file in files:
        yield from file.corpus
        for record in file.records:
            yield from mentions_of(record)


def bare_ids(files: Sequence[Contents]) -> set[str]:
    """What `all_mentions` leaves out."""
    lists = (mentions for file in files for record in file.records for mentions in _lists(record))
    return set(chain.from_iterable(mentions for mentions in lists if is_bare(mentions)))


class Batch:
    def __init__(self, files: Sequence[Contents], queries: QueryBook, chunks: ChunkBook, *, learn: bool = True) -> None:
        self.files, self.queries, self.chunks = files, queries, chunks
        listed = [(file, record) for file in files for record in file.records]
        found = queries.match([record for _, record in listed], learn=learn)
        self.records = [Matched(file, record, query) for (file, record), query in zip(listed, found, strict=True)]

        # Texts with ids go first, so that bare ids and bare texts can join them whatever the order of the files.
        self._learned: dict[int, StoredChunk] = {}
        corpus = [chunk for file in files for chunk in file.corpus]
        given = {id(each): each for _, record in listed for each in mentions_of(record) if isinstance(each, Chunk)}
        for chunk in corpus:
            if chunk.chunk_id and chunk.text:
                chunks.learn(chunk, corpus=True)
        for key, chunk in given.items():
            if chunk.chunk_id and chunk.text:
                self._learned[key] = chunks.learn(chunk)
        for group, is_corpus in ((corpus, True), (given.values(), False)):
            for chunk in group:
                if not (chunk.chunk_id and chunk.text):
                    chunks.learn(chunk, corpus=is_corpus)

        # Only needed to choose between the texts of an id. The workflow adds what stored runs retrieved.
        self.retrieved: dict[int, set[int]] = {}
        for _, record, query in self.records if chunks.has_editions else ():
            if record.result:
                self.retrieved.setdefault(query.query_no, set()).update(self.texts_given(record))

    def texts_given(self, record: Record) -> list[int]:
        """The chunks whose id and text a record gives. Its bare ids mean those texts."""
        return [self._learned[id(each)].chunk_no for each in mentions_of(record) if id(each) in self._learned]

    def chunk(self, mention: Mention, *prefer: Iterable[int]) -> StoredChunk:
        return self._learned.get(id(mention)) or self.chunks.find(mention, *prefer)

    def numbers(self, mentions: list[Mention], *prefer: Iterable[int]) -> list[int]:
        if is_bare(mentions):
            return self.chunks.numbers(mentions, *prefer)
        return [
            self.chunks.numbers([m], *prefer)[0] if isinstance(m, str) else self.chunk(m, *prefer).chunk_no
            for m in mentions
        ]

    def labels(self, in_force: Mapping[int, Mapping[int, int]], *, newest: bool = False) -> dict[int, dict[int, Label]]:
        """For each query that the files label, its labels by chunk number. `in_force` holds the grades so far.

        A bare id with several texts means the one in the same record; else the one that already has this grade; else
        one retrieved for this query, the earliest unless `newest`.
        """
        merged: dict[int, dict[int, Label]] = {}
        for _, record, query in self.records:
            if record.labels is None:
                continue
            labels, old = merged.setdefault(query.query_no, {}), in_force.get(query.query_no, {})
            given = self.texts_given(record) if self._learned else []
            retrieved = sorted(self.retrieved.get(query.query_no, ()), reverse=newest)
            current = self.chunks.not_outdated(retrieved)
            for label in record.labels:
                unchanged = (number for number, grade in old.items() if grade == label.grade)
                chunk = self.chunk(label.chunk, given, unchanged, current, retrieved)
                earlier = labels.get(chunk.chunk_no)
                if earlier is None:
                    labels[chunk.chunk_no] = label
                    continue
                kept = label if earlier.implied and not label.implied and earlier.place is label.place else earlier
                if earlier.groups is not None or label.groups is not None:
                    kept = kept._replace(groups=(earlier.groups or 0) | (label.groups or 0))
                labels[chunk.chunk_no] = kept
                if kept.grade != label.grade:
                    raise RegradeError(
                        f"The chunk {quoted(chunk.chunk_id)} has grade {label.grade} for the query "
                        f"{quoted(query.query_id)} here, and grade {earlier.grade} in {earlier.place}.",
                        "Keep one of the two.",
                        label.place,
                    )
        return merged
