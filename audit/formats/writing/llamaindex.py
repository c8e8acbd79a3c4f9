"""LlamaIndex: `EmbeddingQAFinetuneDataset` for retrievers, and `LabelledRagDataset` for whole pipelines."""

from collections.abc import Iterable, Iterator
from typing import Any

from audit.formats.writing import json_text
from audit.formats.writing.losses import Golden, Tally, nothing_left
from audit.records import Chunk, GoldenQuery

_LOSES = "not relevant", "partly relevant", "groups", "details"


def retrieval(golden: Golden, corpus: Iterable[Chunk]) -> Iterator[str]:
    """Its evaluator stops at a query with no relevant chunk."""
    usable = golden.unmarked().worded().without("nothing relevant", lambda query: not golden.relevant(query))
    asked, relevant = {}, {}
    for query in usable.losing(*_LOSES, "reference"):
        asked[query.record.query_id] = query.record.text
        relevant[query.record.query_id] = [label.chunk.chunk_id for label in golden.relevant(query)]
    if not asked:
        raise nothing_left("LlamaIndex", golden.tally)
    yield '{\n"queries": '
    yield from json_text.mapping(asked.items())
    yield ',\n"relevant_docs": '
    yield from json_text.mapping(relevant.items())
    yield ',\n"corpus": '
    yield from json_text.mapping(_entry(chunk, golden.tally) for chunk in corpus)
    yield ',\n"mode": "text"\n}\n'


def _entry(chunk: Chunk, tally: Tally) -> tuple[str | None, str]:
    tally["textless"] += chunk.text is None
    tally["chunk details"] += bool(chunk.parent_id or chunk.metadata)
    return chunk.chunk_id, chunk.text or ""


def rag(golden: Golden) -> Iterator[str]:
    examples = (_example(golden, query) for query in golden.unmarked().worded().losing(*_LOSES, "query ids"))
    yield '{"examples": '
    yield from json_text.array(examples, lambda: nothing_left("LlamaIndex", golden.tally))
    yield "}\n"


def _example(golden: Golden, query: GoldenQuery) -> dict[str, Any]:
    texts = [label.chunk.text for label in golden.relevant(query)]
    golden.tally["textless left out"] += texts.count(None)
    return {
        "query": query.record.text,
        "query_by": None,
        "reference_contexts": list(filter(None, texts)) if query.labels else None,
        "reference_answer": query.record.reference_answer or "",
        "reference_answer_by": None,
    }
