"""Reading the texts that the queue takes as evidence."""

from collections.abc import Collection, Mapping

from audit.answers import response
from audit.metrics.arrays import unpack
from audit.queue.evidence import Texts
from audit.queue.wording import READ_CHARACTERS, Bag, bag
from audit.workflows.contexts import CONTEXT_COLUMNS, packed_context
from audit.workflows.live import Live
from db import chunks, queries, runs


def read_texts(
    now: Live, numbers: Collection[int], chunk_numbers: Collection[int], references: Mapping[int, str | None]
) -> dict[int, Texts]:
    """`references` are the reference answers that people have edited."""
    tx = now.tx
    bags = {row.chunk_no: bag(row.text) for row in chunks.read(tx.connection, tx.id, "chunk_no", chunk_numbers)}
    asked = {row.query_no: row for row in queries.read(tx.connection, tx.id, numbers)}
    answers: dict[int, list[Bag]] = {number: [] for number in asked}
    refused: dict[int, list[list[int]]] = {number: [] for number in asked}
    for run_id in now.runs.values():
        for row in runs.results(tx.connection, run_id, "answer", *CONTEXT_COLUMNS, numbers=numbers):
            if row.answer:
                read = response.read(row.answer[:READ_CHARACTERS], asked[row.query_no].text, [])
                if read.refusal:
                    refused[row.query_no].append(unpack(packed_context(row)))
                else:
                    answers[row.query_no].append(bag(" ".join(statement.text for statement in read.statements)))
    texts = {}
    for number, row in asked.items():
        expected = " ".join([references.get(number, row.reference_answer) or "", *(row.required_facts or ())])
        texts[number] = Texts(bag(row.text), bag(expected), answers[number], refused[number], bags)
    return texts
