"""What each export holds, what it says it lost, and what it refuses."""

import csv
import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pyarrow.parquet as pq
import pytest

from audit.cli import export as export_command
from audit.errors import RegradeError
from audit.formats.writing import workbook
from audit.formats.writing.catalog import FOLDER, FORMATS
from audit.workflows import versions
from audit.workflows.delivery import exporting
from tests.support import ROOT, judge, load, with_text, write

A, B, C, Z = with_text("a", "b", "c", "z")
RECORDS = [
    {
        "query_id": "007",
        "query": "=Why so?",
        "reference_answer": "Because.",
        "judgments": [A | {"grade": 2}, B | {"grade": 1}, C | {"grade": 0}],
        "evidence_groups": [["b"], ["a"]],
        "retrieved": [Z, A, B],
        "context_size": 2,
        "answer": "The text of chunk a.",
    },
    {"query_id": "1e5", "query": "How,\nthen?", "relevant_chunk_ids": ["a"]},
    {"query_id": "bad", "query": "Eh?", "bad_question": True, "relevant_chunk_ids": ["a"]},
]
PLAIN = [{"query_id": "q", "query": "Why?", "relevant_chunk_ids": [A], "retrieved": [B, A]}]
WITH_LABELS = [name for name, each in FORMATS.items() if each.has_labels]


@pytest.fixture
def filled(dataset):
    load(dataset, run=RECORDS)
    return dataset


def test_ragas_marks_hops_and_carries_a_runs_context(filled):
    file = exporting.export(filled, "ragas", run="run")
    assert json.loads(file.data) == {
        "query_id": "007",
        "user_input": "=Why so?",
        "reference": "Because.",
        "reference_context_ids": ["b", "a"],
        "reference_contexts": [f"<1-hop>\n\n{B['text']}", f"<2-hop>\n\n{A['text']}"],
        "retrieved_context_ids": ["z", "a"],
        "retrieved_contexts": [Z["text"], A["text"]],
        "response": "The text of chunk a.",
    }
    assert file.notes == [
        "Bad questions, left out: 1.",
        "Queries that the run lacks, left out: 1.",
        "Grades below min_grade, left out because ragas lists only relevant chunks: 1.",
        "Partly relevant chunks, listed like the highly relevant ones: 1.",
    ]
    with pytest.raises(RegradeError, match="no run"):
        exporting.export(filled, "ragas", run="other")


def test_deepeval_has_a_run_only_when_asked(filled):
    first, _ = json.loads(exporting.export(filled, "deepeval").data)
    assert (first["name"], first["context"], "actual_output" in first) == ("007", [A["text"], B["text"]], False)
    (first,) = json.loads(exporting.export(filled, "deepeval", run="run").data)
    assert first["retrieval_context"] == [Z["text"], A["text"]]
    assert first["additional_metadata"] == {
        "query_id": "007",
        "context_ids": ["a", "b"],
        "retrieval_context_ids": ["z", "a"],
    }


def test_llamaindex_and_beir_hold_the_whole_corpus(filled):
    found = json.loads(exporting.export(filled, "llamaindex").data)
    assert (found["relevant_docs"], sorted(found["corpus"])) == ({"007": ["a", "b"], "1e5": ["a"]}, list("abcz"))
    archive = zipfile.ZipFile(io.BytesIO(exporting.export(filled, "beir").data))
    assert archive.read("qrels/test.tsv").startswith(b"query-id\tcorpus-id\tscore\n007\ta\t2\n007\tb\t1\n007\tc\t0\n")
    assert len(archive.read("corpus.jsonl").splitlines()) == 4
    assert {member.date_time[0] for member in archive.infolist()} == {1980}


def test_a_corpus_never_pairs_a_grade_with_a_text_that_was_not_read(filled):
    load(filled, new=[{"query_id": "1e5", "retrieved": [{"chunk_id": "a", "text": "Rewritten since."}]}])
    assert A["text"].encode() in exporting.export(filled, "beir", ending=FOLDER).folder["corpus.jsonl"]
    judge(filled, "Ada", "1e5", "a", value=1)
    file = exporting.export(filled, "beir", ending=FOLDER)
    assert b"Rewritten since." in file.folder["corpus.jsonl"]
    assert b"007\ta" not in file.folder["qrels/test.tsv"]
    assert any("another text" in note for note in file.notes)


def test_quepid_gets_a_row_a_line_and_each_wording_once(filled):
    load(filled, more=[{"query_id": "again", "query": "=Why so?", "judgments": {"a": 0}}])
    file = exporting.export(filled, "quepid")
    assert file.data == b'query,docid,rating\n =Why so?,a,2\n =Why so?,b,1\n =Why so?,c,0\n"How, then?",a,2\n'
    assert any("worded like an earlier one" in note for note in file.notes)


def test_a_workbook_holds_text_as_text(filled):
    sheet = openpyxl.load_workbook(io.BytesIO(exporting.export(filled, "xlsx").data)).active
    assert [(cell.value, cell.data_type) for cell in sheet[2][:4]] == [
        ("007", "s"),
        ("=Why so?", "s"),
        ("a", "s"),
        (2, "n"),
    ]


def test_a_workbook_refuses_what_excel_would_cut(filled, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(workbook, "ROWS", 5)
        with pytest.raises(RegradeError, match="more than 5 rows"):
            exporting.export(filled, "xlsx")
    load(filled, more=[{"query_id": "long", "query": "😀" * 16_384}])
    with pytest.raises(RegradeError, match=r'"long", query is too long.*parquet'):
        exporting.export(filled, "xlsx")


def test_metrics_are_the_same_in_every_kind_of_file(filled):
    files = {ending: exporting.export(filled, "metrics", ending=ending).data for ending in FORMATS["metrics"].endings}
    rows = [json.loads(line) for line in files["jsonl"].splitlines()]
    assert [(row["category"], row["mrr"], row["context_precision"]) for row in rows] == [
        ("pass", 0.5, 0.5),
        ("retrieval_gap", 0, None),
        ("excluded", None, None),
    ]
    assert pq.read_table(io.BytesIO(files["parquet"])).to_pylist() == rows
    assert [row["mrr"] for row in csv.DictReader(io.StringIO(files["csv"].decode()))] == ["0.5", "0.0", ""]
    assert next(openpyxl.load_workbook(io.BytesIO(files["xlsx"])).active.values) == tuple(rows[0])


def test_every_format_gives_a_version_the_bytes_that_it_had(dataset):
    load(dataset, run=PLAIN)

    def files(which):
        return {name: exporting.export(dataset, name, which).data for name in WITH_LABELS}

    original = files("current")
    judge(dataset, "Ada", "q", "b", value=2)
    then = files("current")
    versions.freeze(dataset, "v1")
    judge(dataset, "Ada", "q", "a", value=0)
    assert (files("original"), files("v1")) == (original, then)
    assert [name for name, data in files("current").items() if data in (original[name], then[name])] == []


def test_nothing_lost_means_no_note(dataset):
    load(dataset, run=PLAIN)
    assert [name for name in FORMATS if exporting.export(dataset, name).notes] == ["llamaindex-rag"]


@pytest.mark.parametrize("name", ["ragas", "deepeval", "llamaindex", "llamaindex-rag", "quepid"])
def test_a_tool_that_needs_questions_gets_no_empty_file(cli, name):
    cli("import", write("qrels.txt", "q 0 a 1\n"))
    assert "Queries with no text, left out: 1." in cli("export", "--format", name, "-o", "out", code=2).stderr
    assert not Path("out").exists()


def test_the_output_chooses_the_format(cli):
    cli("import", write("run.jsonl", PLAIN))
    for name, start in {"a.XLSX": b"PK", "a.parquet": b"PAR1", "a.zip": b"PK", "a.run": b"q Q0", "a": b"{"}.items():
        cli("export", "-o", name)
        assert Path(name).read_bytes().startswith(start)
    cli("export", "--format", "beir", "-o", "set.v1")
    assert Path("set.v1/qrels/test.tsv").is_file()
    assert "not written as .xlsx" in cli("export", "--format", "ragas", "-o", "b.xlsx", code=2).stderr


def test_a_failed_write_leaves_the_old_file(cli, monkeypatch):
    cli("import", write("run.jsonl", PLAIN))
    write("old.jsonl", "kept")

    def fill_the_disk(_descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", fill_the_disk)
    assert "No space" in cli("export", "-o", "old.jsonl", code=2).stderr
    assert (Path("old.jsonl").read_text(), list(Path().glob("*.part"))) == ("kept", [])


def test_a_terminal_gets_no_binary(cli, monkeypatch):
    cli("import", write("run.jsonl", PLAIN))
    assert cli("export", "--format", "parquet").stdout_bytes.startswith(b"PAR1")
    monkeypatch.setattr(export_command, "_is_terminal", lambda: True)
    assert "-o" in cli("export", "--format", "parquet", code=2).stderr


def test_a_plain_export_loads_nothing_slow(cli):
    cli("import", write("run.jsonl", PLAIN))
    arguments = ["-X", "importtime", "-m", "audit.cli", "export", "--db", str(Path("regrade.db").resolve())]
    loaded = subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True, check=True).stderr
    assert [name for name in ("audit.answers.check", "numpy", "pyarrow", "xlsxwriter") if name in loaded] == []
