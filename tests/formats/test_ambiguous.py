"""Files that could be read in two ways: each is read in the right one, or refused."""

import json

import pandas as pd
import pytest

from audit.formats import detect, outline
from audit.formats.choices import ANY_FILE, Choices
from audit.formats.mapping import FieldMap
from audit.formats.source import Source
from tests.formats.helpers import (
    as_csv,
    as_parquet,
    as_workbook,
    as_zip,
    gold,
    labels,
    rankings,
    refusal,
    retrieved,
    saved,
    wordings,
)
from tests.support import as_text, read

ONE, TWO = "The first text is here.", "The second text is here."


def mapped(row, *pairs):
    source = Source.of_bytes("file.jsonl", as_text([row]).encode())
    (contents,) = detect.read_parts(source, Choices(mappings={ANY_FILE: FieldMap.of_flags(pairs)}))
    return contents.records[0]


@pytest.mark.parametrize("reference", ["expected_output", "ground_truth"])
def test_context_beside_our_own_labels_is_ours(reference):
    (record,) = read([{"query": "Why?", reference: "So.", "relevant_chunk_ids": ["a"], "context": [ONE]}]).records
    assert (gold(record), [chunk.text for chunk in record.result.context]) == (["a"], [ONE])


def test_contexts_beside_our_own_labels_are_the_ranking():
    (record,) = read([{"query": "Why?", "ground_truth": "So.", "relevant_chunk_ids": ["a"], "contexts": [ONE]}]).records
    assert (gold(record), retrieved(record)) == (["a"], [ONE])


def test_our_ids_take_the_tools_texts_where_the_lengths_match():
    row = {"user_input": "Why?", "reference_contexts": [ONE]}
    assert read([row | {"relevant_chunk_ids": ["a"]}]).records[0].labels[0].chunk[:2] == ("a", ONE)
    assert gold(mapped(row | {"ids": ["a", "b"]}, "relevant_chunk_ids=ids")) == ["a", "b"]
    assert gold(mapped(row | {"ids": ["a"], "reference_context_ids": ["b"]}, "relevant_chunk_ids=ids")) == ["a"]


def test_mapped_fields_win_and_the_tools_others_are_still_read():
    row = {"question": "Why?", "contexts": [ONE, TWO], "ground_truth": "So.", "answer": "Raw.", "faithfulness": 0.5}
    record = mapped(row | {"r": ["a", "b"], "g": ["a"]}, "retrieved.chunk_id=r", "relevant_chunk_ids=g")
    assert [chunk[:2] for chunk in record.result.ranking] == [("a", ONE), ("b", TWO)]
    assert (gold(record), record.reference_answer, record.result.evaluations) == (["a"], "So.", {"faithfulness": 0.5})
    row = {"user_input": "Why?", "response": "Raw.", "reference": "Old.", "final": "Done.", "new": "New."}
    record = mapped(row, "answer=final", "reference_answer=new")
    assert (record.result.answer, record.reference_answer, record.meta["original_answer"]) == ("Done.", "New.", "Raw.")


@pytest.mark.parametrize("reference", ["expected_output", "ground_truth"])
@pytest.mark.parametrize("name", ["relevant_docs", "expected_chunk_ids", "retrieved_chunk_ids"])
def test_a_tools_field_does_not_let_labels_or_a_run_be_lost(name, reference):
    assert f'"{name}" is unknown' in refusal([{"query": "Why?", reference: "So.", name: ["a"]}])


def test_a_context_or_chunk_of_unknown_purpose_is_refused():
    assert "--map relevant.text=context" in refusal(f"question,context,ground_truth\nWhy?,{ONE},So.\n")
    assert "--map relevant_chunk_ids=chunk_id" in refusal("question,chunk_id,ground_truth\nWhy?,a,So.\n")


def test_in_a_folder_or_zip_the_parent_says_what_a_file_holds_and_settings_are_left_out(cli):
    files = {f"set/{kind}/test.parquet": as_parquet([{"_id": "1", "text": kind}]) for kind in ("queries", "corpus")}
    files["set/config.json"] = '{"k": 5}'
    for name, content in files.items():
        saved(name, content)
    for given in ("set", saved("set.zip", as_zip(files))):
        done = cli("import", given, "--dry-run", "--json").json
        assert (done["added"]["queries"], done["added"]["chunks"]) == (1, 1)
        assert "config.json: This file is left out" in done["warnings"][0]
    assert cli("import", "set/queries/test.parquet", "--dry-run", "--json").json["added"]["queries"] == 0
    cli("import", "set/config.json", code=2)


def span(number, kind, parent=None, output=None, document=None):
    return {
        "context.trace_id": "t",
        "context.span_id": f"s{number}",
        "parent_id": parent and f"s{parent}",
        "span_kind": kind,
        "start_time": number,
        "attributes.input.value": "Why?",
        "attributes.output.value": output,
        "attributes.retrieval.documents": document and [{"document.id": document}],
    }


def test_the_outer_retriever_gives_the_ranking():
    spans = [span(1, "RETRIEVER", document="fused"), span(2, "CHAIN", 1), span(3, "RETRIEVER", 2, document="inner")]
    assert retrieved(read(spans).records[0]) == ["fused"]


def test_a_model_that_ran_before_the_search_gave_no_answer():
    spans = [span(1, "CHAIN"), span(2, "LLM", 1, "Rewritten?"), span(3, "RETRIEVER", 1, document="a")]
    assert read(spans).records[0].result.answer is None
    assert read([*spans, span(4, "LLM", 1, "So.")]).records[0].result.answer == "So."


@pytest.mark.parametrize("output", ['["Oslo", "Bergen"]', '{"answer": ["Oslo", "Bergen"]}'])
def test_an_answer_that_is_a_list_stays_whole(output):
    spans = [span(1, "CHAIN", output=output), span(2, "RETRIEVER", 1, document="a")]
    assert read(spans).records[0].result.answer == '["Oslo", "Bergen"]'


@pytest.mark.parametrize("index", [[0, 1], ["s1", "s2"]])
def test_spans_as_pandas_columns(index):
    frame = pd.DataFrame([span(1, "CHAIN", output="So."), span(2, "RETRIEVER", 1, document="a")], index)
    assert read(frame.to_json()).records[0].result.answer == "So."


def test_a_table_of_positions_keeps_its_ids_and_loses_no_grades():
    assert rankings("query_id,query,doc_id,position\nq,Why?,a,1\n") == {"q": ["a"]}
    for name in ("relevant", "Ada"):
        assert f'"{name}" seems to hold grades' in refusal(f"query,doc_id,position,{name}\nWhy?,a,1,0\n")


@pytest.mark.parametrize("name", ["chunk_index", "Difficulty", "page_number", "shard", "top_k"])
def test_not_every_column_of_small_numbers_is_a_rater(name):
    assert "rater's" in refusal(f"query,doc_id,{name}\nWhy?,a,1\n")


@pytest.mark.parametrize("header", ["docid,ada", "doc_id,Ada O'Hara", "doc_id,ada@example.org", "doc_id,rater_1"])
def test_a_person_is_a_rater(header):
    assert labels(f"query,{header},page_number\nWhy?,a,1,0\n") == {(None, "a"): 1}


@pytest.mark.parametrize("orient", ["index", "columns", "split"])
@pytest.mark.parametrize("names", [("query", "answer"), ("user_input", "response"), ("input", "actual_output")])
def test_a_frames_index_gives_the_ids_unless_it_numbers_the_rows(orient, names):
    def ids(*index):
        frame = pd.DataFrame([(f"Why {each}?", "So.") for each in index], index, names)
        records = read(frame.to_json(orient=orient)).records
        assert all(record.text and record.result.answer for record in records)
        return [record.query_id for record in records]

    assert (ids(0), ids(1, 0)) == ([None], [None, None])
    assert (ids("007", "q"), ids(101, 205)) == (["007", "q"], ["101", "205"])


def test_the_index_of_a_filtered_frame_of_labels_is_no_id():
    frame = pd.DataFrame({"query": "Why?", "chunk_id": ["a", "b"], "grade": 1}, [3, 8])
    assert labels(frame.to_json()) == {(None, "a"): 1, (None, "b"): 1}


def test_our_ragas_export_without_gold():
    (record,) = read([{"query_id": "q", "user_input": "Why?", "reference": '["a","b"]', "response": "So."}]).records
    assert (record.text, record.reference_answer, record.result.answer) == ("Why?", '["a","b"]', "So.")


def test_a_test_sets_own_score_makes_no_run():
    (record,) = read([{"question": "Why?", "contexts": [ONE], "evolution_type": "simple", "critic_score": 1}]).records
    assert (gold(record), record.result) == ([ONE], None)


def test_a_score_that_first_comes_late():
    rows = [{"user_input": f"Why {number}?", "response": "So."} for number in range(70)]
    rows[-1]["faithfulness"] = 0.5
    assert read(rows).records[-1].result.evaluations == {"faithfulness": 0.5}


def test_an_infinite_score_is_no_score(cli):
    cli("import", saved("run.csv", "user_input,response,faithfulness\nWhy?,So.,inf\n"))
    assert read("user_input,response,faithfulness\nWhy?,So.,inf\n").records[0].result.evaluations == {
        "faithfulness": None
    }


@pytest.mark.parametrize(("column", "more"), [("Note", ["--map", "grade=Note"]), ("grade", [])])
def test_relevant_chunks_cannot_be_mapped_beside_grades(cli, column, more):
    name = saved("sheet.csv", f"Frage,Dokument,{column}\nWarum?,a,0\n")
    done = cli("import", name, "--map", "query=Frage", "--map", "relevant.chunk_id=Dokument", *more, code=2)
    assert "all taken as grade 2" in done.stderr


def test_an_unjudged_rows_columns_do_not_become_the_querys():
    judged, blank = read("query_id,chunk_id,grade,title,team\nq,a,2,A,T\nq,b,,B,\n").records
    assert (judged.labels[0].extra, judged.extra) == ({"title": "A"}, {"team": "T"})
    assert (blank.labels, bool(blank.extra)) == (None, False)


@pytest.mark.parametrize("table", ["| a | b |\n| 1 | 2 |", "Sales\n| a |\n|---|\n| 1 |", "a | b\n--- | ---\n1 | 2"])
def test_deepevals_bars_spare_a_markdown_table(table):
    assert gold(read(as_csv([{"input": "Why?", "context": table}])).records[0]) == [table]
    assert "Markdown table" in refusal(as_csv([{"input": "Why?", "context": f"One|Two|Three|{table}\n| x |"}]))


def test_a_tuple_is_a_list_and_a_text_in_brackets_is_not():
    for cell, texts in {"('A', 'B')": ["A", "B"], "('A',)": ["A"], '("Acme, Inc")': ['("Acme, Inc")']}.items():
        assert gold(read(as_csv([{"user_input": "Why?", "reference_contexts": cell}])).records[0]) == texts


def test_a_float_that_has_lost_digits_is_no_id():
    assert labels(as_parquet([{"query_id": 1, "chunk_id": 7.0, "grade": 1}])) == {("1", "7"): 1}
    assert "lost its last digits" in refusal(as_parquet([{"query_id": 1, "chunk_id": 2.0**53, "grade": 1}]))


def test_the_summary_counts_a_pair_once(cli):
    record = {"query_id": "q", "relevant_chunk_ids": ["a"], "judgments": [{"chunk_id": "a", "text": ONE, "grade": 1}]}
    assert cli("import", saved("gold.jsonl", [record]), "--json").json["files"][0]["labels"] == 1


def test_trec_rags_topics_and_segments():
    assert wordings([{"id": "1", "title": "Why?"}]) == {"1": "Why?"}
    assert read([{"docid": "d#0", "title": "T", "segment": ONE}]).corpus == [("d#0", ONE, None, {"title": "T"})]


def test_quepids_json_ratings():
    export = {"queries": [{"query": "tv", "ratings": {"a": 2, "b": 0}}, {"query": "radio", "ratings": {}}]}
    assert labels(json.dumps(export)) == {(None, "a"): 2, (None, "b"): 0}


def test_refusals_name_the_likely_cause():
    cut = repr(["word " * 7000])[:32767]
    assert "Excel cuts" in refusal(as_workbook(run=[["user_input", "retrieved_contexts"], ["Why?", cut]]))
    assert "add a rank column" in refusal("query_id,chunk_id,score\nq,a,0.83\n")
    assert "Rename it to grade" in refusal("query_id,chunk_id,rank,relevant\nq,a,1,1\n")


def test_a_single_line_of_json_lines_is_one_record():
    data = b'{"prompt": "Why?", "hits": [{"id": "a"}]}\n'
    places = [outline.of(Source.of_bytes(name, data), None, None).likely_place for name in ("a.jsonl", "a.json")]
    assert places == [None, "hits"]
