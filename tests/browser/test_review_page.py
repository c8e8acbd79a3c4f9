import re

import pytest
from playwright.sync_api import expect

from audit.workflows.grading import history
from audit.workflows.reviewing import answers
from tests.browser.screen import card, logged, press, ready, saved
from tests.support import load, write

MIXED = "😀 Cafe\u0301 👩‍👩‍👧 revenue was $9 million. The firm was founded in Oslo in 1921. Staff numbered 40."
FILLER = "Nothing of note is reported here.\n" * 40
TABLE = "| | 2025 | 2024 |\n|---|---|---|\n| Costs | 5 | 4 |\n| Sales | 120 | 90 |"


@pytest.fixture(autouse=True)
def _run(dataset):
    texts = {"revenue": "Café revenue was $9 million.", "long": f"{FILLER}Staff numbered 40.\n{FILLER}", "table": TABLE}
    run = [
        {
            "query_id": "mixed",
            "answer": MIXED,
            "retrieved": ["revenue", "long"],
            "required_facts": ["The auditor left."],
        },
        {"query_id": "column", "answer": "Sales were 90 in 2025.", "retrieved": ["table"]},
        {"query_id": "refused", "answer": "I cannot answer that from the context.", "retrieved": ["revenue", "table"]},
        {"query_id": "fine", "answer": "Sales were 120 in 2025.", "retrieved": ["table"]},
        {"query_id": "blind", "answer": "Sales were 120 in 2025."},
    ]
    load(dataset, run=run, corpus=[{"chunk_id": key, "text": text} for key, text in texts.items()])


def verdict(dataset, query_id):
    return next(each for each in answers.listing(dataset, None) if each["query_id"] == query_id)


def evidence(page):
    """The highlighted words, and whether they are in view."""
    return page.locator(".cards").evaluate(
        """list => {
          const [range] = CSS.highlights.get("evidence");
          const [box, view] = [range, list].map((each) => each.getBoundingClientRect());
          return [range.toString(), box.top >= view.top && box.bottom <= view.bottom];
        }"""
    )


def test_claims_are_coloured_and_lead_to_their_evidence(visit):
    page = ready(visit("review", query="mixed"))
    assert page.locator(".response").text_content() == MIXED
    expect(page.locator('.claim[aria-current="true"]')).to_have_text("The firm was founded in Oslo in 1921.")
    expect(page.locator('.claim[aria-current="true"]')).to_have_attribute("data-verdict", "unsupported")
    press(page, "ArrowDown")
    assert evidence(page) == ["Staff numbered 40.", True]
    page.locator(".claim").first.click()
    assert evidence(page) == ["Café revenue was $9 million.", True]
    assert evidence(ready(visit("review", query="column"))) == ["Sales12090", True]


def test_accept_overturn_and_undo(visit, dataset):
    page = ready(visit("review"))
    first = page.locator(".desk").get_attribute("data-query")
    press(page, "a")
    second = page.locator(".desk").get_attribute("data-query")
    press(page, "o")
    expect(page.locator(".notice")).to_contain_text("end of this list")
    expect(page.locator(".dataset [data-score=hallucination]")).to_have_text("1")
    assert [(verdict(dataset, key)["outcome"], verdict(dataset, key)["confirmed"]) for key in (first, second)] == [
        ("hallucination", True),
        ("grounded", True),
    ]
    press(page, "z")
    expect(page.locator(".dataset [data-score=hallucination]")).to_have_text("2")
    expect(page.locator(".outcome")).to_contain_text("Hallucination, suspected")


def test_claim_verdict_severity_facts_and_note(visit, dataset):
    page = ready(visit("review", query="mixed"))
    press(page, "x", "v", "3", "n")
    page.keyboard.type("Oslo is invented")
    press(page, "Enter")
    saved(page)
    found = verdict(dataset, "mixed")
    assert (found["claims"][1]["verdict"], found["severity"], found["context_recall"]) == ("contradicted", "severe", 1)
    assert history.changes(dataset)[-1].why == "Oslo is invented"
    press(page, "o")
    saved(page)
    assert verdict(dataset, "mixed")["outcome"] == "grounded"


@pytest.mark.parametrize("words", ["Cafe\u0301 👩‍👩‍👧", "million. The firm", "Staff"])
def test_any_selection_becomes_a_span_in_code_points(visit, dataset, words):
    page = ready(visit("review", query="mixed"))
    page.locator(".response").evaluate(
        """(answer, words) => {
          const walker = document.createTreeWalker(answer, NodeFilter.SHOW_TEXT), nodes = [];
          while (walker.nextNode()) nodes.push(walker.currentNode);
          const point = (at) => {
            for (const node of nodes) { if (at <= node.length) return [node, at]; at -= node.length; }
          };
          const start = answer.textContent.indexOf(words);
          getSelection().setBaseAndExtent(...point(start + words.length), ...point(start));
        }""",
        words,
    )
    press(page, "u")
    saved(page)
    start = MIXED.index(words)
    assert verdict(dataset, "mixed")["spans"] == [
        {"start": start, "end": start + len(words), "quote": words, "verdict": "unsupported"}
    ]
    page.reload()
    assert "".join(ready(page).locator(".claim.marked").all_text_contents()) == words


def test_a_word_selected_and_marked_with_the_mouse(visit, dataset):
    page = ready(visit("review", query="fine"))
    page.locator(".claim").dblclick(position={"x": 8, "y": 8})
    page.get_by_role("button", name="Contradicted").click()
    expect(page.locator(".outcome")).to_contain_text("Hallucination, confirmed")
    assert [span["quote"] for span in verdict(dataset, "fine")["spans"]] == ["Sales"]


def test_grading_a_chunk_turns_a_correct_refusal_and_the_metrics_follow(visit):
    metrics, page = visit("metrics", view="answers"), ready(visit("review", tab="refusals"))
    tile = metrics.get_by_test_id("stMetric").filter(has_text="Faithful")
    before = float(re.search(r"\d\.\d{3}", tile.filter(has_text="confirmed").text_content())[0])
    expect(page.locator(".outcome")).to_contain_text("Correct refusal, suspected")
    press(page, "j", "2")
    expect(card(page, "table")).to_have_attribute("data-grade", "2")
    expect(page.locator(".outcome")).to_contain_text("Incorrect refusal")
    expect(tile).to_contain_text(re.compile(f"{before - 0.25:.3f}"))


@pytest.mark.parametrize(
    ("query_id", "key", "expected"),
    [
        ("refused", "a", {"outcome": "correct_refusal", "confirmed": True}),
        ("refused", "m", {"outcome": "correct_refusal", "confirmed": True}),
        ("refused", "c", {"outcome": "incorrect_refusal", "confirmed": True}),
        ("refused", "o", {"refusal": False}),
        ("fine", "r", {"refusal": True}),
        ("blind", "a", {"outcome": "unchecked", "faithfulness": None}),
        ("blind", "s", {"outcome": "grounded", "confirmed": True}),
        ("fine", "w", {"outcome": "grounded", "wrong": True, "wrong_confirmed": True}),
        ("fine", "o", {"outcome": "hallucination", "confirmed": True}),
    ],
)
def test_one_key_settles_an_answer(visit, dataset, query_id, key, expected):
    page = ready(visit("review", tab="all", query=query_id))
    press(page, key)
    saved(page)
    found = verdict(dataset, query_id)
    assert {name: found[name] for name in expected} == expected
    assert {query for query, *_ in logged(dataset)} == {query_id}


def test_verdicts_by_upload_reach_the_table_of_precision_and_recall(visit):
    page = visit("import")
    page.get_by_text("Verdicts on answers").click()
    page.locator("input[type=file]").last.set_input_files(
        write("v.csv", "query_id,hallucination\nmixed,yes\ncolumn,no\n")
    )
    expect(page.get_by_role("button", name="Remove v.csv")).to_be_visible()
    page.get_by_role("button", name="Record the verdicts").click()
    expect(page.get_by_text("Verdicts recorded: 2.")).to_be_visible()
    row = visit("metrics", view="answers").get_by_role("row", name="Hallucinations, from")
    expect(row.get_by_role("cell")).to_contain_text(["2", "0.500", "1.000", "0.667"])


def test_clearing_the_flagged_claim_of_an_accepted_hallucination_blames_no_other(visit, dataset):
    page = ready(visit("review", tab="all", query="mixed"))
    press(page, "a", "ArrowLeft", "s")
    saved(page)
    assert verdict(dataset, "mixed")["outcome"] == "grounded"


def test_accepting_goes_by_ones_own_unsent_grade(visit, dataset):
    page = ready(visit("review", tab="refusals"))
    page.route("**/desk/save", lambda route: route.abort())
    press(page, "2", "a")
    page.unroute("**/desk/save")
    saved(page)
    assert (verdict(dataset, "refused")["outcome"], verdict(dataset, "refused")["confirmed"]) == (
        "incorrect_refusal",
        True,
    )
