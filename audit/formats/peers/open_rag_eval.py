"""open-rag-eval's answers: a row for each passage, with the answer on the first."""

import re

from audit.errors import Place
from audit.formats.names import Fields
from audit.formats.peers.dialect import RUN, Dialect, Given, Note, at
from audit.formats.rows import Items, Rows
from audit.formats.values import GradeMap

_MARKER = re.compile(r"\[?(\d{1,6})\]?")
_CITATION = re.compile(r"\[(\d{1,6}(?:,\s*\d{1,6})*)\]")
_NO_ANSWER = ("NO_ANSWER", "API_ERROR")


def fits(keys: set[str]) -> bool:
    return {"passage", "passage_id"} <= keys and bool(keys & {"generated_answer", "query_run"})


def translate(rows: Rows, _grade_map: GradeMap, _note: Note) -> Items:
    results: dict[tuple[str, str], tuple[Place, Fields, list[tuple[str, Fields]]]] = {}
    for place, item in rows.items:
        with at(place):
            given = Given(item, rows)
            run, answer = str(given.take("query_run") or 1).strip().removesuffix(".0"), given.take("generated_answer")
            key, text = str(given.take("passage_id") or "").strip(), given.take("passage")
            row = given.record(query=given.take("query"), reference_answer=given.take("expected_answer"), retrieved=[])
        query = str(row.get("query_id", row.get("query")))
        _, record, passages = results.setdefault((query, run), (place, row | {RUN: run}, []))
        if answer in _NO_ANSWER:
            rows.skipped["answers that the tool failed to get"] += 1
        elif answer is not None:
            record.setdefault("answer", answer)
        if (key or text) and key not in ("NA", "ERROR"):
            # [1] is a place in one answer's list, and no chunk's id.
            passages.append((key, {"chunk_id": None if _is_marker(key) else key, "text": text}))
    for place, record, passages in results.values():
        if isinstance(record.get("answer"), str):
            record["answer"] = _renumbered(record["answer"], [key for key, _ in passages])
        yield place, record | {"retrieved": [chunk for _, chunk in passages]}


def _is_marker(key: str) -> bool:
    return key.startswith("[") and _MARKER.fullmatch(key) is not None


def _renumbered(answer: str, keys: list[str]) -> str:
    """Citations name passage ids, which may skip numbers. Regrade's name places in the list."""
    places = {int(found[1]): place for place, key in enumerate(keys, 1) if (found := _MARKER.fullmatch(key))}

    def cited(number: int) -> int:
        return places.get(number) or (number if number > len(keys) else len(keys) + number)  # still names nothing

    def citation(found: re.Match[str]) -> str:
        return f"[{', '.join(str(cited(int(each))) for each in found[1].split(','))}]"

    return answer if all(number == place for number, place in places.items()) else _CITATION.sub(citation, answer)


DIALECT = Dialect("open-rag-eval", fits, translate)
