import streamlit as st

from audit.records import GRADES
from audit.workflows import answers, review
from pages.shared import browser, charts, frame, messages, passes, url

TABS = {"hallucinations": "Flagged hallucinations", "refusals": "Flagged refusals", "all": "All answers"}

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
    run = url.choice("Run", "run", names, last.get("run"), resets=["query"], label_visibility="collapsed", width=200)
    tab = url.tabs("Answers", "tab", TABS, last.get("tab"), resets=["query"])
last.update(run=run, tab=tab)
with messages.progress() as progress:
    review.prepare(dataset, run, progress)

browser.mount(
    "review",
    token=passes.issue(dataset, person),
    filter={"run": run, "tab": tab},
    address=last,
    grades=GRADES,
    outcomes=charts.OUTCOME_TITLES,
)
