import streamlit as st

from audit import limits
from audit.taxonomy.categories import MEASURES
from audit.workflows import status
from pages.shared import frame, messages, url
from pages.shared.views import managing_views

dataset = frame.begin("Settings")
settings = dataset.settings()
about = {name: field.description for name, field in type(settings).model_fields.items()}
grades, units = {1: "Grade 1 or 2", 2: "Grade 2"}, ["chunk", "parent"]
fields = sorted({*status.chunk_fields(dataset), *settings.show_metadata})

messages.show_pending()
if url.tabs("View", "view", {"rules": "This dataset", "manage": "Runs and datasets"}) == "manage":
    left, right = st.columns(2, gap="large")
    with left:
        managing_views.runs(dataset)
    with right:
        managing_views.datasets(dataset.database, dataset)
    st.stop()

with st.form(f"settings {dataset.name}", border=False, width=820):
    with st.container(horizontal=True):
        k = st.number_input("A pass needs a relevant chunk in the top", 1, limits.CUTOFF, settings.k, help=about["k"])
        min_grade = st.selectbox(
            "Relevant means", grades, settings.min_grade - 1, grades.__getitem__, help=about["min_grade"]
        )
        score_by = st.selectbox("Score by", units, units.index(settings.score_by), help=about["score_by"])
    with st.container(horizontal=True):
        targets = {}
        for name, meaning in MEASURES.items():
            setting, share = f"target_{name}", getattr(settings, f"target_{name}")
            label, shown = f"{meaning.title} target (%)", None if share is None else 100 * share
            given = st.number_input(label, 0.0, 100.0, shown, 1.0, "%.1f", placeholder="None", help=about[setting])
            targets[setting] = None if given is None else round(given / 100, 10)
    with st.container(horizontal=True):
        size = st.number_input(
            "Queries in the blind sample",
            10,
            limits.SAMPLE_QUERIES,
            settings.sample_size,
            10,
            help=about["sample_size"],
        )
        seed = st.number_input("Its seed", 0, (1 << 31) - 1, settings.sample_seed, help=about["sample_seed"])
    changes = {
        **targets,
        "sample_size": size,
        "sample_seed": seed,
        "k": k,
        "min_grade": min_grade,
        "score_by": score_by,
        "flag_threshold": st.number_input(
            "Flag a claim from a doubt of",
            0.000001,
            1.0,
            settings.flag_threshold,
            0.05,
            "%.3f",
            help=about["flag_threshold"],
            width=260,
        ),
        "show_metadata": st.multiselect(
            "Chunk metadata shown to graders",
            fields,
            settings.show_metadata,
            accept_new_options=True,
            help=about["show_metadata"],
        ),
        "guideline": st.text_area("Grading guideline", settings.guideline, height=200, help=about["guideline"]),
        "description": st.text_input("Description", settings.description, help=about["description"]),
    }
    if st.form_submit_button("Save", type="primary"):
        dataset.change_settings(changes)
        messages.show_after_rerun("Saved.")
        st.rerun()
