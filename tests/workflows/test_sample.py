import csv
import io

import pytest

from audit.workflows.database import Database
from audit.workflows.grading import sample
from audit.workflows.grading.label_files import label_from_file
from audit.workflows.live import live
from tests.support import judge, label, load, read, with_text, write


def records(count, gold=True):
    """The golden set says that the even queries hit."""
    return [
        {"query_id": f"q{n}", "query": f"Question {n}?", "retrieved": with_text(f"a{n}", f"b{n}")}
        | ({"relevant_chunk_ids": [f"x{n}" if n % 2 else f"a{n}"]} if gold else {})
        for n in range(count)
    ]


def truth(chunk_id):
    """Three queries in four really pass: all the even ones, and half the others."""
    return 2 if int(chunk_id[1:]) % 4 in ((0, 2) if chunk_id[0] == "a" else (1,)) else 0


def grade_blind(dataset, pairs, grade=truth):
    qrels = "".join(f"{pair['query_id']} 0 {pair['chunk_id']} {grade(pair['chunk_id'])}\n" for pair in pairs)
    label_from_file(dataset, "blind", read(qrels), blind=True)


def estimate(dataset):
    return sample.estimates(dataset, "run")[0]


def limits(dataset):
    found = estimate(dataset)
    return found.low, found.rate, found.high


def members(dataset):
    return {pair["query_id"] for pair in sample.left_to_grade(dataset, "run")}


def test_a_small_dataset_is_a_census_and_only_blind_grades_count(dataset):
    load(dataset, run=records(20))
    label(dataset, "open", "".join(f"q{n} 0 b{n} 2\n" for n in range(20)))
    found = estimate(dataset)
    assert (found.rate, found.graded, found.drawn, found.population, found.hit_rate) == (None, 0, 20, 20, 1)
    assert "needs 10" in found.undefined
    grade_blind(dataset, sample.left_to_grade(dataset))
    assert limits(dataset) == (0.75, 0.75, 0.75)
    assert sample.left_to_grade(dataset) == []


def test_a_sample_estimates_part_way_and_keeps_its_members_when_it_grows(dataset):
    load(dataset, run=records(400))
    dataset.change_settings({"sample_size": 60})
    pairs, first = sample.left_to_grade(dataset), members(dataset)
    grade_blind(dataset, pairs[:50])
    early = estimate(dataset)
    grade_blind(dataset, pairs[50:])
    late = estimate(dataset)
    assert (early.graded, early.open, late.graded, late.drawn, late.population) == (25, 0, 60, 60, 400)
    assert early.low < late.low < 0.75 < late.high < early.high
    dataset.change_settings({"sample_size": 90})
    assert limits(dataset) == (late.low, late.rate, late.high)
    assert len(members(dataset) - first) == len(members(dataset)) == 30
    dataset.change_settings({"sample_seed": 1})
    assert len(members(dataset)) > 60


def test_another_run_adds_its_chunks_and_moves_no_member(dataset):
    load(dataset, run=records(300))
    before = members(dataset)
    load(dataset, other=[{"query_id": f"q{n}", "retrieved": with_text(f"c{n}", f"a{n}")} for n in range(300)])
    assert members(dataset) == before
    with live(dataset) as now:
        one, both = sample.drawn(now, ["run"]), sample.drawn(now, ["run", "other"])
    assert list(one) == list(both)
    assert {len(chunks) for chunks in both.values()} == {3}
    assert 30 < sum(chunks == sorted(chunks) for chunks in one.values()) < 70


def test_half_graded_unsure_and_textless_members_widen_the_interval(dataset):
    run = records(20)
    run[3]["retrieved"][1] = "b3"
    load(dataset, run=run)
    grade_blind(dataset, [p for p in sample.left_to_grade(dataset) if p["chunk_id"] not in ("b0", "b1", "b7")])
    unsure = judge(dataset, "blind", "q7", "b7", value="unsure", blind=True)
    assert (estimate(dataset).graded, estimate(dataset).open) == (17, 3)
    assert limits(dataset) == pytest.approx((14 / 20, 14 / 20, 17 / 20))
    judge(dataset, "blind", "q7", "b7", undoes=unsure.id)
    settled = judge(dataset, "blind", "q7", "b7", value=0, blind=True)
    assert limits(dataset) == pytest.approx((14 / 20, 14 / 20, 16 / 20))
    judge(dataset, "blind", "q7", "b7", undoes=settled.id)
    assert estimate(dataset).open == 3


def test_missing_queries_are_known_misses_and_dropped_ones_leave(dataset):
    others = [
        {"query_id": "lacked", "relevant_chunk_ids": ["a0"]},
        {"query_id": "no answer", "unanswerable": True},
        {"query_id": "unlabelled", "query": "Why?"},
    ]
    load(dataset, run=records(12), golden=others)
    judge(dataset, "lead", "q3", kind="status", value="bad_question", confirms=True)
    assert members(dataset) == {f"q{n}" for n in range(12)} - {"q3"}
    grade_blind(dataset, sample.left_to_grade(dataset))
    found = estimate(dataset)
    assert (found.drawn, found.population, found.hit_rate) == (11, 12, 0.75)
    assert limits(dataset) == (0.75, 0.75, 0.75)


def test_with_no_golden_set_the_estimate_is_of_all_queries(dataset):
    load(dataset, run=records(200, gold=False))
    assert estimate(dataset).hit_rate is None
    grade_blind(dataset, sample.left_to_grade(dataset))
    found = estimate(dataset)
    assert (found.population, found.population_is, found.graded) == (200, sample.EVERY, 100)
    assert 0.6 < found.low < 0.75 < found.high < 0.9


def test_min_grade_and_k_are_the_datasets(dataset):
    load(dataset, run=records(12))
    grade_blind(dataset, sample.left_to_grade(dataset), lambda chunk_id: int(chunk_id[0] == "b"))
    assert estimate(dataset).rate == 1
    for settings in ({"min_grade": 2}, {"min_grade": 1, "k": 1}):
        dataset.change_settings(settings)
        assert estimate(dataset).rate == 0


def test_by_parent_a_miss_needs_every_chunk_and_the_gold_sibling_graded(dataset):
    corpus = [chunk | {"parent_id": "document"} for chunk in with_text("a", "b", "gold")]
    load(dataset, corpus=corpus, run=[{"query_id": "q", "relevant_chunk_ids": ["gold"], "retrieved": ["a", "b"]}])
    dataset.change_settings({"score_by": "parent"})
    assert {pair["chunk_id"] for pair in sample.left_to_grade(dataset)} == {"a", "b", "gold"}
    judge(dataset, "blind", "q", "a", value=0, blind=True)
    assert estimate(dataset).graded == 0
    judge(dataset, "blind", "q", "gold", value=2, blind=True)
    assert estimate(dataset).rate == 1


def test_a_grade_of_another_edition_does_not_count(dataset):
    load(dataset, run=records(1))
    grade_blind(dataset, sample.left_to_grade(dataset))
    load(dataset, new=[{"query_id": "q0", "retrieved": [{"chunk_id": "a0", "text": "Rewritten since."}]}])
    assert [(each.run, each.rate) for each in sample.estimates(dataset)] == [("run", 1), ("new", None)]


def test_chunks_with_no_text_are_explained(dataset):
    load(dataset, run=[{"query_id": "q", "relevant_chunk_ids": ["a"], "retrieved": ["a"]}])
    assert "no text" in estimate(dataset).undefined
    assert sample.left_to_grade(dataset) == []


def graded_sheet(cli, grade):
    rows = list(csv.DictReader(io.StringIO(cli("sample", "--pairs").stdout_bytes.decode(), newline="")))
    with io.StringIO() as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"grade": grade(row)} for row in rows)
        cli("label", write("graded.csv", file.getvalue()), "--blind", "--annotator", "Ada")
    return rows


def test_the_sheet_goes_out_and_comes_back(cli):
    run = records(20)
    run[0] |= {"query_id": "=q0", "query": "@cmd"}
    run[0]["retrieved"][0]["text"] = '=1+1, "quoted"\nand a second line'
    cli("import", write("run.jsonl", run))
    held = cli("status", "--json").json
    rows = graded_sheet(cli, lambda row: truth(row["chunk_id"]))
    expected = {
        "query_id": "'=q0",
        "query": "'@cmd",
        "chunk_id": "a0",
        "text": '\'=1+1, "quoted"\nand a second line',
        "grade": "",
    }
    assert any(row.items() >= expected.items() for row in rows)
    (found,) = cli("sample", "--json").json
    assert (found["rate"], found["low"], found["high"], found["graded"]) == (0.75, 0.75, 0.75, 20)
    assert [cli("status", "--json").json[name] for name in ("queries", "chunks")] == [held["queries"], held["chunks"]]
    assert "0.7500" in cli("sample").stdout
    assert cli("sample", "--pairs", "--json").json == []
    assert "There is no run" in cli("sample", "--run", "other", code=2).stderr


def test_the_sheet_tells_two_editions_of_a_chunk_apart(cli):
    database = Database()
    load(database.dataset(), old=records(1))
    load(database.dataset(), new=[{"query_id": "q0", "retrieved": [{"chunk_id": "a0", "text": "Rewritten since."}]}])
    database.close()
    graded_sheet(cli, lambda row: 2 * (row["text"] == "The text of chunk a0."))
    assert [each["rate"] for each in cli("sample", "--json").json] == [1, 0]
