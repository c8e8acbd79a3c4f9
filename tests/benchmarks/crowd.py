"""Many people grading at once, alone and during a large import."""

import argparse
import random
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
from tabulate import tabulate

from audit.workflows.database import Database
from tests.benchmarks.data import machine, timed, write_files
from tests.benchmarks.graders import Grader
from tests.benchmarks.importing import ranked_rows, trec
from tests.benchmarks.processes import measured
from tests.browser.driving import Server


def during(graders, work):
    stop = threading.Event()
    for grader in graders:
        grader.seconds, grader.errors = [], []
    with ThreadPoolExecutor(len(graders)) as pool:
        jobs = [pool.submit(grader.work, stop, 1) for grader in graders]
        try:
            lasted = timed(work)
        finally:
            stop.set()
    for job in jobs:
        job.result()
    waits = np.concatenate([grader.seconds for grader in graders]) * 1000
    spread = "{:,.0f} / {:,.0f} / {:,.0f} ms".format(*np.percentile(waits, [50, 95, 100]))
    return f"{lasted:.0f} s", len(waits), spread, sum(len(grader.errors) for grader in graders)


def measure(location, folder, given):
    measured(location, "import", *write_files(folder, given.queries, 10, given.seed))
    measured(location, "metrics")
    large = Path(folder, "large.txt")
    large.write_text(trec(ranked_rows(given.rows, given.rows // 10, given.seed)))
    with closing(Database(location)) as database, Server(location) as server:
        dataset = database.dataset()
        graders = [Grader(server, dataset, f"Grader {n}", given.seed, given.show) for n in range(given.people)]
        for grader in graders:
            grader.fetch()
            for _ in range(grader.rng.randrange(len(grader.cards))):  # so that they do not all run out together
                grader.cards.popleft()
        phases = {
            "grading alone": lambda: time.sleep(given.seconds),
            "during the import": lambda: measured(location, "import", large, "--run", "large"),
            "just after it": lambda: time.sleep(given.seconds),
        }
        lines = [[name, *during(graders, work)] for name, work in phases.items()]
        for grader in graders:
            grader.send()
            assert grader.logged(dataset) == grader.acknowledged, f"{grader.name}'s grades are not as typed"
        assert "locked" not in server.log(), server.log()
    return lines


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--db", help="an empty database; by default a temporary SQLite file")
    parser.add_argument("--people", type=int, default=50)
    parser.add_argument("--queries", type=int, default=5000)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--seconds", type=float, default=15)
    parser.add_argument("--show", choices=["queue", "all"], default="queue")
    parser.add_argument("--seed", type=int, default=random.randrange(1 << 30))
    given = parser.parse_args(arguments)
    print(f"{machine()}, seed {given.seed}")
    with tempfile.TemporaryDirectory() as folder:
        lines = measure(given.db or f"{folder}/crowd.db", folder, given)
    print(tabulate(lines, ["", "lasted", "grades", "key to saved (p50 / p95 / most)", "failed requests"], "github"))


if __name__ == "__main__":
    main()
