"""Killing the server, an import and a migration at random moments, on SQLite. It stops at the first damage."""

import argparse
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

from audit.workflows.database import Database
from tests.benchmarks.data import machine, timed, write_files
from tests.benchmarks.graders import Grader
from tests.benchmarks.processes import measured
from tests.browser.driving import REGRADE, Server
from tests.support import ROOT, exported, judge

# Imports come first, so that the kills fall on the migration and not on Python's start.
MIGRATE = """
import sys, alembic.command, db.tables
from db.store import Store
print(flush=True)
Store(sys.argv[1])
print(flush=True)
"""


def check_integrity(path):
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert not connection.execute("PRAGMA foreign_key_check").fetchall()


def contents(path):
    """All that the readers see."""
    with closing(Database(str(path))) as database, database.dataset().read() as tx:
        runs = tx.connection.exec_driver_sql("SELECT count(*) FROM result").scalar()
        return exported(database.dataset()), runs, tx.connection.exec_driver_sql("SELECT chunks FROM dataset").all()


def kill_after(process, seconds):
    with process:
        with suppress(subprocess.TimeoutExpired):
            process.wait(seconds)
        process.kill()


def grading(folder, rng, kills):
    path, found = f"{folder}/grading.db", Counter()
    measured(path, "import", *write_files(folder, 2000, 10, rng.randrange(1 << 30)))
    with closing(Database(path)) as database:
        server = Server(path)
        grader = Grader(server, database.dataset(), "Grader", rng.random(), "all")
    for _ in range(kills):
        server.start()
        grader.send()
        stop = threading.Event()
        typing = threading.Thread(target=grader.work, args=(stop, 0.005))
        typing.start()
        time.sleep(0.1 + rng.random() / 2)
        server.kill()
        stop.set()
        typing.join()
        check_integrity(path)
        with closing(Database(path)) as database:
            logged = grader.logged(database.dataset())
        assert logged[: len(grader.acknowledged)] == grader.acknowledged
        found["committed, reply lost" if len(logged) > len(grader.acknowledged) else "nothing unacknowledged"] += 1
    with server, closing(Database(path)) as database:
        grader.send()
        assert grader.logged(database.dataset()) == grader.acknowledged
    return found + Counter(grades=len(grader.acknowledged))


def importing(folder, rng, kills):
    """Somebody has just graded, so the chunks are written in pieces."""
    start, path, found = Path(folder, "start.db"), Path(folder, "import.db"), Counter()
    corpus, golden, run = write_files(folder, 3000, 10, rng.randrange(1 << 30))
    Path(folder, "first.jsonl").write_text('{"query_id": "a", "relevant_chunk_ids": [{"chunk_id": "a", "text": "A"}]}')
    measured(start, "import", Path(folder, "first.jsonl"))
    with closing(Database(str(start))) as database:
        judge(database.dataset(), "Grader", "a", "a", "grade", 1)
    before, arguments = contents(start), ("import", corpus, golden, run)
    shutil.copy(start, path)
    seconds, _ = measured(path, *arguments)
    after = contents(path)
    shutil.copy(start, path)
    for _ in range(kills):
        command = [*REGRADE, *arguments, "--db", path]
        process = subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        kill_after(process, seconds * rng.uniform(0.4, 1.05))
        check_integrity(path)
        now = contents(path)
        assert now in (before, after)
        found["whole" if now == after else "absent"] += 1
        if now == after:
            shutil.copy(start, path)
    measured(path, *arguments)
    assert contents(path) == after
    return found


def migrating(folder, rng, kills):
    def begin(name):
        path = shutil.copy(ROOT / "tests/db/format-0001.sqlite", Path(folder, f"old-{name}.db"))
        process = subprocess.Popen([sys.executable, "-c", MIGRATE, path], cwd=ROOT, stdout=subprocess.PIPE)
        process.stdout.readline()
        return path, process

    (path, process), found = begin("whole"), Counter()
    with process:
        seconds = timed(process.stdout.readline)
    expected = contents(path)
    for number in range(kills):
        path, process = begin(number)
        kill_after(process, seconds * rng.uniform(0, 1.1))
        for file in Path(folder).glob(f"{path.name}*.bak"):
            check_integrity(file)
        check_integrity(path)
        with closing(sqlite3.connect(path)) as connection:
            found[f"format {connection.execute('SELECT version_num FROM alembic_version').fetchone()[0]}"] += 1
        assert contents(path) == expected
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=34, help="of each kind")
    parser.add_argument("--seed", type=int, default=random.randrange(1 << 30))
    given = parser.parse_args()
    print(f"{machine()}, SQLite {sqlite3.sqlite_version}, seed {given.seed}")
    for work in grading, importing, migrating:
        with tempfile.TemporaryDirectory() as folder:
            print(work.__name__, dict(work(folder, random.Random(given.seed), given.kills)), flush=True)


if __name__ == "__main__":
    main()
