import streamlit as st

from audit.workflows import versions
from pages.shared import frame, grids, messages, url
from pages.shared.views import version_views

dataset = frame.begin("Versions")
messages.show_pending()
st.write("A version is the golden set at one moment. You can score, export and measure against it later.")
with st.form("freeze", clear_on_submit=True, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
    name = st.text_input("Name", placeholder="v1", width=200)
    which = st.selectbox("Labels", version_views.BUILT_IN, format_func=version_views.BUILT_IN.__getitem__, width=220)
    note = st.text_input("Note (optional)")
    if st.form_submit_button("Freeze", type="primary"):
        with messages.errors_shown(), st.spinner("Reading the labels"):
            messages.show_after_rerun(f"Froze {versions.freeze(dataset, name, which, note).name}.")
            st.rerun()

listed = versions.listed(dataset)
if listed:
    grids.plain_table([each.row for each in reversed(listed)], versions.COLUMNS)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        version_views.choose_before(dataset, listed)
        with st.popover("Forget a version", type="tertiary"):
            doomed = st.selectbox("Version", [each.name for each in listed], None)
            st.caption("Its name goes for good. No label or judgment goes with it.")
            if st.button("Forget it", disabled=not doomed) and doomed:
                versions.delete(dataset, doomed)
                messages.show_after_rerun(f"Forgot {doomed}.")
                st.rerun()
else:
    messages.show("There is no version yet. An import that replaces labels freezes one by itself.")

st.subheader("What changed", anchor=False)
names = version_views.choices(listed)
with st.container(horizontal=True, vertical_alignment="bottom"):
    before = url.choice("From", "from", names, listed[-1].name if listed else "original", ["page"], width=260)
    after = url.choice("To", "to", names, "current", ["page"], width=260)
version_views.difference(dataset, before, after)
