"""Loading answers with their findings. A text check runs once for the same texts, and is then read from the store."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from hashlib import blake2b

from pydantic import TypeAdapter

from audit.answers.check import VERSION, check
from audit.answers.findings import Case, Findings, Passage
from audit.labels import Kind, QueryState
from audit.metrics.arrays import pack, unpack
from audit.workflows.database import Dataset, Transaction
from audit.workflows.states import read_states
from db import checks, chunks, queries, runs
from db.bulk import Row

_FINDINGS = TypeAdapter(Findings)
CONTEXT_COLUMNS = "ranking", "context", "context_size"


@dataclass(frozen=True)
class Answer:
    """One run's result for one query, with all that is known about the query."""

    query: Row
    state: QueryState
    text: str | None
    context: list[Row] | None  # None: not recorded
    evaluations: dict[str, object] | None

    @property
    def subject(self) -> str:
        """What a verdict is tied to: this very answer, over these very chunk texts."""
        return _digest(self.text, self.context and [(chunk.chunk_no, bool(chunk.text)) for chunk in self.context])

    @property
    def case(self) -> Case:
        return Case(
            self.text or "",
            None if self.context is None else [Passage(chunk.chunk_id, chunk.text) for chunk in self.context],
            self.query.text,
            self.state.edited(Kind.REFERENCE_ANSWER, self.query.reference_answer),
            self.query.required_facts,
            self.query.expected_elements,
        )

    @property
    def basis(self) -> str:
        """Changes with anything that the checks read, and with the checks themselves."""
        texts = self.context and [(chunk.chunk_id, chunk.digest) for chunk in self.context]
        return _digest(VERSION, texts, vars(self.case) | {"context": None})


def _digest(*parts: object) -> str:
    return blake2b(json.dumps(parts).encode(), digest_size=12).hexdigest()


def packed_context(result: Row) -> bytes | None:
    """What the generator saw."""
    if result.context is not None or result.ranking is None:
        context: bytes | None = result.context
        return context
    return result.ranking if result.context_size is None else pack(unpack(result.ranking)[: result.context_size])


def load(tx: Transaction, run_id: int, query_numbers: Collection[int], *, judged: bool = True) -> dict[int, Answer]:
    """Of these queries, those with an answer, or with facts that a context could cover."""
    results = runs.results(tx.connection, run_id, "answer", "evaluations", *CONTEXT_COLUMNS, numbers=query_numbers)
    rows = {row.query_no: row for row in queries.read(tx.connection, tx.id, [result.query_no for result in results])}
    states = read_states(tx, rows, judged=judged)
    results = [result for result in results if result.answer is not None or _has_facts(rows[result.query_no])]
    contexts = {r.query_no: None if (packed := packed_context(r)) is None else unpack(packed) for r in results}
    wanted = {chunk_no for context in contexts.values() for chunk_no in context or ()}
    stored = {row.chunk_no: row for row in chunks.read(tx.connection, tx.id, "chunk_no", sorted(wanted))}
    return {
        (number := result.query_no): Answer(
            rows[number],
            states[number],
            result.answer,
            None if (context := contexts[number]) is None else [stored[chunk_no] for chunk_no in context],
            result.evaluations,
        )
        for result in results
    }


def _has_facts(query: Row) -> bool:
    return bool(query.required_facts or query.reference_answer)


def checked(
    dataset: Dataset, run_id: int, query_numbers: Collection[int], *, judged: bool = True
) -> dict[int, tuple[Answer, Findings]]:
    with dataset.read() as tx:
        answers = load(tx, run_id, query_numbers, judged=judged)
        stored = checks.read(tx.connection, run_id, answers)
    found, fresh = {}, []
    for number, answer in answers.items():
        basis = answer.basis
        if number in stored and stored[number].basis == basis:
            findings = _FINDINGS.validate_json(stored[number].findings)
        else:
            findings = check(answer.case)
            # Under the original labels only an edited reference answer differs, and must not displace the current one.
            if judged or number not in stored:
                fresh.append({"query_no": number, "basis": basis, "findings": _FINDINGS.dump_json(findings).decode()})
        found[number] = answer, findings
    if fresh:
        with dataset.write() as tx:
            checks.put(tx.connection, run_id, fresh)
    return found
