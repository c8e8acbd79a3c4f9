"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from audit.errors import RegradeError

if TYPE_CHECKING:
    from audit.workflows.database import Database, Dataset

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(path_type=Path, readable=False)


def which_labels(_context: click.Context, _parameter: click.Parameter, name: str) -> str:
    return name.lower() if name.lower() in ("current", "original") else name


as_json = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")
run = click.option("--run", metavar="NAME", help="The run. May be left out when there is one.")
labels = click.option(
    "--labels", metavar="current|original|VERSION", default="current", show_default=True, callback=which_labels
)
grade_map = click.option("--grade-map", metavar="0=0,1=0,2=1,3=2", help="What the grades of another scale mean.")
database = click.option("--db", metavar="PATH_OR_URL", help="Default: $REGRADE_DB, else ./regrade.db.")


def store(command: Command) -> Command:
    return database(click.option("--dataset", metavar="NAME", help="Default: the only dataset.")(command))


def open_database(db: str | None, *, create: bool = False) -> "Database":
    from audit.workflows.database import Database

    opened = Database(db, create=create)
    click.get_current_context().call_on_close(opened.close)
    return opened


def open_dataset(db: str | None, name: str | None, *, create: bool = False, may_be_new: bool = False) -> "Dataset":
    return open_database(db, create=create).dataset(name, may_be_new=may_be_new)


def refuse_database(output: Path | None, source: "Dataset") -> None:
    own = {Path(source.database.name + ending).resolve() for ending in ("", "-wal", "-shm")}
    if output and output.resolve() in own:
        raise RegradeError("That is the database.", "Write to another file.", str(output))
