import os
import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from sqlalchemy import create_engine, make_url, select

from audit.errors import RegradeError
from audit.workflows.database import Database
from audit.workflows.grading import cards, history
from audit.workflows.team import safekeeping
from db.schema import alembic_config
from db.tables import DATASET, utc
from tests.support import exported, judge, load, with_text


def every_row(database):
    with database.read() as connection:
        return {
            table.name: [
                [utc(cell) if hasattr(cell, "tzinfo") else cell for cell in row]
                for row in connection.execute(select(table).order_by(*table.primary_key))
            ]
            for table in DATASET.metadata.sorted_tables
        }


def test_a_copy_and_its_backup_are_whole_and_can_be_worked_on(cli, location):
    source = shutil.copy(Path(__file__).with_name("format-0002.sqlite"), "source.db")
    assert cli("copy", source, location, "--json").json["judgment"] == 3
    cli("backup", "backup.db", "--db", location)
    cli("copy", "backup.db", "restored.db")
    assert Path("backup.db").stat().st_mode & 0o777 == 0o600 or os.name != "posix"
    assert not list(Path().glob(".*"))
    with closing(Database(source)) as original:
        expected, golden = every_row(original), exported(original.dataset())
    for place in location, "restored.db":
        with closing(Database(place)) as copy:
            dataset = copy.dataset()
            assert (every_row(copy), exported(dataset)) == (expected, golden)
            assert [card["id"] for card in cards.find(dataset, "expert", 0, "founded")["cards"]] == ["A"]
            load(dataset, more=[{"query_id": "q1", "retrieved": ["A"], "relevant_chunk_ids": ["C"]}])
            judge(dataset, "newcomer", "q1", "A", "grade", 1)


def test_nothing_is_overwritten(cli):
    assert "does not exist" in cli("copy", "absent.db", "new.db", code=2).stderr
    assert not Path("new.db").exists()
    cli("demo", "--no-serve")
    cli("backup", "kept.db")
    assert "exists" in cli("backup", "kept.db", code=2).stderr
    assert "already holds" in cli("copy", "kept.db", "regrade.db", code=2).stderr
    assert "Cannot write the backup" in cli("backup", "no/such/folder.db", code=2).stderr


def test_a_backup_made_while_people_grade_is_of_one_moment(dataset):
    load(dataset, corpus=with_text(*map(str, range(3000))), golden="q 0 1 2\n")
    stop, acknowledged = threading.Event(), []

    def grade():
        while not stop.is_set():
            acknowledged.append(judge(dataset, "Ana", "q", "1", "grade", len(acknowledged) % 3))

    grader = threading.Thread(target=grade)
    grader.start()
    try:
        while len(acknowledged) < 3:
            stop.wait(0.01)
        before = len(acknowledged)
        safekeeping.back_up(dataset.database, Path("backup.db"))
    finally:
        stop.set()
        grader.join()
    with closing(Database("backup.db")) as backup:
        assert before <= history.count(backup.dataset()) == backup.dataset().stamp()[1] <= len(acknowledged)


def test_a_sqlite_database_is_backed_up_before_it_is_migrated():
    released = Path(__file__).with_name("format-0001.sqlite")
    Database(shutil.copy(released, "old.db")).close()
    with (
        closing(sqlite3.connect("old.db.format-0001.bak")) as backup,
        closing(sqlite3.connect(shutil.copy(released, "a"))) as old,
    ):
        assert list(backup.iterdump()) == list(old.iterdump())


def test_a_database_that_cannot_be_backed_up_is_not_migrated():
    Path("old.db.format-0001.bak", "in the way").mkdir(parents=True)
    with pytest.raises(RegradeError, match="Cannot write the backup"):
        Database(shutil.copy(Path(__file__).with_name("format-0001.sqlite"), "old.db"))
    with closing(sqlite3.connect("old.db")) as connection:
        assert connection.execute("SELECT version_num FROM alembic_version").fetchall() == [("0001",)]


@pytest.mark.parametrize("location", ["postgresql"], indirect=True)
def test_a_postgresql_database_is_backed_up_and_migrated(location):
    engine = create_engine(make_url(location).set(drivername="postgresql+psycopg"))
    with engine.begin() as connection:
        command.upgrade(alembic_config(connection), "0001")
        connection.exec_driver_sql("INSERT INTO dataset VALUES (1, 'old', 'uid', '{}', 1, 0, now())")
        connection.exec_driver_sql(
            "INSERT INTO chunk (dataset_id, chunk_no, chunk_id, in_corpus, text) VALUES (1, 0, 'a', true, 'Leased.')"
        )
    with closing(Database(location)) as database:
        assert [card["id"] for card in cards.find(database.dataset(), "Ana", 0, "leased")["cards"]] == ["a"]
    with engine.connect() as connection:
        assert connection.exec_driver_sql("SELECT text FROM regrade_format_0001.chunk").scalar() == "Leased."
    engine.dispose()
