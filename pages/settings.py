import streamlit as st

from audit import limits
from audit.workflows import status
from pages.shared import frame, messages

dataset = frame.begin("Settings")
settings = dataset.settings()
about = {name: field.description for name, field in type(settings).model_fields.items()}
grades, units = {1: "Grade 1 or 2", 2: "Grade 2"}, ["chunk", "parent"]
fields = sorted({*status.chunk_fields(dataset), *settings.show_metadata})

messages.show_pending()
with st.form(f"settings {dataset.name}", border=False, width=820):
    with st.container(horizontal=True):
        k = st.number_input("A pass needs a relevant chunk in the top", 1, limits.CUTOFF, settings.k, help=about["k"])
        min_grade = st.selectbox(
            "Relevant means", grades, settings.min_grade - 1, grades.__getitem__, help=about["min_grade"]
        )
        score_by = st.selectbox("Score by", units, units.index(settings.score_by), help=about["score_by"])
    changes = {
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
