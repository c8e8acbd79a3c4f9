"""Files as people save and type them give the same contents as clean ones."""

import json
import math
import random

import pytest

from audit.formats.values import parse_grade_map
from audit.records import UNJUDGED, Chunk
from tests.formats.helpers import labels, rankings, wordings
from tests.support import read

LABELS = {("q1", "a"): 2, ("q1", "b"): 0, ("q2", "é"): 1}
RECORDS = [{"query_id": "q1", "judgments": {"a": 2, "b": 0}}, {"query_id": "q2", "judgments": {"é": 1}}]
SAME_LABELS = {
    "qrels": "q1 0 a 2\nq1 0 b 0\nq2 0 é 1\n",
    "three columns": "q1 a 2\nq1 b 0\nq2 é 1",
    "comments and spaces": "# by Ada\nq1  0  a  2 # sure\n\n q1 Q0 b 0\nq2\t0 é\t1.0\n",
    "fractional iteration": "q1 0.5 a 2\nq1 0.5 b 0\nq2 1.5 é 1\n",
    "qrels with a header": "qid iter docno rel\nq1 0 a 2\nq1 0 b 0\nq2 0 é 1\n",
    "header in a comment": "# query_id 0 doc_id relevance\nq1 0 a 2\nq1 0 b 0\nq2 0 é 1\n",
    "joined files": "q1 0 a 2\nq1 0 b 0\n\ufeffq2 0 é 1\n",
    "semicolons": "q1;0;a;2;\n;;;;\nq1;0;b;0;\nq2;0;é;1,0;\n",
    "quoted tabs": '"q1"\t"a"\t2\n"q1"\t"b"\t0\n"q2"\t"é"\t1\n',
    "beir": "query-id\tcorpus-id\tscore\nq1\ta\t2\nq1\tb\t0\nq2\té\t1\n",
    "title": "Query relevance label report\n\nGrade;Chunk ID;Query ID\n2;a;q1\n;;\n0;b;q1\n1;é;q2\n",
    "pandas": ",query_id,chunk_id,grade\n0,q1,a,2.0\n1,q1,b,0.0\n2,q2,é,1.0\n3,q2,z,\n",
    "markdown": "| qid | docid | grade |\n|---|---|---|\n| q1 | a | 2 |\n| q1 | b | 0 |\n| q2 | é | 1 |\n",
    "header again": "qid,docid,grade\nq1,a,2\nq1,b,0\nqid,docid,grade\nq2,é,1\n",
    "json lines": "".join(json.dumps(record) + "\n\n" for record in RECORDS),
    "array": json.dumps(RECORDS, indent=2, ensure_ascii=False),
    "wrapped": json.dumps({"name": "golden", "queries": RECORDS}, indent=2),
    "json rows": json.dumps([{"query-id": q, "corpus-id": c, "score": g} for (q, c), g in LABELS.items()]),
}


@pytest.mark.parametrize("form", SAME_LABELS)
def test_every_form_gives_the_same_labels(form):
    for encoding, ending in [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")]:
        assert labels(SAME_LABELS[form].replace("\n", ending).encode(encoding)) == LABELS


def test_json_numbers_are_ids_as_spelled():
    found = labels('{"query_id": 7, "relevant_chunk_ids": [1e5, 1.10, 8.0, 0, 12345678901234567890]}')
    assert list(found) == [("7", key) for key in ("1e5", "1.10", "8", "0", "12345678901234567890")]


@pytest.mark.parametrize(
    ("content", "query_id", "chunk_id"),
    [
        ("q1 0 #3 2\n", "q1", "#3"),
        ([{"query_id": "\ufeffq1", "relevant_chunk_ids": [" a "]}], "q1", "a"),
        ("q 1\t0\tmy file.pdf\t2\n", "q 1", "my file.pdf"),
        ('q1\t"Weird_Al"_Yankovic\t2\n', "q1", '"Weird_Al"_Yankovic'),
        ("query 0 doc_id 2\n", "query", "doc_id"),
        ("x,query,answer 0 a 2\n", "x,query,answer", "a"),
        ("query_id,chunk_id,grade,note\n# checked\n#1,a,2\n", "#1", "a"),
    ],
)
def test_odd_ids_are_data(content, query_id, chunk_id):
    assert labels(content) == {(query_id, chunk_id): 2}


def test_lines_that_are_passed_over_are_counted():
    assert read("#1 0 a 2\nq2 0 b 1\n").skipped == {"lines that begin with #": 1}
    assert read("Title\nqid,docid,grade\nq,a,NaN\n").skipped == {"lines above the header": 1, "blank grades": 1}
    assert read([{"queries": RECORDS, "qrels": []}]).skipped == {'fields named "qrels" outside the records': 1}


@pytest.mark.parametrize(
    "text",
    [
        "Revenue in 2025",
        "0 to 60",
        "0 day exploits 2024 list",
        "query doc_id rank score",
        "which comes first, question, answer, or context",
        'Why "so"?',
    ],
)
def test_a_topic_can_say_anything(text):
    topics = {"1": text, "2": "What is it?", "3": "Who is he?"}
    assert wordings("".join(f"{key}\t{words}\n" for key, words in topics.items())) == topics


@pytest.mark.parametrize("content", ["7\tWhy not?\n", "id\ttext\n7\tWhy not?\n", [{"_id": 7, "text": "Why not?"}]])
def test_the_name_of_a_file_tells_queries_from_chunks(content):
    assert wordings(content, "corpus/queries.txt") == {"7": "Why not?"}
    assert read(content, "queries/corpus.txt").corpus == [Chunk("7", "Why not?")]


@pytest.mark.parametrize("fields", [("id", "question"), ("query_id", "text"), ("QueryId", "Query Text")])
def test_tables_and_json_know_the_same_names(fields):
    assert wordings([dict(zip(fields, ["7", "Why?"], strict=True))]) == {"7": "Why?"}
    assert wordings(",".join(fields) + "\n7,Why?\n") == {"7": "Why?"}


def test_row_numbers_do_not_split_a_query():
    records = read("id,query,chunk_id,grade\n1,Why?,a,2\n2,Why?,b,0\n").records
    assert [(record.query_id, record.text) for record in records] == [(None, "Why?")] * 2


def test_unknown_fields_are_kept():
    extra = {"retriever": "bm25", "judgment_id": 4, "doc_id": "10k", "label": "hard", "relevant_doc_ids": ["10k"]}
    assert read([{"query_id": "q", "relevant_chunk_ids": ["a"], **extra}]).records[0].extra == extra


def test_a_wrapper_gives_all_its_lists_and_a_record_is_no_wrapper():
    contents = read([{"queries": RECORDS, "chunks": [{"chunk_id": "a", "text": "A"}]}])
    assert (len(contents.records), contents.corpus) == (2, [Chunk("a", "A")])
    assert read([{"question": "Why?", "data": [1]}]).records[0].extra == {"data": [1]}


def test_a_grade_among_the_relevant_chunks_counts():
    found = labels([{"query_id": "q", "relevant_chunk_ids": [{"chunk_id": "a", "grade": 1}, "b"]}])
    assert found == {("q", "a"): 1, ("q", "b"): 2}


@pytest.mark.parametrize("column", ["note", "Notes", "comment"])
def test_a_note_stays_with_its_label(column):
    assert read(f"query_id,chunk_id,grade,{column}\nq,a,1,Old\n").records[0].labels[0].extra == {"note": "Old"}


@pytest.mark.parametrize("cell", ['"[""a"", ""b\' \'c""]"', '"[\'a\', ""b\' \'c""]"'])
def test_a_list_in_a_cell(cell):
    assert labels(f"query_id,relevant_chunk_ids\nq,{cell}\n") == {("q", "a"): 2, ("q", "b' 'c"): 2}


def test_long_cells_with_line_breaks_are_read_whole():
    text = "One line,\r\n# and the next.\n" * 8000
    assert read(f'chunk_id,text\na,"{text}"\n').corpus == [Chunk("a", text)]


def test_grade_maps():
    found = labels("q 0 a 3\nq 0 b 1\nq 0 c 0.5\nq 0 d -2\nq 0 e 2\n", "f", parse_grade_map("3=2, 1=0,.5=1"))
    assert list(found.values()) == [2, 0, 1, UNJUDGED, 2]


@pytest.mark.parametrize("header", ["", "qid Q0 docid rank score tag\n"])
def test_a_trec_run_goes_by_score_then_id(header):
    run = "q Q0 a 1 0.5 s\nq Q0 b 2 5e-1 s more words\nq Q0 c 3 9 s\nq Q0 d 4 -inf s\n"
    assert rankings(header + run) == {"q": ["c", "b", "a", "d"]}


def test_an_id_between_tabs_can_have_spaces_in_a_run():
    assert rankings("q\tQ0\ta\t1\t3\ts\nq\tQ0\tb\t2\t2\ts\nq\tQ0\tmy doc\t3\t1\ts\n") == {"q": ["a", "b", "my doc"]}


def test_a_table_of_ranks_is_a_run():
    table = "query_id,chunk_id,rank,answer\nq,b,10,\nq,a,9,Yes\n"
    assert rankings(table) == {"q": ["a", "b"]}
    assert read(table).records[0].result.answer == "Yes"


def test_nan_in_json_is_no_score():
    retrieved = [{"chunk_id": "a", "score": math.nan}, {"chunk_id": "b", "score": 0.5}]
    result = read([{"query_id": "q", "retrieved": retrieved, "scores": {"f": math.nan}}]).records[0].result
    assert result.scores == pytest.approx([math.nan, 0.5], nan_ok=True)
    assert result.evaluations == {"f": None}


@pytest.mark.parametrize("seed", range(3))
def test_a_ranking_reads_the_same_whether_or_not_it_is_plain_enough_to_take_whole(seed):
    rng = random.Random(seed)
    ids = ["007", "é", "a.b", "x" * 600, "\ufeffbom", "1e5", "'=x", *map(str, range(30))]
    scores = ["1", "-2.5", ".5", "3.", "1e-3", "+4", "-0"]
    rows = [(f"q{n}", key, rng.choice(scores)) for n in range(6) for key in rng.sample(ids, 8)]

    def results(content):
        return [(record.query_id, record.result) for record in read(content).records]

    def trec(mark):
        return "".join(mark.join([query, "Q0", key, "1", score, "run"]) + "\n" for query, key, score in rows)

    def records(**more):
        items = [{"chunk_id": key, "score": float(score), **more} for _, key, score in rows]
        return [{"query_id": f"q{n}", "retrieved": items[8 * n : 8 * n + 8]} for n in range(6)]

    assert results(trec(" ")) == results(trec(";"))
    assert results(records()) == results(records(rank=1))
