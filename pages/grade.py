from typing import Any

import streamlit as st

from audit.records import GRADES, QUERY_TYPES
from audit.workflows import status
from pages.shared import browser, frame, passes, url

ALL = ""
SHOW = {
    "queue": "Most worth grading",
    "pool": "Even out the runs",
    "changed": "Changed between runs",
    "sample": "Blind sample",
    "all": "All queries",
    "failures": "Failures",
    "unjudged": "Unjudged chunks",
    "review": "For a reviewer",
}
RUNS_NEEDED = {"queue": 1, "pool": 1, "sample": 1, "changed": 2}

dataset = frame.begin("Grade")
person = frame.require_person()

last = url.last_used(f"grade {dataset.name}")
runs, types = status.run_names(dataset), status.query_types(dataset)
top = min(dataset.settings().k, 1000)
style: dict[str, Any] = {"label_visibility": "collapsed", "resets": ["query"], "width": 200}
with st.container(horizontal=True, key="filters"):
    lists = {name: title for name, title in SHOW.items() if len(runs) >= RUNS_NEEDED.get(name, 0)}
    show = url.choice("Show", "show", lists, "all" if "query" in st.query_params else last.get("show"), **style)
    names = {name: f"Run: {name}" for name in runs}
    pool = {ALL: "All runs together"} if len(runs) != 1 and show != "changed" else {}
    run = url.choice("Run", "run", pool | names if show in RUNS_NEEDED else names | pool, last.get("run"), **style)
    last.update(run=run, show=show)
    if show == "changed":
        others = {name: f"Against: {name}" for name in runs if name != run}
        last["versus"] = url.choice("Against", "versus", others, last.get("versus"), **style)
    if show != "sample":
        kinds = {ALL: "All types"} | {name: name for name in types}
        last["type"] = url.choice("Query type", "type", kinds, last.get("type"), **style)
    if has_depth := show == "pool" or show not in RUNS_NEEDED:
        tops = {str(n): f"Top {n} chunks" for n in sorted({3, 5, 10, 20, 50, 100, top})}
        last["depth"] = url.choice("Depth", "depth", tops, last.get("depth", "10"), **style)

browser.mount(
    "grade",
    token=passes.issue(dataset, person),
    filter={
        "run": run or None,
        "versus": last["versus"] if show == "changed" else None,
        "show": show,
        "query_type": last.get("type") or None,
        "depth": int(last["depth"]) if has_depth else top,
    },
    address=last,
    grades=GRADES,
    types=list(dict.fromkeys([*QUERY_TYPES, *types])),
)
