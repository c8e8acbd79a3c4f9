"""The parts of the Team page."""

from datetime import UTC

import streamlit as st

from audit.records import GRADES
from audit.workflows.database import Dataset
from audit.workflows.grading import history
from audit.workflows.team.agreement import Agreement
from pages.shared import frame, grids, messages, url

_MOST_COUPLES = 50


def _shown(value: float | None, spec: str = ".2f") -> str:
    return "–" if value is None else f"{value:{spec}}"


def tiles(dataset: Dataset, found: Agreement) -> None:
    alpha, shared, disputed = st.columns(3)
    meaning = "Krippendorff's ordinal alpha: 1 is full agreement, 0 is chance. From 0.8 labels are usually relied on."
    alpha.metric("Agreement", _shown(found.alpha), help=meaning, border=True)
    shared.metric("Chunks graded by several people", f"{found.shared:,}", border=True)
    disputed.metric("Disputed", f"{found.disputed:,}", border=True)
    if found.undefined:
        messages.show(found.undefined)
    if found.disputed or any(person.unsure for person in found.people):
        place = {"dataset": dataset.name, "show": "review", "run": "", "type": ""}
        st.page_link(
            "pages/grade.py", label="Settle the disputed and unsure", icon=":material/gavel:", query_params=place
        )


def people(found: Agreement) -> None:
    st.subheader("People", anchor=False)
    rows = [
        [
            *(each.name, each.graded, each.unsure, _shown(each.per_minute, ".1f")),
            f"{each.last_seen:%Y-%m-%d %H:%M}" if each.last_seen else "–",
            f"{each.upheld:.0%} of {each.ruled_on:,}" if each.ruled_on else "–",
        ]
        for each in found.people
    ]
    grids.plain_table(rows, ["", "Graded", "Unsure", "Grades a minute", "Last graded (UTC)", "Upheld by reviewers"])


def couples(found: Agreement) -> None:
    if not found.pairs:
        return
    st.subheader("Two by two", anchor=False)
    table, matrix = st.columns([3, 2], gap="large")
    largest = sorted(found.pairs, key=lambda couple: -couple.n)[:_MOST_COUPLES]
    with table:
        rows = [[c.a, c.b, c.n, _shown(c.agreed, ".0%"), _shown(c.kappa), _shown(c.weighted_kappa)] for c in largest]
        grids.plain_table(rows, ["", "", "Both graded", "Same grade", "Kappa", "Weighted kappa"])
        st.caption("Kappa discounts agreement by chance. Weighted, a 0 against a 2 counts for more than a near miss.")
        if len(largest) < len(found.pairs):
            st.caption(f"The {len(largest)} of {len(found.pairs):,} who share most. `regrade agreement` lists all.")
    with matrix:
        by_key = {f"{couple.a}\t{couple.b}": couple for couple in largest}
        couple = by_key[url.choice("Their grades", "couple", {key: f"{c.a} and {c.b}" for key, c in by_key.items()})]
        counts = [[f"{couple.a}: {grade}", *couple.confusion[grade]] for grade in GRADES]
        grids.plain_table(counts, ["", *(f"{couple.b}: {grade}" for grade in GRADES)])


def revert(dataset: Dataset) -> None:
    with st.expander("Revert somebody's work"):
        with st.container(horizontal=True):
            whose = st.selectbox("Whose", history.people(dataset), None, key=f"whose {dataset.name}")
            labels = "From (UTC)", "Until (UTC)"
            since, until = (st.datetime_input(label, None, step=60) for label in labels)
            why = st.text_input("Why (optional)")
        if not whose:
            return
        since, until = (moment and moment.replace(tzinfo=UTC) for moment in (since, until))
        numbers = history.work_of(dataset, whose, since, until)
        st.caption("Reverting adds entries to History and erases none, so it can be reverted in turn.")
        if (person := frame.person()) is None:
            frame.ask_name()
        elif st.button(f"Revert {len(numbers):,} of their entries", disabled=not numbers, key="revert work"):
            messages.show_after_rerun(f"Entries reverted: {history.revert(dataset, person, numbers, why):,}.")
            st.rerun()
