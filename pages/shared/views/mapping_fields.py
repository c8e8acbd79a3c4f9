"""The step in which a user says what the columns of a file hold."""

import reprlib
from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from audit.errors import RegradeError, quoted
from audit.formats import grades, outline, values
from audit.formats.mapping import RECORDS, FieldMap
from audit.formats.source import Source
from audit.workflows.database import Database
from audit.workflows.intake import mappings
from pages.shared import messages
from pages.shared.views import import_views

Found = TypeVar("Found")

_BEGIN = "Pick the question first, then whatever else the file holds. The other columns are kept as metadata."
_MAIN = {
    "query": "Question",
    "query_id": "Question's id",
    "reference_answer": "Reference answer",
    "answer": "Generated answer",
}
_LISTS = {
    "relevant.chunk_id": "Relevant chunks: ids",
    "relevant.text": "Relevant chunks: texts",
    "retrieved.chunk_id": "Retrieved chunks: ids",
    "retrieved.text": "Retrieved chunks: texts",
}
_OF_A_CHUNK = {"chunk_id": "Chunk's id", "text": "Chunk's text", "grade": "Grade", "rank": "Rank"}
_MORE = {
    "query_type": "Type of question",
    "retrieved.score": "Retrieved chunks: scores",
    "retrieved.parent_id": "Retrieved chunks: parents",
    "scores.faithfulness": "Your faithfulness score",
    "judgments.chunk_id": "Graded chunks: ids",
    "judgments.text": "Graded chunks: texts",
    "judgments.grade": "Graded chunks: grades",
    "parent_id": "Chunk's parent",
}
_ACROSS = 4


def offer_saved(database: Database, source: Source, key: str) -> FieldMap | None:
    """A saved mapping that fits the file, once the user takes it."""
    fitting = _remembered(f"{key} fitting", lambda: mappings.fitting(database, source))
    for number, (name, mapping) in enumerate(fitting.items()):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"The saved mapping {quoted(name)} fits {source.name}.")
            if st.button("Use it", key=f"{key} saved {number}"):
                return mapping
    return None


def step(database: Database, source: Source, part: str | None, start: FieldMap, key: str) -> FieldMap | None:
    """The mapping, once the user confirms it."""
    whole = _remembered(f"{key} {part}", lambda: outline.of(source, part, None))
    if whole is None:
        messages.show("This file has no named columns. Give it a header first.")
        return None
    records = _place_of_records(whole, start, key)
    found = _remembered(f"{key} {part} {records}", lambda: outline.of(source, part, records)) if records else whole
    mapping = _fields(found or whole, start, records, f"{key} {records}")
    is_understood = _first_rows(source, part, mapping)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Save it for next time as", placeholder="Optional", key=f"{key} name", width=260)
        if not st.button("Use this mapping", type="primary", disabled=not is_understood, key=f"{key} use"):
            return None
    if name.strip():
        mappings.save(database, name, mapping)
    return mapping


def forget() -> None:
    st.session_state.pop("outlines", None)


def _remembered(key: str, find: Callable[[], Found]) -> Found:
    """Looking into a file can mean parsing all of it."""
    known: dict[str, Found] = st.session_state.setdefault("outlines", {})
    if key not in known:
        known[key] = find()
    return known[key]


def _place_of_records(whole: outline.Outline, start: FieldMap, key: str) -> str | None:
    if not whole.places_of_records:
        return start.fields.get(RECORDS)
    options = [None, *whole.places_of_records]
    names = {None: "The file is one record", outline.WHOLE: "Each field of the file"}
    first = start.fields.get(RECORDS) if start else whole.likely_place
    return st.selectbox(
        "Where the records are",
        options,
        options.index(first) if first in options else 0,
        lambda path: names.get(path) or str(path),
        key=f"{key} records",
        width=340,
    )


def _fields(found: outline.Outline, start: FieldMap, records: str | None, key: str) -> FieldMap:
    def pick(titles: dict[str, str], *, disabled: bool = False) -> None:
        for number, (field, title) in enumerate(titles.items()):
            if number % _ACROSS == 0:
                columns = st.columns(_ACROSS)
            path = start.fields.get(field)
            st.session_state.setdefault(f"{key} {field}", path)  # a box with a default index cannot be cleared
            chosen[field] = columns[number % _ACROSS].selectbox(
                title,
                list(dict.fromkeys([*found.examples, *filter(None, [path])])),
                None,
                lambda each: _described(each, found.examples.get(each)),
                key=f"{key} {field}",
                placeholder="—",
                disabled=disabled,
            )

    def is_used(titles: dict[str, str]) -> bool:
        return any(st.session_state.get(f"{key} {field}", start.fields.get(field)) for field in titles)

    chosen: dict[str, str | None] = {**start.fields, RECORDS: records}
    pick(_MAIN)
    has_pairs, has_lists = is_used(_OF_A_CHUNK), is_used(_LISTS)
    st.caption(
        "If a row is one chunk, with its grade or rank" + (" (clear the lists below first)" if has_lists else "")
    )
    pick(_OF_A_CHUNK, disabled=has_lists and not has_pairs)
    st.caption("Or, if a row lists all of a question's chunks. Every relevant one gets grade 2")
    pick(_LISTS, disabled=has_pairs and not has_lists)
    has_more = st.toggle("More fields, and columns to leave out", key=f"{key} more")
    ignore = [column for column in start.ignore if column in found.columns]
    if has_more:
        pick(_MORE)
        ignore = st.multiselect("Leave out", found.columns, ignore, key=f"{key} ignore")
    return FieldMap({field: path for field, path in chosen.items() if path}, ignore)


def _described(path: str, example: Any) -> str:
    shown = example if isinstance(example, str) else reprlib.repr(example)
    return path if example is None else f"{path}  ·  {' '.join(values.storable(shown[:60]).split())}"


def _first_rows(source: Source, part: str | None, mapping: FieldMap) -> bool:
    try:
        preview = outline.first_rows(source, part, mapping) if mapping else None
    except RegradeError as error:
        is_begun = bool(mapping.of_a_record or mapping.ignore)
        messages.show(f"Not understood yet. {error.cause}" if is_begun else _BEGIN, "warning" if is_begun else "note")
        return False
    if preview is None:
        messages.show(_BEGIN)
        return False
    import_views.sample(preview.contents, "First rows, as they are understood", 3)
    if preview.proposed:
        meanings = [
            f"{grades.spelled(grade)} as {'unjudged' if to < 0 else to}" for grade, to in preview.proposed.items()
        ]
        shown = ", ".join(meanings[: grades.LISTED])
        messages.show(f"The file's grades are not 0, 1 and 2. This shows {shown}; you decide that in the next step.")
    return True
