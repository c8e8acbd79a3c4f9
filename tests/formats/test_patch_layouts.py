"""Exact bytes. Unless a case says otherwise, q1 loses b and gains n."""

import pytest
from ruamel.yaml import YAML

from audit.errors import RegradeError
from audit.formats.patching import diff, labels
from audit.formats.patching.changes import Change
from audit.formats.patching.document import Document
from audit.formats.patching.fixture import Fixture, Naming
from audit.formats.patching.splicing import spliced
from audit.records import Chunk, GoldenLabel

SWAP = {"b": 0, "n": 2}


def splice(data, name, grades=SWAP, query_id="q1"):
    fixture, change = Fixture(Document(name, data), Naming()), Change()
    wanted = [GoldenLabel(Chunk(key, f"Text {key}"), grade) for key, grade in grades.items()]
    for case in fixture.cases:
        if case.query_id == query_id:
            own = labels.correction(fixture, case, labels.items(case, wanted), wanted, 1)
            record = change.at(case.path) if own else Change()
            record.put, record.inside = own.put, own.inside
    return fixture.document, *spliced(fixture.document, change, fixture.model)


def patched(text, name, *more):
    """With R for the field's long name."""
    once = splice(text.replace("R", "relevant_chunk_ids").encode(), name, *more)[1]
    assert splice(once, name, *more)[1] == once
    return once.decode().replace("relevant_chunk_ids", "R")


def sides(template):
    """`a«old»«new»b` is aoldb before and anewb after."""
    parts = template.replace("»", "«").split("«")
    return ("".join(part for place, part in enumerate(parts) if place % 4 in (0, side)) for side in (1, 3))


JSON = [
    '{"query_id": "q1", "R": ["a", «"b"»«"n"»], "x": 1.50}\n{"query_id": "q2", "R": ["b"]}\n',
    '{"id":"q1","R":[«"b","a"»«"a","n"»]}',
    '{"id":"q1","R":["a"«»«,"n"»]},\n\n{"id":"q2","R":[]},\n',
    '[{"qid": "q1", "relevantChunkIds": [ "a", «"b", "c"»«"c", "n"» ]},]',
    '[\n\t{\n\t\t"id": "q1",\n\t\t"R": [\n\t\t\t"\\u00e9"«»«,\n\t\t\t"n"»\n\t\t]\n\t}\n]\n',
    '{"v": 2, "queries": [{"id": "q1", "R": [\n    «"b"»«"n"»\n  ]}]}',
    '{"q1": {"query": "Why?", "R": [«"b"»«"n"»]}, "q2": {"R": ["b"]}}',
    '{"id": "suite", "tests": {"q1": {"R": [«»«"n"»]}}}',
    '{"q2": ["b"], "q1": ["a", «"b"»«"n"»]}',
    '{"suites": [{"name": "s", "cases": [{"id": "q1", "R": «null»«["n"]»}]}]}',
    '[{"id": "q0", "R": [\n  "a"\n ]},\n {"id": "q1", "R": [«»«\n  "n"\n »]}]',
    '[\n {\n  "id": "q1"«»«,\n  "R": [\n   "n"\n  ]»\n },\n {\n  "id": "q2",\n  "R": [\n   "a"\n  ]\n }\n]',
    '{"id": "q1", "R": «"a"»«["a", "n"]»}\n',
    '{"id": "q1", "R": «"b"»«"n"»}\n',
    '{"id": "q1", "R": [{"id": "a", "page": 3}, «{"id": "b", "page": 4}»«{"id": "n"}»]}',
    '{"id": "q1", "R": [{ "text": "Text a" }, { "text": "Text «b»«n»" }]}',
    '{"id": "q1", "R": [{"grade": 1, "doc_id": "a"}«»«, {"grade": 2, "doc_id": "n"}»]}',
    '{"id": "q1", "R": [«"b"»«"n"»], "judgments": [{"id": "b", "grade": «2»«0»}, {"id": "n", "grade": «0»«2»}]}',
    '{"id": "q1", "R": ["a"«»«, "n"»], "judgments": [{"id": "a", "grade": 1}«»«, {"id": "n", "grade": 2}»]}',
    '{"id": "q1", "judgments": {"b": «1»«0, "n": 2»}}',
    '{"id": "q1", "R": ["a", «"b"»«"n"»], "evidence_groups": [["a"«, "b"»«»], «["b"], »«»["c"]]}',
]

YAML_CASES = [
    '# Head\n- id: q1  # one\n  R:\n    - a  # keep\n«    - b  # gone\n»«»    # c\n    - c\n«»«    - "n"\n»  x: 1\n',
    "queries:\n- id: q1\n  R:\n  -   'a'\n  -   '«b»«n»'\n\n# Next\n- id: q2\n  R: [b]",
    '- id: q1\n  R:\n  - "a"«»«\n  - "n"»',
    "- {id: q1, R: ['a', «'b'»«'n'»]}  # flow\n",
    "- id: q1\n  R: [\n    'a',  # why a\n«    b,  # why b\n»«»    'c'«»«,»  # why c\n«»«    'n'\n»  ]\n",
    "- id: q1\n  R: [\n    'a',\n    '«b»«n»',\n  ]\n",
    "- id: q1\n  R: ['a',  # why a\n      '«b»«n»']\n",
    "- id: q1\n  R:  # none yet\n«»«    - 'n'\n»  x: 1\n- id: q2\n  R:\n    - 'a'\n",
    "- id: q1\n  query: |\n    Why?\n«»«  R:\n  - 'n'\n»\n- id: q2\n  R:\n  - 'a'\n",
    "%YAML 1.1\n---\nid: q2\nR: [b]\n...\n---\nid: q1\nR: ['«b»«n»']\n---\n",
    "q1:\n  R: !!seq\n    - '«b»«n»'\nq2:\n  R: [b]\n",
    "- id: q1\n  R: &none [«»«'n'»]\n- id: q2\n  R: «*none»«[]»\n- id: q3\n  R: ['a']\n",
    "q2: [b]\nq1:\n- '«b»«n»'\n",
    "- id: q1\n  R:\n  - id: 'a'\n    text: Old\n  - id: '«b»«n»'\n    text: «Gone»«Text n»\n",
    "- id: q0\n  R: &both ['a', 'b']\n- id: q1\n  R: «*both»«['a', 'n']»\n- id: q2\n  R: *both\n",
    "- id: q1\n  R: &both\n  - 'a'\n  - '«b»«n»'\n- id: q2\n  R: «*both»«['a', 'b']»  # same\n",
    "- id: q1\n  R: ['a', «&x 'b'»«'n'»]\n- id: q2\n  R: [«*x»«'b'»]\n",
    "base: &base\n  R: ['b']\ntests:\n- <<: *base\n  id: q1\n«»«  R: ['n']\n»- <<: *base\n  id: q2\n",
    "- id: q1\n  R: ['«b»«n»']\n  evidence_groups:\n  - - «b\n    - »«»a\n«  - - b\n»«»  - [c]\n",
    "- id: q1  # 😀\n  note: \"a\u2028b\"\n  R: ['«b»«n»']\n",
]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("name", "template"), [("f.json", t) for t in JSON] + [("f.yaml", t) for t in YAML_CASES])
def test_only_the_list_changes(name, template, newline):
    before, after = sides(template.replace("\n", newline))
    assert patched(before, name) == after


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("f.json", '{"id": "q1", "R": [«\n  "b"\n»«»]}'),
        ("f.json", '{"id": "q1", "R": «"b"»«[]»}'),
        ("f.json", '{"id": "q1"}\n{"id": "q2", "R": ["b"]}'),
        ("f.yml", "- id: q1\n  R:«»« []»  # why\n«    - b\n»«»  x: 1\n"),
        ("f.yml", "- id: q1\n  R: &r«\n  - b»« []»"),
        ("f.yml", "- id: q1\n  R: [\n    a«,»«»  # why\n«    b\n»«»  ]\n"),
        ("f.yml", "- id: q1\n  R: [a, «b, »«»c,\n      d]\n"),
    ],
)
def test_removing(name, template):
    before, after = sides(template)
    assert patched(before, name, {"b": 0}) == after


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_the_encoding_and_its_mark_stay(encoding, mark):
    before, after = sides(mark + '{"id": "q1", "query": "Où? 😀", "relevant_chunk_ids": ["«b»«n»"]}')
    assert splice(before.encode(encoding), "f")[1] == after.encode(encoding)


@pytest.mark.parametrize(
    ("neighbour", "new", "written"),
    [
        ("7", "8", "8"),
        ("7.0", "8", "8"),
        ("7", "007", '"007"'),
        ("7", "1e5", '"1e5"'),
        ("7", "1" * 20, f'"{"1" * 20}"'),
        ('"7"', "8", '"8"'),
        ('"\\u00e8"', "é", '"\\u00e9"'),
        ('"è"', "é", '"é"'),
        ('"a\\/1"', "a/2", '"a\\/2"'),
    ],
)
def test_a_new_id_in_json_follows_its_neighbour(neighbour, new, written):
    record = '{"id": "q1", "R": [%s]}'
    assert patched(record % neighbour, "f.json", {new: 2}) == record % f"{neighbour}, {written}"


@pytest.mark.parametrize("version", [(1, 1), (1, 2)])
@pytest.mark.parametrize("layout", ["- id: q1\n  R: [a]\n", "- id: q1\n  R:\n  - a\n", "- id: q1\n  R: ['a']\n"])
def test_a_new_id_in_yaml_is_read_back_as_the_same_text(layout, version):
    ids = ["007", "1e5", "no", "a: b", "#x", "a #x", "8", "~", "null", "1:30", "2024-01-02", "a,b", "*x", "it's", "- a"]
    ids += ["0x1F", "a:", "é😀", "a\tb", "[a]", "1_000", ".5", "<<", "=", 'a"\\', "http://x/y?z#1", "10k-25#41"]
    loader = YAML(typ="safe", pure=True)
    loader.version = version
    text = patched(layout, "f.yaml", dict.fromkeys(ids, 2))
    assert loader.load(text)[0]["R"] == ["a", *ids]
    assert "'" in layout or " 10k-25#41" in text


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("f.json", '{"id": "q1", "R": []}\n{"id": "q2", "R": [}\n', "line 2: This is not valid JSON"),
        ("f.json", '[{"id": "q1", "R": []},\n', "line 1: This is not valid JSON"),
        ("f.json", "[" * 5000, "nested more than"),
        ("f.json", "", "no records"),
        ("f.json", '\n{"id": "q1", "R": "a, b"}', "line 2: .*Write a list"),
        ("f.json", '{"id": "q1", "R": [["a"]]}', "must be text or a number"),
        ("f.json", '{"id": "q1", "gold_ids": ["a"]}', "name it with --field"),
        ("f.json", '{"query_id": "q1", "chunk_id": "a", "grade": 2}', "an object for each chunk"),
        ("f.csv", "query_id,R\nq1,a\n", "Give a JSON, JSON Lines or YAML"),
        ("f.yaml", "- id: q1\n  R: [a\n- id: q2\n", "line 3: This is not valid YAML"),
        ("f.yaml", "- id: q1\n  R: [\x01]\n", "This is not valid YAML"),
        ("f.yaml", "- id: q1\n  R: &a [*a]\n", "line 2"),
        ("f.yaml", "- id: q1\n  R: [a]\n  R: [b]\n", "twice"),
        ("f.yaml", "[" * 5000, "nested more than"),
        ("f.yaml", "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30)), "alias"),
        ("f.yaml", "- &one\n  id: q1\n  R: [b]\n- <<: *one\n  id: q2\n", "line 4: .*anchor or <<"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals(name, text, message):
    with pytest.raises(RegradeError, match=message):
        patched(text, name)


def test_the_diff_of_long_lines_shows_where_they_differ():
    line = f'{{"id": "q1", "query": "{"x" * 900}", "relevant_chunk_ids": ["b"]}}\n'
    document, _, edits = splice(line.encode() * 2, "f.jsonl")
    assert [line[0] + line[-6:] for line in diff.lines(document, edits)][1:] == ['-["b"]}'] * 2 + ['+["n"]}'] * 2


def test_the_diff_shows_the_changed_lines_under_their_record():
    document, _, edits = splice(b"- id: q1\n  relevant_chunk_ids:\n  - b\n  - 'c'\n", "f.yaml")
    assert list(diff.lines(document, edits)) == [
        *("@@ line 3 @@", " - id: q1", "   relevant_chunk_ids:"),
        *("-  - b", "   - 'c'", "+  - 'n'"),
    ]
