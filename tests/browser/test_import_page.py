"""The Import page's steps for files that need explaining."""

from playwright.sync_api import expect

from tests.support import exported, grades, write

HOSTILE = "![x](http://127.0.0.1:9/x) 2*3*4"


def upload(visit, dataset, name, content):
    page = visit("import")
    field = page.get_by_role("textbox", name="Into the dataset")
    field.fill(dataset.name)
    field.press("Enter")
    page.locator("input[type=file]").first.set_input_files(write(name, content))
    return page


def choose(page, title, option):
    page.get_by_role("combobox", name=title).first.click()
    page.get_by_role("option").filter(has_text=option).first.click()


def finish(page, dataset):
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text(f"Imported into the dataset {dataset.name}.")).to_be_visible()


def test_unknown_columns_are_mapped_and_the_mapping_is_offered_again(visit, dataset):
    table = f"{HOSTILE},sources\nWhy so?,a;b\n"
    page = upload(visit, dataset, "ours.csv", table)
    expect(page.get_by_role("alert")).to_contain_text(HOSTILE)
    choose(page, "Question", HOSTILE)
    expect(page.get_by_role("cell", name="Why so?")).to_be_visible()
    choose(page, "Relevant chunks: ids", "sources")
    expect(page.get_by_role("cell", name="a: 2, b: 2")).to_be_visible()
    page.get_by_role("textbox", name="Save it for next time as").fill(HOSTILE)
    page.get_by_role("button", name="Use this mapping").click()
    finish(page, dataset)
    assert [record["relevant_chunk_ids"] for record in exported(dataset).values()] == [["a", "b"]]

    page = upload(visit, dataset, "again.csv", table)
    expect(page.get_by_text(f'The saved mapping "{HOSTILE}" fits again.csv.')).to_be_visible()
    page.get_by_role("button", name="Use it").click()
    expect(page.get_by_text("All of this is there already.")).to_be_visible()


def test_a_row_for_each_chunk_shows_its_grade_and_shuts_out_the_lists(visit, dataset):
    page = upload(visit, dataset, "ours.csv", "Frage,Dokument,Bewertung\nWarum?,a,4\nWarum?,b,0\n")
    choose(page, "Question", "Frage")
    expect(page.get_by_role("cell", name="Warum?").first).to_be_visible()
    choose(page, "Chunk's id", "Dokument")
    expect(page.get_by_role("combobox", name="Relevant chunks: ids")).to_be_disabled()
    choose(page, "Grade", "Bewertung")
    expect(page.get_by_text("This shows 0 as 0, 4 as 2")).to_be_visible()
    page.get_by_role("button", name="Use this mapping").click()
    page.get_by_role("button", name="Use these grades").click()
    finish(page, dataset)
    assert sorted(grades(dataset).values()) == [0, 2]


def test_another_scale_waits_for_confirmation(visit, dataset):
    page = upload(visit, dataset, "deep.qrels", "q 0 a 3\nq 0 b 1\nq 0 c 1\n")
    expect(page.get_by_text("Grade 1, found 2×")).to_be_visible()
    expect(page.get_by_role("button", name="Import", exact=True)).to_have_count(0)
    choose(page, "Meaning 1", "Partly relevant")
    page.get_by_role("button", name="Use these grades").click()
    finish(page, dataset)
    assert grades(dataset) == {("q", "a"): 2, ("q", "b"): 1, ("q", "c"): 1}


def test_joined_contexts_can_be_split(visit, dataset):
    page = upload(visit, dataset, "gold.jsonl", [{"user_input": "Why?", "reference_contexts": ["One.\n---\nTwo."]}])
    page.get_by_text("Split them into chunks").click()
    expect(page.get_by_role("row", name="Labels 2 0 0")).to_be_visible()
    finish(page, dataset)
    assert len(grades(dataset)) == 2
