"""Quepid's books, with a column for each rater, and its snapshots. One `rating` column is an ordinary table."""

import re
from collections.abc import Iterator
from statistics import median_low
from typing import Any

from audit.errors import Place, quoted
from audit.formats import names, table_records, values
from audit.formats.names import Fields, field_name
from audit.formats.peers.dialect import Dialect, Given, Note, at
from audit.formats.refusals import LayoutError
from audit.formats.rows import Items, Rows
from audit.formats.values import GradeMap
from audit.records import UNJUDGED

_QUERIES, _DOCUMENTS, _POSITIONS = ("query", "query_text"), ("docid", "doc_id"), ("doc_position", "position")
_RATING = re.compile("rating|grade|judge?ment")
_RATER = re.compile("rater|judge|annotator|assessor|reviewer|relevant")
_NO_RATER = re.compile(
    r"(.*_)?(id|position|rank|score|count|page|price|text|note|title|name|information_need|index|idx|number|num|no"
    r"|difficulty|hop|level|year|month|day|version|section|chapter|part|chunk|type|category|size|length|turn|step"
    r"|fold|split|priority|weight|star|click|quantity|answer)s?"
)
_WORDS = re.compile(r"[^\W\d_]+(?:[ .'-]+[^\W\d_]+)*\.?")
_OF_A_QUERY = {name: names.QUERY[name] for name in ("query_id", "query_type", "reference_answer", "answer")}
_SETTLED = "final_rating"
_TOP_RATING = 10
_OWN = ("rating", "grade", "relevance", "label", "rank", "score", "relevant_chunk_ids", "judgments", "retrieved")


def _has_pairs(keys: set[str]) -> bool:
    return not (keys.isdisjoint(_QUERIES) or keys.isdisjoint(_DOCUMENTS))


def _is_snapshot(keys: set[str]) -> bool:
    return _has_pairs(keys) and not keys.isdisjoint(_POSITIONS) and not any(map(_RATING.search, keys))


def is_ratings_export(item: Fields) -> bool:
    queries = item.get("queries")
    return (
        isinstance(queries, list)
        and len(item) == 1
        and all(isinstance(each, dict) and each.keys() <= {"query", "ratings"} for each in queries)
        and any(isinstance(each.get("ratings"), dict) for each in queries)
    )


def rated_queries(item: Fields) -> Iterator[Fields]:
    return ({"query": each.get("query"), "judgments": each.get("ratings") or None} for each in item["queries"])


def _check_ungraded(rows: Rows) -> None:
    """Under Quepid's own headers the other columns are a document's fields, whatever they hold."""
    keys, items = rows.field_names(), list(rows.items)
    rows.items = iter(items)
    is_quepids = "doc_position" in map(field_name, keys)
    for key in _other_columns(keys):
        if _RATER.search(field_name(key)) or (not is_quepids and _holds_ratings(key, items)):
            raise LayoutError(
                f"The rows are ranked, and {quoted(key)} seems to hold grades.",
                "To import the grades, name that column `grade`. To import the ranking, leave it out.",
                rows.header or rows.name,
            )


def _snapshot(rows: Rows, _grade_map: GradeMap, _note: Note) -> Items:
    _check_ungraded(rows)
    of_query = names.find(rows.field_names(), _OF_A_QUERY)

    def ranks() -> Items:
        for place, item in rows.items:
            with at(place):
                given = Given(item)
            row = {"query": given.take(*_QUERIES), "chunk_id": given.take(*_DOCUMENTS), "text": given.take("text")}
            row["rank"] = given.take(*_POSITIONS)
            row |= {name: given.take(field_name(key)) for name, key in of_query.items()}
            given.drop("snapshot_name", "snapshot_time", "case_id")
            fields[str(row["chunk_id"])] = given.rest()
            yield place, row

    fields: dict[str, Fields] = {}
    for place, record in table_records.ranked(ranks()):
        listed = [chunk | {"metadata": fields[str(chunk["chunk_id"])]} for chunk in record["retrieved"]]
        yield place, record | {"retrieved": listed}


def _rated(rows: Rows, grade_map: GradeMap, note: Note) -> Items:
    keys = rows.field_names()
    items = list(rows.items)
    raters = _raters(keys, items, rows.header or rows.name)
    if not raters:
        raise LayoutError(
            f"A chunk is named, but none of {quoted(', '.join(keys))} is a grade or a rater's column.",
            "Export the ratings once there are some, or name the grades `grade` and the ranks of a run `rank`.",
            rows.header or rows.name,
        )
    settled = next((key for key in raters if field_name(key) == _SETTLED), None)
    rule = f"its {quoted(settled)}, else the lower median" if settled else "the lower median"
    note(f"A label is {rule} of {', '.join(quoted(key) for key in raters if key != settled) or 'no others'}.")
    for place, item in items:
        with at(place):
            given = Given({key: value for key, value in item.items() if key not in raters})
            ratings = {key: found for key in raters if (found := values.grade_as_given(item.get(key))) is not None}
            grades = {key: values.grade(rating, grade_map) for key, rating in ratings.items()}
        counted = {key: grade for key, grade in grades.items() if grade is not None and grade != UNJUDGED}
        grade = counted.get(settled or "", median_low(counted.values()) if counted else None)
        record = {"query": given.take(*_QUERIES), "query_id": given.take("query_id")}
        label = {"chunk_id": given.take(*_DOCUMENTS), "text": given.take("text"), "grade": grade, "ratings": ratings}
        if grade is None:
            rows.skipped["blank grades"] += 1
        yield place, record if grade is None else record | {"judgments": [given.rest() | label]}


def _other_columns(keys: list[str]) -> list[str]:
    known = (*_QUERIES, *_DOCUMENTS, *names.QUERY, *names.QUERY["query_id"], "", "unnamed:_0")
    return [key for key in keys if field_name(key) not in known and not _NO_RATER.fullmatch(field_name(key))]


def _raters(keys: list[str], items: list[tuple[Place, Any]], where: Place | str) -> list[str]:
    """Columns named as ratings, else those of small numbers under a person's name, as Quepid writes them."""
    others = _other_columns(keys)
    if named := [key for key in others if _RATING.search(field_name(key))]:
        return named
    raters = []
    for key in others:
        is_person = "@" in key or (_WORDS.fullmatch(key) and (not key.islower() or "docid" in keys))
        if _RATER.search(field_name(key)) or (is_person and _holds_ratings(key, items)):
            raters.append(key)
        elif _holds_ratings(key, items):
            raise LayoutError(
                f"{quoted(key)} holds small numbers, which may or may not be a rater's grades.",
                f"If they are, name the column {quoted(f'{key}_rating')}, and the other raters' likewise. If every "
                "row's chunk is relevant, name its column `relevant_chunk_ids`.",
                where,
            )
    return raters


def _holds_ratings(key: str, items: list[tuple[Place, Any]]) -> bool:
    filled = [str(item[key]) for _, item in items if isinstance(item, dict) and item.get(key) is not None]
    return 2 * sum(map(_is_rating, filled)) > len(filled)


def _is_rating(cell: str) -> bool:
    found = values.grade_as_given(cell)
    return found is None or (isinstance(found, float) and found.is_integer() and -1 <= found <= _TOP_RATING)


SNAPSHOT = Dialect("quepid", _is_snapshot, _snapshot)
RATERS = Dialect("quepid", lambda keys: _has_pairs(keys) and keys.isdisjoint(_OWN), _rated, maps_grades=True)
