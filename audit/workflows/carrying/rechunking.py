"""Carrying a golden set over to a corpus that was cut anew, as a new dataset."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from audit.errors import RegradeError, quoted
from audit.formats.source import Progress, silent
from audit.merging.chunks import MADE_ID
from audit.records import Chunk, Contents, GoldenQuery, Label, Record
from audit.text import overlap_search
from audit.text.identity import digest
from audit.text.overlap import Match, Relation
from audit.workflows.carrying.suggesting import ORPHAN, Basis, likeliest_first, orphan, suggest
from audit.workflows.database import Dataset, Transaction, checked_name
from audit.workflows.golden import golden_set
from audit.workflows.intake import importing
from audit.workflows.states import Which, cut_of
from db import chunks, queries, suggestions

_SOURCE = "rechunk"

Whereabouts = Mapping[tuple[str | None, str | None], overlap_search.Found]  # by an old chunk's id and text


@dataclass(frozen=True)
class Summary:
    """`kept`, `suggested_from`, `orphans` and `dropped` divide the old `labels` between them."""

    queries: int
    chunks: int
    labels: int
    kept: int
    suggested_from: int
    orphans: int
    dropped: int  # graded 0, with no chunk wholly inside
    suggestions: dict[str, int]  # by kind
    queries_waiting: int  # had a relevant chunk, and have none until a suggestion is accepted or a chunk is graded

    def counts(self) -> list[tuple[str, int]]:
        return [
            ("Labels kept, since the text is the same", self.kept),
            ("Labels that become suggestions", self.suggested_from),
            ("Orphans: relevant labels whose text was not found", self.orphans),
            ("Labels of grade 0 that fit no new chunk", self.dropped),
            ("Suggestions to decide on", sum(self.suggestions.values())),
            ("Queries left with no relevant chunk until then", self.queries_waiting),
        ]


@dataclass(frozen=True)
class Plan:
    summary: Summary
    files: list[Contents]
    settings: dict[str, Any]
    rows: list[dict[str, Any]]  # suggestions and orphans, which name queries and chunks by id


def target(dataset: Dataset, name: str) -> Dataset:
    into = Dataset(dataset.database, checked_name(name, "dataset"))
    if into.uid():
        raise _exists(into)
    return into


def _exists(into: Dataset) -> RegradeError:
    return RegradeError(f"The dataset {quoted(into.name)} exists.", "Re-chunking makes a new one: give another name.")


def plan(dataset: Dataset, files: Sequence[Contents], which: Which = "current", progress: Progress = silent) -> Plan:
    corpus = _corpus(files)
    with dataset.read() as tx:
        golden = list(golden_set(tx, cut_of(tx, which)))
        settings = tx.settings.model_dump(mode="json", exclude={"before"}, exclude_defaults=True)
    labelled = {label.chunk[:2]: label.chunk for query in golden for label in query.labels if label.chunk.text}
    if not labelled:
        raise RegradeError(
            f"No labelled chunk of the dataset {quoted(dataset.name)} has a text to look for.",
            "Import the golden set and the old corpus into it first.",
        )
    found = overlap_search.in_corpus(
        list(labelled.values()), corpus, lambda share: progress("Looking for the labelled texts", share)
    )
    whereabouts = dict(zip(labelled, found, strict=True))
    records, rows, tally = [], [], Counter[str]()
    for query in golden:
        record, more = _carry(query, dataset.name, whereabouts, corpus, tally)
        records.append(record)
        rows += [{"query_id": record.query_id, **row} for row in sorted(more, key=likeliest_first)]
    progress("Done", 1)

    kinds = Counter(row["kind"] for row in rows)
    labels, by_kind = sum(len(query.labels) for query in golden), {kind.value: kinds[kind] for kind in Relation}
    fates = tally["kept"], tally["suggested"], kinds[ORPHAN], tally["dropped"]
    summary = Summary(len(golden), len(corpus), labels, *fates, by_kind, tally["waiting"])
    return Plan(summary, [*files, Contents(f"labels of {dataset.name}", "re-chunked", records)], settings, rows)


def _corpus(files: Sequence[Contents]) -> list[Chunk]:
    """The chunks that have text, under the ids that an import gives them."""
    named: dict[str, Chunk] = {}
    for file in files:
        if file.records or not any(chunk.text for chunk in file.corpus):
            cure = "Give files of chunk_id and text. Runs go into the new dataset afterwards."
            raise RegradeError("This is not a corpus with text.", cure, file.name)
        for chunk in file.corpus:
            first = named.setdefault(chunk.chunk_id, chunk) if chunk.chunk_id and chunk.text else chunk
            if first is not chunk and digest(str(first.text)) != digest(str(chunk.text)):
                cause = f"The chunk {quoted(chunk.chunk_id)} comes with two texts."
                raise RegradeError(cause, "Give each chunk an id of its own.", file.name)
    if bare := [chunk for file in files for chunk in file.corpus if not chunk.chunk_id and chunk.text]:
        known = {digest(str(chunk.text)) for chunk in named.values()}
        for chunk in bare:
            if (mark := digest(str(chunk.text))) not in known:
                named.setdefault(MADE_ID + mark, chunk._replace(chunk_id=MADE_ID + mark))
    return list(named.values())


def _carry(
    query: GoldenQuery, dataset: str, whereabouts: Whereabouts, corpus: Sequence[Chunk], tally: Counter[str]
) -> tuple[Record, list[dict[str, Any]]]:
    """The query with the labels that it keeps, and its suggestions and orphans."""
    kept: dict[int, Label] = {}
    related: dict[int, list[tuple[Basis, Match]]] = {}
    orphans, zeros = [], []
    for label in sorted(query.labels, key=lambda label: -label.grade):
        basis = Basis(label.chunk, label.grade, label.groups, dataset=dataset)
        found = whereabouts.get(label.chunk[:2], {})
        if _is_sure(found, corpus):
            tally["kept"] += 1
            extra = (label.extra or {}) | {"carried_from": {"dataset": dataset, "chunk_id": label.chunk.chunk_id}}
            for place in found:
                new = kept.get(place) or Label(
                    str(corpus[place].chunk_id), label.grade, query.record.place, False, extra
                )
                kept[place] = new._replace(groups=(new.groups or 0) | label.groups)
            continue
        for place, match in found.items():
            related.setdefault(place, []).append((basis, match))
        if not label.grade:
            zeros.append(label.chunk.chunk_id)
        elif found:
            tally["suggested"] += 1
        else:
            orphans.append({"chunk_id": None, **orphan(basis)})
    rows = list(_suggestions(query.record, {p: each for p, each in related.items() if p not in kept}, corpus))
    used = len({row["evidence"]["chunk_id"] for row in rows}.intersection(zeros))
    tally.update({"suggested": used, "dropped": len(zeros) - used})
    tally["waiting"] += any(label.grade for label in query.labels) and not any(each.grade for each in kept.values())
    return replace(query.record, labels=list(kept.values()) or None), rows + orphans


def _is_sure(found: overlap_search.Found, corpus: Sequence[Chunk]) -> bool:
    """The same words in several documents may be about several years or products, so a person has to choose."""
    same = all(match.relation == Relation.SAME for match in found.values())
    return same and len({overlap_search.passage(corpus[place]).source for place in found}) == 1


def _suggestions(
    query: Record, related: Mapping[int, list[tuple[Basis, Match]]], corpus: Sequence[Chunk]
) -> Iterator[dict[str, Any]]:
    for place, bases in sorted(related.items()):
        if row := suggest(str(corpus[place].text), bases, query.text, query.reference_answer):
            yield {"chunk_id": corpus[place].chunk_id, **row}


def carry_out(planned: Plan, into: Dataset, progress: Progress = silent) -> None:
    """All or nothing."""

    def store(tx: Transaction) -> None:
        if tx.generation or tx.revision:  # somebody made it meanwhile
            raise _exists(into)
        query_nos = dict(map(tuple, queries.columns(tx.connection, tx.id, "query_id", "query_no")))
        named = chunks.read(tx.connection, tx.id, "chunk_id", {row["chunk_id"] for row in planned.rows} - {None})
        chunk_nos = {None: None} | {chunk.chunk_id: chunk.chunk_no for chunk in named}
        rows = (
            {"query_no": query_nos[row["query_id"]], "chunk_no": chunk_nos[row["chunk_id"]]}
            | {name: row[name] for name in ("kind", "grade", "evidence")}
            for row in planned.rows
        )
        suggestions.add(tx.connection, tx.id, _SOURCE, rows)

    if into.uid():
        raise _exists(into)
    importing.import_files(into, planned.files, importing.Options(), progress, planned.settings, store)
