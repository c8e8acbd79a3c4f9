"""Whatever people do, the categories partition the queries, and what is live equals a recompute from nothing."""

import random

import numpy as np
import pytest

from audit.workflows import versions
from audit.workflows.database import Database
from audit.workflows.explaining import taxonomy, trail
from audit.workflows.explaining.failures import Failures
from audit.workflows.grading import history
from tests.support import judge, load, verdict

CHUNKS = {f"c{n}": f"The plant in town {n} makes {10 + n} engines a day." for n in range(7)}
QUERIES = [f"q{n}" for n in range(9)]


def golden(query_id, rng):
    labels = [{"chunk_id": key, "grade": rng.randrange(3)} for key in rng.sample(list(CHUNKS), rng.randrange(3))]
    groups = [[key] for key in rng.sample(list(CHUNKS), 2 * (rng.random() < 0.3))]
    about = {"query_id": query_id, "query": f"What does plant {query_id} make?", "evidence_groups": groups}
    return about | {"judgments": labels, "reference_answer": rng.choice([None, *CHUNKS.values()])}


def make(dataset, rng):
    def record(query_id):
        retrieved = rng.choices(list(CHUNKS), k=rng.randrange(5))
        answers = [None, "I cannot answer that.", "It makes 900 engines a day.", *map(CHUNKS.get, retrieved)]
        result = {"retrieved": retrieved, "answer": rng.choice(answers), "context_size": rng.choice([None, 1, 3])}
        return {"query_id": query_id, **result} | ({"retrieved": None} if rng.random() < 0.1 else {})

    corpus = [
        {"chunk_id": key, "text": text, "parent_id": f"p{n // 2}"} for n, (key, text) in enumerate(CHUNKS.items())
    ]
    load(dataset, corpus=corpus, golden=[golden(key, rng) for key in QUERIES], run=[record(key) for key in QUERIES[1:]])
    settings = {"k": rng.randint(1, 3), "min_grade": rng.randint(1, 2), "score_by": rng.choice(["chunk", "parent"])}
    dataset.change_settings(settings)


def act(dataset, rng):
    person, query, roll = rng.choice("AB"), rng.choice(QUERIES), rng.random()
    if roll < 0.5:
        judge(dataset, person, query, rng.choice(list(CHUNKS)), "grade", rng.choice([0, 1, 2, "unsure"]))
    elif roll < 0.7:
        question = rng.choice(["hallucination", "refusal", "wrong", "context_holds_answer"])
        verdict(dataset, person, query, question, rng.choice(["yes", "no"]))
    elif roll < 0.8:
        status = rng.choice(["ok", "unanswerable", "bad_question"])
        judge(dataset, person, query, None, "status", status, confirms=rng.random() < 0.6)
    elif roll < 0.85:
        judge(dataset, person, query, None, "reference_answer", rng.choice(list(CHUNKS.values())))
    elif roll < 0.9:
        judge(dataset, person, query, rng.choice(list(CHUNKS)), "groups", rng.choice(["", "1", "2", "1,3"]))
    elif count := history.count(dataset):
        history.revert(dataset, person, [rng.randrange(count)])


def everything(dataset):
    found = Failures.of(dataset, None)
    causes = trail.causes(dataset, "run", list(range(len(QUERIES))))
    return taxonomy.tallies(found), taxonomy.per_query(found), trail.course(dataset, found.audit), causes


@pytest.mark.parametrize("seed", range(6))
def test_live_results_equal_a_recompute_from_nothing(dataset, seed, monkeypatch):
    monkeypatch.setattr("audit.workflows.reviewing.answer_book._WORTH_STORING", 5 if seed % 3 == 0 else 99)
    rng = random.Random(seed)
    make(dataset, rng)
    for step in range(8):
        if step == 3 and seed % 2:
            versions.freeze(dataset, "midway")
            dataset.change_settings({"before": "midway"})
            frozen = taxonomy.tallies(Failures.of(dataset, None)).failing
            load(dataset, golden=[golden(key, rng) for key in rng.sample(QUERIES, 3)])
        for _ in range(rng.randint(1, 9)):
            act(dataset, rng)
        tallies, per_query, course, causes = live = everything(dataset)
        fresh = Database(dataset.database.location)
        assert everything(fresh.dataset()) == live
        fresh.close()

        assert sum(tallies.counts.values()) == len(per_query) == len(QUERIES)
        assert all(tallies.confirmed_counts[name] <= count for name, count in tallies.counts.items())
        assert sum(tallies.gap_reasons.values()) == tallies.counts["retrieval_gap"]
        audit = Failures.of(dataset, None).audit
        for measure, rate in audit.rates().items():
            rates = [point.rate for point in course if point.measure == measure]
            assert (rates[-1] if rates else None) == pytest.approx(rate.now)
            assert rate.before is None or rates[0] == pytest.approx(rate.before)
        if dataset.settings().before == "midway":
            assert audit.before.tests.fails.sum() == frozen
            continue
        for number in np.flatnonzero(audit.flipped).tolist():
            assert causes[number], QUERIES[number]
            assert not any(change.reverted for change in causes[number])
