import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, write

RECORDS = [
    {"query_id": "q1", "query": "Who?", "query_type": "factual", "relevant_chunk_ids": ["A"], "retrieved": ["B", "A"]},
    {"query_id": "q2", "query": "Why?", "relevant_chunk_ids": ["C"], "retrieved": ["B"]},
]


def test_the_loop_from_import_to_export(cli):
    assert cli("import", write("bm25.jsonl", RECORDS), "--json").json["added"]["labels"] == 2
    assert cli("label", write("grades.qrels", "q2 0 B 1\n"), "--annotator", "expert", "--json").json["added"] == 1
    held = cli("status", "--json").json
    assert [held[name] for name in ("queries", "chunks", "labels", "judgments", "runs")] == [2, 3, 3, 1, ["bm25"]]

    def mrr(*flags):
        return cli("metrics", "--json", *flags).json["metrics"]["mrr"]

    assert (mrr(), mrr("--labels", "original"), mrr("--min-grade", "2")) == (0.75, 0.25, 0.25)
    assert cli("export", "--format", "qrels").stdout == "q1 0 A 2\nq2 0 B 1\nq2 0 C 2\n"

    assert cli("settings", "min_grade=2", "--json").json["min_grade"] == 2
    assert mrr() == 0.25
    cli("export", "-o", "golden.jsonl")
    assert json.loads(Path("golden.jsonl").read_text().splitlines()[1])["relevant_chunk_ids"] == ["C"]


def test_tables_for_people(cli):
    assert "Run bm25: added" in cli("import", write("bm25.jsonl", RECORDS)).stdout
    lines = [
        line.split() for line in cli("metrics", "--k", "2", "--by", "query_type", "--per-query").stdout.splitlines()
    ]
    assert ["hit_rate", "0.5000"] in lines
    assert ["mrr", "0.0000", "0.5000"] in lines
    assert [line[:2] for line in lines if line[:1] in (["q1"], ["q2"])] == [["q1", "1.0000"], ["q2", "0.0000"]]
    assert ["context_precision", "0.2500", "2", "25%"] in lines
    assert ["queries", "2"] in [line.split() for line in cli("status").stdout.splitlines()]
    assert "min_grade" in cli("settings").stdout


def test_looking_and_dry_runs_create_no_database(cli):
    assert cli("status", "--json").json["queries"] == 0
    assert cli("import", write("run.jsonl", RECORDS), "--dry-run", "--json").json["added"]["queries"] == 2
    cli("import", write("broken.jsonl", '{"query_id": "q"}\n{"query_id": '), code=2)
    assert not Path("regrade.db").exists()


def test_the_database_comes_from_the_flag_then_the_environment(cli, monkeypatch):
    monkeypatch.setenv("REGRADE_DB", "env.db")
    cli("import", write("run.jsonl", RECORDS))
    cli("import", write("one.qrels", "q 0 A 1\n"), "--db", "flag.db")
    assert [cli("status", "--json", *flags).json["queries"] for flags in ([], ["--db", "sqlite:///flag.db"])] == [2, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("import absent.jsonl", "absent.jsonl: No such file"),
        ("import high.qrels", "high.qrels, line 1: The grade 3"),
        ("import high.qrels --grade-map 3=7", "grade map"),
        ("import one.jsonl --replace --append", "not both"),
        ("label one.jsonl", "--annotator"),
        ("metrics", "Choose with --run: one, two"),
        ("metrics --run three", 'no run "three"'),
        ("metrics --run one --k 0", "k cannot be"),
        ("status --dataset other", 'no dataset "other"'),
        ("status --db one.jsonl", "not a database"),
        ("status --db mysql://host/name", "must be a file path"),
        ("settings k=zero", "k cannot be"),
        ("settings colour=red", "no setting"),
        ("export -o absent/golden.jsonl", "No such file"),
        ("export -o regrade.db", "That is the database"),
        ("serve --host 0.0.0.0", "does not listen"),
    ],
)
def test_bad_input_exits_2_with_a_message_and_changes_nothing(cli, arguments, message):
    cli("import", write("one.jsonl", RECORDS), write("two.jsonl", RECORDS))
    write("high.qrels", "q1 0 A 3\n")
    before = Path("regrade.db").read_bytes()
    result = cli(*arguments.split(), code=2)
    assert message in result.stderr
    assert (result.stdout, Path("regrade.db").read_bytes()) == ("", before)


def test_several_datasets_need_a_name(cli):
    for name in ("a", "b"):
        cli("import", write("run.jsonl", RECORDS), "--dataset", name)
    assert "Choose with --dataset: a, b" in cli("status", code=2).stderr


def test_a_refused_export_leaves_the_old_file(cli):
    cli("import", write("run.jsonl", [{"query_id": "q", "relevant_chunk_ids": ["has space"]}]))
    cli("export", "--format", "qrels", "-o", write("old.qrels", "kept"), code=2)
    assert Path("old.qrels").read_text() == "kept"


def test_a_port_in_use_is_explained(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another --port" in cli("serve", "--port", taken.getsockname()[1], code=2).stderr


def test_an_id_cannot_drive_the_terminal(cli):
    cli("import", write("run.jsonl", [{"query_id": "\x1b]0;x\x07", "relevant_chunk_ids": ["A"], "retrieved": ["A"]}]))
    assert "\\x1b]0;x\\x07" in cli("metrics", "--per-query").stdout


def test_help_loads_no_heavy_library():
    script = "import sys, audit.cli.main; print({'numpy', 'sqlalchemy', 'streamlit', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).strip() == "set()"


def test_the_demo_and_its_answer_key(cli):
    for _ in range(2):
        cli("demo", "--no-serve")
    assert "synthetic and model-labelled" in cli("settings", "--json").json["description"]

    def hits():
        found = cli("metrics", "--run", "baseline", "--dataset", "demo", "--json").json
        return round(found["metrics"]["hit_rate@5"] * found["queries"]), found["queries"]

    assert hits() == (548 - 206, 548)
    cli("label", ROOT / "seed_data" / "answer-key.qrels", "--annotator", "answer key")
    assert hits() == (548 - 206 + 84, 548)
