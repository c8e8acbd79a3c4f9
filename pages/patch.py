import re
from pathlib import PurePath

import streamlit as st

from audit.errors import RegradeError
from audit.formats.patching.fixture import Naming
from audit.formats.source import Source
from audit.workflows import versions
from audit.workflows.delivery import patch_summary, patching
from audit.workflows.delivery.patch_plan import Extras
from pages.shared import frame, grids, messages, url
from pages.shared.views import version_views

CHANGES_SHOWN = 500

dataset = frame.begin("Patch")
upload = st.file_uploader("Your own fixture: JSON, JSON Lines or YAML")
with st.container(horizontal=True, vertical_alignment="bottom"):
    corrected = {
        name: title for name, title in version_views.choices(versions.listed(dataset)).items() if name != "original"
    }
    labels = url.choice("Labels", "labels", corrected, width=170)
    field = url.text("Field of the chunk ids", "field", placeholder="relevant_chunk_ids", width=180)
    id_field = url.text("Field of the query id", "id_field", placeholder="query_id", width=160)
    references = url.toggle("Reference answers", "references", help="Patch corrected reference answers too.")
    dropped = url.toggle("Dropped queries", "dropped", help="Remove bad questions, and mark unanswerable queries.")

if upload is None:
    messages.show(
        "Upload the golden set as your repository has it. It comes back with only the corrected chunk ids changed, "
        "its layout and comments kept, and a summary for the pull request. The dataset is not changed."
    )
    st.stop()

options = patching.Options(labels, Naming(field or None, id_field or None), Extras(references, dropped))
identity = upload.file_id, options, dataset.name, dataset.stamp()
if st.session_state.get("patched", [None])[0] != identity:
    try:
        with st.spinner("Patching", show_time=True):
            source = Source.of_bytes(upload.name, upload.getvalue())
            st.session_state["patched"] = identity, patching.patch(dataset, source, options)
    except RegradeError as error:
        messages.show(re.sub(r"with --(id-)?field\.$", "in the box above.", str(error)), "error")
        st.stop()
result: patching.Patch = st.session_state["patched"][1]
report = result.report

messages.show(patch_summary.headline(report), "success" if report.changes else "note")
if report.changes:
    with st.container(horizontal=True):
        name, icon = PurePath(upload.name), ":material/download:"
        st.download_button("Patched file", result.data, name.name, type="primary", on_click="ignore", icon=icon)
        summary = patch_summary.markdown(report)
        st.download_button("Summary for the pull request", summary, f"{name.stem}.md", on_click="ignore", icon=icon)

count = sum(len(left.items) for left in report.left)
diff, changes, scores, rest = st.tabs(["Diff", "Who and why", "Effect on the scores", f"Not carried ({count:,})"])
with diff:
    st.code("\n".join(result.diff) or "No line changes.", "diff")
    if len(result.diff) == patching.DIFF_LINES:
        st.caption(f"Only the first {patching.DIFF_LINES:,} lines are shown.")
with changes:
    rows = [
        (each.query_id, patch_summary.action(each), each.chunk_id, each.grade, ", ".join(each.by), " ".join(each.notes))
        for each in report.changes[:CHANGES_SHOWN]
    ]
    grids.plain_table(rows, ["Query", "Change", "Chunk", "Grade", "By", "Why"])
    if len(report.changes) > CHANGES_SHOWN:
        st.caption(f"Only the first {CHANGES_SHOWN:,} are shown.")
with scores:
    for effect in report.scores:
        st.text(f"Run {effect.run}, on the {patch_summary.basis(effect)}")
        grids.plain_table(patch_summary.score_rows(effect), patch_summary.SCORE_TITLES, width=480)
    if not report.scores:
        messages.show("Import a run to see what the corrections do to its scores.")
with rest:
    listed = [(left, *patch_summary.examples(left)) for left in report.left]
    reasons = [(left.meaning, len(left.items), ", ".join(first) + more) for left, first, more in listed]
    if reasons:
        grids.plain_table(reasons, ["What", "Count", "Query / chunk"])
    else:
        messages.show("The patched file carries every correction.")
