"""Commands that list, rename, archive and delete datasets and runs."""

import sys
from typing import TYPE_CHECKING

import click

from audit.cli import options
from audit.cli.output import say, show, show_json, show_table
from audit.errors import RegradeError, quoted

if TYPE_CHECKING:
    from audit.workflows.managing import Listed, Loss

_yes = click.option("--yes", is_flag=True, help="Do not ask.")
_undo = click.option("--undo", is_flag=True, help="Bring it back.")


def _show(listed: "list[Listed]", as_json: bool) -> None:
    if as_json:
        show_json(listed)
    else:
        show_table(((each.name, each.queries, each.archived) for each in listed), ["name", "queries", "archived"])


def _confirm(name: str, loss: "Loss", yes: bool) -> None:
    warning = f"Deleting {quoted(name)} cannot be undone. It would lose {loss.sentence}."
    if yes:
        return
    if not sys.stdin.isatty():
        raise RegradeError(warning, "To go ahead add --yes, or archive it instead.")
    say(warning)
    if click.prompt("Type its name to go ahead", default="", show_default=False, err=True).strip() != name:
        raise RegradeError("That is not its name.", "Nothing was deleted.")


@click.group("dataset")
def datasets() -> None:
    """List, rename, archive or delete datasets."""


@datasets.command("list")
@options.as_json
@options.store
def list_datasets(as_json: bool, db: str | None, dataset: str | None) -> None:
    """List the datasets, archived ones too."""
    from audit.workflows import managing

    listed = managing.list_datasets(options.open_database(db))
    _show([each for each in listed if dataset in (None, each.name)], as_json)


@datasets.command("rename")
@click.argument("name")
@click.argument("new_name")
@options.database
def rename_dataset(name: str, new_name: str, db: str | None) -> None:
    """Give a dataset another name."""
    from audit.workflows import managing

    show(f"Renamed to {managing.rename_dataset(options.open_dataset(db, name), new_name).name}.")


@datasets.command("archive")
@click.argument("name")
@_undo
@options.database
def archive_dataset(name: str, undo: bool, db: str | None) -> None:
    """Hide a dataset, and keep all of it."""
    from audit.workflows import managing

    managing.archive_dataset(options.open_dataset(db, name), not undo)
    show("Brought back." if undo else "Archived.")


@datasets.command("delete")
@click.argument("name")
@_yes
@options.database
def delete_dataset(name: str, yes: bool, db: str | None) -> None:
    """Delete a dataset, with its judgments."""
    from audit.workflows import managing

    target = options.open_dataset(db, name)
    loss = managing.dataset_loss(target)
    _confirm(target.name, loss, yes)
    managing.delete_dataset(target, loss)
    show(f"Deleted, with {loss.sentence}.")


@click.group("run")
def runs() -> None:
    """List, rename, archive or delete runs."""


@runs.command("list")
@options.as_json
@options.store
def list_runs(as_json: bool, db: str | None, dataset: str | None) -> None:
    """List the runs, archived ones too."""
    from audit.workflows import managing

    _show(managing.list_runs(options.open_dataset(db, dataset)), as_json)


@runs.command("rename")
@click.argument("name")
@click.argument("new_name")
@options.store
def rename_run(name: str, new_name: str, db: str | None, dataset: str | None) -> None:
    """Give a run another name."""
    from audit.workflows import managing

    show(f"Renamed to {managing.rename_run(options.open_dataset(db, dataset), name, new_name)}.")


@runs.command("archive")
@click.argument("name")
@_undo
@options.store
def archive_run(name: str, undo: bool, db: str | None, dataset: str | None) -> None:
    """Take a run out of the scores and the queue, and keep it."""
    from audit.workflows import managing

    managing.archive_run(options.open_dataset(db, dataset), name, not undo)
    show("Brought back." if undo else "Archived.")


@runs.command("delete")
@click.argument("name")
@_yes
@options.store
def delete_run(name: str, yes: bool, db: str | None, dataset: str | None) -> None:
    """Delete a run. Grades stay."""
    from audit.workflows import managing

    target = options.open_dataset(db, dataset)
    loss = managing.run_loss(target, name)
    _confirm(name, loss, yes)
    managing.delete_run(target, name, loss)
    show(f"Deleted, with {loss.sentence}.")
