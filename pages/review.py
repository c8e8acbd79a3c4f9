from typing import Any

import streamlit as st

from audit.answers.meanings import OUTCOME_TITLES
from audit.records import GRADES
from audit.workflows.reviewing import answers, review
from pages.shared import browser, frame, messages, passes, url

TABS = {"hallucinations": "Flagged hallucinations", "refusals": "Flagged refusals", "all": "All answers"}
CHANGED = {"changed": "Changed between runs"}
STYLE: dict[str, Any] = {"resets": ["query"], "label_visibility": "collapsed", "width": 200}

dataset = frame.begin("Review")
runs = answers.runs_with_answers(dataset)
if not runs:
    messages.show("No run has answers yet. Import records that have an answer field, and they are checked here.")
    st.page_link("pages/import_files.py", label="Import", icon=":material/upload:")
    st.stop()
person = frame.require_person()

last = url.last_used(f"review {dataset.name}")
with st.container(horizontal=True, vertical_alignment="center"):
    names = {name: f"Run: {name}" for name in runs}
    run = url.choice("Run", "run", names, last.get("run"), **STYLE)
    tab = url.tabs("Answers", "tab", TABS | CHANGED if len(runs) > 1 else TABS, last.get("tab"), resets=["query"])
    versus = None
    if tab == "changed":
        others = {name: f"Against: {name}" for name in runs if name != run}
        last["versus"] = versus = url.choice("Against", "versus", others, last.get("versus"), **STYLE)
last.update(run=run, tab=tab)
with messages.progress() as progress:
    for name in filter(None, (run, versus)):
        review.prepare(dataset, name, progress)

browser.mount(
    "review",
    token=passes.issue(dataset, person),
    filter={"run": run, "tab": tab, "versus": versus},
    address=last,
    grades=GRADES,
    outcomes=OUTCOME_TITLES,
)
