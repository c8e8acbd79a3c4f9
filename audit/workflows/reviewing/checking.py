"""Loading answers with their findings. A text check runs once for the same texts, and is then read from the store."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

from pydantic import TypeAdapter

from audit.answers.check import VERSION, check
from audit.answers.findings import Case, Findings, Passage
from audit.labels import Kind, QueryState
from audit.metrics.arrays import unpack
from audit.workflows.contexts import CONTEXT_COLUMNS, packed_context
from audit.workflows.database import Dataset, Transaction
from audit.workflows.states import CURRENT, Cut, read_queries, read_states
from db import checks, chunks, runs
from db.bulk import Row

_FINDINGS = TypeAdapter(Findings)


class ContextChunk(NamedTuple):
    chunk_no: int
    chunk_id: str
    digest: str | None  # None where it has no text


@dataclass(frozen=True)
class Answer:
    """One run's result for one query, with all that is known about the query. Chunk texts are read only when needed."""

    query: Row
    state: QueryState
    text: str | None
    context: list[ContextChunk] | None  # None: not recorded
    evaluations: dict[str, object] | None
    children: list[int]  # labelled chunks whose parent is in the context

    @cached_property
    def subject(self) -> str:
        """What a verdict is tied to: this very answer, over these editions of the chunks. It must never change."""
        return _digest(self.text, self.context and [chunk.chunk_no for chunk in self.context])

    def case(self, context: list[Passage] | None) -> Case:
        query = self.query
        reference = self.state.edited(Kind.REFERENCE_ANSWER, query.reference_answer)
        return Case(self.text or "", context, query.text, reference, query.required_facts, query.expected_elements)

    @cached_property
    def basis(self) -> str:
        """Changes with anything that the checks read, and with the checks themselves."""
        return _digest(VERSION, self.context, vars(self.case(None)))


def context_rows(tx: Transaction, answers: Iterable[Answer]) -> dict[int, Row]:
    """The chunks of these answers' contexts, whole, by number."""
    wanted = {chunk.chunk_no for answer in answers for chunk in answer.context or ()}
    return {row.chunk_no: row for row in chunks.read(tx.connection, tx.id, "chunk_no", sorted(wanted))}


def _digest(*parts: object) -> str:
    return blake2b(json.dumps(parts).encode(), digest_size=12).hexdigest()


def load(tx: Transaction, run_id: int, query_numbers: Collection[int], cut: Cut = CURRENT) -> dict[int, Answer]:
    """Those of these queries that are worth checking."""
    numbers = runs.worth_checking(tx.connection, run_id, query_numbers)
    results = runs.results(tx.connection, run_id, "answer", "evaluations", *CONTEXT_COLUMNS, numbers=numbers)
    rows = {row.query_no: row for row in read_queries(tx, numbers, cut)}
    states = read_states(tx, rows, cut)
    contexts = {r.query_no: None if (packed := packed_context(r)) is None else unpack(packed) for r in results}
    wanted = {chunk_no for context in contexts.values() for chunk_no in context or ()}
    stored = {row[0]: ContextChunk._make(row) for row in chunks.digests(tx.connection, tx.id, sorted(wanted))}
    of_parents = [result.query_no for result in results if result.context is not None]
    labelled = sorted({chunk_no for number in of_parents for chunk_no in states[number].pairs})
    parents = {row.chunk_no: row.parent_id for row in chunks.ids(tx.connection, tx.id, labelled) if row.parent_id}

    def children(number: int) -> list[int]:
        given = {stored[chunk_no].chunk_id for chunk_no in contexts[number] or ()} if parents else set()
        return [chunk_no for chunk_no in states[number].pairs if parents.get(chunk_no) in given]

    return {
        (number := result.query_no): Answer(
            rows[number],
            states[number],
            result.answer,
            None if (context := contexts[number]) is None else [stored[chunk_no] for chunk_no in context],
            result.evaluations,
            children(number),
        )
        for result in results
    }


def checked(
    dataset: Dataset, run_id: int, query_numbers: Collection[int], cut: Cut = CURRENT
) -> dict[int, tuple[Answer, Findings]]:
    with dataset.read() as tx:
        answers = load(tx, run_id, query_numbers, cut)
        stored = checks.read(tx.connection, run_id, answers)
        due = {n: answer for n, answer in answers.items() if n not in stored or stored[n].basis != answer.basis}
        rows = context_rows(tx, due.values())
    found, fresh = {}, []
    for number, answer in answers.items():
        if number not in due:
            findings = _FINDINGS.validate_json(stored[number].findings)
        else:
            passages = [Passage(chunk.chunk_id, rows[chunk.chunk_no].text) for chunk in answer.context or ()]
            findings = check(answer.case(None if answer.context is None else passages))
            # Findings on an earlier reference answer must not displace those on the current one.
            if cut == CURRENT or number not in stored:
                fresh.append(
                    {"query_no": number, "basis": answer.basis, "findings": _FINDINGS.dump_json(findings).decode()}
                )
        found[number] = answer, findings
    if fresh:
        with dataset.change() as tx:
            if run_id in runs.ids_by_name(tx.connection, tx.id, archived=None).values():  # else deleted meanwhile
                checks.put(tx.connection, run_id, fresh)
    return found
