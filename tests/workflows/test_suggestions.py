import pytest

from audit.errors import RegradeError
from audit.workflows.carrying import suggestions
from audit.workflows.grading import history
from tests.support import exported, grades, judge, load, report, write
from tests.text.test_overlap import BOTH, FIRST, OTHER, SECOND, THIRD

QUERY = {"query_id": "q", "query": "What did Norvane spend on research?", "reference_answer": "$41 million."}
GOLDEN = [{**QUERY, "relevant_chunk_ids": [{"text": BOTH}]}]


def run(**texts):
    return [{"query_id": "q", "retrieved": [{"chunk_id": key, "text": text} for key, text in texts.items()]}]


def listed(dataset):
    return suggestions.details(dataset, [each.id for each in suggestions.outlines(dataset)])


def ids(dataset, names="all"):
    return suggestions.named(suggestions.outlines(dataset), names)


@pytest.fixture
def split(dataset):
    load(dataset, golden=GOLDEN, run=run(other=OTHER, second=SECOND, first=FIRST))
    assert suggestions.after_import(dataset) == 2
    return dataset


def test_the_piece_with_the_answer_comes_first_and_counts_once_accepted(split):
    first, second = listed(split)
    assert (first.chunk_id, first.kind, first.grade, first.holds_answer) == ("first", "split", 2, True)
    assert (second.chunk_id, second.holds_answer) == ("second", False)
    assert report(split).metrics["mrr"] == 0

    assert suggestions.accept(split, "Dana", [first.id]) == 1
    assert suggestions.accept(split, "Eli", [first.id], 0) == 0
    assert report(split).metrics["mrr"] == pytest.approx(1 / 3)
    (entry,) = history.changes(split)
    assert (entry.who, entry.after, entry.source) == ("Dana", "2", "suggestion")
    assert first.from_chunk_id in entry.why

    assert suggestions.find(split) == 1
    history.revert(split, "Dana", [entry.number])
    assert listed(split) == [first, second]


def test_a_grade_is_never_overwritten(split):
    seen = ids(split)
    judge(split, "Dana", "q", "first", value=0)
    assert suggestions.accept(split, "Dana", seen, 1) == 1
    assert (grades(split)["q", "first"], grades(split)["q", "second"]) == (0, 1)


def test_finding_again_keeps_ids_and_dismissals(split):
    first, second = listed(split)
    assert suggestions.dismiss(split, [second.id]) == 1
    suggestions.find(split)
    assert listed(split) == [first]
    assert suggestions.accept(split, "Dana", [second.id]) == 0
    assert suggestions.restore(split) == 1
    assert listed(split) == [first, second]


def test_a_suggestion_closes_when_its_labelled_text_is_regraded(split):
    seen = listed(split)
    judge(split, "Dana", "q", seen[0].from_chunk_id, value=1)
    assert suggestions.open_count(split) == 0
    suggestions.find(split)
    assert [each.grade for each in listed(split)] == [1, 1]
    assert suggestions.accept(split, "Dana", [each.id for each in seen]) == 0


def test_a_zero_reaches_only_what_lies_within_it_and_yields_to_a_relevant_text(dataset):
    judgments = [{"text": f"{BOTH} {THIRD}", "grade": 0}, {"text": FIRST, "grade": 1}]
    load(dataset, golden=[{**QUERY, "judgments": judgments}], run=run(a=BOTH, b=THIRD, c=f"{THIRD} {OTHER}"))
    suggestions.find(dataset)
    assert [(each.chunk_id, each.kind, each.grade) for each in listed(dataset)] == [
        ("a", "merged", 1),
        ("b", "split", 0),
    ]


def test_accepting_gives_the_evidence_groups(dataset):
    golden = [{**QUERY, "evidence_groups": [[{"text": FIRST}], [{"text": OTHER}]]}]
    load(dataset, golden=golden, run=run(a=BOTH, b=f"{OTHER} {THIRD}"))
    suggestions.find(dataset)
    suggestions.accept(dataset, "Dana", ids(dataset, "merged"))
    assert [[key for key in group if len(key) == 1] for group in exported(dataset)["q"]["evidence_groups"]] == [
        ["a"],
        ["b"],
    ]


def test_an_import_looks_only_where_gold_came_as_bare_text(dataset):
    assert suggestions.after_import(dataset) == 0
    load(dataset, golden=[{**QUERY, "relevant_chunk_ids": [{"chunk_id": "old", "text": FIRST}]}], run=run(a=BOTH))
    assert suggestions.after_import(dataset) == 0
    assert suggestions.find(dataset) == 1


def test_another_datasets_suggestions_are_out_of_reach(split):
    other = split.database.dataset("other", may_be_new=True)
    load(other, golden=GOLDEN)
    assert suggestions.accept(other, "Dana", ids(split)) == suggestions.dismiss(other, ids(split)) == 0
    with pytest.raises(RegradeError, match="not a grade"):
        suggestions.accept(split, "Dana", ids(split), 3)


def test_the_command(cli):
    cli("import", write("golden.jsonl", GOLDEN), write("run.jsonl", run(second=SECOND, first=FIRST)))
    first, second = cli("suggestions", "--find", "--json").json["suggestions"]
    assert "first" in cli("suggestions").stdout
    assert "--annotator" in cli("suggestions", "--accept", "all", code=2).stderr
    assert "merged" in cli("suggestions", "--accept", "all", "--annotator", "Dana", "--dismiss", "x", code=2).stderr
    done = cli("suggestions", "--accept", "split", "--with-answer", "--annotator", "Dana", "--json").json
    assert (done["accepted"], done["suggestions"]) == (1, [])
    assert "Dismissed: 1" in cli("suggestions", "--dismiss", f"{first['id']},{second['id']}").stdout
    assert cli("suggestions", "--restore", "--json").json["open"]["split"] == 1
