import streamlit as st

from audit.workflows.team import agreement
from pages.shared import frame, messages
from pages.shared.views import team_views

dataset = frame.begin("Team")
frame.follow(dataset)
messages.show_pending()
found = agreement.measure(dataset)
if not found.people:
    messages.show("Nobody has graded anything yet. Once two people grade the same chunks, their agreement shows here.")
    st.page_link("pages/grade.py", label="Start grading", icon=":material/keyboard:")
    st.stop()

team_views.tiles(dataset, found)
team_views.people(found)
team_views.couples(found)
team_views.revert(dataset)
