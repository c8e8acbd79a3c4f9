"""Whole audits: of the demo, of public data and of random datasets."""

import random
import uuid

import pytest

from audit.metrics.scorecard import Rules
from audit.workflows.database import Database
from audit.workflows.grading import judging
from audit.workflows.intake import demo
from audit.workflows.live import live
from audit.workflows.queueing.queue import Kind, Scope, next_pairs, next_queries, waiting
from tests.benchmarks import queue as benchmark
from tests.support import label, load, with_text


def test_the_demos_planted_errors_are_found_early(tmp_path):
    audit, database = benchmark.demo(), Database(str(tmp_path / "demo.db"))
    truth, dataset, doubted = benchmark.Truth(audit), database.dataset(), []
    demo.load(dataset)
    for _ in range(12):
        batch = next_pairs(dataset, Scope(), 10)
        assert batch.outlook.false_failures.low <= len(truth.false) <= batch.outlook.false_failures.high
        pairs = [(each.query_id, each.chunk_id) for each in batch.pairs]
        doubted += [pair for pair, each in zip(pairs, batch.pairs, strict=True) if each.kind == Kind.DOUBTFUL_GOLD]
        label(dataset, "key", "".join(f"{query} 0 {chunk} {audit.key[query, chunk]}\n" for query, chunk in pairs))
        for pair in pairs:
            truth.judge(pair)
    database.close()
    assert len(truth.false) <= truth.allowed
    assert sum(audit.key[pair] == 0 for pair in doubted) == 12
    assert len(doubted) < 20


@pytest.mark.parametrize(("name", "most"), [("golden-random", 72), ("golden-bm25-first", 58)])
def test_real_false_failures_are_cleared_in_few_judgments(public_data, name, most):
    folder = public_data / "audit"
    golden, key = benchmark.records(folder / f"{name}.jsonl"), benchmark.read_key(folder / "answer-key.qrels")
    audit = benchmark.Audit(golden, sorted(folder.glob("runs/*.jsonl")), key)
    truth = benchmark.Truth(audit)
    with benchmark.imported(audit) as db:
        assert truth.judgments_needed(benchmark.from_the_queue(db, truth, [])) <= most


def random_dataset(dataset, rng):
    """With repeats, gaps, parents, and a run that has other texts for some ids."""
    ids, names = [f"c{number}" for number in range(9)], [f"q{number}" for number in range(6)]
    settings = {"k": rng.randint(1, 4), "min_grade": rng.randint(1, 2), "score_by": rng.choice(["chunk", "parent"])}
    dataset.change_settings(settings)
    corpus = [each | {"parent_id": f"p{rng.randrange(6)}"} for each in with_text(*ids)]
    golden = "".join(f"{name} 0 {chunk} {rng.randint(0, 2)}\n" for name in names[1:] for chunk in rng.sample(ids, 2))
    load(dataset, corpus=corpus, golden=golden)
    for run, edited in (("old", ()), ("new", ids[:3])):
        given = [{"chunk_id": chunk, "text": f"Rewritten: {chunk}"} if chunk in edited else chunk for chunk in ids]
        results = [{"query_id": name, "retrieved": rng.choices(given, k=5)} for name in rng.sample(names, 5)]
        load(dataset, **{run: results})


@pytest.mark.parametrize("seed", range(6))
def test_the_queue_agrees_with_the_scores_and_with_a_new_process_and_drains(dataset, location, seed):
    rng, offered = random.Random(seed), set()
    random_dataset(dataset, rng)
    k, min_grade = dataset.settings().k, dataset.settings().min_grade
    while True:
        with live(dataset) as now:
            items = [item for group in next_queries(now, Scope(), 100) for item in group]
            assert set(waiting(now, Scope()).nonzero()[0]) <= {item.query_no for item in items}
            for run in now.runs:
                card = now.scorecard(run, "current", Rules((k,), min_grade))
                unconfirmed = card.misses(k) & (card[f"judged@{k}"] < 1) & card.run.present
                assert {item.query_no for item in items if run in item.clears} == set(unconfirmed.nonzero()[0])
        fresh = Database(location)
        assert next_pairs(fresh.dataset(), Scope(), 7) == next_pairs(dataset, Scope(), 7)
        fresh.close()
        if not items:
            break
        assert not offered & {item[:2] for item in items}
        for item in rng.sample(items, min(3, len(items))):
            offered.add(item[:2])
            grade(dataset, item, rng.choice("00012"))


def grade(dataset, item, value):
    sent = judging.Operation(id=uuid.uuid4().hex, query=item.query_no, chunk=item.chunk_no, kind="grade", value=value)
    assert judging.save(dataset, "Ada", [sent]).saved
