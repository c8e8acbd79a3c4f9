from dataclasses import replace

import streamlit as st

from audit import limits
from audit.metrics.retrieval import DEFAULT_CUTOFFS, MEANINGS, cutoffs
from audit.workflows import status
from audit.workflows.scoring import before_after
from audit.workflows.scoring.before_after import BeforeAfter, Listing
from audit.workflows.scoring.scores import Selection
from pages.shared import frame, grids, messages, url
from pages.shared.views import answer_views, charts, score_views
from pages.shared.views.score_views import metric_name

SHOW = {"all": "All queries", "failures": "Failures", "changed": "Changed by the audit"}
ORDER = {
    "worst": "Lowest score first",
    "best": "Highest score first",
    "change": "Most changed first",
    "file": "As imported",
}

dataset = frame.begin("Metrics")
frame.follow(dataset)
settings, runs = dataset.settings(), status.run_names(dataset)
if not runs:
    messages.show("There is no run to score yet.")
    st.page_link("pages/import_files.py", label="Import what your retriever returned", icon=":material/upload:")
    st.stop()

if url.tabs("View", "view", {"retrieval": "Retrieval", "answers": "Context and answers"}) == "answers":
    answer_views.metrics(dataset, runs)
    st.stop()

with st.container(horizontal=True, vertical_alignment="bottom"):
    run = url.choice("Run", "run", runs)
    k = url.whole_number("Top k", "k", settings.k, limits.CUTOFF, width=140)
    family = url.choice("Chart and sort by", "metric", {name: f"{m.title} ({name})" for name, m in MEANINGS.items()})
    by = url.choice("Group by", "by", before_after.group_fields(dataset, run))
    min_grade = url.choice(
        "Relevant means", "min_grade", {"1": "Grade 1 or 2", "2": "Grade 2"}, str(settings.min_grade)
    )

own_queries = st.query_params.get("own") == "True"
selection = Selection(run, cutoffs([*DEFAULT_CUTOFFS, k]), int(min_grade), own_queries, by)
found = before_after.compare(dataset, selection)
overall, everything, metric = found.overall, found.everything, metric_name(family, k)

if everything.mismatch:
    messages.show(messages.on_screen(everything.mismatch), "warning")
if everything.parents_match and st.button("Score by parent", type="primary"):
    dataset.change_settings({"score_by": "parent"})
    st.rerun()
if everything.counts["missing"]:
    url.toggle("This run is a sample: score only the queries that it has", "own")
if everything.undefined:
    messages.show(" ".join([everything.undefined, *everything.notes]))
    st.page_link("pages/grade.py", label="Grade some chunks", icon=":material/keyboard:")
    st.stop()

score_views.tiles(overall, found.ceilings, k)
basis = f"Over {overall.queries:,} queries" + (", scored by parent." if settings.score_by == "parent" else ".")
messages.show(" ".join([basis, *everything.notes]))

by_cutoff, by_group, by_run = st.columns(3)
with by_cutoff:
    st.subheader("By depth", anchor=False)
    depths = {f"Top {each}": (overall, metric_name(family, each)) for each in selection.ks}
    charts.before_after(depths if metric != family else {"Whole ranking": (overall, metric)}, family)
with by_group:
    st.subheader("By group", anchor=False)
    largest = sorted(found.by.items(), key=lambda group: -group[1].queries)[: charts.MOST_BARS]
    charts.before_after({name: (scores, metric) for name, scores in largest}, metric)
    if len(found.by) > len(largest):
        st.caption(f"The {len(largest)} largest of {len(found.by):,} groups.")
with by_run:
    st.subheader("By run", anchor=False)
    every_run = before_after.all_runs(dataset, replace(selection, ks=(k,)))
    ranked = sorted(every_run.items(), key=lambda each: -(each[1].current[metric] or 0))
    charts.before_after({name: (scores, metric) for name, scores in ranked}, metric)

st.subheader("Every metric", anchor=False)
score_views.table(overall, selection.ks)
if everything.queries != overall.queries:
    st.caption(f"With the queries that only the audit has labelled, {everything.queries:,} in all:")
    score_views.table(BeforeAfter(everything.queries, None, everything.metrics), selection.ks)

st.subheader("Queries", anchor=False)
with st.container(horizontal=True, vertical_alignment="bottom"):
    listing = Listing(
        metric,
        k,
        url.choice("Show", "show", SHOW, resets=["page"]),
        url.choice("Order", "order", ORDER, resets=["page"]),
        url.text("Search", "search", resets=["page"], placeholder="A query's id, or part of its text"),
    )
    numbers = before_after.listed_queries(dataset, selection, listing)
    offset = grids.page_offset(len(numbers))
st.caption(f"Queries listed: {len(numbers):,}. Click one to open it in Grade.")
if rows := before_after.query_rows(dataset, selection, metric, numbers[offset : offset + grids.PAGE_ROWS]):
    columns = [
        grids.column("query_id", "Id", 100),
        grids.column("query", "Query", 300, grows=True),
        grids.column("query_type", "Type", 150),
        grids.score_column("original", f"{metric} before", "With the original labels."),
        *(
            grids.score_column(metric_name(name, k), metric_name(name, k), MEANINGS[name].explanation)
            for name in dict.fromkeys([family, "hit_rate", "ndcg", "recall", "mrr", "judged"])
        ),
    ]
    key = f"queries {dataset.name} {metric} {k}"
    if opened := grids.opened_row([{"row_id": row["query_id"], **row} for row in rows], columns, key):
        st.switch_page(
            "pages/grade.py", query_params={"dataset": dataset.name, "run": run, "show": "all", "query": opened}
        )
