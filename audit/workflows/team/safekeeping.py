"""Backing a database up, and copying one whole: to PostgreSQL, or back from a backup."""

from pathlib import Path

from audit.errors import RegradeError
from audit.formats.source import Progress, silent
from audit.workflows.database import Database
from db import copying


def back_up(database: Database, path: Path) -> None:
    """As of one moment, while people go on working. The backup is a SQLite database like any other."""
    if path.exists():
        raise RegradeError("The file exists.", "Name a new one, so that no backup is lost.", str(path))
    worth_copying(database).back_up(path)


def copy(source: Database, target: Database, progress: Progress = silent) -> dict[str, int]:
    """All or nothing, into a database that holds no dataset. Gives the rows of each table."""
    with source.read() as reading, target.write() as writing:
        if copying.holds_data(writing):
            raise RegradeError("The target already holds data.", "Copy into a new database.", target.name)
        return copying.copy(reading, writing, progress)


def worth_copying(database: Database) -> Database:
    if not database.dataset_names(archived=True):
        raise RegradeError("The database is empty, or does not exist.", "Check its path or URL.", database.name)
    return database
