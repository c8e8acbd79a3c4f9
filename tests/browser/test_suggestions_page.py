from playwright.sync_api import expect

from audit.workflows.carrying import suggestions
from tests.browser.screen import grid, logged, ready
from tests.support import load, write
from tests.text.test_overlap import BOTH, FIRST, OTHER, SECOND, THIRD

MARKDOWN = "2*3*4 ![x](x.png) <img src=x.png>"
GOLD = [{"chunk_id": f"old {MARKDOWN}", "text": f"{MARKDOWN} {BOTH} {THIRD}"}]
GOLDEN = [{"query_id": "q", "query": MARKDOWN, "reference_answer": "$41 million.", "relevant_chunk_ids": GOLD}]
PIECES = [
    {"chunk_id": "a", "text": f"{MARKDOWN} {FIRST}"},
    {"chunk_id": "b", "text": SECOND},
    {"chunk_id": "c", "text": THIRD},
]


def suggested(dataset):
    load(dataset, golden=GOLDEN, run=[{"query_id": "q", "retrieved": PIECES}])
    assert suggestions.find(dataset) == 3


def click(page, name):
    page.wait_for_timeout(700)  # sooner, it would be taken for the second half of a double click
    page.get_by_role("button", name=name, exact=True).click()


def test_matching_then_deciding_in_bulk(visit, dataset):
    load(dataset, golden=GOLDEN, run=[{"query_id": "q", "retrieved": PIECES}])
    page = visit("suggestions")
    expect(page.get_by_text("No suggestion is open")).to_be_visible()
    click(page, "Match to retrieved chunks")
    click(page, "Accept 1 with the answer")
    expect(page.get_by_text("Split: 2")).to_be_visible()
    expect(grid(page).locator('.ag-row [col-id="chunk_id"]')).to_have_text(["c", "b"])
    grid(page).get_by_role("gridcell", name="c", exact=True).click()
    click(page, "Dismiss 1 ticked")
    expect(page.get_by_text("Split: 1")).to_be_visible()
    click(page, "Accept all")
    expect(page.get_by_text("No suggestion is open")).to_be_visible()
    assert logged(dataset) == [("q", "a", "2"), ("q", "b", "2")]
    click(page, "Restore 1 dismissed")
    expect(page.get_by_text("Split: 1")).to_be_visible()


def test_one_by_one_acts_only_on_what_was_on_screen(visit, dataset):
    suggested(dataset)
    page = visit("suggestions", tab="one")
    expect(page.get_by_text(f"Labelled: old {MARKDOWN}")).to_be_visible()
    expect(page.locator("mark").last).to_contain_text(FIRST[:-1])
    expect(page.locator('img[src$="x.png"]')).to_have_count(0)
    page.get_by_role("button", name="Accept as 2").dblclick(delay=120)
    expect(page.get_by_text("New: c")).to_be_visible()
    page.wait_for_timeout(700)
    assert logged(dataset) == [("q", "a", "2")]

    suggestions.accept(dataset, "Colleague", [suggestions.outlines(dataset)[0].id], 1)
    click(page, "0 Not relevant")
    expect(page.get_by_text("New: b")).to_be_visible()
    assert logged(dataset)[1:] == [("q", "c", "1")]
    click(page, "0 Not relevant")
    expect(page.get_by_text("No suggestion is open")).to_be_visible()
    assert logged(dataset)[2:] == [("q", "b", "0")]


def test_an_upload_makes_a_dataset_whose_orphans_lead_to_grade(visit, dataset):
    lost = {"query_id": "lost", "query": "When?", "relevant_chunk_ids": [{"chunk_id": "x", "text": OTHER}]}
    load(dataset, golden=[*GOLDEN, lost])
    page = visit("suggestions", tab="rechunk")
    page.locator("input[type=file]").set_input_files(write("corpus.jsonl", PIECES))
    expect(page.get_by_role("row").filter(has_text="Suggestions to decide on")).to_contain_text("3")
    click(page, "Make the dataset")
    expect(page.get_by_text("Split: 3")).to_be_visible()
    page.get_by_text("Orphans", exact=True).click()
    expect(page.get_by_text(OTHER)).to_be_visible()
    page.get_by_role("link", name="Search in Grade").click()
    expect(ready(page).locator(".desk")).to_have_attribute("data-query", "lost")
