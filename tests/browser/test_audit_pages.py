"""The Overview, the Failures page, and the queue and blind sample in Grade."""

import re

import pytest
from playwright.sync_api import expect

from audit.workflows.grading import history, sample
from tests.browser.screen import card, choose, current, grid, logged, press, ready, saved
from tests.support import judge, label, load, with_text

FACT = "The warranty lasts 24 months."
HOSTILE = "2*3*4 ![x](http://example.invalid/x.png) <b>bold</b>"


@pytest.fixture
def run(dataset):
    corpus = [{"chunk_id": "twin", "text": FACT}, {"chunk_id": "gold", "text": f"Note. {FACT}"}, *with_text(*"abc")]

    def record(query_id, retrieved, answer, **more):
        about = {"query_id": query_id, "query": f"How long is the warranty of {query_id}?", "query_type": HOSTILE}
        return about | {"relevant_chunk_ids": ["gold"], "retrieved": retrieved, "answer": answer, **more}

    records = [
        record("fine", ["gold", "a"], FACT),
        record("mislabelled", ["a", "twin", "b"], FACT),
        record("gap", ["b", "c"], "I cannot answer that.", scores={"faithfulness": 0}),
        record("invented", ["gold"], "It lasts 97 years."),
    ]
    load(dataset, corpus=corpus, run=records)


def rows(page):
    return grid(page).locator('.ag-row [col-id="query_id"]')


def bar(page, label):
    return page.locator(f'[data-testid="stVegaLiteChart"] path[aria-label*="{label}"]').first


def test_the_overview_leads_to_the_grade_that_clears_a_failure(dataset, run, visit):
    dataset.change_settings({"target_retrieval": 0.75})
    watcher, page = visit(""), visit("")
    expect(page.get_by_text("3 of 4 tests fail.")).to_be_visible()
    expect(page.get_by_text("1 of them is probably the labels' fault")).to_be_visible()
    expect(page.get_by_text("25.0 points below the target of 75.0%")).to_be_visible()
    expect(page.get_by_text("open between 50.0% and 100.0%")).to_be_visible()
    page.get_by_role("button", name="Grade the chunks that matter most").click()
    assert current(ready(page)) == ("mislabelled", "twin")
    expect(card(page, "twin")).to_contain_text("Can decide a test")
    press(page, "2")
    assert current(page)[0] == "gap"  # the other two chunks no longer decide anything
    press(page, "z")
    assert current(page) == ("mislabelled", "twin")
    press(page, "0")
    assert current(page)[0] == "mislabelled"
    press(page, "z", "2")
    saved(page)
    expect(watcher.get_by_text("2 of 4 tests fail.")).to_be_visible()
    expect(watcher.get_by_text("meets the target of 75.0%")).to_be_visible()


def test_the_queue_deals_every_query_once_and_drains(dataset, visit):
    records = [
        {"query_id": f"q{n}", "query": "Why?", "relevant_chunk_ids": ["z"], "retrieved": ["a"]} for n in range(35)
    ]
    load(dataset, corpus=with_text("a"), run=records)
    page = ready(visit("grade"))
    for _ in range(35):
        press(ready(page), "0")
    expect(page.locator(".desk")).to_have_attribute("data-phase", "finished")
    saved(page)
    assert sorted(logged(dataset)) == sorted((f"q{n}", "a", "0") for n in range(35))
    page.get_by_role("button", name="Go to the first").click()
    expect(page.get_by_text("No grade is likely to change a result")).to_be_visible()
    load(dataset, bare=[{"query_id": "q0", "retrieved": ["no text"]}])
    expect(visit("grade").get_by_text("import a corpus file to grade them")).to_be_visible()


def test_the_blind_sample_sends_nothing_that_tells_of_rank_run_or_label(dataset, run, visit):
    for query, chunk in ("fine", "gold"), ("fine", "a"), ("gap", "b"):
        judge(dataset, "Expert", query, chunk, "grade", 1)
        judge(dataset, "Colleague", query, chunk, "note", "It is the gold chunk")
    page = visit("")
    with page.expect_response("**/desk/open") as opened:
        page.get_by_role("link", name="blind sample").click()
    reply = opened.value.json()
    assert reply["board"]["runs"] == []
    assert len(reply["sheets"]) == 4
    for sheet in reply["sheets"]:
        assert sheet["scores"] == sheet["answers"] == []
        for each in sheet["cards"]:
            assert [each[name] for name in ("mine", "original")] == [None, None]
            assert not any(each[name] for name in ("ranks", "others", "other_notes", "disputed"))
    press(ready(page), "r")
    expect(page.locator(".said")).to_have_text("Not in the blind sample.")
    for _ in range(8):
        press(page, "2" if current(page)[1] in ("gold", "twin") else "0")
    expect(page.get_by_text("4 of 4 queries are graded")).to_be_visible()
    assert {change.source for change in history.changes(dataset, limit=8)} == {"blind sample"}
    assert sample.estimates(dataset)[0].rate == 0.75
    page.get_by_role("link", name="Overview").click()
    expect(page.get_by_text("puts the true hit rate at 75.0%")).to_be_visible()


def test_only_what_changed_between_two_runs_is_offered(dataset, run, visit):
    same = {"query_id": "fine", "retrieved": ["gold", "a"], "answer": FACT}
    load(dataset, next=[same, {"query_id": "gap", "retrieved": ["b", "twin"], "answer": FACT}])
    page = ready(visit("grade", show="changed", run="next", versus="run", query="gap"))
    assert set(page.locator(".card").evaluate_all("cards => cards.map(card => card.dataset.chunk)")) == {"c", "twin"}
    page = ready(visit("review", tab="changed", run="next", versus="run"))
    expect(page.locator(".place")).to_have_text("Answer 1 of 1")
    assert current(page)[0] == "gap"


def test_a_bar_filters_the_table_and_a_row_opens_where_the_work_is(dataset, run, visit):
    page = visit("failures")
    expect(rows(page)).to_have_text(["mislabelled", "gap", "invented"])
    bar(page, "Pass").click()
    expect(rows(page)).to_have_text(["fine"])
    page.get_by_role("button", name="Back to all failing").click()
    expect(rows(page)).to_have_count(3)
    page.locator('[data-testid="stVegaLiteChart"]').nth(1).locator('path[aria-label*="Hallucination"]').click()
    expect(rows(page)).to_have_text(["invented"])
    expect(page.get_by_role("combobox", name="Group", exact=True)).to_have_value(f"query_type: {HOSTILE.upper()}")
    page.reload()
    expect(rows(page)).to_have_text(["invented"])
    rows(page).click()
    expect(page).to_have_url(re.compile("/review"))
    assert current(ready(page))[0] == "invented"
    page.get_by_role("link", name="Failures").click()
    rows(page).get_by_text("gap").click()
    expect(page).to_have_url(re.compile("/grade"))
    assert current(ready(page))[0] == "gap"


def test_tags_go_on_the_ticked_rows_or_on_all_that_are_listed(dataset, run, visit):
    page = visit("failures", view="tags")
    grid(page).locator(".ag-row", has_text="mislabelled").get_by_role("checkbox").check()
    expect(page.get_by_role("button", name="Tag 1 ticked")).to_be_visible()
    page.get_by_role("combobox", name="Tag").fill(HOSTILE)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Tag 1 ticked").click()
    expect(page.get_by_text(f'Queries tagged "{HOSTILE}": 1.')).to_be_visible()
    assert logged(dataset) == [("mislabelled", None, "yes")]
    page.get_by_role("button", name="Tag all 3 listed").click()
    expect(page.get_by_text(f'Queries tagged "{HOSTILE}": 2.')).to_be_visible()
    bar(page, "Retrieval gap").click()
    expect(rows(page)).to_have_text(["gap"])


def test_a_flip_shows_live_and_links_to_its_judgment(dataset, run, visit):
    page = visit("failures", view="changes")
    expect(page.get_by_text("No test has changed its category yet.")).to_be_visible()
    label(dataset, "Ben", "fine 0 c 0\n")
    label(dataset, "Ana", "mislabelled 0 twin 2\n")
    expect(bar(page, "Labels wrong? → Labels wrong, now passes")).to_be_visible()
    grid(page).get_by_text("Ana: twin (none → 2)").click()
    expect(page).to_have_url(re.compile("/history"))
    expect(grid(page).locator('.ag-row [col-id="who"]')).to_have_text(["Ana"])


@pytest.mark.parametrize(
    ("view", "words", "listed"),
    [("fixes", "+25.0 points", 3), ("evaluator", "1 of 1 scored", 1), ("health", "Duplicate queries", 4)],
)
def test_the_other_tabs_explain_and_list(dataset, run, visit, view, words, listed):
    page = visit("failures", view=view)
    expect(page.get_by_text(words).first).to_be_visible()
    expect(rows(page)).to_have_count(listed)


def test_the_report_downloads_and_reads_with_no_network(dataset, run, visit, browser, tmp_path):
    page = visit("export")
    choose(page, "Format", "The audit as a report")
    page.get_by_role("button", name="Prepare the report").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    download.value.save_as(tmp_path / "report.html")
    context = browser.new_context(offline=True)
    reader, requests = context.new_page(), []
    reader.on("request", lambda request: requests.append(request.url))
    reader.goto((tmp_path / "report.html").as_uri())
    expect(reader.get_by_text("3 of 4 tests fail.")).to_be_visible()
    expect(reader.locator("figure svg").first.get_by_text("Labels wrong")).to_be_visible()
    assert len(requests) == 1
    context.close()
