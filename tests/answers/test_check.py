import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audit.answers.findings import Citation, Item
from tests.answers.support.cases import HTML_TABLE, PIPE_TABLE, assert_decided, findings, flagged

REVENUE = "Revenue was $9 million."
RISKS = "The business is seasonal and depends on a few suppliers."


@pytest.mark.parametrize("answer", ["I cannot determine the CEO's pay from these excerpts.", "", " \n"])
@pytest.mark.parametrize("context", [RISKS, [], None, [None]])
def test_a_refusal_has_no_claims_and_is_not_unchecked(context, answer):
    found = findings(context, answer, query="What is the CEO's pay?")
    assert (found.refusal, found.claims, found.unchecked) == (True, [], None)


def test_a_hedge_is_neither_a_claim_nor_a_refusal():
    answer = f"{REVENUE} The excerpts do not give the margin."
    assert_decided(REVENUE, answer, True)
    found = findings(REVENUE, answer, expected_elements=["revenue", "margin"])
    assert [answer[start:end] for start, end in found.hedges] == ["The excerpts do not give the margin."]
    assert found.elements == [Item("revenue", True), Item("margin", False)]


def test_a_refusal_that_goes_on_to_invent():
    answer = "I am unable to answer. However, the firm was founded in Oslo in 1921."
    (claim,) = flagged(findings(REVENUE, answer))
    assert answer[claim.start : claim.end].endswith("the firm was founded in Oslo in 1921.")
    assert claim.fault == "unsupported"


@pytest.mark.parametrize("context", [[], [""], [" ", "\n"]])
def test_an_empty_context_supports_nothing(context):
    found = findings(context, f"{REVENUE} Demand is strong.", required_facts=[REVENUE])
    assert [(claim.doubt, claim.fault, claim.evidence) for claim in found.claims] == [(1, "unsupported", None)] * 2
    assert found.facts == [Item(REVENUE, False)]


@pytest.mark.parametrize(
    ("context", "answer", "reason"),
    [
        (None, REVENUE, "not recorded"),
        ([None, None], REVENUE, "not known"),
        ([RISKS, None], REVENUE, "(1 of 2)"),
        (REVENUE, "Yes.", "no claim"),
        (REVENUE, "公司的收入为900万美元。", "different languages"),
        (REVENUE, "Le chiffre d'affaires était de 9 millions de dollars.", "different languages"),
        (REVENUE, "Przychody wyniosły 9 milionów dolarów.", "different languages"),
        (REVENUE, "Выручка составила 9 млн долларов.", "different languages"),
        ("公司的收入为900万美元。", REVENUE, "different languages"),
    ],
)
def test_what_cannot_be_checked_says_why(context, answer, reason):
    found = findings(context, answer)
    assert found.claims == []
    assert reason in found.unchecked


def test_a_chunk_without_text_does_not_matter_when_another_supports_the_claim():
    found = findings([None, REVENUE], REVENUE, required_facts=[REVENUE, "The margin was 12%."])
    assert [claim.supporters for claim in found.claims] == [[1]]
    assert [item.found for item in found.facts] == [True, None]


def test_supporters_and_citations():
    found = findings([RISKS, REVENUE, "Sales came to $9.0 million."], f"{REVENUE[:-1]} [2]. It is seasonal [1].")
    assert [claim.supporters for claim in found.claims] == [[1, 2], [0]]
    assert [claim.citations for claim in found.claims] == [[Citation("[2]", 1)], [Citation("[1]", 0)]]
    assert [claim.has_figure for claim in found.claims] == [True, False]


def test_spans_count_code_points_over_emoji_and_combining_marks():
    first, second = "The cafe\u0301 👩‍👩‍👧 opened in Zu\u0308rich.", "It has 40 seats 🪑."
    context = f"🎉 Big news! The café opened in Zürich. Cafe\u0301 facts 🇨🇭 follow. {second}"
    answer = f"{first} {second}"
    found = findings(context, answer)
    assert [answer[claim.start : claim.end] for claim in found.claims] == [first, second]
    quotes = [context[claim.evidence.start : claim.evidence.end] for claim in found.claims]
    assert quotes == ["The café opened in Zürich.", second]
    assert not flagged(found)


def test_grounded_but_in_conflict_with_the_reference():
    found = findings("2024 revenue was $9 million.", REVENUE, reference_answer="$12 million")
    assert not flagged(found)
    assert found.conflict == "The answer gives $9 million where the reference answer gives $12 million."


@pytest.mark.parametrize(
    ("answer", "reference", "conflict"),
    [
        ("Revenue was $1.2 billion.", "Revenue was $1,234 million in 2025.", False),
        ("Revenue was $1,577 million.", "$1577.00", False),
        ("Revenue was $9 million, up 5%, at Acme.", "Revenue was $9 million.", False),
        ("Revenue was $9 million.", "Revenue was $9 million and profit was $2 million.", False),
        ("Acme is based in Oslo.", "Acme Foods is based in Oslo, Norway.", False),
        ("Revenue grew.", "Revenue was $9 million.", False),
        ("I cannot tell from the excerpts.", "Revenue was $9 million.", False),
        ("Revenue was $9 million in 2024.", "Revenue was $9 million in 2025.", True),
        ("Net income was $4 million.", "It had a net loss of $4 million.", True),
        ("Revenue was $9 billion.", "Revenue was $9 million.", True),
        ("It was founded in 1921.", "1912", True),
        ("Acme is based in Bergen.", "Acme is based in Oslo.", True),
        ("The capital is Lyon.", "Paris", True),
        ("Pass `max_tries` to the client.", "Use the `retry_limit` argument.", True),
    ],
)
def test_conflicts_with_the_reference(answer, reference, conflict):
    assert bool(findings(None, answer, reference_answer=reference).conflict) == conflict


def test_relevancy_is_the_share_of_the_querys_words():
    asked = "What were the revenue and margin of Acme in 2025?"
    assert findings(REVENUE, REVENUE, query=asked).relevancy == 0.25
    assert findings(REVENUE, "Acme's revenues and margins rose in 2025.", query=asked).relevancy == 1
    assert findings(REVENUE, REVENUE).relevancy is None


def test_facts_and_elements_fall_back_on_the_reference_and_then_on_the_query():
    right, wrong = "Revenue was $1.2 billion in 2025.", "Gross profit was $315 million in 2025."
    found = findings(PIPE_TABLE, "In 2025 revenue was $1,200 million.", reference_answer=f"{right} {wrong}")
    assert found.facts == found.elements == [Item(right, True), Item(wrong, False)]
    found = findings(REVENUE, REVENUE, query="What was revenue, and who is the auditor?")
    assert (found.facts, found.elements) == ([], [Item("What was revenue", True), Item("who is the auditor", False)])
    assert findings(None, REVENUE, required_facts=[REVENUE]).facts == [Item(REVENUE, None)]


PIECES = [
    *"$()-%|:{}[]\"',.\n 0é收İſ٣",
    "1,200",
    "2024",
    "3/4",
    "9:30 pm",
    " million",
    "March ",
    "Monday",
    "not ",
    "Q1",
]
PIECES += [
    " grew ",
    " total ",
    " margin ",
    "Acme ",
    "revenue ",
    "<tr><td>",
    '{"a": ',
    "false",
    "\ud83d",
    "|---|",
    "one ",
]
TEXTS = st.text(max_size=40) | st.lists(st.sampled_from([*PIECES, PIPE_TABLE, HTML_TABLE]), max_size=20).map("".join)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(TEXTS, st.lists(st.none() | TEXTS, max_size=3), TEXTS, TEXTS)
def test_any_text_gives_spans_in_bounds(answer, context, query, reference):
    found = findings(context, answer, query=query, reference_answer=reference)
    assert found.claims or found.unchecked or found.refusal
    for claim in found.claims:
        assert 0 <= claim.start < claim.end <= len(answer)
        assert 0 <= claim.doubt <= 1
        assert claim.reason
        if claim.evidence:
            assert 0 <= claim.evidence.start < claim.evidence.end <= len(context[claim.evidence.passage])


@pytest.mark.parametrize(
    "piece", ["Revenue was 12 in 2024, ", "| Revenue | 1 | 2 |\n", "<tr><td>7", '{"a": 1, ', "9", "收"]
)
def test_a_long_context_takes_no_quadratic_time(piece):
    start = time.process_time()
    findings(piece * (50_000 // len(piece)), "Revenue was not 13 in 2025 at Acme.")
    assert time.process_time() - start < 2


def test_findings_do_not_depend_on_the_hash_seed():
    program = (
        "from tests.answers.support.cases import *;"
        "print(findings([PIPE_TABLE, HTML_TABLE, 'Acme does not sell boats or cars.'],"
        "'Revenue fell 9% in Oslo. Acme sells cars and boats. Gross profit was 60.', reference_answer='Paris, 12'))"
    )

    def run(seed):
        environment = {**os.environ, "PYTHONHASHSEED": seed}
        return subprocess.check_output([sys.executable, "-c", program], env=environment, cwd=Path(__file__).parents[2])

    assert run("1") == run("2")
