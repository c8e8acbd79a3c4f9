"""The Export page: files going out, and a sheet's round trip."""

import io
import json
from pathlib import Path

import openpyxl
from playwright.sync_api import expect

from audit.workflows import versions
from tests.support import grades, label, load, with_text

MARKUP = "![x](http://127.0.0.1:9/x) 2*3*4"
RECORDS = [
    {"query_id": "007", "query": "Why?", "relevant_chunk_ids": with_text("gold"), "retrieved": with_text("a", "b")}
]


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    return Path(download.value.path()).read_bytes()


def test_a_version_goes_to_another_tool_with_what_is_lost(visit, dataset):
    load(dataset, run=RECORDS)
    label(dataset, "Ada", "007 0 a 1\n")
    versions.freeze(dataset, MARKUP)
    label(dataset, "Ada", "007 0 b 2\n")
    page = visit("export", format="ragas", labels=MARKUP, run="run")
    expect(page.get_by_text("Partly relevant chunks, listed like the highly relevant ones: 1.")).to_be_visible()
    sample = json.loads(downloaded(page))
    assert (sample["reference_context_ids"], sample["retrieved_context_ids"]) == (["a", "gold"], ["a", "b"])


def test_a_refusal_is_a_message(visit, dataset):
    load(dataset, golden=[{"query_id": MARKUP, "relevant_chunk_ids": ["a"]}])
    page = visit("export", format="qrels")
    expect(page.get_by_role("alert")).to_contain_text(MARKUP)
    expect(page.get_by_role("button", name="Download")).to_have_count(0)


def test_a_sheet_goes_out_and_comes_back_as_the_experts_judgments(visit, dataset):
    load(dataset, run=RECORDS)
    page = visit("export", view="sheet", pairs="pool")
    page.get_by_role("button", name="Prepare the sheet").click()
    book = openpyxl.load_workbook(io.BytesIO(downloaded(page)))
    book["Grades"]["E2"] = book["Grades"]["E3"] = 1
    book.save("back.xlsx")
    with page.expect_response(lambda response: "upload_file" in response.url):
        page.locator("input[type=file]").set_input_files("back.xlsx")
    page.get_by_role("textbox", name="Who graded it").fill(MARKUP)
    page.get_by_role("button", name="Record the grades").click()
    expect(page.get_by_text(f"Judgments recorded for {MARKUP}: 2.")).to_be_visible()
    assert grades(dataset) == {("007", "gold"): 2, ("007", "a"): 1, ("007", "b"): 1}
