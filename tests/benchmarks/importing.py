"""Importing ranked rows, against a bare sqlite3 `executemany` of the same rows."""

import argparse
import json
import random
import sqlite3
import tempfile
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path

import numpy as np
from tabulate import tabulate

from audit.workflows.database import Database
from audit.workflows.grading import history, judging
from tests.benchmarks.data import machine, timed
from tests.benchmarks.processes import measured
from tests.support import load, operation, with_text

DEPTH = 100


def ranked_rows(count, corpus, seed):
    rng = np.random.default_rng(seed)
    return [
        (f"q{query}", f"doc-{chunk}", rank, round(30 - rank / 4 + noise, 4))
        for query in range(count // DEPTH)
        for rank, (chunk, noise) in enumerate(
            zip(rng.choice(corpus, DEPTH, replace=False).tolist(), (rng.random(DEPTH) / 5).tolist(), strict=True), 1
        )
    ]


def trec(rows):
    return "".join(f"{query} Q0 {chunk} {rank} {score} run\n" for query, chunk, rank, score in rows)


def table(rows):
    return "query_id,chunk_id,rank,score\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def records(rows):
    rankings = (rows[start : start + DEPTH] for start in range(0, len(rows), DEPTH))
    return "".join(
        json.dumps({"query_id": ranking[0][0], "retrieved": [{"chunk_id": r[1], "score": r[3]} for r in ranking]})
        + "\n"
        for ranking in rankings
    )


def bare(rows, path):
    """The rows are already in memory, and the table has no index."""
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("CREATE TABLE ranked (query_id TEXT, chunk_id TEXT, rank INTEGER, score REAL)")
        connection.executemany("INSERT INTO ranked VALUES (?, ?, ?, ?)", rows)


def measure(rows, write, rounds):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "run.txt")
        file.write_text(write(rows))
        peer = [timed(lambda n=n: bare(rows, f"{folder}/bare{n}.db")) for n in range(rounds)]
        own = [measured(f"{folder}/own{n}.db", "import", file) for n in range(rounds)]
    return float(np.median(peer)), *np.median(own, axis=0)


def longest_save(rows):
    """How long a grade waits for its commit, at worst, while the rows are imported into the same dataset."""
    with tempfile.TemporaryDirectory() as folder, closing(Database(f"{folder}/busy.db")) as database:
        dataset, file, waits = database.dataset(), Path(folder, "run.txt"), []
        file.write_text(trec(rows))
        load(dataset, golden=[{"query_id": "graded", "relevant_chunk_ids": with_text("a")}])
        grade = operation(dataset, "graded", "a", "grade", 1)
        with ThreadPoolExecutor(1) as pool:
            job = pool.submit(measured, database.location, "import", file)
            while wait([job], timeout=0.2).not_done:
                sent = grade.model_copy(update={"id": f"operation-{len(waits)}"})
                waits.append(timed(lambda sent=sent: judging.save(dataset, "Grader", [sent])))
        job.result()
        assert history.count(dataset) == len(waits)
    return max(waits)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seed", type=int, default=random.randrange(1 << 30))
    given = parser.parse_args(arguments)
    print(f"{machine()}, SQLite {sqlite3.sqlite_version}, seed {given.seed}")
    lines, waits = [], []
    for spread in 0.1, 10:  # the corpus, as a multiple of the rows
        small, large = (ranked_rows(n, max(int(n * spread), DEPTH), given.seed) for n in (given.rows // 10, given.rows))
        for write in trec, records, table:
            (_, tenth, _), (peer, seconds, memory) = (measure(rows, write, given.rounds) for rows in (small, large))
            figures = f"{peer:.2f} s", f"{seconds:.2f} s", f"{seconds / peer:.1f}×", f"{memory:.0f} MiB"
            lines.append([write.__name__, f"{len({row[1] for row in large}):,}", *figures, f"{seconds / tenth:.1f}×"])
        waits.append(f"{longest_save(large):.2f} s")
    titles = [
        "file",
        "distinct chunks",
        "executemany",
        "regrade import",
        "ratio",
        "peak memory",
        "over a tenth of the rows",
    ]
    print(tabulate(lines, titles, "github"))
    print(f"The longest save during an import of the TREC file: {' and '.join(waits)}")


if __name__ == "__main__":
    main()
