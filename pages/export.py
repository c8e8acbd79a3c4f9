import streamlit as st

from audit.workflows import status
from pages.shared import frame, messages, url
from pages.shared.views import export_views, sheet_views

VIEWS = {"file": "A file", "sheet": "A sheet for an expert"}

dataset = frame.begin("Export")
held = status.holdings(dataset)
if url.tabs("Export", "view", VIEWS) == "file":
    with messages.errors_shown():
        export_views.file(dataset, held)
else:
    out, back = st.columns(2, gap="large")
    with out, messages.errors_shown():
        sheet_views.going_out(dataset, held)
    with back, messages.errors_shown():
        sheet_views.coming_back(dataset)
