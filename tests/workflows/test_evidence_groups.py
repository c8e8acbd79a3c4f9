import pytest

from audit.errors import RegradeError
from audit.workflows import status
from audit.workflows.database import Dataset
from audit.workflows.explaining import taxonomy, trail
from audit.workflows.explaining.failures import Failures
from audit.workflows.grading import cards, history, judging
from audit.workflows.queueing import queue
from audit.workflows.reviewing import answers
from tests.support import exported, judge, label, load, operation, report, with_text

REFUSAL = "I cannot answer that."


def ask(dataset, retrieved, groups=(["a", "b"], ["c"]), **more):
    record = {"query_id": "q", "query": "Who made both?", "evidence_groups": list(groups), "retrieved": list(retrieved)}
    load(dataset, corpus=with_text(*"abcxy"), run=[record | more])
    dataset.change_settings({"k": 2})


def standing(dataset):
    row = taxonomy.per_query(Failures.of(dataset, None))["q"]
    return row["category"], row["reason"]


@pytest.mark.parametrize(
    ("retrieved", "expected"),
    [
        ("bc", ("pass", None)),
        ("ab", ("retrieval_gap", "never_retrieved")),
        ("abc", ("retrieval_gap", "ranked_below_k")),
    ],
)
def test_retrieval_passes_with_a_chunk_from_each_group(dataset, retrieved, expected):
    ask(dataset, retrieved)
    assert standing(dataset) == expected
    assert report(dataset).metrics["hit_rate@1"] == 1


def test_one_group_asks_for_nothing_more(dataset):
    ask(dataset, "x", groups=[["a"]], relevant_chunk_ids=["x"])
    assert standing(dataset) == ("pass", None)


@pytest.mark.parametrize(
    ("retrieved", "labels", "holds"),
    [("ac", {}, True), ("ab", {}, False), ("ax", {}, None), ("ax", {"x": 0}, False), ("ac", {"c": 1}, None)],
)
def test_the_context_holds_the_answer_only_with_every_group(dataset, retrieved, labels, holds):
    ask(dataset, retrieved, answer=REFUSAL, judgments=labels)
    assert answers.listing(dataset, None)[0]["context_holds_answer"] is holds


def test_a_new_relevant_chunk_counts_once_it_has_a_group(dataset):
    ask(dataset, "ax")
    assert [pair.chunk_id for pair in queue.next_pairs(dataset, queue.Scope(), 5).pairs] == ["x"]
    label(dataset, "Ana", "q 0 x 2\n")
    assert (standing(dataset)[0], status.holdings(dataset).queries_for_reviewer) == ("retrieval_gap", 1)
    judge(dataset, "Ben", "q", "x", "groups", "2")
    assert (standing(dataset)[0], status.holdings(dataset).queries_for_reviewer) == ("ground_truth_wrong", 0)
    assert [change.who for change in trail.causes(dataset, "run", [0])[0]] == ["Ana", "Ben"]
    assert exported(dataset)["q"]["evidence_groups"] == [["a", "b"], ["c", "x"]]
    history.revert(dataset, "Ben", [1])
    assert standing(dataset)[0] == "retrieval_gap"
    refused = judging.save(dataset, "Ben", [operation(dataset, "q", "x", "groups", "31")]).refused
    assert "1 to 30" in "".join(refused.values())


def test_grading_a_groups_only_chunk_0_does_not_waive_the_group(dataset):
    ask(dataset, "ac")
    label(dataset, "Ana", "q 0 c 0\n")
    assert standing(dataset)[0] == "retrieval_gap"
    copy = Dataset(dataset.database, "copy")
    load(copy, golden=list(exported(dataset).values()))
    assert exported(copy) == exported(dataset)


def test_only_a_file_that_speaks_of_groups_changes_them(dataset):
    ask(dataset, "ab")
    load(dataset, golden="q 0 a 2\nq 0 b 1\nq 0 c 2\n")
    assert exported(dataset)["q"]["evidence_groups"] == [["a", "b"], ["c"]]
    load(dataset, golden=[{"query_id": "q", "relevant_chunk_ids": ["a", "c"], "evidence_groups": []}])
    assert "evidence_groups" not in exported(dataset)["q"]
    with pytest.raises(RegradeError, match="list of lists"):
        load(dataset, golden=[{"query_id": "q", "evidence_groups": ["a", "c"]}])


def test_a_parent_in_the_context_holds_what_its_child_does(dataset):
    child = {"chunk_id": "c", "text": "It lasts 24 months.", "parent_id": "doc"}
    parent = {"chunk_id": "doc", "text": "Warranty. It lasts 24 months. Returns go to Lisbon."}
    load(dataset, run=[{"query_id": "q", "retrieved": [child], "context": [parent], "answer": REFUSAL}])
    label(dataset, "Ana", "q 0 c 0\n")
    assert answers.listing(dataset, None)[0]["context_holds_answer"] is None
    label(dataset, "Ana", "q 0 c 2\n")
    assert answers.listing(dataset, None)[0]["outcome"] == "incorrect_refusal"
    pieces = cards.parent(dataset, operation(dataset, "q", "c").chunk)["pieces"]
    assert pieces == [["Warranty. ", False], [child["text"], True], [" Returns go to Lisbon.", False]]
