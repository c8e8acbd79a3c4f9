"""Files as other tools save them."""

import gzip
import json

import numpy as np
import pandas as pd
import pytest

from audit.formats.values import parse_grade_map
from tests.formats.helpers import (
    as_csv,
    as_parquet,
    as_workbook,
    as_zip,
    gold,
    id_of,
    labels,
    rankings,
    refusal,
    retrieved,
    saved,
)
from tests.support import read

CONTEXTS = ["It's due in May.\nOr June.", 'They say "never".']
SAMPLES = [
    {"user_input": "When?", "retrieved_contexts": CONTEXTS, "reference_contexts": CONTEXTS[:1], "response": "In May."}
    | {"reference": "May", "faithfulness": 0.5, "persona_name": "Clerk"},
    {"user_input": "Who?", "retrieved_contexts": [], "reference_contexts": ["Ada."], "response": "Nobody."}
    | {"reference": "Ada", "faithfulness": float("nan"), "persona_name": "Clerk"},
]
FRAME = pd.DataFrame(SAMPLES)
OLD_NAMES = {
    "user_input": "question",
    "retrieved_contexts": "contexts",
    "response": "answer",
    "reference": "ground_truth",
}
RAGAS = {
    "json lines": SAMPLES,
    "array": json.dumps(SAMPLES, indent=1),
    "csv": FRAME.to_csv(),
    "decimal commas": FRAME.to_csv(sep=";", decimal=","),
    "numpy": FRAME.assign(retrieved_contexts=FRAME.retrieved_contexts.map(lambda c: np.array(c, object))).to_csv(),
    "old names": FRAME.rename(columns=OLD_NAMES).to_csv(index=False),
    "averages": FRAME.to_csv(index=False) + "Mean,,,,,0.5,\n",
    "columns": json.dumps(FRAME.to_dict("list")),
    "pandas json": FRAME.to_json(),
    "pandas split": FRAME.to_json(orient="split"),
    "parquet": as_parquet(SAMPLES),
    "workbook": as_workbook(results=[["Title"], list(FRAME), *([*map(str, row.values())] for row in SAMPLES)]),
    "gzip": gzip.compress(as_parquet(SAMPLES)),
}


@pytest.mark.parametrize("form", RAGAS)
def test_ragas_in_every_form(form):
    contents = read(RAGAS[form])
    first, second = contents.records
    assert (contents.format, first.text, first.reference_answer) == ("ragas", "When?", "May")
    assert (retrieved(first), gold(first), first.result.answer) == (CONTEXTS, CONTEXTS[:1], "In May.")
    assert (first.result.evaluations, first.meta) == ({"faithfulness": 0.5}, {"persona_name": "Clerk"})
    assert (retrieved(second), second.result.evaluations) == ([], None)


@pytest.mark.parametrize(
    "cell", ["['One\nline' 'B']", "[np.str_('One\\nline'), 'B']", "[{'page_content': 'One\\nline', 'x': nan}, 'B']"]
)
def test_lists_as_python_prints_them(cell):
    assert retrieved(read(as_csv([{"user_input": "Why?", "retrieved_contexts": cell}])).records[0]) == [
        "One\nline",
        "B",
    ]


def test_ragas_hops_become_evidence_groups():
    contexts = ["<1-hop>\n\nOne.", "<2-hop>\n\nTwo.", "<2-hop> Or two.", "Also."]
    record = read([{"user_input": "Why?", "reference_contexts": contexts}]).records[0]
    assert dict(zip(gold(record), (label.groups for label in record.labels), strict=True)) == {
        "One.": 1,
        "Two.": 2,
        "Or two.": 2,
        "Also.": 0,
    }


def test_ragas_ids_pair_up_with_texts():
    sample = {
        "query_id": "q",
        "user_input": "Why?",
        "retrieved_contexts": ["A", "B"],
        "retrieved_context_ids": [7, "b"],
    }
    record = read([sample | {"reference_context_ids": ["007"]}]).records[0]
    assert [chunk[:2] for chunk in record.result.ranking] == [("7", "A"), ("b", "B")]
    assert gold(record) == ["007"]


def test_the_contexts_of_an_old_test_set_are_gold():
    row = {"question": "Why?", "contexts": ["So."], "ground_truths": ["A", "B"], "metadata": [{"page": 1}]}
    record = read(as_csv([row])).records[0]
    assert (gold(record), record.result, record.reference_answer) == (["So."], None, "A\nB")


def test_questions_with_only_their_answers():
    assert read("question,ground_truth\nWhy?,So.\n").records[0].reference_answer == "So."
    assert [record.text for record in read('question\nWhy?\n"How, then?"\n').records] == ["Why?", "How, then?"]


def test_another_tools_fields_in_our_own_records_stay_metadata():
    record = read([{"query_id": "q", "user_input": "Why?", "expected_output": "So."}]).records[0]
    assert (record.text, record.extra) == (None, {"user_input": "Why?", "expected_output": "So."})


@pytest.mark.parametrize(
    "cell",
    ["['a' 'b', 'c']", "['a' 'b' ... 'y' 'z']", "['a', open('ran', 'w')]", "[Document(page_content='a')]", "['a"],
)
def test_a_cell_that_is_cut_short_or_is_code_is_refused(cell, tmp_path):
    assert "line 2: The list of contexts is" in refusal(as_csv([{"user_input": "Why?", "retrieved_contexts": cell}]))
    assert not list(tmp_path.iterdir())


CASE = {"input": "Why?", "actual_output": "So.", "expected_output": "Thus.", "context": ["A", "B"]}
RAN = {"input": "Why?", "actualOutput": "So.", "expectedOutput": "Thus.", "context": ["A", "B"]}
RAN |= {"retrievalContext": ["C", "A"], "success": False, "metricsData": [{"name": "Faithfulness", "score": 0.25}]}


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([CASE | {"retrieval_context": ["deepeval_source=a.pdf,deepeval_context=C", "A"]}]),
        as_csv([CASE | {"context": "A|B", "retrieval_context": "C|A"}]),
        json.dumps({"testRunData": {"testCases": [RAN], "metricsScores": [{"metric": "Faithfulness"}]}}),
    ],
)
def test_deepevals_context_is_gold(content):
    (record,) = read(content).records
    assert (gold(record), retrieved(record), record.result.context) == (["A", "B"], ["C", "A"], None)
    assert (record.result.answer, record.reference_answer) == ("So.", "Thus.")


def test_deepeval_results_have_scores_and_goldens_make_no_run():
    result = read([{"testCases": [RAN]}]).records[0].result
    assert (result.evaluations, result.passed) == ({"faithfulness": 0.25}, False)
    assert read([CASE | {"actual_output": None, "retrieval_context": []}]).records[0].result is None


def test_a_repeated_question_keeps_its_first_result_and_all_its_gold(cli):
    done = cli("import", saved("run.jsonl", [CASE, CASE | {"actual_output": "No.", "context": ["C"]}]), "--json").json
    assert [done["added"][name] for name in ("queries", "labels", "results")] == [1, 3, 1]
    assert "line 1 comes again in line 2, with another result" in done["warnings"][0]


def test_llama_index():
    example = {"query": "Why?", "query_by": {"type": "ai"}, "reference_contexts": ["A"], "reference_answer": "So."}
    (record,) = read([{"examples": [example]}]).records
    assert (gold(record), record.reference_answer) == (["A"], "So.")
    pairs = [{"queries": {"1": "Why?"}, "corpus": {"a": "A", "b": "B"}, "relevant_docs": {"1": ["b"]}, "mode": "text"}]
    assert (labels(pairs), len(read(pairs).corpus), read(pairs).format) == ({("1", "b"): 2}, 2, "llamaindex")


BEIR = {
    "set/corpus.jsonl": [{"_id": key, "title": "T", "text": f"Text {key}"} for key in "abc"],
    "set/queries.jsonl": [{"_id": "1", "text": "Why?"}, {"_id": "2", "text": "How?"}],
    "set/qrels/train.tsv": "query-id\tcorpus-id\tscore\n2\tb\t1\n2\tc\t1\n",
    "set/qrels/test.tsv": "query-id\tcorpus-id\tscore\n1\ta\t1\n",
    "set/README.md": "# About",
}


def test_beir_gives_the_test_split_unless_told(cli):
    for name, content in BEIR.items():
        saved(name, content)
    assert read(as_zip(BEIR)).corpus[0].metadata == {"title": "T"}
    for given in ("set", saved("set.zip", as_zip(BEIR))):
        done = cli("import", given, "--dry-run", "--json").json
        assert [done["added"][name] for name in ("queries", "chunks", "labels")] == [2, 3, 1]
        assert 'the split "test", not "train"' in done["warnings"][0]
        assert cli("import", given, "--dry-run", "--json", "--part", "train").json["added"]["labels"] == 2
    assert "Choose one of: test, train." in cli("import", "set", "--part", "dev", code=2).stderr


def test_quepids_raters_give_their_lower_median():
    book = "query,docid,Ada,Bo,Cy\ntv,a,3,2,\ntv,b,0,3,3\ntv,c,,,\n"
    contents = read(book, "book.csv", parse_grade_map("1=0,2=1,3=2"))
    first, second = (label for record in contents.records for label in record.labels or ())
    assert (first.grade, first.extra, second.grade) == (1, {"ratings": {"Ada": 3, "Bo": 2}}, 2)
    assert contents.skipped == {"blank grades": 1}
    assert "0 (1×), 2 (1×), 3 (3×)" in refusal(book)


def test_a_slip_in_a_raters_column_does_not_drop_the_rater():
    assert 'line 4: The grade is "o"' in refusal("query,docid,Ada,Bo\ntv,a,1,1\ntv,b,1,1\ntv,c,o,1\n")


def test_quepid_without_ratings():
    assert "a rater's column" in refusal("query,docid\ntv,a\n")
    assert [record.text for record in read("query,docid,rating\ntv,a,\nradio\n").records] == ["tv", "radio"]
    assert rankings("Query Text,Doc ID,Doc Position\ntv,b,2\ntv,a,1\n") == {None: ["a", "b"]}


def test_open_rag_eval_has_a_run_for_each_query_run(cli):
    table = "query_id,query,query_run,passage_id,passage,generated_answer\n"
    table += "q,Why?,1,[2],Two.,So [2][3]\nq,Why?,1,[3],Three.,\nq,Why?,2,[1],One.,Thus [1]\n"
    (record,) = read(table).records
    assert (retrieved(record), record.result.answer, id_of(record.result.ranking[0])) == (
        ["Two.", "Three."],
        "So [1][2]",
        None,
    )
    assert list(cli("import", saved("out.csv", table), "--json").json["runs"]) == ["out", "out (2)"]
    assert "Only" in cli("import", "out.csv", "--run", "mine").stderr


@pytest.mark.parametrize(
    "answer",
    [
        {"run_id": "r", "topic_id": "7", "topic": "Why?", "references": ["a", "b"], "citations": [0, 1]},
        {"metadata": {"narrative_id": 7, "narrative": "Why?"}, "citations": ["a", "b"]},
    ],
)
def test_trec_rag_citations_become_markers(answer):
    sentences = [{"text": "It is so.", "citations": answer["citations"]}, {"text": "Truly!", "citations": []}]
    (record,) = read([{key: answer[key] for key in answer if key != "citations"} | {"answer": sentences}]).records
    assert (record.query_id, record.text, retrieved(record)) == ("7", "Why?", ["a", "b"])
    assert record.result.answer == "It is so [1][2]. Truly!"


DOCUMENTS = [{"document.id": key, "document.content": key.upper(), "document.score": 0.5} for key in "ab"]
FLAT = {f"retrieval.documents.{n}.{name}": value for n, each in enumerate(DOCUMENTS) for name, value in each.items()}
ATTRIBUTES = [
    {"openinference.span.kind": "CHAIN", "output.value": '{"answer": "So."}'},
    {"openinference.span.kind": "RETRIEVER", "input.value": "Why?", **FLAT},
]
FRAME_OF_SPANS = [
    {"context.trace_id": "t", "span_kind": kind, "parent_id": parent, "attributes.input.value": "Why?"}
    | {"attributes.output.value": output, "attributes.retrieval.documents": documents}
    for kind, parent, output, documents in [("CHAIN", None, "So.", None), ("RETRIEVER", "1", None, DOCUMENTS)]
]
OTLP = [
    {
        "traceId": "t",
        "parentSpanId": "1" * n,
        "attributes": [{"key": k, "value": {"stringValue": v}} for k, v in each.items()],
    }
    for n, each in enumerate(ATTRIBUTES)
]
NESTED = {
    "input": {"value": "Why?"},
    "retrieval": {"documents": [{"document": {"id": k, "content": k.upper()}} for k in "ab"]},
}
SPANS = {
    "json lines": FRAME_OF_SPANS,
    "csv": as_csv(FRAME_OF_SPANS),
    "indexed": pd.DataFrame(FRAME_OF_SPANS)
    .assign(**{"context.span_id": [1, 2]})
    .set_index("context.span_id", drop=False)
    .to_csv(),
    "parquet": as_parquet(FRAME_OF_SPANS),
    "otlp": [{"resourceSpans": [{"scopeSpans": [{"spans": OTLP}]}]}],
    "nested": [
        {"context": {"trace_id": "t"}, "span_kind": "CHAIN", "attributes": ATTRIBUTES[0]},
        {"context": {"trace_id": "t"}, "span_kind": "RETRIEVER", "parent_id": "1", "attributes": NESTED},
    ],
}


@pytest.mark.parametrize("form", SPANS)
def test_a_retrievers_span_gets_its_traces_answer(form):
    (record,) = read(SPANS[form]).records
    assert (record.text, record.result.answer) == ("Why?", "So.")
    assert [chunk[:2] for chunk in record.result.ranking] == [("a", "A"), ("b", "B")]


def test_spans_without_a_retriever_are_refused():
    assert "No span is a retriever's" in refusal(FRAME_OF_SPANS[:1])


CALLS = [
    {"stack": [{"method": {"name": "query"}}, {"method": {"name": "retrieve"}}], "rets": ["A", {"page_content": "B"}]}
]


@pytest.mark.parametrize(
    "chunks",
    [{"record_json": json.dumps({"calls": CALLS})}, {"Groundedness_calls": [{"args": {"source": [["A", "B"]]}}]}],
)
def test_trulens_gives_the_latest_record_of_a_question(chunks):
    row = {"app_id": "v1", "input": '"Why?"', "output": '"So."', "ts": "2025-02-01", "Groundedness": 0.5, **chunks}
    contents = read(as_csv([row, row | {"ts": "2025-01-01", "output": "Old."}]))
    (record,) = contents.records
    assert (record.text, record.result.answer, retrieved(record)) == ("Why?", "So.", ["A", "B"])
    assert (record.result.evaluations, sum(contents.skipped.values())) == ({"faithfulness": 0.5}, 1)
