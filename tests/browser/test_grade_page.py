import re

import pytest
from playwright.sync_api import expect

from audit.workflows.grading import history
from tests.browser.screen import card, choose, current, logged, press, ready, saved
from tests.support import exported, grades, label, load, with_text

TABLES = "| Year | Sales |\n|---|---|\n| 2025 | 1,200 |\n\n<table><tr><th>Loss</th><td>(4.0)</td></tr></table>"


@pytest.fixture(autouse=True)
def _golden_set(dataset):
    golden = [
        {"query_id": "q1", "query": "What were the sales?", "query_type": "factual", "relevant_chunk_ids": ["gold"]}
        | {"reference_answer": "They were 1,200."},
        {"query_id": "q2", "query": "Why?", "query_type": "conceptual", "relevant_chunk_ids": ["A"]},
        {"query_id": "q3", "query": "How?", "relevant_chunk_ids": ["gold"]},
    ]
    table = {"chunk_id": "table", "text": TABLES, "source": "Annual report", "page": 41, "secret": "hidden"}
    run = [
        {"query_id": "q1", "retrieved": ["A", "table", "bare"], "answer": "The run said so."},
        {"query_id": "q2", "retrieved": ["A", "B"]},
        {"query_id": "q3", "retrieved": ["A", "B"]},
    ]
    corpus = [*with_text("A", "B", "gold"), table, {"chunk_id": "lost", "text": "Turnover reached a record."}]
    load(dataset, golden=golden, run=run, corpus=corpus)


def test_the_name_is_asked_once(visit, dataset):
    page = visit("grade", name=None, show="all")
    page.get_by_label("Your name").fill("Zoë; 2*3*4")
    press(page, "Enter")
    ready(page).reload()
    press(ready(page), "2")
    saved(page)
    assert history.people(dataset) == ["Zoë; 2*3*4"]


def test_what_a_grader_sees_and_what_is_one_key_away(visit, dataset):
    dataset.change_settings({"show_metadata": "page"})
    page = ready(visit("grade", show="all"))
    desk, table = page.locator(".desk"), card(page, "table")
    expect(desk).to_contain_text("They were 1,200.")
    expect(card(page, "gold")).to_contain_text("The text of chunk gold.")
    expect(table.locator(".about")).to_have_text(re.compile("^Annual report41table$"))
    expect(table.locator("th, td")).to_have_text(["Year", "Sales", "2025", "1,200", "Loss", "(4.0)"])
    expect(table.locator("mark")).to_have_text(["Sales"])
    press(page, "t")
    assert table.locator("pre").text_content() == TABLES

    biasing = ["The run said so.", "Rank 2 in run", "Original label: 2", "Not retrieved"]
    assert [text for text in biasing if text in desk.text_content()] == []
    press(page, "r")
    assert [text for text in biasing if text in desk.text_content()] == biasing


def test_a_chunk_with_no_text_cannot_be_graded(visit, dataset):
    page = ready(visit("grade", show="all"))
    expect(card(page, "bare")).to_contain_text("has no text")
    card(page, "bare").click()
    press(page, "2")
    expect(page.locator(".said")).to_contain_text("cannot be graded")
    press(page, "x")
    saved(page)
    assert sorted(logged(dataset)) == [("q1", "A", "0"), ("q1", "gold", "0"), ("q1", "table", "0")]


def test_none_answers_spares_ones_own_grades_and_is_undone_as_one_step(visit, dataset):
    page = ready(visit("grade", show="all"))
    first = current(page)
    press(page, "1", "x")
    assert current(page)[0] == "q2"
    saved(page)
    page.reload()
    press(ready(page), "z")
    expect(page.locator(".desk")).to_have_attribute("data-query", "q1")
    saved(page)
    assert {pair: grade for pair, grade in grades(dataset).items() if pair[0] == "q1"} == {("q1", "gold"): 2, first: 1}
    expect(page.locator('.card[data-grade="0"]')).to_have_count(0)


def test_move_skip_unsure_note_and_help(visit, dataset):
    page = ready(visit("grade", show="all"))
    first = current(page)
    press(page, "ArrowRight", "ArrowLeft", "j", "k", "s")
    second = current(page)
    assert second != first
    press(page, "n")
    page.keyboard.type("2 years earlier, or 0?")
    press(page, "Enter", "u", "?")
    expect(page.get_by_role("dialog", name="Keys")).to_contain_text("Unsure: leave it for a reviewer")
    press(page, "2", "Escape")
    saved(page)
    assert logged(dataset) == [(*second, "2 years earlier, or 0?"), (*second, "unsure")]

    reviewer = ready(visit("grade", name="Reviewer", show="review"))
    assert current(reviewer) == second
    press(reviewer, "r")
    expect(reviewer.locator(".card")).to_contain_text("Expert noted: 2 years earlier")


def test_the_mouse_does_it_too_and_a_double_click_grades_once(visit, dataset):
    page = ready(visit("grade", query="q2"))
    first = current(page)
    card(page, first[1]).get_by_role("button", name="Partly relevant").dblclick()
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Skip").click()
    second = current(page)
    card(page, second[1]).get_by_role("button", name="Unsure").click()
    page.get_by_role("button", name="None of these").click()
    expect(page.locator(".notice")).to_contain_text("end of this list")
    press(page, "2")
    saved(page)
    entries = logged(dataset)
    assert (entries[0], entries[2], len(entries)) == ((*first, "1"), (*second, "unsure"), 6)


def test_held_keys_shortcuts_and_keys_in_a_filter_grade_nothing(visit, dataset):
    page = ready(visit("grade", show="all"))
    first = current(page)
    for _ in range(3):
        page.keyboard.down("1")
    page.keyboard.up("1")
    press(page, "Control+2", "Alt+0")
    page.get_by_role("combobox", name="Depth").click()
    press(page, "2", "0")
    expect(page.locator(".keys-off")).to_be_visible()
    saved(page)
    assert logged(dataset) == [(*first, "1")]


def test_the_digit_row_of_an_azerty_keyboard(visit, dataset):
    page = ready(visit("grade", show="all"))
    page.evaluate("dispatchEvent(new KeyboardEvent('keydown', {key: 'é', code: 'Digit2'}))")
    saved(page)
    assert [grade for *_, grade in logged(dataset)] == ["2"]


def test_a_chunk_scrolled_out_of_view_is_not_graded_unseen(visit, dataset):
    long = [{"chunk_id": f"long{n}", "text": f"Line of chunk {n}.\n" * 40} for n in range(3)]
    load(dataset, long=[{"query_id": "q9", "retrieved": long}])
    page = ready(visit("grade", run="long", query="q9"))
    press(page, "PageDown", "PageDown", "PageDown", "PageDown", "2")
    expect(page.locator(".said")).to_contain_text("out of view")
    first = current(page)
    press(page, "1")
    saved(page)
    assert logged(dataset) == [(*first, "1")]


def test_scores_move_with_ones_own_grades_and_with_others(visit, dataset):
    page = ready(visit("grade", show="all"))
    overall = page.locator(".dataset [data-score=hit_rate]")
    expect(overall).to_have_text("33.3%")
    card(page, "table").get_by_role("button", name="Highly relevant").click()
    expect(overall).to_have_text("66.7%")
    expect(page.locator(".said")).to_have_text("q1 now passes.")
    label(dataset, "colleague", "q3 0 B 2\n")
    expect(overall).to_have_text("100.0%")


def test_marks_edits_and_the_guideline(visit, dataset):
    page = ready(visit("grade", show="all"))
    press(page, "e")
    page.get_by_label("Reference answer").fill("Nobody knows.")
    page.get_by_role("dialog").get_by_label("Type").fill("troubleshooting")
    press(page, "Enter", "a")
    expect(page.locator(".banner")).to_contain_text("until a reviewer confirms")
    assert exported(dataset)["q1"]["unanswerable"] is False
    page.get_by_role("button", name="Confirm as reviewer").click()
    expect(page.locator(".banner")).to_contain_text("left out of the scores")
    record = exported(dataset)["q1"]
    found = [record[name] for name in ("unanswerable", "reference_answer", "query_type")]
    assert found == [True, "Nobody knows.", "TROUBLESHOOTING"]

    page.locator(".guide").get_by_role("button", name="Edit").click()
    page.get_by_role("dialog").get_by_role("textbox").fill("Only audited figures count.")
    press(page, "Enter")
    expect(page.locator(".guideline")).to_have_text("Only audited figures count.")
    assert dataset.settings().guideline == "Only audited figures count."


def test_search_finds_a_chunk_that_no_run_retrieved_and_it_can_be_graded(visit, dataset):
    page = ready(visit("grade", show="all"))
    press(page, "/")
    page.keyboard.type("record turnover")
    press(page, "Enter")
    expect(page.locator(".card")).to_have_count(1)
    press(page, "2", "0", "Escape")
    saved(page)
    assert logged(dataset) == [("q1", "lost", "2")]
    expect(page.locator(".card")).to_have_count(5)
    page.reload()
    expect(card(ready(page), "lost")).to_have_attribute("data-grade", "2")


def test_filters_narrow_the_list_and_leave_the_keys_working(visit, dataset):
    page = ready(visit("grade", show="all"))
    choose(page, "Show", "Failures")
    expect(page.locator(".place")).to_have_text("Query 1 of 2")
    press(page, "ArrowRight")
    expect(page.locator(".desk")).to_have_attribute("data-query", "q3")
    choose(page, "Query type", "CONCEPTUAL")
    expect(page.locator(".notice")).to_contain_text("No query fails")
    choose(page, "Show", "Unjudged")
    assert current(ready(page)) == ("q2", "B")
    assert "show=unjudged" in page.url
    page.get_by_role("link", name="History").click()
    expect(page.get_by_role("tab", name="Imports")).to_be_visible()
    page.get_by_role("link", name="Grade").click()
    expect(page).to_have_url(re.compile(f"(?=.*dataset={dataset.name})(?=.*show=unjudged)(?=.*query=q2)"))


def test_work_resumes_after_a_visit_elsewhere_and_in_another_browser(visit, dataset):
    page = ready(visit("grade", show="all"))
    press(page, "x", "0")
    place = current(page)
    saved(page)
    page.get_by_role("link", name="History").click()
    expect(page.get_by_role("tab", name="Imports")).to_be_visible()
    press(page, "2")
    page.get_by_role("link", name="Grade").click()
    assert current(ready(page)) == place == current(ready(visit("grade", show="all")))
    assert len(logged(dataset)) == 4


def test_a_second_tab_neither_overwrites_nor_hides_the_first_ones_grades(visit, dataset):
    one, two = ready(visit("grade", show="all")), ready(visit("grade", show="all"))
    two.route("**/desk/save", lambda route: route.abort())
    graded = current(one)
    press(one, "2")
    saved(one)
    press(two, "x")
    two.unroute("**/desk/save")
    saved(two)
    assert grades(dataset)[graded] == 2
    expect(one.locator('.card[data-grade="0"]')).to_have_count(2)


def test_coming_back_shows_what_changed_meanwhile_and_no_dialog_holds_the_keys(visit, dataset):
    page = visit("history")
    page.get_by_role("link", name="Grade").click()
    first = current(ready(page))
    press(page, "2", "n")
    saved(page)
    page.go_back()
    expect(page.get_by_role("tab", name="Imports")).to_be_visible()
    history.revert(dataset, "lead", [0])
    page.get_by_role("link", name="Grade").click()
    expect(card(ready(page), first[1])).to_have_attribute("data-grade", "")
    press(page, "1")
    saved(page)
    assert logged(dataset)[-1][2] == "1"


def test_an_import_reaches_an_open_page(visit, dataset):
    page = ready(visit("grade", show="all"))
    load(dataset, corpus=[{"chunk_id": "bare", "text": "Now it has one."}])
    expect(card(page, "bare")).to_contain_text("Now it has one.")


def test_going_back_while_the_server_is_away_does_not_stop_the_grading(visit, dataset):
    page = ready(visit("grade", query="q3"))
    page.route("**/desk/more", lambda route: route.abort())
    press(page, "ArrowLeft")
    assert current(ready(page))[0] == "q3"
