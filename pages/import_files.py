from functools import partial

import streamlit as st

from audit.formats import values
from audit.merging.runs import IfExists
from audit.workflows.database import DEFAULT_DATASET
from audit.workflows.intake import demo, importing, reading
from audit.workflows.reviewing import answers
from pages.shared import frame, messages
from pages.shared.views import import_views, mapping_uploads

IF_EXISTS = {IfExists.REFUSE: "Stop and tell me", IfExists.REPLACE: "Replace", IfExists.APPEND: "Append"}

current = frame.begin("Import", needs_data=False)
imported = st.session_state.get("imports_done", 0)  # a new key empties the uploader

if done := st.session_state.pop("import_summary", None):
    messages.show(f"Imported into the dataset {done.dataset}.", "success")
    import_views.summary(done)
    with st.container(horizontal=True):
        st.page_link("pages/grade.py", label="Start grading", icon=":material/keyboard:")
        st.page_link("pages/metrics.py", label="See the scores", icon=":material/bar_chart:")

uploads = st.file_uploader(
    "Golden sets, runs and corpora: JSON, YAML, CSV, xlsx, Parquet or TREC files, also in a zip, or as saved by Ragas, "
    "DeepEval, LlamaIndex, BEIR, Quepid, Phoenix or TruLens",
    accept_multiple_files=True,
    key=f"uploads {imported}",
)
suggested = DEFAULT_DATASET if current.name == demo.NAME else current.name  # real data never joins the demo unasked
name = st.text_input("Into the dataset", suggested, help="Type a new name to start another dataset.", width=340)
more = st.expander("Options")
with more, st.container(horizontal=True):
    run = st.text_input("Name of the run", placeholder="The file's name", key=f"run {imported}")
    grade_map = st.text_input(
        "Grade map",
        placeholder="0=0,1=0,2=1,3=2",
        help="For grades on another scale than 0, 1, 2.",
        key=f"map {imported}",
    )
    if_exists = st.selectbox("If the run exists", IF_EXISTS, format_func=IF_EXISTS.__getitem__, key=f"if {imported}")
with more, st.container(horizontal=True, vertical_alignment="bottom"):
    separator = st.text_input(
        "Split contexts at",
        help="The text between the documents of a joined context. `\\n` is a line break.",
        key=f"separator {imported}",
        width=200,
    )
    only_referenced = st.checkbox(
        "Of a corpus, keep only the chunks that labels and runs refer to", key=f"referenced {imported}"
    )

if not uploads:
    mapping_uploads.forget()
    st.caption("One line of JSON Lines can hold a query's labels, what was retrieved for it, or both:")
    st.code(
        '{"query_id": "q1", "query": "Who audits Norvane?", "relevant_chunk_ids": ["c7"],'
        ' "retrieved": [{"chunk_id": "c3", "text": "…"}]}',
        "json",
        wrap_lines=True,
    )
    if answers.runs_with_answers(current):
        import_views.verdict_upload(current)
    st.stop()

target = current.database.dataset(name, may_be_new=True)
options = importing.Options(run.strip() or None, if_exists)
request = reading.Request(
    values.parse_grade_map(grade_map),
    one_run=options.run is not None,
    separator=separator or None,
    only_referenced=only_referenced,
)
given = mapping_uploads.Uploads.of(uploads)
if (found := given.read(request, target, f"map {imported}")) is None:
    st.stop()
files = found.files

if st.session_state.get("import_now"):
    st.session_state["import_summary"] = messages.to_the_end(partial(importing.import_files, target, files, options))
    st.session_state["imports_done"] = imported + 1
    frame.choose_dataset(target.name)
    st.rerun()

st.subheader("Preview", anchor=False)
given.offer_choices(found, target)
with messages.errors_shown():
    with st.spinner("Comparing with the dataset", show_time=True):
        preview = importing.preview(target, files, options)
    import_views.summary(preview)
    if not preview.changes_anything:
        messages.show("All of this is there already.")
    st.button("Import", type="primary", disabled=not preview.changes_anything, key="import_now")
with st.expander("First rows, as they were understood"):
    for file in files:
        import_views.sample(file, file.name)
given.offer_mapping(target)
