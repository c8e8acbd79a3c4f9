"""The context and answer metrics, and how well the checks agree with people."""

import streamlit as st

from audit.answers.meanings import MEANINGS
from audit.answers.threshold import ENOUGH_OF_EACH, Agreement
from audit.workflows.database import Dataset
from audit.workflows.reviewing import answers
from audit.workflows.reviewing.answers import AnswerReport, Mean
from audit.workflows.scoring import before_after
from audit.workflows.scoring.scores import Selection
from pages.shared import messages, url
from pages.shared.grids import plain_table
from pages.shared.views import charts

_TILES = "faithfulness", "hallucination_rate", "context_precision", "context_recall"
_MOST_GROUPS = 50


def metrics(dataset: Dataset, runs: list[str]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        run = url.choice("Run", "run", runs, width=280)
        by = url.choice("Group by", "by", before_after.group_fields(dataset, run), width=280)
    with messages.progress() as progress:
        report = answers.report(dataset, Selection(run, by=by), progress=progress)

    for column, name in zip(st.columns(len(_TILES)), _TILES, strict=True):
        mean, meaning = report.means[name], MEANINGS[name]
        column.metric(
            meaning.title,
            _figure(mean.value),
            None if mean.confirmed is None else f"{mean.confirmed:.0%} confirmed by people",
            delta_color="off",
            delta_arrow="off",
            help=f"`{name}`: {meaning.explanation}",
            border=True,
        )
    table, outcomes = st.columns([3, 2], gap="large")
    with table:
        st.subheader("Every metric", anchor=False)
        rows = [[f"{MEANINGS[name].title} ({name})", *_cells(mean)] for name, mean in report.means.items()]
        rows += [[f"Your evaluator's {name}", *_cells(mean)] for name, mean in report.imported.items()]
        plain_table(rows, ["", "Mean", "Queries", "Confirmed by people"])
    with outcomes:
        _outcomes(report, run)

    st.subheader("By group", anchor=False)
    rows = [[group, *map(_figure, means.values())] for group, means in list(report.by.items())[:_MOST_GROUPS]]
    plain_table(rows, [by, *(meaning.title for meaning in MEANINGS.values())])
    if len(report.by) > _MOST_GROUPS:
        st.caption(f"The first {_MOST_GROUPS} of {len(report.by):,} groups.")
    if report.tally.answers:
        _calibration(dataset)


def _figure(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


def _cells(mean: Mean) -> list[object]:
    return [_figure(mean.value), mean.queries, mean.undefined if mean.confirmed is None else f"{mean.confirmed:.0%}"]


def _outcomes(report: AnswerReport, run: str) -> None:
    st.subheader("Outcomes", anchor=False)
    tally = report.tally
    if not tally.answers:
        messages.show("This run has no answers. Give its records an answer field to have them checked.")
        return
    charts.outcomes(tally)
    severities = ", ".join(f"{count:,} {name}" for name, count in tally.severity.items())
    st.caption(
        f"Hallucinations: {severities}. Answers that are wrong, or suspected of it, without one: {tally.wrong:,}."
    )
    st.page_link("pages/review.py", label="Review the flags", icon=":material/fact_check:", query_params={"run": run})


def _calibration(dataset: Dataset) -> None:
    st.subheader("How good are the flags?", anchor=False)
    with messages.progress() as progress:
        found = answers.calibration(dataset, progress)

    def row(title: str, agreement: Agreement) -> list[object]:
        return [title, agreement.verdicts, *map(_figure, agreement[1:])]

    rows = [row("Refusals", found.refusals), row(f"Hallucinations, from {found.threshold:.3f}", found.hallucinations)]
    if found.refit:
        rows.append(
            row(f"Refitted to {found.refit.threshold:.3f}, on verdicts left out of the fit", found.refit.held_out)
        )
    plain_table(rows, ["Flags, in all runs", "People's verdicts", "Precision", "Recall", "F1"])
    st.caption("Recall looks better than it is until people also review answers that were not flagged.")
    if found.refit is None:
        st.caption(
            f"A refit needs verdicts on {ENOUGH_OF_EACH} hallucinations and {ENOUGH_OF_EACH} answers without one."
        )
    elif found.refit_is_better and st.button("Use the refitted threshold", type="primary"):
        dataset.change_settings({"flag_threshold": found.refit.threshold})
        st.rerun()
