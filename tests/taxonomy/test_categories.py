import json

import pytest

from audit.workflows.explaining import diagnosis, failure_rows, taxonomy
from audit.workflows.explaining.failures import Failures
from tests.support import ROOT, label, load, mark, verdict

TEXTS = {
    "gold": "The warranty lasts 24 months.",
    "twin": "Each unit has a warranty that lasts 24 months.",
    "other": "Returns are handled in Lisbon.",
    "more": "Invoices are sent by post.",
}
GROUNDED, INVENTED, REFUSAL = "The warranty lasts 24 months.", "The warranty lasts 97 years.", "I cannot answer that."


def one(dataset, retrieved, answer=None, gold=None, **more):
    labels = [{"chunk_id": key, "grade": grade} for key, grade in ({"gold": 2} if gold is None else gold).items()]
    record = {"query_id": "q", "query": "How long is the warranty?", "judgments": labels}
    corpus = [{"chunk_id": key, "text": text} for key, text in TEXTS.items()]
    load(dataset, corpus=corpus, run=[record | {"retrieved": retrieved, "answer": answer, **more}])
    dataset.change_settings({"k": 2})


def standing(dataset):
    row = taxonomy.per_query(Failures.of(dataset, None))["q"]
    return row["category"], row["confirmed"], row["reason"], row["passes"]


@pytest.mark.parametrize(
    ("retrieved", "answer", "more", "expected"),
    [
        (["gold"], None, {}, ("pass", True, None, True)),
        (["gold"], GROUNDED, {}, ("pass", False, None, True)),
        (["twin"], GROUNDED, {}, ("ground_truth_wrong", False, None, False)),
        (["twin", "other", "gold"], GROUNDED, {}, ("retrieval_gap", False, "ranked_below_k", False)),
        (["twin"], GROUNDED, {"gold": {"gold": 2, "twin": 0}}, ("true_failure", False, None, False)),
        (["twin"], GROUNDED, {"reference_answer": "It lasts 36 months."}, ("true_failure", False, None, False)),
        (["other"], INVENTED, {}, ("true_failure", False, None, False)),
        (["other"], REFUSAL, {}, ("retrieval_gap", False, "never_retrieved", False)),
        (["other"], REFUSAL, {"gold": {"gold": 2, "other": 0}}, ("retrieval_gap", True, "never_retrieved", False)),
        (["other"], None, {}, ("retrieval_gap", False, "not_yet_checked", False)),
        (["other"], None, {"gold": {"other": 0}}, ("retrieval_gap", True, "no_relevant_chunk_known", False)),
        ([], None, {}, ("retrieval_gap", True, "never_retrieved", False)),
        (["other", "gold"], REFUSAL, {"context_size": 1}, ("retrieval_gap", False, "cut_from_context", False)),
        (["twin"], REFUSAL, {"gold": {"gold": 2, "twin": 1}}, ("retrieval_gap", False, "only_partly_relevant", False)),
        (["gold"], INVENTED, {}, ("hallucination", False, None, False)),
        (["gold"], REFUSAL, {}, ("incorrect_refusal", False, None, False)),
        (["gold"], GROUNDED, {"reference_answer": "It lasts 36 months."}, ("wrong_answer", False, None, False)),
        (["gold"], GROUNDED, {"gold": {}}, ("unlabelled", False, None, None)),
        (None, REFUSAL, {}, ("excluded", True, None, None)),
        (["other"], None, {"gold": {}, "unanswerable": True}, ("excluded", True, None, None)),
        (["other"], REFUSAL, {"gold": {}, "unanswerable": True}, ("pass", False, None, True)),
        (["other"], INVENTED, {"gold": {}, "unanswerable": True}, ("hallucination", False, None, False)),
    ],
)
def test_the_first_row_that_fits_decides(dataset, retrieved, answer, more, expected):
    one(dataset, retrieved, answer, **more)
    assert standing(dataset) == expected


def test_a_query_that_the_run_lacks_is_a_confirmed_gap(dataset):
    load(dataset, golden="q 0 a 2\nother 0 a 2\n", run=[{"query_id": "other", "retrieved": ["a"]}])
    assert standing(dataset) == ("retrieval_gap", True, "missing_from_run", False)


def test_suspicion_raises_no_score_and_the_grade_alone_confirms_it(dataset):
    one(dataset, ["twin", "other"], GROUNDED)
    assert diagnosis.audit(dataset, None).rates()["retrieval"][:2] == (0, 0)
    label(dataset, "Expert", "q 0 twin 2\n")
    assert standing(dataset) == ("ground_truth_wrong", True, None, True)
    assert diagnosis.audit(dataset, None).rates()["overall"][:2] == (0, 1)


def test_a_true_failure_needs_both_the_grades_and_a_verdict(dataset):
    one(dataset, ["other", "more"], INVENTED)
    verdict(dataset, "Analyst", "q", "hallucination", "yes")
    label(dataset, "Expert", "q 0 other 0\n")
    assert standing(dataset)[:2] == ("true_failure", False)
    assert not failure_rows.rows(Failures.of(dataset, None), [0])[0].for_review
    label(dataset, "Expert", "q 0 more 0\n")
    assert standing(dataset)[:2] == ("true_failure", True)
    assert failure_rows.rows(Failures.of(dataset, None), [0])[0].for_review


def test_a_wrong_answer_is_confirmed_by_a_word_on_that_and_not_on_its_grounding(dataset):
    one(dataset, ["gold"], GROUNDED, reference_answer="It lasts 36 months.")
    verdict(dataset, "Analyst", "q", "hallucination", "no")
    assert standing(dataset)[:2] == ("wrong_answer", False)
    verdict(dataset, "Analyst", "q", "wrong", "yes")
    assert standing(dataset)[:2] == ("wrong_answer", True)


def test_dropping_a_failing_question_moves_before_and_now_alike(dataset):
    load(dataset, golden="a 0 x 2\nb 0 y 2\n", run=[{"query_id": key, "retrieved": ["x"]} for key in "ab"])
    mark(dataset, "Reviewer", "b", "bad_question")
    rate = diagnosis.audit(dataset, None).rates()["overall"]
    assert (rate.before, rate.now, rate.queries) == (1, 1, 1)


def test_a_pass_with_an_unchecked_answer_is_counted_apart(dataset):
    load(dataset, run=[{"query_id": "q", "relevant_chunk_ids": ["a"], "retrieved": ["a"], "answer": "It is 5 kg."}])
    found = Failures.of(dataset, None)
    assert taxonomy.tallies(found).passes_with_unchecked_answer == 1
    assert found.audit.rates()["answers"].now is None


def test_the_demos_failures_are_suspected_until_its_key_confirms_them(cli):
    planted = {"ground_truth_wrong": 84, "retrieval_gap": 105, "true_failure": 17}
    cli("demo", "--no-serve")
    before = cli("taxonomy", "--run", "baseline", "--json").json
    assert before["counts"].items() >= planted.items()
    assert not any(before["confirmed_counts"].values())
    assert before["fixes"][0].items() >= {"problem": "Labels wrong", "tests": 84}.items()

    key = ROOT / "seed_data" / "answer-key.verdicts.jsonl"
    cli("label", key.with_name("answer-key.qrels"), "--annotator", "key")
    cli("verdicts", key, "--annotator", "key")
    found = {run: cli("taxonomy", "--run", run, "--json").json for run in ("baseline", "reranked")}
    assert found["baseline"]["confirmed_counts"].items() >= planted.items()
    assert found["baseline"]["evaluator_false_positives"] == 77
    assert found["baseline"]["evaluator_false_positive_kinds"] == {"refusal": 67, "hedge": 10, "other": 0}
    assert found["baseline"]["pass_rates"]["retrieval"] == {"before": 342 / 548, "now": 426 / 548, "queries": 548}
    assert found["reranked"]["false_passes"] == 12
    for record in map(json.loads, key.read_text("utf-8").splitlines()):
        assert found[record["run"]]["per_query"][record["query_id"]]["category"] == record["category"]
    assert "77 of 548 scored" in cli("taxonomy", "--run", "baseline", "--per-query").stdout
