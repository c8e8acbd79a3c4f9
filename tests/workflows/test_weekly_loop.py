"""Grade, patch the fixture, and import it again: the audit must mean what it meant."""

import json

import pytest

from audit.errors import RegradeError
from audit.formats.source import Source
from audit.workflows import status, versions
from audit.workflows.delivery import patching
from audit.workflows.explaining import taxonomy
from audit.workflows.explaining.failures import Failures
from audit.workflows.grading import label_files, sheets
from audit.workflows.queueing.queue import Scope
from tests.support import as_text, exported, grades, judge, label, load, report, with_text


def patch(dataset, golden, **naming):
    options = patching.Options(naming=patching.Naming(**naming))
    result = patching.patch(dataset, Source.of_bytes("golden.jsonl", as_text(golden).encode()), options)
    return json.loads(result.data), [left.reason for left in result.report.left]


def test_a_patch_that_only_adds_a_partly_relevant_chunk_is_frozen_and_disputes_nothing(dataset):
    golden = [{"query_id": "q", "relevant_chunk_ids": ["a"]}]
    load(dataset, golden=golden, run=[{"query_id": "q", "retrieved": ["x"]}])
    label(dataset, "Ana", "q 0 x 1\n")
    assert load(dataset, golden=[patch(dataset, golden)[0]]).frozen == ["imported-1", "audited-1"]
    assert (report(dataset, "imported-1").metrics["hit_rate@1"], status.holdings(dataset).disputed) == (0, 0)
    load(dataset, golden="q 0 a 2\nq 0 x 0\n")
    assert status.holdings(dataset).disputed == 1
    assert versions.difference(dataset, " audited-1", "current").changes == []


def test_a_chunk_stays_in_the_group_that_it_was_put_in(dataset):
    golden = [{"query_id": "q", "evidence_groups": [["a"], ["b"]]}]
    load(dataset, corpus=with_text(*"abx"), golden=golden, run=[{"query_id": "q", "retrieved": ["x"]}])
    label(dataset, "Ana", "q 0 a 0\nq 0 x 2\n")
    judge(dataset, "Ana", "q", "x", "groups", "1")
    patched, left = patch(dataset, golden)
    assert (patched, "groups" in left) == ({"query_id": "q", "evidence_groups": [["x"], ["b"]]}, False)
    for groups in [["b"], ["a"]], [["b"]], patched["evidence_groups"]:
        load(dataset, golden=[{"query_id": "q", "evidence_groups": groups}])
        assert [sorted({*group} - {"a"}) for group in exported(dataset)["q"]["evidence_groups"]] == [["x"], ["b"]]
        assert taxonomy.tallies(Failures.of(dataset, None)).failing == 1


def test_a_grade_does_not_pass_to_a_text_that_nobody_read(dataset):
    golden = [{"query_id": "q", "relevant_chunk_ids": ["a"]}]
    load(dataset, golden=golden, first=[{"query_id": "q", "retrieved": [{"chunk_id": "x", "text": "Nine million."}]}])
    label(dataset, "Ana", "q 0 x 2\n")
    early = patch(dataset, golden)[0]
    corpus = [{"chunk_id": "x", "text": "The canteen opens at noon."}]
    load(dataset, corpus=corpus, second=[{"query_id": "q", "retrieved": ["x"]}])
    assert patch(dataset, golden) == (golden[0], ["stale"])
    load(dataset, golden=[early])
    assert [report(dataset, run=run).metrics["hit_rate@1"] for run in ("first", "second")] == [1, 0]


@pytest.mark.parametrize("naming", [{}, {"relevant": "reference_contexts"}])
def test_gold_given_as_text_is_not_patched_with_ids(dataset, naming):
    load(dataset, golden=[{"query": "Why?", "relevant_chunk_ids": ["a"]}])
    with pytest.raises(RegradeError, match="lists texts"):
        patch(dataset, [{"query": "Why?", "reference_contexts": ["So"]}], **naming)


def test_a_sheet_comes_back_after_its_query_and_chunk_got_their_ids(dataset):
    load(dataset, run=[{"query": "Why?", "relevant_chunk_ids": ["a"], "retrieved": [{"text": "Because of the rain."}]}])
    sheet = sheets.of_queue(dataset, Scope(), 5)
    filled = sheet._replace(rows=[row._replace(grade="2") for row in sheet.rows]).file("csv").data
    load(dataset, corpus=[{"chunk_id": "c", "text": "Because of the rain."}], topics="q\tWhy?\n")
    label_files.record(dataset, "Ana", label_files.read(Source.of_bytes("sheet.csv", filled), {}), blind=False)
    assert grades(dataset)["q", "c"] == 2
