"""Versions, runs and datasets, and evidence groups and parents in Grade."""

from playwright.sync_api import expect

from audit.workflows import managing, status, versions
from audit.workflows.database import Dataset
from tests.browser.screen import card, choose, current, grid, logged, press, ready, saved
from tests.support import exported, label, load, with_text

RUN = [{"query_id": "q", "query": "Who made both?", "relevant_chunk_ids": ["a"], "retrieved": with_text("b")}]


def test_a_version_is_frozen_compared_and_made_the_before(dataset, visit):
    load(dataset, run=RUN)
    label(dataset, "Ana", "q 0 b 2\n")
    page = visit("versions")
    page.get_by_role("textbox", name="Name").fill("*v1*")
    page.get_by_role("button", name="Freeze").click()
    expect(page.get_by_role("cell", name="*v1*")).to_be_visible()
    expect(page.get_by_text("They are the same.")).to_be_visible()
    label(dataset, "Ana", "q 0 b 0\n")
    page.reload()
    expect(grid(page).locator(".ag-row .ag-cell")).to_have_text(["q", "grade", "b", "2", "0"])
    choose(page, "Measure now against", "Version *v1*")
    page.get_by_role("link", name="Overview").click()
    expect(page.get_by_text('"Before" is the version *v1*.')).to_be_visible()
    expect(page.get_by_text("found 1 false pass")).to_be_visible()
    assert [version.name for version in versions.listed(dataset)] == ["*v1*"]


def test_deleting_says_what_would_be_lost_and_needs_the_name(dataset, visit):
    load(dataset, run=RUN)
    label(dataset, "Ana", "q 0 b 2\n")
    page = visit("settings", view="manage")
    choose(page, "The dataset to change", dataset.name)
    page.get_by_role("button", name="Delete…").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("judgments by people: 1")
    dialog.get_by_role("button", name="Delete").click()
    expect(dialog).to_contain_text("That is not its name.")
    assert dataset.uid()
    dialog.get_by_role("textbox").fill(dataset.name)
    dialog.get_by_role("button", name="Delete").click()
    expect(dialog).to_have_count(0)
    assert not dataset.uid()


def test_a_run_is_renamed_and_archived(dataset, visit):
    load(dataset, run=RUN)
    page = visit("settings", view="manage")
    choose(page, "The run to change", "run")
    page.get_by_role("textbox", name="New name of the run").fill("bm25")
    page.get_by_role("button", name="Rename").click()
    expect(page.get_by_text("Renamed run.")).to_be_visible()
    choose(page, "The run to change", "bm25")
    page.get_by_role("button", name="Archive").click()
    expect(page.get_by_text("Archived bm25.")).to_be_visible()
    assert status.run_names(dataset) == []


def test_grades_on_their_way_outlive_a_renaming(dataset, visit):
    load(dataset, run=RUN)
    page = ready(visit("grade"))
    page.route("**/desk/save", lambda route: route.abort())
    press(page, "2")
    renamed = managing.rename_dataset(dataset, f"{dataset.name}-renamed")
    page.unroute("**/desk/save")
    saved(page)
    assert logged(renamed) == [("q", "b", "2")]


def test_a_relevant_chunk_is_put_in_its_evidence_group(dataset, visit):
    record = {"query_id": "q", "query": "Who made both?", "evidence_groups": [["a"], ["b"]], "retrieved": ["a", "x"]}
    load(dataset, corpus=with_text(*"abx"), run=[record])
    page = ready(visit("grade"))
    expect(page.get_by_text("Needs a chunk from each of 2 evidence groups")).to_be_visible()
    assert current(page) == ("q", "x")
    press(page, "2")
    expect(page.locator("dialog")).to_contain_text("The text of chunk b.")
    press(page, "2", "Enter")
    saved(page)
    expect(page.locator(".said")).to_have_text("q now passes.")
    assert exported(dataset)["q"]["evidence_groups"] == [["a"], ["b", "x"]]
    press(page, "ArrowLeft")
    expect(card(page, "x")).to_contain_text("Evidence group 2")
    press(page, "g", "2", "3", "Enter")
    saved(page)
    assert exported(dataset)["q"]["evidence_groups"] == [["a"], ["b"], ["x"]]
    press(page, "z")
    saved(page)
    assert exported(dataset)["q"]["evidence_groups"] == [["a"], ["b", "x"]]


def test_the_parents_text_is_one_key_away(dataset, visit):
    load(dataset, corpus=[chunk | {"parent_id": "doc"} for chunk in with_text(*"abc")], run=RUN)
    page = ready(visit("grade"))
    press(page, "p")
    expect(page.locator("dialog .parent")).to_contain_text("The text of chunk c.")
    expect(page.locator("dialog mark")).to_have_text("The text of chunk b.")
    press(page, "2", "p")
    expect(page.locator("dialog")).to_have_count(0)
    press(page, "1")
    saved(page)
    assert logged(dataset) == [("q", "b", "1")]


def test_a_click_never_falls_on_another_dataset(dataset, visit):
    other = Dataset(dataset.database, f"{dataset.name}-other")
    for each in other, dataset:
        load(each, run=RUN)
    page = visit("versions")
    page.get_by_role("textbox", name="Name").fill("v1")
    renamed = managing.rename_dataset(dataset, f"{dataset.name}-renamed")
    page.get_by_role("button", name="Freeze").click()
    expect(page.get_by_text("Froze v1.")).to_be_visible()
    assert len(versions.listed(renamed)) == 1

    page.get_by_role("textbox", name="Name").fill("too late")
    managing.delete_dataset(renamed, managing.dataset_loss(renamed))
    page.get_by_role("button", name="Freeze").click()
    expect(page.get_by_text(f'There is no dataset "{renamed.name}".')).to_be_visible()
    every = (Dataset(dataset.database, name) for name in dataset.database.dataset_names())
    assert "too late" not in [version.name for each in every for version in versions.listed(each)]
