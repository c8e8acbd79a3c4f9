import pytest

from audit.errors import RegradeError
from audit.workflows import versions
from audit.workflows.database import Dataset
from audit.workflows.delivery import exporting
from audit.workflows.explaining import taxonomy, trail
from audit.workflows.explaining.failures import Failures
from audit.workflows.scoring import before_after
from audit.workflows.scoring.scores import Selection
from tests.support import exported, grades, judge, label, load, mark, report, with_text, write

GOLDEN = [
    {"query_id": "q1", "query": "Why?", "relevant_chunk_ids": ["a"], "reference_answer": "Because."},
    {"query_id": "q2", "query": "How?", "relevant_chunk_ids": ["b"]},
]
RUN = [{"query_id": key, "retrieved": ["b"]} for key in ("q1", "q2")]


@pytest.fixture
def audited(dataset):
    load(dataset, corpus=with_text(*"abc"), golden=GOLDEN, run=RUN)
    label(dataset, "Ana", "q1 0 b 2\n")
    return dataset


def test_a_version_stays_as_it_was_whatever_follows(audited):
    judge(audited, "Ana", "q2", None, "query_type", "factual")
    versions.freeze(audited, "v1")
    then = exporting.export(audited, "jsonl").data

    label(audited, "Ana", "q1 0 b 0\nq2 0 c 1\n")
    mark(audited, "Ana", "q1", "bad_question")
    changed = {"query_id": "q2", "relevant_chunk_ids": [], "unanswerable": True, "reference_answer": "So."}
    load(audited, golden=[changed, {"query_id": "q3", "relevant_chunk_ids": ["c"]}])
    load(audited, golden=[changed | {"reference_answer": "Thus."}])

    assert exporting.export(audited, "jsonl", "v1").data == then
    frozen = report(audited, "v1")
    assert (frozen.queries, frozen.metrics["hit_rate@1"]) == (2, 1)
    assert versions.freeze(audited, "copy", "v1").hash == versions.listed(audited)[0].hash


def test_the_hash_is_of_content_alone(audited):
    other = Dataset(audited.database, "other")
    load(other, golden=list(exported(audited).values())[::-1])
    assert versions.freeze(other, "v").hash == versions.freeze(audited, "v").hash
    label(other, "Ben", "q2 0 b 1\n")
    assert versions.freeze(other, "w").hash != versions.freeze(audited, "w").hash


def test_a_name_means_one_set_of_labels(audited):
    assert versions.freeze(audited, "v1") == versions.freeze(audited, "v1")
    label(audited, "Ana", "q1 0 c 1\n")
    for name, cause in ("v1", "with other labels"), ("Current", "already means"), (" ", "cannot be the name"):
        with pytest.raises(RegradeError, match=cause):
            versions.freeze(audited, name)
    with pytest.raises(RegradeError, match="current, original, v1"):
        report(audited, "v2")
    with pytest.raises(RegradeError, match="original, v1"):
        audited.change_settings({"before": "v2"})

    assert report(audited, "v1").metrics["recall@1"] == 0.75
    audited.change_settings({"before": "v1"})
    versions.delete(audited, "v1")
    versions.freeze(audited, "v1")
    assert (report(audited, "v1").metrics["recall@1"], audited.settings().before) == (pytest.approx(2 / 3), "original")


def test_importing_the_patched_fixture_does_not_erase_the_audit(audited):
    label(audited, "Ana", "q1 0 a 0\n")
    patched = [GOLDEN[0] | {"relevant_chunk_ids": ["b"]}, GOLDEN[1]]
    assert load(audited, golden=patched).frozen == ["imported-1", "audited-1"]
    assert load(audited, golden=patched).frozen == []
    assert grades(audited, "imported-1") == {("q1", "a"): 2, ("q2", "b"): 2}

    audited.change_settings({"before": "imported-1"})
    scores = before_after.compare(audited, Selection()).overall
    assert (scores.original["hit_rate@1"], scores.current["hit_rate@1"]) == (0.5, 1)
    found = Failures.of(audited, None)
    assert taxonomy.tallies(found).confirmed_counts["ground_truth_wrong"] == 1
    assert [point.rate for point in trail.course(audited, found.audit) if point.measure == "overall"] == [0.5, 1, 1]
    assert trail.flipped_by(audited, found.audit) == {"Ana": [0]}


def test_an_import_that_only_adds_labels_or_is_refused_freezes_nothing(audited):
    load(audited, golden="q9 0 a 2\n")
    with pytest.raises(RegradeError):
        load(audited, golden="q1 0 c 2\n", run=[{"query_id": "q1", "retrieved": ["c"]}])
    assert versions.listed(audited) == []


def test_two_versions_are_compared_by_command(cli):
    cli("import", write("golden.jsonl", GOLDEN), write("run.jsonl", RUN))
    frozen = cli("version", "freeze", "v1", "--note", "As delivered", "--json").json
    cli("label", write("ana.qrels", "q1 0 b 2\nq2 0 b 1\n"), "--annotator", "Ana")
    cli("import", write("more.jsonl", [{"query_id": "q1", "reference_answer": "So."}, {"query_id": "q3"}]))
    assert cli("version", "list", "--json").json == [frozen]
    found = cli("version", "diff", "v1", "--json").json
    assert [list(change.values()) for change in found["changes"]] == [
        ["q1", "reference_answer", None, "Because.", "So."],
        ["q1", "grade", "b", None, 2],
        ["q2", "grade", "b", 2, 1],
        ["q3", "query", None, None, "present"],
    ]
    assert (found["labels_added"], found["labels_changed"], found["labels_removed"]) == (1, 1, 0)
    assert found["effects"][0] == {"run": "run", "metric": "hit_rate@5", "before": 0.5, "after": 1, "queries": 2}
    assert cli("metrics", "--labels", "v1", "--json").json["metrics"]["hit_rate@5"] == 0.5
    assert "As delivered" in cli("version", "list").stdout
    assert "labels added" in cli("version", "diff", "Original", "v1").stdout
