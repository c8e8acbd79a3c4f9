"""Opening a database, and its two kinds of transaction."""

import json
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, StaticPool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DatabaseError, IntegrityError, ProgrammingError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from db import copying
from db.errors import StoreError
from db.schema import bring_up_to_date, format_of, is_current, keep_tables, lock_for_migration

__all__ = ["Connection", "Store"]

LOCK_WAIT_SECONDS = 60
_dump_json = partial(json.dumps, ensure_ascii=False, separators=(",", ":"), allow_nan=False)


class Store:
    """A Regrade database, migrated to the current schema."""

    def __init__(self, location: str, *, create: bool = True) -> None:
        """Open a path or URL. Without `create`, a missing file reads as an empty database and stays missing."""
        url = _url(location)
        self.name = str(url.database) if url.get_backend_name() == "sqlite" else url.render_as_string()
        self._engine = _sqlite(url, create) if url.get_backend_name() == "sqlite" else _postgres(url)
        with self.read() as connection:
            current = is_current(connection)
        if not current:
            self._migrate()

    def _migrate(self) -> None:
        with self.write() as connection:
            lock_for_migration(connection)
            if is_current(connection):  # another process got there first
                return
            if (revision := format_of(connection)) and connection.dialect.name == "sqlite":
                self.back_up(Path(f"{self._engine.url.database}.format-{revision}.bak"))
            elif revision:
                keep_tables(connection, revision)
            bring_up_to_date(connection)

    def back_up(self, path: Path) -> None:
        """To a SQLite file, which has its name only once it is whole."""
        draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}.part")
        try:
            draft.touch(mode=0o600)
            self._copy_to(draft)
            with closing(sqlite3.connect(draft)) as check:
                check.execute("PRAGMA journal_mode = DELETE")  # one file, with no log beside it
                if (found := check.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
                    raise sqlite3.DatabaseError(f"the copy is damaged ({found})")
            draft.replace(path)
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", None) or error
            raise StoreError(f"Cannot write the backup {path}: {cause}. Check the folder and its room.") from error
        finally:
            with suppress(OSError):
                draft.unlink()

    def _copy_to(self, path: Path) -> None:
        with self.read() as source:
            if isinstance(driver := source.connection.driver_connection, sqlite3.Connection):
                with closing(sqlite3.connect(path)) as target:
                    driver.backup(target)
            else:
                with closing(Store(str(path))) as store, store.write() as writing:
                    copying.copy(source, writing, lambda *_: None)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A transaction that sees one state of the database and blocks nobody."""
        with self._transaction() as connection:
            if connection.dialect.name == "sqlite":
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that is on disk when the block ends, or has not happened at all."""
        with self._transaction() as connection:
            if connection.dialect.name == "sqlite":
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                # A read that turns into a write fails at once if another writer got in between; this waits instead.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except (IntegrityError, ProgrammingError):
            raise  # our own fault, and nothing that a user could cure
        except (DatabaseError, PoolTimeout) as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise StoreError(
                f"Cannot use the database {self.name}: {cause}. "
                "Check that it is a Regrade database, that you may write to it and that the disk has room."
            ) from error


def _url(location: str) -> URL:
    if "://" not in location:
        return URL.create("sqlite", database=location)
    try:
        url = make_url(location.replace("postgres://", "postgresql://", 1))
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("sqlite", "postgresql") or not url.database:
        raise StoreError("The database must be a file path, sqlite:///PATH or postgresql://USER@HOST/NAME.")
    return url


def _sqlite(url: URL, create: bool) -> Engine:
    path = Path(url.database or "").expanduser()
    options: dict[str, Any] = {"max_overflow": -1}
    if create and not path.exists():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)  # SQLite gives its journal files the same mode
        except OSError as error:
            raise StoreError(f"Cannot create the database {path}: {error.strerror}. Choose another path.") from error
    if not path.exists():
        options = {"poolclass": StaticPool}
    engine = create_engine(
        URL.create("sqlite", database=str(path.resolve()) if path.exists() else None),
        connect_args={"timeout": LOCK_WAIT_SECONDS, "isolation_level": None, "check_same_thread": False},
        json_serializer=_dump_json,
        **options,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = FULL")  # in WAL mode, NORMAL can lose commits in a power cut
        connection.execute("PRAGMA cache_size = -32768")

    return engine


def _postgres(url: URL) -> Engine:
    try:
        return create_engine(url.set(drivername="postgresql+psycopg"), pool_pre_ping=True, json_serializer=_dump_json)
    except ModuleNotFoundError as error:
        raise StoreError("PostgreSQL needs a driver. Install Regrade with its `postgres` extra.") from error
