"""Handles on a database and on one of its datasets, from which every workflow starts."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from audit import limits
from audit.errors import RegradeError, UnavailableError, quoted
from audit.settings import Settings
from db import datasets, versions
from db.errors import StoreError
from db.store import Connection, Store

DEFAULT_DATASET = "default"


def checked_name(name: str, of: str) -> str:
    """The name of a dataset, run or person, without stray spaces."""
    name = " ".join(name.split())
    if not (0 < len(name) <= limits.NAME_CHARACTERS and name.replace("\u200c", "").isprintable()):
        raise RegradeError(
            f"{quoted(name)} cannot be the name of a {of}.", f"Use 1 to {limits.NAME_CHARACTERS} printable characters."
        )
    return name


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except StoreError as error:
        raise UnavailableError(str(error), "Nothing was changed.") from error


class Database:
    def __init__(self, location: str | None = None, *, create: bool = True) -> None:
        self.location = location or os.environ.get("REGRADE_DB") or "regrade.db"
        with _explained():
            self._store = Store(self.location, create=create)
        self.name = self._store.name
        self.in_memory: dict[str, Any] = {}  # for each dataset, what `live` keeps

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with _explained(), self._store.read() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        with _explained(), self._store.write() as connection:
            yield connection

    def back_up(self, path: Path) -> None:
        with _explained():
            self._store.back_up(path)

    def close(self) -> None:
        self._store.close()

    def dataset_names(self, *, archived: bool = False) -> list[str]:
        """With `archived`, those too."""
        with self.read() as connection:
            return [row.name for row in datasets.listed(connection) if archived or row.state != "archived"]

    def dataset_with(self, uid: str) -> "Dataset | None":
        """Whatever it is called by now."""
        with self.read() as connection:
            return next((Dataset(self, row.name) for row in datasets.listed(connection) if row.uid == uid), None)

    def dataset(self, name: str | None = None, *, may_be_new: bool = False) -> "Dataset":
        """The named dataset, else the only one, else `default` in an empty database."""
        names = self.dataset_names(archived=name is not None)
        if name is None and not names and (archived := self.dataset_names(archived=True)):
            raise RegradeError("Every dataset is archived.", f"Name one with --dataset: {', '.join(archived)}.")
        if name is None and len(names) > 1:
            raise RegradeError("The database has several datasets.", f"Choose with --dataset: {', '.join(names)}.")
        name = (names or [DEFAULT_DATASET])[0] if name is None else checked_name(name, "dataset")
        if name not in names and not may_be_new and (names or name != DEFAULT_DATASET):
            cure = f"Choose one of: {', '.join(names)}." if names else "The database is empty: import a file first."
            raise RegradeError(f"There is no dataset {quoted(name)}.", cure)
        return Dataset(self, name)

    def person(self, name: str) -> str:
        """A person's name as it was first spelled."""
        name = checked_name(name, "person")
        with self.read() as connection:
            known = datasets.find_person(connection, name)
        return str(known.name) if known else name

    @cached_property
    def signing_key(self) -> str:
        with self.read() as connection:
            if key := datasets.signing_key(connection):
                return key
        with self.write() as connection:
            return datasets.ensure_signing_key(connection)


@dataclass(frozen=True)
class Transaction:
    """An open transaction, and the dataset as it stood at its start."""

    connection: Connection
    id: int
    uid: str
    settings: Settings
    generation: int
    revision: int

    def after(self, entries: int) -> "Transaction":
        """The same transaction, once it has added that many entries to the log."""
        return replace(self, revision=self.revision + entries)

    def start_generation(self) -> None:
        """Makes every process load the dataset afresh."""
        datasets.update(self.connection, self.id, generation=self.generation + 1)

    def change_settings(self, changes: Mapping[str, Any]) -> Settings:
        settings = self.settings.changed(changes)
        befores = ["original", *(row.name for row in versions.listed(self.connection, self.id))]
        if settings.before not in befores:
            raise RegradeError(f"before cannot be {quoted(settings.before)}.", f"Use one of: {', '.join(befores)}.")
        datasets.update(self.connection, self.id, settings=settings.model_dump(mode="json", exclude_defaults=True))
        return settings


@dataclass(frozen=True)
class Dataset:
    """One that does not exist reads as empty, and comes to exist with its first write."""

    database: Database
    name: str

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        with self.database.read() as connection:
            yield self._transaction(connection, lock=False)

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        with self.database.write() as connection:
            transaction = self._transaction(connection, lock=True)
            if not transaction.uid:
                datasets.ensure(connection, self.name)
                transaction = self._transaction(connection, lock=True)
            yield transaction

    @contextmanager
    def change(self) -> Iterator[Transaction]:
        """As `write`, for what makes no sense in a dataset that is not there."""
        with self.database.write() as connection:
            transaction = self._transaction(connection, lock=True)
            if not transaction.uid:
                raise RegradeError(f"There is no dataset {quoted(self.name)}.", "It may have been renamed or deleted.")
            yield transaction

    def forget(self) -> None:
        self.database.in_memory.pop(self.name, None)

    def _transaction(self, connection: Connection, *, lock: bool) -> Transaction:
        row = datasets.find(connection, self.name, lock=lock)
        if row is None or row.state == datasets.STAGING:
            return Transaction(connection, 0, "", Settings(), 0, 0)
        return Transaction(connection, row.id, row.uid, Settings(**row.settings), row.generation, row.revision)

    def settings(self) -> Settings:
        with self.read() as transaction:
            return transaction.settings

    def change_settings(self, changes: Mapping[str, Any]) -> Settings:
        with self.write() as transaction:
            return transaction.change_settings(changes)

    def uid(self) -> str:
        with self.read() as transaction:
            return transaction.uid

    def stamp(self) -> tuple[int, int, Settings]:
        """Changes whenever anything in the dataset does."""
        with self.read() as transaction:
            return transaction.generation, transaction.revision, transaction.settings
