"""Fresh data of any size."""

import json
import platform
import time
from pathlib import Path

import numpy as np

from audit.records import QUERY_TYPES


def judged_run(queries, depth, seed):
    """Rankings and labels by query number: 3 labels for every 10 ranks, a third of them on chunks not retrieved."""
    rng = np.random.default_rng(seed)
    pool, labelled = depth + depth // 2, max(3 * depth // 10, 1)
    corpus = max(queries * 2, pool * 4)
    rankings, labels = {}, {}
    for query in range(queries):
        chunks = rng.choice(corpus, pool, replace=False)
        rankings[query] = chunks[:depth].tolist()
        graded = rng.choice(chunks, labelled, replace=False).tolist()
        labels[query] = dict(zip(graded, rng.integers(0, 3, labelled).tolist(), strict=True))
    return rankings, labels, corpus


def write_files(folder, queries, depth, seed):
    """A corpus of 120-word chunks (one in five with a table), a golden set and a run."""
    rankings, labels, corpus = judged_run(queries, depth, seed)
    rng = np.random.default_rng(seed)
    vocabulary = np.array(
        ["".join(rng.choice(list("etaoinshrdlu"), rng.integers(2, 10))) for _ in range(30_000)], object
    )

    def words(count):
        return " ".join(vocabulary[rng.zipf(1.2, count) % len(vocabulary)])

    def chunk(number):
        table = "".join(f"\n| {words(2)} | {number % 977} | {number % 331} |" for _ in range(8 * (number % 5 == 0)))
        return {"chunk_id": f"c{number}", "text": words(120) + table, "source": words(3)}

    def golden(query):
        judgments = [{"chunk_id": f"c{number}", "grade": grade} for number, grade in labels[query].items()]
        about = {"query": f"{words(10)}?", "query_type": QUERY_TYPES[query % 4], "reference_answer": words(20)}
        return {"query_id": f"q{query}", **about, "judgments": judgments, "metadata": {"team": f"t{query % 12}"}}

    def result(query):
        retrieved = [{"chunk_id": f"c{number}", "score": 1 / rank} for rank, number in enumerate(rankings[query], 1)]
        return {"query_id": f"q{query}", "retrieved": retrieved, "answer": words(40)}

    paths = []
    for name, make, count in (("corpus", chunk, corpus), ("golden", golden, queries), ("run", result, queries)):
        paths.append(Path(folder, f"{name}.jsonl"))
        with paths[-1].open("w") as file:
            file.writelines(json.dumps(make(number)) + "\n" for number in range(count))
    return paths


def write_second_run(first, seed):
    """The same chunks in another order, with a verdict and a score from an evaluator."""
    rng, path = np.random.default_rng(seed), first.with_name("second.jsonl")
    with first.open() as source, path.open("w") as file:
        for record in map(json.loads, source):
            shuffled = rng.permutation([chunk["chunk_id"] for chunk in record["retrieved"]]).tolist()
            said = {"passed": bool(rng.random() < 0.6), "scores": {"faithfulness": round(rng.random(), 2)}}
            file.write(json.dumps(record | said | {"retrieved": shuffled, "context_size": 5}) + "\n")
    return path


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def machine():
    return f"Python {platform.python_version()}, NumPy {np.__version__}, {platform.machine()}"
