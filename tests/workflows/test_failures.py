import re

import pytest

from audit.errors import RegradeError
from audit.reporting import report as reporting
from audit.reporting import sentences
from audit.taxonomy.facets import Bar
from audit.workflows.explaining import health, tags, taxonomy, trail
from audit.workflows.explaining.failures import Failures
from audit.workflows.explaining.overview import Task, overview
from audit.workflows.grading import history
from tests.support import judge, label, load, mark, report, verdict, with_text

FACT = "The warranty lasts 24 months."


def record(query_id, gold, retrieved, **more):
    about = {"query_id": query_id, "query": f"What about {query_id}?", "relevant_chunk_ids": list(gold)}
    return about | {"retrieved": list(retrieved), **more}


@pytest.fixture
def audited(dataset):
    run = [
        record("passes", "a", "ab", query_type="FACTUAL", metadata={"team": ["x", "y"]}),
        record("two gold", "ab", "ab", query_type="FACTUAL", metadata={"team": "x"}),
        record("mislabelled", "z", "cd", query_type="CONCEPTUAL", metadata={"team": "y"}),
        record("deep", "f", "abcdef", query_type="CONCEPTUAL"),
    ]
    load(dataset, corpus=with_text(*"abcdefz"), run=run)
    return dataset


def ids(found, **filters):
    names = list(taxonomy.per_query(found))
    return [names[number] for number in found.listed(filters, found.failing)]


def test_a_bar_and_its_filter_hold_the_same_tests(audited):
    label(audited, "Ana", "mislabelled 0 c 2\n")
    found = Failures.of(audited, None)
    assert found.breakdown("field:team").bars[1:] == [
        Bar("x", "Pass", True, 2),
        Bar("y", "Labels wrong", True, 1),
        Bar("y", "Pass", True, 1),
    ]
    for key in "category", "field:team", "field:query_type", "rank", "reason", "fix", "move", "flip", "person":
        for bar in found.breakdown(key).bars:
            standing = "Confirmed" if bar.confirmed else "Suspected"
            assert len(ids(found, **{"category": bar.shade, "standing": standing, key: bar.group})) == bar.tests
    assert ids(found) == ids(found, rank="6 to 10") == ["deep"]
    assert ids(found, move="Retrieval gap → Labels wrong, now passes") == ["mislabelled"]
    assert ids(found, nonsense="x") == []


def test_each_fix_has_the_most_that_it_could_gain(audited):
    fixes = {fix.problem: (fix.tests, fix.gain) for fix in taxonomy.tallies(Failures.of(audited, None)).fixes}
    assert fixes == {"Not yet checked": (2, 0.5), "Ranked too low": (1, 0.25), "Never retrieved": (1, 0.25)}


def test_a_flip_is_put_down_to_every_judgment_that_it_took_and_no_other(audited):
    judge(audited, "Ana", "two gold", "a", "grade", 0)
    judge(audited, "Cem", "two gold", "f", "grade", 0)
    judge(audited, "Cem", "mislabelled", "c", "grade", 2)
    judge(audited, "Ben", "two gold", "b", "grade", 0)
    judge(audited, "Ben", "mislabelled", "c", "grade", 2)
    history.revert(audited, "Cem", [2])
    found = Failures.of(audited, None)
    causes = trail.causes(audited, "run", [0, 1, 2])
    assert {number: [change.brief for change in changes] for number, changes in causes.items()} == {
        0: [],
        1: ["Ana: a (2 → 0)", "Ben: b (2 → 0)"],
        2: ["Ben: c (2 → 2)"],
    }
    assert trail.flipped_by(audited, found.audit) == {"Ana": [1], "Ben": [1, 2]}
    assert taxonomy.tallies(found).false_passes == 1
    course = [point.rate for point in trail.course(audited, found.audit) if point.measure == "retrieval"]
    assert course == [0.5, 0.5, 0.5, 0.5, 0.25, 0.5, 0.5]


def test_an_overturned_flag_is_credited_to_its_reviewer(dataset):
    load(dataset, run=[record("q", "a", [{"chunk_id": "a", "text": FACT}], answer="It lasts 97 years.")])
    verdict(dataset, "Ana", "q", "hallucination", "no")
    found = Failures.of(dataset, None)
    assert found.audit.rates()["answers"][:2] == (0, 1)
    assert [change.brief for change in trail.causes(dataset, "run", [0])[0]] == ["Ana: Hallucination (none → no)"]


def test_tags_are_logged_revertible_and_move_no_score(audited):
    before = report(audited).metrics
    assert tags.tag(audited, "Ana", " Table  parsing", [2, 3]) == 2
    assert tags.tag(audited, "Ben", "table PARSING", [0, 3]) == 1
    assert tags.tag(audited, "Ben", "Table parsing", [1, 2], remove=True) == 1
    assert ids(Failures.of(audited, None), tag="Table parsing") == ["deep", "passes"]
    assert [(c.what, c.after) for c in history.changes(audited, limit=1)] == [("Tag: Table parsing", "no")]
    history.revert(audited, "Ana", [3])
    assert len(ids(Failures.of(audited, None), tag="Table parsing")) == 3
    assert report(audited).metrics == before
    with pytest.raises(RegradeError, match="name of a tag"):
        tags.tag(audited, "Ana", "  ", [0])


def test_disagreements_with_the_users_evaluator_say_why(dataset):
    good, other = {"chunk_id": "a", "text": FACT}, {"chunk_id": "b", "text": "Returns go to Lisbon."}
    run = [
        record("agreed", "a", [good], answer=FACT, passed=True, scores={"Faithfulness": 0.7}),
        record("refusal", "a", [other], answer="I cannot answer that.", scores={"Faithfulness": 0}),
        record(
            "hedge", "a", [good], answer=f"{FACT} The excerpts do not give the price.", scores={"Faithfulness": 0.5}
        ),
        record("invented", "a", [good], answer="It lasts 97 years.", scores={"Faithfulness": 0.9}),
        record("mislabelled", "b", [good], passed=False),
        record("false", "b", [other], passed=True),
        record("unscored", "a", [good], answer=FACT, scores={"Faithfulness": None}),
    ]
    load(dataset, run=run)
    label(dataset, "Ana", "mislabelled 0 a 2\nfalse 0 b 0\n")
    found = Failures.of(dataset, None)
    assert {bar.group: ids(found, disagreement=bar.group) for bar in found.breakdown("disagreement").bars} == {
        "It failed a test whose labels were wrong": ["mislabelled"],
        "It marked down a correct refusal": ["refusal"],
        "It marked down an honest hedge": ["hedge"],
        "It passed a test on a wrong label": ["false"],
        "It let a hallucination through": ["invented"],
    }
    assert ids(found, **{"score:Faithfulness": "0.7 to under 0.8"}) == ["agreed"]
    assert ids(found, passed="failed") == ["mislabelled"]
    assert "2 of 4 scored" in sentences.evaluator(taxonomy.tallies(found))


def test_health_finds_planted_faults(dataset):
    golden = [record(f"q{n}", "a", "a", query_type="FACTUAL") for n in range(20)]
    golden += [
        record("copy", "a", "a") | {"query": "what about  Q3"},
        record("lost", ["a", "gone"], "a"),
        record("hopeless", "", "a", query_type="RARE"),
        record("none", "", "a", unanswerable=True),
    ]
    load(dataset, run=golden)

    def affected():
        return {
            each.name: [golden[n]["query_id"] for n in each.affected.nonzero()[0]] for each in health.check(dataset)
        }

    assert affected()["gold_not_in_corpus"] == []
    load(dataset, corpus=with_text("a"))
    assert affected() == {
        "duplicate_queries": ["q3", "copy"],
        "gold_not_in_corpus": ["lost"],
        "no_relevant_chunk": ["hopeless"],
        "thin_query_types": ["hopeless"],
    }
    assert health.details(dataset, [20, 21]) == {20: ["Same as q3"], 21: ["gone is not in the corpus"]}
    mark(dataset, "Ana", "copy", "bad_question")
    assert affected()["duplicate_queries"] == []


def test_the_ceiling_is_the_score_once_every_unjudged_chunk_is_relevant(audited):
    label(audited, "Ana", "mislabelled 0 c 0\nmislabelled 0 d 0\n")
    ceilings = report(audited, ks=(5,)).ceilings
    assert ceilings["hit_rate@5"] == 0.75
    label(audited, "Ana", "passes 0 b 2\n" + "".join(f"deep 0 {key} 2\n" for key in "abcde"))
    assert ceilings == pytest.approx({name: report(audited, ks=(5,)).metrics[name] for name in ceilings})


def test_the_next_task_follows_the_work(dataset):
    good = {"chunk_id": "a", "text": FACT}
    run = [record("q1", "z", [good], answer=FACT), record("q2", "a", [good], answer="It lasts 97 years.")]
    load(dataset, run=run)
    dataset.change_settings({"target_overall": "50%"})
    found = overview(dataset, None)
    assert (sentences.headline(found.tallies), found.next_task) == ("2 of 2 tests fail.", Task.GRADE)
    assert sentences.labels_fault(found).startswith("1 of them is probably the labels' fault")
    label(dataset, "Ana", "q1 0 a 2\nq2 0 a 2\n")
    assert overview(dataset, None).next_task == Task.HALLUCINATIONS
    verdict(dataset, "Ana", "q2", "hallucination", "yes")
    assert overview(dataset, None).next_task == Task.SAMPLE
    for query in "q1", "q2":
        judge(dataset, "Ben", query, "a", "grade", 2, blind=True)
    found = overview(dataset, None)
    assert found.next_task == Task.EXPORT
    assert sentences.against_target(found.rates["overall"].now, found.targets["overall"]).startswith("✓")


def test_with_no_golden_set_the_charts_show_outcomes(dataset):
    answers = FACT, "It lasts 97 years.", "I cannot answer that."
    load(
        dataset, run=[{"query": f"Why {n}?", "retrieved": [{"text": FACT}], "answer": a} for n, a in enumerate(answers)]
    )
    found = overview(dataset, None)
    assert sentences.headline(found.tallies) == "1 of 3 checked answers fails."
    bars = found.failures.breakdown("field:query_type").bars
    assert [bar.shade for bar in bars] == ["Hallucination", "Correct refusal", "Grounded"]
    assert [(fix.problem, fix.gain) for fix in found.tallies.fixes] == [("Hallucination", 1 / 3)]
    assert [finding.name for finding in found.health] == []
    assert found.next_task == Task.GRADE


def test_the_report_holds_its_charts_and_keeps_text_as_text(dataset):
    hostile = "<script>alert(1)</script><img src=x>{{ 7 * 7 }}"
    run = [record("q", "z", "a", query_type=hostile) | {"query": hostile}, record("r", "z", "b") | {"query": "Why?"}]
    load(dataset, run_name=hostile, corpus=with_text("a", "b"), run=run)
    load(dataset, second=[{"query_id": "q", "retrieved": ["z"]}, {"query_id": "r", "retrieved": ["z"]}])
    label(dataset, hostile, "r 0 b 2\n")
    tags.tag(dataset, "Ana", hostile, [0])
    page = reporting.html(dataset)
    assert page.count("<svg") >= 6
    assert "1 of 2 tests fails." in page
    assert "<td>+100.0 points</td>" in page  # the system's part, as the original labels had it
    assert "&lt;script&gt;alert(1)&lt;/script&gt;&lt;img src=x&gt;{{ 7 * 7 }}" in page
    assert not re.search(r"<(script|img|link|iframe)", page, re.IGNORECASE)


def test_the_report_command_needs_a_run_and_spares_the_database(cli, tmp_path):
    assert "no run" in cli("report", code=2).stderr
    (tmp_path / "run.jsonl").write_text('{"query_id": "q", "relevant_chunk_ids": ["a"], "retrieved": ["a"]}')
    cli("import", "run.jsonl")
    assert "database" in cli("report", "-o", "regrade.db", code=2).stderr
    cli("report")
    assert "0 of 1 test fails" in (tmp_path / "regrade-report.html").read_text("utf-8")


def test_a_partial_run_without_text_is_not_called_done(dataset):
    load(dataset, golden="q1 0 a 2\nq2 0 a 2\nq3 0 a 2\n", run="q1 Q0 a 1 1 r\nq2 Q0 b 1 1 r\n")
    found = overview(dataset, None)
    assert found.next_task == Task.CORPUS
    assert "lacks 1 labelled query, each counted as a failure. On its own queries, 50.0%" in sentences.labels_fault(
        found
    )


def test_scored_by_parent_a_refusal_on_a_sibling_blames_the_context(dataset):
    corpus = [chunk | {"parent_id": "doc"} for chunk in with_text("a", "b")]
    load(dataset, corpus=corpus, run=[record("q", "a", "b", answer="I cannot answer that.")])
    dataset.change_settings({"score_by": "parent"})
    assert taxonomy.per_query(Failures.of(dataset, None))["q"]["reason"] == "cut_from_context"


def test_a_blind_grade_that_its_author_corrects_in_the_open_returns_to_the_sample(dataset):
    load(dataset, corpus=with_text("a"), run=[record("q", "a", "a")])
    judge(dataset, "Ana", "q", "a", "grade", 0, blind=True)
    judge(dataset, "Ana", "q", "a", "grade", 0)
    assert overview(dataset, None).estimate.rate == 0
    judge(dataset, "Ana", "q", "a", "grade", 2)
    found = overview(dataset, None)
    assert (found.estimate.rate, found.left[Task.SAMPLE]) == (None, 1)


def test_gold_given_as_text_is_matched_on_import_and_is_the_next_task(dataset):
    passage = "The warranty lasts for 24 months from the day of delivery, and covers parts and labour."
    gold, wider = {"text": passage}, {"chunk_id": "c", "text": f"Terms of sale. {passage} Returns go to Lisbon."}
    summary = load(dataset, run=[{"query": "How long?", "relevant_chunk_ids": [gold], "retrieved": [wider]}])
    assert "suggested grade: 1" in summary.warnings[0]
    found = overview(dataset, None)
    assert (found.next_task, found.tallies.failing) == (Task.SUGGESTIONS, 1)
