import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from sqlalchemy.exc import DBAPIError, IntegrityError

from audit.errors import RegradeError
from db import originals
from db.errors import StoreError
from db.schema import alembic_config
from db.store import Store
from tests.support import grades, label, load


def test_the_migrations_make_the_tables_that_the_models_describe(dataset):
    with dataset.database.write() as connection:
        assert command.check(alembic_config(connection)) is None  # it raises on any difference


@pytest.mark.parametrize("statement", ["UPDATE judgment SET value = '0'", "DELETE FROM judgment"])
def test_the_log_is_append_only(dataset, statement):
    label(dataset, "expert", "q 0 A 2\n")
    with pytest.raises((DBAPIError, RegradeError), match="append-only"), dataset.write() as tx:
        tx.connection.exec_driver_sql(statement)
    assert grades(dataset) == {("q", "A"): 2}


def test_foreign_keys_hold(dataset):
    load(dataset, golden="q 0 A 2\n")
    with pytest.raises(IntegrityError), dataset.write() as tx:
        originals.add(tx.connection, tx.id, 1, [{"query_no": 0, "chunk_no": 5, "grade": 1, "extra": None}])


def test_a_reader_sees_one_state_while_others_write(dataset):
    load(dataset, golden="q 0 A 2\n")
    with dataset.read() as tx:
        load(dataset, golden="q 0 A 1\n")
        assert [row.grade for row in originals.grades(tx.connection, tx.id)] == [2]


def test_sqlite_is_durable_and_private():
    store = Store("new/folder/private.db")
    with store.write() as connection:
        pragmas = [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in ("journal_mode", "synchronous")]
        modes = {path.stat().st_mode & 0o777 for path in Path("new/folder").iterdir()}
    store.close()
    assert pragmas == ["wal", 2]
    assert modes == {0o600} or os.name != "posix"


@pytest.mark.parametrize(
    ("setup", "cause"),
    [
        ("CREATE TABLE customers (name)", "another program"),
        ("CREATE TABLE judgment (x); CREATE TABLE alembic_version AS SELECT '9999' AS version_num", "newer release"),
    ],
)
def test_a_database_that_is_not_ours_to_change_is_refused_untouched(setup, cause):
    with closing(sqlite3.connect("theirs.db")) as connection:
        connection.executescript(setup)
    before = Path("theirs.db").read_bytes()
    with pytest.raises(StoreError, match=cause):
        Store("theirs.db")
    assert Path("theirs.db").read_bytes() == before


def test_a_password_never_reaches_a_message(tmp_path):
    with pytest.raises(StoreError) as refusal:
        Store(f"postgresql://someone:hunter2@/name?host={tmp_path}")
    assert "hunter2" not in str(refusal.value)
