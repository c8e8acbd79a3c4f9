import pytest

from audit.errors import RegradeError
from audit.workflows.reviewing.answer_book import answer_book
from audit.workflows.scoring import compare_queries
from audit.workflows.scoring.compare import compare
from audit.workflows.scoring.compare_measures import Request, Verdicts, measure
from tests.support import judge, label, load, with_text, write

GOLDEN = [{"query_id": f"q{n}", "query": f"Question {n}?", "relevant_chunk_ids": ["gold"]} for n in range(10)]
FACT = "Norvane spent $41 million on research in 2025."
INVENTION = "Norvane spent $97 million on research in 2025."


def run(hits, other="other", count=10):
    return [{"query_id": f"q{n}", "retrieved": with_text("gold" if n in hits else other)} for n in range(count)]


def answering(*answers):
    retrieved = [{"chunk_id": "gold", "text": FACT}]
    return [{"query_id": f"q{n}", "retrieved": retrieved, "answer": answer} for n, answer in enumerate(answers)]


def hit_rate(dataset, *runs, **more):
    return compare(dataset, Request(runs, ("hit_rate",), **more)).metrics["hit_rate@5"]


def test_every_pair_with_holms_correction(dataset):
    load(dataset, golden=GOLDEN, a=run({0}), b=run(range(1, 9)), c=run(range(10)))
    found = hit_rate(dataset, "a", "b", "c")
    assert found.means == {"a": 0.1, "b": 0.8, "c": 1}
    assert [(d.baseline, d.run, d.difference, d.wins, d.ties, d.losses) for d in found.pairs] == [
        ("a", "b", 0.7, 8, 1, 1),
        ("a", "c", 0.9, 9, 1, 0),
        ("b", "c", 0.2, 2, 8, 0),
    ]
    assert [d.p_value for d in found.pairs] == pytest.approx([20 / 512, 2 / 512, 0.5])
    assert [d.p_holm for d in found.pairs] == pytest.approx([40 / 512, 6 / 512, 0.5])
    assert found.pairs[0].conclusion == (
        "b finds an answer for 70.0 points more queries than a (95% interval +21.7 to +100.0). "
        "That could be chance (corrected p = 0.078)."
    )
    assert "unlikely to be chance" in found.pairs[1].conclusion


def test_the_audit_reverses_the_order_and_the_change_is_split(dataset):
    load(dataset, golden=GOLDEN, a=run(range(4), "unseen"), b=run(range(6)))
    assert not hit_rate(dataset, "a", "b").audit.order_changed
    label(dataset, "Ada", "".join(f"q{n} 0 unseen 2\n" for n in range(4, 9)) + "q9 0 other 2\n")
    audit = hit_rate(dataset, "a", "b").audit
    assert audit.conclusion == "The audit changed the order of the runs, from b > a to a > b."
    assert vars(audit.splits[0]) == {
        "run": "b",
        "start": 0.4,
        "end": 0.7,
        "total": 0.3,
        "labels": 0.5,
        "system": -0.2,
        "system_originally": 0.2,
    }
    assert hit_rate(dataset, "a", "b", labels="original").means == {"a": 0.4, "b": 0.6}


def test_a_much_less_judged_run_is_named(dataset):
    load(dataset, golden=GOLDEN, a=run(range(4), "unseen"), b=run(range(4)))
    assert compare(dataset, Request(("a", "b"))).less_judged == {}
    label(dataset, "Ada", "".join(f"q{n} 0 unseen 0\n" for n in range(4, 10)))
    found = compare(dataset, Request(("a", "b")))
    assert (found.judged, list(found.less_judged)) == ({"a": 1, "b": 0.4}, ["b"])


def test_runs_are_always_on_the_same_queries(dataset):
    load(dataset, golden=GOLDEN, a=run(range(5)), b=[*run(range(4), count=4), {"query_id": "q9", "answer": "No."}])
    whole, own = hit_rate(dataset, "a", "b"), hit_rate(dataset, "a", "b", own_queries=True)
    assert (whole.queries, whole.means) == (9, {"a": 5 / 9, "b": 4 / 9})
    assert (own.queries, own.means) == (4, {"a": 1, "b": 1})
    assert compare(dataset, Request(("a", "b"))).notes == ["Labelled queries that b lacks, each scored 0: 5."]


def test_peoples_verdicts_count_only_where_every_run_is_reviewed(dataset):
    load(dataset, golden=GOLDEN[:2], a=answering(INVENTION, FACT), b=answering(INVENTION + " ", INVENTION))

    def found():
        both = compare(dataset, Request(("a", "b")))
        return both.metrics["hallucination_rate"].means, both.verdicts

    def clear(name, query):
        with answer_book(dataset, name) as book:
            subject = book.facts["subject"][query].decode()
        judge(dataset, "Ada", f"q{query}", kind="hallucination", value="no", subject=subject)

    assert found() == ({"a": 0.5, "b": 1}, Verdicts(0, 0))
    metrics = compare(dataset, Request(("a", "b"))).metrics
    assert metrics["answer_pass_rate"].means == metrics["overall_pass_rate"].means == {"a": 0.5, "b": 0}
    (worse,) = metrics["hallucination_rate"].pairs
    assert (worse.difference, worse.better, worse.wins, worse.losses) == (0.5, False, 0, 1)
    clear("b", 1)
    assert found() == ({"a": 0.5, "b": 1}, Verdicts(0, 1))
    clear("a", 1)
    assert found() == ({"a": 0.5, "b": 0.5}, Verdicts(1, 0))


def test_with_no_labels_answers_are_still_compared(dataset):
    load(dataset, a=answering(INVENTION, FACT), b=answering(FACT, FACT), bare=answering(None))
    found = compare(dataset, Request(("a", "b"))).metrics
    assert (found["mrr"].means, found["mrr"].pairs) == ({"a": None, "b": None}, [])
    assert found["answer_pass_rate"].means == {"a": 0.5, "b": 1}
    with pytest.raises(RegradeError, match="No query can be scored"):
        compare(dataset, Request(("a", "bare")))


def test_wins_losses_and_both_rankings(dataset):
    load(dataset, golden=GOLDEN, a=run({0, 5}), b=run({0, 1, 2}, count=5))
    label(dataset, "Ada", "q1 0 other 0\n")
    found, pair = measure(dataset, Request(("a", "b"))), ("a", "b")
    numbers = compare_queries.listed(found, "mrr", pair, "changed")
    rows = compare_queries.rows(dataset, found, "mrr", pair, numbers)
    assert [(row["query"], row["result"], row["difference"]) for row in rows] == [
        ("Question 5?", "Loss", -1),
        ("Question 1?", "Win", 1),
        ("Question 2?", "Win", 1),
    ]
    assert [found.query_ids[n] for n in compare_queries.listed(found, "mrr", pair, "losses")] == ["q5"]
    sides = compare_queries.side_by_side(dataset, found, pair, "q1").sides
    assert [[(each.chunk_id, each.grade) for each in side.ranking] for side in sides] == [[("other", 0)], [("gold", 2)]]
    assert [side.present for side in compare_queries.side_by_side(dataset, found, pair, "q5").sides] == [True, False]
    assert compare_queries.side_by_side(dataset, found, pair, "unknown") is None


@pytest.fixture
def imported(cli):
    files = {"golden": GOLDEN, "a": run({1}), "twin": run({1}), "one": run({0}, count=1), "last": run({9})[9:]}
    cli("import", *(write(f"{name}.jsonl", records) for name, records in files.items()))


@pytest.mark.usefixtures("imported")
def test_identical_runs_and_a_single_query(cli):
    same = cli("compare", "a", "twin", "--json").json["metrics"]
    assert list(same) == ["hit_rate@5", "ndcg@5", "recall@5", "mrr"]
    assert [same["mrr"]["pairs"][0][name] for name in ("difference", "low", "high", "p_holm")] == [0, 0, 0, 1]
    single = cli("compare", "a", "one", "--own-queries", "--metric", "nDCG", "--k", 3, "--per-query", "--json").json
    (pair,) = single["metrics"]["ndcg@3"]["pairs"]
    assert (pair["difference"], pair["low"], pair["undefined"]) == (1, None, "There is only one query.")
    assert single["per_query"] == {"q0": {"ndcg@3": {"a": 0, "one": 1}}}
    assert "same hit_rate@5 on every query" in cli("compare", "a", "twin", "one", "--per-query").stdout


@pytest.mark.usefixtures("imported")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a", "takes two runs"),
        ("a a", "named twice"),
        ("a b", 'no run "b"'),
        ("one last", "no query in common"),
        ("a twin --metric f1", 'no metric "f1"'),
        ("a twin --metric mrr@5", 'no metric "mrr@5"'),
        ("a twin --metric ndcg@0", "k cannot be"),
        ("a twin --metric hallucination_rate", "needs answers"),
    ],
)
def test_refusals(cli, arguments, message):
    assert message in cli("compare", *arguments.split(), code=2).stderr
