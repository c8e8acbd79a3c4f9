"""The app: its pages, and the HTTP routes beside them. Start it with `regrade serve` or `streamlit run app.py`."""

import gc

import streamlit as st

from pages.shared import guard, messages, routes
from pages.shared.browser import STATIC


def main() -> None:
    st.set_page_config(page_icon=str(STATIC / "icon.svg"), layout="wide")
    st.logo(str(STATIC / "icon.svg"))
    st.html(STATIC / "app.css")
    pages = [
        st.Page("pages/overview.py", title="Overview", default=True),
        st.Page("pages/grade.py", title="Grade"),
        st.Page("pages/review.py", title="Review"),
        st.Page("pages/suggestions.py", title="Suggestions"),
        st.Page("pages/failures.py", title="Failures"),
        st.Page("pages/metrics.py", title="Metrics"),
        st.Page("pages/compare.py", title="Compare"),
        st.Page("pages/team.py", title="Team"),
        st.Page("pages/history.py", title="History"),
        st.Page("pages/versions.py", title="Versions"),
        st.Page("pages/import_files.py", title="Import", url_path="import"),
        st.Page("pages/export.py", title="Export"),
        st.Page("pages/patch.py", title="Patch"),
        st.Page("pages/settings.py", title="Settings"),
    ]
    page = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{page.title} · Regrade")
    with messages.errors_shown():
        page.run()


guard.refuse_public_address()
gc.set_threshold(50_000)  # at the default of 700, loading a large dataset is mostly garbage collection
# A callable, because with a script a deep link on a cold server would run the page file without this one.
app = st.App(main, routes=routes.all_routes(), middleware=guard.middleware())
