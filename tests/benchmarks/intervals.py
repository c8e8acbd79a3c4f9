"""How often the blind sample's 95% interval holds the true pass rate, over many simulated audits.

python -m tests.benchmarks.intervals [DATA_FOLDER] [--audits N] [--seed N]
"""

import argparse
import json
from itertools import product
from math import prod
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.stats import hypergeom
from tabulate import tabulate

from audit.stats import counts, drawing, pass_rate
from audit.stats.pass_rate import Finding

K = 5


class Scenario(NamedTuple):
    name: str
    hits: np.ndarray  # under the golden set
    truth: np.ndarray
    size: int
    done: float = 1.0  # how far down the list the grader got
    skips: tuple[float, float] = (0, 0)  # the share of misses and of passes that they pass over
    drops: float = 0  # the share of the misses that they see and call unanswerable


class Result(NamedTuple):
    name: str
    queries: int
    size: int
    truth: float
    audits: int
    coverage: float
    bias: float
    width: float
    failures_alone: float  # the bias of correcting every failure, and no pass


def made(name, queries, hit_share, hits_true, misses_true, size, **grader):
    """A population with exactly these shares of hits, of hits that are true and of misses that really pass."""
    hits = round(queries * hit_share)
    misses = queries - hits
    truth = np.append(np.arange(hits) < round(hits * hits_true), np.arange(misses) < round(misses * misses_true))
    return Scenario(name, np.arange(queries) < hits, truth, size, **grader)


def generated():
    typical = 548, 0.62, 0.95, 0.41
    return [
        made("typical", *typical, 100),
        made("typical, small sample", *typical, 20),
        made("typical, least sample", *typical, 10),
        made("typical, near a census", *typical, 500),
        made("large", 20_000, 0.62, 0.95, 0.41, 100),
        made("no false passes", 548, 0.62, 1, 0.41, 100),
        made("many false passes", 2000, 0.8, 0.6, 0.2, 100),
        made("rare false passes", 5000, 0.95, 0.98, 0.5, 50),
        made("near 1", 2000, 0.97, 0.995, 0.7, 100),
        made("near 1, small sample", 2000, 0.9, 0.98, 0.9, 20),
        made("near 0", 2000, 0.02, 0.5, 0.01, 100),
        made("near 0, small sample", 2000, 0.05, 0.5, 0.03, 20),
        made("no golden set", 2000, 0, 0, 0.7, 100),
        made("no golden set, near 1", 2000, 0, 0, 0.97, 30),
        made("a fifth graded", *typical, 100, done=0.2),
        made("half graded", *typical, 100, done=0.5),
        made("30% of misses skipped", *typical, 100, skips=(0.3, 0)),
        made("every miss skipped", *typical, 100, skips=(1, 0)),
        made("20% of passes skipped", *typical, 100, skips=(0, 0.2)),
        made("half the misses seen are dropped", *typical, 100, drops=0.5),
    ]


def real(folder):
    def records(path):
        return map(json.loads, path.read_text(encoding="utf-8").splitlines())

    key = map(str.split, (folder / "answer-key.qrels").read_text(encoding="utf-8").splitlines())
    relevant = {(query, chunk) for query, _, chunk, grade in key if int(grade) > 0}
    for golden in sorted(folder.glob("golden-*.jsonl")):
        gold = {r["query_id"]: {each["chunk_id"] for each in r["judgments"] if each["grade"]} for r in records(golden)}
        for run in sorted((folder / "runs").glob("*.jsonl")):
            tops = {each["query_id"]: [item["chunk_id"] for item in each["retrieved"][:K]] for each in records(run)}
            hits = np.array([not gold[query].isdisjoint(tops[query]) for query in gold])
            truth = np.array([any((query, chunk) in relevant for chunk in tops[query]) for query in gold])
            yield from (Scenario(f"{golden.stem}, {run.stem}", hits, truth, size) for size in (10, 20))


def audit(scenario, rng):
    """One audit's interval, and the rate that it should hold."""
    _, hits, truth, size, done, skips, drops = scenario
    lots = drawing.lots(int(rng.integers(1 << 31)), range(len(hits)))
    strata = drawing.draw(lots.draw.argsort(), hits, ~hits, size)
    queue = sorted((query for each in strata for query in each.members.tolist()), key=lots.turn.__getitem__)
    findings, among = dict.fromkeys(queue, Finding.WAITING), np.ones(len(hits), bool)
    for query in queue[: round(done * len(queue))]:
        if not truth[query] and rng.random() < drops:
            findings[query], among[query] = Finding.DROPPED, False
        elif rng.random() >= skips[int(truth[query])]:
            findings[query] = Finding.PASS if truth[query] else Finding.MISS
    return pass_rate.estimate(strata, findings, lots.turn, among), truth[among].mean()


def measure(scenario, audits, seed):
    rng = np.random.default_rng(seed)
    outcomes = (audit(scenario, rng) for _ in range(audits))
    rate, low, high, truth = np.array([(*interval, truth) for interval, truth in outcomes if interval]).T
    return Result(
        scenario.name,
        len(scenario.hits),
        scenario.size,
        scenario.truth.mean(),
        len(rate),
        ((low - 1e-9 <= truth) & (truth <= high + 1e-9)).mean(),
        (rate - truth).mean(),
        (high - low).mean(),
        (scenario.hits | scenario.truth).mean() - scenario.truth.mean(),
    )


def sweep(populations, seed):
    """The exact coverage of a finished sample, for random populations, by summing over every possible outcome."""
    rng = np.random.default_rng(seed)
    for _ in range(populations):
        queries = int(rng.choice([30, 43, 80, 150, 548, 5000]))
        size = int(rng.choice([each for each in (10, 20, 30, 50, 100) if each < queries]))
        hits = np.arange(queries) < queries * rng.random() * (rng.random() < 0.75)
        true, outcomes = 0, []
        for each in drawing.draw(np.arange(queries), hits, ~hits, size):
            whole, seen = int(each.queries.sum()), len(each.members)
            passing = round(whole * (rng.beta(4, 0.6) if each.hits else rng.beta(0.7, 0.7)))
            chances = enumerate(hypergeom.pmf(range(seen + 1), whole, passing, seen))
            outcomes.append([(counts.Tally(whole, seen, n, 0, whole, each.hits), p) for n, p in chances if p > 1e-6])
            true += passing
        joint = ((counts.passes([t for t, _ in both]), prod(p for _, p in both)) for both in product(*outcomes))
        yield sum(chance for interval, chance in joint if interval.low <= true <= interval.high)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, help="the folder of public data")
    parser.add_argument("--audits", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args(arguments)
    scenarios = [*generated(), *(real(given.data / "audit") if given.data else ())]
    results = [measure(scenario, given.audits, [given.seed, place]) for place, scenario in enumerate(scenarios)]
    print(tabulate(results, Result._fields, "github", floatfmt=".3f"))
    exact = np.array(list(sweep(given.audits, given.seed)))
    print(
        f"\nExact coverage over {len(exact):,} random populations: mean {exact.mean():.3f}, "
        f"least {exact.min():.3f}, under 0.93 in {np.count_nonzero(exact < 0.93)}."
    )


if __name__ == "__main__":
    main()
