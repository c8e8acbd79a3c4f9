from pathlib import Path

from playwright.sync_api import expect

from tests.support import judge, load, mark, with_text

ODD = "![x](http://example.test/x.png) 2*3*4"
FIXTURE = f'# {ODD}\n- id: q1\n  gold:\n    - a  # why\n- id: q2\n  gold: ["a"]\n'


def upload(page, text):
    page.locator("input[type=file]").set_input_files({"name": "gold.yaml", "mimeType": "", "buffer": text.encode()})


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return Path(download.value.path()).read_text("utf-8")


def test_a_fixture_comes_back_patched_with_its_summary(dataset, visit):
    records = [{"query_id": key, "relevant_chunk_ids": ["a"], "retrieved": with_text("b")} for key in ("q1", "q2")]
    load(dataset, run_name=ODD, gold=records)
    judge(dataset, "Ann", "q1", "b", "grade", 2)
    judge(dataset, "Ann", "q1", "b", "note", ODD)
    mark(dataset, "Ann", "q2", "bad_question")

    page = visit("patch")
    expect(page.get_by_text("Upload the golden set as your repository has it")).to_be_visible()
    upload(page, FIXTURE)
    expect(page.get_by_role("alert")).to_contain_text("name it in the box above")
    page.get_by_label("Field of the chunk ids").fill("gold")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("stCode")).to_contain_text("+    - b")
    assert downloaded(page, "Patched file") == FIXTURE.replace("# why\n", "# why\n    - b\n")
    assert f"`Ann: {ODD}`" in downloaded(page, "Summary for the pull request")

    page.get_by_role("tab", name="Who and why").click()
    expect(page.get_by_role("cell", name=f"Ann: {ODD}")).to_be_visible()
    page.get_by_role("tab", name="Effect on the scores").click()
    expect(page.get_by_text(f"Run {ODD}, on the 2 queries")).to_be_visible()

    page.get_by_text("Dropped queries").click()
    expect(page.get_by_text("dropped as a bad question: 1")).to_be_visible()
    assert "q2" not in downloaded(page, "Patched file")
