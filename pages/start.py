import streamlit as st

from audit.workflows import answers, before_after, demo, status
from audit.workflows.database import Dataset
from audit.workflows.scores import Selection
from pages.shared import frame, grids, messages

dataset = frame.begin("Regrade", needs_data=False)
held = status.holdings(dataset)

if not held.queries:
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

counts = {"Queries": held.queries, "Chunks": held.chunks, "Graded pairs": held.labels, "Judgments": held.judgments}
for column, (name, count) in zip(st.columns(len(counts)), counts.items(), strict=True):
    column.metric(name, f"{count:,}", border=True)

k = dataset.settings().k
rows = [
    [
        run,
        *(f"{m[f'hit_rate@{k}']:.1%}" if m and scores.queries else "–" for m in (scores.original, scores.current)),
        scores.queries,
    ]
    for run, scores in before_after.all_runs(dataset, Selection(ks=(k,))).items()
]
if rows:
    st.subheader(f"How often each run finds an answer in its top {k}", anchor=False)
    grids.plain_table(rows, ["Run", "Original labels", "Current labels", "Queries"])
else:
    messages.show("There is no run yet. Import what your retriever returned, to grade it and to see scores.")
if not held.has_text:
    messages.show("No chunk has text yet, so there is nothing to read and grade. Import a corpus file.")

st.subheader("What next", anchor=False)
if held.runs and held.original_labels:
    st.page_link(
        "pages/grade.py",
        label="Grade the failing queries: some may be the labels' fault",
        query_params={"show": "failures"},
        icon=":material/rule:",
    )
st.page_link(
    "pages/grade.py",
    label="Grade every query in turn, from where you stopped",
    query_params={"show": "all"},
    icon=":material/keyboard:",
)
if held.queries_for_reviewer:
    label = f"Look at what waits for a reviewer ({held.queries_for_reviewer:,} of the queries)"
    st.page_link("pages/grade.py", label=label, query_params={"show": "review"}, icon=":material/flag:")
if answers.runs_with_answers(dataset):
    st.page_link(
        "pages/review.py", label="Review the flagged refusals and hallucinations", icon=":material/fact_check:"
    )
st.page_link("pages/metrics.py", label="See how the scores have moved", icon=":material/bar_chart:")
st.page_link("pages/export.py", label="Export the corrected golden set", icon=":material/download:")
