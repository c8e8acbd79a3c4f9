"""LlamaIndex's LabelledRagDataset, whose gold is text, and its EmbeddingQAFinetuneDataset, whose gold is ids."""

from collections.abc import Iterator

from audit.formats import cells
from audit.formats.names import Fields
from audit.formats.peers import dialect
from audit.formats.peers.dialect import Dialect, Given, Note
from audit.formats.rows import Items, Rows
from audit.formats.values import GradeMap


def fits(keys: set[str]) -> bool:
    is_labelled = {"query", "reference_contexts"} <= keys and keys & {"query_by", "reference_answer"}
    return bool(is_labelled) and not keys & {"retrieved_contexts", "reference_context_ids"}


def translate(rows: Rows, _grade_map: GradeMap, note: Note) -> Items:
    return dialect.first_of_repeats(dialect.each(rows, _record), rows, note)


def _record(given: Given) -> Fields:
    gold = cells.texts(given.take("reference_contexts"), "reference_contexts")
    return given.record(
        query=given.take("query"),
        relevant_chunk_ids=dialect.chunks(gold) or None,
        retrieved=dialect.chunks(cells.texts(given.take("contexts"), "contexts")),
        answer=given.take("response"),
    )


def is_finetune_dataset(item: Fields) -> bool:
    return all(isinstance(item.get(key), dict) for key in ("queries", "corpus", "relevant_docs"))


def finetune_queries(item: Fields) -> Iterator[Fields]:
    for key in {**item["queries"], **item["relevant_docs"]}:
        gold = item["relevant_docs"].get(key)
        labels = {"judgments" if isinstance(gold, dict) else "relevant_chunk_ids": gold}
        yield {"query_id": key, "query": item["queries"].get(key), **labels}


def finetune_corpus(item: Fields) -> Iterator[Fields]:
    for key, text in item["corpus"].items():
        yield (text if isinstance(text, dict) else {"text": text}) | {"chunk_id": key}


DIALECT = Dialect("llamaindex", fits, translate)
