"""How soon the queue finds wrong labels, how well it estimates those left, and how long it takes.

python -m tests.benchmarks.queue DATA_FOLDER [--resamples 20] [--seed 0] [--speed]
"""

import argparse
import json
import math
import random
import statistics
import tempfile
from collections import Counter, defaultdict
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from click.testing import CliRunner
from tabulate import tabulate

from audit.cli.main import regrade
from audit.workflows.database import Database
from audit.workflows.live import live
from audit.workflows.queueing.queue import Scope, next_pairs, next_queries, outlook, waiting
from tests.benchmarks.data import judged_run, machine, timed, write_files
from tests.support import ROOT, as_text, label

K, BATCH, GOAL = 5, 10, 0.9
CHECKPOINTS = (0, 20, 50, 100, 150)
HEADLINE_SETS = ("golden-random", "golden-bm25-first")


def records(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def read_key(path):
    rows = map(str.split, path.read_text("utf-8").splitlines())
    return {(query, chunk): int(grade) for query, _, chunk, grade in rows}


class Audit(NamedTuple):
    golden: list
    runs: list  # paths
    key: dict
    corpus: tuple = ()


class Truth:
    """The misses of an audit, as judgments clear them."""

    def __init__(self, audit):
        self.key, self.judged = audit.key, set()
        self.gold = {
            (record["query_id"], chunk)
            for record in audit.golden
            for chunk in record.get("relevant_chunk_ids") or [each["chunk_id"] for each in record["judgments"]]
        }
        asked = {query for query, _ in self.gold}
        self.rankings = {
            (path.stem, record["query_id"]): [(record["query_id"], each["chunk_id"]) for each in record["retrieved"]]
            for path in audit.runs
            for record in records(path)
            if record["query_id"] in asked
        }
        self.tops = {test: ranking[:K] for test, ranking in self.rankings.items()}
        self.misses = {test: top for test, top in sorted(self.tops.items()) if not self.gold.intersection(top)}
        self.false = {test for test, top in self.misses.items() if any(map(self.key.get, top))}
        self.allowed = len(self.false) - math.ceil(GOAL * len(self.false))

    def judge(self, pair):
        self.judged.add(pair)
        if self.key.get(pair):
            self.misses = {test: top for test, top in self.misses.items() if pair not in top}
            self.false &= self.misses.keys()

    def judgments_needed(self, pairs):
        count = 0
        while len(self.false) > self.allowed:
            self.judge(next(pairs))
            count += 1
        return count

    def pool(self):
        return sorted({pair for top in self.tops.values() for pair in top} - self.gold)


def at_random(truth, rng):
    pool = truth.pool()
    return iter(rng.sample(pool, len(pool)))


def by_depth(truth, rng):
    tops = rng.sample(list(truth.tops.values()), len(truth.tops))
    return iter(dict.fromkeys(p for rank in range(K) for top in tops for p in top[rank:][:1] if p not in truth.gold))


def in_turn(truth, rng):
    for test, top in rng.sample(list(truth.misses.items()), len(truth.misses)):
        yield from (pair for pair in top if test in truth.misses and pair not in truth.judged)


def greedy(truth, _):
    votes = defaultdict(float)
    for ranking in truth.rankings.values():
        for rank, pair in enumerate(ranking, 1):
            votes[pair] += 1 / (4 + rank)
    while True:
        clears = Counter(pair for top in truth.misses.values() for pair in top if pair not in truth.judged)
        zeros = Counter(pair[0] for pair in truth.judged if not truth.key.get(pair))
        best = {}
        for pair in sorted(clears, key=lambda pair: -clears[pair] * votes[pair] ** 0.7 * 0.75 ** zeros[pair[0]]):
            best.setdefault(pair[0], pair)
        yield from islice(best.values(), BATCH)


def knowing(truth, _):
    while True:
        clears = Counter(pair for top in truth.misses.values() for pair in top if truth.key.get(pair))
        yield clears.most_common(1)[0][0]


BASELINES = {"random": at_random, "by depth": by_depth, "in turn": in_turn, "greedy": greedy, "knowing": knowing}


def command(*arguments):
    result = CliRunner().invoke(regrade, [str(each) for each in arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@contextmanager
def imported(audit):
    with tempfile.TemporaryDirectory() as folder:
        db, golden = Path(folder, "audit.db"), Path(folder, "golden.jsonl")
        golden.write_text(as_text(audit.golden), "utf-8")
        command("import", *audit.corpus, golden, *audit.runs, "--db", db)
        yield db


def from_the_queue(db, truth, estimates):
    """Pairs as `regrade queue` gives them, each batch recorded with `regrade label` before the next."""
    grades = db.with_name("grades.qrels")
    while True:
        if len(truth.judged) in CHECKPOINTS:
            with closing(Database(str(db))) as database, live(database.dataset()) as now:
                estimates.append((len(truth.judged), len(truth.false), *outlook(now, Scope()).false_failures))
        batch = json.loads(command("queue", "--limit", BATCH, "--json", "--db", db))
        pairs = [(each["query_id"], each["chunk_id"]) for each in batch]
        if not pairs:
            return
        yield from pairs
        grades.write_text("".join(f"{q} 0 {chunk} {truth.key.get((q, chunk), 0)}\n" for q, chunk in pairs), "utf-8")
        command("label", grades, "--annotator", "key", "--db", db)


def measure(audit, estimates):
    """False failures, then the judgments that the queue needs, then each baseline's mean over shuffles."""
    truth = Truth(audit)
    row = [len(truth.false)]
    with imported(audit) as db:
        pairs = from_the_queue(db, truth, estimates)
        row.append(truth.judgments_needed(pairs))
        for pair in islice(pairs, max(CHECKPOINTS[-1] + 1 - row[-1], 0)):  # the estimate matters most near the end
            truth.judge(pair)
    for order in BASELINES.values():
        truths = [Truth(audit) for _ in range(1 if order in (greedy, knowing) else 10)]
        row.append(statistics.mean(t.judgments_needed(order(t, random.Random(n))) for n, t in enumerate(truths)))
    return row


def resampled(audit, rng):
    """Another sparse golden set: one random relevant passage a query. Its text is known if some file has it."""
    relevant, texts = defaultdict(list), {}
    for (query, chunk), grade in audit.key.items():
        relevant[query] += [{"chunk_id": chunk, "grade": grade}] * (grade > 0)
    for record in audit.golden:
        texts |= {each["chunk_id"]: {"text": each["text"]} for each in record["judgments"]}
    drawn = [rng.choice(relevant[record["query_id"]]) for record in audit.golden]
    golden = [
        record | {"judgments": [gold | texts.get(gold["chunk_id"], {})]}
        for record, gold in zip(audit.golden, drawn, strict=True)
    ]
    return audit._replace(golden=golden)


def demo():
    folder = ROOT / "seed_data"
    runs, key = sorted(folder.glob("runs/*.jsonl")), read_key(folder / "answer-key.qrels")
    return Audit(records(folder / "golden.jsonl"), runs, key, (folder / "corpus.jsonl",))


def effort(folder, resamples, seed):
    runs, key, rng = sorted(folder.glob("runs/*.jsonl")), read_key(folder / "answer-key.qrels"), random.Random(seed)
    sets = {name: Audit(records(folder / f"{name}.jsonl"), runs, key) for name in HEADLINE_SETS}
    groups = {name: [audit] for name, audit in sets.items()}
    groups |= {f"{name}, {run.stem}": [audit._replace(runs=[run])] for name, audit in sets.items() for run in runs}
    for size in (len(runs), 2, 1) if resamples else ():
        audits = [resampled(sets["golden-random"], rng)._replace(runs=rng.sample(runs, size)) for _ in range(resamples)]
        groups[f"mean of {resamples} resampled, {size} of the runs"] = audits
    groups["demo"] = [demo()]
    rows, tracking = [], []
    for name, audits in groups.items():
        estimates = []
        rows.append([name, *map(statistics.mean, zip(*(measure(audit, estimates) for audit in audits), strict=True))])
        for judged in CHECKPOINTS if len(audits) > 1 or "," not in name else ():
            if seen := [each[1:] for each in estimates if each[0] == judged]:
                held = sum(low <= true <= high for true, _, low, high in seen)
                tracking.append([name, judged, *map(statistics.mean, zip(*seen, strict=True)), f"{held}/{len(seen)}"])
    print(f"Judgments to clear {GOAL:.0%} of the false failures")
    print(tabulate(rows, ["", "false failures", "queue", *BASELINES], floatfmt=".1f"), end="\n\n")
    print(tabulate(tracking, ["", "judged", "left", "estimate", "low", "high", "range held"], floatfmt=".1f"))


def waits(dataset, rounds=5):
    """Seconds for the first use, then the worst of several uses that each follow a batch of new judgments."""

    def use(work):
        with live(dataset) as now:
            return timed(lambda: work(now))

    uses = [
        lambda now: next_queries(now, Scope(), 20),
        lambda now: outlook(now, Scope()),
        lambda now: next_queries(now, Scope(mode="pool"), 20),
        lambda now: waiting(now, Scope()),
    ]
    cold, warm = sum(map(use, uses[:2])), [[] for _ in uses]
    use(uses[2])
    for turn in range(rounds):
        for times, work in zip(warm, uses, strict=True):
            batch = next_pairs(dataset, Scope(), BATCH).pairs
            label(dataset, "Ada", "".join(f"{each.query_id} 0 {each.chunk_id} {turn % 3}\n" for each in batch))
            times.append(use(work))
    return [cold, *map(max, warm)]


def speed(queries, depth, runs, judgments, seed):
    rankings, rng = judged_run(queries, depth, seed)[0], random.Random(seed)
    with tempfile.TemporaryDirectory() as folder:
        db, paths = Path(folder, "speed.db"), write_files(folder, queries, depth, seed)
        for number in range(1, runs):
            paths.append(Path(folder, f"run{number}.jsonl"))
            shuffled = {query: [f"c{no}" for no in rng.sample(ranking, depth)] for query, ranking in rankings.items()}
            paths[-1].write_text(as_text({"query_id": f"q{q}", "retrieved": ids} for q, ids in shuffled.items()))
        command("import", *paths, "--db", db)
        with closing(Database(str(db))) as database:
            dataset, name = database.dataset(), f"{queries:,} x {depth}, runs: {runs}"
            rows = [[name, 0, *waits(dataset)]]
            graded = ((q, no) for q, ranking in rankings.items() for no in ranking[: judgments // queries])
            label(dataset, "Bo", "".join(f"q{q} 0 c{no} {int(rng.random() < 0.1)}\n" for q, no in graded))
            return [*rows, [name, judgments, *waits(dataset)]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data, which holds audit/")
    parser.add_argument("--resamples", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--speed", action="store_true", help="time the queue on generated data instead")
    chosen = parser.parse_args()
    print(machine())
    if chosen.speed:
        sizes = [(100_000, 10, 1, 300_000), (100_000, 10, 4, 300_000), (10_000, 100, 4, 300_000)]
        rows = [row for size in sizes for row in speed(*size, chosen.seed)]
        print(tabulate(rows, ["seconds", "log", "first use", "batch", "outlook", "pool", "waiting"], floatfmt=".3f"))
    else:
        effort(chosen.data / "audit", chosen.resamples, chosen.seed)


if __name__ == "__main__":
    main()
