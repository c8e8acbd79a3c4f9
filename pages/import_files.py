from concurrent.futures import ThreadPoolExecutor, wait

import streamlit as st

from audit.errors import RegradeError
from audit.formats import values
from audit.formats.mapping import FieldMap
from audit.formats.refusals import LayoutError, ScaleError
from audit.formats.source import Source
from audit.merging.runs import IfExists
from audit.workflows import answers, demo, importing, reading
from audit.workflows.database import DEFAULT_DATASET
from pages.shared import frame, import_views, mapping_fields, mapping_grades, messages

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
    for held in ("read_files", "outlines"):
        st.session_state.pop(held, None)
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
batch = " ".join(upload.file_id for upload in uploads)
part = st.session_state.get(f"part {batch}")
sources = [Source.of_bytes(upload.name, upload.getvalue()) for upload in uploads]
mapped: dict[str, FieldMap] = st.session_state.setdefault(f"mapped {batch}", {})
request = reading.Request(
    values.parse_grade_map(grade_map),
    dict(mapped),
    part,
    one_run=options.run is not None,
    split_contexts=st.session_state.get(f"split {batch}", False),
    separator=separator or None,
    only_referenced=only_referenced,
)
identity = batch, request, only_referenced and (target.name, target.stamp())
if st.session_state.get("read_files", [None])[0] != identity:
    st.session_state.pop("read_files", None)
    outcome: reading.Reading | RegradeError
    with messages.progress() as progress:
        unpacked = reading.unpacked(sources, request.choices())
        try:
            outcome = reading.read(sources, request, target, progress)
        except RegradeError as error:
            outcome = error
    st.session_state["read_files"] = identity, {each.name: each for each in unpacked}, outcome
_, by_name, found = st.session_state["read_files"]

parts = found.parts if isinstance(found, reading.Reading) else st.session_state.get(f"parts {batch}", [])
if parts:
    st.session_state[f"parts {batch}"] = parts
    more.selectbox("Read only the sheet, split or run", parts, None, key=f"part {batch}", width=340)


def use(file: str, mapping: FieldMap | None) -> None:
    if mapping is not None:
        mapped[file] = mapping
        st.rerun()


def ask_for_mapping(file: str) -> None:
    start, key = mapped.get(file, FieldMap()), f"{batch} {file}"
    use(file, mapping_fields.step(current.database, by_name[file], part, start, f"{key} {start}"))


def offer_saved(file: str) -> None:
    if file not in mapped:
        use(file, mapping_fields.offer_saved(current.database, by_name[file], f"{batch} {file}"))


def offer_mapping() -> None:
    if st.toggle("Columns: say what each holds", key=f"columns {batch}"):
        ask_for_mapping(st.selectbox("File", by_name, width=340) if len(by_name) > 1 else next(iter(by_name)))


if isinstance(found, ScaleError):
    mapping_grades.step(found, request.grade_map, f"map {imported}")
    offer_mapping()
    st.stop()
if isinstance(found, LayoutError):
    messages.show(f"{found.where}: {found.cause} Say below what holds what.", "error")
    offer_saved(found.file)
    ask_for_mapping(found.file)
    st.stop()
if isinstance(found, RegradeError):
    with messages.errors_shown():
        raise found
    offer_mapping()
    st.stop()
files = found.files

if st.session_state.get("import_now"):
    # In a thread of its own, since a click elsewhere stops this script at its next drawing.
    steps = [("Importing", 0.0)]
    with ThreadPoolExecutor(1) as pool, messages.progress() as progress:
        job = pool.submit(importing.import_files, target, files, options, lambda *step: steps.append(step))
        while wait([job], timeout=0.2).not_done:
            progress(*steps[-1])
    st.session_state["import_summary"] = job.result()
    st.session_state["imports_done"] = imported + 1
    frame.choose_dataset(target.name)
    st.rerun()

st.subheader("Preview", anchor=False)
for file_name in by_name:
    offer_saved(file_name)
for note in found.notes:
    import_views.note(note)
for file_name, between in found.joined.items():
    messages.show(f"{file_name}: Each context seems to join several documents, with {between} between them.")
if found.joined:
    st.checkbox("Split them into chunks", key=f"split {batch}")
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
offer_mapping()
