"""Saying what a file means: its columns, its grades, its joined contexts, and how much of a corpus to keep."""

import json
import re
import shlex
import tracemalloc
from pathlib import Path

import pytest

from audit.formats import grades
from audit.formats.choices import ANY_FILE
from audit.formats.mapping import FieldMap
from audit.formats.source import Source
from audit.workflows.database import Database
from audit.workflows.intake import mappings, reading
from tests.formats.helpers import as_csv, as_parquet, as_workbook, gold, retrieved, saved
from tests.support import as_text, load

LOG = {
    "req": {"prompt": "Why?"},
    "gold": "a; b",
    "hits": [{"doc": {"id": k, "body": k.upper()}, "s": 0.5} for k in "ca"],
}
FLAGS = [
    "query=req.prompt",
    "relevant_chunk_ids=gold",
    "retrieved.chunk_id=hits[].doc.id",
    "retrieved.text=hits[].doc.body",
]


def read(content, *pairs, ignore=(), **request):
    data = content if isinstance(content, bytes) else as_text(content).encode()
    asked = reading.Request(mappings={ANY_FILE: FieldMap.of_flags(pairs, ignore)}, **request)
    return reading.read([Source.of_bytes("file", data)], asked, None)


@pytest.mark.parametrize(
    ("content", "more"),
    [
        ([LOG], []),
        ("Log, May\n" + as_csv([LOG]), []),
        (as_parquet([LOG]), []),
        (as_workbook(log=[list(LOG), [*map(str, LOG.values())]]), []),
        ([{"report": {"cases": [LOG]}}], ["records=report.cases"]),
    ],
    ids=["json", "csv", "parquet", "workbook", "wrapped"],
)
def test_paths_reach_into_every_format(content, more):
    (record,) = read(content, *FLAGS, "retrieved.score=hits[].s", *more).files[0].records
    assert (record.text, gold(record), retrieved(record), record.result.scores) == (
        "Why?",
        ["a", "b"],
        ["C", "A"],
        [0.5] * 2,
    )


def test_a_row_for_each_chunk():
    table = "Frage;Dok;Pos;Note;debug\nWhy?;b;2;0;x\nWhy?;a;1;1;x\n"
    (record,) = read(table, "query=frage", "chunk_id=Dok", "rank=Pos", ignore=["debug", "Note"]).files[0].records
    assert (retrieved(record), record.extra) == (["a", "b"], None)
    records = read(table, "query=Frage", "chunk_id=Dok", "grade=Note").files[0].records
    assert [record.labels[0].grade for record in records] == [0, 1]


def test_records_may_be_the_fields_of_an_object():
    found = read([{"q1": {"a": 1}, "q2": {"b": 0}}], "records=.", "query_id=key", "judgments=value").files[0]
    assert [(record.query_id, gold(record)) for record in found.records] == [("q1", ["a"]), ("q2", ["b"])]


def test_a_mapping_adds_to_a_tools_own_names():
    (record,) = read([{"name": "q", "input": "Why?", "expected_output": "So."}], "query_id=name").files[0].records
    assert (record.query_id, record.text, record.reference_answer) == ("q", "Why?", "So.")


def test_a_mapping_is_saved_offered_and_reused(cli):
    flags = [word for pair in FLAGS for word in ("--map", pair)]
    log, corpus = saved("log.jsonl", [LOG]), saved("corpus.jsonl", [{"id": "b", "text": "B"}])
    assert "--map FIELD=PATH" in cli("import", log, code=2).stderr
    assert (
        'nothing at "prompt". The file has "req, gold, hits"'
        in cli("import", log, "--map", "query=prompt", code=2).stderr
    )
    assert "Did you mean query?" in cli("import", log, "--map", "qurey=req", code=2).stderr
    assert not Path("regrade.db").exists()
    assert cli("import", log, corpus, *flags, "--save-mapping", "our log", "--json").json["added"]["chunks"] == 3
    assert "--mapping 'our log'" in cli("import", log, code=2).stderr
    for mapping in ("our log", saved("map.json", json.dumps(FieldMap.of_flags(FLAGS).as_json()))):
        assert "there already" in cli("import", log, "--mapping", mapping).stdout
    assert "Choose one of: our log." in cli("import", log, "--mapping", "theirs", code=2).stderr


def test_saving_a_mapping_again_replaces_it(dataset):
    for path in ("old", "new"):
        mappings.save(dataset.database, "log", FieldMap({"query": path}, ["debug"]))
    assert mappings.saved(dataset.database) == {"log": FieldMap({"query": "new"}, ["debug"])}


@pytest.mark.parametrize(
    ("found", "meant"),
    [
        ([1, 2, 3], [0, 1, 2]),
        ([1, 2, 3, 4, 5], [0, 0, 1, 2, 2]),
        ([-1, 0, 0.5, 1], [-1, 0, 1, 2]),
        (["no", "odd"], [0, -1]),
    ],
)
def test_proposed_grades(found, meant):
    assert list(grades.proposal(dict.fromkeys(found, 1), {}).values()) == meant


def test_the_refusal_lists_all_files_grades_with_a_map_that_works(cli):
    files = saved("a.csv", "query_id,chunk_id,grade\nq,a,Yes\nq,b,Not relevant\nq,c,yes\n"), saved("b", "r 0 a 3")
    message = cli("import", *files, code=2).stderr
    assert "a.csv, line 2" in message
    assert "3 (1×), not relevant (1×), yes (2×)" in message
    cli("import", *files, *shlex.split(re.search(r"--grade-map .*'", message)[0]))
    assert cli("export", "--format", "qrels").stdout.split()[3::4] == ["2", "0", "2", "2"]


@pytest.mark.parametrize("text", ["One.\n\nTwo.", "One.\n---\nTwo.", "Document 1: One.\nDocument 2: Two."])
def test_joined_contexts_are_split_only_when_asked(text, cli):
    samples = [{"user_input": "Why?", "retrieved_contexts": [text]}]
    assert retrieved(read(samples).files[0].records[0]) == [text]
    assert retrieved(read(samples, split_contexts=True).files[0].records[0]) == ["One.", "Two."]
    assert "--split-contexts" in cli("import", saved("run.jsonl", samples)).stderr


def test_paragraphs_are_no_sign_of_joining_in_gold_or_among_several_chunks():
    assert not read([{"user_input": "Why?", "reference_contexts": ["One.\n\nTwo."]}]).joined
    assert not read([{"user_input": "Why?", "retrieved_contexts": ["One.\n\nTwo.", "Three."]}]).joined
    record = read([{"user_input": "Why?", "reference_contexts": ["A ## B"]}], separator="##").files[0].records[0]
    assert gold(record) == ["A", "B"]


def test_only_referenced_keeps_what_files_and_dataset_name_and_their_parents(dataset):
    load(dataset, golden="q 0 c1 1")
    corpus = [{"chunk_id": "parent", "text": "All."}]
    corpus += [{"chunk_id": f"c{n}", "text": f"Text {n}.", "parent_id": "parent" if n == 2 else None} for n in range(9)]
    files = [
        Path(saved("corpus.jsonl", corpus)),
        Path(saved("run.jsonl", [{"query": "Why?", "retrieved": ["c2", {"text": "Text 3."}]}])),
    ]
    kept = reading.read(files, reading.Request(only_referenced=True), dataset).files[0]
    assert ([chunk.chunk_id for chunk in kept.corpus], sum(kept.skipped.values())) == (["parent", "c1", "c2", "c3"], 6)


def test_only_referenced_takes_no_memory_for_the_rest():
    corpus = saved("corpus.jsonl", [{"_id": n, "title": "T", "text": f"{n} " * 400} for n in range(10_000)])
    files, dataset = [Path(corpus), Path(saved("qrels", "q 0 7 1"))], Database("new.db", create=False).dataset()
    tracemalloc.start()
    try:
        assert len(reading.read(files, reading.Request(only_referenced=True), dataset).files[0].corpus) == 1
        assert tracemalloc.get_traced_memory()[1] < Path(corpus).stat().st_size / 10
    finally:
        tracemalloc.stop()
        dataset.database.close()
