"""The tabs of the Failures page. Each draws its charts, and says which tests its table lists until one is clicked."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from audit.metrics.arrays import Mask
from audit.reporting import charts, sentences
from audit.workflows.explaining import health, taxonomy, trail
from audit.workflows.explaining.failures import FIELD, SCORE, Breakdown, Failures
from pages.shared import grids, messages, url

FILTERS = "category", "outcome", "standing", "group"
_COMPACT: dict[str, Any] = {"label_visibility": "collapsed", "width": 220, "resets": ["group", "page"]}


class Drawn(NamedTuple):
    breakdowns: list[Breakdown]
    listed: Mask
    listed_are: str


def group_key(facet: str, group: str) -> str:
    return f"{facet}\t{group}"


def _pick(key: str, breakdown: Breakdown) -> None:
    for name in (*FILTERS, "page"):
        st.query_params.pop(name, None)
    for point in st.session_state[key].selection.get(charts.PICKED, []):
        st.query_params.update({breakdown.shade: point["shade"], "standing": point["standing"]})
        if breakdown.key != breakdown.shade:
            st.query_params["group"] = group_key(breakdown.key, point["group"])
    # The filter lives in the address. A chart that kept its selection would not report the same bar again.
    st.session_state["picks"] = st.session_state.get("picks", 0) + 1


def _chart(found: Failures, key: str, title: str, empty: str, among: Mask | None = None) -> Breakdown:
    breakdown = found.breakdown(key, among)
    st.subheader(title, anchor=False)
    if not breakdown.bars:
        messages.show(empty)
        return breakdown
    shown = len({bar.group for bar in breakdown.bars})
    name = f"chart {key} {st.session_state.get('picks', 0)}"
    chart = charts.stacked(breakdown.bars, clickable=True)
    st.altair_chart(chart, height=max(250, 110 + 18 * shown), key=name, on_select=partial(_pick, name, breakdown))
    if shown < breakdown.groups:
        st.caption(f"The {shown} largest of {breakdown.groups:,} groups.")
    return breakdown


def categories(found: Failures, controls: DeltaGenerator) -> Drawn:
    with controls:
        by = url.choice("Group by", "by", {name: f"Group by {name}" for name in found.fields}, **_COMPACT)
    left, right = st.columns(2, gap="large")
    with left:
        key, title = ("outcome", "Answers by outcome") if found.by_outcome else ("category", "Tests by category")
        whole = _chart(found, key, title, "The run has no queries.")
    with right:
        groups = _chart(found, FIELD + by, "Failures and wrong labels, by group", "Nothing fails.", found.ever_failing)
    return Drawn([whole, groups], found.failing, "failing")


def fixes(found: Failures, _: DeltaGenerator) -> Drawn:
    rows = sentences.fix_rows(taxonomy.tallies(found).fixes)
    st.subheader("What would fix them", anchor=False)
    if rows:
        grids.plain_table(rows, sentences.FIX_COLUMNS)
        st.caption(sentences.FIXES_OVERLAP)
    else:
        messages.show("Nothing fails, so there is nothing to fix.")
    shown = {
        "reason": ("Why the gaps", "There is no retrieval gap."),
        "rank": ("Rank of the first relevant chunk", "No query has labels yet."),
        "severity": ("How bad the hallucinations are", "No answer is flagged as a hallucination."),
    }
    drawn = [found.breakdown("fix")]
    for column, (key, words) in zip(st.columns(len(shown), gap="medium"), shown.items(), strict=True):
        with column:
            drawn.append(_chart(found, key, *words))
    return Drawn(drawn, found.failing, "failing")


def changes(found: Failures, _: DeltaGenerator) -> Drawn:
    messages.show(sentences.changed(taxonomy.tallies(found)))
    moves, course = st.columns([3, 2], gap="large")
    with moves:
        drawn = [_chart(found, "move", "From which category to which", "No test has changed its category yet.")]
    with course:
        st.subheader("Over the course of the audit", anchor=False)
        points = trail.course(found.dataset, found.audit, found.progress)
        if len({point.judgments for point in points}) > 1:
            st.altair_chart(charts.course(points), height=250)
        else:
            messages.show("Nobody has judged anything yet.")
    if found.any_of("flip").any():
        flips, people = st.columns([3, 2], gap="large")
        with flips:
            drawn.append(_chart(found, "flip", "Tests that flipped", ""))
        with people:
            drawn.append(_chart(found, "person", "Whose judgments flipped them", "No judgment is in force."))
    return Drawn(drawn, found.any_of("move", "flip"), "changed")


def evaluator(found: Failures, controls: DeltaGenerator) -> Drawn:
    given = {"passed": "Its verdict: passed"} if (found.imported.passed >= 0).any() else {}
    given |= {SCORE + name: f"Its score: {name}" for name in found.imported.scores}
    if not given:
        messages.show("This run came with no passed or scores field. Import them to set your evaluator beside Regrade.")
        return Drawn([], np.zeros_like(found.failing), "")
    with controls:
        key = url.choice("Your evaluator's", "score", given, **_COMPACT)
    if words := sentences.evaluator(taxonomy.tallies(found)):
        messages.show(words)
    left, right = st.columns(2, gap="large")
    with left:
        theirs = _chart(found, key, "What your evaluator said, and what Regrade finds", "Nothing to set beside it.")
    with right:
        differences = _chart(found, "disagreement", "Where they disagree", "They agree wherever both have a verdict.")
    return Drawn([theirs, differences], found.any_of("disagreement"), "disputed")


def tags(found: Failures, _: DeltaGenerator) -> Drawn:
    empty = "No query has a tag yet. Tick rows below, or filter them, and name their root cause."
    return Drawn([_chart(found, "tag", "Your root causes", empty)], found.failing, "failing")


def golden_set(found: Failures, _: DeltaGenerator) -> Drawn:
    st.subheader("Health of the golden set", anchor=False)
    findings = health.check(found.dataset)
    grids.plain_table(sentences.health_rows(findings), sentences.HEALTH_COLUMNS)
    return Drawn([found.breakdown("health")], found.any_of("health"), "affected")


VIEWS: dict[str, tuple[str, Callable[[Failures, DeltaGenerator], Drawn]]] = {
    "categories": ("Categories", categories),
    "fixes": ("Causes and fixes", fixes),
    "changes": ("What changed", changes),
    "evaluator": ("Your evaluator", evaluator),
    "tags": ("Tags", tags),
    "health": ("Golden set", golden_set),
}
