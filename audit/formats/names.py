"""What the fields of a JSON object, or the columns of a table, mean."""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache
from pathlib import PurePath
from typing import Any, NamedTuple

from audit.errors import quoted
from audit.formats.refusals import LayoutError

Fields = dict[str, Any]
Names = Mapping[str, tuple[str, ...]]  # each field, with the other names that it goes by


def _names(*plain: str, **aliased: tuple[str, ...]) -> Names:
    return {**dict.fromkeys(plain, ()), **aliased}


_IDS = ("id", "_id")
_CHUNK_IDS = ("chunkid", "doc_id", "docid", "docno", "document_id", "corpus_id", "passage_id", "pid")
_GRADES = ("relevance", "rel", "judgment", "judgement", "rating", "label")
_TEXTS = ("chunk_text", "content", "contents", "page_content")
_NOTES = ("notes", "comment", "comments")

QUERY = _names(
    *("query_type", "reference_answer", "required_facts", "expected_elements", "metadata"),
    *("unanswerable", "bad_question", "relevant_chunk_ids", "evidence_groups"),
    *("retrieved", "context", "context_size", "answer", "scores", "passed"),
    query_id=("qid", "queryid", "question_id", "topic_id"),
    query=("question", "query_text"),
    judgments=("judgements",),
)
CHUNK = _names("parent_id", "metadata", chunk_id=(*_CHUNK_IDS, *_IDS), text=_TEXTS)
RETRIEVED = {**CHUNK, **_names("score", "rank")}
_MS_MARCO = {**CHUNK, **_names(text=("segment", "body"))}
JUDGMENT = {**CHUNK, **_names(grade=_GRADES)}
PAIR = _names("parent_id", "rank", "score", chunk_id=_CHUNK_IDS, text=_TEXTS, grade=_GRADES, note=_NOTES)

_LABELS = {"relevant_chunk_ids", "judgments"}
_CHUNKS = "(chunk|doc|document|passage|context|source)"
_LIKE_LABELS = re.compile(
    rf"(relevant|gold|golden|expected|positive|reference|ground_truth)_({_CHUNKS}s|({_CHUNKS}_)?ids?)"
    r"|relevant|qrels|grades|chunk_ids|relevance_judge?ments"
)
_LIKE_RETRIEVED = re.compile(rf"retriev(ed|al)_({_CHUNKS}s?|({_CHUNKS}_)?ids)|contexts|chunks|ranking")
_HOLDS = {"queries": "quer(y|ies)|topics|questions", "chunks": "corpus|collection|chunks|passages|documents|docs"}


class Layout(NamedTuple):
    """For each field that is known, the name that the file gives it."""

    query: dict[str, str]  # empty for a chunk of a corpus
    pair: dict[str, str]  # only where there is a row for each query and chunk
    suspects: dict[str, str]  # fields that are missing, each with an unknown name that may be meant for it
    chunk: Names = CHUNK  # for a chunk of a corpus


@lru_cache(maxsize=4096)
def field_name(name: str) -> str:
    """`Query ID`, `query-id` and `queryId` are all query_id."""
    return re.sub(r"[\s_-]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name.strip())).lower()


def find(keys: Iterable[str], names: Names) -> dict[str, str]:
    """The key that stands for each known field. A field's own name comes before its other names."""
    spelled: dict[str, str] = {}
    for key in keys:
        if key in names or field_name(key) not in spelled:
            spelled[field_name(key)] = key
    found = {
        name: next((spelled[each] for each in (name, *others) if each in spelled), "") for name, others in names.items()
    }
    return {name: key for name, key in found.items() if key}


def split(given: Fields, names: Names) -> tuple[Fields, Fields]:
    """The known fields under their own names, and the rest as they came."""
    if given.keys() <= names.keys():
        return given, {}
    keys = find(given, names)
    return {name: given[key] for name, key in keys.items()}, {k: v for k, v in given.items() if k not in keys.values()}


def file_holds(file_name: str, folder: str | None = None) -> str | None:
    """An id and a text can be a query or a chunk; only the file's name tells, or else its folder's."""
    name = PurePath(file_name).name.lower()
    by_name = (kind for kind, words in _HOLDS.items() if re.search(words, name))
    by_folder = (kind for kind, words in _HOLDS.items() if re.fullmatch(words, (folder or "").lower()))
    return next(by_name, None) or next(by_folder, None)


@lru_cache(maxsize=256)
def layout(keys: tuple[str, ...], holds: str | None) -> Layout:
    """Unknown fields are kept, so this refuses those whose keeping would lose labels without a word."""
    query = find(keys, QUERY)
    rest = [key for key in keys if key not in query.values()]
    pair = find(rest, PAIR)
    own_id = next((key for key in rest if field_name(key) in _IDS), None)
    if set(keys) in ({"id", "title"}, {"id", "narrative"}) and holds != "chunks":  # the topics of TREC RAG
        return Layout({"query_id": "id", "query": next(key for key in keys if key != "id")}, {}, {})
    if not query and pair == {"chunk_id": "docid"} and "text" in find(keys, _MS_MARCO):
        return Layout({}, {}, {}, _MS_MARCO)
    if not (query.keys() & {"query_id", "query"} or (own_id and holds == "queries" and "chunk_id" not in pair)):
        _check_chunk(keys, query, pair)
        return Layout({}, {}, {})

    has_lists = bool(query.keys() & {*_LABELS, "retrieved"})
    if not has_lists and "chunk_id" in pair and "score" in pair and not pair.keys() & {"grade", "rank"}:
        pair["grade"] = pair.pop("score")  # as BEIR names it
    if not has_lists and "grade" in pair and pair.keys() & {"chunk_id", "text"}:
        return Layout(query, pair, {})
    if {"chunk_id", "grade"} <= set(map(field_name, rest)) or (not has_lists and pair.keys() >= {"chunk_id", "rank"}):
        return Layout(query, pair, {})
    if not has_lists:
        _check_half_pair(keys, pair)
    if "query_id" not in query and own_id:
        query["query_id"] = own_id
    if "query" not in query and "text" in pair:
        query["query"] = pair["text"]
    return Layout(query, {}, suspects(keys))


def _check_chunk(keys: tuple[str, ...], query: Mapping[str, str], pair: Mapping[str, str]) -> None:
    spelled = set(map(field_name, keys))
    if query.keys() & {*_LABELS, "retrieved"} or spelled & {"grade", "relevance"}:
        raise LayoutError(
            f"There is no query_id or query among {quoted(', '.join(keys))}.",
            "Rename the field that names the query. In a corpus, move these fields under metadata.",
        )
    if "text" not in pair and "chunk_id" not in spelled:
        raise LayoutError(
            f"The object has no query_id, query or chunk_id, only {quoted(', '.join(keys))}.",
            "Give a query a query_id or a query, and a corpus chunk a chunk_id and a text.",
        )


def _check_half_pair(keys: tuple[str, ...], pair: Mapping[str, str]) -> None:
    if "chunk_id" in pair:
        raise LayoutError(
            f"A chunk is named, but none of {quoted(', '.join(keys))} is a grade.",
            "Name the grades `grade`, the ranks of a run `rank`, or the relevant chunks `relevant_chunk_ids`.",
        )
    # A query can have a label or a rating of its own.
    of_query = field_name(pair.get("grade", "")) in ("label", "rating")
    if "grade" in pair and (not of_query or any(re.match(_CHUNKS, field_name(key)) for key in keys)):
        raise LayoutError(
            f"{quoted(pair['grade'])} is a grade, but none of {quoted(', '.join(keys))} is a chunk's id or text.",
            "Name the chunk's id `chunk_id`. If this is no grade of a chunk, give it another name.",
        )


def suspects(keys: Sequence[str]) -> dict[str, str]:
    """The missing fields of labels and rankings that an unknown name comes close to."""
    query = find(keys, QUERY)
    if query.keys() >= _LABELS and "answer" not in query:  # an export keeps unknown fields, but not the run
        return {}
    found = {}
    for key in keys:
        name = field_name(key)[:60]
        meant = get_close_matches(name, [*_LABELS, "retrieved"], n=1, cutoff=0.8)
        if _LIKE_RETRIEVED.fullmatch(name):
            meant = ["retrieved"]
        elif _LIKE_LABELS.fullmatch(name) and not query.keys() & _LABELS:
            meant = ["relevant_chunk_ids"]
        if meant and meant[0] not in query:
            found[meant[0]] = key
    return found


def check_spelling(given: Fields, suspected: Mapping[str, str]) -> None:
    for meant, key in suspected.items():
        value = given[key]
        # `retriever` and `judgment_id` are fields in their own right. Only a relevant chunk can stand alone.
        is_list = isinstance(value, list | dict) or (isinstance(value, str) and value.startswith(("[", "{")))
        if value and (is_list or (meant == "relevant_chunk_ids" and value is not True)):
            may_grade = not is_list and field_name(key) in ("relevant", "grades")
            to_grade = "to grade if it grades the row's chunk, " if may_grade else ""
            raise LayoutError(
                f"The field {quoted(key)} is unknown, and there is no {meant}.",
                f"Rename it {to_grade}to {meant} if that is what it holds, or else move it under metadata.",
            )
