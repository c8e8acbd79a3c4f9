"""The demo's files are the generator's output and hold what is claimed. Everything is counted from the files."""

import json
import os
import re
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DATA = ROOT / "seed_data"
FILES = [
    "answer-key.qrels",
    "answer-key.verdicts.jsonl",
    "corpus.jsonl",
    "golden.jsonl",
    "runs/baseline.jsonl",
    "runs/reranked.jsonl",
]
TYPES = {"FACTUAL", "CONCEPTUAL", "CODE_LOOKUP", "TROUBLESHOOTING"}


def read(name):
    return [json.loads(line) for line in (DATA / name).read_text(encoding="utf-8").splitlines()]


def read_key():
    key = defaultdict(dict)
    for line in (DATA / "answer-key.qrels").read_text(encoding="utf-8").splitlines():
        query_id, _, chunk_id, grade = line.split()
        key[query_id][chunk_id] = int(grade)
    return dict(key)


CORPUS = {chunk["chunk_id"]: chunk for chunk in read("corpus.jsonl")}
GOLDEN = {query["query_id"]: query for query in read("golden.jsonl")}
RUNS = {run: {row["query_id"]: row for row in read(f"runs/{run}.jsonl")} for run in ("baseline", "reranked")}
VERDICTS = {(verdict["run"], verdict["query_id"]): verdict for verdict in read("answer-key.verdicts.jsonl")}
KEY = read_key()

each_run = pytest.mark.parametrize("run", RUNS)


def top(run, query_id, k=5):
    return [item["chunk_id"] for item in RUNS[run][query_id]["retrieved"][:k]]


def gold(query_id):
    return GOLDEN[query_id]["relevant_chunk_ids"]


def was_hit(run, query_id, k=5):
    return any(chunk_id in gold(query_id) for chunk_id in top(run, query_id, k))


def best_grade(run, query_id):
    return max(KEY[query_id][chunk_id] for chunk_id in top(run, query_id))


def category(run, query_id):
    verdict = VERDICTS[run, query_id]
    outcome = verdict["outcome"]
    if not best_grade(run, query_id):
        return "true_failure" if outcome == "hallucination" or verdict["wrong"] else "retrieval_gap"
    if outcome == "correct_refusal":
        return "retrieval_gap"
    if outcome in ("hallucination", "incorrect_refusal"):
        return outcome
    if verdict["wrong"]:
        return "wrong_answer"
    return "pass" if was_hit(run, query_id) else "ground_truth_wrong"


def in_category(name):
    return [query_id for query_id in GOLDEN if category("baseline", query_id) == name]


def cited_texts(run, query_id):
    marks = re.findall(r"\[(\d+)\]", RUNS[run][query_id]["answer"])
    return [CORPUS[top(run, query_id)[int(mark) - 1]]["text"] for mark in marks]


def numbers(text):
    return set(re.findall(r"\d+(?:[,.]\d+)*", text))


def has_table(text):
    return "<table>" in text or "|---|" in text


def test_committed_files_are_the_generators_output(tmp_path):
    # Another process with its own hash seed, so that any reliance on the order of a set shows.
    environment = os.environ | {"PYTHONHASHSEED": "random"}
    subprocess.run([sys.executable, "-m", "seed_data.generator", tmp_path], cwd=ROOT, env=environment, check=True)
    assert sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.*")) == FILES
    stale = [name for name in FILES if (tmp_path / name).read_text("utf-8") != (DATA / name).read_text("utf-8")]
    assert not stale, "run `python -m seed_data.generator`"
    assert sum((DATA / name).stat().st_size for name in FILES) < 3_000_000


def test_chunks_are_distinct_and_of_readable_length():
    texts = [chunk["text"] for chunk in read("corpus.jsonl")]
    assert len(set(texts)) == len(texts) == len(CORPUS)
    lengths = [len(re.sub(r"<[^>]+>|[|]", " ", text).split()) for text in texts]
    assert 40 <= min(lengths) <= max(lengths) <= 180
    for mark in ("<table>", "|---|", "(in millions)", "```python", ".errors."):
        assert sum(mark in text for text in texts) >= 20, mark


def test_queries_are_distinct_and_of_all_types():
    assert len({query["query"].lower() for query in GOLDEN.values()}) == len(read("golden.jsonl")) == 548
    types = Counter(query["query_type"] for query in GOLDEN.values())
    assert set(types) == TYPES
    assert min(types.values()) >= 90


def test_no_slot_is_left_unfilled():
    for name in FILES:
        assert not re.search(r"\{[a-z_]+\}|\bNone\b(?! of)", (DATA / name).read_text("utf-8")), name


def test_the_first_ten_queries_are_a_tour():
    first = list(GOLDEN)[:10]
    assert {GOLDEN[query_id]["query_type"] for query_id in first} == TYPES
    assert {category("baseline", query_id) for query_id in first} >= {"pass", "ground_truth_wrong", "retrieval_gap"}
    assert any(has_table(CORPUS[chunk_id]["text"]) for chunk_id in top("baseline", first[0]))


@each_run
def test_rankings_have_ten_chunks_with_falling_scores(run):
    assert list(RUNS[run]) == list(GOLDEN)
    for query_id, row in RUNS[run].items():
        scores = [item["score"] for item in row["retrieved"]]
        assert len(set(top(run, query_id, 10))) == len(scores) == 10
        assert scores == sorted(set(scores), reverse=True)
        assert 0 < scores[-1] < scores[0] < 1
        assert row["context_size"] == 5


def test_the_key_grades_everything_retrieved_and_all_gold():
    for query_id in GOLDEN:
        expected = {*gold(query_id), *top("baseline", query_id, 10), *top("reranked", query_id, 10)}
        assert set(KEY[query_id]) == expected <= CORPUS.keys()
        assert 2 in KEY[query_id].values()
    grades = Counter(grade for labels in KEY.values() for grade in labels.values())
    assert set(grades) == {0, 1, 2}
    assert grades[1] >= 200


def test_a_chunk_is_graded_2_exactly_when_its_text_has_the_answer():
    for query_id, query in GOLDEN.items():
        element = query["expected_elements"][0].removeprefix("$").removesuffix(" million")
        pattern = re.compile(rf"(?<![\w,.]){re.escape(element)}(?!\d)", re.IGNORECASE)
        for chunk_id, grade in KEY[query_id].items():
            chunk = CORPUS[chunk_id]
            same_company = chunk["metadata"]["company"] == query["metadata"]["company"]
            has_answer = same_company and bool(pattern.search(chunk["text"]))
            assert same_company or grade == 0
            # The elements of the other types are ordinary words, which may turn up anywhere.
            if grade == 2 or query["query_type"] == "FACTUAL":
                assert has_answer == (grade == 2), (query_id, chunk_id)


@pytest.mark.parametrize(("run", "before", "after"), [("baseline", 342, 426), ("reranked", 410, 464)])
def test_hits_before_and_after_the_key(run, before, after):
    assert sum(was_hit(run, query_id) for query_id in GOLDEN) == before
    assert sum(best_grade(run, query_id) > 0 for query_id in GOLDEN) == after


def test_the_baseline_categories():
    misses = Counter(category("baseline", query_id) for query_id in GOLDEN if not was_hit("baseline", query_id))
    hits = Counter(category("baseline", query_id) for query_id in GOLDEN if was_hit("baseline", query_id))
    assert misses == {"ground_truth_wrong": 84, "retrieval_gap": 105, "true_failure": 17}
    assert hits == {"pass": 310, "hallucination": 20, "incorrect_refusal": 12}


def test_wrong_gold_is_mistaken_or_incomplete_and_the_answer_is_right():
    wrong_gold = in_category("ground_truth_wrong")
    assert Counter(KEY[query_id][gold(query_id)[0]] for query_id in wrong_gold) == {0: 50, 2: 34}
    assert all(best_grade("baseline", query_id) == 2 for query_id in wrong_gold)


def test_gaps_are_refused_and_gold_is_ranked_low_or_absent():
    gaps = in_category("retrieval_gap")
    assert {VERDICTS["baseline", query_id]["outcome"] for query_id in gaps} == {"correct_refusal"}
    assert Counter(was_hit("baseline", query_id, 10) for query_id in gaps) == {True: 58, False: 47}
    assert len({" ".join(RUNS["baseline"][query_id]["answer"].split()[:3]) for query_id in gaps}) >= 15


def test_some_true_failures_quote_the_wrong_year_faithfully():
    quoting = [
        query_id
        for query_id in in_category("true_failure")
        if VERDICTS["baseline", query_id]["outcome"] == "grounded" and "2025" in GOLDEN[query_id]["query"]
    ]
    assert len(quoting) == 10
    for query_id in quoting:
        assert all("2024" in text and "2025" not in text for text in cited_texts("baseline", query_id))


def test_hallucinations_include_lost_signs_and_wrong_columns():
    kinds = Counter()
    for query_id in in_category("hallucination"):
        said = re.search(r"\$([\d,.]+) million", RUNS["baseline"][query_id]["answer"])
        if said and VERDICTS["baseline", query_id]["spans"][0]["verdict"] == "contradicted":
            context = " ".join(CORPUS[chunk_id]["text"] for chunk_id in top("baseline", query_id))
            if said[1] in numbers(GOLDEN[query_id]["reference_answer"]):
                kinds["sign"] += f"({said[1]})" in context
            else:
                kinds["column"] += said[1] in numbers(context)
    assert kinds == {"sign": 5, "column": 6}


def test_the_imported_scores_wrongly_fail_67_refusals_and_10_hedges():
    failed = Counter()
    for query_id, row in RUNS["baseline"].items():
        verdict = VERDICTS["baseline", query_id]
        passes = verdict["outcome"] in ("correct_refusal", "grounded") and not verdict["wrong"]
        if passes and row["scores"]["faithfulness"] < 0.7:
            failed["refusal" if verdict["refusal"] else "hedge" if verdict["hedge"] else "other"] += 1
    assert failed == {"refusal": 67, "hedge": 10}


def test_false_passes_are_in_the_second_run_on_chunks_that_the_first_lacks():
    def false_passes(run):
        return [query_id for query_id in GOLDEN if was_hit(run, query_id) and not best_grade(run, query_id)]

    assert not false_passes("baseline")
    assert len(false_passes("reranked")) == 12
    assert not any(was_hit("baseline", query_id, 10) for query_id in false_passes("reranked"))


@each_run
def test_verdicts_agree_with_the_grades_and_the_answers(run):
    assert len(read("answer-key.verdicts.jsonl")) == len(RUNS) * len(GOLDEN)
    for query_id, row in RUNS[run].items():
        verdict = VERDICTS[run, query_id]
        assert verdict["category"] == category(run, query_id)
        assert verdict["context_holds_answer"] == (best_grade(run, query_id) == 2)
        assert all(row["answer"][span["start"] : span["end"]] == span["quote"] for span in verdict["spans"])
        faulty = any(span["verdict"] != "supported" for span in verdict["spans"])
        assert faulty == (verdict["outcome"] == "hallucination") == (verdict["severity"] is not None)
        assert verdict["refusal"] == (not verdict["spans"]) == (not cited_texts(run, query_id))
        if verdict["refusal"]:
            assert verdict["outcome"] == ("incorrect_refusal" if verdict["context_holds_answer"] else "correct_refusal")


@each_run
def test_grounded_answers_take_their_numbers_and_code_from_what_they_cite(run):
    for query_id, query in GOLDEN.items():
        verdict = VERDICTS[run, query_id]
        if verdict["outcome"] != "grounded":
            continue
        claims = " ".join(span["quote"] for span in verdict["spans"])
        for text in cited_texts(run, query_id):
            assert numbers(claims) <= numbers(text), query_id
            assert all(code in text for code in re.findall(r"`([^`]+)`", claims)), query_id
        assert verdict["wrong"] == (not numbers(claims) <= numbers(query["reference_answer"])), query_id
