"""Suggestions as a table and one by one, and the orphans."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from typing import Any

import streamlit as st

from audit.records import GRADES
from audit.text.overlap_words import Span, shared_spans
from audit.workflows.carrying import suggestions
from audit.workflows.carrying.suggestions import Outline, Suggestion
from audit.workflows.database import Dataset
from pages.shared import grids, messages, url

_ALL = ""
_NAMES = {"same": "Same text", "merged": "Merged", "split": "Split", "overlaps": "Overlapping", "similar": "Similar"}
_ANSWER = {True: "Yes", False: "No", None: ""}
_COLUMNS = [
    grids.column("query", "Question", 200, grows=True),
    grids.column("kind", "Kind", 110),
    grids.column("grade", "Suggested grade", 150),
    grids.column("answer", "Has the answer", 130),
    grids.column("chunk_id", "New chunk", 150),
    grids.column("text", "Its text", 200, grows=True),
    grids.column("from_chunk_id", "Labelled chunk", 150),
]
_DOUBLE_CLICK_SECONDS = 0.6
_ORPHANS_A_PAGE = 20
_CELL_CHARACTERS, _MARKED_CHARACTERS = 600, 30_000
_TEXT_STYLE = "white-space: pre-wrap; overflow-wrap: anywhere"
_MARK_STYLE = "background: rgba(240, 200, 30, 0.35); color: inherit; padding: 0"


def _button(label: str, subject: object, action: Callable[[], str], **style: Any) -> None:
    """Its key names what it acts on, so a click on what has since left the screen does nothing.

    The second click of a double click may still land on the button that has taken its place, and is ignored.
    """
    clicked = st.button(label, key=f"{label} {subject}", **style)
    if clicked and time.monotonic() > st.session_state.get("decided_at", 0) + _DOUBLE_CLICK_SECONDS:
        st.session_state["decided_at"] = time.monotonic()
        messages.show_after_rerun(action())
        st.rerun()


def _accept(dataset: Dataset, person: str, ids: Sequence[int], grade: int | None = None) -> str:
    return f"Accepted: {suggestions.accept(dataset, person, ids, grade):,}. History can revert that."


def _dismiss(dataset: Dataset, ids: Sequence[int]) -> str:
    return f"Dismissed: {suggestions.dismiss(dataset, ids):,}."


def upkeep(dataset: Dataset) -> None:
    def find() -> str:
        with st.spinner("Matching", show_time=True):
            return f"Open suggestions after matching: {suggestions.find(dataset):,}."

    def restore() -> str:
        return f"Restored: {suggestions.restore(dataset):,}."

    if dismissed := suggestions.dismissed_count(dataset):
        _button(f"Restore {dismissed:,} dismissed", dataset.name, restore, type="tertiary")
    meaning = "Looks for retrieved chunks that share text with a labelled chunk that no run retrieved."
    _button("Match to retrieved chunks", dataset.name, find, help=meaning)


def _narrowed(waiting: Sequence[Outline]) -> list[int]:
    kinds = {kind: _NAMES[kind] for kind, count in suggestions.counts(waiting).items() if count}
    kind = url.choice(
        "Kind", "kind", {_ALL: "Every kind", **kinds}, resets=["page", "at"], label_visibility="collapsed", width=190
    )
    meaning = "Pieces that have the words which the labelled text shares with the reference answer."
    with_answer = any(each.holds_answer for each in waiting) and url.toggle("Has the answer", "answer", help=meaning)
    return suggestions.named(waiting, kind or "all", with_answer=with_answer)


def table(dataset: Dataset, person: str, waiting: Sequence[Outline]) -> None:
    for kind, count in suggestions.counts(waiting).items():
        if count:
            _kind_row(dataset, person, kind, waiting)
    actions = st.container(horizontal=True, vertical_alignment="bottom")
    with actions:
        ids = _narrowed(waiting)
        offset = grids.page_offset(len(ids))
    shown = ids[offset : offset + grids.PAGE_ROWS]
    if not shown:
        messages.show("Nothing matches.")
        return
    rows = [_row(each) for each in suggestions.details(dataset, shown)]
    key = f"suggestions {dataset.name} {st.session_state.get('decided_at')}"  # a new key clears the ticks
    ticked = [int(row_id) for row_id in grids.ticked_rows(rows, _COLUMNS, key)]
    with actions:
        accept, subject = partial(_accept, dataset, person, ticked), hash(tuple(ticked))
        _button(f"Accept {len(ticked):,} ticked", subject, accept, type="primary", disabled=not ticked)
        _button(f"Dismiss {len(ticked):,} ticked", subject, partial(_dismiss, dataset, ticked), disabled=not ticked)


def _kind_row(dataset: Dataset, person: str, kind: str, waiting: Sequence[Outline]) -> None:
    ids, answering = (suggestions.named(waiting, kind, with_answer=each) for each in (False, True))
    subject = kind, hash(tuple(ids))
    caution = " Accepting every piece flatters a run." if kind in ("split", "overlaps") else ""
    with st.container(horizontal=True, vertical_alignment="center", key=f"kind_{kind}"):
        st.html(f"<b>{_NAMES[kind]}: {len(ids):,}</b>. The chunk {suggestions.KINDS[kind]}.{caution}")
        if answering:
            _button(f"Accept {len(answering):,} with the answer", subject, partial(_accept, dataset, person, answering))
        _button("Accept all", subject, partial(_accept, dataset, person, ids))
        _button("Dismiss all", subject, partial(_dismiss, dataset, ids))


def _row(each: Suggestion) -> dict[str, Any]:
    return {
        "row_id": str(each.id),
        "query": (each.query or each.query_id)[:_CELL_CHARACTERS],
        "kind": _NAMES[each.kind],
        "grade": _graded(each.grade),
        "answer": _ANSWER[each.holds_answer],
        "chunk_id": each.chunk_id,
        "text": (each.text or "")[:_CELL_CHARACTERS],
        "from_chunk_id": each.from_chunk_id,
    }


def _graded(grade: int) -> str:
    return f"{grade} {GRADES[grade]}"


def one_by_one(dataset: Dataset, person: str, waiting: Sequence[Outline]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        ids = _narrowed(waiting)
        place = url.whole_number("Suggestion", "at", 1, max(len(ids), 1), label_visibility="collapsed", width=140)
        st.caption(f"of {len(ids):,}")
    if not (found := suggestions.details(dataset, ids[place - 1 : place])):
        messages.show("Nothing matches.")
        return
    each = found[0]
    with st.container(horizontal=True):
        accept = partial(_accept, dataset, person, [each.id])
        _button(f"Accept as {_graded(each.grade)}", each.id, accept, type="primary")
        for grade in sorted(GRADES.keys() - {each.grade}, reverse=True):
            _button(_graded(grade), each.id, partial(accept, grade))
        _button("Dismiss", each.id, partial(_dismiss, dataset, [each.id]))
    _question(each)
    old, new = each.from_text or "", each.text or ""
    spans = shared_spans(old[:_MARKED_CHARACTERS], new[:_MARKED_CHARACTERS])
    answer = {True: " It has the reference answer's words.", False: " It lacks the reference answer's words.", None: ""}
    left, right = st.columns(2, border=True)
    with left:
        _passage(f"Labelled: {each.from_chunk_id}", f"Graded {_graded(each.grade)}.", old, spans[0])
    with right:
        _passage(
            f"New: {each.chunk_id}", f"It {suggestions.KINDS[each.kind]}.{answer[each.holds_answer]}", new, spans[1]
        )


def _question(each: Suggestion) -> None:
    answer = f'<div dir="auto">Reference answer: {escape(each.reference_answer)}</div>' if each.reference_answer else ""
    st.html(
        f'<div style="{_TEXT_STYLE}"><div dir="auto"><b>{escape(each.query or each.query_id)}</b></div>{answer}</div>'
    )


def _passage(title: str, remark: str, text: str, spans: Sequence[Span] = ()) -> None:
    parts, reached = [], 0
    for start, end in spans:
        parts += [escape(text[reached:start]), f'<mark style="{_MARK_STYLE}">{escape(text[start:end])}</mark>']
        reached = end
    marked = "".join(parts) + escape(text[reached:])
    st.html(
        f'<div style="{_TEXT_STYLE}"><b>{escape(title)}</b><p style="opacity: 0.75">{escape(remark)}</p>'
        f'<div dir="auto" style="max-height: 45vh; overflow-y: auto">{marked}</div></div>'
    )


def orphans(dataset: Dataset, ids: Sequence[int]) -> None:
    if not ids:
        messages.show("There are no orphans: relevant labels whose text a re-chunked corpus lacks.")
        return
    pages = -(-len(ids) // _ORPHANS_A_PAGE)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.caption("These were relevant, and the new corpus lacks their text. Search for it in Grade with the / key.")
        page = url.whole_number(f"Page (of {pages:,})", "page", 1, pages, width=140) if pages > 1 else 1
    for each in suggestions.details(dataset, ids[(page - 1) * _ORPHANS_A_PAGE : page * _ORPHANS_A_PAGE]):
        left, right = st.container(border=True).columns(2)
        with left:
            _question(each)
            with st.container(horizontal=True, vertical_alignment="center"):
                where = {"dataset": dataset.name, "show": "all", "query": each.query_id}
                st.page_link("pages/grade.py", label="Search in Grade", icon=":material/search:", query_params=where)
                _button("Dismiss", each.id, partial(_dismiss, dataset, [each.id]))
                st.caption(f"Relevant chunks that it has now: {each.relevant_chunks:,}")
        with right:
            remark = f"Graded {_graded(each.grade)}." + ("" if each.from_text else " Its text was never imported.")
            _passage(each.from_chunk_id, remark, each.from_text or "")
