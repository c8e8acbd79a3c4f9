"""Workbooks, Parquet, YAML and archives give what the plain file gives."""

import gzip
import io
from datetime import date, datetime

import pytest
import xlsxwriter

from tests.formats.helpers import as_parquet, as_workbook, as_zip, labels, refusal, saved
from tests.support import read

IDS = ["007", "1e5", "NA", "null", "no", "true", "2.0", "12345678901234567890", "a.b", "http://x.test/a?b=1", "é", "7"]
ROWS = [{"query_id": key, "chunk_id": key, "grade": 1} for key in IDS]
HEADER = ["Query ID", "Chunk ID", "Grade"]
FORMS = {
    "workbook": as_workbook(
        notes=[["Read me"]], gold=[["Title"], [], [None, *HEADER], *([None, *r.values()] for r in ROWS)]
    ),
    "parquet": as_parquet(ROWS),
    "yaml": "".join(f"- query_id: {key}\n  judgments:\n    - {{grade: 1, chunk_id: '{key}'}}\n" for key in IDS),
    "yaml documents": "".join(f"---\nquery_id: {key}\njudgments:\n  {key}: 1\n" for key in IDS),
    "trec": "".join(f"{key} 0 {key} 1\n" for key in IDS),
}


@pytest.mark.parametrize("form", FORMS)
def test_ids_stay_as_typed_however_the_file_is_packed(form):
    data = FORMS[form] if isinstance(FORMS[form], bytes) else FORMS[form].encode()
    for packed in (data, gzip.compress(data), as_zip({"../../a": gzip.compress(data), "__MACOSX/._a": b"\0"})):
        assert labels(packed) == {(key, key): 1 for key in IDS}


def test_records_under_their_ids():
    fixture = "cases:\n  007: {query: Why?, relevant_chunk_ids: [a]}\n  q2:\n    query: How?\n    judgments: {b: 1}\n"
    assert labels(fixture) == {("007", "a"): 2, ("q2", "b"): 1}


def test_yaml_fixtures():
    fixture = "# ours\nbase: &base {query_type: factual}\ncases:\n  - <<: *base\n    query_id: null\n    query: Top 5\n"
    fixture += "    reference_answer: null\n    relevant_chunk_ids: [010, null, 1.10, no]\n    metadata: {hard: true}\n"
    (record,) = read(fixture).records
    assert (record.query_id, record.query_type, record.reference_answer) == (None, "FACTUAL", None)
    assert ([label.chunk for label in record.labels], record.meta) == (["010", "null", "1.10", "no"], {"hard": True})
    assert record.place.line == 4


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("- query: a\n  query: b\n", 'line 2: "query" is in one object twice'),
        ("- query: a\n- query: Note: b\n", "line 2: This is not valid YAML"),
        ("- &a {query: a, metadata: *a}\n", "no finished anchor"),
        (as_workbook(gold=[HEADER, [], ["q", 12345678901234567890, 1]]), "row 3: chunk_id is the number"),
        (as_workbook(gold=[["a", "b"], [1, 2]]), 'No row at the top of "gold"'),
        (as_parquet([*ROWS[:1], {"query_id": None, "chunk_id": "a", "grade": 1}]), "row 2: Both query_id and query"),
        (as_zip({"a.zip": as_zip({"b": "q 0 a 1"})}), "inside another"),
        (as_zip({"README.md": "Hello"}), "no files of data"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "Save it as plain xlsx"),
    ],
    ids=range(9),
)
def test_refusals(content, message):
    assert message in refusal(content)


def test_numbers_and_dates_in_a_sheet():
    rows = [[*HEADER, "Asked", "query"], [7.0, 1.5, 2.0, datetime(2025, 3, 1), "'=1"]]  # noqa: DTZ001
    (record,) = read(as_workbook(gold=rows)).records
    assert (record.query_id, record.labels[0].chunk, record.extra, record.text) == (
        "7",
        "1.5",
        {"Asked": "2025-03-01"},
        "'=1",
    )


def test_a_query_merged_over_its_chunks_counts_in_each_row():
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([HEADER, [None, "a", 1], [None, "b", 0]], 2):
            sheet.write_row(number, 1, row)
        sheet.merge_range(3, 1, 4, 1, "q")
    assert labels(data.getvalue()) == {("q", "a"): 1, ("q", "b"): 0}


def test_parquet_has_lists_and_types():
    row = {"query_id": 7.0, "retrieved": [{"id": 1, "score": 0.5}], "asked": date(2025, 3, 1), "cost": float("nan")}
    (record,) = read(as_parquet([row])).records
    assert (record.query_id, record.result.ranking, record.extra) == ("7", ["1"], {"asked": "2025-03-01"})


def test_each_sheet_and_packed_file_names_its_run(cli):
    run = [["query_id", "chunk_id", "rank"], ["q", "a", 1]]
    files = saved("runs.xlsx", as_workbook(old=run, new=run)), saved("bm25.trec.gz", gzip.compress(b"q Q0 a 1 1 x"))
    assert list(cli("import", *files, "--dry-run", "--json").json["runs"]) == ["runs (old)", "runs (new)", "bm25"]
    assert list(cli("import", files[0], "--part", "new", "--json").json["runs"]) == ["runs (new)"]
