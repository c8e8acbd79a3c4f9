import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from audit.errors import RegradeError
from audit.workflows import status
from audit.workflows.database import Database
from audit.workflows.grading import history, judging
from tests.support import exported, grades, judge, label, load, operation, report, with_text


@pytest.fixture
def dataset(dataset):
    golden = [{"query_id": f"q{n}", "query": f"Question {n}?", "relevant_chunk_ids": ["gold"]} for n in range(4)]
    run = [{"query_id": f"q{n}", "retrieved": [*with_text("A", "B", "C"), "no text"]} for n in range(4)]
    load(dataset, golden=golden, first=run, second=[record | {"retrieved": ["B", "A"]} for record in run])
    return dataset


def test_one_judgment_moves_every_run_that_retrieved_the_chunk(dataset):
    assert report(dataset, run="first").metrics["mrr"] == 0
    judge(dataset, "expert", "q0", "A", value=2)
    assert [report(dataset, run=run).per_query["q0"]["mrr"] for run in ("first", "second")] == [1, 0.5]
    assert report(dataset, "original", run="first").metrics["mrr"] == 0


def test_a_resent_operation_is_acknowledged_and_recorded_once(dataset):
    first, second = operation(dataset, "q0", "A", value=2), operation(dataset, "q0", "A", value=0)
    judging.save(dataset, "expert", [first, second, first])
    assert judging.save(dataset, "expert", [first]).saved == [first.id]
    assert (status.holdings(dataset).judgments, grades(dataset)["q0", "A"]) == (2, 0)


def test_a_refused_operation_does_not_hold_up_the_rest(dataset):
    good = operation(dataset, "q0", "A", value=1)
    bad = [
        operation(dataset, "q0", "no text", value=2),
        operation(dataset, "q0", "B", value=3),
        operation(dataset, "q0", None, value=1),
        operation(dataset, "q0", None, "status", "lost"),
        operation(dataset, "q0", "B", "note", "x" * 30_000),
        operation(dataset, "q0", "B", value=1).model_copy(update={"query": 99}),
        operation(dataset, "q0", "B", value=1).model_copy(update={"chunk": 99}),
        operation(dataset, "q0", "B", undoes="never-sent"),
    ]
    receipt = judging.save(dataset, "expert", [*bad, good])
    assert (receipt.saved, list(receipt.refused)) == ([good.id], [each.id for each in bad])
    assert status.holdings(dataset).judgments == 1


def test_undo_restores_the_earlier_grade_as_a_new_entry_and_only_ones_own(dataset):
    judge(dataset, "expert", "q0", "A", value=1)
    slip = judge(dataset, "expert", "q0", "A", value=2)
    assert judging.save(dataset, "other", [operation(dataset, "q0", "A", undoes=slip.id)]).refused
    judge(dataset, "expert", "q0", "A", undoes=slip.id)
    assert grades(dataset)["q0", "A"] == 1
    assert [(c.what, c.before, c.after, c.reverted) for c in history.changes(dataset)] == [
        ("Undo of #2", "2", "1", False),
        ("Grade", "1", "2", True),
        ("Grade", None, "1", False),
    ]


def test_a_name_in_another_letter_case_is_the_same_person(dataset):
    judge(dataset, "Expert", "q0", "A", value=0)
    judge(dataset, " expert ", "q0", "A", value=2)
    assert (history.people(dataset), grades(dataset)["q0", "A"]) == (["Expert"], 2)


def test_edits_and_marks_reach_the_export_but_not_the_originals(dataset):
    judge(dataset, "expert", "q0", None, "reference_answer", "Forty-one.")
    judge(dataset, "expert", "q0", None, "query_type", "code lookup")
    judge(dataset, "expert", "q1", None, "status", "unanswerable")
    assert report(dataset, run="first").queries == 4
    judge(dataset, "reviewer", "q1", None, "status", "unanswerable", confirms=True)
    now, before = exported(dataset), exported(dataset, "original")
    assert (now["q0"]["reference_answer"], now["q0"]["query_type"]) == ("Forty-one.", "CODE_LOOKUP")
    assert (now["q1"]["unanswerable"], before["q1"]["unanswerable"]) == (True, False)
    assert "reference_answer" not in before["q0"]
    assert report(dataset, run="first").queries == 3


def test_history_says_why_filters_and_reverts_a_selection(dataset):
    judge(dataset, "one", "q0", "A", "note", "Wrong year, 100% sure")
    judge(dataset, "one", "q0", "A", value=0)
    label(dataset, "two", "q1 0 gold 0\nq2 0 gold 1\n")
    assert [c.why for c in history.changes(dataset, "one")] == ["Wrong year, 100% sure", None]
    assert [history.count(dataset, search=text) for text in ("gold", "question 1", "100%", "_")] == [2, 1, 1, 0]

    theirs = [change.number for change in history.changes(dataset, "two")]
    assert history.revert(dataset, "lead", theirs, "Wrong file") == 2
    assert history.revert(dataset, "lead", theirs) == 0
    assert grades(dataset)["q1", "gold"] == grades(dataset)["q2", "gold"] == 2
    latest = history.changes(dataset)[0]
    assert (latest.who, latest.why, latest.before, latest.after) == ("lead", "Wrong file", "0", "2")
    assert latest.when.utcoffset().total_seconds() == 0


class TestFilesOfGrades:
    def test_repeating_one_adds_nothing_even_after_a_correction_in_the_browser(self, dataset):
        assert label(dataset, "expert", "q0 0 A 2\nq0 0 B 0\n").added == 2
        judge(dataset, "expert", "q0", "A", value=1)
        assert label(dataset, "expert", "q0 0 A 2\nq0 0 B 0\n").added == 0
        assert grades(dataset)["q0", "A"] == 1

    def test_a_changed_one_is_the_persons_latest_word(self, dataset):
        for grade in (2, 0, 2):
            assert label(dataset, "expert", f"q0 0 A {grade}\n").added == 1
            assert grades(dataset)["q0", "A"] == grade

    def test_a_chunk_that_no_run_retrieved_counts_in_recall(self, dataset):
        assert label(dataset, "expert", "q0 0 A 2\nq0 0 elsewhere 2\n").new_chunks == 1
        assert report(dataset, run="first").per_query["q0"]["recall@5"] == pytest.approx(1 / 3)

    def test_one_for_another_dataset_changes_nothing(self, dataset):
        stamp = dataset.stamp()
        with pytest.raises(RegradeError, match="None of its queries"):
            label(dataset, "expert", "301 0 A 2\n")
        assert dataset.stamp() == stamp


def test_writers_at_once_lose_and_double_nothing(dataset, location):
    sent = {
        f"person {n}": [operation(dataset, f"q{i % 4}", "ABC"[i % 3], value=n % 3) for i in range(12)] for n in range(4)
    }

    def work(person):
        database = Database(location)
        for each in sent[person]:
            judging.save(database.dataset(), person, [each])
        database.close()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, [*sent, *sent]))
    assert sorted(change.number for change in history.changes(dataset)) == list(range(48))


@pytest.mark.parametrize("seed", range(3))
def test_live_scores_equal_a_fresh_process_after_any_sequence(dataset, location, seed):
    rng, writer = random.Random(seed), Database(location)
    for _ in range(40):
        person, query, roll = rng.choice("ab"), f"q{rng.randrange(4)}", rng.random()
        if roll < 0.6:
            judge(writer.dataset(), person, query, rng.choice("ABC"), value=rng.choice([0, 1, 2, "unsure"]))
        elif roll < 0.75:
            judge(
                writer.dataset(), person, query, None, "status", rng.choice(["ok", "bad_question"]), confirms=roll < 0.7
            )
        elif roll < 0.8:
            load(writer.dataset(), golden=f"{query} 0 {rng.choice('ABC')} {rng.randrange(3)}\n")
        else:
            history.revert(writer.dataset(), person, [rng.randrange(history.count(dataset) + 1)])
        if rng.random() < 0.5:
            fresh = Database(location)
            live, expected = report(dataset, run="first"), report(fresh.dataset(), run="first")
            fresh.close()
            assert (live.per_query, live.counts) == (expected.per_query, expected.counts)
            assert live.metrics == pytest.approx(expected.metrics)
    writer.close()
