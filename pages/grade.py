from typing import Any

import streamlit as st

from audit.records import GRADES, QUERY_TYPES
from audit.workflows import status
from pages.shared import browser, frame, passes, url

ALL = ""
SHOW = {"all": "All queries", "failures": "Failures", "unjudged": "Unjudged chunks", "review": "For a reviewer"}

dataset = frame.begin("Grade")
person = frame.require_person()

last = url.last_used(f"grade {dataset.name}")
runs, types = status.run_names(dataset), status.query_types(dataset)
depths = sorted({3, 5, 10, 20, 50, 100, min(dataset.settings().k, 1000)})
style: dict[str, Any] = {"label_visibility": "collapsed", "resets": ["query"], "width": 200}
with st.container(horizontal=True, key="filters"):
    pool = {ALL: "All runs together"} if len(runs) != 1 else {}
    run = url.choice("Run", "run", {name: f"Run: {name}" for name in runs} | pool, last.get("run"), **style)
    show = url.choice("Show", "show", SHOW, last.get("show"), **style)
    query_type = url.choice(
        "Query type", "type", {ALL: "All types"} | {name: name for name in types}, last.get("type"), **style
    )
    depth = url.choice("Depth", "depth", {str(n): f"Top {n} chunks" for n in depths}, last.get("depth", "10"), **style)
last.update(run=run, show=show, type=query_type, depth=depth)

browser.mount(
    "grade",
    token=passes.issue(dataset, person),
    filter={"run": run or None, "show": show, "query_type": query_type or None, "depth": int(depth)},
    address=last,
    grades=GRADES,
    types=list(dict.fromkeys([*QUERY_TYPES, *types])),
)
