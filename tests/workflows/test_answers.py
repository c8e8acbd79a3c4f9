import json
import random
from contextlib import closing

import numpy as np
import pytest

from audit.answers import threshold
from audit.errors import RegradeError
from audit.formats import verdict_files
from audit.formats.source import Source
from audit.verdicts import Span
from audit.workflows.database import Database, Dataset
from audit.workflows.delivery import exporting
from audit.workflows.grading import history, judging
from audit.workflows.reviewing import answers, checking, review, verdict_exchange
from audit.workflows.scoring.scores import Selection
from tests.support import ROOT, as_text, judge, label, load, operation

RISKS = "Competition may reduce our margins. Interest rates could rise."
REFUSAL = "I cannot determine the CEO's pay from these excerpts."
PIPE = "(in millions)\n| | 2025 | 2024 |\n|---|---|---|\n| Revenue | 1,200 | 900 |"
HTML = "<table><tr><th>(in millions)</th><th>2025</th><th>2024</th></tr>"
HTML += "<tr><td>Revenue</td><td>1,200</td><td>900</td></tr></table>"
NINE = "Revenue was $9 million."
HALF_TRUE = f"{NINE} The firm was founded in Oslo in 1921."


def record(answer, *texts, query_id="q", **more):
    retrieved = [{"chunk_id": f"{query_id}-{place}", "text": text} for place, text in enumerate(texts, 1)]
    return {"query_id": query_id, "answer": answer, "retrieved": retrieved, **more}


def verdict(dataset, run=None, query_id="q"):
    return next(each for each in answers.listing(dataset, run) if each["query_id"] == query_id)


def summary(dataset, *names, run=None):
    return tuple(verdict(dataset, run)[name] for name in names or ("outcome", "faithfulness", "confirmed"))


def say(dataset, kind, value, target=None, person="analyst", run="run", query_id="q"):
    [sheet, *_] = review.open_review(dataset, person, review.Filter(run=run, tab="all"), query_id, None)["sheets"]
    return judge(dataset, person, query_id, None, kind, value, subject=sheet["subject"], target=target)


def span_of(text, words):
    return Span(text.index(words), text.index(words) + len(words), words).target


@pytest.fixture
def sqlite():
    database = Database("answers.db")
    yield database.dataset()
    database.close()


@pytest.mark.parametrize(
    ("context", "answer", "outcome", "refusal"),
    [
        ([RISKS], REFUSAL, "correct_refusal", True),
        *(([table], "Revenue was $1.2 billion in 2025.", "grounded", False) for table in (PIPE, HTML)),
        *(([table], "Revenue was $900 million in 2025.", "hallucination", False) for table in (PIPE, HTML)),
        (["Net income was -4 million dollars."], "Net income was 4 million dollars.", "hallucination", False),
        (["Net income was $(4.0) million."], "It had a net loss of $4 million.", "grounded", False),
        (["Revenue was $1,200 million."], "Revenue was $1.2 billion.", "grounded", False),
        (["Revenue was $1,200 million."], "Revenue was $1,200 billion.", "hallucination", False),
        (["Sales were 80 in 2024 and 100 in 2025."], "Sales grew 25% in 2025.", "grounded", False),
        (["The drug is not approved for children."], "The drug is approved for children.", "hallucination", False),
        ([NINE], f"{NINE} The excerpts do not give the margin.", "grounded", False),
        ([NINE], "I am unable to answer. However, the firm was founded in Oslo in 1921.", "hallucination", True),
        ([], NINE, "hallucination", False),
        (["The warranty does not cover water damage."], "The warranty does not cover water damage.", "grounded", False),
        ([NINE], "", "correct_refusal", True),
    ],
)
def test_outcomes(sqlite, context, answer, outcome, refusal):
    load(sqlite, run=[record(answer, *context)])
    assert summary(sqlite, "outcome", "refusal", "faithfulness") == (outcome, refusal, outcome != "hallucination")


def test_a_context_of_one_empty_text_supports_nothing(sqlite):
    load(sqlite, run=[{"query_id": "q", "answer": NINE, "retrieved": [""]}])
    assert summary(sqlite) == ("hallucination", 0, False)


@pytest.mark.parametrize(
    "answer", ["公司于1921年在奥斯陆成立。", "La société a été fondée à Oslo.", "Firmę założono w Oslo."]
)
def test_another_language_is_never_faithful_by_default(sqlite, answer):
    load(sqlite, run=[record(answer, NINE)])
    outcome, faithfulness, reason = summary(sqlite, "outcome", "faithfulness", "reason")
    assert (outcome, faithfulness) in {("unchecked", None), ("hallucination", 0)}
    assert reason


@pytest.mark.parametrize("retrieved", [None, ["no text"]])
def test_without_context_text_only_refusals_are_found(sqlite, retrieved):
    load(
        sqlite,
        run=[{"query_id": key, "answer": text, "retrieved": retrieved} for key, text in (("q", NINE), ("r", REFUSAL))],
    )
    assert summary(sqlite, "outcome", "hallucination", "hallucination_score", "faithfulness") == (
        "unchecked",
        None,
        None,
        None,
    )
    assert verdict(sqlite, query_id="r")["refusal"] is True


def test_an_enormous_answer_is_left_unchecked(sqlite):
    load(sqlite, run=[record(f"{NINE} " * 3000, NINE)])
    outcome, reason = summary(sqlite, "outcome", "reason")
    assert (outcome, "over 50,000 characters" in reason) == ("unchecked", True)


def test_grounded_is_not_correct(dataset):
    load(dataset, run=[record(NINE, "2024 revenue was $9 million.", reference_answer="Revenue was $12 million.")])
    assert summary(dataset, "outcome", "wrong", "wrong_confirmed") == ("grounded", True, False)
    judge(dataset, "expert", "q", None, "reference_answer", NINE)
    assert summary(dataset, "wrong") == (False,)
    label(dataset, "expert", "q 0 q-1 0\n")
    assert summary(dataset, "wrong") == (True,)
    say(dataset, "wrong", "no")
    assert summary(dataset, "wrong", "wrong_confirmed") == (False, True)


class TestRefusals:
    @pytest.mark.parametrize(
        ("grade", "expected"),
        [(2, ("incorrect_refusal", 0, True)), (1, ("correct_refusal", 1, None)), (0, ("correct_refusal", 1, False))],
    )
    def test_follow_the_grades_of_the_context_without_another_text_check(self, dataset, monkeypatch, grade, expected):
        load(dataset, run=[record(REFUSAL, RISKS, "Beyond the context.", context_size=1)])
        assert summary(dataset) == ("correct_refusal", 1, False)
        monkeypatch.delattr(checking, "check")
        label(dataset, "expert", f"q 0 q-1 {grade}\nq 0 q-2 2\n")
        assert summary(dataset, "outcome", "faithfulness", "context_holds_answer") == expected
        assert answers.report(dataset, Selection()).means["faithfulness"].value == expected[1]

    @pytest.mark.parametrize(("other", "outcome"), [(1, "incorrect_refusal"), (2, "correct_refusal")])
    def test_an_original_1_holds_the_answer_only_in_a_golden_set_with_no_2s(self, sqlite, other, outcome):
        load(sqlite, run=[record(REFUSAL, RISKS)], golden=f"q 0 q-1 1\nother 0 x {other}\n")
        assert summary(sqlite, "outcome") == (outcome,)
        label(sqlite, "expert", "q 0 q-1 1\n")
        assert summary(sqlite, "outcome") == ("correct_refusal",)

    def test_a_reviewers_word_comes_first_then_an_unanswerable_mark(self, sqlite):
        load(sqlite, run=[record(REFUSAL, RISKS, relevant_chunk_ids=["q-1"], unanswerable=True)])
        assert summary(sqlite) == ("correct_refusal", 1, False)
        say(sqlite, "context_holds_answer", "yes")
        assert summary(sqlite) == ("incorrect_refusal", 0, True)


class TestVerdicts:
    def test_outrank_the_machine_survive_a_recheck_and_can_be_reverted(self, dataset, location, monkeypatch):
        load(dataset, run=[record(HALF_TRUE, NINE)])
        assert summary(dataset, "outcome", "faithfulness", "severity") == ("hallucination", 0.5, "moderate")
        say(dataset, "hallucination", "no")
        monkeypatch.setattr(checking, "VERSION", "next")
        later = Database(location)
        assert summary(later.dataset()) == ("grounded", 1, True)
        later.close()
        history.revert(dataset, "lead", [0])
        assert summary(dataset) == ("hallucination", 0.5, False)

    def test_carry_to_another_run_only_with_the_same_answer_and_context(self, sqlite):
        same = record(HALF_TRUE, NINE)
        load(
            sqlite,
            run=[same],
            twin=[same],
            reworded=[record(f"{HALF_TRUE} ", NINE)],
            longer=[record(HALF_TRUE, NINE, RISKS)],
        )
        say(sqlite, "hallucination", "no")
        found = [summary(sqlite, "outcome", run=run)[0] for run in ("twin", "reworded", "longer")]
        assert found == ["grounded", "hallucination", "hallucination"]

    def test_on_claims_and_spans(self, sqlite):
        load(sqlite, run=[record(HALF_TRUE, NINE)])
        say(sqlite, "span", "supported", span_of(HALF_TRUE, "Oslo"))
        assert summary(sqlite) == ("hallucination", 0.5, False)
        say(sqlite, "span", "supported", span_of(HALF_TRUE, "The firm was founded in Oslo in 1921"))
        assert summary(sqlite) == ("grounded", 1, False)
        say(sqlite, "span", "contradicted", span_of(HALF_TRUE, "$9"))
        say(sqlite, "severity", "minor")
        assert summary(sqlite, "outcome", "faithfulness", "confirmed", "severity") == (
            "hallucination",
            0.5,
            True,
            "minor",
        )
        assert history.changes(sqlite)[1].what == "Claim: $9"

    def test_a_hallucination_that_the_checks_missed_lowers_faithfulness(self, sqlite):
        load(sqlite, run=[record(NINE, NINE)])
        say(sqlite, "hallucination", "yes")
        assert summary(sqlite) == ("hallucination", 0, True)

    def test_stay_when_the_contexts_text_arrives_and_count_without_claims(self, sqlite):
        load(sqlite, run=[{"query_id": "q", "answer": NINE, "retrieved": ["A"]}])
        say(sqlite, "hallucination", "yes")
        assert summary(sqlite) == ("hallucination", 0, True)
        load(sqlite, corpus=[{"chunk_id": "A", "text": NINE}])
        assert summary(sqlite) == ("hallucination", 0, True)

    def test_people_who_differ_never_flatter_the_system(self, sqlite):
        load(sqlite, run=[record(NINE, NINE)])
        for person, value, outcome in (
            ("a", "yes", "hallucination"),
            ("b", "no", "hallucination"),
            ("c", "no", "grounded"),
        ):
            say(sqlite, "hallucination", value, person=person)
            assert summary(sqlite, "outcome") == (outcome,)

    @pytest.mark.parametrize(
        "fields",
        [
            {"kind": "hallucination", "value": "yes"},
            {"kind": "severity", "value": "dire", "subject": "0" * 24},
            {"kind": "span", "value": "supported", "subject": "0" * 24, "target": '[0,2,"😀"]'},
            {"kind": "span", "value": "supported", "subject": "0" * 24, "target": "7"},
        ],
    )
    def test_that_make_no_sense_are_refused(self, sqlite, fields):
        load(sqlite, run=[record(NINE, NINE)])
        assert judging.save(sqlite, "analyst", [operation(sqlite, "q", **fields)]).refused


def test_the_eight_metrics_and_how_much_of_each_is_confirmed(dataset, cli, location):
    texts = NINE, "The firm employs 40 engineers.", RISKS, "Offices are leased.", "Not in the context."
    cited = record("Revenue was $9 million [1]. The firm employs 40 engineers [3].", *texts, context_size=4)
    for item, score in zip(cited["retrieved"], (0.9, 0.7, 0.5, 0.3, 0.1), strict=True):
        item["score"] = score
    golden = {"query": "What was the revenue?", "relevant_chunk_ids": ["q-1", "q-5"], "scores": {"faithfulness": 0.2}}
    expected = {
        "required_facts": [NINE, "The auditor resigned."],
        "expected_elements": ["revenue", "engineers", "dividend"],
    }
    load(dataset, run=[cited | golden | expected])

    found = cli("metrics", "--db", location, "--json", "--per-query", "--by", "query_type").json
    right = {"context_precision": 0.25, "context_recall": 0.5, "context_relevancy": 0.6, "context_utilization": 0.5}
    right |= {"faithfulness": 1, "answer_completeness": 2 / 3, "citation_grounding": 0.5, "hallucination_rate": 0}
    for row in (found["metrics"], found["per_query"]["q"], found["by"]["(none)"]["metrics"]):
        assert {name: row[name] for name in right} == pytest.approx(right)
        assert 0 < row["answer_relevancy"] <= 1
    assert found["answers"]["imported"]["faithfulness"]["value"] == 0.2

    say(dataset, "hallucination", "no")
    for fact in expected["required_facts"]:
        say(dataset, "fact", "yes", fact)
    means = answers.report(dataset, Selection()).means
    confirmed = [
        means[name].confirmed for name in ("faithfulness", "context_recall", "context_precision", "answer_relevancy")
    ]
    assert (confirmed, means["context_recall"].value) == ([1, 1, 0.25, 0], 1)


def test_an_undefined_metric_is_null_with_a_reason(sqlite):
    load(sqlite, run=[{"query_id": "q", "answer": NINE, "retrieved": [{"chunk_id": "A", "text": NINE, "score": 12.5}]}])
    undefined = {
        name: mean.undefined for name, mean in answers.report(sqlite, Selection()).means.items() if mean.value is None
    }
    assert {"context_precision", "context_recall", "context_relevancy", "citation_grounding"} <= undefined.keys()
    assert all(undefined.values())


@pytest.mark.parametrize(("fields", "recall"), [({}, None), ({"context_size": 1}, 1), ({"required_facts": [NINE]}, 1)])
def test_a_bare_ranking_is_not_checked(dataset, fields, recall):
    load(dataset, run=[record(None, NINE, reference_answer=NINE, **fields)])
    assert answers.report(dataset, Selection()).means["context_recall"].value == recall


def test_findings_are_stored_and_made_again_when_a_text_arrives(dataset, location, monkeypatch):
    load(dataset, run=[{"query_id": "q", "answer": NINE, "retrieved": ["A"]}])
    assert summary(dataset, "outcome") == ("unchecked",)
    load(dataset, corpus=[{"chunk_id": "A", "text": NINE}])
    assert summary(dataset, "outcome") == ("grounded",)
    monkeypatch.delattr(checking, "check")
    later = Database(location)
    assert summary(later.dataset(), "outcome") == ("grounded",)
    later.close()


def test_the_tabs_list_the_worst_first(sqlite):
    run = [
        record(NINE, NINE, query_id="fine"),
        record(REFUSAL, RISKS, query_id="vetted", judgments={"vetted-1": 0}),
        record(REFUSAL, RISKS, query_id="open"),
        record(REFUSAL, RISKS, query_id="overlooked", relevant_chunk_ids=["overlooked-1"]),
        record(HALF_TRUE, NINE, query_id="invented"),
    ]
    load(sqlite, run=run)

    def listed(tab):
        return [
            each["id"]
            for each in review.open_review(sqlite, "analyst", review.Filter(run="run", tab=tab), None, None)["sheets"]
        ]

    assert (listed("refusals"), listed("hallucinations")) == (["overlooked", "open", "vetted"], ["invented"])
    assert listed("all") == ["invented", "overlooked", "open", "vetted", "fine"]


@pytest.mark.parametrize("seed", range(2))
def test_live_reports_equal_a_fresh_process_after_any_sequence(sqlite, seed):
    texts = NINE, HALF_TRUE, REFUSAL
    load(sqlite, run=[record(text, NINE, query_id=f"q{n}") for n, text in enumerate(texts)])
    rng = random.Random(seed)
    for _ in range(30):
        query_id, person, roll = f"q{rng.randrange(3)}", rng.choice("ab"), rng.random()
        if roll < 0.5:
            kind = rng.choice(["refusal", "hallucination", "wrong", "context_holds_answer"])
            say(sqlite, kind, rng.choice(["yes", "no"]), person=person, query_id=query_id)
        elif roll < 0.8:
            judge(sqlite, person, query_id, f"{query_id}-1", value=rng.randrange(3))
        else:
            history.revert(sqlite, person, [rng.randrange(history.count(sqlite) + 1)])
        fresh = Database("answers.db")
        assert answers.report(sqlite, Selection(), per_query=True) == answers.report(
            fresh.dataset(), Selection(), per_query=True
        )
        fresh.close()


class TestFiles:
    ANSWER = "=👩‍👩‍👧 Cafe\u0301 sales were $9 million.\r\nThe firm was founded in Oslo in 1921."
    RUN = (record(ANSWER, "Café sales were $9 million.", required_facts=["Sales, in total"]),)

    def bring_in(self, dataset, content, annotator=None):
        data = content if isinstance(content, bytes) else as_text(content).encode()
        return verdict_exchange.bring_in(dataset, verdict_files.read(Source.of_bytes("v", data)), annotator, None)

    @pytest.mark.parametrize("format_name", ["verdicts", "verdicts-csv"])
    def test_round_trip_with_spans_over_emoji_and_combining_marks(self, dataset, format_name):
        other = Dataset(dataset.database, "other")
        load(other, corpus=[{"chunk_id": "shifts the numbers", "text": "x"}])
        for each in (dataset, other):
            load(each, run=self.RUN)
        say(dataset, "span", "unsupported", span_of(self.ANSWER, "👩‍👩‍👧 Cafe\u0301"))
        say(dataset, "fact", "no", "Sales, in total")
        say(dataset, "answer_note", '-see "page 3"')
        say(dataset, "severity", "severe", person="second")
        data = exporting.export(dataset, format_name).data
        assert self.bring_in(other, data).added == 4
        assert self.bring_in(other, data).added == 0
        assert (verdict(other), exporting.export(other, format_name).data) == (verdict(dataset), data)
        assert verdict(other)["spans"] == [
            {"start": 1, "end": 12, "quote": "👩‍👩‍👧 Cafe\u0301", "verdict": "unsupported"}
        ]

    def test_an_older_export_does_not_undo_a_correction(self, sqlite):
        load(sqlite, run=self.RUN)
        say(sqlite, "hallucination", "yes")
        older = exporting.export(sqlite, "verdicts").data
        say(sqlite, "hallucination", "no")
        assert self.bring_in(sqlite, older).skipped == {"verdicts since changed in the browser": 1}
        assert summary(sqlite, "outcome") == ("grounded",)

    @pytest.mark.parametrize("outcome", ["hallucination", "incorrect_refusal", "correct_refusal", "grounded"])
    def test_an_outcome_alone_is_a_whole_verdict_and_unknown_fields_are_named(self, sqlite, outcome):
        load(sqlite, run=[record(REFUSAL, RISKS)])
        done = self.bring_in(sqlite, f"query_id,outcome,team\nq,{outcome},x\n", "analyst")
        assert (summary(sqlite, "outcome", "confirmed"), done.skipped) == ((outcome, True), {'fields named "team"': 1})

    def test_a_sheet_as_people_type_it(self, sqlite):
        load(sqlite, run=self.RUN)
        assert self.bring_in(sqlite, "My review\n\nQuery ID;Hallucination;Note\nq;No;Fine\n;;\n", "analyst").added == 2
        assert summary(sqlite) == ("grounded", 1, True)

    @pytest.mark.parametrize(
        ("fields", "cause"),
        [
            ({"answer": "Something else."}, "another answer"),
            ({"context": ["elsewhere"]}, "another answer or context"),
            ({"query_id": "absent"}, "has no answer"),
            ({"run": "absent"}, "no run"),
            ({"spans": [{"start": 1, "end": 3, "quote": "ab"}]}, "does not fit"),
            ({"spans": [{"start": 1, "end": 999}]}, "does not fit"),
            ({"severity": "dire"}, "Use one of"),
            ({"wrong": False}, "wrong differs from v, line 1"),
        ],
    )
    def test_a_bad_record_is_named_and_nothing_is_recorded(self, sqlite, fields, cause):
        load(sqlite, run=self.RUN)
        good = {"query_id": "q", "wrong": True}
        with pytest.raises(RegradeError, match=f"v, line 2: .*{cause}"):
            self.bring_in(sqlite, [good, good | fields], "analyst")
        assert history.count(sqlite) == 0


class TestRefit:
    def test_waits_for_enough_of_both_kinds(self):
        assert threshold.refit(np.linspace(0, 1, 100), np.arange(100) >= 90) is None

    def test_finds_a_planted_threshold(self):
        scores = np.random.default_rng(1).random(300)
        found = threshold.refit(scores, scores > 0.8)
        assert (found.threshold, found.held_out.f1) == pytest.approx((0.8, 1), abs=0.03)

    def test_is_measured_on_verdicts_that_it_did_not_see(self):
        rng, gaps = np.random.default_rng(2), []
        for _ in range(30):
            scores, truths = rng.random(60), np.arange(60) < 20  # the scores say nothing
            found = threshold.refit(scores, truths)
            gaps.append(threshold.Agreement.of(scores >= found.threshold, truths).f1 - found.held_out.f1)
        assert np.mean(gaps) > 0.02


def test_the_demos_verdicts_by_command(cli):
    key = ROOT / "seed_data" / "answer-key.verdicts.jsonl"
    cli("demo", "--no-serve")
    assert "A refit needs" in cli("refit").stderr
    assert "--annotator" in cli("verdicts", key, code=2).stderr
    cli("verdicts", key, "--annotator", "answer key")
    planted = [
        each for each in map(json.loads, key.read_text(encoding="utf-8").splitlines()) if each["run"] == "baseline"
    ]
    found = cli("answers", "--run", "baseline", "--json").json
    names = "query_id", "outcome", "refusal", "wrong", "severity"
    assert [[each[name] for name in names] for each in found] == [[each[name] for name in names] for each in planted]
    assert cli("answers", "--run", "baseline").stdout.count("incorrect_refusal") == 12

    cli("settings", "flag_threshold=0.999")
    refitted = cli("refit", "--apply", "--json").json
    assert refitted["applied"]
    assert refitted["refitted"]["f1"] > refitted["hallucinations"]["f1"]
    assert cli("settings", "--json").json["flag_threshold"] == refitted["refitted_threshold"]


def test_a_new_process_starts_from_the_stored_arrays_and_catches_up(dataset, monkeypatch):
    monkeypatch.setattr("audit.workflows.reviewing.answer_book._WORTH_STORING", 3)
    context = [{"chunk_id": "a", "text": "It lasts 24 months."}]
    load(dataset, run=[{"query_id": key, "retrieved": context, "answer": "I cannot answer that."} for key in "xyz"])
    assert answers.report(dataset, Selection()).tally.outcomes["correct_refusal"] == 3
    label(dataset, "Ana", "y 0 a 2\n")

    checked, read = checking.checked, []
    monkeypatch.setattr(checking, "checked", lambda *given: read.extend(given[2]) or checked(*given))
    with closing(Database(dataset.database.location)) as later:
        assert answers.report(later.dataset(), Selection()).tally.outcomes["incorrect_refusal"] == 1
    assert read == [1]
