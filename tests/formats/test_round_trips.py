"""Through a database and out again."""

import csv
import io
import uuid

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audit.errors import RegradeError
from audit.formats import table
from audit.workflows.database import Database
from audit.workflows.delivery import exporting
from tests.formats.helpers import rankings
from tests.formats.test_reading import SAME_LABELS
from tests.support import exported, grades, load, read, with_text

FORMATS = ("jsonl", "csv", "qrels", "xlsx", "parquet")
RELEVANT_ONLY = ("ragas", "deepeval", "llamaindex")
IDS = ["007", "7", "1e5", "NA", "null", "12345678901234567890", "a.b", "https://x.example/a?b=1,2#c", "é", "-1", "'=x"]


@pytest.fixture
def empty(tmp_path):
    """Makes empty datasets, on SQLite alone."""
    database = Database(str(tmp_path / "plain.db"))
    yield lambda: database.dataset(uuid.uuid4().hex, may_be_new=True)
    database.close()


def export(dataset, format_name):
    return exporting.export(dataset, format_name).data


def holding(dataset, content):
    load(dataset, golden=content)
    return dataset


def test_ids_and_grade_0_survive_every_format(dataset, empty):
    load(dataset, golden=[{"query_id": key, "judgments": {key: 0}, "retrieved": [key]} for key in IDS])
    for format_name in FORMATS:
        assert grades(holding(empty(), export(dataset, format_name))) == {(key, key): 0 for key in IDS}
    assert rankings(export(dataset, "trec-run")) == {key: [key] for key in IDS}


def test_a_number_and_its_text_are_one_id(empty):
    dataset = holding(empty(), [{"query_id": 7, "query": "Why?"}, {"query_id": "7", "relevant_chunk_ids": [7, "7"]}])
    assert grades(dataset) == {("7", "7"): 2}
    assert exported(dataset)["7"]["query"] == "Why?"


@pytest.mark.parametrize("key", ["my query", "#1"])
def test_qrels_refuse_an_id_that_they_cannot_hold(empty, key):
    dataset = holding(empty(), [{"query_id": key, "relevant_chunk_ids": ["a"]}])
    with pytest.raises(RegradeError, match=f'"{key}".*jsonl or csv'):
        export(dataset, "qrels")
    assert grades(holding(empty(), export(dataset, "csv"))) == {(key, "a"): 2}


def test_files_without_ids_do_not_overwrite_each_other(empty):
    dataset = holding(empty(), "query,chunk_id,grade\nWhy?,a,1.0\nWhy?,z,\n")
    load(dataset, second="query,chunk_id,grade\nHow?,b,2\n")
    found = {record["query"]: record["judgments"] for record in exported(dataset).values()}
    assert found == {"Why?": [{"chunk_id": "a", "grade": 1}], "How?": [{"chunk_id": "b", "grade": 2}]}


def test_a_pair_with_two_grades_names_both_lines(empty):
    with pytest.raises(RegradeError, match=r"golden.txt, line 3: .* grade 1 in golden.txt, line 1"):
        load(empty(), golden="q 0 a 1\nq 0 b 1\nq 0 a 2\n")


def test_formulas_are_text_in_csv_and_markup_is_untouched(empty):
    formulas, others = ["=1+1", "+1", "-x", "@a", "'=x"], ["'tis", "<script> ![x](http://x.example) 2*3*4 :red[x]"]
    data = export(holding(empty(), [{"query": text} for text in formulas + others]), "csv")
    assert [row["query"] for row in csv.DictReader(io.StringIO(data.decode()))] == [f"'{f}" for f in formulas] + others
    assert [record["query"] for record in exported(holding(empty(), data)).values()] == formulas + others


def test_an_export_holds_every_row(empty):
    qrels = "".join(f"q{number} 0 a {number % 3}\n" for number in range(2500))
    assert export(holding(empty(), qrels), "qrels").decode() == qrels


def test_unknown_fields_that_were_let_in_are_let_in_again(empty):
    extra = {"retrieved_ids": ["a"], "doc_id": "10k", "label": "hard"}
    first = export(holding(empty(), [{"query_id": "q", "retrieved": ["a"], **extra}]), "jsonl")
    assert exported(holding(empty(), first))["q"].items() >= extra.items()


characters = st.characters(exclude_categories=["C", "Z"]) | st.sampled_from("\"',;|=-\\0")
ids = st.sampled_from([*IDS, "query", "grade", "Q0", "---"]) | st.text(characters, min_size=1, max_size=6)
texts = st.none() | st.text(characters | st.sampled_from(" \t\r\n\u2028\0"), max_size=20)
queries = st.dictionaries(
    ids.filter(lambda key: key[0] not in "#[{"),
    st.tuples(texts, st.dictionaries(ids, st.tuples(st.integers(0, 2), texts), min_size=1, max_size=3)),
    min_size=1,
    max_size=4,
)


@settings(max_examples=30)
@given(queries)
def test_an_export_gives_the_same_labels_in_an_empty_dataset(empty, queries):
    records = [
        {
            "query_id": key,
            "query": text,
            "judgments": [{"chunk_id": c, "grade": g, "text": t} for c, (g, t) in by.items()],
        }
        for key, (text, by) in queries.items()
    ]
    expected = {(key, chunk): grade for key, (_, by) in queries.items() for chunk, (grade, _) in by.items()}
    first = holding(empty(), records)
    copies = {format_name: holding(empty(), export(first, format_name)) for format_name in FORMATS}
    assert {format_name: grades(copy) for format_name, copy in copies.items()} == dict.fromkeys(FORMATS, expected)
    assert export(copies["jsonl"], "jsonl") == export(first, "jsonl")


TEXTS = [
    *("=1+1", "'=x", "-x", "@a", "007", "1e5", "NA", "true", "[1] A source", '["a"]', "a|b", "# of staff", "_x0041_"),
    *("<r>a</r>", "<script> ![x](http://x.example) 2*3*4", 'A "b", c;\td', "two\nlines", "é 中文 😀", "a\x0bb\u2028c"),
]


def held(dataset):
    """Each query's text, with its chunks' grades and texts."""
    return {
        key: (record["query"], {each["chunk_id"]: (each["grade"], each["text"]) for each in record["judgments"]})
        for key, record in exported(dataset).items()
    }


@st.composite
def golden_sets(draw):
    def named(most):
        keys = draw(
            st.lists(st.sampled_from([*IDS[:-1], "a b", "#1", '"q"', "=x"]), min_size=1, max_size=most, unique=True)
        )
        return dict(zip(keys, draw(st.permutations(TEXTS)), strict=False))

    corpus = named(5)
    graded = st.dictionaries(st.sampled_from(list(corpus)), st.integers(0, 2))
    return {
        key: (text, {c: (grade, corpus[c]) for c, grade in (draw(graded) | {next(iter(corpus)): 2}).items()})
        for key, text in named(4).items()
    }


@pytest.mark.parametrize(
    "format_name", [*sorted({*FORMATS} - {"qrels"}), *RELEVANT_ONLY, "beir", "llamaindex-rag", "quepid"]
)
@settings(max_examples=15)
@given(golden_sets())
def test_a_format_brings_back_all_that_it_can_hold(empty, format_name, golden):
    records = [
        {"query_id": k, "query": text, "judgments": [{"id": c, "grade": g, "text": t} for c, (g, t) in by.items()]}
        for k, (text, by) in golden.items()
    ]
    copy = holding(empty(), export(holding(empty(), records), format_name))
    relevant = {k: (text, {c: (2, t) for c, (g, t) in by.items() if g}) for k, (text, by) in golden.items()}
    if format_name == "quepid":
        found = {
            r["query"].strip(): {j["chunk_id"]: j["grade"] for j in r["judgments"]} for r in exported(copy).values()
        }
        expected = {" ".join(text.splitlines()): {c: g for c, (g, _) in by.items()} for text, by in golden.values()}
        assert found == {table.unguard(text): by for text, by in expected.items()}
    elif format_name == "llamaindex-rag":
        found, expected = ({text: sorted(by.values()) for text, by in each.values()} for each in (held(copy), relevant))
        assert found == expected
    else:
        assert held(copy) == (relevant if format_name in RELEVANT_ONLY else golden)


@pytest.mark.parametrize("format_name", ["jsonl", "csv", "xlsx", "parquet", "ragas"])
def test_evidence_groups_come_back(empty, format_name):
    groups = [["a", "b"], ["b", "c"]]
    first = {"query_id": "q", "query": "Why?", "evidence_groups": groups, "relevant_chunk_ids": with_text(*"abcd")}
    copy = holding(empty(), export(holding(empty(), [first, {"query_id": "r", "query": "How?"}]), format_name))
    assert (exported(copy)["q"]["evidence_groups"], len(grades(copy)), len(exported(copy))) == (groups, 4, 2)


@pytest.mark.parametrize("format_name", ["ragas", "deepeval"])
def test_a_run_comes_back(empty, format_name):
    result = {"retrieved": with_text("b", "a"), "answer": "So."}
    dataset = holding(empty(), [{"query_id": "q", "query": "Why?", "relevant_chunk_ids": ["a"], **result}])
    data = exporting.export(dataset, format_name, run="golden").data
    assert rankings(export(holding(empty(), data), "trec-run")) == {"q": ["b", "a"]}


SAMPLES = [
    *SAME_LABELS.values(),
    "q Q0 a 1 0.5 s\nq Q0 b 2 0.4 s\n",
    "1\tWhy so?\n2\tHow so?\n",
    "query_id,chunk_id,rank,score,text\nq,a,1,0.5,A\n",
    "query,relevant_chunk_ids,metadata,context_size\nWhy?,\"['a', 'b']\",{'k': 1},3\n",
    '{"query": "Why?", "retrieved": [{"id": 1, "score": 0.5}, "b"], "scores": {"f": 1}, "passed": true}\n',
]
PIECES = [*"\"',;|\t\n\r []{}#\0\\", "null", "1e999", "\\ud800", "grade", "rank", "text", "query_id", "retrieved"]


@st.composite
def mutated(draw):
    data = draw(st.sampled_from(SAMPLES)).encode()
    for _ in range(draw(st.integers(1, 4))):
        at, piece = (
            draw(st.integers(0, len(data))),
            draw(st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=2)),
        )
        data = data[:at] + piece + data[at + draw(st.integers(0, 8)) :]
    return data


@settings(max_examples=800)
@given(mutated() | st.binary(max_size=60))
def test_any_bytes_give_contents_or_a_message(data):
    try:
        contents = read(data)
    except RegradeError as error:
        outcome = str(error).startswith("file.txt")
    else:
        outcome = {label.grade for record in contents.records for label in record.labels or ()} <= {-1, 0, 1, 2}
    assert outcome
