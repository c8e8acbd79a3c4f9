import streamlit as st

from audit.workflows import status
from audit.workflows.explaining.failures import Failures
from pages.shared import frame, messages, url
from pages.shared.views import failure_table
from pages.shared.views.failure_views import FILTERS, VIEWS

dataset = frame.begin("Failures")
frame.follow(dataset)
runs = status.run_names(dataset)
if not runs:
    messages.show("There is no run yet, so nothing can fail.")
    st.page_link("pages/import_files.py", label="Import what your retriever returned", icon=":material/upload:")
    st.stop()

controls = st.container(horizontal=True, vertical_alignment="center")
with controls:
    run = frame.choose_run(dataset, runs, resets=["page"])
    view = url.tabs("View", "view", {name: title for name, (title, _) in VIEWS.items()}, resets=[*FILTERS, "page"])

with messages.progress() as progress:
    found = Failures.of(dataset, run, progress)
    drawn = VIEWS[view][1](found, controls)
    if drawn.breakdowns:
        failure_table.draw(found, view, drawn)
