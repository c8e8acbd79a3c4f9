"""Inputs that trip up evaluation tools, with their right results."""

import pytest

from audit.errors import RegradeError
from audit.metrics.retrieval import cutoffs
from audit.workflows.delivery import exporting
from audit.workflows.scoring import before_after
from audit.workflows.scoring.scores import Selection
from tests.support import label, load, read, report


def gold(query_id, spelled, **more):
    pairs = (each.split(":") for each in spelled.split())
    return {"query_id": query_id, "judgments": [{"chunk_id": c, "grade": int(g)} for c, g in pairs], **more}


@pytest.mark.parametrize(
    ("labels", "ranking", "expected"),
    [
        ("A:2 B:2", "A A", {"recall@2": 0.5, "precision@2": 0.5, "ndcg@2": 0.6131}),
        (
            "A:2 B:1 C:2",
            "A X",
            {"map": 0.3333, "ndcg@5": 0.5317, "precision@5": 0.2, "precision_returned@5": 0.5, "judged@5": 0.5},
        ),
        ("d1:2 d3:1 d5:1", "d1 d2 d3 d4 d5", {"precision@5": 0.6, "map": 0.7556, "mrr": 1, "ndcg@5": 0.9220}),
        ("A:0", "A", {"hit_rate@5": 0, "recall@5": 0, "ndcg@5": 0, "map": 0, "judged@5": 1}),
        ("A:2", "", {"hit_rate@5": 0, "precision_returned@5": 0, "judged@5": 0}),
    ],
)
def test_one_query(dataset, labels, ranking, expected):
    load(dataset, run=[gold("q", labels, retrieved=ranking.split())])
    found = report(dataset, ks=(2, 5))
    assert found.queries == 1
    assert {name: found.metrics[name] for name in expected} == pytest.approx(expected, abs=5e-5)


def test_a_query_that_the_run_lacks_scores_0_and_is_reported(dataset):
    load(dataset, golden=[gold("1", "A:2"), gold("2", "B:2")], run=[{"query_id": "1", "retrieved": ["A"]}])
    found = report(dataset)
    assert (found.metrics["ndcg@5"], found.metrics["mrr"], found.counts["missing"]) == (0.5, 0.5, 1)
    assert "Labelled queries that the run lacks, each scored 0: 1." in found.notes
    sample = report(dataset, own_queries=True)
    assert (sample.queries, sample.metrics["ndcg@5"]) == (1, 1)


def test_queries_that_cannot_be_scored_stay_out_and_are_counted(dataset):
    records = [
        gold("scored", "A:2", retrieved=["A"]),
        {"query_id": "unlabelled", "retrieved": ["A"]},
        gold("unanswerable", "B:2", retrieved=["A"], unanswerable=True),
        gold("bad", "B:2", retrieved=["A"], bad_question=True),
        gold("unrecorded", "B:2", answer="Yes."),
    ]
    load(dataset, run=records)
    found = report(dataset)
    assert (list(found.per_query), found.metrics["mrr"]) == (["scored"], 1)
    counted = {name: count for name, count in found.counts.items() if count}
    assert counted == {"unlabelled": 1, "unanswerable": 1, "bad_question": 1, "not_recorded": 1}


def test_a_mean_of_no_queries_is_null_with_a_reason(dataset):
    load(dataset, run=[{"query_id": "q", "retrieved": ["A"]}])
    found = report(dataset)
    assert set(found.metrics.values()) == {None}
    assert "No query" in found.undefined


@pytest.mark.parametrize("scores", [(0.5, 0.5, 0.5), (0.1, 0.2, 0.3)])
def test_a_lists_order_stands_also_as_a_trec_run(dataset, scores):
    retrieved = [{"chunk_id": chunk, "score": score} for chunk, score in zip("ABC", scores, strict=True)]
    load(dataset, run=[gold("q", "A:2", retrieved=retrieved)])
    assert report(dataset).metrics["mrr"] == 1
    assert read(exporting.export(dataset, "trec-run").data).records[0].result.ranking == ["A", "B", "C"]


def test_a_trec_run_is_sorted_by_score_then_id_down(dataset):
    load(dataset, qrels="q 0 A 2\n", run="q Q0 A 1 1.0 x\nq Q0 B 2 1.0 x\nq Q0 C 3 2.0 x\n")
    assert report(dataset).metrics["mrr"] == pytest.approx(1 / 3)


def test_gold_documents_against_run_chunks_are_explained(dataset):
    load(dataset, run=[gold("q", "report:2", retrieved=["report#1"])])
    found = report(dataset)
    assert 'no chunk id in common: the labels name "report", the run "report#1"' in found.mismatch
    assert not found.parents_match


def test_with_parent_ids_scoring_by_parent_is_offered_and_works(dataset):
    retrieved = [{"chunk_id": f"{parent}#{n}", "parent_id": parent} for parent, n in ("x1", "a1", "a2")]
    load(dataset, run=[gold("q", "a:2 b:2", retrieved=retrieved)])
    assert report(dataset).parents_match
    dataset.change_settings({"score_by": "parent"})
    found = report(dataset)
    assert found.mismatch is None
    assert [found.metrics[name] for name in ("mrr", "recall@3", "precision@3")] == pytest.approx([0.5, 0.5, 1 / 3])


def test_one_gold_chunk_a_query_caps_precision(dataset):
    load(dataset, run=[gold("q", "A:2", retrieved=["A"])])
    assert "precision@5 cannot pass 0.2," in " ".join(report(dataset).notes)


def test_before_and_after_are_on_the_same_queries(dataset):
    load(dataset, run=[gold("old", "A:2", retrieved=["B"]), {"query_id": "new", "retrieved": ["C"]}])
    label(dataset, "expert", "old 0 B 2\nnew 0 C 0\n")
    found = before_after.compare(dataset, Selection())
    assert (found.overall.queries, found.overall.original["mrr"], found.overall.current["mrr"]) == (1, 0, 1)
    assert (found.everything.queries, found.everything.metrics["mrr"]) == (2, 0.5)


def test_groups_by_type_metadata_lists_and_the_runs_own_fields(dataset):
    golden = [
        gold("1", "A:2", query_type="code lookup", metadata={"tags": ["x", "y"]}),
        gold("2", "B:2", query_type="CODE_LOOKUP", metadata={"tags": ["y"]}),
        gold("3", "A:2"),
    ]
    runs = {name: [{"query_id": n, "retrieved": ["A"], "model": name} for n in "123"] for name in ("small", "large")}
    load(dataset, golden=golden, **runs)

    def by(field):
        return {name: (g.queries, g.metrics["mrr"]) for name, g in report(dataset, run="large", by=field).by.items()}

    assert by("query_type") == {"(none)": (1, 1), "CODE_LOOKUP": (2, 0.5)}
    assert by("tags") == {"(none)": (1, 1), "x": (1, 1), "y": (2, 0.5)}
    assert list(by("model")) == ["large"]
    with pytest.raises(RegradeError, match="Choose one of: query_type, model, tags"):
        by("team")


@pytest.mark.parametrize("spelled", ["0", "-1", "five", "1.5", "", "1000000", ",".join(map(str, range(1, 30)))])
def test_impossible_cutoffs_are_refused(spelled):
    with pytest.raises(RegradeError, match="k"):
        cutoffs(spelled.split(","))
