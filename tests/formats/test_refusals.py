"""A file that is broken or ambiguous gets its line and its cause, and gets them quickly."""

import bz2
import time
from contextlib import suppress

import pytest

from audit import limits
from audit.errors import RegradeError
from audit.formats.values import parse_grade_map
from tests.formats.helpers import labels, refusal
from tests.support import read

GOOD = '{"query_id": "q1"}\n'
REFUSED = [
    (GOOD + '\n{"query_id": "q2", "que', 3, "not valid JSON"),
    ('{"query_id": "q1"\n' + GOOD, 2, "begins on line 1"),
    ("# a comment\n" + GOOD, 1, "not valid JSON"),
    ('[\n{"query_id": "q1"},\n{"query_id": "q2"}', 3, "cut short"),
    ('[\n{"query_id": "q1"},\n\n{"query_id": []}]', 4, "An id must be"),
    ('{"queries": [{"query_id": "q1"}, {"query_id": true}]}', 1, "item 2 of queries"),
    (GOOD + '{"query_id": "q", "judgments": {"a": 1, "a": 2}}', 2, '"a" is in one object twice'),
    (GOOD + '{"query_id": "q", "x": ' + "[" * 40 + "]" * 40 + "}", 2, "nested more than 32"),
    ("[" * 100_000, 1, "nested more than 32"),
    (GOOD + '{"query_id": ' + "1" * 5000 + "}", 2, "number is too long"),
    ([{"query_id": "x" * (limits.ID_CHARACTERS + 1)}], 1, "over 600 characters"),
    ([{"query": "Why?", "relevent_chunk_ids": ["a"]}], 1, "Rename it to relevant_chunk_ids"),
    ([{"query": "Why?", "gold_ids": ["a"]}], 1, "Rename it to relevant_chunk_ids"),
    ([{"query": "Why?", "relevant_chunk_ids": [], "judgemnts": {"a": 1}}], 1, "Rename it to judgments"),
    ([{"question": "Why?", "answer": "So.", "chunks": ["It is so."]}], 1, "Rename it to retrieved"),
    ([{"query": "Why?", "context": ["Paris is the capital."]}], 1, "reads as a chunk's text"),
    ([{"query": "Why?", "judgments": [{"chunk": "a", "grade": 1}]}], 1, "no chunk_id or text"),
    ([{"query_id": "q", "chunk_id": "a", "grde": 1}], 1, "is a grade"),
    ([{"qury_id": "q", "chunk_id": "a", "grade": 1}], 1, "no query_id or query"),
    ([{"query_id": "q", "chunk_id": "a", "rank": 1}], 1, "under `retrieved`"),
    ([{"prompt": "Why?", "ideal": "So."}], 1, "prompt, ideal"),
    ("prompt,reply\nWhy?,So.\n", 1, "names no query_id"),
    ("query_id,relevant_chunks\nq,a\n", 2, "Rename it to relevant_chunk_ids"),
    ("query_id,chunk,label\nq,a,1\n", 1, "chunk's id or text"),
    ("Title\nquery_id,chnk_id,grade\nq,a,1\n", 2, "chunk's id or text"),
    ("qury_id,chunk_id,grade,text\nq,a,1,A\n", 1, "no query_id or query"),
    ("query_id,chunk_id,grade,Grade\nq,a,1,2\n", 1, "Two columns"),
    ("query_id,relevant_chunk_ids\nq,\"['a' 'b', 'c']\"\n", 2, "Write it as JSON"),
    ("query_id,relevant_chunk_ids\nq,a;b\n", 2, "Write a list"),
    ('query_id,relevant_chunk_ids\nq,"a\nb"\n', 2, "Write a list"),
    ('query,chunk_id,grade\n"Two\nlines",a,1\n\nWhy?,b,high\n', 5, 'The grade is "high"'),
    ("query,chunk_id,grade\nWhy, then?,a,1\n", 2, "has 4 cells"),
    ('query,chunk_id,grade\nWhy?,a,1\n"Cut', 3, "Close every quote"),
    ("query,chunk_id,grade\nWhy?,a,1\nWhy?,b", 3, "cut short"),
    ("query_id,chunk_id,rank\nq,a,1\nq,b,1\n", 3, "rank 1 here and on line 2"),
    ("query_id,chunk_id,rank,score\nq,a,1,1\nq,b,2,n/a\n", 3, 'The score is "n/a"'),
    ("q 0 a 1\n# note\nq 0 b 3\n", 3, "--grade-map"),
    ("q 0 a 0.5\n", 1, "--grade-map"),
    ("q 0 a 1\nq 0 b", 2, "has 3 columns"),
    ("q\ta\t1\nq\tb\t1\nq\tc", 3, "has 2 columns"),
    ("Golden set version 2\nq 0 a 1\nq 0 b 1\n", 1, "second of four columns"),
    ("q 0 a 1\nqid iter docno rel\nq 0 b 1\n", 2, "second of four columns"),
    ("q1,doc7,2,1\n", 1, "needs a header"),
    ("q1\tWhat did it cost?\t2\n", 1, "reads as text"),
    ("q Q0 a 1 2 s\nq Q0 b 2 NaN s\n", 2, "missing or NaN"),
    ("q Q0 a 1 2 s\nq Q0 my doc 2 1 s\n", 2, 'The rank is "doc"'),
    ("q Q0 a 1 2 s\nq Q0 a 1 2 t\n", 2, "file of its own"),
    ("q Q0 a 1 2 s\nq Q0 b 2", 2, "has 4 columns"),
    ("Report\t\n1\tWhy so?\n", 1, "an id, a tab and a text"),
    ("Number\tTitle\n1\tWhy so?\n", 1, "an id, a tab and a text"),
    ("Why is it so?\tq1\nAnd how?\tq2\n", 1, "an id, a tab and a text"),
    ("q1\tdoc7\nq2\tdoc9\n", 1, "ids or numbers"),
    ("1\tWhy so?\n2\tCafé\n".encode("cp1252"), 2, "not UTF-8"),
    (bz2.compress(GOOD.encode()), 1, "compressed"),
]


@pytest.mark.parametrize(("content", "line", "cause"), REFUSED, ids=[cause for *_, cause in REFUSED])
def test_the_message_names_the_line_and_the_cause(content, line, cause):
    message = refusal(content)
    assert message.startswith((f"file.txt, line {line}: ", f"file.txt, line {line}, item"))
    assert cause in message


@pytest.mark.parametrize("content", ["", "\ufeff\n", "# only this\n", "[]", "query_id,chunk_id,grade\n"])
def test_an_empty_file(content):
    assert refusal(content).startswith("file.txt: The file holds no queries")


@pytest.mark.parametrize("spelled", ["3", "3=3", "=1", "1=0,1=2"])
def test_a_bad_grade_map(spelled):
    with pytest.raises(RegradeError, match="grade map cannot use"):
        parse_grade_map(spelled)


def test_limits_of_size(monkeypatch):
    longest = "x" * limits.ID_CHARACTERS
    assert labels(f"q 0 {longest} 1") == {("q", longest): 1}
    monkeypatch.setattr(limits, "JSON_ARRAY_BYTES", 10)
    assert "Write it as JSON Lines" in refusal(f"[{GOOD}]")
    assert read(GOOD).records[0].query_id == "q1"
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    assert "Split it" in refusal(GOOD)


@pytest.mark.parametrize("unit", ["1", " ", "'", '"', ",", "\t", "a,", "1 ", "#"])
def test_long_lines_take_linear_time(unit):
    long, started = unit * 100_000, time.process_time()
    for content in (f"q Q0 a 1 1 s\nq Q0 a {long}x 1 s", f"query,relevant_chunk_ids\nq,[{long}x", f"1\t{long}x"):
        with suppress(RegradeError):
            read(content)
    assert time.process_time() - started < 2


def test_many_columns_take_linear_time():
    started = time.process_time()
    record = read([{"query_id": "q"} | {f"field{number}": 1 for number in range(20_000)}]).records[0]
    assert len(record.extra) == 20_000
    assert time.process_time() - started < 3
