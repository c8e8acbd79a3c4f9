import streamlit as st

from audit.workflows.carrying import suggestions
from audit.workflows.carrying.suggesting import ORPHAN
from pages.shared import frame, messages, url
from pages.shared.views import rechunk_views, suggestion_views

PURPOSE = (
    "No suggestion is open. A label belongs to one chunk, so it is lost when you cut your corpus anew, or when your "
    "golden set gives passages that differ from what your system retrieves. Regrade finds the chunks that share the "
    "labelled text and suggests the same grade, which counts once you accept it."
)

dataset = frame.begin("Suggestions")
listed = suggestions.outlines(dataset)
orphans = [each.id for each in listed if each.kind == ORPHAN]
waiting = [each for each in listed if each.kind != ORPHAN]

with st.container(horizontal=True, vertical_alignment="center"):
    tabs = {"list": "All suggestions", "one": "One by one", "orphans": "Orphans", "rechunk": "Re-chunk"}
    tab = url.tabs("Show", "tab", tabs, resets=["page"])
    st.caption(f"Open: {len(waiting):,}. Orphans: {len(orphans):,}.", width="content")
    with st.container(horizontal=True):  # in this row, so that a message moves no button from under the pointer
        messages.show_pending()
    with st.container(horizontal=True, horizontal_alignment="right", width="content"):
        suggestion_views.upkeep(dataset)

if tab == "rechunk":
    rechunk_views.upload(dataset)
elif tab == "orphans":
    suggestion_views.orphans(dataset, orphans)
elif not waiting:
    messages.show(PURPOSE)
    st.caption("Upload a new corpus under Re-chunk, or press Match to retrieved chunks.")
elif tab == "one":
    suggestion_views.one_by_one(dataset, frame.require_person(), waiting)
else:
    suggestion_views.table(dataset, frame.require_person(), waiting)
