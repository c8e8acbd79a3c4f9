import csv
import io
import re
from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from audit.workflows import status
from audit.workflows.database import Database, Dataset
from audit.workflows.grading import history
from tests.browser.driving import Server
from tests.browser.screen import choose, current, grid, press, ready, saved
from tests.support import grades, label, load, with_text, write

RECORDS = [
    {"query_id": key, "query": f"About {key}?", "relevant_chunk_ids": ["A"], "retrieved": with_text(*ranking)}
    | {"metadata": {"team": team}}
    for key, ranking, team in (("007", "AB", "legal"), ("1e5", "BC", "sales"), ("NA", "CA", "sales"))
]


def tile(page, title):
    return page.get_by_test_id("stMetric").filter(has_text=title)


@pytest.mark.parametrize(
    ("path", "landmark"),
    [
        ("", "What is left"),
        ("grade", "About 1e5?"),
        ("failures", "Tests by category"),
        ("compare", "two runs"),
        ("review", "No run has answers yet"),
        ("metrics", "Every metric"),
        ("history", "Nobody has judged"),
        ("import", "Into the dataset"),
        ("export", "It begins"),
        ("settings", "Grading guideline"),
    ],
)
def test_a_deep_link_on_a_cold_server(open_page, tmp_path, path, landmark):
    database = Database(str(tmp_path / "cold.db"))
    load(database.dataset(), run=RECORDS)
    database.close()
    with Server(database.location) as server:
        page = open_page(server, path)
        expect(page.get_by_text(landmark)).to_be_visible()
        expect(page.get_by_role("link", name="Settings")).to_be_visible()
        expect(page.get_by_text("Page not found")).to_have_count(0)
        page.wait_for_load_state("networkidle")  # or stopping the server fails the scripts that are still loading
    assert "Traceback" not in server.output


def test_an_empty_database_says_what_to_do_and_offers_the_demo(open_page, tmp_path):
    with Server(tmp_path / "empty.db") as server:
        page = open_page(server, "import")
        for name in ("Grade", "Review", "Failures", "Metrics", "Compare", "Team", "History", "Export", "Settings"):
            page.get_by_role("link", name=name).click()
            expect(page.get_by_role("heading", name=name)).to_be_visible()
            expect(page.get_by_text("There is nothing here yet")).to_be_visible()
        page.get_by_role("link", name="Get started").click()
        page.get_by_role("button", name="Try the demo").click()
        expect(page.get_by_text("synthetic and model-labelled")).to_be_visible()
        expect(page.get_by_text("84 of them are probably the labels' fault")).to_be_visible()
        page.get_by_role("button", name="Grade the chunks that matter most").click()
        expect(page.locator(".card").first).to_contain_text("Can decide")


def test_metrics_follow_other_peoples_labels_without_a_reload(visit, dataset):
    load(dataset, run=RECORDS)
    page = visit("metrics")
    expect(tile(page, "Found an answer")).to_contain_text("66.7%")
    expect(page.get_by_text("precision@5 cannot pass 0.2")).to_be_visible()
    label(dataset, "colleague", "1e5 0 B 2\n")
    expect(tile(page, "Found an answer")).to_contain_text(re.compile(r"100.0%\s*was 66.7%"))
    expect(page.locator('[data-metric="mrr"]')).to_have_text("0.500 → 0.833")
    expect(grid(page).locator('[row-id="1e5"] [col-id="mrr"]')).to_have_text("1.000")


def test_the_url_holds_the_selection_and_a_row_opens_its_own_query(visit, dataset):
    load(dataset, run=RECORDS)
    page = visit("metrics", k=7, metric="mrr")
    expect(page.locator('[data-metric="precision@7"]')).to_have_text("0.095 → 0.095")
    choose(page, "Group by", "team")
    expect(page).to_have_url(re.compile("by=team"))
    page.reload()
    expect(page.get_by_test_id("stVegaLiteChart").nth(1)).to_contain_text("sales")
    expect(grid(page).locator('.ag-row [col-id="query_id"]')).to_have_text(["1e5", "NA", "007"])
    grid(page).get_by_text("About 007?").click()
    assert current(ready(page))[0] == "007"
    page.get_by_role("link", name="Metrics").click()
    grid(page).get_by_text("About NA?").click()
    expect(page.locator(".desk")).to_have_attribute("data-query", "NA")


def test_scoring_by_parent_is_offered_when_no_id_is_in_common(visit, dataset):
    retrieved = [{"chunk_id": "doc#1", "parent_id": "doc"}]
    load(dataset, run=[{"query_id": "q", "relevant_chunk_ids": ["doc"], "retrieved": retrieved}])
    page = visit("metrics")
    expect(page.get_by_text("no chunk id in common")).to_be_visible()
    page.get_by_role("button", name="Score by parent").click()
    expect(tile(page, "Found an answer")).to_contain_text("100.0%")


def test_history_reverts_the_ticked_judgments(visit, dataset):
    load(dataset, run=RECORDS)
    label(dataset, "colleague", "007 0 A 0\n1e5 0 A 1\nNA 0 A 0\n")
    page = visit("history")
    for number in (0, 2):
        grid(page).locator(f'[row-id="{number}"]').get_by_role("checkbox").check()
    expect(page.get_by_role("button", name="Revert 2 selected")).to_be_enabled()
    label(dataset, "colleague", "NA 0 C 1\n")  # the rows shift under the ticks
    page.get_by_placeholder("Why?").fill("Misread")
    page.get_by_role("button", name="Revert 2 selected").click()
    expect(page.get_by_text("Reverted 2 of the 2 selected.")).to_be_visible()
    assert grades(dataset) == {("007", "A"): 2, ("1e5", "A"): 1, ("NA", "A"): 2, ("NA", "C"): 1}
    assert (history.changes(dataset)[0].who, history.changes(dataset)[0].why) == ("Expert", "Misread")
    expect(grid(page).get_by_text("Grade (undone)")).to_have_count(2)


def test_an_upload_is_previewed_then_imported_and_a_bad_one_explained(visit, dataset):
    page = visit("import")
    page.get_by_role("textbox", name="Into the dataset").fill(dataset.name)
    press(page, "Enter")
    page.locator("input[type=file]").first.set_input_files(
        [write("run.jsonl", RECORDS), write("deep.qrels", "007 0 B 3\n")]
    )
    expect(page.get_by_role("alert")).to_contain_text("deep.qrels, line 1: The grade 3")
    page.get_by_text("Options", exact=True).click()
    page.get_by_role("textbox", name="Grade map").fill("3=1")
    press(page, "Enter")
    expect(page.get_by_text("Run run: added")).to_be_visible()
    assert not dataset.uid()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text(f"Imported into the dataset {dataset.name}.")).to_be_visible()
    assert (status.holdings(dataset).runs, grades(dataset)["007", "B"]) == (["run"], 1)
    page.get_by_role("link", name="Start grading").click()
    expect(page.get_by_text("About 1e5?")).to_be_visible()


def test_a_download_holds_more_rows_than_a_page_of_the_grid(visit, dataset):
    load(dataset, golden="".join(f"q{n} 0 é{n} {n % 3}\n" for n in range(450)))
    page = visit("export", format="csv")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    rows = list(csv.DictReader(io.StringIO(Path(download.value.path()).read_text(encoding="utf-8-sig"))))
    assert {(row["query_id"], row["chunk_id"]): int(row["grade"]) for row in rows} == grades(dataset)
    assert len(rows) == 450


def test_settings_are_saved(visit, dataset):
    load(dataset, run=RECORDS)
    page = visit("settings")
    page.get_by_role("spinbutton").first.fill("1")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert dataset.settings().k == 1


def test_users_text_is_shown_as_typed_everywhere_and_fetches_nothing(open_page, shared):
    server, database = shared
    text = "<script>x</script> ![x](http://127.0.0.1:9/x) <img src=//127.0.0.1:9> 2*3*4 $x$ :red[x]"
    dataset = Dataset(database, text)
    chunk = {"chunk_id": text, "text": f"{text}\n| a | b |\n|---|---|\n| {text} | 1 |", "source": text}
    record = {"query_id": text, "query": text, "reference_answer": text, "answer": text, "metadata": {text: text}}
    load(dataset, run_name=text, run=[record | {"relevant_chunk_ids": [text], "retrieved": [chunk]}])
    dataset.change_settings({"guideline": text, "description": text, "show_metadata": [text]})
    label(dataset, text, [{"query_id": text, "judgments": [{"chunk_id": text, "grade": 1, "note": text}]}])

    page = open_page(server, "", name=quote(text))
    choose(page, "Dataset", text)
    expect(page.get_by_role("combobox", name="Run")).to_have_value(f"Run: {text}")
    expect(page.get_by_test_id("stText")).to_have_text(text)
    page.get_by_role("link", name="Grade", exact=True).click()
    expect(page.locator(".desk")).to_have_attribute("data-phase", "empty")
    choose(page, "Show", "All queries")
    press(ready(page), "r")
    for part in (".wording h2", ".guideline", ".card td >> nth=0", ".about b"):
        expect(page.locator(part)).to_have_text(text)
    saved(page)
    page.get_by_role("link", name="Review", exact=True).click()
    expect(page.get_by_text("in this tab are confirmed")).to_be_visible()
    page.get_by_text("All answers").click()
    expect(page.locator(".response")).to_have_text(text)
    page.get_by_role("link", name="Failures").click()
    choose(page, "Category", "Pass")
    expect(grid(page).locator('.ag-row [col-id="query"]')).to_have_text(text)
    page.get_by_role("link", name="Metrics").click()
    choose(page, "Group by", text)
    expect(grid(page).locator('.ag-row [col-id="query"]')).to_have_text(text)
    page.get_by_test_id("stVegaLiteChart").nth(2).locator("path[aria-roledescription=bar]").first.hover()
    expect(page.locator("#vg-tooltip-element")).to_contain_text(text)
    page.get_by_text("Context and answers").click()
    expect(page.get_by_role("cell", name=text)).to_be_visible()
    page.get_by_role("link", name="History").click()
    expect(grid(page).locator('.ag-row [col-id="why"]')).to_have_text(text)
    page.get_by_role("link", name="Export").click()
    expect(page.get_by_test_id("stCode")).to_contain_text(text)
    page.get_by_role("link", name="Settings").click()
    expect(page.get_by_role("textbox", name="Grading guideline")).to_have_value(text)
    page.get_by_role("link", name="Import").click()
    page.locator("input[type=file]").first.set_input_files(
        write("bad.jsonl", [{"query_id": "q", "retrieved": text[:70]}])
    )
    expect(page.get_by_role("alert")).to_contain_text(text[:70])
