import pytest

from audit.errors import RegradeError
from audit.workflows.grading import judging
from audit.workflows.live import live
from audit.workflows.queueing import queue as workflow
from audit.workflows.queueing.queue import Kind, Scope, next_pairs, next_queries, outlook, waiting
from db import chunks
from tests.support import judge, label, load, operation, with_text, write

ALL = Scope()
POLICY = "Customers may return unused goods within thirty days of delivery for a full refund to the original card."


def gold(query_id, *chunk_ids, **more):
    return {"query_id": query_id, "query": f"Question {query_id}?", "relevant_chunk_ids": list(chunk_ids), **more}


def ranking(query_id, *chunk_ids, **more):
    return {"query_id": query_id, "retrieved": with_text(*chunk_ids), **more}


def worded(query_id, answer=None, **texts):
    retrieved = [{"chunk_id": chunk_id, "text": text} for chunk_id, text in texts.items()]
    return {"query_id": query_id, "retrieved": retrieved, "answer": answer}


def listed(dataset, scope=ALL, limit=100):
    return [(pair.query_id, pair.chunk_id) for pair in next_pairs(dataset, scope, limit).pairs]


def dealt(dataset, scope=ALL, count=100, **more):
    """What Grade would be given: chunk ids by query id."""
    with live(dataset) as now:
        names = {row.chunk_no: row.chunk_id for row in chunks.ids(now.tx.connection, now.tx.id)}
        groups = next_queries(now, scope, count, **more)
        return {now.query_ids[items[0].query_no]: [names[item.chunk_no] for item in items] for items in groups}


def ahead(dataset, scope=ALL):
    with live(dataset) as now:
        return outlook(now, scope)


@pytest.fixture
def two_runs(dataset):
    """Both runs miss q1, one misses q2, and neither misses q3."""
    load(
        dataset,
        golden=[gold("q1", "g1", query_type="factual"), gold("q2", "g2"), gold("q3", "g3")],
        old=[ranking("q1", "a", "b"), ranking("q2", "d", "e"), ranking("q3", "g3", "f")],
        new=[ranking("q1", "c", "b"), ranking("q2", "g2", "d"), ranking("q3", "g3", "h")],
    )
    return dataset


def test_the_pair_that_would_clear_most_comes_first(two_runs):
    first, *rest = next_pairs(two_runs, ALL, 100).pairs
    assert (first.query_id, first.chunk_id, first.kind, first.clears) == ("q1", "b", Kind.MAY_CLEAR, ("old", "new"))
    assert first.reason.startswith("If it is relevant, 2 failing tests would pass")
    assert {pair.chunk_id for pair in rest} == set("acde")


def test_a_batch_turns_to_another_query_before_a_second_pair_of_the_same(two_runs):
    assert listed(two_runs, limit=2) == [("q1", "b"), ("q2", "d")]


def test_grade_gets_a_querys_pairs_together(two_runs):
    assert list(dealt(two_runs).items()) == [("q1", ["b", "a", "c"]), ("q2", ["d", "e"])]
    assert list(dealt(two_runs, count=1)) == ["q1"]
    assert list(dealt(two_runs, skip=[0])) == list(dealt(two_runs, only=[1, 2, 99])) == ["q2"]
    with live(two_runs) as now:
        assert waiting(now, ALL).tolist() == [True, True, False]


def test_a_scope_chooses_runs_and_query_types(two_runs):
    assert dealt(two_runs, Scope(runs=("new",))).keys() == {"q1"}
    assert dealt(two_runs, Scope(query_type="FACTUAL")).keys() == {"q1"}
    with pytest.raises(RegradeError, match="no run"):
        listed(two_runs, Scope(runs=("other",)))


def test_a_cleared_failure_leaves_and_an_undo_brings_it_back(two_runs):
    before = listed(two_runs)
    sent = judge(two_runs, "Ada", "q1", "b", value=2)
    assert dealt(two_runs).keys() == {"q2"}
    judging.save(two_runs, "Ada", [operation(two_runs, "q1", "b", undoes=sent.id)])
    assert listed(two_runs) == before


def test_unsure_pairs_and_dropped_queries_are_not_offered(two_runs):
    judge(two_runs, "Ada", "q2", "d", value="unsure")
    judge(two_runs, "Ada", "q1", kind="status", value="bad_question", confirms=True)
    assert listed(two_runs) == [("q2", "e")]
    judge(two_runs, "Ada", "q2", "e", value=0)
    with live(two_runs) as now:
        assert not waiting(now, ALL).any()


def test_k_and_min_grade_decide_what_fails(two_runs):
    label(two_runs, "Ada", "q1 0 b 1\n")
    assert dealt(two_runs).keys() == {"q2"}
    two_runs.change_settings({"min_grade": 2})
    assert set(dealt(two_runs)["q1"]) == {"a", "c"}
    two_runs.change_settings({"k": 1})
    assert dealt(two_runs)["q2"] == ["d"]


def test_scoring_by_parent_a_sibling_of_the_gold_is_a_hit(dataset):
    corpus = [each | {"parent_id": each["chunk_id"][0]} for each in with_text("a1", "a2", "b1", "b2", "c1")]
    runs = {"one": [ranking("q1", "a2", "b1"), ranking("q2", "b1", "c1")], "two": [ranking("q2", "b2")]}
    load(dataset, corpus=corpus, golden=[gold("q1", "a1"), gold("q2", "a1")], **runs)
    dataset.change_settings({"score_by": "parent"})
    clears = {(pair.query_id, pair.chunk_id): pair.clears for pair in next_pairs(dataset, ALL, 10).pairs}
    assert clears == {("q2", "b1"): ("one", "two"), ("q2", "b2"): ("one", "two"), ("q2", "c1"): ("one",)}
    label(dataset, "Ada", "q2 0 b1 0\n")
    assert listed(dataset) == [("q2", "c1")]


def test_chunks_with_no_text_are_only_for_files(dataset):
    load(dataset, golden="q1 0 g 1\n", run="q1 Q0 a 1 2.0 bm25\nq1 Q0 b 2 1.0 bm25\n")
    assert listed(dataset) == [("q1", "a"), ("q1", "b")]
    assert dealt(dataset) == {}
    with live(dataset) as now:
        assert not waiting(now, ALL).any()


def returns(answer=None):
    texts = {"hours": "The shop opens at nine.", "staff": "We employ forty people.", "policy": POLICY}
    return [worded("q", answer, **texts) | {"query": "How long do I have to change my mind?"}]


def test_with_no_golden_set_it_goes_by_the_reference_answer(dataset):
    load(dataset, run=[returns()[0] | {"reference_answer": "Thirty days from delivery."}])
    first = next_pairs(dataset, ALL, 1).pairs[0]
    assert (first.chunk_id, first.kind, first.clears) == ("policy", Kind.UNLABELLED, ())
    assert "reference answer" in first.reason


def test_an_edited_reference_answer_counts(dataset):
    load(dataset, run=returns())
    assert listed(dataset)[0] == ("q", "hours")
    judge(dataset, "Ada", "q", kind="reference_answer", value="Thirty days from delivery.")
    assert listed(dataset)[0] == ("q", "policy")


@pytest.mark.parametrize(
    ("answer", "first"),
    [
        ("Unused goods can be returned within thirty days.", "policy"),
        ("The context does not say whether unused goods can be returned within thirty days.", "hours"),
    ],
)
def test_an_answer_is_evidence_and_a_refusal_is_not(dataset, answer, first):
    load(dataset, run=returns(answer))
    assert listed(dataset)[0] == ("q", first)


def test_it_learns_which_runs_chunks_prove_relevant(dataset):
    names = [f"q{number}" for number in range(12)]
    load(
        dataset,
        golden=[gold(name, "g") for name in names],
        poor=[ranking(name, "p") for name in names],
        good=[ranking(name, "r") for name in names],
    )
    label(dataset, "Ada", "".join(f"{name} 0 p 0\n{name} 0 r 2\n" for name in names[2:]))
    chances = {pair.chunk_id: pair.chance for pair in next_pairs(dataset, ALL, 10).pairs}
    assert chances["r"] > chances["p"] + 0.2


def wrong_year(query_id):
    golden = gold(query_id, "y2023", reference_answer="It was $840 million.") | {"query": "What was revenue in 2024?"}
    return golden, worded(query_id, y2023="Revenue in 2023 was $615 million.", y2024="2024 revenue: $840 million.")


def test_doubtful_gold_is_raised_until_a_person_has_graded_it(dataset):
    golden, result = wrong_year("q")
    load(
        dataset,
        golden=[golden, golden | {"query_id": "sound", "relevant_chunk_ids": ["y2024"]}],
        run=[result, result | {"query_id": "sound"}],
    )
    (pair,) = next_pairs(dataset, ALL, 10).pairs
    assert (pair.query_id, pair.chunk_id, pair.kind) == ("q", "y2023", Kind.DOUBTFUL_GOLD)
    label(dataset, "Ada", "q 0 y2023 2\n")
    assert listed(dataset) == []


def test_near_duplicates_with_different_grades_are_raised_once(dataset):
    load(dataset, golden=[gold("q", "one")], run=[worded("q", one=POLICY, copy=f"{POLICY} Thanks.", other="Hello.")])
    assert listed(dataset) == []
    label(dataset, "Ada", "q 0 copy 0\nq 0 other 0\n")
    (pair,) = next_pairs(dataset, ALL, 10).pairs
    assert (pair.chunk_id, pair.kind) == ("one", Kind.NEAR_DUPLICATE)
    label(dataset, "Ada", "q 0 one 2\n")
    assert listed(dataset) == []


def test_a_stale_pair_is_raised_at_any_depth(dataset):
    dataset.change_settings({"k": 1})
    load(dataset, golden=[gold("q", "top", "policy")], old=[worded("q", top="Returns are free.", policy=POLICY)])
    load(dataset, new=[worded("q", top="Returns are free.", policy="No refunds are given.")])
    (pair,) = next_pairs(dataset, ALL, 10).pairs
    assert (pair.chunk_id, pair.kind, pair.text) == ("policy", Kind.STALE, "No refunds are given.")
    judge(dataset, "Ada", "q", "policy", value=0)
    assert listed(dataset) == []


def test_an_earlier_text_that_a_file_of_ids_cannot_name_is_left_to_the_browser(dataset):
    load(dataset, golden=[gold("q", "g")], old=[worded("q", policy=POLICY)])
    load(dataset, new=[worded("q", policy="No refunds are given.")])
    label(dataset, "Ada", "q 0 policy 0\n")
    assert listed(dataset) == []
    assert dealt(dataset) == {"q": ["policy"]}


def test_labels_in_doubt_do_not_wait_behind_every_failure(dataset):
    names, (golden, result) = [f"q{number}" for number in range(30)], wrong_year("doubted")
    failing = [ranking(name, "a") for name in names]
    load(
        dataset, golden=[*(gold(name, "g") for name in names), golden], one=[*failing, result], two=failing, six=failing
    )
    assert "doubted" in dealt(dataset, count=5)
    assert ("doubted", "y2023") in listed(dataset, limit=5)


def test_paging_reaches_what_lies_beyond_the_shortlist(dataset, monkeypatch):
    monkeypatch.setattr(workflow, "_ROWS_READ", 4)
    planted = [wrong_year(f"q{number}") for number in range(30)]
    gold_ids = {7: ["y2023"], 22: ["y2023"], 3: ["g"], 4: ["g"], 5: ["g"]}
    golden = [each | {"relevant_chunk_ids": gold_ids.get(no, ["y2024"])} for no, (each, _) in enumerate(planted)]
    load(dataset, golden=golden, run=[result for _, result in planted])
    seen = []
    with live(dataset) as now:
        while page := next_queries(now, ALL, 2, seen):
            seen += [items[0].query_no for items in page]
    assert sorted(seen) == sorted(gold_ids)


def test_the_pool_is_filled_from_the_least_judged_run(two_runs):
    pool = Scope(mode="pool")
    label(two_runs, "Ada", "q1 0 c 0\nq3 0 h 0\n")
    assert listed(two_runs, pool)[:2] == [("q2", "d"), ("q1", "a")]
    assert {chunk for _, chunk in listed(two_runs, pool)} == set("abdef")
    assert {chunk for _, chunk in listed(two_runs, pool._replace(depth=1))} == set("ad")
    assert {query: set(ids) for query, ids in dealt(two_runs, pool).items()} == {
        "q1": set("ab"),
        "q2": set("de"),
        "q3": {"f"},
    }


def test_changed_lists_what_one_run_has_and_the_other_lacks(two_runs):
    found = [chunk for _, chunk in listed(two_runs, Scope(mode="changed"))]
    assert (set(found[:3]), set(found[3:])) == (set("ace"), set("fh"))
    with pytest.raises(RegradeError, match="exactly two runs"):
        listed(two_runs, Scope(("old",), "changed"))


def test_the_outlook_follows_the_audit(two_runs):
    start = ahead(two_runs)
    assert (start.open_failures, start.pairs_waiting, start.learned_from, start.recent_judgments) == (3, 5, 0, 0)
    assert 0 <= start.false_failures.low < start.false_failures.expected < start.false_failures.high <= 3
    label(two_runs, "Ada", "q1 0 b 2\nq2 0 d 0\nq2 0 e 0\n")
    end = ahead(two_runs)
    assert (end.false_failures, end.missing_labels, end.pairs_waiting) == ((0, 0, 0), 0, 0)
    assert (end.learned_from, end.recent_judgments, end.recent_cleared) == (3, 3, 2)


@pytest.mark.parametrize("mode", ["impact", "pool"])
@pytest.mark.parametrize("files", [{}, {"golden": [gold("q", "g")]}])
def test_with_no_run_there_is_nothing_to_do(dataset, files, mode):
    if files:
        load(dataset, **files)
    assert (listed(dataset, Scope(mode=mode)), dealt(dataset, Scope(mode=mode))) == ([], {})
    assert ahead(dataset).pairs_waiting == 0


def test_the_command_prints_pairs_that_can_be_graded_and_handed_back(cli):
    cli("import", write("golden.jsonl", [gold("q", "g")]), write("run.jsonl", [ranking("q", "a", "b")]))
    result = cli("queue", "--limit", 1, "--json")
    assert [(pair["query_id"], pair["chunk_id"]) for pair in result.json] == [("q", "a")]
    assert "Pairs waiting: 2." in result.stderr
    assert result.json[0]["reason"] in cli("queue", "--run", "run").stdout
    judgments = [{"chunk_id": "a", "text": result.json[0]["text"], "grade": 2}]
    cli("label", write("grades.jsonl", [{"query_id": "q", "judgments": judgments}]), "--annotator", "Ada")
    assert cli("queue", "--json").json == []
    assert len(cli("queue", "--mode", "pool", "--depth", 2, "--json").json) == 1
    cli("queue", "--limit", 0, code=2)
    cli("queue", "--depth", 2, code=2)
