import streamlit as st

from audit.reporting import sentences
from audit.workflows import status, versions
from audit.workflows.database import Dataset
from audit.workflows.explaining.overview import overview
from audit.workflows.intake import demo
from pages.shared import frame, messages
from pages.shared.views import overview_views, version_views

dataset = frame.begin("Overview", needs_data=False)
frame.follow(dataset)
runs = status.run_names(dataset)

if not runs and not status.holdings(dataset).queries:
    st.write(
        "Many failing RAG tests are not failures: the golden labels are wrong. "
        "Import a golden set and what your retriever returned, regrade the chunks, and export the corrected set."
    )
    with st.container(horizontal=True):
        if st.button("Import my files", type="primary"):
            st.switch_page("pages/import_files.py")
        if st.button("Try the demo"):
            with st.spinner("Loading the demo"):
                demo.load(Dataset(dataset.database, demo.NAME))
            frame.choose_dataset(demo.NAME)
            st.rerun()
    st.stop()
if not runs:
    messages.show("There is no run yet. Import what your retriever returned, to grade it and to see what fails.")
    if st.button("Import a run", type="primary"):
        st.switch_page("pages/import_files.py")
    overview_views.holdings(dataset)
    st.stop()

story, choice = st.columns([5, 1])
with choice:
    run = frame.choose_run(dataset, runs)
    if frozen := versions.listed(dataset):
        version_views.choose_before(dataset, frozen)
with story, messages.progress() as progress:
    found = overview(dataset, run, progress)
with story:
    st.header(sentences.headline(found.tallies), anchor=False)
    st.write(sentences.labels_fault(found))
    overview_views.next_task(found)

overview_views.rates(found)
work, trust = st.columns(2, gap="large")
with work:
    overview_views.work_left(found)
with trust:
    overview_views.trust(found)
if len(runs) > 1:
    overview_views.all_runs(dataset, found.tallies.k)
overview_views.holdings(dataset)
