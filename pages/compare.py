import streamlit as st

from audit import limits
from audit.errors import RegradeError
from audit.metrics.retrieval import MEANINGS
from audit.workflows import status
from audit.workflows.scoring import compare, compare_measures
from audit.workflows.scoring.compare_measures import OF_ANSWERS, Request
from pages.shared import frame, messages, url
from pages.shared.views import compare_views

dataset = frame.begin("Compare")
frame.follow(dataset)
runs = status.run_names(dataset)
if len(runs) < 2:
    messages.show("A comparison takes two runs. Import what another retriever returned for the same queries.")
    st.page_link("pages/import_files.py", label="Import a run", icon=":material/upload:")
    st.stop()

with st.container(horizontal=True, vertical_alignment="bottom"):
    baseline = url.choice("Baseline", "run", runs, resets=["pair", "page"])
    chosen = baseline, *compare_views.rivals([run for run in runs if run != baseline])
    of_answers = OF_ANSWERS if compare_measures.have_answers(dataset, chosen) else {}
    titles = {name: meaning.title for name, meaning in MEANINGS.items()} | of_answers
    family = url.choice("Metric", "metric", {name: f"{title} ({name})" for name, title in titles.items()})
    k = url.whole_number("Top k", "k", dataset.settings().k, limits.CUTOFF, width=140)
if len(chosen) < 2:
    messages.show("Choose a run to compare with the baseline.")
    st.stop()

request = Request(chosen, (family, *of_answers), k, own_queries=st.query_params.get("own") == "True")
try:
    with messages.progress() as progress:
        measures = compare_measures.measure(dataset, request, progress)
    if any(measures.missing.values()):
        url.toggle("A run is a sample: compare only the queries that every run has", "own")
    found = compare.summarise(measures)
except RegradeError as error:
    messages.show(str(error), "warning")
    st.stop()

metric = next(iter(found.metrics))
compare_views.conclusions(dataset, found, metric)
compare_views.differences(found)
if effect := found.metrics[metric].audit:
    compare_views.audit_effect(metric, baseline, effect)
if found.metrics[metric].pairs:
    compare_views.queries(dataset, measures, metric)
