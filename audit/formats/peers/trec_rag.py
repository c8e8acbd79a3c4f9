"""The TREC RAG track's answers, as sentences with citations, and the candidate lists that they are made from."""

from typing import Any

from audit.errors import RegradeError, quoted
from audit.formats import cells, values
from audit.formats.names import Fields
from audit.formats.peers import dialect
from audit.formats.peers.dialect import RUN, Dialect, Given, Note
from audit.formats.rows import Items, Rows
from audit.formats.values import GradeMap

_IDS, _TEXTS = ("topic_id", "narrative_id"), ("topic", "narrative")


def fits(keys: set[str]) -> bool:
    if keys & {"answer", "responses"} and keys & {*_IDS, "metadata"} and not keys & {"question", "user_input", "query"}:
        return bool(keys & {"references", "responses"}) or keys <= {*_IDS, *_TEXTS, "metadata", "answer", "run_id"}
    return {"query", "candidates"} <= keys


def translate(rows: Rows, _grade_map: GradeMap, _note: Note) -> Items:
    return dialect.each(rows, lambda given: _answer(given) if given.peek("candidates") is None else _request(given))


def _answer(given: Given) -> Fields:
    about = Given(cells.parsed(given.take("metadata"), "metadata") or {})
    references = [
        values.identifier(each, "A reference") for each in cells.ids(given.take("references"), "references") or ()
    ]
    sentences = cells.texts(given.take("answer", "responses"), "answer") or []
    answer = " ".join(_sentence(each, references) for each in sentences)
    given.drop("response_length")
    query_id, run = given.take(*_IDS), given.take("run_id") or about.take("run_id")
    return {RUN: run} | given.record(
        query_id=about.take(*_IDS) if query_id is None else query_id,
        query=given.take(*_TEXTS) or about.take(*_TEXTS),
        retrieved=[{"chunk_id": each} for each in references],
        answer=answer,
    )


def _sentence(given: Any, references: list[str | None]) -> str:
    if not isinstance(given, dict):
        return values.text(given, "A sentence") or ""
    text, cited = (values.text(given.get("text"), "A sentence") or "").strip(), given.get("citations") or []
    if not isinstance(cited, list | dict):
        raise RegradeError(f"citations is {quoted(cited)}.", "It must be a list.")
    markers = "".join(f"[{_place(each, references)}]" for each in cited)
    body = text.rstrip(".!?")
    return f"{body} {markers}{text[len(body) :]}" if markers else text


def _place(citation: Any, references: list[str | None]) -> int:
    """A citation is an index from 0, or a segment's id, which joins the references if they lack it."""
    if type(citation) is int:
        return citation + 1
    if (key := values.identifier(citation, "A citation")) not in references:
        references.append(key)
    return references.index(key) + 1


def _request(given: Given) -> Fields:
    query = given.take("query")
    asked = Given(query if isinstance(query, dict) else {"text": query})
    candidates = cells.texts(given.take("candidates"), "candidates") or []
    given.drop("ranking_exec_summary", "invocations_history")
    return given.record(
        query_id=asked.take("qid", "id"), query=asked.take("text"), retrieved=[*map(_candidate, candidates)]
    )


def _candidate(item: Any) -> Fields:
    given = Given(item)
    document = given.take("doc")
    fields = Given(document if isinstance(document, dict) else {"text": document})
    text = fields.take("segment", "contents", "text", "passage", "body")
    return {"chunk_id": given.take("docid"), "score": given.take("score"), "text": text, "metadata": fields.rest()}


DIALECT = Dialect("trec-rag", fits, translate)
