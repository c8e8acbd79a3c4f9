"""A full recompute, and the update after one label, beside pytrec_eval in the same process."""

import argparse
import random
from statistics import median

import numpy as np
import pytrec_eval
from tabulate import tabulate

from audit.metrics.arrays import Labels, Rankings, pack
from audit.metrics.judging import IndexedRun, Units
from audit.metrics.retrieval import DEFAULT_CUTOFFS
from audit.metrics.scorecard import Rules, Scorecard
from tests import peer
from tests.benchmarks.data import judged_run, machine, timed

SIZES = (548, 10), (10_000, 100), (100_000, 10)


def measure(queries, depth, seed, rounds):
    rankings, grades, _ = judged_run(queries, depth, seed)
    names = list(peer.names(DEFAULT_CUTOFFS).items())

    # Each side starts from the run and the labels, loaded in its own form, and ends with the means.
    run = IndexedRun(Rankings.of(queries, {query: pack(ranking) for query, ranking in rankings.items()}), Units.of({}))
    labels = Labels.of((query, *label) for query, each in grades.items() for label in each.items())
    their_run = {str(query): peer.as_scores(list(map(str, ranking))) for query, ranking in rankings.items()}
    qrels = {str(query): {str(chunk): grade for chunk, grade in each.items()} for query, each in grades.items()}
    evaluator = pytrec_eval.RelevanceEvaluator(qrels, peer.measures(DEFAULT_CUTOFFS))  # not timed, in its favour

    def ours():
        return Scorecard(run, labels, np.zeros(queries, bool), Rules(DEFAULT_CUTOFFS, 1))

    def theirs():
        rows = evaluator.evaluate(their_run).values()
        return {name: sum(row[measure] for row in rows) / len(rows) for name, measure in names}

    card, rng = ours(), random.Random(seed)
    assert all(abs(card.means()[name] - value) < 1e-9 for name, value in theirs().items())

    def update():
        query = rng.randrange(queries)
        card.update(query, grades[query] | {rng.choice(rankings[query]): rng.randrange(3)}, False)
        card.means()

    times = [
        (
            timed(theirs),
            median(timed(lambda: ours().means()) for _ in range(3)),
            median(timed(update) for _ in range(50)),
        )
        for _ in range(rounds)
    ]
    peer_s, full_s, update_s = map(median, zip(*times, strict=True))
    return (
        f"{queries:,} x {depth}",
        peer_s * 1e3,
        full_s * 1e3,
        peer_s / full_s,
        update_s * 1e3,
        round(peer_s / update_s),
    )


def main(arguments=None, sizes=SIZES):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(1 << 30))
    parser.add_argument("--rounds", type=int, default=9)
    given = parser.parse_args(arguments)
    print(f"{machine()}, seed {given.seed}")
    titles = ["queries x depth", "pytrec_eval ms", "full ms", "times faster", "one label ms", "times faster"]
    print(tabulate([measure(*size, given.seed, given.rounds) for size in sizes], titles, floatfmt=".2f"))


if __name__ == "__main__":
    main()
