"""The table under the Failures page's charts: its filters, its rows, and tagging them."""

from typing import Any

import streamlit as st

from audit.metrics.arrays import Ints
from audit.taxonomy.facets import STANDINGS
from audit.workflows.explaining import failure_rows, health, tags, trail
from audit.workflows.explaining.failure_rows import Row
from audit.workflows.explaining.failures import Failures
from pages.shared import frame, grids, messages, url
from pages.shared.views.failure_views import FILTERS, Drawn, group_key

ANY = ""
_MOST_LINKED = 100
_COLUMNS = [
    grids.column("query_id", "Id", 90),
    grids.column("query", "Query", 220, grows=True),
    grids.column("category", "Category", 205),
    grids.column("why", "Why", 220, grows=True),
    grids.column("tags", "Tags", 110),
    grids.link_column("grade", "First relevant", 125),
    grids.link_column("review", "Answer", 135),
]


def draw(found: Failures, view: str, drawn: Drawn) -> None:
    messages.show_pending()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        numbers = _filtered(found, drawn)
        offset = grids.page_offset(len(numbers))
    if not len(numbers):
        messages.show("No query is listed here.")
        return
    rows = {str(row.number): row for row in failure_rows.rows(found, numbers[offset:][: grids.PAGE_ROWS].tolist())}
    cells, columns = {key: _cells(row) for key, row in rows.items()}, list(_COLUMNS)
    listed, causes = [row.number for row in rows.values()], {}
    if view == "changes":
        causes = trail.causes(found.dataset, found.audit.now.run, listed, found.progress)
        columns[3] = grids.link_column("judgments", "Moved by", 300, grows=True)
        for number, changes in causes.items():
            cells[str(number)]["judgments"] = "; ".join(change.brief for change in changes) or trail.NOBODY
    elif view in ("evaluator", "health"):
        for number, why in _why(found, view, listed).items():
            cells[str(number)]["why"] = why or cells[str(number)]["why"]

    actions = st.container(horizontal=True, vertical_alignment="center")
    key = f"tests {found.dataset.name} {found.audit.now.run} {view} {st.session_state.get('taggings', 0)}"
    ticked, opened = grids.ticked_or_opened(list(cells.values()), columns, key)
    with actions:
        st.caption(f"Queries listed: {len(numbers):,}. Click a bar to filter them, or a row to open it.")
        _tagging(found, [int(number) for number in ticked], numbers)
    if opened and (row := rows.get(opened[0])):
        place = {"dataset": found.dataset.name}
        if opened[1] == "judgments" and causes[row.number]:
            entries = ",".join(str(change.number + 1) for change in causes[row.number][-_MOST_LINKED:])
            st.switch_page("pages/history.py", query_params=place | {"entries": entries})
        review = row.outcome and {"review": True, "grade": False}.get(opened[1], row.for_review)
        place |= {"run": found.audit.now.run, "query": row.query_id} | ({"tab": "all"} if review else {"show": "all"})
        st.switch_page("pages/review.py" if review else "pages/grade.py", query_params=place)


def _filtered(found: Failures, drawn: Drawn) -> Ints:
    style: dict[str, Any] = {"label_visibility": "collapsed", "resets": ["page"]}
    groups = {
        group_key(each.key, bar.group): f"{each.title}: {bar.group}"
        for each in drawn.breakdowns
        if each.key != each.shade
        for bar in each.bars
    }
    chosen = {}
    for shade in dict.fromkeys(each.shade for each in drawn.breakdowns):
        options = {ANY: f"Any {shade}"} | {name: name for name in found.facet(shade).names}
        chosen[shade] = url.choice(shade.title(), shade, options, width=175, **style)
    standings = {ANY: "Confirmed or not"} | {name: name for name in STANDINGS}
    chosen["standing"] = url.choice("Standing", "standing", standings, width=170, **style)
    facet, _, group = url.choice("Group", "group", {ANY: "Any group"} | groups, **style).partition("\t")
    search = url.text("Search", "search", placeholder="A query's id, or part of its text", **style)
    filters = {key: name for key, name in (chosen | {facet: group}).items() if name}
    if filters and st.button(f"Back to all {drawn.listed_are}", type="tertiary"):
        for name in (*FILTERS, "page"):
            st.query_params.pop(name, None)
        st.rerun()
    return found.listed(filters, drawn.listed, search)


def _cells(row: Row) -> dict[str, Any]:
    return {
        "row_id": str(row.number),
        **{name: getattr(row, name) for name in ("query_id", "query", "category", "why")},
        "tags": ", ".join(row.tags),
        "grade": f"rank {row.first_rank}" if row.first_rank else "none",
        "review": row.outcome,
    }


def _why(found: Failures, view: str, numbers: list[int]) -> dict[int, str]:
    reasons = found.facet("disagreement" if view == "evaluator" else "health").of_queries(numbers)
    details = health.details(found.dataset, numbers) if view == "health" else {}
    return {number: "; ".join([*details.get(number, ()), *names]) for number, names in reasons.items()}


def _tagging(found: Failures, ticked: list[int], listed: Ints) -> None:
    person = frame.person()
    chosen = ticked or listed.tolist()
    known = found.facet("tag").names
    style: dict[str, Any] = {"placeholder": "A root cause, to tag with", "label_visibility": "collapsed", "width": 240}
    name = st.selectbox("Tag", known, None, accept_new_options=True, key=f"tag {found.dataset.name}", **style)
    if name and person is None:
        with st.popover("Give your name to tag"):
            frame.ask_name()
        return
    whom = f"{len(ticked):,} ticked" if ticked else f"all {len(listed):,} listed"
    add, remove = st.button(f"Tag {whom}", disabled=not name), st.button("Untag", disabled=name not in known)
    if (add or remove) and name and person:
        done = tags.tag(found.dataset, person, name, chosen, remove=remove)
        messages.show_after_rerun(f'Queries {"no longer " if remove else ""}tagged "{name}": {done:,}.')
        st.session_state["taggings"] = st.session_state.get("taggings", 0) + 1  # a new key clears the ticks
        st.rerun()
