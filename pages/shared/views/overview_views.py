"""The parts of the Overview."""

from typing import NamedTuple

import streamlit as st

from audit.reporting import sentences
from audit.reporting.sentences import percent
from audit.taxonomy.categories import MEASURES
from audit.text.plurals import counted
from audit.workflows import status
from audit.workflows.database import Dataset
from audit.workflows.explaining.overview import Overview, Task
from audit.workflows.scoring import before_after
from audit.workflows.scoring.scores import Selection
from pages.shared import grids, messages


class _Place(NamedTuple):
    invitation: str
    page: str
    parameters: dict[str, str]


_PLACES = {
    Task.CORPUS: _Place("Import the chunks' text", "import_files", {}),
    Task.SUGGESTIONS: _Place("Decide on the suggested grades", "suggestions", {}),
    Task.GRADE: _Place("Grade the chunks that matter most", "grade", {"show": "queue", "run": "", "type": ""}),
    Task.HALLUCINATIONS: _Place("Review the flagged hallucinations", "review", {"tab": "hallucinations"}),
    Task.REFUSALS: _Place("Review the flagged refusals", "review", {"tab": "refusals"}),
    Task.REVIEWER: _Place("Settle what waits for a reviewer", "grade", {"show": "review", "run": "", "type": ""}),
    Task.SAMPLE: _Place("Grade the blind sample", "grade", {"show": "sample"}),
    Task.EXPORT: _Place("Export the corrected golden set", "export", {}),
}


def _address(found: Overview, task: Task) -> tuple[str, dict[str, str]]:
    _, page, parameters = _PLACES[task]
    run = {"run": found.tallies.run} if parameters else {}
    return f"pages/{page}.py", {"dataset": found.failures.dataset.name} | run | parameters


def next_task(found: Overview) -> None:
    if found.mismatch:
        messages.show(messages.on_screen(found.mismatch), "warning")
        st.page_link("pages/settings.py", label="Settings", icon=":material/settings:")
    if found.next_task == Task.CORPUS:
        messages.show("The chunks that are worth grading have no text to read. Import a corpus file that has it.")
    if st.button(_PLACES[found.next_task].invitation, type="primary", icon=":material/arrow_forward:"):
        page, parameters = _address(found, found.next_task)
        st.switch_page(page, query_params=parameters)


def rates(found: Overview) -> None:
    for column, (name, rate) in zip(st.columns(len(MEASURES)), found.rates.items(), strict=True):
        meaning, moved = MEASURES[name], rate.before is not None and rate.before != rate.now
        before = f"was {percent(rate.before)}" if moved else "as before the audit"
        with column.container(border=True, height="stretch", gap=None):
            st.metric(
                f"{meaning.title} pass rate",
                percent(rate.now),
                None if rate.before is None else before,
                delta_color="off",
                delta_arrow="off",
                delta_description=f"over {counted(rate.queries, 'query', 'queries')}"
                if rate.queries
                else "nothing to score yet",
                help=meaning.explanation,
            )
            if words := sentences.against_target(rate.now, found.targets[name]):
                st.text(words)
            elif found.targets[name] is None:
                st.page_link("pages/settings.py", label=":gray[Set a target]")


def work_left(found: Overview) -> None:
    st.subheader("What is left", anchor=False)
    left = {task: count for task, count in found.left.items() if count}
    with st.container(gap=None):
        for task, count in left.items():
            page, parameters = _address(found, task)
            label = f"{sentences.WORK[task]}: **{count:,}**"
            st.page_link(page, label=label, icon=":material/chevron_right:", query_params=parameters)
        for finding in found.health:
            label, parameters = f"{finding.title}: **{finding.queries:,}**", {"view": "health"}
            st.page_link("pages/failures.py", label=label, icon=":material/warning:", query_params=parameters)
    if left or found.outlook.pairs_waiting:
        # Grounded answers say more than the queue's estimate does, and the headline has their count.
        st.caption(
            " ".join(["In this run:", *found.outlook.sentences(with_estimate=not found.tallies.suspected_labels)])
        )
    else:
        st.caption("Nothing in this run is left to grade or review.")


def trust(found: Overview) -> None:
    st.subheader("How far to trust the scores", anchor=False)
    for words in sentences.caveats(found):
        st.write(words)
    st.page_link("pages/failures.py", label="See why the tests fail", icon=":material/bar_chart:")


def all_runs(dataset: Dataset, k: int) -> None:
    def cells(scores: before_after.BeforeAfter) -> list[str]:
        shown = (scores.original, "hit_rate"), (scores.current, "hit_rate"), (scores.current, "judged")
        return [percent(means[f"{name}@{k}"] if means else None) for means, name in shown]

    st.subheader(f"How often each run finds an answer in its top {k}", anchor=False)
    every_run = before_after.all_runs(dataset, Selection(ks=(k,)))
    rows = [[run, *cells(scores), scores.queries] for run, scores in every_run.items()]
    grids.plain_table(rows, ["Run", "Original labels", "Current labels", f"Top {k} graded", "Queries"])


def holdings(dataset: Dataset) -> None:
    held = status.holdings(dataset)
    st.caption(
        f"Queries: {held.queries:,}. Chunks: {held.chunks:,}. Graded pairs: {held.labels:,}. "
        f"Judgments: {held.judgments:,}."
    )
