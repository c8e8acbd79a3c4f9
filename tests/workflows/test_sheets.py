"""A sheet goes to an expert, is handled as spreadsheets are, and comes back."""

import csv
import io
from pathlib import Path

import openpyxl
import pytest

from audit.errors import RegradeError
from audit.formats.source import Source
from audit.formats.writing import sheet_keys
from audit.queue.items import Scope
from audit.workflows import status
from audit.workflows.delivery import exporting
from audit.workflows.grading import label_files, sheets
from tests.support import grades, judge, load, report, with_text, write

POOL = Scope(mode="pool")
CHUNKS = {"007": 2, "7": 0, "1e5": 1, "1-2": 0}
RECORDS = [
    {"query_id": key, "query": f"=Qué {key}?", "reference_answer": "So.", "retrieved": [*with_text(*CHUNKS), "bare"]}
    for key in ("01", "1")
]
TRUTH = {(record["query_id"], chunk_id): grade for record in RECORDS for chunk_id, grade in CHUNKS.items()}


@pytest.fixture
def rows(dataset):
    """Filled in."""
    load(dataset, run=RECORDS)
    return [row | {"grade": CHUNKS[row["chunk_id"]]} for row in sent(dataset)]


def sent(dataset, limit=100):
    return list(csv.DictReader(io.StringIO(sheets.of_queue(dataset, POOL, limit).file("csv").data.decode())))


def saved(rows, encoding="utf-8", **dialect):
    file = io.StringIO()
    writer = csv.DictWriter(file, list(rows[0]), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return file.getvalue().encode(encoding)


def back(dataset, content, person="Ada", blind=None):
    data = content if isinstance(content, bytes) else saved(content)
    return label_files.record(dataset, person, label_files.read(Source.of_bytes("back", data), {}), blind=blind)


def test_a_sheet_has_only_pairs_with_text_and_keeps_a_query_together(dataset, rows):
    assert {(row["query_id"], row["chunk_id"]) for row in rows} == TRUTH.keys()
    assert len({row["query_id"] for row in rows[:4]}) == 1
    assert rows[0]["query"].startswith("'=")
    assert len(sent(dataset, 7)) == 7


def test_a_workbook_is_ready_to_grade_and_comes_back(dataset, rows):
    data = sheets.of_queue(dataset, POOL, 100).file("xlsx").data
    assert data == sheets.of_queue(dataset, POOL, 100).file("xlsx").data
    book = openpyxl.load_workbook(io.BytesIO(data))
    sheet = book["Grades"]
    names = [cell.value for cell in sheet[1]]
    assert (sheet.freeze_panes, sheet.data_validations.dataValidation[0].formula1) == ("A2", '"0,1,2,unsure"')
    assert book["Guideline"]["A2"].value == dataset.settings().guideline.splitlines()[0]
    for row in sheet.iter_rows(min_row=2):
        cells = dict(zip(names, row, strict=True))
        assert (cells["query"].data_type, cells["text"].alignment.wrap_text) == ("s", True)
        cells["grade"].value = CHUNKS[cells["chunk_id"].value]
    sheet.row_dimensions[2].hidden = True
    sheet.insert_rows(1)
    book.save(file := io.BytesIO())
    done = back(dataset, file.getvalue())
    assert (grades(dataset), done.added, done.warnings) == (TRUTH, 8, [])


@pytest.mark.parametrize(("encoding", "separator"), [("utf-8-sig", ","), ("cp1252", ";"), ("utf-16", "\t")])
def test_sorted_rows_with_mangled_ids_land_on_the_right_chunks(dataset, rows, encoding, separator):
    mangled = {"007": "7", "1e5": "1,00E+05", "1-2": "02-Jan"}
    rows = [row | {"query_id": "1", "chunk_id": mangled.get(row["chunk_id"], "7")} for row in rows]
    done = back(dataset, saved(sorted(rows, key=lambda row: row["grade"]), encoding, delimiter=separator))
    assert (grades(dataset), done.warnings) == (TRUTH, [])


def test_an_edited_text_makes_no_chunk_and_no_edition(dataset, rows):
    before = dataset.stamp()[0]
    rows[0]["text"], rows[1]["query"] = "2", "Oops"
    assert back(dataset, rows).warnings[0].endswith(": 2.")
    assert (grades(dataset), dataset.stamp()[0]) == (TRUTH, before)


@pytest.mark.parametrize("shift", [1, 4])
def test_columns_sorted_without_their_keys_are_refused(dataset, rows, shift):
    rows.sort(key=lambda row: (row["query_id"], row["chunk_id"]))
    moved = [row | {"regrade_key": rows[place - shift]["regrade_key"]} for place, row in enumerate(rows)]
    with pytest.raises(RegradeError, match=r"line 2: .*sorted or moved"):
        back(dataset, moved)
    assert grades(dataset) == {}
    back(dataset, [row | {"regrade_key": ""} for row in moved])
    assert grades(dataset) == TRUTH


def test_without_keys_nothing_is_guessed(dataset, rows):
    bare = [{name: cell for name, cell in row.items() if name != "regrade_key"} for row in rows]
    with pytest.raises(RegradeError, match="no regrade_key"):
        back(dataset, [row | {"chunk_id": row["chunk_id"].lstrip("0")} for row in bare])
    assert back(dataset, bare).added == 8


def test_blank_unsure_deleted_and_copied_rows(dataset, rows):
    rows[0] |= {"grade": " ", "note": "Ask legal"}
    rows[1] |= {"grade": "Unsure"}
    rows[2] |= {"grade": "1,0"}
    done = back(dataset, [*rows[:3], rows[2]])
    assert (done.added, done.notes, done.skipped) == (2, 1, {"blank grades": 1, "repeated rows": 1})
    assert (list(grades(dataset).values()), status.holdings(dataset).queries_for_reviewer) == ([1], 1)


@pytest.mark.parametrize(("grade", "message"), [("3", "line 3: .*3"), ("yes", "line 3: .*yes"), ("1", "line 2")])
def test_a_grade_that_cannot_be_taken_stops_the_whole_sheet(dataset, rows, grade, message):
    with pytest.raises(RegradeError, match=message):
        back(dataset, [rows[0] | {"grade": 0}, rows[0] | {"grade": grade}, *rows[1:]])
    assert grades(dataset) == {}


def test_twice_adds_nothing_and_a_second_person_adds_their_own(dataset, rows):
    rows[0]["note"] = "Close"
    back(dataset, rows)
    judge(dataset, "Ada", "01", "007", value=1)
    entries = status.holdings(dataset).judgments
    again = back(dataset, rows, "ada")
    assert again.skipped == {"grades already recorded": 7, "grades since changed in the browser": 1}
    assert status.holdings(dataset).judgments == entries
    assert (back(dataset, rows, "Bo").added, status.holdings(dataset).disputed) == (8, 1)
    assert b"Ada: Close" in exporting.export(dataset, "csv").data


def test_a_sheet_from_another_dataset_is_refused(dataset, rows):
    twin = dataset.database.dataset("twin", may_be_new=True)
    load(twin, run=RECORDS)
    with pytest.raises(RegradeError, match="another dataset"):
        back(twin, rows)


def test_a_grade_stays_with_the_text_that_was_sent(dataset, rows):
    load(dataset, new=[{"query_id": "01", "retrieved": [{"chunk_id": "007", "text": "Rewritten since."}]}])
    back(dataset, rows)
    assert [report(dataset, run=run).per_query["01"]["mrr"] for run in ("run", "new")] == [1, 0]


def test_a_question_reworded_since_is_not_graded(dataset, rows):
    load(dataset, golden=[{"query_id": "01", "query": "Something else?", "relevant_chunk_ids": []}])
    done = back(dataset, rows)
    assert (done.added, done.skipped) == (4, {"rows whose question has since been reworded": 4})


def test_an_overlong_text_is_cut_and_still_comes_back(dataset):
    load(dataset, run=[{"query_id": "q", "query": "Why?", "retrieved": [{"chunk_id": "a", "text": "a😀" * 20_000}]}])
    assert sheets.of_queue(dataset, POOL, 5).file("xlsx").notes == ["Texts too long for a cell, cut short: 1."]
    assert back(dataset, [row | {"grade": 2} for row in sent(dataset)]).warnings == []
    assert grades(dataset) == {("q", "a"): 2}


def test_a_workbook_shows_an_html_table_as_rows(dataset):
    text = "Sales:\n<table><tr><th>Year</th><th>Units</th></tr><tr><td>2025</td><td>9</td></tr></table>"
    load(dataset, run=[{"query_id": "q", "query": "Why?", "retrieved": [{"chunk_id": "a", "text": text}]}])
    book = openpyxl.load_workbook(io.BytesIO(sheets.of_queue(dataset, POOL, 5).file("xlsx").data))
    assert book["Grades"]["D2"].value == "Sales:\n\nYear  |  Units\n2025  |  9"
    book["Grades"]["E2"] = 2
    book.save(file := io.BytesIO())
    assert (back(dataset, file.getvalue()).warnings, grades(dataset)) == ([], {("q", "a"): 2})


def test_only_the_sample_counts_as_blind(dataset, rows):
    with pytest.raises(RegradeError, match="no random sample"):
        back(dataset, rows, blind=True)
    blind = [row._asdict() | {"grade": 0} for row in sheets.of_sample(dataset).rows]
    assert "--blind" in back(dataset, blind, blind=False).warnings[0]
    assert len(sheets.of_sample(dataset).rows) == 8
    back(dataset, blind)
    assert sheets.of_sample(dataset).rows == []
    judge(dataset, "Ada", "01", "007", value=2, blind=True)
    assert (back(dataset, blind).added, grades(dataset)["01", "007"]) == (0, 2)


def test_keys_already_sent_out_keep_their_meaning():
    key = sheet_keys.Key(3, 70_000, sheet_keys.wording("Why?"), blind=True)
    assert sheet_keys.spelled(key, "uid", "q", "c") == "kyrwaqfykninexgkzsbys24sr"
    assert sheet_keys.claimed("kyrwaqfykninexgkzsbys24sr") == key


def test_the_commands(cli):
    cli("import", write("run.jsonl", RECORDS))
    for name in ("out.xlsx", "out.csv"):
        assert "Pairs to grade: 8." in cli("sheet", "--mode", "pool", "-o", name).stderr
        assert "holds no grades" in cli("label", name, "--annotator", "Ada", code=2).stderr
    rows = list(csv.DictReader(io.StringIO(Path("out.csv").read_text("utf-8-sig"))))
    Path("out.csv").write_bytes(saved([row | {"grade": 2} for row in rows]))
    assert "holds grades" in cli("sheet", "-o", "out.csv", code=2).stderr
    assert cli("label", "out.csv", "--annotator", "Ada", "--json").json["added"] == 8
    assert "holds no pair" in cli("sheet", code=2).stderr
    cli("sample", "--pairs", "-o", "sample.xlsx")
    assert openpyxl.load_workbook("sample.xlsx")["Grades"].max_row == 9
    cli("sample", "--pairs", "-o", "sample.pdf", code=2)
