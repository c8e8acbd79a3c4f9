"""What every page starts from: the dataset, the person, and the bar that shows them."""

import os
from collections.abc import Iterable
from html import escape
from urllib.parse import unquote

import streamlit as st

from audit.errors import RegradeError
from audit.workflows.database import DEFAULT_DATASET, Dataset
from pages.shared import browser, messages, url
from pages.shared.server import database

_FOLLOW_SECONDS = 1


def begin(title: str, *, needs_data: bool = True) -> Dataset:
    """Draw the bar, and return the chosen dataset."""
    _follow_the_dataset()
    active, every = database().dataset_names(), database().dataset_names(archived=True)
    linked = st.query_params.get("dataset")
    wanted = linked, st.session_state.get("dataset_in_use"), os.environ.get("REGRADE_DATASET"), *active, *every
    dataset = Dataset(database(), next((name for name in wanted if name in every), DEFAULT_DATASET))
    names = [name for name in every if name in active or name == dataset.name]  # a link still opens an archived one
    settings = dataset.settings()
    remarks = [settings.description, "Archived." * (dataset.name in every and dataset.name not in active)]
    remarks += [f'"Before" is the version {settings.before}.'] * (settings.before != "original")
    with st.container(horizontal=True, vertical_alignment="center", key="bar"):
        st.html(f"<h1>{escape(title)}</h1><span>{escape(' '.join(filter(None, remarks)))}</span>")
        if names:
            st.session_state["dataset_in_use"] = dataset.name
            st.session_state["dataset_shown"] = dataset.name, dataset.uid()
            st.session_state["dataset"] = dataset.name
            st.selectbox("Dataset", names, key="dataset", on_change=_switch, label_visibility="collapsed", width=190)
        if name := person():
            st.text(name)
            with st.popover("Change name", type="tertiary"):
                _name_form("change_name")
    browser.mount("visitor", name=person(), page=title, address={"dataset": dataset.name} if names else {})
    if linked and linked not in names:
        messages.show(f'There is no dataset "{linked}".', "warning")
    if needs_data and not names:
        messages.show("There is nothing here yet. Import a golden set and a run, or try the demo.")
        st.page_link("pages/overview.py", label="Get started", icon=":material/arrow_forward:")
        st.stop()
    return dataset


def _follow_the_dataset() -> None:
    """A click was meant for the dataset on screen, and must never fall on another that has taken its place."""
    name, uid = st.session_state.pop("dataset_shown", (None, None))
    if name is None or st.query_params.get("dataset", name) != name:
        return
    if (same := database().dataset_with(uid)) is None:
        st.query_params["dataset"] = name  # so that the page says that it is gone
        st.rerun()  # which forgets the click
    if same.name != name:
        choose_dataset(same.name)


def choose_dataset(name: str) -> None:
    st.session_state["dataset_in_use"] = name
    st.query_params["dataset"] = name


def _switch() -> None:
    st.query_params.from_dict({"dataset": st.session_state["dataset"]})


def choose_run(dataset: Dataset, runs: list[str], resets: Iterable[str] = ()) -> str:
    """One choice for the pages that explain a run, so that it holds from one to the next."""
    last, names = url.last_used(f"run {dataset.name}"), {name: f"Run: {name}" for name in runs}
    last["run"] = url.choice("Run", "run", names, last.get("run"), resets, label_visibility="collapsed", width=200)
    return last["run"]


def person() -> str | None:
    """The name given in this tab, or remembered by this browser."""
    if "person" not in st.session_state:
        try:
            st.session_state["person"] = database().person(unquote(st.context.cookies.get("regrade_name", "")))
        except RegradeError:
            return None
    return str(st.session_state["person"])


def require_person() -> str:
    if (name := person()) is None:
        ask_name()
        st.stop()
    return name


def ask_name() -> None:
    st.write(
        "Your name goes with each of your judgments, so that your team can see who changed what. You give it once."
    )
    _name_form("name")


def _name_form(key: str) -> None:
    with st.form(key, border=False, width=340):
        name = st.text_input("Your name", autocomplete="name")
        if st.form_submit_button("Continue", type="primary"):
            with messages.errors_shown():
                st.session_state["person"] = database().person(name)
                st.rerun()


def follow(dataset: Dataset) -> None:
    """Draw the page again whenever anybody changes the dataset. Call it before reading anything."""
    seen = dataset.stamp()

    @st.fragment(run_every=_FOLLOW_SECONDS)
    def watch() -> None:
        if dataset.stamp() != seen:
            st.rerun()

    with st.container(key="follower"):
        watch()
