"""Renaming, archiving and deleting runs and datasets."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import streamlit as st

from audit.workflows import managing
from audit.workflows.database import Database, Dataset
from audit.workflows.managing import Listed, Loss
from pages.shared import frame, grids, messages


class _Actions(NamedTuple):
    rename: Callable[[str], object]
    archive: Callable[[bool], None]
    loss: Callable[[], Loss]
    delete: Callable[[Loss], None]


def runs(dataset: Dataset) -> None:
    st.subheader("Runs of this dataset", anchor=False)
    if chosen := _choose("run", managing.list_runs(dataset)):
        run = dataset, chosen.name
        rename, archive = partial(managing.rename_run, *run), partial(managing.archive_run, *run)
        _manage(
            "run",
            chosen,
            _Actions(rename, archive, partial(managing.run_loss, *run), partial(managing.delete_run, *run)),
        )


def datasets(database: Database, current: Dataset) -> None:
    st.subheader("Datasets", anchor=False)
    if chosen := _choose("dataset", managing.list_datasets(database)):
        dataset = Dataset(database, chosen.name)

        def rename(name: str) -> None:
            renamed = managing.rename_dataset(dataset, name)
            if dataset == current:
                frame.choose_dataset(renamed.name)

        def delete(agreed: Loss) -> None:
            managing.delete_dataset(dataset, agreed)
            if dataset == current:
                st.query_params.pop("dataset", None)

        archive, loss = partial(managing.archive_dataset, dataset), partial(managing.dataset_loss, dataset)
        _manage("dataset", chosen, _Actions(rename, archive, loss, delete))


def _choose(kind: str, listed: list[Listed]) -> Listed | None:
    if not listed:
        messages.show(f"There is no {kind}.")
        return None
    grids.plain_table(
        [(each.name, each.queries, "archived" * each.archived) for each in listed], ["Name", "Queries", ""]
    )
    by_name = {each.name: each for each in listed}
    name = st.selectbox(f"The {kind} to change", by_name, None, key=f"managed {kind} {list(by_name)}")
    return by_name[name] if name else None


def _manage(kind: str, chosen: Listed, actions: _Actions) -> None:
    key = f"{kind} {chosen.name}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(f"New name of the {kind}", chosen.name, key=f"rename {key}")
        renames = st.button("Rename", key=f"renames {key}")
        archives = st.button("Bring back" if chosen.archived else "Archive", key=f"archives {key}")
        deletes = st.button("Delete…", key=f"deletes {key}")
    with messages.errors_shown():
        if renames:
            actions.rename(name)
            _done(f"Renamed {chosen.name}.")
        if archives:
            actions.archive(not chosen.archived)
            _done(f"{'Brought back' if chosen.archived else 'Archived'} {chosen.name}.")
        if deletes:
            _confirm(chosen.name, actions.loss(), actions.delete)


@st.dialog("Delete for good?")
def _confirm(name: str, loss: Loss, delete: Callable[[Loss], None]) -> None:
    messages.show(
        f'Deleting "{name}" cannot be undone. It would lose {loss.sentence}. Archiving loses nothing.', "warning"
    )
    with st.form("confirm deletion", border=False):
        typed = st.text_input("Type its name to go ahead")
        if st.form_submit_button("Delete", type="primary"):
            if typed.strip() != name:
                messages.show("That is not its name.", "error")
                return
            with messages.errors_shown(), st.spinner("Deleting"):
                delete(loss)
                _done(f"Deleted {name}.")


def _done(message: str) -> None:
    messages.show_after_rerun(message)
    st.rerun()
